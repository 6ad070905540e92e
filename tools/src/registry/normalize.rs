//! Converts an input, as clients really send it, to the JSON types of the tool's schema.
//!
//! Clients send numbers and booleans as strings, objects and lists as JSON text, one value in place of a list, and
//! placeholders such as `""` for unused parameters.

use alcove_floorplan::outline::parse_purpose;
use alcove_protocol::{Result, ToolError, truncate_with_ellipsis};
use alcove_scene::{Kind, Units};
use serde_json::{Map, Value};

use super::input::{ErrorAudience, build_range_error};
use crate::context::parse_kind_name;

/// The maximum number of characters of a length or a parameter name that an error repeats.
const MAX_QUOTED_CHARS: usize = 40;
/// More enum values than this would be cut off in an error's suggestion.
const MAX_SUGGESTED_VALUES: usize = 30;

pub(super) fn normalize_input(tool: &str, input: Value, schema: &Value, audience: ErrorAudience) -> Result<Value> {
    match input {
        Value::Object(fields) => normalize_object(fields, schema, ParameterParent::Tool(tool), audience),
        _ if is_placeholder(&input, schema) => {
            normalize_object(Map::new(), schema, ParameterParent::Tool(tool), audience)
        }
        _ => {
            let received = truncate_with_ellipsis(&input.to_string(), MAX_QUOTED_CHARS);
            let detail = format!("The input of {tool} must be a JSON object; received {received}.");
            Err(ToolError::invalid(detail, list_parameters(schema)))
        }
    }
}

/// Parses a string that contains a JSON object or list. Any other value is returned unchanged.
pub(crate) fn decode_json_text(value: Value) -> Value {
    match &value {
        Value::String(text) if text.trim_start().starts_with(['{', '[']) => serde_json::from_str(text).unwrap_or(value),
        _ => value,
    }
}

/// What an object is the value of.
#[derive(Clone, Copy)]
enum ParameterParent<'a> {
    Tool(&'a str),
    /// The parameter's path, such as `anchor`.
    Parameter(&'a str),
}

impl ParameterParent<'_> {
    fn join_path(self, key: &str) -> String {
        match self {
            Self::Tool(_) => key.into(),
            Self::Parameter(path) => format!("{path}.{key}"),
        }
    }
}

fn normalize_object(
    fields: Map<String, Value>,
    schema: &Value,
    parent: ParameterParent,
    audience: ErrorAudience,
) -> Result<Value> {
    let Some(properties) = schema["properties"].as_object() else { return Ok(fields.into()) };
    let required = || schema["required"].as_array().into_iter().flatten().filter_map(Value::as_str);
    let mut normalized = Map::new();
    for (key, value) in fields.into_iter().filter(|(_, value)| !value.is_null()) {
        let stem = key.strip_suffix("_id").unwrap_or(&key);
        let spellings = [key.clone(), stem.to_owned(), format!("{stem}s")];
        match spellings.into_iter().find_map(|spelling| properties.get_key_value(&spelling)) {
            Some((key, property)) => {
                let value = if is_container(property) { decode_json_text(value) } else { value };
                // A person who empties a field of a form means it, and is told that the field cannot be empty.
                let is_optional = audience == ErrorAudience::Agent && required().all(|name| name != key);
                if !(is_optional && is_placeholder(&value, property)) {
                    normalized.insert(key.clone(), normalize_value(value, property, &parent.join_path(key), audience)?);
                }
            }
            None if schema["additionalProperties"] == true => _ = normalized.insert(key, value),
            None if is_placeholder(&value, &Value::Null) => {}
            None => {
                let (ParameterParent::Tool(name) | ParameterParent::Parameter(name)) = parent;
                let key = truncate_with_ellipsis(&key, MAX_QUOTED_CHARS);
                return Err(ToolError::invalid(format!("{name} has no parameter \"{key}\"."), list_parameters(schema)));
            }
        }
    }
    match required().find(|name| !normalized.contains_key(*name)) {
        Some(name) => Err(ToolError::missing_parameter(&parent.join_path(name))),
        None => Ok(normalized.into()),
    }
}

