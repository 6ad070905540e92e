//! Line numbers in a CSV file, and the syntax check that the lenient `csv` reader omits.

use crate::error::ShopError;

pub(super) const SAVE_AS_UTF8: &str = "Save the file as CSV UTF-8, and import it again.";

/// The 1-based number of the first non-empty line at or after byte `offset`, for any style of line ending.
pub(super) fn get_line_number(text: &str, offset: usize) -> usize {
    let bytes = text.as_bytes();
    let end = offset + bytes[offset..].iter().take_while(|byte| b"\r\n".contains(byte)).count();
    let ends_line =
        |index: &usize| bytes[*index] == b'\n' || bytes[*index] == b'\r' && bytes.get(index + 1) != Some(&b'\n');
    1 + (0..end).filter(ends_line).count()
}

pub(super) fn create_unclosed_quote_error(text: &str, offset: usize) -> ShopError {
    let detail = format!("Line {}: a quotation mark opens a cell and is never closed.", get_line_number(text, offset));
    ShopError::from_invalid_input(detail, "Close it or remove it, and import the file again.")
}

/// Fails if a quoted cell runs to the end of `text`, or over a line break to a quote that does not end a cell. The
/// `csv` reader would take the following rows as that cell's text.
pub(super) fn check_quotes(text: &str, delimiter: u8) -> Result<(), ShopError> {
    let bytes = text.as_bytes();
    let is_boundary = |byte: &u8| [delimiter, b'\r', b'\n'].contains(byte);
    let mut quotes = text.match_indices('"').map(|(index, _)| index).peekable();
    while let Some(opening) = quotes.next() {
        if !bytes[..opening].last().is_none_or(is_boundary) {
            continue;
        }
        let closing = loop {
            let index = quotes.next().ok_or_else(|| create_unclosed_quote_error(text, opening))?;
            if quotes.next_if_eq(&(index + 1)).is_none() {
                break index;
            }
        };
        let ends_cell = bytes[closing + 1..].iter().find(|byte| **byte != b' ').is_none_or(is_boundary);
        if !ends_cell && text[opening..closing].contains(['\r', '\n']) {
            return Err(create_unclosed_quote_error(text, opening));
        }
    }
    Ok(())
}
