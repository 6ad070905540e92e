//! A kitchen run: the row of modules that an item of kind `kitchen` consists of.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use strum::VariantArray;

use crate::{Kind, Mm, is_default};

/// The maximum number of modules in one run.
pub const MAX_RUN_MODULES: usize = 64;

/// A row of kitchen modules. The item's height is that of the worktop. Its colorway's `main` is the finish of the
/// fronts, and its `accent` that of the worktop.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
pub struct KitchenRun {
    /// From left to right, as seen from in front. Their widths add up to the item's width.
    pub modules: Vec<KitchenModule>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub system: ModuleSystem,
    #[serde(default, skip_serializing_if = "is_default")]
    pub fronts: FrontStyle,
    #[serde(default, skip_serializing_if = "is_default")]
    pub handles: HandleStyle,
    /// The part of the item's depth, at its back, where the worktop projects over stools.
    #[serde(default, skip_serializing_if = "is_default")]
    pub overhang: Mm,
    /// Whether the sink and the hob are open underneath, for a seated cook.
    #[serde(default, skip_serializing_if = "is_default")]
    pub knee_space: bool,
    /// Derived for drawing, and never stored. It is `None` in a document.
    #[serde(skip)]
    pub fitting: Option<RunFitting>,
}

/// One cabinet or appliance of a kitchen run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
pub struct KitchenModule {
    pub kind: ModuleKind,
    pub width: Mm,
    /// What hangs above it, wherever the wall there has no window.
    #[serde(default, skip_serializing_if = "is_default")]
    pub above: WallUnitKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema, VariantArray)]
#[serde(rename_all = "snake_case")]
#[schemars(inline)]
pub enum ModuleKind {
    Drawers,
    Doors,
    Sink,
    // A hob over drawers.
    Hob,
    // A hob over an oven.
    Cooker,
    // An oven in a tall housing.
    Oven,
    Dishwasher,
    Fridge,
    // A fridge under the worktop.
    LowFridge,
    Washer,
    Tall,
    // A cabinet that continues behind the adjoining run.
    Corner,
    Shelves,
    Filler,
    // No cabinet and no worktop: the slot of a freestanding appliance or a column.
    Gap,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema, VariantArray)]
#[serde(rename_all = "snake_case")]
#[schemars(inline)]
pub enum WallUnitKind {
    #[default]
    None,
    Cabinet,
    Shelves,
    Extractor,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema, VariantArray)]
#[serde(rename_all = "snake_case")]
#[schemars(inline)]
pub enum ModuleSystem {
    #[default]
    Metric,
    American,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema, VariantArray)]
#[serde(rename_all = "snake_case")]
#[schemars(inline)]
pub enum FrontStyle {
    #[default]
    Slab,
    Shaker,
    Reeded,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema, VariantArray)]
#[serde(rename_all = "snake_case")]
#[schemars(inline)]
pub enum HandleStyle {
    #[default]
    Bar,
    Knob,
    Recessed,
}

/// How a run meets the walls, the windows and the other runs. Offsets are measured from the run's left end.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct RunFitting {
    /// At the left end and at the right end.
    pub joints: [Option<RunJoint>; 2],
    /// From the back of the cabinets to the wall, which the worktop covers. `None` if there is no wall behind them.
    pub back_gap: Option<Mm>,
    pub wall_units: Vec<WallUnit>,
    pub splashbacks: Vec<SplashbackPanel>,
    /// The height of the top of tall and wall cabinets.
    pub cabinet_top: Mm,
    pub ceiling: Mm,
}

/// The miter between two runs: how far the back edge and the front edge continue past the run's end. A negative value
/// stops short of it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct RunJoint {
    pub back: Mm,
    pub front: Mm,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct WallUnit {
    pub kind: WallUnitKind,
    /// The index of the module below it.
    pub module_index: usize,
    pub from: Mm,
    pub to: Mm,
    pub bottom: Mm,
    pub top: Mm,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct SplashbackPanel {
    pub from: Mm,
    pub to: Mm,
    pub top: Mm,
}

impl KitchenModule {
    pub const fn new(kind: ModuleKind, width: Mm) -> Self {
        Self { kind, width, above: WallUnitKind::None }
    }
}

impl KitchenRun {
    /// Each module with the offset of its left edge from the run's left end.
    pub fn iter_offsets(&self) -> impl Iterator<Item = (Mm, KitchenModule)> + Clone + '_ {
        self.modules.iter().scan(0, |end, module| {
            *end += module.width;
            Some((*end - module.width, *module))
        })
    }

    pub fn get_length(&self) -> Mm {
        self.modules.iter().map(|module| module.width).sum()
    }
}

impl ModuleKind {
    pub fn get_label(self) -> &'static str {
        match self {
            Self::Drawers => "Drawers",
            Self::Doors => "Cupboard",
            Self::Sink => "Sink",
            Self::Hob => "Hob",
            Self::Cooker => "Hob and oven",
            Self::Oven => "Tall oven",
            Self::Dishwasher => "Dishwasher",
            Self::Fridge => "Fridge",
            Self::LowFridge => "Low fridge",
            Self::Washer => "Washing machine",
            Self::Tall => "Tall cabinet",
            Self::Corner => "Corner cabinet",
            Self::Shelves => "Open shelves",
            Self::Filler => "Filler",
            Self::Gap => "Gap",
        }
    }

    /// The kind of fixture that it is on its own.
    pub fn to_fixture_kind(self) -> Kind {
        match self {
            Self::Sink => Kind::KitchenSink,
            Self::Hob | Self::Cooker => Kind::Hob,
            Self::Oven => Kind::Oven,
            Self::Dishwasher => Kind::Dishwasher,
            Self::Fridge | Self::LowFridge => Kind::Fridge,
            Self::Washer => Kind::Washer,
            Self::Tall => Kind::TallCabinet,
            _ => Kind::Kitchen,
        }
    }

    pub fn is_tall(self) -> bool {
        matches!(self, Self::Oven | Self::Fridge | Self::Tall)
    }

    pub fn has_worktop(self) -> bool {
        !self.is_tall() && self != Self::Gap
    }

    pub fn is_hob(self) -> bool {
        matches!(self, Self::Hob | Self::Cooker)
    }
}

impl WallUnitKind {
    pub fn get_label(self) -> &'static str {
        ["Nothing", "Wall cabinet", "Wall shelves", "Extractor"][self as usize]
    }
}
