//! Output schemas, which WebMCP needs. They describe a whole result: the tool's output with the engine's fields, or an
//! error.

use alcove_protocol::tools::{ToolInput, rows::ConflictSummary};
use schemars::{JsonSchema, Schema, generate::SchemaSettings, transform::RecursiveTransform};
use serde_json::{Value, json};

use super::definition::ToolDefinition;

pub(super) fn generate_output_schema<T: ToolInput>() -> Value {
    generate_serialized_schema::<T::Output>()
}

fn generate_serialized_schema<T: JsonSchema>() -> Value {
    let settings = SchemaSettings::draft2020_12().for_serialize().with(|settings| {
        settings.inline_subschemas = true;
        settings.meta_schema = None;
    });
    settings
        .with_transform(RecursiveTransform(remove_annotations))
        .into_generator()
        .into_root_schema_for::<T>()
        .to_value()
}

/// An output's doc comments are written for the code, and would double the size.
fn remove_annotations(schema: &mut Schema) {
    for keyword in ["title", "description", "format", "default"] {
        schema.remove(keyword);
    }
}

impl ToolDefinition {
    pub fn build_result_schema(&self) -> Value {
        let (text, integer) = (json!({"type": "string"}), json!({"type": "integer"}));
        let mut fields = vec![("ok", json!({"const": true})), ("home", text.clone()), ("revision", integer.clone())];
        if self.is_edit() {
            fields.extend([
                ("receipt", integer.clone()),
                ("changed", json!({"type": "boolean"})),
                ("conflicts", generate_serialized_schema::<Vec<ConflictSummary>>()),
                ("more_conflicts", integer),
                ("hint", text.clone()),
                ("proposal", text.clone()),
            ]);
        }
        let mut success = (self.generate_output_schema)();
        // A page receives a picture's `url`, and not its inline `image`.
        if let Some(properties) = success.get_mut("properties").and_then(Value::as_object_mut) {
            properties.shift_remove("image");
        }
        if let Some(required) = success.get_mut("required").and_then(Value::as_array_mut) {
            required.retain(|name| name != "image");
        }
        for (name, schema) in fields {
            if success["properties"][name].is_null() {
                success["properties"][name] = schema;
            }
        }
        let failure = json!({
            "type": "object",
            "properties": {"ok": {"const": false}, "error": text, "detail": text, "suggestion": text, "parameter": text},
            "required": ["error", "detail", "suggestion"],
        });
        let properties = json!({"ok": {"type": "boolean"}, "tools_ready": {"type": "array", "items": text}});
        json!({"type": "object", "properties": properties, "required": ["ok"], "anyOf": [success, failure]})
    }
}
