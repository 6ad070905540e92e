//! A file's price cells. They are parsed together, since one cell may show the decimal separator or currency of all.

use alcove_scene::{
    Currency, Money,
    price::{detect_decimal_separator, find_currency, find_currency_markers, parse_price},
};

use super::text::get_line_number;
use crate::{error::ShopError, listing::truncate_with_ellipsis};

pub(super) struct PriceCell {
    pub product_index: usize,
    pub variant_index: usize,
    /// The byte offset of its row in the file.
    pub offset: usize,
    pub text: String,
    /// The currency that its row or its column's heading states.
    pub currency: Option<String>,
}

/// What the file as a whole says about its prices.
pub(super) struct PriceFormat<'a> {
    file_text: &'a str,
    delimiter: u8,
    decimal_separator: Option<char>,
    /// The `currency` parameter of the import.
    given_currency: Option<&'a str>,
    /// The currency of the first cell that names one.
    file_currency: Option<&'static str>,
}

/// Whether `text` has a number and is not a spreadsheet's error value, such as `#DIV/0!` or `Err:502`.
pub(super) fn has_amount(text: &str) -> bool {
    let is_error_code = text.split_once(':').is_some_and(|(label, _)| ["Err", "Error", "Fehler"].contains(&label));
    text.contains(|character: char| character.is_ascii_digit()) && !text.starts_with(['#', '＃']) && !is_error_code
}

impl<'a> PriceFormat<'a> {
    pub fn new(cells: &[PriceCell], file_text: &'a str, delimiter: u8, given_currency: Option<&'a str>) -> Self {
        let decimal_separator = cells.iter().find_map(|cell| detect_decimal_separator(&cell.text));
        let file_currency = cells.iter().find_map(|cell| find_cell_currency(&cell.text));
        Self { file_text, delimiter, decimal_separator, given_currency, file_currency }
    }

    pub fn parse_price(&self, cell: &PriceCell) -> Result<Money, ShopError> {
        let text = cell.text.as_str();
        let create_error = |cause: &str| {
            let line = get_line_number(self.file_text, cell.offset);
            let detail = format!("Line {line}: the price \"{}\" {cause}.", truncate_with_ellipsis(text, 30));
            ShopError::from_invalid_input(detail, "Write it like 1299.00, and import the file again.")
        };
        let is_comma_delimited = self.delimiter == b',';
        let digits = text.trim_matches(|character: char| !character.is_ascii_digit());
        let has_separator = digits.contains('.') || !is_comma_delimited && digits.contains(',');
        if has_separator && self.decimal_separator.is_none() {
            return Err(create_error("could be thousands or decimals"));
        }
        let stated_currency = cell.currency.as_deref().or(self.given_currency);
        // Many currencies share the dollar sign, so a bare one yields to a stated currency.
        let own_currency =
            find_cell_currency(text).filter(|code| *code != "USD" || text.contains("US") || stated_currency.is_none());
        let currency = own_currency.or(stated_currency).or(self.file_currency);
        let is_currency = |word: &str| {
            word.is_empty()
                || currency.is_some_and(|code| code.eq_ignore_ascii_case(word))
                || !find_currency_markers(word).is_empty()
                || text.contains(&format!("{word}$"))
        };
        let separator = self.decimal_separator.or(is_comma_delimited.then_some('.'));
        parse_price(text, separator, currency.unwrap_or(Currency::UNSTATED_CODE))
            .filter(|_| {
                !text.contains(['%', '=']) && text.split(|character: char| !character.is_alphabetic()).all(is_currency)
            })
            .ok_or_else(|| create_error("is not an amount"))
    }
}

fn find_cell_currency(text: &str) -> Option<&'static str> {
    let is_plain_number = text.bytes().all(|byte| byte.is_ascii_digit() || b".,".contains(&byte));
    if is_plain_number { None } else { find_currency(text) }
}
