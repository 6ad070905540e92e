use alcove_protocol::tools::shop::{CartAction, MAX_LINE_QUANTITY, SkippedItemCounts, UpdateCart, UpdateCartOutput};

use crate::{
    prelude::*,
    pricing::{cart, find_listing},
    services::{
        placement::format_item_list,
        shop::{
            cart_summary::summarize_cart,
            products::{find_product, find_variant},
            quotes::StoreQuotes,
        },
    },
};

inventory::submit! { ToolDefinition::from_prepared_edit::<UpdateCart>(ToolGroup::Shop).with_untrusted_output() }

impl PreparedEditTool for UpdateCart {
    type Prepared = ();

    fn prepare(&self, cx: &ToolContext) -> Result<()> {
        if self.action == Some(CartAction::AcceptChanges) { StoreQuotes::fetch(cx)?.check_errors() } else { Ok(()) }
    }

    fn run(self, (): (), cx: &mut ToolContext) -> Result<EditResult<UpdateCartOutput>> {
        let sets_quantity = self.line.is_some() && self.quantity.is_some();
        let action = self.action.unwrap_or(if sets_quantity { CartAction::SetQuantity } else { CartAction::Add });
        let mut left_out = SkippedItemCounts::default();
        let summary = match (action, find_items(&self, cx)?) {
            (CartAction::AcceptChanges, _) => {
                accept_store_changes(cx);
                "Took the stores' prices and stock".into()
            }
            (CartAction::Clear, None) if self.product.is_none() && self.line.is_none() => {
                cx.home.cart = Default::default();
                "Emptied the cart".into()
            }
            (CartAction::Add, Some(ids)) if self.quantity.is_none_or(|quantity| quantity == 1) => {
                let added;
                (added, left_out) = add_items(cx, &ids)?;
                format!("Put {} in the cart", format_item_list(cx, &added))
            }
            (CartAction::Remove | CartAction::Clear, Some(ids)) => {
                let ids = cart::remove_items(&mut cx.home, &cx.catalog, &ids);
                format!("Took {} out of the cart", format_item_list(cx, &ids))
            }
            (_, ids) => change_quantity(&self, cx, action, ids.as_deref())?,
        };
        let cart = summarize_cart(&cx.home, &cx.plan, &cx.compute_bill(&cx.home));
        let hint = "get_cart lists the lines, and get_checkout_link gives each store's checkout.".into();
        Ok(EditResult::new(summary, UpdateCartOutput { cart, left_out, hint }))
    }
}

/// The placed items that `item`, `items` or `room` names, or `None` if none of those is given.
fn find_items(input: &UpdateCart, cx: &ToolContext) -> Result<Option<Vec<Id>>> {
    let names: Vec<String> = input.item.iter().chain(input.items.iter().flatten()).cloned().collect();
    let targets = [
        (if input.item.is_some() { "item" } else { "items" }, !names.is_empty()),
        ("room", input.room.is_some()),
        ("product", input.product.is_some()),
        ("line", input.line.is_some()),
    ];
    let given: Vec<&str> = targets.into_iter().filter(|(_, is_given)| *is_given).map(|(name, _)| name).collect();
    if let [_, second, ..] = given[..] {
        let detail = format!("Only one target may be given; received `{}`.", given.join("` and `"));
        return Err(
            ToolError::invalid(detail, "Give one of `item`, `room`, `product` and `line`.").with_parameter(second)
        );
    }
    if input.room.is_none() {
        return (!names.is_empty()).then(|| cx.find_items(&names)).transpose();
    }
    let room = cx.find_room_or_all(input.room.as_deref())?;
    // A fixture counts if it is a product, as it does in the bill.
    let purchasable = cx.home.items.iter().filter(|(_, item)| !item.kind.is_fixture() || item.product.is_some());
    let inside = purchasable.filter(|(_, item)| room.is_none_or(|room| room.contains_item(item)));
    Ok(Some(inside.map(|(id, _)| id.clone()).collect()))
}

