//! Each tool's input and output type, in one module for each directory of handlers.
//!
//! The doc comments on an input type and its fields are the tool's public description. An output's field names are its
//! public result keys. Lengths are in centimeters.

pub mod arrange;
pub mod bathroom;
pub mod build;
pub mod checks;
pub mod delivery;
pub mod export;
pub mod fitted;
pub mod furnish;
pub mod help;
pub mod homes;
pub mod import;
pub mod kitchen;
pub mod photo;
pub mod read;
pub mod renovation;
pub mod rows;
pub mod shop;
pub mod site;
pub mod style;
pub mod together;
pub mod variants;
pub mod view;

use std::marker::PhantomData;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use serde_json::{Map, Value};

use crate::error::{Result, ToolError};

/// What every module of tool types imports.
mod prelude {
    pub(super) use alcove_scene::Id;
    pub(super) use garde::Validate;
    pub(super) use schemars::JsonSchema;
    pub(super) use serde::{Deserialize, Serialize};

    pub(super) use super::{ToolInput, is_default, rows::*};
}

/// Ties a tool's input type to its name and its output type.
pub trait ToolInput: Serialize {
    const NAME: &'static str;
    /// The tool's own result fields. The engine adds `ok`, `home` and `revision`, and for an edit `receipt` and `conflicts`.
    type Output: Serialize + DeserializeOwned + JsonSchema;
}

/// One call among several.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct ToolCall {
    /// The name of a tool that edits the home.
    pub tool: String,
    /// That tool's input.
    #[serde(default)]
    pub input: Map<String, Value>,
}

impl ToolCall {
    /// Erases the type of `input`. Parameters that are `None` are omitted.
    pub fn new<T: ToolInput>(input: &T) -> Self {
        Self::from_json(T::NAME, serde_json::to_value(input).unwrap_or_default())
    }

    fn from_json(tool: &str, mut input: Value) -> Self {
        remove_nulls(&mut input);
        Self { tool: tool.into(), input: if let Value::Object(fields) = input { fields } else { Map::new() } }
    }
}

fn remove_nulls(value: &mut Value) {
    match value {
        Value::Object(fields) => {
            fields.retain(|_, field| !field.is_null());
            fields.values_mut().for_each(remove_nulls);
        }
        Value::Array(values) => values.iter_mut().for_each(remove_nulls),
        _ => {}
    }
}

/// The successful result of tool `T`. It stays JSON until [`Self::decode_output`] is called, so that the page contains
/// a decoder only for the outputs that it reads.
pub struct ToolReply<T> {
    result: Value,
    tool: PhantomData<fn() -> T>,
}

impl<T: ToolInput> ToolReply<T> {
    /// Returns the error if `result` has no `ok: true`.
    pub fn from_result(result: Value) -> Result<Self> {
        parse_tool_result(result).map(|result| Self { result, tool: PhantomData })
    }

    pub fn decode_output(&self) -> Result<T::Output> {
        T::Output::deserialize(&self.result).map_err(|error| convert_decode_error(T::NAME, &error))
    }

    /// The id of the receipt, if the call committed a change.
    pub fn get_receipt_id(&self) -> Option<u64> {
        self.result["receipt"].as_u64()
    }
}

/// Splits a serialized result by its `ok` field.
pub fn parse_tool_result(result: Value) -> Result<Value> {
    if result["ok"] == true { Ok(result) } else { Err(ToolError::from_result(result)) }
}

fn convert_decode_error(tool: &str, error: &serde_json::Error) -> ToolError {
    ToolError::unavailable(format!("The result of {tool} could not be decoded: {error}."), "Reload the page.")
}

/// For `skip_serializing_if`: omits `None`, `false`, zero and empty lists.
fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}
