//! Towel rails and grab rails. Each has its wall at -z.

use alcove_scene::{Item, Material, SurfaceFinish};
use glam::{Vec3, vec3};

use super::{builder::FurnitureMeshBuilder, count_parts, layout::divide_range};

const TOWEL: SurfaceFinish = SurfaceFinish::new(Material::Wool, 0xe6dccb);
const GRAB_RAIL_RADIUS_M: f32 = 0.016;

pub fn build_towel_rail(builder: &mut FurnitureMeshBuilder) {
    let (x, z, height, metal) = (builder.half_width - 0.014, builder.half_depth, builder.height, builder.accent);
    let mesh = &mut builder.mesh;
    for foot in [-x, x].map(|x| vec3(x, 0.0, z * 0.3)) {
        mesh.add_rod(foot, foot.with_y(height), [0.014; 2], metal);
        for y in [0.1, 0.9].map(|fraction| height * fraction) {
            mesh.add_rod(foot.with_y(y), vec3(foot.x, y, -z), [0.009; 2], metal);
        }
    }
    for (low, high) in divide_range(0.0, height, count_parts(height, 0.1)) {
        let y = low.midpoint(high);
        mesh.add_tube(&[vec3(-x, y, z * 0.3), vec3(x, y, z * 0.3)], 0.009, metal);
    }
    mesh.add_padded_box(vec3(-x * 0.7, height * 0.38, -z * 0.35), vec3(x * 0.55, height * 0.87, z), 0.025, TOWEL);
}

pub fn build_grab_rail(builder: &mut FurnitureMeshBuilder, item: &Item) {
    let (x, z, height, metal) = (builder.half_width, builder.half_depth, builder.height, builder.accent);
    let mesh = &mut builder.mesh;
    if item.is_drop_down_rail() {
        let (near, far, top) = (0.04 - z, z - GRAB_RAIL_RADIUS_M, height - GRAB_RAIL_RADIUS_M);
        mesh.add_beveled_box(vec3(-x, 0.0, -z), vec3(x, height * 0.3, near), 0.004, metal);
        let path = [(0.15, near), (0.95, near), (1.0, near.midpoint(far)), (0.95, far), (0.2, far), (0.08, near)];
        mesh.add_tube(&path.map(|(fraction, z)| vec3(0.0, top * fraction, z)), GRAB_RAIL_RADIUS_M, metal);
    } else {
        let flange_radius = x.min(height / 2.0);
        let along =
            if height > 2.0 * x { Vec3::Y * (height / 2.0 - flange_radius) } else { Vec3::X * (x - flange_radius) };
        let (wall, grip) = (vec3(0.0, height / 2.0, -z), vec3(0.0, height / 2.0, z - GRAB_RAIL_RADIUS_M));
        let (bend, inner) = (wall.lerp(grip, 0.6), along - along.normalize_or_zero() * 0.03);
        let path = [wall - along, bend - along, grip - inner, grip + inner, bend + along, wall + along];
        mesh.add_tube(&path, GRAB_RAIL_RADIUS_M, metal);
        for flange in [wall - along, wall + along] {
            mesh.add_rod(flange, flange + Vec3::Z * 0.008, [flange_radius; 2], metal);
        }
    }
    builder.scale_to_fit();
}
