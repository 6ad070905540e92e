//! Small furnished homes for the tests.

use alcove_geometry::{Layout, Plan, checks, walls::add_opening};
use alcove_scene::{Home, Id, Item, Kind, OpeningKind, Point, Size};
use glam::dvec2;

pub fn build_layout(home: &Home) -> Layout {
    Layout::new(home, &Plan::from_home(home))
}

pub fn build_item(kind: Kind, x: i32, y: i32, angle: f64) -> Item {
    Item { at: Point(x, y), angle, ..Item::new(kind, "ground".into()) }
}

pub fn build_sized_item(kind: Kind, x: i32, y: i32, [width, depth, height]: [i32; 3]) -> Item {
    Item { size: Size::new(width, depth, height), ..build_item(kind, x, y, 0.0) }
}

/// An opening centred near a point. A door swings to that point's side.
pub fn add_ground_opening(home: &mut Home, kind: OpeningKind, x: f64, y: f64, width: i32) -> Id {
    add_opening(home, "ground", kind, dvec2(x, y), width).unwrap()
}

/// The messages of the conflicts of at least `min_severity`.
pub fn list_conflict_details(home: &Home, min_severity: checks::Severity) -> Vec<String> {
    let conflicts = checks::find_conflicts(&build_layout(home)).into_iter();
    conflicts.filter(|conflict| conflict.severity >= min_severity).map(|conflict| conflict.detail).collect()
}
