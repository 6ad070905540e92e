//! The currency of an amount.

use std::fmt;

use serde::{Deserialize, Serialize};

/// Serialized as its [`Display`](fmt::Display) text.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(from = "String", into = "String")]
pub enum Currency {
    /// An ISO 4217 code, such as `EUR`.
    Iso(String),
    /// The price's source names no currency.
    Unstated,
    /// The unstated currency of one store. It keeps the totals of such stores apart.
    OfStore(String),
}

impl Currency {
    /// The ISO 4217 code for no currency.
    pub const UNSTATED_CODE: &str = "XXX";

    /// The ISO 4217 code, if the currency is known.
    pub fn get_code(&self) -> Option<&str> {
        match self {
            Self::Iso(code) => Some(code),
            Self::Unstated | Self::OfStore(_) => None,
        }
    }
}

impl From<&str> for Currency {
    fn from(text: &str) -> Self {
        match text.strip_prefix('(').and_then(|rest| rest.strip_suffix(')')) {
            Some(store) => Self::OfStore(store.into()),
            None if text == Self::UNSTATED_CODE => Self::Unstated,
            None => Self::Iso(text.into()),
        }
    }
}

impl From<String> for Currency {
    fn from(text: String) -> Self {
        text.as_str().into()
    }
}

impl From<Currency> for String {
    fn from(currency: Currency) -> Self {
        currency.to_string()
    }
}

impl fmt::Display for Currency {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Iso(code) => f.write_str(code),
            Self::Unstated => f.write_str(Self::UNSTATED_CODE),
            Self::OfStore(store) => write!(f, "({store})"),
        }
    }
}
