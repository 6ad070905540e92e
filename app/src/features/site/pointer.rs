//! Drawing, selecting and dragging the site's features on the plan.

use alcove_geometry::{
    primitives::polygon::{contains_point, find_closest_on_segment, iter_edges},
    site::{SiteFrame, list_outlines, placement::*},
};
use alcove_protocol::tools::{
    build::PlanPoint,
    site::{EditSite, SiteAction},
};
use alcove_scene::{Id, RoofShape, SiteFeature, SiteKind};
use glam::DVec2;
use leptos::{prelude::*, task::spawn_local};

use super::state::{SiteState, create_input, use_site_state};
use crate::{
    client::use_client,
    gestures::{PointerInput, PointerPhase, use_gestures},
    state::{use_document, use_editor, use_ui},
    viewport::use_viewport,
};

const PICK_DISTANCE_PX: f64 = 9.0;
/// A shorter drag is a press.
const MIN_DRAG_PX: f64 = 5.0;
const GRID_MM: f64 = 100.0;
/// A line within this slope of the home's walls is made parallel to them.
const SQUARE_SLOPE: f64 = 0.07;
/// The size of what a press adds.
const DEFAULT_SIZE_MM: DVec2 = DVec2::new(12_000.0, 9000.0);
const DEFAULT_SLOPE_RISE_MM: f64 = -1500.0;

#[derive(Clone)]
enum SiteDrag {
    Draw(SiteKind),
    /// Moves one point of the feature, or else all of them.
    Move(Id, SiteFeature, Option<usize>),
}

/// `offset` on a grid along the home's walls.
fn snap_offset(axis: DVec2, offset: DVec2, pointer: &PointerInput) -> DVec2 {
    let local = DVec2::new(offset.dot(axis), offset.dot(axis.perp()));
    let squared = DVec2::select(local.abs().cmpgt(DVec2::splat(local.length() * SQUARE_SLOPE)), local, DVec2::ZERO);
    if pointer.is_alt_down { offset } else { axis.rotate((squared / GRID_MM).round() * GRID_MM) }
}

fn create_rectangle(corner: DVec2, diagonal: DVec2, axis: DVec2) -> [DVec2; 4] {
    let side = diagonal.project_onto_normalized(axis);
    [corner, corner + side, corner + diagonal, corner + diagonal - side]
}

/// What a drag from `start` by `offset` draws. `None` is a press.
fn draw_feature(kind: SiteKind, state: SiteState, axis: DVec2, start: DVec2, offset: Option<DVec2>) -> SiteFeature {
    let default_axis = if axis.x.abs() >= axis.y.abs() { axis } else { axis.perp() };
    let half_line = default_axis * DEFAULT_SIZE_MM.x / 2.0;
    let line = offset.map_or([start - half_line, start + half_line], |offset| [start, start + offset]);
    match kind {
        SiteKind::Building => {
            let size = default_axis.rotate(DEFAULT_SIZE_MM);
            let (corner, diagonal) = offset.map_or((start - size / 2.0, size), |offset| (start, offset));
            create_building(&create_rectangle(corner, diagonal, axis), 9000.0, RoofShape::Gable)
        }
        SiteKind::Trees => {
            let (species, length) = (state.species.get_untracked(), offset.map_or(0.0, DVec2::length));
            let size = get_default_tree_size(species);
            create_trees(&distribute_along(line, (length / size[1]).round().min(99.0) as u32 + 1), species, size)
        }
        SiteKind::Hedge => create_feature(kind, &line, DEFAULT_HEDGE_SIZE_MM),
        SiteKind::Fence => create_feature(kind, &line, DEFAULT_FENCE_SIZE_MM),
        SiteKind::Street => create_feature(kind, &line, [0.0, DEFAULT_STREET_WIDTH_MM]),
        SiteKind::Slope => {
            create_feature(kind, &line, [DEFAULT_SLOPE_RISE_MM.max(-line[0].distance(line[1]) / 2.0), 0.0])
        }
    }
}

/// A rectangular building stays rectangular, unless Shift is held.
fn move_feature(feature: &SiteFeature, vertex: Option<usize>, offset: DVec2, is_shift_down: bool) -> SiteFeature {
    let mut points: Vec<_> = feature.points.iter().map(|point| point.to_vec2()).collect();
    let is_rectangle = matches!(points[..], [a, b, c, d] if (a + c).distance(b + d) < 10.0 && (a.distance(c) - b.distance(d)).abs() < 10.0);
    match vertex {
        Some(index) if feature.kind == SiteKind::Building && is_rectangle && !is_shift_down => {
            let (fixed, axis) = (points[(index + 2) % 4], (points[1] - points[0]).normalize_or(DVec2::X));
            points = create_rectangle(fixed, points[index] + offset - fixed, axis).into();
        }
        Some(index) => points[index] += offset,
        None => points.iter_mut().for_each(|point| *point += offset),
    }
    SiteFeature { points: points.into_iter().map(Into::into).collect(), ..feature.clone() }
}

