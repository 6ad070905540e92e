//! Current catalog terms for the products of a home. They are not part of the document, so no undo restores an
//! outdated price.

use serde::{Deserialize, Serialize};

use crate::{Mm, Money, ProductRef};

/// The current terms of one product variant.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ProductOffer {
    pub product: String,
    pub variant: Option<String>,
    /// The price of one pack.
    pub price: Option<Money>,
    /// The number of items in one pack.
    pub pack_size: u32,
    /// The listed width, depth and height, where known.
    pub size: [Option<Mm>; 3],
    /// The number of packs that the store will sell, if its last quote was for fewer than the cart requests.
    pub max_quantity: Option<u32>,
}

/// The offers that differ from what a home has stored. Every other product is priced by its stored [`ProductRef`].
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct PriceList(pub Vec<ProductOffer>);

impl PriceList {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn find_offer(&self, product: &ProductRef) -> Option<&ProductOffer> {
        self.0.iter().find(|offer| offer.product == product.id && offer.variant == product.variant)
    }

    /// The current pack price and pack size of `product`.
    pub fn get_pack_terms<'a>(&'a self, product: &'a ProductRef) -> (Option<&'a Money>, u32) {
        match self.find_offer(product) {
            Some(offer) => (offer.price.as_ref(), offer.pack_size.max(1)),
            None => (product.get_pack_price(), product.get_pack_size()),
        }
    }

    /// The current price of `product` for a person: `€790`, or `€50 each, sold in packs of 2`.
    pub fn format_price(&self, product: &ProductRef) -> Option<String> {
        let (price, pack_size) = self.get_pack_terms(product);
        Some(price?.format_per_item(pack_size))
    }
}
