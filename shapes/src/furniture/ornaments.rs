//! Books, vases and other decorative objects.

use alcove_scene::{Design, Kind, Material, SurfaceFinish};
use glam::{Affine3A, Quat, Vec3, vec3};

use super::{
    builder::{BLACK_GLASS, FurnitureMeshBuilder, hash_to_unit_interval},
    plants::add_sprig,
};
use crate::Mesh;

const BOOK_COLORS: [u32; 9] =
    [0xe9e0cd, 0xb5654a, 0x7d8f76, 0xd9c7a4, 0x3f5064, 0xf1ece1, 0xc79a4c, 0x5a504a, 0xc9a493];
const GLAZE_COLORS: [u32; 4] = [0xeee7d9, 0xb9714f, 0x4b4a46, 0x9aa88f];

fn select_seeded_finish(colors: &[u32], material: Material, seed: usize) -> SurfaceFinish {
    SurfaceFinish::new(material, colors[(hash_to_unit_interval(seed) * colors.len() as f32) as usize % colors.len()])
}

/// Upright books from `start`, at the foot of the first one's spine, to the x of `end`. `book` is the largest's size.
pub fn add_book_row(mesh: &mut Mesh, start: Vec3, end: f32, book: Vec3, seed: usize, has_labels: bool) {
    let (mut at, direction) = (start.x, (end - start.x).signum());
    for seed in (seed * 50..).take(40) {
        let next = at + direction * book.x * (0.7 + 0.8 * hash_to_unit_interval(seed + 1000));
        if (end - next) * direction < 0.0 {
            break;
        }
        let (height, spine) = (
            book.y * (0.7 + 0.3 * hash_to_unit_interval(seed + 2000)),
            start.z - book.z * 0.1 * hash_to_unit_interval(seed + 3000),
        );
        let far = vec3(next - direction * 0.0015, start.y + height, start.z - book.z);
        mesh.add_cuboid(vec3(at, start.y, spine), far, select_seeded_finish(&BOOK_COLORS, Material::Paint, seed));
        // A compile-time constant in the page, which so omits the labels.
        if cfg!(not(target_arch = "wasm32")) && has_labels {
            let top = start.y + height * (0.7 + 0.2 * hash_to_unit_interval(seed + 4000));
            let (from, to) = (vec3(at, top - height * 0.18, spine - 0.002), vec3(far.x, top, spine + 0.0006));
            let inset = Vec3::X * (far.x - at) * 0.2;
            mesh.add_cuboid(from + inset, to - inset, select_seeded_finish(&BOOK_COLORS, Material::Paint, seed + 5000));
        }
        at = next;
    }
}

/// Three books lying one on another.
pub fn add_book_stack(mesh: &mut Mesh, base: Vec3, size: Vec3, seed: usize) {
    for layer in 0..3 {
        let (mut book, half) = (Mesh::default(), size * vec3(0.5, 0.0, 0.5) * (1.0 - 0.1 * layer as f32));
        book.add_cuboid(
            -half,
            half.with_y(size.y / 3.0),
            SurfaceFinish::new(Material::Paint, BOOK_COLORS[(seed + layer * 4) % BOOK_COLORS.len()]),
        );
        let turn = Quat::from_rotation_y((hash_to_unit_interval(seed + layer) - 0.5) * 0.1 * layer as f32);
        mesh.append(&book, Affine3A::from_rotation_translation(turn, base + Vec3::Y * size.y * layer as f32 / 3.0));
    }
}

pub fn add_vase(mesh: &mut Mesh, base: Vec3, radius: f32, height: f32, seed: usize) {
    let shape = match seed % 3 {
        0 => [(0.55, 0.0), (1.0, 0.25), (0.9, 0.5), (0.32, 0.75), (0.36, 1.0), (0.0, 0.9)],
        1 => [(0.5, 0.0), (0.95, 0.2), (1.0, 0.42), (0.7, 0.62), (0.45, 0.68), (0.0, 0.55)],
        _ => [(0.6, 0.0), (0.72, 0.1), (0.8, 0.6), (0.5, 0.85), (0.52, 1.0), (0.0, 0.85)],
    };
    mesh.add_lathe(
        base,
        &shape.map(|(out, up)| [out * radius, up * height]),
        12,
        select_seeded_finish(&GLAZE_COLORS, Material::Ceramic, seed),
    );
}

