//! Trees: a trunk, and boughs that each end in a mass of leaves, or in winter in twigs.

use std::f32::consts::TAU;

use alcove_geometry::site::{Season, Tree};
use alcove_scene::{Material, SurfaceFinish, TreeSpecies};
use glam::{Vec2, Vec3, Vec3Swizzles};

use super::{
    Silhouette, SitePart, SitePartRole,
    foliage::{LeafBudget, NoiseSequence, get_foliage_finish},
};
use crate::{Mesh, mesh::plan_to_mesh_position};

const BARK: SurfaceFinish = SurfaceFinish::new(Material::Concrete, 0x77685a);
const BIRCH_BARK: SurfaceFinish = SurfaceFinish::new(Material::Concrete, 0xdcd8cd);
/// Spreads successive boughs evenly around the trunk.
const GOLDEN_ANGLE: f32 = 2.399_963;
/// The boughs of a tree with single leaves, and of one without.
const BOUGH_COUNTS: [u32; 2] = [14, 4];
const PINE_TIER_COUNTS: [u32; 2] = [9, 4];

/// The darkest and the lightest color of the leaves.
fn get_leaf_colors(species: TreeSpecies, season: Season) -> [u32; 2] {
    match (species, season == Season::Autumn) {
        (TreeSpecies::Pine, _) => [0x3f5c45, 0x6a8a62],
        (TreeSpecies::Cypress, _) => [0x415f42, 0x6f8f5c],
        (TreeSpecies::Shrub, _) => [0x55774a, 0x93b06c],
        (TreeSpecies::Birch | TreeSpecies::Lime, true) => [0xa8873a, 0xe3c25c],
        (_, true) => [0x9c5a33, 0xd79a4c],
        (TreeSpecies::Birch, _) => [0x6f9450, 0xb7cc7c],
        (TreeSpecies::Oak, _) => [0x4c6e3e, 0x8aa860],
        _ => [0x5a8246, 0xa3c06e],
    }
}

struct TreeBuilder {
    mesh: Mesh,
    noise: NoiseSequence,
    base: Vec3,
    center: Vec3,
    radii: Vec3,
    trunk_radius: f32,
    colors: [u32; 2],
    leaf_count: u32,
    leaf_size: f32,
}

impl TreeBuilder {
    fn add_broadleaf_crown(&mut self, is_bare: bool, has_trunk: bool) {
        let is_near = self.leaf_count > 0;
        let (count, fraction) =
            if is_near { (BOUGH_COUNTS[0], 0.42) } else { (BOUGH_COUNTS[1] * (1 + u32::from(is_bare)), 0.62) };
        let phase = self.noise.sample_fraction() * TAU;
        if !is_bare && is_near {
            self.mesh.add_foliage_mass(
                self.center,
                self.radii * 0.66,
                6,
                get_foliage_finish(self.colors, 0.0),
                &mut self.noise,
            );
        }
        for index in 0..count {
            let y = 1.0 - (index as f32 + 0.3) / count as f32 * 1.85;
            let direction =
                (Vec2::from_angle(phase + index as f32 * GOLDEN_ANGLE) * (1.0 - y * y).sqrt()).extend(y).xzy();
            let size = fraction * (0.85 + 0.3 * self.noise.sample_fraction());
            let (center, radii) = (self.center + direction * self.radii * (1.0 - size), self.radii * size);
            let fork = self.center + Vec3::Y * self.radii.y * (0.5 * y - 0.5);
            if has_trunk && (is_bare || is_near && y < 0.0) {
                self.mesh.add_branch([fork, center], [self.trunk_radius * 0.38, self.trunk_radius * 0.14], 3, BARK);
            }
            match is_bare {
                true => {
                    self.add_twigs([fork, center], radii, if is_near { self.leaf_count / count / 5 + 3 } else { 2 })
                }
                false => self.add_leaves(center, radii, 0.45 + 0.3 * y, self.leaf_count / count),
            }
        }
    }

    fn add_leaves(&mut self, center: Vec3, radii: Vec3, lightness: f32, count: u32) {
        let lightness = lightness + 0.3 * (self.noise.sample_fraction() - 0.5);
        let (scale, shade) = if count > 0 { (0.72, lightness - 0.25) } else { (1.0, lightness) };
        self.mesh.add_foliage_mass(center, radii * scale, 6, get_foliage_finish(self.colors, shade), &mut self.noise);
        let outward = ((center - self.center) / self.radii).normalize_or_zero();
        for _ in 0..count {
            let direction = (self.noise.sample_direction() + outward * 0.45).normalize_or(Vec3::Y);
            let position = center + direction * radii * (0.75 + 0.35 * self.noise.sample_fraction());
            let finish = get_foliage_finish(
                self.colors,
                lightness + 0.2 * direction.y + 0.5 * (self.noise.sample_fraction() - 0.35),
            );
            let normal = (direction + outward * 0.6 + Vec3::Y * 0.25).normalize_or(Vec3::Y);
            self.mesh.add_leaf(position, normal, self.leaf_size, finish, &mut self.noise);
        }
    }

