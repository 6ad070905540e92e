//! Tests of the shapes crate.

mod building;
mod detail;
mod furniture;
mod materials;
mod palettes;
mod plan;
mod storage;
mod tiles;
mod wallpaper;
