//! The one error type of tools, HTTP routes and the page.

use std::{collections::BTreeSet, fmt};

use alcove_geometry::walls::WallEditError;
use serde::Serialize;
use serde_json::{Map, Value, json};

use crate::text::{RESULT_BUDGET, count_json_chars, truncate_with_ellipsis};

/// A result whose error defaults to [`ToolError`].
pub type Result<T, E = ToolError> = std::result::Result<T, E>;

const MAX_DETAIL_CHARS: usize = 500;
const MAX_SUGGESTION_CHARS: usize = 400;
/// The part of `RESULT_BUDGET` that is reserved for `home` and `more`.
const METADATA_CHARS: usize = 100;
const MAX_ALTERNATIVES: usize = 3;
const MAX_RECEIVED_CHARS: usize = 60;

/// The category of an error. Several kinds share one serialized name and differ in their HTTP status.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ErrorKind {
    /// The input is malformed or out of range.
    Invalid,
    /// A request body exceeds its size limit.
    TooLarge,
    NotFound,
    /// The edit is valid, but the home's geometry or a lock prevents it.
    Blocked,
    /// The home changed after the caller read it.
    Stale,
    NeedsConfirmation,
    Cancelled,
    /// The request has no valid credentials.
    Unauthorized,
    /// The caller's role does not allow the request.
    Forbidden,
    RateLimited,
    /// A panic was caught: a bug in Alcove.
    Panic,
    /// A precondition, the disk or an external service failed.
    Unavailable,
}

impl ErrorKind {
    /// The value of `error` in a result.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Invalid | Self::TooLarge => "invalid",
            Self::NotFound => "not_found",
            Self::Blocked => "blocked",
            Self::Stale => "stale",
            Self::NeedsConfirmation => "needs_confirmation",
            Self::Cancelled => "cancelled",
            Self::Unauthorized | Self::Forbidden | Self::RateLimited | Self::Panic | Self::Unavailable => "unavailable",
        }
    }

    /// The general kind that a value of `error` stands for. An unknown `name` is `Unavailable`.
    fn from_name(name: &str) -> Self {
        [Self::Invalid, Self::NotFound, Self::Blocked, Self::Stale, Self::NeedsConfirmation, Self::Cancelled]
            .into_iter()
            .find(|kind| kind.as_str() == name)
            .unwrap_or(Self::Unavailable)
    }

    pub fn to_http_status(self) -> u16 {
        match self {
            Self::Invalid => 400,
            Self::Unauthorized => 401,
            Self::Forbidden => 403,
            Self::NotFound => 404,
            Self::Blocked | Self::Stale | Self::NeedsConfirmation | Self::Cancelled => 409,
            Self::TooLarge => 413,
            Self::RateLimited => 429,
            Self::Panic => 500,
            Self::Unavailable => 503,
        }
    }
}

/// The reason that a call changed nothing. It is serialized as `{ok: false, error, detail, suggestion}`, followed by
/// `parameter`, `received` and any additional fields.
#[derive(Clone, Debug, PartialEq)]
pub struct ToolError {
    pub kind: ErrorKind,
    /// The cause, as a sentence.
    pub detail: String,
    /// What the caller can do about it, as a sentence.
    pub suggestion: String,
    /// The name of the input parameter at fault, so that a form can show the error at that field.
    pub parameter: Option<String>,
    /// The reference that a look-up failed to resolve, for [`Self::with_inferred_parameter`].
    reference: Option<Box<str>>,
    /// Boxed to keep `Result` small.
    fields: Box<Map<String, Value>>,
}

impl ToolError {
    pub fn new(kind: ErrorKind, detail: impl Into<String>, suggestion: impl Into<String>) -> Self {
        Self {
            kind,
            detail: detail.into(),
            suggestion: suggestion.into(),
            parameter: None,
            reference: None,
            fields: Box::default(),
        }
    }

    pub fn invalid(detail: impl Into<String>, suggestion: impl Into<String>) -> Self {
        Self::new(ErrorKind::Invalid, detail, suggestion)
    }

    pub fn blocked(detail: impl Into<String>, suggestion: impl Into<String>) -> Self {
        Self::new(ErrorKind::Blocked, detail, suggestion)
    }

    pub fn stale(detail: impl Into<String>, suggestion: impl Into<String>) -> Self {
        Self::new(ErrorKind::Stale, detail, suggestion)
    }