    fn add_twigs(&mut self, [fork, center]: [Vec3; 2], radii: Vec3, count: u32) {
        let mut starts = vec![center, fork.lerp(center, 0.7), fork.lerp(center, 0.45)];
        let growth = (center - fork).normalize_or_zero() * 0.7 + Vec3::Y * 0.35;
        for index in 0..count as usize {
            let (start, generation) = (starts[index / 2], (index as f32 / 3.0 + 1.0).powf(-0.4));
            let end = start + (self.noise.sample_direction() + growth).normalize_or_zero() * radii * generation;
            let radius = (self.trunk_radius * 0.13 * generation).max(self.leaf_size * 0.03);
            self.mesh.add_branch([start, end], [radius, radius * 0.45], 3, BARK);
            starts.push(start.lerp(end, 0.5 + 0.5 * self.noise.sample_fraction()));
        }
    }

    fn add_pine_crown(&mut self) {
        let count = PINE_TIER_COUNTS[usize::from(self.leaf_count == 0)];
        let (foot, height) = (self.center - Vec3::Y * self.radii.y, 2.0 * self.radii.y);
        for tier in 0..count {
            let (from, to) = (tier as f32 / count as f32, ((tier as f32 + 2.2) / count as f32).min(1.0));
            let (ends, radius) = ([from, to].map(|at| foot + Vec3::Y * height * at), self.radii.x * (1.0 - from));
            self.mesh.add_branch(ends, [radius * 0.92, 0.0], 8, get_foliage_finish(self.colors, 0.1 + 0.4 * from));
            self.mesh.add_branch(
                [ends[0] - Vec3::Y * 0.1 * radius, ends[0]],
                [0.0, radius * 0.92],
                8,
                get_foliage_finish(self.colors, 0.0),
            );
            for _ in 0..(self.leaf_count as f32 * 2.0 * (1.0 - from) / count as f32) as u32 {
                let outward = Vec2::from_angle(self.noise.sample_fraction() * TAU).extend(0.0).xzy();
                let fraction = self.noise.sample_fraction().powi(2) * 0.5;
                let position = (ends[0] + outward * radius).lerp(ends[1], fraction);
                let finish = get_foliage_finish(self.colors, 0.2 + 0.8 * self.noise.sample_fraction());
                self.mesh.add_leaf(
                    position,
                    (outward + Vec3::Y * 0.7).normalize(),
                    self.leaf_size,
                    finish,
                    &mut self.noise,
                );
            }
        }
    }
}

pub(super) fn build_tree(tree: &Tree, season: Season, distance_mm: f64, budget: &mut LeafBudget) -> SitePart {
    let (center, radii) = (tree.get_crown_center(), tree.get_crown_radii().as_vec3().xzy() / 1000.0);
    let area_m2 = 2.0 * TAU * radii.x * radii.x.midpoint(radii.y);
    let (leaf_count, leaf_size) = budget.take_leaves(area_m2, distance_mm);
    let is_birch = tree.species == TreeSpecies::Birch;
    let mut builder = TreeBuilder {
        mesh: Mesh::default(),
        noise: NoiseSequence(tree.seed),
        base: plan_to_mesh_position(tree.base.truncate(), tree.base.z),
        center: plan_to_mesh_position(center.truncate(), center.z),
        radii,
        trunk_radius: (tree.top - tree.base.z) as f32 / 1000.0 * if is_birch { 0.012 } else { 0.02 },
        colors: get_leaf_colors(tree.species, if tree.species.is_deciduous() { season } else { Season::Summer }),
        leaf_count,
        leaf_size: leaf_size.min(radii.x * 0.3),
    };
    let has_trunk = tree.species != TreeSpecies::Shrub;
    if has_trunk {
        let ends = [builder.base - Vec3::Y * 0.4, builder.center + Vec3::Y * radii.y * 0.1];
        let (radius, side_count) = (builder.trunk_radius, if budget.is_detailed { 10 } else { 5 });
        builder.mesh.add_branch(ends, [radius, radius * 0.4], side_count, if is_birch { BIRCH_BARK } else { BARK });
    }
    match tree.species {
        TreeSpecies::Pine => builder.add_pine_crown(),
        TreeSpecies::Cypress | TreeSpecies::Shrub => {
            let scale = if leaf_count > 0 { 1.08 } else { 1.0 };
            builder.add_leaves(builder.center, radii * scale, 0.5, leaf_count)
        }
        _ => builder.add_broadleaf_crown(season == Season::Winter, has_trunk),
    }
    let silhouette = Silhouette::new(&tree.to_outline(), tree.base, tree.top, true);
    SitePart { name: "Trees", role: SitePartRole::Standing(silhouette), mesh: builder.mesh }
}
