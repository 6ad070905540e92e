//! Builds a home from a parsed plan, with the source of each length, the original picture and the warnings.

use alcove_geometry::{Plan, primitives::polygon::find_closest_on_segment};
use alcove_scene::{
    Correction, EmbeddedFile, Home, Id, Kind, LengthSource, PlanWarning, RoomType, Underlay, WallKind, round_to_mm,
};
use base64::prelude::*;
use glam::DVec2;
use image::codecs::jpeg::JpegEncoder;
use sha2::{Digest, Sha256};

use super::{
    ImportWarning, ParsedPlan, PlanFormat, ScaleSource, WarningSubject, rings,
    settle::{SettledCounts, settle_furniture},
};
use crate::{
    outline::{self, Outline, OutlineError, OutlineRoom, OutlineUnit, get_stated_purpose},
    warnings::{FixturePosition, raise_warnings, record_assumed_fixtures, record_assumptions, store_warning},
};

const MM_PER_CM: f64 = 10.0;
const JPEG_QUALITY: u8 = 82;
/// A warning is about an opening or a fixture within this distance of its position.
const MAX_SUBJECT_DISTANCE_MM: f64 = 600.0;

/// The room's name, or its purpose's label if it has none.
pub fn get_room_label(room: &OutlineRoom) -> String {
    room.name.clone().unwrap_or_else(|| get_stated_purpose(room).get_label().to_owned())
}

/// The size of the room's axis-aligned bounding box, in outline units.
pub fn compute_room_size(room: &OutlineRoom) -> DVec2 {
    rings::compute_bounds(&room.polygon).get_size()
}

/// The id of the `subject` nearest to `at` on `level`, or else of the room there, or else `level`.
fn find_subject(home: &Home, plan: &Plan, subject: WarningSubject, level: &Id, at: DVec2) -> Id {
    let distances: Vec<(f64, &Id)> = match subject {
        WarningSubject::Opening => (plan.openings.iter().filter(|opening| opening.level == *level))
            .map(|opening| (find_closest_on_segment(opening.ends, at).distance(at), &opening.id))
            .collect(),
        WarningSubject::Fixture => (home.items.iter().filter(|(_, item)| item.level == *level))
            .map(|(id, item)| (item.at.to_vec2().distance(at), id))
            .collect(),
        WarningSubject::Divider => {
            (plan.walls.iter().filter(|wall| wall.level == *level && wall.kind == WallKind::Divider))
                .map(|wall| (find_closest_on_segment(wall.line, at).distance(at), &wall.id))
                .collect()
        }
        WarningSubject::Room | WarningSubject::Point => Vec::new(),
    };
    let nearest = distances.into_iter().filter(|it| it.0 < MAX_SUBJECT_DISTANCE_MM).min_by(|a, b| a.0.total_cmp(&b.0));
    let steps = [DVec2::ZERO, DVec2::X, DVec2::Y, DVec2::NEG_X, DVec2::NEG_Y];
    let room = steps.into_iter().find_map(|step| plan.find_room_at(level, at + step * MAX_SUBJECT_DISTANCE_MM / 2.0));
    nearest.map(|(_, id)| id).or(room.map(|room| &room.id)).unwrap_or(level).clone()
}

/// A warning for each room, door and window of `outline` that `plan` lacks. Positions are in centimeters.
fn list_omissions(outline: &Outline, plan: &Plan, levels: &[Id]) -> Vec<ImportWarning> {
    let doors = outline.doors.iter().map(|door| (door.segment, door.level, "door"));
    let mut warnings = Vec::new();
    for (segment, level, noun) in doors.chain(outline.windows.iter().map(|it| (it.segment, it.level, "window"))) {
        let center = rings::compute_midpoint(segment);
        let is_built = plan
            .openings
            .iter()
            .filter(|opening| levels.get(level) == Some(&opening.level))
            .any(|opening| rings::measure_distance(opening.ends, center * MM_PER_CM) < MAX_SUBJECT_DISTANCE_MM);
        if !is_built {
            let message = format!("A {noun} here lies in no wall, and was left out.");
            let correction = (noun == "door").then_some(Correction::AddDoor);
            warnings.push(ImportWarning {
                level,
                correction,
                ..ImportWarning::new(WarningSubject::Point, center, message)
            });
        }
    }
    for room in outline.rooms.iter().filter(|room| room.polygon.len() > 2) {
        let center = rings::find_point_in_ring(&room.polygon);
        let is_built =
            levels.get(room.level).is_some_and(|level| plan.find_room_at(level, center * MM_PER_CM).is_some());
        if !is_built && room.holes.is_empty() && rings::compute_area(&room.polygon) > 1e4 {
            let message = format!("{} has no walls that close. Draw them in Build mode.", get_room_label(room));
            warnings.push(ImportWarning {
                level: room.level,
                ..ImportWarning::new(WarningSubject::Point, center, message)
            });
        }
    }
    warnings
}

impl ParsedPlan {
    fn encode_jpeg(&self) -> Option<Vec<u8>> {
        let mut jpeg = Vec::new();
        JpegEncoder::new_with_quality(&mut jpeg, JPEG_QUALITY).encode_image(self.image.as_ref()?).ok()?;
        Some(jpeg)
    }

    /// Encodes the rectified image as a JPEG `data:` URL.
    pub fn encode_image_url(&self) -> Option<String> {
        Some(format!("data:image/jpeg;base64,{}", BASE64_STANDARD.encode(self.encode_jpeg()?)))
    }

