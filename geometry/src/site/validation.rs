//! The limits and invariants of a site.

use std::ops::RangeInclusive;

use alcove_scene::{Home, Mm, SiteFeature, SiteKind, WallKind};
use glam::DVec2;

use super::{Ground, SiteFrame, is_garden, is_indoors, list_outlines};
use crate::{
    Plan,
    labels::format_definite_name,
    plan::RoomShape,
    primitives::{
        lines::{intersect_segments, measure_intersection_area},
        polygon::{Bounds, compute_signed_area, iter_edges},
    },
};

pub mod limits {
    use alcove_scene::Mm;

    pub const MAX_FEATURES: usize = 300;
    pub const MAX_BUILDINGS: usize = 100;
    pub const MAX_TREES: usize = 500;
    pub const MAX_SLOPES: usize = 8;
    /// Of one building, hedge, fence or street.
    pub const MAX_POINTS: usize = 40;
    /// Of all hedges, fences and streets together.
    pub const MAX_TOTAL_LENGTH_MM: f64 = 3_000_000.0;
    /// From the home's bounding rectangle.
    pub const MAX_DISTANCE_MM: f64 = 300_000.0;
    pub const MAX_BUILDING_HEIGHT_MM: Mm = 300_000;
    pub const MAX_STOREYS_ABOVE: u32 = 60;
}

const MIN_BUILDING_AREA_MM2: f64 = 1e6;
/// A smaller overlap with a room is contact.
const MAX_CONTACT_AREA_MM2: f64 = 2000.0;
/// Rise over run.
const MAX_SLOPE_GRADIENT: f64 = 1.0;
/// How far the ground may be above the floor of a room that is not in a basement.
const MAX_GROUND_STEP_MM: f64 = 600.0;

type ValidationResult = Result<(), String>;

fn validate_count(count: usize, max: usize, subject: &str) -> ValidationResult {
    if count > max { Err(format!("A site can have {max} {subject}, and this one would have {count}.")) } else { Ok(()) }
}

fn validate_length(home: &Home, length: Mm, range: RangeInclusive<Mm>, subject: [&str; 2]) -> ValidationResult {
    if range.contains(&length) {
        return Ok(());
    }
    let [min, max, length] = [*range.start(), *range.end(), length].map(|it| home.settings.units.format_length(it));
    Err(format!("The {} of the {} must be from {min} to {max}, not {length}.", subject[0], subject[1]))
}

/// The first broken limit or invariant of the site and the location, as a sentence.
pub fn validate_site(home: &Home) -> ValidationResult {
    if let Some(location) = &home.settings.location {
        let is_valid = (-180.0..=180.0).contains(&location.longitude)
            && (1900..=2200).contains(&location.year)
            && location.name.len() + location.time_zone.len() <= 400
            && location.utc_offsets.len() <= 16
            && location.utc_offsets.iter().all(|(_, minutes)| (-900..=900).contains(minutes));
        if !is_valid {
            return Err("The location's longitude, year, name or UTC offsets are out of range.".into());
        }
    }
    if !home.has_site() {
        return Ok(());
    }
    let settings = home.settings.site;
    validate_length(home, settings.floor_height, 0..=limits::MAX_BUILDING_HEIGHT_MM, ["height", "home's floor"])?;
    validate_count(settings.storeys_above as usize, limits::MAX_STOREYS_ABOVE as usize, "storeys above the home")?;
    let iter_kind = |kind| home.site.values().filter(move |feature| feature.kind == kind);
    validate_count(home.site.len(), limits::MAX_FEATURES, "features")?;
    validate_count(iter_kind(SiteKind::Building).count(), limits::MAX_BUILDINGS, "buildings")?;
    validate_count(iter_kind(SiteKind::Trees).map(|it| it.points.len()).sum(), limits::MAX_TREES, "trees")?;
    validate_count(iter_kind(SiteKind::Slope).count(), limits::MAX_SLOPES, "slopes")?;

    let plan = Plan::from_home(home);
    let frame = SiteFrame::from_building(&plan);
    home.site.values().try_for_each(|feature| validate_feature(home, &plan, &frame, feature))?;
    let lines = [SiteKind::Hedge, SiteKind::Fence, SiteKind::Street].into_iter().flat_map(iter_kind);
    let length: f64 =
        lines.flat_map(|it| it.points.windows(2)).map(|it| it[0].to_vec2().distance(it[1].to_vec2())).sum();
    let max_length_m = (limits::MAX_TOTAL_LENGTH_MM / 1000.0) as usize;
    validate_count((length / 1000.0) as usize, max_length_m, "m of hedges, fences and streets")?;
    validate_ground(home, &plan)
}

