use std::{collections::BTreeMap, sync::LazyLock};

use alcove_geometry::{
    arrange::{
        FurnishOptions, FurnishResult, InferredPurpose, OfferedItem, UnmetCause, assign_purposes, furnish_home,
        run_sequentially,
    },
    checks::needs::{NeedKind, UnmetNeed},
};
use alcove_protocol::tools::arrange::{FurnishHome, FurnishHomeOutput};
use alcove_scene::{Currency, FormattedMoney, Home, Money};
use rayon::{
    ThreadPool, ThreadPoolBuilder,
    iter::{ParallelBridge, ParallelIterator},
};

use super::offer::{compute_total, get_currency, list_offered_items};
use crate::{
    prelude::*,
    services::{placement::remove_items, style},
};

inventory::submit! { ToolDefinition::from_edit::<FurnishHome>(ToolGroup::Furnish).with_consequential_hint().with_untrusted_output() }

/// The age of a child for whom only `children` speaks.
const DEFAULT_CHILD_AGE: u32 = 8;
const UNMET_LIST_CHARS: usize = 1000;
const OVER_BUDGET_CHARS: usize = 220;
const MAX_ROOM_NAME_CHARS: usize = 30;
const NOTE_LIST_CHARS: usize = 330;
/// The budget of `inferred`, without and with `over_budget` in the same output.
const INFERRED_LIST_CHARS: usize = 480;
const SHORT_INFERRED_LIST_CHARS: usize = 200;

impl EditTool for FurnishHome {
    fn run(self, cx: &mut ToolContext) -> Result<EditResult<FurnishHomeOutput>> {
        if cx.plan.rooms.is_empty() {
            return Err(ToolError::invalid("This home has no rooms yet.", "Draw or import its plan first."));
        }
        if let (Some(_), Some(home_budget)) = (self.budget, self.home_budget) {
            return Err(ToolError::invalid_parameter(
                "home_budget",
                "be left out if `budget` is given",
                home_budget,
                "Give one of the two.",
            ));
        }
        if self.replace {
            let replaced = cx.home.iter_furniture().filter(|(_, item)| !item.locked && !item.owned);
            remove_items(cx, &replaced.map(|(id, _)| id.clone()).collect::<Vec<_>>());
        }
        cx.call.progress.report_stage("Furnishing the rooms", None);
        update_household(&mut cx.home, &self);
        // Purposes come first, because a palette finishes each room for its purpose.
        let mut inferred_purposes = assign_purposes(&mut cx.home, &cx.plan);
        match &self.palette {
            Some(name) => _ = style::apply_palette(cx, style::find_palette(name)?, None)?,
            None => style::choose_default_palette(cx, self.seed.into()),
        }
        let offer = list_offered_items(cx, self.store.as_deref())?;
        let currency = get_currency(&offer).unwrap_or(&Currency::Unstated);
        let balance = apply_budget(cx, &self, currency)?;
        let max_cost = balance.map(|balance| balance.max(0));
        let original = cx.home.clone();
        let options = FurnishOptions { offer: &offer, max_cost, seed: self.seed.into() };
        let mut result =
            cx.resources.run_with_cpu_permit(|| furnish_home(&mut cx.home, &cx.plan, &options, &run_in_parallel));
        remove_items(
            cx,
            &original.items.iter_ids().filter(|id| !cx.home.items.contains(id)).cloned().collect::<Vec<_>>(),
        );
        inferred_purposes.retain(|earlier| result.inferred_purposes.iter().all(|later| later.room != earlier.room));
        result.inferred_purposes.splice(0..0, inferred_purposes);
        style::vary_items(cx, &result.added, self.seed.into());
        let budget = cx.home.settings.budget.clone().filter(|_| self.budget.or(self.home_budget).is_some());
        let summary = match result.added.len() {
            1 => "Furnished the home with 1 piece".into(),
            count => format!("Furnished the home with {count} pieces"),
        };
        let overspend = balance.filter(|it| *it < 0).map(|it| Money { thousandths: -it, currency: currency.clone() });
        let overspend = overspend.map(|amount| describe_overspend(&amount, self.replace, cx.call.caller.is_person()));
        Ok(EditResult::new(summary, create_output(&cx.home, &offer, &result, budget, overspend)))
    }
}

/// A `JobRunner` with a pool of its own, so that a large home does not delay short jobs in the global pool.
fn run_in_parallel(job_count: usize, job: &(dyn Fn(usize) + Sync)) {
    static POOL: LazyLock<Option<ThreadPool>> = LazyLock::new(|| ThreadPoolBuilder::new().build().ok());
    match &*POOL {
        Some(pool) => pool.install(|| (0..job_count).par_bridge().for_each(job)),
        None => run_sequentially(job_count, job),
    }
}

/// Stores the budget that `input` gives in the home, and returns the balance for new items in thousandths of
/// `currency`. It is negative if the home is over its budget.
fn apply_budget(cx: &mut ToolContext, input: &FurnishHome, currency: &Currency) -> Result<Option<i64>> {
    let to_thousandths = |amount: f64| (amount * 1000.0).round() as i64;
    let to_budget = |thousandths| Some(Money { thousandths, currency: currency.clone() }).filter(|_| thousandths > 0);
    if let Some(amount) = input.home_budget {
        cx.home.settings.budget = to_budget(to_thousandths(amount));
    }
    let stored =
        cx.home.settings.budget.as_ref().filter(|budget| budget.currency == *currency).map(|budget| budget.thousandths);
    if input.budget.is_none() && stored.is_none() {
        return Ok(None);
    }
    // The items that `replace` removed take their cart lines with them.
    let mut home = cx.home.clone();
    crate::pricing::cart::reconcile_cart(&cx.last_normalized, &mut home, &cx.catalog)?;
    let renovation = alcove_geometry::renovation::compute_renovation_cost(&home, &cx.plan).amounts;
    let totals = Money::sum_by_currency(cx.compute_bill(&home).get_total().amounts.into_iter().chain(renovation));
    let committed = totals.iter().find(|total| total.currency == *currency).map_or(0, |total| total.thousandths);
    let Some(max_cost) = input.budget.map(to_thousandths) else {
        return Ok(stored.map(|budget| budget.saturating_sub(committed)));
    };
    cx.home.settings.budget = to_budget(committed.saturating_add(max_cost)).or(cx.home.settings.budget.take());
    Ok(Some(max_cost))
}

