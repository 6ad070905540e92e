use alcove_protocol::tools::shop::{SwapProducts, SwapProductsOutput};
use alcove_scene::Item;

use crate::{
    prelude::*,
    pricing::cart,
    services::{
        placement::{PositionedItem, check_unlocked, format_item_list},
        relocation::{CompanionScope, RelocationOptions, relocate_items},
        shop::{
            products::{create_item, fetch_media},
            replacement::{position_replacement, remove_with_dependents, transfer_to_new_host},
        },
    },
};

inventory::submit! { ToolDefinition::from_prepared_edit::<SwapProducts>(ToolGroup::Shop) }

impl PreparedEditTool for SwapProducts {
    type Prepared = ();

    fn prepare(&self, cx: &ToolContext) -> Result<()> {
        for swap in &self.swaps {
            cx.call.cancellation.check_cancelled()?;
            fetch_media(cx, &swap.product, swap.colorway.as_deref());
        }
        Ok(())
    }

    fn run(self, (): (), cx: &mut ToolContext) -> Result<EditResult<SwapProductsOutput>> {
        let swaps: Vec<Vec<Id>> = self.swaps.iter().map(|swap| cx.find_items(&swap.items)).collect::<Result<_>>()?;
        let all_ids = swaps.concat();
        let summary = format!("Replaced {} with products", format_item_list(cx, &all_ids));
        let cart_ids = cart::remove_items(&mut cx.home, &cx.catalog, &all_ids);
        for (swap, id) in self.swaps.iter().zip(&swaps).flat_map(|(swap, ids)| ids.iter().map(move |id| (swap, id))) {
            let (_, old) = cx.find_item(id)?;
            check_unlocked(id, &old)?;
            let item = create_item(cx, &swap.product, swap.colorway.as_deref(), old.level.clone())?;
            let hosted = cx.home.items.iter().filter(|(_, other)| other.host.as_ref() == Some(id));
            let hosted: Vec<_> = hosted.map(|(other_id, other)| (other_id.clone(), other.clone())).collect();
            let companions = if item.kind == old.kind { CompanionScope::Adjacent } else { CompanionScope::None };
            let options = RelocationOptions { companions, ..Default::default() };
            relocate_items(cx, std::slice::from_ref(id), options, |cx, layout, id| {
                let mut layout = layout.clone();
                remove_with_dependents(&mut layout, &cx.home, id);
                let item = position_replacement(&layout, id, item.clone(), &old);
                Ok(PositionedItem { item: Item { placed_by: old.placed_by.clone(), ..item }, note: None })
            })?;
            let (_, item) = cx.find_item(id)?;
            for (other_id, other) in hosted {
                cx.home.items.insert(other_id, transfer_to_new_host(&other, &old, id, &item));
            }
        }
        if self.add_to_cart != Some(false) {
            cart::add_items(&mut cx.home, &cx.catalog, if self.add_to_cart.is_some() { &all_ids } else { &cart_ids })?;
        }
        Ok(EditResult::new(summary, SwapProductsOutput { swapped: all_ids.len() }))
    }
}
