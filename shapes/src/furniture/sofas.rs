//! Sofas and armchairs.

use alcove_scene::{Design, Item, Material, SurfaceFinish};
use glam::{Affine3A, Quat, Vec2, Vec3, vec2, vec3};

use super::{
    builder::{ClothKind, FurnitureMeshBuilder, add_curved_band, build_pillow, has_low_contrast_with_white},
    count_parts,
    layout::{FloorRect, SeatingLayout, divide_range, is_tub_chair},
};
use crate::{Mesh, mesh::create_ellipse, palette::decor::Decor};

const STRAP: SurfaceFinish = SurfaceFinish::new(Material::Leather, 0x7a4c2e);

/// Heights of a design's parts and their corner radius, in meters.
struct SofaProportions {
    legs: f32,
    frame: f32,
    seat: f32,
    arms: f32,
    back: f32,
    radius: f32,
}

impl SofaProportions {
    fn from_builder(builder: &FurnitureMeshBuilder) -> Self {
        let (height, scale) = (builder.height, (builder.height / 0.8).min(1.0));
        let (legs, frame, seat, arms, back, radius) = match builder.design {
            Design::Classic => (0.12, 0.29, 0.46, 0.61, 0.87, 0.045),
            Design::Club => (0.17, 0.29, 0.46, 0.61, 0.87, 0.045),
            Design::Slim | Design::WoodenFrame | Design::Rocking => (0.2, 0.32, 0.46, 0.6, 0.9, 0.03),
            Design::Upright => (0.15, 0.3, 0.47, 0.72, 0.9, 0.022),
            Design::SofaBed => (0.035, 0.31, 0.47, 0.62, 0.84, 0.035),
            Design::RolledArms => (0.1, 0.3, 0.48, 0.64, 0.86, 0.05),
            Design::Channelled => (0.16, 0.29, 0.45, 0.62, 0.92, 0.06),
            Design::Wing => (0.2, 0.32, 0.47, 0.62, 0.99, 0.045),
            Design::Modular => (0.02, 0.2, 0.43, 0.56, 0.8, 0.06),
            Design::Outdoor => (0.22, 0.29, 0.42, 0.6, 0.82, 0.0),
            _ => (0.025, 0.23, 0.44, 0.56, 0.85, 0.11),
        };
        Self {
            legs: legs * scale,
            frame: frame * scale,
            seat: seat * scale,
            arms: arms * scale,
            back: back * height,
            radius,
        }
    }
}

fn to_box_corners(area: &FloorRect, inset: f32, bottom: f32, top: f32) -> (Vec3, Vec3) {
    (vec3(area.min.x + inset, bottom, area.min.y + inset), vec3(area.max.x - inset, top, area.max.y - inset))
}

pub fn build_sofa(builder: &mut FurnitureMeshBuilder, item: &Item) {
    let (layout, design) = (SeatingLayout::from_item(item), SofaProportions::from_builder(builder));
    add_upholstery(builder, &layout, &design);

    let size = (builder.height - design.seat).min(0.4).min(builder.half_width * 0.5).min(builder.half_depth) * 0.53;
    let facing_front = || layout.cushions.iter().filter(|(_, facing)| facing.y > 0.0).map(|(area, _)| area);
    let left = facing_front().fold(0.0, |left: f32, area| left.min(area.min.x));
    let right = facing_front().fold(0.0, |right: f32, area| right.max(area.max.x));
    let front = facing_front().fold(-builder.half_depth, |front, area| front.max(area.max.y));
    let beside_return = if layout.backs.len() > 1 { 0.16 } else { 0.0 };
    let beside_end = if layout.arms.is_empty() { size * 0.3 } else { 0.0 };
    let Decor { strong, second, pale, arrangement } = builder.decor;
    let pale = if has_low_contrast_with_white(builder.main) { second } else { pale };
    // Each pillow's side, finish, scale, and distance from the arm in pillow sizes.
    let pillows = [(1.0, strong, 1.0, 1.0), (-1.0, pale, 1.0, 1.0), (-1.0, strong, 0.78, 2.1)];
    let flip = if arrangement % 2 == 0 { 1.0 } else { -1.0 };
    let count = if arrangement % 4 >= 2 && builder.half_width > 0.9 { 3 } else { 2 };
    for (side, finish, scale, distance) in pillows.into_iter().take(count) {
        let side = side * flip;
        let offset = (size * distance + beside_return + beside_end).min(builder.half_width * 0.7);
        let (end, size) = (if side > 0.0 { left } else { right }, size * scale);
        let at = vec3(end + side * offset, design.seat + size * 0.76, front + size * 0.55 * distance.sqrt());
        add_pillow(builder, vec3(size, size, size * 0.44), at, side * 0.42 / distance, finish);
    }
}

