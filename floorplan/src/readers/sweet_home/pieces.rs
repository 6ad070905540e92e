//! Doors, windows and furniture. Lengths are centimeters.

use alcove_geometry::primitives::footprint::compute_footprint;
use alcove_scene::{Id, Item, Kind, ShapeForm, Size, round_to_mm};
use glam::DVec2;
use roxmltree::Node;

use super::{parse_number, read_number, read_point};
use crate::{
    outline::{DoorKind, Outline, OutlineDoor, OutlineDoorSwing, OutlineItem, OutlineWindow},
    readers::{kinds, rings, wall_polygons::WallLine},
};

/// An opening with a higher sill, or a smaller height, is a window.
const MAX_DOOR_SILL_CM: f64 = 25.0;
const MIN_DOOR_HEIGHT_CM: f64 = 170.0;
/// An unrecognized item with a shorter side is a small fitting, and is skipped.
const MIN_ITEM_SIDE_CM: f64 = 12.0;
/// Parts of catalog ids and names. An opening that is called a window and not also a door is one, however tall.
const WINDOW_WORDS: [&str; 6] = ["window", "fenêtre", "fenster", "ventana", "finestra", "окно"];
const DOOR_WORDS: [&str; 9] = ["door", "french", "slid", "port", "tür", "puerta", "baie", "coulis", "двер"];
const ROOF_WORDS: [&str; 6] = ["roof", "toit", "dach", "tejado", "tetto", "крыш"];

fn contains_any(text: &str, words: &[&str]) -> bool {
    words.iter().any(|word| text.contains(word))
}

fn read_description(node: Node) -> String {
    let catalog_id = node.attribute("catalogId").and_then(|id| id.rsplit('#').next());
    [catalog_id, node.attribute("name")].into_iter().flatten().collect::<Vec<_>>().join(" ").to_lowercase()
}

pub fn add_opening(outline: &mut Outline, node: Node, lines: &[WallLine], level: usize) {
    let (center, size) = (read_point(node, "x", "y"), read_point(node, "width", "depth"));
    let across = DVec2::from_angle(read_number(node, "angle"));
    let mirror = if node.attribute("modelMirrored") == Some("true") { -1.0 } else { 1.0 };
    let placed = |fraction: DVec2| center + across.rotate((fraction - 0.5) * size * DVec2::new(mirror, 1.0));
    let fraction = Some(read_number(node, "wallWidth")).filter(|fraction| *fraction > 0.0).unwrap_or(1.0);
    let mut ends = [0.0, fraction].map(|step| placed(DVec2::new(read_number(node, "wallLeft") + step, 0.5)));
    let along = |line: &WallLine| (line.ends[1] - line.ends[0]).normalize();
    let hosts = lines.iter().filter(|line| {
        along(line).dot(across).abs() > 0.9 && rings::measure_distance(line.ends, center) < size.y + line.thickness
    });
    if let Some(host) = rings::find_max_by_score(hosts, |line| -rings::measure_distance(line.ends, center)) {
        ends = ends.map(|end| host.ends[0] + (end - host.ends[0]).project_onto(along(host)));
    }
    let (segment, sill, name) = (ends.map(Into::into), read_number(node, "elevation"), read_description(node));
    let top = Some(sill + read_number(node, "height"));
    let is_named_window =
        name.contains("fixed") || contains_any(&name, &WINDOW_WORDS) && !contains_any(&name, &DOOR_WORDS);
    if sill > MAX_DOOR_SILL_CM || read_number(node, "height") < MIN_DOOR_HEIGHT_CM || is_named_window {
        return outline.windows.push(OutlineWindow { id: None, segment, sill: Some(sill.max(0.0)), top, level });
    }
    let sashes: Vec<Node> = node.children().filter(|child| child.has_tag_name("sash")).collect();
    let swing = sashes.first().map(|sash| {
        let hinge = placed(read_point(*sash, "xAxis", "yAxis"));
        // Sash angles are counterclockwise on screen.
        let leaf = |angle| {
            across.rotate(DVec2::from_angle(-read_number(*sash, angle)) * DVec2::new(mirror, 1.0))
                * read_number(*sash, "width")
                * size.x
        };
        let [mut closed, mut open] = [leaf("startAngle"), leaf("endAngle")];
        if open.dot(across).abs() > closed.dot(across).abs() {
            (closed, open) = (open, closed);
        }
        OutlineDoorSwing { hinge: hinge.into(), closed: (hinge + closed).into(), open: (hinge + open).into() }
    });
    let kind = match sashes.len() {
        0 if name.contains("slid") || name.contains("window") => DoorKind::SlidingDoor,
        0 if name.contains("frame") || name.contains("opening") => DoorKind::Opening,
        0 | 1 => DoorKind::Door,
        _ => DoorKind::DoubleDoor,
    };
    outline.doors.push(OutlineDoor { segment, kind, swing, top, level, ..OutlineDoor::default() });
}

/// Returns `false` if the item is skipped: a small fitting, a roof, or something outside every room or above it.
pub fn add_item(outline: &mut Outline, node: Node, level: usize) -> bool {
    // A tipped piece has a second size, which is that of its box in the plan.
    let [width, depth, height] = ["width", "depth", "height"].map(|name| {
        node.attribute(format!("{name}InPlan").as_str()).and_then(parse_number).unwrap_or(read_number(node, name))
    });
    let (center, size, angle) = (read_point(node, "x", "y"), DVec2::new(width, depth), read_number(node, "angle"));
    let (name, elevation) = (read_description(node), read_number(node, "elevation"));
    let (bottom, top) = (elevation.max(0.0), elevation + height.max(0.5));
    let kind =
        kinds::parse_item_kind(&name).filter(|kind| *kind != Kind::Kitchen || bottom < 100.0).unwrap_or(Kind::Other);
    let is_fitting = kind == Kind::Other && (node.has_tag_name("light") || size.min_element() < MIN_ITEM_SIDE_CM);
    let room = outline.rooms.iter().find(|room| room.level == level && rings::contains_point(room, center));
    let is_inside = room.is_some_and(|room| {
        let is_building_part = kind == Kind::Other && size.element_product() > rings::compute_area(&room.polygon);
        !is_building_part && room.ceiling.is_none_or(|ceiling| bottom < ceiling)
    });
    if is_fitting || !is_inside || size.min_element() <= 0.0 || top <= 0.0 || contains_any(&name, &ROOF_WORDS) {
        return false;
    }
    let mut polygon = rings::create_rectangle(center, DVec2::from_angle(angle), size);
    let is_round = contains_any(&name, &["round", "ronde", "cylind"]) && !kind.is_fixture();
    if is_round {
        let size = Size::new(round_to_mm(width * 10.0), round_to_mm(depth * 10.0), 1);
        let mut item = Item { size, angle: angle.to_degrees(), ..Item::new(kind, Id::default()) };
        item.shape.form = ShapeForm::Round;
        polygon = rings::from_points(compute_footprint(&item).into_iter().map(|at| center + at / 10.0));
    }
    let item = OutlineItem {
        name: node.attribute("name").map(str::to_owned),
        polygon,
        angle: is_round.then(|| angle.to_degrees()),
        bottom: Some(bottom),
        top: Some(top),
        level,
        ..OutlineItem::default()
    };
    kinds::add_item(outline, kind, angle.to_degrees(), item);
    true
}
