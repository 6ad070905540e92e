//! Beds and cots.

use alcove_scene::{Design, SurfaceFinish};
use glam::{Affine3A, Quat, Vec3, vec2, vec3};

use super::{
    builder::{CORNERS, ClothKind, FurnitureMeshBuilder, SHEETS, build_pillow, has_low_contrast_with_white},
    count_parts,
    layout::{count_pillows, divide_range},
    recipes::beds as frames,
};
use crate::{
    Mesh,
    color::{darken, lighten},
    palette::decor::Decor,
};

pub fn build_bed(builder: &mut FurnitureMeshBuilder) {
    let (x, z, height, wood) = (builder.half_width, builder.half_depth, builder.height, builder.accent);
    let top = (height * 0.72).min(if builder.design == Design::Platform { 0.4 } else { 0.52 });
    let design = builder.design;
    let (legs, frame, head) = (top * 0.26, top * 0.6, 0.09 - z);
    let mut add_frame = |recipe| builder.add_recipe(recipe, vec3(x, height, z));
    match design {
        Design::Platform => add_frame(frames::PLATFORM_FRAME),
        Design::Cane => add_frame(frames::CANE_FRAME),
        Design::SteelFrame => add_frame(frames::STEEL_FRAME),
        Design::WithDrawers => add_frame(frames::STORAGE_FRAME),
        Design::FourPoster => add_frame(frames::FOUR_POSTER_FRAME),
        Design::Upholstered => {
            builder.add_legs(vec2(x, z) - 0.08, 0.015, legs + 0.01, 0.03, wood);
            builder.mesh.add_padded_box(
                vec3(0.004 - x, legs, head - 0.03),
                vec3(x - 0.004, frame, z),
                0.035,
                builder.main,
            );
            for (from, to) in divide_range(-x, x, count_parts(x, 0.14)) {
                builder.mesh.add_padded_box(vec3(from, legs, -z), vec3(to, height, head), 0.04, builder.main);
            }
        }
        Design::Panelled => {
            builder.add_legs(vec2(x, z) - 0.05, 0.04, legs + 0.05, 0.034, wood);
            builder.mesh.add_beveled_box(vec3(-x, legs + 0.04, head - 0.06), vec3(x, frame, z), 0.012, wood);
            builder.mesh.add_beveled_box(vec3(-x, legs + 0.04, -z), vec3(x, height, 0.035 - z), 0.012, wood);
            for (from, to) in divide_range(0.05 - x, x - 0.05, count_pillows(2.0 * x)) {
                builder.mesh.add_cushion(
                    vec3(from + 0.005, frame, 0.02 - z),
                    vec3(to - 0.005, height - 0.06, head + 0.02),
                    0.025,
                    0.018,
                    builder.main,
                );
            }
        }
        _ => {
            for (side, end) in CORNERS {
                let foot = vec3(side * (x - 0.026), 0.0, end * (z - 0.026));
                builder.mesh.add_rod(
                    foot,
                    foot.with_y(if end < 0.0 { height } else { frame + 0.02 }),
                    [0.02, 0.026],
                    wood,
                );
            }
            builder.mesh.add_beveled_box(
                vec3(0.012 - x, legs + 0.05, 0.012 - z),
                vec3(x - 0.012, frame, z - 0.012),
                0.008,
                wood,
            );
            let rail = vec3(x - 0.026, height - 0.05, 0.026 - z);
            builder.mesh.add_rod(rail.with_x(-rail.x), rail, [0.02; 2], wood);
            for (_, at) in divide_range(-rail.x, rail.x, count_parts(x, 0.05)) {
                builder.mesh.add_tube(&[vec3(at, frame, rail.z), rail.with_x(at)], 0.009, wood);
            }
        }
    }
    add_bedding(builder, head, frame, top);
}

