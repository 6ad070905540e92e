//! Frames, mirrors and televisions.

use std::f32::consts::FRAC_PI_2;

use alcove_scene::{Design, SurfaceFinish};
use glam::{Affine3A, Quat, Vec2, Vec3, vec2, vec3};

use super::builder::{BLACK_GLASS, CORNERS, FurnitureMeshBuilder};
use crate::{
    Mesh,
    mesh::{create_ellipse, create_rounded_rectangle},
};

/// Builds a frame lying face up, with its top toward -z. Returns the mesh and the height of its face.
pub fn build_frame(builder: &FurnitureMeshBuilder, radius: f32, width: f32, face: SurfaceFinish) -> (Mesh, f32) {
    let (half, depth) = (vec2(builder.half_width, builder.height / 2.0), 2.0 * builder.half_depth);
    let outline = match radius {
        _ if builder.is_round => create_ellipse(Vec2::ZERO, half, 40),
        0.0 => CORNERS.map(|sign| half * Vec2::from(sign)).into(),
        _ if builder.design == Design::Arched => {
            let mut outline = create_rounded_rectangle(Vec2::ZERO, half, radius, 8).split_off(18);
            outline.extend([half, vec2(-half.x, half.y)]);
            outline
        }
        _ => create_rounded_rectangle(Vec2::ZERO, half, radius, 8),
    };
    let (mut mesh, level) = (Mesh::default(), depth * 0.55);
    mesh.add_horizontal_face(&outline, &[], 0.0, false, builder.accent);
    let profile = [
        [0.0, 0.0],
        [0.0, depth * 0.9],
        [-0.002, depth],
        [0.002 - width, depth],
        [-width, depth * 0.9],
        [-width, level],
    ];
    let inner = mesh.add_sweep(&outline, &profile, builder.accent);
    mesh.add_horizontal_face(&inner, &[], level, true, face);
    (mesh, level)
}

pub fn append_mesh_upright(builder: &mut FurnitureMeshBuilder, lying: &Mesh) {
    let upright = Affine3A::from_rotation_translation(
        Quat::from_rotation_x(FRAC_PI_2),
        vec3(0.0, builder.height / 2.0, -builder.half_depth),
    );
    builder.mesh.append(lying, upright);
}

pub fn build_mirror(builder: &mut FurnitureMeshBuilder) {
    let radius =
        if builder.design != Design::Rectangle { builder.half_width.min(builder.height / 2.0) * 0.98 } else { 0.04 };
    let (mesh, _) = build_frame(builder, radius, 0.016, builder.main);
    append_mesh_upright(builder, &mesh);
}

pub fn build_television(builder: &mut FurnitureMeshBuilder) {
    let (x, z, height) = (builder.half_width, builder.half_depth, builder.height);
    let on_feet = z > 0.045;
    let (low, half) = if on_feet { (height * 0.08, 0.014) } else { (0.0, z) };
    builder.add_board([-x, low, -half], [x, height, half - 0.001], builder.main);
    builder.mesh.add_cuboid(vec3(0.01 - x, low + 0.013, 0.0), vec3(x - 0.01, height - 0.01, half), BLACK_GLASS);
    if on_feet {
        for side in [-0.66, 0.66].map(|fraction| Vec3::X * x * fraction) {
            builder.mesh.add_beveled_box(
                side - vec3(0.011, 0.0, z),
                side + vec3(0.011, 0.012, z),
                0.004,
                builder.accent,
            );
            builder.mesh.add_beveled_box(
                side - vec3(0.009, 0.0, 0.011),
                side + vec3(0.009, low + 0.01, 0.011),
                0.003,
                builder.accent,
            );
        }
    }
}
