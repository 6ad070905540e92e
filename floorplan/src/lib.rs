//! Reads floor plans, and converts them to editable homes.
//!
//! Each of the readers turns one file format into an [`outline::Outline`]: room polygons, doors and windows. One
//! function, [`outline::to_home`], builds walls from any outline, including those of the [`templates`].
//!
//! ```
//! use alcove_floorplan::readers::{ReadOptions, read_plan};
//!
//! let file = br#"{"unit": "cm", "rooms": [{"name": "Kitchen", "polygon": [[0, 0], [400, 0], [400, 300], [0, 300]]}]}"#;
//! let home = read_plan(file, &ReadOptions::default()).unwrap().to_home("Flat").unwrap();
//! assert_eq!((home.rooms.len(), home.walls.len()), (1, 4));
//! ```

pub mod outline;
pub mod readers;
pub mod templates;
mod tool_error;
pub mod typeface;
mod vocabulary;
pub mod warnings;
