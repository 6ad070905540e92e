//! Planning and editing a kitchen.

mod edit_kitchen;
mod plan_kitchen;

use alcove_geometry::{Plan, kitchen::list_parts};
use alcove_scene::{Home, Id, Item, PartsList, Units};

fn list_kitchen_parts(home: &Home, plan: &Plan, run_ids: &[Id], units: Units) -> PartsList {
    let runs: Vec<&Item> = run_ids.iter().filter_map(|id| home.items.get(id)).collect();
    list_parts(&runs, plan, units, &home.settings)
}
