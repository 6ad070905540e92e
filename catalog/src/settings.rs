use serde::Deserialize;

pub const DEFAULT_GLOBAL_CATALOG_URL: &str = "https://catalog.shopify.com/api/ucp/mcp";
/// Shopify downloads the profile, so a studio on a private address cannot serve its own. This is Shopify's sample.
const DEFAULT_AGENT_PROFILE_URL: &str =
    "https://shopify.dev/ucp/agent-profiles/2026-08-25/valid-with-capabilities.json";

/// The `[shop]` table of the configuration file.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ShopSettings {
    pub api_version: String,
    /// The buyer's country, as in `DE`. Without it each store prices for its own.
    pub country: Option<String>,
    /// The language of the stores' text, as in `DE`.
    pub language: Option<String>,
    /// Further metafields that may hold a size, as `namespace.key`.
    pub metafields: Vec<String>,
    /// Addresses that may be fetched although they are not public HTTPS, as in `http://127.0.0.1:9000`.
    pub allow: Vec<String>,
    /// The MCP endpoint of Shopify's Global Catalog.
    pub global_catalog_url: String,
    /// The public address of the UCP agent profile that each request to the Global Catalog names.
    pub agent_profile_url: String,
}

impl Default for ShopSettings {
    fn default() -> Self {
        Self {
            api_version: "2026-10".into(),
            country: None,
            language: None,
            metafields: Vec::new(),
            allow: Vec::new(),
            global_catalog_url: DEFAULT_GLOBAL_CATALOG_URL.into(),
            agent_profile_url: DEFAULT_AGENT_PROFILE_URL.into(),
        }
    }
}
