//! Sends Storefront API requests, with retries, and classifies their responses.

use std::{
    cell::Cell,
    thread::sleep,
    time::{Duration, Instant, SystemTime},
};

use reqwest::{
    Url,
    header::{HeaderMap, HeaderValue, RETRY_AFTER},
};
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use serde_json::{Value, json};

use super::RequestFailure;
use crate::{
    error::{ErrorCause, ShopError},
    http::{HttpClient, HttpResponse, RequestLimits},
    listing::truncate_with_ellipsis,
    settings::ShopSettings,
    sources::{JobContext, SyncProgress},
};

const MAX_RESPONSE_MEGABYTES: u64 = 32;
const MAX_TOKEN_BYTES: usize = 200;
const MAX_OUTAGE_ATTEMPTS: u32 = 3;
const CANCELLATION_POLL_INTERVAL: Duration = Duration::from_millis(50);

/// How long one request keeps retrying while the store is rate limiting. Without `Retry-After`, the delay starts at
/// one second and doubles.
#[derive(Clone, Copy)]
pub(crate) struct RetryPolicy {
    max_attempts: u32,
    /// A longer `Retry-After` fails the request.
    max_delay: Duration,
}

impl RetryPolicy {
    /// For a cart, where a user is waiting for the answer.
    pub const INTERACTIVE: Self = Self { max_attempts: 4, max_delay: Duration::from_secs(10) };
    /// For a sync, which shows its progress and can be cancelled.
    pub const SYNC: Self = Self { max_attempts: 10, max_delay: Duration::from_secs(15 * 60) };
}

/// A store's origin and token. It does not implement `Debug`, so that the token cannot be logged.
#[derive(Clone, Serialize, Deserialize)]
pub struct StoreConnection {
    /// The scheme, host and port.
    pub(crate) origin: String,
    pub(crate) token: Option<String>,
}

impl StoreConnection {
    /// Parses a typed `domain`: `acme`, `acme.myshopify.com` or any URL of the store.
    pub fn new(domain: &str, token: Option<&str>) -> Result<Self, ShopError> {
        let typed = domain.trim();
        let address = match typed.strip_prefix("https://").unwrap_or(typed).strip_prefix("admin.shopify.com/store/") {
            Some(rest) => format!("https://{}.myshopify.com", rest.split('/').next().unwrap_or_default()),
            None if typed.contains("://") => typed.into(),
            None if typed.contains(['.', ':']) || typed == "localhost" => format!("https://{typed}"),
            None => format!("https://{typed}.myshopify.com"),
        };
        let Some(url) = Url::parse(&address).ok().filter(|url| url.origin().is_tuple() && !typed.is_empty()) else {
            return Err(ShopError::from_invalid_input(
                "That is not a store's address.",
                "Give one like acme.myshopify.com.",
            )
            .with_parameter("domain"));
        };
        let token = token.map(str::trim).filter(|token| !token.is_empty());
        if token
            .is_some_and(|token| token.len() > MAX_TOKEN_BYTES || !token.bytes().all(|byte| byte.is_ascii_graphic()))
        {
            let suggestion = "Copy it again from the store's Headless channel.";
            return Err(
                ShopError::from_invalid_input("That is not a Storefront token.", suggestion).with_parameter("token")
            );
        }
        Ok(Self { origin: url.origin().ascii_serialization(), token: token.map(str::to_owned) })
    }

    pub fn get_domain(&self) -> &str {
        self.origin.split_once("://").map_or(&self.origin, |(_, domain)| domain)
    }
}

pub(crate) struct StorefrontClient<'a> {
    pub http_client: &'a HttpClient,
    pub settings: &'a ShopSettings,
    pub connection: &'a StoreConnection,
    job: JobContext<'a>,
    retry_policy: RetryPolicy,
    /// Products read so far, for progress reports.
    pub product_count: Cell<usize>,
}

impl<'a> StorefrontClient<'a> {
    pub fn new(
        http_client: &'a HttpClient,
        settings: &'a ShopSettings,
        connection: &'a StoreConnection,
        job: JobContext<'a>,
        retry_policy: RetryPolicy,
    ) -> Self {
        Self { http_client, settings, connection, job, retry_policy, product_count: Cell::new(0) }
    }

    /// Runs `operation` of the GraphQL `document`. After an outage only queries are retried, never mutations.
    pub(super) fn run_operation<T: DeserializeOwned>(
        &self,
        document: &str,
        operation: &str,
        mut variables: Value,
    ) -> Result<T, RequestFailure> {
        let address = format!("{}/api/{}/graphql.json", self.connection.origin, self.settings.api_version);
        let url = Url::parse(&address).map_err(|_| RequestFailure::StoreNotFound)?;
        for (name, code) in [("country", &self.settings.country), ("language", &self.settings.language)] {
            variables[name] = json!(code.as_ref().map(|code| code.trim().to_uppercase().replace('-', "_")));
        }
        let body = json!({"query": document, "operationName": operation, "variables": variables});
        let is_read = document.contains(&format!("query {operation}("));
        let (mut throttled_count, mut outage_count) = (0, 0);
        let mut delay = Duration::ZERO;
        loop {
            self.sleep_unless_canceled(delay)?;
            let response = self
                .http_client
                .post(&url, &self.build_headers(), &body, RequestLimits::for_download(MAX_RESPONSE_MEGABYTES))
                .map_err(RequestFailure::Fetch);
            delay = match response.and_then(|response| self.parse_response(&response)) {
                Ok(data) => return serde_json::from_value(data).map_err(|_| RequestFailure::Outage),
                Err(RequestFailure::Throttled(retry_after)) => {
                    let delay = retry_after.unwrap_or(Duration::from_secs(1 << throttled_count));
                    throttled_count += 1;
                    if throttled_count >= self.retry_policy.max_attempts || delay > self.retry_policy.max_delay {
                        return Err(RequestFailure::Throttled(retry_after));
                    }
                    delay
                }
                // A connection that drops in the middle of a sync is an outage, and not a wrong address.
                Err(fault @ RequestFailure::Fetch(ShopError { cause: ErrorCause::Unreachable, .. }))
                    if self.product_count.get() == 0 =>
                {
                    return Err(fault);
                }
                Err(fault) if fault.is_outcome_unknown() && is_read && outage_count + 1 < MAX_OUTAGE_ATTEMPTS => {
                    outage_count += 1;
                    Duration::from_millis(250 << outage_count)
                }
                Err(fault) => return Err(fault),
            };
        }
    }

