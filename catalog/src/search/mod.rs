//! Searches products by words, kind, price, color and size.

mod catalog;
mod index;
mod store_catalog;

pub use alcove_protocol::tools::shop::SortOrder;
use alcove_scene::{Kind, Mm};
use alcove_shapes::palette::Palette;
pub use catalog::{Catalog, PRIVATE_STORE_PREFIX, StoreInfo, StoreOrigin, is_private_store_id};
pub use store_catalog::StoreCatalog;
use store_catalog::VariantColumns;

use crate::{
    listing::{HueCategory, contains_any_word, find_hue, parse_query_kinds},
    product::{ListedSize, Product, ProductVariant},
    text::fold_text,
};

const MAX_QUERY_WORDS: usize = 24;
/// The low bits of a sort key, which hold the position of its match in the catalog's order.
const POSITION_BITS: u32 = u32::BITS;
const STOP_WORDS: &[&str] = &["a", "an", "and", "for", "in", "of", "or", "the", "to", "with"];

/// Tests whether a variant fits at the requested location.
pub type FitPredicate<'a> = &'a dyn Fn(&Product, &ProductVariant) -> bool;

/// Search criteria. The default query matches everything.
#[derive(Clone, Default)]
pub struct SearchQuery<'a> {
    pub words: &'a str,
    pub kinds: Vec<Kind>,
    pub store: Option<&'a str>,
    /// Thousandths of the product's own currency.
    pub min_price: Option<i64>,
    pub max_price: Option<i64>,
    pub currency: Option<&'a str>,
    pub color: Option<&'a str>,
    pub style: Option<&'a Palette>,
    /// Results are ranked by their difference from this size.
    pub target_size: ListedSize,
    /// The maximum of each dimension that is given.
    pub max_size: ListedSize,
    /// Never called for a variant of unknown size, which is excluded.
    pub fits: Option<FitPredicate<'a>>,
    /// The id of the product being replaced. Unless a color is requested, it ranks last at its current size.
    pub replaced_product: Option<&'a str>,
    pub order: SortOrder,
}

/// A search result: a product and its best-matching variant.
#[derive(Clone, Copy, Debug)]
pub struct SearchMatch<'a> {
    pub product: &'a Product,
    pub variant: &'a ProductVariant,
}

/// The largest difference over the dimensions that `requested` gives, or `None` if `size` lacks one of them.
pub fn compute_max_size_difference(size: ListedSize, requested: ListedSize) -> Option<Mm> {
    let mut max_difference = 0;
    for (dimension, requested) in size.to_array().into_iter().zip(requested.to_array()) {
        if let Some(requested) = requested {
            max_difference = max_difference.max((dimension? - requested).abs());
        }
    }
    Some(max_difference)
}

/// A requested color.
struct ColorFilter {
    word: String,
    hue: Option<HueCategory>,
}

impl ColorFilter {
    /// 0 for a variant with this color name, 1 for one of the same hue, and 2 for any other.
    fn compute_distance(&self, (name, hue): &(String, Option<HueCategory>)) -> u8 {
        if name.contains(&self.word) { 0 } else { 2 - u8::from(hue.is_some() && *hue == self.hue) }
    }
}

impl SearchQuery<'_> {
    fn has_variant_filter(&self) -> bool {
        self.min_price.or(self.max_price).is_some()
            || self.currency.is_some()
            || !self.max_size.is_empty()
            || self.fits.is_some()
    }

    fn accepts_variant(&self, product: &Product, variant: &ProductVariant) -> bool {
        let price = variant.price.as_ref();
        let is_within_limit =
            |(dimension, max): (Option<Mm>, Option<Mm>)| max.is_none() || dimension.is_some() && dimension <= max;
        self.min_price.is_none_or(|min| price.is_some_and(|price| price.thousandths >= min))
            && self.max_price.is_none_or(|max| price.is_some_and(|price| price.thousandths <= max))
            && self.currency.is_none_or(|code| {
                price.and_then(|price| price.currency.get_code()).is_some_and(|own| own.eq_ignore_ascii_case(code))
            })
            && variant.size.to_array().into_iter().zip(self.max_size.to_array()).all(is_within_limit)
            && self.fits.is_none_or(|fits| variant.size.has_fit_dimensions(product.kind) && fits(product, variant))
    }
}

