//! The height of the ground.

use alcove_scene::{Home, SiteKind};
use glam::{DVec2, DVec3};

use crate::primitives::polygon::iter_edges;

/// From the ground to the floor of a home at street level.
const DOORSTEP_MM: f64 = 150.0;
const OUTLINE_SAMPLE_STEP_MM: f64 = 1000.0;
const MIN_RAY_STEP_MM: f64 = 250.0;

#[derive(Clone, Debug)]
struct GroundSlope {
    start: DVec2,
    /// Along the slope, with the inverse of its length.
    gradient: DVec2,
    rise: f64,
}

/// The ground is level, except that each slope raises or lowers everything beyond its start.
#[derive(Clone, Debug)]
pub struct Ground {
    base: f64,
    slopes: Vec<GroundSlope>,
}

impl Ground {
    pub fn from_home(home: &Home) -> Self {
        let slopes = home.site.values().filter(|feature| feature.kind == SiteKind::Slope).filter_map(|feature| {
            let [start, end] = feature.points.first_chunk()?.map(|point| point.to_vec2());
            let gradient = (end - start) / start.distance_squared(end).max(1.0);
            Some(GroundSlope { start, gradient, rise: feature.height.into() })
        });
        Self { base: -f64::from(home.settings.site.floor_height) - DOORSTEP_MM, slopes: slopes.collect() }
    }

    /// The one definition of the ground's height. Everything on the site stands on it.
    pub fn get_height(&self, point: DVec2) -> f64 {
        let get_rise = |slope: &GroundSlope| {
            let fraction = (point - slope.start).dot(slope.gradient).clamp(0.0, 1.0);
            slope.rise * fraction * fraction * (3.0 - 2.0 * fraction)
        };
        self.base + self.slopes.iter().map(get_rise).sum::<f64>()
    }

    pub fn is_level(&self) -> bool {
        self.slopes.is_empty()
    }

    /// The lowest and the highest ground along the edges of `ring`.
    pub fn get_height_range(&self, ring: &[DVec2]) -> [f64; 2] {
        let mut range = [f64::INFINITY, f64::NEG_INFINITY];
        for [from, to] in iter_edges(ring) {
            let count = if self.is_level() { 1 } else { (from.distance(to) / OUTLINE_SAMPLE_STEP_MM) as u32 + 1 };
            for index in 0..count {
                let height = self.get_height(from.lerp(to, f64::from(index) / f64::from(count)));
                range = [range[0].min(height), range[1].max(height)];
            }
        }
        range
    }

    /// Whether the ground blocks the ray from `origin` along the rising unit vector `direction`.
    pub(crate) fn blocks_ray(&self, origin: DVec3, direction: DVec3) -> bool {
        let max_height = self.base + self.slopes.iter().map(|slope| slope.rise.max(0.0)).sum::<f64>();
        if origin.z >= max_height {
            return false;
        }
        // Beyond `max_distance` every slope has leveled out. `max_rate` bounds how fast the ground gains on the ray.
        let (mut max_distance, mut max_rate) = (0.0_f64, 1e-9);
        for slope in &self.slopes {
            let (rate, fraction) =
                (slope.gradient.dot(direction.truncate()), (origin.truncate() - slope.start).dot(slope.gradient));
            if rate * slope.rise > 0.0 {
                max_distance = max_distance.max((f64::from(rate > 0.0) - fraction) / rate);
                max_rate += 1.5 * rate * slope.rise;
            }
        }
        let mut distance = 0.0;
        loop {
            let point = origin + direction * distance;
            let clearance = point.z - self.get_height(point.truncate());
            if clearance < 0.0 || distance > max_distance || max_rate <= direction.z {
                return clearance < 0.0;
            }
            distance += (clearance / (max_rate - direction.z)).max(MIN_RAY_STEP_MM + distance / 200.0);
        }
    }
}