fn add_bedding(builder: &mut FurnitureMeshBuilder, head: f32, frame: f32, top: f32) {
    let (x, z) = (builder.half_width, builder.half_depth);
    let along = |fraction: f32| head + (z - head) * fraction;
    builder.mesh.add_padded_box(vec3(0.06 - x, frame - 0.05, head), vec3(x - 0.06, top, z - 0.07), 0.05, SHEETS);

    // Each cover encloses the one beneath it, and one deformation creases them all.
    let mut covers = Mesh::default();
    let mut cover = |from: f32, to: f32, out: f32, hem: f32, finish: SurfaceFinish| {
        let (from, to) =
            (vec3(0.046 - x - out.min(0.03), hem, from), vec3(x - 0.046 + out.min(0.03), top + 0.035 + out, to));
        let spans = [count_parts(x, 0.11).min(9), 1, count_parts(to.z - from.z, 0.2).min(8)];
        covers.add_rounded_box(from.midpoint(to), (to - from) / 2.0, 0.06, spans, finish);
    };
    let throw = if has_low_contrast_with_white(builder.main) { darken(builder.main, 0.22) } else { builder.main };
    let Decor { strong, second, pale, arrangement } = builder.decor;
    let duvet = [pale, lighten(second, 0.55), pale, lighten(throw, 0.5)][arrangement % 4];
    cover(along(0.3), z - 0.035, 0.0, frame - 0.05, SurfaceFinish { color: duvet.color, ..SHEETS });
    cover(along(0.27), along(0.42), 0.036, frame - 0.04, SHEETS);
    cover(along([0.66, 0.74, 0.58][arrangement % 3]), along(0.92), 0.022, frame - 0.05, throw);
    covers.deform(&|point| {
        let crease = (point.x * 6.0 + point.z * 8.0).sin() * 0.6 + (point.x * 11.0 - point.z * 5.0 + 1.0).sin() * 0.4;
        let loose = ((point.y - frame) / (top - frame)).clamp(0.0, 1.0) * 0.013;
        point + vec3((point.z * 9.0).sin() * 0.006, crease * loose, (point.x * 3.0 + 1.0).sin() * 0.016)
    });
    builder.append_cloth(covers, ClothKind::Bedding, Affine3A::IDENTITY);

    // Pillows lean on a high headboard and lie flat before a low one.
    let headboard_clearance = builder.height - top;
    let lean = ((headboard_clearance - 0.14) / 0.42).clamp(0.0, 0.75).asin();
    let (depth, thickness) = (((z - head) * 0.11).min(0.23), (headboard_clearance * 0.6).min(0.085));
    for (from, to) in divide_range(0.07 - x, x - 0.07, count_pillows(2.0 * x)) {
        let (center, half) = (from.midpoint(to), ((to - from) * 0.48).min(0.37));
        let mut add_pillow = |size: Vec3, lean: f32, forward: f32, finish: SurfaceFinish| {
            let turn =
                Quat::from_rotation_y(-center * 0.07) * Quat::from_rotation_x(lean - std::f32::consts::FRAC_PI_2);
            let at = vec3(center, top + size.y * lean.sin() + size.z * 0.45, head + size.y * lean.cos() + forward);
            let transform = Affine3A::from_rotation_translation(turn, at);
            builder.append_cloth(build_pillow(size, finish), ClothKind::Pillow, transform);
        };
        add_pillow(vec3(half, depth, thickness), lean, 0.02, SHEETS);
        if headboard_clearance > 0.36 {
            add_pillow(vec3(half * 0.64, depth * 0.68, 0.065), 0.85, depth * 1.15, strong);
        }
    }
}

pub fn build_crib(builder: &mut FurnitureMeshBuilder) {
    let (x, z, height) = (builder.half_width - 0.022, builder.half_depth - 0.022, builder.height);
    let base = height * 0.3;
    let posts = CORNERS.map(|(side, end)| vec3(side * x, 0.0, end * z));
    for (index, &post) in posts.iter().enumerate() {
        let next = posts[(index + 1) % 4];
        builder.mesh.add_rod(post, post.with_y(height), [0.016, 0.022], builder.accent);
        for (low, high) in [(base - 0.05, base), (height - 0.06, height - 0.02)] {
            builder.mesh.add_beveled_box(
                (post.min(next) - 0.011).with_y(low),
                (post.max(next) + 0.011).with_y(high),
                0.005,
                builder.main,
            );
        }
        if builder.design == Design::Panelled && index % 2 == 1 {
            let (from, to) = (post.min(next) - 0.008, post.max(next) + 0.008);
            builder.mesh.add_cuboid(from.with_y(base), to.with_y(height - 0.05), builder.main);
            continue;
        }
        let bars = count_parts(post.distance(next), 0.075);
        for at in (1..bars).map(|bar| post.lerp(next, bar as f32 / bars as f32)) {
            builder.mesh.add_tube(&[at.with_y(base), at.with_y(height - 0.05)], 0.008, builder.main);
        }
    }
    builder.mesh.add_padded_box(
        vec3(0.012 - x, base - 0.02, 0.012 - z),
        vec3(x - 0.012, base + 0.09, z - 0.012),
        0.03,
        SHEETS,
    );
    builder.mesh.add_padded_box(
        vec3(-x * 0.1, base, 0.008 - z),
        vec3(x - 0.008, base + 0.105, z - 0.008),
        0.03,
        lighten(builder.decor.strong, 0.45),
    );
}
