//! The lexer for lengths in free text, shared by typed input, product listings and the text on floor plans.
//!
//! It recognizes numbers and units. Each caller supplies its own grammar over the tokens.

use std::ops::Range;

use super::{MM_PER_FOOT, MM_PER_INCH};

/// The fractions that form a single number. Any other `a/b`, such as `120/60`, is three tokens.
const FRACTIONS: &str = "1/2 1/3 2/3 1/4 3/4 1/8 3/8 5/8 7/8 1/16 3/16 5/16 7/16 9/16 11/16 13/16 15/16";
/// The fraction characters from one eighth to seven eighths.
const EIGHTHS: [char; 7] = ['⅛', '¼', '⅜', '½', '⅝', '¾', '⅞'];

/// A unit in which a length is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LengthUnit {
    Millimeter,
    Centimeter,
    Meter,
    Inch,
    Foot,
}

impl LengthUnit {
    /// Parses a unit's mark, abbreviation or unaccented name, in any case.
    pub fn from_name(word: &str) -> Option<Self> {
        // Lowercased on the stack, since a catalog import calls this for every word. No name is longer than this.
        let mut buffer = [0; 11];
        let lowercase = buffer.get_mut(..word.len())?;
        lowercase.copy_from_slice(word.as_bytes());
        lowercase.make_ascii_lowercase();
        Some(match str::from_utf8(lowercase).ok()? {
            "mm" | "millimeter" | "millimeters" | "millimetre" | "millimetres" | "milimetros" => Self::Millimeter,
            "cm" | "cms" | "centimeter" | "centimeters" | "centimetre" | "centimetres" => Self::Centimeter,
            "zentimeter" | "centimetros" => Self::Centimeter,
            "m" | "meter" | "meters" | "metre" | "metres" | "metro" | "metros" => Self::Meter,
            "in" | "ins" | "inch" | "inches" | "zoll" | "pouce" | "pouces" | "po" | "pulgadas" | "pulg" => Self::Inch,
            "duim" | "\"" | "”" | "“" | "″" | "''" | "’’" | "′′" | "‘‘" | "´´" | "``" => Self::Inch,
            "ft" | "foot" | "feet" | "'" | "’" | "′" | "‘" | "´" | "`" => Self::Foot,
            _ => return None,
        })
    }

    /// The length of one unit in millimeters.
    pub fn to_millimeters(self) -> f64 {
        match self {
            Self::Millimeter => 1.0,
            Self::Centimeter => 10.0,
            Self::Meter => 1000.0,
            Self::Inch => MM_PER_INCH,
            Self::Foot => MM_PER_FOOT,
        }
    }

    pub fn is_metric(self) -> bool {
        !matches!(self, Self::Inch | Self::Foot)
    }
}

/// A decimal number, a fraction or a mixed number.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct NumberLiteral {
    /// The value if the last `.` or `,` is the decimal separator.
    pub value: f64,
    /// Whether exactly three digits follow that separator, so that it may be a thousands separator, as in `1,200`.
    pub is_grouped: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum TokenKind {
    NumberLiteral(NumberLiteral),
    Unit(LengthUnit),
    /// A multiplication sign, `x` or `by`.
    Times,
    Dash,
    Slash,
    /// Any other run of Latin letters.
    Word,
    /// Any other character.
    Symbol,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Token {
    pub kind: TokenKind,
    /// Byte offsets into the text.
    pub range: Range<usize>,
}

/// Splits `text` into tokens. Whitespace only separates them.
pub fn tokenize(text: &str) -> Vec<Token> {
    let (mut tokens, mut rest) = (Vec::new(), text.trim_start());
    while let Some(first) = rest.chars().next() {
        let (kind, after) = match scan_number(rest) {
            Some((number, after)) => (TokenKind::NumberLiteral(number), after),
            None => {
                let mut after = &rest[first.len_utf8()..];
                if is_latin_letter(first) {
                    after = after.trim_start_matches(is_latin_letter);
                } else if "'’′‘´`".contains(first) {
                    after = after.strip_prefix(first).unwrap_or(after);
                }
                (classify_lexeme(&rest[..rest.len() - after.len()]), after)
            }
        };
        tokens.push(Token { kind, range: text.len() - rest.len()..text.len() - after.len() });
        rest = after.trim_start();
    }
    tokens
}

/// `Ø` and `ø` are excluded because they mean a diameter.
fn is_latin_letter(character: char) -> bool {
    matches!(character, 'a'..='z' | 'A'..='Z' | 'À'..='Ö' | 'Ù'..='ö' | 'ù'..='ÿ')
}

fn classify_lexeme(lexeme: &str) -> TokenKind {
    match lexeme {
        "x" | "X" | "by" | "By" | "BY" | "×" | "*" | "✕" => TokenKind::Times,
        "-" | "–" | "—" | "−" => TokenKind::Dash,
        "/" => TokenKind::Slash,
        _ => match LengthUnit::from_name(lexeme) {
            Some(unit) => TokenKind::Unit(unit),
            None if lexeme.starts_with(is_latin_letter) => TokenKind::Word,
            None => TokenKind::Symbol,
        },
    }
}

fn skip_digits(text: &str) -> &str {
    text.trim_start_matches(|character: char| character.is_ascii_digit())
}

fn skip_space(text: &str) -> &str {
    text.strip_prefix(char::is_whitespace).unwrap_or(text)
}

/// The fraction at the start of `text`, and the text after it.
fn scan_fraction(text: &str) -> Option<(f64, &str)> {
    if let Some(index) = EIGHTHS.iter().position(|sign| text.starts_with(*sign)) {
        return Some(((index + 1) as f64 / 8.0, &text[EIGHTHS[index].len_utf8()..]));
    }
    let after = skip_digits(skip_digits(text).strip_prefix('/')?);
    let fraction = &text[..text.len() - after.len()];
    let (numerator, denominator) = FRACTIONS.split(' ').find(|known| *known == fraction)?.split_once('/')?;
    Some((numerator.parse::<f64>().ok()? / denominator.parse::<f64>().ok()?, after))
}

/// The number at the start of `text`, and the text after it.
fn scan_number(text: &str) -> Option<(NumberLiteral, &str)> {
    if text.starts_with(|character: char| character.is_ascii() && !character.is_ascii_digit()) {
        return None;
    }
    if let Some((value, after)) = scan_fraction(text) {
        return Some((NumberLiteral { value, is_grouped: false }, after));
    }
    let mut after = skip_digits(text);
    let whole: f64 = text[..text.len() - after.len()].parse().ok()?;
    let separated = skip_space(after);
    if let Some((fraction, after)) = scan_fraction(separated.strip_prefix('-').map_or(separated, skip_space)) {
        return Some((NumberLiteral { value: whole + fraction, is_grouped: false }, after));
    }
    while let Some(group) = after.strip_prefix(['.', ',']).filter(|group| skip_digits(group).len() < group.len()) {
        after = skip_digits(group);
    }
    let Some((integer, decimals)) = text[..text.len() - after.len()].rsplit_once(['.', ',']) else {
        return Some((NumberLiteral { value: whole, is_grouped: false }, after));
    };
    let value = format!("{}.{decimals}", integer.replace(['.', ','], "")).parse().ok()?;
    Some((NumberLiteral { value, is_grouped: decimals.len() == 3 }, after))
}
