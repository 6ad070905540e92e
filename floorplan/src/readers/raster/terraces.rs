//! Adds a terrace for each outdoor name beside the plan. Architects draw no boundary around one, or only a thin line.

use alcove_geometry::primitives::{
    lines::intersect_segments,
    polygon::{Bounds, iter_edges},
};
use alcove_scene::{Correction, RoomType};
use geo::{Area, BooleanOps};
use glam::DVec2;

use super::{
    TraceContext,
    dividers::list_printed_areas,
    rectangles::OrientedRectangle,
    segmentation::{Segmentation, StructureClass},
};
use crate::{
    outline::{DoorKind, Outline, OutlineDoor, OutlinePoint, OutlineRoom, OutlineSolid, get_stated_purpose},
    readers::{
        ImportWarning,
        parsed_plan::WarningSubject,
        rings,
        text::{
            TextLine,
            names::{self, RoomLabel},
        },
    },
};

/// A terrace ends at a wall within the first distance of its name, and else at least the second from it.
const MAX_WALL_DISTANCE_M: f64 = 3.5;
const MIN_OPEN_DISTANCE_M: f64 = 0.8;
const DEFAULT_OPEN_DISTANCE_M: f64 = 1.4;
/// The middle of an opening in a terrace's wall is within this distance of the terrace.
const MAX_OPENING_DISTANCE_M: f64 = 0.35;
/// A porch whose name is within this distance of the entrance is not a room.
const MAX_PORCH_DISTANCE_M: f64 = 2.5;
const MIN_FRENCH_WINDOW_WIDTH_M: f64 = 0.75;
const RAILING_THICKNESS_M: f64 = 0.05;
/// The fraction of a terrace that may lie on walls.
const MAX_OVERLAP_FRACTION: f64 = 0.02;
/// A terrace is ragged if it has this many edges under this length with no wall or opening behind them.
const MIN_RAGGED_EDGE_COUNT: usize = 5;
const MAX_RAGGED_EDGE_LENGTH_M: f64 = 0.8;
const WALL_PROBE_DISTANCE_PX: f64 = 3.0;
/// An edge is drawn if this fraction of it has this much ink within this distance.
const MIN_DRAWN_FRACTION: f64 = 0.5;
const MIN_EDGE_INK: f32 = 0.04;
const MAX_LINE_OFFSET_PX: i32 = 6;

fn create_railings(ring: &[OutlinePoint], units_per_meter: f64) -> Vec<OutlineSolid> {
    let create_railing = |[from, to]: [DVec2; 2]| {
        let out = -(to - from).normalize().perp() * RAILING_THICKNESS_M * units_per_meter;
        OutlineSolid { polygon: rings::from_points([from, to, to + out, from + out]), level: 0 }
    };
    iter_edges(&rings::to_points(ring)).map(create_railing).collect()
}

fn create_edge_warning(center: DVec2) -> ImportWarning {
    ImportWarning::new(WarningSubject::Room, center, "Its edge is unclear in the picture, so its size is assumed.")
        .with_correction(Correction::Remove)
}

/// The fraction of the length of `edges` that has a line or a tone beside it. It is 1 if there are none.
fn compute_drawn_fraction(edges: &[[DVec2; 2]], segmentation: &Segmentation) -> f64 {
    let (mut drawn_count, mut total_count) = (1.0, 1.0);
    for [from, to] in edges {
        let along = (*to - *from).normalize_or_zero();
        for step in 0..from.distance(*to) as u32 {
            let get_ink =
                |offset: i32| segmentation.ink.sample(*from + along.rotate(DVec2::new(step.into(), offset.into())));
            drawn_count += f64::from((-MAX_LINE_OFFSET_PX..=MAX_LINE_OFFSET_PX).any(|it| get_ink(it) > MIN_EDGE_INK));
            total_count += 1.0;
        }
    }
    drawn_count / total_count
}

