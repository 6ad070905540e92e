//! Appliances, and the parts of them that a kitchen run builds in.

use alcove_scene::{Material, SurfaceFinish};
use glam::{Affine3A, Quat, Vec2, Vec3, vec2, vec3};

use crate::{
    Mesh,
    color::darken,
    furniture::{
        builder::{BLACK_GLASS, FurnitureMeshBuilder, GAP_FINISH, STEEL},
        layout::BURNERS,
    },
};

pub fn add_hob(builder: &mut FurnitureMeshBuilder, center: Vec3, half: Vec2) {
    builder.mesh.add_beveled_box(
        center - vec3(half.x, 0.004, half.y),
        center + vec3(half.x, 0.003, half.y),
        0.002,
        BLACK_GLASS,
    );
    for (x, z, size) in BURNERS {
        let (at, radius) = (center + vec3(x * half.x, 0.004, z * half.y), half.min_element() * size);
        builder.mesh.add_lathe(
            at,
            &[[radius, 0.0], [radius * 0.9, 0.0]],
            16,
            SurfaceFinish::new(Material::Paint, 0x77787a),
        );
    }
}

pub fn add_oven(builder: &mut FurnitureMeshBuilder, [left, right]: [f32; 2], [low, high]: [f32; 2], face: f32) {
    let controls = high - (high - low) * 0.18;
    builder.add_board([left, low, face - 0.018], [right, controls - 0.003, face], BLACK_GLASS);
    builder.add_board([left, controls, face - 0.018], [right, high, face], STEEL);
    builder.add_board([left + 0.04, controls - 0.06, face], [right - 0.04, controls - 0.044, face + 0.022], STEEL);
    for fraction in [0.14, 0.3, 0.7, 0.86] {
        let knob = vec3(left + (right - left) * fraction, controls.midpoint(high), face);
        builder.mesh.add_rod(knob, knob + Vec3::Z * 0.018, [0.016, 0.014], GAP_FINISH);
    }
}

/// An appliance's case on a recessed foot, up to the plane of its front.
fn add_appliance_housing(builder: &mut FurnitureMeshBuilder, top: f32, face: f32) {
    builder.mesh.add_cuboid(
        vec3(0.02 - builder.half_width, 0.0, 0.02 - builder.half_depth),
        vec3(builder.half_width - 0.02, 0.03, face - 0.03),
        GAP_FINISH,
    );
    builder.mesh.add_beveled_box(
        vec3(-builder.half_width, 0.02, -builder.half_depth),
        vec3(builder.half_width, top, face),
        0.01,
        builder.main,
    );
}

pub fn build_cooker(builder: &mut FurnitureMeshBuilder) {
    let (x, z, top) = (builder.half_width, builder.half_depth, builder.height - 0.004);
    add_appliance_housing(builder, top, z - 0.038);
    add_oven(builder, [0.012 - x, x - 0.012], [top * 0.24, top - 0.02], z - 0.022);
    builder.add_board([0.012 - x, 0.04, z - 0.04], [x - 0.012, top * 0.24 - 0.006, z - 0.022], builder.main);
    add_hob(builder, vec3(0.0, top, -0.018), vec2(x - 0.02, z - 0.04));
}

pub fn build_fridge(builder: &mut FurnitureMeshBuilder) {
    let (x, z, height) = (builder.half_width, builder.half_depth, builder.height);
    add_appliance_housing(builder, height, z - 0.085);
    builder.mesh.add_cuboid(vec3(0.012 - x, 0.04, z - 0.09), vec3(x - 0.012, height - 0.012, z - 0.07), GAP_FINISH);
    let edges: &[f32] = if height > 1.3 { &[0.03, height * 0.36, height] } else { &[0.03, height] };
    for (door, span) in edges.windows(2).enumerate() {
        builder.mesh.add_padded_box(
            vec3(-x, span[0] + 0.004, z - 0.08),
            vec3(x, span[1] - 0.002, z - 0.028),
            0.016,
            builder.main,
        );
        let (from, reach) = if door == 0 { (span[1] - 0.06, -0.26) } else { (span[0] + 0.06, 0.34) };
        builder.add_board(
            [0.045 - x, from, z - 0.03],
            [0.062 - x, from + reach * (height / 1.8).min(1.0), z],
            builder.accent,
        );
    }
}

pub fn build_washer(builder: &mut FurnitureMeshBuilder) {
    let (size, face) = (vec2(builder.half_width, builder.height), builder.half_depth - 0.03);
    add_appliance_housing(builder, size.y, face);
    add_washer_front(builder, Vec3::Z * face, size, [builder.main, builder.accent]);
}

/// A washing machine's door and controls, above the point `base` of its face. `size` is half its width, and its height.
pub fn add_washer_front(
    builder: &mut FurnitureMeshBuilder,
    base: Vec3,
    size: Vec2,
    [main, accent]: [SurfaceFinish; 2],
) {
    let (x, height) = size.into();
    let (radius, controls) = (x.min(height * 0.36) * 0.74, base + Vec3::Y * height * 0.91);
    let mut door = Mesh::default();
    door.add_lathe(
        Vec3::ZERO,
        &[[radius, 0.0], [radius * 0.96, 0.024], [radius * 0.86, 0.03], [radius * 0.74, 0.016]],
        24,
        accent,
    );
    door.add_lathe(Vec3::ZERO, &[[radius * 0.75, 0.014], [radius * 0.45, 0.024], [0.0, 0.028]], 24, BLACK_GLASS);
    let forwards = Quat::from_rotation_x(std::f32::consts::FRAC_PI_2);
    builder.mesh.append(&door, Affine3A::from_rotation_translation(forwards, base + Vec3::Y * height * 0.46));
    builder.mesh.add_rod(controls, controls + Vec3::Z * 0.02, [0.03, 0.027], accent);
    let locate = |x: f32, y: f32, z: f32| (controls + vec3(x, y, z)).into();
    builder.add_board(locate(x * 0.3, -0.02, -0.01), locate(x * 0.85, 0.02, 0.003), BLACK_GLASS);
    builder.add_board(locate(-x * 0.88, -0.028, -0.01), locate(-x * 0.3, 0.028, 0.005), darken(main, 0.06));
}
