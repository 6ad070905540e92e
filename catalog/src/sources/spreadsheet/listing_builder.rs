//! Accumulates one product's rows into a listing.

use std::collections::HashMap;

use csv::StringRecord;

use super::columns::{ColumnKind, ColumnLayout, MAX_NAME_LENGTH};
use crate::{
    listing::{DEFAULT_OPTION_VALUE, ListingField, ListingVariant, ProductListing, truncate_with_ellipsis},
    product::ModelFile,
    text::fold_text,
};

const OPTION_COUNT: u8 = 3;

pub(super) struct ListingBuilder {
    pub listing: ProductListing,
    option_names: [String; OPTION_COUNT as usize],
    /// False for a draft or archived product.
    is_active: bool,
}

impl ListingBuilder {
    pub fn new(handle: String, has_generated_handle: bool) -> Self {
        let listing = ProductListing { handle, has_generated_handle, ..ProductListing::default() };
        Self { listing, option_names: Default::default(), is_active: true }
    }

    /// Whether a `row` with this product's title and no handle is another of its variants, and not another product:
    /// it has option values that are new, and no description of its own.
    pub fn is_continued_by(&self, columns: &ColumnLayout, row: &StringRecord) -> bool {
        let values = (0..OPTION_COUNT).map(|index| columns.get_cell(row, ColumnKind::OptionValue(index)));
        let values: Vec<&str> = values.filter(|value| !["", DEFAULT_OPTION_VALUE].contains(value)).collect();
        let is_repeated = |variant: &ListingVariant| variant.options.iter().map(|option| &option.value).eq(&values);
        !values.is_empty()
            && !self.listing.variants.iter().any(is_repeated)
            && ["", &self.listing.description_html].contains(&columns.get_cell(row, ColumnKind::Body))
    }

    /// Adds `row`, and returns the index of the variant that it defines, if it defines one.
    pub fn add_row(&mut self, columns: &ColumnLayout, row: &StringRecord) -> Option<usize> {
        let cell = |column| columns.get_cell(row, column);
        let optional_cell = |column| Some(cell(column)).filter(|cell| !cell.is_empty()).map(str::to_owned);
        let listing = &mut self.listing;
        if listing.title.is_empty() && !cell(ColumnKind::Title).is_empty() {
            (listing.title, listing.description_html) = (cell(ColumnKind::Title).into(), cell(ColumnKind::Body).into());
            listing.categories =
                [ColumnKind::Type, ColumnKind::Category].into_iter().filter_map(optional_cell).collect();
            self.is_active = !matches!(fold_text(cell(ColumnKind::Status)).as_str(), "draft" | "archived");
        }
        listing.photo = listing.photo.take().or_else(|| optional_cell(ColumnKind::Image));
        listing.url = listing.url.take().or_else(|| optional_cell(ColumnKind::Link));
        listing.model =
            listing.model.take().or_else(|| Some(ModelFile { url: optional_cell(ColumnKind::Model)?, bytes: 0 }));
        let is_variant = [ColumnKind::OptionValue(0), ColumnKind::Price, ColumnKind::Sku]
            .iter()
            .any(|column| !cell(*column).is_empty());
        if !is_variant && cell(ColumnKind::Title).is_empty() {
            return None;
        }
        let mut options = Vec::new();
        for (index, name) in (0..).zip(&mut self.option_names) {
            if let Some(own_name) = optional_cell(ColumnKind::OptionName(index)) {
                *name = truncate_with_ellipsis(&own_name, MAX_NAME_LENGTH);
            }
            options.extend(
                optional_cell(ColumnKind::OptionValue(index)).map(|value| ListingField { name: name.clone(), value }),
            );
        }
        if !is_variant && !listing.variants.is_empty() {
            return None;
        }
        let allows_backorder = matches!(fold_text(cell(ColumnKind::Policy)).as_str(), "continue" | "true");
        let stock = columns.get_number_cell(row, ColumnKind::Stock).replace(',', ".").parse::<f64>();
        let is_out_of_stock = stock.is_ok_and(|stock| stock <= 0.0) && !cell(ColumnKind::Tracker).is_empty();
        listing.variants.push(ListingVariant {
            sku: optional_cell(ColumnKind::Sku).map(|sku| truncate_with_ellipsis(&sku, MAX_NAME_LENGTH)),
            options,
            fields: columns.get_fields(row),
            package: columns.get_package(row),
            available: allows_backorder || !is_out_of_stock,
            photo: optional_cell(ColumnKind::VariantImage),
            ..ListingVariant::default()
        });
        Some(listing.variants.len() - 1)
    }

    /// Finishes the listing. A field of the first row becomes the product's unless a later row gives it another value.
    pub fn into_listing(mut self) -> ProductListing {
        let listing = &mut self.listing;
        if listing.title.is_empty() {
            listing.title = listing.handle.replace('-', " ");
        }
        let mut shared_fields = listing.variants.first().map(|variant| variant.fields.clone()).unwrap_or_default();
        let mut shared_values: HashMap<String, String> =
            shared_fields.iter().map(|field| (field.name.clone(), field.value.clone())).collect();
        for field in listing.variants.iter().flat_map(|variant| &variant.fields) {
            if shared_values.get(&field.name).is_some_and(|value| *value != field.value) {
                shared_values.remove(&field.name);
            }
        }
        shared_fields.retain(|field| shared_values.contains_key(&field.name));
        for variant in &mut listing.variants {
            variant.fields.retain(|field| !shared_values.contains_key(&field.name));
            variant.available &= self.is_active;
        }
        listing.fields = shared_fields;
        self.listing
    }
}
