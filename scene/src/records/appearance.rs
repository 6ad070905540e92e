use std::{borrow::Cow, fmt};

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Serialize};
use strum::VariantArray;

/// An sRGB colour, held as `0xRRGGBB` and stored as `#rrggbb`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Color(pub u32);

impl Color {
    pub fn to_rgb(self) -> [u8; 3] {
        let [_, red, green, blue] = self.0.to_be_bytes();
        [red, green, blue]
    }
}

impl fmt::Display for Color {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "#{:06x}", self.0)
    }
}

impl From<Color> for String {
    fn from(color: Color) -> Self {
        color.to_string()
    }
}

impl TryFrom<String> for Color {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let digits = text.trim().trim_start_matches('#');
        let hexadecimal = digits.len() == 6 && digits.bytes().all(|digit| digit.is_ascii_hexdigit());
        let value = u32::from_str_radix(digits, 16).ok().filter(|_| hexadecimal);
        value.map(Self).ok_or_else(|| format!("\"{text}\" is not a colour; write one like #b4532f"))
    }
}

impl JsonSchema for Color {
    fn schema_name() -> Cow<'static, str> {
        "Color".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({"type": "string", "description": "An sRGB colour, as #rrggbb."})
    }
}

/// What a surface is made of. Its pattern is generated at true scale and tinted by a colour.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema, VariantArray,
)]
#[serde(rename_all = "snake_case")]
pub enum Material {
    #[default]
    Paint,
    Plaster,
    Wood,
    Boards,
    Herringbone,
    Tile,
    Terrazzo,
    Stone,
    Concrete,
    Wool,
    Linen,
    Boucle,
    Leather,
    Metal,
    Ceramic,
    Glass,
    Mirror,
    Leaf,
    Lampshade,
    Velvet,
    Cane,
    Sheer,
    Grass,
}

/// A material in a colour.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
pub struct SurfaceFinish {
    pub material: Material,
    pub color: Color,
}

impl SurfaceFinish {
    pub const fn new(material: Material, color: u32) -> Self {
        Self { material, color: Color(color) }
    }
}

/// A named pair of finishes for a piece.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
pub struct Colorway {
    pub name: String,
    /// The upholstery, carcass or top.
    pub main: SurfaceFinish,
    /// The legs, frame or handles.
    pub accent: SurfaceFinish,
}

impl Default for Colorway {
    fn default() -> Self {
        Self {
            name: "Natural".into(),
            main: SurfaceFinish::new(Material::Paint, 0xe4dccd),
            accent: SurfaceFinish::new(Material::Wood, 0xc49a68),
        }
    }
}
