//! The Responses API client, shared by the assistant and the plan reader.

use std::{
    sync::atomic::{AtomicBool, Ordering},
    time::Duration,
};

use alcove_floorplan::readers::{ParsedPlan, vision};
use alcove_protocol::{Result, ToolError, truncate_with_ellipsis};
use async_openai::{Client, config::OpenAIConfig, error::OpenAIError};
use futures::StreamExt;
use serde_json::{Value, json};
use tokio::time::timeout;

use crate::config::{AppConfig, ModelConfig};

const RETRY_SUGGESTION: &str = "Nothing is lost: carry on when you are ready.";
/// For the whole of a request that is not streamed.
const VISION_TIMEOUT: Duration = Duration::from_secs(90);
const MAX_QUOTED_CHARS: usize = 300;

/// Cleared when the model rejects `include`, as models without reasoning do. A process has one configured model.
static SUPPORTS_REASONING: AtomicBool = AtomicBool::new(true);

pub struct ModelClient {
    client: Client<OpenAIConfig>,
    config: ModelConfig,
}

impl ModelClient {
    /// Fails if `config` has no model.
    pub fn new(config: &AppConfig) -> Result<Self> {
        let config = config.model.clone().ok_or_else(|| {
            ToolError::unavailable("No model is set up.", "Set ALCOVE_MODEL, and OPENAI_API_KEY or OPENAI_BASE_URL.")
        })?;
        let mut client_config = OpenAIConfig::new().with_api_key(config.api_key.clone().unwrap_or_default());
        if let Some(base_url) = &config.base_url {
            client_config = client_config.with_api_base(base_url.trim_end_matches('/'));
        }
        Ok(Self { client: Client::with_config(client_config), config })
    }

    /// Sends the plan's image to the model and applies the room names and sizes that it returns. Call it only with the
    /// user's consent.
    pub async fn read_plan_labels(&self, plan: &mut ParsedPlan) -> Result<()> {
        const UNCHANGED: &str = "The plan is as it was read.";
        let vision_error = |error: vision::VisionError| ToolError::unavailable(error.to_string(), UNCHANGED);
        let request = self.add_common_request_fields(vision::build_request(plan).map_err(vision_error)?);
        let response: Value = timeout(VISION_TIMEOUT, self.client.responses().create_byot(request))
            .await
            .map_err(|_| build_timeout_error(VISION_TIMEOUT))?
            .map_err(|error| self.map_client_error(error))?;
        if response["error"].is_object() {
            return Err(self.map_api_error(None, &response["error"]));
        }
        vision::apply_response(plan, &response).map_err(vision_error)
    }

    /// Streams one response, passing its text deltas to `on_text`. Returns the output items of a completed response.
    pub async fn stream_response(&self, request: Value, mut on_text: impl FnMut(&str)) -> Result<Vec<Value>> {
        let mut request = self.add_common_request_fields(request);
        request["stream"] = true.into();
        let responses = self.client.responses();
        let mut events = loop {
            let with_reasoning = SUPPORTS_REASONING.load(Ordering::Relaxed);
            set_reasoning_options(&mut request, with_reasoning);
            let events = timeout(self.config.idle_timeout, responses.create_stream_byot::<_, Value>(&request)).await;
            match events.map_err(|_| build_timeout_error(self.config.idle_timeout))? {
                Err(error) if with_reasoning && is_include_rejected(&error) => {
                    SUPPORTS_REASONING.store(false, Ordering::Relaxed);
                }
                Err(error) if is_image_rejected(&error) && remove_images(&mut request) => {}
                events => break events.map_err(|error| self.map_client_error(error))?,
            }
        };
        let mut items = Vec::new();
        while let Some(event) = timeout(self.config.idle_timeout, events.next())
            .await
            .map_err(|_| build_timeout_error(self.config.idle_timeout))?
        {
            let mut event = event.map_err(|error| self.map_client_error(error))?;
            match event["type"].as_str().unwrap_or_default() {
                "response.output_text.delta" => on_text(event["delta"].as_str().unwrap_or_default()),
                "response.output_item.done" => items.push(event["item"].take()),
                "response.completed" | "response.incomplete" | "response.failed" => {
                    return self.check_response(&event["response"], &items).map(|()| items);
                }
                // OpenAI nests the details under `error`, although its reference shows them at the top level.
                _ if event["error"].is_object() => return Err(self.map_api_error(None, &event["error"])),
                "error" => return Err(self.map_api_error(None, &event)),
                _ => {}
            }
        }
        Err(build_truncation_error())
    }

    /// Adds the fields of every request. `store` is false so that no plan stays on the provider's servers.
    fn add_common_request_fields(&self, mut request: Value) -> Value {
        (request["model"], request["store"]) = (self.config.name.as_str().into(), false.into());
        request
    }

    fn check_response(&self, response: &Value, items: &[Value]) -> Result<()> {
        const REPHRASE: &str = "Try asking in other words.";
        let mut parts = items.iter().flat_map(|item| item["content"].as_array().into_iter().flatten());
        if let Some(refusal) = parts.find_map(|part| part["refusal"].as_str()) {
            let detail = format!("The model declined: {}", truncate_with_ellipsis(refusal, MAX_QUOTED_CHARS));
            return Err(ToolError::unavailable(detail, REPHRASE));
        }
        match (response["status"].as_str(), response["incomplete_details"]["reason"].as_str()) {
            (Some("completed"), _) => Ok(()),
            (Some("incomplete"), Some("content_filter")) => {
                Err(ToolError::unavailable("The provider's filter stopped the reply.", REPHRASE))
            }
            (Some("failed"), _) => Err(self.map_api_error(None, &response["error"])),
            _ => Err(build_truncation_error()),
        }
    }

