//! Chairs, stools, benches and poufs.

use alcove_scene::Design;
use glam::{Affine3A, Vec2, Vec3, vec2, vec3};

use super::builder::{CORNERS, FurnitureMeshBuilder, add_curved_band};
use crate::{
    Mesh,
    mesh::{create_ellipse, create_rounded_rectangle},
};

/// The profile of a round-edged pad.
pub fn create_pad_profile(bottom: f32, top: f32, edge_radius: f32) -> [[f32; 2]; 5] {
    let edge_radius = edge_radius.min((top - bottom) * 0.42);
    [
        [-edge_radius * 0.6, bottom],
        [0.0, bottom + edge_radius * 0.7],
        [0.0, top - edge_radius * 1.2],
        [-edge_radius * 0.45, top - edge_radius * 0.35],
        [-edge_radius * 1.7, top],
    ]
}

pub fn build_chair(builder: &mut FurnitureMeshBuilder) {
    let (x, z, height, wood) = (builder.half_width, builder.half_depth, builder.height, builder.accent);
    let seat = (height * 0.58).min(0.46).max(height - 0.5);
    let outline = create_rounded_rectangle(vec2(0.0, z * 0.1), vec2(x, z * 0.9), x.min(z) * 0.5, 4);
    let mut back = Mesh::default();
    match builder.design {
        Design::CurvedBack => {
            builder.mesh.add_slab(&outline, seat - 0.062, seat - 0.036, 0.006, wood);
            builder.mesh.add_capped_sweep(
                &outline,
                &create_pad_profile(seat - 0.038, seat, 0.02).map(|[out, y]| [out - 0.008, y]),
                builder.main,
            );
            for side in [-1.0, 1.0] {
                builder.add_leg(
                    vec2(side * x * 0.88, z * 0.88),
                    vec3(side * x * 0.74, seat - 0.05, z * 0.72),
                    0.019,
                    wood,
                );
                builder.add_leg(
                    vec2(side * x * 0.84, -z * 0.94),
                    vec3(side * x * 0.74, height - 0.05, -z * 0.56),
                    0.019,
                    wood,
                );
                builder.mesh.add_rod(
                    vec3(side * x * 0.82, seat * 0.5, z * 0.8),
                    vec3(side * x * 0.81, seat * 0.5, -z * 0.82),
                    [0.009; 2],
                    wood,
                );
            }
            add_curved_band(
                &mut back,
                vec3(0.0, height - 0.055, -z * 0.2),
                vec2(x * 0.95, z * 0.72),
                2.7,
                vec2(0.011, 0.055),
                wood,
            );
        }
        Design::Upholstered => {
            builder.add_legs(vec2(x, z) * 0.88, x.min(z) * 0.26, seat - 0.05, 0.018, wood);
            builder.mesh.add_capped_sweep(&outline, &create_pad_profile(seat - 0.075, seat, 0.035), builder.main);
            let rise = (height - seat + 0.06) / 2.0;
            add_curved_band(
                &mut back,
                vec3(0.0, height - rise, -z * 0.25),
                vec2(x * 0.93, z * 0.52),
                2.5,
                vec2(0.022, rise),
                builder.main,
            );
            back.deform(&|point| point - Vec3::Z * (point.y - seat) * 0.13);
        }
        _ => {
            builder.add_legs(vec2(x, z) * 0.9, x.min(z) * 0.3, seat - 0.04, 0.018, wood);
            builder.mesh.add_capped_sweep(&outline, &create_pad_profile(seat - 0.05, seat - 0.016, 0.012), wood);
            let cushion = create_rounded_rectangle(vec2(0.0, z * 0.2), vec2(x * 0.86, z * 0.72), x.min(z) * 0.45, 4);
            builder.mesh.add_capped_sweep(
                &cushion,
                &create_pad_profile(seat - 0.018, seat + 0.006, 0.012),
                builder.main,
            );
            let (center, radii) = (vec3(0.0, height - 0.03, -z * 0.4), vec2(x * 1.05, z * 0.55));
            add_curved_band(&mut back, center, radii, 2.0, vec2(0.01, 0.03), wood);
            for spindle in -2..=3 {
                let (sin, cos) = ((spindle as f32 - 0.5) * 0.34).sin_cos();
                let foot = vec3(sin * x * 0.88, seat - 0.03, -z * (0.3 + cos * 0.4));
                back.add_tube(&[foot, center + vec3(sin * radii.x, 0.0, -cos * radii.y)], 0.007, wood);
            }
        }
    }
    builder.mesh.append(&back, Affine3A::IDENTITY);
    builder.scale_to_fit();
}

