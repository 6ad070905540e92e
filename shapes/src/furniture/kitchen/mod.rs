//! Kitchen runs and appliances.

mod appliances;
mod base_units;
mod doors;
pub(crate) mod fronts;
mod wall_units;

pub use appliances::{build_cooker, build_fridge, build_washer};
pub use base_units::build_run;
pub use wall_units::build_wall_units;
