//! Dragging a wall, a corner or an opening.

use std::sync::Arc;

use alcove_geometry::walls::{self, SnapTargets, WallEditError};
use alcove_protocol::tools::{
    ToolCall,
    build::{EditWalls, MoveOpening, PlanPoint, WallAction},
};
use alcove_scene::{Home, Id, to_cm};
use glam::DVec2;
use leptos::prelude::*;

use super::{BuildTool, SNAP_DISTANCE_PX, commit_gesture, create_wall_edit, show_draft, use_build_state};
use crate::{
    client::CallRequest,
    gestures::{PointerInput, PointerPhase},
    state::{use_display, use_document, use_editor},
    viewport::{OverlayHandle, OverlayMark, use_viewport},
};

/// A wall's snapping distance as a fraction of a corner's.
const WALL_SNAP_FRACTION: f64 = 0.6;
/// A press that moves no more than this is a click, which only selects.
const DRAG_THRESHOLD_PX: f64 = 4.0;

#[derive(Clone)]
enum DragTarget {
    /// The walls that move with the pressed one.
    Walls(Vec<Id>),
    Corner(Id),
    Opening,
}

/// A drag in progress. Each step is computed from `home`, the state at the press.
#[derive(Clone)]
pub struct StructureDrag {
    id: Id,
    target: DragTarget,
    start_pointer: PointerInput,
    home: Arc<Home>,
    revision: u64,
    snap_targets: Arc<SnapTargets>,
    /// The call for the last valid position.
    call: Option<ToolCall>,
    has_moved: bool,
}

pub fn handle_drag_event(drag: RwSignal<Option<StructureDrag>>, pointer: &PointerInput) -> bool {
    let builder = use_build_state();
    match (pointer.phase, drag.get_untracked()) {
        (PointerPhase::Down, _) if use_viewport().is_plan_shown.get() => {
            drag.set(begin_drag(pointer));
            drag.read_untracked().is_some()
        }
        (PointerPhase::Drag, Some(mut current)) => {
            current.has_moved |= current.start_pointer.pixel.distance(pointer.pixel) > DRAG_THRESHOLD_PX;
            if current.has_moved {
                update_drag(&mut current, pointer);
                drag.set(Some(current));
            }
            true
        }
        (PointerPhase::Up, Some(current)) => {
            drag.set(None);
            builder.next_point.set(None);
            builder.error.set(None);
            use_editor().select(vec![current.id]);
            if let Some(call) = current.call {
                commit_gesture(
                    CallRequest { base_revision: Some(current.revision), ..call.into() },
                    Box::new(|_| Ok(())),
                );
            }
            true
        }
        (PointerPhase::Cancel, Some(_)) => {
            drag.set(None);
            builder.reset();
            true
        }
        _ => false,
    }
}

fn begin_drag(pointer: &PointerInput) -> Option<StructureDrag> {
    let (document, editor) = (use_document(), use_editor());
    let home = document.home.get();
    let (id, target) = match (pointer.handle.clone(), pointer.hit.clone()) {
        (Some(OverlayHandle::Corner(corner)), _) => {
            (editor.selection.get().first()?.clone(), DragTarget::Corner(corner))
        }
        (Some(_), _) => return None,
        (_, Some(id)) if home.openings.contains(&id) => (id, DragTarget::Opening),
        (_, Some(id)) if home.walls.contains(&id) && pointer.is_shift_down => (id.clone(), DragTarget::Walls(vec![id])),
        (_, Some(id)) if home.walls.contains(&id) => {
            (id.clone(), DragTarget::Walls(walls::find_collinear_walls(&home, &id)))
        }
        _ => return None,
    };
    let moving = match &target {
        DragTarget::Walls(walls) => {
            walls.iter().filter_map(|id| home.walls.get(id)).flat_map(|it| [it.start.clone(), it.end.clone()]).collect()
        }
        DragTarget::Corner(corner) => vec![corner.clone()],
        DragTarget::Opening => Vec::new(),
    };
    let targets = Arc::new(SnapTargets::from_wall_lines(&home, &editor.level.get(), &moving));
    Some(StructureDrag {
        id,
        target,
        start_pointer: pointer.clone(),
        home,
        revision: document.revision.get(),
        snap_targets: targets,
        call: None,
        has_moved: false,
    })
}

