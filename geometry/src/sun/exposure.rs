//! A year's sun in a few numbers, for the checks, the design report and the arranger.

use std::f64::consts::PI;

use glam::{DVec2, DVec3};

use super::{SunModel, apertures::Aperture};

/// The solstices and the equinoxes. The trees differ between the equinoxes.
const SAMPLE_DAYS: [u16; 4] = [80, 172, 264, 355];
const SAMPLE_STEP_MINUTES: u16 = 30;
/// A screen's center, and a seated person's face.
const EXPOSURE_HEIGHT_MM: f64 = 1100.0;
/// The sun is on a screen, or in the eyes, within 65° of its normal.
const MIN_GLARE_COSINE: f64 = 0.42;
/// The grid of sky directions from a window.
const SKY_SAMPLES_PER_AXIS: u32 = 6;
/// The solid angle in steradians of open sky that counts as full daylight: a 1.5 m² window seen from 1.5 m.
const FULL_DAYLIGHT_SOLID_ANGLE: f64 = 0.4;

/// The sun at one position, at seated height. Hours are means for one day.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct SunExposure {
    pub sun_hours: f64,
    /// Sun on the front of a screen there.
    pub glare_hours: f64,
    /// Sun from behind that screen, which is in the eyes of someone who looks at it.
    pub dazzle_hours: f64,
    /// The light of the sky, from 0 to 1.
    pub daylight: f64,
}

/// The parts of a study that do not depend on a position in the room.
#[derive(Clone, Debug)]
pub struct RoomDaylight {
    index: usize,
    /// The directions of the sun while it shines into the room, and whether the trees are then in leaf.
    lit_directions: Vec<(DVec3, bool)>,
    /// For each aperture, the fraction of its sky that nothing hides.
    sky_fractions: Vec<f64>,
    /// Their mean, weighted by area. It is 1 without apertures.
    pub sky_fraction: f64,
}

fn to_daily_hours(sample_count: usize) -> f64 {
    sample_count as f64 * f64::from(SAMPLE_STEP_MINUTES) / 60.0 / SAMPLE_DAYS.len() as f64
}

impl RoomDaylight {
    /// The mean for one day of the year.
    pub fn get_sun_hours(&self) -> f64 {
        to_daily_hours(self.lit_directions.len())
    }
}

impl SunModel {
    /// For the room at `index` in the plan.
    pub fn study_daylight(&self, index: usize) -> RoomDaylight {
        let mut lit_directions = Vec::new();
        for day in SAMPLE_DAYS {
            let (positions, has_leaves) = (self.list_sun_positions(day, SAMPLE_STEP_MINUTES), self.has_leaves(day));
            let periods = self.study_room(index, &positions, SAMPLE_STEP_MINUTES, has_leaves).periods;
            let lit =
                positions.iter().filter(|(minute, _)| periods.iter().any(|[from, to]| (from..to).contains(&minute)));
            lit_directions.extend(lit.map(|(_, direction)| (*direction, has_leaves)));
        }
        let sky_fractions: Vec<_> = self.iter_apertures(index).map(|it| self.measure_sky_fraction(it)).collect();
        let areas = self.iter_apertures(index).map(|aperture| aperture.half_size.element_product());
        let open_area: f64 = areas.clone().zip(&sky_fractions).map(|(area, fraction)| area * fraction).sum();
        let sky_fraction = if sky_fractions.is_empty() { 1.0 } else { open_area / areas.sum::<f64>() };
        RoomDaylight { index, lit_directions, sky_fractions, sky_fraction }
    }

    /// The cosine-weighted fraction of the sky in front of `aperture` that is visible in summer.
    fn measure_sky_fraction(&self, aperture: &Aperture) -> f64 {
        let origin = aperture.center + (aperture.outward * (aperture.thickness / 2.0 + 1.0)).extend(0.0);
        let get_fraction =
            |index: u32| (f64::from(index % SKY_SAMPLES_PER_AXIS) + 0.5) / f64::from(SKY_SAMPLES_PER_AXIS);
        let visible = (0..SKY_SAMPLES_PER_AXIS.pow(2)).filter(|index| {
            let disc = DVec2::from_angle(get_fraction(*index) * PI) * get_fraction(index / SKY_SAMPLES_PER_AXIS).sqrt();
            let heading = aperture.outward.rotate(DVec2::new((1.0 - disc.length_squared()).sqrt(), disc.x));
            self.is_sky_visible(origin, heading.extend(disc.y), true)
        });
        visible.count() as f64 / f64::from(SKY_SAMPLES_PER_AXIS.pow(2))
    }

    /// The sun at `point` of the room that `daylight` describes, for a screen that faces along `front`.
    pub fn measure_exposure(&self, daylight: &RoomDaylight, point: DVec2, front: DVec2) -> SunExposure {
        let room = &self.rooms[daylight.index];
        let (point, mut counts) = (point.extend(room.floor + EXPOSURE_HEIGHT_MM), [0; 3]);
        for &(to_sun, has_leaves) in &daylight.lit_directions {
            if self.is_point_lit(daylight.index, point, to_sun, has_leaves) {
                let cosine = to_sun.truncate().dot(front);
                counts[0] += 1;
                counts[1] += usize::from(cosine > MIN_GLARE_COSINE);
                counts[2] += usize::from(cosine < -MIN_GLARE_COSINE);
            }
        }
        let solid_angles = self.iter_apertures(daylight.index).zip(&daylight.sky_fractions).map(|(aperture, sky)| {
            let (offset, area) = (aperture.center - point, 4.0 * aperture.half_size.element_product());
            let facing = offset.normalize_or_zero().truncate().dot(aperture.outward).max(0.0);
            sky * facing * area / (offset.length_squared() + area)
        });
        let [sun_hours, glare_hours, dazzle_hours] = counts.map(to_daily_hours);
        let daylight = if room.is_indoors { solid_angles.sum::<f64>() / FULL_DAYLIGHT_SOLID_ANGLE } else { 1.0 };
        SunExposure { sun_hours, glare_hours, dazzle_hours, daylight: daylight.min(1.0) }
    }
}
