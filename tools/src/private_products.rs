//! The products that anyone but the operator pastes. Each home has a private store of them, which its owner's other
//! homes list too. It therefore follows the home to a new owner, and is erased with it.

use alcove_catalog::{Catalog, CatalogService, PRIVATE_STORE_PREFIX};

use crate::store::{AccessScope, Store, hash_secret};

const STORE_HASH_LENGTH: usize = 16;

pub(crate) fn get_private_store_id(home_id: &str) -> String {
    format!("{PRIVATE_STORE_PREFIX}{}", &hash_secret(home_id)[..STORE_HASH_LENGTH])
}

/// The catalogs that a caller with `scope` can search in home `home_id`. A link or a token lists no other home's.
pub fn get_home_catalog(shop: &CatalogService, store: &Store, scope: &AccessScope, home_id: &str) -> Catalog {
    let catalog = shop.catalog();
    if !catalog.has_private_stores() {
        return catalog;
    }
    let home_ids = match scope {
        AccessScope::Home { .. } => None,
        _ => store.list_homes_of_same_owner(home_id).ok(),
    };
    let home_ids = home_ids.unwrap_or_else(|| vec![home_id.into()]);
    catalog.with_private_stores_listed(home_ids.iter().map(|id| get_private_store_id(id)))
}
