//! Creases and folds of cloth, for close-up meshes.

use glam::{Vec3, vec3};

use super::builder::ClothKind;
use crate::Mesh;

/// Each family of creases: the wave vector across them in radians per meter, their relative height, and the direction
/// in which they rise.
const CREASES: [(Vec3, f32, Vec3); 4] = [
    (vec3(11.0, 5.0, 14.0), 1.0, vec3(0.3, 0.9, 0.4)),
    (vec3(-23.0, 12.0, 13.0), 0.7, vec3(-0.4, 0.8, 0.6)),
    (vec3(9.0, -21.0, -33.0), 0.5, vec3(0.5, 0.8, -0.3)),
    (vec3(44.0, 19.0, -17.0), 0.32, vec3(0.2, 0.7, 0.7)),
];

/// A displacement of up to about 1. It depends only on `point`, so layers of cloth keep their order and seams stay shut.
fn compute_crease_offset(point: Vec3) -> Vec3 {
    let warp = (point.dot(vec3(4.1, 5.3, -3.7)) + 1.0).sin() + (point.dot(vec3(-7.9, 6.1, 6.7))).sin() * 0.6;
    let get_offset = |&(wave, height, direction): &(Vec3, f32, Vec3)| {
        let ridge = 0.5 + 0.5 * (point.dot(wave) + warp * 1.5).sin();
        // A slower wave along the creases breaks them into short runs.
        let strength = 0.5 + 0.5 * (point.dot(vec3(wave.z, wave.x, -wave.y)) * 0.3 + warp).sin();
        direction * height * (ridge * ridge * strength - 0.2)
    };
    CREASES.iter().map(get_offset).sum()
}

pub fn soften_cloth(cloth: &mut Mesh, kind: ClothKind) {
    let [min, max] = cloth.compute_bounds();
    match kind {
        ClothKind::Cushion => {
            cloth.subdivide(0.075, 2);
            cloth.deform(&|point| point + compute_crease_offset(point * 0.8) * 0.007);
        }
        ClothKind::Pillow => {
            cloth.subdivide(0.05, 2);
            // A pillow slumps: it is fuller below, and its top edge dips.
            cloth.deform(&|point| {
                let at = point / max.max(Vec3::splat(0.001));
                let dip = 0.12 * max.y * at.y.max(0.0) * (-5.0 * at.x * at.x).exp();
                vec3(point.x, point.y - dip, point.z * (1.0 - 0.18 * at.y))
                    + compute_crease_offset(point * 1.6 + max * 9.0).with_y(0.0) * 0.011
            });
        }
        ClothKind::Bedding => {
            // The undersides are inside the bed.
            let triangles = cloth.indices.as_chunks::<3>().0.iter().copied();
            let is_visible =
                |corners: &[u32; 3]| corners.iter().any(|index| cloth.vertices[*index as usize].normal.y > -0.9);
            cloth.indices = triangles.filter(is_visible).flatten().collect();
            cloth.subdivide(0.07, 2);
            cloth.deform(&|point| {
                // Where the covers hang, they fall in vertical folds.
                let hanging = ((max.y - 0.07 - point.y) / (max.y - min.y).max(0.1)).clamp(0.0, 1.0);
                let fold = |along: f32| (along * 27.0 + 2.0 * (along * 7.0).sin()).sin() * hanging * 0.013;
                point
                    + vec3(fold(point.z), 0.0, fold(point.x))
                    + compute_crease_offset(point) * vec3(0.006, 0.017, 0.009)
            });
        }
        ClothKind::Curtain => {
            cloth.deform(&|point| {
                // Folds wander, and vary in depth, more toward the hem.
                let slack = 1.0 - point.y / max.y.max(0.1);
                let sway =
                    (point.x * 23.0 + point.y * 1.7).sin() * 0.011 + (point.x * 9.0 - point.y * 2.9).sin() * 0.008;
                let depth = 1.0 - 0.22 * slack * (1.0 + (point.x * 31.0 + point.y * 1.1).sin());
                vec3(point.x + sway * slack, point.y, point.z * depth)
            });
        }
    }
}
