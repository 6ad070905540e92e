//! Divides a room that has several printed names, so that each name gets a room.

use alcove_geometry::primitives::{
    lines::intersect_segments,
    polygon::{Bounds, compute_centroid, compute_signed_area, contains_point, iter_edges},
};
use alcove_scene::{Correction, RoomType};
use glam::DVec2;

use super::{
    access::{create_opening_warning, find_side_rooms},
    fixture_rules::is_in_wardrobe,
};
use crate::{
    outline::{DoorKind, Outline, OutlineBoundary, OutlineDoor, OutlineRoom},
    readers::{
        ImportWarning, PrintedMeasurement, parse_measurements,
        parsed_plan::WarningSubject,
        rings,
        text::{TextLine, names},
    },
};

/// Nearer names describe one space.
const MIN_LABEL_DISTANCE_M: f64 = 1.1;
/// A size within this distance of a name belongs to it.
pub const MAX_SIZE_DISTANCE_M: f64 = 1.0;
/// A divider that passes nearer to a name crosses it.
const MIN_LABEL_CLEARANCE_M: f64 = 0.38;
const MIN_PART_AREA_M2: f64 = 1.2;
const MIN_PART_WIDTH_M: f64 = 0.8;
/// Bounds the search in one room.
const MAX_LABELS: usize = 12;
const MAX_CORNERS: usize = 200;
/// Terms of a divider's cost, beside its length, in meters: for each end that is not at a corner, for each meter
/// between a name and the centroid of its part, for crossing a fixture or an opening, and for matching a printed size.
const OFF_CORNER_COST: f64 = 0.7;
const OFF_CENTER_COST: f64 = 1.0;
const CROSSING_COST: f64 = 4.0;
const SIZE_MATCH_BONUS: f64 = 1.5;
/// For each fixture that a divider cuts off from the room that it belongs in.
const STRAY_FIXTURE_COST: f64 = 2.5;
const AREA_TOLERANCE: f64 = 0.08;
/// A divider that ends this near the end of an edge does not cross it.
const CORNER_TOLERANCE_M: f64 = 0.1;
/// A pantry's or a laundry's name this near a wall, with no size, tags a cupboard.
const MAX_TAG_DISTANCE_M: f64 = 0.42;
/// A divider of this length around a bathroom or a bedroom is a door that was not seen.
const DOOR_WIDTHS_M: std::ops::Range<f64> = 0.55..1.1;
/// An unnamed hall has this many doors, the entrance included, and joins its room through an opening of this width.
const MIN_HALL_DOOR_COUNT: usize = 2;
const MAX_HALL_OPENING_M: f64 = 1.9;
/// An unnamed hall includes the point at this distance inside the entrance.
const HALL_LABEL_DISTANCE_M: f64 = 0.8;

#[derive(Clone)]
struct PlacedLabel {
    center: DVec2,
    /// Each reading of its printed size, in outline units.
    sizes: Vec<[f64; 2]>,
    areas: Vec<f64>,
    purpose: RoomType,
}

impl PlacedLabel {
    fn matches_part(&self, size: DVec2, area: f64) -> bool {
        matches_printed_size(size, &self.sizes)
            || self.areas.iter().any(|printed| (area / printed - 1.0).abs() < AREA_TOLERANCE)
    }
}

/// What a divider avoids.
struct DividerObstacles {
    /// The edges of fixtures, and the leaves of doors.
    edges: Vec<[DVec2; 2]>,
    openings: Vec<[DVec2; 2]>,
    /// The center of each fixture that belongs in a room of one purpose.
    fixtures: Vec<(DVec2, RoomType)>,
}

impl DividerObstacles {
    fn from_outline(plan: &Outline) -> Self {
        let outlines = plan.fixtures.iter().map(|fixture| rings::to_points(&fixture.polygon));
        let leaves =
            plan.doors.iter().filter_map(|door| door.swing).map(|swing| [swing.hinge, swing.open].map(DVec2::from));
        let openings =
            plan.doors.iter().map(|door| door.segment).chain(plan.windows.iter().map(|window| window.segment));
        let fixtures = plan.fixtures.iter().filter_map(|fixture| {
            let purpose = match fixture.kind.as_str() {
                "hob" | "kitchen_sink" | "kitchen" => RoomType::Kitchen,
                "toilet" | "bathtub" | "shower" | "sink" => RoomType::Bathroom,
                _ => return None,
            };
            Some((rings::find_point_in_ring(&fixture.polygon), purpose))
        });
        Self {
            edges: outlines.flat_map(|ring| Vec::from_iter(iter_edges(&ring))).chain(leaves).collect(),
            openings: openings.map(|segment| segment.map(DVec2::from)).collect(),
            fixtures: fixtures.collect(),
        }
    }

