//! The inside dimensions of the selected or current rooms. Clicking one opens a field for a new length.

use alcove_geometry::plan::WallRun;
use alcove_protocol::tools::build::{EditWalls, WallAction};
use alcove_scene::{Id, to_cm};
use glam::DVec2;
use leptos::prelude::*;

use super::{BuildTool, create_wall_edit, use_build_state};
use crate::{
    client::use_client,
    gestures::{PointerInput, PointerPhase, anchored_length_field},
    state::{use_display, use_document, use_editor},
    viewport::{OverlayHandle, OverlayMark, get_label_pixel, use_viewport},
    widgets::{empty_view, reactive_view},
};

/// The distance from a wall to its dimension line.
const INSET_PX: f64 = 18.0;
const MIN_LABELED_LENGTH_PX: f64 = 22.0;
/// Zoomed out farther, as for the site, the labels would hide the rooms.
const MAX_LABELED_MM_PER_PX: f64 = 60.0;
/// A label that would overlap an earlier one is left out, until the plan is zoomed in.
const LABEL_SIZE_PX: DVec2 = DVec2::new(68.0, 21.0);

pub fn handle_dimension_click(pointer: &PointerInput) -> bool {
    let (PointerPhase::Click, Some(OverlayHandle::WallLength { room, run })) = (pointer.phase, &pointer.handle) else {
        return false;
    };
    use_build_state().edited_side.set(Some((room.clone(), run.clone())));
    true
}

fn get_dimension_line(run: &WallRun, [from, to]: [f64; 2]) -> [DVec2; 2] {
    let inset = INSET_PX * use_viewport().projection.get().get_mm_per_px(run.start);
    [from, to].map(|along| run.get_point_at(along) + run.get_inward_normal() * inset)
}

pub fn build_dimension_marks() -> Vec<OverlayMark> {
    let (editor, viewport) = (use_editor(), use_viewport());
    if use_build_state().tool.get() != BuildTool::Select || !viewport.is_plan_shown.get() {
        return Vec::new();
    }
    let ((home, plan), selected) = (use_display().get_draft_or_confirmed(), editor.selection.get().first().cloned());
    let min_length_mm = MIN_LABELED_LENGTH_PX * viewport.projection.get().get_mm_per_px(DVec2::ZERO);
    let measure = |run: &WallRun, span: [f64; 2]| {
        OverlayMark::from_dimension(
            get_dimension_line(run, span),
            use_document().format_length(span[1] - span[0]),
            "gap",
        )
    };
    let rooms: Vec<Id> = match &selected {
        Some(id) if home.items.contains(id) => return Vec::new(),
        Some(id) if home.openings.contains(id) => {
            let sides = plan.rooms.iter().find_map(|room| room.find_opening_run(id));
            let spans = sides.map(|(run, it)| [[0.0, it.from], [it.to, run.get_length()]].map(|span| (run, span)));
            return spans
                .into_iter()
                .flatten()
                .filter(|(_, [from, to])| to - from > 2.0)
                .map(|(run, span)| measure(run, span))
                .collect();
        }
        Some(id) if home.walls.contains(id) => {
            plan.get_wall(id).into_iter().flat_map(|wall| wall.rooms.clone()).flatten().collect()
        }
        _ => editor.room.get().into_iter().collect(),
    };
    let (mut marks, mut label_pixels, projection) = (Vec::new(), Vec::<DVec2>::new(), viewport.projection.get());
    let is_labeled = projection.get_mm_per_px(DVec2::ZERO) <= MAX_LABELED_MM_PER_PX;
    for room in plan.rooms.iter().filter(|room| is_labeled && rooms.contains(&room.id)) {
        for run in room.runs.iter().filter(|run| run.get_length() >= min_length_mm) {
            let span = [0.0, run.get_length()];
            let ends = get_dimension_line(run, span).map(|end| projection.to_screen(end, 0.0).unwrap_or_default());
            let pixel = get_label_pixel(&ends);
            if !label_pixels.iter().any(|other| (pixel - other).abs().cmplt(LABEL_SIZE_PX).all()) {
                let handle = OverlayHandle::WallLength { room: room.id.clone(), run: run.name.clone() };
                marks.push(measure(run, span).with_handle(handle));
                label_pixels.push(pixel);
            }
        }
    }
    marks
}

/// The field that replaces a dimension label while it is edited.
pub fn wall_length_field() -> AnyView {
    let typing = use_build_state().edited_side;
    reactive_view(move || {
        let plan = use_document().plan.get_untracked();
        let Some((room, wall)) = typing.get() else { return empty_view() };
        let Some(run) = plan.get_room(&room).and_then(|room| room.runs.iter().find(|run| run.name == wall)) else {
            return empty_view();
        };
        let [from, to] = untrack(|| get_dimension_line(run, [0.0, run.get_length()]));
        let set = move |length: f64| {
            let input = create_wall_edit(WallAction::SetLength, &wall);
            use_client().run_tool(&EditWalls { room: Some(room.to_string()), length_cm: Some(to_cm(length)), ..input });
        };
        anchored_length_field(
            "Wall length",
            from.midpoint(to),
            run.get_length(),
            std::sync::Arc::new(set),
            std::sync::Arc::new(move || typing.set(None)),
        )
    })
}
