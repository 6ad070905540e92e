//! How much of each need an item supplies. The arranger and the report both count with these functions.

use alcove_scene::{Id, Item, Kind, Mm, OpeningKind, RoomType, ShapeForm};
use glam::DVec2;

use crate::{
    Layout, PlacedItem,
    checks::is_seat_at_table,
    plan::{OpeningShape, RoomShape},
    primitives::{
        convex::project_points,
        footprint::get_l_shape,
        polygon::{find_closest_on_segment, iter_edges},
    },
};

/// The width of a sofa that its arms take, and that one person takes on a sofa or a bench.
const SOFA_ARMS_MM: Mm = 150;
const SEAT_WIDTH_MM: Mm = 550;
/// A bench within this distance of a table is at it.
const MAX_BENCH_GAP_MM: f64 = 300.0;
/// The least width of wardrobe for one person. A chest of drawers counts half of its width.
pub const CLOTHES_WIDTH_PER_PERSON_MM: u32 = 400;
/// The width of wardrobe that a closet or a dressing room stands for.
const CLOSET_WIDTH_MM: u32 = 1600;
/// Coats are stored within this distance of the entrance.
pub const MAX_COAT_DISTANCE_MM: f64 = 3800.0;
/// A curtain or a blind within the distance covers its window if it spans the fraction.
const MAX_COVER_DISTANCE_MM: f64 = 400.0;
const MIN_COVER_FRACTION: f64 = 0.9;
/// A smaller room, in mm², is a cupboard that the light of its neighbor serves.
const MIN_LIT_AREA_MM2: f64 = 1e6;
const MIN_LIT_STORAGE_AREA_MM2: f64 = 2e6;

pub fn is_sleeping_room(purpose: RoomType) -> bool {
    matches!(purpose, RoomType::Bedroom | RoomType::Child | RoomType::Guest | RoomType::Studio)
}

pub fn is_living_room(purpose: RoomType) -> bool {
    matches!(purpose, RoomType::Living | RoomType::LivingDining | RoomType::Studio)
}

/// Whether `zoned_rooms` include a living room, and `room`, which is one of them, is not reserved for dining.
pub(crate) fn is_living_area(layout: &Layout, room: &RoomShape, zoned_rooms: &[&RoomShape]) -> bool {
    layout.get_room_purpose(&room.id) != RoomType::Dining
        && zoned_rooms.iter().any(|other| is_living_room(layout.get_room_purpose(&other.id)))
}

/// How many people sit on `item` in a living room.
pub fn count_lounge_seats(item: &Item) -> u32 {
    let has_return = matches!(item.shape.form, ShapeForm::CornerLeft | ShapeForm::CornerRight);
    let return_length =
        get_l_shape(item).filter(|_| has_return).map_or(0, |limbs| item.size.depth - limbs.back_depth as Mm);
    match item.kind {
        Kind::Sofa => ((item.size.width + return_length - SOFA_ARMS_MM) / SEAT_WIDTH_MM).max(1) as u32,
        Kind::Armchair | Kind::Pouf => 1,
        _ => 0,
    }
}

/// The seats among `items` that are at `table`, each with how many people it takes.
pub(crate) fn list_table_seats<'a>(table: &PlacedItem, items: &[&'a PlacedItem]) -> Vec<(&'a PlacedItem, u32)> {
    let count_people = |seat: &PlacedItem| match seat.item.kind {
        Kind::Bench if seat.bounds.is_near(&table.bounds, MAX_BENCH_GAP_MM) => {
            (seat.item.size.width / SEAT_WIDTH_MM).max(1) as u32
        }
        _ => is_seat_at_table(seat, table).into(),
    };
    let on_level = items.iter().filter(|seat| seat.item.level == table.item.level);
    on_level.map(|seat| (*seat, count_people(seat))).filter(|(_, count)| *count > 0).collect()
}

pub(crate) fn count_table_seats(table: &PlacedItem, items: &[&PlacedItem]) -> u32 {
    list_table_seats(table, items).iter().map(|(_, count)| count).sum()
}

/// The width of wardrobe in mm that `item` stands for.
pub fn get_clothes_width(item: &Item) -> u32 {
    match item.kind {
        Kind::Wardrobe => item.size.width.unsigned_abs(),
        Kind::BuiltInWardrobe if item.get_hanging_length() > 0 => item.size.width.unsigned_abs(),
        Kind::Chest | Kind::BuiltInWardrobe => item.size.width.unsigned_abs() / 2,
        _ => 0,
    }
}