/// Replaces each terrace whose traced edge is ragged with the largest rectangle in it. Warns of that, and of each
/// whose edge is not drawn.
pub fn simplify_ragged_terraces(plan: &mut Outline, context: &TraceContext) -> Vec<ImportWarning> {
    let TraceContext { segmentation, pixels_per_meter, .. } = *context;
    let has_wall = |[from, to]: &[DVec2; 2]| {
        let behind = from.midpoint(*to) - (*to - *from).normalize_or_zero().perp() * WALL_PROBE_DISTANCE_PX;
        let class = segmentation.structure.sample(behind);
        class == StructureClass::Wall || class.is_opening()
    };
    let is_ragged =
        |edge: &[DVec2; 2]| edge[0].distance(edge[1]) < MAX_RAGGED_EDGE_LENGTH_M * pixels_per_meter && !has_wall(edge);
    let mut warnings = Vec::new();
    for room in plan.rooms.iter_mut().filter(|room| get_stated_purpose(room) == RoomType::Balcony) {
        let ring = rings::to_points(&room.polygon);
        let open_edges = Vec::from_iter(iter_edges(&ring).filter(|edge| !has_wall(edge)));
        if iter_edges(&ring).filter(is_ragged).count() < MIN_RAGGED_EDGE_COUNT || !room.holes.is_empty() {
            let is_assumed = compute_drawn_fraction(&open_edges, segmentation) < MIN_DRAWN_FRACTION;
            warnings.extend(is_assumed.then(|| create_edge_warning(rings::find_point_in_ring(&room.polygon))));
            continue;
        }
        let walls = iter_edges(&ring).filter(has_wall);
        let longest = rings::find_max_by_score(walls, |[from, to]| from.distance(*to));
        let along = longest.and_then(|[from, to]| (to - from).try_normalize()).unwrap_or(DVec2::X);
        let min_side = MIN_OPEN_DISTANCE_M * pixels_per_meter;
        let Some(rectangle) = OrientedRectangle::find_largest_in_ring(&room.polygon, along, min_side) else { continue };
        room.polygon = rectangle.snap_to_faces(room, WALL_PROBE_DISTANCE_PX).to_ring();
        plan.railings.extend(create_railings(&room.polygon, pixels_per_meter));
        warnings.push(create_edge_warning(rectangle.get_center()));
    }
    warnings
}

/// The rectangle from the exterior walls around `center` to as far beyond it, or to the printed `area`.
fn fit_terrace(plan: &Outline, center: DVec2, area: Option<f64>, units_per_meter: f64) -> Option<OrientedRectangle> {
    let edges =
        Vec::from_iter(plan.walls.iter().flat_map(|wall| Vec::from_iter(iter_edges(&rings::to_points(&wall.polygon)))));
    let cast_ray = |direction: DVec2| {
        let ray = [center, center + direction * MAX_WALL_DISTANCE_M * units_per_meter];
        edges.iter().filter_map(|edge| intersect_segments(ray, *edge)).map(|hit| hit.distance(center)).reduce(f64::min)
    };
    let hits = [DVec2::NEG_X, DVec2::NEG_Y, DVec2::X, DVec2::Y].map(cast_ray);
    let create_bounds = |stretch: f64| {
        let [left, top, right, bottom] = std::array::from_fn(|side| {
            let open = hits[(side + 2) % 4].unwrap_or(DEFAULT_OPEN_DISTANCE_M * units_per_meter) * stretch;
            hits[side].unwrap_or(open.max(MIN_OPEN_DISTANCE_M * units_per_meter))
        });
        Bounds { min: center - DVec2::new(left, top), max: center + DVec2::new(right, bottom) }
    };
    let is_free = |rectangle: &OrientedRectangle| {
        let shape = rings::to_geo_polygon(&rectangle.to_ring());
        let solids = plan.rooms.iter().map(|room| &room.polygon).chain(plan.walls.iter().map(|wall| &wall.polygon));
        let overlap: f64 = solids.map(|ring| shape.intersection(&rings::to_geo_polygon(ring)).unsigned_area()).sum();
        overlap < shape.unsigned_area() * MAX_OVERLAP_FRACTION
    };
    let candidates = [1.0, 0.8, 0.6, 0.4, 1.2, 1.5, 2.0]
        .map(|stretch| OrientedRectangle { along: DVec2::X, bounds: create_bounds(stretch) });
    let compute_fit =
        |it: &OrientedRectangle| area.map_or(0.0, |area| -(it.bounds.get_size().element_product() / area).ln().abs());
    rings::find_max_by_score(candidates.into_iter().filter(is_free), compute_fit).filter(|_| hits != [None; 4])
}

