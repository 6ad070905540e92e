//! Furnishing and rearranging. The server runs the layout search, which keeps it out of the WebAssembly.

pub mod home;
pub mod household;
pub mod layouts;

use alcove_protocol::tools::{furnish::ClearHome, together::Undo};
use leptos::prelude::*;

use crate::{
    client::use_client,
    state::{LazyDialog, use_document, use_editor, use_ui},
    widgets::{Icon, button, div_container, empty_view, reactive_view, section},
};

/// The layout buttons of the current room.
pub fn layout_section() -> AnyView {
    let ui = use_ui();
    let is_furnished = Memo::new(move |_| use_editor().room.get().map(|room| has_furniture(&room)));
    reactive_view(move || {
        let Some(is_furnished) = is_furnished.get().filter(|_| !use_document().read_only) else { return empty_view() };
        let open_layouts = move |furnish| ui.open_lazy_dialog(LazyDialog::Layouts { furnish });
        let rearrange = is_furnished.then(|| button("", Some(Icon::Shuffle), "Rearrange", move || open_layouts(false)));
        let furnish_class = if is_furnished { "" } else { "primary" };
        let furnish = button(furnish_class, Some(Icon::Sofa), "Furnish", move || open_layouts(true));
        let furnish_home = button("quiet small block", Some(Icon::Home), "Furnish the whole home", move || {
            ui.open_lazy_dialog(LazyDialog::FurnishHome)
        });
        section(
            "Layout",
            vec![div_container("arrange-buttons", rearrange.into_iter().chain([furnish]).collect()), furnish_home],
        )
    })
}

/// Removes the furniture of every room, except what is locked or owned.
pub fn clear_home() {
    use_client().run_tool_then(&ClearHome::default(), || {
        let undo = || use_client().run_tool(&Undo::default());
        use_ui().show_toast_with_action("The home is empty, except for locked and owned pieces.", "Undo", undo);
    });
}

fn has_furniture(room: &str) -> bool {
    use_document().layout.read().iter_items_in_room(room).any(|placed| !placed.item.kind.is_fixture())
}
