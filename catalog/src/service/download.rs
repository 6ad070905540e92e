//! Downloads a file that a user names, under the same address rules as a shop's pages.

use std::time::Duration;

use reqwest::header::CONTENT_TYPE;

use super::CatalogService;
use crate::{error::ShopError, http::RequestLimits, sources::parse_typed_url};

const DOWNLOAD_TIMEOUT: Duration = Duration::from_secs(30);
const DROP_SUGGESTION: &str = "Ask the person to save the file, and to drop it on the page or give it to you.";

impl CatalogService {
    /// The bytes of the file at `address`, which the parameter `url` gave. A web page is refused.
    pub fn download_file(&self, address: &str, max_megabytes: u64) -> Result<Vec<u8>, ShopError> {
        let mut url = parse_typed_url(address, "url")?;
        if url.scheme() == "http" && !self.http_client.is_allowed(&url) {
            _ = url.set_scheme("https");
        }
        let response =
            (self.http_client)
                .get(&url, RequestLimits { max_megabytes, timeout: Some(DOWNLOAD_TIMEOUT) })
                .map_err(|error| ShopError { suggestion: DROP_SUGGESTION.into(), ..error }.with_parameter("url"))?;
        let host = response.url.host_str().unwrap_or_default();
        let media_type = response.headers.get(CONTENT_TYPE).and_then(|value| value.to_str().ok());
        let error = match response.status {
            200 if media_type.is_none_or(|media_type| !media_type.contains("html")) => return Ok(response.body),
            200 => ShopError::from_invalid_input(
                format!("`url` is a web page on {host}, and not a file."),
                "Give the address of the picture or the PDF itself.",
            ),
            404 | 410 => {
                ShopError::from_invalid_input(format!("{host} has no file at that address."), "Copy the address again.")
            }
            status => {
                ShopError::from_failure(format!("{host} did not give the file (HTTP {status})."), DROP_SUGGESTION)
            }
        };
        Err(error.with_parameter("url"))
    }
}
