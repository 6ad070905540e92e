//! Converts metafields and extra spreadsheet columns to text.

use serde_json::Value;

use super::text::html_to_text;

/// A named attribute of a product or a variant.
#[derive(Clone, Debug, PartialEq)]
pub struct ListingField {
    /// A metafield's key or a column's heading.
    pub name: String,
    pub value: String,
}

impl ListingField {
    /// Whether `value` is JSON of Shopify's `dimension` type, which is more reliable than free text.
    pub(super) fn is_typed(&self) -> bool {
        self.parse_json().is_some_and(|value| value.get("unit").or(value[0].get("unit")).is_some())
    }

    fn parse_json(&self) -> Option<Value> {
        self.value.trim_start().starts_with(['{', '[']).then(|| serde_json::from_str(&self.value).ok())?
    }

    pub(super) fn to_plain_text(&self) -> String {
        self.parse_json().map_or_else(|| html_to_text(&self.value), |value| flatten_json(&value))
    }

    /// Formats the field as a line of a description, such as "seat height: 45 cm".
    pub(crate) fn to_labeled_line(&self) -> String {
        format!("{}: {}", self.name.replace(['_', '-', '.'], " "), self.to_plain_text())
    }
}

/// Flattens a `dimension`, a list, a rich text or a plain JSON object to text.
fn flatten_json(value: &Value) -> String {
    let join = |values: &[Value], separator| values.iter().map(flatten_json).collect::<Vec<_>>().join(separator);
    match value {
        Value::String(text) => text.clone(),
        Value::Array(values) => join(values, if value[0].get("unit").is_some() { " x " } else { "\n" }),
        Value::Object(fields) => {
            match (fields.get("value"), fields.get("unit").and_then(Value::as_str), fields.get("children")) {
                (Some(amount), Some(unit), _) if unit.to_lowercase().starts_with('y') => {
                    flatten_json(amount).parse().map(|yards: f64| format!("{:.2} ft", yards * 3.0)).unwrap_or_default()
                }
                (Some(amount), Some(unit), _) => format!("{} {unit}", flatten_json(amount)),
                (Some(text), None, _) => flatten_json(text),
                (_, _, Some(Value::Array(children))) => join(children, "") + "\n",
                (_, unit, _) => {
                    let unit = unit.filter(|unit| unit.len() < 20);
                    let entries = fields.iter().filter(|(name, _)| *name != "unit");
                    entries
                        .map(|(name, value)| format!("{name}: {} {}\n", flatten_json(value), unit.unwrap_or_default()))
                        .collect()
                }
            }
        }

        Value::Number(number) => {
            format!("{:.4}", number.as_f64().unwrap_or_default()).trim_end_matches('0').trim_end_matches('.').into()
        }
        _ => String::new(),
    }
}
