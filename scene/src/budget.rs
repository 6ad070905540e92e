//! What counts against a home's budget: the cart, the placed products that are not in it, and the renovation.

use crate::{BASELINE_ID, BillOfMaterials, Home, Kind, Money, PriceTotal};

#[derive(Clone, Debug, PartialEq)]
pub struct BudgetUse {
    /// The cost of the placed products that are neither owned nor in the cart.
    pub not_in_cart: Vec<Money>,
    /// The sum of the cart, `not_in_cart` and the renovation. Its `unpriced_count` counts only furniture.
    pub total: PriceTotal,
    /// The budget minus `total`, which is negative if the home is over it. `None` without a budget.
    pub balance: Option<Money>,
    /// The number of the renovation's tasks that have no rate.
    unrated_task_count: u32,
}

impl BudgetUse {
    /// `renovation` is the estimate for the works since the baseline.
    pub fn new(home: &Home, bill: &BillOfMaterials, renovation: &PriceTotal) -> Self {
        let mut total = bill.get_total();
        renovation.amounts.iter().for_each(|amount| amount.clone().add_to_totals(&mut total.amounts));
        Self {
            not_in_cart: bill.get_total_outside_cart().amounts,
            balance: home.settings.budget.as_ref().map(|budget| budget.subtract_total(&total.amounts)),
            unrated_task_count: renovation.unpriced_count,
            total,
        }
    }

    pub fn is_over_budget(&self) -> bool {
        self.balance.as_ref().is_some_and(|balance| balance.thousandths < 0)
    }

    /// Whether `total` leaves out furniture without a price or labor without a rate.
    pub fn is_incomplete(&self) -> bool {
        self.total.unpriced_count > 0 || self.unrated_task_count > 0
    }

    /// The sentences that say what `balance` leaves out, or without a budget what the cart's total does.
    pub fn describe_exclusions(&self, home: &Home, bill: &BillOfMaterials) -> Option<String> {
        let budget = home.settings.budget.as_ref();
        let unavailable = bill.has_unavailable_packs(home).then(|| "What a store cannot sell is not counted.".into());
        let unpriced = match budget {
            Some(_) => self.total.describe_exclusions(budget),
            None => bill.get_cart_total().describe_exclusions(None),
        };
        let labor = (self.unrated_task_count > 0).then(|| "The renovation leaves out labour that has no rate.".into());
        let has_uncounted_kitchen = budget.is_some()
            && !home.variants.contains(BASELINE_ID)
            && home.items.values().any(|item| item.kind == Kind::Kitchen && !item.owned);
        let fixtures = has_uncounted_kitchen
            .then(|| "A new kitchen counts only if the home was first marked as it stands.".into());
        [unavailable, unpriced, labor, fixtures]
            .into_iter()
            .flatten()
            .reduce(|first, second| format!("{first} {second}"))
    }
}