    fn is_crossed_by(&self, [from, to]: [DVec2; 2], units_per_meter: f64) -> bool {
        let is_crossed = |[start, end]: &[DVec2; 2], overshoot_m: f64| {
            let overshoot = (to - from).normalize_or_zero() * overshoot_m * units_per_meter;
            let inset = (*end - *start).normalize_or_zero() * CORNER_TOLERANCE_M * units_per_meter;
            overshoot.perp_dot(inset).abs() > overshoot.dot(inset).abs()
                && intersect_segments([from - overshoot, to + overshoot], [*start + inset, *end - inset]).is_some()
        };
        self.edges.iter().any(|edge| is_crossed(edge, 0.01))
            || self.openings.iter().any(|opening| is_crossed(opening, 0.3))
    }
}

struct Division {
    segment: [DVec2; 2],
    parts: [Vec<DVec2>; 2],
    /// Whether it starts at a corner, or gives a part its printed size.
    is_supported: bool,
}

/// Each reading of the sizes printed near `center`, in outline units.
pub fn list_printed_sizes(texts: &[TextLine], center: DVec2, cm_per_unit: f64) -> Vec<[f64; 2]> {
    let near = texts.iter().filter(|text| text.center.distance(center) * cm_per_unit < MAX_SIZE_DISTANCE_M * 100.0);
    let sizes = near.flat_map(|text| parse_measurements(&text.text)).flat_map(|measurement| match measurement {
        PrintedMeasurement::Size(readings) => readings,
        PrintedMeasurement::Area(_) => Vec::new(),
    });
    sizes.map(|sides| sides.map(|side| side / cm_per_unit)).collect()
}

/// The areas printed near `center`, in square outline units.
pub fn list_printed_areas(texts: &[TextLine], center: DVec2, cm_per_unit: f64) -> Vec<f64> {
    let near = texts.iter().filter(|text| text.center.distance(center) * cm_per_unit < MAX_SIZE_DISTANCE_M * 100.0);
    let areas = near.flat_map(|text| parse_measurements(&text.text)).filter_map(|measurement| match measurement {
        PrintedMeasurement::Area(area) => Some(area / cm_per_unit.powi(2)),
        PrintedMeasurement::Size(_) => None,
    });
    areas.collect()
}

/// Whether `size` is within 7% of one of `printed_sizes`, in either order.
pub fn matches_printed_size(size: DVec2, printed_sizes: &[[f64; 2]]) -> bool {
    let is_match = |printed: DVec2| (size / printed).abs_diff_eq(DVec2::ONE, 0.07);
    printed_sizes.iter().any(|[a, b]| is_match(DVec2::new(*a, *b)) || is_match(DVec2::new(*b, *a)))
}

