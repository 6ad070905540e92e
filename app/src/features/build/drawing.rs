//! Drawing rooms and walls point by point, with the pointer or by typing, and putting in doors and windows.

use alcove_geometry::{
    primitives::polygon::{Bounds, compute_signed_area, find_closest_on_segment, iter_edges},
    walls::{self, FloorOutline, Notch, SnapTargets, SnappedPoint},
};
use alcove_protocol::tools::build::{
    AddOpening, CreateRoom, CreateRoomOutput, EditWalls, OpeningParameters, PlanPoint, WallAction,
};
use alcove_scene::{Mm, OpeningKind, RoomType, WallKind, to_cm};
use glam::DVec2;
use leptos::prelude::*;

use super::{
    BuildState, BuildTool, RoomOutlineKind, SNAP_DISTANCE_PX, commit_gesture, get_level_parameter, select_tool,
    show_draft, use_build_state,
};
use crate::{
    browser::{focus_element, matches_media_query},
    client::{CallRequest, decode_output},
    gestures::{PointerInput, PointerPhase},
    state::{use_document, use_editor, use_ui},
    viewport::{OverlayMark, use_viewport},
};

/// A point this close to a wall's face touches it.
const WALL_CONTACT_MM: f64 = 5.0;
/// Points closer than this are treated as one.
const POINT_TOLERANCE_MM: f64 = 20.0;
/// A path that ends within this distance of its start is closed, since tape measurements do not sum exactly.
const CLOSING_TOLERANCE_MM: f64 = 50.0;
/// The maximum distance from the pointer to the wall that receives an opening.
const MAX_WALL_DISTANCE_PX: f64 = 40.0;
const MIN_OPENING_WIDTH_MM: Mm = 400;

#[derive(Clone, Copy, Default)]
pub enum PressState {
    #[default]
    Released,
    /// The press at this pixel placed the first point.
    FirstPoint(DVec2),
    NextPoint,
}

pub fn handle_drawing_event(press: StoredValue<PressState>, pointer: &PointerInput) -> bool {
    let builder = use_build_state();
    let BuildState { tool, path, next_point: aim, .. } = builder;
    let release = || press.try_update_value(std::mem::take).unwrap_or_default();
    if pointer.phase == PointerPhase::Cancel {
        match release() {
            PressState::NextPoint => aim.set(None),
            PressState::FirstPoint(_) => builder.reset(),
            PressState::Released => cancel_drawing(),
        }
        return true;
    }
    if !use_viewport().is_plan_shown.get() || pointer.phase == PointerPhase::Click {
        return false;
    }
    // The second press of a double click would submit the same drawing again.
    if builder.is_committing.get() {
        return true;
    }
    if let BuildTool::Opening(kind) = tool.get() {
        let is_down = matches!(pointer.phase, PointerPhase::Down | PointerPhase::Drag);
        press.set_value(if is_down { PressState::FirstPoint(pointer.pixel) } else { PressState::Released });
        preview_opening(kind, pointer);
        return true;
    }
    let snapped = snap_pointer(pointer);
    let at = snapped.position;
    aim.set(Some(snapped));
    match pointer.phase {
        PointerPhase::Down if path.read().is_empty() => {
            press.set_value(PressState::FirstPoint(pointer.pixel));
            path.set(vec![at]);
        }
        PointerPhase::Down => press.set_value(PressState::NextPoint),
        PointerPhase::Up => {
            if !matches!(release(), PressState::FirstPoint(pixel) if pixel.distance(pointer.pixel) <= SNAP_DISTANCE_PX)
            {
                add_point(at);
            }
            aim.set(None);
            // On a touch screen, focusing the input would open a keyboard over the plan.
            if matches_media_query("(pointer: fine)") {
                request_animation_frame(|| focus_element(".draw-bar input"));
            }
        }
        _ => {}
    }
    true
}

/// Handles Escape: clears the path, or deselects the tool if the path is empty.
pub fn cancel_drawing() {
    let builder = use_build_state();
    if builder.path.read_untracked().is_empty() {
        select_tool(BuildTool::Select);
    }
    builder.reset();
}

fn snap_pointer(pointer: &PointerInput) -> SnappedPoint {
    let (document, builder) = (use_document(), use_build_state());
    let (home, level, path) = (document.home.get(), use_editor().level.get(), builder.path.get());
    let tool = builder.tool.get();
    if tool == BuildTool::Scale {
        return SnappedPoint { position: pointer.position_mm, guides: Vec::new() };
    }
    let mut targets = SnapTargets::from_wall_faces(&home, &document.plan.get(), &level, home.find_level_below(&level));
    let from = match (tool, &path[..]) {
        (BuildTool::Walls(_), [.., before, last]) => Some((*last, (*last - *before).normalize_or(DVec2::X))),
        (BuildTool::Walls(_), [last]) => Some((*last, DVec2::X)),
        _ => None,
    };
    if from.is_some() {
        targets.points.extend(&path);
    }
    targets.snap_point(
        pointer.position_mm,
        if pointer.is_alt_down { 0.0 } else { SNAP_DISTANCE_PX * pointer.mm_per_px },
        from,
    )
}

