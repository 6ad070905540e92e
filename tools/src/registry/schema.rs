//! Input schemas in the plain subset of JSON Schema that every client reads.

use schemars::{JsonSchema, Schema, generate::SchemaSettings, transform::RecursiveTransform};
use serde_json::{Value, json};

pub(super) fn generate_input_schema<T: JsonSchema>() -> Value {
    let settings = SchemaSettings::draft2020_12().with(|settings| {
        settings.inline_subschemas = true;
        settings.meta_schema = None;
    });
    let generator = settings.with_transform(RecursiveTransform(simplify_schema)).into_generator();
    let mut schema = generator.into_root_schema_for::<T>().to_value();
    if schema["properties"].is_null() {
        schema["properties"] = json!({});
    }
    schema
}

/// Removes null from unions, because an optional parameter is omitted and never null, and drops annotation keyvalues.
fn simplify_schema(schema: &mut Schema) {
    let Some(schema) = schema.as_object_mut() else { return };
    if let Some(Value::Array(choices)) = schema.get_mut("anyOf") {
        choices.retain(|choice| choice["type"] != "null");
        if let [Value::Object(only)] = choices.as_slice() {
            let only = only.clone();
            schema.shift_remove("anyOf");
            only.into_iter().for_each(|(key, value)| _ = schema.entry(key).or_insert(value));
        }
    }
    if let Some(choices) = schema.shift_remove("oneOf") {
        match choices.as_array().and_then(|choices| collect_enum_values(choices)) {
            Some(values) => schema.extend([("type".into(), json!("string")), ("enum".into(), values.into())]),
            None => _ = schema.insert("anyOf".into(), choices),
        }
    }
    if let Some(Value::Array(types)) = schema.get("type")
        && let Some(only) = types.iter().find(|name| *name != "null").cloned()
    {
        schema.insert("type".into(), only);
    }
    if let Some(Value::Array(values)) = schema.get_mut("enum") {
        values.retain(|value| !value.is_null());
    }
    if let Some(Value::String(description)) = schema.get_mut("description") {
        *description = description.split_whitespace().collect::<Vec<_>>().join(" ");
    }
    for keyword in ["title", "format", "default"] {
        schema.shift_remove(keyword);
    }
}

/// The values of an enum whose variants have doc comments, for which schemars generates `oneOf`.
fn collect_enum_values(choices: &[Value]) -> Option<Vec<Value>> {
    let get_values =
        |choice: &Value| choice.get("const").map(|value| vec![value.clone()]).or(choice["enum"].as_array().cloned());
    Some(choices.iter().map(get_values).collect::<Option<Vec<_>>>()?.concat())
}
