//! Parses color and material names in five languages.

use std::sync::LazyLock;

use alcove_scene::{Color, Colorway, Kind, Material, SurfaceFinish};
use rustc_hash::FxHashMap;

use crate::text::fold_text;

/// The colorway name for a product whose color is not stated.
pub const UNSPECIFIED_COLOR_NAME: &str = "As shown";

/// Folded synonyms, their RGB color, and the material that they imply.
const COLOR_WORDS: &[(&str, u32, Option<Material>)] = &[
    ("white weiss blanc blanche wit witte blanco blanca snow chalk", 0xf1eee8, None),
    ("ivory cream creme crema ecru elfenbein ivoire ivoor marfil pearl bone", 0xebe1cb, None),
    ("beige sand sable zand arena oat oatmeal natural natur naturel champagne flax", 0xd6c6ab, None),
    ("taupe greige mushroom", 0xa8977f, None),
    ("grey gray grau gris grise grijs grijze silver silber argent zilver plata pewter", 0x9a9a98, None),
    ("charcoal anthracite anthrazit antraciet antracita graphite slate gunmetal", 0x4d4f52, None),
    ("black schwarz noir noire zwart zwarte negro negra ebony onyx", 0x232325, None),
    ("brown braun brun marron bruin bruine chocolate mocha espresso", 0x60432f, None),
    ("cognac tan camel caramel", 0xa0693c, None),
    ("red rot rouge rood rode rojo roja", 0xa9322c, None),
    ("burgundy bordeaux wine burdeos", 0x6c2530, None),
    ("orange oranje naranja", 0xd97a2e, None),
    ("terracotta terracota terrakotta rust rost rouille roest clay copper", 0xb4582f, None),
    ("yellow gelb jaune geel gele amarillo amarilla", 0xe2c04a, None),
    ("mustard ochre senf moutarde oker mostaza ocre", 0xc99c30, None),
    ("gold golden brass messing laiton goud dorado", 0xc2a04c, Some(Material::Metal)),
    ("green grun gruen vert verte groen groene verde emerald forest", 0x466b4d, None),
    ("sage salbei sauge salie salvia mint", 0x93a68b, None),
    ("olive oliv olijf oliva moss khaki", 0x69733f, None),
    ("blue blau bleu bleue blauw blauwe azul denim", 0x4e7199, None),
    ("navy marine marino indigo midnight", 0x273650, None),
    ("teal petrol petrole turquoise turkis turquesa", 0x2c6a78, None),
    ("pink rosa rose roze blush", 0xdba8a8, None),
    ("purple violet violett lila paars morado plum lilac", 0x705080, None),
    ("oak eiche chene eiken eik roble", 0xc49a68, Some(Material::Wood)),
    ("walnut nussbaum walnuss noyer noten walnoot nogal", 0x6b4a33, Some(Material::Wood)),
    (
        "birch beech pine ash maple bamboo buche birke kiefer hetre beuken grenen haya pino",
        0xd9bc90,
        Some(Material::Wood),
    ),
    ("teak teck teca acacia mango rattan cane cherry mahogany", 0x99663d, Some(Material::Wood)),
    ("marble marmor marbre marmer marmol travertine", 0xe6e2da, Some(Material::Stone)),
];

const UPHOLSTERY_WORDS: &[(&str, Material)] = &[
    ("leather leatherette leder kunstleder cuir leer leren cuero piel", Material::Leather),
    ("boucle teddy", Material::Boucle),
    ("linen leinen lin linnen lino", Material::Linen),
];

fn find_color(word: &str) -> Option<(Color, Option<Material>)> {
    static COLORS_BY_WORD: LazyLock<FxHashMap<&str, (Color, Option<Material>)>> = LazyLock::new(|| {
        let entries = COLOR_WORDS
            .iter()
            .flat_map(|&(words, color, material)| words.split(' ').map(move |word| (word, (Color(color), material))));
        entries.collect()
    });
    let apply_tone = |(prefix, target_level)| {
        let (color, material) = *COLORS_BY_WORD.get(word.strip_prefix(prefix)?)?;
        Some((blend_toward(color, target_level), material))
    };
    let tones = [("dunkel", 0), ("donker", 0), ("hell", 255), ("licht", 255)];
    COLORS_BY_WORD.get(word).copied().or_else(|| tones.into_iter().find_map(apply_tone))
}

