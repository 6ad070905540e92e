//! Pot plants.

use std::f32::consts::PI;

use alcove_scene::{Design, Material, SurfaceFinish};
use glam::{Vec3, vec3};

use super::builder::{FurnitureMeshBuilder, hash_to_unit_interval};
use crate::{
    Mesh,
    color::{darken, lighten},
};

/// Angle between successive leaves, in radians.
const GOLDEN_ANGLE: f32 = 2.399_963;
const SOIL: SurfaceFinish = SurfaceFinish::new(Material::Concrete, 0x43352a);
const BARK: SurfaceFinish = SurfaceFinish::new(Material::Wood, 0x76604a);

fn compute_leaf_direction(index: usize) -> Vec3 {
    let (sin, cos) = (index as f32 * GOLDEN_ANGLE).sin_cos();
    vec3(cos, 0.0, sin)
}

fn vary_shade(green: SurfaceFinish, seed: usize) -> SurfaceFinish {
    [green, lighten(green, 0.12), darken(green, 0.18)][seed % 3]
}

/// A leaf from its stalk along `reach`, folded along its rib and drooping at its tip.
fn add_leaf(mesh: &mut Mesh, stalk: Vec3, reach: Vec3, breadth: f32, grid: [usize; 2], finish: SurfaceFinish) {
    let (length, across) = (reach.length(), Vec3::Y.cross(reach).normalize_or(Vec3::X));
    let up = reach.cross(across).normalize_or(Vec3::Y);
    let point = |u: f32, v: f32| {
        let along = u + 0.1 * -(u * 2.0 * PI).sin();
        let out = (v * 2.0 - 1.0) * breadth * length * (along * PI).sin().max(0.0).powf(0.62);
        stalk + reach * along + across * out + up * (out.abs() * 0.3 - along * along * length * 0.24)
    };
    mesh.add_two_sided_surface(grid, &point, finish);
}

/// An arching stem from `foot` with a pair of leaflets at each of `pair_count` nodes.
fn add_frond(mesh: &mut Mesh, foot: Vec3, reach: Vec3, leaflet_length: f32, pair_count: usize, green: SurfaceFinish) {
    let point = |along: f32| foot + reach * vec3(along * along, along * (2.0 - 1.15 * along), along * along);
    let across = Vec3::Y.cross(reach).normalize_or(Vec3::X);
    mesh.add_tube(&[0.0, 0.35, 0.7, 1.0].map(point), leaflet_length * 0.02, green);
    for node in 1..=pair_count {
        let along = 0.4 + 0.6 * node as f32 / pair_count as f32;
        let ahead = (point(along + 0.01) - point(along)).normalize_or(Vec3::Y);
        for side in [-1.0, 1.0] {
            let leaflet = (across * side + ahead * along) * leaflet_length * (1.25 - 0.7 * along);
            add_leaf(mesh, point(along), leaflet, 0.13, [2, 1], vary_shade(green, node));
        }
    }
}

/// A long planter of grasses.
fn build_trough(builder: &mut FurnitureMeshBuilder) {
    let (Vec3 { x, y: height, z }, mut grass) = (builder.get_extent(), Mesh::default());
    let rim = (height * 0.45).min(0.4);
    builder.mesh.add_beveled_box(vec3(-x, 0.0, -z) * 0.9, vec3(x * 0.9, rim, z * 0.9), 0.012, builder.accent);
    builder.mesh.add_cuboid(vec3(-x, 0.0, -z) * 0.8 + Vec3::Y * 0.01, vec3(x * 0.84, rim + 0.002, z * 0.8), SOIL);
    for index in 0..150 {
        let foot = vec3(x * 0.8 * (index as f32 / 75.0 - 1.0), rim, 0.0);
        let rise = (height - rim) * (0.5 + 0.5 * hash_to_unit_interval(index));
        let reach = compute_leaf_direction(index) * z * hash_to_unit_interval(index + 200) + Vec3::Y * rise;
        add_leaf(&mut grass, foot, reach, 0.035, [3, 1], vary_shade(lighten(builder.main, 0.1), index));
    }
    builder.append_scaled_to_fit(grass);
}