/// The width of wardrobe in mm that the closets and dressing rooms next to the bedroom `room` stand for.
pub fn get_closet_width(layout: &Layout, room: &RoomShape) -> u32 {
    let doors = layout.plan().iter_room_openings(&room.id).filter(|door| door.kind.is_passable());
    let beyond_doors = doors.flat_map(|door| door.rooms.iter().flatten());
    let beyond_dividers = room.runs.iter().filter(|run| run.is_open()).flat_map(|run| &run.neighbors);
    let is_closet = |id: &Id| matches!(layout.get_room_purpose(id), RoomType::Storage | RoomType::Dressing);
    if beyond_doors.chain(beyond_dividers).any(is_closet) { CLOSET_WIDTH_MM } else { 0 }
}

pub fn can_hold_coats(kind: Kind) -> bool {
    matches!(kind, Kind::Wardrobe | Kind::BuiltInWardrobe | Kind::CoatRack | Kind::CoatStand)
}

/// The marked entrances that open into `room`.
pub fn iter_room_entrances<'a>(layout: &'a Layout, room: &'a str) -> impl Iterator<Item = &'a OpeningShape> + Clone {
    layout.plan().iter_room_openings(room).filter(|door| door.entrance && door.kind.is_passable())
}

/// The distance in mm between the polygon `outline` and `door`.
pub fn measure_door_distance(door: &OpeningShape, outline: &[DVec2]) -> f64 {
    let edges = iter_edges(outline);
    let measure = |segment, point: DVec2| find_closest_on_segment(segment, point).distance(point);
    let distances =
        edges.flat_map(|edge| [measure(edge, door.ends[0]), measure(edge, door.ends[1]), measure(door.ends, edge[0])]);
    distances.fold(f64::INFINITY, f64::min)
}

/// Whether `placed` takes coats, in the room of an entrance and near it.
pub(crate) fn is_coat_storage(layout: &Layout, placed: &PlacedItem) -> bool {
    let is_near = |door| measure_door_distance(door, &placed.outline) <= MAX_COAT_DISTANCE_MM;
    can_hold_coats(placed.item.kind)
        && placed.room.as_ref().is_some_and(|room| iter_room_entrances(layout, room).any(is_near))
}

/// Whether `room` needs a light of its own.
pub fn needs_light(purpose: RoomType, room: &RoomShape) -> bool {
    let min_area = if purpose.is_ancillary() { MIN_LIT_STORAGE_AREA_MM2 } else { MIN_LIT_AREA_MM2 };
    !matches!(purpose, RoomType::Shaft | RoomType::Balcony | RoomType::Stairs) && room.area >= min_area
}

/// Whether an item of `kind` lights a whole room.
pub fn is_room_light(kind: Kind) -> bool {
    matches!(kind, Kind::CeilingLight | Kind::Pendant | Kind::WallLight)
}

/// For each window of `room`, the curtains and blinds among `items` that cover it. `None` where they do not.
pub(crate) fn find_window_covers<'a>(
    layout: &Layout,
    room: &RoomShape,
    items: &[&'a PlacedItem],
) -> Vec<Option<Vec<&'a PlacedItem>>> {
    let mut windows = Vec::new();
    for run in &room.runs {
        let is_window = |id: &Id| layout.plan().get_opening(id).is_some_and(|it| it.kind == OpeningKind::Window);
        for span in run.openings.iter().filter(|span| is_window(&span.id)) {
            let (mut covers, mut covered_length) = (Vec::new(), 0.0);
            for cover in items.iter().filter(|it| it.item.kind.is_window_covering() && it.item.level == room.level) {
                let (from, to) = project_points(&cover.outline, run.get_direction());
                let (origin, offset) = (run.start.dot(run.get_direction()), cover.item.at.to_vec2() - run.start);
                let length = (to - origin).min(span.to) - (from - origin).max(span.from);
                if length > 0.0 && offset.dot(run.get_inward_normal()).abs() < MAX_COVER_DISTANCE_MM {
                    covers.push(*cover);
                    covered_length += length;
                }
            }
            windows.push((covered_length >= (span.to - span.from) * MIN_COVER_FRACTION).then_some(covers));
        }
    }
    windows
}