pub fn divide_open_plans(plan: &mut Outline, texts: &[TextLine], cm_per_unit: f64) -> Vec<ImportWarning> {
    let units_per_meter = 100.0 / cm_per_unit;
    let mut labels: Vec<PlacedLabel> = Vec::new();
    let room_labels = names::find_room_labels(texts, cm_per_unit);
    for (index, label) in room_labels.iter().enumerate() {
        let (sizes, areas) = (
            list_printed_sizes(texts, label.center, cm_per_unit),
            list_printed_areas(texts, label.center, cm_per_unit),
        );
        let is_by_wall = |room: &OutlineRoom| {
            iter_edges(&rings::to_points(&room.polygon))
                .any(|face| rings::measure_distance(face, label.center) < MAX_TAG_DISTANCE_M * units_per_meter)
        };
        // "FR" is a family room in the middle of a space, and a fridge by its wall.
        let is_abbreviation = label.name.len() == 2 && label.purpose != Some(RoomType::Bathroom);
        let is_tag = (is_abbreviation || matches!(label.purpose, Some(RoomType::Storage | RoomType::Laundry)))
            && sizes.is_empty()
            && areas.is_empty()
            && plan.rooms.iter().any(is_by_wall);
        // OCR finds single letters in symbols.
        let is_fitting = label.name.len() < 2
            || names::is_cupboard_label(&label.name)
            || matches!(label.purpose, Some(RoomType::Stairs | RoomType::Shaft))
            || is_in_wardrobe(plan, label.center)
            || is_tag;
        let is_in_same_room = |other: DVec2| {
            plan.rooms.iter().any(|room| [other, label.center].iter().all(|at| rings::contains_point(room, *at)))
        };
        let is_repeated = room_labels[..index].iter().any(|other| {
            let is_near = other.center.distance(label.center) < MIN_LABEL_DISTANCE_M * units_per_meter;
            is_near && !names::is_cupboard_label(&other.name) && is_in_same_room(other.center)
        });
        if !is_fitting && !is_repeated {
            labels.push(PlacedLabel { center: label.center, sizes, areas, purpose: label.purpose.unwrap_or_default() });
        }
    }
    let (obstacles, mut warnings) = (DividerObstacles::from_outline(plan), Vec::new());
    let mut index = 0;
    while let Some(room) = plan.rooms.get(index) {
        let ring = rings::to_points(&room.polygon);
        let inside: Vec<PlacedLabel> =
            labels.iter().filter(|label| rings::contains_point(room, label.center)).cloned().collect();
        // A hall and the corridor that continues it are one room.
        let needs_divider = inside.len() > 1 && inside.iter().any(|label| label.purpose != RoomType::Hall);
        let is_divisible = needs_divider && inside.len() <= MAX_LABELS && ring.len() <= MAX_CORNERS;
        let Some(Division { segment, parts, is_supported }) =
            is_divisible.then(|| find_division(&ring, &inside, &obstacles, units_per_meter)).flatten()
        else {
            let message = "It has several printed names, so a wall or a divider may be missing.";
            warnings.extend(needs_divider.then(|| ImportWarning::new(WarningSubject::Room, inside[0].center, message)));
            index += 1;
            continue;
        };
        let is_private = |part: &Vec<DVec2>| {
            let own = Vec::from_iter(inside.iter().filter(|label| contains_point(part, label.center)));
            matches!(own[..], [label] if matches!(label.purpose, RoomType::Bathroom | RoomType::Bedroom | RoomType::Child | RoomType::Guest))
        };
        let is_beside_private_room = parts.iter().any(is_private);
        let (center, width_m) = (segment[0].midpoint(segment[1]), segment[0].distance(segment[1]) / units_per_meter);
        let segment = segment.map(Into::into);
        if is_beside_private_room && DOOR_WIDTHS_M.contains(&width_m) {
            plan.doors.push(OutlineDoor { segment, ..OutlineDoor::default() });
            let warning =
                create_opening_warning(segment, "No door was seen between these rooms, so this one is assumed.");
            warnings.push(warning.with_correction(Correction::MakeArchway));
        } else {
            plan.open_boundaries.push(OutlineBoundary { segment, level: 0 });
            let is_garage = |label: &PlacedLabel| label.purpose == RoomType::Garage;
            let is_wall_usual = is_beside_private_room
                || parts.iter().any(|part| inside.iter().filter(|it| contains_point(part, it.center)).all(is_garage));
            let (message, correction) = match is_wall_usual {
                true => ("No wall was seen here, but one is usual.", Correction::MakeWall),
                false => ("The plan draws no line here, so its position is a guess.", Correction::Remove),
            };
            let warning = ImportWarning::new(WarningSubject::Divider, center, message).with_correction(correction);
            warnings.extend((is_wall_usual || !is_supported).then_some(warning));
        }
        let [first, second] = parts.map(|part| create_part(room, part));
        plan.rooms[index] = first;
        plan.rooms.push(second);
    }
    warnings
}

fn create_part(room: &OutlineRoom, ring: Vec<DVec2>) -> OutlineRoom {
    let holes = room.holes.iter().filter(|hole| contains_point(&ring, rings::find_point_in_ring(hole)));
    let holes = holes.cloned().collect();
    OutlineRoom { holes, polygon: rings::from_points(ring), level: room.level, ..OutlineRoom::default() }
}

