//! Fitted cupboards: a carcass that is cut to the ceiling, its doors, and its interior if that can be seen.

use alcove_scene::{
    Item, Material, STORAGE_BOARD_MM, STORAGE_DRAWER_HEIGHT_MM, STORAGE_PLINTH_MM, StorageBay, StorageDoors,
    SurfaceFinish,
};
use glam::{Affine3A, Vec3, dvec2, vec3};

use super::{
    builder::{FurnitureMeshBuilder, GAP_FINISH, STEEL, hash_to_unit_interval},
    count_parts,
    layout::divide_range,
};
use crate::{
    Mesh,
    color::{darken, lighten},
};

const BOARD_M: f32 = STORAGE_BOARD_MM as f32 / 1000.0;
const PLINTH_M: f32 = STORAGE_PLINTH_MM as f32 / 1000.0;
const DRAWER_M: f32 = STORAGE_DRAWER_HEIGHT_MM as f32 / 1000.0;
/// The depth that doors and handles take from the carcass.
const FRONT_DEPTH_M: f32 = 0.045;
/// The strip between the doors and the ceiling.
const FASCIA_M: f32 = 0.04;
const DOOR_GAP_M: f32 = 0.002;
/// A taller front has a row of top doors above the lower height.
const MAX_DOOR_HEIGHT_M: f32 = 2.55;
const SPLIT_DOOR_HEIGHT_M: f32 = 2.1;
const GARMENT_COLORS: [u32; 6] = [0xe9e3d6, 0x3d516b, 0xa5b6be, 0xb86a48, 0x4c4b4c, 0x8c9c80];

/// The height in m of the top of `item` at (`x`, `z`).
fn get_top(item: &Item, x: f32, z: f32) -> f32 {
    item.get_height_at(dvec2(x.into(), z.into()) * 1000.0) as f32 / 1000.0
}

/// Lowers every vertex of `mesh` to at most `inset` m below the top of `item`.
fn cut_to_top(mesh: &mut Mesh, item: &Item, inset: f32) {
    for vertex in &mut mesh.vertices {
        let position = &mut vertex.position;
        position.y = position.y.min((get_top(item, position.x, position.z) - inset).max(0.0));
    }
}

pub fn build_fitted_cupboard(builder: &mut FurnitureMeshBuilder, item: &Item) {
    let (x, z, height, main) = (builder.half_width, builder.half_depth, builder.height, builder.main);
    let (fit_out, bays) = (&item.shape.storage, item.list_storage_bays());
    let is_open = fit_out.open || fit_out.doors == StorageDoors::None;
    let (face, lining) = (z - FRONT_DEPTH_M, lighten(main, 0.1));
    // A cut top is built in narrow strips, so that it follows the crease between the slope and the ceiling.
    let (column_count, row_count) = if fit_out.slopes.is_empty() { (1, 1) } else { (count_parts(x, 0.06), 4) };
    let mesh = &mut builder.mesh;
    for (back, front) in divide_range(-z, z, row_count) {
        for side in [-1.0, 1.0] {
            mesh.add_cuboid(vec3(side * x, 0.0, back), vec3(side * (x - BOARD_M), height, front), main);
        }
    }
    mesh.add_cuboid(vec3(BOARD_M - x, 0.0, -z), vec3(x - BOARD_M, PLINTH_M, face), darken(main, 0.06));
    for (left, right) in divide_range(BOARD_M - x, x - BOARD_M, column_count) {
        // A closed cupboard is filled with the dark that shows in the gaps round its doors.
        let (front, finish) = if is_open { (0.008 - z, lining) } else { (face, GAP_FINISH) };
        mesh.add_cuboid(vec3(left, PLINTH_M, 0.004 - z), vec3(right, height - 0.004, front), finish);
        mesh.add_cuboid(vec3(left, PLINTH_M, -z), vec3(right, height, 0.003 - z), main);
    }
    if is_open {
        bays.iter().enumerate().for_each(|(index, bay)| add_interior(mesh, bay, index, [-z, face], height, lining));
    }
    cut_to_top(mesh, item, 0.002);
    let to_top = |u: f32, v: f32| {
        let (x, z) = (x * (2.0 * v - 1.0), z * (2.0 * u - 1.0));
        vec3(x, get_top(item, x, z), z)
    };
    mesh.add_two_sided_surface([row_count, column_count], &to_top, main);

    // A door's top is straight, so the fascia fills the space up to a crease above it.
    let leaves = list_leaves(&bays, fit_out.doors, x);
    for &(left, right, _) in &leaves {
        let to_fascia = |u: f32, v: f32| {
            let [low_left, low_right] = [left, right].map(|x| (get_top(item, x, z) - FASCIA_M).max(0.0));
            let (at, low) = (left + (right - left) * u, low_left + (low_right - low_left) * u);
            vec3(at, low + (get_top(item, at, z) - low) * v, z - 0.001)
        };
        mesh.add_surface([column_count.min(4), 1], &to_fascia, main);
    }
    let is_sliding = fit_out.doors == StorageDoors::Sliding;
    if fit_out.doors == StorageDoors::None || is_sliding && is_open {
        return;
    }
    for (index, &(left, right, hinge_side)) in leaves.iter().enumerate() {
        // Sliding panels run on two tracks, and have a pull along their whole edge.
        let front = face + BOARD_M + if is_sliding && index % 2 == 0 { BOARD_M + 0.003 } else { 0.002 };
        let (mut door, top) = (Mesh::default(), height - FASCIA_M);
        let split = if top > MAX_DOOR_HEIGHT_M && !is_sliding { SPLIT_DOOR_HEIGHT_M } else { top };
        let lowest = get_top(item, left, z).min(get_top(item, right, z));
        for (low, high) in [(PLINTH_M, split), (split, top)] {
            if low < high {
                let from = vec3(left + DOOR_GAP_M, low + DOOR_GAP_M, front - BOARD_M);
                door.add_beveled_box(from, vec3(right - DOOR_GAP_M, high - DOOR_GAP_M, front), 0.002, main);
            }
        }
        let handle = match is_sliding {
            true => [vec3(left + 0.004, PLINTH_M, front - 0.002), vec3(left + 0.024, top, front + 0.004)],
            false => {
                let at = if hinge_side < 0.0 { right - 0.04 } else { left + 0.04 };
                let (center, half) =
                    (vec3(at, (lowest * 0.6).min(1.05), front + 0.011), vec3(0.006, (lowest * 0.1).min(0.15), 0.012));
                [center - half, center + half]
            }
        };
        door.add_cuboid(handle[0], handle[1], builder.accent);
        cut_to_top(&mut door, item, FASCIA_M);
        let hinge = vec3(if hinge_side < 0.0 { left + BOARD_M } else { right - BOARD_M }, 0.0, front - BOARD_M);
        let swing = Affine3A::from_rotation_y(if is_open { hinge_side * 1.5 } else { 0.0 });
        let shift = if is_open { Vec3::Z * BOARD_M * 2.0 } else { Vec3::ZERO };
        builder
            .mesh
            .append(&door, Affine3A::from_translation(hinge + shift) * swing * Affine3A::from_translation(-hinge));
    }
}

