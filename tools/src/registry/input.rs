//! Deserializes and validates a tool's input. garde checks the ranges, and the schema supplies the bounds for a message.

use alcove_protocol::{Result, ToolError};
use alcove_scene::Units;
use garde::Validate;
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::call::Caller;

/// Who wrote an input and will read its errors.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ErrorAudience {
    /// An agent or a script. An error names the parameter and the value received, in centimeters.
    Agent,
    /// A person at a form. An error uses the field's label and these units.
    Person(Units),
}

impl ErrorAudience {
    pub fn from_caller(caller: &Caller, units: Units) -> Self {
        if caller.is_person() { Self::Person(units) } else { Self::Agent }
    }
}

/// An input whose values have the JSON types of `schema`.
pub(crate) struct NormalizedInput {
    pub(super) value: Value,
    pub(super) schema: &'static Value,
    pub(super) audience: ErrorAudience,
}

impl NormalizedInput {
    pub(super) fn parse<T: DeserializeOwned + Validate<Context = ()>>(self) -> Result<T> {
        let input: T = serde_path_to_error::deserialize(&self.value)
            .map_err(|error| self.explain_error(&error.path().to_string(), &error.inner().to_string()))?;
        match input.validate().as_ref().err().and_then(|report| report.iter().next()) {
            Some((path, error)) => Err(self.explain_error(&path.to_string(), error.message())),
            None => Ok(input),
        }
    }

    /// Builds the error for the value at `rust_path`, such as `position.x_cm` or `slopes[0].knee_cm`.
    fn explain_error(&self, rust_path: &str, cause: &str) -> ToolError {
        let (mut value, mut schema, mut keys) = (&self.value, self.schema, Vec::new());
        for segment in rust_path.split(['.', '[', ']']) {
            if let Ok(index) = segment.parse::<usize>() {
                (value, schema) = (&value[index], &schema["items"]);
            } else if let Some(property) = schema["properties"].get(segment) {
                // A flattened struct is a segment of the Rust path only, and is skipped.
                (value, schema) = (&value[segment], property);
                keys.push(segment);
            }
        }
        let (path, suggestion) = (keys.join("."), "Check that parameter against the tool's input schema.");
        if path.is_empty() {
            return ToolError::invalid(format!("The input is invalid: {cause}."), suggestion);
        }
        build_range_error(&path, value, schema, self.audience)
            .unwrap_or_else(|| ToolError::invalid_parameter(&path, &format!("be valid ({cause})"), value, suggestion))
    }
}

/// The error that states the range in `schema` for `value`, or `None` if `schema` has no range.
pub(super) fn build_range_error(
    path: &str,
    value: &Value,
    schema: &Value,
    audience: ErrorAudience,
) -> Option<ToolError> {
    let (keywords, suggestion) = match value {
        Value::Number(_) => (["minimum", "maximum"], "Give a value in that range."),
        Value::Array(_) => (["minItems", "maxItems"], "Give a number of them in that range."),
        Value::String(text) => {
            (["minLength", "maxLength"], if text.is_empty() { "Write something." } else { "Shorten it." })
        }
        _ => return None,
    };
    let bounds = keywords.map(|keyword| schema[keyword].as_f64());
    let ErrorAudience::Person(units) = audience else {
        let range = format_range(bounds.map(|bound| bound.map(|bound| bound.to_string())), ["between", "and"])?;
        return Some(match value {
            Value::Array(values) => {
                ToolError::invalid_parameter(path, &format!("have {range} entries"), values.len(), suggestion)
            }
            Value::String(text) => ToolError::invalid_parameter(
                path,
                &format!("have {range} characters"),
                text.chars().count(),
                suggestion,
            ),
            _ => ToolError::invalid_parameter(path, &format!("be {range}"), value, suggestion),
        });
    };
    let is_length = value.is_number() && path.ends_with("_cm");
    let format_bound = |bound: f64| if is_length { units.format_length(bound * 10.0) } else { bound.to_string() };
    let range = format_range(bounds.map(|bound| bound.map(format_bound)), ["from", "to"])?;
    let label = format_label(path.rsplit('.').next().unwrap_or(path));
    let detail = match value {
        Value::Array(_) => format!("The number of {label} must be {range}."),
        Value::String(text) if text.is_empty() => format!("The {label} cannot be empty."),
        Value::String(_) => format!("The {label} must have {range} characters."),
        _ => format!("The {label} must be {range}."),
    };
    Some(ToolError::invalid(detail, suggestion).with_parameter(path))
}

fn format_range(bounds: [Option<String>; 2], [prefix, separator]: [&str; 2]) -> Option<String> {
    match bounds {
        [Some(min), Some(max)] if min == max => Some(min),
        [Some(min), Some(max)] => Some(format!("{prefix} {min} {separator} {max}")),
        [Some(min), None] => Some(format!("at least {min}")),
        [None, max] => max.map(|max| format!("at most {max}")),
    }
}

/// The label of `parameter` in a sentence for a person.
fn format_label(parameter: &str) -> String {
    match parameter.trim_end_matches("_cm") {
        axis @ ("x" | "y") => format!("position along {axis}"),
        "dx" | "dy" | "by" | "from" => "distance".into(),
        "north" => "direction of north".into(),
        people @ ("adults" | "children" | "diners") => format!("number of {people}"),
        other => other.replace("max_", "greatest ").replace("min_", "least ").replace('_', " "),
    }
}
