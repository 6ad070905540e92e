//! Calls the Global Catalog's tools over JSON-RPC, as the Universal Commerce Protocol's MCP binding specifies.

use std::{
    sync::Mutex,
    time::{Duration, Instant},
};

use reqwest::{
    Url,
    header::{ACCEPT, AUTHORIZATION, HeaderMap, HeaderValue},
};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::{
    error::ShopError,
    http::{HttpClient, RequestLimits},
    listing::truncate_with_ellipsis,
    settings::{DEFAULT_GLOBAL_CATALOG_URL, ShopSettings},
    sources::parse_typed_url,
    storage::lock_ignoring_poison,
};

const DEFAULT_TOKEN_URL: &str = "https://api.shopify.com/auth/access_token";
const TOKEN_PATH: &str = "/auth/access_token";
const LIMITS: RequestLimits = RequestLimits::for_waiting_user(8);
const MAX_KEY_BYTES: usize = 4000;
const MAX_MESSAGE_CHARS: usize = 120;
/// An access token lasts an hour, unless its response says otherwise.
const DEFAULT_TOKEN_LIFETIME: Duration = Duration::from_secs(3600);
const TOKEN_RENEWAL_MARGIN: Duration = Duration::from_secs(300);
const KEY_SUGGESTION: &str =
    "Turn the search on again with a key from Shopify's Dev Dashboard, as CLIENT_ID:CLIENT_SECRET.";

/// What the user gave when turning the search on. It does not implement `Debug`, so that the key cannot be logged.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct GlobalConnection {
    pub country: String,
    key: Option<String>,
}

impl GlobalConnection {
    pub fn new(country: Option<&str>, key: Option<&str>) -> Result<Self, ShopError> {
        let typed = country.unwrap_or_default().trim().to_ascii_uppercase();
        if typed.len() != 2 || !typed.bytes().all(|byte| byte.is_ascii_uppercase()) {
            let detail =
                format!("`country` must be a country's code; received \"{}\".", truncate_with_ellipsis(&typed, 20));
            return Err(ShopError::from_invalid_input(detail, "Give one like DE, GB or US.").with_parameter("country"));
        }
        let key = key.map(str::trim).filter(|key| !key.is_empty());
        if key.is_some_and(|key| key.len() > MAX_KEY_BYTES || !key.bytes().all(|byte| byte.is_ascii_graphic())) {
            return Err(
                ShopError::from_invalid_input("`key` is not a Shopify key.", KEY_SUGGESTION).with_parameter("key")
            );
        }
        Ok(Self { country: if typed == "UK" { "GB".into() } else { typed }, key: key.map(String::from) })
    }
}

/// The last access token, with the key that it was issued for and the time to renew it.
#[derive(Default)]
pub(crate) struct AccessTokenCache(Mutex<Option<(String, String, Instant)>>);

pub(crate) struct GlobalCatalogClient<'a> {
    pub http_client: &'a HttpClient,
    pub settings: &'a ShopSettings,
    pub connection: GlobalConnection,
    pub token_cache: &'a AccessTokenCache,
}

