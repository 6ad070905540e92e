//! The design report: scores for a room or a home, its unmet needs, and the most valuable improvements.

mod findings;
mod inspection;
mod placement;
mod scoring;
mod seating;
pub(crate) mod traffic;

use alcove_scene::{Id, RoomType};
use findings::{ASPECT_COUNT, Aspect, CRITICAL_POINTS, Finding};
pub(crate) use inspection::MIN_LAMP_DISTANCE_MM;
pub(crate) use placement::{
    MIN_ENTRANCE_DISTANCE_MM, MIN_ROUTE_GAP_MM, MIN_SEAT_ENTRANCE_DISTANCE_MM, get_min_sofa_length, is_same_decor,
};
pub use scoring::score_room;
use scoring::{AspectScores, RoomEvaluation, UNREACHABLE_FACTOR, get_conflict_loss, get_overall_loss};
pub(crate) use scoring::{count_table_faults, has_table_on_route};
pub(crate) use seating::is_in_view;
use serde::{Deserialize, Serialize};

use super::needs::{
    NeedKind, UnmetNeed, access::find_inaccessible_rooms, assess_needs, describe_inaccessible_room,
    describe_unmet_needs,
};
use crate::{
    checks::{CheckContext, Conflict, ConflictCause, Severity},
    labels::{capitalize_first, format_definite_name},
    layout::Layout,
    plan::RoomShape,
    primitives::sorting::CompactSort,
};

/// The fraction of a home's score that comes from its worst room, so that one failed room shows.
const WORST_ROOM_FRACTION: f64 = 0.2;
/// The factor on a home's score for each kind of unmet need, and for one that it cannot be lived in without.
const UNMET_NEED_FACTOR: f64 = 0.92;
const UNMET_ESSENTIAL_FACTOR: f64 = 0.45;
/// Ranks a hint with no fix or advice below the other hints.
const NO_FIX_DISCOUNT_POINTS: f64 = 1.5;
/// A finding that costs fewer points of the overall score gets no suggestion.
const MIN_SUGGESTION_GAIN_POINTS: f64 = 2.0;
const MAX_SUGGESTIONS: usize = 3;

