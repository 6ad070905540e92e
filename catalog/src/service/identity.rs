//! Stable ids for the products and variants of an imported file, which has no ids of its own.
//!
//! Homes and corrections refer to a variant by id, so an id must never come to mean another variant. Each import is
//! matched against everything that the catalog has ever held, and an id that leaves the file is never reused.

use std::collections::{HashMap, HashSet};

use alcove_scene::Money;
use serde::{Deserialize, Serialize};

use crate::{
    listing::truncate_with_ellipsis,
    product::{ListedSize, Product, ProductVariant},
    text::fold_text,
};

const MAX_ID_STEM_LENGTH: usize = 48;

/// What identifies a product across imports.
#[derive(Serialize, Deserialize)]
pub(super) struct ProductIdentity {
    id: String,
    title: String,
    description: String,
    variants: Vec<VariantIdentity>,
}

#[derive(Serialize, Deserialize)]
struct VariantIdentity {
    id: String,
    sku: Option<String>,
    title: String,
    size: ListedSize,
    price: Option<Money>,
}

impl From<&Product> for ProductIdentity {
    fn from(product: &Product) -> Self {
        let Product { id, title, description, variants, .. } = product;
        let variants = variants.iter().map(VariantIdentity::from).collect();
        Self { id: id.clone(), title: title.clone(), description: description.clone(), variants }
    }
}

impl From<&ProductVariant> for VariantIdentity {
    fn from(variant: &ProductVariant) -> Self {
        let ProductVariant { id, sku, title, size, price, .. } = variant;
        Self { id: id.clone(), sku: sku.clone(), title: title.clone(), size: *size, price: price.clone() }
    }
}

/// Extracts one key by which records are matched, or `None` if the record lacks it.
type MatchKeyExtractor<T> = fn(&T) -> Option<String>;

/// In order of precedence.
const VARIANT_KEYS: &[MatchKeyExtractor<VariantIdentity>] = &[
    |variant| variant.sku.as_ref().map(|sku| sku.to_lowercase()),
    |variant| Some(variant.title.clone()),
    |variant| Some(normalize_options(&variant.title)),
    |variant| Some(format!("{} {:?}", variant.title, variant.size)),
    |variant| Some(format!("{} {:?} {:?}", variant.title, variant.size, variant.price)),
];

/// For products with no handle, in order of precedence.
const PRODUCT_KEYS: &[MatchKeyExtractor<ProductIdentity>] = &[
    |product| product.variants.first()?.sku.as_ref().map(|sku| sku.to_lowercase()),
    |product| Some(fold_text(&product.title)),
    |product| Some(format!("{} {:?}", product.title, product.variants.first()?.size)),
    |product| Some(format!("{} {}", product.title, product.description)),
    |product| {
        let VariantIdentity { title, size, price, .. } = product.variants.first()?;
        Some(format!("{} {} {title} {size:?} {price:?}", product.title, product.description))
    },
];

/// A variant's option values, independent of their order, case and spacing.
fn normalize_options(title: &str) -> String {
    let mut values: Vec<String> = title.split(" / ").map(|value| fold_text(value).replace(' ', "")).collect();
    values.sort();
    values.join("/")
}

/// For each of `current`, the index of the same record in `previous`. A key counts only if it is unique on both sides.
/// Records that are alike in the last key, which covers everything, are paired in order.
fn match_records<T>(previous: &[&T], current: &[&T], keys: &[MatchKeyExtractor<T>]) -> Vec<Option<usize>> {
    let (mut matches, mut is_matched) = (vec![None; current.len()], vec![false; previous.len()]);
    for (rank, get_key) in keys.iter().enumerate() {
        if previous.is_empty() || matches.iter().all(Option::is_some) {
            break;
        }
        let mut groups: HashMap<String, [Vec<usize>; 2]> = HashMap::new();
        for (side, records) in [previous, current].into_iter().enumerate() {
            for (index, key) in records.iter().enumerate().filter_map(|(index, record)| Some((index, get_key(record)?)))
            {
                groups.entry(key).or_default()[side].push(index);
            }
        }
        let is_decisive = |group: &[Vec<usize>; 2]| rank + 1 == keys.len() || group.iter().all(|side| side.len() == 1);
        for [previous_indices, current_indices] in groups.into_values().filter(is_decisive) {
            for (previous_index, current_index) in previous_indices.into_iter().zip(current_indices) {
                if matches[current_index].is_none() && !is_matched[previous_index] {
                    (matches[current_index], is_matched[previous_index]) = (Some(previous_index), true);
                }
            }
        }
    }
    matches
}

