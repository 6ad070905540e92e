//! Groups dimensions that describe one object, over one or several lines.

use std::ops::Range;

use alcove_scene::{Kind, lexer::LengthUnit};

use super::{
    figures::RawDimension,
    line::TokenizedLine,
    subject::HeadingContext,
    tokens::{SizeTokenKind, to_millimeters},
    vocabulary::{DimensionAxis, DimensionSubject},
};
use crate::text::fold_text;

const MAX_LINE_BYTES: usize = 4000;
const MAX_STATEMENTS: usize = 200;
/// A line of fewer tokens may be a heading.
const MAX_HEADING_TOKENS: usize = 8;
const MAX_HEADING_BYTES: usize = 70;
/// A line of fewer tokens that names an axis labels the number on the next line.
const MAX_LABEL_TOKENS: usize = 7;

/// A length in mm. `min_mm` and `max_mm` differ if the text gives a range or a list.
#[derive(Clone, Copy, Debug)]
pub struct DimensionRange {
    pub min_mm: f64,
    pub max_mm: f64,
    pub axis: Option<DimensionAxis>,
}

/// Dimensions that describe one object.
#[derive(Clone, Debug)]
pub struct SizeStatement {
    pub dimensions: Vec<DimensionRange>,
    pub subject: DimensionSubject,
    pub is_metric: bool,
    pub evidence: String,
    pub caption: String,
    /// As `SizeCandidate::label`.
    pub label: String,
    /// Whether a later labeled dimension may still be merged into it.
    is_open: bool,
}

pub fn parse_statements(text: &str, kind: Kind) -> Vec<SizeStatement> {
    let mut statements: Vec<SizeStatement> = Vec::new();
    let mut heading = HeadingContext::default();
    let mut label = String::new();
    for line in text.lines().map(str::trim).filter(|line| !line.is_empty()) {
        let has_digits = line.bytes().any(|byte| byte.is_ascii_digit());
        if statements.len() > MAX_STATEMENTS {
            return Vec::new();
        }
        // A label on a line of its own applies to the number on the next line.
        let joined = format!("{label} {}", &line[..line.floor_char_boundary(MAX_LINE_BYTES)]);
        let line = if line.starts_with(|first: char| first.is_ascii_digit()) {
            joined.trim()
        } else {
            &joined[label.len() + 1..]
        };
        label.clear();
        if has_digits {
            if !TokenizedLine::new(line, kind).append_statements(&mut heading, &mut statements)
                && heading.has_dimensions
            {
                heading = HeadingContext::default();
            }
            continue;
        }
        // The period of "Depth (in.)" ends no sentence.
        let line = line.replace(".)", ")");
        let last_sentence = line.rsplit(['.', '•']).find(|part| !part.trim().is_empty()).unwrap_or(&line);
        let words = if last_sentence.len() < MAX_HEADING_BYTES {
            TokenizedLine::new(last_sentence, kind)
        } else {
            TokenizedLine::new("", kind)
        };
        if words.tokens.iter().any(|token| matches!(token.kind, SizeTokenKind::Axis(_)))
            && words.tokens.len() < MAX_LABEL_TOKENS
        {
            label = last_sentence.into();
        } else {
            heading = words.parse_heading(heading);
            statements.iter_mut().for_each(|statement| statement.is_open = false);
        }
    }
    statements
}

fn as_unit(kind: &SizeTokenKind) -> Option<LengthUnit> {
    if let SizeTokenKind::Unit(unit) = kind { Some(*unit) } else { None }
}

