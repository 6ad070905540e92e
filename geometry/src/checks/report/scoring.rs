//! The one scoring of a room, which the report, the arranger and the fixes share.

use alcove_scene::{Id, OpeningKind, RoomType};

use super::{
    findings::{ASPECT_COUNT, Aspect, CRITICAL_POINTS, Finding, FindingKind},
    inspection::RoomInspection,
};
use crate::{
    Layout,
    checks::{
        CheckContext, Conflict, ConflictCause, ConflictKind, ConflictMark, measure_window_occlusion,
        needs::access::MIN_WALKING_WIDTH_MM,
    },
    plan::RoomShape,
    routes::direct_paths::find_direct_paths,
};

/// The fraction of the overall score that each aspect takes when it scores 0, indexed by `Aspect`.
///
/// The aspects multiply, so good ones cannot make up for a failed one.
const ASPECT_WEIGHTS: [f64; ASPECT_COUNT] = [0.55, 0.6, 0.6, 0.3, 0.3, 0.25, 0.2, 0.12, 0.35];
/// The factor on the score of a room that cannot be reached, which puts it below 50.
pub(super) const UNREACHABLE_FACTOR: f64 = 0.45;
/// The percentage of its aspect that a conflict takes, indexed by `Severity`. A building conflict takes half.
const SEVERITY_PENALTY_POINTS: [f64; 3] = [5.0, 25.0, 50.0];
/// The ratio of glazing to floor area that scores 100 for daylight.
const TARGET_GLAZING_FRACTION: f64 = 0.15;
/// The fraction of a window's light that is lost with its whole sky. The rest is reflected by what hides that sky.
const SKY_WEIGHT: f64 = 0.7;
/// The fraction of the daylight score that direct sun earns, and the mean hours a day that earn all of it.
const SUN_WEIGHT: f64 = 0.2;
const TARGET_SUN_HOURS: f64 = 4.0;
/// Outside a kitchen, a table is at fault from this extent of `FindingKind::TableAtDoor`.
const MIN_DOOR_FAULT_EXTENT: f64 = 0.5;
/// The same for `FindingKind::TableAmongSeats`.
const MIN_CROWDING_FAULT_EXTENT: f64 = 0.4;

/// Each from 0 to 1 and indexed by `Aspect`. `None` where an aspect does not apply.
pub(super) type AspectScores = [Option<f64>; ASPECT_COUNT];

pub(super) struct RoomEvaluation<'a> {
    pub aspects: AspectScores,
    pub findings: Vec<Finding<'a>>,
    /// Whether a conflict shows that the room, or a part of it, is closed off.
    pub is_closed_off: bool,
}

/// The aspect of `conflict`, and the percentage of it that it takes.
fn get_conflict_penalty(conflict: &Conflict) -> (Aspect, f64) {
    use ConflictKind::*;
    let aspect = match conflict.kind {
        Unreachable | Route | DoorSwing | DoorLanding | DoorClash | DoorWidth | Turning => Aspect::Circulation,
        TvDistance | TvGlare => Aspect::Focus,
        SofaTable => Aspect::Conversation,
        RugSize => Aspect::Balance,
        _ => Aspect::Usability,
    };
    let points = SEVERITY_PENALTY_POINTS[conflict.severity as usize];
    (aspect, if conflict.cause == ConflictCause::Building { points / 2.0 } else { points })
}

/// About how many points of the overall score a loss of `points` in `aspect` costs.
pub(super) fn get_overall_loss(aspect: Aspect, points: f64) -> f64 {
    points * ASPECT_WEIGHTS[aspect as usize]
}

pub(super) fn get_conflict_loss(conflict: &Conflict) -> f64 {
    let (aspect, points) = get_conflict_penalty(conflict);
    get_overall_loss(aspect, points)
}

fn is_habitable(purpose: RoomType) -> bool {
    use RoomType::*;
    matches!(purpose, Living | LivingDining | Dining | Bedroom | Child | Guest | Office | Studio | Unknown)
}

fn closes_route(conflict: &Conflict) -> bool {
    let is_closed = |mark: &ConflictMark| matches!(mark, ConflictMark::Gap(gap) if gap.distance < MIN_WALKING_WIDTH_MM);
    conflict.kind == ConflictKind::Route
        && conflict.cause == ConflictCause::Furniture
        && conflict.marks.iter().any(is_closed)
}

/// The daylight score of `room`, from 0 to 1. The rooms of a space share their windows.
fn score_daylight(context: &CheckContext, room: &RoomShape) -> f64 {
    let is_outdoors =
        |room: &Option<Id>| room.as_ref().is_none_or(|room| context.get_purpose(room) == RoomType::Balcony);
    let glazed = context.iter_openings().filter(|hole| {
        let to_balcony = || !hole.shape.entrance && !hole.shape.rooms.contains(&None);
        hole.shape.rooms.iter().any(is_outdoors) && (hole.shape.kind == OpeningKind::Window || to_balcony())
    });
    let glass = glazed.map(|window| {
        let hidden: f64 = context
            .iter_items()
            .filter_map(|placed| measure_window_occlusion(&window, placed))
            .map(|(fraction, _)| fraction)
            .sum();
        window.strip.width * f64::from(window.shape.top - window.shape.sill) * (1.0 - hidden).max(0.0)
    });
    let glazing =
        glass.sum::<f64>() / context.iter_rooms().map(|room| room.area).sum::<f64>() / TARGET_GLAZING_FRACTION;
    let Some(daylight) = context.layout.get_room_daylight(&room.id) else { return glazing.min(1.0) };
    let sky_factor = 1.0 - SKY_WEIGHT * (1.0 - daylight.sky_fraction);
    let sun_factor = 1.0 - SUN_WEIGHT * (1.0 - daylight.get_sun_hours() / TARGET_SUN_HOURS).max(0.0);
    // Large windows make up for little sky only in part, and not at all for the sun.
    (glazing * sky_factor).min(sky_factor.sqrt()) * sun_factor
}

