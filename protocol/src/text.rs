//! The size limit of a tool result, the helpers that keep text within it, and the wording of summaries.

use serde::Serialize;

/// The maximum length of a serialized tool result, in characters.
pub const RESULT_BUDGET: usize = 1500;

/// The length of `value` as compact JSON, in characters.
pub fn count_json_chars(value: &impl Serialize) -> usize {
    serde_json::to_string(value).map_or(0, |json| json.chars().count())
}

/// Truncates `text` to `max_chars` characters, and appends an ellipsis if any were removed.
pub fn truncate_with_ellipsis(text: &str, max_chars: usize) -> String {
    match text.char_indices().nth(max_chars) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}

/// The past tense and the base form of each verb that the rules of [`to_imperative`] would misspell.
const IRREGULAR_VERBS: [(&str, &str); 15] = [
    ("Scaled", "Scale"),
    ("Brought", "Bring"),
    ("Built", "Build"),
    ("Drew", "Draw"),
    ("Gave", "Give"),
    ("Hung", "Hang"),
    ("Kept", "Keep"),
    ("Laid", "Lay"),
    ("Made", "Make"),
    ("Redid:", "Redo:"),
    ("Restored", "Restore"),
    ("Took", "Take"),
    ("Undid:", "Undo:"),
    ("Went", "Go"),
    ("Wired", "Wire"),
];
/// The endings of the regular stems that end in a silent "e".
const SILENT_E_ENDINGS: [&str; 11] = ["ac", "am", "ap", "at", "et", "g", "ib", "id", "s", "v", "z"];

/// Turns a receipt's `summary` into a step that is still to be taken: "Cleared the bedroom" into "Clear the bedroom".
pub fn to_imperative(summary: &str) -> String {
    let (verb, rest) = summary.split_at(summary.find(' ').unwrap_or(summary.len()));
    let base = match (IRREGULAR_VERBS.iter().find(|(past, _)| *past == verb), verb.strip_suffix("ed")) {
        (Some((_, base)), _) => (*base).into(),
        (None, None) => verb.into(),
        (None, Some(stem)) if stem.ends_with('i') => format!("{}y", &stem[..stem.len() - 1]),
        (None, Some(stem)) if stem.ends_with("ss") => stem.into(),
        (None, Some(stem)) if ["nn", "pp", "tt"].iter().any(|pair| stem.ends_with(pair)) => {
            stem[..stem.len() - 1].into()
        }
        (None, Some(stem)) if SILENT_E_ENDINGS.iter().any(|ending| stem.ends_with(ending)) => format!("{stem}e"),
        (None, Some(stem)) => stem.to_owned(),
    };
    base + rest
}
