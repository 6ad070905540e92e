//! Tests of the export crate.
mod formats;
mod levels;
mod page_layout;
mod plan_labels;
mod renovation;