impl TokenizedLine<'_> {
    /// Appends this line's statements. Returns whether the line has any dimension.
    fn append_statements(&self, heading: &mut HeadingContext, statements: &mut Vec<SizeStatement>) -> bool {
        let dimensions = self.parse_dimensions(heading);
        let (mut prefix_start, mut consumed_count) = (0, 0);
        for run in dimensions.chunk_by(|_, next| next.is_chained) {
            consumed_count += run.len();
            let (start, end) = (run[0].tokens.start, run[run.len() - 1].tokens.end);
            let prefix_range = std::mem::replace(&mut prefix_start, end)..start;
            let has_size_keyword =
                self.tokens[prefix_range.clone()].iter().any(|token| token.kind == SizeTokenKind::SizeKeyword);
            let legend = self.find_legend(prefix_range.clone(), end).or_else(|| heading.legend.clone());
            if has_size_keyword {
                heading.unit = self.iter_sentence_backward(prefix_range.clone()).find_map(as_unit).or(heading.unit);
                heading.legend.clone_from(&legend);
            }
            // A lone "40W" is a wattage.
            let is_length = run.len() > 1 || run[0].unit.is_some() || !run[0].has_suffix_label;
            let Some(unit) = self
                .find_shared_unit(prefix_range.clone(), run, &dimensions[consumed_count..])
                .or(heading.unit)
                .filter(|_| is_length)
            else {
                continue;
            };
            let words = |tokens: Range<usize>| {
                self.tokens[tokens]
                    .iter()
                    .map(|token| token.span.clone())
                    .reduce(|all, last| all.start..last.end)
                    .map_or("", |all| &self.text[all])
            };
            let statement = SizeStatement {
                dimensions: to_dimension_ranges(run, unit, legend.as_deref()),
                subject: self.find_trailing_subject(run, end).unwrap_or(run[0].subject),
                is_metric: unit.is_metric(),
                evidence: words(start..end).into(),
                caption: fold_text(&format!("{} {}", heading.text, words(prefix_range.clone()))),
                label: match words(prefix_range).rsplit(['.', '|', ';', '•']).next().unwrap_or_default().trim() {
                    // "Width: 80 cm" is its own label.
                    "" if run.len() == 1 && run[0].axis.is_some() && !run[0].has_suffix_label => String::new(),
                    "" => heading.text.clone(),
                    own_label => own_label.into(),
                },
                is_open: true,
            };
            // The subject of "Package: width 40 cm" continues on the following lines.
            if statement.subject == DimensionSubject::Package && run.len() == 1 && !self.has_part_qualifier(&run[0]) {
                heading.subject = DimensionSubject::Package;
            }
            let has_own_label = self.get_token_kind(start.wrapping_sub(1)) == Some(&SizeTokenKind::Colon)
                && self.get_token_kind(start.wrapping_sub(2)) == Some(&SizeTokenKind::Word);
            merge_statement(statements, statement, has_size_keyword || has_own_label);
        }
        if dimensions.is_empty() && self.tokens.len() < MAX_HEADING_TOKENS {
            // A short line such as "Box 1" or "3-seater" is the heading of the next size.
            let above = if heading.has_dimensions { HeadingContext::default() } else { std::mem::take(heading) };
            let is_package =
                self.tokens.iter().any(|token| token.kind == SizeTokenKind::Subject(DimensionSubject::Package));
            *heading = if is_package {
                self.parse_heading(above)
            } else {
                HeadingContext { text: fold_text(self.text), ..above }
            };
        }
        heading.has_dimensions |= !dimensions.is_empty();
        !dimensions.is_empty()
    }

    /// The kinds of the tokens in a range, backward to the start of the sentence.
    fn iter_sentence_backward(&self, prefix_range: Range<usize>) -> impl Iterator<Item = &SizeTokenKind> {
        self.tokens[prefix_range]
            .iter()
            .rev()
            .map(|token| &token.kind)
            .take_while(|kind| **kind != SizeTokenKind::SentenceEnd)
    }

    fn skip_trailing_punctuation(&self, end: usize) -> usize {
        self.skip_tokens(end, |kind| {
            matches!(
                kind,
                SizeTokenKind::OpenBracket
                    | SizeTokenKind::CloseBracket
                    | SizeTokenKind::Filler
                    | SizeTokenKind::Comma
                    | SizeTokenKind::Unit(_)
                    | SizeTokenKind::Dash
            )
        })
    }

    /// The axis legend, such as "B x H x T", before a run of dimensions, or else one after it that introduces no other
    /// run.
    fn find_legend(&self, prefix_range: Range<usize>, end: usize) -> Option<Vec<DimensionAxis>> {
        let after = self.skip_trailing_punctuation(end);
        let trailing = self.get_token_kind(after).filter(|_| {
            self.get_token_kind(self.skip_tokens(after + 1, |kind| *kind == SizeTokenKind::CloseBracket))
                != Some(&SizeTokenKind::Colon)
        });
        self.iter_sentence_backward(prefix_range)
            .chain(trailing)
            .find_map(|kind| if let SizeTokenKind::Legend(axes) = kind { Some(axes.clone()) } else { None })
    }

    /// The unit for a run's unitless numbers: the run's last unit, one named next to it, or the one that ends "B 80, T
    /// 40, H 75 cm".
    fn find_shared_unit(
        &self,
        prefix_range: Range<usize>,
        run: &[RawDimension],
        later: &[RawDimension],
    ) -> Option<LengthUnit> {
        let end = run[run.len() - 1].tokens.end;
        let adjacent_tokens =
            self.tokens[run[0].tokens.clone()].iter().chain(&self.tokens[end..self.skip_trailing_punctuation(end)]);
        let prefixed = |dimension: &&RawDimension| dimension.axis.is_some() && !dimension.has_suffix_label;
        (run.iter().rev().find_map(|dimension| dimension.unit))
            .or_else(|| {
                adjacent_tokens
                    .map(|token| &token.kind)
                    .chain(self.iter_sentence_backward(prefix_range))
                    .find_map(as_unit)
            })
            .or_else(|| run.iter().chain(later).take_while(prefixed).find_map(|dimension| dimension.unit))
    }
}

