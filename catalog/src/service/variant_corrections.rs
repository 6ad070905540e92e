//! A user's corrections to a product's list of variants.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use crate::{
    error::ShopError,
    listing::{find_color_word, parse_colorway},
    product::{Product, ProductField, ProductVariant, ValueSource},
    text::fold_text,
};

const MAX_ADDED_VARIANTS: usize = 100;

/// A change to one variant. Each string is a variant's name.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum VariantChange<'a> {
    /// Adds a variant that starts as a copy of this one.
    Add(&'a str),
    Rename(&'a str),
    Remove,
}

#[derive(Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct VariantCorrections {
    #[serde(rename = "added")]
    added_variants: Vec<ProductVariant>,
    /// By variant id.
    titles: BTreeMap<String, String>,
    removed_ids: BTreeSet<String>,
}

impl VariantCorrections {
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    pub fn added_variants(&self) -> &[ProductVariant] {
        &self.added_variants
    }

    /// Records `change` to `variant` of the corrected `product`. Returns the id of an added variant.
    pub fn record_change(
        &mut self,
        product: &Product,
        variant: &ProductVariant,
        change: VariantChange,
    ) -> Result<Option<String>, ShopError> {
        let (name, parameter) = match change {
            VariantChange::Remove if product.variants.len() == 1 => {
                let detail = "`remove_variant` cannot remove a product's only variant.";
                return Err(ShopError::from_invalid_input(detail, "Rename it.").with_parameter("remove_variant"));
            }
            VariantChange::Remove => {
                self.removed_ids.insert(variant.id.clone());
                return Ok(None);
            }
            VariantChange::Add(name) => (name, "add_variant"),
            VariantChange::Rename(name) => (name, "variant_name"),
        };
        let (title, is_addition) = (name.trim().replace(char::is_control, " "), change == VariantChange::Add(name));
        let has_title = |other: &ProductVariant| {
            (is_addition || other.id != variant.id) && fold_text(&other.title) == fold_text(&title)
        };
        let problem = if title.is_empty() {
            Some(format!("`{parameter}` is blank."))
        } else if product.variants.iter().any(has_title) {
            Some(format!("The product already has a variant named \"{title}\"."))
        } else {
            (is_addition && self.added_variants.len() == MAX_ADDED_VARIANTS)
                .then(|| format!("A product may have at most {MAX_ADDED_VARIANTS} added variants."))
        };
        if let Some(detail) = problem {
            let suggestion = "Give a new name, or correct an existing variant.";
            return Err(ShopError::from_invalid_input(detail, suggestion).with_parameter(parameter));
        }
        if !is_addition {
            self.titles.insert(variant.id.clone(), title);
            return Ok(None);
        }
        // A removed variant stays in `added_variants`, so no id is used twice.
        let id = format!("added-{}", self.added_variants.len() + 1);
        self.added_variants.push(ProductVariant { id: id.clone(), sku: None, available: true, ..variant.clone() });
        self.titles.insert(id.clone(), title);
        Ok(Some(id))
    }

    pub fn apply_to(&self, product: &mut Product) {
        if self.is_empty() {
            return;
        }
        product.variants.extend(self.added_variants.iter().cloned());
        // A later import may have dropped every variant that was to remain.
        if product.variants.iter().any(|variant| !self.removed_ids.contains(&variant.id)) {
            product.variants.retain(|variant| !self.removed_ids.contains(&variant.id));
        }
        for variant in &mut product.variants {
            variant.sources.insert(ProductField::Variants, ValueSource::Person);
            let Some(title) = self.titles.get(&variant.id) else { continue };
            variant.title.clone_from(title);
            if find_color_word(title).is_some() {
                variant.colorway = parse_colorway(title, &product.title, product.kind);
            }
        }
    }
}
