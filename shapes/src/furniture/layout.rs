//! Subdivision of an item into parts, shared by its mesh and its plan symbol. Lengths are meters.

use alcove_geometry::primitives::footprint::get_l_shape;
use alcove_scene::{Design, Item, Kind, ShapeForm};
use glam::Vec2;

use super::count_parts;

/// Axis-aligned rectangle in an item's local frame, as (x, z).
#[derive(Clone, Copy, Debug)]
pub struct FloorRect {
    pub min: Vec2,
    pub max: Vec2,
}

impl FloorRect {
    pub fn new([x0, z0, x1, z1]: [f32; 4]) -> Self {
        let (from, to) = (Vec2::new(x0, z0), Vec2::new(x1, z1));
        Self { min: from.min(to), max: from.max(to) }
    }
}

/// Divides `from..to` into `count` equal intervals.
pub fn divide_range(from: f32, to: f32, count: usize) -> impl Iterator<Item = (f32, f32)> {
    let edge = move |index: usize| from + (to - from) * index as f32 / count as f32;
    (0..count).map(move |index| (edge(index), edge(index + 1)))
}

/// The upholstered parts of a sofa or an armchair.
pub struct SeatingLayout {
    /// The frames under the seats: one for each limb.
    pub bases: Vec<FloorRect>,
    pub backs: Vec<FloorRect>,
    pub arms: Vec<FloorRect>,
    pub seats: Vec<FloorRect>,
    /// Each back cushion and its facing direction.
    pub cushions: Vec<(FloorRect, Vec2)>,
}

impl SeatingLayout {
    pub fn from_item(item: &Item) -> Self {
        let (x, z) = (item.size.width as f32 / 2000.0, item.size.depth as f32 / 2000.0);
        let limbs = get_l_shape(item);
        let depth = limbs.map_or(2.0 * z, |limbs| limbs.back_depth as f32 / 1000.0);
        let (side, limb) = limbs.map_or((1.0, 0.0), |limbs| (limbs.side as f32, limbs.return_width as f32 / 1000.0));
        let (design, is_sofa) = (item.get_design(), item.kind == Kind::Sofa);
        let (arm, back) = match design {
            Design::Classic => (0.17, 0.15),
            Design::Slim => (0.09, 0.1),
            Design::Plump => (0.27, 0.22),
            Design::Club | Design::Wing | Design::Upright => (0.12, 0.13),
            Design::WoodenFrame | Design::Rocking => (0.06, 0.1),
            Design::Outdoor => (0.05, 0.05),
            Design::Modular => (0.0, 0.2),
            Design::RolledArms if is_sofa => (0.21, 0.15),
            Design::Channelled => (0.13, 0.08),
            _ => (0.16, 0.17),
        };
        let (arm, back, cushion) = (f32::min(arm, x * 0.4), f32::min(back, depth * 0.22), (depth * 0.21).min(0.2));
        let (rear, front, inner) = (back - z, depth - z, x - limb);

        // Computed with the short limb on the right; `side` mirrors it.
        let area = |[x0, z0, x1, z1]: [f32; 4]| FloorRect::new([x0 * side, z0, x1 * side, z1]);
        let mut parts = Self {
            bases: vec![area([-x, -z, x, front])],
            backs: vec![area([-x, -z, x, rear])],
            arms: vec![area([-x, -z, arm - x, front])],
            seats: Vec::new(),
            cushions: Vec::new(),
        };
        let mut seat = |from: f32, to: f32, front: f32| {
            parts.seats.push(area([from, rear, to, front]));
            parts.cushions.push((area([from, rear, to, rear + cushion]), Vec2::Y));
        };
        let end = if limbs.is_some() { inner } else { x - arm };
        let has_one_seat = !is_sofa || matches!(design, Design::SofaBed | Design::Channelled);
        let seats = if has_one_seat { 1 } else { count_parts(end + x - arm, 0.72) };
        divide_range(arm - x, end, seats).for_each(|(from, to)| seat(from, to, front));
        match item.shape.form {
            ShapeForm::Straight | ShapeForm::Round => parts.arms.push(area([x - arm, -z, x, front])),
            ShapeForm::ChaiseLeft | ShapeForm::ChaiseRight => {
                seat(inner, x - arm, z);
                parts.arms.push(area([x - arm, -z, x, z]));
            }
            ShapeForm::CornerLeft | ShapeForm::CornerRight => {
                let (rest, arm) = (x - back.min(limb * 0.3), arm.min((z - front) * 0.4));
                seat(inner, rest, front);
                let facing = Vec2::new(-side, 0.0);
                parts.cushions.push((area([rest - cushion, rear + cushion, rest, front]), facing));
                for (from, to) in divide_range(front, z - arm, count_parts(z - arm - front, 0.72)) {
                    parts.seats.push(area([inner, from, rest, to]));
                    parts.cushions.push((area([rest - cushion, from, rest, to]), facing));
                }
                parts.backs.push(area([rest, -z, x, z]));
                parts.arms.push(area([inner, z - arm, x, z]));
            }
        }
        if arm == 0.0 {
            parts.arms.clear();
        }
        if limbs.is_some() {
            parts.bases.push(area([inner, front - depth * 0.2, x, z]));
        }
        parts
    }
}

/// Whether an armchair is the design whose back curves round its seat.
pub fn is_tub_chair(item: &Item) -> bool {
    item.kind == Kind::Armchair
        && get_l_shape(item).is_none()
        && (item.shape.form == ShapeForm::Round || item.get_design() == Design::Tub)
}

/// How many doors, stacks of drawers or bays of shelves a cabinet has.
pub fn count_bays(kind: Kind, design: Design, width: f32) -> usize {
    match kind {
        _ if design == Design::Cubes => count_parts(width, 0.37),
        _ if design == Design::Sliding => count_parts(width, 0.85).max(2),
        Kind::Chest | Kind::Shelf | Kind::BedsideTable => count_parts(width, 0.75),
        _ => count_parts(width, 0.5),
    }
}

pub fn count_pillows(width: f32) -> usize {
    if width > 1.28 { 2 } else { 1 }
}

pub fn count_basins(width: f32) -> usize {
    if width > 1.15 { 2 } else { 1 }
}

/// How many folds each of a pair of open curtains has, and how far it reaches from its end of the pole.
pub fn compute_curtain_folds(width: f32) -> (usize, f32) {
    let reach = (width * 0.23).min(0.65);
    (count_parts(reach, 0.1).max(2), reach)
}

/// The radius of the corners of a table's top.
pub fn compute_corner_radius(item: &Item) -> f32 {
    let min_half_extent = item.size.width.min(item.size.depth) as f32 / 2000.0;
    match item.get_design() {
        Design::TaperedLegs => (min_half_extent * 0.25).min(0.08),
        Design::ReededPedestal => min_half_extent * 0.95,
        Design::SlabEnds => min_half_extent * 0.3,
        _ => 0.015,
    }
}

/// Each burner's x, z and radius, as fractions of the hob's half size.
pub const BURNERS: [(f32, f32, f32); 4] =
    [(-0.46, -0.46, 0.3), (0.46, -0.46, 0.38), (-0.46, 0.46, 0.38), (0.46, 0.46, 0.3)];