/// A query's words, classified into kinds, a color and free words.
struct SearchTerms<'a> {
    all_words: Vec<&'a str>,
    free_words: Vec<&'a str>,
    kinds: Vec<Kind>,
    color: Option<ColorFilter>,
    /// True for the `color` filter. A color among the words is optional, because "Sand" may be a product name.
    is_color_required: bool,
    /// Whether `SearchQuery::accepts_variant` can be false.
    has_variant_filter: bool,
}

/// How well one product matches the query's words.
#[derive(Clone, Copy, Default)]
struct RelevanceScore {
    matched_word_count: u8,
    weight: u16,
}

impl<'a> SearchTerms<'a> {
    fn from_query(query: &SearchQuery, folded: &'a str) -> Self {
        let all: Vec<&str> = folded
            .split(' ')
            .filter(|word| !word.is_empty() && !STOP_WORDS.contains(word))
            .take(MAX_QUERY_WORDS)
            .collect();
        let kinds = if query.kinds.is_empty() { parse_query_kinds(folded) } else { query.kinds.clone() };
        let color_word = all.iter().copied().find(|word| query.color.is_none() && find_hue(word).is_some());
        let color = query.color.or(color_word).map(fold_text).map(|word| ColorFilter { hue: find_hue(&word), word });
        let is_kind_word = |word: &str| {
            let in_label = |kind: &Kind| contains_any_word(&fold_text(kind.get_label()), word);
            kinds.iter().any(in_label) || parse_query_kinds(word).iter().any(|kind| kinds.contains(kind))
        };
        let rest = all.iter().copied().filter(|word| Some(*word) != color_word && !is_kind_word(word)).collect();
        let (is_color_required, has_variant_filter) = (query.color.is_some(), query.has_variant_filter());
        Self { all_words: all, free_words: rest, kinds, color, is_color_required, has_variant_filter }
    }

    fn get_optional_color(&self) -> Option<&ColorFilter> {
        self.color.as_ref().filter(|_| !self.is_color_required)
    }

    /// The relevance of each of the products of `store`. A query with no words does not build the index.
    fn score_products(&self, store: &StoreCatalog) -> Vec<RelevanceScore> {
        if self.all_words.is_empty() {
            return vec![RelevanceScore::default(); store.products().len()];
        }
        let (index, color) = (store.get_search_index(), self.get_optional_color());
        let (rest, all) = (index.score_words(&self.free_words), index.score_words(&self.all_words));
        let named = index.score_words(color.map(|color| color.word.as_str()).as_slice());
        let relevance = |product_index: usize| {
            let has_color = |color: &ColorFilter| {
                named[product_index].0 > 0
                    || index.variant_appearances[product_index]
                        .iter()
                        .any(|appearance| color.compute_distance(appearance) < 2)
            };
            RelevanceScore {
                matched_word_count: rest[product_index].0 + u8::from(color.is_some_and(has_color)),
                weight: all[product_index].1,
            }
        };
        (0..rest.len()).map(relevance).collect()
    }

    /// The index of the accepted variant that is closest in color and then in size, with its size difference in mm.
    fn find_best_variant(&self, query: &SearchQuery, candidate: &SearchCandidate) -> Option<(Mm, usize)> {
        let SearchCandidate { store, product, product_index, variants, .. } = *candidate;
        let mut best: Option<((u8, Mm, bool), usize)> = None;
        for (index, variant) in variants.iter().enumerate() {
            let color = self.color.as_ref().map_or(0, |color| {
                color.compute_distance(&store.get_search_index().variant_appearances[product_index][index])
            });
            let difference = compute_max_size_difference(variant.size, query.target_size).unwrap_or(Mm::MAX);
            let rank = (color, difference, !variant.is_available);
            if (color < 2 || !self.is_color_required)
                && best.is_none_or(|(best, _)| rank < best)
                && (!self.has_variant_filter || query.accepts_variant(product, &product.variants[index]))
            {
                best = Some((rank, index));
            }
        }
        best.map(|((_, difference, _), index)| (difference, index))
    }

