use alcove_catalog::{ProductCorrection, ProductVariant, VariantChange};
use alcove_protocol::tools::shop::{CorrectProduct, ProductSummary};
use alcove_scene::Size;

use crate::{
    prelude::*,
    services::shop::products::{find_product, find_variant, summarize_product, to_listed_size, to_thousandths},
};

inventory::submit! { ToolDefinition::from_view::<CorrectProduct>(ToolGroup::Shop).with_effect(ToolEffect::Destructive).with_untrusted_output() }

impl ViewTool for CorrectProduct {
    fn run(self, cx: &mut ToolContext) -> Result<ProductSummary> {
        let product = find_product(&cx.catalog, &self.product)?;
        let selected = find_variant(product, self.colorway.as_deref())?;
        crate::services::shop::pasting::authorize_correction(
            cx,
            product,
            self.photo_url.is_some(),
            self.model_url.is_some(),
        )?;
        let changes_price = self.price.is_some() || self.currency.is_some();
        // Variants with equal keys differ only in color.
        let get_key = |variant: &ProductVariant| {
            let price = variant.price.clone().filter(|_| changes_price);
            (variant.title.replace(&variant.colorway.name, ""), variant.size, price)
        };
        let affected = product.variants.iter().filter(|variant| get_key(variant) == get_key(selected));
        let variant_ids: Vec<String> = [selected].into_iter().chain(affected).map(|it| it.id.clone()).collect();
        let variant_change = match (&self.add_variant, &self.variant_name, self.remove_variant == Some(true)) {
            (None, None, false) => None,
            (Some(name), None, false) => Some(VariantChange::Add(name)),
            (None, Some(name), false) => Some(VariantChange::Rename(name)),
            (None, None, true) => Some(VariantChange::Remove),
            _ => {
                let detail = "`add_variant`, `variant_name` and `remove_variant` exclude each other.";
                return Err(ToolError::invalid(detail, "Make one call for each."));
            }
        };
        let correction = ProductCorrection {
            kind: self.kind,
            size: to_listed_size([self.width_cm, self.depth_cm, self.height_cm]),
            price: self.price.map(to_thousandths),
            currency: self.currency.as_deref(),
            pack_size: self.pieces_in_pack,
            title: self.title.as_deref(),
            package: self.package_cm.clone().and_then(to_package_size),
            photo_url: self.photo_url.as_deref(),
            model_url: self.model_url.as_deref(),
            variant_change,
        };
        cx.resources.shop().correct_product(product, &variant_ids, &correction)?;
        cx.resources.broadcast_prices();
        let catalog = cx.resources.shop().catalog();
        let corrected = find_product(&catalog, &product.id)?;
        let variant = match variant_change {
            Some(VariantChange::Add(_)) => corrected.variants.last(),
            _ => corrected.get_variant(&selected.id),
        };
        Ok(summarize_product(corrected, variant.unwrap_or(corrected.get_default_variant())))
    }
}

/// The three sides of a package, longest first.
fn to_package_size(mut sides_cm: Vec<f64>) -> Option<Size> {
    sides_cm.sort_by(|a, b| b.total_cmp(a));
    to_listed_size(<[f64; 3]>::try_from(sides_cm).ok()?.map(Some)).to_complete_size()
}