    fn map_client_error(&self, error: OpenAIError) -> ToolError {
        let protocol_error = || {
            let detail = "The model's server did not answer as the Responses API does.";
            ToolError::unavailable(detail, "Check OPENAI_BASE_URL, with its /v1.")
        };
        match error {
            OpenAIError::ApiError(response) => {
                self.map_api_error(Some(response.status_code.as_u16().into()), &json!(response.api_error))
            }
            // llama.cpp puts the numeric HTTP status in `code`, which the client library can only read as a string.
            OpenAIError::JSONDeserialize(_, body) => {
                let error = &serde_json::from_str::<Value>(&body).unwrap_or_default()["error"];
                let status = error["code"].as_u64().filter(|status| *status != 404);
                status.map_or_else(protocol_error, |status| self.map_api_error(Some(status), error))
            }
            OpenAIError::Reqwest(_) => ToolError::unavailable(
                "The model's server cannot be reached.",
                "Check OPENAI_BASE_URL and the network, then carry on.",
            ),
            OpenAIError::StreamError(_) => build_truncation_error(),
            _ => protocol_error(),
        }
    }

    /// Classifies the provider's `error` object. `status` is `None` for an error inside a 200 response.
    fn map_api_error(&self, status: Option<u64>, error: &Value) -> ToolError {
        let status = status.or(error["code"].as_u64());
        let has_code = |codes: &[&str]| codes.iter().any(|code| error["type"] == *code || error["code"] == *code);
        if matches!(status, Some(401 | 403)) || has_code(&["invalid_api_key"]) {
            ToolError::unavailable("The model's server refused the key.", "Check OPENAI_API_KEY.")
        } else if has_code(&["insufficient_quota"]) {
            ToolError::unavailable("The model's account has no credit left.", "Top it up, then carry on.")
        } else if has_code(&["exceed_context_size_error", "context_length_exceeded"]) {
            ToolError::unavailable(
                "The model's context is too small for the tools and this conversation.",
                "Give it 32,000 tokens or more, or reload the page to start a new conversation.",
            )
        } else if status == Some(429) || has_code(&["rate_limit_exceeded", "too_many_requests"]) {
            ToolError::rate_limited(
                "The model is over its rate limit.",
                "Nothing is lost: wait a minute, then carry on.",
            )
        } else {
            // A provider's message can quote the key.
            let message = error["message"].as_str().unwrap_or("it gave no reason.");
            let message =
                self.config.api_key.as_ref().map_or_else(|| message.to_owned(), |key| message.replace(key, "[key]"));
            ToolError::unavailable(
                format!("The model failed: {}", truncate_with_ellipsis(&message, MAX_QUOTED_CHARS)),
                RETRY_SUGGESTION,
            )
        }
    }
}

/// With `store` off, reasoning must come back encrypted and be resent in `input`. Other models accept neither.
fn set_reasoning_options(request: &mut Value, with_reasoning: bool) {
    if with_reasoning {
        request["include"] = json!(["reasoning.encrypted_content"]);
        return;
    }
    if let Some(fields) = request.as_object_mut() {
        fields.shift_remove("include");
    }
    if let Some(input) = request["input"].as_array_mut() {
        input.retain(|item| item["type"] != "reasoning");
    }
}

/// Replaces each image in `request` with a note, for a model that reads only text. Returns whether there was one.
fn remove_images(request: &mut Value) -> bool {
    let items = request["input"].as_array_mut().into_iter().flatten();
    let parts = items.filter_map(|item| item.get_mut("content")?.as_array_mut()).flatten();
    let note = json!({"type": "input_text", "text": "(You cannot see pictures. The person sees this one.)"});
    parts.filter(|part| part["type"] == "input_image").map(|image| *image = note.clone()).count() > 0
}

/// Servers share no code for this error, and differ in its status, but each names images or multimodality.
fn is_image_rejected(error: &OpenAIError) -> bool {
    let message = match error {
        OpenAIError::ApiError(response) => &response.api_error.message,
        OpenAIError::JSONDeserialize(_, body) => body,
        _ => return false,
    };
    ["image", "multimodal"].iter().any(|word| message.to_lowercase().contains(word))
}

/// A proxy such as LiteLLM forwards the provider's message but drops `param`.
fn is_include_rejected(error: &OpenAIError) -> bool {
    let OpenAIError::ApiError(response) = error else { return false };
    let error = &response.api_error;
    response.status_code == 400
        && (error.param.as_deref() == Some("include") || error.message.contains("Encrypted content is not supported"))
}

fn build_timeout_error(duration: Duration) -> ToolError {
    ToolError::unavailable(format!("The model said nothing for {} seconds.", duration.as_secs()), RETRY_SUGGESTION)
}

fn build_truncation_error() -> ToolError {
    ToolError::unavailable("The model's reply was cut off, so its last step was not taken.", RETRY_SUGGESTION)
}