    /// The best variant of `candidate`, and its sort key without the `POSITION_BITS`.
    fn rank_candidate<'s>(
        &self,
        query: &SearchQuery,
        candidate: &SearchCandidate<'s>,
    ) -> Option<(u128, SearchMatch<'s>)> {
        let (difference, index) = self.find_best_variant(query, candidate)?;
        let (product, columns) = (candidate.product, candidate.variants[index]);
        let variant = &product.variants[index];
        let is_replaced = || difference == 0 && self.color.is_none() && query.replaced_product == Some(&product.id);
        let primary_key = match query.order {
            SortOrder::Best => (!is_replaced()).then_some(i64::from(difference)),
            SortOrder::Cheapest => variant.price.as_ref().map(|price| price.thousandths),
            SortOrder::Dearest => variant.price.as_ref().map(|price| -price.thousandths),
            SortOrder::Narrowest => columns.size.width.map(i64::from),
            SortOrder::Widest => columns.size.width.map(|width| -i64::from(width)),
        };
        let kind_rank = self.kinds.iter().position(|kind| *kind == candidate.kind).unwrap_or(0) as u8;
        // One integer sorts several times faster than a tuple. The most significant field comes first.
        let key = u128::from(primary_key.unwrap_or(i64::MAX).abs_diff(i64::MIN)) << 32
            | u128::from(get_availability_rank(candidate, columns)) << 24
            | u128::from(kind_rank) << 16
            | u128::from(u16::MAX - candidate.relevance.weight);
        Some((key, SearchMatch { product, variant }))
    }
}

/// A product of a requested kind and style.
#[derive(Clone, Copy)]
struct SearchCandidate<'s> {
    store: &'s StoreCatalog,
    product: &'s Product,
    product_index: usize,
    kind: Kind,
    variants: &'s [VariantColumns],
    relevance: RelevanceScore,
}

impl Catalog {
    /// The products that match `query`, best first. A word that names a kind or a color is matched as such. Only the
    /// products that match the most words are kept. Price and size limits apply afterward, so an excluded product is
    /// never replaced by a worse match.
    pub fn search<'s>(&'s self, query: &SearchQuery) -> Vec<SearchMatch<'s>> {
        let folded = fold_text(query.words);
        let terms = SearchTerms::from_query(query, &folded);
        let stores = self.iter_stores().filter(|store| query.store.is_none_or(|id| id == store.info.id));
        let has_kind_word = query.kinds.is_empty() && !terms.kinds.is_empty();
        let requires_match = !has_kind_word && (!terms.free_words.is_empty() || terms.get_optional_color().is_some());
        let (mut max_word_count, mut candidates) = (u8::from(requires_match), Vec::new());
        for store in stores {
            let rows = store.products().iter().zip(store.iter_columns()).zip(terms.score_products(store));
            for (product_index, ((product, (kind, variants)), relevance)) in rows.enumerate() {
                if relevance.matched_word_count >= max_word_count
                    && (terms.kinds.is_empty() || terms.kinds.contains(&kind))
                    && query.style.is_none_or(|palette| product.has_style(palette))
                {
                    if relevance.matched_word_count > max_word_count {
                        max_word_count = relevance.matched_word_count;
                        candidates.clear();
                    }
                    candidates.push(SearchCandidate { store, product, product_index, kind, variants, relevance });
                }
            }
        }
        let (mut keys, mut matches) = (Vec::with_capacity(candidates.len()), Vec::with_capacity(candidates.len()));
        for (key, found) in candidates.iter().filter_map(|candidate| terms.rank_candidate(query, candidate)) {
            keys.push(key << POSITION_BITS | matches.len() as u128);
            matches.push(found);
        }
        keys.sort();
        keys.into_iter().map(|key| matches[key as u32 as usize]).collect()
    }
}

/// A sort key: connected stores first, then files, then built-in products, and last anything sold out or of unknown
/// size.
fn get_availability_rank(candidate: &SearchCandidate, variant: VariantColumns) -> u8 {
    match candidate.store.info.origin {
        _ if !variant.is_available || !variant.size.has_fit_dimensions(candidate.kind) => 3,
        StoreOrigin::Shopify { .. } | StoreOrigin::WooCommerce { .. } => 0,
        StoreOrigin::File | StoreOrigin::Feed { .. } | StoreOrigin::Pasted | StoreOrigin::Global => 1,
        StoreOrigin::BuiltIn => 2,
    }
}