impl<'a> RoomEvaluation<'a> {
    /// `room` is in the space of `context`. Those of `conflicts` that are in other rooms are ignored.
    pub fn new(context: &'a CheckContext<'a>, room: &'a RoomShape, conflicts: &[Conflict]) -> Self {
        let mut inspection = RoomInspection::new(context, room);
        let (purpose, is_habitable) = (inspection.purpose, is_habitable(inspection.purpose));
        let paths = match is_habitable || purpose == RoomType::Kitchen {
            true => find_direct_paths(context.layout, &context.layout.list_zoned_rooms(room)),
            false => Vec::new(),
        };
        let mut aspects: AspectScores = [Some(1.0); ASPECT_COUNT];
        inspection.inspect_needs();
        inspection.inspect_placement(&paths);
        if is_habitable {
            inspection.inspect_balance();
        }
        let is_indoors = purpose != RoomType::Balcony;
        for (aspect, applies) in [
            (Aspect::Conversation, is_indoors && inspection.inspect_conversation()),
            (Aspect::Focus, is_indoors && inspection.inspect_focus(&paths)),
            (Aspect::Storage, inspection.inspect_storage()),
            (Aspect::Lighting, inspection.inspect_lighting()),
            (Aspect::Balance, is_habitable),
        ] {
            aspects[aspect as usize] = applies.then_some(1.0);
        }
        aspects[Aspect::Daylight as usize] =
            (is_habitable || purpose == RoomType::Kitchen).then(|| score_daylight(context, room));

        let own_conflicts = conflicts.iter().filter(|conflict| conflict.room.as_ref() == Some(&room.id));
        let finding_penalties = inspection.findings.iter().map(|finding| (finding.get_aspect(), finding.get_points()));
        for (aspect, points) in finding_penalties.chain(own_conflicts.clone().map(get_conflict_penalty)) {
            *aspects[aspect as usize].get_or_insert(1.0) *= 1.0 - points / CRITICAL_POINTS;
        }
        Self { aspects, findings: inspection.findings, is_closed_off: own_conflicts.into_iter().any(closes_route) }
    }

    /// From 0 to 100.
    pub fn get_overall_score(&self) -> f64 {
        let factors =
            self.aspects.iter().zip(ASPECT_WEIGHTS).map(|(score, weight)| 1.0 - weight * (1.0 - score.unwrap_or(1.0)));
        100.0 * factors.product::<f64>() * if self.is_closed_off { UNREACHABLE_FACTOR } else { 1.0 }
    }
}

/// The overall score of `room` from 0 to 100, given its `conflicts`.
///
/// The report gives the same score, unless something outside the room makes it unreachable.
pub fn score_room(layout: &Layout, room: &str, conflicts: &[Conflict]) -> f64 {
    let Some((shape, space)) = layout.plan().get_room(room).zip(layout.get_space_index(room)) else { return 0.0 };
    RoomEvaluation::new(&CheckContext::new(layout, space), shape, conflicts).get_overall_score()
}

/// Whether a dining table in `room` obstructs a main route.
pub(crate) fn has_table_on_route(layout: &Layout, room: &RoomShape) -> bool {
    let Some(space) = layout.get_space_index(&room.id) else { return false };
    let is_on_route = |finding: &Finding| finding.kind == FindingKind::TableOnRoute;
    RoomEvaluation::new(&CheckContext::new(layout, space), room, &[]).findings.iter().any(is_on_route)
}

/// The number of findings against the position of a dining table in `room`.
pub(crate) fn count_table_faults(layout: &Layout, room: &RoomShape) -> usize {
    use FindingKind::*;
    let Some(space) = layout.get_space_index(&room.id) else { return 0 };
    let is_kitchen = layout.get_room_purpose(&room.id) == RoomType::Kitchen;
    let min_door_extent = if is_kitchen { 1.0 } else { MIN_DOOR_FAULT_EXTENT };
    let is_table_fault = |finding: &&Finding| {
        matches!(finding.kind, TableAtEntrance | TableOnRoute | TableBeyondSeats)
            || finding.kind == TableAmongSeats && finding.extent >= MIN_CROWDING_FAULT_EXTENT
            || finding.kind == TableInTraffic && finding.extent >= 1.0
            || finding.kind == TableAtDoor && finding.extent >= min_door_extent
    };
    RoomEvaluation::new(&CheckContext::new(layout, space), room, &[]).findings.iter().filter(is_table_fault).count()
}
