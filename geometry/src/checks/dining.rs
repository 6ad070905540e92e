//! Rule: clearance behind the seats at a table.

use alcove_scene::Kind;

use super::{CheckContext, Conflict, ConflictKind, front::PERSON_WIDTH_MM};
use crate::{
    labels::format_definite_name,
    layout::{PlacedItem, context::get_limit_distance},
    primitives::{
        convex::{find_min_gap, project_points},
        strip::{EdgeStrip, ItemSide},
    },
};

/// Maximum gap in mm between a table and a seat that belongs to it.
const MAX_SEAT_GAP_MM: f64 = 300.0;

pub(crate) fn is_seat_at_table(seat: &PlacedItem, table: &PlacedItem) -> bool {
    let faces = || {
        seat.item.kind == Kind::Stool
            || seat.item.get_front_direction().dot(table.item.at.to_vec2() - seat.item.at.to_vec2()) > 0.0
    };
    seat.item.kind.is_seat()
        && table.item.kind.is_table()
        && seat.bounds.is_near(&table.bounds, MAX_SEAT_GAP_MM)
        && find_min_gap(&seat.parts, &table.parts).is_some_and(|gap| gap.distance <= MAX_SEAT_GAP_MM)
        && faces()
}

/// The floor area that `seat` needs to be pulled out, measured from the edge of `table`.
fn get_pull_out_strip(seat: &PlacedItem, table: &PlacedItem, depth: f64) -> EdgeStrip {
    let at = seat.item.at.to_vec2();
    let beyond = |item_side: &ItemSide| {
        (at - table.item.at.to_vec2()).dot(item_side.get_outward_normal(&table.item))
            - item_side.get_length_and_offset(&table.item).1
    };
    let nearest_side =
        ItemSide::ALL.into_iter().max_by(|a, b| beyond(a).total_cmp(&beyond(b))).unwrap_or(ItemSide::Front);
    let outward = if seat.item.kind == Kind::Stool {
        nearest_side.get_outward_normal(&table.item)
    } else {
        -seat.item.get_front_direction()
    };
    let edge = project_points(&table.outline, outward).1 - at.dot(outward);
    EdgeStrip::from_edge_midpoint(
        at + outward * edge.min(seat.item.size.depth.into()),
        outward,
        seat.item.size.width.into(),
        depth,
    )
}

fn check_table(context: &CheckContext, table: &PlacedItem) -> Option<Conflict> {
    let clearance = context.profile.seat;
    let is_obstacle = |other: &PlacedItem| other.id != table.id && !other.item.kind.is_seat();
    let mut seats = context.iter_items().filter(|seat| is_seat_at_table(seat, table)).peekable();
    let limit = if seats.peek().is_some() {
        let limits = seats
            .map(|seat| get_pull_out_strip(seat, table, clearance.comfortable))
            .map(|zone| context.find_clearance_limit(zone, zone.width * 0.8, is_obstacle));
        limits.min_by(|a, b| get_limit_distance(*a).total_cmp(&get_limit_distance(*b)))??
    } else {
        let sides = ItemSide::ALL.map(|item_side| {
            context.find_clearance_limit(
                EdgeStrip::from_item_side(&table.item, item_side, clearance.comfortable),
                PERSON_WIDTH_MM,
                is_obstacle,
            )
        });
        sides.into_iter().max_by(|a, b| get_limit_distance(*a).total_cmp(&get_limit_distance(*b)))??
    };
    context.check_clearance(limit, clearance, |severity, conflicts, requirement| {
        let (name, by) = (format_definite_name(&table.item.name), limit.obstacle.get_label());
        let detail = format!("there is {conflicts} between {name} and {by} to pull out a chair; {requirement}.");
        Conflict::from_item(table, ConflictKind::Clearance, severity, &detail)
    })
}

pub(super) fn check_tables(context: &CheckContext, conflicts: &mut Vec<Conflict>) {
    let tables = context.iter_items().filter(|placed| matches!(placed.item.kind, Kind::DiningTable | Kind::Table));
    conflicts.extend(tables.filter_map(|table| check_table(context, table)));
}
