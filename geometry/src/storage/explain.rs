//! The title, the reasons and the omissions of planned storage, in a homeowner's words.

use alcove_scene::{Item, Kind, MIN_HANGING_DEPTH_MM, StorageContents, StorageDoors};

use super::{
    MIN_STORAGE_WIDTH_MM, StorageOptions,
    cupboard::{HINGED_CLEARANCE_MM, list_contents},
    spans::{MAX_FRONT_CLEARANCE_MM, measure_alcove_depth, measure_front_clearance},
    under_stairs::list_stair_recesses,
};
use crate::{
    Layout,
    checks::ClearanceProfile,
    fitted::FittedLayout,
    labels::capitalize_first,
    layout::spans::{find_free_spans, get_max_span_length},
    plan::{RoomShape, WallRun},
};

/// A cupboard within this many mm of its wall's length fills it.
const FULL_WIDTH_TOLERANCE_MM: f64 = 30.0;

fn format_rounded(layout: &Layout, length: f64) -> String {
    layout.settings().units.format_length((length / 10.0 + 0.05).floor() * 10.0)
}

/// Sets the title and adds the sentences of `fitted`, whose cupboards are in `layout`.
pub(super) fn describe_layout(
    fitted: &mut FittedLayout,
    layout: &Layout,
    room: &RoomShape,
    runs: &[&WallRun],
    options: &StorageOptions,
) {
    let cupboards: Vec<Item> = fitted.iter_supplied_items().cloned().collect();
    let (Some(first), Some(run)) = (cupboards.first(), runs.first()) else { return };
    let width: f64 = cupboards.iter().map(|item| f64::from(item.size.width)).sum();
    let (compass, alcove_depth) = (run.compass.as_str(), measure_alcove_depth(room, run));
    let is_under_stairs = list_stair_recesses(layout, room, run).iter().any(|recess| recess.depth == first.size.depth);
    let location = match (runs.len(), alcove_depth) {
        _ if is_under_stairs => "under the stairs".into(),
        (1, None) => format!("on the {compass} wall"),
        (1, Some(_)) => format!("in the {compass} alcove"),
        _ => format!("in both {compass} alcoves"),
    };
    let doors = first.shape.storage.doors;
    fitted.title = format!("{} {location}, {}", format_rounded(layout, width), doors.get_label().to_lowercase());

    let is_full_width = width > runs.iter().map(|run| run.get_length()).sum::<f64>() - FULL_WIDTH_TOLERANCE_MM;
    let is_sloped = cupboards.iter().any(|item| !item.shape.storage.slopes.is_empty());
    let extent = if is_full_width { "It fills the wall" } else { "It fills the free part of the wall" };
    let top = match (is_under_stairs, is_sloped) {
        (true, _) => "and follows the underside of the stairs",
        (false, true) => "and follows the slope of the ceiling",
        (false, false) => "from floor to ceiling",
    };
    fitted.reasons.push(format!("{extent}, {} deep, {top}.", format_rounded(layout, first.size.depth.into())));
    if alcove_depth.is_some_and(|depth| depth as i32 == first.size.depth) {
        fitted.reasons.push("Its front is flush with the alcove.".into());
    }
    let clearance = measure_front_clearance(layout, room, first);
    let floor = format!(
        "{}{} of floor is clear in front",
        if clearance >= MAX_FRONT_CLEARANCE_MM { "at least " } else { "" },
        format_rounded(layout, clearance)
    );
    fitted.reasons.push(capitalize_first(&match doors {
        StorageDoors::Sliding if clearance < HINGED_CLEARANCE_MM => format!("only {floor}, so the doors slide."),
        StorageDoors::Hinged => format!("{floor}, so hinged doors open fully."),
        _ => format!("{floor}."),
    }));

    if options.doors == Some(StorageDoors::Sliding) && cupboards.iter().any(|item| !item.allows_sliding_doors()) {
        fitted.notes.push(
            "Sliding doors need two panels and a level top, so hinged doors are used where those are lacking.".into(),
        );
    }
    let purpose = layout.building().rooms.get(&room.id).map(|room| room.purpose).unwrap_or_default();
    let bays: Vec<_> = cupboards.iter().flat_map(Item::list_storage_bays).collect();
    let is_missing = |contents: &&StorageContents| bays.iter().all(|bay| bay.contents != **contents);
    if list_contents(options, purpose).iter().any(|contents| contents.has_rail())
        && bays.iter().all(|bay| !bay.contents.has_rail())
    {
        fitted.notes.push(match first.size.depth < first.get_min_hanging_depth() {
            true => format!(
                "No rail: hangers need {} of depth.",
                format_rounded(layout, first.get_min_hanging_depth().into())
            ),
            false => "No rail: the ceiling is too low, or there are too few bays.".into(),
        });
    } else if let Some(contents) = options.contents.iter().find(is_missing) {
        let label = contents.get_label().to_lowercase();
        fitted.notes.push(format!("No bay for {label}: there are too few, or they are too low."));
    }
    let is_covered = |socket: &Item| {
        cupboards.iter().any(|item| {
            (item.to_local(socket.at.to_vec2()).abs() * 2.0)
                .cmplt(glam::dvec2(item.size.width.into(), f64::from(item.size.depth) + 50.0))
                .all()
        })
    };
    if layout.iter_items_in_room(&room.id).any(|placed| placed.item.kind == Kind::Socket && is_covered(&placed.item)) {
        fitted.notes.push("It covers a socket, which must be moved or left reachable through its back.".into());
    }
}

/// Why no cupboard fits on any of `runs`.
pub(super) fn describe_lack_of_room(
    layout: &Layout,
    room: &RoomShape,
    runs: &[&WallRun],
    options: &StorageOptions,
) -> String {
    let Some(run) = runs.first() else { return "Nothing is changed: storage needs a solid wall behind it.".into() };
    let mut probe = Item::new(Kind::BuiltInWardrobe, room.level.clone());
    (probe.size.depth, probe.size.height) = (options.depth.unwrap_or(MIN_HANGING_DEPTH_MM / 2), room.ceiling);
    let free = get_max_span_length(&find_free_spans(layout, room, run, &probe, ""));
    let clearance = ClearanceProfile::from_accessibility(layout.settings().accessibility).storage.minimum;
    let [free_text, width, clearance] =
        [free, MIN_STORAGE_WIDTH_MM, clearance].map(|length| format_rounded(layout, length));
    let wall = run.get_label();
    match free < MIN_STORAGE_WIDTH_MM {
        true => format!(
            "Nothing is changed: only {free_text} of {wall} is free up to the ceiling, and a cupboard needs {width}."
        ),
        false => format!(
            "Nothing is changed: a cupboard on {wall} would lack {clearance} of floor in front, or be in the way."
        ),
    }
}
