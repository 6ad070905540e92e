use alcove_geometry::labels::format_definite_name;
use alcove_protocol::{
    messages::ProductPreview,
    tools::{furnish::ItemOutput, shop::ConfirmPreview},
};

use crate::{
    prelude::*,
    pricing::cart,
    services::{
        placement::{build_item_result, check_unlocked, write_item},
        shop::replacement::transfer_to_new_host,
    },
};

inventory::submit! { ToolDefinition::from_edit::<ConfirmPreview>(ToolGroup::Shop).with_gate(ToolGate::Preview).with_untrusted_output() }

impl EditTool for ConfirmPreview {
    fn run(self, cx: &mut ToolContext) -> Result<EditResult<ItemOutput>> {
        let ProductPreview { mut item, replaces, .. } = cx.preview.take().ok_or_else(ToolError::cancelled)?;
        item.host = item.host.filter(|host| cx.home.contains(host));
        let id = cx.home.allocate_id(&item.kind.as_str().replace('_', "-"));
        let (mut summary, mut was_in_cart, mut dependents) =
            (format!("Added {}", format_definite_name(&item.name)), false, Vec::new());
        if let Some((old_id, old)) = replaces.and_then(|id| cx.find_item(&id).ok().filter(|(found, _)| *found == id)) {
            check_unlocked(&old_id, &old)?;
            summary = format!("Replaced {} with {}", format_definite_name(&old.name), format_definite_name(&item.name));
            was_in_cart = cart::remove_item(&mut cx.home, &cx.catalog, &old_id);
            let hosted = cx.home.items.iter().filter(|(_, dependent)| dependent.host.as_ref() == Some(&old_id));
            dependents = hosted
                .map(|(dependent, other_item)| (dependent.clone(), transfer_to_new_host(other_item, &old, &id, &item)))
                .collect();
            cx.home.items.retain(|other, other_item| *other != old_id && other_item.host.as_ref() != Some(&old_id));
        }
        write_item(cx, &cx.get_layout(), &id, item)?;
        dependents.into_iter().for_each(|(dependent, other_item)| cx.home.items.insert(dependent, other_item));
        let in_cart = self.add_to_cart.unwrap_or(was_in_cart) && cart::add_item(&mut cx.home, &cx.catalog, &id)?;
        let note = if in_cart { "It is in the cart." } else { "update_cart puts it in the cart." };
        Ok(build_item_result(summary, id, Some(note.into())))
    }
}
