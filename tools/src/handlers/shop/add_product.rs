use alcove_catalog::page::MAX_PAGE_BYTES;
use alcove_protocol::tools::shop::{AddProduct, ProductSummary};
use alcove_scene::Currency;

use crate::{
    prelude::*,
    services::shop::{
        pasting::paste_product,
        products::{decode_base64_file, summarize_product},
    },
};

inventory::submit! { ToolDefinition::from_view::<AddProduct>(ToolGroup::Shop).with_effect(ToolEffect::Destructive).with_untrusted_output() }

impl ViewTool for AddProduct {
    fn run(self, cx: &mut ToolContext) -> Result<ProductSummary> {
        let content = match (&self.file, self.text) {
            (Some(file), _) => decode_base64_file(file, MAX_PAGE_BYTES)?,
            (None, None) if self.url.is_none() => {
                return Err(ToolError::invalid(
                    "One of `url`, `text` and `file` is required.",
                    "Give the page's `url`.",
                )
                .with_parameter("url"));
            }
            (None, text) => text.unwrap_or_default().into_bytes(),
        };
        let product = paste_product(cx, &content, self.url.as_deref())?;
        cx.resources.broadcast_prices();
        let note = match product.get_default_price() {
            None => Some("No one price could be read. Ask for it, and give `price` and `currency` to correct_product."),
            Some(price) if price.currency == Currency::Unstated => {
                Some("The price's currency is not clear. Ask which it is, and give `currency` to correct_product.")
            }
            Some(_) if !product.get_default_variant().size.has_fit_dimensions(product.kind) => {
                Some("No one size could be read. Ask for it, and give it to correct_product.")
            }
            Some(_) => None,
        };
        Ok(ProductSummary { note: note.map(Into::into), ..summarize_product(&product, product.get_default_variant()) })
    }
}
