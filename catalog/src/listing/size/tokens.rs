//! Classifies the shared length lexer's tokens as axis labels, subjects and the other words of a size description.

use std::ops::Range;

use alcove_scene::lexer::{self, LengthUnit, NumberLiteral};

use super::vocabulary::{
    DimensionAxis, DimensionSubject, WordMeaning, look_up_meaning, parse_axis, parse_legend, split_compound,
};
use crate::{listing::contains_any_word, text::fold_text};

/// Converts `number` from `unit` to millimeters. `1,200` means 1200 in millimeters, and 1.2 in any other unit.
pub fn to_millimeters(number: NumberLiteral, unit: LengthUnit) -> f64 {
    let is_thousands = number.is_grouped && unit == LengthUnit::Millimeter && number.value < 10.0;
    number.value * unit.to_millimeters() * if is_thousands { 1000.0 } else { 1.0 }
}

#[derive(Clone, Debug, PartialEq)]
pub enum SizeTokenKind {
    Number(NumberLiteral),
    Unit(LengthUnit),
    OtherUnit,
    Axis(DimensionAxis),
    Legend(Vec<DimensionAxis>),
    Subject(DimensionSubject),
    Shipping,
    SizeKeyword,
    Times,
    Dash,
    Slash,
    Plus,
    With,
    Filler,
    Word,
    Colon,
    Comma,
    SentenceEnd,
    OpenBracket,
    CloseBracket,
}

#[derive(Clone, Debug)]
pub struct SizeToken {
    pub kind: SizeTokenKind,
    pub span: Range<usize>,
}

fn to_token_kind(meaning: WordMeaning) -> SizeTokenKind {
    match meaning {
        WordMeaning::DimensionAxis(axis) => SizeTokenKind::Axis(axis),
        WordMeaning::Unit(unit) => SizeTokenKind::Unit(unit),
        WordMeaning::OtherUnit => SizeTokenKind::OtherUnit,
        WordMeaning::Subject(subject) => SizeTokenKind::Subject(subject),
        WordMeaning::Shipping => SizeTokenKind::Shipping,
        WordMeaning::SizeKeyword => SizeTokenKind::SizeKeyword,
        WordMeaning::Times => SizeTokenKind::Times,
        WordMeaning::To => SizeTokenKind::Dash,
        WordMeaning::With => SizeTokenKind::With,
        WordMeaning::Filler => SizeTokenKind::Filler,
    }
}

fn classify_word(text: &str) -> Vec<SizeTokenKind> {
    let folded = fold_text(text);
    if let Some(axis) = parse_axis(text) {
        return vec![SizeTokenKind::Axis(axis)];
    }
    if let Some(meaning) = look_up_meaning(&folded) {
        return vec![to_token_kind(meaning)];
    }
    if let Some((subject, meaning)) = split_compound(&folded) {
        return vec![SizeTokenKind::Subject(subject), to_token_kind(meaning)];
    }
    if text.len() > 8 {
        return vec![SizeTokenKind::Word];
    }
    if let Some(axes) = parse_legend(text) {
        return vec![SizeTokenKind::Legend(axes)];
    }
    // Units, labels and crosses are often run together: "80cmxH75", "29"DX".
    let split_glued_word = |part: &str| match look_up_meaning(&part.to_ascii_lowercase()) {
        Some(WordMeaning::Unit(unit)) if part.len() == 2 => Some(vec![SizeTokenKind::Unit(unit)]),
        _ if part.is_empty() => Some(Vec::new()),
        _ if part.len() == 1 || part.eq_ignore_ascii_case("dia") => Some(vec![SizeTokenKind::Axis(parse_axis(part)?)]),
        _ => {
            let WordMeaning::Unit(unit) = look_up_meaning(&part.get(..2)?.to_ascii_lowercase())? else { return None };
            Some(vec![
                SizeTokenKind::Unit(unit),
                SizeTokenKind::Axis(parse_axis(part.get(2..).filter(|rest| rest.len() == 1)?)?),
            ])
        }
    };
    let parts: Option<Vec<_>> = text.split(['x', 'X']).map(split_glued_word).collect();
    parts.map_or(vec![SizeTokenKind::Word], |parts| parts.join(&SizeTokenKind::Times))
}

fn classify_symbol(text: &str) -> SizeTokenKind {
    match text {
        "Ø" | "ø" | "⌀" | "∅" | "Φ" => SizeTokenKind::Axis(DimensionAxis::Diameter),
        "~" => SizeTokenKind::Dash,
        "+" => SizeTokenKind::Plus,
        ":" | "=" | "：" => SizeTokenKind::Colon,
        "," => SizeTokenKind::Comma,
        "." | ";" | "|" | "•" | "·" | "!" | "?" => SizeTokenKind::SentenceEnd,
        "(" | "[" => SizeTokenKind::OpenBracket,
        ")" | "]" => SizeTokenKind::CloseBracket,
        "%" | "°" | "²" | "³" | "€" | "$" | "£" => SizeTokenKind::OtherUnit,
        _ if text.starts_with(char::is_alphanumeric) => {
            look_up_meaning(text).map_or(SizeTokenKind::Word, to_token_kind)
        }
        _ => SizeTokenKind::Filler,
    }
}

