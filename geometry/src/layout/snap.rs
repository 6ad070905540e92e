//! Snapping of dragged and rotated items.

use alcove_scene::{CONTACT_TOLERANCE_MM, Id, Item, Kind, ShapeForm, WallKind, normalize_angle};
use glam::DVec2;

use super::{
    attachments::{has_top_surface, is_tabletop_item},
    mounting,
    nudge::{get_facing_angle, translate_item},
    window_covering,
};
use crate::{
    layout::{BoundaryFace, Layout, PlacedItem, collision::has_vertical_overlap, containment::find_shift_into_space},
    primitives::{
        convex::project_points,
        footprint::compute_footprint,
        polygon::{Bounds, find_closest_on_segment},
        sorting::CompactSort,
        strip::{EdgeStrip, ItemSide},
    },
};

/// A rotation snaps to multiples of this angle from the nearest wall, when within `ROTATION_SNAP_DEGREES` of one.
const ROTATION_STEP_DEGREES: f64 = 15.0;
const ROTATION_SNAP_DEGREES: f64 = 4.0;
/// Items more than this many mm apart are not aligned with each other.
const MAX_ALIGNMENT_DISTANCE_MM: f64 = 3000.0;
/// Edges are aligned only between items that are less than this many mm apart.
const MAX_EDGE_ALIGNMENT_DISTANCE_MM: f64 = 1000.0;
/// A cost offset that exceeds any distance in mm, which puts a candidate in a separate priority tier.
const PRIORITY_TIER_COST: f64 = 1e6;
/// Minimum sine of the angle between two constraints that are applied together.
pub(crate) const MIN_CORNER_SINE: f64 = 0.3;
/// The fraction of a seat's depth that snaps under a table.
const TUCK_FRACTION: f64 = 0.35;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SnapSettings {
    /// Maximum distance in mm at which a wall or a neighbor attracts an item.
    pub max_distance: f64,
    /// Grid step in mm, applied along any direction that is not otherwise constrained.
    pub grid: Option<f64>,
}

impl SnapSettings {
    pub const OFF: Self = Self { max_distance: 0.0, grid: None };
}

