//! The fields that correct a home's scale from one room's real size, in the review and in Build mode.

use std::sync::Arc;

use alcove_geometry::{
    labels::format_definite_name,
    plan::{RoomShape, spans::list_room_spans},
};
use alcove_protocol::tools::import::{SetScale, SetScaleOutput};
use alcove_scene::{LengthSource, to_cm};
use leptos::prelude::*;

use crate::{
    client::use_client,
    state::{use_document, use_editor, use_ui},
    widgets::{ValueCallback, div_container, empty_view, reactive_view, section, size_field, text_paragraph},
};

/// A shown size is rounded to a multiple of this.
const SIZE_STEP_MM: f64 = 10.0;

pub fn scale_fields(room: Signal<Option<RoomShape>>, set_scale: ValueCallback<SetScale>) -> AnyView {
    let create_field = |(axis, label): (usize, &str)| {
        let length = Signal::derive(move || {
            let [from, to] = room.get().map(|room| list_room_spans(&room.outer, axis)[0]).unwrap_or_default();
            (from.distance(to) / SIZE_STEP_MM).round() * SIZE_STEP_MM
        });
        let set_scale = set_scale.clone();
        size_field(label, length, move |length_mm| {
            let [width_cm, depth_cm] = [0, 1].map(|other| (other == axis).then(|| to_cm(length_mm)));
            set_scale(SetScale {
                room: room.get_untracked().map(|room| room.id.to_string()),
                width_cm,
                depth_cm,
                factor: None,
            })
        })
    };
    div_container("fields", [(0, "Real width"), (1, "Or top to bottom")].map(create_field).into())
}

/// The Build tab's section for a home whose walls came from a plan.
pub fn scale_section() -> AnyView {
    let (document, editor) = (use_document(), use_editor());
    let is_imported = Memo::new(move |_| {
        let home = document.home.get();
        !home.settings.import_warnings.is_empty()
            || home
                .levels
                .values()
                .any(|level| matches!(level.plan_source, LengthSource::Picture | LengthSource::Default))
    });
    reactive_view(move || {
        if !is_imported.get() {
            return empty_view();
        }
        let room = Signal::derive(move || document.plan.read().get_room(&editor.room.get()?).cloned());
        let advice = reactive_view(move || {
            let name =
                editor.room.get().and_then(|id| Some(format_definite_name(&document.home.read().rooms.get(&id)?.name)));
            let text =
                format!("Measure {} from wall to wall. The whole plan follows.", name.as_deref().unwrap_or("a room"));
            text_paragraph("muted", text)
        });
        let set_scale = |input: SetScale| {
            use_client().run_tool_with_output(&input, |output: SetScaleOutput| {
                let undo = || use_client().run_tool(&alcove_protocol::tools::together::Undo::default());
                output.note.into_iter().for_each(|note| use_ui().show_toast_with_action(&note, "Undo", undo))
            })
        };
        section("Scale", vec![advice, untrack(|| scale_fields(room, Arc::new(set_scale)))])
    })
}
