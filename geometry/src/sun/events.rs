//! The times of day that the sun's elevation defines.

use alcove_scene::HomeSettings;

use super::SolarTime;

pub(super) const MINUTES_PER_DAY: u16 = 24 * 60;
/// The elevation of the sun's center at sunrise and sunset, as almanacs define them.
pub(super) const HORIZON_DEGREES: f64 = -0.833;
/// The golden hour is the sun's last 6° or so. This is its start, when the light is still strong.
const GOLDEN_HOUR_DEGREES: f64 = 6.0;
/// The middle of civil twilight.
const TWILIGHT_DEGREES: f64 = -3.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SunEvent {
    Dawn,
    Sunrise,
    GoldenHour,
    Sunset,
    Dusk,
}

impl SunEvent {
    /// Its hour on `day`, to the minute. `None` if the sun does not cross its elevation on that day.
    pub fn find_hour(self, day: u16, settings: &HomeSettings) -> Option<f64> {
        let (elevation_degrees, is_rising) = match self {
            Self::Dawn => (TWILIGHT_DEGREES, true),
            Self::Sunrise => (HORIZON_DEGREES, true),
            Self::GoldenHour => (GOLDEN_HOUR_DEGREES, false),
            Self::Sunset => (HORIZON_DEGREES, false),
            Self::Dusk => (TWILIGHT_DEGREES, false),
        };
        let is_above = |minute: f64| {
            SolarTime { hour: minute / 60.0, day }.compute_sun_direction(settings).z
                > elevation_degrees.to_radians().sin()
        };
        let is_crossing = |minute: &f64| is_above(minute + 0.5) == is_rising && is_above(minute - 0.5) != is_rising;
        (0..MINUTES_PER_DAY).map(f64::from).find(is_crossing).map(|minute| minute / 60.0)
    }
}