    pub fn unavailable(detail: impl Into<String>, suggestion: impl Into<String>) -> Self {
        Self::new(ErrorKind::Unavailable, detail, suggestion)
    }

    pub fn forbidden(detail: impl Into<String>, suggestion: impl Into<String>) -> Self {
        Self::new(ErrorKind::Forbidden, detail, suggestion)
    }

    pub fn rate_limited(detail: impl Into<String>, suggestion: impl Into<String>) -> Self {
        Self::new(ErrorKind::RateLimited, detail, suggestion)
    }

    pub fn cancelled() -> Self {
        Self::new(ErrorKind::Cancelled, "The call was cancelled, and nothing changed.", "Call it again if you want it.")
    }

    pub fn from_panic() -> Self {
        Self::new(ErrorKind::Panic, "Alcove hit a fault of its own, and nothing changed.", "Please report this call.")
    }

    /// The error for a home that was loaded before the database was restored from a backup.
    pub fn from_database_restore() -> Self {
        Self::stale("A backup was restored meanwhile.", "Read the home again.")
    }

    /// "`parameter` must `requirement`; received `received`."
    pub fn invalid_parameter(
        parameter: &str,
        requirement: &str,
        received: impl Serialize,
        suggestion: impl Into<String>,
    ) -> Self {
        let detail = format!("`{parameter}` must {requirement}; received {}.", format_received(&json!(received)));
        Self::invalid(detail, suggestion).with_parameter(parameter)
    }

    pub fn missing_parameter(parameter: &str) -> Self {
        Self::invalid(format!("`{parameter}` is required."), format!("Add `{parameter}`.")).with_parameter(parameter)
    }

    /// The error for a call that gives none or several of `parameters`, each a name and whether it is given.
    pub fn from_exclusive_parameters(parameters: &[(&str, bool)], suggestion: impl Into<String>) -> Self {
        let format_names = |names: &[&str]| match names {
            [] => "none".into(),
            [name] => format!("`{name}`"),
            [others @ .., last] => format!("`{}` and `{last}`", others.join("`, `")),
        };
        let names: Vec<_> = parameters.iter().map(|(name, _)| *name).collect();
        let given: Vec<_> = parameters.iter().filter(|(_, is_given)| *is_given).map(|(name, _)| *name).collect();
        let detail = format!("Give exactly one of {}; received {}.", format_names(&names), format_names(&given));
        given
            .last()
            .or(names.first())
            .into_iter()
            .copied()
            .fold(Self::invalid(detail, suggestion), Self::with_parameter)
    }