/// The lexer's tokens, with whole words in any script. The lexer ends a word at a letter outside Latin-1, and at `ø`.
fn lex_words(line: &str) -> Vec<lexer::Token> {
    const LAST_LATIN_LETTER: char = '\u{24f}';
    let mut tokens = lexer::tokenize(line);
    if line.is_ascii() {
        return tokens;
    }
    // Whether a token's letters are Latin. `None` if it is no word, as the diameter sign of "Ø45" is not.
    let get_script = |token: &lexer::Token| {
        let (text, rest) = (&line[token.range.clone()], &line[token.range.end..]);
        let is_diameter_sign = matches!(text, "Ø" | "ø" | "Φ") && !rest.starts_with(char::is_lowercase);
        (text.chars().all(char::is_alphabetic) && !is_diameter_sign)
            .then(|| text.starts_with(|first: char| first <= LAST_LATIN_LETTER))
    };
    let mut previous_script = None;
    tokens.dedup_by(|next, word| {
        let script = get_script(next);
        let word_script = previous_script.take().or_else(|| get_script(word));
        let is_joined = word.range.end == next.range.start && script.is_some() && script == word_script;
        if is_joined {
            (word.kind, word.range.end, previous_script) = (lexer::TokenKind::Word, next.range.end, script);
        }
        is_joined
    });
    tokens
}

pub fn tokenize_line(line: &str) -> Vec<SizeToken> {
    let mut tokens: Vec<SizeToken> = Vec::new();
    for lexer::Token { kind, range } in lex_words(line) {
        let text = &line[range.clone()];
        let kind = match kind {
            lexer::TokenKind::NumberLiteral(number) => SizeTokenKind::Number(number),
            lexer::TokenKind::Unit(unit) => SizeTokenKind::Unit(unit),
            lexer::TokenKind::Times => SizeTokenKind::Times,
            lexer::TokenKind::Dash => SizeTokenKind::Dash,
            lexer::TokenKind::Slash => SizeTokenKind::Slash,
            lexer::TokenKind::Symbol => classify_symbol(text),
            lexer::TokenKind::Word => {
                tokens.extend(classify_word(text).into_iter().map(|kind| SizeToken { kind, span: range.clone() }));
                continue;
            }
        };
        tokens.push(SizeToken { kind, span: range });
    }
    disambiguate_tokens(tokens, line)
}

