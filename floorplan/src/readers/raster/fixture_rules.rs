//! Adds the fixtures that only a label or a line shows, and checks fixtures against their rooms.

use alcove_geometry::primitives::polygon::{Bounds, contains_point, iter_edges};
use alcove_scene::{Correction, Kind, RoomType};
use geo::{Distance, Euclidean};
use glam::DVec2;

use super::{
    TraceContext,
    fixtures::{SNAP_DISTANCE_M, WARDROBE_TYPE, WORKTOP_DEPTH_M},
    fronts::{find_drawn_front, has_drawn_side},
    rectangles::OrientedRectangle,
};
use crate::{
    outline::{Outline, OutlineFixture, get_stated_purpose},
    readers::{ImportWarning, parsed_plan::WarningSubject, rings, text::names},
};

const MAX_WARDROBE_WIDTH_M: f64 = 3.0;
/// A drawn front replaces the wardrobes behind it if they fill less than this fraction of it.
const MAX_FOUND_FRACTION: f64 = 0.6;
/// A line within this distance of a text is a dimension line.
const MAX_DIMENSION_TEXT_DISTANCE_M: f64 = 0.25;
/// The width and depth of a fixture that only a tag shows.
const FRIDGE_SIZE_M: DVec2 = DVec2::new(0.6, 0.6);
const FIREPLACE_SIZE_M: DVec2 = DVec2::new(1.0, 0.3);
const MAX_TAG_DISTANCE_M: f64 = 0.75;
/// A larger room with sanitary fixtures may be what its name says.
const MAX_MISNAMED_BATHROOM_AREA_M2: f64 = 9.0;

fn list_obstacles(plan: &Outline) -> Vec<geo::Polygon> {
    plan.fixtures.iter().map(|fixture| rings::to_geo_polygon(&fixture.polygon)).collect()
}

fn create_wardrobe(rectangle: OrientedRectangle) -> OutlineFixture {
    let (kind, angle) = (WARDROBE_TYPE.to_owned(), Some(rectangle.along.to_angle().to_degrees()));
    OutlineFixture { kind, polygon: rectangle.to_ring(), angle, ..OutlineFixture::default() }
}

/// Adds a wardrobe behind each line in a bedroom whose ends meet the walls or return to them, and behind each line
/// that has a cupboard's label behind it.
pub fn add_drawn_wardrobes(plan: &mut Outline, context: &TraceContext) -> Vec<ImportWarning> {
    let TraceContext { segmentation, texts, pixels_per_meter } = *context;
    let segments = plan.doors.iter().map(|door| door.segment).chain(plan.windows.iter().map(|window| window.segment));
    let openings = Vec::from_iter(segments.map(rings::compute_midpoint));
    let labels = Vec::from_iter(texts.iter().filter(|text| names::is_cupboard_label(&text.text)));
    let mut warnings = Vec::new();
    for room in plan.rooms.clone().iter().filter(|room| !get_stated_purpose(room).is_ancillary()) {
        let is_bedroom = matches!(get_stated_purpose(room), RoomType::Bedroom | RoomType::Child | RoomType::Guest);
        for face in iter_edges(&rings::to_points(&room.polygon)) {
            let Some(front) = find_drawn_front(face, context) else { continue };
            let front = front.snap_to_faces(room, SNAP_DISTANCE_M * 2.0 * pixels_per_meter);
            let has_label = labels.iter().any(|label| front.is_near(label.center, 0.0));
            let is_dimension_line =
                texts.iter().any(|text| front.is_near(text.center, MAX_DIMENSION_TEXT_DISTANCE_M * pixels_per_meter));
            let is_closed = [front.bounds.min.x, front.bounds.max.x].into_iter().zip(face).all(|(offset, corner)| {
                (offset - corner.dot(front.along)).abs() < 1.0 || has_drawn_side(front, offset, segmentation)
            });
            let is_clear =
                openings.iter().all(|center| !front.is_near(*center, WORKTOP_DEPTH_M / 2.0 * pixels_per_meter));
            if !is_clear || !(has_label || is_bedroom && is_closed && !is_dimension_line) {
                continue;
            }
            // The network may have found one section of it.
            let is_section = |fixture: &OutlineFixture| {
                let margin = SNAP_DISTANCE_M * pixels_per_meter;
                fixture.kind == WARDROBE_TYPE && fixture.polygon.iter().all(|at| front.is_near((*at).into(), margin))
            };
            let (sections, others): (Vec<_>, Vec<_>) = plan.fixtures.iter().cloned().partition(is_section);
            let obstacles = Vec::from_iter(others.iter().map(|fixture| rings::to_geo_polygon(&fixture.polygon)));
            let found_area: f64 = sections.iter().map(|fixture| rings::compute_area(&fixture.polygon)).sum();
            let is_new =
                |it: &OrientedRectangle| found_area < it.bounds.get_size().element_product() * MAX_FOUND_FRACTION;
            let Some(fitted) = front.shrink_to_fit(room, &obstacles).filter(is_new) else { continue };
            plan.fixtures = others;
            plan.fixtures.push(create_wardrobe(fitted));
            let warning = ImportWarning::new(
                WarningSubject::Fixture,
                fitted.get_center(),
                "Only a line along its front was seen.",
            );
            warnings.extend((!has_label).then(|| warning.with_correction(Correction::Remove)));
        }
    }
    warnings
}

