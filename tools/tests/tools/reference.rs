//! The reference parts of the docs come from the types. `UPDATE_DOCS=1` writes them again.

use std::{fmt::Write, fs, path::Path};

use alcove_floorplan::outline::{Outline, to_home};
use alcove_geometry::Plan;
use alcove_protocol::messages::ToolGate;
use alcove_scene::Home;
use alcove_tools::{ToolGroup, list_tools};
use schemars::JsonSchema;
use serde_json::Value;

const GENERATED_SECTION_MARKER: &str = "<!-- The rest is generated from the types. -->\n";

fn assert_reference_is_current(file: &str, generated: &str) {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(file);
    let text = fs::read_to_string(&path).unwrap();
    let (prose, reference) = text.split_once(GENERATED_SECTION_MARKER).unwrap();
    if std::env::var_os("UPDATE_DOCS").is_some() {
        return fs::write(path, format!("{prose}{GENERATED_SECTION_MARKER}{generated}")).unwrap();
    }
    assert!(reference == generated, "{file} is out of date: run the tests with UPDATE_DOCS=1");
}

fn iter_entries(value: &Value) -> impl Iterator<Item = (&String, &Value)> {
    value.as_object().into_iter().flatten()
}

fn format_description(schema: &Value) -> String {
    schema["description"]
        .as_str()
        .unwrap_or_default()
        .split_whitespace()
        .collect::<Vec<_>>()
        .join(" ")
        .replace('|', "\\|")
}

fn format_type(schema: &Value) -> String {
    let list = |key: &str| {
        schema[key].as_array().map(|values| values.iter().filter(|value| **value != "null" && value["type"] != "null"))
    };
    if let Some(name) = schema["$ref"].as_str() {
        return name.trim_start_matches("#/$defs/").into();
    }
    if let Some(words) = list("enum") {
        return words.map(|word| format!("`{}`", word.as_str().unwrap())).collect::<Vec<_>>().join(" ");
    }
    if let Some(choices) = list("anyOf").or(list("oneOf")) {
        return choices.map(format_type).collect::<Vec<_>>().join(" or ");
    }
    match (
        list("type").and_then(|mut types| types.next()).unwrap_or(&schema["type"]).as_str(),
        &schema["additionalProperties"],
    ) {
        (Some("array"), _) if schema["items"].is_object() => format!("list of {}", format_type(&schema["items"])),
        (Some("object"), records @ Value::Object(_)) => format!("table of {}", format_type(records)),
        (name, _) => name.unwrap_or("any").into(),
    }
}

/// A table of an object's fields. An object within it is spelt out the first time that it appears.
fn write_field_table(out: &mut String, schema: &Value, prefix: &str, seen: &mut Vec<Value>) {
    if prefix.is_empty() && iter_entries(&schema["properties"]).next().is_some() {
        *out += "\n| Field | Type | |\n|---|---|---|\n";
    }
    for (name, field) in iter_entries(&schema["properties"]) {
        let required = schema["required"].as_array().is_some_and(|required| required.iter().any(|one| one == name));
        let is_repeat = |key: &str| field[key].to_string().len() > 200 && seen.contains(&field[key]);
        let kind = if is_repeat("enum") || is_repeat("properties") { "as above".into() } else { format_type(field) };
        writeln!(
            out,
            "| `{prefix}{name}`{} | {kind} | {} |",
            if required { " *" } else { "" },
            format_description(field)
        )
        .unwrap();
        if kind != "as above" {
            seen.extend([field["enum"].clone(), field["properties"].clone()]);
            write_field_table(
                out,
                if field["items"].is_object() { &field["items"] } else { field },
                &format!("{prefix}{name}."),
                seen,
            );
        }
    }
}

#[test]
fn tool_reference_is_up_to_date() {
    let (mut out, mut seen) = (String::from("\nA field marked * is required.\n"), Vec::new());
    for group in ToolGroup::ALL {
        writeln!(out, "\n## Group `{}`", group.as_str()).unwrap();
        for entry in list_tools().iter().filter(|entry| entry.tool.group == group) {
            let gate = match entry.tool.gate {
                ToolGate::Always => "",
                ToolGate::Preview => " Gate: a preview exists.",
                ToolGate::TwoVariants => " Gate: a saved layout.",
                ToolGate::Cart => " Gate: the cart is not empty.",
                ToolGate::BuildMode => " Gate: build mode.",
            };
            writeln!(out, "\n### `{}`\n\n{}{gate}", entry.tool.name, entry.description).unwrap();
            write_field_table(&mut out, &entry.schema, "", &mut seen);
        }
    }
    assert_reference_is_current("tool-specs/TOOLS.md", &out);
}

fn format_record_reference<T: JsonSchema>() -> String {
    let root = schemars::schema_for!(T).to_value();
    let mut out = String::from("\nA field marked * is required.\n");
    for (name, schema) in [(&T::schema_name().into_owned(), &root)].into_iter().chain(iter_entries(&root["$defs"])) {
        let kind =
            if schema["properties"].is_object() { String::new() } else { format!(" Type: {}.", format_type(schema)) };
        writeln!(out, "\n## {name}\n\n{}", format!("{}{kind}", format_description(schema)).trim()).unwrap();
        write_field_table(&mut out, schema, "", &mut Vec::new());
    }
    out
}

#[test]
fn file_format_references_are_up_to_date() {
    assert_reference_is_current("SCENE_SCHEMA.md", &format_record_reference::<Home>());
    assert_reference_is_current("docs/outline.md", &format_record_reference::<Outline>());
}

#[test]
fn documented_outline_example_imports() {
    let example = include_str!("../../../docs/outline.md").split("```").nth(1).unwrap().trim_start_matches("json");
    let home = to_home(&serde_json::from_str(example).unwrap(), "Example").unwrap();
    assert_eq!((Plan::from_home(&home).rooms[0].area, home.openings.len()), (12e6, 2));
}
