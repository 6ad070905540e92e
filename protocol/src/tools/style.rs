//! Tools that change colors and finishes.

use alcove_scene::{CoveringKind, SurfaceFinish, TileLayout, TilePattern, WallpaperPattern, round_to_mm};

use super::prelude::*;

/// Restyles a room or the whole home: floors, walls, and the colours of its furniture. Nothing moves and no price
/// changes; locked and owned pieces keep their colours. Palettes: warm-oak (sage, terracotta), nordic (pale, grey,
/// blue), japandi (ash, undyed cloth), mid-century (walnut, green, ochre), mediterranean (clay tile, linen), coastal
/// (white, sea blue), townhouse (dark parquet, ink, blush), loft (concrete, black, leather).
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema, Validate)]
#[garde(allow_unvalidated)]
pub struct ApplyPalette {
    /// The palette's id or name.
    pub palette: String,
    /// A room's id or name. Without it, or with `all`, the whole home, whose new pieces then follow the palette.
    pub room: Option<String>,
}

impl ToolInput for ApplyPalette {
    const NAME: &'static str = "apply_palette";
    type Output = ApplyPaletteOutput;
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct ApplyPaletteOutput {
    pub palette: String,
    pub rooms: usize,
    pub recolored: usize,
    /// The items that keep their color.
    #[serde(default, skip_serializing_if = "is_default")]
    pub kept: Vec<Id>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub more_kept: usize,
    #[serde(skip_serializing_if = "is_default")]
    pub note: Option<String>,
}

/// Changes the colour of one piece or several. A product takes one of the colourways that it is sold in, and its price
/// and cart line follow. Any other piece, and one that the household owns, also takes a colour in words (navy, dark
/// green leather) or as #rrggbb. The result lists the piece's colourways, as does a refusal.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema, Validate)]
#[garde(allow_unvalidated)]
pub struct SetColorway {
    /// The piece's id or name, or `selected`.
    pub item: Option<String>,
    /// Several pieces, such as a set of chairs.
    #[garde(length(max = 1000))]
    pub items: Option<Vec<String>>,
    /// A colourway's name, such as Sage or Walnut, or a colour.
    #[garde(length(chars, min = 1, max = 80))]
    pub colorway: String,
}

impl ToolInput for SetColorway {
    const NAME: &'static str = "set_colorway";
    type Output = SetColorwayOutput;
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct SetColorwayOutput {
    /// The first of the changed items.
    pub item: Option<ItemDetails>,
    pub changed: usize,
    pub colorways: Vec<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub more_colorways: usize,
}

/// Lays a floor, or paints, papers, panels or tiles the walls or one wall, in one room or in all. Floors: oak boards, pale boards, walnut boards, oak
/// herringbone, dark herringbone, white tile, sage tile, clay tile, terrazzo, limestone, concrete, wool carpet. For a
/// whole scheme at once, use apply_palette.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema, Validate)]
#[garde(allow_unvalidated)]
pub struct SetFinishes {
    /// The room's id or name, or `all`.
    pub room: String,
    /// One of the floors by name, or a material and colour such as grey tiles or light oak.
    pub floor: Option<String>,
    /// Another colour for the floor: #rrggbb, or words such as dark grey.
    pub floor_color: Option<String>,
    /// The walls' colour: #rrggbb, a paint such as Chalk, Linen, Sage or Ink, or words such as pale blue.
    pub wall_color: Option<String>,
    /// Only this wall of the room: north, east, south, west, a wall's or window's id, or as in "behind the bed" or "opposite the window".
    pub wall: Option<String>,
    /// What covers the walls from the floor up. `paint` without a height removes a covering.
    pub covering: Option<CoveringKind>,
    /// The covering's colour.
    pub covering_color: Option<String>,
    /// Where the covering ends and the paint begins. 0 is the ceiling.
    #[garde(range(min = 0.0, max = 2000.0))]
    pub covering_height_cm: Option<f64>,
    /// Papers the walls.
    pub wallpaper: Option<WallpaperPattern>,
    /// The vertical repeat of a wallpaper's pattern. A new pattern has 32, or 0 if it is plain or striped.
    #[garde(range(min = 0.0, max = 320.0))]
    pub repeat_cm: Option<f64>,
    /// Tiles the walls.
    #[garde(dive)]
    pub wall_tiles: Option<TileInput>,
    /// Tiles the floor.
    #[garde(dive)]
    pub floor_tiles: Option<TileInput>,
    /// The laying direction: 0 is along the level's longest wall, 90 across it, 45 diagonal.
    #[garde(range(min = -360.0, max = 360.0))]
    pub floor_direction_deg: Option<f64>,
    /// The ceiling's colour.
    pub ceiling_color: Option<String>,
    /// The doors' colour, on this room's side.
    pub door_color: Option<String>,
    /// The skirting's colour.
    pub skirting_color: Option<String>,
}

/// What is left out stays as it is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema, Validate)]
#[garde(allow_unvalidated)]
pub struct TileInput {
    /// Of one tile.
    #[garde(range(min = 2.0, max = 320.0))]
    pub width_cm: Option<f64>,
    /// Of one tile.
    #[garde(range(min = 2.0, max = 320.0))]
    pub height_cm: Option<f64>,
    /// How they are laid.
    pub pattern: Option<TilePattern>,
    /// The width of the grout.
    #[garde(range(min = 0.0, max = 3.0))]
    pub joint_cm: Option<f64>,
}

impl TileInput {
    pub fn apply_to(&self, old: TileLayout) -> TileLayout {
        let choose = |length_cm: Option<f64>, old| length_cm.map_or(old, |length_cm| round_to_mm(length_cm * 10.0));
        TileLayout {
            width: choose(self.width_cm, old.width),
            height: choose(self.height_cm, old.height),
            pattern: self.pattern.unwrap_or(old.pattern),
            joint: choose(self.joint_cm, old.joint),
        }
    }
}

impl ToolInput for SetFinishes {
    const NAME: &'static str = "set_finishes";
    type Output = SetFinishesOutput;
}

/// The finishes of one room, or the number of rooms changed.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(untagged)]
pub enum SetFinishesOutput {
    OneRoom {
        room: Id,
        floor: SurfaceFinish,
        walls: SurfaceFinish,
        #[serde(default, skip_serializing_if = "is_default")]
        covering: Option<String>,
    },
    AllRooms {
        rooms: usize,
    },
}
