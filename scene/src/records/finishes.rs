//! The finishes of walls, ceilings and floors, beyond a room's floor material and wall color.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Color, Mm, Units, is_default};

pub const DEFAULT_CEILING_COLOR: Color = Color(0xf6f3ec);
/// The factory finish of doors, frames and skirting.
pub const DEFAULT_WOODWORK_COLOR: Color = Color(0xf8f3e8);

/// How tiles are laid.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum TilePattern {
    #[default]
    Grid,
    Brick,
    Diagonal,
    Herringbone,
}

impl TilePattern {
    pub const ALL: [Self; 4] = [Self::Grid, Self::Brick, Self::Diagonal, Self::Herringbone];

    pub fn as_str(self) -> &'static str {
        ["grid", "brick", "diagonal", "herringbone"][self as usize]
    }
}

/// The size of one tile, without its joint, and how tiles are laid.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct TileLayout {
    pub width: Mm,
    pub height: Mm,
    pub pattern: TilePattern,
    pub joint: Mm,
}

impl TileLayout {
    /// What the `tile` material shows on a wall.
    pub const WALL_DEFAULT: Self = Self { width: 147, height: 147, pattern: TilePattern::Grid, joint: 3 };
    /// What the `tile` material shows on a floor.
    pub const FLOOR_DEFAULT: Self = Self { width: 297, height: 297, pattern: TilePattern::Grid, joint: 3 };

    /// Such as "20 × 10 cm, brick".
    pub fn describe(&self, units: Units) -> String {
        let [width, height] = [self.width, self.height].map(|length| units.format_length(length));
        format!("{} × {height}, {}", width.trim_end_matches(" cm"), self.pattern.as_str())
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum CoveringKind {
    Paint,
    Wallpaper,
    Panelling,
    Tiles,
}

impl CoveringKind {
    pub const ALL: [Self; 4] = [Self::Paint, Self::Wallpaper, Self::Panelling, Self::Tiles];

    pub fn as_str(self) -> &'static str {
        ["paint", "wallpaper", "panelling", "tiles"][self as usize]
    }
}

/// What is printed on a wallpaper.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum WallpaperPattern {
    Plain,
    #[default]
    Stripes,
    Check,
    Dots,
    Trellis,
    Chevron,
    Leaves,
    Floral,
}

impl WallpaperPattern {
    pub const ALL: [Self; 8] =
        [Self::Plain, Self::Stripes, Self::Check, Self::Dots, Self::Trellis, Self::Chevron, Self::Leaves, Self::Floral];
    const DEFAULT_REPEAT_MM: Mm = 320;

    pub fn as_str(self) -> &'static str {
        ["plain", "stripes", "check", "dots", "trellis", "chevron", "leaves", "floral"][self as usize]
    }

    /// 0 for a pattern that needs no matching between drops.
    pub fn get_default_repeat(self) -> Mm {
        if matches!(self, Self::Plain | Self::Stripes) { 0 } else { Self::DEFAULT_REPEAT_MM }
    }
}

/// What covers a wall from the floor up. The wall's paint shows above it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct WallCovering {
    pub kind: CoveringKind,
    pub color: Color,
    /// Absent if it reaches the ceiling.
    #[serde(default, skip_serializing_if = "is_default")]
    pub height: Option<Mm>,
    /// Present for tiles.
    #[serde(default, skip_serializing_if = "is_default")]
    pub tiles: Option<TileLayout>,
    /// The vertical repeat of a wallpaper's pattern. 0 for a paper that needs no matching.
    #[serde(default, skip_serializing_if = "is_default")]
    pub repeat: Mm,
    /// It applies to wallpaper.
    #[serde(default, skip_serializing_if = "is_default")]
    pub pattern: WallpaperPattern,
}

impl WallCovering {
    /// A covering up to the ceiling, with the default tiles or pattern.
    pub fn new(kind: CoveringKind, color: Color) -> Self {
        let tiles = (kind == CoveringKind::Tiles).then_some(TileLayout::WALL_DEFAULT);
        Self { kind, color, height: None, tiles, repeat: 0, pattern: WallpaperPattern::default() }
    }

    pub fn get_wallpaper_pattern(&self) -> Option<WallpaperPattern> {
        (self.kind == CoveringKind::Wallpaper).then_some(self.pattern)
    }

    /// Such as "tiles #e9e7e1 to 120 cm, 20 × 10 cm, brick".
    pub fn describe(&self, units: Units) -> String {
        let mut description = format!("{} {}", self.kind.as_str(), self.color);
        description.extend(self.height.map(|height| format!(" to {}", units.format_length(height))));
        description.extend(self.tiles.map(|tiles| format!(", {}", tiles.describe(units))));
        description.extend(self.get_wallpaper_pattern().map(|pattern| format!(", {}", pattern.as_str())));
        description
    }
}

/// The finish of one face of a wall.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct WallFinish {
    pub paint: Color,
    #[serde(default, skip_serializing_if = "is_default")]
    pub covering: Option<WallCovering>,
}

impl WallFinish {
    /// The height at which the paint begins, which is infinite under a full-height covering.
    pub fn get_paint_bottom(&self) -> f64 {
        self.covering.map_or(0.0, |covering| covering.height.map_or(f64::INFINITY, f64::from))
    }

    pub fn is_tiled(&self) -> bool {
        self.covering.is_some_and(|covering| covering.kind == CoveringKind::Tiles)
    }
}

/// The optional finishes of a room.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct RoomFinishes {
    /// On each wall face that has no finish of its own.
    #[serde(skip_serializing_if = "is_default")]
    pub covering: Option<WallCovering>,
    /// Absent for white.
    #[serde(skip_serializing_if = "is_default")]
    pub ceiling: Option<Color>,
    /// The paint on this room's side of its doors and their frames. Absent for the factory finish.
    #[serde(skip_serializing_if = "is_default")]
    pub door_color: Option<Color>,
    /// The paint on the skirting. Absent for the factory finish.
    #[serde(skip_serializing_if = "is_default")]
    pub skirting_color: Option<Color>,
    /// The laying direction, in degrees clockwise from the level's longest wall.
    #[serde(skip_serializing_if = "is_default")]
    pub floor_direction: i32,
    /// It applies while the floor's material is `tile`.
    #[serde(skip_serializing_if = "is_default")]
    pub floor_tiles: Option<TileLayout>,
}
