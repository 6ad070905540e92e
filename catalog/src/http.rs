//! The HTTP client for every request to a shop. It allows only public HTTPS addresses, checked at each redirect and
//! after each DNS lookup.

use std::{
    error::Error,
    io::Read,
    net::{IpAddr, Ipv4Addr, SocketAddr},
    sync::{Arc, OnceLock},
    time::{Duration, Instant},
};

use reqwest::{
    Url,
    blocking::{Client, RequestBuilder, Response},
    dns::{Addrs, Name, Resolve, Resolving},
    header::{HeaderMap, LOCATION},
    redirect::Policy,
};

use crate::error::{ErrorCause, ShopError};

const MAX_REDIRECTS: usize = 5;
const REQUEST_TIMEOUT: Duration = Duration::from_secs(20);
/// Timeout for reading a whole body, so that a slow response cannot block a thread indefinitely.
const DOWNLOAD_TIMEOUT: Duration = Duration::from_secs(90);
/// Timeout for a whole request that a user is waiting for, redirects and body included.
pub const INTERACTIVE_TIMEOUT: Duration = Duration::from_secs(10);

fn create_forbidden_error(url: &Url) -> ShopError {
    ShopError::from_invalid_input(
        format!("{} is not a public HTTPS address.", format_origin(url)),
        "To use it all the same, name it under `allow` in the shop's configuration.",
    )
    .with_cause(ErrorCause::ForbiddenAddress)
}

fn create_unreachable_error(url: &Url, is_timeout: bool) -> ShopError {
    let problem = if is_timeout { "did not answer in time" } else { "could not be reached" };
    ShopError::from_failure(
        format!("{} {problem}.", format_origin(url)),
        "Check the address and the connection, then try again.",
    )
    .with_cause(ErrorCause::Unreachable)
}

fn create_too_large_error(url: &Url, max_megabytes: u64) -> ShopError {
    let detail = format!("{} sent more than {max_megabytes} MB, which is the limit.", format_origin(url));
    ShopError::from_failure(detail, "Try again later.").with_cause(ErrorCause::TooLarge)
}

fn create_moved_error(url: Url) -> ShopError {
    let detail = format!("The store has moved to {}.", url.host_str().unwrap_or_default());
    ShopError::from_failure(detail, "Connect it by that address.").with_cause(ErrorCause::Moved(url.into()))
}

/// The bounds of one request.
#[derive(Clone, Copy, Debug)]
pub struct RequestLimits {
    pub max_megabytes: u64,
    /// For the whole request. Without it, each read has `REQUEST_TIMEOUT` and the body has `DOWNLOAD_TIMEOUT`.
    pub timeout: Option<Duration>,
}

impl RequestLimits {
    pub const fn for_download(max_megabytes: u64) -> Self {
        Self { max_megabytes, timeout: None }
    }

    pub const fn for_waiting_user(max_megabytes: u64) -> Self {
        Self { max_megabytes, timeout: Some(INTERACTIVE_TIMEOUT) }
    }
}

pub struct HttpResponse {
    /// The address after redirects.
    pub url: Url,
    pub status: u16,
    pub headers: HeaderMap,
    pub body: Vec<u8>,
}

pub struct HttpClient {
    allowed_origins: Vec<Url>,
    /// Lazily built clients: index 0 for public addresses, and index 1 for `allowed_origins`.
    clients: [OnceLock<Option<Client>>; 2],
}

impl HttpClient {
    /// `allow` holds origins such as `http://127.0.0.1:9000`. Fails on the first entry that is not one.
    pub fn new(allow: &[String]) -> Result<Self, ShopError> {
        let origin =
            |address: &String| Url::parse(address.trim()).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
        let create_error = |address: &String| {
            let detail = format!("The shop's `allow` setting holds \"{address}\".");
            ShopError::from_invalid_input(detail, "Write each address like http://127.0.0.1:9000.")
        };
        let allowed = allow
            .iter()
            .map(|address| origin(address).ok_or_else(|| create_error(address)))
            .collect::<Result<_, _>>()?;
        Ok(Self { allowed_origins: allowed, clients: Default::default() })
    }

    /// Whether the `allow` setting names the origin of `url`.
    pub fn is_allowed(&self, url: &Url) -> bool {
        self.allowed_origins.iter().any(|allowed| allowed.origin() == url.origin())
    }

    /// Validates `url` syntactically. A host name is validated again once it is resolved.
    pub fn check_url(&self, url: &Url) -> Result<(), ShopError> {
        let host = url.host_str().unwrap_or_default().trim_end_matches('.');
        let is_public_host = match host.trim_matches(['[', ']']).parse() {
            Ok(address) => is_public_address(address),
            Err(_) => {
                host.contains('.') && ![".localhost", ".local", ".internal"].iter().any(|suffix| host.ends_with(suffix))
            }
        };
        let is_plain_https = url.scheme() == "https" && url.username().is_empty() && url.password().is_none();
        if is_public_host && is_plain_https || self.is_allowed(url) { Ok(()) } else { Err(create_forbidden_error(url)) }
    }

    pub fn get(&self, url: &Url, limits: RequestLimits) -> Result<HttpResponse, ShopError> {
        self.send_request(url, limits, true, &|client, url| client.get(url))
    }

    pub fn post(
        &self,
        url: &Url,
        headers: &HeaderMap,
        body: &serde_json::Value,
        limits: RequestLimits,
    ) -> Result<HttpResponse, ShopError> {
        self.send_request(url, limits, false, &|client, url| client.post(url).headers(headers.clone()).json(body))
    }