/// Applies `action` to the quantity of one line, and returns the edit's summary.
fn change_quantity(
    input: &UpdateCart,
    cx: &mut ToolContext,
    action: CartAction,
    items: Option<&[Id]>,
) -> Result<String> {
    let id = find_or_insert_line(input, cx, action, items)?;
    let line = cx.home.cart.get(&id).cloned().ok_or_else(|| ToolError::not_found("cart line", &id, []))?;
    let quantity = match (action, input.quantity) {
        (CartAction::SetQuantity, None) => return Err(ToolError::missing_parameter("quantity")),
        (CartAction::SetQuantity, Some(quantity)) => quantity,
        (CartAction::Add, Some(quantity)) if items.is_some() => quantity,
        (CartAction::Add, quantity) => line.quantity.saturating_add(quantity.unwrap_or(1)).min(MAX_LINE_QUANTITY),
        (_, quantity) => line.quantity.saturating_sub(quantity.unwrap_or(u32::MAX)),
    };
    cart::set_quantity(&mut cx.home, &cx.catalog, &id, quantity);
    Ok(match quantity {
        0 => format!("Took {} out of the cart", line.title),
        _ => format!("Put {quantity} × {} in the cart", line.title),
    })
}

/// The id of the line that `input` names. An item or a product that has none gets one.
fn find_or_insert_line(
    input: &UpdateCart,
    cx: &mut ToolContext,
    action: CartAction,
    items: Option<&[Id]>,
) -> Result<Id> {
    match (&input.line, &input.product, items) {
        (Some(name), ..) => {
            let candidates: Vec<_> = cx.home.cart.iter().map(|(id, line)| (&**id, &*line.title, "")).collect();
            resolve_name("cart line", name, &candidates).map(Id::from).map_err(|error| error.with_parameter("line"))
        }
        (_, Some(name), _) => {
            let product = find_product(&cx.catalog, name)?;
            // Without `colorway`, a change refers to the variant that is in the cart.
            let existing =
                cx.home.cart.values().find(|line| line.product.id == product.id && action != CartAction::Add);
            let colorway = input.colorway.as_deref().or(existing.and_then(|line| line.product.variant.as_deref()));
            let variant = find_variant(product, colorway)?;
            cart::get_or_insert_line(&mut cx.home, cart::format_title(product, variant), product.to_reference(variant))
        }
        (_, _, Some(ids @ [item])) => {
            add_items(cx, ids)?;
            let line = cx.home.cart.iter().find(|(_, line)| line.items.contains(item));
            line.map(|(id, _)| id.clone()).ok_or_else(|| ToolError::not_found("cart line", item, []))
        }
        (_, _, Some(ids)) => {
            let detail = format!("`quantity` applies to one piece; received {} pieces.", ids.len());
            Err(ToolError::invalid(detail, "Give one `item`, `product` or `line`.").with_parameter("quantity"))
        }
        _ => Err(ToolError::invalid("One of `item`, `room`, `product` and `line` is required.", "Add one of them.")),
    }
}

/// Writes the current prices and the quantities that the stores will sell into the lines and their variants' items.
fn accept_store_changes(cx: &mut ToolContext) {
    let catalog = cx.resources.shop().catalog();
    for entry in cx.compute_bill(&cx.home).entries {
        let Some(id) = &entry.line else { continue };
        if let Some((product, variant)) = find_listing(&catalog, &entry.product) {
            cx.home.cart.get_mut(id).into_iter().for_each(|line| line.product = product.to_reference(variant));
            for item in &entry.items {
                let item = cx.home.items.get_mut(&item.id);
                item.into_iter().for_each(|item| item.product = Some(product.to_item_reference(variant)));
            }
        }
        if entry.get_line(&cx.home).is_some_and(|line| line.quantity != entry.cart_quantity) {
            cart::set_quantity(&mut cx.home, &catalog, id, entry.cart_quantity);
        }
    }
}

/// Returns the ids that are now in the cart, and the number skipped. It is an error to skip the only item.
fn add_items(cx: &mut ToolContext, ids: &[Id]) -> Result<(Vec<Id>, SkippedItemCounts)> {
    let added = cart::add_items(&mut cx.home, &cx.catalog, ids)?;
    let owned = ids.iter().filter(|id| cx.home.items.get(id).is_some_and(|item| item.owned)).count();
    let skipped = SkippedItemCounts { owned, not_products: ids.len() - added.len() - owned };
    let (requirement, suggestion) = match (ids.len(), skipped.owned, skipped.not_products) {
        (1, 1, _) => ("be a piece that the household does not own", "Unmark it with update_item to buy it."),
        (1, _, 1) => ("be a product", "Find one like it with search_catalog."),
        _ => return Ok((added, skipped)),
    };
    Err(ToolError::invalid_parameter("item", requirement, &ids[0], suggestion))
}