impl Default for SnapSettings {
    fn default() -> Self {
        Self { max_distance: 120.0, grid: None }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct SnapResult {
    pub item: Item,
    /// The alignment lines to draw.
    pub guides: Vec<[DVec2; 2]>,
}

/// A translation of `shift` mm along `normal` that aligns the item with a line.
struct SnapConstraint {
    normal: DVec2,
    shift: f64,
    /// The constraint with the lowest cost is applied first.
    cost: f64,
    guide: [DVec2; 2],
}

/// The vector whose projections onto two non-parallel unit normals are `a` and `b`.
pub(crate) fn solve_displacement((first, a): (DVec2, f64), (second, b): (DVec2, f64)) -> DVec2 {
    (first.perp() * b - second.perp() * a) / first.perp_dot(second)
}

/// The distance in mm that `seat` slides under `table`.
pub fn get_tuck_depth(seat: &Item, table: &Item) -> f64 {
    let fits_under = seat.kind == Kind::Chair || seat.get_top() < table.get_top() - 30;
    if fits_under { f64::from(seat.size.depth) * TUCK_FRACTION } else { 0.0 }
}

/// Whether a dragged item of this `kind` rotates to put its back against a nearby wall.
fn snaps_back_to_wall(kind: Kind) -> bool {
    use Kind::*;
    !matches!(kind, Rug | DiningTable | CoffeeTable | Table | Chair | Stool | Pouf | Plant | Stairs | Column)
        && !kind.is_ceiling_mounted()
}

/// Snaps an item whose center is dragged to `to`. `item` is its state at the start of the drag.
pub fn snap_translation(layout: &Layout, id: &str, item: &Item, to: DVec2, settings: SnapSettings) -> SnapResult {
    let at = settings.grid.filter(|grid| *grid > 0.0).map_or(to, |grid| (to / grid).round() * grid);
    let mut item = Item { at: at.into(), ..item.clone() };
    if item.host.take().is_some() && !item.kind.is_wall_mounted() {
        item.bottom = 0;
    }
    let floor = layout.find_room_and_space(&item.level, to);
    if let Some((room, _)) = floor {
        item.bottom = mounting::compute_bottom(room, &item);
        item.bottom = mounting::compute_bottom_under_slope(room, &item);
        if let Some(item) = window_covering::snap_to_window(layout, room, &item).filter(|_| settings.max_distance > 0.0)
        {
            return SnapResult { item, guides: Vec::new() };
        }
    }
    let near_pointer =
        layout.iter_items_near(&item.level, Bounds::from_points([to]), 1000.0).filter(|placed| placed.id != id);
    let nearby: Vec<_> = near_pointer.filter(|placed| !layout.is_attached_to(placed, id)).collect();
    let special = snap_to_wall_mount(layout, &item, to).or_else(|| snap_to_surface(&item, to, &nearby, settings));
    if let Some(item) = special.or_else(|| snap_to_table(&item, to, &nearby, settings)) {
        return SnapResult { item, guides: Vec::new() };
    }
    if settings.max_distance <= 0.0 {
        return SnapResult { item, guides: Vec::new() };
    }
    let faces = layout.get_faces(floor.map(|(_, space)| space));
    item.angle = find_wall_angle(faces, &item, to, settings.max_distance).unwrap_or(item.angle);

    // Constraints are measured from the pointer, so that grid rounding cannot keep an item off a wall.
    let free = Item { at: to.into(), ..item.clone() };
    let mut constraints = list_wall_constraints(layout, faces, &free, settings.max_distance);
    constraints.extend(list_neighbor_constraints(
        layout,
        id,
        &free,
        floor.map(|(_, space)| space),
        settings.max_distance,
    ));
    apply_constraints(&free, constraints, item.at.to_vec2() - free.at.to_vec2())
}

/// Rotates `item` to `degrees`, or to a nearby snap angle, and translates it out of any wall.
pub fn snap_rotation(layout: &Layout, item: &Item, degrees: f64, settings: SnapSettings) -> SnapResult {
    let mut item = Item { angle: normalize_angle(degrees), ..item.clone() };
    if settings.max_distance <= 0.0 {
        return SnapResult { item, guides: Vec::new() };
    }
    let space = layout.find_room_and_space(&item.level, item.at.to_vec2()).map(|(_, space)| space);
    let faces = layout.get_faces(space);
    let wall = find_nearest_face(faces.iter().filter(|face| face.run.get_length() > 500.0), item.at.to_vec2());
    let base = wall.map_or(0.0, |face| get_facing_angle(face.run.get_inward_normal()));
    let snapped_angle = base + ((degrees - base) / ROTATION_STEP_DEGREES).round() * ROTATION_STEP_DEGREES;
    if (snapped_angle - degrees).abs() <= ROTATION_SNAP_DEGREES {
        item.angle = normalize_angle(snapped_angle);
    }
    let shift = space.map_or(DVec2::ZERO, |space| find_shift_into_space(layout, space, &[&item]));
    SnapResult { item: translate_item(&item, shift), guides: Vec::new() }
}

/// Applies the cheapest constraint and the cheapest non-parallel one. A free axis takes its component of `grid_offset`.
fn apply_constraints(item: &Item, mut constraints: Vec<SnapConstraint>, grid_offset: DVec2) -> SnapResult {
    constraints.sort_compact_by(|a, b| a.cost.total_cmp(&b.cost));
    let Some(first) = constraints.first() else {
        return SnapResult { item: translate_item(item, grid_offset), guides: Vec::new() };
    };
    let second = constraints.iter().find(|constraint| constraint.normal.perp_dot(first.normal).abs() > MIN_CORNER_SINE);
    let free = (first.normal.perp(), grid_offset.dot(first.normal.perp()));
    let shift = solve_displacement(
        (first.normal, first.shift),
        second.map_or(free, |constraint| (constraint.normal, constraint.shift)),
    );
    SnapResult {
        item: translate_item(item, shift),
        guides: [Some(first), second].into_iter().flatten().map(|p| p.guide).collect(),
    }
}

fn find_nearest_face<'a>(faces: impl Iterator<Item = &'a BoundaryFace>, point: DVec2) -> Option<&'a BoundaryFace> {
    let distance = |face: &BoundaryFace| find_closest_on_segment([face.run.start, face.run.end], point).distance(point);
    faces.min_by(|a, b| distance(a).total_cmp(&distance(b)))
}

/// Snaps a wall-mounted item to the nearest solid wall, at any distance.
fn snap_to_wall_mount(layout: &Layout, item: &Item, to: DVec2) -> Option<Item> {
    let half = f64::from(item.size.width) / 2.0;
    let on_level = |room: &Id| layout.plan().get_room(room).is_some_and(|room| room.level == item.level);
    let faces = layout.spaces().iter().filter(|_| item.kind.is_wall_mounted()).flat_map(|space| &space.faces);
    let walls = faces.filter(|face| face.run.kind == WallKind::Solid && face.run.get_length() >= 2.0 * half);
    let run = &find_nearest_face(walls.filter(|face| on_level(&face.room)), to)?.run;
    let along = run.to_strip(0.0).to_local(to).x.min(run.get_length() - half).max(half);
    let at = run.to_strip(0.0).to_plan(along, f64::from(item.size.depth) / 2.0);
    Some(Item {
        at: at.into(),
        angle: get_facing_angle(run.get_inward_normal()),
        host: layout.find_wall_at(run, at),
        ..item.clone()
    })
}

