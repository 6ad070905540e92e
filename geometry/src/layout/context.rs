//! The per-space view of a layout that rules and routes query.

use alcove_scene::{CONTACT_TOLERANCE_MM, Id, RoomType};
use glam::DVec2;

use super::{
    clearances::{ClearanceProfile, ClearanceThresholds},
    collision::{Conflict, ConflictMark, Severity},
    measure::{ObstacleRef, find_intrusions},
    spans::{WallSpan, get_max_span_length, subtract_spans},
};
use crate::{
    labels,
    layout::{BoundaryFace, Layout, PlacedItem},
    plan::{OpeningShape, RoomShape},
    primitives::{convex::SeparationSegment, strip::EdgeStrip},
};

/// One `FloorSpace` with its items and the active clearance profile.
#[derive(Clone)]
pub(crate) struct CheckContext<'a> {
    pub layout: &'a Layout,
    pub space: usize,
    pub items: Vec<&'a PlacedItem>,
    pub profile: &'static ClearanceProfile,
}

/// An opening as seen from one of its rooms.
pub(crate) struct RoomOpening<'a> {
    pub shape: &'a OpeningShape,
    pub room: &'a Id,
    /// A strip of zero depth along the opening, on that room's wall face.
    pub strip: EdgeStrip,
}

/// The obstacle that limits the clearance in front of an edge.
#[derive(Clone, Copy)]
pub(crate) struct ClearanceLimit<'a> {
    pub strip: EdgeStrip,
    pub gap: SeparationSegment,
    pub obstacle: ObstacleRef<'a>,
}

impl ClearanceLimit<'_> {
    /// The start of a message, such as `the bench leaves`.
    pub fn format_subject(&self) -> String {
        labels::conjugate_verb(&self.obstacle.get_label(), "leaves")
    }
}

pub(crate) fn get_limit_distance(limit: Option<ClearanceLimit>) -> f64 {
    limit.map_or(f64::INFINITY, |limit| limit.gap.distance)
}

impl<'a> CheckContext<'a> {
    pub fn new(layout: &'a Layout, space: usize) -> Self {
        Self::from_items(layout, space, layout.iter_items().filter(|placed| placed.space == Some(space)).collect())
    }

    /// `items` must be those of `space`, in id order.
    pub fn from_items(layout: &'a Layout, space: usize, items: Vec<&'a PlacedItem>) -> Self {
        Self { layout, space, items, profile: ClearanceProfile::from_accessibility(layout.settings().accessibility) }
    }

    pub fn iter_space_contexts(layout: &'a Layout) -> impl Iterator<Item = Self> {
        let groups = (0..layout.spaces().len()).zip(layout.group_items_by_space());
        groups.map(|(space, items)| Self::from_items(layout, space, items))
    }

    /// A copy that keeps only the fixtures.
    pub fn without_furniture(&self) -> Self {
        Self { items: self.iter_items().filter(|placed| placed.item.kind.is_fixture()).collect(), ..*self }
    }

    pub fn iter_items(&self) -> impl Iterator<Item = &'a PlacedItem> + Clone + '_ {
        self.items.iter().copied()
    }

    pub fn iter_rooms(&self) -> impl Iterator<Item = &'a RoomShape> + Clone + use<'a> {
        let layout = self.layout;
        layout.spaces()[self.space].rooms.iter().map(|index| &layout.plan().rooms[*index])
    }

