//! The search's points for the sun and the garden. They are all 0 in a home with no site or location.

use alcove_scene::{Kind, Material, RoomType};
use glam::DVec2;

use super::{
    context::SearchContext,
    partial_layout::{ItemGroup, PartialLayout},
    rect::OrientedRect,
};
use crate::sun::SunExposure;

/// For each mean daily hour of sun on a screen or in its user's eyes, and at most.
const GLARE_PENALTY_PER_HOUR: f64 = 8.0;
const MAX_GLARE_PENALTY: f64 = 16.0;
const FULL_DAYLIGHT_BONUS: f64 = 4.0;
/// A desk with less of `SunExposure::daylight` is not described as having any.
const MIN_DESK_DAYLIGHT: f64 = 0.2;
/// The fraction of its score that a desk keeps with glare or without daylight. Unlike a fixed penalty, it never makes the
/// search omit a desk that has no better position.
const POORLY_LIT_DESK_FACTOR: f64 = 0.6;
/// In points of the design score, for each such desk of a finished layout.
const POORLY_LIT_DESK_POINTS: f64 = 12.0;
/// For a TV with any sun on it, in the search and in the design score.
const SUNLIT_TV_POINTS: f64 = 15.0;
/// For an outdoor seat that has sun whenever any part of its room does.
const FULL_SUN_BONUS: f64 = 24.0;
/// Outdoors every ray is traced, so positions share a result on a grid of this pitch.
const OUTDOOR_GRID_MM: f64 = 300.0;
/// The fraction of its room's sun with which a seat is described as sunny.
const MIN_SUNNY_FRACTION: f64 = 0.5;

struct DeskLight {
    daylight: f64,
    /// Sun on its screen, or in its user's eyes.
    glare_hours: f64,
}

impl DeskLight {
    fn is_well_lit(&self) -> bool {
        self.daylight >= MIN_DESK_DAYLIGHT && self.glare_hours == 0.0
    }
}

impl SearchContext<'_> {
    /// A lawn stays free of the furniture that other outdoor rooms get.
    pub fn is_lawn(&self) -> bool {
        let room = self.floor.layout.building().rooms.get(&self.floor.shape.id);
        room.is_some_and(|room| room.purpose == RoomType::Balcony && room.floor.material == Material::Grass)
    }

    fn measure_sun_exposure(&self, point: DVec2, front: DVec2) -> Option<SunExposure> {
        let room = self.floor.find_room_at(point).unwrap_or(self.floor.shape);
        self.floor.layout.get_room_daylight(&room.id)?;
        Some(self.floor.layout.measure_sun_exposure(&room.id, point, front))
    }

    /// The fraction of an outdoor room's hours of sun that a seat at `point` has. 0 indoors.
    fn measure_outdoor_sun_fraction(&self, point: DVec2) -> f64 {
        let room = Some(&self.floor.shape.id).filter(|_| self.zone.purpose == RoomType::Balcony);
        let room_hours = room.and_then(|id| self.floor.layout.get_room_daylight(id)).map(|it| it.get_sun_hours());
        let Some(room_hours) = room_hours.filter(|hours| *hours > 0.0) else { return 0.0 };
        let cell = (point / OUTDOOR_GRID_MM).round();
        *self.sun_fractions.borrow_mut().entry([cell.x as i32, cell.y as i32]).or_insert_with(|| {
            let exposure = self.measure_sun_exposure(cell * OUTDOOR_GRID_MM, DVec2::ZERO);
            exposure.map_or(0.0, |exposure| exposure.sun_hours / room_hours)
        })
    }

    /// The points for a seat, or a table with its seats, at `point`.
    pub fn score_outdoor_sun(&self, point: DVec2) -> f64 {
        FULL_SUN_BONUS * self.measure_outdoor_sun_fraction(point)
    }

    /// Says so in `group` if its seats at `point` are sunny.
    pub fn add_outdoor_sun_reason(&self, point: DVec2, group: &mut ItemGroup) {
        let is_sunny = self.measure_outdoor_sun_fraction(point) >= MIN_SUNNY_FRACTION;
        group.add_reason_if(is_sunny, &[Kind::DiningTable], "The table and its chairs get the sun.");
    }

    /// The light at `desk`, whose screen faces the way that it does.
    fn measure_desk_light(&self, desk: &OrientedRect) -> Option<DeskLight> {
        let screen = self.measure_sun_exposure(desk.center, desk.front)?;
        let eyes = self.measure_sun_exposure(desk.get_point(0.0, desk.half_size.y), desk.front).unwrap_or_default();
        Some(DeskLight { daylight: screen.daylight, glare_hours: screen.glare_hours + eyes.dazzle_hours })
    }

    pub fn add_desk_light_score(&self, desk: &OrientedRect, group: &mut ItemGroup) {
        let Some(light) = self.measure_desk_light(desk) else { return };
        group.score += FULL_DAYLIGHT_BONUS * light.daylight - get_graded_glare_penalty(light.glare_hours);
        if !light.is_well_lit() {
            group.score = group.score.min(group.score * POORLY_LIT_DESK_FACTOR);
        }
        group.add_reason_if(light.is_well_lit(), &[Kind::Desk], "The sun stays off the desk's screen.");
    }

    /// What the light on the movable desks and TVs of `layout` takes from its rank.
    pub fn compute_screen_light_penalty(&self, layout: &PartialLayout) -> f64 {
        let movable = layout.contents.items.iter().filter(|item| !item.candidate.is_fixed());
        let penalties = movable.map(|item| match item.candidate.kind {
            Kind::Desk if self.measure_desk_light(&item.rect).is_some_and(|it| !it.is_well_lit()) => {
                POORLY_LIT_DESK_POINTS
            }
            Kind::Tv if self.measure_glare_hours(&item.rect) > 0.0 => SUNLIT_TV_POINTS,
            _ => 0.0,
        });
        penalties.sum()
    }

    /// The mean hours a day of sun on a screen at `rect`.
    pub fn measure_glare_hours(&self, rect: &OrientedRect) -> f64 {
        self.measure_sun_exposure(rect.center, rect.front).map_or(0.0, |exposure| exposure.glare_hours)
    }
}

fn get_graded_glare_penalty(glare_hours: f64) -> f64 {
    (glare_hours * GLARE_PENALTY_PER_HOUR).min(MAX_GLARE_PENALTY)
}

/// For a TV with `glare_hours` of sun on it.
pub(super) fn get_glare_penalty(glare_hours: f64) -> f64 {
    if glare_hours > 0.0 { SUNLIT_TV_POINTS + get_graded_glare_penalty(glare_hours) } else { 0.0 }
}