/// The set of ids in use, from which new ones are allocated.
#[derive(Default)]
struct IdAllocator {
    used_ids: HashSet<String>,
    /// The last number appended to each stem.
    suffixes: HashMap<String, usize>,
}

impl IdAllocator {
    fn from_ids(ids: impl Iterator<Item = String>) -> Self {
        Self { used_ids: ids.collect(), ..Self::default() }
    }

    fn allocate_id(&mut self, stem: &str) -> String {
        let mut id = stem.to_owned();
        while !self.used_ids.insert(id.clone()) {
            let suffix = self.suffixes.entry(stem.into()).or_insert(1);
            *suffix += 1;
            id = format!("{stem}-{suffix}");
        }
        id
    }
}

/// Gives `products` and their variants the ids that they had before, and new ids to the rest.
///
/// `has_generated_handle` is parallel to `products`. `stored` is the previous import, and `retired` is what earlier
/// calls returned: the identities that are no longer in the file.
pub(super) fn assign_ids(
    products: &mut [Product],
    has_generated_handle: &[bool],
    stored: &[Product],
    retired: Vec<ProductIdentity>,
) -> Vec<ProductIdentity> {
    let mut known: Vec<ProductIdentity> = stored.iter().map(ProductIdentity::from).collect();
    let mut index_by_id: HashMap<String, usize> = stored.iter().map(|product| product.id.clone()).zip(0..).collect();
    for identity in retired {
        match index_by_id.get(&identity.id) {
            Some(index) => known[*index].variants.extend(identity.variants),
            None => {
                index_by_id.insert(identity.id.clone(), known.len());
                known.push(identity);
            }
        }
    }
    assign_product_ids(products, has_generated_handle, &known);
    for product in products {
        match index_by_id.get(&product.id) {
            Some(index) => assign_variant_ids(&mut product.variants, &mut known[*index].variants),
            None => assign_variant_ids(&mut product.variants, &mut Vec::new()),
        }
    }
    known.retain(|identity| !identity.variants.is_empty());
    known
}

fn assign_product_ids(products: &mut [Product], has_generated_handle: &[bool], known: &[ProductIdentity]) {
    let (generated, explicit): (Vec<_>, Vec<_>) =
        products.iter_mut().zip(has_generated_handle).partition(|(_, is_generated)| **is_generated);
    let explicit_ids: HashSet<String> = explicit.iter().map(|(product, _)| product.id.clone()).collect();
    let previous: Vec<&ProductIdentity> =
        known.iter().filter(|identity| !explicit_ids.contains(&identity.id)).collect();
    let current: Vec<ProductIdentity> =
        generated.iter().map(|(product, _)| ProductIdentity::from(&**product)).collect();
    let matches = match_records(&previous, &Vec::from_iter(&current), PRODUCT_KEYS);
    let mut allocator = IdAllocator::from_ids(known.iter().map(|identity| identity.id.clone()).chain(explicit_ids));
    for ((product, _), matched) in generated.into_iter().zip(matches) {
        product.id = matched.map_or_else(|| allocator.allocate_id(&product.id), |index| previous[index].id.clone());
    }
}

/// Sets the ids of `variants`, and leaves in `known` only the identities that none of them matched.
fn assign_variant_ids(variants: &mut [ProductVariant], known: &mut Vec<VariantIdentity>) {
    let current: Vec<VariantIdentity> = variants.iter().map(VariantIdentity::from).collect();
    let matches = match_records(&Vec::from_iter(&*known), &Vec::from_iter(&current), VARIANT_KEYS);
    let mut allocator = IdAllocator::from_ids(known.iter().map(|identity| identity.id.clone()));
    let is_only_variant = variants.len() == 1;
    for (variant, matched) in variants.iter_mut().zip(&matches) {
        variant.id = match matched {
            Some(index) => known[*index].id.clone(),
            None => allocator.allocate_id(&derive_id_stem(variant, is_only_variant)),
        };
    }
    let matched_indices: HashSet<usize> = matches.into_iter().flatten().collect();
    let mut indices = 0..;
    known.retain(|_| indices.next().is_some_and(|index| !matched_indices.contains(&index)));
}

/// An id that depends on the variant and not on its row, so that another installation derives the same one.
fn derive_id_stem(variant: &ProductVariant, is_only_variant: bool) -> String {
    let stem = match &variant.sku {
        Some(sku) => format!("sku {sku}"),
        None if !variant.title.is_empty() => format!("option {}", variant.title),
        None if is_only_variant => "default".into(),
        None => format!("size {:?}", variant.size.to_array().map(Option::unwrap_or_default)),
    };
    fold_text(&truncate_with_ellipsis(&stem, MAX_ID_STEM_LENGTH)).replace(' ', "-")
}
