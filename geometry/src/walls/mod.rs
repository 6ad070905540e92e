//! The wall graph: derivation of the plan, normalization, validation and edits. An edit either leaves the home
//! normalized and valid, or returns an error and leaves it unchanged. Tools and drag previews call the same functions.

mod commit;
mod derive;
mod drawing;
mod editing;
mod faces;
mod floor_outline;
mod graph;
mod inner_boundary;
mod invariants;
mod joint;
mod moving;
mod normalize;
mod openings;
mod planarize;
mod rooms;
mod runs;
mod slopes;
mod snapping;

use alcove_scene::Mm;
pub use drawing::{WallSpec, add_walls, split_room};
pub use editing::{WallChange, change_walls, cut_wall, merge_rooms, remove_room, remove_walls};
pub use floor_outline::{FloorOutline, Notch};
pub use invariants::{limits, validate_changes, validate_home, validate_home_file};
pub use moving::{
    find_collinear_walls, find_max_valid_distance, list_run_walls, move_corner, move_walls, set_run_length,
    set_wall_length,
};
pub use normalize::normalize_structure;
pub use openings::{add_opening, build_opening_near, find_clear_span, find_nearer_jamb, fit_opening, slide_opening};
pub(crate) use openings::{fit_opening_in_span, list_clear_spans};
pub use planarize::{get_wall_line, insert_wall};
pub use rooms::{add_room, add_room_with_spec, find_unused_room_name, shift_ring_out_of_walls};
pub use snapping::{SnapTargets, SnappedPoint, close_path};

/// The default thickness of a new solid wall.
pub const DEFAULT_WALL_THICKNESS_MM: Mm = 120;

/// A rejected edit: its cause and the nearest valid alternative, both as sentences for the user.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{detail} {suggestion}")]
pub struct WallEditError {
    pub detail: String,
    pub suggestion: String,
}

impl WallEditError {
    pub fn new(detail: impl Into<String>, suggestion: impl Into<String>) -> Self {
        Self { detail: detail.into(), suggestion: suggestion.into() }
    }

    fn from_missing_record(record_kind: &str) -> Self {
        Self::new(format!("That {record_kind} is no longer there."), format!("Choose another {record_kind}."))
    }
}
