//! The grammar of a typed length, such as `240`, `2 m 40` or `7' 10 1/2"`.

use super::{
    Units,
    lexer::{LengthUnit, Token, TokenKind, tokenize},
};

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum LengthError {
    #[error("\"{0}\" is not a length. Try 240, 2.4 m or 7' 10 1/2\".")]
    Unreadable(String),
    #[error("\"{0}\" could be thousands or a decimal. Write it without a separator, or with fewer decimals.")]
    Ambiguous(String),
}

/// No room is longer than this, so a bare number that would be did not mean its neighbor's unit.
const MAX_SHARED_UNIT_MM: f64 = 50_000.0;

impl Units {
    /// Parses a typed length into millimeters. A number with no unit is centimeters, or inches if imperial.
    pub fn parse_length(self, text: &str) -> Result<f64, LengthError> {
        parse_length(text.trim(), self.get_default_unit())
    }

    /// Parses lengths separated by `x`, `×`, `*` or `by` into millimeters. A number with no unit takes the unit of
    /// the last length that has one, so `4.2 x 1.5 m` is `[4200, 1500]`. If that would exceed `MAX_SHARED_UNIT_MM`, as
    /// in `5.1 m x 403`, it takes the default unit.
    pub fn parse_dimensions(self, text: &str) -> Result<Vec<f64>, LengthError> {
        // Splitting precedes lexing because the separator may be joined to a unit, as in `4mx3m`.
        let text = text.to_ascii_lowercase().replace("by", "x");
        let lengths = text.split(['x', '×', '✕', '*']).map(str::trim);
        let shared_unit = lengths.clone().rev().find_map(|length| tokenize(length).iter().find_map(get_unit));
        let parse = |length| match parse_length(length, shared_unit.unwrap_or(self.get_default_unit())) {
            Ok(length_mm) if length_mm > MAX_SHARED_UNIT_MM => self.parse_length(length),
            result => result,
        };
        lengths.map(parse).collect()
    }

    fn get_default_unit(self) -> LengthUnit {
        if self == Self::Metric { LengthUnit::Centimeter } else { LengthUnit::Inch }
    }
}

fn get_unit(token: &Token) -> Option<LengthUnit> {
    if let TokenKind::Unit(unit) = token.kind { Some(unit) } else { None }
}

/// Parses an optional sign and then terms of a number and a unit, in descending order of unit.
fn parse_length(text: &str, default_unit: LengthUnit) -> Result<f64, LengthError> {
    let unreadable = || LengthError::Unreadable(text.to_owned());
    let tokens = tokenize(text);
    let (sign, mut rest) = match &tokens[..] {
        [Token { kind: TokenKind::Dash, .. }, rest @ ..] => (-1.0, rest),
        all => (1.0, all),
    };
    let (mut total_mm, mut previous_unit) = (0.0, None);
    loop {
        let (number, after) = rest.split_at(rest.iter().position(|it| get_unit(it).is_some()).unwrap_or(rest.len()));
        let value = evaluate_number(text, number).ok_or_else(unreadable)?;
        let unit = match (after.first().and_then(get_unit), previous_unit, number) {
            (Some(unit), ..) => unit,
            (None, None, _) => default_unit,
            (None, Some(LengthUnit::Foot), _) => LengthUnit::Inch,
            // `2m40` is 240 cm, but `2m4` could be 204 or 240.
            (None, Some(LengthUnit::Meter), [digits]) if digits.range.len() == 2 => LengthUnit::Centimeter,
            _ => return Err(unreadable()),
        };
        if previous_unit.is_some_and(|previous| previous.to_millimeters() <= unit.to_millimeters()) {
            return Err(unreadable());
        }
        let is_grouped = matches!(number, [Token { kind: TokenKind::NumberLiteral(number), .. }] if number.is_grouped);
        let is_small_unit = matches!(unit, LengthUnit::Millimeter | LengthUnit::Centimeter);
        if is_grouped && is_small_unit && (1.0..1000.0).contains(&value) {
            return Err(LengthError::Ambiguous(text.to_owned()));
        }
        total_mm += value * unit.to_millimeters();
        // A unit may be followed by punctuation, as in `6 ft. 2` and `6'-2"`.
        let is_punctuation = |token: &&Token| token.kind == TokenKind::Dash || &text[token.range.clone()] == ".";
        rest = after.get(1 + after.iter().skip(1).take_while(is_punctuation).count()..).unwrap_or_default();
        if rest.is_empty() {
            return if total_mm.is_finite() { Ok(sign * total_mm) } else { Err(unreadable()) };
        }
        previous_unit = Some(unit);
    }
}

/// The value of tokens such as `2,4`, `.5`, `5.`, `1 200`, `5/32` or `10-5/32`.
fn evaluate_number(text: &str, tokens: &[Token]) -> Option<f64> {
    let get_text = |token: &Token| &text[token.range.clone()];
    let get_value = |token: &Token| match token.kind {
        TokenKind::NumberLiteral(number) if get_text(token).matches(['.', ',']).count() <= 1 => Some(number.value),
        _ => None,
    };
    let is_separator = |token: &Token| matches!(get_text(token), "." | ",");
    let is_integer = |token: &Token| get_text(token).bytes().all(|byte| byte.is_ascii_digit());
    match tokens {
        [number] => get_value(number),
        [number, separator] if is_separator(separator) && is_integer(number) => get_value(number),
        [separator, digits] if is_separator(separator) => format!("0.{}", get_text(digits)).parse().ok(),
        [thousands, rest] if is_integer(thousands) && is_integer(rest) && rest.range.len() == 3 => {
            Some(get_value(thousands)? * 1000.0 + get_value(rest)?)
        }
        [prefix @ .., numerator, Token { kind: TokenKind::Slash, .. }, denominator] => {
            let whole = match prefix {
                [] => 0.0,
                [whole] | [whole, Token { kind: TokenKind::Dash, .. }] => get_value(whole)?,
                _ => return None,
            };
            Some(whole + get_value(numerator)? / get_value(denominator)?)
        }
        _ => None,
    }
}
