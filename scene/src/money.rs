use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de::Error};

use crate::Currency;

/// An exact amount in one currency.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Money {
    /// Thousandths of the currency's unit, which is exact for every currency in use.
    pub thousandths: i64,
    /// The ISO 4217 code, such as `EUR`.
    #[schemars(with = "String")]
    pub currency: Currency,
}

impl Money {
    /// Parses a plain decimal such as `799.0`, rounded to a thousandth. Returns `None` for any other text, or on
    /// overflow.
    pub fn parse(amount: &str, currency: &str) -> Option<Self> {
        let (units, decimals) = amount.split_once('.').unwrap_or((amount, ""));
        if !units.bytes().chain(decimals.bytes()).all(|digit| digit.is_ascii_digit()) {
            return None;
        }
        let digits = decimals.bytes().map(|digit| i64::from(digit - b'0')).chain([0; 4]).take(4);
        let fraction = (digits.fold(0, |sum, digit| sum * 10 + digit) + 5) / 10;
        let thousandths = units.parse::<i64>().ok()?.checked_mul(1000)?.checked_add(fraction)?;
        Some(Self { thousandths, currency: currency.into() })
    }

    pub fn multiply(&self, count: i64) -> Self {
        Self { thousandths: self.thousandths.saturating_mul(count), currency: self.currency.clone() }
    }

    pub fn from_units(units: i64, currency: &str) -> Self {
        Self { thousandths: units.saturating_mul(1000), currency: currency.into() }
    }

    /// This amount minus the one of its currency in `totals`. It is negative if that total is larger.
    pub fn subtract_total(&self, totals: &[Self]) -> Self {
        let subtrahend =
            totals.iter().find(|total| total.currency == self.currency).map_or(0, |total| total.thousandths);
        Self { thousandths: self.thousandths.saturating_sub(subtrahend), currency: self.currency.clone() }
    }

    /// The amount as a plain decimal: `799`, `799.50` or `1.234`.
    pub fn format_amount(&self) -> String {
        let sign = if self.thousandths < 0 { "-" } else { "" };
        let (units, fraction) = (self.thousandths.unsigned_abs() / 1000, self.thousandths.unsigned_abs() % 1000);
        match fraction {
            0 => format!("{sign}{units}"),
            _ if fraction % 10 == 0 => format!("{sign}{units}.{:02}", fraction / 10),
            _ => format!("{sign}{units}.{fraction:03}"),
        }
    }

    /// One total for each currency, in the order that they first appear.
    pub fn sum_by_currency(amounts: impl IntoIterator<Item = Self>) -> Vec<Self> {
        let mut totals: Vec<Self> = Vec::new();
        amounts.into_iter().for_each(|amount| amount.add_to_totals(&mut totals));
        totals
    }

    /// Adds this amount to the one of its currency in `totals`, or appends it.
    pub fn add_to_totals(self, totals: &mut Vec<Self>) {
        match totals.iter_mut().find(|total| total.currency == self.currency) {
            Some(total) => total.thousandths = total.thousandths.saturating_add(self.thousandths),
            None => totals.push(self),
        }
    }

    /// One item's part of a pack's price, rounded to a hundredth if the pack holds several.
    pub fn divide_by_pack_size(&self, pack_size: u32) -> Self {
        let divisor = i64::from(pack_size) * 10;
        let thousandths =
            if pack_size > 1 { self.thousandths.saturating_add(divisor / 2) / divisor * 10 } else { self.thousandths };
        Self { thousandths, currency: self.currency.clone() }
    }

    /// A pack's price as the price of one item, for a person: `€790`, or `€50 each, sold in packs of 2`.
    pub fn format_per_item(&self, pack_size: u32) -> String {
        match pack_size {
            0 | 1 => self.to_string(),
            _ => format!("{} each, sold in packs of {pack_size}", self.divide_by_pack_size(pack_size)),
        }
    }

    /// A pack's price for a person: `€790`, or `€100 for 2`.
    pub fn format_per_pack(&self, pack_size: u32) -> String {
        if pack_size > 1 { format!("{self} for {pack_size}") } else { self.to_string() }
    }
}

/// The one format for people: `€790`, `-$12.50` or `1299 CHF`.
impl fmt::Display for Money {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let amount = self.format_amount();
        let (sign, amount) = amount.strip_prefix('-').map_or(("", amount.as_str()), |amount| ("-", amount));
        match self.currency.get_code() {
            Some("EUR") => write!(f, "{sign}€{amount}"),
            Some("GBP") => write!(f, "{sign}£{amount}"),
            Some("USD") => write!(f, "{sign}${amount}"),
            _ if self.currency == Currency::Unstated => write!(f, "{sign}{amount}"),
            _ => write!(f, "{sign}{amount} {}", self.currency),
        }
    }
}

/// An amount in a tool's output, which is serialized as `799.50 EUR`, or as `799.50` if it has no currency.
#[derive(Clone, Debug, PartialEq, Eq, schemars::JsonSchema)]
#[schemars(with = "String")]
pub struct FormattedMoney(pub Money);

impl From<&Money> for FormattedMoney {
    fn from(money: &Money) -> Self {
        Self(money.clone())
    }
}

impl Serialize for FormattedMoney {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match &self.0.currency {
            Currency::Unstated => serializer.serialize_str(&self.0.format_amount()),
            currency => serializer.collect_str(&format_args!("{} {currency}", self.0.format_amount())),
        }
    }
}

impl<'de> Deserialize<'de> for FormattedMoney {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let text = String::deserialize(deserializer)?;
        let (amount, currency) = text.split_once(' ').unwrap_or((&text, Currency::UNSTATED_CODE));
        let (sign, amount) = amount.strip_prefix('-').map_or((1, amount), |amount| (-1, amount));
        let money = Money::parse(amount, currency).ok_or_else(|| D::Error::custom("expected an amount of money"))?;
        Ok(Self(money.multiply(sign)))
    }
}