/// Adds the terrace of `label` if a door or a French window leads to it. Returns `None` if it adds nothing.
fn add_terrace(plan: &mut Outline, label: &RoomLabel, texts: &[TextLine], cm_per_unit: f64) -> Option<()> {
    let units_per_meter = 100.0 / cm_per_unit;
    let area = list_printed_areas(texts, label.center, cm_per_unit).first().copied();
    let terrace = fit_terrace(plan, label.center, area, units_per_meter)?;
    let is_beside =
        |segment| terrace.is_near(rings::compute_midpoint(segment), MAX_OPENING_DISTANCE_M * units_per_meter);
    if plan.doors.iter().any(|door| door.kind == DoorKind::EntranceDoor && is_beside(door.segment)) {
        return None;
    }
    if !plan.doors.iter().any(|door| is_beside(door.segment)) {
        let measure_width = |index: &usize| rings::compute_length(plan.windows[*index].segment);
        let windows = (0..plan.windows.len()).filter(|index| is_beside(plan.windows[*index].segment));
        let widest = rings::find_max_by_score(windows, measure_width)
            .filter(|index| measure_width(index) > MIN_FRENCH_WINDOW_WIDTH_M * units_per_meter)?;
        plan.doors.push(OutlineDoor { segment: plan.windows.remove(widest).segment, ..OutlineDoor::default() });
    }
    let polygon = terrace.to_ring();
    plan.railings.extend(create_railings(&polygon, units_per_meter));
    let nearest =
        rings::find_max_by_score(&plan.rooms, |room| -rings::find_point_in_ring(&room.polygon).distance(label.center))?;
    let mut room = OutlineRoom { polygon, level: nearest.level, ..OutlineRoom::default() };
    room.set_purpose(RoomType::Balcony);
    plan.rooms.push(room);
    Some(())
}

/// `labels` are the names that have no room. Returns a warning for each, except a porch's.
pub fn add_terraces(
    plan: &mut Outline,
    labels: &[RoomLabel],
    texts: &[TextLine],
    cm_per_unit: f64,
) -> Vec<ImportWarning> {
    let mut warnings = Vec::new();
    for label in labels {
        let is_outdoors = label.purpose == Some(RoomType::Balcony);
        let is_by_entrance = plan.doors.iter().filter(|door| door.kind == DoorKind::EntranceDoor).any(|door| {
            rings::compute_midpoint(door.segment).distance(label.center) * cm_per_unit < MAX_PORCH_DISTANCE_M * 100.0
        });
        let is_porch = is_by_entrance && names::is_porch_label(&label.name);
        if is_porch || plan.rooms.iter().any(|room| rings::contains_point(room, label.center)) {
            continue;
        }
        warnings.push(if is_outdoors && add_terrace(plan, label, texts, cm_per_unit).is_some() {
            ImportWarning::new(WarningSubject::Room, label.center, "Only its name was seen, so its size is assumed.")
                .with_correction(Correction::Remove)
        } else {
            let message = format!("No room was found for the printed name \"{}\".", label.name);
            ImportWarning::new(WarningSubject::Point, label.center, message)
        });
    }
    warnings
}
