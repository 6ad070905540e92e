//! The default rates, and the fields that each rate has.

use std::ops::RangeInclusive;

use super::{MeasureKind, scale_to_cents};
use crate::{HomeSettings, Money, Rate, RateItem, Units, parts::GUIDE_CURRENCY};

/// The waste of tiles and boards that are laid at an angle to the walls.
const ANGLED_WASTE_PERCENT: f64 = 15.0;
const DEFAULT_COATS: u32 = 2;

/// A rate with the defaults filled in. See [`Rate`] for the units.
#[derive(Clone, Debug, PartialEq)]
pub struct ResolvedRate {
    pub coverage: f64,
    pub coats: u32,
    pub waste_percent: f64,
    pub angled_waste_percent: f64,
    pub pack_size: f64,
    /// Materials have guide prices, and a worktop's depends on its material. Work has no default, since it differs too
    /// much between regions.
    pub price: Option<Money>,
}

/// A numeric field of a rate, other than its price.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RateField {
    Coverage,
    RollWidth,
    Coats,
    Waste,
    PackSize,
}

impl ResolvedRate {
    pub fn new(item: RateItem, settings: &HomeSettings) -> Self {
        let (coverage, waste_percent, pack_size, guide_price) = match item {
            RateItem::Paint => (10.0, 5.0, 2.5, 35),
            RateItem::Wallpaper => (0.53, 0.0, 10.05, 30),
            RateItem::Panelling => (1.0, 10.0, 2.0, 55),
            RateItem::Tiles => (1.0, 10.0, 1.0, 32),
            RateItem::Flooring => (1.0, 8.0, 2.0, 80),
            RateItem::Skirting => (1.0, 10.0, 2.4, 12),
            _ => (1.0, 0.0, 1.0, 0),
        };
        let stored = settings.rates.iter().find(|rate| rate.item == item).cloned().unwrap_or(Rate::new(item));
        Self {
            coverage: stored.coverage.unwrap_or(coverage),
            coats: stored.coats.unwrap_or(DEFAULT_COATS),
            waste_percent: stored.waste_percent.unwrap_or(waste_percent),
            angled_waste_percent: stored.waste_percent.unwrap_or(ANGLED_WASTE_PERCENT),
            pack_size: stored.pack_size.unwrap_or(pack_size),
            price: stored.price.or(item.is_sold_in_packs().then(|| Money::from_units(guide_price, GUIDE_CURRENCY))),
        }
    }

    /// The price as it is shown in `units`, in which work is priced by the square foot.
    pub fn get_display_price(&self, item: RateItem, units: Units) -> Option<Money> {
        Some(scale_to_cents(self.price.as_ref()?, 1.0 / item.get_price_factor(units)))
    }

    /// Such as "€35 a tin, coverage 10 m²/L, coats 2".
    pub fn describe(&self, item: RateItem, units: Units) -> String {
        let price = self.get_display_price(item, units).map(|price| format!("{price} {}", item.get_price_basis(units)));
        let default = if item == RateItem::Worktop { "the guide price of its material" } else { "no price" };
        let mut text = price.unwrap_or(default.into());
        for field in item.list_fields() {
            let amount = field.get_measure_kind(item).format_amount(self.get_field(*field), units);
            text += &format!(", {} {amount}", field.get_label().to_lowercase());
        }
        text
    }

    pub fn get_field(&self, field: RateField) -> f64 {
        match field {
            RateField::Coverage | RateField::RollWidth => self.coverage,
            RateField::Coats => self.coats.into(),
            RateField::Waste => self.waste_percent,
            RateField::PackSize => self.pack_size,
        }
    }
}

impl RateField {
    pub fn get_label(self) -> &'static str {
        ["Coverage", "Roll width", "Coats", "Waste", "Pack size"][self as usize]
    }

    /// The accepted metric values.
    pub fn get_range(self) -> RangeInclusive<f64> {
        match self {
            Self::Coverage => 0.5..=50.0,
            Self::RollWidth => 0.1..=5.0,
            Self::Coats => 1.0..=10.0,
            Self::Waste => 0.0..=100.0,
            Self::PackSize => 0.05..=1000.0,
        }
    }

    pub fn get_measure_kind(self, item: RateItem) -> MeasureKind {
        match (self, item) {
            (Self::Coverage, _) => MeasureKind::Spread,
            (Self::RollWidth, _) | (Self::PackSize, RateItem::Wallpaper) => MeasureKind::Length,
            (Self::Coats, _) => MeasureKind::Count,
            (Self::Waste, _) => MeasureKind::Percent,
            (Self::PackSize, RateItem::Paint) => MeasureKind::Volume,
            (Self::PackSize, _) => item.get_measure_kind(),
        }
    }
}

