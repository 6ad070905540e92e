//! Turns measured surfaces and works into packs and costs, with the arithmetic of each.

mod materials;
mod rates;
mod units;
mod worktops;

pub use materials::{QuantityLine, compute_quantities, format_room_names};
pub use rates::{RateField, ResolvedRate};
pub use units::{MeasureKind, format_number};
pub use worktops::{STANDARD_WORKTOP_DEPTH_MM, get_worktop_name, price_worktop};

use crate::{
    Home, HomeSettings, Id, Mm, Money, Part, PriceTotal, RateItem, SurfaceFinish, TileLayout, Units, WallpaperPattern,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum SurfaceKind {
    Walls,
    Ceiling,
    Floor,
    Kitchen,
    /// Doors, their frames and skirting.
    Woodwork,
}

impl SurfaceKind {
    pub fn as_str(self) -> &'static str {
        ["walls", "ceiling", "floor", "kitchen", "woodwork"][self as usize]
    }
}

/// What is bought for a surface. Surfaces with an equal specification share their packs.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct MaterialSpec {
    pub material: RateItem,
    pub surface: SurfaceKind,
    pub finish: SurfaceFinish,
    pub tiles: Option<TileLayout>,
    pub pattern: Option<WallpaperPattern>,
    /// The height to be papered and the pattern's repeat.
    pub drop: Option<[Mm; 2]>,
    /// Whether it is laid at an angle to the walls, which wastes more.
    pub is_angled: bool,
    /// The depth of a worktop that is deeper than the standard.
    pub depth: Option<Mm>,
}

impl MaterialSpec {
    pub fn new(material: RateItem, surface: SurfaceKind, finish: SurfaceFinish) -> Self {
        Self { material, surface, finish, tiles: None, pattern: None, drop: None, is_angled: false, depth: None }
    }
}

/// One surface in one material. The amounts are mm², or mm for skirting and worktop.
#[derive(Clone, Debug, PartialEq)]
pub struct MeasuredSurface {
    pub room: Id,
    pub spec: MaterialSpec,
    pub gross: f64,
    pub openings: f64,
    /// Under or behind fitted units.
    pub fitted: f64,
    /// The width in mm that needs drops of wallpaper.
    pub papered_width: f64,
}

impl MeasuredSurface {
    pub fn get_net(&self) -> f64 {
        (self.gross - self.openings - self.fitted).max(0.0)
    }
}

/// One task for a builder.
#[derive(Clone, Debug, PartialEq)]
pub struct WorkItem {
    pub item: RateItem,
    pub room: Option<Id>,
    pub description: String,
    /// In m² or as a count, as `item` is priced.
    pub amount: f64,
    /// Whether it takes away part of an outside or thick wall.
    pub needs_engineer: bool,
}

