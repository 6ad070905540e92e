//! The ways in which a Storefront request fails, as the retry logic distinguishes them.

use std::time::Duration;

use crate::error::{ErrorCause, ShopError};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum RequestFailure {
    /// Rate limited, with the response's `Retry-After`.
    Throttled(Option<Duration>),
    Outage,
    PasswordRequired,
    WrongToken,
    /// The token lacks a scope.
    ScopeDenied,
    TooComplex,
    /// Shopify has disabled the store. The value is the participle for the message, such as "frozen".
    Closed(&'static str),
    StoreNotFound,
    /// Shopify's bot detection, HTTP 430.
    BotDetected,
    /// HTTP 403 from something other than Shopify.
    Firewall,
    /// Any other GraphQL error, with its redacted message.
    Rejected(String),
    Fetch(ShopError),
    Cancelled,
}

impl RequestFailure {
    /// Whether the store may have executed the request despite the failure.
    pub fn is_outcome_unknown(&self) -> bool {
        matches!(self, Self::Outage | Self::Fetch(ShopError { cause: ErrorCause::Unreachable, .. }))
    }
}

impl From<RequestFailure> for ShopError {
    fn from(failure: RequestFailure) -> Self {
        match failure {
            RequestFailure::Throttled(retry_after) => {
                let suggestion = match retry_after.unwrap_or_default().as_secs().div_ceil(60) {
                    0 | 1 => "Try again in a minute.".into(),
                    minutes => format!("Try again in {minutes} minutes."),
                };
                Self::from_failure("The store is asking for fewer requests.", suggestion)
            }
            RequestFailure::Outage => {
                Self::from_failure("The store is not answering properly at the moment.", "Try again later.")
            }
            RequestFailure::PasswordRequired => Self::from_failure(
                "The store is behind a password.",
                "Connect it with a Storefront token from its Headless channel.",
            ),
            RequestFailure::WrongToken => Self::from_failure(
                "The store refused the token.",
                "Connect it again with a current Storefront token, or with none.",
            ),
            RequestFailure::ScopeDenied => Self::from_failure(
                "The store does not let this token read that.",
                "Check the token's permissions in its Headless channel.",
            ),
            RequestFailure::TooComplex => Self::from_failure(
                "The store refuses even the smallest request.",
                "Connect it with a Storefront token.",
            ),
            RequestFailure::Closed(state) => Self::from_failure(
                format!("Shopify has {state} this store, so it cannot sell at the moment."),
                "Ask its owner.",
            ),
            RequestFailure::StoreNotFound => Self::from_failure(
                "There is no Shopify store at that address.",
                "Try the store's own name, as in acme.myshopify.com.",
            )
            .with_cause(ErrorCause::NoSuchStore),
            RequestFailure::BotDetected => Self::from_failure(
                "Shopify took this traffic for a robot's and refused it.",
                "Try again later, or from another network.",
            ),
            RequestFailure::Firewall => Self::from_failure(
                "A firewall or proxy in front of the store refused the request (HTTP 403).",
                "Connect the store by its myshopify.com name, or from another network.",
            )
            .with_cause(ErrorCause::NoSuchStore),
            RequestFailure::Rejected(message) => Self::from_failure(
                format!("The store refused the request: \"{message}\"."),
                "Check the country, the language and the API version in the configuration.",
            ),
            RequestFailure::Fetch(error) => error,
            RequestFailure::Cancelled => Self::from_cancellation(),
        }
    }
}
