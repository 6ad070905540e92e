//! Finds a product's size and model in the data that a page's scripts hold.

use std::sync::LazyLock;

use regex::Regex;
use scraper::Html;
use serde_json::{Map, Value};

use super::{document::iter_elements, meta::PageMeta};
use crate::{
    listing::{html_to_text, size::is_size_heading},
    text::fold_text,
};

const MAX_LINES: usize = 200;
const MAX_JSON_VALUES_PER_SCRIPT: usize = 8;
const MAX_LABEL_BYTES: usize = 60;
const MAX_NAME_BYTES: usize = 400;
const NAME_KEYS: [&str; 6] = ["name", "title", "productName", "displayName", "productTitle", "label"];
const VALUE_KEYS: [&str; 5] = ["value", "values", "measure", "text", "content"];
const UNIT_KEYS: [&str; 4] = ["unit", "units", "uom", "unitOfMeasure"];
/// Parts of the keys under which the data is about pictures or about other products.
const SKIPPED_KEY_PARTS: [&str; 12] = [
    "image",
    "media",
    "video",
    "thumb",
    "asset",
    "related",
    "recommend",
    "similar",
    "upsell",
    "crosssell",
    "accessor",
    "review",
];

/// The start of a JSON object that is assigned to a variable.
static ASSIGNED_OBJECT: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r#"(?:^|=)\s*\{\s*""#).expect("the pattern is valid"));

static WORD_BOUNDARY: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"([a-z])([A-Z])").expect("the pattern is valid"));

/// The address of the GLB that the page refers to, unless it refers to several, which may be other products'.
pub fn find_only_model_url(source: &str, meta: &PageMeta) -> Option<String> {
    let is_delimiter = |character: char| "\"'<>() \n;".contains(character);
    let mut urls = source.match_indices(".glb").take(MAX_LINES).filter_map(|(index, _)| {
        let start =
            source[source.floor_char_boundary(index.saturating_sub(2048))..index].rsplit(is_delimiter).next()?;
        let end = source[index..source.floor_char_boundary(index + 512)].split(is_delimiter).next()?;
        let address = format!("{start}{end}").replace("\\/", "/").replace("&amp", "");
        meta.resolve_url(address.trim_end_matches(['\\', '&']).trim_end_matches("&quot"))
            .filter(|_| start.contains('/'))
    });
    let first = urls.next()?;
    urls.all(|url| url.split('?').next() == first.split('?').next()).then_some(first)
}

/// Labeled lines about sizes, from each JSON object in a script that has `title` as its name.
pub fn collect_size_text(html: &Html, title: &str) -> String {
    let (title, mut lines) = (fold_text(title), Vec::new());
    let scripts = iter_elements(html).filter(|element| element.value().name() == "script");
    for script in scripts.filter(|script| script.attr("type").is_none_or(|kind| !kind.contains("ld+json"))) {
        let (text, mut parsed_end) = (script.text().next().unwrap_or_default(), 0);
        for found in ASSIGNED_OBJECT.find_iter(text).take(MAX_JSON_VALUES_PER_SCRIPT) {
            let start = found.start() + found.as_str().find('{').unwrap_or(0);
            let mut values = serde_json::Deserializer::from_str(&text[start..]).into_iter::<Value>();
            if start >= parsed_end
                && let Some(Ok(value)) = values.next()
            {
                parsed_end = start + values.byte_offset();
                find_product_objects(&value, &title, &mut lines);
            }
        }
    }
    lines.join("\n")
}

fn find_text<'a>(object: &'a Map<String, Value>, keys: &[&str]) -> Option<&'a str> {
    keys.iter().find_map(|key| object.get(*key)?.as_str())
}

fn is_skipped_key(key: &str) -> bool {
    let key = key.to_ascii_lowercase();
    SKIPPED_KEY_PARTS.iter().any(|part| key.contains(part))
}

fn find_product_objects(value: &Value, title: &str, lines: &mut Vec<String>) {
    match value {
        Value::Array(values) => values.iter().for_each(|value| find_product_objects(value, title, lines)),
        Value::Object(object) => {
            let name = find_text(object, &NAME_KEYS).filter(|name| (title.len()..MAX_NAME_BYTES).contains(&name.len()));
            match name.is_some_and(|name| fold_text(name) == title) {
                true => write_size_lines("", value, None, lines),
                false => object.values().for_each(|value| find_product_objects(value, title, lines)),
            }
        }
        _ => {}
    }
}

/// Appends a line for each length below `value`. `label` is its key as words, after any key above it that qualifies it.
fn write_size_lines(label: &str, value: &Value, unit: Option<&str>, lines: &mut Vec<String>) {
    let has_digits = |text: &str| text.contains(|character: char| character.is_ascii_digit());
    match value {
        _ if lines.len() >= MAX_LINES => {}
        Value::Array(values) => values.iter().for_each(|value| write_size_lines(label, value, unit, lines)),
        Value::Object(object) => {
            let unit = find_text(object, &UNIT_KEYS).or(unit);
            let own_label = find_text(object, &NAME_KEYS).or(find_text(object, &["key", "type"]));
            let own_label = own_label.filter(|name| name.len() <= MAX_LABEL_BYTES && !label.is_empty());
            // "Dimensions" adds nothing to "width", whereas "package dimensions" does.
            let qualifier =
                if label.contains(' ') && is_size_heading(label) || label.contains("pack") { label } else { "" };
            for (key, value) in object.iter().filter(|(key, _)| key.len() <= MAX_LABEL_BYTES && !is_skipped_key(key)) {
                let name = match own_label {
                    _ if !VALUE_KEYS.contains(&key.as_str()) => {
                        WORD_BOUNDARY.replace_all(key, "$1 $2").replace('_', " ")
                    }
                    Some(own_label) => own_label.into(),
                    None if qualifier.is_empty() => label.into(),
                    None => String::new(),
                };
                write_size_lines(format!("{qualifier} {}", name.to_lowercase()).trim(), value, unit, lines);
            }
        }
        Value::Number(number) if is_size_heading(label) => {
            lines.push(format!("{label}: {number} {}", unit.unwrap_or("")))
        }
        Value::String(text) if has_digits(text) && is_size_heading(label) => {
            let needs_unit = text.ends_with(|last: char| last.is_ascii_digit());
            lines.push(format!("{label}: {} {}", html_to_text(text), unit.filter(|_| needs_unit).unwrap_or("")));
        }
        Value::String(text) if has_digits(text) && (label.contains("description") || label == "body html") => {
            lines.push(html_to_text(text));
        }
        _ => {}
    }
}
