use alcove_catalog::{ProductVariant, builtin};
use alcove_protocol::tools::shop::{GetProduct, GetProductOutput, ProductVariantRow};

use crate::{
    prelude::*,
    pricing::find_item_listing,
    services::shop::{
        browse::format_variant_query,
        products::{find_product, find_variant, summarize_product, to_size_cm},
    },
};

inventory::submit! { ToolDefinition::from_query::<GetProduct>(ToolGroup::Shop).with_untrusted_output() }

const MAX_VARIANT_NAME_CHARS: usize = 40;
/// A longer one is omitted, so that a result has room for the variants.
const MAX_AR_URL_BYTES: usize = 160;

impl QueryTool for GetProduct {
    fn run(self, cx: &ToolContext) -> Result<GetProductOutput> {
        let find_by_item = || find_item_listing(&cx.catalog, &cx.find_item(&self.product).ok()?.1);
        // An item's name or id, such as `sofa-1`, would also match words of a product's title.
        let (product, default_variant) = match cx.catalog.get(&self.product).is_none().then(find_by_item).flatten() {
            Some(listing) => listing,
            None => find_product(&cx.catalog, &self.product).map(|product| (product, product.get_default_variant()))?,
        };
        let selected =
            if self.colorway.is_some() { find_variant(product, self.colorway.as_deref())? } else { default_variant };
        let to_row = |variant: &ProductVariant| ProductVariantRow {
            name: truncate_with_ellipsis(&variant.title, MAX_VARIANT_NAME_CHARS),
            id: (product.store != builtin::STORE_ID).then(|| variant.id.clone()),
            size_cm: (variant.size != selected.size).then(|| to_size_cm(variant.size)),
            price: (variant.price != selected.price).then(|| variant.price.as_ref().map(Into::into)),
            sold_out: !variant.available,
        };
        let summary = summarize_product(product, selected);
        let ar_url = (selected.size.has_fit_dimensions(product.kind))
            .then(|| {
                format!("{}/api/shop/model.usdz?{}", cx.resources.base_url(), format_variant_query(product, selected))
            })
            .filter(|url| url.len() <= MAX_AR_URL_BYTES);
        let output =
            GetProductOutput { product: summary, ar_url, colorways: Vec::new(), next_page: Default::default() };
        let mut pager = Pager::new(&output, self.cursor);
        let colorways = pager.take_rows(product.variants.iter().map(to_row));
        Ok(GetProductOutput { colorways, next_page: pager.into_next_page(), ..output })
    }
}
