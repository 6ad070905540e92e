//! The requests that change the catalogs, from the page or the command line, and their progress and output.

use base64::prelude::*;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de::Error};

use crate::messages::shop::CatalogStoreSummary;

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum CatalogRequest {
    Connect {
        domain: String,
        token: Option<String>,
    },
    Sync {
        store: String,
    },
    Remove {
        store: String,
    },
    Restore {
        store: String,
    },
    Erase {
        store: String,
    },
    /// Turns the search of Shopify's Global Catalog on.
    EnableGlobal {
        /// The buyer's ISO 3166 country code. The `country` setting takes precedence.
        country: Option<String>,
        /// A bearer token, or `CLIENT_ID:CLIENT_SECRET`.
        key: Option<String>,
    },
    DisableGlobal,
    Import {
        options: CsvImportOptions,
        #[serde(serialize_with = "serialize_base64", deserialize_with = "deserialize_base64")]
        csv: Vec<u8>,
    },
}

#[derive(Clone, Serialize, Deserialize)]
pub struct CsvImportOptions {
    /// The catalog to create or replace. If it is empty, the name comes from `file`.
    #[serde(default)]
    pub name: String,
    /// The file's name, without its extension.
    #[serde(default)]
    pub file: String,
    pub currency: Option<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct SyncProgress {
    /// Products read so far.
    pub product_count: usize,
    /// Seconds until the next request while the store is rate limiting, and otherwise 0.
    pub wait_seconds: u64,
}

#[derive(Serialize, Deserialize)]
pub struct CatalogJobOutput {
    pub ok: bool,
    /// Absent if the catalog was removed or erased.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub store: Option<CatalogStoreSummary>,
    pub summary: String,
}

fn serialize_base64<S: Serializer>(bytes: &[u8], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(&BASE64_STANDARD.encode(bytes))
}

fn deserialize_base64<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<u8>, D::Error> {
    BASE64_STANDARD.decode(String::deserialize(deserializer)?).map_err(D::Error::custom)
}
