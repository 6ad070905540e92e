//! The one price of a worktop, which the quantities and a kitchen's parts list share. It is cut to size.

use super::{MaterialSpec, MeasureKind, ResolvedRate, scale_to_cents};
use crate::{HomeSettings, Material, Mm, Money, RateItem, Units, parts::GUIDE_CURRENCY};

/// The depth that a price per meter is for. A deeper worktop costs more in proportion.
pub const STANDARD_WORKTOP_DEPTH_MM: Mm = 635;

/// The name of a worktop of `material`, and its guide price in euros per meter.
fn get_guide_terms(material: Material) -> (&'static str, i64) {
    match material {
        Material::Wood | Material::Boards => ("Wood", 130),
        Material::Stone => ("Stone", 380),
        Material::Terrazzo => ("Terrazzo", 340),
        Material::Concrete => ("Concrete", 300),
        Material::Metal => ("Steel", 420),
        _ => ("Laminate", 45),
    }
}

/// Such as "Stone worktop", or "Stone worktop, 90 cm deep".
pub fn get_worktop_name(spec: &MaterialSpec, units: Units) -> String {
    let mut name = format!("{} worktop", get_guide_terms(spec.finish.material).0);
    name.extend(spec.depth.map(|depth| format!(", {} deep", units.format_length(depth))));
    name
}

/// The cost of `length_mm` of worktop, rounded to a whole unit of its currency, and the arithmetic in `units`.
pub fn price_worktop(spec: &MaterialSpec, length_mm: f64, settings: &HomeSettings, units: Units) -> (Money, String) {
    let guide_price = || Money::from_units(get_guide_terms(spec.finish.material).1, GUIDE_CURRENCY);
    let price = ResolvedRate::new(RateItem::Worktop, settings).price.unwrap_or_else(guide_price);
    let length_m = (length_mm / 10.0).round() / 100.0;
    let depth_factor = spec.depth.map_or(1.0, |depth| f64::from(depth) / f64::from(STANDARD_WORKTOP_DEPTH_MM));
    let depth_factor = (depth_factor * 100.0).round() / 100.0;
    let whole_units = (price.thousandths as f64 * length_m * depth_factor / 1000.0).round() as i64;
    let cost = Money { thousandths: whole_units.saturating_mul(1000), currency: price.currency.clone() };

    let unit_price = scale_to_cents(&price, 1.0 / RateItem::Worktop.get_price_factor(units));
    let length = MeasureKind::Length.format_amount(length_m, units);
    let mut arithmetic = format!("{length} cut to size × {unit_price} {}", RateItem::Worktop.get_price_basis(units));
    arithmetic.extend(spec.depth.map(|_| format!(" × {depth_factor} for its depth")));
    arithmetic += &format!(" = {cost}");
    (cost, arithmetic)
}
