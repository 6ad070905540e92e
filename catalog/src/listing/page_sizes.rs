//! Selects a product's size among all that its page states. A page also gives the sizes of parts, packages and other
//! products, under labels that no vocabulary covers.

use std::ops::RangeInclusive;

use alcove_scene::{Mm, Size};

use super::size::{
    self, ItemContext, SizeCandidate, SizeConflict, SizeLabel, are_sizes_consistent, classify_label,
    merge_size_candidates,
};
use crate::SizeSource;

const MAX_LABEL_BYTES: usize = 40;
/// How much larger than an assembled item its package is, on each axis.
const PACKAGE_MARGIN_MM: RangeInclusive<Mm> = 10..=200;

pub type SourcedSizeCandidate = (SizeSource, Result<Option<SizeCandidate>, SizeConflict>);

/// The sizes in the texts of one page.
#[derive(Default)]
pub struct PageSizes {
    /// The best-supported claims of each text, in the order of the texts.
    claims: Vec<(SizeSource, Vec<SizeCandidate>)>,
    /// Every claim, those with a label such as "Queen" included.
    pub all_claims: Vec<SizeCandidate>,
    pub package: Option<(SizeSource, Size)>,
}

fn has_digit(line: &str) -> bool {
    line.bytes().any(|byte| byte.is_ascii_digit())
}

/// `text` without the values whose label names something else than the item, as in "Canopy: 5 in round".
fn remove_unknown_subjects(text: &str, item: ItemContext) -> String {
    let is_unknown = |label: &str| {
        label.len() <= MAX_LABEL_BYTES && !has_digit(label) && classify_label(label, item) == SizeLabel::Unknown
    };
    let mut previous = "";
    let lines = text.lines().filter(|line| {
        let own_label = line.split_once(':').map(|(label, _)| label);
        let above = std::mem::replace(&mut previous, line);
        let is_bare_value = line.starts_with(|first: char| first.is_ascii_digit()) && !above.is_empty();
        !has_digit(line) || !own_label.or(is_bare_value.then_some(above)).is_some_and(is_unknown)
    });
    lines.collect::<Vec<_>>().join("\n")
}

fn is_lone_range(claim: &SizeCandidate) -> bool {
    let after_first_digit = claim.evidence.trim_start_matches(|character: char| !character.is_ascii_digit());
    claim.count_dimensions() == 1
        && after_first_digit.split_once(['-', '–']).is_some_and(|(_, rest)| has_digit(rest) && !rest.contains('/'))
}

/// Whether `outer` has no axis labels and just encloses `inner`, which has them. Shop software prints a shipping size so.
fn is_package_of(outer: &SizeCandidate, inner: &SizeCandidate) -> bool {
    let mut sides = outer.size.to_array().into_iter().zip(inner.size.to_array());
    inner.has_axis_labels
        && !outer.has_axis_labels
        && sides.all(|(outer, inner)| outer.zip(inner).is_some_and(|(a, b)| PACKAGE_MARGIN_MM.contains(&(a - b))))
}