/// Snaps a tabletop item onto the highest surface under the pointer.
fn snap_to_surface(item: &Item, to: DVec2, nearby: &[&PlacedItem], settings: SnapSettings) -> Option<Item> {
    let surfaces = nearby
        .iter()
        .filter(|placed| is_tabletop_item(item) && has_top_surface(placed.item.kind) && placed.contains(to));
    let host = surfaces.max_by_key(|placed| placed.item.get_top())?;
    let mut item = Item { bottom: host.item.get_top(), host: Some(host.id.clone()), ..item.clone() };
    if settings.max_distance > 0.0 {
        let margin = |whole: i32, part: i32| f64::from((whole - part).max(0)) / 2.0;
        let margin =
            DVec2::new(margin(host.item.size.width, item.size.width), margin(host.item.size.depth, item.size.depth));
        let local = host.item.to_local(to).clamp(-margin, margin);
        let local = DVec2::select(local.abs().cmplt(DVec2::splat(settings.max_distance / 2.0)), DVec2::ZERO, local);
        (item.at, item.angle) = (host.item.to_plan(local).into(), host.item.angle);
    }
    Some(item)
}

/// Snaps a seat to the nearest table edge, facing the table and tucked in.
fn snap_to_table(item: &Item, to: DVec2, nearby: &[&PlacedItem], settings: SnapSettings) -> Option<Item> {
    let (half_width, half_depth) = (f64::from(item.size.width) / 2.0, f64::from(item.size.depth) / 2.0);
    let tables = nearby.iter().map(|placed| &placed.item).filter(|table| table.kind.is_table());
    let edges = tables.filter(|_| item.kind.is_seat() && settings.max_distance > 0.0).flat_map(|table| {
        ItemSide::ALL.map(|item_side| {
            let radial = (to - table.at.to_vec2()).try_normalize().filter(|_| table.shape.form == ShapeForm::Round);
            let edge = radial.map_or(EdgeStrip::from_item_side(table, item_side, 0.0), |outward| {
                let rim = project_points(&compute_footprint(table), outward).1 - table.at.to_vec2().dot(outward);
                EdgeStrip::from_edge_midpoint(table.at.to_vec2() + outward * rim, outward, 2.0 * half_width, 0.0)
            });
            (table, edge, edge.to_local(to))
        })
    });
    let near = edges.filter(|(_, edge, local)| {
        (0.0..=edge.width).contains(&local.x) && (-half_depth..half_depth + settings.max_distance).contains(&local.y)
    });
    let (table, edge, local) = near.min_by(|a, b| a.2.y.abs().total_cmp(&b.2.y.abs()))?;
    let middle = edge.width / 2.0;
    let along = if (local.x - middle).abs() < settings.max_distance / 2.0 { middle } else { local.x };
    let at = edge.to_plan(
        along.min(edge.width - half_width).max(half_width.min(middle)),
        half_depth - get_tuck_depth(item, table),
    );
    Some(Item { at: at.into(), angle: get_facing_angle(-edge.get_outward_normal()), ..item.clone() })
}

/// The angle to which a nearby wall rotates `item`. In a corner the wall already behind it has priority.
fn find_wall_angle(faces: &[BoundaryFace], item: &Item, to: DVec2, reach: f64) -> Option<f64> {
    let outline = compute_footprint(&Item { at: to.into(), ..item.clone() });
    let add_candidate = |face: &BoundaryFace| {
        let (run, local) = (&face.run, face.run.to_strip(0.0).to_local(to));
        if local.y < 0.0
            || !(0.0..=run.get_length()).contains(&local.x)
            || run.get_length() < f64::from(item.size.width) / 2.0
        {
            return None;
        }
        let back = get_facing_angle(run.get_inward_normal());
        let gap = local.y - f64::from(item.size.depth) / 2.0;
        if snaps_back_to_wall(item.kind) && gap < reach {
            return Some((
                if run.get_inward_normal().dot(item.get_front_direction()) > 0.999 { -PRIORITY_TIER_COST } else { gap },
                back,
            ));
        }
        // Other kinds only snap to a right angle with the wall, if they are already close to one.
        let square = back + ((item.angle - back) / 90.0).round() * 90.0;
        let wall_distance =
            project_points(&outline, run.get_inward_normal()).0 - run.start.dot(run.get_inward_normal());
        (wall_distance < reach && (square - item.angle).abs() < ROTATION_STEP_DEGREES)
            .then(|| (PRIORITY_TIER_COST + wall_distance, normalize_angle(square)))
    };
    faces.iter().filter_map(add_candidate).min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, angle)| angle)
}

