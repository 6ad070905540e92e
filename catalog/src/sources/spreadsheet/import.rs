//! Groups a file's rows into listings.

use std::collections::{BTreeMap, HashMap};

use csv::{Reader, ReaderBuilder, StringRecord};
use encoding_rs::{UTF_8, UTF_16BE, UTF_16LE};

use super::{
    columns::{ColumnKind, ColumnLayout, MAX_COLUMNS},
    listing_builder::ListingBuilder,
    prices::{PriceCell, PriceFormat, has_amount},
    text::{SAVE_AS_UTF8, check_quotes, create_unclosed_quote_error, get_line_number},
};
use crate::{
    error::ShopError,
    listing::{contains_any_word, truncate_with_ellipsis},
    sources::{JobContext, ProductSource, SourceContents},
    text::{decode_text, fold_text},
};

pub const MAX_FILE_BYTES: usize = 100 << 20;
const MAX_PRODUCTS: usize = 50_000;
/// Shopify's own limit.
const MAX_VARIANTS_PER_PRODUCT: usize = 2048;
const MAX_VARIANTS_PER_FILE: usize = 250_000;
/// How many rows are searched for the header, which may follow a title and notes.
const MAX_HEADER_SEARCH_ROWS: usize = 30;
const MAX_HANDLE_LENGTH: usize = 255;
const DELIMITERS: &[u8] = b",;\t|";
const TOTAL_LABELS: &str = "total totals grand subtotal sum summe gesamt gesamtsumme totaal";

/// A product CSV file.
pub struct CsvFile<'a> {
    pub bytes: &'a [u8],
    /// The ISO 4217 code for prices that name no currency.
    pub currency: Option<&'a str>,
}

impl CsvFile<'_> {
    pub fn has_header(text: &str) -> bool {
        DELIMITERS.iter().any(|delimiter| find_header(text, *delimiter).is_some())
    }
}

impl ProductSource for CsvFile<'_> {
    fn read_listings(&self, _: JobContext) -> Result<SourceContents, ShopError> {
        let (text, encoding, is_malformed) = decode_text(self.bytes);
        let (reader, columns, delimiter) =
            DELIMITERS.iter().find_map(|delimiter| find_header(&text, *delimiter)).ok_or_else(|| {
                ShopError::from_invalid_input(
                    "This is not a product CSV: no row has headings such as Name, Price and Width.",
                    "Give each column a heading, and save the sheet as xlsx or CSV UTF-8.",
                )
            })?;
        let malformed_line =
            is_malformed.then(|| get_line_number(&text, text.find(char::REPLACEMENT_CHARACTER).unwrap_or(0)));
        if let Some(line) = malformed_line.filter(|_| encoding != UTF_8) {
            let detail = format!("Line {line} is not valid {}, which the rest of the file is in.", encoding.name());
            return Err(ShopError::from_invalid_input(detail, SAVE_AS_UTF8));
        }
        if columns.count > MAX_COLUMNS {
            let detail = format!("The file has over {MAX_COLUMNS} columns.");
            return Err(ShopError::from_invalid_input(detail, "Remove those that it does not need."));
        }
        check_quotes(&text, delimiter)?;
        let encoding_note = (![UTF_8, UTF_16LE, UTF_16BE].contains(&encoding))
            .then(|| format!("The file is not valid UTF-8, so its text was read as {}.", encoding.name()))
            .or(malformed_line
                .map(|line| format!("Line {line} is not valid UTF-8, so a character in it was replaced.")));
        let grouper = RowGrouper::new(&text, &columns, delimiter);
        let mut contents = grouper.read_rows(reader, self.currency).map_err(|mut error| {
            error.detail.extend(encoding_note.iter().map(|note| format!(" {note}")));
            error
        })?;
        contents.notes.extend(encoding_note.map(|note| format!("{note} If letters look wrong, save it as CSV UTF-8.")));
        contents.notes.extend(columns.describe_assumptions());
        Ok(contents)
    }
}

fn create_limit_error(limit: usize, unit: &str) -> ShopError {
    ShopError::from_invalid_input(format!("The file has over {limit} {unit}."), "Split it, and import each part.")
}

/// A reader positioned after the header row, if splitting by `delimiter` finds one.
fn find_header(text: &str, delimiter: u8) -> Option<(Reader<&[u8]>, ColumnLayout, u8)> {
    let mut reader =
        ReaderBuilder::new().delimiter(delimiter).has_headers(false).flexible(true).from_reader(text.as_bytes());
    let columns =
        reader.records().take(MAX_HEADER_SEARCH_ROWS).flatten().find_map(|row| ColumnLayout::from_header(&row))?;
    Some((reader, columns, delimiter))
}

fn get_row_offset(row: &StringRecord) -> usize {
    row.position().map_or(0, |position| position.byte() as usize)
}

/// Assigns each row to the product that it starts or continues.
struct RowGrouper<'a> {
    text: &'a str,
    columns: &'a ColumnLayout,
    delimiter: u8,
    builders: Vec<ListingBuilder>,
    /// The index in `builders` of the latest product with each handle.
    index_by_handle: HashMap<String, usize>,
    current_index: Option<usize>,
}

impl<'a> RowGrouper<'a> {
    fn new(text: &'a str, columns: &'a ColumnLayout, delimiter: u8) -> Self {
        Self { text, columns, delimiter, builders: Vec::new(), index_by_handle: HashMap::new(), current_index: None }
    }

