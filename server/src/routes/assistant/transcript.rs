//! Bounds on the conversation that a browser sends, since the operator pays for every token of it.

use alcove_protocol::{Result, ToolError};
use serde_json::Value;

/// Maximum JSON bytes of the transcript in one request to the model.
const MAX_TRANSCRIPT_BYTES: usize = 200_000;
const MAX_USER_MESSAGE_CHARS: usize = 8000;

/// Whether `item` is a text-only Responses API item that a model may produce. Images, files and references to stored
/// items are excluded, because their cost is not bounded by their length.
pub fn is_model_output(item: &Value) -> bool {
    let has_only_parts = |types: &[&str]| match &item["content"] {
        Value::Array(parts) => parts.iter().all(|part| types.iter().any(|name| part["type"] == *name)),
        content => content.is_string() || content.is_null(),
    };
    match (item["type"].as_str(), item["role"].as_str()) {
        (Some("message") | None, Some("assistant")) => has_only_parts(&["output_text", "refusal"]),
        (Some("reasoning"), None | Some("assistant")) => has_only_parts(&["reasoning_text", "text"]),
        (Some("function_call"), None | Some("assistant")) => has_only_parts(&[]),
        _ => false,
    }
}

fn is_user_message(item: &Value) -> bool {
    item["role"] == "user" && (item["type"].is_null() || item["type"] == "message") && item["content"].is_string()
}

fn is_tool_output(item: &Value) -> bool {
    item["type"] == "function_call_output" && item["role"].is_null() && item["output"].is_string()
}

/// Accepts only the user's text and what the assistant itself produced: no `system` or `developer` message.
pub fn validate_transcript(transcript: &[Value]) -> Result<()> {
    let is_allowed = |item| is_user_message(item) || is_model_output(item) || is_tool_output(item);
    if let Some(index) = transcript.iter().position(|item| !is_allowed(item)) {
        return Err(ToolError::invalid(
            format!("Item {index} of the conversation is not a text message with `role` user, or the assistant's."),
            "Reload the page to start a new conversation.",
        ));
    }
    let message = transcript.iter().rfind(|item| is_user_message(item)).and_then(|item| item["content"].as_str());
    match message.map(|text| text.chars().count()) {
        None => Err(ToolError::invalid("The conversation has no message with `role` user.", "Type a message.")),
        Some(char_count) if char_count > MAX_USER_MESSAGE_CHARS => Err(ToolError::invalid(
            format!("A message can have {MAX_USER_MESSAGE_CHARS} characters; received {char_count}."),
            "Send a shorter one.",
        )),
        Some(_) => Ok(()),
    }
}

/// Drops the oldest exchanges until `transcript` is within `MAX_TRANSCRIPT_BYTES`, and any message that was refused
/// for its length. It cuts only before a user message, so that no function call loses its output.
pub fn truncate_transcript(transcript: &mut Vec<Value>) -> Result<()> {
    transcript.retain(|item| {
        !is_user_message(item)
            || item["content"].as_str().is_some_and(|text| text.chars().count() <= MAX_USER_MESSAGE_CHARS)
    });
    let (mut byte_count, mut start_index) = (0, None);
    for (index, item) in transcript.iter().enumerate().rev() {
        byte_count += item.to_string().len() + 1;
        if byte_count <= MAX_TRANSCRIPT_BYTES && is_user_message(item) {
            start_index = Some(index);
        }
    }
    let start_index = start_index.ok_or_else(|| {
        ToolError::invalid(
            format!("The work on this message has exceeded the limit of {MAX_TRANSCRIPT_BYTES} bytes."),
            "Nothing is lost: send a new message that says what is left to do.",
        )
    })?;
    transcript.drain(..start_index);
    Ok(())
}
