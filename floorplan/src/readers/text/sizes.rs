//! Parses the room sizes and areas printed on plans, allowing for OCR errors in the unit marks.

use std::{ops::Range, sync::LazyLock};

use alcove_scene::lexer::{LengthUnit, NumberLiteral, Token, TokenKind, tokenize};
use regex::Regex;

use super::TextLine;
use crate::readers::rings;

/// A room's side outside this range is a wrong interpretation of its digits.
const PLAUSIBLE_SIDE_CM: Range<f64> = 50.0..2500.0;
const CM2_PER_M2: f64 = 1e4;
/// The area of one tatami mat, as Japanese listings count it.
const TATAMI_CM2: f64 = 1.62e4;

/// An area unit at the start of the text.
static AREA_UNIT_PATTERN: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"^\s*(m\s?[2²?]|㎡|qm|kvm|mq|sq\.?\s*m|square m|sq\.?\s*f|square f|ft[2²]|sf\b|帖|畳)")
        .expect("the pattern is a constant")
});

/// One length in other units, as in `16'2 (4.93) x 12'6 (3.81)`.
static CONVERSION_PATTERN: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r#"\([\d.,'’"”\s]+m?\)"#).expect("the pattern is a constant"));
/// Bounds the lines that are joined to another.
const MAX_CONTINUATION_LINES: usize = 100;

#[derive(Clone, Debug, PartialEq)]
pub enum PrintedMeasurement {
    /// Every interpretation of a room's two sides, in centimeters. OCR drops marks more often than digits, so `173` may
    /// be 17'3".
    Size(Vec<[f64; 2]>),
    /// In square centimeters.
    Area(f64),
}

/// One side of a printed size, such as `3.2 m`, `10'-6"` or `173`.
struct PrintedLength<'a> {
    digits: &'a str,
    value: f64,
    unit: Option<LengthUnit>,
    /// A second number of one or two digits.
    inches: Option<f64>,
    /// Whether it contains a foot or inch mark.
    is_imperial: bool,
}

/// Appends each line that starts with the `x` of a size to the line above it, if they make a size together.
pub fn join_size_lines(mut lines: Vec<TextLine>) -> Vec<TextLine> {
    let is_continuation = |line: &TextLine| {
        line.text.strip_prefix(['x', 'X', '×']).is_some_and(|rest| rest.trim_start().starts_with(char::is_numeric))
    };
    let continuations =
        Vec::from_iter(lines.iter().filter(|it| is_continuation(it)).take(MAX_CONTINUATION_LINES).cloned());
    for TextLine { text, center } in continuations {
        let above = lines.iter_mut().filter(|line| line.center.y < center.y);
        if let Some(line) = rings::find_max_by_score(above, |line| -line.center.distance(center)) {
            let joined = format!("{} {text}", line.text);
            if parse_measurements(&joined).len() > parse_measurements(&line.text).len() {
                line.text = joined;
            }
        }
    }
    lines
}

/// Returns every size and then every area in one line of `text`.
pub fn parse_measurements(text: &str) -> Vec<PrintedMeasurement> {
    // OCR returns a degree sign for an inch mark and a Cyrillic letter for x. The spaces split `4.1mx3m`.
    let text = CONVERSION_PATTERN.replace_all(text, " ");
    let text = text.to_lowercase().replace('°', "\"").replace(['x', 'х'], " x ").replace("ma x ", "max ");
    let tokens = tokenize(&text);
    let (mut measurements, mut rest) = (Vec::new(), tokens.as_slice());
    while !rest.is_empty() {
        match parse_size(&text, rest) {
            Some((sides, after)) => {
                let interpretations = interpret_size(&sides);
                measurements.extend((!interpretations.is_empty()).then_some(PrintedMeasurement::Size(interpretations)));
                rest = after;
            }
            None => rest = &rest[1..],
        }
    }
    measurements.extend(tokens.iter().filter_map(|token| parse_area(&text, token)).map(PrintedMeasurement::Area));
    measurements
}

/// Removes and returns the first of `tokens` if it satisfies `predicate`.
fn consume_token_if<'a>(tokens: &mut &'a [Token], predicate: impl Fn(&Token) -> bool) -> Option<&'a Token> {
    tokens.first().filter(|token| predicate(token)).and_then(|_| tokens.split_off_first())
}

fn get_number(token: &Token) -> Option<NumberLiteral> {
    if let TokenKind::NumberLiteral(number) = token.kind { Some(number) } else { None }
}

/// Parses `LENGTH [max] x LENGTH` at the start of `tokens`. Also returns the tokens after it.
fn parse_size<'a>(text: &'a str, mut tokens: &'a [Token]) -> Option<([PrintedLength<'a>; 2], &'a [Token])> {
    let first = parse_length(text, &mut tokens)?;
    while consume_token_if(&mut tokens, |token| matches!(&text[token.range.clone()], "max" | "min" | "(" | ")"))
        .is_some()
    {}
    consume_token_if(&mut tokens, |token| token.kind == TokenKind::Times)?;
    let second = parse_length(text, &mut tokens)?;
    Some(([first, second], tokens))
}

