//! Tests of the floorplan crate.
mod outline;
mod read;
mod room_names;
mod templates;
