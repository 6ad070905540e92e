use alcove_catalog::ListedSize;
use alcove_protocol::{
    messages::shop::ReplacementGroup,
    tools::shop::{FindRealProducts, FindRealProductsOutput, ProductSwap, ProposedSwapRow, UnmatchedItemRow},
};
use alcove_scene::{FormattedMoney, Money};

use crate::{
    prelude::*,
    services::shop::{
        products::{to_size_cm, to_thousandths},
        real_products::ReplacementSearch,
    },
};

inventory::submit! { ToolDefinition::from_query::<FindRealProducts>(ToolGroup::Shop).with_untrusted_output() }

impl QueryTool for FindRealProducts {
    fn run(self, cx: &ToolContext) -> Result<FindRealProductsOutput> {
        let search = ReplacementSearch {
            catalog: &cx.catalog,
            shop: cx.resources.shop(),
            home: &cx.home,
            plan: &cx.plan,
            prices: &cx.get_price_list(&cx.home),
            room: cx.find_room(&self.room)?,
            budget: self.budget.map(to_thousandths),
        };
        let proposal = search.propose_products();
        let swaps: Vec<ProposedSwapRow> = proposal.groups.iter().filter_map(describe_swap).collect();
        let empty_note =
            proposal.groups.is_empty().then(|| "The room has no built-in piece that is still to buy.".into());
        let output = FindRealProductsOutput {
            total: Money::sum_by_currency(swaps.iter().map(|row| row.cost.0.clone())).pop().map(FormattedMoney),
            budget: proposal.budget.map(FormattedMoney),
            note: empty_note.or(proposal.note),
            ..Default::default()
        };
        let unmatched = proposal.groups.iter().flat_map(|group| {
            group
                .items
                .iter()
                .filter_map(|item| Some(UnmatchedItemRow { item: item.clone(), reason: group.unmatched? }))
        });
        let mut pager = Pager::new(&output, self.cursor);
        Ok(FindRealProductsOutput {
            swaps: pager.take_rows(swaps),
            unmatched: pager.take_rows(unmatched),
            next_page: pager.into_next_page(),
            ..output
        })
    }
}

fn describe_swap(group: &ReplacementGroup) -> Option<ProposedSwapRow> {
    let option = group.options.first().filter(|_| group.unmatched.is_none())?;
    let [width, depth, height] = option.choice.size;
    Some(ProposedSwapRow {
        swap: ProductSwap {
            items: group.items.iter().map(Id::to_string).collect(),
            product: option.choice.product.clone(),
            colorway: Some(option.choice.variant.clone()),
        },
        title: describe::truncate_name(&option.title),
        size_cm: to_size_cm(ListedSize { width, depth, height }),
        cost: FormattedMoney(option.cost.clone()),
    })
}
