//! The lines along which people would cross a room if it were empty.

use alcove_scene::{Id, Kind, RoomType};
use glam::DVec2;

use crate::{
    Layout,
    layout::spans::{WallSpan, subtract_spans},
    plan::{OpeningShape, RoomShape, WallRun},
    primitives::{lines::intersect_segments, polygon::iter_edges},
};

/// A path starts this far inside a doorway, and keeps this far from a corner that it rounds.
const WALL_DISTANCE_MM: f64 = 450.0;
/// A shorter divider is not a doorway.
const MIN_DIVIDER_LENGTH_MM: f64 = 500.0;
/// A boundary that turns outward by a sine of more than this has a corner to walk around.
const CORNER_MIN_SINE: f64 = 0.3;
/// People walk straight on for this distance from a doorway.
const APPROACH_LENGTH_MM: f64 = 1400.0;
/// Whoever enters a room looks and heads straight on for this distance.
const ENTRY_AXIS_LENGTH_MM: f64 = 3500.0;
/// A shorter divider within an open plan is walked through like a doorway.
const MAX_NARROW_DIVIDER_MM: f64 = 2000.0;
/// People use this much of a doorway's width at most, and keep this far from its jambs.
const MAX_USED_WIDTH_MM: f64 = 1500.0;
const JAMB_DISTANCE_MM: f64 = 400.0;
/// An entrance within this distance of a window is part of a glazed front.
const MAX_GLAZING_GAP_MM: f64 = 300.0;
/// Two rooms share a divider if their sides of it are within this distance.
const MAX_SHARED_DIVIDER_GAP_MM: f64 = 50.0;
/// Bounds the work in a room with a very jagged outline.
const MAX_NODE_COUNT: usize = 40;

#[derive(Clone, Copy, Debug)]
pub struct DirectPath {
    pub segment: [DVec2; 2],
    /// Whether it leads to a room that is lived in or to the kitchen units, as opposed to a balcony or a closet.
    pub is_main: bool,
}

/// The floor that people cross directly after a doorway.
#[derive(Clone, Copy, Debug)]
pub struct DoorApproach {
    /// The center line, from the doorway into the room.
    pub segment: [DVec2; 2],
    /// How far in mm people stray to each side of `segment`. It is 0 for a single door.
    pub spread: f64,
}

/// What lies beyond a doorway. A room is entered by its highest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Destination {
    Minor,
    Room,
    Hall,
    Entrance,
}

fn classify_destination<'a>(layout: &Layout, rooms: impl Iterator<Item = &'a Id>) -> Destination {
    let classify = |room: &Id| match layout.get_room_purpose(room) {
        RoomType::Hall | RoomType::Stairs => Destination::Hall,
        purpose if purpose.is_ancillary() || matches!(purpose, RoomType::Balcony | RoomType::Shaft) => {
            Destination::Minor
        }
        _ => Destination::Room,
    };
    rooms.map(classify).max().unwrap_or(Destination::Minor)
}

/// Whether `run` is a divider with nothing but `rooms` beyond it.
pub fn is_inner_divider(run: &WallRun, rooms: &[&RoomShape]) -> bool {
    run.is_open() && run.neighbors.iter().all(|id| rooms.iter().any(|room| room.id == *id))
}

/// The parts of `run` that bound `rooms` as a whole. A divider bounds them only where none of them lies beyond it.
pub fn list_outer_segments(run: &WallRun, rooms: &[&RoomShape]) -> Vec<[DVec2; 2]> {
    if is_inner_divider(run, rooms) {
        return Vec::new();
    }
    let mut shared_spans = Vec::new();
    let neighbors = rooms.iter().filter(|room| run.is_open() && run.neighbors.contains(&room.id));
    for other in neighbors.flat_map(|room| &room.runs).filter(|other| other.is_open()) {
        let [from, to] = [other.end, other.start].map(|point| run.to_strip(0.0).to_local(point));
        if from.y.abs().max(to.y.abs()) < MAX_SHARED_DIVIDER_GAP_MM {
            shared_spans.push(WallSpan { from: from.x.min(to.x), to: from.x.max(to.x) });
        }
    }
    if shared_spans.is_empty() {
        return vec![[run.start, run.end]];
    }
    let spans = subtract_spans(run.get_length(), shared_spans)
        .into_iter()
        .filter(|span| span.get_length() > MAX_SHARED_DIVIDER_GAP_MM);
    spans.map(|span| [span.from, span.to].map(|along| run.get_point_at(along))).collect()
}

