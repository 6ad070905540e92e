//! The error for a blocked placement, with alternatives that would work.

use alcove_geometry::{
    checks::{Conflict, alternatives::RejectedPlacement},
    labels::{capitalize_first, format_definite_name},
};
use alcove_protocol::{
    ToolError,
    tools::{
        ToolCall,
        furnish::{FreeSpan, MoveFurniture, PositionParameters},
        rows::Centimeters,
    },
    truncate_with_ellipsis,
};
use alcove_scene::{Id, Item, to_cm};
use serde_json::json;

use super::describe;

const MAX_LISTED_CONFLICTS: usize = 2;
const MAX_LISTED_SPANS: usize = 6;

/// `refused` is `None` if the requested position is outside every room.
pub(super) fn build_blocked_error(
    detail: String,
    conflicts: &[Conflict],
    refused: Option<RejectedPlacement>,
) -> ToolError {
    let conflicts: Vec<_> = conflicts.iter().take(MAX_LISTED_CONFLICTS).map(describe::describe_conflict).collect();
    let Some(refused) = refused else {
        return ToolError::blocked(detail, "Give a `room` and an anchor, which finds a place by itself.")
            .with_field("free_spans", json!([]))
            .with_field("conflicts", conflicts);
    };
    let moves = refused.find_unblocking_moves().unwrap_or_default();
    let names: Vec<_> =
        moves.iter().map(|(_, item)| truncate_with_ellipsis(&format_definite_name(&item.name), 40)).collect();
    let make_room = (!moves.is_empty())
        .then(|| format!("move {} aside with the calls in `make_room`, then repeat this one", names.join(" and ")));

    let before = refused.layout.get_item(refused.id).map(|piece| &piece.item);
    let is_resized = before.is_some_and(|before| before.size != refused.item.size);
    let elsewhere =
        (!is_resized).then(|| refused.find_alternative_anchor()).flatten().map(|anchor| match anchor.wall {
            Some(wall) => format!("put it against the {wall} wall, with the anchor {}", json!({"wall": wall})),
            None => "let it find a free spot, with the anchor {}".into(),
        });
    // A smaller size is suggested only for a new or resized item.
    let smaller = (before.is_none() || is_resized).then(|| refused.find_smaller_size()).flatten().map(
        |(dimension, max_length)| {
            format!(
                "make it at most {} {}",
                refused.layout.settings().units.format_length(max_length),
                dimension.as_adjective()
            )
        },
    );

    let alternatives: Vec<_> = [make_room, elsewhere, smaller].into_iter().flatten().collect();
    let suggestion = match alternatives.is_empty() {
        true => "Try another room, take a piece out, or make space with arrange_room.".into(),
        false => capitalize_first(&alternatives.join(". Or ")) + ".",
    };
    let mut error = ToolError::blocked(detail, suggestion);
    if !moves.is_empty() {
        error =
            error.with_field("make_room", moves.iter().map(|(id, item)| build_move_call(id, item)).collect::<Vec<_>>());
    }
    let spans = refused.list_free_spans().into_iter().take(MAX_LISTED_SPANS);
    let spans = spans.map(|(wall, span)| FreeSpan {
        wall: wall.to_string(),
        from_cm: Centimeters::from_mm(span.from),
        length_cm: Centimeters::from_mm(span.get_length()),
    });
    error.with_field("free_spans", spans.collect::<Vec<_>>()).with_field("conflicts", conflicts)
}

/// The call that moves the item `id` to the pose of `item`, in the form that `batch` takes.
fn build_move_call(id: &Id, item: &Item) -> ToolCall {
    let position = PositionParameters {
        x_cm: Some(to_cm(item.at.0)),
        y_cm: Some(to_cm(item.at.1)),
        angle: Some(item.angle),
        ..Default::default()
    };
    ToolCall::new(&MoveFurniture { item: id.to_string(), position, ..Default::default() })
}
