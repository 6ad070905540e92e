//! Reads a Sweet Home 3D file: a zip whose `Home.xml` uses centimeters and radians, with y down.

mod heights;
mod pieces;
mod rooms;

use std::io::{Cursor, Read};

use alcove_geometry::{primitives::polygon::iter_edges, walls};
use geo::Polygon;
use glam::DVec2;
use roxmltree::Node;

use self::{
    heights::{MIN_STOREY_HEIGHT_CM, MeasuredWall, apply_wall_heights},
    pieces::{add_item, add_opening},
    rooms::{add_railings, apply_labels, read_rooms},
};
use super::{
    ImportWarning, ParsedPlan, PlanFormat, PlanScale, ReadError, check_count,
    front_door::mark_front_door,
    limits, rings,
    wall_polygons::{self, WallLine},
};
use crate::outline::{MAX_CORNERS, Outline, OutlineLevel, OutlineSolid, check_counts, check_crossings};

/// The approximate turn of each straight segment that replaces a curved wall.
const CURVE_STEP_RADIANS: f64 = 0.2;
const MAX_LAYERS: usize = 100;
/// The position and size attributes that `validate_numeric_attributes` validates.
const NUMERIC_ATTRIBUTES: &str = "x y xStart yStart xEnd yEnd thickness width depth height elevation angle arcExtent";
/// The format's wall height where a file gives none.
const DEFAULT_WALL_HEIGHT_CM: f64 = 250.0;

fn create_damaged_file_error(cause: impl ToString) -> ReadError {
    ReadError::Damaged(PlanFormat::SweetHome, cause.to_string())
}

