//! Any file of products, whose format is told by its content.

use super::{
    JobContext, ProductSource, SourceContents,
    feed::{MerchantFeed, is_feed},
    page::{ProductPage, is_html},
    spreadsheet::{CsvFile, MAX_FILE_BYTES, convert_sheets, is_workbook},
};
use crate::{error::ShopError, listing::truncate_with_ellipsis};

/// A saved product page, a merchant feed, an xlsx workbook or a CSV file.
pub struct ProductFile<'a> {
    pub bytes: &'a [u8],
    /// The ISO 4217 code for prices that name no currency.
    pub currency: Option<&'a str>,
}

impl ProductSource for ProductFile<'_> {
    fn read_listings(&self, job: JobContext) -> Result<SourceContents, ShopError> {
        let Self { bytes, currency } = *self;
        if bytes.len() > MAX_FILE_BYTES {
            let detail = format!("The file has over {} MB.", MAX_FILE_BYTES >> 20);
            Err(ShopError::from_invalid_input(detail, "Split it, and import each part."))
        } else if bytes.trim_ascii().is_empty() {
            Err(ShopError::from_invalid_input("The file is empty.", "Save or export it again."))
        } else if is_workbook(bytes) {
            self.read_workbook(job)
        } else if is_html(bytes) {
            let mut contents = ProductPage { bytes, url: None }.read_listings(job)?;
            let variants = contents.listings.iter_mut().flat_map(|listing| &mut listing.variants);
            for (price, code) in variants.filter_map(|variant| variant.price.as_mut().zip(currency)) {
                price.currency = price.currency.get_code().unwrap_or(code).to_owned().into();
            }
            Ok(contents)
        } else if is_feed(bytes) {
            MerchantFeed { bytes, currency }.read_listings(job)
        } else {
            CsvFile { bytes, currency }.read_listings(job)
        }
    }
}

impl ProductFile<'_> {
    /// Reads every sheet that has a header row, and names the others in a note.
    fn read_workbook(&self, job: JobContext) -> Result<SourceContents, ShopError> {
        let sheets = convert_sheets(self.bytes)?;
        let (readable, skipped): (Vec<_>, Vec<_>) =
            sheets.iter().partition(|(_, csv)| is_feed(csv.as_bytes()) || CsvFile::has_header(csv));
        let mut contents = SourceContents::default();
        if readable.is_empty() {
            return CsvFile { bytes: &[], currency: None }.read_listings(job);
        }
        for (name, csv) in readable {
            let (bytes, currency, name) = (csv.as_bytes(), self.currency, truncate_with_ellipsis(name, 40));
            let sheet = match is_feed(bytes) {
                true => MerchantFeed { bytes, currency }.read_listings(job),
                false => CsvFile { bytes, currency }.read_listings(job),
            };
            let sheet =
                sheet.map_err(|error| ShopError { detail: format!("Sheet \"{name}\": {}", error.detail), ..error })?;
            // A handle is unique only within its sheet.
            let is_first = contents.listings.is_empty();
            contents.listings.extend(sheet.listings.into_iter().map(|mut listing| {
                listing.has_generated_handle |= !is_first;
                listing
            }));
            contents.notes.extend(sheet.notes);
            contents.seller = contents.seller.or(sheet.seller);
        }
        let skipped = skipped.into_iter().filter(|(_, csv)| !csv.is_empty());
        contents.notes.extend(
            skipped.map(|(name, _)| format!("Sheet \"{}\" has no product headings.", truncate_with_ellipsis(name, 40))),
        );
        Ok(contents)
    }
}
