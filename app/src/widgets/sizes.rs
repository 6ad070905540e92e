//! Parses typed sizes: a width and a depth that share one unit, and a bare number that was meant in meters or feet.

use alcove_scene::{
    Units,
    lexer::{TokenKind, tokenize},
};

/// A bare number is ambiguous if it gives less than this fraction of the reference size...
const MAX_AMBIGUOUS_FRACTION: f64 = 0.2;
/// ...while in meters or feet it gives no more than this multiple of it.
const MAX_PLAUSIBLE_MULTIPLE: f64 = 5.0;

/// Parses one size into millimeters. `reference_mm` is the current or a typical value of the same dimension.
pub fn parse_size(units: Units, text: &str, reference_mm: f64) -> Result<f64, String> {
    let size_mm = units.parse_length(text).map_err(|error| error.to_string())?;
    check_unit_ambiguity(units, text, size_mm, reference_mm).map(|()| size_mm)
}

/// Parses a width and a depth, such as `4.2 x 1.5 m`, into millimeters. `None` if `text` is a single length.
pub fn parse_size_pair(units: Units, text: &str, references_mm: [f64; 2]) -> Result<Option<[f64; 2]>, String> {
    match units.parse_dimensions(text).map_err(|error| error.to_string())?[..] {
        [_] => Ok(None),
        [width, depth] => {
            check_unit_ambiguity(units, text, width, references_mm[0])?;
            check_unit_ambiguity(units, text, depth, references_mm[1])?;
            Ok(Some([width, depth]))
        }
        _ => Err("Type a width and a depth, such as 420 x 150.".into()),
    }
}

/// Asks for a unit if `text` has none, and `size_mm` suggests that it was meant in meters or feet.
fn check_unit_ambiguity(units: Units, text: &str, size_mm: f64, reference_mm: f64) -> Result<(), String> {
    let (small_unit, large_unit, large_unit_name, ratio) = match units {
        Units::Metric => ("cm", "m", "metres", 100.0),
        Units::Imperial => ("in", "ft", "feet", 12.0),
    };
    let is_ambiguous = size_mm > 0.0
        && size_mm < reference_mm * MAX_AMBIGUOUS_FRACTION
        && size_mm * ratio <= reference_mm * MAX_PLAUSIBLE_MULTIPLE;
    let has_unit = || text.split(['x', 'X']).flat_map(tokenize).any(|token| matches!(token.kind, TokenKind::Unit(_)));
    if is_ambiguous && !has_unit() {
        let text = text.trim();
        return Err(format!(
            "Is that in {large_unit_name}? Type {text} {large_unit} if so, or else {text} {small_unit}."
        ));
    }
    Ok(())
}