    fn send_request(
        &self,
        initial_url: &Url,
        limits: RequestLimits,
        allow_cross_origin: bool,
        build_request: &dyn Fn(&Client, Url) -> RequestBuilder,
    ) -> Result<HttpResponse, ShopError> {
        let (mut url, started) = (initial_url.clone(), Instant::now());
        for _ in 0..=MAX_REDIRECTS {
            self.check_url(&url)?;
            if !allow_cross_origin && url.origin() != initial_url.origin() {
                return Err(create_moved_error(url));
            }
            let client = self.get_client(self.is_allowed(&url)).ok_or_else(|| create_unreachable_error(&url, false))?;
            let remaining = limits.timeout.map(|timeout| timeout.saturating_sub(started.elapsed()));
            let request = remaining.into_iter().fold(build_request(client, url.clone()), RequestBuilder::timeout);
            let response = request.send().map_err(|error| {
                let mut causes = std::iter::successors(Some(&error as &dyn Error), |cause| (*cause).source());
                if causes.any(|cause| cause.is::<NonPublicAddressError>()) {
                    create_forbidden_error(&url)
                } else {
                    create_unreachable_error(&url, error.is_timeout())
                }
            })?;
            let Some(location) = response.headers().get(LOCATION).filter(|_| response.status().is_redirection()) else {
                let deadline = limits.timeout.map_or(Instant::now() + DOWNLOAD_TIMEOUT, |timeout| started + timeout);
                return read_response(response, url, limits.max_megabytes, deadline);
            };
            let target = location.to_str().ok().and_then(|location| url.join(location).ok());
            url = target.ok_or_else(|| create_unreachable_error(&url, false))?;
        }
        Err(create_unreachable_error(initial_url, false))
    }

    fn get_client(&self, allowed: bool) -> Option<&Client> {
        let build = || {
            install_tls_provider();
            // A proxy would resolve host names itself, bypassing the address check.
            let builder = Client::builder().no_proxy().redirect(Policy::none()).timeout(REQUEST_TIMEOUT);
            let builder = builder.user_agent(concat!("Alcove/", env!("CARGO_PKG_VERSION")));
            if allowed { builder } else { builder.dns_resolver(Arc::new(PublicAddressResolver)) }.build().ok()
        };
        self.clients[usize::from(allowed)].get_or_init(build).as_ref()
    }
}

fn read_response(
    mut response: Response,
    url: Url,
    max_megabytes: u64,
    deadline: Instant,
) -> Result<HttpResponse, ShopError> {
    let (mut body, mut chunk) = (Vec::new(), vec![0; 1 << 16]);
    loop {
        if response.content_length().unwrap_or(0).max(body.len() as u64) > max_megabytes << 20 {
            return Err(create_too_large_error(&url, max_megabytes));
        }
        match response.read(&mut chunk) {
            Ok(0) => {
                return Ok(HttpResponse {
                    url,
                    status: response.status().as_u16(),
                    headers: response.headers().clone(),
                    body,
                });
            }
            Ok(count) if Instant::now() < deadline => body.extend_from_slice(&chunk[..count]),
            _ => return Err(create_unreachable_error(&url, Instant::now() >= deadline)),
        }
    }
}

/// Installs the process-wide rustls provider, which must precede building any HTTP client. Idempotent.
pub fn install_tls_provider() {
    #[expect(deprecated, reason = "the other provider takes minutes to build")]
    rustls::crypto::ring::default_provider().install_default().ok();
}

fn format_origin(url: &Url) -> String {
    if url.origin().is_tuple() { url.origin().ascii_serialization() } else { format!("{}:", url.scheme()) }
}

#[derive(Debug, thiserror::Error)]
#[error("the name resolves to an address that is not public")]
struct NonPublicAddressError;

/// DNS resolver that rejects non-public addresses. The connection uses the validated addresses, which prevents DNS
/// rebinding.
struct PublicAddressResolver;

impl Resolve for PublicAddressResolver {
    fn resolve(&self, name: Name) -> Resolving {
        Box::pin(async move {
            let addresses: Vec<SocketAddr> = tokio::net::lookup_host((name.as_str(), 0)).await?.collect();
            match addresses.iter().all(|address| is_public_address(address.ip())) {
                true => Ok(Box::new(addresses.into_iter()) as Addrs),
                false => Err(NonPublicAddressError.into()),
            }
        })
    }
}

/// Whether `address` is globally routable, according to IANA's special-purpose registries.
pub fn is_public_address(address: IpAddr) -> bool {
    match address {
        IpAddr::V4(address) => !matches!(
            address.octets(),
            [0 | 10 | 127 | 224.., ..]
                | [100, 64..=127, ..]
                | [169, 254, ..]
                | [172, 16..=31, ..]
                | [192, 168, ..]
                | [192, 0, 0 | 2, _]
                | [192, 88, 99, _]
                | [198, 18 | 19, ..]
                | [198, 51, 100, _]
                | [203, 0, 113, _]
        ),
        IpAddr::V6(address) => match address.segments() {
            // A NAT64 address embeds an IPv4 address in its last 32 bits.
            [0x64, 0xff9b, 0, 0, 0, 0, ..] => is_public_address(Ipv4Addr::from_bits(address.to_bits() as u32).into()),
            [0x2001, ..0x200 | 0xdb8, ..] | [0x2002, ..] => false,
            [initial_url, ..] => (0x2000..0x3fff).contains(&initial_url),
        },
    }
}
