//! The assistant: a model that works on one home through the same tools as any other agent.

mod markdown;
mod request;
mod suggestions;
mod toolset;
mod transcript;

use std::convert::Infallible;

use alcove_protocol::{
    Result, ToolError,
    messages::Actor,
    routes::{AssistantEvent, AssistantStatus},
};
use alcove_tools::{AccessScope, Caller, ToolInvocation};
use axum::{Json, Router, body::Body, extract::State, http::header, response::IntoResponse, routing::get};
use markdown::render_markdown;
use request::ToolPicture;
use serde::Serialize;
use serde_json::{Value, json};
use tokio::sync::mpsc;
use transcript::{is_model_output, truncate_transcript, validate_transcript};

use crate::{
    http::{
        HttpResult,
        authentication::RequestClient,
        authorization::{AuthorizedHome, EditableHome},
    },
    state::{ModelClient, SharedState, take_image},
};

/// Maximum requests to the model for one user message.
const MAX_TURNS: usize = 24;
/// A longer answer is rendered once, at its end, because each rendering sends the whole of it.
const MAX_INCREMENTAL_ANSWER_BYTES: usize = 8000;
const AGENT_NAME: &str = "Assistant";

pub fn build_router() -> Router<SharedState> {
    Router::new()
        .route("/api/assistant", get(get_status))
        .route("/h/{home}/assistant", get(get_suggestions).post(stream_reply))
}

async fn get_status(State(state): State<SharedState>, client: RequestClient) -> Json<AssistantStatus> {
    let allowed = client.has_model_permission(&state);
    Json(AssistantStatus { ready: allowed && state.config.model.is_some(), allowed })
}

async fn get_suggestions(
    State(state): State<SharedState>,
    EditableHome(authorized): EditableHome,
) -> HttpResult<Json<Vec<String>>> {
    state.rate_limits.check_call_rate(&authorized.scope)?;
    let (home, plan) = authorized.home.get_confirmed_home();
    Ok(Json(state.run_job(move |_| Ok(suggestions::list_suggestions(&home, &plan))).await?))
}

/// Continues `transcript`, and streams `AssistantEvent`s as JSON lines. Closing the stream cancels the work.
async fn stream_reply(
    State(state): State<SharedState>,
    EditableHome(authorized): EditableHome,
    Json(mut transcript): Json<Vec<Value>>,
) -> HttpResult<impl IntoResponse> {
    authorized.client.check_model_permission(&state)?;
    validate_transcript(&transcript)?;
    truncate_transcript(&mut transcript)?;
    let model = ModelClient::new(&state.config)?;
    // The first turn is counted before the stream starts, so that the cap gives its HTTP status.
    authorized.count_model_request(&state).await?;
    let (line_sender, mut line_receiver) = mpsc::unbounded_channel();
    let run = AssistantRun { state, model, authorized, line_sender };
    tokio::spawn(async move {
        tokio::select! {
            () = run.line_sender.closed() => {}
            result = run.run_turns(transcript) => match result {
                Ok(()) => run.send_line(AssistantEvent::Done),
                Err(error) => run.send_line(error.into_result()),
            }
        }
    });
    let lines = futures::stream::poll_fn(move |context| {
        line_receiver.poll_recv(context).map(|line| line.map(Ok::<String, Infallible>))
    });
    let headers = [(header::CONTENT_TYPE.as_str(), "application/x-ndjson"), ("x-accel-buffering", "no")];
    Ok((headers, Body::from_stream(lines)))
}

/// The work on one user message.
struct AssistantRun {
    state: SharedState,
    model: ModelClient,
    authorized: AuthorizedHome,
    line_sender: mpsc::UnboundedSender<String>,
}

impl AssistantRun {
    fn send_line(&self, message: impl Serialize) {
        self.line_sender.send(format!("{}\n", json!(message))).ok();
    }

    /// Alternates model responses and tool calls until a response has no call.
    async fn run_turns(&self, mut transcript: Vec<Value>) -> Result<()> {
        let mut picture = None;
        for turn_index in 0..MAX_TURNS {
            if turn_index > 0 {
                truncate_transcript(&mut transcript)?;
                self.authorized.count_model_request(&self.state).await?;
            }
            let mut items = self.stream_answer(request::build_request(&transcript, picture.as_ref())).await?;
            items.retain(is_model_output);
            let mut outputs = Vec::new();
            for function_call in items.iter().filter(|item| item["type"] == "function_call") {
                let (outcome, call_id) = (self.run_function_call(function_call).await, &function_call["call_id"]);
                let refusal = outcome.as_ref().err().map(|error| error.detail.clone());
                let mut output = outcome.unwrap_or_else(ToolError::into_result);
                let data_url = take_image(&mut output).map(|it| format!("data:{};base64,{}", it.media_type, it.data));
                self.send_line(AssistantEvent::ToolResult { refusal, picture: data_url.clone() });
                picture = data_url.map(|data_url| ToolPicture { call_id: call_id.clone(), data_url }).or(picture);
                outputs.push(json!({"type": "function_call_output", "call_id": call_id, "output": output.to_string()}));
            }
            let is_finished = outputs.is_empty();
            items.extend(outputs);
            self.send_line(AssistantEvent::Items { items: items.clone() });
            transcript.extend(items);
            if is_finished {
                return Ok(());
            }
        }
        Err(ToolError::unavailable(
            format!("The assistant has paused after {MAX_TURNS} steps."),
            "Let it carry on if it is on the right track.",
        ))
    }

    /// Streams one response's text. It is rendered as each line ends, since a part of a line can be a part of a link.
    async fn stream_answer(&self, request: Value) -> Result<Vec<Value>> {
        let mut answer = String::new();
        let send_text = |text: &str| {
            answer.push_str(text);
            match text.contains('\n') && answer.len() <= MAX_INCREMENTAL_ANSWER_BYTES {
                true => self.send_line(AssistantEvent::Markup { html: render_markdown(&answer) }),
                false => self.send_line(AssistantEvent::Text { text: text.into() }),
            }
        };
        let outcome = self.model.stream_response(request, send_text).await;
        if !answer.is_empty() {
            self.send_line(AssistantEvent::Markup { html: render_markdown(&answer) });
        }
        outcome
    }

    /// The assistant reaches only this home, whatever the scope of the client that started it.
    async fn run_function_call(&self, function_call: &Value) -> Result<Value> {
        let tool = function_call["name"].as_str().unwrap_or_default();
        self.send_line(AssistantEvent::Tool { tool: tool.into() });
        let arguments = function_call["arguments"].as_str().filter(|text| !text.trim().is_empty()).unwrap_or("{}");
        let input = serde_json::from_str(arguments)
            .map_err(|error| ToolError::invalid(format!("`arguments` is not JSON: {error}."), "Call it again."))?;
        if tool == toolset::LOAD_TOOLS {
            return toolset::run_load_tools(&input);
        }
        let home_id = &self.authorized.home.id;
        let scope = AccessScope::Home { id: home_id.clone(), can_edit: true };
        let caller =
            Caller { actor: Actor::Agent(AGENT_NAME.into()), scope, home_id: Some(home_id.clone()), tab_id: None };
        self.state.call_tool(ToolInvocation::new(caller, tool, input)).await
    }
}
