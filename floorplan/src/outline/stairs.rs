//! Joins flights drawn as separate rectangles into one staircase, and detects turning and spiral stairs.

use alcove_geometry::{
    Plan,
    plan::stairs::{SPIRAL_STYLE, TURNING_LEFT_STYLE, TURNING_RIGHT_STYLE},
    primitives::{
        footprint::{compute_footprint, compute_local_footprint},
        polygon::Bounds,
    },
};
use alcove_scene::{Home, Id, Item, Kind, Mm, ShapeForm, normalize_angle, round_to_mm};
use glam::DVec2;

/// Flights closer than this belong to one staircase.
const MAX_FLIGHT_GAP_MM: f64 = 120.0;
/// Applies to both width and depth.
const MIN_SPIRAL_WIDTH_MM: Mm = 1400;
/// Bounds the pairwise search. Further flights are left as drawn.
const MAX_FLIGHTS: usize = 100;

fn get_flight_length(flight: &Item) -> Mm {
    flight.size.width.max(flight.size.depth)
}

fn is_square(flight: &Item) -> bool {
    get_flight_length(flight) * 3 < flight.size.width.min(flight.size.depth) * 4
}

fn is_adjacent(one: &Item, two: &Item) -> bool {
    let other = Bounds::from_points(compute_footprint(two).into_iter().map(|at| one.to_local(at)));
    one.level == two.level && Bounds::from_points(compute_local_footprint(one)).is_near(&other, MAX_FLIGHT_GAP_MM)
}

/// Rotates `flight` within its footprint so that its bottom step is nearest `point`. A near tie keeps the current
/// angle.
fn orient_flight(flight: &mut Item, point: DVec2) {
    let (towards, is_long_across) = (flight.to_local(point), flight.size.width > flight.size.depth);
    let directions = [(0, towards.y + 200.0), (1, -towards.x), (2, -towards.y), (3, towards.x)].into_iter();
    let directions = directions.filter(|(turns, _)| is_square(flight) || (turns % 2 == 1) == is_long_across);
    let turns = directions.max_by(|a, b| a.1.total_cmp(&b.1)).map_or(0, |(turns, _)| turns);
    flight.angle = normalize_angle(flight.angle + 90.0 * f64::from(turns));
    if turns % 2 == 1 {
        std::mem::swap(&mut flight.size.width, &mut flight.size.depth);
    }
}

fn list_rectangular_flights(home: &Home) -> Vec<(Id, Item)> {
    let is_box = |item: &Item| item.shape.outline.is_empty() && item.shape.form == ShapeForm::Straight;
    let flights = home.items.iter().filter(|(_, item)| item.kind == Kind::Stairs && is_box(item));
    flights.take(MAX_FLIGHTS).map(|(id, item)| (id.clone(), item.clone())).collect()
}

/// The index in `remaining` of what continues `flight`: the nearest adjacent turn, or else the nearest adjacent flight.
fn find_next_flight(flight: &Item, remaining: &[(Id, Item)]) -> Option<usize> {
    let adjacent = remaining.iter().map(|(_, other)| other).enumerate().filter(|(_, other)| is_adjacent(flight, other));
    let rank = |other: &Item| (!is_square(other), round_to_mm(other.at.to_vec2().distance(flight.at.to_vec2())));
    adjacent.min_by_key(|(_, other)| rank(other)).map(|(index, _)| index)
}

/// Distributes one rise over each chain of adjacent flights, starting from the longer end. Only flights in
/// `unspecified_ids`, which have no stated angle or height, are changed.
pub(super) fn join_flights(home: &mut Home, unspecified_ids: &[Id]) {
    let mut remaining = list_rectangular_flights(home);
    remaining.retain(|(id, _)| unspecified_ids.contains(id));
    let rank_start = |remaining: &[(Id, Item)], flight: &Item| {
        (remaining.iter().filter(|(_, other)| is_adjacent(flight, other)).count() <= 2, get_flight_length(flight))
    };
    while let Some(first) = (0..remaining.len()).max_by_key(|index| rank_start(&remaining, &remaining[*index].1)) {
        let mut chain = vec![remaining.remove(first)];
        while let Some(next) = find_next_flight(&chain[chain.len() - 1].1, &remaining) {
            chain.push(remaining.remove(next));
        }
        let [(_, first), (_, second), ..] = &chain[..] else { continue };
        let slope =
            f64::from(first.size.height) / chain.iter().map(|(_, it)| f64::from(get_flight_length(it))).sum::<f64>();
        let (mut foot, mut climbed) = (first.at.to_vec2() * 2.0 - second.at.to_vec2(), 0.0);
        for (id, mut flight) in chain {
            orient_flight(&mut flight, foot);
            flight.bottom = round_to_mm(climbed * slope);
            climbed += f64::from(get_flight_length(&flight));
            flight.size.height = (round_to_mm(climbed * slope) - flight.bottom).max(1);
            foot = flight.to_plan(DVec2::NEG_Y * f64::from(flight.size.depth) / 2.0);
            home.items.insert(id, flight);
        }
    }
}

/// Makes a square flight within a staircase a turn, and a large square one that is too steep to be straight a spiral.
pub(super) fn assign_stair_styles(home: &mut Home, plan: &Plan) {
    let flights = list_rectangular_flights(home);
    for (id, flight) in flights.iter().filter(|(_, flight)| is_square(flight)) {
        let mut joined = flights.iter().map(|(_, other)| other).filter(|other| is_adjacent(flight, other));
        let above = joined.clone().find(|other| other.bottom == flight.get_top());
        let style = if let Some(above) = above.filter(|above| flight.bottom > 0 || above.angle != flight.angle) {
            let exit_direction = flight.to_local(above.to_plan(DVec2::Y * f64::from(above.size.depth) / 2.0));
            (exit_direction.x.abs() > exit_direction.y.abs()).then_some(if exit_direction.x < 0.0 {
                TURNING_LEFT_STYLE
            } else {
                TURNING_RIGHT_STYLE
            })
        } else if joined.any(|other| other.get_top() == flight.bottom) {
            let left = flight.to_plan(DVec2::NEG_X * (f64::from(flight.size.width) / 2.0 + 400.0));
            let is_open = plan.find_room_at(&flight.level, left).map(|room| &room.id)
                == plan.find_item_room(flight).map(|it| &it.id);
            Some(if is_open { TURNING_LEFT_STYLE } else { TURNING_RIGHT_STYLE })
        } else {
            let fits_spiral = flight.size.width.min(flight.size.depth) >= MIN_SPIRAL_WIDTH_MM;
            (fits_spiral && flight.size.height > flight.size.depth).then_some(SPIRAL_STYLE)
        };
        home.items.get_mut(id).into_iter().zip(style).for_each(|(flight, style)| flight.shape.style = style);
    }
}
