//! The result type of all checks.

use alcove_scene::{Id, Item};
use glam::DVec2;
use serde::{Deserialize, Serialize};

use crate::{
    labels,
    layout::{Layout, PlacedItem},
    plan::DoorLeaf,
    primitives::convex::SeparationSegment,
};

/// A clearance warning that the building causes is not reported up to this shortfall in mm.
const BUILDING_TOLERANCE_MM: f64 = 20.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Severity {
    /// Usable, but below the comfortable threshold.
    Hint,
    /// Too tight to use.
    Warning,
    /// Physically impossible.
    Error,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ConflictCause {
    Furniture,
    /// The conflict would remain without any furniture.
    Building,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum ConflictKind {
    Overlap,
    Outside,
    DoorSwing,
    Ceiling,
    Unreachable,
    Unsupported,
    Route,
    DoorLanding,
    DoorClash,
    DoorWidth,
    Clearance,
    Turning,
    Window,
    Radiator,
    Kitchen,
    SofaTable,
    TvDistance,
    TvGlare,
    RugSize,
    Socket,
}

/// A shape that the page draws at a conflict.
#[derive(Clone, Debug, PartialEq)]
pub enum ConflictMark {
    Area(Vec<DVec2>),
    /// A door leaf and the angle at which it is stopped.
    Swing {
        leaf: DoorLeaf,
        degrees: f64,
    },
    Gap(SeparationSegment),
    Circle {
        center: DVec2,
        diameter: f64,
    },
}

/// A change that is verified to resolve its conflict.
#[derive(Clone, Debug, PartialEq)]
pub struct ConflictFix {
    pub description: String,
    pub changes: Vec<(Id, Item)>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Conflict {
    /// An identifier that is stable while the same records conflict in the same way.
    pub key: String,
    pub kind: ConflictKind,
    pub severity: Severity,
    pub cause: ConflictCause,
    /// The ids of the items, openings or rooms involved.
    pub items: Vec<Id>,
    pub room: Option<Id>,
    /// One sentence for a homeowner.
    pub detail: String,
    /// The missing distance in mm.
    pub shortfall: f64,
    /// The length in mm that a dismissal records, if it is not `shortfall`.
    pub fingerprint_length: Option<f64>,
    pub marks: Vec<ConflictMark>,
    pub fix: Option<ConflictFix>,
    /// A size that would resolve the conflict, if no move does.
    pub advice: Option<String>,
}

impl Conflict {
    /// A conflict about an item. Its cause is `Building` while only fixtures are involved.
    pub(crate) fn from_item(placed: &PlacedItem, kind: ConflictKind, severity: Severity, detail: &str) -> Self {
        Self::from_subject(&placed.id, placed.room.clone(), kind, severity, detail).with_item(placed)
    }

    /// A conflict about an opening or a room.
    pub(crate) fn from_subject(
        subject: &Id,
        room: Option<Id>,
        kind: ConflictKind,
        severity: Severity,
        detail: &str,
    ) -> Self {
        Self {
            key: format!("{}:{subject}", format!("{kind:?}").to_ascii_lowercase()),
            kind,
            severity,
            cause: ConflictCause::Building,
            items: vec![subject.clone()],
            room,
            detail: labels::capitalize_first(detail),
            shortfall: 0.0,
            fingerprint_length: None,
            marks: Vec::new(),
            fix: None,
            advice: None,
        }
    }

    pub(crate) fn with_item(mut self, placed: &PlacedItem) -> Self {
        if !self.items.contains(&placed.id) {
            self.items.push(placed.id.clone());
        }
        if !placed.item.kind.is_fixture() {
            self.cause = ConflictCause::Furniture;
        }
        self
    }

    /// Appends `suffix` to the key, to distinguish conflicts of the same kind and subject.
    pub(crate) fn with_key_suffix(mut self, suffix: &str) -> Self {
        self.key = format!("{}:{suffix}", self.key);
        self
    }

    /// Gives a hint a different key from the warning of the same rule.
    pub(crate) fn with_severity_suffix(self) -> Self {
        if self.severity == Severity::Hint { self.with_key_suffix("hint") } else { self }
    }

    /// Whether the conflict is in `room`, or involves an item or opening of it.
    pub fn involves_room(&self, layout: &Layout, room: &str) -> bool {
        let mut placed_items = self.items.iter().filter_map(|id| layout.get_item(id));
        let is_listed = self.kind == ConflictKind::Unreachable && self.items.iter().any(|id| *id == room);
        let is_room_door = matches!(self.kind, ConflictKind::DoorWidth | ConflictKind::Ceiling)
            && layout.plan().iter_room_openings(room).any(|door| self.items.contains(&door.id));
        self.room.as_deref() == Some(room)
            || is_listed
            || is_room_door
            || placed_items.any(|placed| placed.room.as_deref() == Some(room))
    }

    /// Furniture conflicts always are. Building conflicts are reported only from a warning with a shortfall over 20 mm.
    pub(crate) fn is_reportable(&self) -> bool {
        self.cause == ConflictCause::Furniture
            || self.severity > Severity::Hint && self.shortfall > BUILDING_TOLERANCE_MM
    }

    pub(crate) fn with_shortfall(self, shortfall: f64) -> Self {
        Self { shortfall, ..self }
    }

    pub(crate) fn with_mark(mut self, mark: ConflictMark) -> Self {
        self.marks.push(mark);
        self
    }

    /// The value stored with a dismissal. It changes with the items, the severity, or the shortfall in whole cm.
    pub fn compute_fingerprint(&self) -> String {
        let items: Vec<_> = self.items.iter().map(Id::as_str).collect();
        let length = self.fingerprint_length.unwrap_or(self.shortfall);
        format!("{} {:?} {}", items.join(" "), self.severity, (length / 10.0).round())
    }
}