struct Doorway<'a> {
    destination: Destination,
    /// The point just inside it.
    point: DVec2,
    inward: DVec2,
    width: f64,
    room: &'a RoomShape,
    /// A room that it leads to.
    beyond: Option<&'a Id>,
}

/// Whether `entrance` is part of a glazed front and the home has a likelier front door, so that it leads to a terrace.
fn is_terrace_door(layout: &Layout, entrance: &OpeningShape) -> bool {
    let plan = layout.plan();
    let is_in_hall =
        |door: &OpeningShape| classify_destination(layout, door.rooms.iter().flatten()) == Destination::Hall;
    let is_beside_window = |door: &OpeningShape| {
        let windows = plan.openings.iter().filter(|other| !other.kind.is_passable() && other.level == door.level);
        let mut window_ends = windows.flat_map(|window| window.ends);
        window_ends.any(|point| door.ends.iter().any(|end| end.distance(point) < MAX_GLAZING_GAP_MM))
    };
    let mut others = plan.openings.iter().filter(|other| other.entrance && other.id != entrance.id);
    others.any(|other| is_in_hall(other) || !is_beside_window(other))
        && !is_in_hall(entrance)
        && is_beside_window(entrance)
}

fn list_doorways<'a>(layout: &'a Layout, rooms: &[&'a RoomShape]) -> Vec<Doorway<'a>> {
    let mut doorways = Vec::new();
    for (room, run) in rooms.iter().flat_map(|room| room.runs.iter().map(move |run| (*room, run))) {
        let inward = run.get_inward_normal();
        let get_point = |along: f64| run.get_point_at(along) + inward * WALL_DISTANCE_MM;
        for span in &run.openings {
            let Some(door) = layout.plan().get_opening(&span.id).filter(|it| it.kind.is_passable()) else { continue };
            let beyond = door.rooms.iter().flatten().find(|id| **id != room.id);
            let destination = match door.entrance {
                true if is_terrace_door(layout, door) => Destination::Room,
                true => Destination::Entrance,
                false => classify_destination(layout, beyond.into_iter()),
            };
            let (point, width) = (get_point(span.from.midpoint(span.to)), span.to - span.from);
            doorways.push(Doorway { destination, point, inward, width, room, beyond });
        }
        let dividers = if run.is_open() { list_outer_segments(run, rooms) } else { Vec::new() };
        for [start, end] in dividers.into_iter().filter(|[start, end]| start.distance(*end) > MIN_DIVIDER_LENGTH_MM) {
            let mut others = run.neighbors.iter().filter(|id| rooms.iter().all(|room| room.id != **id));
            let destination = classify_destination(layout, others.clone());
            doorways.push(Doorway {
                destination,
                point: start.midpoint(end) + inward * WALL_DISTANCE_MM,
                inward,
                width: start.distance(end),
                room,
                beyond: others.next(),
            });
        }
    }
    doorways
}

/// The doorway by which `rooms` are normally entered: of several from a hall, the one that is nearest to an entrance
/// and does not lead into the kitchen.
fn find_entry<'a>(layout: &'a Layout, rooms: &[&'a RoomShape]) -> Option<Doorway<'a>> {
    let get_rank = |doorway: &Doorway| {
        let entrances = layout.plan().openings.iter().filter(|opening| opening.entrance);
        let distance = entrances.map(|door| door.get_center().distance(doorway.point) as i64).min();
        (doorway.destination, layout.get_room_purpose(&doorway.room.id) != RoomType::Kitchen, distance.map(|it| -it))
    };
    list_doorways(layout, rooms).into_iter().rev().max_by_key(get_rank)
}

/// The point just inside the doorway by which `rooms` are normally entered.
pub fn find_entry_point(layout: &Layout, rooms: &[&RoomShape]) -> Option<DVec2> {
    find_entry(layout, rooms).map(|doorway| doorway.point)
}

/// The line straight into `rooms` from their entry point. It ends at the first wall or kitchen unit.
pub fn find_entry_axis(layout: &Layout, rooms: &[&RoomShape]) -> Option<[DVec2; 2]> {
    let Doorway { point, inward, .. } = find_entry(layout, rooms)?;
    let mut axis = [point, point + inward * (ENTRY_AXIS_LENGTH_MM - WALL_DISTANCE_MM)];
    for room in rooms {
        let walls = room.runs.iter().filter(|run| !run.is_open()).map(|run| [run.start, run.end]);
        let units = layout.iter_items_in_room(&room.id).filter(|placed| placed.item.kind == Kind::Kitchen);
        for barrier in walls.chain(units.flat_map(|unit| iter_edges(&unit.outline))) {
            axis[1] = intersect_segments(axis, barrier).unwrap_or(axis[1]);
        }
    }
    Some(axis)
}

/// The approach into `rooms` from each doorway that leads to a room that is lived in, and from each narrow divider.
pub fn list_door_approaches(layout: &Layout, rooms: &[&RoomShape]) -> Vec<DoorApproach> {
    let doorways = list_doorways(layout, rooms).into_iter().filter(|it| it.destination > Destination::Minor);
    let is_narrow = |run: &&WallRun| {
        is_inner_divider(run, rooms) && (MIN_DIVIDER_LENGTH_MM..MAX_NARROW_DIVIDER_MM).contains(&run.get_length())
    };
    let dividers = rooms.iter().flat_map(|room| &room.runs).filter(is_narrow);
    let starts = doorways
        .map(|it| (it.point - it.inward * WALL_DISTANCE_MM, it.inward, it.width))
        .chain(dividers.map(|run| (run.start.midpoint(run.end), run.get_inward_normal(), run.get_length())));
    let to_approach = |(start, inward, width): (DVec2, DVec2, f64)| DoorApproach {
        segment: [start, start + inward * APPROACH_LENGTH_MM],
        spread: (width.min(MAX_USED_WIDTH_MM) / 2.0 - JAMB_DISTANCE_MM).max(0.0),
    };
    starts.map(to_approach).collect()
}

/// The point in front of the widest kitchen run in `rooms`.
fn find_work_position(layout: &Layout, rooms: &[&RoomShape]) -> Option<DVec2> {
    let items = rooms.iter().flat_map(|room| layout.iter_items_in_room(&room.id)).map(|placed| &placed.item);
    let run = items.filter(|item| item.kind == Kind::Kitchen).max_by_key(|item| item.size.width)?;
    Some(run.to_plan(DVec2::Y * (f64::from(run.size.depth) / 2.0 + WALL_DISTANCE_MM)))
}

/// The point from which food is carried through `rooms`: at their kitchen units, or else inside the doorway that is
/// nearest to a kitchen and leads to no dead end. `None` in a home without a kitchen.
pub fn find_serving_point(layout: &Layout, rooms: &[&RoomShape]) -> Option<DVec2> {
    find_work_position(layout, rooms).or_else(|| {
        let kitchen = layout.plan().rooms.iter().find(|room| layout.get_room_purpose(&room.id) == RoomType::Kitchen)?;
        let get_rank = |it: &Doorway| (it.destination == Destination::Minor, it.point.distance(kitchen.center) as i64);
        list_doorways(layout, rooms).into_iter().min_by_key(get_rank).map(|doorway| doorway.point)
    })
}

/// The shortest walks from one point around the walls and the kitchen units of a set of rooms.
struct WalkTree {
    barriers: Vec<[DVec2; 2]>,
    /// The start, and then each point at which a walk may bend, with the length in mm of the walk to it and the index
    /// of the point before it.
    nodes: Vec<(DVec2, f64, usize)>,
}

impl WalkTree {
    fn new(layout: &Layout, rooms: &[&RoomShape], start: DVec2) -> Self {
        let mut tree = Self { barriers: Vec::new(), nodes: vec![(start, 0.0, 0)] };
        for room in rooms {
            for (run, next) in room.runs.iter().zip(room.runs.iter().cycle().skip(1)) {
                tree.barriers.extend((!run.is_open()).then_some([run.start, run.end]));
                if run.get_direction().perp_dot(next.get_direction()) < -CORNER_MIN_SINE
                    && !(run.is_open() && next.is_open())
                {
                    let bend = run.end + (run.get_inward_normal() + next.get_inward_normal()) * WALL_DISTANCE_MM;
                    tree.nodes.push((bend, f64::INFINITY, 0));
                }
            }
            for unit in layout.iter_items_in_room(&room.id).filter(|placed| placed.item.kind == Kind::Kitchen) {
                tree.barriers.extend(iter_edges(&unit.outline));
                for corner in unit.outline.iter().map(|corner| unit.item.to_local(*corner)) {
                    let bend = unit.item.to_plan(corner + corner.signum() * WALL_DISTANCE_MM);
                    tree.nodes.extend(rooms.iter().any(|it| it.contains(bend)).then_some((bend, f64::INFINITY, 0)));
                }
            }
        }
        tree.nodes.truncate(MAX_NODE_COUNT);
        // Dijkstra's algorithm. The nodes before `index` are final.
        for index in 0..tree.nodes.len() {
            let nearest = (index..tree.nodes.len()).min_by(|a, b| tree.nodes[*a].1.total_cmp(&tree.nodes[*b].1));
            tree.nodes.swap(index, nearest.unwrap_or(index));
            let (from, length, _) = tree.nodes[index];
            for other in index + 1..tree.nodes.len() {
                let (to, known_length, _) = tree.nodes[other];
                if length + from.distance(to) < known_length && tree.is_clear([from, to]) {
                    tree.nodes[other] = (to, length + from.distance(to), index);
                }
            }
        }
        tree
    }

    fn is_clear(&self, segment: [DVec2; 2]) -> bool {
        !self.barriers.iter().any(|barrier| intersect_segments(segment, *barrier).is_some())
    }

    /// The index of the last node of the shortest walk to `end`.
    fn find_last_node(&self, end: DVec2) -> Option<usize> {
        let (mut last, mut min_length) = (None, f64::INFINITY);
        for (index, (point, length, _)) in self.nodes.iter().enumerate() {
            if length + point.distance(end) < min_length && self.is_clear([*point, end]) {
                (last, min_length) = (Some(index), length + point.distance(end));
            }
        }
        last
    }
}

/// The legs of the shortest walks from the entry of `rooms` to each other doorway and to the kitchen units. Of several
/// doors to one room other than a hall, only the nearest counts.
pub fn find_direct_paths(layout: &Layout, rooms: &[&RoomShape]) -> Vec<DirectPath> {
    let Some(start) = find_entry_point(layout, rooms) else { return Vec::new() };
    let doorways = list_doorways(layout, rooms);
    let is_redundant = |doorway: &Doorway| {
        let is_nearer =
            |it: &Doorway| it.beyond == doorway.beyond && it.point.distance(start) < doorway.point.distance(start);
        let has_alternatives =
            matches!((doorway.destination, doorway.beyond), (Destination::Minor, _) | (Destination::Room, Some(_)));
        doorway.point == start || has_alternatives && doorways.iter().any(is_nearer)
    };
    let ends = doorways.iter().filter(|it| !is_redundant(it)).map(|it| (it.point, it.destination > Destination::Minor));
    let (mut tree, mut paths) = (None, Vec::<DirectPath>::new());
    for (mut end, is_main) in ends.chain(find_work_position(layout, rooms).map(|point| (point, true))) {
        let tree = tree.get_or_insert_with(|| WalkTree::new(layout, rooms, start));
        let mut next = tree.find_last_node(end);
        while let Some(index) = next {
            let (point, _, previous) = tree.nodes[index];
            match paths.iter_mut().find(|path| path.segment == [point, end]) {
                Some(shared) => shared.is_main |= is_main,
                None => paths.push(DirectPath { segment: [point, end], is_main }),
            }
            (end, next) = (point, (index > 0).then_some(previous));
        }
    }
    paths
}
