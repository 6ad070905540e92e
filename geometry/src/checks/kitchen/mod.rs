//! Rules for kitchens. `docs/kitchens.md` gives the source of each figure.

mod access;
mod cabinets;
mod open_fronts;
mod workflow;

pub(super) use access::check_kitchen_access;
use alcove_scene::{Item, ModuleKind, RunFitting};
pub(super) use cabinets::check_cabinets;
pub use open_fronts::OpenFront;
pub(super) use open_fronts::check_open_fronts;
pub(super) use workflow::check_workflow;

use super::{CheckContext, Conflict, ConflictKind, ConflictMark, Severity};
use crate::layout::{
    PlacedItem,
    kitchen_run::{PlacedModule, compute_fitting, get_run, list_placed_modules},
};

/// NKBA: the shortest and the longest leg of the work triangle, and its perimeter.
pub const TRIANGLE_LEG_MM: [f64; 2] = [1220.0, 2740.0];
const MAX_TRIANGLE_PERIMETER_MM: f64 = 7920.0;
/// NKBA: the worktop on one side and on the other.
pub const SINK_LANDING_MM: [f64; 2] = [610.0, 457.0];
pub const HOB_LANDING_MM: [f64; 2] = [381.0, 305.0];
pub const FRIDGE_LANDING_MM: f64 = 381.0;
/// NKBA: from the dishwasher's edge to the sink's.
pub const DISHWASHER_REACH_MM: f64 = 914.0;
/// With less worktop than this on both sides, there is nowhere to put a pan down.
pub const MIN_LANDING_MM: f64 = 300.0;
/// The rule in the key of a conflict about a route through the work triangle.
pub const TRAFFIC_RULE: &str = "traffic";
/// From the hob to a wall, a tall cabinet or the end of the worktop.
pub const HOB_SIDE_GAP_MM: f64 = 150.0;

/// A module with the item that it belongs to.
#[derive(Clone, Copy)]
struct OwnedModule<'a> {
    owner: &'a PlacedItem,
    index: usize,
    module: PlacedModule,
}

impl OwnedModule<'_> {
    /// The noun phrase for messages, such as `the dishwasher`.
    fn get_label(&self) -> String {
        let noun = if self.module.kind == ModuleKind::Cooker { "Hob" } else { self.module.kind.get_label() };
        ["the ", &noun.to_ascii_lowercase()].concat()
    }

    /// A conflict of `rule` about this module, which it marks.
    fn create_conflict(&self, rule: &str, severity: Severity, detail: &str, shortfall: f64) -> Conflict {
        Conflict::from_item(self.owner, ConflictKind::Kitchen, severity, detail)
            .with_key_suffix(&format!("{rule}-{}", self.index + 1))
            .with_severity_suffix()
            .with_shortfall(shortfall)
            .with_mark(ConflictMark::Area(self.module.strip.to_ring().into()))
    }
}

fn list_modules<'a>(context: &CheckContext<'a>) -> Vec<OwnedModule<'a>> {
    let mut modules = Vec::new();
    for owner in context.iter_items().filter(|placed| placed.item.kind.is_fixture()) {
        for (index, module) in list_placed_modules(&owner.item).into_iter().enumerate() {
            modules.push(OwnedModule { owner, index, module });
        }
    }
    modules
}

fn list_runs<'a>(context: &CheckContext<'a>) -> Vec<&'a Item> {
    context.iter_items().map(|placed| &placed.item).filter(|item| get_run(item).is_some()).collect()
}

fn get_fitting(context: &CheckContext, item: &Item) -> RunFitting {
    compute_fitting(item, &list_runs(context), context.layout.plan())
}
