//! Weighs the prices that a page states for machines against the one that it shows.

use alcove_scene::{
    Currency, Money,
    price::{detect_decimal_separator, find_currency, parse_price},
};

use super::{
    meta::PageMeta,
    structured::{StructuredOffer, StructuredProduct},
    visible::VisibleText,
};
use crate::{
    product::ValueSource,
    sources::{
        parse_currency_code,
        pasted::price::{PriceCandidate, PriceRole, collect_candidates, find_amounts, find_current_price},
    },
};

const MAX_PRICE_TEXT_BYTES: usize = 40;
/// A shown amount that differs from a stated one by more than this factor is a fee or an installment.
const MAX_PRICE_RATIO: i64 = 4;
const CENTS_PER_UNIT: i64 = 100;
/// Currencies whose prices have no decimals, so that `249.000` is grouped.
const WHOLE_UNIT_CURRENCIES: &str = "CLP COP ARS IDR VND ISK HUF JPY KRW";
const THREE_DECIMAL_CURRENCIES: &str = "KWD BHD OMR JOD TND";
/// Currencies that are written with a bare `$`.
const DOLLAR_CURRENCIES: &str = "USD CAD AUD NZD SGD HKD TWD MXN CLP ARS COP";
const META_PRICE_KEYS: [&str; 3] = ["product:sale_price:amount", "product:price:amount", "og:price:amount"];
const META_CURRENCY_KEYS: [&str; 3] = ["product:price:currency", "og:price:currency", "pricecurrency"];
const META_FORMER_PRICE_KEYS: [&str; 2] = ["og:price:standard_amount", "product:original_price:amount"];

#[derive(Default)]
pub struct PagePrice {
    pub price: Option<Money>,
    pub source: Option<ValueSource>,
    /// The structured offer that the page shows.
    pub offer_index: Option<usize>,
}

/// Parses the price in an attribute or in structured data. It should be a plain decimal, and is often formatted.
pub fn parse_stated_price(text: &str, currency: Option<&str>) -> Option<Money> {
    let text = Some(text.trim()).filter(|text| text.len() <= MAX_PRICE_TEXT_BYTES && find_amounts(text).len() < 2)?;
    let by_symbol = find_currency(text).filter(|code| *code != "USD" || text.contains("US"));
    let stated = currency.filter(|code| *code != "$").and_then(|code| parse_currency_code(code).ok());
    let code = stated.as_deref().or(by_symbol).unwrap_or(Currency::UNSTATED_CODE);
    let is_plain_decimal = text.bytes().all(|byte| byte.is_ascii_digit() || byte == b'.')
        && (text.ends_with(".000") && !WHOLE_UNIT_CURRENCIES.contains(code) || THREE_DECIMAL_CURRENCIES.contains(code));
    let separator = detect_decimal_separator(text).or(is_plain_decimal.then_some('.'));
    parse_price(text, separator, code).filter(|price| price.thousandths > 0)
}

fn is_unstated(price: &Money) -> bool {
    price.currency == Currency::Unstated
}

fn is_same_price(a: &Money, b: &Money) -> bool {
    a.thousandths == b.thousandths && (is_unstated(a) || is_unstated(b) || a.currency == b.currency)
}

/// The amounts beside the product's name.
struct ShownPrices {
    current: Option<Money>,
    candidates: Vec<PriceCandidate>,
    /// Whether the page's markup calls them prices.
    is_marked: bool,
}

impl ShownPrices {
    fn has_role(&self, price: &Money, roles: &[PriceRole]) -> bool {
        self.candidates.iter().any(|shown| is_same_price(&shown.money, price) && roles.contains(&shown.role))
    }
}

