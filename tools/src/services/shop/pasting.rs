//! Who may paste and correct which products, and what that costs a visitor.

use alcove_catalog::{Product, is_private_store_id};
use alcove_protocol::{Result, ToolError};

use crate::{
    context::ToolContext,
    private_products::get_private_store_id,
    store::{AccessScope, get_unix_time_ms},
};

/// An estimate of a product's record and cached photos.
const PRODUCT_STORAGE_BYTES: i64 = 200 << 10;

/// The error for a visitor who tries to change the catalogs, which all homes share.
pub fn build_operator_required_error() -> ToolError {
    ToolError::forbidden(
        "Only the person who runs this studio can change its catalogues.",
        "Add a piece by its size instead.",
    )
}

/// The operator's product goes in the catalog that all homes share, and anyone else's in this home's private store.
pub fn paste_product(cx: &ToolContext, content: &[u8], url: Option<&str>) -> Result<Product> {
    let (shop, now_ms) = (cx.resources.shop(), get_unix_time_ms());
    if cx.call.caller.scope == AccessScope::AllHomes {
        return Ok(shop.add_product(content, url, now_ms)?);
    }
    let (store, home_id) = (cx.resources.store(), cx.get_home_id());
    store.charge_home(home_id, PRODUCT_STORAGE_BYTES)?;
    let store_name = format!("Pasted in {}", cx.home.settings.name);
    shop.add_product_to_store(&get_private_store_id(home_id), &store_name, content, url, now_ms)
        .map_err(|error| store.charge_home(home_id, -PRODUCT_STORAGE_BYTES).err().map_or(error.into(), ToolError::from))
}

/// Anyone but the operator may correct only the private stores that they can list. A new photo is charged.
pub fn authorize_correction(cx: &ToolContext, product: &Product, has_photo: bool, has_model: bool) -> Result<()> {
    if cx.call.caller.scope == AccessScope::AllHomes {
        return Ok(());
    }
    if !is_private_store_id(&product.store) || cx.catalog.find_store(&product.store).is_none() {
        return Err(build_operator_required_error());
    }
    if has_model {
        let detail = "Only the person who runs this studio can set `model_url`.";
        return Err(
            ToolError::forbidden(detail, "Leave it out, and a similar shape stands in.").with_parameter("model_url")
        );
    }
    if has_photo {
        cx.resources.store().charge_home(cx.get_home_id(), PRODUCT_STORAGE_BYTES)?;
    }
    Ok(())
}