impl GlobalCatalogClient<'_> {
    pub fn get_country(&self) -> String {
        self.settings.country.as_ref().map_or(self.connection.country.clone(), |code| code.trim().to_uppercase())
    }

    /// Calls `tool` with `arguments` and the buyer's context, and returns the products of its result.
    pub fn request_products(&self, tool: &str, mut arguments: Value) -> Result<Vec<Value>, ShopError> {
        arguments["context"]["address_country"] = self.get_country().into();
        if let Some(language) = &self.settings.language {
            arguments["context"]["language"] = language.trim().to_lowercase().replace('_', "-").into();
        }
        let meta = json!({"ucp-agent": {"profile": self.settings.agent_profile_url}});
        let params = json!({"name": tool, "arguments": {"meta": meta, "catalog": arguments}});
        let request = json!({"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params});
        let url = parse_typed_url(&self.settings.global_catalog_url, "global_catalog_url")?;
        let response = self.http_client.post(&url, &self.build_headers(&url)?, &request, LIMITS)?;
        let mut body: Value = serde_json::from_slice(&response.body).unwrap_or_default();
        if let Some(Value::Array(products)) = body.pointer_mut("/result/structuredContent/products") {
            return Ok(std::mem::take(products));
        }
        let messages = [
            "/error/data/content",
            "/error/data",
            "/error/message",
            "/result/content/0/text",
            "/result/structuredContent/messages/0/content",
        ];
        let message = messages.iter().find_map(|pointer| body.pointer(pointer)?.as_str()).unwrap_or_default();
        Err(self.describe_failure(response.status, message))
    }

    fn describe_failure(&self, status: u16, message: &str) -> ShopError {
        // A rate limit also arrives as a JSON-RPC error with HTTP 200.
        let is_throttled = status == 429 || message.to_ascii_lowercase().contains("rate limit");
        let (problem, suggestion) = match status {
            _ if is_throttled => ("is asking for fewer searches".into(), "Try again in a minute."),
            401 | 403 => {
                *lock_ignoring_poison(&self.token_cache.0) = None;
                let problem = if self.connection.key.is_some() { "refused the key" } else { "asks for a key" };
                (problem.into(), KEY_SUGGESTION)
            }
            _ if status >= 500 || message.is_empty() => ("is not answering properly".into(), "Try again later."),
            _ => (
                format!("refused the request: \"{}\"", truncate_with_ellipsis(message, MAX_MESSAGE_CHARS)),
                "Check `country` and `agent_profile_url` in the shop's configuration.",
            ),
        };
        ShopError::from_failure(format!("Shopify's catalogue of all shops {problem}."), suggestion)
    }

    fn build_headers(&self, catalog_url: &Url) -> Result<HeaderMap, ShopError> {
        let mut headers = HeaderMap::from_iter([(ACCEPT, HeaderValue::from_static("application/json"))]);
        let Some(key) = &self.connection.key else { return Ok(headers) };
        let token = match key.split_once(':') {
            Some(credentials) => self.get_access_token(key, credentials, catalog_url)?,
            None => key.clone(),
        };
        let mut value =
            HeaderValue::from_str(&format!("Bearer {token}")).map_err(|_| self.describe_failure(401, ""))?;
        value.set_sensitive(true);
        headers.insert(AUTHORIZATION, value);
        Ok(headers)
    }

    /// Exchanges the client's credentials for a token. A catalog at another address issues its own.
    fn get_access_token(&self, key: &str, (id, secret): (&str, &str), catalog_url: &Url) -> Result<String, ShopError> {
        let cached = lock_ignoring_poison(&self.token_cache.0).clone();
        if let Some((_, token, _)) =
            cached.filter(|(cached_key, _, renewal)| cached_key == key && Instant::now() < *renewal)
        {
            return Ok(token);
        }
        let address = if catalog_url.as_str() == DEFAULT_GLOBAL_CATALOG_URL { DEFAULT_TOKEN_URL } else { TOKEN_PATH };
        let url = catalog_url.join(address).map_err(|_| self.describe_failure(500, ""))?;
        let request = json!({"client_id": id, "client_secret": secret, "grant_type": "client_credentials"});
        let response = self.http_client.post(&url, &HeaderMap::new(), &request, LIMITS)?;
        let body: Value = serde_json::from_slice(&response.body).unwrap_or_default();
        let failure_status = if matches!(response.status, 429 | 500..) { response.status } else { 401 };
        let token = body["access_token"].as_str().ok_or_else(|| self.describe_failure(failure_status, ""))?;
        let lifetime = body["expires_in"].as_u64().map_or(DEFAULT_TOKEN_LIFETIME, Duration::from_secs);
        let renewal = Instant::now() + lifetime.min(DEFAULT_TOKEN_LIFETIME).saturating_sub(TOKEN_RENEWAL_MARGIN);
        *lock_ignoring_poison(&self.token_cache.0) = Some((key.into(), token.into(), renewal));
        Ok(token.into())
    }
}
