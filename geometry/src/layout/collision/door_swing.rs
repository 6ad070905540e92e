//! Constraint: a door can open to 90°, and no item stands in its doorway.

use std::f64::consts::FRAC_PI_2;

use alcove_scene::{CONTACT_TOLERANCE_MM, Kind, OpeningKind};
use glam::DVec2;

use super::{Conflict, ConflictKind, ConflictMark, Severity};
use crate::{
    labels::{self, format_definite_name},
    layout::{Layout, PlacedItem, STEP_OVER_HEIGHT_MM},
    plan::{DoorLeaf, OpeningShape},
    primitives::{
        convex::{self, ConvexPolygon},
        polygon::{Bounds, find_closest_on_segment, iter_edges},
        strip::EdgeStrip,
    },
};

/// Depth in mm of the doorway zone on each side of a single door.
const THRESHOLD_DEPTH_MM: f64 = 150.0;
/// An item may extend this many mm past a jamb.
const JAMB_ALLOWANCE_MM: f64 = 100.0;
/// A fixture that lets a door open to this angle is not reported.
const MIN_FIXTURE_SWING_DEGREES: f64 = 75.0;

impl DoorLeaf {
    pub fn get_length(&self) -> f64 {
        self.hinge.distance(self.closed)
    }

    /// The position of the leaf's tip when it is open by `degrees`.
    pub fn get_tip_position(&self, degrees: f64) -> DVec2 {
        let rotation = DVec2::from_angle(degrees.to_radians());
        self.hinge + (self.closed - self.hinge) * rotation.x + (self.open - self.hinge) * rotation.y
    }

    /// A polygon that circumscribes the quarter circle that the leaf sweeps.
    pub fn compute_swept_area(&self) -> ConvexPolygon {
        const ARC_SEGMENT_COUNT: u8 = 16;
        let step = 90.0 / f64::from(ARC_SEGMENT_COUNT);
        let radius_scale = 1.0 / (step / 2.0).to_radians().cos();
        let arc = (0..ARC_SEGMENT_COUNT)
            .map(|i| self.hinge + (self.get_tip_position((f64::from(i) + 0.5) * step) - self.hinge) * radius_scale);
        ConvexPolygon::new([self.hinge, self.closed].into_iter().chain(arc).chain([self.open]).collect())
    }

    /// The opening angle in degrees at which the leaf first touches `shape`, if that is below 90°.
    pub fn find_contact_angle(&self, shape: &ConvexPolygon) -> Option<f64> {
        let corners = [self.hinge, self.closed, self.open, self.closed + self.open - self.hinge];
        if !shape.bounds.is_near(&Bounds::from_points(corners), 0.0) {
            return None;
        }
        let length = self.get_length();
        let (closed_axis, open) = ((self.closed - self.hinge) / length, (self.open - self.hinge) / length);
        let local: Vec<_> = shape
            .points
            .iter()
            .map(|point| *point - self.hinge)
            .map(|p| DVec2::new(p.dot(closed_axis), p.dot(open)))
            .collect();
        let quadrant = |inset: f64| {
            let corner = DVec2::splat(inset);
            convex::clip_to_line(&convex::clip_to_line(&local, corner, DVec2::X), corner, DVec2::Y)
        };
        let is_within_radius =
            |edge: [DVec2; 2]| find_closest_on_segment(edge, DVec2::ZERO).length() < length - CONTACT_TOLERANCE_MM;
        if !iter_edges(&quadrant(CONTACT_TOLERANCE_MM)).any(is_within_radius) {
            return None;
        }
        let within = quadrant(0.0);
        let contacts = iter_edges(&within).filter_map(|edge| clip_segment_to_circle(edge, length)).flatten();
        Some(contacts.map(|point| point.y.max(0.0).atan2(point.x)).fold(FRAC_PI_2, f64::min).to_degrees())
    }
}

/// The part of a segment within `radius` of the origin.
fn clip_segment_to_circle([from, to]: [DVec2; 2], radius: f64) -> Option<[DVec2; 2]> {
    let direction = (to - from).try_normalize()?;
    let closest_offset = -from.dot(direction);
    let half_chord = radius * radius - (from.length_squared() - closest_offset * closest_offset);
    let half_chord = (half_chord >= 0.0).then(|| half_chord.sqrt())?;
    let (entry, exit) = ((closest_offset - half_chord).max(0.0), (closest_offset + half_chord).min(from.distance(to)));
    (entry <= exit).then(|| [from + direction * entry, from + direction * exit])
}