pub fn select_price(structured: Option<&StructuredProduct>, meta: &PageMeta, visible: &VisibleText) -> PagePrice {
    let offers = structured.map_or(&[][..], |product| &product.offers);
    let meta_currency = meta.get_value(&META_CURRENCY_KEYS);
    let country_currency = meta.infer_country_currency();
    let mut currencies: Vec<String> =
        (meta_currency.into_iter().chain(offers.iter().filter_map(|it| it.currency.as_deref())))
            .filter_map(|code| parse_currency_code(code).ok())
            .collect();
    // Of several stated currencies, the page shows that of its country.
    currencies.sort_by_key(|code| meta_currency.is_none() && code != country_currency.unwrap_or("USD"));
    let mut known_currencies = currencies.iter().map(String::as_str).chain(country_currency);
    let dollar = known_currencies.clone().find(|code| DOLLAR_CURRENCIES.contains(code)).unwrap_or("USD");

    let (text, is_marked) = visible.collect_price_text();
    let mut shown = ShownPrices {
        current: find_current_price(&text, 0, dollar),
        candidates: collect_candidates(&text, dollar),
        is_marked,
    };
    shown.current = find_unconditional_price(offers, &shown).or(shown.current.take());
    let read_meta_price =
        |keys: &[&str]| keys.iter().find_map(|key| parse_stated_price(meta.get_value(&[key])?, meta_currency));
    let meta_price = read_meta_price(&META_PRICE_KEYS);
    let offer_index = select_offer(offers, meta, &[&shown.current, &meta_price], currencies.first());
    let offer = offer_index.map(|index| &offers[index]);

    let is_range = offer.is_some_and(|offer| offer.price_range.is_some());
    let stated = [
        (offer.and_then(|offer| offer.variant.price.clone()), ValueSource::StructuredData),
        // Beside a range of prices, the tags hold its lower end.
        (meta_price.filter(|_| !is_range || shown.current.is_some()), ValueSource::MetaTags),
    ];
    let mut stated: Vec<(Money, ValueSource)> =
        stated.into_iter().filter_map(|(price, source)| Some((price?, source))).collect();
    let former = read_meta_price(&META_FORMER_PRICE_KEYS);
    let is_former = |price: &Money| former.as_ref().is_some_and(|former| is_same_price(former, price));
    if !stated.iter().all(|(price, _)| is_former(price)) {
        stated.retain(|(price, _)| !is_former(price));
    }
    let (mut price, source) = resolve_disagreement(stated, &shown, is_range);
    if let Some(price) = price.as_mut().filter(|price| price.currency == Currency::Unstated) {
        let shown_currency = shown.candidates.iter().find_map(|candidate| candidate.money.currency.get_code());
        let currency = currencies.first().map(String::as_str).or(shown_currency).or_else(|| known_currencies.next());
        price.currency = currency.unwrap_or(Currency::UNSTATED_CODE).into();
    }
    PagePrice { price, source, offer_index }
}

/// The higher of two offers of one item, if the page shows both below a former price. Both are then payable today, so
/// the lower has a condition, such as the shop's own card.
fn find_unconditional_price(offers: &[StructuredOffer], shown: &ShownPrices) -> Option<Money> {
    let [first, second] = offers else { return None };
    let is_same_item =
        first.url == second.url && first.variant.sku == second.variant.sku && first.variant.options.is_empty();
    let prices = [first.variant.price.as_ref()?, second.variant.price.as_ref()?];
    let higher = prices.into_iter().max_by_key(|price| price.thousandths)?;
    let is_payable = |price: &Money| shown.has_role(price, &[PriceRole::Current, PriceRole::Unlabeled]);
    let is_former =
        |other: &PriceCandidate| other.role == PriceRole::Former && other.money.thousandths > higher.thousandths;
    (is_same_item && prices.into_iter().all(is_payable) && shown.candidates.iter().any(is_former))
        .then(|| higher.clone())
}

