//! The floors and paints that can be chosen for one room.

use alcove_scene::{
    Color, DEFAULT_CEILING_COLOR, DEFAULT_WOODWORK_COLOR,
    Material::*,
    RateItem, SurfaceFinish, Units,
    quantities::{MaterialSpec, SurfaceKind, get_worktop_name},
};

pub const FLOORS: [(&str, SurfaceFinish); 12] = [
    ("Oak boards", SurfaceFinish::new(Boards, 0xd3b184)),
    ("Pale boards", SurfaceFinish::new(Boards, 0xe2d2b6)),
    ("Walnut boards", SurfaceFinish::new(Boards, 0x957050)),
    ("Oak herringbone", SurfaceFinish::new(Herringbone, 0xcfa877)),
    ("Dark herringbone", SurfaceFinish::new(Herringbone, 0x8a6446)),
    ("Wool carpet", SurfaceFinish::new(Wool, 0xd6ccba)),
    ("White tile", SurfaceFinish::new(Tile, 0xe9e7e1)),
    ("Sage tile", SurfaceFinish::new(Tile, 0xc9d2cb)),
    ("Clay tile", SurfaceFinish::new(Tile, 0xc98f6c)),
    ("Terrazzo", SurfaceFinish::new(Terrazzo, 0xdfd7c9)),
    ("Limestone", SurfaceFinish::new(Stone, 0xcfc7b8)),
    ("Concrete", SurfaceFinish::new(Concrete, 0xbab6ae)),
];

pub const PAINTS: [(&str, Color); 13] = [
    ("White", Color(0xf5f3ee)),
    ("Chalk", Color(0xf1ebe0)),
    ("Linen", Color(0xe9dccb)),
    ("Stone", Color(0xcfcbc3)),
    ("Straw", Color(0xe6cf9f)),
    ("Plaster pink", Color(0xdfc4b8)),
    ("Clay", Color(0xc79a80)),
    ("Celadon", Color(0xdde1d0)),
    ("Sage", Color(0xb4bfa6)),
    ("Moss", Color(0x86977f)),
    ("Mist", Color(0xc6d6dc)),
    ("Slate", Color(0x7f929f)),
    ("Ink", Color(0x46566a)),
];

/// The upper bound of each hue in degrees, with its name and the name of its pale, greyish tints.
const HUE_NAMES: [(f32, &str, &str); 9] = [
    (14.0, "red", "pink"),
    (42.0, "orange", "beige"),
    (68.0, "yellow", "cream"),
    (165.0, "green", "pale green"),
    (190.0, "turquoise", "pale turquoise"),
    (255.0, "blue", "pale blue"),
    (300.0, "purple", "lilac"),
    (345.0, "magenta", "pink"),
    (361.0, "red", "pink"),
];

/// A plain name for `color`, such as "dark green", since a printed code means nothing to a painter.
fn describe_color(color: Color) -> String {
    let [red, green, blue] = color.to_rgb().map(|channel| f32::from(channel) / 255.0);
    let (max, min) = (red.max(green).max(blue), red.min(green).min(blue));
    let (lightness, chroma) = (max.midpoint(min), max - min);
    let hue = (3.0_f32.sqrt() * (green - blue)).atan2(2.0 * red - green - blue).to_degrees().rem_euclid(360.0);
    let (_, name, pale_name) = HUE_NAMES[HUE_NAMES.partition_point(|(bound, ..)| *bound <= hue)];
    match lightness {
        0.88.. if chroma < 0.08 => "off-white".into(),
        ..0.14 => "black".into(),
        _ if chroma < 0.06 => "grey".into(),
        0.62.. if chroma < 0.4 => pale_name.into(),
        _ if name == "orange" && chroma < 0.45 => "brown".into(),
        ..0.38 => format!("dark {name}"),
        _ => name.into(),
    }
}

/// The name of a listed paint, or else the color as in "#336633 (dark green)".
pub fn get_paint_name(color: Color) -> String {
    let paint = PAINTS.iter().find(|(_, listed)| *listed == color).map(|(name, _)| *name);
    let default = [DEFAULT_CEILING_COLOR, DEFAULT_WOODWORK_COLOR].contains(&color).then_some("Off-white");
    paint.or(default).map_or_else(|| format!("{color} ({})", describe_color(color)), Into::into)
}

/// The name of a listed floor, or else that of its color.
fn get_finish_name(finish: SurfaceFinish) -> String {
    let floor = FLOORS.iter().find(|(_, floor)| *floor == finish);
    floor.map_or_else(|| get_paint_name(finish.color), |(name, _)| (*name).into())
}

/// The name of a listed floor, or else the material and its color.
pub fn get_surface_name(finish: SurfaceFinish) -> String {
    let is_listed = FLOORS.iter().any(|(_, floor)| *floor == finish);
    if is_listed { get_finish_name(finish) } else { format!("{:?}, {}", finish.material, get_finish_name(finish)) }
}

/// Such as "Wall paint, Sage" or "Wall tiles, Sage, 20 × 10 cm, brick".
pub fn describe_material(spec: &MaterialSpec, units: Units) -> String {
    let is_floor = spec.surface == SurfaceKind::Floor;
    let name = if is_floor { get_finish_name(spec.finish) } else { get_paint_name(spec.finish.color) };
    let is_listed_floor = is_floor && FLOORS.iter().any(|(_, floor)| *floor == spec.finish);
    let mut description = match spec.material {
        RateItem::Skirting => "Skirting board".into(),
        _ if is_listed_floor => name,
        RateItem::Paint if spec.surface == SurfaceKind::Ceiling => format!("Ceiling paint, {name}"),
        RateItem::Paint if spec.surface == SurfaceKind::Woodwork => format!("Door and skirting paint, {name}"),
        RateItem::Paint => format!("Wall paint, {name}"),
        RateItem::Tiles => format!("{} tiles, {name}", if is_floor { "Floor" } else { "Wall" }),
        RateItem::Flooring => format!("Flooring: {}", get_surface_name(spec.finish)),
        RateItem::Worktop => get_worktop_name(spec, units),
        other => format!("{}, {name}", other.get_label()),
    };
    description.extend(spec.tiles.map(|tiles| format!(", {}", tiles.describe(units))));
    description.extend(spec.pattern.map(|pattern| format!(", {}", pattern.as_str())));
    description
}