fn to_dimension_ranges(
    run: &[RawDimension],
    unit: LengthUnit,
    legend: Option<&[DimensionAxis]>,
) -> Vec<DimensionRange> {
    // Under the legend "B/H/T", the values of "265/83/160" are three dimensions.
    if let [only @ RawDimension { axis: None, .. }] = run
        && legend.is_some_and(|axes| axes.len() == only.values.len())
    {
        let split_values: Vec<RawDimension> =
            only.values.iter().map(|step| RawDimension { values: vec![*step], ..only.clone() }).collect();
        return to_dimension_ranges(&split_values, unit, legend);
    }
    let dimension = |(index, dimension): (usize, &RawDimension)| {
        let lengths = || dimension.values.iter().map(|step| to_millimeters(*step, dimension.unit.unwrap_or(unit)));
        let axis = dimension.axis.or_else(|| legend.filter(|axes| axes.len() == run.len()).map(|axes| axes[index]));
        DimensionRange { min_mm: lengths().fold(f64::NAN, f64::min), max_mm: lengths().fold(f64::NAN, f64::max), axis }
    };
    run.iter().enumerate().map(dimension).collect()
}

/// Merges `new` into the previous statement if that lacks its axes, as in "120 x 60 cm, height 75 cm", and otherwise
/// appends it.
fn merge_statement(statements: &mut Vec<SizeStatement>, new: SizeStatement, starts_new_statement: bool) {
    let describes_item = |subject| matches!(subject, DimensionSubject::Whole | DimensionSubject::Unmarked);
    let has_same_subject = |old: &&mut SizeStatement| {
        old.subject == new.subject || describes_item(old.subject) && describes_item(new.subject)
    };
    let lacks = |old: &SizeStatement, dimension: &DimensionRange| {
        let has_unlabeled = old.dimensions.iter().any(|old| old.axis.is_none());
        dimension.axis.is_some()
            && old.dimensions.iter().all(|old| old.axis != dimension.axis)
            && (!has_unlabeled || old.dimensions.len() == 2 && dimension.axis == Some(DimensionAxis::Height))
    };
    match statements.iter_mut().rev().find(has_same_subject) {
        Some(old)
            if old.is_open
                && !starts_new_statement
                && old.dimensions.len() + new.dimensions.len() <= 4
                && new.dimensions.iter().all(|dimension| lacks(old, dimension)) =>
        {
            old.dimensions.extend(new.dimensions);
            old.evidence = format!("{}, {}", old.evidence, new.evidence);
            if new.subject == DimensionSubject::Whole {
                old.subject = new.subject;
            }
        }
        _ => statements.push(new),
    }
}
