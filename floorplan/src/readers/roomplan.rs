//! Reads Apple RoomPlan JSON, which has meters, y up, zero-thickness walls and an arbitrary heading.

use std::collections::{BTreeMap, BTreeSet};

use alcove_geometry::{primitives::polygon::iter_edges, walls};
use alcove_scene::Kind;
use geo::{Area, BooleanOps, Buffer, Contains, MultiPolygon, Orient, Polygon, orient::Direction};
use glam::{DMat4, DVec2, DVec3};
use serde::{Deserialize, de::IgnoredAny};

use super::{
    ImportWarning, ParsedPlan, PlanFormat, PlanScale, ReadError, check_count,
    front_door::mark_front_door,
    kinds, limits, rings,
    wall_polygons::{self, WallLine},
};
use crate::outline::{
    DoorKind, MAX_CORNERS, Outline, OutlineDoor, OutlineItem, OutlineLevel, OutlineRoom, OutlineWindow, check_counts,
    check_crossings, parse_purpose,
};

/// Kept small because an interior wall's thickness is subtracted from the scanned rooms.
const PARTITION_THICKNESS_CM: f64 = 5.0;
/// The largest gap between scanned walls that is closed.
const MAX_WALL_GAP_CM: f64 = 6.0;
/// A wider door is a sliding door.
const MAX_HINGED_DOOR_WIDTH_M: f64 = 1.25;
const MIN_WARDROBE_HEIGHT_M: f64 = 1.5;
const MAX_COFFEE_TABLE_HEIGHT_M: f64 = 0.55;

#[derive(Default, Deserialize)]
#[serde(default)]
struct RoomPlanScan {
    walls: Vec<ScannedSurface>,
    doors: Vec<ScannedSurface>,
    windows: Vec<ScannedSurface>,
    openings: Vec<ScannedSurface>,
    floors: Vec<ScannedSurface>,
    objects: Vec<ScannedSurface>,
    sections: Vec<ScannedSection>,
    /// The source scans of a merged scan.
    rooms: Vec<RoomPlanScan>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct ScannedSurface {
    transform: [f64; 16],
    dimensions: [f64; 3],
    #[serde(default)]
    category: BTreeMap<String, IgnoredAny>,
    #[serde(default)]
    polygon_corners: Vec<[f64; 3]>,
    #[serde(default)]
    story: i32,
    curve: Option<IgnoredAny>,
}

#[derive(Deserialize)]
struct ScannedSection {
    center: [f64; 3],
    label: String,
    #[serde(default)]
    story: i32,
}

impl RoomPlanScan {
    fn validate(&self) -> Result<(), ReadError> {
        let lists = [&self.walls, &self.doors, &self.windows, &self.openings, &self.floors, &self.objects];
        let longest = lists.iter().map(|list| list.len()).fold(self.sections.len(), usize::max);
        check_count(longest, limits::MAX_RECORDS, "walls or pieces")?;
        check_count(self.floors.iter().map(|floor| floor.polygon_corners.len()).sum(), MAX_CORNERS, "corners")?;
        check_count(self.list_stories().len(), walls::limits::MAX_LEVELS, "levels")?;
        let mut values = lists.into_iter().flatten().flat_map(|surface| {
            surface.transform.iter().chain(&surface.dimensions).chain(surface.polygon_corners.as_flattened())
        });
        match values.all(|meters| meters.abs() < 2000.0) {
            true => Ok(()),
            false => Err(ReadError::Damaged(PlanFormat::RoomPlan, "it has a length of over 2 km".to_owned())),
        }
    }

    fn list_stories(&self) -> BTreeSet<i32> {
        self.walls.iter().map(|wall| wall.story).collect()
    }
}

impl ScannedSurface {
    /// Converts `local` to plan centimeters. `rotation` aligns the scan's walls with the axes.
    fn to_plan_point(&self, local: DVec3, rotation: DVec2) -> DVec2 {
        project_to_plan(DMat4::from_cols_array(&self.transform).transform_point3(local), rotation)
    }

    fn compute_endpoints(&self, rotation: DVec2) -> [DVec2; 2] {
        [-0.5, 0.5].map(|fraction| self.to_plan_point(DVec3::X * self.dimensions[0] * fraction, rotation))
    }

    /// The heights of its lower and upper edges, in centimetres.
    fn compute_height_range(&self) -> [f64; 2] {
        [-0.5, 0.5].map(|fraction| (self.transform[13] + self.dimensions[1] * fraction) * 100.0)
    }
}

fn project_to_plan(point: DVec3, rotation: DVec2) -> DVec2 {
    rotation.rotate(DVec2::new(point.x, point.z) * 100.0).clamp(DVec2::splat(-1e6), DVec2::splat(1e6))
}

/// The top-level keys that distinguish a scan from an outline.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct JsonFormatKeys {
    unit: Option<IgnoredAny>,
    core_model: Option<IgnoredAny>,
}

impl JsonFormatKeys {
    pub fn is_scan(&self, json: &str) -> bool {
        self.unit.is_none() && (self.core_model.is_some() || json.contains("\"transform\""))
    }
}

