//! Proposes sockets, switches and a ceiling light from a room's furniture and doors.

use alcove_scene::{
    Accessibility, Home, Id, Item, Kind, Mm, ModuleKind, OpeningKind, RoomType, WallKind, normalize_angle,
};
use glam::DVec2;

use super::island_sockets::{place_appliance_socket, place_end_socket};
use crate::{
    Layout, PlacedItem, Plan,
    checks::{
        is_valid_pose,
        sockets::{MAX_CORD_MM, is_hidden_by, needs_socket},
    },
    layout::mounting::{compute_bottom, compute_bottom_under_slope},
    plan::{OpeningShape, RoomShape, WallRun},
    primitives::polygon::find_closest_on_segment,
};

/// Heights of undersides in mm, which put the center of an 85 mm plate at a round height for the electrician.
/// Approved Document M keeps sockets and switches between 450 and 1200.
const LOW_SOCKET_MM: Mm = 258;
const ACCESSIBLE_SOCKET_MM: Mm = 458;
const BEDSIDE_SOCKET_MM: Mm = 708;
const SWITCH_MM: Mm = 1058;
const ABOVE_WORKTOP_MM: Mm = 158;
/// From a point's center to a corner or a jamb.
const EDGE_MARGIN_MM: f64 = 150.0;
/// From a socket's center to a sink or a hob.
const SINK_MARGIN_MM: f64 = 300.0;
const WORKTOP_SPACING_MM: f64 = 1100.0;
/// How far from the middle of a fitted appliance its socket may be, and how far it keeps from other points.
const APPLIANCE_REACH_MM: f64 = 300.0;
const MIN_POINT_SPACING_MM: f64 = 120.0;
const SEARCH_STEP_MM: f64 = 25.0;
/// A switch within this many mm of a door's jamb belongs to that door.
const SWITCH_REACH_MM: f64 = 700.0;

/// A position that wants a socket or a switch near it.
struct PointRequest {
    kind: Kind,
    name: &'static str,
    near: DVec2,
    bottom: Mm,
    /// An existing point within this many mm is enough, and a new one may be this far away.
    reach: f64,
    /// Whether it supplies an appliance, so that it belongs low down, behind the kitchen's units.
    is_for_appliance: bool,
}

impl PointRequest {
    fn from_switch(near: DVec2, reach: f64) -> Self {
        Self { kind: Kind::Switch, name: "Switch", near, bottom: SWITCH_MM, reach, is_for_appliance: false }
    }

    fn from_socket(name: &'static str, near: DVec2, bottom: Mm, reach: f64) -> Self {
        Self { kind: Kind::Socket, name, near, bottom, reach, is_for_appliance: false }
    }
}

fn get_purpose(layout: &Layout, room: &str) -> RoomType {
    layout.building().rooms.get(room).map(|room| room.purpose).unwrap_or_default()
}

/// Whether the room's switch is outside it, as wiring rules or its size require.
fn is_switched_from_outside(purpose: RoomType) -> bool {
    matches!(purpose, RoomType::Bathroom | RoomType::Storage | RoomType::Balcony | RoomType::Shaft)
}

fn request_switch(layout: &Layout, room: &RoomShape, door: &OpeningShape) -> Option<PointRequest> {
    let other = door.rooms.iter().flatten().find(|id| **id != room.id).map(|id| get_purpose(layout, id));
    let is_other_rooms_door =
        get_purpose(layout, &room.id) == RoomType::Hall && other.is_some_and(|it| !is_switched_from_outside(it));
    if door.kind == OpeningKind::Window || is_other_rooms_door || other == Some(RoomType::Shaft) {
        return None;
    }
    let (run, gap) = room.find_opening_run(&door.id)?;
    let jambs = [gap.from - EDGE_MARGIN_MM, gap.to + EDGE_MARGIN_MM].map(|along| run.get_point_at(along));
    let is_first_at_handle = match door.leaves[..] {
        [leaf] => jambs[0].distance(leaf.hinge) > jambs[1].distance(leaf.hinge),
        _ => gap.from > run.get_length() - gap.to,
    };
    let near = jambs[usize::from(!is_first_at_handle)];
    Some(PointRequest::from_switch(near, SWITCH_REACH_MM))
}

