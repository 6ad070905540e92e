//! Product catalogs: reading them from their sources, searching them, and quoting a cart at a seller.
//!
//! A [`ProductSource`] (a shop, Shopify's Global Catalog, a feed, a spreadsheet, a product page or pasted text) yields listings in the merchant's own words. The
//! [`listing`] module parses each into a [`Product`] with a kind, a size and colorways. `CatalogService` stores the
//! products with the user's corrections, and hands out an immutable [`Catalog`] to search.
//!
//! ```
//! use std::sync::Arc;
//!
//! use alcove_catalog::{CatalogService, MemoryStorage, ShopSettings, search::SearchQuery};
//!
//! let service = CatalogService::open(Arc::new(MemoryStorage::default()), ShopSettings::default())?;
//! let csv = "Title,Description,Price\nOslo sofa,W200 x D90 x H80 cm,799.00\n";
//! service.import_csv("Mine", csv.as_bytes(), Some("EUR"), 0)?;
//!
//! let catalog = service.catalog();
//! let matches = catalog.search(&SearchQuery { words: "couch", store: Some("mine"), ..SearchQuery::default() });
//! assert_eq!(matches[0].variant.size.width, Some(2000));
//! # Ok::<(), alcove_catalog::ShopError>(())
//! ```

pub mod builtin;
mod error;
pub mod http;
pub mod listing;
mod media;
mod product;
pub mod search;
mod service;
mod settings;
mod sources;
mod storage;
mod text;

pub use error::*;
pub use media::{MediaCache, model, own_picture};
pub use product::*;
pub use search::{Catalog, PRIVATE_STORE_PREFIX, StoreCatalog, StoreInfo, StoreOrigin, is_private_store_id};
pub use service::*;
pub use settings::*;
pub use sources::*;
pub use storage::*;
