//! Tools that change colors and finishes.

mod apply_palette;
mod finish_names;
mod set_colorway;
mod set_finishes;

use alcove_scene::{Colorway, Kind};

/// Parses a description such as "navy velvet / oak". Returns `None` if it names no color.
fn parse_colorway(description: &str, kind: Kind) -> Option<Colorway> {
    let listed = alcove_shapes::list_colorways(kind)
        .into_iter()
        .find(|colorway| colorway.name.eq_ignore_ascii_case(description.trim()));
    let [found, plain] =
        [description.trim(), ""].map(|description| alcove_catalog::listing::parse_colorway(description, "", kind));
    listed.or((found.main != plain.main).then_some(found))
}