/// The direction of a typed length: toward the pointer, or else a quarter turn in the path's last turning direction.
pub fn get_default_direction() -> DVec2 {
    let builder = use_build_state();
    let (path, aim) = (builder.path.get(), builder.next_point.get());
    let pointed = aim.zip(path.last()).and_then(|(aim, last)| (aim.position - *last).try_normalize());
    pointed.unwrap_or(match path[..] {
        [.., a, b, c] if (b - a).perp_dot(c - b) < 0.0 => (b - c).normalize_or_zero().perp(),
        [.., b, c] => (c - b).normalize_or_zero().perp(),
        _ => DVec2::X,
    })
}

/// Adds a point, and ends the drawing if that completes it.
pub fn add_point(at: DVec2) {
    let BuildState { tool, path, .. } = use_build_state();
    let (mut points, tool) = (path.get_untracked(), tool.get_untracked());
    let repeats = points.last().is_some_and(|last| last.distance(at) < POINT_TOLERANCE_MM);
    let closes = points.len() >= 3 && points[0].distance(at) < CLOSING_TOLERANCE_MM;
    match tool {
        BuildTool::Walls(_) if repeats => return finish_drawing(),
        BuildTool::Walls(WallKind::Solid) if closes => return add_room(&walls::close_path(&points, at), None),
        BuildTool::Scale if points.len() == 2 => points.clear(),
        _ if repeats => return,
        _ => {}
    }
    points.push(if closes { points[0] } else { at });
    let complete = match (tool, &points[..]) {
        (BuildTool::Room(RoomOutlineKind::LShape), all) => all.len() == 3,
        (BuildTool::Room(_), all) => all.len() == 2,
        (BuildTool::Walls(_), [first, last]) => {
            [*first, *last, first.midpoint(*last)].map(touches_wall) == [true, true, false]
        }
        (BuildTool::Walls(_), _) => closes,
        _ => false,
    };
    path.set(points);
    if complete {
        finish_drawing();
    }
}

fn touches_wall(at: DVec2) -> bool {
    let (plan, level) = (use_document().plan.get_untracked(), use_editor().level.get_untracked());
    let mut faces = plan.walls.iter().filter(|wall| wall.level == level).flat_map(|wall| wall.faces);
    faces.any(|face| find_closest_on_segment(face, at).distance(at) < WALL_CONTACT_MM)
}

/// Submits the current path as a room or as walls.
pub fn finish_drawing() {
    let builder = use_build_state();
    if builder.is_committing.get_untracked() {
        return;
    }
    let (points, tool) = (builder.path.get_untracked(), builder.tool.get_untracked());
    match tool {
        BuildTool::Room(_) if measure_notch(&points).is_some_and(|(cut, max_size)| cut.cmpgt(max_size).any()) => {
            let max_size = measure_notch(&points).map_or(DVec2::ZERO, |(_, max_size)| max_size);
            let [width, depth] = untrack(|| max_size.to_array().map(|length| use_document().format_length(length)));
            use_ui().show_error(format!("That leaves no L. The part to leave out can be {width} by {depth} at most."));
            builder.path.update(|path| path.truncate(2));
        }
        BuildTool::Room(shape) if points.len() >= 2 => {
            add_room(&build_room_outline(&points), (shape == RoomOutlineKind::Balcony).then_some(RoomType::Balcony));
        }
        BuildTool::Walls(kind) if points.len() >= 2 => {
            let points = Some(points.into_iter().map(PlanPoint::from_mm).collect());
            let input = EditWalls {
                action: WallAction::Add,
                kind: Some(kind),
                points,
                level: get_level_parameter(),
                ..Default::default()
            };
            let clear_path = move |_| {
                builder.path.set(Vec::new());
                Ok(())
            };
            commit_gesture(CallRequest::new(&input), Box::new(clear_path));
        }
        _ => builder.reset(),
    }
}

fn add_room(corners: &[DVec2], purpose: Option<RoomType>) {
    let (editor, builder) = (use_editor(), use_build_state());
    let corners = untrack(|| walls::shift_ring_out_of_walls(&use_document().home.read(), &editor.level.get(), corners));
    let corners = Some(corners.into_iter().map(PlanPoint::from_mm).collect());
    let input = CreateRoom { corners, purpose, level: get_level_parameter(), ..Default::default() };
    // Keeps the first corner, so that another opposite corner can be tried if the call fails.
    if matches!(builder.tool.get_untracked(), BuildTool::Room(_)) {
        builder.path.update(|path| path.truncate(1));
    }
    commit_gesture(
        CallRequest::new(&input),
        Box::new(|result| decode_output::<CreateRoom>(result).map(select_and_frame_room)),
    );
}