/// The valid numbers of points, heights in mm and widths in mm of a feature of `kind`.
pub fn get_feature_ranges(kind: SiteKind) -> (RangeInclusive<usize>, RangeInclusive<Mm>, RangeInclusive<Mm>) {
    match kind {
        SiteKind::Building => (3..=limits::MAX_POINTS, 1500..=limits::MAX_BUILDING_HEIGHT_MM, 0..=0),
        SiteKind::Trees => (1..=limits::MAX_TREES, 300..=60_000, 300..=40_000),
        SiteKind::Hedge => (2..=limits::MAX_POINTS, 200..=10_000, 200..=5000),
        SiteKind::Fence => (2..=limits::MAX_POINTS, 200..=5000, 20..=600),
        SiteKind::Street => (2..=limits::MAX_POINTS, 0..=0, 600..=60_000),
        SiteKind::Slope => (2..=2, -200_000..=200_000, 0..=0),
    }
}

/// Checks the size of `feature`, its distance from `frame`, and that it is clear of the home's rooms.
pub fn validate_feature(home: &Home, plan: &Plan, frame: &SiteFrame, feature: &SiteFeature) -> ValidationResult {
    let noun = feature.kind.as_str();
    let (point_counts, heights, widths) = get_feature_ranges(feature.kind);
    if !point_counts.contains(&feature.points.len()) {
        let (min, max, count) = (point_counts.start(), point_counts.end(), feature.points.len());
        return Err(format!("The {noun} must have from {min} to {max} points, not {count}."));
    }
    validate_length(home, feature.height, heights, ["height", noun])?;
    validate_length(home, feature.width, widths, ["width", noun])?;
    let points: Vec<_> = feature.points.iter().map(|point| point.to_vec2()).collect();
    if points.iter().any(|point| frame.find_closest_point(*point).distance(*point) > limits::MAX_DISTANCE_MM) {
        return Err(format!("The {noun} would reach more than {} m from the home.", limits::MAX_DISTANCE_MM / 1000.0));
    }
    let crosses_itself =
        || iter_edges(&points).any(|a| iter_edges(&points).any(|b| intersect_segments(a, b).is_some()));
    let fault = match feature.kind {
        SiteKind::Trees => None,
        _ if feature.points.windows(2).any(|pair| pair[0] == pair[1]) => Some("has a point twice in a row"),
        SiteKind::Building if crosses_itself() => Some("crosses itself"),
        SiteKind::Building if compute_signed_area(&points).abs() < MIN_BUILDING_AREA_MM2 => Some("covers under 1 m²"),
        SiteKind::Slope
            if f64::from(feature.height).abs() > points[0].distance(points[1]) * MAX_SLOPE_GRADIENT + 2.0 =>
        {
            Some("is steeper than 45°")
        }
        _ => None,
    };
    if let Some(fault) = fault {
        return Err(format!("The {noun} {fault}."));
    }
    match find_covered_room(home, plan, feature, &points).and_then(|room| home.rooms.get(&room.id)) {
        Some(room) => Err(format!("The {noun} would stand on the home, in {}.", format_definite_name(&room.name))),
        None => Ok(()),
    }
}

/// Trees, hedges and fences may stand in a garden or under a balcony. Nothing stands in a room.
fn find_covered_room<'a>(
    home: &Home,
    plan: &'a Plan,
    feature: &SiteFeature,
    points: &[DVec2],
) -> Option<&'a RoomShape> {
    let mut rooms = plan.rooms.iter().filter(|room| match feature.kind {
        SiteKind::Slope => false,
        SiteKind::Building => true,
        SiteKind::Street => is_indoors(home, &room.id) || is_garden(home, room),
        _ => is_indoors(home, &room.id),
    });
    if feature.kind == SiteKind::Trees {
        return rooms.find(|room| points.iter().any(|point| room.contains(*point)));
    }
    let rings = list_outlines(feature);
    let overlaps = |room: &RoomShape, ring: &Vec<DVec2>| {
        let measure_area = |other: &Vec<DVec2>| measure_intersection_area(other, ring);
        room.bounds().is_near(&Bounds::from_points(ring.iter().copied()), 0.0)
            && (measure_area(&room.outer) + room.holes.iter().map(measure_area).sum::<f64>()).abs()
                > MAX_CONTACT_AREA_MM2
    };
    rooms.find(|room| rings.iter().any(|ring| overlaps(room, ring)))
}

/// A slope must bury neither the ground floor nor the garden. Under either, the building has a plinth.
fn validate_ground(home: &Home, plan: &Plan) -> ValidationResult {
    let ground = Ground::from_home(home);
    if ground.is_level() {
        return Ok(());
    }
    for room in &plan.rooms {
        let floor = f64::from(home.levels.get(&room.level).map_or(0, |level| level.elevation));
        let is_open = room.runs.iter().any(|run| run.kind != WallKind::Solid) && !is_indoors(home, &room.id);
        let excess = ground.get_height_range(&room.outer)[1] - floor;
        if floor >= 0.0 && excess > if is_open { 0.0 } else { MAX_GROUND_STEP_MM } {
            let name = home.rooms.get(&room.id).map(|room| format_definite_name(&room.name)).unwrap_or_default();
            let excess = home.settings.units.format_length(excess);
            return Err(format!("The ground would be {excess} above the floor of {name}."));
        }
    }
    Ok(())
}
