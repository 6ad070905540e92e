//! A pair of open curtains on a pole.

use std::f32::consts::{PI, TAU};

use alcove_scene::{Design, Material, SurfaceFinish};
use glam::{Affine3A, vec3};

use super::{
    builder::{ClothKind, FurnitureMeshBuilder},
    layout,
};
use crate::{Mesh, color::lighten};

/// Height of a tieback, as a fraction of the drop.
const TIE_HEIGHT_FRACTION: f32 = 0.4;
/// The cloth hangs this far from the wall, which clears a window's sill.
const WALL_GAP_M: f32 = 0.032;

pub fn build_curtain(builder: &mut FurnitureMeshBuilder) {
    let (x, wall, pole) = (builder.half_width, -builder.half_depth, builder.height - 0.012);
    // The z of the pole, and half of the depth of the folds around it.
    let middle = WALL_GAP_M.min(builder.half_depth) / 2.0;
    let z = builder.half_depth - middle;
    builder.mesh.add_rod(vec3(-x, pole, middle), vec3(x, pole, middle), [0.012_f32.min(z); 2], builder.accent);
    let (folds, reach) = layout::compute_curtain_folds(2.0 * x);
    let is_tied = builder.design == Design::TiedBack;
    let finish = match builder.design {
        Design::Sheer => SurfaceFinish { material: Material::Sheer, ..lighten(builder.main, 0.45) },
        _ => builder.main,
    };
    let row_count = match (builder.is_detailed(), is_tied) {
        (true, _) => 15,
        (false, true) => 5,
        (false, false) => 3,
    };
    for side in [-1.0, 1.0] {
        let bracket = vec3(side * (x - 0.015), pole, wall);
        builder.mesh.add_rod(bracket, bracket.with_z(middle), [0.008; 2], builder.accent);
        let point = |u: f32, v: f32| {
            // The folds are pinched at the pole, and open as they fall.
            let across = u + 0.02 * (u * 9.0 + side).sin() * (1.0 - v) * (u * PI).sin();
            let fold = (u * folds as f32 * TAU).cos() * (z - 0.001) * (1.0 - 0.5 * v * v);
            let spread = match (v - TIE_HEIGHT_FRACTION) / (1.0 - TIE_HEIGHT_FRACTION) {
                _ if !is_tied => 1.0 - 0.08 * v,
                above @ 0.0.. => 0.35 + 0.95 * above * (2.0 - above),
                below => 0.35 - 0.3 * below,
            };
            vec3(side * (x - 0.02 - across * (reach - 0.02) * spread), v * (pole - 0.012), fold)
        };
        let mut panel = Mesh::default();
        panel.add_two_sided_surface([folds * 6, row_count], &point, finish);
        builder.append_cloth(panel, ClothKind::Curtain, Affine3A::from_translation(vec3(0.0, 0.0, middle)));
        if is_tied {
            let y = pole * TIE_HEIGHT_FRACTION;
            let (from, to) = (
                vec3(side * (x - 0.005), y - 0.025, middle - z),
                vec3(side * (x - 0.03 - reach * 0.37), y + 0.025, middle + z),
            );
            builder.mesh.add_beveled_box(from, to, 0.02, builder.main);
        }
    }
}