pub fn add_fruit_bowl(mesh: &mut Mesh, base: Vec3, radius: f32) {
    let shape = [(0.4, 0.0), (0.82, 0.2), (1.0, 0.48), (0.95, 0.48), (0.76, 0.24), (0.0, 0.1)];
    mesh.add_lathe(
        base,
        &shape.map(|(out, up)| [out * radius, up * radius]),
        16,
        SurfaceFinish::new(Material::Ceramic, GLAZE_COLORS[0]),
    );
    let fruit =
        [(0.0, 0.0), (0.22, 0.08), (0.3, 0.3), (0.22, 0.52), (0.0, 0.58)].map(|(out, up)| [out * radius, up * radius]);
    for (x, z, color) in [(-0.33, 0.12, 0xdf8f35), (0.28, 0.24, 0xe2b843), (0.05, -0.34, 0xdf8f35)] {
        mesh.add_lathe(base + vec3(x, 0.14, z) * radius, &fruit, 8, SurfaceFinish::new(Material::Paint, color));
    }
}

fn add_laptop(mesh: &mut Mesh, base: Vec3) {
    let (mut lid, case) = (Mesh::default(), SurfaceFinish::new(Material::Paint, 0xc3c3c1));
    mesh.add_beveled_box(base + vec3(-0.15, 0.0, -0.1), base + vec3(0.15, 0.01, 0.11), 0.004, case);
    mesh.add_cuboid(
        base + vec3(-0.13, 0.005, -0.08),
        base + vec3(0.13, 0.012, 0.03),
        SurfaceFinish::new(Material::Paint, 0x555555),
    );
    lid.add_beveled_box(vec3(-0.15, 0.0, -0.006), vec3(0.15, 0.2, 0.0), 0.002, case);
    lid.add_cuboid(vec3(-0.142, 0.012, -0.002), vec3(0.142, 0.192, 0.002), BLACK_GLASS);
    mesh.append(&lid, Affine3A::from_rotation_translation(Quat::from_rotation_x(-0.3), base + vec3(0.0, 0.008, -0.1)));
}

/// Adds ornaments on top of an item that is large enough.
pub fn add_ornaments(builder: &mut FurnitureMeshBuilder, kind: Kind) {
    let (x, z, top) = (builder.half_width, builder.half_depth, Vec3::Y * builder.height);
    if x < 0.3 || z < 0.16 || builder.design == Design::Changing {
        return;
    }
    let variation = builder.decor.arrangement;
    // Odd arrangements are mirror images.
    let x = if variation.is_multiple_of(2) { x } else { -x };
    let mesh = &mut builder.mesh;
    let mut branches = |at: Vec3, height: f32, seed: usize| {
        add_vase(mesh, at, height * 0.32, height, seed + variation);
        add_sprig(mesh, at + Vec3::Y * height * 0.8, height * 1.2);
    };
    match kind {
        Kind::DiningTable => {
            branches(top - Vec3::X * x * 0.17, 0.2, 3);
            add_fruit_bowl(mesh, top + vec3(x * 0.12 + 0.06 * x.signum(), 0.0, 0.03), 0.12);
        }
        Kind::CoffeeTable => {
            branches(top + vec3(x * 0.36, 0.0, -z * 0.15), 0.12, 6);
            add_book_stack(mesh, top + vec3(-x * 0.28, 0.0, z * 0.1), vec3(0.27, 0.06, 0.2), 1 + variation);
        }
        Kind::Sideboard | Kind::Chest => {
            branches(top - Vec3::X * x * 0.62, 0.24, 2);
            add_book_stack(mesh, top + Vec3::X * x * 0.5, vec3(0.25, 0.07, 0.18), 2 + variation);
            add_vase(mesh, top + vec3(x * 0.5, 0.07, 0.0), 0.05, 0.11, 4);
        }
        Kind::Desk => {
            add_laptop(mesh, top);
            add_book_stack(mesh, top + vec3(x - 0.14 * x.signum(), 0.0, -z * 0.25), vec3(0.16, 0.05, 0.22), 5);
        }
        _ => {}
    }
}
