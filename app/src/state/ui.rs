//! The side panels, the toast and the modal dialog.

use std::sync::Arc;

use leptos::prelude::*;
use web_sys::File;

use super::PanelState;
use crate::{context::use_page_context, widgets::ClickHandler};

/// A message that is shown for a few seconds, and announced by screen readers.
#[derive(Clone)]
pub struct Toast {
    pub text: String,
    pub is_error: bool,
    pub button: Option<(&'static str, ClickHandler)>,
}

/// The content of the page's one modal dialog.
#[derive(Clone)]
pub struct Dialog {
    pub title: String,
    pub class: &'static str,
    pub body: Arc<dyn Fn() -> AnyView + Send + Sync>,
}

/// A dialog whose code is not in the first load. `shell::lazy` maps each to its feature.
pub enum LazyDialog {
    Homes,
    /// The ways to start a home.
    Start,
    NewRoom,
    Import(Option<File>),
    Export,
    Quantities,
    SiteTab,
    SunStudy,
    /// The Photo dialog, which starts on the current view.
    Photo,
    /// The same dialog, idle.
    Gallery,
    Tour,
    Settings,
    Shortcuts,
    Stores,
    PasteProduct,
    /// Adds the product at a pasted or dropped address.
    ProductLink(String),
    /// Adds the product of a saved page.
    ProductFile(File),
    /// Offers to add the page that the bookmarklet put in the URL's fragment.
    SentProduct,
    /// Turns the search of Shopify's Global Catalog on.
    GlobalSearch,
    RealProducts,
    Product {
        id: String,
        variant: String,
    },
    OwnItem,
    Layouts {
        furnish: bool,
    },
    FurnishHome,
    Household,
    PlanBathroom,
    PlanStorage,
    PlanKitchen,
    BuildingAccess,
    SavedLayouts,
    Share,
    ConnectAgent,
    Tools,
}

#[derive(Clone, Copy)]
pub struct UiState {
    pub panels: PanelState,
    pub toast: RwSignal<Option<Toast>>,
    pub dialog: RwSignal<Option<Dialog>>,
    /// Whether the dark color scheme is active.
    pub is_dark: RwSignal<bool>,
    lazy_dialog_opener: fn(LazyDialog),
}

pub fn use_ui() -> UiState {
    use_page_context()
}

impl UiState {
    pub(super) fn new(lazy_dialog_opener: fn(LazyDialog)) -> Self {
        let (panels, toast, dialog, is_dark) = Default::default();
        Self { panels, toast, dialog, is_dark, lazy_dialog_opener }
    }

    pub fn show_toast(&self, text: impl Into<String>) {
        self.toast.set(Some(Toast { text: text.into(), is_error: false, button: None }));
    }

    pub fn show_error(&self, error: impl ToString) {
        self.toast.set(Some(Toast { text: error.to_string(), is_error: true, button: None }));
    }

    /// Shows a toast with one button, such as Undo.
    pub fn show_toast_with_action(
        &self,
        text: impl Into<String>,
        label: &'static str,
        on_click: impl Fn() + Send + Sync + 'static,
    ) {
        self.toast.set(Some(Toast { text: text.into(), is_error: false, button: Some((label, Arc::new(on_click))) }));
    }

    /// Opens the dialog, replacing any open one. `class` is `""`, `"wide"` or one of the caller's own.
    pub fn open_dialog(&self, title: &str, class: &'static str, body: impl Fn() -> AnyView + Send + Sync + 'static) {
        self.dialog.set(Some(Dialog { title: title.into(), class, body: Arc::new(body) }));
    }

    /// Loads the code of `dialog` if needed, and opens it.
    pub fn open_lazy_dialog(&self, dialog: LazyDialog) {
        (self.lazy_dialog_opener)(dialog);
    }

    pub fn close_dialog(&self) {
        self.dialog.set(None);
    }

    /// Returns true, and shows an error, if a field of the dialog holds text that did not parse.
    pub fn reject_invalid_form(&self) -> bool {
        let is_invalid = document().query_selector("dialog [aria-invalid=true]").is_ok_and(|field| field.is_some());
        if is_invalid {
            self.show_error("Correct the marked field first.");
        }
        is_invalid
    }
}
