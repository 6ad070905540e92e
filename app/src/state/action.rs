//! A named command, as the menu, the action search and the keyboard shortcuts list it.

use std::sync::Arc;

use crate::widgets::{ClickHandler, Icon};

/// A part of the home menu.
#[derive(Clone, Copy, PartialEq)]
pub enum MenuGroup {
    Homes,
    Design,
    Output,
    Connections,
    Help,
}

#[derive(Clone)]
pub struct UiAction {
    pub label: String,
    pub icon: Icon,
    /// As displayed, such as `Ctrl D` or `Shift R`, or empty. `Ctrl` also matches Command.
    pub shortcut: &'static str,
    pub menu_group: Option<MenuGroup>,
    /// Whether it is offered on a read-only page. Only `shell::slots` checks it.
    pub is_read_only: bool,
    /// Whether the server would accept it from this client. Only `shell::slots` checks it.
    pub is_permitted: bool,
    /// Whether a held key repeats it, and each click of a double click counts.
    pub is_repeatable: bool,
    pub run: ClickHandler,
}

impl UiAction {
    pub fn new(label: &str, icon: Icon, run: impl Fn() + Send + Sync + 'static) -> Self {
        let run = Arc::new(run);
        Self {
            label: label.into(),
            icon,
            shortcut: "",
            menu_group: None,
            is_read_only: false,
            is_permitted: true,
            is_repeatable: false,
            run,
        }
    }

    pub fn with_shortcut(self, shortcut: &'static str) -> Self {
        Self { shortcut, ..self }
    }

    pub fn with_read_only_access(self) -> Self {
        Self { is_read_only: true, ..self }
    }

    pub fn with_permission(self, is_permitted: bool) -> Self {
        Self { is_permitted, ..self }
    }

    pub fn with_repeat(self) -> Self {
        Self { is_repeatable: true, ..self }
    }

    /// Lists it in the home menu, with the tools that design the home.
    pub fn with_menu_entry(self) -> Self {
        self.with_menu_group(MenuGroup::Design)
    }

    pub fn with_menu_group(self, group: MenuGroup) -> Self {
        Self { menu_group: Some(group), ..self }
    }
}
