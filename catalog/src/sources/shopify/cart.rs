//! Reconciles a store's cart with a home's cart lines. Shopify's mutations take no idempotency key, so each attempt
//! reads the cart and sends only the difference. A retry therefore never duplicates a line.

use std::collections::BTreeMap;

use reqwest::Url;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{MoneyNode, NodeList, RequestFailure, StorefrontClient, VARIANT_ID_PREFIX, parse_variant_id};
use crate::{
    error::ShopError,
    sources::{CartQuote, QuotedLine, VariantQuantities},
};

/// Shopify's limit on one page of cart lines, and on one mutation's input.
pub const MAX_CART_LINES: usize = 250;
const MAX_ATTEMPTS: usize = 3;
const CART_OPERATIONS: &str = include_str!("cart.graphql");

/// The stored state of a cart. It does not implement `Debug`, because `id` contains the cart's secret key.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct CartState {
    id: Option<String>,
    /// The country that it was priced for.
    country: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct CartNode {
    id: String,
    checkout_url: String,
    cost: CostNode,
    lines: NodeList<CartLineNode>,
}

#[derive(Deserialize)]
struct CostNode {
    #[serde(rename = "subtotalAmount", alias = "amountPerQuantity")]
    amount: MoneyNode,
}

#[derive(Deserialize)]
struct CartLineNode {
    id: String,
    quantity: u32,
    cost: CostNode,
    merchandise: MerchandiseNode,
}

#[derive(Deserialize)]
struct MerchandiseNode {
    id: String,
}

#[derive(Deserialize)]
struct CartQueryResponse {
    cart: Option<CartNode>,
}

#[derive(Deserialize)]
struct MutationResponse {
    change: MutationPayload,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct MutationPayload {
    cart: Option<CartNode>,
    user_errors: Vec<MutationMessage>,
    warnings: Vec<MutationMessage>,
}

#[derive(Deserialize)]
struct MutationMessage {
    code: Option<String>,
    message: String,
    target: Option<String>,
}

impl CartLineNode {
    fn get_variant_id(&self) -> String {
        parse_variant_id(&self.merchandise.id)
    }
}

/// The state of one reconciliation attempt: the latest cart, and the rejection reasons by variant id.
struct CartReconciler<'a> {
    client: &'a StorefrontClient<'a>,
    cart: CartNode,
    rejection_reasons: BTreeMap<String, String>,
}

impl StorefrontClient<'_> {
    /// Makes the store's cart hold `quantities`. `state` is updated even on failure.
    pub(crate) fn reconcile_cart(
        &self,
        state: &mut CartState,
        quantities: &VariantQuantities,
    ) -> Result<CartQuote, ShopError> {
        if state.country != self.settings.country {
            *state = CartState { id: None, country: self.settings.country.clone() };
        }
        let (mut rebuilt, mut attempts) = (false, 0);
        loop {
            attempts += 1;
            let read = state
                .id
                .as_ref()
                .map(|id| self.run_operation::<CartQueryResponse>(CART_OPERATIONS, "ReadCart", json!({"cart": id})))
                .transpose()?;
            rebuilt |= matches!(read, Some(CartQueryResponse { cart: None }));
            let cart = read.and_then(|read| read.cart).map_or_else(|| self.create_cart(), Ok);
            let outcome = cart.and_then(|cart| {
                state.id = Some(cart.id.clone());
                let mut reconciler = CartReconciler { client: self, cart, rejection_reasons: BTreeMap::new() };
                reconciler.apply_quantities(quantities)?;
                Ok(reconciler.into_quote(quantities, rebuilt))
            });
            match outcome {
                Err(fault) if fault.is_outcome_unknown() && attempts < MAX_ATTEMPTS => {}
                outcome => return Ok(outcome?),
            }
        }
    }

    /// Creates an empty cart, so that one rejected line cannot fail the creation.
    fn create_cart(&self) -> Result<CartNode, RequestFailure> {
        let MutationResponse { change } = self.run_operation(CART_OPERATIONS, "CreateCart", json!({"lines": []}))?;
        change.cart.ok_or_else(|| {
            change
                .user_errors
                .first()
                .map_or(RequestFailure::Outage, |error| RequestFailure::Rejected(self.redact_message(&error.message)))
        })
    }
}

