//! Kitchens: planning, editing and pricing runs of modules.
//!
//! `footprints` proposes where runs stand, and `assignment` chooses the modules of any set of runs. `planner` combines
//! the two, and `conversion` applies the second to the footprints of an import or an older document.

mod assignment;
mod completion;
mod conversion;
mod costs;
pub mod editing;
mod essentials;
mod footprints;
mod islands;
mod outlines;
mod parts;
mod planner;
mod reasons;
mod sections;
pub mod sizes;
mod wall_spans;
mod worktops;

pub use completion::complete_kitchens;
pub use conversion::{
    ConvertedItems, convert_document, convert_kitchens, convert_saved_layout, list_conversions, normalize_runs,
};
pub use essentials::{list_kitchen_runs, list_missing_essentials};
pub use footprints::KitchenShape;
pub use parts::list_parts;
pub(crate) use parts::{add_cabinets_and_appliances, compute_run_fittings};
pub use planner::{KitchenLayout, KitchenLayouts, KitchenOptions, plan_kitchen};
pub use worktops::{get_worktop_spec, measure_worktop};

pub use crate::layout::kitchen_run::*;