    /// Lists as `alternatives` the ids of the `candidates`, each an id and a name, that are most similar to `requested`.
    pub fn not_found<'a>(
        noun: &str,
        requested: &str,
        candidates: impl IntoIterator<Item = (&'a str, &'a str)>,
    ) -> Self {
        let (reference, requested) = (requested, truncate_with_ellipsis(requested, 60));
        let lowercase = requested.to_lowercase();
        let similarity = |text: &str| strsim::jaro_winkler(&lowercase, &text.to_lowercase());
        let mut ranked: Vec<_> =
            candidates.into_iter().map(|(id, name)| (similarity(id).max(similarity(name)), id)).collect();
        ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
        let alternatives: Vec<_> = ranked.iter().take(MAX_ALTERNATIVES).map(|(_, id)| *id).collect();
        let suggestion = match alternatives.is_empty() {
            true => format!("There is no {noun} here yet."),
            false => format!("The closest are: {}.", alternatives.join(", ")),
        };
        Self::new(ErrorKind::NotFound, format!("No {noun} is called \"{requested}\"."), suggestion)
            .with_field("alternatives", alternatives)
            .with_reference(reference)
    }

    pub(crate) fn with_reference(self, reference: &str) -> Self {
        Self { reference: Some(reference.into()), ..self }
    }

    /// For a failed look-up, sets `parameter` if exactly one parameter of `input` contains the reference.
    pub fn with_inferred_parameter(self, input: &Value) -> Self {
        let Some(reference) = self.reference.as_deref().filter(|_| self.parameter.is_none()) else { return self };
        let mut names = BTreeSet::new();
        collect_parameter_names(input, "", reference, &mut names);
        match names.pop_first() {
            Some(name) if names.is_empty() => self.with_parameter(name),
            _ => self,
        }
    }

    /// Adds the field `received`, if `input` has exactly one value for `parameter` and it is short.
    pub fn with_received_value(self, input: &Value) -> Self {
        let mut values = Vec::new();
        if let Some(parameter) = &self.parameter {
            collect_parameter_values(input, parameter, &mut values);
        }
        match values[..] {
            [value] if count_json_chars(value) <= MAX_RECEIVED_CHARS => self.with_field("received", value),
            _ => self,
        }
    }

    /// Sets `parameter` to the last segment of `path`, such as `width_cm` for `lift.width_cm`.
    pub fn with_parameter(self, path: &str) -> Self {
        Self { parameter: path.rsplit('.').next().map(String::from), ..self }
    }

    /// Adds a field to the serialized error.
    pub fn with_field(mut self, key: &str, value: impl Serialize) -> Self {
        self.fields.insert(key.into(), json!(value));
        self
    }

    /// An additional field, as set by [`Self::with_field`].
    pub fn get_field(&self, key: &str) -> Option<&Value> {
        self.fields.get(key)
    }

    /// Serializes the error. Lists in additional fields are truncated to fit `RESULT_BUDGET`, which sets `more`.
    pub fn into_result(self) -> Value {
        let mut result = json!({
            "ok": false,
            "error": self.kind.as_str(),
            "detail": truncate_with_ellipsis(&self.detail, MAX_DETAIL_CHARS),
            "suggestion": truncate_with_ellipsis(&self.suggestion, MAX_SUGGESTION_CHARS),
        });
        if let Some(parameter) = self.parameter {
            result["parameter"] = parameter.into();
        }
        for (key, value) in *self.fields {
            result[&key] = value;
            while count_json_chars(&result) > RESULT_BUDGET - METADATA_CHARS
                && result[&key].as_array_mut().and_then(Vec::pop).is_some()
            {
                result["more"] = true.into();
            }
        }
        result
    }

    /// The inverse of [`Self::into_result`].
    pub fn from_result(result: Value) -> Self {
        let mut error = Self::unavailable("", "");
        let Value::Object(fields) = result else { return error };
        for (key, value) in fields {
            match (key.as_str(), value) {
                ("ok", _) => {}
                ("error", Value::String(name)) => error.kind = ErrorKind::from_name(&name),
                ("detail", Value::String(text)) => error.detail = text,
                ("suggestion", Value::String(text)) => error.suggestion = text,
                ("parameter", Value::String(name)) => error.parameter = Some(name),
                (_, value) => _ = error.fields.insert(key, value),
            }
        }
        error
    }
}

impl fmt::Display for ToolError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(format!("{} {}", self.detail, self.suggestion).trim())
    }
}

impl std::error::Error for ToolError {}

impl From<WallEditError> for ToolError {
    fn from(error: WallEditError) -> Self {
        Self::invalid(error.detail, error.suggestion)
    }
}

/// Adds to `names` each key, at any depth of the parameter `name`, whose value is or lists `text`, as a string or a number.
fn collect_parameter_names<'a>(value: &'a Value, name: &'a str, text: &str, names: &mut BTreeSet<&'a str>) {
    match value {
        Value::String(value) if value.trim() == text.trim() => _ = names.insert(name),
        Value::Number(number) if number.to_string() == text => _ = names.insert(name),
        Value::Array(values) => values.iter().for_each(|value| collect_parameter_names(value, name, text, names)),
        Value::Object(fields) => {
            fields.iter().for_each(|(key, value)| collect_parameter_names(value, key, text, names))
        }
        _ => {}
    }
}

/// Adds to `found` the value of each key `name`, at any depth of `value`.
fn collect_parameter_values<'a>(value: &'a Value, name: &str, found: &mut Vec<&'a Value>) {
    match value {
        Value::Array(values) => values.iter().for_each(|value| collect_parameter_values(value, name, found)),
        Value::Object(fields) => {
            found.extend(fields.get(name));
            fields.values().for_each(|value| collect_parameter_values(value, name, found));
        }
        _ => {}
    }
}

/// Formats an input value for an error message: as truncated JSON, and a whole number without `.0`.
fn format_received(value: &Value) -> String {
    match value {
        Value::String(text) => format!("\"{}\"", truncate_with_ellipsis(text, MAX_RECEIVED_CHARS)),
        Value::Number(number) => number.to_string().trim_end_matches(".0").into(),
        other => truncate_with_ellipsis(&other.to_string(), MAX_RECEIVED_CHARS),
    }
}
