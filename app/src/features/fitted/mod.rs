//! Planning a bathroom or fitted storage, and the layout cards that every planner shows. The server runs the planners.

pub mod bathroom;
pub mod dialog;
pub mod storage;

use alcove_scene::{Kind, RoomType};
use leptos::prelude::*;

use crate::{
    state::{LazyDialog, use_document, use_editor, use_ui},
    widgets::{Icon, button, div_container, empty_view, reactive_view},
};

/// The planners that suit the current room.
pub fn room_section() -> AnyView {
    reactive_view(|| {
        let (document, room) = (use_document(), use_editor().room.get().unwrap_or_default());
        let layout = document.layout.read();
        let purpose = layout.building().rooms.get(&room).map(|room| room.purpose).filter(|_| !document.read_only);
        let dialog_button = |icon_kind, label, dialog: fn() -> LazyDialog| {
            button("small block", Some(icon_kind), label, move || use_ui().open_lazy_dialog(dialog()))
        };
        // A living room is offered a kitchen only if the home has none elsewhere.
        let mut kitchens = layout.iter_items().filter(|placed| placed.item.kind == Kind::Kitchen);
        let is_open_plan = matches!(purpose, Some(RoomType::LivingDining | RoomType::Studio));
        let mut buttons = Vec::new();
        if purpose == Some(RoomType::Kitchen)
            || is_open_plan && kitchens.clone().next().is_none()
            || kitchens.any(|placed| placed.room.as_ref() == Some(&room))
        {
            buttons.push(dialog_button(Icon::Plan, "Plan the kitchen", || LazyDialog::PlanKitchen));
        }
        match purpose {
            None | Some(RoomType::Balcony | RoomType::Shaft) => return empty_view(),
            Some(RoomType::Kitchen) => {}
            Some(RoomType::Bathroom) => {
                buttons.push(dialog_button(Icon::Plan, "Plan the bathroom", || LazyDialog::PlanBathroom))
            }
            Some(_) => buttons.push(dialog_button(Icon::DoubleDoor, "Add fitted storage", || LazyDialog::PlanStorage)),
        }
        div_container("stack", buttons)
    })
}