pub fn read_scan(json: &str) -> Result<ParsedPlan, ReadError> {
    check_count(json.matches('{').count(), limits::MAX_ENTITIES, "parts")?;
    let mut scan: RoomPlanScan = serde_path_to_error::deserialize(&mut serde_json::Deserializer::from_str(json))
        .map_err(|error| ReadError::Damaged(PlanFormat::RoomPlan, error.to_string()))?;
    if scan.walls.is_empty() {
        for part in std::mem::take(&mut scan.rooms) {
            scan.walls.extend(part.walls);
            scan.doors.extend(part.doors);
            scan.windows.extend(part.windows);
            scan.openings.extend(part.openings);
            scan.floors.extend(part.floors);
            scan.objects.extend(part.objects);
            scan.sections.extend(part.sections);
        }
    }
    scan.validate()?;
    // Multiplying the angles by four makes perpendicular walls average to the same heading.
    let headings = scan
        .walls
        .iter()
        .map(|wall| wall.compute_endpoints(DVec2::X))
        .map(|[from, to]| DVec2::from_angle((to - from).to_angle() * 4.0) * from.distance(to));
    let rotation = DVec2::from_angle(-headings.sum::<DVec2>().to_angle() / 4.0);

    let (mut outline, mut ground, mut unenclosed_warnings) = (Outline::default(), None, Vec::new());
    for story in scan.list_stories() {
        let walls = || scan.walls.iter().filter(|wall| wall.story == story);
        let [floor, top] = [0, 1].map(|edge| {
            rings::compute_quantile(walls().map(|wall| wall.compute_height_range()[edge]), 0.5).unwrap_or_default()
        });
        let (level, shapes) = (outline.levels.len(), build_room_polygons(&scan, story, rotation)?);
        if !shapes.iter().any(|(_, walled)| *walled) {
            continue;
        }
        for (shape, walled) in shapes {
            let room =
                OutlineRoom { ceiling: Some((top - floor).round()), ..wall_polygons::create_room(&shape, level) };
            if !walled {
                let text = "The scan has floor here but few walls. It may be outside the home.".to_owned();
                unenclosed_warnings.push(ImportWarning {
                    message: text,
                    position: Some(rings::find_point_in_ring(&room.polygon).into()),
                    level,
                    ..Default::default()
                });
            }
            let sections = scan
                .sections
                .iter()
                .filter(|section| section.story == story && parse_purpose(&section.label).is_some());
            let kind = sections
                .filter(|section| rings::contains_point(&room, project_to_plan(section.center.into(), rotation)))
                .map(|section| section.label.clone())
                .next();
            outline.rooms.push(OutlineRoom { kind, ..room });
        }
        add_scanned_elements(&mut outline, &scan, story, rotation, floor);
        outline
            .levels
            .push(OutlineLevel { name: String::new(), elevation: (floor - *ground.get_or_insert(floor)).round() });
    }
    if outline.rooms.is_empty() {
        return Err(ReadError::NoRooms(PlanFormat::RoomPlan));
    }
    check_counts(&outline)?;
    mark_front_door(&mut outline);
    let mut parsed_plan = ParsedPlan::new(PlanFormat::RoomPlan, outline, PlanScale::from_file_units(1.0));
    parsed_plan.warnings = unenclosed_warnings;
    if !scan.doors.is_empty() {
        parsed_plan.warnings.push(ImportWarning::from_message(
            "A scan does not record which way doors open. Check each hinge and swing.",
        ));
    }
    if scan.walls.iter().any(|wall| wall.curve.is_some()) {
        parsed_plan
            .warnings
            .push(ImportWarning::from_message("A curved wall was made of straight ones. Check its shape."));
    }
    Ok(parsed_plan)
}

