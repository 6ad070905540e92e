//! The `anchor` parameter of the placement tools, and its validation.

use alcove_scene::Id;
use glam::DVec2;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{AnchorError, ItemSide, build_invalid_anchor_error};
use crate::plan::CompassDirection;

/// Maximum absolute value of any length in an anchor.
const MAX_LENGTH_CM: f64 = 100_000.0;

/// Where a piece goes. Combine the fields that make sense together, or give none for any free spot.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct PlacementAnchor {
    /// Back against this wall: north, east, south, west, a name such as north-2, or as in "opposite the sofa".
    pub wall: Option<String>,
    /// On that wall, as you face it: start (left), center, end, or cm from its left end to the piece's edge.
    pub along: Option<PositionAlongWall>,
    /// Face a piece, a window, a door, a compass direction or center.
    pub facing: Option<Id>,
    /// Beside this piece, door or window.
    pub next_to: Option<Id>,
    /// Which side of next_to, as seen from in front of it.
    pub side: Option<ItemSide>,
    /// The gap to next_to, or else to the wall or corner.
    pub gap_cm: Option<f64>,
    /// In the middle of the room, or of the wall if one is given.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub centered: bool,
    /// Under this window, picture or pendant; for a rug, under this piece.
    pub under: Option<Id>,
    /// In this corner, such as north-west.
    pub corner: Option<String>,
    /// On top of this piece; a picture, pendant, wall shelf or TV hangs above it.
    pub on: Option<Id>,
    /// The centre's x on the plan (right), with y_cm.
    pub x_cm: Option<f64>,
    /// The centre's y on the plan (down), with x_cm.
    pub y_cm: Option<f64>,
    /// Degrees clockwise. At 0 its back is to the top of the plan.
    pub angle: Option<f64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(untagged, expecting = "along is start, center, end, or a number of centimetres")]
#[schemars(inline)]
pub enum PositionAlongWall {
    WallPosition(WallPosition),
    Cm(f64),
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[schemars(inline)]
pub enum WallPosition {
    #[serde(alias = "left")]
    Start,
    #[serde(alias = "centre", alias = "middle")]
    Center,
    #[serde(alias = "right")]
    End,
}

pub(super) fn is_center(word: &str) -> bool {
    ["center", "centre", "middle"].iter().any(|center| center.eq_ignore_ascii_case(word))
}

impl PlacementAnchor {
    /// The fields that name records, for the caller to resolve into ids.
    pub fn get_references_mut(&mut self) -> Vec<&mut Id> {
        let facing =
            self.facing.as_mut().filter(|word| !is_center(word) && CompassDirection::from_name(word).is_none());
        [facing, self.next_to.as_mut(), self.under.as_mut(), self.on.as_mut()].into_iter().flatten().collect()
    }

    pub(super) fn get_gap_mm(&self) -> Option<f64> {
        self.gap_cm.map(|cm| cm * 10.0)
    }

    pub(super) fn get_point_mm(&self) -> Option<DVec2> {
        Some(DVec2::new(self.x_cm?, self.y_cm?) * 10.0)
    }

    pub(super) fn validate(&self, id: &Id) -> Result<(), AnchorError> {
        let along = if let Some(PositionAlongWall::Cm(cm)) = self.along { Some(cm) } else { None };
        let lengths = [self.gap_cm, along, self.x_cm, self.y_cm, self.angle];
        if lengths.into_iter().flatten().any(|value| !value.is_finite() || value.abs() > MAX_LENGTH_CM) {
            return Err(build_invalid_anchor_error(
                "A figure in the anchor is out of range.",
                "Give lengths in centimetres.",
            ));
        }
        if [self.gap_cm, along].into_iter().flatten().any(|length| length < 0.0) {
            return Err(build_invalid_anchor_error("gap_cm and along cannot be negative.", "Give 0 for no gap."));
        }
        if self.x_cm.is_some() != self.y_cm.is_some() {
            return Err(build_invalid_anchor_error("x_cm and y_cm go together.", "Give both."));
        }
        if [&self.facing, &self.next_to, &self.under, &self.on].into_iter().flatten().any(|other| other == id) {
            return Err(build_invalid_anchor_error(
                "A piece cannot be placed relative to itself.",
                "Name another piece or a wall.",
            ));
        }
        let on_wall = self.wall.is_some();
        let position_fields = [
            ("wall", on_wall && self.next_to.is_none() && self.under.is_none() && self.corner.is_none()),
            (
                "centered",
                self.centered && !on_wall && [&self.next_to, &self.under, &self.on].iter().all(|r| r.is_none()),
            ),
            ("next_to", self.next_to.is_some()),
            ("under", self.under.is_some()),
            ("corner", self.corner.is_some()),
            ("on", self.on.is_some()),
            ("x_cm", self.x_cm.is_some()),
        ];
        let given: Vec<_> = position_fields.into_iter().filter(|(_, given)| *given).map(|(name, _)| name).collect();
        if given.len() > 1 {
            return Err(build_invalid_anchor_error(
                &format!("{} name different places.", given.join(" and ")),
                "Give one of them.",
            ));
        }
        if self.side.is_some() && self.next_to.is_none() {
            return Err(build_invalid_anchor_error("side needs next_to.", "Say which piece it goes next to."));
        }
        if self.along.is_some() && !on_wall {
            return Err(build_invalid_anchor_error("along needs wall.", "Say which wall, such as north."));
        }
        if self.angle.is_some() && (on_wall || self.facing.is_some()) {
            return Err(build_invalid_anchor_error("wall and facing set the angle themselves.", "Leave angle out."));
        }
        Ok(())
    }
}
