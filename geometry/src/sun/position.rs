//! The position of the sun.

use std::f64::consts::TAU;

use alcove_scene::{HomeSettings, Location};
use glam::{DVec2, DVec3};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SolarTime {
    /// On the clock at the home's location. Without a location it is solar time, in which the sun is highest at 12.
    pub hour: f64,
    /// The day of the year, from 1.
    pub day: u16,
}

impl Default for SolarTime {
    /// An afternoon at the equinox, when the sun reaches well into a room at any latitude.
    fn default() -> Self {
        Self { hour: 15.0, day: 265 }
    }
}

impl SolarTime {
    /// The unit vector towards the sun, on the plan and with z up.
    pub fn compute_sun_direction(self, settings: &HomeSettings) -> DVec3 {
        let (declination, hour) = match &settings.location {
            Some(location) => self.compute_declination_and_hour_angle(location),
            None => (
                -23.44_f64.to_radians() * (TAU * (f64::from(self.day) + 10.0) / 365.25).cos(),
                (self.hour - 12.0) * TAU / 24.0,
            ),
        };
        let latitude = settings.latitude.to_radians();
        let up = latitude.sin() * declination.sin() + latitude.cos() * declination.cos() * hour.cos();
        let north = latitude.cos() * declination.sin() - latitude.sin() * declination.cos() * hour.cos();
        let east = -declination.cos() * hour.sin();
        DVec2::from_angle(settings.north.to_radians()).rotate(DVec2::new(east, -north)).extend(up)
    }

    /// In radians, by the Astronomical Almanac's low-precision formulas, which are good to about 0.01°.
    fn compute_declination_and_hour_angle(self, location: &Location) -> (f64, f64) {
        let utc_hour = self.hour - f64::from(location.get_utc_offset_minutes(self.day)) / 60.0;
        // `day` skips 29 February, so counting from March puts each leap day before the dates that it delays.
        let leap_day_count = (location.year - 2000 - i32::from(self.day < 60)).div_euclid(4) + 1;
        let days_since_j2000 =
            f64::from((location.year - 2000) * 365 + leap_day_count + i32::from(self.day)) - 1.5 + utc_hour / 24.0;
        let get_angle = |start: f64, rate: f64| (start + rate * days_since_j2000).rem_euclid(360.0).to_radians();
        let (mean_longitude, anomaly) = (get_angle(280.460, 0.985_647_4), get_angle(357.528, 0.985_600_3));
        let longitude = mean_longitude + (1.915 * anomaly.sin() + 0.020 * (2.0 * anomaly).sin()).to_radians();
        let obliquity = 23.436_f64.to_radians();
        let right_ascension = (obliquity.cos() * longitude.sin()).atan2(longitude.cos());
        let mean_hour_angle = ((utc_hour - 12.0) * 15.0 + location.longitude).to_radians();
        ((obliquity.sin() * longitude.sin()).asin(), mean_hour_angle + mean_longitude - right_ascension)
    }
}
