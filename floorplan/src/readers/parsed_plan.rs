//! A reader's result: the outline, its scale and the warnings.

use alcove_scene::{Correction, RoomType};
use glam::{DMat3, DVec2};

use super::{PlanFormat, ReadError, ScaleSource, repair::repair_room_polygon, rings};
use crate::outline::{Outline, OutlineFixture, OutlinePoint, OutlineUnit, get_stated_purpose};

/// The clear width of an interior door.
pub(super) const TYPICAL_DOOR_WIDTH_CM: f64 = 80.0;
const TYPICAL_LARGEST_ROOM_CM2: f64 = 22e4;

#[derive(Clone, Debug, PartialEq)]
pub struct PlanScale {
    /// Centimeters per unit of [`ParsedPlan::outline`].
    pub cm_per_unit: f64,
    pub source: ScaleSource,
    /// A sentence for the user that explains `source`.
    pub detail: String,
}

impl PlanScale {
    pub(super) fn from_file_units(cm_per_unit: f64) -> Self {
        Self { cm_per_unit, source: ScaleSource::File, detail: "The sizes are the file's own.".to_owned() }
    }

    /// Estimates the scale from the hinged doors' widths or, if there are none, from the largest room's area.
    pub(super) fn estimate(plan: &Outline) -> Self {
        let (cm_per_unit, basis) = match estimate_door_width(plan) {
            Some(width) => (TYPICAL_DOOR_WIDTH_CM / width, "the width of the doors"),
            _ => {
                let largest = plan.rooms.iter().map(|room| rings::compute_area(&room.polygon)).fold(1e-9, f64::max);
                ((TYPICAL_LARGEST_ROOM_CM2 / largest).sqrt(), "the usual size of a room")
            }
        };
        let detail = format!("The scale is a guess, from {basis}. Give one real length to set it.");
        Self { cm_per_unit, source: ScaleSource::Guessed, detail }
    }
}

/// The 60th percentile of the hinged doors' widths, in outline units.
pub(super) fn estimate_door_width(plan: &Outline) -> Option<f64> {
    let hinged = plan.doors.iter().filter(|door| door.swing.is_some());
    rings::compute_quantile(hinged.map(|door| rings::compute_length(door.segment)), 0.6).filter(|width| *width > 0.0)
}

/// What lies at a warning's position.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum WarningSubject {
    #[default]
    Point,
    Room,
    Opening,
    Fixture,
    Divider,
}

/// Something that a reader is unsure of. `message` omits the subject's name, which is taken from the built home.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ImportWarning {
    pub message: String,
    /// In the coordinates of [`ParsedPlan::outline`]. `None` for a warning about the whole plan.
    pub position: Option<OutlinePoint>,
    pub level: usize,
    pub subject: WarningSubject,
    pub correction: Option<Correction>,
}

impl ImportWarning {
    pub fn new(subject: WarningSubject, position: DVec2, message: impl Into<String>) -> Self {
        Self { subject, position: Some(position.into()), ..Self::from_message(message) }
    }

    pub fn from_message(message: impl Into<String>) -> Self {
        Self { message: message.into(), ..Self::default() }
    }

    pub fn with_correction(self, correction: Correction) -> Self {
        Self { correction: Some(correction), ..self }
    }
}

#[derive(Clone, Debug)]
pub struct ParsedPlan {
    pub format: PlanFormat,
    /// In the pixels of `image`, or in the file's own coordinates if there is no image.
    pub outline: Outline,
    pub scale: PlanScale,
    pub warnings: Vec<ImportWarning>,
    pub page_count: usize,
    /// The page that was read, starting at 1.
    pub page_number: usize,
    /// The rectified source image.
    pub image: Option<image::GrayImage>,
    /// Homography from `outline` coordinates to the source image's pixels.
    pub(super) to_original: DMat3,
    /// The translation that aligns each level with the first.
    pub(super) level_offsets: Vec<DVec2>,
}

impl ParsedPlan {
    pub(super) fn new(format: PlanFormat, plan: Outline, scale: PlanScale) -> Self {
        let to_original = DMat3::IDENTITY;
        Self {
            format,
            outline: plan,
            scale,
            warnings: Vec::new(),
            page_count: 1,
            page_number: 1,
            image: None,
            to_original,
            level_offsets: Vec::new(),
        }
    }

    /// Wraps an outline from another source. Fails if it has no rooms or a scale that is not positive.
    pub fn from_outline(outline: Outline) -> Result<Self, ReadError> {
        if outline.rooms.is_empty() {
            return Err(ReadError::NotAnOutline("it has no rooms".to_owned()));
        }
        let scale = match (outline.unit, outline.cm_per_px) {
            (OutlineUnit::Cm, _) => PlanScale::from_file_units(1.0),
            (OutlineUnit::Px, Some(cm_per_unit)) if cm_per_unit > 0.0 => PlanScale::from_file_units(cm_per_unit),
            (OutlineUnit::Px, Some(_)) => {
                return Err(ReadError::NotAnOutline("\"cm_per_px\" is not above 0".to_owned()));
            }
            (OutlineUnit::Px, None) => PlanScale::estimate(&outline),
        };
        Ok(Self::new(PlanFormat::Outline, outline, scale))
    }

