//! Keeps a verdict from resting on a door or a ceiling whose size nobody has stated.

use std::cell::OnceCell;

use alcove_scene::{Dimension, Home, Id, LengthSource, Mm, Opening, OpeningKind, round_to_mm};
use serde::{Deserialize, Serialize};

use super::{DeliveryError, DeliveryItem, DeliveryResult, DeliveryVerdict, RouteGraph};
use crate::{
    Plan,
    labels::{capitalize_first, format_room_part},
    walls::get_wall_line,
};

/// The least and the greatest usual heights in mm.
const DOOR_TOP_RANGE_MM: [Mm; 2] = [1980, 2300];
const CEILING_RANGE_MM: [Mm; 2] = [2300, 3000];
/// The error of a door's width as a fraction: if it is read from a picture of known scale, and otherwise.
const READING_ERROR: f64 = 0.06;
const ASSUMPTION_ERROR: f64 = 0.125;
/// A narrower door in a picture may be a misreading of one of the default width.
const MIN_USUAL_DOOR_WIDTH_MM: Mm = 600;
/// The sets of dimensions that are varied: both together, and then each alone.
const DIMENSION_SETS: [&[Dimension]; 3] =
    [&[Dimension::Width, Dimension::Height], &[Dimension::Width], &[Dimension::Height]];

/// A length that the verdict depends on, and that nobody has stated.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, schemars::JsonSchema)]
pub struct UnmeasuredLength {
    /// The opening or the room.
    pub id: Id,
    /// Such as "the width of the bedroom door".
    pub name: String,
    pub dimension: Dimension,
    pub source: LengthSource,
}

/// The least and the greatest width in mm that `opening` may really have.
fn get_width_range(home: &Home, opening: &Opening) -> [Mm; 2] {
    let has_guessed_scale = home.levels.values().any(|level| level.plan_source == LengthSource::Default);
    let error = match opening.width_source {
        LengthSource::Typed | LengthSource::File => return [opening.width; 2],
        LengthSource::Picture if !has_guessed_scale => READING_ERROR,
        _ => ASSUMPTION_ERROR,
    };
    let [min, max] = [1.0 - error, 1.0 + error].map(|factor| round_to_mm(f64::from(opening.width) * factor));
    [min, if opening.width < MIN_USUAL_DOOR_WIDTH_MM { OpeningKind::Door.get_default_size().0 } else { max }]
}

/// `home` with each unstated length of `dimensions` at its least if `bound` is 0, and at its greatest if it is 1.
fn apply_bound(home: &Home, dimensions: &[Dimension], bound: usize) -> Home {
    let mut varied = home.clone();
    let to_bound = |length: Mm, range: [Mm; 2]| if bound == 0 { length.min(range[0]) } else { length.max(range[1]) };
    for (id, opening) in home.openings.iter().filter(|(_, opening)| opening.kind.is_passable()) {
        let mut opening = opening.clone();
        if dimensions.contains(&Dimension::Width) {
            let wall_length = get_wall_line(home, &opening.wall).map_or(0, |[a, b]| round_to_mm(a.distance(b)));
            let width = get_width_range(home, &opening)[bound].min(wall_length);
            opening.offset = (opening.offset + (opening.width - width) / 2).min(wall_length - width).max(0);
            opening.width = width;
        }
        if dimensions.contains(&Dimension::Height) && !opening.top_source.is_stated() {
            opening.top = to_bound(opening.top, DOOR_TOP_RANGE_MM);
        }
        varied.openings.insert(id.clone(), opening);
    }
    for (id, level) in home.levels.iter().filter(|_| dimensions.contains(&Dimension::Height)) {
        if let Some(varied) = varied.levels.get_mut(id).filter(|_| !level.height_source.is_stated()) {
            varied.height = to_bound(level.height, CEILING_RANGE_MM);
        }
    }
    varied
}

/// The length of `dimension` that `result` names as its bottleneck, or else the first such length on the way into `room`.
fn describe_length(
    home: &Home,
    plan: &Plan,
    room: &str,
    result: &DeliveryResult,
    dimension: Dimension,
) -> UnmeasuredLength {
    let record_id = result.bottleneck.id.clone().filter(|id| !home.items.contains(id)).unwrap_or_else(|| room.into());
    let get_source =
        |opening: &Opening| if dimension == Dimension::Width { opening.width_source } else { opening.top_source };
    let noun = dimension.as_str();
    if let Some(source) = home.openings.get(&record_id).map(get_source).filter(|source| !source.is_stated()) {
        return UnmeasuredLength {
            dimension,
            id: record_id,
            name: format!("the {noun} of {}", result.bottleneck.name),
            source,
        };
    }
    let room_id = if home.rooms.contains(&record_id) { record_id } else { room.into() };
    let record = home.rooms.get(&room_id);
    let room_name = record.map_or("room", |record| &record.name);
    let has_default_ceiling = record.is_some_and(|record| {
        record.ceiling.is_none() && home.levels.get(&record.level).is_some_and(|it| !it.height_source.is_stated())
    });
    // At a turn, the door nearest to it is the one that the item swings through.
    let position = result.bottleneck.position.map(glam::DVec2::from).unwrap_or_default();
    let doors = plan.iter_room_openings(&room_id).filter(|door| door.kind.is_passable());
    let doors = doors.filter_map(|door| Some((door, home.openings.get(&door.id).map(get_source)?)));
    let door = doors
        .filter(|(_, source)| !(source.is_stated() || dimension == Dimension::Height && has_default_ceiling))
        .min_by_key(|(door, _)| round_to_mm(door.get_center().distance(position)));
    match door {
        Some((door, source)) => {
            let name = format!("the {noun} of {}", door.format_name(home));
            UnmeasuredLength { dimension, id: door.id.clone(), name, source }
        }
        None if dimension == Dimension::Height => {
            let name = format!("the height of {}", format_room_part(room_name, "ceiling"));
            UnmeasuredLength { dimension, id: room_id.clone(), name, source: LengthSource::Default }
        }
        None => UnmeasuredLength {
            dimension,
            id: room_id.clone(),
            name: "the width of each door on the way".into(),
            source: LengthSource::Default,
        },
    }
}

