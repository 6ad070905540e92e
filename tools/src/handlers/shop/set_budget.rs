use alcove_catalog::{builtin, parse_currency_code};
use alcove_protocol::tools::shop::{CartSummary, SetBudget};
use alcove_scene::{BillOfMaterials, Currency, Money};

use crate::{
    prelude::*,
    services::shop::{cart_summary::summarize_cart, products::to_thousandths},
};

inventory::submit! { ToolDefinition::from_edit::<SetBudget>(ToolGroup::Shop) }

impl EditTool for SetBudget {
    fn run(self, cx: &mut ToolContext) -> Result<EditResult<CartSummary>> {
        let bill = cx.compute_bill(&cx.home);
        let currency = match &self.currency {
            Some(code) => parse_currency_code(code).map(Currency::from).map_err(|_| {
                ToolError::invalid_parameter("currency", "be a currency's code", code, "Give one like EUR or USD.")
            })?,
            None => choose_default_currency(cx, &bill),
        };
        let budget =
            Some(Money { thousandths: to_thousandths(self.amount), currency }).filter(|budget| budget.thousandths > 0);
        let summary =
            budget.as_ref().map_or_else(|| "Removed the budget".into(), |budget| format!("Set the budget to {budget}"));
        cx.home.settings.budget = budget;
        Ok(EditResult::new(summary, summarize_cart(&cx.home, &cx.plan, &bill)))
    }
}

/// The first stated currency of: the current budget unless the cart uses only others, the cart, the connected stores,
/// and the built-in range.
fn choose_default_currency(cx: &ToolContext, bill: &BillOfMaterials) -> Currency {
    let totals = bill.get_cart_total().amounts;
    let is_in_use = |budget: &&Money| totals.is_empty() || totals.iter().any(|total| total.currency == budget.currency);
    let cart_prices = bill.entries.iter().filter(|entry| entry.line.is_some()).filter_map(|entry| entry.price.as_ref());
    let stores = cx.catalog.iter_stores().filter(|store| store.info.origin.get_address().is_some());
    let store_prices = stores.filter_map(|store| store.products().first()?.get_default_price());
    let mut amounts = cx.home.settings.budget.iter().filter(is_in_use).chain(cart_prices).chain(store_prices);
    amounts
        .find(|amount| amount.currency != Currency::Unstated)
        .map_or_else(|| builtin::CURRENCY.into(), |amount| amount.currency.clone())
}
