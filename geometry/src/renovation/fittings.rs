//! The cabinets, appliances and sanitary ware that a renovation buys, from the planners' own parts lists.

use alcove_scene::{
    Id, Item, Kind, Part, PartsList, Units,
    quantities::{FittingLine, Fittings},
};

use super::{
    Baseline,
    structure::{BuildingDifference, has_same_direction},
};
use crate::{
    Plan,
    kitchen::{add_cabinets_and_appliances, compute_run_fittings},
};

/// A kitchen run with more new modules than this is bought whole.
const MAX_EDITED_MODULES: usize = 2;
/// How far a run's center moves when that many wide modules are added at one end.
const MAX_EDITED_SHIFT_MM: f64 = 900.0;

/// Whether `item` is `old` moved or altered. The kitchen planner keeps a run's id when it replaces all of its modules.
pub(super) fn is_edit_of(item: &Item, old: &Item) -> bool {
    let list_modules = |item: &Item| -> Vec<_> {
        item.shape.kitchen.iter().flat_map(|run| &run.modules).map(|module| (module.kind, module.width)).collect()
    };
    let (mut added, old_modules) = (list_modules(item), list_modules(old));
    for module in &old_modules {
        if let Some(index) = added.iter().position(|other| other == module) {
            added.swap_remove(index);
        }
    }
    // A run in another pose with other modules is a new kitchen, even if most of its kinds are the same.
    let is_in_place =
        item.at.to_vec2().distance(old.at.to_vec2()) <= MAX_EDITED_SHIFT_MM && has_same_direction(item, old);
    let max_added_count = if is_in_place { MAX_EDITED_MODULES.min(old_modules.len() / 2) } else { 0 };
    item.kind == old.kind && added.len() <= max_added_count
}

fn list_item_parts(items: &[&Item], plan: &Plan, units: Units) -> Vec<Part> {
    let filter_kind = |kind| items.iter().copied().filter(|item| item.kind == kind).collect::<Vec<_>>();
    let mut list = PartsList::default();
    add_cabinets_and_appliances(&mut list, &compute_run_fittings(&filter_kind(Kind::Kitchen), plan), units);
    list.parts.extend(PartsList::from_storage(&filter_kind(Kind::BuiltInWardrobe), units).parts);
    items.iter().for_each(|item| list.add_bathroom_item(item, units));
    list.parts
}

/// The parts of the fixtures that `added` lists, by room. A fixture that was only moved or altered reuses the parts
/// that it had in `baseline`. Products are left out, because the cart prices them, and worktops, which are materials.
pub(super) fn list_fittings(plan: &Plan, baseline: &Baseline, added: &BuildingDifference, units: Units) -> Fittings {
    let is_bought = |(_, item): &(&Id, &Item)| item.kind.is_fixture() && !item.owned && item.product.is_none();
    let bought = added.fixtures.iter().copied().filter(is_bought);
    let bought: Vec<_> = bought.filter_map(|(id, item)| Some((&plan.find_item_room(item)?.id, id, item))).collect();
    let mut fittings = Fittings::default();
    for room in &plan.rooms {
        let in_room = bought.iter().filter(|(room_id, ..)| **room_id == room.id);
        let old_items =
            in_room.clone().filter_map(|(_, id, item)| baseline.home.items.get(id).filter(|old| is_edit_of(item, old)));
        let old_parts = list_item_parts(&old_items.collect::<Vec<_>>(), &baseline.plan, units);
        for part in list_item_parts(&in_room.map(|(.., item)| *item).collect::<Vec<_>>(), plan, units) {
            let same_parts =
                old_parts.iter().filter(|old| (&old.name, &old.unit_price) == (&part.name, &part.unit_price));
            let reused_count = part.quantity.min(same_parts.map(|old| old.quantity).sum());
            if reused_count > 0 {
                fittings.reused.push(Part { quantity: reused_count, ..part.clone() });
            }
            if reused_count < part.quantity {
                let part = Part { quantity: part.quantity - reused_count, ..part };
                fittings.bought.push(FittingLine { room: Some(room.id.clone()), part });
            }
        }
    }
    fittings
}
