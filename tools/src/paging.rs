//! Fits lists of rows into a result's character budget.

use alcove_protocol::{RESULT_BUDGET, count_json_chars, tools::rows::NextPage};
use serde::Serialize;

/// The budget for a tool's own fields. The rest is reserved for `ok`, `home`, `revision` and the cursor.
const BODY_BUDGET: usize = RESULT_BUDGET - 130;

/// Selects one page of rows. An output's lists share one cursor, which counts their rows in the order they are offered.
pub struct Pager {
    first_index: usize,
    next_index: usize,
    used_chars: usize,
    is_full: bool,
}

impl Pager {
    /// `output` has all its fields set, except that its lists are still empty.
    pub fn new(output: &impl Serialize, cursor: Option<u32>) -> Self {
        Self {
            first_index: cursor.unwrap_or(0) as usize,
            next_index: 0,
            used_chars: count_json_chars(output),
            is_full: false,
        }
    }

    /// Returns the next row if it is on this page. `build_row` is not called before the cursor or once the page is full.
    pub fn take_row<Row: Serialize>(&mut self, build_row: impl FnOnce() -> Row) -> Option<Row> {
        if self.is_full {
            return None;
        }
        if self.next_index < self.first_index {
            self.next_index += 1;
            return None;
        }
        let row = build_row();
        self.used_chars += count_json_chars(&row) + 1;
        // The first row is always taken, so that the cursor advances.
        self.is_full = self.used_chars > BODY_BUDGET && self.next_index > self.first_index;
        if self.is_full {
            return None;
        }
        self.next_index += 1;
        Some(row)
    }

    /// Returns those of `rows` that are on this page.
    pub fn take_rows<Row: Serialize>(&mut self, rows: impl IntoIterator<Item = Row>) -> Vec<Row> {
        let (mut rows, mut page) = (rows.into_iter(), Vec::new());
        while !self.is_full
            && let Some(row) = rows.next()
        {
            page.extend(self.take_row(|| row));
        }
        page
    }

    pub fn into_next_page(self) -> NextPage {
        NextPage { more: self.is_full, cursor: self.is_full.then_some(self.next_index as u32) }
    }
}

/// Returns the leading `rows` that fit in `max_chars` and in the budget that `output` leaves, and the number omitted,
/// which the output reports as `more_<key>`. It is for an edit's output, which cannot be requested again with a cursor.
pub fn truncate_rows<Row: Serialize>(
    output: &impl Serialize,
    rows: impl IntoIterator<Item = Row>,
    max_chars: usize,
) -> (Vec<Row>, usize) {
    let mut remaining_chars = max_chars.min(BODY_BUDGET.saturating_sub(count_json_chars(output)));
    let (mut kept, mut omitted_count) = (Vec::new(), 0);
    for row in rows {
        match remaining_chars.checked_sub(count_json_chars(&row) + 1).filter(|_| omitted_count == 0) {
            Some(rest) => {
                remaining_chars = rest;
                kept.push(row);
            }
            None => omitted_count += 1,
        }
    }
    (kept, omitted_count)
}
