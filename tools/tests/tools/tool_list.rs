//! The tool list is abridged, and loses no name.

use std::collections::BTreeSet;

use alcove_tools::{find_tool, get_tool_summaries, list_tools};
use serde_json::{Value, json};

use crate::support::TestFixture;

/// Each parameter's path with its type, and with each of its enum values.
fn collect_names(path: &str, schema: &Value, names: &mut BTreeSet<String>) {
    names.insert(format!("{path}: {}", schema["type"]));
    names.extend(schema["enum"].as_array().into_iter().flatten().map(|value| format!("{path} = {value}")));
    for (name, property) in schema["properties"].as_object().into_iter().flatten() {
        collect_names(&format!("{path}.{name}"), property, names);
    }
    for child in schema["anyOf"].as_array().into_iter().flatten().chain(schema.get("items")) {
        collect_names(&format!("{path}[]"), child, names);
    }
}

#[test]
fn listing_keeps_every_parameter_type_and_enum_value() {
    for entry in list_tools() {
        let (mut expected, mut actual, listing) = (BTreeSet::new(), BTreeSet::new(), entry.to_mcp_listing());
        collect_names("", &entry.schema, &mut expected);
        collect_names("", &listing["inputSchema"], &mut actual);
        assert_eq!(expected.difference(&actual).next(), None, "{}", entry.tool.name);
        assert_eq!(listing["inputSchema"]["required"], entry.schema["required"]);
    }
}

#[test]
fn summaries_name_only_existing_tools_and_parameters() {
    for (tool, summary) in get_tool_summaries() {
        let listing = find_tool(tool).unwrap().to_mcp_listing();
        assert!((1..=500).contains(&summary.description.chars().count()), "{tool}");
        for (path, description) in &summary.parameters {
            let property = path.split('.').fold(&listing["inputSchema"], |schema, name| &schema["properties"][name]);
            assert!(property["description"] == *description && description.chars().count() <= 150, "{tool}.{path}");
        }
    }
}

#[test]
fn describe_tool_pages_through_what_the_listing_omits() {
    let (fixture, mut cursor, mut rows) = (TestFixture::new(), json!(0), Vec::new());
    let first_page = fixture.call_ok("describe_tool", json!({"tool": "place_furniture"}));
    assert_eq!(first_page["description"], find_tool("place_furniture").unwrap().description);
    while !cursor.is_null() {
        let mut page = fixture.call_ok("describe_tool", json!({"tool": "place_furniture", "cursor": cursor}));
        rows.extend(page["parameters"].as_array().unwrap().iter().map(|row| row.as_str().unwrap().to_owned()));
        cursor = page["cursor"].take();
    }
    for expected in ["width_cm (0.5 to 2000): With `kind`", "anchor.gap_cm: The gap", "level: With coordinates"] {
        assert_eq!(rows.iter().filter(|row| row.starts_with(expected)).count(), 1, "{expected}: {rows:?}");
    }
    assert_eq!(fixture.assert_call_fails("not_found", "describe_tool", json!({"tool": "plase"}))["parameter"], "tool");
}
