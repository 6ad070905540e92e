use alcove_geometry::labels::format_definite_name;
use alcove_protocol::tools::furnish::{ItemOutput, UpdateItem};
use alcove_scene::{Item, Kind, StorageDoors};

use crate::{
    prelude::*,
    services::placement::{build_item_result, check_unlocked, write_item},
};

inventory::submit! { ToolDefinition::from_edit::<UpdateItem>(ToolGroup::Furnish) }

impl EditTool for UpdateItem {
    fn run(self, cx: &mut ToolContext) -> Result<EditResult<ItemOutput>> {
        let (id, before) = cx.find_item(&self.item)?;
        let mut item = before.clone();
        item.name = self.name.as_deref().map_or(item.name, |name| name.trim().into());
        item.locked = self.locked.unwrap_or(item.locked);
        item.owned = self.owned.unwrap_or(item.owned);
        item.shape.style = self.style.unwrap_or(item.shape.style);
        if let Some(name) = &self.design {
            item.shape.style = crate::services::style::find_design_style(item.kind, name)?;
        }
        update_fit_out(&self, &mut item)?;
        let label = format_definite_name(&before.name);
        let summary = match (self.name, self.locked, self.owned) {
            (Some(_), ..) => format!("Renamed {label} to \"{}\"", item.name),
            (_, Some(true), _) => format!("Locked {label}"),
            (_, Some(false), _) => format!("Unlocked {label}"),
            (.., Some(true)) => format!("Marked {label} as owned"),
            (.., Some(false)) => format!("Marked {label} as still to buy"),
            _ if self.open == Some(true) => format!("Opened {label}"),
            _ if self.open == Some(false) => format!("Closed {label}"),
            _ => format!("Changed the design of {label}"),
        };
        if let Some(form) = self.form.filter(|form| *form != before.shape.form) {
            check_unlocked(&id, &item)?;
            (item.shape.form, item.shape.outline) = (form, Vec::new());
            write_item(cx, &cx.get_layout(), &id, item)?;
        } else {
            cx.home.items.insert(id.clone(), item);
        }
        Ok(build_item_result(summary, id, None))
    }
}

/// Applies the parameters that only a fitted cupboard has.
fn update_fit_out(input: &UpdateItem, item: &mut Item) -> Result<()> {
    // Clients fill in unused booleans, so `open: false` is accepted for any item.
    let parameters = [
        ("doors", input.doors.is_some()),
        ("contents", !input.contents.is_empty()),
        ("open", input.open == Some(true)),
    ];
    if let Some((name, _)) = parameters.iter().find(|(_, is_given)| *is_given && item.kind != Kind::BuiltInWardrobe) {
        let detail =
            format!("`{name}` applies only to a built_in_wardrobe; this item's kind is {}.", item.kind.as_str());
        return Err(ToolError::invalid(detail, "Leave it out, or fit one with plan_storage.").with_parameter(name));
    }
    if input.doors == Some(StorageDoors::Sliding) && !item.allows_sliding_doors() {
        let detail = "Sliding doors need a cupboard over 100 cm wide whose top is level.";
        return Err(ToolError::invalid(detail, "Use hinged doors.").with_parameter("doors"));
    }
    let fit_out = &mut item.shape.storage;
    fit_out.doors = input.doors.unwrap_or(fit_out.doors);
    fit_out.open = input.open.unwrap_or(fit_out.open);
    if !input.contents.is_empty() {
        fit_out.contents.clone_from(&input.contents);
    }
    let mut bays = item.list_storage_bays().into_iter().zip(&input.contents).enumerate();
    match bays.find(|(_, (bay, requested))| bay.contents != **requested) {
        Some((index, (bay, requested))) => {
            let detail =
                format!("Bay {} is too low or too shallow for {}.", index + 1, requested.get_label().to_lowercase());
            let suggestion = format!("It can hold {}.", bay.contents.get_label().to_lowercase());
            Err(ToolError::invalid(detail, suggestion).with_parameter("contents"))
        }
        None => Ok(()),
    }
}
