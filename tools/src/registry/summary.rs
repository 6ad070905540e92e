//! The short form of a tool, which is what a tool list carries.

use std::{collections::HashMap, sync::LazyLock};

use serde_json::Value;

/// Keywords that a call does not need. Validation enforces them, and its error states them.
const OMITTED_KEYWORDS: [&str; 8] =
    ["description", "minimum", "maximum", "minLength", "maxLength", "minItems", "maxItems", "additionalProperties"];

/// One tool's entry in `summaries.txt`.
#[derive(Default)]
pub struct ToolSummary {
    pub description: &'static str,
    /// Each described parameter's path, such as `anchor.wall`, and its description.
    pub parameters: Vec<(&'static str, &'static str)>,
}

/// The entries of `summaries.txt`, by tool name.
pub fn get_tool_summaries() -> &'static HashMap<&'static str, ToolSummary> {
    static SUMMARIES: LazyLock<HashMap<&str, ToolSummary>> = LazyLock::new(|| {
        let (mut summaries, mut tool) = (HashMap::<_, ToolSummary>::new(), "");
        let lines = include_str!("summaries.txt").lines().filter(|line| !line.starts_with('#'));
        for (key, text) in lines.filter_map(|line| line.split_once(": ")) {
            if key.starts_with(' ') {
                summaries.entry(tool).or_default().parameters.push((key.trim(), text));
            } else {
                tool = key;
                summaries.entry(tool).or_default().description = text;
            }
        }
        summaries
    });
    &SUMMARIES
}

/// `schema` with all its parameters, types and enum values, and with only the descriptions in `parameters`.
pub(super) fn summarize_schema(schema: &Value, parameters: &[(&str, &str)]) -> Value {
    let mut summary = schema.clone();
    remove_keywords(&mut summary, true);
    for (path, description) in parameters {
        if let Some(property) = summary.pointer_mut(&format!("/properties/{}", path.replace('.', "/properties/"))) {
            property["description"] = (*description).into();
        }
    }
    summary
}

fn remove_keywords(schema: &mut Value, is_root: bool) {
    let Some(keywords) = schema.as_object_mut() else { return };
    keywords.retain(|keyword, _| !OMITTED_KEYWORDS.contains(&keyword.as_str()) && (is_root || keyword != "required"));
    for (keyword, value) in keywords {
        match (keyword.as_str(), value) {
            ("properties", Value::Object(fields)) => fields.values_mut().for_each(|it| remove_keywords(it, false)),
            ("anyOf", Value::Array(choices)) => choices.iter_mut().for_each(|it| remove_keywords(it, false)),
            ("items", items) => remove_keywords(items, false),
            _ => {}
        }
    }
}
