//! Adds a divider, an opening or a fixture to the plan under review without a pointer.

use alcove_geometry::labels::capitalize_first;
use alcove_scene::WallKind;
use leptos::prelude::*;

use super::{
    draft::{ReviewDraft, ReviewTool},
    pointer::handle_plan_press,
};
use crate::{
    state::use_document,
    widgets::{button, div_container, empty_view, reactive_view, select_field},
};

/// How far into the room the equivalent press is, from the middle of the wall.
const PRESS_INSET_MM: f64 = 20.0;
/// No opening or fixture fits on a shorter wall.
const MIN_WALL_LENGTH_MM: f64 = 500.0;

/// The walls of the selected room, and a button that acts as a press at the middle of the chosen one.
pub fn wall_choice(draft: ReviewDraft) -> AnyView {
    reactive_view(move || {
        let plan = draft.plan.get();
        let Some(room) = draft.selection.get().and_then(|id| plan.get_room(&id)) else { return empty_view() };
        let runs = room.runs.iter().filter(|run| run.kind == WallKind::Solid && run.get_length() >= MIN_WALL_LENGTH_MM);
        let options = runs.clone().enumerate().map(|(index, run)| {
            let length = use_document().format_length(run.get_length());
            (index.to_string(), format!("{} wall, {length}", capitalize_first(run.compass.as_str())))
        });
        let presses: Vec<_> =
            runs.map(|run| (run.start.midpoint(run.end), run.get_inward_normal() * PRESS_INSET_MM)).collect();
        let chosen = RwSignal::new(String::from("0"));
        let add_at_wall = move || {
            let index = chosen.get_untracked().parse::<usize>().unwrap_or_default();
            let Some((middle, inset)) = presses.get(index).copied() else { return };
            let mut at = middle + inset;
            // A divider crosses the room from that wall.
            if matches!(draft.tool.get_untracked(), ReviewTool::Divider(_)) {
                draft.tool.set(ReviewTool::Divider(Some(at)));
                at += inset;
            }
            handle_plan_press(draft, at, 0.0);
        };
        let field =
            select_field("Or choose a wall of the selected room", options.collect(), chosen.into(), move |index| {
                chosen.set(index)
            });
        div_container("row", vec![field, button("small", None, "Add it there", add_at_wall)])
    })
}
