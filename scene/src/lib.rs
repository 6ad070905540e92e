//! Alcove's document: ids, units, records and diffs.
//!
//! A [`Home`] is flat tables of records. An edit changes a clone, and its [`Diff`] is what is stored, sent and undone.
//! Lengths are whole millimeters. x runs right and y down, and angles are degrees clockwise on screen.
//!
//! ```
//! use alcove_scene::{Diff, Home, Item, Kind};
//!
//! let before = Home::new("Flat");
//! let mut home = before.clone();
//! let id = home.add_item(Item::new(Kind::Sofa, "ground".into()));
//! assert_eq!(id, "sofa-1");
//!
//! Diff::from_homes(&before, &home).to_inverse().apply(&mut home).unwrap();
//! assert_eq!(home, before);
//! ```

mod bill;
mod budget;
mod currency;
mod diff;
mod file;
mod home;
mod id;
mod money;
mod parts;
pub mod price;
mod price_list;
pub mod quantities;
mod records;
mod table;
mod units;
mod variants;

pub use bill::*;
pub use budget::BudgetUse;
pub use currency::Currency;
pub use diff::*;
pub use file::*;
pub use home::*;
pub use id::*;
pub use money::*;
pub use parts::*;
pub use price_list::*;
pub use records::{
    appearance::*, building::*, design::Design, dimension::Dimension, household::Household, item::*, kind::*,
    kitchen::*, settings::*, storage::*, view::*,
};
pub use records::{finishes::*, provenance::*, renovation::*, site::*};
pub use strum::VariantArray;
pub use table::*;
pub use units::*;

/// Keeps default values out of stored documents.
fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}
