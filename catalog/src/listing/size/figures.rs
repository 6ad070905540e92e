//! Parses the dimensions on a line, each with its unit and axis label.

use std::ops::Range;

use alcove_scene::lexer::{LengthUnit, NumberLiteral};

use super::{
    line::TokenizedLine,
    subject::HeadingContext,
    tokens::{SizeTokenKind, to_millimeters},
    vocabulary::{DimensionAxis, DimensionSubject, SUFFIX_ONLY_LABELS},
};
use crate::{listing::kind::contains_any_word, text::fold_text};

/// The largest difference between a length and its restatement in other units: just over one inch.
const MAX_CONVERSION_ERROR_MM: f64 = 26.0;
const MAX_VALUES_PER_DIMENSION: usize = 6;
const MAX_PARENTHESIS_TOKENS: usize = 14;

/// A dimension as written, before a shared unit or legend is applied.
#[derive(Clone, Debug)]
pub struct RawDimension {
    pub values: Vec<NumberLiteral>,
    pub unit: Option<LengthUnit>,
    pub axis: Option<DimensionAxis>,
    /// Whether the axis label follows the number.
    pub has_suffix_label: bool,
    pub subject: DimensionSubject,
    /// Whether a multiplication sign joins it to the previous dimension.
    pub is_chained: bool,
    pub tokens: Range<usize>,
}