/// Adds a fridge or a fireplace against the wall nearest each tag such as "F/F" or "F/P", unless its room has one.
pub fn add_tagged_fixtures(plan: &mut Outline, TraceContext { texts, pixels_per_meter, .. }: &TraceContext) {
    for text in *texts {
        let (kind, size_m) = match names::parse_fixture_tag(&text.text) {
            Some(Kind::Fridge) => ("fridge", FRIDGE_SIZE_M),
            Some(Kind::Fireplace) => ("fireplace", FIREPLACE_SIZE_M),
            _ => continue,
        };
        let faces = plan
            .rooms
            .iter()
            .flat_map(|room| Vec::from_iter(iter_edges(&rings::to_points(&room.polygon)).map(|face| (room, face))));
        let size = size_m * *pixels_per_meter;
        let faces = faces.filter(|(room, [from, to])| {
            let is_inside = rings::contains_point(room, text.center);
            // A fireplace's tag may lie in its chimney breast.
            from.distance(*to) > size.x * 0.9
                && (is_inside
                    || kind == "fireplace" && !plan.rooms.iter().any(|other| rings::contains_point(other, text.center)))
        });
        let Some((room, face)) =
            rings::find_max_by_score(faces, |(_, face)| -rings::measure_distance(*face, text.center))
        else {
            continue;
        };
        let has_kind = plan
            .fixtures
            .iter()
            .any(|it| it.kind == kind && rings::contains_point(room, rings::find_point_in_ring(&it.polygon)));
        if has_kind || rings::measure_distance(face, text.center) > MAX_TAG_DISTANCE_M * pixels_per_meter {
            continue;
        }
        let along = (face[1] - face[0]).normalize();
        let start = (text.center.dot(along) - size.x / 2.0).min(face[1].dot(along) - size.x).max(face[0].dot(along));
        let min = DVec2::new(start, face[0].dot(along.perp()));
        let rectangle = OrientedRectangle { along, bounds: Bounds { min, max: min + size } };
        // A fridge on a run becomes one of its modules.
        let others = plan.fixtures.iter().filter(|fixture| kind != "fridge" || fixture.kind != "kitchen");
        let obstacles = Vec::from_iter(others.map(|fixture| rings::to_geo_polygon(&fixture.polygon)));
        if let Some(fitted) = rectangle.shrink_to_fit(room, &obstacles) {
            plan.fixtures.push(OutlineFixture { kind: kind.to_owned(), ..create_wardrobe(fitted) });
        }
    }
}

/// Adds a wardrobe along the wall behind each cupboard label that lies in a room, because its front was not seen.
pub fn add_labelled_wardrobes(
    plan: &mut Outline,
    TraceContext { texts, pixels_per_meter, .. }: &TraceContext,
) -> Vec<ImportWarning> {
    let (depth, mut warnings) = (WORKTOP_DEPTH_M * pixels_per_meter, Vec::new());
    for center in texts.iter().filter(|text| names::is_cupboard_label(&text.text)).map(|text| text.center) {
        let Some(room) = plan.rooms.iter().find(|room| rings::contains_point(room, center)) else { continue };
        let ring = rings::to_points(&room.polygon);
        let faces = iter_edges(&ring).filter(|[from, to]| from.distance(*to) > depth);
        let Some(face) = rings::find_max_by_score(faces, |face| -rings::measure_distance(*face, center)) else {
            continue;
        };
        if rings::measure_distance(face, center) > depth
            || matches!(get_stated_purpose(room), RoomType::Storage | RoomType::Dressing)
        {
            continue;
        }
        // The label is taken to be centered on the wardrobe.
        let along = (face[1] - face[0]).normalize();
        let half_width = face
            .map(|end| (end - center).dot(along).abs())
            .into_iter()
            .fold(MAX_WARDROBE_WIDTH_M * pixels_per_meter / 2.0, f64::min);
        let back = DVec2::new(center.dot(along), face[0].dot(along.perp()));
        let bounds = Bounds { min: back - DVec2::X * half_width, max: back + DVec2::new(half_width, depth) };
        let rectangle = OrientedRectangle { along, bounds }.snap_to_faces(room, depth);
        let is_clear =
            plan.doors.iter().all(|door| !rectangle.is_near(rings::compute_midpoint(door.segment), depth / 2.0));
        if let Some(rectangle) =
            rectangle.shrink_to_fit(room, &list_obstacles(plan)).filter(|_| is_clear && half_width > depth / 2.0)
        {
            plan.fixtures.push(create_wardrobe(rectangle));
            let warning = ImportWarning::new(
                WarningSubject::Fixture,
                rectangle.get_center(),
                "Only its label was seen, so its size is assumed.",
            );
            warnings.push(warning.with_correction(Correction::Remove));
        }
    }
    warnings
}