/// The positions along a kitchen run's back, and at its ends, that are over worktop and clear of the sink and the hob.
fn list_worktop_positions(item: &Item) -> Vec<DVec2> {
    let modules: Vec<_> = item.shape.kitchen.iter().flat_map(|run| run.iter_offsets()).collect();
    let is_clear = |along: f64| {
        modules.iter().all(|(from, module)| {
            let margin = match module.kind {
                kind if kind.is_hob() || kind == ModuleKind::Sink => SINK_MARGIN_MM,
                kind if kind.has_worktop() => return true,
                _ => EDGE_MARGIN_MM,
            };
            along <= f64::from(*from) - margin || along >= f64::from(from + module.width) + margin
        })
    };
    let (width, mut positions, mut along) = (f64::from(item.size.width), Vec::new(), EDGE_MARGIN_MM);
    while along <= width - EDGE_MARGIN_MM {
        if is_clear(along) {
            positions.push(item.to_plan(DVec2::new(along - width / 2.0, -f64::from(item.size.depth) / 2.0)));
        }
        along += if is_clear(along) { WORKTOP_SPACING_MM } else { SEARCH_STEP_MM };
    }
    // An end may stand against a side wall, which is the only wall left where a window is behind the run.
    let ends = [(-0.5, 0.0), (0.5, width)].into_iter().filter(|(_, along)| is_clear(*along));
    positions.extend(ends.map(|(side, _)| item.to_plan(DVec2::new(side * width, 0.0))));
    positions
}

fn needs_power(kind: ModuleKind) -> bool {
    use ModuleKind::*;
    matches!(kind, Hob | Cooker | Oven | Dishwasher | Washer | Fridge | LowFridge)
}

fn request_sockets(item: &Item, low: Mm) -> Vec<PointRequest> {
    let request = PointRequest::from_socket;
    let request_for_appliance =
        |near, reach| PointRequest { is_for_appliance: true, ..request("Appliance socket", near, low, reach) };
    let at_back = |along: f64| item.to_plan(DVec2::new(along, -f64::from(item.size.depth) / 2.0));
    let beside = [-1.0, 1.0].map(|side| at_back(side * (f64::from(item.size.width) / 2.0 + 200.0)));
    match item.kind {
        Kind::Bed => beside.map(|near| request("Bedside socket", near, BEDSIDE_SOCKET_MM, 300.0)).into(),
        Kind::Tv | Kind::TvBench => vec![request("TV socket", at_back(0.0), low, 600.0)],
        Kind::Desk => vec![request("Desk socket", at_back(0.0), low, 1000.0)],
        Kind::Sofa => vec![request("Socket", beside[0], low, 1200.0)],
        Kind::Fridge | Kind::Washer => vec![request_for_appliance(at_back(0.0), 600.0)],
        Kind::Kitchen => {
            let positions = list_worktop_positions(item).into_iter();
            let bottom = item.get_top() + ABOVE_WORKTOP_MM;
            let modules = item.shape.kitchen.iter().flat_map(|run| run.iter_offsets());
            let appliances = modules.filter(|(_, module)| needs_power(module.kind)).map(|(from, module)| {
                let near = at_back(f64::from(from + module.width / 2 - item.size.width / 2));
                request_for_appliance(near, APPLIANCE_REACH_MM)
            });
            positions.map(|near| request("Worktop socket", near, bottom, 120.0)).chain(appliances).collect()
        }
        kind if needs_socket(kind) => vec![request("Lamp socket", item.at.to_vec2(), low, MAX_CORD_MM)],
        _ => Vec::new(),
    }
}

fn mount_on_run(layout: &Layout, room: &RoomShape, run: &WallRun, along: f64, request: &PointRequest) -> Item {
    let item = Item::new(request.kind, room.level.clone());
    Item {
        name: request.name.into(),
        at: (run.get_point_at(along) + run.get_inward_normal() * f64::from(item.size.depth) / 2.0).into(),
        angle: normalize_angle(run.get_direction().to_angle().to_degrees()),
        bottom: request.bottom,
        host: layout.find_wall_at(run, run.get_point_at(along)),
        ..item
    }
}