/// Like [`super::check_delivery`], but tries the unstated door widths, door heights and ceilings at both ends of their usual
/// ranges. If that changes whether `item` gets in, the result says what to measure, and its verdict is
/// `DeliveryVerdict::Tight` for a width read from a picture that passes as read, and otherwise `Unknown`.
pub fn check_delivery_with_uncertainty(
    home: &Home,
    plan: &Plan,
    room: &str,
    item: &DeliveryItem,
) -> Result<DeliveryResult, DeliveryError> {
    check_deliveries_with_uncertainty(home, plan, room, std::slice::from_ref(item)).remove(0)
}

/// [`check_delivery_with_uncertainty`] for each of `items`. They share the varied plans and the routes through them.
pub fn check_deliveries_with_uncertainty(
    home: &Home,
    plan: &Plan,
    room: &str,
    items: &[DeliveryItem],
) -> Vec<Result<DeliveryResult, DeliveryError>> {
    let graph = RouteGraph::new(home, plan);
    let planner = graph.create_planner(room);
    // By index into `DIMENSION_SETS`, and then by bound. Each is built on first use, and borrows from the one before.
    let varied_homes: [[OnceCell<_>; 2]; 3] = Default::default();
    let varied_graphs: [[OnceCell<_>; 2]; 3] = Default::default();
    let varied_planners: [[OnceCell<_>; 2]; 3] = Default::default();
    let get_varied_planner = |set_index: usize, bound: usize| {
        let varied = varied_homes[set_index][bound].get_or_init(|| {
            let varied = apply_bound(home, DIMENSION_SETS[set_index], bound);
            (varied != *home).then(|| (Plan::from_home(&varied), varied))
        });
        let (plan, home) = varied.as_ref()?;
        let graph = varied_graphs[set_index][bound].get_or_init(|| RouteGraph::new(home, plan));
        varied_planners[set_index][bound].get_or_init(|| graph.create_planner(room).ok()).as_ref()
    };
    let check_item = |item| {
        let delivery = planner.as_ref().map_err(Clone::clone)?.check_item(item)?;
        let check_varied = |set_index, bound| get_varied_planner(set_index, bound)?.check_item(item).ok();
        Ok(qualify_result(home, plan, room, delivery, check_varied))
    };
    items.iter().map(check_item).collect()
}

/// Adds to `delivery` what must be measured. `check_varied` repeats the check for an index into `DIMENSION_SETS` and a
/// bound, and returns `None` if that varies nothing.
fn qualify_result(
    home: &Home,
    plan: &Plan,
    room: &str,
    mut delivery: DeliveryResult,
    check_varied: impl Fn(usize, usize) -> Option<DeliveryResult>,
) -> DeliveryResult {
    let is_blocked = delivery.verdict == DeliveryVerdict::NoRoute;
    if is_blocked && delivery.bottleneck.id.is_none() {
        return delivery;
    }
    // Gives the blocked one of the two results, if varying that set of dimensions changes the answer.
    let find_blockage = |set_index: usize| {
        let result = check_varied(set_index, usize::from(is_blocked))?;
        ((result.verdict == DeliveryVerdict::NoRoute) != is_blocked)
            .then(|| if is_blocked { delivery.clone() } else { result })
    };
    let mut lengths = Vec::new();
    if let Some(combined) = find_blockage(0) {
        let describe = |dimension, result: &DeliveryResult| describe_length(home, plan, room, result, dimension);
        let describe_alone = |index: usize| Some(describe(DIMENSION_SETS[index][0], &find_blockage(index)?));
        lengths.extend((1..DIMENSION_SETS.len()).filter_map(describe_alone));
        if lengths.is_empty() {
            lengths.extend(DIMENSION_SETS[0].iter().map(|dimension| describe(*dimension, &combined)));
        }
    }
    let is_decided = lengths.iter().all(|length| length.source == LengthSource::Picture && !is_blocked);
    if lengths.is_empty() && delivery.verdict == DeliveryVerdict::Tight {
        let length = describe_length(home, plan, room, &delivery, Dimension::Width);
        lengths.extend(Some(length).filter(|length| length.source == LengthSource::Picture));
    }
    if lengths.is_empty() {
        return delivery;
    }
    let describe = |length: &UnmeasuredLength| {
        let origin = if length.source == LengthSource::Picture { "read from a picture" } else { "assumed" };
        format!("{} was {origin}: measure it first.", capitalize_first(&length.name))
    };
    let advice = lengths.iter().map(describe).collect::<Vec<_>>().join(" ");
    if is_decided {
        (delivery.verdict, delivery.summary) = (DeliveryVerdict::Tight, format!("{advice} {}", delivery.summary));
    } else {
        delivery.summary = format!("Whether it gets in is not known yet. {advice}");
        (delivery.verdict, delivery.margin, delivery.path) = (DeliveryVerdict::Unknown, None, Vec::new());
    }
    DeliveryResult { unmeasured: lengths, ..delivery }
}
