//! Tools that plan and price a renovation.

use alcove_scene::{FormattedMoney, RateItem};

use super::{ToolCall, build::PlanPoint, prelude::*};

/// The paint, flooring, tiles, wallpaper, panelling, skirting and worktop of a room or the home, net of openings and
/// fitted units, with packs, costs and the arithmetic of each. Change coverage, waste and prices with set_rate.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema, Validate)]
#[garde(allow_unvalidated)]
pub struct GetQuantities {
    /// The room's id or name, or `all`, which shares packs between rooms.
    pub room: Option<String>,
    /// Only this material, such as paint or flooring.
    pub material: Option<String>,
    /// Only the surfaces that changed since set_baseline: the default if any did.
    pub changes_only: Option<bool>,
    /// From a result that said `more`.
    pub cursor: Option<u32>,
}

impl ToolInput for GetQuantities {
    const NAME: &'static str = "get_quantities";
    type Output = GetQuantitiesOutput;
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct GetQuantitiesOutput {
    /// Of all pages, with one amount for each currency.
    pub total: Vec<FormattedMoney>,
    /// What `total` includes and leaves out.
    pub note: String,
    pub lines: Vec<QuantityRow>,
    #[serde(flatten)]
    pub next_page: NextPage,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct QuantityRow {
    pub material: RateItem,
    pub name: String,
    /// `walls`, `ceiling`, `floor`, `kitchen` or `woodwork`.
    pub surface: String,
    /// The names of the rooms that the line sums. Absent if one room was requested.
    #[serde(default, skip_serializing_if = "is_default")]
    pub rooms: Option<String>,
    /// Before waste.
    #[serde(default, skip_serializing_if = "is_default")]
    pub area_m2: Option<f64>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub length_m: Option<f64>,
    /// Of paint, with all coats and waste.
    #[serde(default, skip_serializing_if = "is_default")]
    pub litres: Option<f64>,
    pub quantity: u32,
    pub unit: String,
    pub cost: Option<FormattedMoney>,
    pub arithmetic: String,
}

/// Changes the rate of a material or a kind of work. Materials start at guide prices in euros. Work has no price until
/// you give one: for each m² of wall or finish, and otherwise for each opening, fixture or point. `fittings` is one price for all new cabinets and fixtures.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema, Validate)]
#[garde(allow_unvalidated)]
pub struct SetRate {
    /// The material or the work.
    pub item: RateItem,
    /// Of one tin, roll, pack, length, metre of worktop or unit of work.
    #[garde(range(min = 0.0, max = 1e9))]
    pub price: Option<f64>,
    /// Such as EUR. Without it, the budget's.
    pub currency: Option<String>,
    /// Litres in a tin, m² in a pack, or metres in a roll or a length.
    pub pack_size: Option<f64>,
    /// Added for cuts and spills.
    pub waste_percent: Option<f64>,
    /// For paint: m² for each litre.
    pub coverage: Option<f64>,
    /// For paint.
    pub coats: Option<u32>,
    /// For wallpaper.
    pub roll_width_cm: Option<f64>,
    /// First returns to the defaults.
    pub reset: Option<bool>,
}

impl SetRate {
    pub fn new(item: RateItem) -> Self {
        let (price, currency, pack_size, waste_percent, coverage, coats, roll_width_cm, reset) = Default::default();
        Self { item, price, currency, pack_size, waste_percent, coverage, coats, roll_width_cm, reset }
    }
}

impl ToolInput for SetRate {
    const NAME: &'static str = "set_rate";
    type Output = SetRateOutput;
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct SetRateOutput {
    pub item: RateItem,
    /// The rate as it now is, in words.
    pub rate: String,
}

/// Marks the home as it stands today. Later changes to walls, openings, fixtures and finishes are the proposed works:
/// get_works lists them, and their cost counts against the budget. It is kept as the saved layout `baseline`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema, Validate)]
pub struct SetBaseline {}

impl ToolInput for SetBaseline {
    const NAME: &'static str = "set_baseline";
    type Output = super::variants::SaveVariantOutput;
}

/// Lists the works since set_baseline: what to take down, build, fit and finish, with an estimate from the person's
/// rates. `total` includes the new cabinets and fixtures, and the materials that get_quantities with `changes_only` lists.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema, Validate)]
#[garde(allow_unvalidated)]
pub struct GetWorks {
    /// Prices these building edits, finishes and rates as if they were made. It changes nothing, and needs no baseline.
    #[garde(length(max = 20))]
    #[serde(default)]
    pub calls: Vec<ToolCall>,
    /// From a result that said `more`.
    pub cursor: Option<u32>,
}

impl ToolInput for GetWorks {
    const NAME: &'static str = "get_works";
    type Output = GetWorksOutput;
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct GetWorksOutput {
    pub total: Vec<FormattedMoney>,
    /// The part of `total` that buys cabinets, appliances and sanitary ware. The rate `fittings` replaces it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub fittings: Vec<FormattedMoney>,
    /// What `total` leaves out.
    #[serde(default, skip_serializing_if = "is_default")]
    pub note: Option<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub advice: Option<String>,
    pub works: Vec<WorkRow>,
    #[serde(flatten)]
    pub next_page: NextPage,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct WorkRow {
    /// The `item` of its rate.
    pub rate: RateItem,
    pub description: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub room: Option<Id>,
    /// Square metres, or a count.
    pub quantity: f64,
    pub unit: String,
    pub cost: Option<FormattedMoney>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub ask_engineer: bool,
}

/// Adds the sockets, switches and ceiling light that a room lacks: beside beds, behind the TV, at desks, along the
/// worktop and by doors. Furnish the room first. To add one by hand, use place_furniture with kind socket or switch.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema, Validate)]
#[garde(allow_unvalidated)]
pub struct PlanElectrical {
    /// The room's id or name, or `all`.
    pub room: Option<String>,
}

impl ToolInput for PlanElectrical {
    const NAME: &'static str = "plan_electrical";
    type Output = PlanElectricalOutput;
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct PlanElectricalOutput {
    pub sockets: usize,
    pub switches: usize,
    pub lights: usize,
}

/// Puts a note or a dimension on the plan and in the builder's drawings, or removes one. With no input it lists them.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema, Validate)]
#[garde(allow_unvalidated)]
pub struct AnnotatePlan {
    /// The text of a note.
    #[garde(length(chars, min = 1, max = 200))]
    pub text: Option<String>,
    /// What a note points at, or where a dimension starts.
    pub at: Option<PlanPoint>,
    /// Where a dimension ends.
    pub to: Option<PlanPoint>,
    /// In place of `at`: a room, piece, wall or opening that the note is about.
    pub about: Option<String>,
    /// The level's id or name.
    pub level: Option<String>,
    /// The number of one to remove.
    pub remove: Option<usize>,
}

impl ToolInput for AnnotatePlan {
    const NAME: &'static str = "annotate_plan";
    type Output = AnnotatePlanOutput;
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct AnnotatePlanOutput {
    /// The newest first.
    pub annotations: Vec<AnnotationRow>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub more_annotations: usize,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct AnnotationRow {
    pub number: usize,
    /// A note's text, or a dimension's length.
    pub text: String,
}
