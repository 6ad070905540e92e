//! Tools that plan and edit a kitchen.

use alcove_geometry::kitchen::{KitchenShape, editing::RunEnd};
use alcove_scene::{FormattedMoney, FrontStyle, HandleStyle, MAX_RUN_MODULES, ModuleKind, ModuleSystem, WallUnitKind};

use super::{
    fitted::{FittedPlanOutput, LayoutSelection, PartRow},
    prelude::*,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[schemars(inline)]
pub enum KitchenAppliance {
    #[serde(alias = "kitchen_sink")]
    Sink,
    #[serde(alias = "cooker", alias = "stove", alias = "range", alias = "cooktop")]
    Hob,
    #[serde(alias = "refrigerator", alias = "freezer", alias = "fridge_freezer")]
    Fridge,
    Oven,
    #[serde(alias = "hood")]
    Extractor,
    Dishwasher,
    #[serde(alias = "washing_machine")]
    Washer,
}

/// Plans a room's kitchen afresh as runs of modules: up to three layouts that differ, with reasons and a parts list at
/// guide prices. It applies the best or the one asked for, replacing the old units and taking out furniture in the way.
/// The sink stays near its pipes, and the accessibility mode is respected. edit_kitchen changes the result.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema, Validate)]
#[garde(allow_unvalidated)]
pub struct PlanKitchen {
    /// The room's id or name.
    pub room: String,
    /// Left out, whichever fit best.
    pub shape: Option<KitchenShape>,
    /// Whether to have an island or peninsula with stools.
    pub island: Option<bool>,
    /// A sink, hob, oven, extractor and fridge are always included. Left out, so is a dishwasher if it fits.
    #[garde(length(max = 20))]
    pub appliances: Option<Vec<KitchenAppliance>>,
    /// Whether the sink may go anywhere.
    #[serde(default)]
    pub move_sink: bool,
    /// The standard widths. Left out, as the kitchen or the home's units are.
    pub system: Option<ModuleSystem>,
    #[serde(flatten)]
    #[garde(dive)]
    pub selection: LayoutSelection,
}

impl ToolInput for PlanKitchen {
    const NAME: &'static str = "plan_kitchen";
    type Output = FittedPlanOutput;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[schemars(inline)]
pub enum WorktopChoice {
    Oak,
    Walnut,
    Marble,
    Granite,
    Terrazzo,
    Concrete,
    Steel,
    Laminate,
}

impl WorktopChoice {
    /// Each choice with its label and finish.
    pub const FINISHES: [(Self, &str, alcove_scene::SurfaceFinish); 8] = {
        use alcove_scene::{Material, SurfaceFinish};
        [
            (Self::Oak, "Oak", SurfaceFinish::new(Material::Wood, 0xc6a073)),
            (Self::Walnut, "Walnut", SurfaceFinish::new(Material::Wood, 0x7a5438)),
            (Self::Marble, "Marble", SurfaceFinish::new(Material::Stone, 0xeeebe4)),
            (Self::Granite, "Granite", SurfaceFinish::new(Material::Stone, 0x45464a)),
            (Self::Terrazzo, "Terrazzo", SurfaceFinish::new(Material::Terrazzo, 0xe8e0d2)),
            (Self::Concrete, "Concrete", SurfaceFinish::new(Material::Concrete, 0xb9b5ac)),
            (Self::Steel, "Steel", SurfaceFinish::new(Material::Metal, 0xc2c4c5)),
            (Self::Laminate, "Laminate", SurfaceFinish::new(Material::Paint, 0xf0ede6)),
        ]
    };
}

/// Changes one module of a kitchen run or its length, or the whole kitchen's fronts, handles and worktop. Plain
/// cabinets shrink or grow to make way. With only `item` it changes nothing, and lists the run's modules and the
/// kitchen's parts.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema, Validate)]
#[garde(allow_unvalidated)]
pub struct EditKitchen {
    /// The run's id or name. A room, or `kitchen`, means its first run.
    pub item: String,
    /// The module to change, from 1 at the left as seen from in front.
    #[garde(range(min = 1, max = MAX_RUN_MODULES))]
    pub module: Option<usize>,
    /// `cooker` is a hob over an oven, and `oven` a tall one.
    pub kind: Option<ModuleKind>,
    /// A standard width for its kind.
    #[garde(range(min = 1.0, max = 200.0))]
    pub width_cm: Option<f64>,
    /// What hangs above it, where no window is.
    pub above: Option<WallUnitKind>,
    /// Moves its left edge to about this far from the run's left end.
    #[garde(range(min = 0.0, max = 2000.0))]
    pub offset_cm: Option<f64>,
    /// The run's new length.
    #[garde(range(min = 30.0, max = 1900.0))]
    pub length_cm: Option<f64>,
    /// The end that `length_cm` moves. Left out, a free one.
    pub end: Option<RunEnd>,
    /// The doors and drawers of every run.
    pub fronts: Option<FrontStyle>,
    /// The colour of every run's fronts: a colourway, words such as dark green, or #rrggbb.
    #[garde(length(chars, min = 1, max = 80))]
    pub color: Option<String>,
    /// The handles of every run.
    pub handles: Option<HandleStyle>,
    /// The worktop of every run.
    pub worktop: Option<WorktopChoice>,
    /// How many parts to skip, to list those that `more_parts` counts.
    #[serde(default)]
    pub skip_parts: usize,
}

impl ToolInput for EditKitchen {
    const NAME: &'static str = "edit_kitchen";
    type Output = EditKitchenOutput;
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct EditKitchenOutput {
    pub item: Id,
    pub length_cm: f64,
    /// The changed module's number afterwards.
    #[serde(default, skip_serializing_if = "is_default")]
    pub module: Option<usize>,
    /// Each as its number, kind, width in cm and any wall unit, such as `2 hob 60 +extractor`.
    pub modules: Vec<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub more_modules: usize,
    /// The other runs of the same kitchen.
    #[serde(default, skip_serializing_if = "is_default")]
    pub other_runs: Vec<Id>,
    /// The whole kitchen's worktop length and storage volume, and its guide price.
    pub figures: Vec<String>,
    pub cost: Option<FormattedMoney>,
    /// Listed by a call that changes nothing.
    #[serde(default, skip_serializing_if = "is_default")]
    pub parts: Vec<PartRow>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub more_parts: usize,
}