fn list_wall_constraints(layout: &Layout, faces: &[BoundaryFace], item: &Item, reach: f64) -> Vec<SnapConstraint> {
    let (outline, mut constraints) = (compute_footprint(item), Vec::new());
    for BoundaryFace { room, run, .. } in faces {
        let (strip, normal) = (run.to_strip(0.0), run.get_inward_normal());
        let skirting = if run.kind == WallKind::Solid { layout.get_skirting_depth(room, item) } else { 0.0 };
        let gap = project_points(&outline, normal).0 - run.start.dot(normal) - skirting;
        let (from, to) = project_points(&outline, strip.along);
        let start = run.start.dot(strip.along);
        let lateral_overlap = (to - start).min(start + strip.width - from);
        // An item that only overlaps the end of a wall is not pushed out along that wall's normal.
        if strip.to_local(item.at.to_vec2()).y < 0.0
            || gap >= reach
            || lateral_overlap <= CONTACT_TOLERANCE_MM
            || -gap > lateral_overlap + reach
        {
            continue;
        }
        constraints.push(SnapConstraint {
            normal,
            shift: -gap,
            cost: gap - PRIORITY_TIER_COST,
            guide: [run.start, run.end],
        });
        let centers = run.openings.iter().map(|hole| hole.from.midpoint(hole.to)).chain([strip.width / 2.0]);
        for middle in centers {
            let shift = middle - strip.to_local(item.at.to_vec2()).x;
            let guide = [strip.to_plan(middle, 0.0), strip.to_plan(middle, f64::from(item.size.depth) + 400.0)];
            constraints.extend((shift.abs() < reach / 2.0).then_some(SnapConstraint {
                normal: strip.along,
                shift,
                cost: shift.abs(),
                guide,
            }));
        }
    }
    constraints
}

/// The constraints that put `item` against a neighbor, or align it with the neighbor's edges or center.
fn list_neighbor_constraints(
    layout: &Layout,
    id: &str,
    item: &Item,
    space: Option<usize>,
    reach: f64,
) -> Vec<SnapConstraint> {
    let (outline, mut constraints) = (compute_footprint(item), Vec::new());
    let near =
        layout.iter_items_near(&item.level, Bounds::from_points(outline.iter().copied()), MAX_ALIGNMENT_DISTANCE_MM);
    for other in near.filter(|other| other.space == space && other.id != id && other.item.host.is_none()) {
        let turn = other.item.get_width_axis().dot(item.get_width_axis()).abs();
        if turn > 0.01 && turn < 0.99995 {
            continue;
        }
        for normal in [item.get_width_axis(), item.get_front_direction()] {
            let (own, other_interval) = (project_points(&outline, normal), project_points(&other.outline, normal));
            let (own_span, other_span) =
                (project_points(&outline, normal.perp()), project_points(&other.outline, normal.perp()));
            let separation = (own_span.0 - other_span.1).max(other_span.0 - own_span.1);
            let mut add_candidate = |from: f64, to: f64, reach: f64, bias: f64| {
                let end = |along: f64| normal * to + normal.perp() * along;
                let guide = [end(own_span.0.min(other_span.0)), end(own_span.1.max(other_span.1))];
                let constraint = SnapConstraint { normal, shift: to - from, cost: (to - from).abs() + bias, guide };
                constraints.extend((constraint.shift.abs() < reach).then_some(constraint));
            };
            if separation < -reach && has_vertical_overlap(item, &other.item) {
                add_candidate(own.0, other_interval.1, reach, -reach);
                add_candidate(own.1, other_interval.0, reach, -reach);
            } else {
                add_candidate(own.0.midpoint(own.1), other_interval.0.midpoint(other_interval.1), reach / 2.0, 0.0);
                if separation < MAX_EDGE_ALIGNMENT_DISTANCE_MM {
                    add_candidate(own.0, other_interval.0, reach / 3.0, 10.0);
                    add_candidate(own.1, other_interval.1, reach / 3.0, 10.0);
                }
            }
        }
    }
    constraints
}