    pub fn to_home(&self, name: &str) -> Result<Home, OutlineError> {
        let outline = self.to_metric_outline();
        let (mut home, levels) = outline::to_home_with_level_ids(&outline, name)?;
        self.record_length_sources(&mut home);
        self.add_underlays(&mut home, &levels);
        let plan = Plan::from_home(&home);
        raise_warnings(&mut home, &plan);
        if matches!(self.format, PlanFormat::SweetHome | PlanFormat::RoomPlan) {
            let SettledCounts { adjusted, removed } = settle_furniture(&mut home, &plan);
            let notes = [
                (adjusted, "Pieces whose boxes overlapped were moved or trimmed a little"),
                (removed, "Ornaments that lay inside other pieces or walls were left out"),
            ];
            for (count, note) in notes.into_iter().filter(|(count, _)| *count > 0) {
                store_warning(
                    &mut home,
                    PlanWarning { message: format!("{note}: {count} in all."), ..Default::default() },
                );
            }
        }

        let to_centimeters = |warning: &ImportWarning| ImportWarning {
            position: warning.position.map(|at| self.to_home_point(at.into(), warning.level).into()),
            ..warning.clone()
        };
        for warning in self.warnings.iter().map(to_centimeters).chain(list_omissions(&outline, &plan, &levels)) {
            let position = warning.position.map(|at| DVec2::from(at) * MM_PER_CM).zip(levels.get(warning.level));
            let subject = position.map(|(at, level)| find_subject(&home, &plan, warning.subject, level, at));
            // A room must not be removed in place of a door or a fixture that was never built.
            let is_room = subject.as_ref().is_some_and(|id| home.rooms.contains(id));
            if is_room && warning.subject == WarningSubject::Fixture {
                continue;
            }
            let correction = warning
                .correction
                .filter(|it| *it != Correction::Remove || is_room == (warning.subject == WarningSubject::Room));
            // A check may have raised the same doubt about this opening already.
            let same_rule = match correction {
                Some(Correction::MakeArchway) => Some("interior_window"),
                Some(Correction::MakeWindow) => Some("door_to_nowhere"),
                _ => None,
            };
            let is_repeated = |other: &PlanWarning| {
                let is_same_omission =
                    matches!(correction, Some(Correction::AddFixture(_))) && other.correction == correction;
                other.subject == subject && (is_same_omission || same_rule == Some(&*other.rule))
            };
            if home.settings.import_warnings.iter().any(is_repeated) {
                continue;
            }
            let (message, at) = (warning.message, position.map(|(at, _)| at.into()));
            store_warning(&mut home, PlanWarning { message, subject, at, correction, ..Default::default() });
        }
        // The author of an outline knows what it leaves out.
        if self.format != PlanFormat::Outline {
            let guessed = outline.rooms.iter().filter(|room| get_stated_purpose(room) == RoomType::Unknown);
            let find_room = |room: &OutlineRoom| {
                let center = rings::find_point_in_ring(&room.polygon) * MM_PER_CM;
                Some(plan.find_room_at(levels.get(room.level)?, center)?.id.clone())
            };
            let drawn = outline.fixtures.iter().map(|it| (&it.kind, &it.polygon, it.level));
            let drawn = drawn.chain(outline.items.iter().map(|it| (&it.kind, &it.polygon, it.level))).filter_map(
                |(kind, ring, level)| {
                    let center = rings::compute_bounds(ring).get_center() * MM_PER_CM;
                    Some(FixturePosition { kind: Kind::from_name(kind)?, level: levels.get(level)?.clone(), center })
                },
            );
            record_assumed_fixtures(&mut home, &plan, &Vec::from_iter(drawn));
            record_assumptions(
                &mut home,
                &plan,
                &guessed.filter_map(find_room).collect::<Vec<_>>(),
                outline.north.is_some(),
            );
        }
        alcove_geometry::walls::validate_home(&home).map_err(OutlineError::Invalid)?;
        Ok(home)
    }

    fn record_length_sources(&self, home: &mut Home) {
        let is_traced = self.outline.unit == OutlineUnit::Px;
        let plan_source = match self.scale.source {
            ScaleSource::Guessed => LengthSource::Default,
            ScaleSource::File if !is_traced || self.format == PlanFormat::Dxf => LengthSource::File,
            _ if is_traced => LengthSource::Picture,
            _ => LengthSource::File,
        };
        for id in home.levels.iter_ids().cloned().collect::<Vec<_>>() {
            home.levels.get_mut(&id).into_iter().for_each(|level| level.plan_source = plan_source);
        }
        for id in home.openings.iter_ids().filter(|_| is_traced).cloned().collect::<Vec<_>>() {
            home.openings.get_mut(&id).into_iter().for_each(|opening| opening.width_source = LengthSource::Picture);
        }
    }

    /// Lays the rectified image under each of `levels`, so that the level's own drawing lies under its walls.
    fn add_underlays(&self, home: &mut Home, levels: &[Id]) {
        let Some((image, jpeg)) = self.image.as_ref().zip(self.encode_jpeg()) else { return };
        let file = hex::encode(Sha256::digest(&jpeg));
        let [width, depth] = [image.width(), image.height()]
            .map(|pixels| round_to_mm(f64::from(pixels) * self.scale.cm_per_unit * MM_PER_CM).max(1));
        for (index, id) in levels.iter().enumerate() {
            let origin = (self.to_home_point(DVec2::ZERO, index) * MM_PER_CM).into();
            let underlay = Underlay { file: file.clone(), origin, width, depth };
            home.levels.get_mut(id).into_iter().for_each(|level| level.underlay = Some(underlay.clone()));
        }
        home.files.insert(
            file,
            EmbeddedFile { media_type: "image/jpeg".into(), base64: BASE64_STANDARD.encode(jpeg).into() },
        );
    }
}
