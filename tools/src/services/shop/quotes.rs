//! Requests each seller's current prices and stock for the cart. A quote changes no cart line.

use std::collections::BTreeMap;

use alcove_catalog::{CartQuote, QuoteRequest, QuotedLine, ShopError};
use alcove_protocol::{
    Result, ToolError,
    tools::shop::{CartNotice, CartNoticeKind},
};
use alcove_scene::{BillEntry, BillOfMaterials, CartLine, Home, Item};

use crate::{context::ToolContext, pricing::get_pack_terms, services::describe};

/// Each seller's quote, by store id.
#[derive(Default)]
pub struct StoreQuotes(pub BTreeMap<String, Result<CartQuote, ShopError>>);

impl StoreQuotes {
    /// Sends the cart to its stores. Afterwards `cx.compute_bill` and the tabs have the quoted prices and quantities.
    pub fn fetch(cx: &ToolContext) -> Result<Self> {
        let (shop, cancel) = (cx.resources.shop(), &cx.call.cancellation);
        let mut requests: BTreeMap<String, QuoteRequest> = BTreeMap::new();
        for CartLine { product, quantity, .. } in
            cx.home.cart.values().filter(|line| shop.has_checkout(&line.product.store))
        {
            let request = requests.entry(product.store.clone()).or_default();
            let total = request.quantities.entry(product.variant.clone().unwrap_or_default()).or_default();
            *total = total.saturating_add(*quantity);
            request.product_ids.push(product.id.clone());
        }
        let quotes = Self(shop.request_quotes(cx.get_home_id(), &requests, &|| cancel.is_cancelled()));
        cancel.check_cancelled()?;
        quotes.record_stock_limits(cx, &requests);
        // Other homes may hold a product whose price the quote changed.
        let catalog = shop.catalog();
        let is_repriced =
            |line: &CartLine| get_pack_terms(&cx.catalog, &line.product) != get_pack_terms(&catalog, &line.product);
        if cx.home.cart.values().any(is_repriced) {
            cx.resources.broadcast_prices();
        }
        Ok(quotes)
    }

    /// Stores each quoted quantity that is less than its request. A store that failed keeps its previous limits.
    fn record_stock_limits(&self, cx: &ToolContext, requests: &BTreeMap<String, QuoteRequest>) {
        let mut state = cx.open_home.state.lock();
        state.stock_limits.retain(|store, _| self.0.get(store).is_some_and(Result::is_err));
        for (store, request) in requests {
            let Some(Ok(quote)) = self.0.get(store) else { continue };
            let quoted = quote.lines.iter().map(|(variant, line)| (variant.clone(), line.quantity));
            let limits =
                quoted.filter(|(variant, quantity)| request.quantities.get(variant).is_some_and(|it| quantity < it));
            state.stock_limits.insert(store.clone(), limits.collect());
        }
        if !state.tabs.is_empty() && state.update_prices(&cx.resources.shop().catalog()) {
            state.send_shared_state();
        }
    }

    /// Returns the error of the first store that gave no quote.
    pub fn check_errors(&self) -> Result<()> {
        match self.0.values().find_map(|quote| quote.as_ref().err()) {
            Some(error) => Err(ToolError::from(error.clone()).with_field("note", "The cart's lines are kept.")),
            None => Ok(()),
        }
    }

    fn find_quoted_line(&self, line: &CartLine) -> Option<&QuotedLine> {
        self.0.get(&line.product.store)?.as_ref().ok()?.lines.get(line.product.variant.as_ref()?)
    }

    /// The notices about stores, and then those about lines.
    pub fn list_notices(&self, cx: &ToolContext, bill: &BillOfMaterials) -> Vec<CartNotice> {
        let store_notices = self.0.iter().filter_map(|(store, quote)| {
            let name = describe::truncate_name(cx.catalog.get_seller(store).map_or(store, |seller| &seller.name));
            let (kind, detail) = match quote {
                Err(error) => (CartNoticeKind::StoreUnavailable, format!("{name}: {error} The cart's lines are kept.")),
                Ok(CartQuote { was_rebuilt: true, .. }) => {
                    (CartNoticeKind::CartExpired, format!("The cart at {name} had expired, and was filled again."))
                }
                Ok(_) => return None,
            };
            Some(CartNotice { kind, store: Some(store.clone()), line: None, detail })
        });
        store_notices.chain(bill.entries.iter().flat_map(|entry| self.list_line_notices(cx, entry))).collect()
    }

    fn list_line_notices(&self, cx: &ToolContext, entry: &BillEntry) -> Vec<CartNotice> {
        let Some(line) = entry.get_line(&cx.home) else { return Vec::new() };
        let (title, mut notices) = (describe::truncate_name(&line.title), Vec::new());
        let mut add_notice =
            |kind, detail| notices.push(CartNotice { kind, store: None, line: entry.line.clone(), detail });
        if let Some(sentence) = entry.describe_orphaned_quantity() {
            add_notice(classify_excess_quantity(&cx.home, line), format!("{title}: {sentence}"));
        }
        if let Some(sentence) = entry.describe_size_difference(entry.iter_cart_items(&cx.home), cx.get_display_units())
        {
            add_notice(CartNoticeKind::SizeDiffers, format!("{title}: {sentence}"));
        }
        let (quantity, requested) = (entry.cart_quantity, line.quantity);
        match (quantity, self.find_quoted_line(line).and_then(|quoted| quoted.rejection_reason.as_ref())) {
            _ if quantity == requested => {}
            (_, Some(refusal)) => add_notice(
                CartNoticeKind::Refused,
                format!("{title}: {refusal}. The checkout has {quantity} of {requested}."),
            ),
            (0, None) => {
                add_notice(CartNoticeKind::SoldOut, format!("{title} is sold out, so the checkout leaves it out."))
            }
            (_, None) => add_notice(
                CartNoticeKind::QuantityChanged,
                format!("{title}: the store can sell {quantity} of the {requested} you want."),
            ),
        }
        if let Some((old, new)) = line.product.price.as_ref().zip(entry.price.as_ref()).filter(|(old, new)| old != new)
        {
            add_notice(CartNoticeKind::PriceChanged, format!("{title} now costs {new}. It was {old}."));
        }
        notices
    }
}

/// The reason that `line` holds more than its items need.
fn classify_excess_quantity(home: &Home, line: &CartLine) -> CartNoticeKind {
    let mismatched = line.items.iter().filter_map(|id| home.items.get(id)).find(|item| !line.covers_item(Some(item)));
    let is_same_product = |item: &Item| item.product.as_ref().is_some_and(|product| product.id == line.product.id);
    match mismatched {
        Some(item) if item.owned => CartNoticeKind::Owned,
        Some(item) if is_same_product(item) => CartNoticeKind::OtherColorway,
        _ => CartNoticeKind::NotPlaced,
    }
}
