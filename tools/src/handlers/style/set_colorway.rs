use alcove_protocol::tools::style::{SetColorway, SetColorwayOutput};
use alcove_scene::{Color, Colorway, Item, ProductRef};
use alcove_shapes::{list_colorways, resolve_colorway};

use super::parse_colorway;
use crate::{
    prelude::*,
    pricing,
    services::{
        placement::format_item_list,
        style::{list_same_size_variants, recolor_item},
    },
};

inventory::submit! { ToolDefinition::from_edit::<SetColorway>(ToolGroup::Furnish) }

const MAX_COLORWAY_LIST_CHARS: usize = 300;
const MAX_SUGGESTED_COLORWAYS: usize = 14;

impl EditTool for SetColorway {
    fn run(self, cx: &mut ToolContext) -> Result<EditResult<SetColorwayOutput>> {
        let ids = cx.find_items(&self.item.into_iter().chain(self.items.into_iter().flatten()).collect::<Vec<_>>())?;
        let Some(first) = ids.first().cloned() else {
            return Err(ToolError::missing_parameter("item"));
        };
        let mut name = String::new();
        for id in &ids {
            let (_, item) = cx.find_item(id)?;
            let (colorway, product) = select_colorway(cx, &item, &self.colorway)
                .map_err(|error| attach_colorway_names(cx, &item, error.with_field("item", id)))?;
            name.clone_from(&colorway.name);
            recolor_item(cx, id, colorway, product)?;
        }
        let (summary, changed) = (format!("Changed {} to {name}", format_item_list(cx, &ids)), ids.len());
        Ok(EditResult::from_output_builder(summary, move |cx| {
            let mut output =
                SetColorwayOutput { item: describe_placed_item(cx, &first), changed, ..Default::default() };
            let choices = cx.home.items.get(&first).map(|item| list_colorway_names(cx, item)).unwrap_or_default();
            (output.colorways, output.more_colorways) = truncate_rows(&output, choices, MAX_COLORWAY_LIST_CHARS);
            output
        }))
    }
}

/// The names of the colorways in which `item` is available.
fn list_colorway_names(cx: &ToolContext, item: &Item) -> Vec<String> {
    match pricing::find_item_listing(&cx.catalog, item) {
        Some((product, current)) => list_same_size_variants(product, current)
            .map(|variant| describe::truncate_name(&variant.colorway.name))
            .collect(),
        None => list_colorways(item.kind).into_iter().map(|colorway| colorway.name).collect(),
    }
}

fn attach_colorway_names(cx: &ToolContext, item: &Item, error: ToolError) -> ToolError {
    error.with_field(
        "colorways",
        list_colorway_names(cx, item).into_iter().take(MAX_SUGGESTED_COLORWAYS).collect::<Vec<_>>(),
    )
}

fn select_colorway(cx: &ToolContext, item: &Item, reference: &str) -> Result<(Colorway, Option<ProductRef>)> {
    if let Some((product, current)) = pricing::find_item_listing(&cx.catalog, item) {
        let variants = list_same_size_variants(product, current);
        let names: Vec<NameCandidate> =
            variants.clone().map(|variant| (&*variant.id, &*variant.colorway.name, &*variant.title)).collect();
        let named = resolve_name("colourway", reference, &names).ok();
        if let Some(variant) = variants.clone().find(|variant| Some(&*variant.id) == named) {
            return Ok((variant.colorway.clone(), Some(product.to_item_reference(variant))));
        }
        if !item.owned {
            let sold = variants.map(|variant| (&*variant.colorway.name, ""));
            return Err(ToolError::not_found("colourway of this product", reference, sold));
        }
    }
    let exact = Color::try_from(reference.to_owned()).ok().map(|color| {
        let mut colorway = Colorway { name: color.to_string(), ..resolve_colorway(item) };
        colorway.main.color = color;
        colorway
    });
    let listed = list_colorways(item.kind);
    let unknown = || ToolError::not_found("colourway", reference, listed.iter().map(|colorway| (&*colorway.name, "")));
    Ok((exact.or_else(|| parse_colorway(reference, item.kind)).ok_or_else(unknown)?, None))
}
