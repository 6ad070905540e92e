//! Lazy loading: the on-demand WebAssembly file, fetched when one of its dialogs or panels is first needed.
//!
//! The build moves into that file whatever only [`load_module`] reaches. The rest of the page therefore refers to these
//! dialogs and panels by [`LazyDialog`] and [`LazyPanel`], and never calls them.

use alcove_scene::Id;
use leptos::{prelude::*, task::spawn_local};
use wasm_bindgen::JsValue;
use wasm_bindgen_futures::JsFuture;
use wasm_split_helpers::{SplitLoaderError, wasm_split};

use super::keys;
use crate::{
    client::{ConnectionState, use_client},
    context::use_feature_state,
    features::{
        agent, arrange, build, checks, delivery, export, fitted, homes, import, inspector, kitchen, renovation,
        settings, shop, style,
    },
    state::{LazyDialog, UiAction, use_ui},
    widgets::{empty_view, reactive_view},
};

#[derive(Clone)]
pub enum LazyPanel {
    Build,
    BuildMarks,
    BuildBar,
    /// The details of a wall, an opening or a room.
    StructureDetails(Id),
    ItemDetails(Id),
    ReceiptDetails(u64),
    DeliveryRoute,
    Renovation,
    RenovationMarks,
    KitchenMarks,
    Site,
    SiteMarks,
    SunStudy,
    Rooms,
    Style,
    Assistant,
    Cart,
    Proposal,
    Comparison,
    Preview,
    /// Renders nothing, and loads the models that come into view.
    ModelLoader,
}

/// The entry points of the on-demand file.
#[derive(Clone, Copy)]
struct LazyModule {
    open_dialog: fn(LazyDialog),
    render_panel: fn(LazyPanel) -> AnyView,
    list_build_actions: fn() -> Vec<UiAction>,
}

// rustc generates code for whatever an `async fn` names, or names through inlinable functions. With the guard and
// `inline(never)`, it generates no native code for the file, which is most of this crate.
#[wasm_split(on_demand, fallible)]
#[cfg_attr(feature = "ssr", inline(never))]
fn load_module() -> Result<LazyModule, SplitLoaderError> {
    if cfg!(feature = "ssr") {
        unreachable!("the server does not load the on-demand file");
    }
    Ok(LazyModule { open_dialog, render_panel, list_build_actions: build::list_build_actions })
}

fn open_dialog(dialog: LazyDialog) {
    match dialog {
        LazyDialog::Homes => homes::open_homes_dialog(),
        LazyDialog::Start => homes::open_start_dialog(),
        LazyDialog::NewRoom => build::open_new_room_dialog(),
        LazyDialog::Import(file) => import::open_import_dialog(file),
        LazyDialog::Export => export::open_export_dialog(),
        LazyDialog::Quantities => renovation::open_quantities_dialog(),
        LazyDialog::Photo => crate::features::photo::open_photo_dialog(true),
        LazyDialog::Gallery => crate::features::photo::open_photo_dialog(false),
        LazyDialog::Tour => crate::features::photo::open_tour_dialog(),
        LazyDialog::Settings => settings::open_settings_dialog(),
        LazyDialog::Shortcuts => keys::open_shortcuts_dialog(),
        LazyDialog::SiteTab => crate::features::site::open_site_tab(),
        LazyDialog::SunStudy => crate::features::site::open_sun_study(),
        LazyDialog::Stores => shop::open_stores_dialog(),
        LazyDialog::PasteProduct => shop::open_paste_dialog(),
        LazyDialog::ProductLink(url) => shop::add_product_link(url),
        LazyDialog::ProductFile(file) => shop::add_product_file(file),
        LazyDialog::SentProduct => shop::open_sent_product_dialog(),
        LazyDialog::GlobalSearch => shop::enable_global_search(),
        LazyDialog::RealProducts => shop::open_real_products_dialog(),
        LazyDialog::Product { id, variant } => shop::open_product_dialog(&id, &variant),
        LazyDialog::OwnItem => inspector::open_custom_item_dialog(),
        LazyDialog::Layouts { furnish } => arrange::layouts::open_layouts_dialog(furnish),
        LazyDialog::FurnishHome => arrange::home::open_furnish_dialog(),
        LazyDialog::Household => arrange::household::open_household_dialog(),
        LazyDialog::PlanBathroom => fitted::bathroom::open_bathroom_dialog(),
        LazyDialog::PlanStorage => fitted::storage::open_storage_dialog(),
        LazyDialog::PlanKitchen => kitchen::open_plan_dialog(),
        LazyDialog::BuildingAccess => delivery::open_access_dialog(),
        LazyDialog::SavedLayouts => agent::variants::open_saved_layouts_dialog(),
        LazyDialog::Share => agent::sharing::open_share_dialog(),
        LazyDialog::ConnectAgent => agent::connect::open_connect_dialog(),
        LazyDialog::Tools => agent::status::open_tools_dialog(),
    }
}

