//! Masses of leaves, in mesh coordinates.

use std::f32::consts::{PI, TAU};

use alcove_geometry::site::sample_noise;
use alcove_scene::{Color, Material, SurfaceFinish};
use glam::{Vec2, Vec3, Vec3Swizzles};

use crate::{Mesh, Vertex, color::mix_colors};

const SHADE_COUNT: f32 = 5.0;

/// A repeatable sequence of random numbers.
pub(super) struct NoiseSequence(pub u32);

impl NoiseSequence {
    /// From 0 to 1.
    pub fn sample_fraction(&mut self) -> f32 {
        self.0 = self.0.wrapping_mul(747_796_405).wrapping_add(2_891_336_453);
        sample_noise(self.0) as f32
    }

    pub fn sample_direction(&mut self) -> Vec3 {
        let y = self.sample_fraction() * 2.0 - 1.0;
        (Vec2::from_angle(self.sample_fraction() * TAU) * (1.0 - y * y).sqrt()).extend(y).xzy()
    }
}

/// The single leaves that a site may still have. The plants nearest to the home take them first.
pub(super) struct LeafBudget {
    remaining: f32,
    max_per_plant: f32,
    /// The length of a leaf beside the home, and its growth with each meter of distance.
    leaf_size_m: [f32; 2],
    pub is_detailed: bool,
}

impl LeafBudget {
    pub fn new(is_detailed: bool, fraction: f32) -> Self {
        let (total, max_per_plant, leaf_size_m) =
            if is_detailed { (170_000.0, 9000.0, [0.11, 0.008]) } else { (12_000.0, 900.0, [0.2, 0.016]) };
        Self { remaining: total * fraction, max_per_plant, leaf_size_m, is_detailed }
    }

    /// The number and the length of the leaves for a surface of `area_m2`. There are none once the budget is spent.
    pub fn take_leaves(&mut self, area_m2: f32, distance_mm: f64) -> (u32, f32) {
        const COVERAGE: f32 = 2.4;
        let size = self.leaf_size_m[0] + self.leaf_size_m[1] * distance_mm as f32 / 1000.0;
        let count = (area_m2 * COVERAGE / (size * size)).min(self.max_per_plant);
        if count > self.remaining {
            return (0, size);
        }
        self.remaining -= count;
        (count as u32, (area_m2 * COVERAGE / count.max(1.0)).sqrt().min(size * 1.6))
    }
}

/// One of a few shades from `colors[0]` to `colors[1]`. An export has a material for each.
pub(super) fn get_foliage_finish(colors: [u32; 2], lightness: f32) -> SurfaceFinish {
    let step = (lightness.clamp(0.0, 1.0) * (SHADE_COUNT - 1.0)).round() / (SHADE_COUNT - 1.0);
    SurfaceFinish { material: Material::Grass, color: mix_colors(Color(colors[0]), Color(colors[1]), step) }
}

impl Mesh {
    /// Adds a leaf at `center` that faces roughly along `outward`, and is shaded as if it did so exactly.
    pub(super) fn add_leaf(
        &mut self,
        center: Vec3,
        outward: Vec3,
        size: f32,
        finish: SurfaceFinish,
        noise: &mut NoiseSequence,
    ) {
        let facing = (outward + noise.sample_direction() * 0.95).normalize_or(outward);
        let along = facing.cross(noise.sample_direction()).normalize_or(facing.any_orthonormal_vector()) * size * 0.6;
        let (across, normal, first) =
            (facing.cross(along) * 0.62, outward.lerp(facing, 0.35).normalize(), self.vertices.len() as u32);
        for position in [center - along, center - across - along * 0.15, center + along, center + across - along * 0.15]
        {
            self.vertices.push(Vertex { position, normal, uv: position.xz(), finish });
        }
        self.indices.extend([0, 1, 2, 0, 2, 3].map(|index| first + index));
    }

    /// Adds an uneven ellipsoid with `side_count` meridians.
    pub(super) fn add_foliage_mass(
        &mut self,
        center: Vec3,
        radii: Vec3,
        side_count: u32,
        finish: SurfaceFinish,
        noise: &mut NoiseSequence,
    ) {
        let (first, ring_count, phase) = (self.vertices.len() as u32, side_count / 2, noise.sample_fraction());
        let mut add_vertex = |direction: Vec3| {
            let position = center + direction * radii * (0.9 + 0.2 * noise.sample_fraction());
            let uv = position.xz() + position.y * Vec2::new(0.7, -0.7);
            self.vertices.push(Vertex { position, normal: (direction / radii).normalize(), uv, finish });
        };
        [Vec3::Y, Vec3::NEG_Y].into_iter().for_each(&mut add_vertex);
        for (ring, side) in (0..ring_count).flat_map(|ring| (0..side_count).map(move |side| (ring, side))) {
            let (radius, y) = (PI * (ring + 1) as f32 / (ring_count + 1) as f32).sin_cos();
            let angle = TAU * (side as f32 + phase + ring as f32 / 2.0) / side_count as f32;
            add_vertex((Vec2::from_angle(angle) * radius).extend(y).xzy());
        }
        let get_index = |ring: u32, side: u32| first + 2 + ring * side_count + side % side_count;
        for side in 0..side_count {
            self.indices.extend([first, get_index(0, side + 1), get_index(0, side)]);
            self.indices.extend([first + 1, get_index(ring_count - 1, side), get_index(ring_count - 1, side + 1)]);
            for ring in 1..ring_count {
                let [a, b] = [side, side + 1].map(|side| get_index(ring - 1, side));
                let [c, d] = [side, side + 1].map(|side| get_index(ring, side));
                self.indices.extend([a, b, c, c, b, d]);
            }
        }
    }

    /// Adds a tapering branch with open ends.
    pub(super) fn add_branch(&mut self, ends: [Vec3; 2], radii: [f32; 2], side_count: u32, finish: SurfaceFinish) {
        let (u, v) = (ends[1] - ends[0]).normalize_or(Vec3::Y).any_orthonormal_pair();
        let first = self.vertices.len() as u32;
        for side in 0..side_count {
            let (sine, cosine) = (TAU * side as f32 / side_count as f32).sin_cos();
            let normal = u * cosine + v * sine;
            for (end, radius) in ends.into_iter().zip(radii) {
                self.vertices.push(Vertex {
                    position: end + normal * radius,
                    normal,
                    uv: Vec2::new(end.y, side as f32 * radius),
                    finish,
                });
            }
            let [here, next] = [side, (side + 1) % side_count].map(|side| first + side * 2);
            self.indices.extend([here, next, here + 1, here + 1, next, next + 1]);
        }
    }
}