    /// Makes every room a valid polygon, whose rings touch neither themselves nor each other.
    pub fn repair_rooms(&mut self) {
        self.outline.rooms.iter_mut().for_each(|room| repair_room_polygon(room, self.scale.cm_per_unit));
    }

    /// The outline in the source image's pixels, or in centimeters for a file with real units. A guessed scale is
    /// omitted.
    pub fn to_source_outline(&self) -> Outline {
        if self.outline.unit == OutlineUnit::Cm || self.format == PlanFormat::Dxf {
            return self.to_metric_outline();
        }
        let original = |point: DVec2| rings::apply_homography(&self.to_original, point);
        let center = rings::compute_bounds(self.outline.rooms.iter().flat_map(|room| &room.polygon)).get_center();
        let origin = original(center);
        let area_scale = (original(center + DVec2::X) - origin).perp_dot(original(center + DVec2::Y) - origin);
        let mut outline = self.outline.clone();
        transform_points(&mut outline, &|point, _| (original(point) * 100.0).round() / 100.0);
        outline.cm_per_px =
            (self.scale.source != ScaleSource::Guessed).then(|| self.scale.cm_per_unit / area_scale.abs().sqrt());
        outline
    }

    /// The rectified outline in centimeters, with its levels aligned.
    pub fn to_metric_outline(&self) -> Outline {
        let mut outline = Outline { unit: OutlineUnit::Cm, cm_per_px: None, ..self.outline.clone() };
        if self.format != PlanFormat::Outline || self.scale.cm_per_unit != 1.0 {
            transform_points(&mut outline, &|point, level| (self.to_home_point(point, level) * 100.0).round() / 100.0);
        }
        outline
    }

    /// Converts a point of `outline` on `level` to home coordinates in centimeters.
    pub fn to_home_point(&self, point: DVec2, level: usize) -> DVec2 {
        (point + self.level_offsets.get(level).copied().unwrap_or_default()) * self.scale.cm_per_unit
    }

    /// Sets the scale to a user-supplied `cm_per_unit`.
    pub fn set_scale(&mut self, cm_per_unit: f64) {
        self.scale = PlanScale {
            cm_per_unit,
            source: ScaleSource::Typed,
            detail: "The scale is from the length given.".to_owned(),
        };
    }

    /// Overrides the purpose of the room at index `room`, and removes fixtures detected in an image that do not suit
    /// it.
    pub fn set_purpose(&mut self, room: usize, purpose: RoomType) {
        let Some(room) = self.outline.rooms.get_mut(room).filter(|room| get_stated_purpose(room) != purpose) else {
            return;
        };
        room.set_purpose(purpose);
        let is_compatible = |kind: &str| match kind {
            "kitchen" => matches!(
                purpose,
                RoomType::Kitchen | RoomType::Living | RoomType::LivingDining | RoomType::Dining | RoomType::Studio
            ),
            "toilet" | "sink" | "bathtub" | "shower" => purpose == RoomType::Bathroom,
            _ => true,
        };
        if self.image.is_some() {
            let is_here = |it: &OutlineFixture| {
                it.level == room.level && rings::contains_point(room, rings::find_point_in_ring(&it.polygon))
            };
            self.outline.fixtures.retain(|fixture| is_compatible(&fixture.kind) || !is_here(fixture));
        }
    }

    /// The scale's explanation, followed by the reader's own warnings.
    pub fn list_notes(&self) -> Vec<String> {
        [&self.scale.detail].into_iter().chain(self.warnings.iter().map(|warning| &warning.message)).cloned().collect()
    }
}

/// Replaces every point of `outline` with `transform(point, level)`.
pub(super) fn transform_points(outline: &mut Outline, transform: &dyn Fn(DVec2, usize) -> DVec2) {
    let shift = |points: &mut [OutlinePoint], level| {
        points.iter_mut().for_each(|at| *at = transform((*at).into(), level).into())
    };
    for room in &mut outline.rooms {
        room.holes.iter_mut().chain([&mut room.polygon]).for_each(|ring| shift(ring, room.level));
        for point in room.slopes.iter_mut().flat_map(|slope| [&mut slope.low, &mut slope.high]) {
            shift(std::slice::from_mut(point), room.level);
        }
    }
    for door in &mut outline.doors {
        shift(&mut door.segment, door.level);
        for point in door.swing.iter_mut().flat_map(|swing| [&mut swing.hinge, &mut swing.closed, &mut swing.open]) {
            shift(std::slice::from_mut(point), door.level);
        }
    }
    outline.windows.iter_mut().for_each(|window| shift(&mut window.segment, window.level));
    outline.open_boundaries.iter_mut().for_each(|boundary| shift(&mut boundary.segment, boundary.level));
    outline.walls.iter_mut().chain(&mut outline.railings).for_each(|solid| shift(&mut solid.polygon, solid.level));
    outline.low_walls.iter_mut().for_each(|wall| shift(&mut wall.segment, wall.level));
    outline.fixtures.iter_mut().for_each(|fixture| shift(&mut fixture.polygon, fixture.level));
    outline.items.iter_mut().for_each(|item| shift(&mut item.polygon, item.level));
}
