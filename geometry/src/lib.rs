//! Every spatial query in Alcove. The crate has no UI, I/O, clock or threads.
//!
//! [`walls`] edits a home's wall graph, and [`Plan`] holds the shapes derived from it. [`Layout`] adds the items, and
//! is the input to snapping, [`routes`], [`checks`] and [`arrange`]. Lengths are millimeters; x runs right and y down.
//!
//! ```
//! use alcove_geometry::{Layout, Plan, checks, walls};
//! use alcove_scene::{Home, Item, Kind, Point, RoomType};
//! use glam::DVec2;
//!
//! let mut home = Home::new("Flat");
//! let corners = [(0.0, 0.0), (4000.0, 0.0), (4000.0, 3000.0), (0.0, 3000.0)].map(DVec2::from);
//! walls::add_room(&mut home, "ground", "Living", RoomType::Living, &corners).unwrap();
//! home.add_item(Item { at: Point(2000, 370), ..Item::new(Kind::Sofa, "ground".into()) });
//!
//! let conflicts = checks::find_conflicts(&Layout::new(&home, &Plan::from_home(&home)));
//! assert_eq!(conflicts[0].detail, "The sofa goes 10 cm into the north wall.");
//! ```

pub mod arrange;
pub mod bathroom;
pub mod checks;
pub mod delivery;
pub mod fitted;
pub mod kitchen;
pub mod labels;
pub mod layout;
pub mod plan;
pub mod primitives;
pub mod renovation;
pub mod routes;
pub mod site;
pub mod storage;
pub mod sun;
pub mod walls;

pub use layout::{Layout, PlacedItem};
pub use plan::Plan;