/// The nearest position on a wall that is clear of openings, furniture and the other `points`.
fn place_point(layout: &Layout, room: &RoomShape, request: &PointRequest, points: &[Item]) -> Option<Item> {
    let top = request.bottom + request.kind.get_default_size().height;
    let mut best: Option<(f64, Item)> = None;
    for run in room.runs.iter().filter(|run| run.kind == WallKind::Solid) {
        let projection = (request.near - run.start).dot(run.get_direction());
        let step_count = (request.reach / SEARCH_STEP_MM) as i32;
        for along in
            (0..=step_count).flat_map(|step| [step, -step]).map(|step| projection + f64::from(step) * SEARCH_STEP_MM)
        {
            let position = run.get_point_at(along);
            let distance = position.distance(request.near);
            if distance > best.as_ref().map_or(request.reach, |best| best.0) {
                break;
            }
            let is_in_opening = run.openings.iter().any(|gap| {
                let margin = EDGE_MARGIN_MM - 1.0;
                let opening = layout.plan().get_opening(&gap.id);
                gap.from - margin < along && along < gap.to + margin && opening.is_some_and(|it| it.sill < top + 50)
            });
            if is_in_opening
                || along.min(run.get_length() - along) < EDGE_MARGIN_MM / 2.0
                || room.get_ceiling_height(position) < top.into()
                || points.iter().any(|other| {
                    let distance = other.at.to_vec2().distance(position);
                    distance < MIN_POINT_SPACING_MM && other.bottom == request.bottom
                        || distance < APPLIANCE_REACH_MM && request.is_for_appliance
                })
            {
                continue;
            }
            let point = mount_on_run(layout, room, run, along, request);
            let mut covers = layout.iter_items_in_room(&room.id).filter(|placed| is_hidden_by(&point, placed));
            if covers.all(|cover| cover.item.kind == Kind::Kitchen && request.is_for_appliance) {
                best = Some((distance, point));
                break;
            }
        }
    }
    best.map(|(_, point)| point)
}

/// The sockets that `island` lacks among `points`: one for its worktop, and one at height `low` for each appliance.
fn propose_island_sockets(
    layout: &Layout,
    room: &RoomShape,
    island: &PlacedItem,
    low: Mm,
    points: &[Item],
) -> Vec<Item> {
    let appliances = request_sockets(&island.item, low).into_iter().filter(|request| request.is_for_appliance);
    let sockets = appliances.map(|request| place_appliance_socket(island, request.name, request.near, low));
    let is_missing = |socket: &Item| {
        !points.iter().any(|point| {
            point.kind == Kind::Socket
                && (point.bottom <= ACCESSIBLE_SOCKET_MM) == (socket.bottom <= ACCESSIBLE_SOCKET_MM)
                && point.at.to_vec2().distance(socket.at.to_vec2()) <= APPLIANCE_REACH_MM + MIN_POINT_SPACING_MM
        })
    };
    sockets.chain(place_end_socket(layout, room, island)).filter(is_missing).collect()
}

/// The points and the ceiling `light` that `room` lacks. A bathroom gets no socket, since wiring rules there differ by country.
pub fn propose_electrical(layout: &Layout, room: &RoomShape, light: Item) -> Vec<Item> {
    let purpose = get_purpose(layout, &room.id);
    let items: Vec<&Item> = layout.iter_items_in_room(&room.id).map(|placed| &placed.item).collect();
    let low = if layout.settings().accessibility == Accessibility::Off { LOW_SOCKET_MM } else { ACCESSIBLE_SOCKET_MM };
    let mut requests = Vec::new();
    if !is_switched_from_outside(purpose) {
        let doors = layout.plan().iter_room_openings(&room.id);
        requests.extend(doors.filter_map(|door| request_switch(layout, room, door)));
        if requests.is_empty() {
            // A landing or a part of an open plan has no door of its own.
            let divider = room.runs.iter().find(|run| run.kind == WallKind::Divider);
            let (near, reach) = (divider.map_or(room.center, |run| run.start), room.bounds().get_size().length());
            requests.push(PointRequest::from_switch(near, reach));
        }
        // Lamps come last, so that they share the other sockets.
        let (lamps, others): (Vec<&Item>, Vec<&Item>) = items.iter().partition(|item| item.kind.is_lamp());
        requests.extend(others.into_iter().chain(lamps).flat_map(|item| request_sockets(item, low)));
        let reach = room.bounds().get_size().length() / 2.0;
        requests.push(PointRequest::from_socket("Socket", room.center, low, reach));
    }

    let mut points: Vec<Item> =
        items.iter().filter(|item| item.kind.is_electrical_point()).map(|&it| it.clone()).collect();
    let existing_count = points.len();
    for request in &requests {
        let is_served = points.iter().any(|point| {
            point.kind == request.kind
                && (point.bottom <= ACCESSIBLE_SOCKET_MM || !request.is_for_appliance)
                && point.at.to_vec2().distance(request.near) <= request.reach + MIN_POINT_SPACING_MM / 4.0
        });
        if !is_served {
            points.extend(place_point(layout, room, request, &points));
        }
    }
    let is_island = |it: &&PlacedItem| it.item.kind == Kind::Kitchen && room.find_run_behind(&it.item).is_none();
    for island in layout.iter_items_in_room(&room.id).filter(is_island).filter(|_| !is_switched_from_outside(purpose)) {
        points.extend(propose_island_sockets(layout, room, island, low, &points));
    }
    let mut proposed = points.split_off(existing_count);
    if !matches!(purpose, RoomType::Balcony | RoomType::Shaft)
        && !items.iter().any(|item| item.kind.is_ceiling_mounted())
    {
        let light = Item { at: room.center.into(), ..light };
        let light = Item { bottom: compute_bottom(room, &light), ..light };
        let light = Item { bottom: compute_bottom_under_slope(room, &light), ..light };
        proposed.extend(is_valid_pose(layout, &layout.build_placed_item("".into(), light.clone())).then_some(light));
    }
    proposed
}

