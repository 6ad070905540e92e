//! The shapes of a home's surroundings, which the sun study and the drawing share.
//!
//! Heights are millimeters above elevation 0, as a level's elevation is.

mod frame;
mod ground;
mod host;
pub mod placement;
#[cfg(not(target_arch = "wasm32"))]
pub mod presets;
mod roof;
mod shapes;
mod validation;

pub use frame::SiteFrame;
pub use ground::Ground;
pub use host::{HostBuilding, STOREY_HEIGHT_MM, find_exterior_face, is_garden, is_indoors};
pub use roof::Roof;
pub use shapes::{NeighborBuilding, Season, Tree, list_outlines, list_trees, sample_noise};
pub use validation::{get_feature_ranges, limits, validate_feature, validate_site};