/// Divides an unnamed hall from the named room that the front door opens into, if the floor narrows between them.
pub fn separate_entrance_hall(plan: &mut Outline, texts: &[TextLine], cm_per_unit: f64) -> Option<ImportWarning> {
    let units_per_meter = 100.0 / cm_per_unit;
    let entrance = plan.doors.iter().find(|door| door.kind == DoorKind::EntranceDoor)?.segment;
    let sides = find_side_rooms(plan, entrance, units_per_meter);
    let (index, sign) = sides[0].map(|room| (room, 1.0)).or(sides[1].map(|room| (room, -1.0)))?;
    let inward = (DVec2::from(entrance[1]) - DVec2::from(entrance[0])).normalize_or_zero().perp() * sign;
    let center = rings::compute_midpoint(entrance) + inward * HALL_LABEL_DISTANCE_M * units_per_meter;
    let (room, ring) = (&plan.rooms[index], rings::to_points(&plan.rooms[index].polygon));
    let name = names::find_room_name(room, texts, cm_per_unit)?;
    let purpose = name.purpose.filter(|purpose| *purpose != RoomType::Hall && !purpose.is_ancillary())?;
    let own = PlacedLabel {
        center: name.center,
        sizes: list_printed_sizes(texts, name.center, cm_per_unit),
        areas: list_printed_areas(texts, name.center, cm_per_unit),
        purpose,
    };
    let labels = [own, PlacedLabel { center, sizes: Vec::new(), areas: Vec::new(), purpose: RoomType::Hall }];
    let obstacles = DividerObstacles::from_outline(plan);
    let division = (ring.len() <= MAX_CORNERS).then(|| find_division(&ring, &labels, &obstacles, units_per_meter));
    let Division { segment, mut parts, is_supported } = division.flatten()?;
    parts.sort_by_key(|part| contains_point(part, center));
    let [main, mut hall] = parts.map(|part| create_part(room, part));
    let is_hall_door = |door: &&OutlineDoor| {
        let is_near = |face| {
            rings::measure_distance(face, rings::compute_midpoint(door.segment)) < MAX_TAG_DISTANCE_M * units_per_meter
        };
        iter_edges(&rings::to_points(&hall.polygon)).any(is_near)
    };
    if !is_supported
        || segment[0].distance(segment[1]) > MAX_HALL_OPENING_M * units_per_meter
        || plan.doors.iter().filter(is_hall_door).count() < MIN_HALL_DOOR_COUNT
        || obstacles.fixtures.iter().any(|(at, _)| rings::contains_point(&hall, *at))
    {
        return None;
    }
    hall.set_purpose(RoomType::Hall);
    plan.rooms[index] = OutlineRoom { kind: room.kind.clone(), ..main };
    plan.rooms.push(hall);
    plan.open_boundaries.push(OutlineBoundary { segment: segment.map(Into::into), level: 0 });
    let message = "The plan names no hall, so this one is assumed.";
    let warning = ImportWarning::new(WarningSubject::Divider, segment[0].midpoint(segment[1]), message);
    Some(warning.with_correction(Correction::Remove))
}

