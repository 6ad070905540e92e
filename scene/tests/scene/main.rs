//! Tests of the scene crate.

mod document;
mod lengths;
mod prices;
mod tables;
