//! Plain HTTP to the page's own server.

use js_sys::{Reflect, Uint8Array};
use serde::{Serialize, de::DeserializeOwned};
use serde_json::Value;
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::JsFuture;
use web_sys::{AbortSignal, Headers, ReadableStreamDefaultReader, RequestInit, Response};

use super::{ToolError, decode_json};
use crate::widgets::PendingActivationGuard;

pub async fn get_json<T: DeserializeOwned>(url: &str) -> Result<T, ToolError> {
    parse_response(&request_text("GET", url, None, None).await?)
}

pub async fn post_json<T: DeserializeOwned>(url: &str, body: &impl Serialize) -> Result<T, ToolError> {
    let body = serde_json::to_value(body).unwrap_or_default().to_string();
    parse_response(&request_text("POST", url, Some(("application/json", &body.into())), None).await?)
}

/// Sends a request and returns the response text. `body` is a content type with a string or a file.
pub async fn request_text(
    method: &str,
    url: &str,
    body: Option<(&str, &JsValue)>,
    abort_signal: Option<&AbortSignal>,
) -> Result<String, ToolError> {
    read_text(&send_request(method, url, body, abort_signal).await?).await
}

/// Like [`request_text`], but returns the response unread, for streaming or binary content.
pub async fn send_request(
    method: &str,
    url: &str,
    body: Option<(&str, &JsValue)>,
    abort_signal: Option<&AbortSignal>,
) -> Result<Response, ToolError> {
    let _guard = PendingActivationGuard::acquire();
    let options = RequestInit::new();
    options.set_method(method);
    options.set_signal(abort_signal);
    if let Some((content_type, body)) = body {
        let headers = Headers::new().map_err(to_network_error)?;
        headers.set("content-type", content_type).map_err(to_network_error)?;
        options.set_headers(&headers);
        options.set_body(body);
    }
    let promise = leptos::prelude::window().fetch_with_str_and_init(url, &options);
    let response: Response = JsFuture::from(promise).await.map_err(to_network_error)?.unchecked_into();
    if response.ok() {
        return Ok(response);
    }
    let text = read_text(&response).await?;
    Err(match decode_json::<Value>(&text).map(ToolError::from_result) {
        Ok(error) if !error.detail.is_empty() => error,
        _ => ToolError::unavailable(format!("The server refused ({}).", response.status()), text),
    })
}

/// Reads a streamed response of newline-delimited JSON.
pub struct JsonLineReader {
    reader: Option<ReadableStreamDefaultReader>,
    bytes: Vec<u8>,
}

impl JsonLineReader {
    pub fn new(response: &Response) -> Self {
        Self { reader: response.body().map(|body| body.get_reader().unchecked_into()), bytes: Vec::new() }
    }

    /// `None` once the stream has ended or broken.
    pub async fn read_line(&mut self) -> Result<Option<Value>, ToolError> {
        loop {
            if let Some(end) = self.bytes.iter().position(|byte| *byte == b'\n') {
                let line = parse_response(&String::from_utf8_lossy(&self.bytes[..end]));
                self.bytes.drain(..=end);
                return line.map(Some);
            }
            let Some(reader) = &self.reader else { return Ok(None) };
            let chunk = JsFuture::from(reader.read()).await.and_then(|chunk| Reflect::get(&chunk, &"value".into()));
            let Some(chunk) = chunk.ok().and_then(|chunk| chunk.dyn_into::<Uint8Array>().ok()) else { return Ok(None) };
            self.bytes.extend(chunk.to_vec());
        }
    }
}

async fn read_text(response: &Response) -> Result<String, ToolError> {
    let text = JsFuture::from(response.text().map_err(to_network_error)?).await.map_err(to_network_error)?;
    Ok(text.as_string().unwrap_or_default())
}

fn to_network_error(_: JsValue) -> ToolError {
    ToolError::unavailable("Alcove's server did not answer.", "Check that it is running.")
}

/// Parses a response body as JSON. An empty body is `null`.
pub fn parse_response<T: DeserializeOwned>(text: &str) -> Result<T, ToolError> {
    decode_json(if text.is_empty() { "null" } else { text })
        .map_err(|_| ToolError::unavailable("The page could not read the server's answer.", "Reload the page."))
}
