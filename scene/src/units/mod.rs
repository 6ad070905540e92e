//! Lengths, angles and points: their stored form, formatting and parsing.

pub mod lexer;
mod parse;

use glam::DVec2;
pub use parse::LengthError;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Whole millimeters.
pub type Mm = i32;

/// An overlap of at most this many mm is contact, not a conflict.
pub const CONTACT_TOLERANCE_MM: f64 = 2.0;

pub const MM_PER_INCH: f64 = 25.4;
const MM_PER_FOOT: f64 = 12.0 * MM_PER_INCH;

/// Rounds a length in mm to the stored integer.
pub fn round_to_mm(length: f64) -> Mm {
    length.round() as Mm
}

/// Converts mm to the unit of tool inputs and results: centimeters, to one decimal.
pub fn to_cm(millimeters: impl Into<f64>) -> f64 {
    millimeters.into().round() / 10.0 + 0.0
}

/// An angle as the document stores it: degrees from 0 up to 360, to a thousandth.
pub fn normalize_angle(degrees: f64) -> f64 {
    (degrees * 1000.0).round().rem_euclid(360_000.0) / 1000.0 + 0.0
}

/// A place on the plan, as `[x, y]` in millimetres.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema)]
pub struct Point(pub Mm, pub Mm);

impl Point {
    pub fn to_vec2(self) -> DVec2 {
        DVec2::new(self.0.into(), self.1.into())
    }
}

impl From<DVec2> for Point {
    fn from(at: DVec2) -> Self {
        Self(round_to_mm(at.x), round_to_mm(at.y))
    }
}

/// How lengths are shown to people. It never changes geometry.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Units {
    #[default]
    Metric,
    Imperial,
}

impl Units {
    /// `240 cm`, or `7' 10 1/2"` to the nearest eighth of an inch.
    pub fn format_length(self, millimeters: impl Into<f64>) -> String {
        let millimeters = millimeters.into();
        if self == Self::Metric {
            return format!("{} cm", to_cm(millimeters));
        }
        let eighths = (millimeters.abs() / MM_PER_INCH * 8.0).round() as i64;
        let sign = if millimeters < 0.0 && eighths > 0 { "-" } else { "" };
        let fraction = ["", " 1/8", " 1/4", " 3/8", " 1/2", " 5/8", " 3/4", " 7/8"][(eighths % 8) as usize];
        match (eighths / 96, eighths % 96 / 8) {
            (0, 0) if eighths > 0 => format!("{sign}{}\"", fraction.trim()),
            (0, inches) => format!("{sign}{inches}{fraction}\""),
            (feet, inches) => format!("{sign}{feet}' {inches}{fraction}\""),
        }
    }

    /// `10.6 m²` or `115 ft²`, from square millimeters.
    pub fn format_area(self, square_millimeters: f64) -> String {
        match self {
            Self::Metric => format!("{:.1} m²", square_millimeters / 1e6),
            Self::Imperial => format!("{:.0} ft²", square_millimeters / (MM_PER_FOOT * MM_PER_FOOT)),
        }
    }
}