/// A pillow that leans back, turned by `yaw` radians.
fn add_pillow(builder: &mut FurnitureMeshBuilder, half: Vec3, at: Vec3, yaw: f32, finish: SurfaceFinish) {
    let turn = Quat::from_rotation_y(yaw) * Quat::from_rotation_x(-0.38);
    builder.append_cloth(build_pillow(half, finish), ClothKind::Pillow, Affine3A::from_rotation_translation(turn, at));
}

/// An arm or a back of wooden slats between posts, which fills `area` up to `top`.
fn add_slatted_panel(builder: &mut FurnitureMeshBuilder, area: &FloorRect, bottom: f32, top: f32) {
    let thickness = (area.max - area.min).min_element();
    for (index, corner) in [area.min, area.max - thickness].into_iter().enumerate() {
        let inset = 0.001 * index as f32;
        let (from, to) = (corner + inset, corner + thickness - inset);
        builder.add_board([from.x, 0.0, from.y], [to.x, top - 0.002, to.y], builder.accent);
    }
    for (low, high) in divide_range(bottom, top, 3) {
        let (from, to) = to_box_corners(area, thickness * 0.2, low + (high - low) * 0.35, high);
        builder.add_board(from.into(), to.into(), builder.accent);
    }
}

fn add_outdoor_frame(builder: &mut FurnitureMeshBuilder, layout: &SeatingLayout, design: &SofaProportions) {
    for base in &layout.bases {
        let (from, to) = to_box_corners(base, 0.006, design.legs, design.frame - 0.02);
        builder.add_board(from.into(), to.into(), builder.accent);
    }
    layout.backs.iter().for_each(|back| add_slatted_panel(builder, back, design.frame, design.back));
    layout.arms.iter().for_each(|arm| add_slatted_panel(builder, arm, design.frame, design.arms));
}

fn add_upholstery(builder: &mut FurnitureMeshBuilder, layout: &SeatingLayout, design: &SofaProportions) {
    if builder.design == Design::Outdoor {
        add_outdoor_frame(builder, layout, design);
        return add_cushions(builder, layout, design);
    }
    for base in &layout.bases {
        let (from, to) =
            to_box_corners(base, 0.004 + design.radius * 0.3, design.legs + design.radius * 0.15, design.frame);
        builder.mesh.add_padded_box(from, to, design.radius.min(0.05), builder.main);
        let (from, to) = to_box_corners(base, 0.09, 0.0, design.legs + 0.02);
        let rows = count_parts(to.x - from.x, 1.5);
        for (row, z) in (0..=rows).flat_map(|row| [(row, from.z), (row, to.z)]) {
            let top = vec3(from.x + (to.x - from.x) * row as f32 / rows as f32, to.y, z);
            let outwards = vec2(2.0 * row as f32 / rows as f32 - 1.0, if z == to.z { 1.0 } else { -1.0 });
            builder.add_leg(vec2(top.x, top.z) + outwards * design.legs * 0.2, top, 0.026, builder.accent);
        }
    }
    for back in &layout.backs {
        let (from, to) = to_box_corners(back, 0.002, design.legs + 0.002, design.back);
        builder.mesh.add_padded_box(from, to, design.radius, builder.main);
    }
    for arm in &layout.arms {
        let (from, to) = to_box_corners(arm, 0.0, design.legs, design.arms);
        let thickness = (to - from).min_element();
        match builder.design {
            Design::RolledArms => {
                builder.mesh.add_padded_box(from.with_y(to.y - thickness), to, thickness, builder.main);
                let inset = Vec3::splat(thickness * 0.1).with_y(0.0);
                builder.mesh.add_padded_box(
                    from + inset,
                    (to - inset).with_y(to.y - thickness / 2.0),
                    0.03,
                    builder.main,
                );
            }
            _ => builder.mesh.add_padded_box(from, to, design.radius, builder.main),
        }
        if builder.design == Design::Wing {
            let wing = vec3(to.x - 0.01, design.back - 0.02, from.z + (to.z - from.z) * 0.45);
            builder.mesh.add_padded_box(vec3(from.x + 0.01, to.y - 0.08, from.z + 0.01), wing, 0.05, builder.main);
        }
    }
    if let (Design::SofaBed, [base, ..]) = (builder.design, &layout.bases[..]) {
        // The straps that pull out the bed.
        for x in [-0.3, 0.3].map(|fraction| builder.half_width * fraction) {
            let (from, to) = (vec3(x - 0.02, design.frame * 0.55, 0.0), vec3(x + 0.02, design.frame * 0.85, 0.0));
            builder.mesh.add_cuboid(from.with_z(base.max.y - 0.03), to.with_z(base.max.y - 0.008), STRAP);
        }
    }
    add_cushions(builder, layout, design);
}

