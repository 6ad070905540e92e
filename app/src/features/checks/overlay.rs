//! Marks for conflicts, walking routes and turning spaces.

use alcove_geometry::{
    Layout,
    checks::{self, ClearanceProfile, Conflict, Severity},
    primitives::{convex::SeparationSegment, footprint::compute_footprint, polygon::Bounds, sorting::CompactSort},
    routes::{self, RoutePolyline},
};
use alcove_protocol::messages::{EditorMode, ViewKind};
use alcove_scene::Id;
use glam::DVec2;
use leptos::prelude::*;

use super::{fix_conflict, panel::is_warning_or_error, use_check_options, use_check_state};
use crate::{
    state::{use_display, use_document, use_editor},
    viewport::{OverlayMark, anchored_control, build_check_marks, build_conflict_marks, marks_layer, use_viewport},
    widgets::{button, div_container, reactive_view},
};

/// A bottleneck is labeled unless it exceeds the comfortable width by this much.
const WIDTH_LABEL_MARGIN_MM: f64 = 150.0;
/// More Fix buttons than this would hide the room.
const MAX_FIX_BUTTONS: usize = 3;
/// The minimum distance between two Fix buttons or two width labels.
const MIN_LABEL_SPACING_MM: f64 = 1200.0;

pub fn checks_overlay() -> AnyView {
    let (document, editor, display) = (use_document(), use_editor(), use_display());
    let super::CheckState { home_conflicts: all, room_conflicts, highlighted_key, .. } = use_check_state();
    let shows_routes = use_check_options().shows_routes;
    let is_shown = Memo::new(move |_| {
        let is_walking = editor.view.get() == ViewKind::Walk && !use_viewport().is_plan_shown.get();
        let is_busy = !display.dragged_items.read().is_empty()
            || display.draft.read().is_some()
            || display.compared_variants.read().is_some();
        editor.mode.get() != EditorMode::Build && !is_walking && !is_busy
    });
    let on_level =
        move |conflict: &Conflict| find_conflict_level(&document.layout.read(), conflict) == Some(editor.level.get());
    let route_marks = Memo::new(move |_| if shows_routes.get() { build_route_marks() } else { Vec::new() });
    let turning_marks = Memo::new(move |_| build_turning_marks());

    let floor =
        marks_layer(
            move || if is_shown.get() { [route_marks.get(), turning_marks.get()].concat() } else { Vec::new() },
        );
    let conflicts = marks_layer(move || {
        let (highlighted_key, room_conflicts, mut drawn) = (highlighted_key.get(), room_conflicts.read(), Vec::new());
        for conflict in all.read().iter().filter(|conflict| is_shown.get() && on_level(conflict)) {
            let is_in_room = room_conflicts.iter().any(|it| it.key == conflict.key);
            let is_always_shown = conflict.severity == Severity::Error || is_in_room && is_warning_or_error(conflict);
            let is_highlighted = highlighted_key.as_ref() == Some(&conflict.key);
            if is_highlighted
                || is_always_shown && !room_conflicts.iter().any(|it| highlighted_key.as_ref() == Some(&it.key))
            {
                drawn.extend(build_conflict_marks(conflict, document.units.get()));
            }
        }
        let fix = room_conflicts
            .iter()
            .find(|it| is_shown.get() && highlighted_key.as_ref() == Some(&it.key))
            .and_then(|it| it.fix.as_ref());
        let positions = fix.iter().flat_map(|fix| &fix.changes).filter(|(_, item)| item.host.is_none());
        drawn.extend(positions.map(|(_, item)| OverlayMark::from_polygon(compute_footprint(item), "good dashed")));
        drawn
    });
    let buttons = reactive_view(move || {
        let room_conflicts = room_conflicts.read();
        let fixable = room_conflicts.iter().filter(|it| is_warning_or_error(it) && it.fix.is_some());
        let shown = fixable.filter(|it| is_shown.get() && !document.read_only && on_level(it));
        let positions =
            shown.filter_map(|conflict| Some((get_mark_center(conflict.marks.last()?), conflict.key.clone())));
        let pin = |(at, key): (DVec2, String)| {
            anchored_control(at, button("small check-fix", None, "Fix", move || fix_conflict(&key)))
        };
        div_container(
            "check-pins",
            remove_overlapping_labels(positions).into_iter().take(MAX_FIX_BUTTONS).map(pin).collect(),
        )
    });
    div_container("check-marks", vec![floor, conflicts, buttons])
}

