//! The assistant's request to the model: its instructions, the tools and the transcript.

use serde_json::{Value, json};

use super::toolset::list_functions;
use crate::routes::mcp::AGENT_INSTRUCTIONS;

const ASSISTANT_INSTRUCTIONS: &str = "You are its assistant, talking to a homeowner. Do what they ask with the tools, and \
call load_tools for one that you lack. After furnishing or restyling a room, look at it with render_view or get_plan_image, \
and put right what looks wrong. Then say briefly what happened, as the results report it, and what was refused. You may \
use Markdown. Give each address as a link, and no ids or coordinates.";
const MAX_OUTPUT_TOKENS: u32 = 8000;

/// The latest picture that a tool gave. It is not part of the transcript, so that only one is ever paid for.
pub struct ToolPicture {
    pub call_id: Value,
    pub data_url: String,
}

pub fn build_request(transcript: &[Value], picture: Option<&ToolPicture>) -> Value {
    let mut input = transcript.to_vec();
    // Servers other than OpenAI's accept an image only in a user message, which must follow all of a turn's outputs.
    if let Some(ToolPicture { call_id, data_url }) = picture
        && let Some(call_index) = input.iter().rposition(|item| item["call_id"] == *call_id)
    {
        let output_count = input[call_index..].iter().take_while(|item| item["type"] == "function_call_output").count();
        let content = json!([
            {"type": "input_text", "text": "The picture from your last tool call:"},
            {"type": "input_image", "image_url": data_url, "detail": "auto"},
        ]);
        input.insert(call_index + output_count, json!({"role": "user", "content": content}));
    }
    json!({
        "instructions": format!("{AGENT_INSTRUCTIONS} {ASSISTANT_INSTRUCTIONS}"),
        "input": input,
        "tools": list_functions(transcript),
        "parallel_tool_calls": false,
        "max_output_tokens": MAX_OUTPUT_TOKENS,
    })
}