/// Keeps the claims with the most dimensions, and of those the ones whose label says most clearly that they are the item's.
fn retain_best_claims(claims: &mut Vec<SizeCandidate>, item: ItemContext) {
    // A lone figure in prose, as in "a 6 ft cord", needs a label before it.
    claims.retain(|claim| match claim.count_dimensions() {
        3 => true,
        2 => claim.is_explicit || claim.has_axis_labels,
        _ => claim.is_explicit || claim.evidence.starts_with(char::is_alphabetic),
    });
    // A range beside an exact figure, as in "Height 40 - 50 cm", is a search filter's or an adjustment's.
    let exact_sizes: Vec<_> = claims.iter().filter(|claim| !is_lone_range(claim)).map(|claim| claim.size).collect();
    claims.retain(|claim| {
        !is_lone_range(claim) || exact_sizes.iter().all(|exact| exact.with_fallback(claim.size) != *exact)
    });
    let all_claims = claims.clone();
    claims.retain(|claim| !all_claims.iter().any(|inner| is_package_of(claim, inner)));
    let get_rank = |claim: &SizeCandidate| (claim.count_dimensions() >= 2, classify_label(&claim.label, item));
    let Some(best) = claims.iter().map(get_rank).max() else { return };
    let (mut kept, others): (Vec<_>, Vec<_>) = claims.drain(..).partition(|claim| get_rank(claim) == best);
    if kept.iter().any(|claim| claim.count_dimensions() == 3) {
        kept.retain(|claim| claim.count_dimensions() == 3);
    }
    // A height may stand apart from the width and the depth.
    let completes = |other: &SizeCandidate| {
        classify_label(&other.label, item) >= SizeLabel::Plain
            && kept.iter().all(|claim| claim.count_dimensions() < 3 && are_sizes_consistent(claim.size, other.size))
    };
    let completing: Vec<SizeCandidate> = others.into_iter().filter(completes).collect();
    let is_unanimous = merge_size_candidates(&completing).is_ok();
    *claims = kept.into_iter().chain(completing.into_iter().filter(|_| is_unanimous)).collect();
}

impl PageSizes {
    pub fn from_texts(texts: &[(SizeSource, String)], item: ItemContext) -> Self {
        let mut sizes = Self::default();
        for (source, text) in texts {
            let (all, known) =
                (size::parse_sizes(text, item), size::parse_sizes(&remove_unknown_subjects(text, item), item));
            let mut claims = known.claims;
            if claims.iter().all(|claim| claim.count_dimensions() < 2) {
                claims.extend(all.claims.iter().filter(|claim| claim.count_dimensions() == 3).cloned());
            }
            retain_best_claims(&mut claims, item);
            sizes.package = sizes.package.or(all.package.map(|package| (*source, package)));
            sizes.all_claims.extend(all.claims);
            sizes.claims.push((*source, claims));
        }
        sizes
    }

    /// The size from the first text that states one, completed from those that agree with it. If that text states several,
    /// a later text or `title` must pick one of them.
    pub fn resolve_size(&self, title: &[SizeCandidate]) -> SourcedSizeCandidate {
        let mut stated: Vec<(SizeSource, &[SizeCandidate])> =
            self.claims.iter().map(|(source, claims)| (*source, claims.as_slice())).collect();
        stated.push((SizeSource::Title, title));
        stated.retain(|(_, claims)| !claims.is_empty());
        stated.sort_by_key(|(_, claims)| claims.iter().all(|claim| claim.count_dimensions() < 2));
        let Some(((source, claims), later)) = stated.split_first() else { return (SizeSource::Unknown, Ok(None)) };
        let later: Vec<SizeCandidate> =
            later.iter().filter_map(|(_, claims)| merge_size_candidates(*claims).ok()?).collect();
        let select_confirmed = |other: &SizeCandidate| {
            let agrees = |claim: &&SizeCandidate| {
                claim.size.width.and(other.size.width).is_some() && are_sizes_consistent(claim.size, other.size)
            };
            merge_size_candidates(claims.iter().filter(agrees)).ok()?
        };
        let merged = merge_size_candidates(*claims)
            .or_else(|conflict| later.iter().find_map(select_confirmed).map(Some).ok_or(conflict));
        let complete_claim = |mut claim: SizeCandidate| {
            for other in later.iter().filter(|other| other.count_dimensions() >= 2 || other.is_explicit) {
                if are_sizes_consistent(claim.size, other.size) && claim.size.with_fallback(other.size) != claim.size {
                    claim.size = claim.size.with_fallback(other.size);
                    claim.evidence = format!("{}; {}", claim.evidence, other.evidence);
                }
            }
            claim
        };
        (*source, merged.map(|claim| claim.map(complete_claim)))
    }
}