/// The cheapest straight divider that has some of `labels` on each side.
fn find_division(
    ring: &[DVec2],
    labels: &[PlacedLabel],
    obstacles: &DividerObstacles,
    units_per_meter: f64,
) -> Option<Division> {
    let [from, to] = rings::find_max_by_score(iter_edges(ring), |[from, to]| from.distance(*to))?;
    let axis = (to - from).try_normalize()?;
    let measure_size = |part: &[DVec2]| {
        Bounds::from_points(part.iter().map(|at| DVec2::new(at.dot(axis), at.dot(axis.perp())))).get_size()
    };
    let mut divisions = Vec::new();
    for normal in [axis, axis.perp()] {
        let mut offsets: Vec<f64> = ring.iter().map(|corner| corner.dot(normal)).collect();
        offsets.sort_by(f64::total_cmp);
        offsets.dedup_by(|a, b| (*a - *b).abs() < 1e-6);
        let (low, high) = (offsets[0], offsets[offsets.len() - 1]);
        for (index, label) in labels.iter().enumerate() {
            let between = |other: &PlacedLabel| {
                [0.3, 0.4, 0.5, 0.6, 0.7].map(|fraction| label.center.lerp(other.center, fraction).dot(normal))
            };
            offsets.extend(labels[..index].iter().flat_map(between));
            offsets.extend(label.sizes.iter().flatten().flat_map(|side| [low + side, high - side]));
        }
        divisions.extend(
            offsets.into_iter().flat_map(|offset| list_divisions(ring, normal, offset, units_per_meter * 1e-4)),
        );
    }
    let compute_cost = |Division { segment: [from, to], parts, is_supported }: &mut Division| {
        let mut cost = from.distance(*to) / units_per_meter;
        *is_supported =
            [*from, *to].iter().any(|end| ring.iter().any(|corner| corner.distance(*end) < 0.01 * units_per_meter));
        for end in [&*from, &*to] {
            let corner_distance_m =
                ring.iter().map(|corner| corner.distance(*end)).fold(f64::MAX, f64::min) / units_per_meter;
            // An end just beside a corner would leave a sliver of wall.
            cost += OFF_CORNER_COST
                * [0.0, 2.0, 1.0][usize::from(corner_distance_m > 0.01) + usize::from(corner_distance_m > 0.25)];
        }
        cost += if obstacles.is_crossed_by([*from, *to], units_per_meter) { CROSSING_COST } else { 0.0 };
        let is_cut = |label: &&PlacedLabel| {
            rings::measure_distance([*from, *to], label.center) < MIN_LABEL_CLEARANCE_M * units_per_meter
        };
        cost += CROSSING_COST * labels.iter().filter(is_cut).count() as f64;
        for part in parts {
            let own: Vec<&PlacedLabel> = labels.iter().filter(|label| contains_point(part, label.center)).collect();
            let (size, area) = (measure_size(part), compute_signed_area(part).abs());
            if own.is_empty()
                || size.min_element() < MIN_PART_WIDTH_M * units_per_meter
                || area < MIN_PART_AREA_M2 * units_per_meter.powi(2)
            {
                return None;
            }
            let center = own.iter().map(|label| label.center).sum::<DVec2>() / own.len() as f64;
            cost += OFF_CENTER_COST * center.distance(compute_centroid(part)) / units_per_meter;
            if matches!(own[..], [label] if label.matches_part(size, area)) {
                (cost, *is_supported) = (cost - SIZE_MATCH_BONUS, true);
            }
            let is_stray = |(center, purpose): &&(DVec2, RoomType)| {
                contains_point(part, *center)
                    && own.iter().all(|label| label.purpose != *purpose)
                    && labels.iter().any(|label| label.purpose == *purpose)
            };
            cost += STRAY_FIXTURE_COST * obstacles.fixtures.iter().filter(is_stray).count() as f64;
        }
        Some(cost)
    };
    let scored = divisions.into_iter().filter_map(|mut division| Some((compute_cost(&mut division)?, division)));
    rings::find_max_by_score(scored, |(cost, _)| -cost).map(|(_, division)| division)
}

/// Splits `ring` along each interior chord of the line at `offset` along `normal`.
fn list_divisions(ring: &[DVec2], normal: DVec2, offset: f64, tolerance: f64) -> Vec<Division> {
    let (mut corners, mut on_line) = (Vec::new(), Vec::new());
    for [from, to] in iter_edges(ring) {
        let [start, end] = [from, to].map(|point| point.dot(normal) - offset);
        on_line.extend((start.abs() <= tolerance).then_some(corners.len()));
        corners.push(from);
        if start * end < 0.0 && start.abs().min(end.abs()) > tolerance {
            on_line.push(corners.len());
            corners.push(from.lerp(to, start / (start - end)));
        }
    }
    on_line.sort_by(|a, b| corners[*a].perp_dot(normal).total_cmp(&corners[*b].perp_dot(normal)));
    let divide = |pair: &[usize]| {
        let (first, last) = (pair[0].min(pair[1]), pair[0].max(pair[1]));
        let segment = [corners[first], corners[last]];
        let is_interior = [-4.0, 4.0]
            .iter()
            .all(|side| contains_point(ring, segment[0].midpoint(segment[1]) + normal * tolerance * side));
        let parts = [corners[first..=last].to_vec(), [&corners[last..], &corners[..=first]].concat()];
        is_interior.then_some(Division { segment, parts, is_supported: false })
    };
    on_line.windows(2).filter_map(divide).collect()
}
