//! The sun and the sky at a time of day.

use alcove_geometry::sun::SolarTime;
use alcove_scene::HomeSettings;
use glam::Vec3A;

use crate::color::{LUMENS_PER_WATT, convert_kelvin_to_rgb, smoothstep};

/// Outside the atmosphere.
const SOLAR_ILLUMINANCE_LUX: f32 = 128_000.0;
/// The optical depth of a lightly hazy atmosphere at the zenith, for red, green and blue.
const OPTICAL_DEPTH: Vec3A = Vec3A::new(0.3, 0.36, 0.47);
/// The sun's elevation in degrees, and the sky's luminance in cd/m² and its color temperature then. A town's night sky
/// is never black.
const SKY_TABLE: [[f32; 3]; 6] = [
    [-12.0, 0.3, 14_000.0],
    [-5.0, 4.0, 14_000.0],
    [0.0, 120.0, 10_000.0],
    [5.0, 1400.0, 8000.0],
    [20.0, 6000.0, 7500.0],
    [50.0, 9500.0, 7200.0],
];
/// Lamps are on while the sun is lower than this.
const LAMPLIGHT_ELEVATION_DEGREES: f32 = 4.0;
/// Twice the sun's own, since haze softens shadows.
pub const SUN_ANGULAR_RADIUS: f32 = 0.0093;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Daylight {
    /// The unit vector toward the sun, in mesh coordinates.
    pub sun_direction: Vec3A,
    /// On a surface that faces the sun.
    pub sun_irradiance: Vec3A,
    /// From every direction. Sunlit ground is about as bright as the sky, so one value serves for both.
    pub sky_radiance: Vec3A,
}

impl Daylight {
    pub fn from_time(time: SolarTime, settings: &HomeSettings) -> Self {
        let direction = time.compute_sun_direction(settings).as_vec3();
        let elevation = direction.z.clamp(-1.0, 1.0).asin().to_degrees();
        // Kasten and Young's formula.
        let air_mass = 1.0 / (direction.z.max(0.0) + 0.50572 * (elevation.max(0.0) + 6.08).powf(-1.6364));
        let transmittance = (-OPTICAL_DEPTH * air_mass.powf(0.85)).exp() * smoothstep(0.0, 1.0, elevation);

        let index = SKY_TABLE.iter().rposition(|row| row[0] <= elevation).unwrap_or(0).min(SKY_TABLE.len() - 2);
        let (low, high) = (SKY_TABLE[index], SKY_TABLE[index + 1]);
        let fraction = ((elevation - low[0]) / (high[0] - low[0])).clamp(0.0, 1.0);
        let luminance = low[1] * (high[1] / low[1]).powf(fraction);
        Self {
            sun_direction: Vec3A::new(direction.x, direction.z, direction.y).normalize_or(Vec3A::Y),
            sun_irradiance: transmittance * SOLAR_ILLUMINANCE_LUX / LUMENS_PER_WATT,
            sky_radiance: convert_kelvin_to_rgb(low[2] + (high[2] - low[2]) * fraction) * luminance / LUMENS_PER_WATT,
        }
    }

    pub fn has_sun(&self) -> bool {
        self.sun_irradiance.max_element() > 0.0
    }

    pub fn get_sun_elevation_degrees(&self) -> f32 {
        self.sun_direction.y.clamp(-1.0, 1.0).asin().to_degrees()
    }

    pub fn needs_lamps(&self) -> bool {
        self.get_sun_elevation_degrees() < LAMPLIGHT_ELEVATION_DEGREES
    }
}
