//! The rooms of a level, from its drawn floors and the spaces that its walls enclose. Lengths are centimeters.

use alcove_geometry::primitives::polygon::iter_edges;
use alcove_scene::RoomType;
use geo::{Area, BooleanOps, BoundingRect, Buffer, Contains, Intersects, MultiPolygon, Polygon};
use glam::DVec2;
use roxmltree::Node;

use super::{read_corners, read_point};
use crate::{
    outline::{Outline, OutlineRoom, OutlineSolid, get_stated_purpose},
    readers::{
        rings,
        text::{TextLine, names::find_room_name},
        wall_polygons::{self, WallLine, create_miter_style},
    },
};

/// A floor that stops less than this short of its walls was meant to reach them.
const MAX_FLOOR_INSET_CM: f64 = 36.0;
/// A larger floor outside the walls is a garden or a drive, and not a terrace.
const MAX_TERRACE_AREA_CM2: f64 = 60e4;
const MAX_LABEL_BYTES: usize = 200;

/// Extends each of `floors` over the strips between it and the walls of `spaces`.
fn extend_floors(floors: &mut [(Node, Polygon)], spaces: &[Polygon], taken: &MultiPolygon) -> MultiPolygon {
    let (bare, radius) = (MultiPolygon::new(spaces.to_vec()).difference(taken), MAX_FLOOR_INSET_CM / 2.0);
    let wide = bare.buffer_with_style(create_miter_style(-radius)).buffer_with_style(create_miter_style(radius + 0.1));
    let mut strips = bare.difference(&wide);
    for (_, floor) in floors.iter_mut().rev() {
        let strip = floor.buffer_with_style(create_miter_style(MAX_FLOOR_INSET_CM)).intersection(&strips);
        if strip.unsigned_area() > wall_polygons::MIN_ROOM_AREA_CM2 / 10.0 {
            let parts: Vec<Polygon> = floor.union(&strip).0;
            let merged = wall_polygons::remove_slivers(&wall_polygons::merge_polygons(&parts, 0.2));
            if let Some(extended) = rings::find_max_by_score(merged, Polygon::unsigned_area) {
                strips = strips.difference(&extended);
                *floor = extended;
            }
        }
    }
    floors.iter().fold(taken.clone(), |taken, (_, floor)| taken.union(floor))
}

/// Names each unnamed one of `rooms` from the `label` elements inside it.
pub fn apply_labels<'a>(rooms: &mut [OutlineRoom], labels: impl Iterator<Item = Node<'a, 'a>>) {
    let to_line = |label: Node| {
        let text = label.children().find(|child| child.has_tag_name("text"))?.text()?;
        let text = text.split_whitespace().collect::<Vec<_>>().join(" ");
        (text.len() < MAX_LABEL_BYTES).then(|| TextLine { text, center: read_point(label, "x", "y") })
    };
    let lines: Vec<TextLine> = labels.filter_map(to_line).collect();
    for room in rooms.iter_mut().filter(|room| room.name.is_none()) {
        room.name = find_room_name(room, &lines, 1.0).map(|label| label.name);
    }
}

/// Room polygons in the file need not match its walls, so a space enclosed by walls takes precedence.
pub fn read_rooms<'a>(
    drawn: impl Iterator<Item = Node<'a, 'a>>,
    walls: &MultiPolygon,
    level: usize,
) -> Vec<OutlineRoom> {
    let mut drawn: Vec<(Node, Polygon)> =
        drawn.map(|node| (node, rings::to_geo_polygon(&rings::from_points(read_corners(node))))).collect();
    drawn.sort_by(|a, b| a.1.unsigned_area().total_cmp(&b.1.unsigned_area()));
    let (spaces, mut taken, mut floors) = (wall_polygons::find_enclosed_spaces(walls), walls.clone(), Vec::new());
    let shared = |a: &Polygon, b: &Polygon| match a.bounding_rect().zip(b.bounding_rect()) {
        Some((one, two)) if one.intersects(&two) => a.intersection(b).unsigned_area(),
        _ => 0.0,
    };
    for (node, shape) in &drawn {
        for item in wall_polygons::remove_slivers(&shape.difference(&taken)) {
            let is_whole =
                |space: &&Polygon| shared(space, &item) > 0.9 * space.unsigned_area().max(item.unsigned_area());
            let has_one_room = |space: &&Polygon| {
                drawn.iter().filter(|(_, other)| shared(space, other) > wall_polygons::MIN_ROOM_AREA_CM2).count() == 1
            };
            let item = spaces.iter().filter(is_whole).find(has_one_room).unwrap_or(&item);
            taken = taken.union(item);
            floors.push((*node, item.clone()));
        }
    }
    let taken = extend_floors(&mut floors, &spaces, &taken);
    let mut rooms = Vec::new();
    for (node, floor) in floors {
        let name = node.attribute("name").filter(|name| !name.trim().is_empty()).map(str::to_owned);
        let mut room = OutlineRoom { name, ..wall_polygons::create_room(&floor, level) };
        let is_enclosed = spaces.iter().any(|space| shared(space, &floor) > floor.unsigned_area() / 2.0);
        let is_outdoors = !is_enclosed && !spaces.is_empty() && node.attribute("ceilingVisible") == Some("false");
        if is_outdoors && get_stated_purpose(&room) == RoomType::Unknown {
            if floor.unsigned_area() > MAX_TERRACE_AREA_CM2 {
                continue;
            }
            room.set_purpose(RoomType::Balcony);
        }
        rooms.push(room);
    }
    let unlabeled_spaces = spaces.iter().flat_map(|space| wall_polygons::remove_slivers(&space.difference(&taken)));
    let is_compact = |item: &Polygon| {
        item.unsigned_area()
            > 12.0
                * iter_edges(&rings::to_points(&rings::from_geo_ring(item.exterior())))
                    .map(|[a, b]| a.distance(b))
                    .sum::<f64>()
    };
    rooms.extend(unlabeled_spaces.filter(is_compact).map(|item| wall_polygons::create_room(&item, level)));
    rooms
}

/// Adds a railing along each room edge that has neither a wall nor another room behind it.
pub fn add_railings(outline: &mut Outline, first_room: usize, walls: &MultiPolygon) {
    let rooms = &outline.rooms[first_room..];
    for room in rooms {
        for [from, to] in iter_edges(&rings::to_points(&room.polygon)) {
            let beside =
                [1.0, -1.0, 8.0, -8.0].map(|step| from.midpoint(to) + (to - from).normalize_or_zero().perp() * step);
            let is_enclosed = |at: &DVec2| {
                walls.contains(&geo::Point::new(at.x, at.y))
                    || rooms.iter().any(|other| other != room && rings::contains_point(other, *at))
            };
            if !beside.iter().any(is_enclosed) {
                let shape = WallLine { ends: [from, to], thickness: 10.0 }.to_polygon([0.0; 2]);
                outline
                    .railings
                    .push(OutlineSolid { polygon: rings::from_geo_ring(shape.exterior()), level: room.level });
            }
        }
    }
}
