//! Rule: lamps, desks and TVs have a socket near, and no cupboard covers a socket or a switch.

use alcove_scene::{Item, Kind};

use super::{CheckContext, Conflict, ConflictKind, Severity};
use crate::{labels::format_definite_name, layout::PlacedItem};

/// The distance in mm from an item's center that a power cord reaches.
pub(crate) const MAX_CORD_MM: f64 = 1800.0;
/// The distance in mm in front of a point that a plug or a hand needs.
const ACCESS_DEPTH_MM: f64 = 100.0;

pub(crate) fn needs_socket(kind: Kind) -> bool {
    matches!(kind, Kind::FloorLamp | Kind::TableLamp | Kind::Desk | Kind::Tv)
}

/// Whether `placed` is too heavy to move and stands in front of the socket or switch `point`.
pub(crate) fn is_hidden_by(point: &Item, placed: &PlacedItem) -> bool {
    use Kind::*;
    matches!(placed.item.kind, Wardrobe | BuiltInWardrobe | Chest | Sideboard | Shelf | TallCabinet | Kitchen | Piano)
        && (placed.item.bottom..placed.item.get_top()).contains(&point.bottom)
        && placed.contains(point.at.to_vec2() + point.get_front_direction() * ACCESS_DEPTH_MM)
}

pub(super) fn check_sockets(context: &CheckContext, conflicts: &mut Vec<Conflict>) {
    let mut sockets = Vec::new();
    for point in context.iter_items().filter(|placed| placed.item.kind.is_electrical_point()) {
        let is_cover = |placed: &&PlacedItem| !placed.item.kind.is_fixture() && is_hidden_by(&point.item, placed);
        if let Some(cover) = context.iter_items().find(is_cover) {
            let (name, point_name) = (format_definite_name(&cover.item.name), format_definite_name(&point.item.name));
            let detail = format!("{point_name} is behind {name}, where nobody can reach it.");
            conflicts.push(Conflict::from_item(point, ConflictKind::Socket, Severity::Hint, &detail).with_item(cover));
        }
        sockets.extend((point.item.kind == Kind::Socket).then_some(point.item.at.to_vec2()));
    }
    // Where no socket is drawn, their positions are unknown.
    for placed in context.iter_items().filter(|placed| needs_socket(placed.item.kind) && !sockets.is_empty()) {
        let distance = sockets.iter().map(|at| at.distance(placed.item.at.to_vec2())).fold(f64::INFINITY, f64::min);
        if distance > MAX_CORD_MM + ACCESS_DEPTH_MM {
            let (name, distance) = (format_definite_name(&placed.item.name), context.format_length(distance));
            let detail = format!("The nearest socket is {distance} from {name}, which needs an extension lead.");
            conflicts.push(Conflict::from_item(placed, ConflictKind::Socket, Severity::Hint, &detail));
        }
    }
}