/// Stores what `input` says of the household, if anything.
fn update_household(home: &mut Home, input: &FurnishHome) {
    if input.adults.is_none() && input.children.is_none() && input.works_from_home.is_none() {
        return;
    }
    let household = home.settings.household.get_or_insert_default();
    household.adults = input.adults.unwrap_or(household.adults);
    if let Some(count) = input.children {
        household.child_ages.resize(count as usize, DEFAULT_CHILD_AGE);
    }
    if let Some(needs_desk) = input.works_from_home {
        household.desks = if needs_desk { household.desks.max(1) } else { 0 };
    }
}

/// Why nothing is bought for a home whose existing costs exceed its budget by `amount`, and what would help.
fn describe_overspend(amount: &Money, has_replaced: bool, is_person: bool) -> String {
    let remedy = match (has_replaced, is_person) {
        (true, _) => "Raise the budget, unlock some pieces or plan less work.",
        (false, true) => "Raise the budget, or replace the furniture to fit it.",
        (false, false) => "Raise `home_budget`, or pass `replace: true` to furnish afresh within it.",
    };
    format!("The home is already {amount} over its budget, so nothing was bought. {remedy}")
}

/// The problem of `need`, and what would meet it given its `cause`.
fn describe_unmet_need(offer: &[OfferedItem], need: &UnmetNeed, cause: &UnmetCause) -> String {
    let remedy = match cause {
        UnmetCause::Budget(thousandths) => {
            let currency = get_currency(offer).cloned().unwrap_or(Currency::Unstated);
            format!("{} more would buy it.", Money { thousandths: *thousandths, currency })
        }
        UnmetCause::NotOnOffer { noun } => format!("The store has no {noun}: choose another store."),
        UnmetCause::Undeliverable { noun, bottleneck } => {
            let alternative = if need.kind == NeedKind::LivingSeats { "add smaller seats or one" } else { "add one" };
            format!("No {noun} on offer gets past {bottleneck}: {alternative} that comes apart.")
        }
        UnmetCause::NoPosition => match need.kind {
            NeedKind::Bed => "No room has the floor: clear one, or add a bedroom.".into(),
            NeedKind::DiningSeats | NeedKind::LivingSeats | NeedKind::Desks => {
                "No more fits: clear a room for it.".into()
            }
            NeedKind::ClothesStorage | NeedKind::CoatStorage => "No wall is free: plan fitted storage.".into(),
            _ => need.remedy.clone(),
        },
        UnmetCause::Building => need.remedy.clone(),
    };
    format!("{} {remedy}", need.problem)
}

fn create_output(
    home: &Home,
    offer: &[OfferedItem],
    result: &FurnishResult,
    budget: Option<Money>,
    overspend: Option<String>,
) -> FurnishHomeOutput {
    let cost = compute_total(result.added.iter().filter_map(|id| home.items.get(id))).map(FormattedMoney);
    let mut output =
        FurnishHomeOutput { added: result.added.len(), cost, budget: budget.map(FormattedMoney), ..Default::default() };
    let unmet = result.unmet.iter().map(|(need, cause)| describe_unmet_need(offer, need, cause));
    (output.unmet, output.more_unmet) = truncate_rows(&output, unmet, UNMET_LIST_CHARS);
    if overspend.is_some() {
        output.over_budget = overspend;
    } else if !result.dropped.is_empty() {
        let mut counts: BTreeMap<_, usize> = BTreeMap::new();
        result.dropped.iter().for_each(|item| *counts.entry(item.kind).or_default() += 1);
        let describe_count = |(kind, count): (&alcove_scene::Kind, &usize)| match kind.get_label().to_lowercase() {
            label if *count == 1 => label,
            label => format!("{label} × {count}"),
        };
        let kinds: Vec<_> = counts.iter().map(describe_count).collect();
        let cost = compute_total(&result.dropped).map(|cost| cost.to_string()).unwrap_or_default();
        let sentence = format!("Left out to keep to the budget, worth {cost}: {}.", kinds.join(", "));
        output.over_budget = Some(truncate_with_ellipsis(&sentence, OVER_BUDGET_CHARS));
    }
    let get_name = |id: &Id| {
        home.rooms.get(id).map(|room| truncate_with_ellipsis(&room.name, MAX_ROOM_NAME_CHARS)).unwrap_or_default()
    };
    let notes = result.notes.iter().map(|(room, note)| format!("{}: {note}", get_name(room)));
    (output.notes, output.more_notes) = truncate_rows(&output, notes, NOTE_LIST_CHARS);
    let inferred = result.inferred_purposes.iter().map(|InferredPurpose { room, purpose, reason }| {
        format!("{}: used as {}, as {reason}.", get_name(room), purpose.get_label().to_lowercase())
    });
    let max_chars = if output.over_budget.is_none() { INFERRED_LIST_CHARS } else { SHORT_INFERRED_LIST_CHARS };
    (output.inferred, output.more_inferred) = truncate_rows(&output, inferred, max_chars);
    output
}