    pub fn get_faces(&self) -> &'a [BoundaryFace] {
        self.layout.get_faces(Some(self.space))
    }

    pub fn iter_openings(&self) -> impl Iterator<Item = RoomOpening<'a>> + use<'a> {
        let layout = self.layout;
        let shapes = layout.spaces()[self.space].openings.iter().map(|index| &layout.plan().openings[*index]);
        self.get_faces().iter().flat_map(move |face| {
            let shapes = shapes.clone();
            face.run.openings.iter().filter_map(move |opening| {
                let shape = shapes.clone().find(|shape| shape.id == opening.id)?;
                Some(RoomOpening {
                    shape,
                    room: &face.room,
                    strip: face.run.to_strip(0.0).slice_width(opening.from, opening.to),
                })
            })
        })
    }

    /// The passable openings, excluding those that lead to a shaft.
    pub fn iter_doorways(&self) -> impl Iterator<Item = RoomOpening<'a>> + '_ {
        let to_shaft = |opening: &RoomOpening| {
            opening.shape.rooms.iter().flatten().any(|room| self.get_purpose(room) == RoomType::Shaft)
        };
        self.iter_openings().filter(move |opening| opening.shape.kind.is_passable() && !to_shaft(opening))
    }

    /// Whether an item is an obstacle itself, and not an attachment of another.
    pub fn occupies_floor(&self, placed: &PlacedItem) -> bool {
        placed.is_obstacle() && placed.item.host.as_ref().is_none_or(|host| self.layout.get_item(host).is_none())
    }

    pub fn get_purpose(&self, room: &str) -> RoomType {
        self.layout.get_room_purpose(room)
    }

    pub fn find_room_at(&self, point: DVec2) -> Option<&'a RoomShape> {
        self.iter_rooms().find(|room| room.contains(point))
    }

    pub fn format_length(&self, millimeters: f64) -> String {
        self.layout.settings().units.format_length(millimeters)
    }

    /// The nearest obstacle at whose depth `strip` no longer has a clear span of `width` mm.
    pub fn find_clearance_limit(
        &self,
        strip: EdgeStrip,
        width: f64,
        is_obstacle: impl Fn(&PlacedItem) -> bool,
    ) -> Option<ClearanceLimit<'a>> {
        let placed_items = self.iter_items().filter(|placed| self.occupies_floor(placed) && is_obstacle(placed));
        let mut blocked_spans = Vec::new();
        let (hit, obstacle) =
            find_intrusions(self.layout, Some(self.space), &strip, placed_items).into_iter().find(|(hit, _)| {
                blocked_spans.push(WallSpan { from: hit.from, to: hit.to });
                get_max_span_length(&subtract_spans(strip.width, blocked_spans.clone()))
                    < width.min(strip.width) - CONTACT_TOLERANCE_MM
            })?;
        Some(ClearanceLimit { strip, gap: strip.get_gap_to(hit.nearest), obstacle })
    }

    /// A conflict if `limit` is below `clearance`. `create_conflict` receives the severity, the measured distance and
    /// the requirement, as text.
    pub fn check_clearance(
        &self,
        limit: ClearanceLimit,
        clearance: ClearanceThresholds,
        create_conflict: impl FnOnce(Severity, &str, &str) -> Conflict,
    ) -> Option<Conflict> {
        let (severity, threshold) = clearance.classify_distance(limit.gap.distance)?;
        let requirement = match severity {
            Severity::Hint => format!("{} is comfortable", self.format_length(threshold)),
            _ => format!("it needs {}", self.format_length(threshold)),
        };
        let conflict =
            create_conflict(severity, &self.format_length(limit.gap.distance), &requirement).with_severity_suffix();
        let conflict =
            if let ObstacleRef::Item(placed) = limit.obstacle { conflict.with_item(placed) } else { conflict };
        let zone = ConflictMark::Area(EdgeStrip { depth: threshold, ..limit.strip }.to_ring().into());
        Some(
            conflict
                .with_shortfall(threshold - limit.gap.distance)
                .with_mark(zone)
                .with_mark(ConflictMark::Gap(limit.gap)),
        )
    }
}

impl ObstacleRef<'_> {
    pub fn get_label(self) -> String {
        match self {
            Self::Item(placed) => labels::format_definite_name(&placed.item.name),
            Self::Wall(run) => run.get_label(),
        }
    }
}