/// Scores from 0 to 100. A score is `None` where it does not apply, such as daylight in a storeroom.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, schemars::JsonSchema)]
pub struct DesignScores {
    pub overall: Option<u8>,
    pub needs: Option<u8>,
    pub circulation: Option<u8>,
    pub usability: Option<u8>,
    pub conversation: Option<u8>,
    pub focus: Option<u8>,
    pub storage: Option<u8>,
    pub lighting: Option<u8>,
    pub daylight: Option<u8>,
    pub balance: Option<u8>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct DesignSuggestion {
    pub text: String,
    /// The key of the conflict whose fix it is.
    pub conflict: Option<String>,
    /// The score points that it would recover.
    pub gain: f64,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct DesignReport {
    pub scores: DesignScores,
    /// `scores.overall` before rounding.
    pub exact_score: f64,
    pub rooms: Vec<(Id, DesignScores)>,
    /// The needs that the whole home leaves unmet, whichever room is scored.
    pub unmet: Vec<UnmetNeed>,
    /// At most three, the most helpful first.
    pub suggestions: Vec<DesignSuggestion>,
}

impl DesignScores {
    fn from_aspects(overall: Option<f64>, aspects: AspectScores) -> Self {
        let round_score = |score: f64| score.clamp(0.0, 100.0).round() as u8;
        let [needs, circulation, usability, conversation, focus, storage, lighting, daylight, balance] =
            aspects.map(|score| score.map(|score| round_score(score * 100.0)));
        let overall = overall.map(round_score);
        Self { overall, needs, circulation, usability, conversation, focus, storage, lighting, daylight, balance }
    }
}

struct ScoredRoom<'a> {
    room: &'a RoomShape,
    overall: f64,
    aspects: AspectScores,
}

fn compute_weighted_mean(rooms: &[ScoredRoom], get_score: &dyn Fn(&ScoredRoom) -> Option<f64>) -> Option<f64> {
    let scores = rooms.iter().filter_map(|scored| Some((get_score(scored)?, scored.room.area)));
    let (sum, total) = scores.fold((0.0, 0.0), |(sum, total), (score, weight)| (sum + score * weight, total + weight));
    (total > 0.0).then(|| sum / total)
}

fn suggest_for_finding(layout: &Layout, room: &RoomShape, finding: &Finding) -> DesignSuggestion {
    let item_name = finding.item.map(|placed| format_definite_name(&placed.item.name)).unwrap_or_default();
    let room_name = format_definite_name(layout.get_room_name(&room.id));
    // Splitting first keeps a placeholder inside a user's name as text.
    let parts = finding.get_advice_template().split("{item}").map(|part| part.replace("{room}", &room_name));
    let text = capitalize_first(&Vec::from_iter(parts).join(&item_name));
    DesignSuggestion { text, conflict: None, gain: get_overall_loss(finding.get_aspect(), finding.get_points()) }
}

fn suggest_for_need(need: &UnmetNeed, factor: f64) -> DesignSuggestion {
    DesignSuggestion { text: need.to_string(), conflict: None, gain: CRITICAL_POINTS * (1.0 - factor) }
}

fn suggest_for_conflicts(layout: &Layout, room_filter: Option<&str>, conflicts: &[Conflict]) -> Vec<DesignSuggestion> {
    let relevant =
        conflicts.iter().filter(|conflict| room_filter.is_none_or(|room| conflict.involves_room(layout, room)));
    let mut worst: Vec<_> =
        relevant.filter(|conflict| conflict.cause == ConflictCause::Furniture).take(MAX_SUGGESTIONS).cloned().collect();
    super::fixes::attach_fixes(layout, &mut worst);
    let to_suggestion = |conflict: &Conflict| {
        let advice = conflict.fix.as_ref().map(|fix| &fix.description).or(conflict.advice.as_ref());
        let is_discounted = advice.is_none() && conflict.severity == Severity::Hint;
        DesignSuggestion {
            text: advice.map_or(conflict.detail.clone(), |advice| format!("{} {advice}", conflict.detail)),
            conflict: conflict.fix.as_ref().map(|_| conflict.key.clone()),
            gain: get_conflict_loss(conflict) - if is_discounted { NO_FIX_DISCOUNT_POINTS } else { 0.0 },
        }
    };
    worst.iter().map(to_suggestion).collect()
}

/// The factor on the home's score for `need`. Lights, window covers and coats already count in their rooms.
fn get_need_factor(need: &UnmetNeed) -> f64 {
    match need.kind {
        NeedKind::Bed | NeedKind::Toilet | NeedKind::Access => UNMET_ESSENTIAL_FACTOR,
        NeedKind::Light | NeedKind::WindowCover | NeedKind::CoatStorage => 1.0,
        _ => UNMET_NEED_FACTOR,
    }
}

/// Scores the room `room_filter`, or the whole home. `conflicts` must be sorted by descending severity.
pub fn build_report(layout: &Layout, room_filter: Option<&str>, conflicts: &[Conflict]) -> DesignReport {
    assemble_report(layout, room_filter, conflicts, suggest_for_conflicts(layout, room_filter, conflicts))
}

/// The scores of `build_report`, without its search for the fixes of `conflicts`.
pub fn compute_scores(layout: &Layout, room_filter: Option<&str>, conflicts: &[Conflict]) -> DesignScores {
    assemble_report(layout, room_filter, conflicts, Vec::new()).scores
}

/// `suggestions` are those for `conflicts`.
fn assemble_report(
    layout: &Layout,
    room_filter: Option<&str>,
    conflicts: &[Conflict],
    mut suggestions: Vec<DesignSuggestion>,
) -> DesignReport {
    let inaccessible = find_inaccessible_rooms(layout);
    let mut unmet = describe_unmet_needs(layout, &assess_needs(layout, &|_| false));
    unmet.extend(describe_inaccessible_room(layout, &inaccessible));

    let mut rooms = Vec::new();
    for context in CheckContext::iter_space_contexts(layout) {
        let is_scored = |room: &&RoomShape| {
            room_filter.is_none_or(|id| room.id == id) && context.get_purpose(&room.id) != RoomType::Shaft
        };
        for room in context.iter_rooms().filter(is_scored) {
            let mut evaluation = RoomEvaluation::new(&context, room, conflicts);
            let access = inaccessible.iter().find(|other| other.room == room.id).map(std::slice::from_ref);
            evaluation.is_closed_off |= access.is_some();
            let access_need =
                access.filter(|_| room_filter.is_some()).and_then(|it| describe_inaccessible_room(layout, it));
            suggestions.extend(access_need.map(|need| suggest_for_need(&need, UNREACHABLE_FACTOR)));
            let advice = evaluation.findings.iter().map(|finding| suggest_for_finding(layout, room, finding));
            suggestions.extend(advice.filter(|suggestion| suggestion.gain >= MIN_SUGGESTION_GAIN_POINTS));
            let (overall, mut aspects) = (evaluation.get_overall_score(), evaluation.aspects);
            if evaluation.is_closed_off {
                aspects[Aspect::Circulation as usize].iter_mut().for_each(|score| *score *= UNREACHABLE_FACTOR);
            }
            rooms.push(ScoredRoom { room, overall, aspects });
        }
    }

    let mut aspects: AspectScores = [None; ASPECT_COUNT];
    (0..ASPECT_COUNT).for_each(|index| aspects[index] = compute_weighted_mean(&rooms, &|room| room.aspects[index]));
    let worst = rooms.iter().map(|room| room.overall).fold(CRITICAL_POINTS, f64::min);
    let mut overall = compute_weighted_mean(&rooms, &|room| Some(room.overall))
        .map(|mean| mean + (worst - mean) * WORST_ROOM_FRACTION);
    for need in unmet.iter().filter(|need| room_filter.is_none() && get_need_factor(need) < 1.0) {
        let scores = [&mut overall, &mut aspects[Aspect::Needs as usize]];
        scores.into_iter().flatten().for_each(|score| *score *= get_need_factor(need));
        suggestions.insert(0, suggest_for_need(need, get_need_factor(need)));
    }
    suggestions.sort_compact_by(|a, b| b.gain.total_cmp(&a.gain));
    suggestions.dedup_by(|a, b| a.text == b.text);
    suggestions.truncate(MAX_SUGGESTIONS);
    let to_row = |it: &ScoredRoom| (it.room.id.clone(), DesignScores::from_aspects(Some(it.overall), it.aspects));
    DesignReport {
        scores: DesignScores::from_aspects(overall, aspects),
        exact_score: overall.unwrap_or(0.0),
        rooms: rooms.iter().map(to_row).collect(),
        unmet,
        suggestions,
    }
}