fn add_cushions(builder: &mut FurnitureMeshBuilder, layout: &SeatingLayout, design: &SofaProportions) {
    let radius = design.radius.clamp(0.04, 0.06);
    for seat in &layout.seats {
        let (from, to) = to_box_corners(seat, 0.001, design.frame - 0.03, design.seat);
        let mut cushion = Mesh::default();
        cushion.add_cushion(from, to, radius, 0.024, builder.main);
        builder.append_cloth(cushion, ClothKind::Cushion, Affine3A::IDENTITY);
    }
    for (area, facing) in &layout.cushions {
        let (from, to) = to_box_corners(area, 0.003, design.seat - 0.04, builder.height);
        let mut cushion = Mesh::default();
        let (is_channelled, axis) = (builder.design == Design::Channelled, if facing.y > 0.0 { 0 } else { 2 });
        if is_channelled {
            for (start, end) in divide_range(from[axis], to[axis], count_parts(to[axis] - from[axis], 0.17).min(16)) {
                let (mut from, mut to) = (from, to);
                (from[axis], to[axis]) = (start, end);
                cushion.add_padded_box(from, to, 0.06, builder.main);
            }
        } else {
            cushion.add_cushion(from, to, 0.06, 0.035, builder.main);
        }
        // A cushion's top moves back no further than the frame is thick.
        let max_lean = layout.backs.iter().fold(1.0, |min: f32, back| min.min((back.max - back.min).min_element()));
        let lean = vec3(facing.x, 0.0, facing.y) * ((to - from).min_element() * 0.5).min(max_lean * 1.6);
        cushion.deform(&|point| point + lean * (0.45 - (point.y - from.y) / (to.y - from.y)));
        match is_channelled {
            true => builder.mesh.append(&cushion, Affine3A::IDENTITY),
            false => builder.append_cloth(cushion, ClothKind::Cushion, Affine3A::IDENTITY),
        }
    }
}

pub fn build_armchair(builder: &mut FurnitureMeshBuilder, item: &Item) {
    let (layout, design) = (SeatingLayout::from_item(item), SofaProportions::from_builder(builder));
    if is_tub_chair(item) {
        return build_tub_chair(builder, &design);
    }
    if matches!(builder.design, Design::WoodenFrame | Design::Rocking) {
        add_wooden_frame(builder, &design);
        add_cushions(builder, &layout, &design);
    } else {
        add_upholstery(builder, &layout, &design);
    }
    if let (1.., [(back, _), ..]) = (item.shape.decor, &layout.cushions[..]) {
        let size = (builder.half_width * 0.5).min(builder.height - design.seat).min(builder.half_depth * 0.6);
        let at = vec3(0.0, design.seat + size * 0.45, back.max.y + size * 0.3);
        add_pillow(builder, vec3(1.0, 0.6, 0.3) * size, at, 0.0, builder.decor.strong);
    }
    if builder.design == Design::Rocking {
        add_rockers(builder);
    }
}

