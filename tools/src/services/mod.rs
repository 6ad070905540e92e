//! Code that handlers in several directories, or the server, share.

mod blocked;
pub mod building;
pub mod describe;
pub mod fitted;
mod free_spot;
pub mod layout_titles;
mod made_to_measure;
pub mod placement;
pub mod places;
pub mod relocation;
pub mod shop;
pub mod style;
pub mod variants;
mod wall_mounting;