pub fn read_archive(bytes: &[u8]) -> Result<ParsedPlan, ReadError> {
    let xml = extract_home_xml(bytes)?;
    let document = super::xml::parse_document(&xml, PlanFormat::SweetHome)?;
    let home = document.root_element();
    let all = |tags: &[&str]| -> Result<Vec<Node>, ReadError> {
        let nodes: Vec<Node> = home.descendants().filter(|node| tags.contains(&node.tag_name().name())).collect();
        check_count(nodes.len(), limits::MAX_RECORDS, "walls, rooms or pieces").map(|()| nodes)
    };
    let mut levels = all(&["level"])?;
    levels.sort_by(|a, b| read_number(*a, "elevation").total_cmp(&read_number(*b, "elevation")));
    let north = all(&["compass"])?.first().map(|compass| read_number(*compass, "northDirection").to_degrees());
    let mut outline = Outline { north, ..Outline::default() };
    let (walls, rooms, openings) = (all(&["wall"])?, all(&["room"])?, all(&["doorOrWindow"])?);
    let items = all(&["pieceOfFurniture", "light", "shelfUnit"])?;
    check_count(rooms.len(), walls::limits::MAX_ROOMS, "rooms")?;
    check_count(rooms.iter().flat_map(|room| read_corners(*room)).count(), MAX_CORNERS, "corners")?;
    check_count(walls.iter().map(|wall| read_wall_lines(*wall).len()).sum(), limits::MAX_RECORDS, "straight walls")?;
    check_count(levels.len(), MAX_LAYERS, "levels")?;
    validate_numeric_attributes(home)?;
    let (labels, has_levels) = (all(&["label"])?, !levels.is_empty());
    // `visible` only follows the level that is selected. `viewable` is the one that a person turns off.
    levels.retain(|level| level.attribute("viewable") != Some("false"));
    let (mut skipped_count, mut skipped_levels) = (0, Vec::new());

    // Levels with the same elevation are layers of one level.
    let mut layer_groups: Vec<&[Node]> =
        levels.chunk_by(|a, b| read_number(*a, "elevation") == read_number(*b, "elevation")).collect();
    if !has_levels {
        layer_groups.push(&[]);
    }
    for (group_index, layers) in layer_groups.iter().enumerate() {
        let is_here = |node: &Node| {
            let level = node.ancestors().find_map(|node| node.attribute("level"));
            node.ancestors().all(|node| node.attribute("visible") != Some("false"))
                && (layers.is_empty() || layers.iter().any(|layer| layer.attribute("id") == level))
        };
        let (level, first_room) = (outline.levels.len(), outline.rooms.len());
        let read_height = |node: Node, name| node.attribute(name).and_then(parse_number).filter(|height| *height > 0.0);
        let wall_height = read_height(home, "wallHeight").unwrap_or(DEFAULT_WALL_HEIGHT_CM);
        let height =
            layers.iter().filter_map(|layer| read_height(*layer, "height")).reduce(f64::max).unwrap_or(wall_height);
        let measured_walls: Vec<MeasuredWall> =
            walls.iter().copied().filter(is_here).flat_map(|wall| read_measured_walls(wall, wall_height)).collect();
        let lines: Vec<WallLine> = measured_walls.iter().map(|wall| wall.line).collect();
        // A plinth has only low walls, and a roof slab or a garden has no walls and no ceiling.
        let is_storey = match measured_walls.iter().map(MeasuredWall::get_max_height).reduce(f64::max) {
            Some(max_height) => max_height > MIN_STOREY_HEIGHT_CM,
            None => {
                let has_ceiling = |room: Node| room.attribute("ceilingVisible") != Some("false");
                height > MIN_STOREY_HEIGHT_CM && rooms.iter().copied().filter(is_here).any(has_ceiling)
            }
        };
        if !is_storey && layer_groups.len() > 1 {
            skipped_levels.extend(layers.first().and_then(|layer| layer.attribute("name")));
            continue;
        }
        let drawn: Vec<Vec<DVec2>> =
            rooms.iter().copied().filter(is_here).map(|room| read_corners(room).collect()).collect();
        check_crossings(lines.iter().map(|line| line.ends))?;
        check_crossings(drawn.iter().flat_map(|ring| iter_edges(ring)))?;
        let shapes: Vec<Polygon> = lines
            .iter()
            .map(|line| line.to_polygon(line.ends.map(|end| compute_corner_extension(line, end, &lines))))
            .collect();
        let wall_union = wall_polygons::merge_polygons(&shapes, 1.5);
        outline.rooms.extend(read_rooms(rooms.iter().copied().filter(is_here), &wall_union, level));
        check_counts(&outline)?;
        if outline.rooms.len() == first_room {
            skipped_count += items.iter().copied().filter(is_here).count();
            continue;
        }
        apply_labels(&mut outline.rooms[first_room..], labels.iter().copied().filter(is_here));
        let elevations = [layers, layer_groups.get(group_index + 1).unwrap_or(layers)]
            .map(|layers| layers.first().map_or(0.0, |layer| read_number(*layer, "elevation")));
        let max_ceiling = (elevations[1] - elevations[0] >= height).then_some(height);
        apply_wall_heights(&mut outline, first_room, &measured_walls, height, max_ceiling);
        outline
            .walls
            .extend(shapes.iter().map(|shape| OutlineSolid { polygon: rings::from_geo_ring(shape.exterior()), level }));
        add_railings(&mut outline, first_room, &wall_union);
        openings.iter().copied().filter(is_here).for_each(|node| add_opening(&mut outline, node, &lines, level));
        skipped_count +=
            items.iter().copied().filter(is_here).filter(|node| !add_item(&mut outline, *node, level)).count();
        outline.levels.push(layers.first().map_or_else(OutlineLevel::default, |layer| OutlineLevel {
            name: layer.attribute("name").unwrap_or_default().to_owned(),
            elevation: read_number(*layer, "elevation"),
        }));
    }
    if outline.rooms.is_empty() {
        return Err(ReadError::NoRooms(PlanFormat::SweetHome));
    }
    // The storey nearest to the ground is the ground floor, even if it stands on a plinth.
    let ground = outline.levels.iter().map(|level| level.elevation).min_by(|a, b| a.abs().total_cmp(&b.abs()));
    outline.levels.iter_mut().for_each(|level| level.elevation -= ground.unwrap_or(0.0));
    outline.open_boundaries = wall_polygons::find_open_boundaries(&outline.rooms);
    mark_front_door(&mut outline);
    let mut parsed_plan = ParsedPlan::new(PlanFormat::SweetHome, outline, PlanScale::from_file_units(1.0));
    if !skipped_levels.is_empty() {
        let message = format!("Levels that cannot be lived in were left out: {:.100}.", skipped_levels.join(", "));
        parsed_plan.warnings.push(ImportWarning::from_message(message));
    }
    if skipped_count > 0 {
        parsed_plan.warnings.push(ImportWarning::from_message(format!(
            "Small fittings, roofs and pieces outside the rooms were left out: {skipped_count} in all."
        )));
    }
    Ok(parsed_plan)
}

