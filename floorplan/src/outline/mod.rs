//! Outline JSON: the plain description of a home that every reader produces and [`from_home`] writes.
//!
//! An outline lists each room's inner faces. [`to_home`] estimates the wall thickness behind each face (`faces`), groups
//! the faces of one straight wall (`axes`), connects those axes around each room (`axis_graph`), and gives each wall the
//! offsets that put its faces on the outline's edges (`walls`).

mod axes;
mod axis_graph;
pub mod embedded;
mod export;
mod faces;
mod heights;
mod import;
mod items;
mod kitchens;
mod level_geometry;
mod openings;
mod purpose;
mod stairs;
mod types;
mod validation;
mod walls;

pub use export::from_home;
pub(crate) use import::to_home_with_level_ids;
pub use import::{OutlineError, to_home};
pub(crate) use purpose::get_stated_purpose;
pub use types::*;
pub(crate) use validation::{MAX_CORNERS, check_counts, check_crossings};

pub use crate::vocabulary::parse_purpose;
