//! Classifies the label in front of a size.

use super::{ItemContext, line::TokenizedLine, tokens::SizeTokenKind, vocabulary::DimensionSubject};
use crate::{
    listing::{contains_any_word, kind::parse_kind},
    text::fold_text,
};

/// Folded words of a heading or a label that name no part of an item.
const NEUTRAL_WORDS: &str = "specification specifications specs spec description features overview general approximate \
    actual technical key weight weights care materials inches fixture frame body unit full standard beschreibung \
    technische daten descripcion caracteristicas especificaciones descricao especificacoes tecnicas ficha tecnica \
    caracteristiques specificaties beschrijving";

/// What a label says about the size after it, in increasing order of confidence that the size is the whole item's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum SizeLabel {
    /// Only words that the vocabulary lacks, such as "Canopy" or "Queen".
    Unknown,
    /// An unknown word beside a known one, such as "Canopy size", or the name of a part.
    Qualified,
    /// No label, or one such as "Dimensions" or "Width".
    Plain,
    /// Such as "Overall" or "Product size".
    Whole,
}

pub fn classify_label(label: &str, item: ItemContext) -> SizeLabel {
    let line = TokenizedLine::new(label, item.kind);
    let names_item = parse_kind(label) == Some(item.kind) && label.split(' ').count() <= 3;
    let (mut has_unknown, mut has_known, mut is_whole) = (false, false, false);
    for (index, token) in line.tokens.iter().enumerate() {
        match token.kind {
            SizeTokenKind::Word => {
                let word = fold_text(line.get_token_text(index));
                has_unknown |=
                    !(names_item || contains_any_word(&word, NEUTRAL_WORDS) || contains_any_word(&word, item.name));
            }
            SizeTokenKind::Subject(DimensionSubject::Whole) => (is_whole, has_known) = (true, true),
            SizeTokenKind::Subject(_) | SizeTokenKind::Shipping => (has_unknown, has_known) = (true, true),
            SizeTokenKind::SizeKeyword | SizeTokenKind::Axis(_) | SizeTokenKind::Legend(_) => has_known = true,
            _ => {}
        }
    }
    match (has_unknown, has_known) {
        (true, false) => SizeLabel::Unknown,
        (true, true) => SizeLabel::Qualified,
        (false, _) if is_whole => SizeLabel::Whole,
        (false, _) => SizeLabel::Plain,
    }
}
