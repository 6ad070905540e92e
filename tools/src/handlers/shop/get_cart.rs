use alcove_catalog::builtin;
use alcove_protocol::tools::shop::{CartLineRow, GetCart, GetCartOutput, RoomCostRow};
use alcove_scene::{BillEntry, FormattedMoney};

use crate::{
    prelude::*,
    services::shop::{cart_summary::summarize_cart, quotes::StoreQuotes},
};

inventory::submit! { ToolDefinition::from_query::<GetCart>(ToolGroup::Shop).with_untrusted_output() }

impl QueryTool for GetCart {
    fn run(self, cx: &ToolContext) -> Result<GetCartOutput> {
        // A quote changes the store's cart, which a read-only caller must not do.
        let quotes = if cx.call.caller.scope.can_edit() { StoreQuotes::fetch(cx)? } else { StoreQuotes::default() };
        let bill = cx.compute_bill(&cx.home);
        let has_built_in = cx.home.cart.values().any(|line| line.product.is_built_in());
        let output = GetCartOutput {
            summary: summarize_cart(&cx.home, &cx.plan, &bill),
            hint: has_built_in.then(|| format!("{} Those lines are a shopping list.", builtin::NOT_FOR_SALE_NOTE)),
            ..Default::default()
        };
        let find_room = |id: &Id| Some(&cx.plan.find_item_room(cx.home.items.get(id)?)?.id);
        let room_totals = bill.split_by_room(cx.plan.rooms.iter().map(|room| &room.id), &find_room);
        let rooms = room_totals.into_iter().map(|(room, total)| RoomCostRow {
            room,
            cost: total.amounts.into_iter().map(FormattedMoney).collect(),
            unpriced: total.unpriced_count,
        });
        let mut pager = Pager::new(&output, self.cursor);
        Ok(GetCartOutput {
            notices: pager.take_rows(quotes.list_notices(cx, &bill)),
            lines: pager.take_rows(bill.entries.iter().filter_map(|entry| describe_line(cx, entry))),
            rooms: pager.take_rows(rooms),
            next_page: pager.into_next_page(),
            ..output
        })
    }
}

/// `None` if `entry` is not in the cart.
fn describe_line(cx: &ToolContext, entry: &BillEntry) -> Option<CartLineRow> {
    let line = entry.get_line(&cx.home)?;
    Some(CartLineRow {
        id: entry.line.clone()?,
        title: describe::truncate_name(&line.title),
        store: line.product.store.clone(),
        quantity: line.quantity,
        price: entry.price.as_ref().map(Into::into),
        pieces_in_pack: Some(entry.pack_size).filter(|pack_size| *pack_size > 1),
        available: Some(entry.cart_quantity).filter(|quantity| *quantity < line.quantity),
        note: entry.describe_size_difference(entry.iter_cart_items(&cx.home), cx.get_display_units()),
    })
}