fn extract_home_xml(bytes: &[u8]) -> Result<String, ReadError> {
    let mut archive = zip::ZipArchive::new(Cursor::new(bytes)).map_err(create_damaged_file_error)?;
    if archive.index_for_name("Home.xml").is_none() {
        return Err(if archive.index_for_name("Home").is_some() {
            ReadError::OldSweetHome
        } else {
            ReadError::UnknownFormat
        });
    }
    let mut xml = Vec::new();
    archive
        .by_name("Home.xml")
        .map_err(create_damaged_file_error)?
        .take(limits::MAX_DECOMPRESSED_BYTES + 1)
        .read_to_end(&mut xml)
        .map_err(create_damaged_file_error)?;
    if xml.len() as u64 > limits::MAX_DECOMPRESSED_BYTES {
        return Err(ReadError::DecompressedTooLarge);
    }
    Ok(super::format::decode_text(&xml).into_owned())
}

/// Rejects unparsable or out-of-range numbers, which `read_number` would otherwise read as 0.
fn validate_numeric_attributes(home: Node) -> Result<(), ReadError> {
    let placed = ["wall", "point", "level", "doorOrWindow", "pieceOfFurniture", "light", "shelfUnit"];
    let nodes = home.descendants().filter(|node| placed.contains(&node.tag_name().name()));
    let mut measures = nodes
        .flat_map(|node| node.attributes())
        .filter(|it| NUMERIC_ATTRIBUTES.split(' ').any(|name| name == it.name()));
    match measures.find(|measure| parse_number(measure.value()).is_none()) {
        Some(invalid) => Err(create_damaged_file_error(format!(
            "{} is \"{:.20}\", which is not a number within 2 km",
            invalid.name(),
            invalid.value()
        ))),
        None => Ok(()),
    }
}

fn parse_number(text: &str) -> Option<f64> {
    text.trim().parse().ok().filter(|value: &f64| value.abs() < 2e5)
}

/// Returns 0 for a missing attribute, because the format omits zero values.
fn read_number(node: Node, name: &str) -> f64 {
    node.attribute(name).and_then(parse_number).unwrap_or(0.0)
}

fn read_point(node: Node, x: &str, y: &str) -> DVec2 {
    DVec2::new(read_number(node, x), read_number(node, y))
}

fn read_corners(room: Node) -> impl Iterator<Item = DVec2> {
    room.children().filter(|child| child.has_tag_name("point")).map(|child| read_point(child, "x", "y"))
}

fn read_wall_lines(wall: Node) -> Vec<WallLine> {
    let (from, to, sweep) = (
        read_point(wall, "xStart", "yStart"),
        read_point(wall, "xEnd", "yEnd"),
        read_number(wall, "arcExtent").clamp(-6.2, 6.2),
    );
    let mut points = vec![from, to];
    if sweep.abs() > 0.01 {
        let center = from.midpoint(to) + (to - from).perp() / (2.0 * (sweep / 2.0).tan());
        let steps = (sweep.abs() / CURVE_STEP_RADIANS).ceil();
        points = (0..=steps as u32)
            .map(|step| center + DVec2::from_angle(sweep * f64::from(step) / steps).rotate(from - center))
            .collect();
    }
    let lines = points
        .windows(2)
        .map(|pair| WallLine { ends: [pair[0], pair[1]], thickness: read_number(wall, "thickness").max(1.0) });
    lines.filter(|line| line.ends[0].distance(line.ends[1]) > 0.5).collect()
}

/// The straight parts of `wall`, each with the heights of its ends.
fn read_measured_walls(wall: Node, default_height: f64) -> Vec<MeasuredWall> {
    let start = wall.attribute("height").and_then(parse_number).unwrap_or(default_height);
    let (end, lines) = (wall.attribute("heightAtEnd").and_then(parse_number).unwrap_or(start), read_wall_lines(wall));
    let get_height = |index: usize| start + (end - start) * index as f64 / lines.len() as f64;
    lines
        .iter()
        .enumerate()
        .map(|(index, line)| MeasuredWall { line: *line, heights: [index, index + 1].map(get_height) })
        .collect()
}

/// The distance in cm to extend `line` past `end` so that it fills the corner with the adjoining wall.
fn compute_corner_extension(line: &WallLine, end: DVec2, lines: &[WallLine]) -> f64 {
    let direction_from_end = |line: &WallLine| (line.ends[0].midpoint(line.ends[1]) - end).normalize_or_zero();
    let adjoining = lines
        .iter()
        .filter(|other| other.ends != line.ends && other.ends.iter().any(|other| other.distance(end) < 2.0));
    let extension = |other: &WallLine| {
        other.thickness / 2.0
            * (direction_from_end(line).angle_to(-direction_from_end(other)).abs() / 2.0).tan().min(1.0)
    };
    adjoining.map(extension).reduce(f64::min).unwrap_or(0.0)
}