/// Consumes `NUMBER [UNIT] [-] [INCHES] [MARKS]` from the start of `tokens`.
fn parse_length<'a>(text: &'a str, tokens: &mut &[Token]) -> Option<PrintedLength<'a>> {
    let is_imperial_mark = |token: &Token| matches!(token.kind, TokenKind::Unit(unit) if !unit.is_metric());
    let skip_imperial_marks =
        |tokens: &mut &[Token]| std::iter::from_fn(|| consume_token_if(tokens, is_imperial_mark)).count();
    let is_inch_count = |token: &Token| {
        let digits = &text[token.range.clone()];
        get_number(token).is_some_and(|number| number.value < 100.0 && !digits.contains(['.', ',']))
    };
    let first = tokens.split_off_first()?;
    let value = get_number(first)?.value;
    let unit = tokens.first().and_then(|token| if let TokenKind::Unit(unit) = token.kind { Some(unit) } else { None });
    consume_token_if(tokens, |_| unit.is_some_and(LengthUnit::is_metric));
    let mut mark_count = skip_imperial_marks(tokens);
    consume_token_if(tokens, |token| token.kind == TokenKind::Dash);
    let inches = consume_token_if(tokens, is_inch_count).and_then(get_number).map(|number| number.value);
    mark_count += skip_imperial_marks(tokens);
    Some(PrintedLength { digits: &text[first.range.clone()], value, unit, inches, is_imperial: mark_count > 0 })
}

fn get_unit_cm(unit: LengthUnit) -> f64 {
    unit.to_millimeters() / 10.0
}

/// Returns the plausible metric and imperial readings of `sides`, in centimeters.
fn interpret_size([first, second]: &[PrintedLength; 2]) -> Vec<[f64; 2]> {
    let metric_units: Vec<_> =
        [first.unit, second.unit].into_iter().flatten().filter(|unit| unit.is_metric()).collect();
    let mut interpretations = Vec::new();
    if !first.is_imperial && !second.is_imperial {
        // OCR often reads `mm` or `cm` as `m`, so that unit settles nothing.
        let units: &[LengthUnit] = if metric_units.contains(&LengthUnit::Millimeter) {
            &[LengthUnit::Millimeter]
        } else if !metric_units.is_empty() && !metric_units.contains(&LengthUnit::Meter) {
            &[LengthUnit::Centimeter]
        } else {
            &[LengthUnit::Meter, LengthUnit::Centimeter, LengthUnit::Millimeter]
        };
        interpretations.extend(units.iter().map(|unit| [first, second].map(|side| side.value * get_unit_cm(*unit))));
    }
    if metric_units.is_empty() {
        let depths = interpret_as_feet(second);
        for width in interpret_as_feet(first) {
            interpretations.extend(depths.iter().map(|depth| [width, *depth]));
        }
    }
    interpretations.retain(|sides| sides.iter().all(|side| PLAUSIBLE_SIDE_CM.contains(side)));
    interpretations
}

/// Returns each length in centimeters that `length` could be in feet and inches, if its foot mark was dropped.
fn interpret_as_feet(length: &PrintedLength) -> Vec<f64> {
    let to_centimeters = |feet: f64, inches: f64| {
        (inches < 12.0).then(|| feet * get_unit_cm(LengthUnit::Foot) + inches * get_unit_cm(LengthUnit::Inch))
    };
    if length.inches.is_some() || !length.digits.bytes().all(|byte| byte.is_ascii_digit()) {
        return to_centimeters(length.value, length.inches.unwrap_or(0.0)).into_iter().collect();
    }
    let split_digits = |index| {
        let (feet, inches) = length.digits.split_at(index);
        to_centimeters(feet.parse().ok()?, if inches.is_empty() { 0.0 } else { inches.parse().ok()? })
    };
    (1..=length.digits.len().min(2)).filter_map(split_digits).collect()
}

/// Returns the area in square centimeters if `token` is a positive number that an area unit follows.
fn parse_area(text: &str, token: &Token) -> Option<f64> {
    let number = get_number(token).filter(|number| number.value > 0.0)?;
    let unit_cm2 = match AREA_UNIT_PATTERN.find(&text[token.range.end..])?.as_str().trim_start() {
        "帖" | "畳" => TATAMI_CM2,
        // Square feet have no decimals, so `1,098` has a thousands separator.
        unit if unit.contains('f') => get_unit_cm(LengthUnit::Foot).powi(2) * if number.is_grouped { 1e3 } else { 1.0 },
        _ => CM2_PER_M2,
    };
    Some(number.value * unit_cm2)
}