    fn read_rows(mut self, mut reader: Reader<&[u8]>, currency: Option<&str>) -> Result<SourceContents, ShopError> {
        let (mut row, mut price_cells, mut variant_count) = (StringRecord::new(), Vec::new(), 0);
        let mut vendor_counts = BTreeMap::<String, usize>::new();
        let to_error =
            |error| ShopError::from_invalid_input(format!("The file is damaged: {error}."), "Export it again.");
        while reader.read_record(&mut row).map_err(to_error)? {
            let Some(product_index) = self.assign_row(&row)? else { continue };
            self.check_row(&row)?;
            let Some(variant_index) = self.builders[product_index].add_row(self.columns, &row) else { continue };
            variant_count += 1;
            if variant_index == MAX_VARIANTS_PER_PRODUCT {
                return Err(create_limit_error(MAX_VARIANTS_PER_PRODUCT, "variants of one product"));
            } else if variant_count > MAX_VARIANTS_PER_FILE {
                return Err(create_limit_error(MAX_VARIANTS_PER_FILE, "variants"));
            }
            let (price, vendor) = (
                self.columns.get_number_cell(&row, ColumnKind::Price),
                self.columns.get_cell(&row, ColumnKind::Vendor),
            );
            if has_amount(&price) {
                let (offset, currency) = (get_row_offset(&row), self.columns.get_currency(&row));
                price_cells.push(PriceCell { product_index, variant_index, offset, text: price, currency });
            }
            if !vendor.is_empty() {
                *vendor_counts.entry(vendor.into()).or_default() += 1;
            }
        }
        if self.builders.is_empty() {
            return Err(ShopError::from_invalid_input(
                "The file has headings and no products.",
                "Export it again with its rows.",
            ));
        }
        let format = PriceFormat::new(&price_cells, self.text, self.delimiter, currency);
        for cell in &price_cells {
            self.builders[cell.product_index].listing.variants[cell.variant_index].price =
                Some(format.parse_price(cell)?);
        }
        let notes = match variant_count - price_cells.len() {
            0 => Vec::new(),
            1 => vec!["1 row has no price.".into()],
            count => vec![format!("{count} rows have no price.")],
        };
        Ok(SourceContents {
            seller: vendor_counts.into_iter().max_by_key(|(_, count)| *count).map(|(vendor, _)| vendor),
            listings: self.builders.into_iter().map(ListingBuilder::into_listing).collect(),
            notes,
        })
    }

    /// Fails if `row` shows that cells have shifted or that it has absorbed the rows below it.
    fn check_row(&self, row: &StringRecord) -> Result<(), ShopError> {
        let has_absorbed_rows = |column| {
            let cell = self.columns.get_cell(row, column);
            cell.split_once(['\r', '\n'])
                .is_some_and(|(first, rest)| [first, rest].iter().all(|line| line.contains(char::from(self.delimiter))))
        };
        if [ColumnKind::Handle, ColumnKind::Title, ColumnKind::Price].into_iter().any(has_absorbed_rows) {
            return Err(create_unclosed_quote_error(self.text, get_row_offset(row)));
        }
        if row.iter().skip(self.columns.count).any(|cell| !cell.trim().is_empty()) {
            let line = get_line_number(self.text, get_row_offset(row));
            let detail = format!("Line {line} has {} cells, and the header has {}.", row.len(), self.columns.count);
            let suggestion =
                format!("Put quotation marks around any cell that holds {:?}.", char::from(self.delimiter));
            return Err(ShopError::from_invalid_input(detail, suggestion));
        }
        Ok(())
    }

    /// The index of the product that `row` belongs to, or `None` for a repeated header, a note or a total.
    fn assign_row(&mut self, row: &StringRecord) -> Result<Option<usize>, ShopError> {
        let cell = |column| self.columns.get_cell(row, column);
        let title = cell(ColumnKind::Title);
        if title.eq_ignore_ascii_case(&self.columns.title_heading) && ColumnLayout::from_header(row).is_some() {
            return Ok(None);
        }
        let has_generated_handle = cell(ColumnKind::Handle).is_empty();
        let handle = if has_generated_handle { fold_text(title) } else { cell(ColumnKind::Handle).to_lowercase() };
        let handle = truncate_with_ellipsis(&handle.replace(char::is_whitespace, "-"), MAX_HANDLE_LENGTH);
        if handle.is_empty() {
            return Ok(self.current_index.filter(|_| !cell(ColumnKind::OptionValue(0)).is_empty()));
        }
        let continues =
            |index: &usize| !has_generated_handle || self.builders[*index].is_continued_by(self.columns, row);
        if let Some(index) = self.index_by_handle.get(&handle).copied().filter(continues) {
            self.current_index = Some(index);
            return Ok(self.current_index);
        }
        let is_note = title.is_empty() && cell(ColumnKind::Price).is_empty()
            || row.iter().filter(|cell| !cell.trim().is_empty()).count() < 2;
        let is_total = cell(ColumnKind::Body).is_empty()
            && handle.split('-').all(|word| contains_any_word(&fold_text(word), TOTAL_LABELS));
        if is_note || is_total {
            return Ok(None);
        }
        if self.builders.len() == MAX_PRODUCTS {
            return Err(create_limit_error(MAX_PRODUCTS, "products"));
        }
        self.current_index = Some(self.builders.len());
        self.index_by_handle.insert(handle.clone(), self.builders.len());
        self.builders.push(ListingBuilder::new(handle, has_generated_handle));
        Ok(self.current_index)
    }
}