/// The offer that the page's address selects, else the one with the first of `shown_prices` that any has, else the
/// first that is in stock in `currency`.
fn select_offer(
    offers: &[StructuredOffer],
    meta: &PageMeta,
    shown_prices: &[&Option<Money>],
    currency: Option<&String>,
) -> Option<usize> {
    let page_query = meta.url.as_ref().and_then(|url| url.query());
    let is_addressed = |offer: &StructuredOffer| {
        let query = offer.url.as_deref().and_then(|url| url.split_once('?')).map(|(_, query)| query);
        query.zip(page_query).is_some_and(|(query, page_query)| page_query.split('&').any(|pair| pair == query))
    };
    (0..offers.len()).min_by_key(|index| {
        let (offer, price) = (&offers[*index], offers[*index].variant.price.as_ref());
        let has_price = |shown: &&Option<Money>| shown.as_ref().zip(price).is_some_and(|(a, b)| is_same_price(a, b));
        (
            !is_addressed(offer),
            shown_prices.iter().position(has_price).unwrap_or(usize::MAX),
            price.is_none(),
            offer.currency.as_ref() != currency,
            !offer.variant.available,
        )
    })
}

/// The price to pay, from the `stated` prices in order of precedence and from what the page shows.
fn resolve_disagreement(
    mut stated: Vec<(Money, ValueSource)>,
    shown: &ShownPrices,
    is_range: bool,
) -> (Option<Money>, Option<ValueSource>) {
    use PriceRole::{Current, Former, Regular, Unlabeled};
    let accept = |(price, source): (Money, ValueSource)| (Some(price), Some(source));
    let conflict = (None, Some(ValueSource::Conflicting));
    let Some(current) = &shown.current else {
        stated.retain(|(price, _)| {
            !shown.has_role(price, &[Former]) || shown.has_role(price, &[Current, Unlabeled, Regular])
        });
        return match &stated[..] {
            [] if is_range => conflict,
            [] => (None, None),
            [(first, _), (second, _)] if first.currency == second.currency && first != second => conflict,
            [first, ..] => accept(first.clone()),
        };
    };
    if let Some(confirmed) = stated.iter().find(|(price, _)| is_same_price(price, current)) {
        return accept(confirmed.clone());
    }
    let from_page = (current.clone(), ValueSource::PageText);
    let Some((price, source)) = stated.into_iter().next() else { return accept(from_page) };
    let is_comparable = price.currency == current.currency || [&price, current].iter().any(|it| is_unstated(it));
    // Some shops state a price in cents, or before the tax that they show beside it.
    let is_net_price = |shown: &PriceCandidate| shown.is_before_tax && is_same_price(&shown.money, &price);
    if current.thousandths.checked_mul(CENTS_PER_UNIT) == Some(price.thousandths)
        || current.thousandths > price.thousandths && shown.candidates.iter().any(is_net_price)
    {
        return accept(from_page);
    }
    let [low, high] = [price.thousandths.min(current.thousandths), price.thousandths.max(current.thousandths)];
    let is_markdown = current.thousandths < price.thousandths && low >= high / (2 * MAX_PRICE_RATIO);
    let follows_directly =
        |candidate: &PriceCandidate| is_same_price(&candidate.money, &price) && !candidate.has_label();
    // Structured data often keeps the price from before a sale.
    let is_sale = is_markdown
        && (shown.has_role(&price, &[Former, Regular])
            || shown.has_role(current, &[Current]) && shown.has_role(&price, &[Unlabeled])
            || shown.candidates.iter().take(2).any(follows_directly));
    // Where the page shows the stated price too, the other amount is for members or for the shop's own card.
    let is_other_amount = shown.has_role(&price, &[Current, Unlabeled])
        || !shown.is_marked
        || is_comparable && low < high / MAX_PRICE_RATIO;
    if is_sale {
        accept(from_page)
    } else if is_other_amount {
        accept((price, source))
    } else if is_comparable {
        conflict
    } else {
        // The page has converted the price for its visitor.
        accept(from_page)
    }
}
