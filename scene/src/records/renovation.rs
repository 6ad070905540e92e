//! What a renovation stores: rates, annotations, and the building of a saved layout.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use strum::VariantArray;

use crate::{Corner, Id, Item, Level, Money, Opening, Point, RecordTable, Room, Units, Wall, is_default};

/// The id of the saved layout that holds the home as it stands, before any works.
pub const BASELINE_ID: &str = "baseline";
/// Names the home as it is now, where a saved layout is expected.
pub const CURRENT_LAYOUT_ID: &str = "current";

/// A material or a kind of work that has a rate.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema, VariantArray)]
#[serde(rename_all = "snake_case")]
pub enum RateItem {
    Paint,
    Wallpaper,
    Panelling,
    Tiles,
    Flooring,
    Skirting,
    Worktop,
    DemolishWall,
    BuildWall,
    CutOpening,
    CloseOpening,
    FitDoor,
    FitWindow,
    RemoveFixture,
    FitFixture,
    ElectricalPoint,
    Decorating,
    Tiling,
    LayFloor,
    /// One price for all new cabinets, appliances and sanitary ware, which replaces their guide prices.
    Fittings,
}

/// The changes that a person made to the default rate of `item`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Rate {
    pub item: RateItem,
    /// Square metres for each litre of paint, or the width of a roll of wallpaper in metres.
    #[serde(default, skip_serializing_if = "is_default")]
    pub coverage: Option<f64>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub coats: Option<u32>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub waste_percent: Option<f64>,
    /// Litres in a tin, square metres in a pack, or metres in a roll or a length.
    #[serde(default, skip_serializing_if = "is_default")]
    pub pack_size: Option<f64>,
    /// Of one pack of a material, one metre of worktop, or one square metre or one instance of work.
    #[serde(default, skip_serializing_if = "is_default")]
    pub price: Option<Money>,
}

impl Rate {
    pub fn new(item: RateItem) -> Self {
        Self { item, coverage: None, coats: None, waste_percent: None, pack_size: None, price: None }
    }
}

/// A note or a dimension that a person put on the plan.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Annotation {
    pub level: Id,
    pub at: Point,
    /// The other end of a dimension.
    #[serde(default, skip_serializing_if = "is_default")]
    pub to: Option<Point>,
    /// The text of a note.
    #[serde(default, skip_serializing_if = "is_default")]
    pub text: String,
}

impl Annotation {
    /// A note's text, or a dimension's length.
    pub fn format_text(&self, units: Units) -> String {
        self.to.map_or_else(|| self.text.clone(), |to| units.format_length(to.to_vec2().distance(self.at.to_vec2())))
    }
}

/// The walls, finishes and fixtures of a saved layout.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct SavedBuilding {
    pub levels: RecordTable<Level>,
    pub corners: RecordTable<Corner>,
    pub walls: RecordTable<Wall>,
    pub rooms: RecordTable<Room>,
    pub openings: RecordTable<Opening>,
    pub fixtures: RecordTable<Item>,
}
