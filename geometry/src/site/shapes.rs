//! The shapes of the site's records: outlines, buildings and trees.

use alcove_scene::{Home, SiteFeature, SiteKind, TreeSpecies};
use glam::{DVec2, DVec3};

use super::{Ground, Roof, find_exterior_face, roof::cover_with_roofs};
use crate::{
    Plan,
    primitives::polygon::{compute_centroid, contains_point, find_closest_on_segment, iter_edges},
};

const NEIGHBOR_OVERHANG_MM: f64 = 300.0;
/// Nearer to the equator than this, no tree loses its leaves.
const TROPIC_DEGREES: f64 = 23.44;
/// In the northern hemisphere: 15 April, 5 October and 10 November.
const SEASON_START_DAYS: [u16; 3] = [105, 278, 314];
const MIN_CROWN_RADIUS_MM: f64 = 200.0;
/// The trees of one record are up to this fraction smaller than its size.
const TREE_SIZE_VARIATION: f64 = 0.2;
const CROWN_OUTLINE_SIDES: u32 = 12;

/// The state of deciduous trees.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Season {
    Summer,
    Autumn,
    /// They are bare.
    Winter,
}

impl Season {
    pub fn from_day(day: u16, latitude: f64) -> Self {
        let day = if latitude < 0.0 { (day % 365 + 182) % 365 } else { day };
        let [summer, autumn, winter] = SEASON_START_DAYS;
        match day {
            _ if latitude.abs() < TROPIC_DEGREES || (summer..autumn).contains(&day) => Self::Summer,
            _ if (autumn..winter).contains(&day) => Self::Autumn,
            _ => Self::Winter,
        }
    }
}

/// A repeatable pseudo-random number from 0 to 1.
pub fn sample_noise(seed: u32) -> f64 {
    let mixed = (seed ^ seed >> 15).wrapping_add(0x9e37_79b9).wrapping_mul(0x85eb_ca6b);
    f64::from((mixed ^ mixed >> 13).wrapping_mul(0xc2b2_ae35) >> 8) / f64::from(1 << 24)
}

/// The rings that `feature` covers on the plan: one for a building, one for each tree, and one for each segment of
/// anything else.
pub fn list_outlines(feature: &SiteFeature) -> Vec<Vec<DVec2>> {
    let points: Vec<_> = feature.points.iter().map(|point| point.to_vec2()).collect();
    let half_width = f64::from(feature.width) / 2.0;
    match feature.kind {
        SiteKind::Building => vec![points],
        SiteKind::Trees => points.iter().map(|center| create_circle(*center, half_width)).collect(),
        _ => {
            let get_normal = |index: usize| (points[index + 1] - points[index]).normalize_or_zero().perp();
            let get_miter = |index: usize| {
                let normal = get_normal(index.saturating_sub(1));
                let miter = (normal + get_normal(index.min(points.len() - 2))).normalize_or(normal);
                miter * half_width / miter.dot(normal).max(0.5)
            };
            let to_ring = |index: usize| {
                let ([from, to], [start, end]) =
                    ([points[index - 1], points[index]], [index - 1, index].map(get_miter));
                vec![from - start, to - end, to + end, from + start]
            };
            (1..points.len()).map(to_ring).collect()
        }
    }
}

fn create_circle(center: DVec2, radius: f64) -> Vec<DVec2> {
    let step = std::f64::consts::TAU / f64::from(CROWN_OUTLINE_SIDES);
    (0..CROWN_OUTLINE_SIDES).map(|index| center + DVec2::from_angle(f64::from(index) * step) * radius).collect()
}

#[derive(Clone, Debug)]
pub struct NeighborBuilding {
    pub ring: Vec<DVec2>,
    /// The lowest ground around it.
    pub bottom: f64,
    /// The ground at its center, from which its height counts.
    pub floor: f64,
    pub eaves: f64,
    pub roofs: Vec<Roof>,
}

impl NeighborBuilding {
    pub fn new(feature: &SiteFeature, ground: &Ground) -> Self {
        let ring: Vec<_> = feature.points.iter().map(|point| point.to_vec2()).collect();
        let floor = ground.get_height(compute_centroid(&ring));
        let eaves = floor + f64::from(feature.height);
        let longest = iter_edges(&ring).map(|[from, to]| to - from).max_by(|a, b| a.length().total_cmp(&b.length()));
        let axis = longest.unwrap_or_default().normalize_or(DVec2::X);
        let roof = (feature.roof, NEIGHBOR_OVERHANG_MM, eaves);
        let roofs = cover_with_roofs(roof, axis, &ring, &|point| contains_point(&ring, point));
        Self { bottom: ground.get_height_range(&ring)[0].min(floor), floor, eaves, roofs, ring }
    }

    pub fn get_top(&self) -> f64 {
        self.roofs.iter().map(Roof::get_top).fold(self.eaves, f64::max)
    }
}

/// A pine's crown is a cone, and any other is an ellipsoid.
#[derive(Clone, Copy, Debug)]
pub struct Tree {
    pub species: TreeSpecies,
    /// The foot of its trunk.
    pub base: DVec3,
    pub crown_radius: f64,
    pub crown_bottom: f64,
    pub top: f64,
    /// Selects its branches and its shade of green.
    pub seed: u32,
}

impl Tree {
    pub fn get_crown_center(&self) -> DVec3 {
        self.base.with_z(self.crown_bottom.midpoint(self.top))
    }

    pub fn get_crown_radii(&self) -> DVec3 {
        DVec2::splat(self.crown_radius).extend((self.top - self.crown_bottom) / 2.0)
    }

    pub fn to_outline(&self) -> Vec<DVec2> {
        create_circle(self.base.truncate(), self.crown_radius)
    }
}

/// Every tree of the site. A crown is narrowed where it would reach into the home.
pub fn list_trees(home: &Home, plan: &Plan, ground: &Ground) -> Vec<Tree> {
    let faces: Vec<_> = plan.walls.iter().filter_map(|wall| Some(find_exterior_face(home, wall)?.0)).collect();
    let mut trees = Vec::new();
    for feature in home.site.values().filter(|feature| feature.kind == SiteKind::Trees) {
        let trunk_fraction = match feature.species {
            TreeSpecies::Lime | TreeSpecies::Oak | TreeSpecies::Cherry => 0.28,
            TreeSpecies::Birch => 0.24,
            TreeSpecies::Pine => 0.12,
            TreeSpecies::Cypress => 0.03,
            TreeSpecies::Shrub => -0.2,
        };
        for (index, point) in (0_u32..).zip(&feature.points) {
            let (at, seed) = (point.to_vec2(), index.wrapping_mul(7919).wrapping_add(feature.width.unsigned_abs()));
            let scale = if index == 0 { 1.0 } else { 1.0 - TREE_SIZE_VARIATION * sample_noise(seed) };
            let (base, height) = (at.extend(ground.get_height(at)), f64::from(feature.height) * scale);
            let gaps = faces.iter().map(|face| find_closest_on_segment(*face, at).distance(at));
            trees.push(Tree {
                species: feature.species,
                base,
                crown_radius: gaps.fold(f64::from(feature.width) / 2.0 * scale, f64::min).max(MIN_CROWN_RADIUS_MM),
                crown_bottom: base.z + height * trunk_fraction,
                top: base.z + height,
                seed,
            });
        }
    }
    trees
}
