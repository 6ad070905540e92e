//! Saves the furniture of a home, or of one of its rooms, as a named layout.

use alcove_protocol::{Result, ToolError, tools::variants::SavedVariant};
use alcove_scene::{BASELINE_ID, Home, Id, LayoutVariant, to_slug};

use crate::context::ToolContext;

const MAX_VARIANTS: usize = 30;

/// Stores the furniture of `source` under `name`, or only that of `room`. `parameter` is the one that gave the name.
pub fn save_variant(
    cx: &mut ToolContext,
    source: &Home,
    room: Option<Id>,
    with_building: bool,
    name: &str,
    parameter: &'static str,
) -> Result<SavedVariant> {
    let name = name.trim().to_owned();
    if name.is_empty() {
        return Err(
            ToolError::invalid("The name cannot be empty.", "Give the layout a name.").with_parameter(parameter)
        );
    }
    let existing = cx.home.variants.iter().find(|(_, variant)| variant.name.to_lowercase() == name.to_lowercase());
    let id = match existing {
        Some((id, variant)) if variant.name == name => id.clone(),
        // Look-up by name ignores case, so the two names could not be told apart.
        Some((_, variant)) => {
            let detail =
                format!("The name \"{name}\" differs only in case from the saved layout \"{}\".", variant.name);
            let suggestion =
                format!("Choose another name, or give exactly \"{}\" to replace that layout.", variant.name);
            return Err(ToolError::invalid(detail, suggestion).with_parameter(parameter));
        }
        None if cx.home.variants.len() < MAX_VARIANTS => {
            cx.home.allocate_named_id(&format!("layout {}", to_slug(&name, "")))
        }
        None => {
            return Err(ToolError::invalid(format!("{MAX_VARIANTS} layouts are saved already."), "Delete one first."));
        }
    };
    let mut variant = LayoutVariant { room, ..source.to_variant(name, with_building || id == BASELINE_ID) };
    variant.items.retain(|_, item| cx.plan.is_in_variant_scope(variant.room.as_ref(), item));
    if variant.room.is_some() && variant.building.is_some() {
        let suggestion = "Save the whole home, or this room's furniture under another name.";
        return Err(ToolError::invalid("A layout of one room cannot hold walls.", suggestion).with_parameter("room"));
    }
    Ok(insert_variant(cx, id, variant))
}

pub fn insert_variant(cx: &mut ToolContext, id: Id, variant: LayoutVariant) -> SavedVariant {
    let saved = SavedVariant { id: id.clone(), name: variant.name.clone(), pieces: variant.items.len() };
    cx.home.variants.insert(id, variant);
    saved
}
