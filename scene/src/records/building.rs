use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use strum::VariantArray;

use crate::{
    Color, CoveringKind, DEFAULT_CEILING_COLOR, Id, LengthSource, Material, Mm, Point, RoomFinishes, SurfaceFinish,
    TileLayout, WallCovering, WallFinish, is_default,
};

/// The default height of a level.
pub const DEFAULT_CEILING_MM: Mm = 2500;

/// One storey.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Level {
    pub name: String,
    /// The height of its floor above the ground level's.
    pub elevation: Mm,
    /// From floor to ceiling, where a wall or a room gives no other height.
    pub height: Mm,
    /// A picture to trace over.
    #[serde(default, skip_serializing_if = "is_default")]
    pub underlay: Option<Underlay>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub height_source: LengthSource,
    /// Where the positions of its walls came from. It is `default` while the scale of an imported plan is a guess.
    #[serde(default, skip_serializing_if = "is_default")]
    pub plan_source: LengthSource,
}

impl Level {
    /// A level with typed lengths and no underlay.
    pub fn new(name: impl Into<String>, elevation: Mm, height: Mm) -> Self {
        let (height_source, plan_source) = Default::default();
        Self { name: name.into(), elevation, height, underlay: None, height_source, plan_source }
    }
}

/// A stored picture laid under a level's plan.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Underlay {
    /// The hash of the stored file.
    pub file: String,
    /// Where the picture's top left corner lies.
    pub origin: Point,
    pub width: Mm,
    pub depth: Mm,
}

/// A node of the wall graph.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Corner {
    pub level: Id,
    pub at: Point,
}

/// A divider has no thickness: it parts an open plan into rooms and stops nothing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum WallKind {
    #[default]
    Solid,
    Railing,
    Divider,
}

/// One side of a wall, as seen on screen looking from its start to its end. A wall running east has north on its left.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum WallSide {
    #[default]
    Left,
    Right,
}

impl WallSide {
    pub fn to_opposite(self) -> Self {
        match self {
            Self::Left => Self::Right,
            Self::Right => Self::Left,
        }
    }
}

/// An edge of the wall graph, on its corners' level.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Wall {
    pub start: Id,
    pub end: Id,
    #[serde(default, skip_serializing_if = "is_default")]
    pub kind: WallKind,
    /// From the wall's line to its left face.
    pub left: Mm,
    /// From the wall's line to its right face.
    pub right: Mm,
    /// Absent for a wall as high as its level.
    #[serde(default, skip_serializing_if = "is_default")]
    pub height: Option<Mm>,
    /// Of its left face and its right face. A face without one has the finish of its room.
    #[serde(default, skip_serializing_if = "is_default")]
    pub finishes: [Option<WallFinish>; 2],
}

impl Wall {
    /// The finish of the face on `side`, which looks into `room`.
    pub fn get_finish(&self, side: WallSide, room: &Room) -> WallFinish {
        self.finishes[side as usize].unwrap_or_else(|| room.get_wall_finish())
    }

    pub fn get_thickness(&self) -> Mm {
        self.left + self.right
    }
}

/// What a room is for.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema, VariantArray,
)]
#[serde(rename_all = "snake_case")]
pub enum RoomType {
    #[default]
    Unknown,
    Living,
    LivingDining,
    Dining,
    Kitchen,
    Bedroom,
    Child,
    Guest,
    Office,
    Studio,
    Bathroom,
    Hall,
    Storage,
    Balcony,
    Stairs,
    Shaft,
    Garage,
    Laundry,
    Dressing,
}

impl RoomType {
    /// The default name of a room with this purpose.
    pub fn get_label(self) -> &'static str {
        match self {
            Self::Unknown => "Room",
            Self::Living | Self::LivingDining => "Living room",
            Self::Dining => "Dining room",
            Self::Kitchen => "Kitchen",
            Self::Bedroom => "Bedroom",
            Self::Child => "Child's room",
            Self::Guest => "Guest room",
            Self::Office => "Study",
            Self::Studio => "Studio",
            Self::Bathroom => "Bathroom",
            Self::Hall => "Hall",
            Self::Storage => "Storeroom",
            Self::Balcony => "Balcony",
            Self::Stairs => "Stairs",
            Self::Shaft => "Shaft",
            Self::Garage => "Garage",
            Self::Laundry => "Laundry",
            Self::Dressing => "Dressing room",
        }
    }

    /// Whether it is a storeroom, garage, laundry or dressing room, in which nobody stays.
    pub fn is_ancillary(self) -> bool {
        matches!(self, Self::Storage | Self::Garage | Self::Laundry | Self::Dressing)
    }

    /// The default floor finish.
    pub fn get_default_floor(self) -> SurfaceFinish {
        match self {
            Self::Bathroom => SurfaceFinish::new(Material::Tile, 0xc9d2cb),
            Self::Kitchen | Self::Storage | Self::Laundry => SurfaceFinish::new(Material::Terrazzo, 0xdfd7c9),
            Self::Balcony => SurfaceFinish::new(Material::Boards, 0xa08a72),
            Self::Shaft | Self::Garage => SurfaceFinish::new(Material::Concrete, 0xa9a49b),
            Self::Living | Self::LivingDining | Self::Dining => SurfaceFinish::new(Material::Herringbone, 0xcfa877),
            _ => SurfaceFinish::new(Material::Boards, 0xd3b184),
        }
    }
}

