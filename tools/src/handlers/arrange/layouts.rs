//! The search that `arrange_room` and `preview_layouts` share, so that the layout previewed is the layout applied.

use alcove_geometry::{
    arrange::{ArrangeOptions, ArrangeResult, Arrangement, RoomFocus, RoomUse, arrange_room},
    layout::window_covering::is_glazed,
};
use alcove_protocol::tools::arrange::{LayoutRequest, LayoutSummary, MAX_LAYOUT_COUNT};
use alcove_scene::{FormattedMoney, Kind, RoomType};

use super::offer::{compute_total, list_offered_items};
use crate::{prelude::*, services::layout_titles::make_titles_unique};

pub const MAX_REJECTION_REASON_CHARS: usize = 100;
const MAX_SENTENCE_CHARS: usize = 130;
/// Enough for one sentence with its JSON punctuation.
const MIN_LIST_CHARS: usize = MAX_SENTENCE_CHARS + 5;

/// The id of the requested room, and its layouts from the best.
pub fn find_layouts(cx: &ToolContext, request: &LayoutRequest) -> Result<(Id, ArrangeResult)> {
    let room = cx.find_room(&request.room)?.id.clone();
    let is_empty =
        !cx.home.iter_furniture().any(|(_, item)| cx.plan.find_item_room(item).is_some_and(|shape| shape.id == room));
    let adds_items = is_empty || request.furnish || !request.uses.is_empty();
    let offer = if adds_items { list_offered_items(cx, request.store.as_deref())? } else { Vec::new() };
    let uses = match cx.home.rooms.get(&room).map_or(RoomType::Unknown, |room| room.purpose) {
        _ if !adds_items || !request.uses.is_empty() => request.uses.clone(),
        RoomType::Unknown => {
            let detail = "The room has no purpose yet, so there is no telling what it needs.";
            return Err(ToolError::invalid(detail, "Say what it is for with `uses`, or call furnish_home.")
                .with_parameter("uses"));
        }
        purpose => RoomUse::get_defaults(purpose).into(),
    };
    let focus = request.focus.as_deref().map(|focus| parse_focus(cx, &room, focus)).transpose()?;
    let (diner_count, seed) = (request.diners, request.seed.into());
    let options = ArrangeOptions { uses, offer: &offer, diner_count, focus, seed, ..ArrangeOptions::default() };
    let mut result = arrange_room(&cx.home, &cx.plan, &room, &options, MAX_LAYOUT_COUNT);
    let layouts =
        result.arrangements.iter_mut().map(|it| (&mut it.title, it.items.iter().map(|it| &it.item).collect()));
    make_titles_unique(layouts.collect(), cx.home.settings.north);
    Ok((room, result))
}

/// The focus that `text` names, which must be in `room`.
fn parse_focus(cx: &ToolContext, room: &Id, text: &str) -> Result<RoomFocus> {
    let shape = cx.find_room(room)?;
    let reject = |requirement: &str, suggestion: &str| {
        let received = format!("\"{}\"", describe::truncate_name(text));
        Err(ToolError::invalid_parameter("focus", requirement, received, suggestion))
    };
    let is_in_room = |item: &alcove_scene::Item| item.level == shape.level && shape.contains(item.at.to_vec2());
    let layout = cx.get_layout();
    let mut glazing = cx.plan.iter_room_openings(room).filter(|opening| is_glazed(&layout, shape, &opening.id));
    match text.trim().to_lowercase().trim_start_matches("the ") {
        "tv" | "television" => Ok(RoomFocus::Tv),
        "view" | "window" if glazing.clone().next().is_some() => Ok(RoomFocus::View),
        "view" | "window" => reject("be something in the room, which has no window", "Name another focus."),
        "fireplace" | "fire" => match cx.home.items.iter().find(|(_, it)| it.kind == Kind::Fireplace && is_in_room(it))
        {
            Some((id, _)) => Ok(RoomFocus::Record(id.clone())),
            None => reject("be something in the room, which has no fireplace", "Place a fireplace first."),
        },
        _ => match cx.find_object_in_room(shape, text).map_err(|error| error.with_parameter("focus"))? {
            id if cx.home.items.get(&id).is_some_and(is_in_room) || glazing.any(|it| it.id == id) => {
                Ok(RoomFocus::Record(id))
            }
            _ => reject(
                "be `tv`, `view`, `fireplace`, or a window or a piece of the room",
                "get_room_details lists them.",
            ),
        },
    }
}

/// The layout at `index` with `warnings`, and as many sentences in each list as `max_chars` holds.
pub fn summarize_layout(index: usize, layout: &Arrangement, warnings: &[String], max_chars: usize) -> LayoutSummary {
    let new_items = || layout.items.iter().filter(|arranged| arranged.is_new()).map(|arranged| &arranged.item);
    let cost = compute_total(new_items()).map(FormattedMoney);
    let mut summary = LayoutSummary {
        layout: index + 1,
        title: layout.title.clone(),
        score: Some(layout.score.round() as u8),
        pieces: layout.items.len(),
        added: cost.as_ref().map(|_| new_items().count()),
        cost,
        ..Default::default()
    };
    // Warnings share the budget of the notes, and both take precedence over reasons.
    let sentences =
        layout.notes.iter().chain(warnings).map(|sentence| truncate_with_ellipsis(sentence, MAX_SENTENCE_CHARS));
    (summary.notes, _) = truncate_rows(&summary, sentences, max_chars.max(MIN_LIST_CHARS));
    summary.warnings = summary.notes.split_off(layout.notes.len().min(summary.notes.len()));
    summary.more_notes = layout.notes.len() - summary.notes.len();
    summary.more_warnings = warnings.len() - summary.warnings.len();
    let reason_chars = if layout.notes.is_empty() && warnings.is_empty() { max_chars } else { max_chars / 2 };
    (summary.reasons, summary.more_reasons) = truncate_rows(&summary, layout.reasons.iter().cloned(), reason_chars);
    summary
}
