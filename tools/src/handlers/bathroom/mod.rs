//! Handlers of the tools that plan a bathroom and fitted storage.

mod plan_bathroom;
mod plan_storage;

use alcove_geometry::fitted::FittedLayout;
use alcove_scene::{Colorway, PartsList};
use alcove_shapes::palette::get_home_palette;

use crate::services::fitted::PlannedLayout;

/// `layout` with `parts`, and with the home's palette on each supplied item that has no colors yet.
fn to_planned_layout(layout: FittedLayout, parts: PartsList) -> PlannedLayout {
    let FittedLayout { title, mut home, supplied, reasons, notes } = layout;
    let palette = get_home_palette(&home);
    for id in &supplied {
        if let Some(item) = home.items.get_mut(id).filter(|item| item.colorway == Colorway::default()) {
            item.colorway = palette.get_colorway(item.kind);
        }
    }
    PlannedLayout { title, home, reasons, notes, parts }
}