/// The index of the room that each fixture is in.
pub fn list_fixture_rooms(plan: &Outline) -> Vec<Option<usize>> {
    let find_room = |fixture: &OutlineFixture| {
        let center = rings::find_point_in_ring(&fixture.polygon);
        plan.rooms.iter().position(|room| rings::contains_point(room, center))
    };
    plan.fixtures.iter().map(find_room).collect()
}

/// Makes a small room with a toilet and another sanitary fixture a bathroom whatever its name was read as, and takes
/// that purpose from an unnamed room that has no such fixture.
pub fn correct_bathroom_purposes(plan: &mut Outline, cm_per_unit: f64) {
    let rooms = list_fixture_rooms(plan);
    for (index, room) in plan.rooms.iter_mut().enumerate() {
        let fixtures = plan.fixtures.iter().zip(&rooms).filter(|(_, own)| **own == Some(index));
        let has_any = |kinds: &[&str]| fixtures.clone().any(|(fixture, _)| kinds.contains(&fixture.kind.as_str()));
        let is_small = rings::compute_area(&room.polygon) * cm_per_unit.powi(2) < MAX_MISNAMED_BATHROOM_AREA_M2 * 1e4;
        match get_stated_purpose(room) {
            RoomType::Bathroom if room.name.is_none() && !has_any(&["toilet", "sink", "bathtub", "shower"]) => {
                room.kind = None
            }
            RoomType::Bathroom | RoomType::Laundry => {}
            RoomType::Kitchen if has_any(&["hob"]) => {}
            _ if is_small && has_any(&["toilet"]) && has_any(&["sink", "bathtub", "shower"]) => {
                room.set_purpose(RoomType::Bathroom)
            }
            _ => {}
        }
    }
}

/// A warning for each island with no appliance and each fireplace that touches no wall, since tables look like both.
pub fn check_freestanding_fixtures(plan: &Outline, cm_per_unit: f64) -> Vec<ImportWarning> {
    let faces = plan.rooms.iter().flat_map(|room| Vec::from_iter(iter_edges(&rings::to_points(&room.polygon))));
    let (faces, max_gap) = (Vec::from_iter(faces), SNAP_DISTANCE_M * 100.0 / cm_per_unit);
    let is_freestanding = |fixture: &&OutlineFixture| {
        let shape = rings::to_geo_polygon(&fixture.polygon);
        let is_joined = |other: &OutlineFixture| {
            other.polygon != fixture.polygon
                && Euclidean.distance(&shape, &rings::to_geo_polygon(&other.polygon)) < max_gap
        };
        let is_by_wall = |corner: &DVec2| faces.iter().any(|face| rings::measure_distance(*face, *corner) < max_gap);
        matches!(fixture.kind.as_str(), "kitchen" | "fireplace")
            && !rings::to_points(&fixture.polygon).iter().any(is_by_wall)
            && !plan.fixtures.iter().any(is_joined)
    };
    let create_warning = |fixture: &OutlineFixture| {
        let center = rings::compute_bounds(&fixture.polygon).get_center();
        ImportWarning::new(WarningSubject::Fixture, center, "It stands alone, so it may be a table.")
            .with_correction(Correction::Remove)
    };
    plan.fixtures.iter().filter(is_freestanding).map(create_warning).collect()
}

/// Whether `point` lies in a fitted cupboard, whose label does not name its room.
pub fn is_in_wardrobe(plan: &Outline, point: DVec2) -> bool {
    plan.fixtures.iter().any(|it| it.kind == WARDROBE_TYPE && contains_point(&rings::to_points(&it.polygon), point))
}