pub fn build_stool(builder: &mut FurnitureMeshBuilder) {
    let (half, height, wood) = (vec2(builder.half_width, builder.half_depth), builder.height, builder.accent);
    let round = builder.is_round || builder.design == Design::Round;
    let outline = if round { create_ellipse(Vec2::ZERO, half, 28) } else { builder.create_outline(0.05) };
    builder.mesh.add_capped_sweep(
        &outline,
        &[[-0.025, height - 0.075], [-0.006, height - 0.055], [-0.006, height - 0.045]],
        wood,
    );
    builder.mesh.add_capped_sweep(&outline, &create_pad_profile(height - 0.048, height, 0.024), builder.main);
    let (feet, splay) = (half * if round { 0.66 } else { 0.88 }, half.min_element() * 0.2);
    builder.add_legs(feet, splay, height - 0.07, 0.019, wood);
    let rung = CORNERS.map(|(x, z)| vec3(x * (feet.x - splay * 0.38), height * 0.34, z * (feet.y - splay * 0.38)));
    for corner in 0..4 {
        builder.mesh.add_tube(&[rung[corner], rung[(corner + 1) % 4]], 0.009, wood);
    }
}

pub fn build_bench(builder: &mut FurnitureMeshBuilder) {
    let (x, z, frame) = (builder.half_width, builder.half_depth, builder.height.min(0.5) - 0.07);
    builder.add_legs(vec2(x - 0.05, z - 0.03), 0.03, frame - 0.03, 0.023, builder.accent);
    builder.add_board([0.006 - x, frame - 0.04, 0.006 - z], [x - 0.006, frame, z - 0.006], builder.accent);
    builder.mesh.add_cushion(vec3(-x, frame - 0.012, -z), vec3(x, frame + 0.07, z), 0.025, 0.012, builder.main);
    if builder.height > 0.5 {
        builder.add_board([-x, builder.height - 0.06, -z], [x, builder.height, 0.028 - z], builder.accent);
        for (from, to) in super::layout::divide_range(-x, x, super::count_parts(x, 0.06)) {
            let foot = vec3(from.midpoint(to), frame, 0.015 - z);
            builder.mesh.add_tube(&[foot, foot.with_y(builder.height - 0.03)], 0.008, builder.accent);
        }
    }
}

pub fn build_pouf(builder: &mut FurnitureMeshBuilder) {
    let (min_half_extent, height) = (builder.half_width.min(builder.half_depth), builder.height);
    builder.is_round |=
        builder.design == Design::Round && (builder.half_width - builder.half_depth).abs() < min_half_extent * 0.2;
    let outline = builder.create_outline(min_half_extent * 0.45);
    let (edge_radius, seam) = ((min_half_extent * 0.2).min(height * 0.14), height * 0.66);
    builder.mesh.add_capped_sweep(&outline, &[[-edge_radius, 0.0], [-edge_radius, 0.025]], builder.accent);
    let curve = [(1.0, 0.0), (0.5, 0.13), (0.13, 0.5), (0.0, 1.0)];
    let lower = curve.map(|(inset, rise)| [-edge_radius * inset, 0.02 + edge_radius * rise]);
    builder.mesh.add_capped_sweep(
        &outline,
        &[&lower[..], &[[0.0, seam - 0.012], [-0.01, seam]]].concat(),
        builder.main,
    );
    let mut upper = curve.map(|(inset, drop)| [-edge_radius * inset * 1.5, height - edge_radius * drop]);
    upper.reverse();
    builder.mesh.add_capped_sweep(
        &outline,
        &[&[[-0.01, seam], [0.0, seam + 0.012]], &upper[..]].concat(),
        builder.main,
    );
}