/// A room's identity. Its shape is derived: the face of the wall graph that holds its seed.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Room {
    pub name: String,
    pub level: Id,
    #[serde(default, skip_serializing_if = "is_default")]
    pub purpose: RoomType,
    /// A point inside the room. A room whose seed lies in no closed loop of walls is unenclosed.
    pub seed: Point,
    pub floor: SurfaceFinish,
    pub walls: SurfaceFinish,
    /// Absent for a ceiling at the level's height.
    #[serde(default, skip_serializing_if = "is_default")]
    pub ceiling: Option<Mm>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub slopes: Vec<Slope>,
    /// How far the skirting keeps furniture from the walls.
    #[serde(default, skip_serializing_if = "is_default")]
    pub skirting: Mm,
    #[serde(default, skip_serializing_if = "is_default")]
    pub finishes: RoomFinishes,
}

impl Room {
    /// The finish of each wall face that has none of its own.
    pub fn get_wall_finish(&self) -> WallFinish {
        let color = self.walls.color;
        let tiles = WallCovering::new(CoveringKind::Tiles, color);
        WallFinish {
            paint: color,
            covering: self.finishes.covering.or((self.walls.material == Material::Tile).then_some(tiles)),
        }
    }

    pub fn get_ceiling_color(&self) -> Color {
        self.finishes.ceiling.unwrap_or(DEFAULT_CEILING_COLOR)
    }

    pub fn get_door_color(&self) -> Color {
        self.finishes.door_color.unwrap_or(crate::DEFAULT_WOODWORK_COLOR)
    }

    pub fn get_skirting_color(&self) -> Color {
        self.finishes.skirting_color.unwrap_or(crate::DEFAULT_WOODWORK_COLOR)
    }

    /// `None` if the floor is not tiled.
    pub fn get_floor_tiles(&self) -> Option<TileLayout> {
        (self.floor.material == Material::Tile).then(|| self.finishes.floor_tiles.unwrap_or(TileLayout::FLOOR_DEFAULT))
    }

    pub const DEFAULT_WALLS: SurfaceFinish = SurfaceFinish::new(Material::Plaster, 0xf1ebe0);

    pub fn new(name: impl Into<String>, level: Id, purpose: RoomType, seed: Point) -> Self {
        Self {
            name: name.into(),
            level,
            purpose,
            seed,
            floor: purpose.get_default_floor(),
            walls: Self::DEFAULT_WALLS,
            ceiling: None,
            slopes: Vec::new(),
            skirting: 0,
            finishes: RoomFinishes::default(),
        }
    }
}

/// A ceiling that comes down to a low wall, as in an attic.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Slope {
    pub wall: Id,
    /// The ceiling's height at that wall's inner face.
    pub knee: Mm,
    /// How far from that face the ceiling reaches its full height.
    pub run: Mm,
}

/// What fills a hole in a wall.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum OpeningKind {
    #[default]
    Door,
    DoubleDoor,
    SlidingDoor,
    Window,
    Opening,
}

impl OpeningKind {
    /// Whether people can pass through it.
    pub fn is_passable(self) -> bool {
        self != Self::Window
    }

    /// The lowercase noun for messages.
    pub fn get_label(self) -> &'static str {
        match self {
            Self::Door => "door",
            Self::DoubleDoor => "double door",
            Self::SlidingDoor => "sliding door",
            Self::Window => "window",
            Self::Opening => "opening",
        }
    }

    /// The prefix of its id.
    pub fn get_id_prefix(self) -> &'static str {
        if matches!(self, Self::Window | Self::Opening) { self.get_label() } else { "door" }
    }

    /// The default width, sill and top.
    pub fn get_default_size(self) -> (Mm, Mm, Mm) {
        match self {
            Self::Door => (800, 0, 2050),
            Self::DoubleDoor => (1400, 0, 2050),
            Self::SlidingDoor => (1800, 0, 2050),
            Self::Window => (1200, 900, 2150),
            Self::Opening => (900, 0, 2050),
        }
    }
}

/// The end of an opening that is nearer its wall's start, or its end.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Jamb {
    #[default]
    Start,
    End,
}

impl Jamb {
    pub fn to_opposite(self) -> Self {
        match self {
            Self::Start => Self::End,
            Self::End => Self::Start,
        }
    }
}

/// A door, window or plain opening in a wall.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Opening {
    pub wall: Id,
    pub kind: OpeningKind,
    /// Along the wall's line, from its start corner to the opening's nearer edge.
    pub offset: Mm,
    pub width: Mm,
    /// From the floor to the opening's lower edge.
    #[serde(default, skip_serializing_if = "is_default")]
    pub sill: Mm,
    /// From the floor to the opening's upper edge.
    pub top: Mm,
    #[serde(default, skip_serializing_if = "is_default")]
    pub hinge: Jamb,
    /// The side of the wall that the leaf opens to.
    #[serde(default, skip_serializing_if = "is_default")]
    pub swing: WallSide,
    /// Whether this is a way into the home.
    #[serde(default, skip_serializing_if = "is_default")]
    pub entrance: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub width_source: LengthSource,
    #[serde(default, skip_serializing_if = "is_default")]
    pub top_source: LengthSource,
}

impl Opening {
    /// An opening with the default size of its `kind`, at the start of `wall`.
    pub fn new(wall: Id, kind: OpeningKind) -> Self {
        let ((width, sill, top), (hinge, swing)) = (kind.get_default_size(), Default::default());
        let (width_source, top_source) = (LengthSource::Default, LengthSource::Default);
        Self { wall, kind, offset: 0, width, sill, top, hinge, swing, entrance: false, width_source, top_source }
    }
}