/// Lifts the chair built so far onto two curved runners.
fn add_rockers(builder: &mut FurnitureMeshBuilder) {
    const RISE_M: f32 = 0.07;
    const RADIUS_M: f32 = 0.018;
    let Vec3 { x, y: height, z } = builder.get_extent();
    builder.mesh.deform(&|point| point.with_y(RISE_M + point.y * (height - RISE_M) / height));
    for side in [-1.0, 1.0] {
        let point = |along: f32| vec3(side * (x - 0.032), RADIUS_M + RISE_M * along * along, along * (z - 0.006));
        builder.mesh.add_tube(&[-1.0, -0.7, -0.35, 0.0, 0.35, 0.7, 1.0].map(point), RADIUS_M, builder.accent);
    }
}

fn add_wooden_frame(builder: &mut FurnitureMeshBuilder, design: &SofaProportions) {
    let (x, z, wood) = (builder.half_width, builder.half_depth, builder.accent);
    let (arm, rail) = (design.arms - 0.025, design.frame - 0.03);
    for side in [-1.0, 1.0] {
        let center = side * (x - 0.032);
        builder.add_leg(vec2(center, z - 0.02), vec3(center, arm, z - 0.1), 0.024, wood);
        builder.add_leg(vec2(center, 0.014 - z), vec3(center, arm, 0.17 - z), 0.024, wood);
        builder.mesh.add_padded_box(
            vec3(side * x, arm, 0.06 - z),
            vec3(side * (x - 0.066), design.arms, z - 0.02),
            0.012,
            wood,
        );
        builder.add_board([center - 0.012, rail - 0.05, 0.09 - z], [center + 0.012, rail, z - 0.06], wood);
    }
    for edge in [z - 0.07, 0.1 - z] {
        builder.add_board([0.04 - x, rail - 0.05, edge - 0.012], [x - 0.04, rail, edge + 0.012], wood);
    }
    let (low, high) = (vec3(x - 0.08, rail, 0.1 - z), vec3(x - 0.08, design.back, 0.02 - z));
    for fraction in [-1.0, -0.5, 0.0, 0.5, 1.0] {
        builder.mesh.add_rod(low.with_x(low.x * fraction), high.with_x(high.x * fraction), [0.011; 2], wood);
    }
    builder.mesh.add_rod(high.with_x(0.05 - x), high.with_x(x - 0.05), [0.018; 2], wood);
}

fn build_tub_chair(builder: &mut FurnitureMeshBuilder, design: &SofaProportions) {
    let (half, height) = (vec2(builder.half_width, builder.half_depth), builder.height);
    let (thickness, plinth) = (half.min_element() * 0.19, design.legs * 1.6);
    builder.mesh.add_slab(&create_ellipse(Vec2::ZERO, half * 0.72, 24), 0.0, plinth + 0.01, 0.003, builder.accent);
    let seat = create_ellipse(vec2(0.0, half.y * 0.07), half * vec2(0.86, 0.93), 28);
    let (frame, top, edge_radius) = (design.frame, design.seat, thickness * 0.6);
    let profile = [[-edge_radius, plinth], [0.0, plinth + edge_radius], [0.0, frame - 0.015], [-0.015, frame]];
    builder.mesh.add_capped_sweep(&seat, &profile, builder.main);
    let profile = [
        [-0.015, frame],
        [0.0, frame + 0.02],
        [0.0, top - edge_radius * 1.3],
        [-edge_radius * 0.6, top - edge_radius * 0.4],
        [-edge_radius * 3.0, top],
    ];
    builder.mesh.add_capped_sweep(&seat, &profile, builder.main);

    let mut back = Mesh::default();
    let rise = (height - plinth) / 2.0;
    add_curved_band(&mut back, Vec3::Y * (plinth + rise), half - thickness, 4.0, vec2(thickness, rise), builder.main);
    back.deform(&|point| {
        let forward = (point.z / half.y + 1.0) / 2.0;
        point.with_y(plinth + (point.y - plinth) * (1.0 - 0.3 * forward * forward))
    });
    builder.mesh.append(&back, Affine3A::IDENTITY);
    builder.scale_to_fit();
}
