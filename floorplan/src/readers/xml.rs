//! XML parsing with resource limits, for Sweet Home 3D and SVG.

use std::sync::LazyLock;

use regex::Regex;
use roxmltree::{Document, Error, ParsingOptions};

use super::{PlanFormat, ReadError, check_count, limits};

const MAX_ATTRIBUTES: usize = 200;
/// The parser expands an entity into at most this many others.
const MAX_NESTED_ENTITIES: u64 = 255;

static ENTITY_PATTERN: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r#"<!ENTITY[^"']*("[^"]*"|'[^']*')"#).expect("the pattern is a constant"));

pub fn parse_document(text: &str, format: PlanFormat) -> Result<Document<'_>, ReadError> {
    let values = || ENTITY_PATTERN.find_iter(text).map(|value| value.as_str());
    let nesting = if values().any(|value| value.contains('&')) { MAX_NESTED_ENTITIES } else { 1 };
    let longest = values().map(|value| value.len() as u64).max().unwrap_or(0) * nesting;
    if longest * text.matches('&').count() as u64 > limits::MAX_DECOMPRESSED_BYTES {
        return Err(ReadError::DecompressedTooLarge);
    }
    check_count(values().count(), MAX_ATTRIBUTES * 10, "entities")?;
    // The parser's duplicate-attribute check is quadratic.
    let attributes =
        |tag: &str| tag.split('=').skip(1).filter(|rest| rest.trim_start().starts_with(['"', '\''])).count();
    check_count(text.split('<').map(attributes).max().unwrap_or(0), MAX_ATTRIBUTES, "attributes on one element")?;
    check_count(text.matches('<').count() - text.matches("</").count(), limits::MAX_ENTITIES, "elements")?;

    // The node limit allows for text nodes before and inside each element.
    let options =
        ParsingOptions { allow_dtd: true, nodes_limit: 4 * limits::MAX_ENTITIES as u32, ..Default::default() };
    let too_deep = ReadError::TooMany(limits::MAX_XML_DEPTH, "elements inside one another");
    let document = Document::parse_with_options(text, options).map_err(|error| match error {
        Error::NodesLimitReached => too_deep.clone(),
        error => ReadError::Damaged(format, error.to_string()),
    })?;
    let is_too_deep = document.descendants().any(|node| node.ancestors().nth(limits::MAX_XML_DEPTH + 1).is_some());
    if is_too_deep { Err(too_deep) } else { Ok(document) }
}