fn blend_toward(color: Color, target_level: u16) -> Color {
    let [red, green, blue] = color.to_rgb().map(|channel| ((u16::from(channel) * 2 + target_level) / 3) as u8);
    Color(u32::from_be_bytes([0, red, green, blue]))
}

/// The first word of `text` that names a color.
pub fn find_color_word(text: &str) -> Option<&str> {
    text.split(|character: char| !character.is_alphabetic()).find(|word| find_color(&fold_text(word)).is_some())
}

/// Parses a `name` such as "Dark grey / Oak" into a colorway. `context` is searched for an upholstery material.
pub fn parse_colorway(name: &str, context: &str, kind: Kind) -> Colorway {
    let mut colorway = alcove_shapes::list_colorways(kind).into_iter().next().unwrap_or_default();
    colorway.name = if name.is_empty() { UNSPECIFIED_COLOR_NAME.into() } else { name.into() };
    let is_upholstered =
        matches!(colorway.main.material, Material::Wool | Material::Linen | Material::Boucle | Material::Leather);
    let mut parts = name.split(['/', '&', ',', '+']).filter_map(|part| {
        let part = fold_text(part);
        let contains_any = |words: &str| part.split(' ').any(|word| words.split(' ').any(|known| known == word));
        let (color, _) = part.split(' ').find_map(find_color)?;
        let material = part.split(' ').find_map(|word| find_color(word)?.1);
        let color = if contains_any("dark deep fonce oscuro") { blend_toward(color, 0) } else { color };
        Some((if contains_any("light pale clair claro") { blend_toward(color, 255) } else { color }, material))
    });
    if let Some((color, material)) = parts.next() {
        let default_material =
            if colorway.main.material == Material::Wood { Material::Paint } else { colorway.main.material };
        colorway.main =
            SurfaceFinish { material: material.filter(|_| !is_upholstered).unwrap_or(default_material), color };
        if !is_upholstered && colorway.accent.material == Material::Wood {
            colorway.accent = colorway.main;
        }
    }
    if let Some((color, material)) = parts.next() {
        colorway.accent = SurfaceFinish { material: material.unwrap_or(Material::Paint), color };
    }
    static UPHOLSTERY_BY_WORD: LazyLock<FxHashMap<&str, Material>> = LazyLock::new(|| {
        let entries = UPHOLSTERY_WORDS.iter().rev();
        entries.flat_map(|&(words, material)| words.split(' ').map(move |word| (word, material))).collect()
    });
    if is_upholstered {
        let words = fold_text(&format!("{name} {context}"));
        let upholstery = words.split(' ').find_map(|word| UPHOLSTERY_BY_WORD.get(word));
        colorway.main.material = upholstery.copied().unwrap_or(colorway.main.material);
    }
    colorway
}

/// A basic color category, by which a search matches all of its shades.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum HueCategory {
    White,
    Gray,
    Black,
    Beige,
    Brown,
    Red,
    Orange,
    Yellow,
    Green,
    Blue,
    Purple,
    Pink,
}

impl HueCategory {
    pub fn from_colorway(colorway: &Colorway) -> Option<Self> {
        (colorway.name != UNSPECIFIED_COLOR_NAME).then(|| Self::from_color(colorway.main.color))
    }

    pub fn from_color(color: Color) -> Self {
        let [red, green, blue] = color.to_rgb().map(f64::from);
        let (max_channel, min_channel) = (red.max(green).max(blue), red.min(green).min(blue));
        let chroma = max_channel - min_channel;
        let degrees = (3f64.sqrt() * (green - blue)).atan2(2.0 * red - green - blue).to_degrees().rem_euclid(360.0);
        match degrees as u32 {
            _ if chroma < 16.0 && max_channel > 215.0 => Self::White,
            _ if chroma < 16.0 && max_channel < 64.0 => Self::Black,
            _ if chroma < 16.0 => Self::Gray,
            0..12 | 330.. if min_channel > 130.0 => Self::Pink,
            0..12 | 330.. => Self::Red,
            12..65 if chroma < 80.0 && max_channel > 150.0 => Self::Beige,
            12..36 if chroma > 115.0 => Self::Orange,
            36..65 if chroma > 100.0 => Self::Yellow,
            12..50 => Self::Brown,
            50..175 => Self::Green,
            175..255 => Self::Blue,
            _ => Self::Purple,
        }
    }
}

/// The hue of the first color word in the folded `words`.
pub fn find_hue(words: &str) -> Option<HueCategory> {
    words.split(' ').find_map(find_color).map(|(color, _)| HueCategory::from_color(color))
}
