//! Converts the sheets of an xlsx workbook to CSV.

use std::io::{self, Cursor, Read};

use calamine::{DataRef, Reader, SheetVisible, Xlsx};
use zip::ZipArchive;

use super::{MAX_FILE_BYTES, columns::MAX_COLUMNS};
use crate::error::{ErrorCause, ShopError};

const MAX_SHEETS: usize = 20;
const MAX_UNPACKED_BYTES: u64 = 400 << 20;
const MAX_ROWS: u32 = 1 << 20;

pub fn is_workbook(bytes: &[u8]) -> bool {
    bytes.starts_with(b"PK\x03\x04")
}

fn create_damaged_error(_: impl Sized) -> ShopError {
    ShopError::from_invalid_input(
        "The file is not an xlsx workbook, or is damaged.",
        "Save it again as xlsx or as CSV UTF-8.",
    )
    .with_cause(ErrorCause::DamagedFile)
}

fn create_too_large_error() -> ShopError {
    let detail = format!("The workbook holds over {} MB of text.", MAX_FILE_BYTES >> 20);
    ShopError::from_invalid_input(detail, "Split it, and import each part.").with_cause(ErrorCause::TooLarge)
}

/// The reader holds all shared strings in memory, and an archive's stated sizes may be false.
fn check_unpacked_size(bytes: &[u8]) -> Result<(), ShopError> {
    let mut archive = ZipArchive::new(Cursor::new(bytes)).map_err(create_damaged_error)?;
    let mut remaining_bytes = MAX_UNPACKED_BYTES;
    for index in 0..archive.len() {
        let entry = archive.by_index(index).map_err(create_damaged_error)?;
        remaining_bytes -= io::copy(&mut entry.take(remaining_bytes), &mut io::sink()).map_err(create_damaged_error)?;
        if remaining_bytes == 0 {
            return Err(create_too_large_error());
        }
    }
    Ok(())
}

/// A number with a fraction gets four decimals, so that it cannot be read as grouped thousands.
fn format_cell(value: &DataRef) -> String {
    match value {
        DataRef::String(text) => text.replace('"', "\"\""),
        DataRef::SharedString(text) => text.replace('"', "\"\""),
        DataRef::Int(number) => number.to_string(),
        DataRef::Float(number) if number.fract() == 0.0 => number.to_string(),
        DataRef::Float(number) => format!("{number:.4}").trim_end_matches("00").into(),
        DataRef::Bool(value) => value.to_string(),
        _ => String::new(),
    }
}

/// The name and the CSV text of each visible sheet. A row's line number is its number in the sheet, unless a cell above it
/// has a line break.
pub fn convert_sheets(bytes: &[u8]) -> Result<Vec<(String, String)>, ShopError> {
    check_unpacked_size(bytes)?;
    let mut workbook = Xlsx::new(Cursor::new(bytes)).map_err(create_damaged_error)?;
    let visible = workbook.sheets_metadata().iter().filter(|sheet| sheet.visible == SheetVisible::Visible);
    let names: Vec<String> = visible.take(MAX_SHEETS).map(|sheet| sheet.name.clone()).collect();
    let (mut sheets, mut total_bytes) = (Vec::new(), 0);
    for name in names {
        // A chart sheet has no cells.
        let Ok(mut reader) = workbook.worksheet_cells_reader(&name) else { continue };
        let (mut csv, mut row, mut column) = (String::new(), 0, 0);
        while let Some(cell) = reader.next_cell().map_err(create_damaged_error)? {
            let ((cell_row, cell_column), text) = (cell.get_position(), format_cell(cell.get_value()));
            if text.is_empty()
                || cell_row >= MAX_ROWS
                || cell_column as usize > MAX_COLUMNS
                || (cell_row, cell_column) < (row, column)
            {
                continue;
            }
            column = if cell_row > row { 0 } else { column };
            csv += &"\n".repeat((cell_row - row) as usize);
            csv += &",".repeat((cell_column - column) as usize);
            csv.extend(["\"", &text, "\""]);
            (row, column) = (cell_row, cell_column);
            if total_bytes + csv.len() > MAX_FILE_BYTES {
                return Err(create_too_large_error());
            }
        }
        total_bytes += csv.len();
        sheets.push((name, csv));
    }
    Ok(sheets)
}