/// Selects a new room so that it can be named, and frames the level if the room is partly off screen.
pub fn select_and_frame_room(output: CreateRoomOutput) {
    let viewport = use_viewport();
    select_tool(BuildTool::Select);
    let id = output.room.id;
    let (lens, window) = untrack(|| (viewport.projection.get(), viewport.plan_camera.window_px.get()));
    let is_on_screen = |at: &DVec2| {
        let inside = |(pixel, window): (DVec2, Bounds)| pixel.clamp(window.min, window.max.max(window.min)) == pixel;
        lens.to_screen(*at, 0.0).zip(window).is_some_and(inside)
    };
    if use_document().plan.read_untracked().get_room(&id).is_some_and(|room| !room.outer.iter().all(is_on_screen)) {
        viewport.frame_level();
    }
    use_editor().select(vec![id]);
}

/// A rectangle from two opposite corners. A third point is the inner corner of an L, cut from the second's side.
fn build_room_outline(points: &[DVec2]) -> Vec<DVec2> {
    let [first, second, ..] = *points else { return Vec::new() };
    let (size, corner) = ((second - first).abs(), (second - first).signum());
    let notch = measure_notch(points).map(|(cut, max_size)| Notch { corner, size: cut.min(max_size) });
    FloorOutline { size, notch: notch.filter(|it| it.size.min_element() >= POINT_TOLERANCE_MM) }
        .to_ring(first.midpoint(second), DVec2::X)
}

/// The size of the notch that an L-shape's third point defines, and the maximum size of that notch.
fn measure_notch(points: &[DVec2]) -> Option<(DVec2, DVec2)> {
    const MIN_LEG_WIDTH_MM: f64 = 200.0;
    let [first, second, inner] = *points else { return None };
    Some(((second - inner) * (second - first).signum(), (second - first).abs() - MIN_LEG_WIDTH_MM))
}

/// Previews an opening at the pointer, and adds it on release.
fn preview_opening(kind: OpeningKind, pointer: &PointerInput) {
    let (document, editor, builder) = (use_document(), use_editor(), use_build_state());
    let (mut draft, level, at) =
        ((*document.home.get()).clone(), editor.level.get(), (pointer.position_mm / 10.0).round() * 10.0);
    let plan = document.plan.get();
    let mut walls = plan.walls.iter().filter(|wall| wall.level == level && wall.kind != WallKind::Divider);
    let near = walls
        .any(|wall| find_closest_on_segment(wall.line, at).distance(at) < MAX_WALL_DISTANCE_PX * pointer.mm_per_px);
    builder.reset();
    if !near {
        return;
    }
    // If the default width does not fit the wall, uses the largest that does.
    let mut widths = (MIN_OPENING_WIDTH_MM..=kind.get_default_size().0).rev().step_by(50);
    let Some(mut opening) = widths.find_map(|width| walls::build_opening_near(&draft, &level, kind, at, width).ok())
    else {
        return builder.error.set(Some(format!("That wall has no room for another {}.", kind.get_label())));
    };
    let parameters = OpeningParameters {
        at: Some(PlanPoint::from_mm(at)),
        level: get_level_parameter(),
        width_cm: Some(to_cm(opening.width)),
        ..Default::default()
    };
    opening.hinge = walls::find_nearer_jamb(&draft, &opening);
    draft.openings.insert("new".into(), opening);
    show_draft(draft);
    if pointer.phase == PointerPhase::Up {
        let select_opening = |result| {
            select_tool(BuildTool::Select);
            use_editor()
                .select(decode_output::<AddOpening>(result)?.opening.map(|opening| opening.id).into_iter().collect());
            Ok(())
        };
        commit_gesture(CallRequest::new(&AddOpening { kind, parameters }), Box::new(select_opening));
    }
}

pub fn build_drawing_marks() -> Vec<OverlayMark> {
    let (document, builder) = (use_document(), use_build_state());
    let (tool, mut points, aim) = (builder.tool.get(), builder.path.get(), builder.next_point.get());
    let mut marks: Vec<_> =
        aim.iter().flat_map(|aim| &aim.guides).map(|guide| OverlayMark::from_polyline(*guide, "good dashed")).collect();
    if tool == BuildTool::Select {
        return marks;
    }
    let next = aim.map(|aim| aim.position).filter(|_| tool != BuildTool::Scale || points.len() < 2);
    points.extend(next.filter(|at| points.last() != Some(at)));
    let length = |ends: [DVec2; 2]| {
        OverlayMark::from_dimension(ends, document.format_length(ends[0].distance(ends[1])), "accent")
    };
    match tool {
        BuildTool::Room(_) if points.len() >= 2 => {
            let ring = build_room_outline(&points);
            marks.extend(
                iter_edges(&ring).filter(|[from, to]| from != to).take(if ring.len() == 4 { 2 } else { 6 }).map(length),
            );
            marks.push(OverlayMark::from_label(
                points[0].midpoint(points[1]),
                document.units.get().format_area(compute_signed_area(&ring)),
                "faint",
            ));
            marks.push(OverlayMark::from_polygon(ring, "accent"));
        }
        _ => marks.extend(points.windows(2).map(|pair| length([pair[0], pair[1]]))),
    }
    marks.extend(points.into_iter().map(|at| OverlayMark::from_point(at, "accent")));
    marks
}
