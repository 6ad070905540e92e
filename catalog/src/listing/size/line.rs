//! A tokenized line, with lookahead and lookbehind helpers.

use alcove_scene::Kind;

use super::{
    tokens::{SizeToken, SizeTokenKind, tokenize_line},
    vocabulary::DimensionSubject,
};
use crate::{listing::kind::look_up_kind, text::fold_text};

pub struct TokenizedLine<'a> {
    pub text: &'a str,
    pub tokens: Vec<SizeToken>,
    pub kind: Kind,
}

impl<'a> TokenizedLine<'a> {
    pub fn new(text: &'a str, kind: Kind) -> Self {
        let mut line = Self { text, tokens: tokenize_line(text), kind };
        for index in 0..line.tokens.len() {
            let is_item_name = || line.is_item_name(index) && kind != Kind::Shelf;
            let precedes_size = matches!(
                line.get_token_kind(index + 1),
                Some(
                    SizeTokenKind::SizeKeyword
                        | SizeTokenKind::Colon
                        | SizeTokenKind::OpenBracket
                        | SizeTokenKind::Legend(_)
                        | SizeTokenKind::Axis(_)
                        | SizeTokenKind::Subject(_)
                )
            );
            let follows_size_keyword = line
                .find_previous_token(index)
                .is_some_and(|before| matches!(line.tokens[before].kind, SizeTokenKind::SizeKeyword));
            match line.tokens[index].kind {
                SizeTokenKind::Subject(DimensionSubject::Part | DimensionSubject::Package) if is_item_name() => {
                    line.tokens[index].kind = SizeTokenKind::Word
                }
                // Lighting makers call a sconce's distance from the wall its extension.
                SizeTokenKind::Subject(_)
                    if kind == Kind::WallLight && line.get_token_text(index).eq_ignore_ascii_case("extension") =>
                {
                    line.tokens[index].kind = SizeTokenKind::Axis(super::vocabulary::DimensionAxis::Depth)
                }
                SizeTokenKind::Shipping if precedes_size || follows_size_keyword => {
                    line.tokens[index].kind = SizeTokenKind::Subject(DimensionSubject::Package)
                }
                _ => {}
            }
        }
        line
    }

    pub fn get_token_kind(&self, index: usize) -> Option<&SizeTokenKind> {
        self.tokens.get(index).map(|token| &token.kind)
    }

    pub fn get_token_text(&self, index: usize) -> &str {
        &self.text[self.tokens[index].span.clone()]
    }

    pub fn is_item_name(&self, index: usize) -> bool {
        let named = look_up_kind(&fold_text(self.get_token_text(index)));
        named == Some(self.kind) || named == Some(Kind::Table) && self.kind.as_str().ends_with("table")
    }

    /// The index of the nearest earlier token that is not a filler word.
    pub fn find_previous_token(&self, index: usize) -> Option<usize> {
        (0..index).rev().find(|before| self.tokens[*before].kind != SizeTokenKind::Filler)
    }

    pub fn skip_tokens(&self, index: usize, skip: impl Fn(&SizeTokenKind) -> bool) -> usize {
        (index..self.tokens.len()).find(|after| !skip(&self.tokens[*after].kind)).unwrap_or(self.tokens.len())
    }

    pub fn is_adjacent_to_previous(&self, index: usize) -> bool {
        index > 0 && self.tokens.get(index).is_some_and(|token| self.tokens[index - 1].span.end >= token.span.start)
    }
}