fn normalize_value(value: Value, schema: &Value, path: &str, audience: ErrorAudience) -> Result<Value> {
    let Some(json_type) = schema["type"].as_str() else { return Ok(normalize_union(value, schema)) };
    let type_error = |value: &Value| {
        let (requirement, suggestion) = match json_type {
            "object" => ("be a JSON object".into(), list_parameters(schema)),
            "integer" => ("be a whole number".into(), "Give a JSON integer.".into()),
            "boolean" => ("be true or false".into(), "Give a JSON boolean.".into()),
            other => (format!("be a {other}"), format!("Give a JSON {other}.")),
        };
        ToolError::invalid_parameter(path, &requirement, value, suggestion)
    };
    match (json_type, if is_container(schema) { decode_json_text(value) } else { value }) {
        ("object", Value::Object(fields)) => {
            normalize_object(fields, schema, ParameterParent::Parameter(path), audience)
        }
        ("array", Value::Array(values)) => {
            let values = values.into_iter().filter(|value| value != "");
            values.map(|value| normalize_value(value, &schema["items"], path, audience)).collect()
        }
        ("array", single) => Ok(vec![normalize_value(single, &schema["items"], path, audience)?].into()),
        ("number" | "integer", Value::String(text)) => {
            let number = match path.ends_with("_cm") {
                true => parse_centimeters(&text, path)?,
                false => parse_number(strip_notation(&text, path)).ok_or_else(|| type_error(&text.as_str().into()))?,
            };
            normalize_value(number.into(), schema, path, audience)
        }
        ("number", value @ Value::Number(_)) | ("boolean", value @ Value::Bool(_)) => Ok(value),
        ("integer", value @ Value::Number(_)) => match value.as_f64().filter(|number| number.fract() == 0.0) {
            None => Err(type_error(&value)),
            // An unsigned field cannot hold the value, so it would never reach validation.
            Some(number) if number < 0.0 && schema["minimum"].as_f64().is_some_and(|min| min >= 0.0) => {
                Err(build_range_error(path, &value, schema, audience).unwrap_or_else(|| type_error(&value)))
            }
            Some(number) => Ok(if value.is_f64() { (number as i64).into() } else { value }),
        },
        ("boolean", Value::String(text)) => {
            text.trim().to_lowercase().parse().map(Value::Bool).map_err(|_| type_error(&text.into()))
        }
        ("string", Value::Number(number)) => normalize_string(number.to_string(), schema, path),
        ("string", Value::String(text)) => normalize_string(text, schema, path),
        (_, value) => Err(type_error(&value)),
    }
}

/// Converts a numeric string to a number if `schema` is a union that allows one.
fn normalize_union(value: Value, schema: &Value) -> Value {
    let allows_number = schema["anyOf"].as_array().into_iter().flatten().any(|choice| choice["type"] == "number");
    value.as_str().filter(|_| allows_number).and_then(parse_number).map_or(value.clone(), Value::from)
}

/// Matches `text` to one of the schema's `enum` values, ignoring case, spaces and hyphens. A kind or a purpose may
/// also be a synonym.
fn normalize_string(text: String, schema: &Value, path: &str) -> Result<Value> {
    let Some(allowed) = schema["enum"].as_array() else { return Ok(text.into()) };
    let snake_case = text.trim().to_lowercase().replace([' ', '-'], "_");
    let find_synonym = || match path.rsplit('.').next() {
        Some("kind") => parse_kind_name(&text).map(Kind::as_str).map(Value::from),
        Some("purpose") => serde_json::to_value(parse_purpose(&text)?).ok(),
        _ => None,
    };
    let found = allowed.iter().find(|value| **value == snake_case || **value == text).cloned();
    found.or_else(|| find_synonym().filter(|synonym| allowed.contains(synonym))).ok_or_else(|| {
        let names: Vec<_> = allowed.iter().filter_map(Value::as_str).collect();
        let error = |suggestion| ToolError::invalid_parameter(path, "be one of its listed values", &text, suggestion);
        match names.len() > MAX_SUGGESTED_VALUES {
            true => {
                error("Use one of `alternatives`. Anything else is `other`.".into()).with_field("alternatives", names)
            }
            false => error(format!("Use one of: {}.", names.join(", "))),
        }
    })
}

/// Removes the `1:` of a drawing's scale and the `%` of a percentage.
fn strip_notation<'a>(text: &'a str, path: &str) -> &'a str {
    match path {
        "scale" => text.trim().strip_prefix("1:"),
        _ if path.ends_with("percent") => text.trim().strip_suffix('%'),
        _ => None,
    }
    .unwrap_or(text)
}

fn parse_number(text: &str) -> Option<f64> {
    text.trim().parse::<f64>().ok().filter(|number| number.is_finite())
}

fn parse_centimeters(text: &str, path: &str) -> Result<f64> {
    let length_mm = Units::Metric.parse_length(&truncate_with_ellipsis(text, MAX_QUOTED_CHARS));
    length_mm
        .map(|length_mm| length_mm / 10.0)
        .map_err(|error| ToolError::invalid(format!("`{path}`: {error}"), "Give a JSON number.").with_parameter(path))
}

fn is_container(schema: &Value) -> bool {
    matches!(schema["type"].as_str(), Some("object" | "array"))
}

/// Whether `value` stands for an unused parameter. An empty list or object does only if `schema` does not accept it,
/// and `"null"` only if `schema` is not free text.
fn is_placeholder(value: &Value, schema: &Value) -> bool {
    match value {
        Value::Null => true,
        Value::String(text) => {
            let is_free_text = schema["type"] == "string" && schema["enum"].is_null();
            text.trim().is_empty() || (text == "null" && !is_free_text)
        }
        Value::Array(values) if values.is_empty() => schema["minItems"].as_u64().is_some_and(|min| min > 0),
        Value::Array(values) => values.iter().all(|value| is_placeholder(value, &schema["items"])),
        Value::Object(fields) if fields.is_empty() => schema["required"].is_array() || schema["properties"].is_null(),
        Value::Object(fields) => fields.iter().all(|(key, value)| is_placeholder(value, &schema["properties"][key])),
        Value::Bool(_) | Value::Number(_) => false,
    }
}

/// The suggestion that lists the parameters in `schema`.
fn list_parameters(schema: &Value) -> String {
    let names: Vec<_> = schema["properties"].as_object().into_iter().flat_map(Map::keys).map(String::as_str).collect();
    if names.is_empty() { "It takes none.".into() } else { format!("It takes: {}.", names.join(", ")) }
}
