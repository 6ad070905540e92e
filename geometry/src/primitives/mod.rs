//! Shapes and algorithms in the plane, independent of the document.

pub mod clip;
pub mod convex;
pub mod footprint;
pub mod interior;
pub mod lines;
pub mod overlap;
pub mod polygon;
pub mod rings;
pub mod sorting;
pub mod strip;
pub mod union_find;
