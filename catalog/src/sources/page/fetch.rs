//! Downloads a product page.

use reqwest::{Url, header::CONTENT_TYPE};

use super::{MAX_PAGE_BYTES, SEND_PAGE_SUGGESTION};
use crate::{
    error::{ErrorCause, ShopError},
    http::{HttpClient, HttpResponse, RequestLimits},
};

/// The response for `url`. An error names the next step, since many shops refuse a server.
pub fn fetch_page(http_client: &HttpClient, url: &Url) -> Result<HttpResponse, ShopError> {
    let mut url = url.clone();
    // A link that was copied with `http:` is almost always served over HTTPS too.
    if url.scheme() == "http" && http_client.check_url(&url).is_err() {
        _ = url.set_scheme("https");
    }
    let limits = RequestLimits::for_waiting_user(MAX_PAGE_BYTES as u64 >> 20);
    let response = http_client.get(&url, limits).map_err(|error| match error.cause {
        ErrorCause::ForbiddenAddress => error.with_parameter("url"),
        _ => ShopError { suggestion: SEND_PAGE_SUGGESTION.into(), ..error },
    })?;
    let (host, status) = (response.url.host_str().unwrap_or_default(), response.status);
    let media_type = response.headers.get(CONTENT_TYPE).and_then(|value| value.to_str().ok());
    match status {
        200 if media_type.is_none_or(|media_type| media_type.contains("html")) => Ok(response),
        200 | 404 | 410 => {
            let problem = if status == 200 { "a file that is not a web page" } else { "no page" };
            let detail = format!("{host} has {problem} at that address.");
            Err(ShopError::from_invalid_input(detail, "Copy the address of the product's page again.")
                .with_parameter("url"))
        }
        500 | 502 | 504 => {
            Err(ShopError::from_failure(format!("{host} has a fault (HTTP {status})."), "Try again later."))
        }
        _ => Err(ShopError::from_failure(
            format!("{host} does not let a server read its pages (HTTP {status})."),
            SEND_PAGE_SUGGESTION,
        )),
    }
}
