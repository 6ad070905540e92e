//! Radiators and sockets.

use glam::{Vec3, vec3};

use super::{
    builder::{FurnitureMeshBuilder, GAP_FINISH},
    count_parts,
    layout::divide_range,
};
use crate::color::darken;

pub fn build_radiator(builder: &mut FurnitureMeshBuilder) {
    let (x, z, height) = (builder.half_width, builder.half_depth, builder.height);
    for (left, right) in divide_range(-x, x, count_parts(x, 0.035).min(40)) {
        let gap = (right - left) * 0.16;
        builder.mesh.add_beveled_box(vec3(left + gap, 0.0, -z), vec3(right - gap, height, z), 0.016, builder.main);
    }
    for y in [0.05, height - 0.05] {
        builder.mesh.add_rod(vec3(-x, y, 0.0), vec3(x, y, 0.0), [(z * 0.6).min(0.018); 2], darken(builder.main, 0.1));
    }
}

pub fn build_socket(builder: &mut FurnitureMeshBuilder) {
    let (x, z, height) = (builder.half_width, builder.half_depth, builder.height);
    builder.add_board([-x, 0.0, -z], [x, height, z * 0.7], builder.main);
    for (left, right) in divide_range(-x, x, count_parts(2.0 * x, height).min(6)) {
        let (center, radius) = (vec3(left.midpoint(right), height / 2.0, 0.0), (right - left).min(height) * 0.27);
        builder.mesh.add_rod(center, center + Vec3::Z * z * 0.85, [radius; 2], darken(builder.main, 0.12));
        for pin in [-0.45, 0.45].map(|fraction| center + Vec3::X * radius * fraction) {
            builder.mesh.add_rod(pin, pin + Vec3::Z * z, [radius * 0.14; 2], GAP_FINISH);
        }
    }
}

pub fn build_switch(builder: &mut FurnitureMeshBuilder) {
    let (x, z, height) = (builder.half_width, builder.half_depth, builder.height);
    builder.add_board([-x, 0.0, -z], [x, height, z * 0.4], builder.main);
    builder.add_board([-x * 0.6, height * 0.2, 0.0], [x * 0.6, height * 0.8, z], darken(builder.main, 0.06));
}