/// Splits the scanned floor at its interior walls. Returns each polygon, and whether walls cover most of its perimeter.
fn build_room_polygons(scan: &RoomPlanScan, story: i32, rotation: DVec2) -> Result<Vec<(Polygon, bool)>, ReadError> {
    let walls = scan.walls.iter().filter(|wall| wall.story == story);
    let lines: Vec<WallLine> = walls
        .map(|wall| WallLine { ends: wall.compute_endpoints(rotation), thickness: PARTITION_THICKNESS_CM })
        .collect();
    let shapes = |lines: &[WallLine]| {
        lines.iter().map(|line| line.to_polygon([PARTITION_THICKNESS_CM / 2.0; 2])).collect::<Vec<_>>()
    };
    let floors = scan.floors.iter().filter(|floor| floor.story == story && floor.polygon_corners.len() > 2);
    let ring = |floor: &ScannedSurface| {
        floor.polygon_corners.iter().map(|at| floor.to_plan_point((*at).into(), rotation)).collect()
    };
    let floors: Vec<Vec<DVec2>> = floors.map(ring).collect();
    check_crossings(lines.iter().map(|line| line.ends).chain(floors.iter().flat_map(|ring| iter_edges(ring))))?;
    let floors =
        floors.into_iter().map(|ring| rings::to_geo_polygon(&rings::from_points(ring)).orient(Direction::Default));
    let mut floor = geo::unary_union(&floors.collect::<Vec<_>>());
    if floor.unsigned_area() == 0.0 {
        let spaces = MultiPolygon::new(wall_polygons::find_enclosed_spaces(&wall_polygons::merge_polygons(
            &shapes(&lines),
            MAX_WALL_GAP_CM,
        )));
        floor = spaces.buffer_with_style(wall_polygons::create_miter_style(PARTITION_THICKNESS_CM / 2.0 + 0.01));
    }
    let is_inside = |line: &&WallLine| {
        let ([from, to], holds) = (line.ends, |at: DVec2| floor.contains(&geo::Point::new(at.x, at.y)));
        let across = (to - from).normalize_or_zero().perp() * 20.0;
        [0.1, 0.3, 0.5, 0.7, 0.9]
            .iter()
            .any(|fraction| holds(from.lerp(to, *fraction) + across) && holds(from.lerp(to, *fraction) - across))
    };
    let partitions: Vec<WallLine> = lines.iter().filter(is_inside).copied().collect();
    let cuts: Vec<Polygon> = partitions
        .iter()
        .map(|line| line.to_polygon(line.ends.map(|end| compute_wall_extension(line, end, &lines))))
        .collect();
    // RoomPlan synthesizes a floor even for walls that enclose nothing.
    let is_walled = |room: &Polygon| {
        let ring = rings::to_points(&rings::from_geo_ring(room.exterior()));
        let has_wall = |[from, to]: [DVec2; 2]| {
            lines.iter().any(|line| rings::measure_distance(line.ends, from.midpoint(to)) < 25.0)
        };
        iter_edges(&ring).map(|face| face[0].distance(face[1]) * if has_wall(face) { 1.0 } else { -2.0 }).sum::<f64>()
            > 0.0
    };
    let rooms = wall_polygons::remove_slivers(&floor.difference(&geo::unary_union(&cuts)));
    Ok(rooms.into_iter().map(|room| (room.clone(), is_walled(&room))).collect())
}

/// The distance in cm to extend `line` past `end` so that it meets the nearest other wall.
fn compute_wall_extension(line: &WallLine, end: DVec2, lines: &[WallLine]) -> f64 {
    let gaps =
        lines.iter().filter(|other| other.ends != line.ends).map(|other| rings::measure_distance(other.ends, end));
    gaps.reduce(f64::min)
        .filter(|gap| *gap < MAX_WALL_GAP_CM * 3.0)
        .map_or(0.0, |gap| gap + PARTITION_THICKNESS_CM / 2.0)
}

fn add_scanned_elements(outline: &mut Outline, scan: &RoomPlanScan, story: i32, rotation: DVec2, floor: f64) {
    let level = outline.levels.len();
    let heights =
        |surface: &ScannedSurface| surface.compute_height_range().map(|height| Some((height - floor).max(0.0).round()));
    for (surfaces, kind) in [(&scan.doors, DoorKind::Door), (&scan.openings, DoorKind::Opening)] {
        for door in surfaces.iter().filter(|door| door.story == story) {
            let kind = if kind == DoorKind::Door && door.dimensions[0] > MAX_HINGED_DOOR_WIDTH_M {
                DoorKind::SlidingDoor
            } else {
                kind
            };
            outline.doors.push(OutlineDoor {
                segment: door.compute_endpoints(rotation).map(Into::into),
                kind,
                top: heights(door)[1],
                level,
                ..OutlineDoor::default()
            });
        }
    }
    for window in scan.windows.iter().filter(|window| window.story == story) {
        let [sill, top] = heights(window);
        outline.windows.push(OutlineWindow {
            id: None,
            segment: window.compute_endpoints(rotation).map(Into::into),
            sill,
            top,
            level,
        });
    }
    for object in scan.objects.iter().filter(|object| object.story == story) {
        let ([from, to], [width, height, depth], [bottom, top]) =
            (object.compute_endpoints(rotation), object.dimensions, heights(object));
        let kind = match object.category.keys().next().map_or("", String::as_str) {
            "storage" if bottom > Some(60.0) => Kind::Other,
            "storage" => {
                if height > MIN_WARDROBE_HEIGHT_M {
                    Kind::Wardrobe
                } else {
                    Kind::Chest
                }
            }
            "table" if height < MAX_COFFEE_TABLE_HEIGHT_M => Kind::CoffeeTable,
            "sink" => Kind::Sink,
            category => kinds::parse_item_kind(category).unwrap_or(Kind::Other),
        };
        let across = (to - from).normalize_or(DVec2::X);
        let polygon = rings::create_rectangle(from.midpoint(to), across, DVec2::new(width, depth) * 100.0);
        kinds::add_item(
            outline,
            kind,
            across.to_angle().to_degrees(),
            OutlineItem { polygon, bottom, top, level, ..OutlineItem::default() },
        );
    }
}
