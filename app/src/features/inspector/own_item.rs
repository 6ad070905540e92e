use alcove_geometry::primitives::sorting::CompactSort;
use alcove_protocol::tools::furnish::{PlaceFurniture, PositionParameters};
use alcove_scene::{Kind, to_cm};
use leptos::prelude::*;

use crate::{
    client::use_client,
    gestures::select_placed_item,
    state::{use_editor, use_ui},
    widgets::{button, div_container, parameter_field, select_field, size_field, text_field, text_paragraph},
};

/// Opens the form for furniture that the household already has.
pub fn open_custom_item_dialog() {
    let ui = use_ui();
    ui.open_dialog("Add my own piece", "", move || {
        let kind = RwSignal::new(Kind::Sofa);
        // Fields that have not been edited show the defaults of the selected kind.
        let (typed_name, typed_sizes) = (RwSignal::new(None::<String>), RwSignal::new([None::<f64>; 3]));
        let name = Signal::derive(move || typed_name.get().unwrap_or_else(|| kind.get().get_label().into()));
        let size = move |axis: usize| {
            let default_size = kind.get().get_default_size();
            typed_sizes.get()[axis]
                .unwrap_or([default_size.width, default_size.depth, default_size.height][axis].into())
        };
        let size_field = |(axis, (label, parameter))| {
            let set = move |length| typed_sizes.update(|sizes| sizes[axis] = Some(length));
            parameter_field(parameter, size_field(label, Signal::derive(move || size(axis)), set))
        };
        let add = move || {
            if ui.reject_invalid_form() {
                return;
            }
            let [width_cm, depth_cm, height_cm] = [0, 1, 2].map(|axis| Some(to_cm(size(axis))));
            let position =
                PositionParameters { room: use_editor().room.get().map(|room| room.to_string()), ..Default::default() };
            let (kind, name, owned) = (Some(kind.get()), Some(name.get()), Some(true));
            let input =
                PlaceFurniture { kind, name, owned, width_cm, depth_cm, height_cm, position, ..Default::default() };
            use_client().run_tool_with_output(&input, move |output| {
                ui.close_dialog();
                select_placed_item(output);
            });
        };
        let mut kinds: Vec<_> =
            Kind::ALL.iter().map(|kind| (kind.as_str().to_owned(), kind.get_label().to_owned())).collect();
        kinds.sort_compact_by(|a, b| a.1.cmp(&b.1));
        let word = Signal::derive(move || kind.get().as_str().to_owned());
        div_container(
            "stack",
            vec![
                text_paragraph(
                    "muted",
                    "Measure it at its widest, deepest and highest. It goes into the selected room.",
                ),
                select_field("Kind", kinds, word, move |word| kind.set(Kind::from_name(&word).unwrap_or(Kind::Other))),
                parameter_field("name", text_field("Name", name, move |name| typed_name.set(Some(name)))),
                div_container(
                    "fields",
                    [("Width", "width_cm"), ("Depth", "depth_cm"), ("Height", "height_cm")]
                        .into_iter()
                        .enumerate()
                        .map(size_field)
                        .collect(),
                ),
                button("primary block", None, "Add it to the room", move || untrack(add)),
            ],
        )
    });
}
