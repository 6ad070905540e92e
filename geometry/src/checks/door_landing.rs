//! Rule: clearance in front of a door.

use alcove_scene::{Kind, OpeningKind, RoomType};

use super::{CheckContext, Conflict, ConflictCause, ConflictKind, Severity, front::PERSON_WIDTH_MM};
use crate::{
    layout::{
        PlacedItem,
        context::{RoomOpening, get_limit_distance},
    },
    primitives::strip::EdgeStrip,
};

fn check_door_landing(context: &CheckContext, door: &RoomOpening) -> Option<Conflict> {
    let opens_into_room = door.shape.leaves.iter().any(|leaf| door.strip.to_local(leaf.open).y > 0.0);
    let clearance = if opens_into_room { context.profile.door_pull_side } else { context.profile.door_push_side };
    let (strip, width) =
        (EdgeStrip { depth: clearance.comfortable, ..door.strip }, PERSON_WIDTH_MM.min(door.strip.width * 0.8));
    let limit = context.find_clearance_limit(strip, width, |placed| placed.item.kind != Kind::Stairs)?;
    let conflict = context.check_clearance(limit, clearance, |severity, conflicts, requirement| {
        let name = context.layout.describe_opening(door.shape);
        let detail = format!("{} {conflicts} to stand in at {name}; {requirement}.", limit.format_subject());
        Conflict::from_subject(&door.shape.id, Some(door.room.clone()), ConflictKind::DoorLanding, severity, &detail)
            .with_key_suffix(door.room)
    })?;
    if conflict.cause == ConflictCause::Furniture {
        let is_built = |placed: &PlacedItem| placed.item.kind.is_fixture() && placed.item.kind != Kind::Stairs;
        return (get_limit_distance(context.find_clearance_limit(strip, width, is_built)) > limit.gap.distance)
            .then_some(conflict);
    }
    // A cupboard or a French balcony is not entered, so it needs no landing.
    let purpose = context.get_purpose(door.room);
    let is_entered = !(purpose.is_ancillary() || matches!(purpose, RoomType::Balcony | RoomType::Unknown));
    (conflict.is_reportable() && is_entered).then_some(conflict)
}

pub(super) fn check_door_landings(context: &CheckContext, conflicts: &mut Vec<Conflict>) {
    for door in context.iter_doorways() {
        if door.shape.kind != OpeningKind::Opening {
            conflicts.extend(check_door_landing(context, &door));
        } else if context.iter_doorways().count() == 1 {
            // A plain opening needs no landing. But if it is the only doorway, no route rule sees it blocked.
            let is_blocked = |it: &Conflict| it.cause == ConflictCause::Furniture && it.severity == Severity::Warning;
            conflicts.extend(check_door_landing(context, &door).filter(is_blocked));
        }
    }
}
