//! The inverted index of one store's products.

use std::{
    collections::{BTreeMap, HashMap},
    ops::Bound,
};

use crate::{
    listing::HueCategory,
    product::{Product, ProductVariant},
    text::fold_text,
};

const TITLE_WEIGHT: u8 = 4;
const BODY_WEIGHT: u8 = 1;

/// Maps each folded word to the indices of the products that contain it, each with a weight.
#[derive(Debug)]
pub(crate) struct InvertedIndex {
    postings: BTreeMap<String, Vec<(u32, u8)>>,
    /// For each product, each variant's folded name and its hue.
    pub variant_appearances: Vec<Vec<(String, Option<HueCategory>)>>,
}

impl InvertedIndex {
    pub fn from_products(products: &[Product]) -> Self {
        let mut postings: HashMap<String, Vec<(u32, u8)>> = HashMap::new();
        let mut appearances = Vec::with_capacity(products.len());
        for (product_index, product) in (0..).zip(products) {
            let describe_appearance = |variant: &ProductVariant| {
                (
                    fold_text(&format!("{} {}", variant.title, variant.colorway.name)),
                    HueCategory::from_colorway(&variant.colorway),
                )
            };
            let variants: Vec<_> = product.variants.iter().map(describe_appearance).collect();
            let (title, description) = (fold_text(&product.title), fold_text(&product.description));
            let names = variants.iter().map(|(name, _)| (name, BODY_WEIGHT));
            for (text, weight) in [(&title, TITLE_WEIGHT), (&description, BODY_WEIGHT)].into_iter().chain(names) {
                for word in text.split(' ') {
                    match postings.get_mut(word) {
                        Some(list) if list.last().is_some_and(|(last, _)| *last == product_index) => {}
                        Some(list) => list.push((product_index, weight)),
                        None => drop(postings.insert(word.into(), vec![(product_index, weight)])),
                    }
                }
            }
            appearances.push(variants);
        }
        Self { postings: postings.into_iter().collect(), variant_appearances: appearances }
    }

    /// For each product, how many of `words` it matches and the sum of their weights. A word matches by prefix, and a
    /// number exactly.
    pub fn score_words(&self, words: &[&str]) -> Vec<(u8, u16)> {
        let mut scores = vec![(0, 0); self.variant_appearances.len()];
        let mut weights = vec![0; self.variant_appearances.len()];
        for word in words {
            let stem = word.strip_suffix('s').filter(|stem| stem.len() > 2).unwrap_or(word);
            let is_exact = stem.starts_with(|character: char| character.is_ascii_digit());
            let entries = self.postings.range::<str, _>((Bound::Included(stem), Bound::Unbounded));
            for (_, list) in
                entries.take_while(|(known, _)| if is_exact { *known == stem } else { known.starts_with(stem) })
            {
                for &(product_index, weight) in list {
                    weights[product_index as usize] = weight.max(weights[product_index as usize]);
                }
            }
            for (score, weight) in scores.iter_mut().zip(&mut weights) {
                *score = (score.0 + u8::from(*weight > 0), score.1 + u16::from(*weight));
                *weight = 0;
            }
        }
        scores
    }
}
