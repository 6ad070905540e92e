//! The units of quantities.

use crate::Units;

const FEET_PER_METER: f64 = 1.0 / 0.3048;
const US_GALLONS_PER_LITER: f64 = 1.0 / 3.785_411_784;

/// What an amount measures. Its value is metric.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MeasureKind {
    Area,
    Length,
    Volume,
    /// Area for each unit of volume.
    Spread,
    Percent,
    Count,
}

impl MeasureKind {
    /// The factor from the metric value to the value in `units`.
    pub fn get_factor(self, units: Units) -> f64 {
        match (units, self) {
            (Units::Imperial, Self::Area) => FEET_PER_METER * FEET_PER_METER,
            (Units::Imperial, Self::Length) => FEET_PER_METER,
            (Units::Imperial, Self::Volume) => US_GALLONS_PER_LITER,
            (Units::Imperial, Self::Spread) => FEET_PER_METER * FEET_PER_METER / US_GALLONS_PER_LITER,
            _ => 1.0,
        }
    }

    /// The text that follows a number, with its space.
    pub fn get_suffix(self, units: Units) -> &'static str {
        match units {
            Units::Metric => [" m²", " m", " L", " m²/L", "%", ""][self as usize],
            Units::Imperial => [" ft²", " ft", " gal", " ft²/gal", "%", ""][self as usize],
        }
    }

    pub fn format_amount(self, metric_value: f64, units: Units) -> String {
        format_number(metric_value * self.get_factor(units)) + self.get_suffix(units)
    }
}

/// Rounds to two decimals, without trailing zeros.
pub fn format_number(value: f64) -> String {
    ((value * 100.0).round() / 100.0 + 0.0).to_string()
}
