//! The one look-up by name.

use crate::{
    error::{Result, ToolError},
    text::truncate_with_ellipsis,
};

/// A record's id, its name and its type, such as `("sofa-1", "Tarn loveseat", "sofa")`. The last two may be empty.
pub type NameCandidate<'a> = (&'a str, &'a str, &'a str);

/// Longer than any name. It bounds the cost of comparing a reference with every candidate.
const MAX_REFERENCE_CHARS: usize = 300;
/// A word may match thousands of products, whose ids would not fit in a result.
const MAX_LISTED_MATCHES: usize = 16;

/// Returns the id of the one candidate that `reference` matches: by id, else by name, else by type, else by whole words
/// of its name. Case, hyphens, underscores and a leading "the" are ignored. `noun` names the records in an error.
pub fn resolve_name<'a>(noun: &str, reference: &str, candidates: &[NameCandidate<'a>]) -> Result<&'a str> {
    let normalize = |text: &str| text.trim().to_lowercase().replace(['_', '-'], " ");
    if let Some((id, ..)) = candidates.iter().find(|(id, ..)| *id == reference) {
        return Ok(id);
    }
    let reference = &truncate_with_ellipsis(reference, MAX_REFERENCE_CHARS);
    let normalized = normalize(reference);
    let stripped = normalized.strip_prefix("the ").unwrap_or(&normalized);
    let matchers: [&dyn Fn(&NameCandidate) -> bool; 4] = [
        &|(id, ..)| normalize(id) == stripped,
        &|(_, name, _)| normalize(name) == normalized || normalize(name) == stripped,
        &|(.., kind)| !kind.is_empty() && normalize(kind) == stripped,
        &|(_, name, _)| !stripped.is_empty() && format!(" {} ", normalize(name)).contains(&format!(" {stripped} ")),
    ];
    for is_match in matchers {
        match *candidates.iter().filter(|candidate| is_match(candidate)).map(|(id, ..)| *id).collect::<Vec<_>>() {
            [] => {}
            [id] => return Ok(id),
            ref ids => {
                let detail = format!("\"{reference}\" could be any of {} {noun}s.", ids.len());
                return Err(ToolError::invalid(detail, "Name one by its id.")
                    .with_field("alternatives", &ids[..ids.len().min(MAX_LISTED_MATCHES)])
                    .with_reference(reference));
            }
        }
    }
    Err(ToolError::not_found(noun, reference, candidates.iter().map(|(id, name, _)| (*id, *name))))
}

/// As [`resolve`], and returns the record that is paired with the matching candidate.
pub fn find_by_name<'a, Record>(
    noun: &str,
    reference: &str,
    records: impl IntoIterator<Item = (Record, NameCandidate<'a>)>,
) -> Result<Record> {
    let (records, candidates): (Vec<_>, Vec<_>) = records.into_iter().unzip();
    let id = resolve_name(noun, reference, &candidates)?;
    let found = records.into_iter().zip(candidates).find(|(_, candidate)| candidate.0 == id);
    found.map(|(record, _)| record).ok_or_else(|| ToolError::not_found(noun, reference, []))
}
