//! Determines the subject of a dimension: the whole item, a part of it, or its package.

use std::ops::Range;

use alcove_scene::lexer::LengthUnit;

use super::{
    figures::RawDimension,
    line::TokenizedLine,
    tokens::SizeTokenKind,
    vocabulary::{DimensionAxis, DimensionSubject},
};
use crate::{listing::kind::contains_any_word, text::fold_text};

/// Parser state that carries over from one line to the next.
#[derive(Default)]
pub struct HeadingContext {
    pub subject: DimensionSubject,
    pub unit: Option<LengthUnit>,
    pub legend: Option<Vec<DimensionAxis>>,
    pub text: String,
    /// Whether any dimension has followed the heading.
    pub has_dimensions: bool,
}

impl TokenizedLine<'_> {
    /// Parses a line without numbers as the heading of the following lines.
    pub fn parse_heading(&self, previous: HeadingContext) -> HeadingContext {
        let token_kinds = || self.tokens.iter().map(|token| &token.kind);
        let has_size_keyword =
            token_kinds().any(|kind| matches!(kind, SizeTokenKind::SizeKeyword | SizeTokenKind::Legend(_)));
        let is_heading = has_size_keyword
            || token_kinds().filter(|kind| **kind == SizeTokenKind::Word).count()
                <= usize::from(self.text.ends_with(':'));
        let mut subjects = token_kinds()
            .filter_map(|kind| if let SizeTokenKind::Subject(subject) = kind { Some(*subject) } else { None });
        let subject = match subjects.clone().find(|subject| *subject != DimensionSubject::Whole).or(subjects.next()) {
            Some(subject) if is_heading => subject,
            _ if has_size_keyword && !previous.has_dimensions && previous.subject == DimensionSubject::Package => {
                DimensionSubject::Package
            }
            _ if has_size_keyword => DimensionSubject::Whole,
            _ => DimensionSubject::Unmarked,
        };
        HeadingContext {
            subject,
            unit: token_kinds().find_map(|kind| {
                if let SizeTokenKind::Unit(unit) = kind { Some(*unit).filter(|_| is_heading) } else { None }
            }),
            legend: token_kinds()
                .find_map(|kind| if let SizeTokenKind::Legend(axes) = kind { Some(axes.clone()) } else { None }),
            text: fold_text(self.text),
            has_dimensions: false,
        }
    }

    /// The subject of a dimension, from the tokens in `gap` between it and the previous one.
    pub fn resolve_subject(
        &self,
        gap: Range<usize>,
        dimension: &RawDimension,
        last: Option<&RawDimension>,
        heading: &HeadingContext,
    ) -> DimensionSubject {
        let label = dimension.tokens.start;
        // "Seat height: 45 cm, Width: 60 cm" resets the subject, and "seat width 50 cm, depth 48 cm" does not.
        let resets_subject = dimension.axis.is_some()
            && (self.get_token_kind(gap.end.wrapping_sub(1)) == Some(&SizeTokenKind::Colon)
                || self.get_token_text(label).starts_with(char::is_uppercase));
        let mut subject = match last {
            Some(last) if last.subject == DimensionSubject::Part && resets_subject && self.has_part_qualifier(last) => {
                heading.subject
            }
            Some(last) => last.subject,
            None => heading.subject,
        };
        let mut has_explicit_subject =
            last.is_none() && !heading.has_dimensions && subject == DimensionSubject::Package;
        let mut is_after_with = false;
        for index in gap.clone() {
            let follows_number = index > 0 && matches!(self.get_token_kind(index - 1), Some(SizeTokenKind::Number(_)));
            let starts_label =
                matches!(self.get_token_kind(index + 1), Some(SizeTokenKind::Colon | SizeTokenKind::SizeKeyword))
                    || matches!(self.get_token_kind(index + 1), Some(SizeTokenKind::Axis(_)))
                        && self.get_token_text(index + 1).len() > 1;
            match self.tokens[index].kind {
                SizeTokenKind::SentenceEnd
                    if !(self.get_token_text(index) == "|"
                        && subject == DimensionSubject::Package
                        && !has_explicit_subject) =>
                {
                    (subject, has_explicit_subject, is_after_with) = (heading.subject, false, false)
                }
                SizeTokenKind::Comma if has_explicit_subject && subject == DimensionSubject::Part => {
                    (subject, has_explicit_subject) = (heading.subject, false)
                }
                SizeTokenKind::With => is_after_with = true,
                SizeTokenKind::Subject(DimensionSubject::Part)
                    if (follows_number || is_after_with) && !starts_label => {}
                SizeTokenKind::Subject(DimensionSubject::Whole)
                    if has_explicit_subject
                        && self.find_previous_token(index).is_some_and(|before| {
                            matches!(self.get_token_kind(before), Some(SizeTokenKind::Subject(_)))
                        }) => {}
                SizeTokenKind::Subject(about) => (subject, has_explicit_subject) = (about, true),
                SizeTokenKind::SizeKeyword
                    if !has_explicit_subject || subject == DimensionSubject::Part && !self.is_after_subject(index) =>
                {
                    subject = DimensionSubject::Whole
                }
                _ => {}
            }
        }
        // An unknown word next to the label may name a part, as in "rail height" or "hauteur du plateau".
        let is_full_word_label =
            dimension.axis.is_some() && !dimension.has_suffix_label && self.get_token_text(label).len() > 3;
        let is_unknown_word =
            |index: usize| self.get_token_kind(index) == Some(&SizeTokenKind::Word) && !self.is_item_name(index);
        let qualified = label > gap.start && is_unknown_word(label - 1) && !self.has_name_before_label(label)
            || (label..gap.end).any(is_unknown_word);
        if is_full_word_label && qualified && subject != DimensionSubject::Package {
            DimensionSubject::Part
        } else {
            subject
        }
    }

    /// Whether the word before `label` belongs to preceding text with no separator, as in "Oak Width: 80 cm Depth: 40
    /// cm".
    fn has_name_before_label(&self, label: usize) -> bool {
        let axes = || self.tokens.iter().enumerate().filter(|(_, token)| matches!(token.kind, SizeTokenKind::Axis(_)));
        let is_unqualified = |index: usize| {
            !matches!(self.get_token_kind(index - 1), Some(SizeTokenKind::Word | SizeTokenKind::Subject(_)))
        };
        self.get_token_text(label).starts_with(char::is_uppercase)
            && axes().all(|(index, token)| {
                index >= label && (index == label || !is_unqualified(index) || token.kind != self.tokens[label].kind)
            })
            && axes().filter(|(index, _)| *index > label && is_unqualified(*index)).count() >= 2
    }

    fn is_after_subject(&self, index: usize) -> bool {
        self.find_previous_token(index).is_some_and(|before| {
            matches!(
                self.get_token_kind(before),
                Some(SizeTokenKind::Subject(_) | SizeTokenKind::OpenBracket | SizeTokenKind::CloseBracket)
            )
        })
    }

    /// Whether a dimension's own label names a part, as in "seat height".
    pub fn has_part_qualifier(&self, dimension: &RawDimension) -> bool {
        let start = dimension.tokens.start;
        dimension.axis.is_some()
            && (start.saturating_sub(1)..dimension.tokens.end).any(|index| {
                matches!(self.get_token_kind(index), Some(SizeTokenKind::Subject(_) | SizeTokenKind::Word))
            })
    }

    /// The subject named directly after `run`, as in "160 x 200 cm mattress", "63 cm arm height" or "(packed)".
    pub fn find_trailing_subject(&self, run: &[RawDimension], end: usize) -> Option<DimensionSubject> {
        let index = self.skip_tokens(end, |kind| {
            matches!(
                kind,
                SizeTokenKind::OpenBracket
                    | SizeTokenKind::CloseBracket
                    | SizeTokenKind::Filler
                    | SizeTokenKind::Legend(_)
            )
        });
        // An unknown noun after a labeled dimension is a part, as in "A 40 cm deep cubby".
        if run.len() == 1
            && run[0].has_suffix_label
            && self.get_token_kind(end) == Some(&SizeTokenKind::Word)
            && !self.is_item_name(end)
            && self.get_token_text(end).starts_with(char::is_lowercase)
        {
            return Some(DimensionSubject::Part);
        }
        let Some(SizeTokenKind::Subject(subject)) = self.get_token_kind(index) else { return None };
        let clause = self.skip_tokens(index, |kind| {
            !matches!(kind, SizeTokenKind::SentenceEnd | SizeTokenKind::Comma | SizeTokenKind::CloseBracket)
        });
        let starts_another = (index..clause)
            .any(|index| matches!(self.get_token_kind(index), Some(SizeTokenKind::Number(_) | SizeTokenKind::Colon)));
        (!starts_another
            && *subject != DimensionSubject::Whole
            && (run.len() < 3
                || *subject == DimensionSubject::Package
                || contains_any_word(
                    &fold_text(self.get_token_text(index)),
                    "extended open opened folded unfolded inside internal",
                )))
        .then_some(*subject)
    }
}