    fn build_headers(&self) -> HeaderMap {
        let mut headers = HeaderMap::new();
        if let Some((token, Ok(mut value))) =
            self.connection.token.as_ref().map(|token| (token, HeaderValue::from_str(token)))
        {
            value.set_sensitive(true);
            // A public token is bare hexadecimal, and a private one has a prefix such as `shpat_`.
            headers.insert(
                if token.starts_with("shp") {
                    "shopify-storefront-private-token"
                } else {
                    "x-shopify-storefront-access-token"
                },
                value,
            );
        }
        headers
    }

    /// Sleeps for `delay`, reporting progress. Fails as soon as the job is cancelled.
    fn sleep_unless_canceled(&self, delay: Duration) -> Result<(), RequestFailure> {
        let deadline = Instant::now() + delay;
        while !(self.job.is_cancelled)() {
            let remaining = deadline.saturating_duration_since(Instant::now());
            let wait_seconds = remaining.as_secs_f64().ceil() as u64;
            (self.job.report_progress)(SyncProgress { product_count: self.product_count.get(), wait_seconds });
            if remaining.is_zero() {
                return Ok(());
            }
            sleep(remaining.min(CANCELLATION_POLL_INTERVAL));
        }
        Err(RequestFailure::Cancelled)
    }

    /// Returns the response's `data`, or classifies its failure. `errors` may be an array, an object or a string, with
    /// or without `data`.
    fn parse_response(&self, response: &HttpResponse) -> Result<Value, RequestFailure> {
        let mut body: Value = serde_json::from_slice(&response.body).unwrap_or_default();
        let errors = body.get("errors").map(Value::to_string).unwrap_or_default();
        let has_code = |code: &str| errors.contains(&format!("\"{code}\""));
        let retry_after = response.headers.get(RETRY_AFTER).and_then(|value| parse_retry_after(value.to_str().ok()?));
        Err(match response.status {
            429 => RequestFailure::Throttled(retry_after),
            403 | 430 | 503 if retry_after.is_some() => RequestFailure::Throttled(retry_after),
            401 if self.connection.token.is_some() => RequestFailure::WrongToken,
            401 => RequestFailure::PasswordRequired,
            402 => RequestFailure::Closed("frozen"),
            403 if has_code("ACCESS_DENIED") => RequestFailure::WrongToken,
            // Shopify's own refusals have a JSON body. Anything else is from a firewall in front of the store.
            403 if errors.is_empty() => RequestFailure::Firewall,
            403 => RequestFailure::Closed("blocked"),
            404 | 405 => RequestFailure::StoreNotFound,
            423 => RequestFailure::Closed("locked"),
            430 => RequestFailure::BotDetected,
            500.. => RequestFailure::Outage,
            _ if errors.contains("channel is locked") => RequestFailure::PasswordRequired,
            _ if has_code("THROTTLED") => RequestFailure::Throttled(retry_after),
            _ if has_code("MAX_COMPLEXITY_EXCEEDED") => RequestFailure::TooComplex,
            _ if has_code("INTERNAL_SERVER_ERROR") => RequestFailure::Outage,
            _ if has_code("SHOP_INACTIVE") => RequestFailure::Closed("closed"),
            _ if has_code("ACCESS_DENIED") => RequestFailure::ScopeDenied,
            _ if !matches!(errors.as_str(), "" | "null" | "[]") => {
                RequestFailure::Rejected(self.redact_message(body["errors"][0]["message"].as_str().unwrap_or(&errors)))
            }
            200 if body["data"].is_object() => return Ok(body["data"].take()),
            _ => RequestFailure::StoreNotFound,
        })
    }

    /// Truncates a store's `message`, and redacts any word that could be a token or a cart key.
    pub(super) fn redact_message(&self, message: &str) -> String {
        let may_be_secret = |word: &str| {
            word.len() > 23
                || word.contains("key=")
                || self.connection.token.as_ref().is_some_and(|token| word.contains(token))
        };
        let words: Vec<&str> =
            message.split_whitespace().take(60).map(|word| if may_be_secret(word) { "…" } else { word }).collect();
        truncate_with_ellipsis(words.join(" ").trim_end_matches('.'), 120)
    }
}

/// Parses a `Retry-After` header, which holds seconds or an HTTP date.
fn parse_retry_after(value: &str) -> Option<Duration> {
    match value.trim().parse() {
        Ok(seconds) => Duration::try_from_secs_f64(seconds).ok(),
        Err(_) => Some(httpdate::parse_http_date(value).ok()?.duration_since(SystemTime::now()).unwrap_or_default()),
    }
}
