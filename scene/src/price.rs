//! Parsing of prices and currencies as people, shops and spreadsheets write them.

use std::ops::Range;

use crate::{Currency, Money};

/// Currency symbols with their ISO 4217 codes. A symbol that several currencies share maps to [`Currency::UNSTATED_CODE`].
/// Entries are `symbol=code`, in one string to keep the page small.
const SYMBOLS: &str = "€=EUR Euro=EUR £=GBP ₹=INR $=USD US$=USD R$=BRL MX$=MXN Mex$=MXN CA$=CAD C$=CAD AU$=AUD A$=AUD \
    NZ$=NZD S$=SGD SG$=SGD HK$=HKD NT$=TWD zł=PLN Kč=CZK Ft=HUF lei=RON ₺=TRY TL=TRY ₽=RUB руб=RUB ₴=UAH грн=UAH ₪=ILS \
    ₩=KRW 원=KRW 円=JPY 元=CNY ฿=THB ₫=VND ₱=PHP ₦=NGN RM=MYR Rp=IDR ¥=XXX ￥=XXX kr=XXX Kr=XXX Rs=XXX ₨=XXX Fr=XXX";
const CODES: &str = "EUR GBP USD CHF CAD AUD NZD SEK NOK DKK ISK PLN CZK HUF RON BGN UAH RUB INR PKR JPY CNY KRW HKD \
    TWD SGD MYR THB IDR PHP VND MXN BRL ARS CLP COP SAR AED QAR KWD ILS EGP MAD ZAR NGN KES";
const CURRENCY_NAMES: &str = "euro euros dollar dollars pound pounds francs franken kronor kroner";
/// Digits in a group of thousands.
const GROUP_LENGTH: usize = 3;

/// A currency symbol or code in a text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CurrencyMarker {
    /// Its position in the text, in bytes.
    pub span: Range<usize>,
    /// The ISO 4217 code, or [`Currency::UNSTATED_CODE`] for a symbol such as `kr`.
    pub code: &'static str,
}

/// Every currency symbol and code in `text`, in order. Letters count only as a whole word, and the longest match wins,
/// so `R$` is never read as `$`.
pub fn find_currency_markers(text: &str) -> Vec<CurrencyMarker> {
    let is_letter = |character: char| character.is_lowercase() || character.is_uppercase();
    let mut markers: Vec<CurrencyMarker> = Vec::new();
    for (start, first) in text.char_indices().filter(|(_, first)| !first.is_ascii_digit() && *first != ' ') {
        let is_inside_word = is_letter(first) && text[..start].ends_with(is_letter);
        if is_inside_word || markers.last().is_some_and(|marker| marker.span.end > start) {
            continue;
        }
        let symbols = SYMBOLS.split_ascii_whitespace().filter_map(|entry| entry.split_once('='));
        let longest = symbols
            .chain(CODES.split_ascii_whitespace().map(|code| (code, code)))
            .filter(|(symbol, _)| {
                let rest = text[start..].strip_prefix(symbol);
                rest.is_some_and(|rest| !(symbol.ends_with(is_letter) && rest.starts_with(is_letter)))
            })
            .max_by_key(|(symbol, _)| symbol.len());
        markers.extend(longest.map(|(symbol, code)| CurrencyMarker { span: start..start + symbol.len(), code }));
    }
    markers
}

/// The code of the currency that `text` names. A code, in any case, takes precedence over a symbol: `$499 CAD` is CAD.
pub fn find_currency(text: &str) -> Option<&'static str> {
    let find_code = |word: &str| CODES.split_ascii_whitespace().find(|code| code.eq_ignore_ascii_case(word));
    let words = text.split(|character: char| !character.is_alphabetic());
    let by_code = words.filter(|word| !word.is_empty()).find_map(find_code);
    by_code.or_else(|| {
        find_currency_markers(text).iter().map(|marker| marker.code).find(|code| *code != Currency::UNSTATED_CODE)
    })
}

/// The decimal separator that `text` shows unambiguously. `1.299` and `1299` give `None`.
pub fn detect_decimal_separator(text: &str) -> Option<char> {
    let digits = trim_to_digits(text);
    let index = digits.rfind(['.', ','])?;
    let (separator, other) = if digits[index..].starts_with('.') { ('.', ',') } else { (',', '.') };
    match digits.len() - index - 1 {
        _ if digits[..index].contains(separator) => Some(other),
        GROUP_LENGTH if !digits.contains(other) && index <= GROUP_LENGTH && !digits.starts_with('0') => None,
        _ => Some(separator),
    }
}

/// Parses `1.299,00 €` or `$1,299` as an amount of `currency`, ignoring the text around the number.
/// `default_separator` is the decimal separator to assume where [`detect_decimal_separator`] finds none.
pub fn parse_price(text: &str, default_separator: Option<char>, currency: &str) -> Option<Money> {
    let separator = detect_decimal_separator(text).or(default_separator);
    let digits = trim_to_digits(text);
    let is_grouping = |character: &char| {
        matches!(character, '.' | ',' | '\'' | '’') && Some(*character) != separator || character.is_whitespace()
    };
    let prefix = text.split(|character: char| character.is_ascii_digit()).next().unwrap_or_default();
    // ".99" starts with its decimal separator, whereas the period of "Fr. 99" or "Rs.99" ends an abbreviation.
    if prefix.strip_suffix(['.', ',']).is_some_and(|symbol| !symbol.ends_with(char::is_alphabetic)) {
        return Money::parse(&format!("0.{digits}"), currency).filter(|_| !prefix.contains(['-', '−']));
    }
    let ungrouped: String = digits.chars().filter(|character| !is_grouping(character)).collect();
    Money::parse(&ungrouped.replace(',', "."), currency).filter(|_| !prefix.contains(['-', '−', '(']))
}

/// Parses an amount typed into a field: `800`, `1,200`, `1.200,50`, `€800`, `8k` or `2.5k EUR`. An unknown word after
/// the number gives `None`, because it may be a multiplier.
pub fn parse_typed_amount(typed: &str) -> Option<f64> {
    let suffix = typed.rsplit(|character: char| character.is_ascii_digit()).next().unwrap_or_default();
    let mut multiplier = 1.0;
    for word in suffix.split(|character: char| !character.is_alphabetic()).filter(|word| !word.is_empty()) {
        let lowercase = word.to_ascii_lowercase();
        match lowercase.as_str() {
            "k" | "thousand" | "grand" | "tsd" | "keur" => multiplier *= 1e3,
            "m" | "mio" | "million" => multiplier *= 1e6,
            name if CURRENCY_NAMES.split(' ').any(|known| known == name) => {}
            _ if find_currency(word).is_some() || !find_currency_markers(word).is_empty() => {}
            _ => return None,
        }
    }
    // Before a multiplier, the separator of "1.250k" is a decimal one.
    let default_separator =
        trim_to_digits(typed).chars().find(|character| multiplier > 1.0 && ".,".contains(*character));
    Some(parse_price(typed, default_separator, Currency::UNSTATED_CODE)?.thousandths as f64 * multiplier / 1000.0)
}

fn trim_to_digits(text: &str) -> &str {
    text.trim_matches(|character: char| !character.is_ascii_digit())
}