fn get_threshold_area(door: &OpeningShape) -> Option<ConvexPolygon> {
    let depth = door.thickness + 2.0 * THRESHOLD_DEPTH_MM;
    let middle = door.get_center() - door.get_normal() * depth / 2.0;
    let strip =
        EdgeStrip::from_edge_midpoint(middle, door.get_normal(), door.get_width() - 2.0 * JAMB_ALLOWANCE_MM, depth);
    (door.kind == OpeningKind::Door && strip.width > 0.0).then(|| ConvexPolygon::new(strip.to_ring().into()))
}

/// The areas that must be clear for `door`: the swept area of each leaf, and the doorway.
pub fn iter_door_zones(door: &OpeningShape) -> impl Iterator<Item = ConvexPolygon> + '_ {
    door.leaves.iter().map(DoorLeaf::compute_swept_area).chain(get_threshold_area(door))
}

pub(super) enum DoorObstruction<'a> {
    Leaf(&'a DoorLeaf, f64),
    Doorway(ConvexPolygon),
}

/// Whether `door` has a leaf that may reach into `bounds`. The sum of its sides bounds its width without a square root.
pub(crate) fn can_door_reach(door: &OpeningShape, bounds: &Bounds) -> bool {
    let door_bounds = Bounds::from_points(door.ends);
    !door.leaves.is_empty() && bounds.is_near(&door_bounds, door_bounds.get_size().element_sum() + door.thickness)
}

pub(super) fn find_obstruction<'a>(door: &'a OpeningShape, placed: &PlacedItem) -> Option<DoorObstruction<'a>> {
    let item = &placed.item;
    if !can_door_reach(door, &placed.bounds) || door.level != item.level {
        return None;
    }
    let is_flat = matches!(item.kind, Kind::Picture | Kind::Mirror | Kind::Curtain | Kind::Blind | Kind::CoatRack)
        && item.bottom > STEP_OVER_HEIGHT_MM;
    if item.get_top() <= STEP_OVER_HEIGHT_MM
        || item.bottom >= door.top
        || is_flat
        || matches!(item.kind, Kind::Socket | Kind::Switch | Kind::Stairs)
    {
        return None;
    }
    let contacts = door
        .leaves
        .iter()
        .flat_map(|leaf| placed.parts.iter().filter_map(move |p| Some((leaf, leaf.find_contact_angle(p)?))));
    match contacts.min_by(|a, b| a.1.total_cmp(&b.1)) {
        Some((_, degrees)) if item.kind.is_fixture() && degrees >= MIN_FIXTURE_SWING_DEGREES => None,
        Some((leaf, degrees)) => Some(DoorObstruction::Leaf(leaf, degrees)),
        None if item.kind.is_fixture() => None,
        None => {
            let overlaps_item = |zone: &ConvexPolygon| {
                convex::find_max_penetration(&placed.parts, std::slice::from_ref(zone)) > CONTACT_TOLERANCE_MM
            };
            get_threshold_area(door).filter(overlaps_item).map(DoorObstruction::Doorway)
        }
    }
}

pub(super) fn check_door_swing(layout: &Layout, door: &OpeningShape, placed: &PlacedItem) -> Option<Conflict> {
    let obstruction = find_obstruction(door, placed)?;
    let (door_name, name) = (layout.describe_opening(door), format_definite_name(&placed.item.name));
    let (detail, zone, mark) = match obstruction {
        DoorObstruction::Leaf(leaf, degrees) => {
            let detail = format!("{door_name} only opens {:.0}° before it hits {name}.", degrees.min(89.0));
            (detail, leaf.compute_swept_area(), ConflictMark::Swing { leaf: *leaf, degrees })
        }
        DoorObstruction::Doorway(zone) => (
            format!("{} across {door_name}.", labels::conjugate_verb(&name, "stands")),
            zone.clone(),
            ConflictMark::Area(zone.points),
        ),
    };
    let severity = if placed.item.kind.is_fixture() { Severity::Warning } else { Severity::Error };
    let mut conflict =
        Conflict::from_item(placed, ConflictKind::DoorSwing, severity, &detail).with_key_suffix(&door.id);
    conflict.items.push(door.id.clone());
    Some(conflict.with_shortfall(convex::find_max_penetration(&placed.parts, &[zone])).with_mark(mark))
}
