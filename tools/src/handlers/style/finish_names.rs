//! Floors and paints in the words that people use for them.

use alcove_catalog::listing::find_color_word;
use alcove_protocol::parse::find_by_name;
use alcove_scene::{Color, Kind, Material, SurfaceFinish};
use alcove_shapes::palette::finishes::{FLOORS, PAINTS};

use super::parse_colorway;
use crate::prelude::*;

/// Words for a material, and the listed floor of that material. The first row that matches is taken.
const FLOOR_WORDS: [(&str, &str); 7] = [
    ("herringbone parquet chevron", "Oak herringbone"),
    ("carpet carpets carpeting", "Wool carpet"),
    ("terrazzo", "Terrazzo"),
    ("tile tiles tiled ceramic porcelain", "White tile"),
    ("concrete cement microcement", "Concrete"),
    ("stone limestone marble slate granite travertine", "Limestone"),
    (
        "wood wooden hardwood timber boards floorboards planks laminate oak walnut pine ash maple birch beech bamboo",
        "Oak boards",
    ),
];

/// Words for a tone of wood, and the listed floor of that tone.
const WOOD_TONES: [(&str, &str); 2] = [("light pale", "Pale boards"), ("dark smoked walnut", "Walnut boards")];

/// Paint colors that are far from the basic color in their name, or that have none in it.
const PAINT_SHADES: [(&str, u32); 20] = [
    ("duck egg", 0xb5d0c8),
    ("sky blue", 0xa9cbe6),
    ("baby blue", 0xbcd6ea),
    ("powder blue", 0xb4cddc),
    ("aqua", 0x8fd0d0),
    ("mint", 0xb8dcc4),
    ("sage", 0xb4bfa6),
    ("forest green", 0x2f4f38),
    ("lavender", 0xc3b6d9),
    ("lilac", 0xc8b2d2),
    ("dusty pink", 0xc99e9b),
    ("dusty rose", 0xc99e9b),
    ("peach", 0xf2c4a4),
    ("coral", 0xe9836f),
    ("salmon", 0xe9998a),
    ("lemon", 0xf2e68f),
    ("magnolia", 0xf3e6cc),
    ("warm white", 0xf4eee0),
    ("eggshell", 0xefe9da),
    ("greige", 0xbdb3a5),
];

/// Parses `#rrggbb`, the name of a paint, or a color in words.
pub(super) fn parse_color(parameter: &str, text: &str) -> Result<Color> {
    let lowercase = text.trim().to_lowercase().replace('-', " ");
    let paint = PAINTS.iter().find(|(name, _)| name.eq_ignore_ascii_case(&lowercase)).map(|(_, color)| *color);
    let shade = PAINT_SHADES.iter().find(|(name, _)| lowercase.starts_with(name)).map(|(_, rgb)| Color(*rgb));
    let found = paint.or(shade).or(Color::try_from(text.to_owned()).ok());
    found.or_else(|| Some(parse_colorway(text, Kind::Sofa)?.main.color)).ok_or_else(|| {
        let suggestion = "Write it as #rrggbb, or in plain words such as pale blue.";
        ToolError::invalid_parameter(parameter, "be a colour", text, suggestion)
    })
}

/// Parses the name of a listed floor, or a material with an optional color, such as "grey tiles".
pub(super) fn parse_floor(text: &str) -> Result<SurfaceFinish> {
    let find_listed =
        |name: &str| find_by_name("floor", name, FLOORS.iter().map(|(name, it)| (*it, (*name, *name, ""))));
    let lowercase = text.to_lowercase();
    let words: Vec<_> = lowercase.split(|character: char| !character.is_alphabetic()).collect();
    let find_row = |table: &[(&str, &str)]| {
        let row = table.iter().find(|(known, _)| known.split(' ').any(|word| words.contains(&word)));
        find_listed(row?.1).ok()
    };
    find_listed(text).or_else(|error| {
        let floor = find_row(&FLOOR_WORDS).ok_or_else(|| error.with_field("floors", FLOORS.map(|(name, _)| name)))?;
        // The listed floors have the colors of these two woods.
        let color_text = lowercase.replace("oak", "").replace("walnut", "").replace("natural", "");
        let color = find_color_word(&color_text).and_then(|_| parse_color("floor", &color_text).ok());
        let is_wood = matches!(floor.material, Material::Boards | Material::Herringbone);
        let tone = find_row(&WOOD_TONES).filter(|_| is_wood).map(|listed| listed.color);
        Ok(SurfaceFinish { color: color.or(tone).unwrap_or(floor.color), ..floor })
    })
}