impl CartReconciler<'_> {
    fn apply_quantities(&mut self, quantities: &VariantQuantities) -> Result<(), RequestFailure> {
        let (mut missing, mut changed, mut extra) = (quantities.clone(), Vec::new(), Vec::new());
        for line in &self.cart.lines.nodes {
            match missing.remove(&line.get_variant_id()) {
                Some(quantity) if quantity == line.quantity => {}
                Some(quantity) => changed.push((line.get_variant_id(), json!({"id": line.id, "quantity": quantity}))),
                None => extra.push((line.get_variant_id(), json!(line.id))),
            }
        }
        let line = |(variant, quantity): (String, u32)| {
            let input = json!({"merchandiseId": format!("{VARIANT_ID_PREFIX}{variant}"), "quantity": quantity});
            (variant, input)
        };
        self.run_mutation("RemoveLines", &extra)?;
        self.run_mutation("UpdateLines", &changed)?;
        self.run_mutation("AddLines", &missing.into_iter().map(line).collect::<Vec<_>>())
    }

    /// Runs `operation` on `lines`. One invalid line fails a whole mutation, so a failed batch is bisected to isolate
    /// it.
    fn run_mutation(&mut self, operation: &str, lines: &[(String, Value)]) -> Result<(), RequestFailure> {
        if lines.is_empty() {
            return Ok(());
        }
        let inputs: Vec<&Value> = lines.iter().map(|(_, input)| input).collect();
        let MutationResponse { change } =
            self.client.run_operation(CART_OPERATIONS, operation, json!({"cart": self.cart.id, "lines": inputs}))?;
        let has_code = |message: &MutationMessage, code| message.code.as_deref() == Some(code);
        let is_cart_missing = |error: &MutationMessage| {
            has_code(error, "SERVICE_UNAVAILABLE") || error.message.contains("cart does not exist")
        };
        if change.user_errors.iter().any(is_cart_missing) || change.cart.is_none() && change.user_errors.is_empty() {
            return Err(RequestFailure::Outage);
        }
        if let Some(cart) = change.cart {
            self.cart = cart;
        }
        for warning in
            change.warnings.iter().filter(|warning| has_code(warning, "PRODUCT_UNAVAILABLE_IN_BUYER_LOCATION"))
        {
            let line = self.cart.lines.nodes.iter().find(|line| warning.target.as_ref() == Some(&line.id));
            self.rejection_reasons
                .extend(line.map(|line| (line.get_variant_id(), "it is not sold in your country".into())));
        }
        match (change.user_errors.first(), lines) {
            (None, _) => {}
            (Some(_), _) if operation == "RemoveLines" => return Err(RequestFailure::Outage),
            (Some(error), [(variant, _)]) => {
                self.rejection_reasons.insert(
                    variant.clone(),
                    format!("the store says \"{}\"", self.client.redact_message(&error.message)),
                );
            }
            (Some(_), _) => {
                let is_in_cart =
                    |variant: &String| self.cart.lines.nodes.iter().any(|line| line.get_variant_id() == *variant);
                let remaining: Vec<_> = lines
                    .iter()
                    .filter(|(variant, _)| operation != "AddLines" || !is_in_cart(variant))
                    .cloned()
                    .collect();
                let (first, second) = remaining.split_at(remaining.len() / 2);
                self.run_mutation(operation, first)?;
                self.run_mutation(operation, second)?;
            }
        }
        Ok(())
    }

    fn into_quote(mut self, quantities: &VariantQuantities, rebuilt: bool) -> CartQuote {
        let mut quoted = |variant: &String| {
            let cart_lines = self.cart.lines.nodes.iter().filter(|line| line.get_variant_id() == *variant);
            let quantity = cart_lines.clone().fold(0, |sum: u32, line| sum.saturating_add(line.quantity));
            let price = cart_lines.filter(|line| line.quantity > 0).find_map(|line| line.cost.amount.to_money());
            (variant.clone(), QuotedLine { quantity, price, rejection_reason: self.rejection_reasons.remove(variant) })
        };
        let lines: BTreeMap<String, QuotedLine> = quantities.keys().map(&mut quoted).collect();
        let permalink_items: Vec<String> = lines
            .iter()
            .filter(|(_, line)| line.quantity > 0)
            .map(|(id, line)| format!("{id}:{}", line.quantity))
            .collect();
        // Some stores put the cart's own key in its checkout address. A permalink reaches the same checkout without it.
        let key = self.cart.id.split_once("key=").map(|(_, key)| key);
        let is_safe = |url: &Url| {
            self.client.http_client.check_url(url).is_ok() && key.is_none_or(|key| !url.as_str().contains(key))
        };
        let store_url = Url::parse(&self.cart.checkout_url).ok().filter(is_safe).map(String::from);
        let checkout = store_url
            .unwrap_or_else(|| format!("{}/cart/{}", self.client.connection.origin, permalink_items.join(",")));
        CartQuote {
            lines,
            subtotal: self.cart.cost.amount.to_money(),
            checkout_url: Some(checkout).filter(|_| !permalink_items.is_empty()),
            was_rebuilt: rebuilt,
        }
    }
}