/// Reclassifies ambiguous tokens by their neighbors.
fn disambiguate_tokens(mut tokens: Vec<SizeToken>, line: &str) -> Vec<SizeToken> {
    let mut resolved: Vec<SizeToken> = Vec::with_capacity(tokens.len());
    tokens.reverse();
    while let Some(mut token) = tokens.pop() {
        let text = &line[token.span.clone()];
        let (last, next) = (resolved.last(), tokens.last());
        let (before, after) = (last.map(|last| &last.kind), next.map(|next| &next.kind));
        let joined_before = last.is_some_and(|last| last.span.end >= token.span.start);
        let joined_after = next.is_some_and(|next| next.span.start <= token.span.end);
        let after_number = matches!(before, Some(SizeTokenKind::Number(_)));
        let last_text = last.map_or("", |last| &line[last.span.clone()]);
        let next_text = next.map_or("", |next| &line[next.span.clone()]);
        match token.kind {
            // An apostrophe, as in "hauteur d'assise".
            SizeTokenKind::Unit(LengthUnit::Foot)
                if !text.starts_with(char::is_alphabetic)
                    && !after_number
                    && !matches!(before, Some(SizeTokenKind::CloseBracket)) =>
            {
                if joined_before && last_text.len() == 1 {
                    resolved.pop();
                }
                continue;
            }
            // The full stop of an abbreviation, as in "ca. 80 cm" and "H. 75 cm".
            SizeTokenKind::SentenceEnd
                if text == "." && joined_before && is_abbreviation(&resolved, last_text, after) =>
            {
                continue;
            }
            SizeTokenKind::Unit(LengthUnit::Inch) if text.eq_ignore_ascii_case("in") && !joined_before => {
                let precedes_word =
                    matches!(after, Some(SizeTokenKind::Word | SizeTokenKind::Subject(_) | SizeTokenKind::Number(_)));
                if precedes_word
                    || !after_number && matches!(after, Some(SizeTokenKind::Unit(_) | SizeTokenKind::Axis(_)))
                {
                    token.kind = SizeTokenKind::Filler;
                }
            }
            SizeTokenKind::Unit(LengthUnit::Foot | LengthUnit::Meter)
                if !after_number && !matches!(before, Some(SizeTokenKind::OpenBracket)) =>
            {
                token.kind = if contains_any_word(&fold_text(text), "foot feet") {
                    SizeTokenKind::Subject(DimensionSubject::Part)
                } else {
                    SizeTokenKind::Word
                };
            }
            SizeTokenKind::Axis(DimensionAxis::WidthOrHeight) if text == "a" => {
                token.kind = if after_number { SizeTokenKind::Dash } else { SizeTokenKind::Filler }
            }
            SizeTokenKind::Axis(DimensionAxis::Width) if text == "w" && next_text == "/" => {
                token.kind = SizeTokenKind::With
            }
            SizeTokenKind::Word if matches!(before, Some(SizeTokenKind::Unit(_))) && is_round_shape_keyword(text) => {
                token.kind = SizeTokenKind::Axis(DimensionAxis::Diameter)
            }
            SizeTokenKind::Word
                if text.to_lowercase().starts_with("max")
                    && after == Some(&SizeTokenKind::Axis(DimensionAxis::Height)) =>
            {
                token.kind = SizeTokenKind::Subject(DimensionSubject::Whole)
            }
            // The article, as in "A 180 cm wide sideboard".
            SizeTokenKind::Axis(_)
                if matches!(text, "A" | "An" | "an")
                    && !joined_after
                    && matches!(after, Some(SizeTokenKind::Number(_)))
                    && !line.contains([':', '×'])
                    && !line.contains(" x ") =>
            {
                token.kind = SizeTokenKind::Filler
            }
            // "1 200 mm"
            SizeTokenKind::Number(NumberLiteral { value, .. })
                if text.len() == 1
                    && next_text.len() == 3
                    && line.contains("mm")
                    && !matches!(before, Some(SizeTokenKind::Subject(_) | SizeTokenKind::Filler)) =>
            {
                if let Some(SizeToken { kind: SizeTokenKind::Number(rest), span }) =
                    tokens.pop_if(|next| matches!(next.kind, SizeTokenKind::Number(_)))
                {
                    token = SizeToken {
                        kind: SizeTokenKind::Number(NumberLiteral {
                            value: value * 1000.0 + rest.value,
                            is_grouped: false,
                        }),
                        span: token.span.start..span.end,
                    };
                }
            }
            // Part of a code such as "CM3294T" or "E27".
            SizeTokenKind::Number(_) if joined_before && matches!(before, Some(SizeTokenKind::Word)) => {
                token.kind = SizeTokenKind::Word
            }
            SizeTokenKind::Unit(_)
                if joined_after && !after_number && matches!(after, Some(SizeTokenKind::Number(_))) =>
            {
                token.kind = SizeTokenKind::Word
            }
            _ => {}
        }
        resolved.push(token);
    }
    merge_legends(resolved)
}

fn is_round_shape_keyword(word: &str) -> bool {
    matches!(fold_text(word).as_str(), "round" | "rund" | "rond" | "ronde" | "redonda" | "redondo")
}

fn is_abbreviation(before: &[SizeToken], word: &str, after: Option<&SizeTokenKind>) -> bool {
    let precedes_dimension = matches!(
        after,
        Some(
            SizeTokenKind::Number(_)
                | SizeTokenKind::Times
                | SizeTokenKind::Colon
                | SizeTokenKind::CloseBracket
                | SizeTokenKind::Axis(DimensionAxis::Diameter)
        )
    );
    match before.last().map(|token| &token.kind) {
        Some(SizeTokenKind::Filler) => word.len() <= 6,
        Some(SizeTokenKind::Axis(_)) => word.len() <= 4 && precedes_dimension,
        Some(SizeTokenKind::Unit(_)) => {
            matches!(after, Some(SizeTokenKind::Times | SizeTokenKind::CloseBracket | SizeTokenKind::OpenBracket))
                || word == "in" && matches!(after, Some(SizeTokenKind::Axis(_)))
        }
        _ => false,
    }
}

/// Merges axis labels that are separated only by multiplication signs or slashes, as in "B x H x T", into one legend
/// token.
fn merge_legends(tokens: Vec<SizeToken>) -> Vec<SizeToken> {
    let mut joined: Vec<SizeToken> = Vec::with_capacity(tokens.len());
    for token in tokens {
        let axes = match (&token.kind, joined.as_slice()) {
            (
                SizeTokenKind::Axis(axis),
                [.., first, SizeToken { kind: SizeTokenKind::Times | SizeTokenKind::Slash, .. }],
            ) => match &first.kind {
                SizeTokenKind::Axis(first) => Some(vec![*first, *axis]),
                SizeTokenKind::Legend(axes) => Some([axes.as_slice(), &[*axis]].concat()),
                _ => None,
            },
            _ => None,
        };
        match axes {
            Some(axes) => {
                let start = joined.drain(joined.len() - 2..).next().map_or(0, |first| first.span.start);
                joined.push(SizeToken { kind: SizeTokenKind::Legend(axes), span: start..token.span.end });
            }
            None => joined.push(token),
        }
    }
    joined
}