fn update_drag(drag: &mut StructureDrag, pointer: &PointerInput) {
    let builder = use_build_state();
    let mut draft = (*drag.home).clone();
    let error = match apply_drag_to_draft(drag, pointer, &mut draft) {
        Ok(call) => {
            if drag.call.as_ref() != Some(&call) {
                show_draft(draft);
            }
            drag.call = Some(call);
            None
        }
        Err(refusal) => Some(refusal.detail),
    };
    if *builder.error.read_untracked() != error {
        builder.error.set(error);
    }
    use_editor().select(vec![drag.id.clone()]);
}

fn apply_drag_to_draft(
    drag: &StructureDrag,
    pointer: &PointerInput,
    draft: &mut Home,
) -> Result<ToolCall, WallEditError> {
    let (displacement, snap_distance_mm) = (
        pointer.position_mm - drag.start_pointer.position_mm,
        if pointer.is_alt_down { 0.0 } else { SNAP_DISTANCE_PX * pointer.mm_per_px },
    );
    match &drag.target {
        DragTarget::Walls(walls) => {
            let [start, end] = walls::get_wall_line(draft, &drag.id).unwrap_or_default();
            let right = (end - start).normalize_or_zero().perp();
            let by = drag
                .snap_targets
                .snap_wall_offset(start, right, right.dot(displacement), snap_distance_mm * WALL_SNAP_FRACTION)
                .round();
            walls::move_walls(draft, walls, right * by)?;
            let input = create_wall_edit(WallAction::Move, &drag.id);
            Ok(ToolCall::new(&EditWalls { whole_line: Some(walls.len() > 1), by_cm: Some(to_cm(by)), ..input }))
        }
        DragTarget::Corner(corner) => {
            let from = draft.corners.get(corner).map_or(DVec2::ZERO, |corner| corner.at.to_vec2());
            let aim = drag.snap_targets.snap_point(from + displacement, snap_distance_mm, None);
            let to = aim.position.round();
            use_build_state().next_point.set(Some(aim));
            walls::move_corner(draft, corner, to)?;
            let (corner, at) = (Some(corner.to_string()), Some(PlanPoint::from_mm(to)));
            Ok(ToolCall::new(&EditWalls { action: WallAction::MoveCorner, corner, at, ..Default::default() }))
        }
        DragTarget::Opening => {
            let from = use_document()
                .plan
                .read()
                .get_opening(&drag.id)
                .map_or(pointer.position_mm, |opening| opening.get_center());
            let to =
                (from + (displacement / drag.snap_targets.grid_step).round() * drag.snap_targets.grid_step).round();
            draft.openings.insert(drag.id.clone(), walls::slide_opening(draft, &drag.id, to)?);
            let slide_to = Some(PlanPoint::from_mm(to));
            Ok(ToolCall::new(&MoveOpening { opening: drag.id.to_string(), slide_to, ..Default::default() }))
        }
    }
}

/// A handle on each corner of the selected wall.
pub fn build_corner_marks(drag: RwSignal<Option<StructureDrag>>) -> Vec<OverlayMark> {
    let ((home, _), selection) = (use_display().get_draft_or_confirmed(), use_editor().selection.get());
    let shown = use_viewport().is_plan_shown.get() && use_build_state().tool.get() == BuildTool::Select;
    let wall = selection.first().and_then(|id| home.walls.get(id)).filter(|_| shown);
    let is_free = drag.read().is_none();
    let dot = |id: &Id| {
        let dot = OverlayMark::from_point(home.corners.get(id)?.at.to_vec2(), "accent");
        Some(if is_free { dot.with_handle(OverlayHandle::Corner(id.clone())) } else { dot })
    };
    wall.into_iter().flat_map(|wall| [&wall.start, &wall.end]).filter_map(dot).collect()
}
