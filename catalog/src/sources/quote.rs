//! What a seller will sell of a cart, and its checkout link.

use std::collections::BTreeMap;

use alcove_scene::Money;

/// The quantity of each variant, by its id.
pub type VariantQuantities = BTreeMap<String, u32>;

/// A store's current prices and quantities for a cart.
#[derive(Clone, Debug, PartialEq)]
pub struct CartQuote {
    /// By variant id. Every requested variant is present, with a quantity of 0 if the store will not sell it.
    pub lines: BTreeMap<String, QuotedLine>,
    pub subtotal: Option<Money>,
    /// `None` if the store sells none of the lines.
    pub checkout_url: Option<String>,
    /// Whether the previous cart had expired and a new one was created.
    pub was_rebuilt: bool,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct QuotedLine {
    pub quantity: u32,
    pub price: Option<Money>,
    /// Why the store rejected the line, for reasons other than stock.
    pub rejection_reason: Option<String>,
}

impl CartQuote {
    /// The quote of a seller whose checkout link holds the cart itself.
    ///
    /// `find_offer` gives a variant's price and whether it is in stock, or `None` if it is no longer listed.
    /// `build_url` receives the lines that are in stock, as `ID:QUANTITY,ID:QUANTITY`.
    pub(crate) fn from_permalink(
        quantities: &VariantQuantities,
        find_offer: impl Fn(&str) -> Option<(Option<Money>, bool)>,
        build_url: impl FnOnce(&str) -> Option<String>,
    ) -> Self {
        let quote_line = |(id, quantity): (&String, &u32)| {
            let line = match find_offer(id) {
                Some((price, is_available)) => {
                    QuotedLine { quantity: if is_available { *quantity } else { 0 }, price, rejection_reason: None }
                }
                None => {
                    QuotedLine { rejection_reason: Some("the shop no longer lists it".into()), ..Default::default() }
                }
            };
            (id.clone(), line)
        };
        let lines: BTreeMap<String, QuotedLine> = quantities.iter().map(quote_line).collect();
        let sold = || lines.iter().filter(|(_, line)| line.quantity > 0);
        let costs: Option<Vec<Money>> =
            sold().map(|(_, line)| Some(line.price.as_ref()?.multiply(line.quantity.into()))).collect();
        let subtotal = costs.map(Money::sum_by_currency).filter(|totals| totals.len() == 1).and_then(|mut it| it.pop());
        let pairs: Vec<String> = sold().map(|(id, line)| format!("{id}:{}", line.quantity)).collect();
        let checkout_url = if pairs.is_empty() { None } else { build_url(&pairs.join(",")) };
        Self { lines, subtotal, checkout_url, was_rebuilt: false }
    }
}