impl WorkItem {
    /// The description, after the name of its room in `home`.
    pub fn format_title(&self, home: &Home) -> String {
        match self.room.as_ref().and_then(|room| home.rooms.get(room)) {
            Some(room) => format!("{}: {}", room.name, self.description),
            None => self.description.clone(),
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct PricedWork {
    pub work: WorkItem,
    /// `None` until the person gives a rate.
    pub cost: Option<Money>,
    pub arithmetic: String,
}

/// Cabinets, appliances or sanitary ware to buy.
#[derive(Clone, Debug, PartialEq)]
pub struct FittingLine {
    pub room: Option<Id>,
    pub part: Part,
}

impl FittingLine {
    pub fn format_arithmetic(&self) -> String {
        format!("{} × {} = {}", self.part.quantity, self.part.unit_price, self.part.get_cost())
    }
}

/// The parts of the fixtures that a renovation adds, moves or alters.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Fittings {
    pub bought: Vec<FittingLine>,
    /// The parts that a moved or altered fixture already had.
    pub reused: Vec<Part>,
}

/// The works, the materials and the fittings of a renovation.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct RenovationEstimate {
    pub works: Vec<PricedWork>,
    pub materials: Vec<QuantityLine>,
    pub fittings: Vec<FittingLine>,
    /// The dearest first.
    reused_parts: Vec<Part>,
}

/// A note names this many reused parts, and counts the rest.
const MAX_NAMED_PARTS: usize = 3;

pub const ENGINEER_ADVICE: &str =
    "An outside or thick wall may carry the building. Ask a structural engineer before taking any of it away.";

impl RenovationEstimate {
    /// `surfaces` are those that change. The arithmetic is written in `units`.
    pub fn new(
        works: Vec<WorkItem>,
        surfaces: &[MeasuredSurface],
        Fittings { bought: mut fittings, reused: mut reused_parts }: Fittings,
        settings: &HomeSettings,
        units: Units,
    ) -> Self {
        if let Some(unit_price) = ResolvedRate::new(RateItem::Fittings, settings).price.filter(|_| !fittings.is_empty())
        {
            let part = Part { name: "Cabinets and fixtures, at your price".into(), quantity: 1, unit_price };
            fittings = vec![FittingLine { room: None, part }];
        }
        reused_parts.sort_by_key(|part| -part.unit_price.thousandths);
        let price_work = |work: WorkItem| {
            let rate = ResolvedRate::new(work.item, settings);
            let amount = match work.item.get_measure_kind() {
                MeasureKind::Count => materials::format_count(work.amount, work.item.get_count_noun()),
                measure => measure.format_amount(work.amount, units),
            };
            let Some((price, unit_price)) = rate.price.as_ref().zip(rate.get_display_price(work.item, units)) else {
                return PricedWork { work, cost: None, arithmetic: amount };
            };
            let cost = scale_to_cents(price, work.amount);
            PricedWork { work, arithmetic: format!("{amount} × {unit_price} = {cost}"), cost: Some(cost) }
        };
        Self {
            works: works.into_iter().map(price_work).collect(),
            materials: compute_quantities(surfaces, settings, units),
            fittings,
            reused_parts,
        }
    }

    /// One amount for each currency. It leaves out the works that have no rate.
    pub fn get_total(&self) -> Vec<Money> {
        let costs = self.works.iter().map(|work| &work.cost).chain(self.materials.iter().map(|line| &line.cost));
        Money::sum_by_currency(costs.flatten().cloned().chain(self.get_fittings_total()))
    }

    pub fn get_fittings_total(&self) -> Vec<Money> {
        Money::sum_by_currency(self.fittings.iter().map(|line| line.part.get_cost()))
    }

    /// The total, with the number of tasks that it leaves out.
    pub fn to_price_total(&self) -> PriceTotal {
        let unpriced_count = self.works.iter().filter(|work| work.cost.is_none()).count() as u32;
        PriceTotal { amounts: self.get_total(), unpriced_count }
    }

    /// Whether the total includes any labor.
    pub fn has_labor_cost(&self) -> bool {
        self.works.iter().any(|work| work.cost.is_some())
    }

    /// The sentences on the works and the parts that the total leaves out.
    pub fn describe_exclusions(&self) -> Option<String> {
        let sentences = self.describe_unrated_works().into_iter().chain(self.describe_reused_parts());
        sentences.reduce(|first, second| format!("{first} {second}"))
    }

    fn describe_reused_parts(&self) -> Option<String> {
        let (named, others) = self.reused_parts.split_at(self.reused_parts.len().min(MAX_NAMED_PARTS));
        let other_count: u32 = others.iter().map(|part| part.quantity).sum();
        let names = named.iter().map(|part| part.name.clone());
        let names = names.chain((other_count > 0).then(|| format!("{other_count} more")));
        let list = names.reduce(|first, second| format!("{first}; {second}"))?;
        Some(format!("Reused from fixtures that only move or change, and not priced: {list}."))
    }

    fn describe_unrated_works(&self) -> Option<String> {
        match self.works.iter().filter(|work| work.cost.is_none()).count() {
            0 => None,
            _ if !self.has_labor_cost() => Some("Labour is not included: it has no price until you give rates.".into()),
            1 => Some("Labour for 1 task is not included: it has no rate.".into()),
            count => Some(format!("Labour for {count} tasks is not included: they have no rate.")),
        }
    }
}

/// `price` times `factor`, rounded to a hundredth.
fn scale_to_cents(price: &Money, factor: f64) -> Money {
    let cents = (price.thousandths as f64 * factor / 10.0).round() as i64;
    Money { thousandths: cents.saturating_mul(10), currency: price.currency.clone() }
}