fn render_panel(panel: LazyPanel) -> AnyView {
    match panel {
        LazyPanel::Build => build::build_panel(import::imported_plan_sections()),
        LazyPanel::BuildMarks => vec![import::warning_marks(), build::build_overlay()].into_any(),
        LazyPanel::BuildBar => build::drawing_bar(),
        LazyPanel::StructureDetails(id) => crate::widgets::div_container(
            "details",
            vec![build::structure_details(&id), shop::wall_picture_section(&id)],
        ),
        LazyPanel::ItemDetails(id) => {
            let sections = vec![
                kitchen::kitchen_section(&id),
                checks::item_checks_section(&id),
                fitted::storage::cupboard_section(&id),
                style::item_style_section(&id),
                fitted::bathroom::bathroom_parts_section(&id),
                shop::product_section(&id),
                shop::item_appearance_section(&id),
                delivery::delivery_section(&id),
            ];
            inspector::item_details(sections, id)
        }
        LazyPanel::ReceiptDetails(receipt) => agent::activity::receipt_details(receipt),
        LazyPanel::DeliveryRoute => delivery::delivery_route_overlay(),
        LazyPanel::Renovation => renovation::renovation_panel(),
        LazyPanel::RenovationMarks => renovation::renovation_overlay(),
        LazyPanel::KitchenMarks => kitchen::kitchen_overlay(),
        LazyPanel::Site => crate::features::site::site_panel(),
        LazyPanel::SiteMarks => crate::features::site::site_overlay(),
        LazyPanel::SunStudy => crate::features::site::sun_study(),
        LazyPanel::Rooms => inspector::outline_tab(),
        LazyPanel::Style => style::style_tab(),
        LazyPanel::Assistant => agent::assistant::assistant_panel(),
        LazyPanel::Cart => shop::cart_panel(),
        LazyPanel::Proposal => agent::proposals::proposal_card(),
        LazyPanel::Comparison => agent::variants::comparison_card(),
        LazyPanel::Preview => shop::preview_card(),
        LazyPanel::ModelLoader => {
            crate::viewport::use_viewport().view3d.start_model_loader();
            empty_view()
        }
    }
}

/// `None` until the on-demand file has loaded.
fn use_lazy_module() -> RwSignal<Option<LazyModule>> {
    use_feature_state(RwSignal::default)
}

pub fn open_lazy_dialog(dialog: LazyDialog) {
    with_lazy_module(Box::new(move |module| (module.open_dialog)(dialog)));
}

/// Build mode's actions. Empty until the on-demand file has loaded.
pub fn list_loaded_actions() -> Vec<UiAction> {
    use_lazy_module().get().map(|module| (module.list_build_actions)()).unwrap_or_default()
}

/// Loads the on-demand file's styles, from `public/styles/lazy/`.
async fn load_stylesheet() -> Result<JsValue, JsValue> {
    let link = document().create_element("link")?;
    link.set_attribute("rel", "stylesheet")?;
    link.set_attribute("href", "/assets/on-demand.css")?;
    let loaded = js_sys::Promise::new(&mut |resolve, reject| {
        _ = link.add_event_listener_with_callback("load", &resolve);
        _ = link.add_event_listener_with_callback("error", &reject);
    });
    document().head().ok_or(JsValue::NULL)?.append_child(&link)?;
    JsFuture::from(loaded).await
}

fn with_lazy_module(on_loaded: Box<dyn FnOnce(LazyModule)>) {
    if cfg!(feature = "ssr") {
        return;
    }
    let loaded = use_lazy_module();
    if let Some(module) = loaded.get_untracked() {
        return on_loaded(module);
    }
    crate::editing::use_editing_file().request();
    spawn_local(async move {
        match futures::join!(load_module(), load_stylesheet()) {
            (Ok(module), Ok(_)) => {
                loaded.maybe_update(|loaded| loaded.is_none() && loaded.replace(module).is_none());
                on_loaded(module);
            }
            _ => report_load_failure(),
        }
    });
}

pub(super) fn report_load_failure() {
    match use_client().connection.get_untracked() {
        ConnectionState::Reconnecting => {
            use_ui().show_error("Alcove is offline, so that cannot open. Try again when it reconnects.");
        }
        // The file's name contains its hash, so an upgraded server no longer has it.
        _ => use_ui().show_toast_with_action("Part of the page did not load. Your home is saved.", "Reload", || {
            _ = location().reload()
        }),
    }
}

impl LazyPanel {
    pub fn render(self) -> AnyView {
        self.render_when(|| true)
    }

    /// Renders nothing until the on-demand file has loaded. Starts loading it once `is_needed` returns true.
    pub fn render_when(self, is_needed: fn() -> bool) -> AnyView {
        let loaded = use_lazy_module();
        Effect::new(move || {
            if loaded.read().is_none() && is_needed() && use_client().connection.get() == ConnectionState::Connected {
                with_lazy_module(Box::new(drop));
            }
        });
        reactive_view(move || {
            loaded.get().map_or_else(empty_view, |module| untrack(|| (module.render_panel)(self.clone())))
        })
    }
}
