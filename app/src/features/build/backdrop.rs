//! What the plan shows only in Build mode, as SVG: a grid, the picture to trace, and the level below.

use alcove_protocol::messages::EditorMode;
use alcove_scene::{Kind, Units};
use alcove_shapes::plan::escape_xml;
use leptos::prelude::*;

use crate::{
    state::{use_document, use_editor},
    viewport::format_svg_path,
};

const METRIC_GRID_MM: f64 = 1000.0;
const IMPERIAL_GRID_MM: f64 = 914.4;

/// A grid of 1 m squares, or 3 ft squares in imperial units.
pub fn render_grid_svg() -> String {
    if use_editor().mode.get() != EditorMode::Build {
        return String::new();
    }
    let step = if use_document().units.get() == Units::Metric { METRIC_GRID_MM } else { IMPERIAL_GRID_MM };
    format!(
        "<pattern id=\"build-grid\" width=\"{step}\" height=\"{step}\" patternUnits=\"userSpaceOnUse\">\
         <path class=\"build-grid\" d=\"M0 0H{step}V{step}H0z\"/></pattern>\
         <rect x=\"-2e5\" y=\"-2e5\" width=\"4e5\" height=\"4e5\" fill=\"url(#build-grid)\"/>"
    )
}

/// The tracing picture and the walls of the level below. They are drawn over the floors, which are opaque.
pub fn render_underlay_svg() -> String {
    let (document, editor) = (use_document(), use_editor());
    let mut svg = String::new();
    if editor.mode.get() != EditorMode::Build {
        return svg;
    }
    let (home, plan, level) = (document.home.get(), document.plan.get(), editor.level.get());
    if let Some(picture) = home.levels.get(&level).and_then(|level| level.underlay.as_ref()) {
        let (file, at, width, depth) = (escape_xml(&picture.file), picture.origin, picture.width, picture.depth);
        let attributes = format!("x=\"{}\" y=\"{}\" width=\"{width}\" height=\"{depth}\"", at.0, at.1);
        svg += &format!("<image class=\"underlay\" href=\"/files/{file}\" {attributes}/>");
    }
    if let Some(below) = home.find_level_below(&level) {
        let walls = plan.walls.iter().filter(|wall| wall.level == *below).map(|wall| wall.polygon.clone());
        let stairs = home.items.values().filter(|item| item.level == *below && item.kind == Kind::Stairs);
        let rings = walls
            .chain(stairs.map(alcove_geometry::primitives::footprint::compute_footprint))
            .filter(|ring| !ring.is_empty());
        svg += &format!(
            "<path class=\"level-below\" d=\"{}\"/>",
            rings.map(|ring| format_svg_path(&ring) + "z").collect::<String>()
        );
    }
    svg
}