/// Drops each label that is within `MIN_LABEL_SPACING_MM` of an earlier one.
fn remove_overlapping_labels<T>(labels: impl Iterator<Item = (DVec2, T)>) -> Vec<(DVec2, T)> {
    let mut kept: Vec<(DVec2, T)> = Vec::new();
    for (at, label) in labels {
        if kept.iter().all(|(other, _)| other.distance(at) > MIN_LABEL_SPACING_MM) {
            kept.push((at, label));
        }
    }
    kept
}

fn find_conflict_level(layout: &Layout, conflict: &Conflict) -> Option<Id> {
    match &conflict.room {
        Some(room) => layout.plan().get_room(room).map(|room| room.level.clone()),
        None => layout.get_item(conflict.items.first()?).map(|item| item.item.level.clone()),
    }
}

fn get_mark_center(mark: &checks::ConflictMark) -> DVec2 {
    match mark {
        checks::ConflictMark::Area(ring) => Bounds::from_points(ring.iter().copied()).get_center(),
        checks::ConflictMark::Swing { leaf, degrees } => leaf.hinge.midpoint(leaf.get_tip_position(*degrees)),
        checks::ConflictMark::Gap(gap) => gap.get_midpoint(),
        checks::ConflictMark::Circle { center, .. } => *center,
    }
}

/// Marks for the routes to every room and to the current room's items. Each bottleneck is labeled with its width.
fn build_route_marks() -> Vec<OverlayMark> {
    let (document, editor) = (use_document(), use_editor());
    let (layout, room, level) = (document.layout.get(), editor.room.get(), editor.level.get());
    let required_width = ClearanceProfile::from_accessibility(layout.settings().accessibility).route;
    let mut conflicts = routes::find_routes(&layout);
    conflicts.retain(|route| route.to == route.room || room.as_ref() == Some(&route.room));
    let (mut lines, mut widths) = (Vec::new(), Vec::new());
    for RoutePolyline { leg, points, .. } in
        routes::trace_routes(&layout, &conflicts).into_iter().filter(|line| line.level == level)
    {
        let severity = leg
            .bottleneck
            .as_ref()
            .and_then(|pinch| required_width.classify_distance(pinch.gap.distance))
            .map(|(severity, _)| severity);
        let (line, tag) =
            if severity == Some(Severity::Warning) { ("walk warning", "warning") } else { ("walk good", "good") };
        let end = points.last().filter(|end| layout.plan().find_room_at(&level, **end).is_some());
        lines.extend(end.map(|end| OverlayMark::from_point(*end, tag)));
        lines.push(OverlayMark::from_polyline(points, line));
        widths.extend(
            leg.bottleneck
                .filter(|pinch| pinch.gap.distance < required_width.comfortable + WIDTH_LABEL_MARGIN_MM)
                .map(|pinch| (pinch.gap, tag)),
        );
    }
    widths.sort_compact_by_key(|(gap, _)| gap.distance as i64);
    let label = |(gap, tag): &(SeparationSegment, &'static str)| {
        (gap.get_midpoint(), OverlayMark::from_dimension(gap.ends, document.format_length(gap.distance), tag))
    };
    lines.extend(remove_overlapping_labels(widths.iter().map(label)).into_iter().map(|(_, mark)| mark));
    lines
}

fn build_turning_marks() -> Vec<OverlayMark> {
    let document = use_document();
    let (layout, level) = (document.layout.get(), use_editor().level.get());
    let mut spaces = checks::find_turning_spaces(&layout);
    spaces.retain(|space| layout.plan().get_room(&space.room).is_some_and(|room| room.level == level));
    let draw = |space: &checks::TurningSpace| {
        build_check_marks(
            &space.mark,
            if space.is_sufficient { ["good dashed"; 2] } else { ["warning dashed"; 2] },
            document.units.get(),
        )
    };
    spaces.iter().flat_map(draw).collect()
}