impl TokenizedLine<'_> {
    pub fn parse_dimensions(&self, heading: &HeadingContext) -> Vec<RawDimension> {
        let mut dimensions: Vec<RawDimension> = Vec::new();
        let (mut index, mut gap_start, mut subject) = (0, 0, heading.subject);
        while index < self.tokens.len() {
            if !matches!(self.get_token_kind(index), Some(SizeTokenKind::Number(_))) {
                index += 1;
                continue;
            }
            let (values, unit, next) = self.parse_quantity(index);
            let mut dimension = RawDimension {
                values,
                unit,
                axis: None,
                has_suffix_label: false,
                subject,
                is_chained: false,
                tokens: index..index,
            };
            let mut next = self.parse_restatement(&mut dimension, next);
            if let Some(SizeTokenKind::Unit(unit)) = self
                .get_token_kind(next)
                .filter(|_| self.get_token_kind(next - 1) == Some(&SizeTokenKind::CloseBracket))
            {
                (dimension.unit, next) = (Some(*unit), next + 1);
            }
            if let Some((axis, label)) = self.find_prefix_label(index, gap_start) {
                (dimension.axis, dimension.tokens.start) = (Some(axis), label);
            } else if let Some((axis, after)) = self.find_suffix_label(next, unit.is_some()) {
                (dimension.axis, dimension.has_suffix_label, next) = (Some(axis), true, after);
                if let Some(SizeTokenKind::Unit(unit)) = self.get_token_kind(next).filter(|_| dimension.unit.is_none())
                {
                    (dimension.unit, next) = (Some(*unit), next + 1);
                }
                next = self.parse_restatement(&mut dimension, next);
            }
            let gap = || self.tokens[gap_start..dimension.tokens.start].iter().map(|token| &token.kind);
            let is_connector = |kind: &SizeTokenKind| {
                matches!(
                    kind,
                    SizeTokenKind::Times
                        | SizeTokenKind::OpenBracket
                        | SizeTokenKind::CloseBracket
                        | SizeTokenKind::Filler
                )
            };
            dimension.is_chained = dimensions.last().is_some_and(|last| {
                let is_list_item = last.has_suffix_label
                    && dimension.has_suffix_label
                    && gap().all(|kind| *kind == SizeTokenKind::Comma);
                last.tokens.end == gap_start
                    && (is_list_item || gap().all(is_connector) && gap().any(|kind| *kind == SizeTokenKind::Times))
            });
            let is_followed_by_times = self
                .get_token_kind(self.skip_tokens(next, |kind| *kind == SizeTokenKind::CloseBracket))
                == Some(&SizeTokenKind::Times);
            let is_dimension =
                dimension.unit.is_some() || dimension.axis.is_some() || dimension.is_chained || is_followed_by_times;
            if !is_dimension
                || self.get_token_kind(next) == Some(&SizeTokenKind::OtherUnit) && dimension.unit.is_none()
                || self.get_token_kind(next) == Some(&SizeTokenKind::OtherUnit) && self.is_adjacent_to_previous(next)
            {
                index = next;
                continue;
            }
            next = next.min(self.tokens.len());
            if !dimension.is_chained {
                subject = self.resolve_subject(gap_start..index, &dimension, dimensions.last(), heading);
            }
            (dimension.subject, dimension.tokens.end) = (subject, next);
            dimensions.push(dimension);
            (index, gap_start) = (next, next);
        }
        dimensions
    }

    /// Parses a number, or a range or list of them. Returns the values, their unit and the index of the next token.
    fn parse_quantity(&self, mut index: usize) -> (Vec<NumberLiteral>, Option<LengthUnit>, usize) {
        let (mut values, mut unit) = (Vec::new(), None);
        while let Some(SizeTokenKind::Number(number)) = self.get_token_kind(index) {
            let (mut number, mut own_unit, mut next) = (*number, None, index + 1);
            if let Some(SizeTokenKind::Unit(written)) = self.get_token_kind(next) {
                (own_unit, next) = (Some(*written), next + 1);
                let rest = next
                    + usize::from(
                        self.get_token_kind(next) == Some(&SizeTokenKind::Dash) && *written == LengthUnit::Foot,
                    );
                let in_inches = self.get_token_kind(rest + 1) == Some(&SizeTokenKind::Unit(LengthUnit::Inch));
                match (written, self.get_token_kind(rest)) {
                    (LengthUnit::Foot, Some(SizeTokenKind::Number(inches)))
                        if inches.value < 12.0 && (in_inches || rest == next) =>
                    {
                        number.value += inches.value / 12.0;
                        next = rest + 1 + usize::from(in_inches);
                    }
                    (LengthUnit::Meter, Some(SizeTokenKind::Number(rest)))
                        if self.get_token_text(next).len() == 2 && self.is_adjacent_to_previous(next) =>
                    {
                        number.value += rest.value / 100.0;
                        next += 1;
                    }
                    _ => {}
                }
            }
            if unit.is_some() && own_unit.is_some() && unit != own_unit {
                return (values, unit, index - 1);
            }
            (unit, index) = (unit.or(own_unit), next);
            values.push(number);
            // After a unit, a slash with a space before it separates two dimensions, as in "80 cm / 40 cm".
            let is_separator = own_unit.is_some()
                && self.get_token_kind(index) == Some(&SizeTokenKind::Slash)
                && !self.is_adjacent_to_previous(index);
            match (self.get_token_kind(index), self.get_token_kind(index + 1)) {
                (Some(SizeTokenKind::Dash | SizeTokenKind::Slash), Some(SizeTokenKind::Number(_)))
                    if !is_separator && values.len() < MAX_VALUES_PER_DIMENSION =>
                {
                    index += 1
                }
                _ => break,
            }
        }
        (values, unit, index)
    }

    /// Consumes a restatement of the dimension, such as `(48 cm)`, `/ 48 cm` or `(66" + 1 X 18" leaf)`. Returns the
    /// index of the next token.
    fn parse_restatement(&self, dimension: &mut RawDimension, index: usize) -> usize {
        if !matches!(
            (self.get_token_kind(index), self.get_token_kind(index + 1)),
            (Some(SizeTokenKind::OpenBracket | SizeTokenKind::Slash), Some(SizeTokenKind::Number(_)))
        ) {
            return index;
        }
        let (values, unit, next) = self.parse_quantity(index + 1);
        let end = self
            .skip_tokens(index, |kind| *kind != SizeTokenKind::CloseBracket)
            .min(index + MAX_PARENTHESIS_TOKENS)
            .min(self.tokens.len());
        if self.get_token_kind(index) == Some(&SizeTokenKind::OpenBracket)
            && (index..end).any(|inside| contains_any_word(&fold_text(self.get_token_text(inside)), "leaf leaves"))
        {
            // The value outside the parentheses is the extended length. The closed length is stated, or is that minus
            // the leaves.
            let is_sum = (index..end).any(|inside| self.get_token_kind(inside) == Some(&SizeTokenKind::Plus));
            match (dimension.values.first_mut(), self.get_token_kind(next), self.get_token_kind(next + 1)) {
                _ if is_sum => dimension.values = values,
                (Some(open), Some(SizeTokenKind::Times), Some(SizeTokenKind::Number(leaf))) => {
                    open.value -= values[0].value * leaf.value
                }
                _ => dimension.values.clear(),
            }
            dimension.unit = dimension.unit.or(unit);
            return end + 1;
        }
        match (dimension.unit, unit) {
            (Some(first), Some(second))
                if first.is_metric() != second.is_metric()
                    && self.get_token_kind(next) != Some(&SizeTokenKind::Times)
                    || first != second && self.get_token_kind(next) == Some(&SizeTokenKind::CloseBracket) =>
            {
                let [a, b] = [(&dimension.values, first), (&values, second)]
                    .map(|(values, unit)| values.first().map_or(0.0, |step| to_millimeters(*step, unit)));
                if (a - b).abs() > MAX_CONVERSION_ERROR_MM {
                    dimension.values.clear();
                } else if second.is_metric() {
                    (dimension.values, dimension.unit) = (values, unit);
                }
                next + usize::from(self.get_token_kind(next) == Some(&SizeTokenKind::CloseBracket))
            }
            // In "160 (220) x 90" the unit is the same, so the second number is another value of the range.
            _ if self.get_token_kind(index) == Some(&SizeTokenKind::OpenBracket)
                && self.get_token_kind(next) == Some(&SizeTokenKind::CloseBracket) =>
            {
                dimension.values.extend(values);
                next + 1
            }
            _ => index,
        }
    }

    /// The axis label before a number, and the index of its first token.
    fn find_prefix_label(&self, index: usize, gap_start: usize) -> Option<(DimensionAxis, usize)> {
        let is_skippable = |kind: &SizeTokenKind| {
            matches!(
                kind,
                SizeTokenKind::Colon
                    | SizeTokenKind::Filler
                    | SizeTokenKind::OpenBracket
                    | SizeTokenKind::CloseBracket
                    | SizeTokenKind::Unit(_)
                    | SizeTokenKind::Dash
                    | SizeTokenKind::Subject(_)
            )
        };
        let mut label = (gap_start..index).rev().find(|before| !is_skippable(&self.tokens[*before].kind))?;
        // "Hauteur du plateau : 72 cm" names its subject after its axis.
        if self.get_token_kind(label) == Some(&SizeTokenKind::Word)
            && self.get_token_kind(label + 1) == Some(&SizeTokenKind::Colon)
        {
            label = (gap_start..label).rev().take(4).find(|before| {
                matches!(self.tokens[*before].kind, SizeTokenKind::Axis(_)) && self.get_token_text(*before).len() > 3
            })?;
        }
        // In "Tall 80 x 30 x 190 cm" the adjective is part of the name.
        let is_adjective = contains_any_word(&fold_text(self.get_token_text(label)), SUFFIX_ONLY_LABELS)
            && self.get_token_kind(label + 1) != Some(&SizeTokenKind::Colon);
        if let (SizeTokenKind::Axis(axis), false) = (&self.tokens[label].kind, is_adjective) {
            Some((*axis, label))
        } else {
            None
        }
    }

    /// The axis label after a number, and the index of the next token.
    fn find_suffix_label(&self, index: usize, has_unit: bool) -> Option<(DimensionAxis, usize)> {
        let label = self.skip_tokens(index, |kind| matches!(kind, SizeTokenKind::OpenBracket | SizeTokenKind::Filler));
        let Some(SizeTokenKind::Axis(axis)) = self.get_token_kind(label) else { return None };
        let next = label
            + 1
            + usize::from(
                self.get_token_kind(index) == Some(&SizeTokenKind::OpenBracket)
                    && self.get_token_kind(label + 1) == Some(&SizeTokenKind::CloseBracket),
            );
        let precedes_number = matches!(
            self.get_token_kind(self.skip_tokens(next, |kind| *kind == SizeTokenKind::Filler)),
            Some(SizeTokenKind::Number(_))
        );
        let belongs_to_next = self.get_token_kind(next) == Some(&SizeTokenKind::Colon)
            || precedes_number
                && !self.is_adjacent_to_previous(label)
                && (self.is_adjacent_to_previous(next) || !has_unit);
        (!belongs_to_next).then_some((*axis, next))
    }
}
