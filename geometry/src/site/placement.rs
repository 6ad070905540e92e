//! Turns a side, a distance and sizes into the points of a feature.

use alcove_scene::{Point, RoofShape, SiteFeature, SiteKind, TreeSpecies, round_to_mm};
use glam::DVec2;

use super::{SiteFrame, sample_noise};
use crate::primitives::polygon::{Bounds, compute_signed_area, contains_point};

pub const DEFAULT_HEDGE_SIZE_MM: [f64; 2] = [1600.0, 700.0];
pub const DEFAULT_FENCE_SIZE_MM: [f64; 2] = [1200.0, 60.0];
pub const DEFAULT_STREET_WIDTH_MM: f64 = 10_000.0;
/// Long enough to leave the view at both ends.
pub const STREET_LENGTH_MM: f64 = 200_000.0;
/// Bounds the search for free positions in a thin polygon.
const MAX_SCATTER_ATTEMPTS: u32 = 200_000;

/// The height and the crown's width of a grown tree.
pub fn get_default_tree_size(species: TreeSpecies) -> [f64; 2] {
    match species {
        TreeSpecies::Lime => [10_000.0, 6000.0],
        TreeSpecies::Oak => [13_000.0, 10_000.0],
        TreeSpecies::Birch => [9000.0, 3800.0],
        TreeSpecies::Cherry => [4400.0, 3800.0],
        TreeSpecies::Pine => [11_000.0, 4400.0],
        TreeSpecies::Cypress => [6500.0, 1500.0],
        TreeSpecies::Shrub => [1100.0, 1400.0],
    }
}

pub fn create_feature(kind: SiteKind, points: &[DVec2], [height, width]: [f64; 2]) -> SiteFeature {
    let points = points.iter().map(|point| Point::from(*point)).collect();
    SiteFeature { kind, points, height: round_to_mm(height), width: round_to_mm(width), ..Default::default() }
}

pub fn create_building(ring: &[DVec2], height: f64, roof: RoofShape) -> SiteFeature {
    SiteFeature { roof, ..create_feature(SiteKind::Building, ring, [height, 0.0]) }
}

pub fn create_trees(trunks: &[DVec2], species: TreeSpecies, size: [f64; 2]) -> SiteFeature {
    SiteFeature { species, ..create_feature(SiteKind::Trees, trunks, size) }
}

/// The rectangle of `size` whose near side is `distance` outside the side at +y of `frame`, centered at `offset`.
pub fn place_rectangle(frame: &SiteFrame, offset: f64, distance: f64, size: DVec2) -> [DVec2; 4] {
    [(-0.5, 0.0), (0.5, 0.0), (0.5, 1.0), (-0.5, 1.0)]
        .map(|(x, y)| frame.get_point_outside(offset + x * size.x, distance + y * size.y))
}

/// The line of `length` that is parallel to the side at +y of `frame`.
pub fn place_line(frame: &SiteFrame, offset: f64, distance: f64, length: f64) -> [DVec2; 2] {
    [-0.5, 0.5].map(|x| frame.get_point_outside(offset + x * length, distance))
}

/// `count` points from one end of `line` to the other, or its middle.
pub fn distribute_along([from, to]: [DVec2; 2], count: u32) -> Vec<DVec2> {
    let get_fraction = |index| if count == 1 { 0.5 } else { f64::from(index) / f64::from(count - 1) };
    (0..count).map(|index| from.lerp(to, get_fraction(index))).collect()
}

/// Up to `count` irregular points inside `ring` that keep apart.
pub fn scatter_within(ring: &[DVec2], count: u32) -> Vec<DVec2> {
    let bounds = Bounds::from_points(ring.iter().copied());
    let mut min_gap = (compute_signed_area(ring).abs() / f64::from(count.max(1))).sqrt() * 0.8;
    let mut points: Vec<DVec2> = Vec::new();
    for attempt in 0..MAX_SCATTER_ATTEMPTS {
        if points.len() >= count as usize {
            break;
        }
        let point =
            bounds.min + bounds.get_size() * DVec2::new(sample_noise(attempt * 2), sample_noise(attempt * 2 + 1));
        if contains_point(ring, point) {
            match points.iter().all(|other| other.distance(point) >= min_gap) {
                true => points.push(point),
                false => min_gap *= 1.0 - 0.05 / f64::from(count),
            }
        }
    }
    points
}
