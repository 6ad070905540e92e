//! Whether an item can be carried from the street to its room.
//!
//! `graph` finds routes through doors and stairs, and `route` turns each into `RouteSegment`s. `search` moves a rigid
//! body along one segment, `passage` measures the margin there, and `planner` combines the results into a
//! `DeliveryResult`.

mod access;
mod body;
mod ceiling;
mod frontier;
mod graph;
mod guide_path;
mod item;
mod obstacles;
mod passage;
mod planner;
mod route;
mod screening;
mod search;
mod segment;
mod staircase;
mod standing;
mod summary;
mod uncertainty;
mod wall_index;
mod waypoints;

use alcove_scene::{Dimension, Home, Id, Point};
pub use graph::RouteGraph;
pub use item::{CarryOrientation, DeliveryItem, PackingMode};
pub use planner::DeliveryPlanner;
use serde::{Deserialize, Serialize};
pub use uncertainty::{UnmeasuredLength, check_deliveries_with_uncertainty, check_delivery_with_uncertainty};

use crate::Plan;

/// Ordered from best to worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum DeliveryVerdict {
    Fits,
    /// The margin is under 5 cm, door leaves or a sofa's feet must be removed, or a sofa's arms must be low.
    Tight,
    NoRoute,
    /// The answer depends on a length that nobody has stated.
    Unknown,
}

/// How the item gets from the street to the front door.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum BuildingAccess {
    Unchecked,
    Lift,
    Stairs,
    Blocked,
}

/// A door, turn or ceiling that constrains an item.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct DeliveryBottleneck {
    /// Such as "the bedroom door" or "the turn in the hall".
    pub name: String,
    /// The opening, room or stairs. `None` outside the home.
    pub id: Option<Id>,
    /// Plan position in mm. `None` outside the home.
    pub position: Option<[f64; 2]>,
}

impl DeliveryBottleneck {
    fn from_name(name: &str) -> Self {
        Self { name: name.into(), id: None, position: None }
    }

    fn from_record(name: String, id: &Id, position: glam::DVec2) -> Self {
        Self { name, id: Some(id.clone()), position: Some(position.round().to_array()) }
    }
}

/// One pose on the route, for the animation.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, schemars::JsonSchema)]
pub struct PathFrame {
    pub level: Id,
    pub at: Point,
    /// Direction of `length`, in degrees clockwise.
    pub angle: f64,
    /// The bounding box of the tilted item, in mm.
    pub length: i32,
    pub width: i32,
    pub height: i32,
    /// Degrees, from 0 (level) to 90 (on end).
    pub tilt: f64,
}

/// The result for the building's lift or stairs alone, whatever happens inside the home.
#[derive(Clone, Debug, PartialEq)]
pub struct AccessResult {
    pub verdict: DeliveryVerdict,
    pub bottleneck: DeliveryBottleneck,
    /// As `DeliveryResult::margin`.
    pub margin: Option<f64>,
    pub packing: PackingMode,
}

#[derive(Clone, Debug, PartialEq)]
pub struct DeliveryResult {
    pub verdict: DeliveryVerdict,
    /// The location with the least margin, or the one that blocks the item.
    pub bottleneck: DeliveryBottleneck,
    /// An item larger by this many mm in width, depth and height still passes. Negative if the item is too large for
    /// a door or a ceiling, and `None` if a turn blocks it.
    pub margin: Option<f64>,
    pub packing: PackingMode,
    /// The item's orientation on the part of the route that holds `bottleneck`.
    pub orientation: Option<CarryOrientation>,
    pub needs_doors_removed: bool,
    /// Whether a sofa passes only with the L-shaped side profile that is assumed for its kind.
    pub needs_low_arms: bool,
    pub access: BuildingAccess,
    /// `None` unless the building's lift is described.
    pub lift: Option<AccessResult>,
    /// `None` unless the building's stairs are described.
    pub stairs: Option<AccessResult>,
    /// What to measure before relying on the result.
    pub unmeasured: Vec<UnmeasuredLength>,
    /// The whole result as sentences for a homeowner.
    pub summary: String,
    /// The poses inside the home. Empty for `DeliveryVerdict::NoRoute`.
    pub path: Vec<PathFrame>,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum DeliveryError {
    #[error("Which door is the front door? Mark the entrance, and the way in can be checked.")]
    NoEntrance,
    #[error("The walls round that room do not close, so there is no way to check. Close them first.")]
    RoomNotEnclosed,
    #[error("No door or stairs lead from the entrance to {0}. Add them to the plan first.")]
    Unreachable(String),
    #[error("Its {} not known, so delivery cannot be checked.", summary::describe_dimensions(.0))]
    UnknownSize(Vec<Dimension>),
}

/// A copy of `home` with only the records and settings on which a verdict depends: the structure, the fixtures, and the
/// building's lift and stairs. It has the same plan.
pub fn extract_delivery_inputs(home: &Home) -> Home {
    let fixtures = home.items.iter().filter(|(_, item)| item.kind.is_fixture());
    let mut inputs = Home {
        levels: home.levels.clone(),
        corners: home.corners.clone(),
        walls: home.walls.clone(),
        rooms: home.rooms.clone(),
        openings: home.openings.clone(),
        items: fixtures.map(|(id, item)| (id.clone(), item.clone())).collect(),
        ..Home::new("")
    };
    (inputs.settings.north, inputs.settings.access) = (home.settings.north, home.settings.access.clone());
    inputs
}

/// Finds whether and how `item` gets from the street to `room`, taking every length of `home` as exact.
pub fn check_delivery(
    home: &Home,
    plan: &Plan,
    room: &str,
    item: &DeliveryItem,
) -> Result<DeliveryResult, DeliveryError> {
    RouteGraph::new(home, plan).create_planner(room)?.check_item(item)
}