/// The room whose lights `switch` controls: its own, unless its nearest door leads to a room that has `lights` and is
/// switched from outside.
fn find_switched_room<'a>(home: &Home, plan: &'a Plan, switch: &Item, lights: &[(&Id, &Item)]) -> Option<&'a Id> {
    let (own, at) = (&plan.find_item_room(switch)?.id, switch.at.to_vec2());
    let get_distance = |door: &OpeningShape| find_closest_on_segment(door.ends, at).distance(at) - door.thickness / 2.0;
    let doors = plan.iter_room_openings(own).filter(|opening| opening.kind != OpeningKind::Window);
    let nearest = doors.min_by(|a, b| get_distance(a).total_cmp(&get_distance(b)));
    let rooms = nearest.filter(|door| get_distance(door) <= SWITCH_REACH_MM + EDGE_MARGIN_MM).map(|door| &door.rooms);
    let is_served = |id: &&Id| {
        home.rooms.get(id).is_some_and(|room| is_switched_from_outside(room.purpose))
            && lights.iter().any(|(room, _)| room == id)
    };
    rooms.into_iter().flatten().flatten().find(is_served).or(Some(own))
}

/// The wiring of the lights on `level`, as pairs of items. Each switch joins the nearest light that it controls, and the
/// lights of a switched room are joined by their shortest tree.
pub fn list_switch_links<'a>(home: &'a Home, plan: &Plan, level: &Id) -> Vec<[&'a Item; 2]> {
    let items = || home.items.values().filter(|item| item.level == *level);
    let lights = items().filter(|item| item.kind.is_ceiling_mounted() || item.kind == Kind::WallLight);
    let lights: Vec<_> = lights.filter_map(|light| Some((&plan.find_item_room(light)?.id, light))).collect();
    let switches = items().filter(|item| item.kind == Kind::Switch);
    let switches: Vec<_> = switches.filter_map(|it| Some((find_switched_room(home, plan, it, &lights)?, it))).collect();
    let find_shortest = |sources: &[&'a Item], targets: &[&'a Item]| {
        let pairs = sources.iter().flat_map(|from| targets.iter().enumerate().map(|(index, to)| (index, [*from, *to])));
        pairs.min_by_key(|(_, [from, to])| from.at.to_vec2().distance(to.at.to_vec2()) as u64)
    };
    let mut links = Vec::new();
    for room in &plan.rooms {
        let filter_room = |points: &[(&Id, &'a Item)]| -> Vec<&'a Item> {
            points.iter().filter(|(id, _)| **id == room.id).map(|(_, item)| *item).collect()
        };
        let (mut unlinked, mut linked) = (filter_room(&lights), Vec::new());
        let first_link = links.len();
        links.extend(filter_room(&switches).iter().filter_map(|it| Some(find_shortest(&[it], &unlinked)?.1)));
        linked.extend(links.get(first_link).map(|[_, light]: &[&Item; 2]| *light));
        while let Some((index, [from, to])) = find_shortest(&linked, &unlinked) {
            linked.push(unlinked.swap_remove(index));
            links.extend((!std::ptr::eq(from, to)).then_some([from, to]));
        }
    }
    links
}
