//! Parses sizes from merchants' text. Ambiguous text yields no size. Text is tokenized, tokens are parsed into
//! dimensions with axis labels and subjects, and each run of dimensions becomes a size that must be plausible for the
//! item's kind.

mod axes;
mod figures;
mod label;
mod line;
mod statements;
mod subject;
mod tokens;
mod vocabulary;

use alcove_scene::{Kind, Mm, Size};

pub use self::label::{SizeLabel, classify_label};
use self::{
    statements::{SizeStatement, parse_statements},
    vocabulary::DimensionSubject,
};
use crate::ListedSize;

/// The largest difference that rounding to whole inches explains.
const ROUNDING_TOLERANCE_MM: Mm = 15;

/// What is known of the item before its size is parsed.
#[derive(Clone, Copy, Debug)]
pub struct ItemContext<'a> {
    pub kind: Kind,
    /// Its title, folded.
    pub name: &'a str,
}

/// One size that a text states for the whole item.
#[derive(Clone, Debug, PartialEq)]
pub struct SizeCandidate {
    pub size: ListedSize,
    /// The source text of the size.
    pub evidence: String,
    /// The folded text before it on its line, and the heading above.
    pub caption: String,
    /// Whether the text labels it as the item's size, rather than mentioning it in prose.
    pub is_explicit: bool,
    /// The text before it on its line, or else the heading above.
    pub label: String,
    pub has_axis_labels: bool,
    is_metric: bool,
}

impl SizeCandidate {
    pub fn count_dimensions(&self) -> usize {
        self.size.to_array().iter().flatten().count()
    }
}

/// Every size that one text states.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ParsedSizes {
    pub claims: Vec<SizeCandidate>,
    /// The package with the longest side.
    pub package: Option<Size>,
}

/// Claims that contradict each other, with their source text.
#[derive(Clone, Debug, PartialEq)]
pub struct SizeConflict(pub String);

pub fn parse_sizes(text: &str, item: ItemContext) -> ParsedSizes {
    let (mut parsed, mut chaise_depth) = (ParsedSizes::default(), None);
    for statement in parse_statements(text, item.kind) {
        match statement.subject {
            DimensionSubject::Package => {
                parsed.package = select_larger_package(parsed.package, axes::to_package_size(&statement))
            }
            DimensionSubject::Part => chaise_depth = chaise_depth.max(axes::find_chaise_depth(&statement, item)),
            DimensionSubject::Whole | DimensionSubject::Unmarked => {
                parsed.claims.extend(to_size_candidate(statement, item))
            }
        }
    }
    parsed.claims.iter_mut().for_each(|claim| claim.size = axes::apply_chaise_depth(claim.size, chaise_depth, item));
    parsed
}

fn to_size_candidate(statement: SizeStatement, item: ItemContext) -> Option<SizeCandidate> {
    let size = axes::resolve_size(&statement, item)?;
    let has_axis_labels = statement.dimensions.iter().any(|dimension| dimension.axis.is_some());
    let SizeStatement { subject, is_metric, evidence, caption, label, .. } = statement;
    let is_explicit = subject == DimensionSubject::Whole;
    Some(SizeCandidate { size, evidence, caption, is_explicit, label, has_axis_labels, is_metric })
}

pub fn select_larger_package(a: Option<Size>, b: Option<Size>) -> Option<Size> {
    a.into_iter().chain(b).max_by_key(|size| size.width)
}

/// Whether `a` and `b` differ by at most `ROUNDING_TOLERANCE_MM`.
pub fn is_same_length(a: Mm, b: Mm) -> bool {
    (a - b).abs() <= ROUNDING_TOLERANCE_MM
}

/// Whether `a` and `b` are equal, within rounding, in every dimension that both state.
pub fn are_sizes_consistent(a: ListedSize, b: ListedSize) -> bool {
    a.to_array().into_iter().zip(b.to_array()).all(|(a, b)| a.zip(b).is_none_or(|(a, b)| is_same_length(a, b)))
}

/// Merges `claims` into one size. Returns `Ok(None)` if there are none.
pub fn merge_size_candidates<'a>(
    claims: impl IntoIterator<Item = &'a SizeCandidate>,
) -> Result<Option<SizeCandidate>, SizeConflict> {
    let count_dimensions = SizeCandidate::count_dimensions;
    let mut claims: Vec<&SizeCandidate> = claims.into_iter().collect();
    // An explicit size takes precedence over dimensions mentioned in prose.
    if claims.iter().any(|claim| claim.is_explicit && count_dimensions(claim) >= 2) {
        claims.retain(|claim| claim.is_explicit || count_dimensions(claim) == 3);
    }
    if claims.iter().any(|claim| count_dimensions(claim) == 3) {
        claims.retain(|claim| claim.is_explicit || count_dimensions(claim) > 1);
    }
    claims.sort_by_key(|claim| (3 - count_dimensions(claim), !claim.is_metric));
    let Some((first, rest)) = claims.split_first() else { return Ok(None) };
    let mut merged = (*first).clone();
    for claim in rest {
        if !are_sizes_consistent(merged.size, claim.size) {
            return Err(SizeConflict(format!("{} / {}", merged.evidence, claim.evidence)));
        }
        if merged.size.with_fallback(claim.size) != merged.size {
            merged.size = merged.size.with_fallback(claim.size);
            merged.evidence = format!("{}; {}", merged.evidence, claim.evidence);
        }
    }
    Ok(Some(merged))
}

/// The length in an option value such as "120 cm", if it has exactly one.
pub fn parse_single_length(text: &str) -> Option<Mm> {
    match parse_statements(text, Kind::Other).as_slice() {
        [SizeStatement { dimensions, .. }] if dimensions.len() == 1 => Some(dimensions[0].min_mm.round() as Mm),
        _ => None,
    }
}

/// The package with these three `sides`, which are numbers in `unit` unless they state their own.
pub(crate) fn parse_package(sides: [&str; 3], unit: &str) -> Option<Size> {
    axes::to_package_size(parse_statements(&format!("{} {unit}", sides.join(" x ")), Kind::Other).first()?)
}

/// Whether a column's `heading` names a size or an axis.
pub(crate) fn is_size_heading(heading: &str) -> bool {
    is_axis_heading(heading)
        || tokens::tokenize_line(heading).iter().any(|token| token.kind == tokens::SizeTokenKind::SizeKeyword)
}

/// Whether a table's heading names an axis.
pub(super) fn is_axis_heading(heading: &str) -> bool {
    tokens::tokenize_line(heading)
        .iter()
        .any(|token| matches!(token.kind, tokens::SizeTokenKind::Axis(_) | tokens::SizeTokenKind::Legend(_)))
}