fn is_under_pointer(feature: &SiteFeature, pointer: &PointerInput) -> bool {
    let (point, reach) = (pointer.position_mm, PICK_DISTANCE_PX * pointer.mm_per_px);
    list_outlines(feature).iter().any(|ring| {
        contains_point(ring, point)
            || iter_edges(ring).any(|edge| find_closest_on_segment(edge, point).distance(point) < reach)
    })
}

/// A street is under everything else, so it is picked last.
fn pick_feature(pointer: &PointerInput) -> Option<Id> {
    let home = use_document().home.get_untracked();
    let hits = home.site.iter().filter(|(_, feature)| is_under_pointer(feature, pointer));
    let hits = hits.filter(|_| pointer.hit.as_ref().is_none_or(|id| !home.items.contains(id)));
    hits.min_by_key(|(_, it)| (it.kind == SiteKind::Street, it.kind == SiteKind::Building, it.width))
        .map(|(id, _)| id.clone())
}

fn begin_drag(state: SiteState, pointer: &PointerInput) -> Option<SiteDrag> {
    if let Some(kind) = state.tool.get_untracked() {
        return Some(SiteDrag::Draw(kind));
    }
    let id = state.selected.get_untracked()?;
    let feature = use_document().home.get_untracked().site.get(&id)?.clone();
    let reach = PICK_DISTANCE_PX * pointer.mm_per_px;
    let vertex = feature.points.iter().position(|point| point.to_vec2().distance(pointer.position_mm) < reach);
    (vertex.is_some() || is_under_pointer(&feature, pointer)).then_some(SiteDrag::Move(id, feature, vertex))
}

/// Sends `feature` as one call. The draft stays on the plan until that call is answered.
fn commit_feature(state: SiteState, drag: &SiteDrag, feature: SiteFeature) {
    let points = Some(feature.points.iter().map(|point| PlanPoint::from_mm(point.to_vec2())).collect());
    let input = match drag {
        SiteDrag::Move(id, ..) => EditSite { id: Some(id.to_string()), ..create_input(SiteAction::Update) },
        SiteDrag::Draw(kind) => EditSite {
            height_cm: (feature.height != 0).then(|| f64::from(feature.height) / 10.0),
            species: (*kind == SiteKind::Trees).then_some(feature.species),
            roof: (*kind == SiteKind::Building).then_some(feature.roof),
            ..create_input(match kind {
                SiteKind::Building => SiteAction::AddBuilding,
                SiteKind::Trees => SiteAction::AddTrees,
                SiteKind::Hedge => SiteAction::AddHedge,
                SiteKind::Fence => SiteAction::AddFence,
                SiteKind::Street => SiteAction::AddStreet,
                SiteKind::Slope => SiteAction::ShapeGround,
            })
        },
    };
    state.draft.set(Some(feature));
    state.tool.set(None);
    let reply = use_client().call_tool(&EditSite { points, ..input });
    spawn_local(async move {
        match reply.await {
            Ok(output) => state.selected.set(output.features.into_iter().next().map(|row| row.id)),
            Err(error) => use_ui().show_error(error),
        }
        state.draft.set(None);
    });
}

/// `drag` holds the current drag, and where it started.
fn handle_pointer(drag: StoredValue<Option<(SiteDrag, DVec2)>>, pointer: &PointerInput) -> bool {
    let state = use_site_state();
    if !use_viewport().is_plan_shown.get_untracked() {
        return false;
    }
    match (pointer.phase, drag.get_value()) {
        (PointerPhase::Hover, _) => state.tool.get_untracked().is_some(),
        (PointerPhase::Down, _) => {
            drag.set_value(begin_drag(state, pointer).map(|kind| (kind, pointer.position_mm)));
            drag.read_value().is_some()
        }
        (PointerPhase::Click, _) => {
            state.selected.set(pick_feature(pointer));
            let is_picked = state.selected.read_untracked().is_some();
            if is_picked {
                use_editor().select(Vec::new());
            }
            is_picked
        }
        (PointerPhase::Cancel, current) => {
            let had_tool = state.tool.get_untracked().is_some();
            drag.set_value(None);
            state.draft.set(None);
            state.tool.set(None);
            had_tool || current.is_some()
        }
        (_, None) => false,
        (phase, Some((kind, start))) => {
            let (axis, offset) =
                (SiteFrame::from_building(&use_document().plan.get_untracked()).axis, pointer.position_mm - start);
            let offset =
                (offset.length() > MIN_DRAG_PX * pointer.mm_per_px).then(|| snap_offset(axis, offset, pointer));
            let feature = match &kind {
                SiteDrag::Draw(kind) => Some(draw_feature(*kind, state, axis, start, offset)),
                SiteDrag::Move(_, feature, vertex) => {
                    offset.map(|it| move_feature(feature, *vertex, it, pointer.is_shift_down))
                }
            };
            match feature {
                Some(feature) if phase == PointerPhase::Up => commit_feature(state, &kind, feature),
                feature => state.draft.set(feature),
            }
            if phase == PointerPhase::Up {
                drag.set_value(None);
            }
            true
        }
    }
}

/// Handles the pointer until the calling component is disposed.
pub(super) fn register_site_pointer() {
    let drag = StoredValue::new(None);
    use_gestures().register_pointer_tool(move |pointer| handle_pointer(drag, pointer));
}
