//! Converts an outline to an editable home.

use alcove_geometry::{
    Plan,
    primitives::{lines::measure_intersection_area, polygon::iter_edges},
    walls::{find_unused_room_name, insert_wall, limits, normalize_structure, validate_home},
};
use alcove_scene::{
    DEFAULT_CEILING_MM, Home, Id, LengthSource, Level, Mm, Point, Room, RoomType, normalize_angle, round_to_mm,
};

use super::{
    Outline, OutlineUnit,
    heights::{add_slopes, set_low_wall_heights},
    items::{add_column, add_fixture, add_item, add_kitchen_modules},
    level_geometry::{LevelGeometry, RoomPolygon, UnitScale},
    openings::add_openings,
    purpose::{get_stated_purpose, infer_missing_purposes},
    stairs::{assign_stair_styles, join_flights},
    validation::{check_coordinate_range, check_counts, check_crossings},
    walls::{build_room_walls, find_freestanding_walls},
};

/// Tried in order until the built rooms match the outline with few walls.
const NOISE_TOLERANCES_MM: [f64; 4] = [10.0, 20.0, 35.0, 5.0];
/// Floor-to-floor height for an outline that lists no levels.
const DEFAULT_LEVEL_HEIGHT_MM: Mm = 2800;
/// Weights in the cost of a candidate structure, relative to its mean room error, which is 1 minus the IoU.
const WORST_ERROR_WEIGHT: f64 = 0.5;
const WALLS_PER_ROOM_WEIGHT: f64 = 0.002;
/// A valid structure within both of these ends the search.
const ACCEPTED_ROOM_ERROR: f64 = 0.015;
const ACCEPTED_WALLS_PER_ROOM: f64 = 10.0;
const MIN_CEILING_HEIGHT_MM: Mm = 500;

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum OutlineError {
    #[error("This plan is in pixels and has no scale. Give cm_per_px, or one known length.")]
    NoScale,
    #[error("This plan has no room. Each needs a polygon of three or more points, in centimetres.")]
    NoRooms,
    #[error("This plan has more than {0} {1}. Import one home at a time.")]
    TooMany(usize, &'static str),
    #[error("This plan has a figure that is not a number within 2 km. Check that its unit is centimetres.")]
    OutOfRange,
    #[error("This plan puts something on level {0}, and it has {1}. Levels count from 0.")]
    NoSuchLevel(usize, usize),
    #[error("This plan cannot be built. {0}")]
    Invalid(String),
}

/// Builds shared walls around the outline's rooms, preserving its coordinates, ids, door swings and items.
pub fn to_home(outline: &Outline, name: &str) -> Result<Home, OutlineError> {
    to_home_with_level_ids(outline, name).map(|(home, _)| home)
}

/// Like [`to_home`], and also returns the id of each of the outline's levels.
pub(crate) fn to_home_with_level_ids(outline: &Outline, name: &str) -> Result<(Home, Vec<Id>), OutlineError> {
    let scale = match (outline.unit, outline.cm_per_px) {
        (OutlineUnit::Cm, _) => UnitScale(10.0),
        (OutlineUnit::Px, Some(cm_per_px)) if cm_per_px > 0.0 => UnitScale(10.0 * cm_per_px),
        (OutlineUnit::Px, _) => return Err(OutlineError::NoScale),
    };
    check_counts(outline)?;
    check_coordinate_range(outline, scale)?;
    let mut home = Home::new(name);
    home.settings.north = normalize_angle(outline.north.unwrap_or(0.0));
    let levels = add_levels(&mut home, outline)?;
    let level_geometries: Vec<_> =
        (0..levels.len()).map(|index| LevelGeometry::from_outline(outline, index, scale)).collect();
    // Items are added first so that generated ids cannot collide with the ids that they request.
    let mut items: Vec<_> = outline.items.iter().collect();
    items.sort_by_key(|item| item.id.is_none());
    items.into_iter().for_each(|item| add_item(&mut home, item, &levels[item.level], scale));

    let mut rooms = Vec::new();
    for (level_geometry, level) in level_geometries.iter().zip(&levels) {
        rooms.extend(add_structure(&mut home, level_geometry, level)?.into_iter().zip(&level_geometry.rooms));
    }
    if home.walls.is_empty() {
        return Err(OutlineError::NoRooms);
    }
    let plan = Plan::from_home(&home);
    add_openings(&mut home, &plan, outline, &levels, scale);
    add_slopes(&mut home, &plan, rooms.iter().map(|(id, floor)| (id, floor.source)), scale);
    set_low_wall_heights(&mut home, &plan, outline, &levels, scale);
    let mut unspecified_ids = Vec::new();
    add_kitchen_modules(&mut home, &plan, &outline.fixtures, &levels, scale);
    for fixture in outline.fixtures.iter().filter(|fixture| fixture.run.is_none() && fixture.module.is_none()) {
        let id = add_fixture(&mut home, &plan, fixture, &levels[fixture.level], scale);
        unspecified_ids.extend(id.filter(|_| fixture.angle.or(fixture.bottom).or(fixture.top).is_none()));
    }
    join_flights(&mut home, &unspecified_ids);
    assign_stair_styles(&mut home, &plan);
    for (level_geometry, level) in level_geometries.iter().zip(&levels) {
        level_geometry.columns.iter().for_each(|ring| add_column(&mut home, &plan, ring, level));
    }
    assign_room_names(&mut home, &rooms);
    validate_home(&home).map_err(OutlineError::Invalid)?;
    // Renaming the rooms changed their ids, so the plan is derived again.
    alcove_geometry::kitchen::convert_document(&mut home);
    Ok((home, levels))
}

fn add_levels(home: &mut Home, outline: &Outline) -> Result<Vec<Id>, OutlineError> {
    let used = (outline.rooms.iter().map(|it| it.level))
        .chain(outline.doors.iter().map(|it| it.level))
        .chain(outline.windows.iter().map(|it| it.level))
        .chain(outline.fixtures.iter().map(|it| it.level))
        .chain(outline.items.iter().map(|it| it.level));
    let highest = used.max().unwrap_or(0);
    let allowed = if outline.levels.is_empty() { limits::MAX_LEVELS } else { outline.levels.len() };
    if highest >= allowed {
        return Err(OutlineError::NoSuchLevel(highest, allowed));
    }
    home.levels = Default::default();
    let add = |index: usize| {
        let given = outline.levels.get(index);
        let elevation =
            given.map_or(DEFAULT_LEVEL_HEIGHT_MM * index as Mm, |level| round_to_mm(level.elevation * 10.0));
        let default_value = if index == 0 { "Ground floor".into() } else { format!("Level {index}") };
        let name = normalize_name(given.map(|level| level.name.as_str())).unwrap_or(default_value);
        let id = home.allocate_named_id(if elevation == 0 { "ground" } else { &name });
        let rooms = outline.rooms.iter().filter(|room| room.level == index);
        let heights: Option<Vec<Mm>> = rooms.map(|room| convert_ceiling_height(room.ceiling)).collect();
        let height = heights.and_then(|heights| heights.into_iter().min());
        let level = Level {
            height_source: height.map_or(LengthSource::Default, |_| LengthSource::File),
            plan_source: LengthSource::File,
            ..Level::new(name, elevation, height.unwrap_or(DEFAULT_CEILING_MM))
        };
        home.levels.insert(id.clone(), level);
        id
    };
    Ok((0..outline.levels.len().max(highest + 1)).map(add).collect())
}

fn convert_ceiling_height(centimeters: Option<f64>) -> Option<Mm> {
    convert_height(centimeters).filter(|height| *height >= MIN_CEILING_HEIGHT_MM)
}

/// Adds one level's walls and unnamed rooms. Returns the room id for each room polygon.
fn add_structure(home: &mut Home, level_geometry: &LevelGeometry, level: &Id) -> Result<Vec<Id>, OutlineError> {
    check_crossings(level_geometry.rooms.iter().flat_map(|floor| &floor.rings).flat_map(|ring| iter_edges(ring)))?;
    let stated_height = home.levels.get(level).filter(|it| it.height_source.is_stated()).map(|level| level.height);
    let before = home.clone();
    let add_room = |floor: &RoomPolygon| {
        let mut room = Room::new("Unnamed", level.clone(), get_stated_purpose(floor.source), floor.seed.into());
        room.ceiling = convert_ceiling_height(floor.source.ceiling).filter(|height| Some(*height) != stated_height);
        let id = home.allocate_id("unnamed");
        home.rooms.insert(id.clone(), room);
        id
    };
    let ids: Vec<_> = level_geometry.rooms.iter().map(add_room).collect();
    let mut best: Option<(f64, Home)> = None;
    for tolerance in NOISE_TOLERANCES_MM {
        let (mut draft, mut segments) = (home.clone(), build_room_walls(level_geometry, tolerance));
        segments.extend(find_freestanding_walls(level_geometry, &segments));
        if segments.len() > limits::MAX_WALLS {
            return Err(OutlineError::TooMany(limits::MAX_WALLS, "walls"));
        }
        check_crossings(segments.iter().map(|segment| segment.line.map(Point::to_vec2)))?;
        for segment in &segments {
            insert_wall(&mut draft, level, segment.line.map(Point::to_vec2), segment.kind, segment.offsets);
        }
        normalize_structure(&before, &mut draft);
        let plan = Plan::from_home(&draft);
        let errors = ids.iter().zip(&level_geometry.rooms).map(|(id, floor)| 1.0 - compute_iou(&plan, id, floor));
        let (worst, total) = errors.fold((0.0, 0.0), |(worst, total), one| (one.max(worst), total + one));
        let walls_per_room = segments.len() as f64 / ids.len().max(1) as f64;
        let cost = total / ids.len().max(1) as f64
            + WORST_ERROR_WEIGHT * worst
            + WALLS_PER_ROOM_WEIGHT * walls_per_room
            + f64::from(validate_home(&draft).is_err());
        if best.as_ref().is_none_or(|(best_cost, _)| cost < *best_cost) {
            best = Some((cost, draft));
        }
        if worst < ACCEPTED_ROOM_ERROR && walls_per_room < ACCEPTED_WALLS_PER_ROOM && cost < 1.0 {
            break;
        }
    }
    if let Some((_, draft)) = best {
        *home = draft;
    }
    Ok(ids)
}

/// Intersection over union of the built room `id` and its source polygon.
fn compute_iou(plan: &Plan, id: &Id, floor: &RoomPolygon) -> f64 {
    let Some(room) = plan.get_room(id) else { return 0.0 };
    let rings = std::iter::once(&room.outer).chain(&room.holes);
    let shared: f64 = rings.flat_map(|one| floor.rings.iter().map(|two| measure_intersection_area(one, two))).sum();
    shared / (room.area + floor.compute_area() - shared)
}

/// Assigns each room's purpose, name and id. An enclosed space with no source room becomes a shaft.
fn assign_room_names(home: &mut Home, floors: &[(Id, &RoomPolygon)]) {
    let source = |id: &Id| floors.iter().find(|(own, _)| own == id).map(|(_, floor)| floor.source);
    let is_unknown = |id: &&Id| home.rooms.get(id).is_some_and(|room| room.purpose == RoomType::Unknown);
    let unknown: Vec<_> = floors.iter().map(|(id, _)| id).filter(is_unknown).cloned().collect();
    let plan = Plan::from_home(home);
    let guesses = infer_missing_purposes(home, &plan, &unknown);
    let mut rooms: Vec<_> =
        std::mem::take(&mut home.rooms).iter().map(|(id, room)| (id.clone(), room.clone())).collect();
    rooms.sort_by_key(|(id, _)| {
        (source(id).is_none_or(|it| it.id.is_none()), plan.get_room(id).map(|it| -round_to_mm(it.area / 1e3)))
    });
    home.id_counters = Default::default();
    for (id, room) in rooms {
        let guessed = guesses.iter().find(|(own, _)| *own == id).map(|(_, purpose)| *purpose);
        let purpose = if source(&id).is_some() { guessed.unwrap_or(room.purpose) } else { RoomType::Shaft };
        let given = normalize_name(source(&id).and_then(|source| source.name.as_deref()));
        let name = find_unused_room_name(home, given.as_deref().unwrap_or(purpose.get_label()));
        let stem = if name.eq_ignore_ascii_case(RoomType::Living.get_label()) { "living" } else { &name };
        let id = validate_requested_id(home, source(&id).and_then(|it| it.id.as_deref()))
            .unwrap_or_else(|| home.allocate_named_id(stem));
        home.rooms.insert(
            id,
            Room { ceiling: room.ceiling, slopes: room.slopes, ..Room::new(name, room.level, purpose, room.seed) },
        );
    }
    for id in home.iter_ids().map(|(_, id)| id.clone()).collect::<Vec<_>>() {
        home.id_counters.record_id(&id);
    }
}

/// Returns `id` if it is non-empty, short enough and unused.
pub(super) fn validate_requested_id(home: &Home, id: Option<&str>) -> Option<Id> {
    id.filter(|id| !id.trim().is_empty() && id.len() <= limits::MAX_NAME_LENGTH && !home.contains(id)).map(Id::from)
}

pub(super) fn normalize_name(name: Option<&str>) -> Option<String> {
    let name = name?.split_whitespace().collect::<Vec<_>>().join(" ");
    Some(name.chars().take(limits::MAX_NAME_LENGTH - 10).collect()).filter(|_| !name.is_empty())
}

/// Converts a height in centimeters to millimeters, or returns `None` if it is out of range.
pub(super) fn convert_height(centimeters: Option<f64>) -> Option<Mm> {
    centimeters
        .filter(|height| (0.0..f64::from(limits::MAX_HEIGHT_MM) / 10.0 - 50.0).contains(height))
        .map(|height| round_to_mm(height * 10.0))
}
