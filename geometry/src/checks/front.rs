//! Rule: clearance in front of storage, seating and desks.

use alcove_scene::{Item, Kind, StorageDoors};

use super::{CheckContext, ClearanceProfile, ClearanceThresholds, Conflict, ConflictKind};
use crate::{
    labels::format_definite_name,
    layout::PlacedItem,
    primitives::{
        footprint::get_l_shape,
        strip::{EdgeStrip, ItemSide},
    },
};

const LEGROOM_CLEARANCE: ClearanceThresholds = ClearanceThresholds::new(250.0, 250.0);
const SHELF_CLEARANCE: ClearanceThresholds = ClearanceThresholds::new(300.0, 600.0);
/// Width in mm that one person occupies.
pub(super) const PERSON_WIDTH_MM: f64 = 600.0;
/// An obstacle may overlap the front by this many mm without blocking doors or drawers.
const FRAME_ALLOWANCE_MM: f64 = 60.0;
/// The fraction of a cupboard's front that must be clear if no door swings out from it.
const REACHED_FRONT_FRACTION: f64 = 0.7;

/// The floor area in front of `item`. For an L shape it is the area inside the L.
pub(super) fn get_front_strip(item: &Item, depth: f64) -> EdgeStrip {
    let whole = EdgeStrip::from_item_side(item, ItemSide::Front, depth);
    let Some(l_shape) = get_l_shape(item) else { return whole };
    let back = EdgeStrip { origin: whole.to_plan(0.0, l_shape.back_depth - f64::from(item.size.depth)), ..whole };
    let from = if l_shape.side < 0.0 { l_shape.return_width } else { 0.0 };
    back.slice_width(from, from + whole.width - l_shape.return_width)
}

/// The clearance in front of `item`, the width in mm that must be clear, and the purpose for the message.
pub(super) fn get_front_clearance(
    item: &Item,
    profile: &ClearanceProfile,
) -> Option<(ClearanceThresholds, f64, &'static str)> {
    let width = f64::from(item.size.width);
    match item.kind {
        Kind::Wardrobe | Kind::Chest | Kind::Sideboard => {
            Some((profile.storage, width - FRAME_ALLOWANCE_MM, "to open it"))
        }
        Kind::BuiltInWardrobe if item.shape.storage.doors == StorageDoors::Hinged => {
            Some((profile.storage, width - FRAME_ALLOWANCE_MM, "to open it"))
        }
        Kind::BuiltInWardrobe => Some((profile.storage, width * REACHED_FRONT_FRACTION, "to reach it")),
        Kind::BathroomCabinet if item.bottom == 0 => Some((profile.bathroom, width - FRAME_ALLOWANCE_MM, "to open it")),
        Kind::Shelf => Some((SHELF_CLEARANCE, width / 2.0, "to reach it")),
        Kind::Sofa | Kind::Armchair => Some((LEGROOM_CLEARANCE, PERSON_WIDTH_MM.min(width / 2.0), "to sit down")),
        Kind::Desk => Some((profile.seat, PERSON_WIDTH_MM, "for a chair")),
        _ => None,
    }
}

fn check_item_front(context: &CheckContext, placed: &PlacedItem) -> Option<Conflict> {
    let item = &placed.item;
    let (clearance, width, purpose) = get_front_clearance(item, context.profile)?;
    let is_associated = |other: &Item| match item.kind {
        Kind::Desk => other.kind.is_seat(),
        Kind::Sofa | Kind::Armchair => matches!(other.kind, Kind::Pouf | Kind::CoffeeTable),
        _ => false,
    };
    let is_obstacle =
        |other: &PlacedItem| other.id != placed.id && other.item.get_top() > item.bottom && !is_associated(&other.item);
    let limit = context.find_clearance_limit(get_front_strip(item, clearance.comfortable), width, is_obstacle)?;
    let conflict = context.check_clearance(limit, clearance, |severity, conflicts, requirement| {
        let (name, by) = (format_definite_name(&item.name), limit.format_subject());
        let detail = format!("{by} {conflicts} in front of {name} {purpose}; {requirement}.");
        Conflict::from_item(placed, ConflictKind::Clearance, severity, &detail)
    })?;
    conflict.is_reportable().then_some(conflict)
}

pub(super) fn check_item_fronts(context: &CheckContext, conflicts: &mut Vec<Conflict>) {
    conflicts.extend(context.iter_items().filter_map(|placed| check_item_front(context, placed)));
}