impl Rate {
    /// Whether each stored value is in its range.
    pub fn is_valid(&self) -> bool {
        let coverage_field = if self.item == RateItem::Wallpaper { RateField::RollWidth } else { RateField::Coverage };
        let values = [
            (coverage_field, self.coverage),
            (RateField::Coats, self.coats.map(f64::from)),
            (RateField::Waste, self.waste_percent),
            (RateField::PackSize, self.pack_size),
        ];
        values.into_iter().all(|(field, value)| value.is_none_or(|value| field.get_range().contains(&value)))
            && self.price.as_ref().is_none_or(|price| price.thousandths >= 0)
    }
}

impl RateItem {
    pub fn is_material(self) -> bool {
        self < Self::DemolishWall
    }

    /// Whether it is a material other than worktop, which is cut to size.
    pub fn is_sold_in_packs(self) -> bool {
        self < Self::Worktop
    }

    pub fn get_label(self) -> &'static str {
        match self {
            Self::Paint => "Paint",
            Self::Wallpaper => "Wallpaper",
            Self::Panelling => "Panelling",
            Self::Tiles => "Tiles",
            Self::Flooring => "Flooring",
            Self::Skirting => "Skirting",
            Self::Worktop => "Worktop",
            Self::DemolishWall => "Taking down a wall",
            Self::BuildWall => "Building a wall",
            Self::CutOpening => "Cutting an opening",
            Self::CloseOpening => "Closing an opening",
            Self::FitDoor => "Fitting a door",
            Self::FitWindow => "Fitting a window",
            Self::RemoveFixture => "Taking out a fixture",
            Self::FitFixture => "Fitting a fixture",
            Self::ElectricalPoint => "A socket, switch or light",
            Self::Decorating => "Painting, papering or panelling",
            Self::Tiling => "Tiling",
            Self::LayFloor => "Laying a floor",
            Self::Fittings => "Cabinets and fixtures",
        }
    }

    /// How a surface of this material, or an amount of this work, is measured.
    pub fn get_measure_kind(self) -> MeasureKind {
        use RateItem::*;
        match self {
            Skirting | Worktop => MeasureKind::Length,
            CutOpening | CloseOpening | FitDoor | FitWindow | RemoveFixture | FitFixture | ElectricalPoint
            | Fittings => MeasureKind::Count,
            _ => MeasureKind::Area,
        }
    }

    /// The singular noun for one purchase of this material.
    pub fn get_pack_noun(self) -> &'static str {
        match self {
            Self::Paint => "tin",
            Self::Wallpaper => "roll",
            Self::Skirting | Self::Worktop => "length",
            _ => "pack",
        }
    }

    /// The singular noun for one instance of work that is priced by count.
    pub fn get_count_noun(self) -> &'static str {
        match self {
            Self::CutOpening | Self::CloseOpening => "opening",
            Self::FitDoor => "door",
            Self::FitWindow => "window",
            Self::ElectricalPoint => "point",
            _ => "fixture",
        }
    }

    /// The number of units in `units` that one stored price covers.
    pub fn get_price_factor(self, units: Units) -> f64 {
        if self.is_sold_in_packs() { 1.0 } else { self.get_measure_kind().get_factor(units) }
    }

    /// What one price buys, such as "a tin".
    pub fn get_price_basis(self, units: Units) -> String {
        match self.get_measure_kind() {
            _ if self.is_sold_in_packs() => format!("a {}", self.get_pack_noun()),
            _ if self == Self::Fittings => "in all".into(),
            MeasureKind::Count => "each".into(),
            measure => format!("per{}", measure.get_suffix(units)),
        }
    }

    pub fn list_fields(self) -> &'static [RateField] {
        use RateField::*;
        match self {
            Self::Paint => &[Coverage, Coats, Waste, PackSize],
            Self::Wallpaper => &[RollWidth, Waste, PackSize],
            _ if self.is_sold_in_packs() => &[Waste, PackSize],
            _ => &[],
        }
    }
}