/// Each door's left and right edge in m, and the side of its hinge: -1 for left and 1 for right.
pub(crate) fn list_leaves(bays: &[StorageBay], doors: StorageDoors, half_width: f32) -> Vec<(f32, f32, f32)> {
    let to_meters = |x: f64| (x as f32 / 1000.0).max(BOARD_M - half_width).min(half_width - BOARD_M);
    let mut leaves = Vec::new();
    for bay in bays {
        let count = if doors == StorageDoors::Hinged { bay.count_leaves() } else { 1 };
        for (left, right) in divide_range(to_meters(bay.left), to_meters(bay.right), count as usize) {
            leaves.push((left, right, if leaves.len() % 2 == 0 { -1.0 } else { 1.0 }));
        }
    }
    leaves
}

fn add_interior(
    mesh: &mut Mesh,
    bay: &StorageBay,
    index: usize,
    [back, front]: [f32; 2],
    height: f32,
    lining: SurfaceFinish,
) {
    let (left, right, middle) =
        (bay.left as f32 / 1000.0 + 0.004, bay.right as f32 / 1000.0 - 0.004, back.midpoint(front));
    let back = back + 0.008;
    if index > 0 {
        mesh.add_cuboid(vec3(left - BOARD_M, PLINTH_M, back), vec3(left, height, front), lining);
    }
    for y in bay.shelf_heights.iter().map(|height| *height as f32 / 1000.0) {
        mesh.add_cuboid(vec3(left, y, back), vec3(right, y + BOARD_M, front - 0.01), lining);
    }
    for low in (0..bay.drawer_count).map(|drawer| PLINTH_M + DRAWER_M * drawer as f32) {
        // The gap above each drawer is its handle.
        mesh.add_cuboid(
            vec3(left + 0.02, low + 0.004, back),
            vec3(right - 0.02, low + DRAWER_M - 0.025, front - 0.02),
            lining,
        );
    }
    let mut floor = PLINTH_M;
    for y in bay.rail_heights.iter().map(|height| *height as f32 / 1000.0) {
        mesh.add_rod(vec3(left, y, middle), vec3(right, y, middle), [0.012; 2], STEEL);
        for (garment, (from, _)) in divide_range(left + 0.06, right - 0.12, count_parts(right - left, 0.11)).enumerate()
        {
            let random = hash_to_unit_interval(garment + 17 * index + (y * 10.0) as usize);
            let finish =
                SurfaceFinish::new(Material::Linen, GARMENT_COLORS[(random * 97.0) as usize % GARMENT_COLORS.len()]);
            let (hem, half) = (y - (y - floor).min(1.4) * (0.65 + 0.25 * random), ((front - back) * 0.45).min(0.21));
            mesh.add_beveled_box(
                vec3(from, hem, middle - half),
                vec3(from + 0.045, y - 0.04, middle + half),
                0.02,
                finish,
            );
            mesh.add_cuboid(vec3(from + 0.02, y - 0.05, middle - 0.002), vec3(from + 0.024, y, middle + 0.002), STEEL);
        }
        floor = y;
    }
}