pub fn build_plant(builder: &mut FurnitureMeshBuilder) {
    if builder.design == Design::Outdoor {
        return build_trough(builder);
    }
    let (height, spread) = (builder.height, builder.half_width.min(builder.half_depth));
    let radius = (spread * 0.56).min(height * 0.24).min(0.24);
    let rim = (radius * 1.9).min(height * 0.36);
    let pot = [(0.0, 0.0), (0.66, 0.0), (0.72, 0.03), (0.94, 0.5), (1.0, 0.96), (0.97, 1.0), (0.9, 0.98), (0.88, 0.86)];
    builder.mesh.add_lathe(Vec3::ZERO, &pot.map(|(out, up)| [out * radius, up * rim]), 20, builder.accent);
    builder.mesh.add_lathe(Vec3::ZERO, &[[radius * 0.9, rim * 0.88], [0.0, rim * 0.9]], 12, SOIL);

    let (mut crown, soil, rise) = (Mesh::default(), Vec3::Y * rim * 0.88, height - rim);
    let trunk = |fraction: f32| {
        soil + vec3((fraction * 4.0).sin() * 0.06 * spread, rise * fraction, (fraction * 3.0).sin() * 0.04 * spread)
    };
    let bark = (rise * 0.013).min(0.02);
    match builder.design {
        Design::SnakePlant => {
            for index in 0..18 {
                let (fraction, out) = (index as f32 / 17.0, compute_leaf_direction(index));
                let reach = out * spread * (0.7 - 0.5 * fraction) + Vec3::Y * rise * (0.5 + 0.5 * fraction);
                let foot = soil + out * radius * 0.6 * (1.0 - fraction) - Vec3::Y * rim * 0.3;
                add_leaf(&mut crown, foot, reach, 0.06, [6, 2], vary_shade(darken(builder.main, 0.1), index));
            }
        }
        Design::Palm | Design::Fern => {
            let (count, length) = if builder.design == Design::Palm { (11, 0.5) } else { (17, 0.24) };
            for index in 0..count {
                let fraction = index as f32 / count as f32;
                let reach = compute_leaf_direction(index) * spread * (1.0 - 0.7 * fraction * fraction)
                    + Vec3::Y * rise * (length * 0.9 + (1.0 - length * 0.9) * fraction);
                add_frond(&mut crown, soil, reach, spread * length * 1.35, 150 / count, lighten(builder.main, 0.06));
            }
        }
        Design::Cactus => {
            for (index, length) in [1.0, 0.72, 0.55, 0.38].into_iter().enumerate() {
                let (out, girth) = (compute_leaf_direction(index), (spread * 0.22).min(rise * 0.1));
                let tip = soil + out * spread * 0.7 + Vec3::Y * rise * length;
                let point = |u: f32, v: f32| {
                    let (along, (sin, cos)) = ((u * PI / 2.0).sin(), (v * 2.0 * PI).sin_cos());
                    let reach = girth * (1.0 - along.powi(16)).max(0.0).sqrt() * (1.0 + 0.16 * (v * 16.0 * PI).cos());
                    (soil + out * radius * 0.4).lerp(tip, along) + vec3(cos, 0.0, sin) * reach
                };
                crown.add_surface([8, 32], &point, vary_shade(builder.main, index));
            }
        }
        Design::Fig | Design::RubberPlant => {
            let (green, breadth) = match builder.design {
                Design::Fig => (builder.main, 0.31),
                _ => (darken(builder.main, 0.4), 0.22),
            };
            crown.add_tube(&[0.0, 0.25, 0.5, 0.7, 0.86].map(trunk), bark, BARK);
            for index in 0..26 {
                let fraction = index as f32 / 25.0;
                let (stalk, lift) = (
                    trunk(0.22 + 0.64 * fraction),
                    0.55 + 0.9 * fraction * fraction + 0.5 * hash_to_unit_interval(index),
                );
                let reach = (compute_leaf_direction(index) + Vec3::Y * lift).normalize()
                    * spread
                    * (1.0 + 0.35 * hash_to_unit_interval(index + 40));
                add_leaf(&mut crown, stalk, reach, breadth, [6, 2], vary_shade(green, index));
            }
        }
        Design::BirdOfParadise => {
            for index in 0..15 {
                let (fraction, out) = (index as f32 / 14.0, compute_leaf_direction(index));
                let blade = (rise * 0.42).min(spread * 1.6);
                let end =
                    soil + out * spread * (0.42 - 0.28 * fraction) + Vec3::Y * (rise - blade) * (0.35 + 0.7 * fraction);
                let foot = soil + out * radius * 0.2;
                crown.add_tube(
                    &[foot, foot.lerp(end, 0.55) - out * spread * 0.07, end],
                    bark * 0.42,
                    lighten(builder.main, 0.1),
                );
                let reach = (out * (0.55 - 0.42 * fraction) + Vec3::Y).normalize() * blade;
                add_leaf(&mut crown, end, reach, 0.19, [6, 2], vary_shade(builder.main, index));
            }
        }
        _ => {
            crown.add_tube(&[0.0, 0.25, 0.5, 0.75].map(trunk), bark, BARK);
            for index in 0..18 {
                let fraction = index as f32 / 17.0;
                let from = trunk(0.33 + 0.42 * fraction);
                let to = from
                    + compute_leaf_direction(index) * spread * (0.85 - 0.6 * fraction * fraction)
                    + Vec3::Y * rise * 0.2;
                add_twig(&mut crown, [from, to], spread * 0.34, 16, lighten(builder.main, 0.14));
            }
        }
    }
    builder.append_scaled_to_fit(crown);
}

fn add_twig(mesh: &mut Mesh, [from, to]: [Vec3; 2], leaf_length: f32, leaves: usize, green: SurfaceFinish) {
    mesh.add_tube(&[from, to], leaf_length * 0.035, BARK);
    let along = (to - from).normalize_or(Vec3::Y);
    for index in 0..leaves {
        let seed = index + (to.x.abs() * 900.0) as usize;
        let reach = (compute_leaf_direction(seed) + along * 0.6 + Vec3::Y * (hash_to_unit_interval(seed) - 0.2))
            .normalize_or(Vec3::Y)
            * leaf_length;
        add_leaf(
            mesh,
            from.lerp(to, 0.3 + 0.7 * (index + 1) as f32 / leaves as f32),
            reach,
            0.2,
            [2, 1],
            vary_shade(green, seed),
        );
    }
}

/// A few leafy stems for a vase.
pub fn add_sprig(mesh: &mut Mesh, mouth: Vec3, length: f32) {
    for index in 0..4 {
        let tip = mouth + (compute_leaf_direction(index) * 0.36 + Vec3::Y * (0.7 + 0.1 * index as f32)) * length;
        add_twig(mesh, [mouth, tip], length * 0.27, 7, SurfaceFinish::new(Material::Leaf, 0x6f8a5e));
    }
}
