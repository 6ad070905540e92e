//! The cart's totals as tools report them.

use alcove_geometry::{Plan, renovation::compute_renovation_cost};
use alcove_protocol::tools::shop::CartSummary;
use alcove_scene::{BillOfMaterials, BudgetUse, FormattedMoney, Home, Money};

pub fn summarize_cart(home: &Home, plan: &Plan, bill: &BillOfMaterials) -> CartSummary {
    let renovation = compute_renovation_cost(home, plan);
    let budget_use = BudgetUse::new(home, bill, &renovation);
    let format_amounts = |amounts: Vec<Money>| amounts.into_iter().map(FormattedMoney).collect();
    let (balance, is_over) = (budget_use.balance.as_ref(), budget_use.is_over_budget());
    CartSummary {
        count: bill.count_cart_packs(),
        total: format_amounts(bill.get_cart_total().amounts),
        budget: home.settings.budget.as_ref().map(Into::into),
        renovation: format_amounts(renovation.amounts),
        remaining: balance.filter(|_| !is_over).map(Into::into),
        over_budget: balance.filter(|_| is_over).map(|balance| FormattedMoney(balance.multiply(-1))),
        note: budget_use.describe_exclusions(home, bill),
        not_in_cart: format_amounts(budget_use.not_in_cart),
    }
}
