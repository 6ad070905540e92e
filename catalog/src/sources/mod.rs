//! Where products come from. Each submodule implements [`ProductSource`] for one kind of input.

pub mod feed;
mod file;
pub mod global;
pub mod page;
pub mod pasted;
mod quote;
pub mod shopify;
pub mod spreadsheet;
pub mod woocommerce;

pub use alcove_protocol::catalog_jobs::SyncProgress;
use alcove_scene::{Money, price::find_currency};
pub use file::ProductFile;
pub use quote::*;
use reqwest::Url;

use crate::{
    error::ShopError,
    listing::{ProductListing, truncate_with_ellipsis},
};

/// An input that yields product listings. Reading one stores nothing.
pub trait ProductSource {
    fn read_listings(&self, job: JobContext) -> Result<SourceContents, ShopError>;
}

/// The output of a [`ProductSource`].
#[derive(Debug, Default)]
pub struct SourceContents {
    /// The seller's name, if the source states it.
    pub seller: Option<String>,
    pub listings: Vec<ProductListing>,
    /// Sentences for the user about what was left out or assumed.
    pub notes: Vec<String>,
}

/// The clock, progress callback and cancellation check of a long operation.
#[derive(Clone, Copy)]
pub struct JobContext<'a> {
    /// Milliseconds since the Unix epoch.
    pub now_ms: u64,
    pub report_progress: &'a dyn Fn(SyncProgress),
    pub is_cancelled: &'a dyn Fn() -> bool,
}

impl JobContext<'_> {
    /// A job at time `now` that reports no progress and cannot be cancelled.
    pub fn from_time(now: u64) -> Self {
        Self { now_ms: now, report_progress: &|_| {}, is_cancelled: &|| false }
    }
}

/// Parses a typed currency, such as `eur` or `€`, into its ISO 4217 code.
pub fn parse_currency_code(typed: &str) -> Result<String, ShopError> {
    let code = find_currency(typed).map_or_else(|| typed.trim().to_uppercase(), str::to_owned);
    if code.len() == 3 && code.bytes().all(|byte| byte.is_ascii_uppercase()) {
        return Ok(code);
    }
    let detail = format!("`currency` must be a currency's code; received \"{}\".", truncate_with_ellipsis(typed, 20));
    Err(ShopError::from_invalid_input(detail, "Give one like EUR, USD or SEK.").with_parameter("currency"))
}

/// Converts `amount` in units of 10^-`decimal_count` of `currency`, which must be an ISO 4217 code.
fn convert_minor_units(amount: i64, decimal_count: u32, currency: &str) -> Option<Money> {
    let thousandths = amount.checked_mul(1000)? / 10_i64.checked_pow(decimal_count)?;
    let is_code = currency.len() == 3 && currency.bytes().all(|byte| byte.is_ascii_uppercase());
    (is_code && amount >= 0).then(|| Money { thousandths, currency: currency.into() })
}

/// Parses a typed web address, whose scheme defaults to HTTPS. `parameter` names it in an error.
pub(crate) fn parse_typed_url(typed: &str, parameter: &'static str) -> Result<Url, ShopError> {
    let typed = typed.trim().trim_matches(['<', '>', '"']);
    let has_scheme = typed.split('/').next().is_some_and(|start| start.contains(':') && !start.contains('.'));
    let url = Url::parse(&if has_scheme { typed.into() } else { format!("https://{typed}") });
    url.ok().filter(|url| matches!(url.scheme(), "http" | "https")).ok_or_else(|| {
        let detail =
            format!("`{parameter}` must be a web address; received \"{}\".", truncate_with_ellipsis(typed, 60));
        ShopError::from_invalid_input(detail, "Copy it from the browser's address bar.").with_parameter(parameter)
    })
}
