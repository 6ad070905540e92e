//! Shopify's product CSV, and spreadsheets with columns of a user's own.

mod columns;
mod export;
mod import;
mod listing_builder;
mod prices;
mod text;
mod workbook;

pub use export::export_builtin_csv;
pub use import::{CsvFile, MAX_FILE_BYTES};
pub(super) use workbook::{convert_sheets, is_workbook};
