//! Daylight color.

pub use alcove_geometry::sun::SolarTime;
use alcove_scene::HomeSettings;
use glam::DVec3;

/// Outdoor light. Colors are linear, and 1 is a well-lit white wall.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Daylight {
    /// The unit vector towards the sun, on the plan and with z up.
    pub direction: DVec3,
    pub sun: DVec3,
    pub sky: DVec3,
    /// From 0 by day to 1 once the lamps are fully lit.
    pub lamps: f64,
}

impl Daylight {
    pub fn from_time(time: SolarTime, settings: &HomeSettings) -> Self {
        let direction = time.compute_sun_direction(settings);
        let height = direction.z.asin().to_degrees();
        let warmth = DVec3::new(1.0, 0.42, 0.14).lerp(DVec3::new(1.0, 0.8, 0.55), smoothstep(0.0, 30.0, height));
        let dusk = DVec3::new(0.035, 0.05, 0.105).lerp(DVec3::new(0.5, 0.4, 0.36), smoothstep(-9.0, 4.0, height));
        Self {
            direction,
            sun: warmth * 3.7 * smoothstep(0.0, 4.0, height),
            sky: dusk.lerp(DVec3::new(0.94, 0.98, 1.04), smoothstep(-2.0, 20.0, height)),
            lamps: 1.0 - smoothstep(-3.0, 8.0, height),
        }
    }
}

/// Rises smoothly from 0 at `from` to 1 at `to`.
pub fn smoothstep(from: f64, to: f64, value: f64) -> f64 {
    let fraction = ((value - from) / (to - from)).clamp(0.0, 1.0);
    fraction * fraction * (3.0 - 2.0 * fraction)
}
