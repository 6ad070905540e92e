//! The doors, drawer fronts and appliance fronts of a kitchen run.

use alcove_scene::{FrontStyle, HandleStyle, KitchenRun, Material, SurfaceFinish};
use glam::{Vec2, Vec3, vec2, vec3};

use super::{
    appliances::{add_oven, add_washer_front},
    fronts::{Front, FrontKind},
};
use crate::furniture::{
    builder::{BLACK_GLASS, BRASS, FurnitureMeshBuilder, GAP_FINISH, OAK, STEEL},
    count_parts,
    layout::divide_range,
};

pub const FRONT_THICKNESS_M: f32 = 0.018;
const SHADOW_GAP_M: f32 = 0.002;
const SHAKER_FRAME_M: f32 = 0.06;
const REED_WIDTH_M: f32 = 0.04;
const RELIEF_M: f32 = 0.006;
/// From the edges of a front to its handle.
const HANDLE_INSET_M: f32 = 0.045;
const BAR_LENGTH_M: f32 = 0.16;
const FINGER_GAP_M: f32 = 0.028;
const SHELF_SPACING_M: f32 = 0.34;
const APPLIANCE_FINISH: SurfaceFinish = SurfaceFinish::new(Material::Paint, 0xdadbd8);

fn add_block(
    builder: &mut FurnitureMeshBuilder,
    [min, max]: [Vec2; 2],
    [back, front]: [f32; 2],
    finish: SurfaceFinish,
) {
    builder.mesh.add_cuboid(min.extend(back), max.extend(front), finish);
}

fn add_panel(builder: &mut FurnitureMeshBuilder, [min, max]: [Vec2; 2], face: f32, style: FrontStyle) {
    let (main, back, relief) = (builder.main, face - FRONT_THICKNESS_M, [face - RELIEF_M, face]);
    if style == FrontStyle::Slab || (max - min).min_element() < 3.0 * SHAKER_FRAME_M {
        return builder.add_board(min.extend(back).into(), max.extend(face).into(), main);
    }
    add_block(builder, [min, max], [back, relief[0]], main);
    if style == FrontStyle::Shaker {
        let (low, high) = (min + SHAKER_FRAME_M, max - SHAKER_FRAME_M);
        let frame = [
            [min, vec2(low.x, max.y)],
            [vec2(high.x, min.y), max],
            [vec2(low.x, min.y), vec2(high.x, low.y)],
            [vec2(low.x, high.y), vec2(high.x, max.y)],
        ];
        frame.into_iter().for_each(|part| add_block(builder, part, relief, main));
    } else {
        for (left, right) in divide_range(min.x, max.x, count_parts(max.x - min.x, REED_WIDTH_M)) {
            let ridge = [vec2(left, relief[0]), vec2(right, relief[0]), vec2(left.midpoint(right), face)];
            builder.mesh.add_prism(&ridge, min.y, max.y, main);
        }
    }
}

/// A handle whose center is `at`. A bar reaches `half` to each side of it.
fn add_handle(builder: &mut FurnitureMeshBuilder, at: Vec3, half: Vec2, style: HandleStyle, finish: SurfaceFinish) {
    match style {
        HandleStyle::Bar => {
            let extent = half.max(Vec2::splat(0.005));
            add_block(builder, [at.truncate() - extent, at.truncate() + extent], [at.z, at.z + 0.022], finish);
        }
        HandleStyle::Knob => builder.mesh.add_rod(at, at + Vec3::Z * 0.022, [0.007, 0.015], finish),
        HandleStyle::Recessed => {}
    }
}

/// Adds `front` with its face at z = `face`. Open shelves reach back to z = `back`.
pub fn add_front(builder: &mut FurnitureMeshBuilder, run: &KitchenRun, front: &Front, [back, face]: [f32; 2]) {
    let (min, mut max) = (front.min + SHADOW_GAP_M, front.max - SHADOW_GAP_M);
    let (center, half) = (min.midpoint(max), (max - min) / 2.0);
    if front.kind == FrontKind::Shelves {
        let levels = divide_range(min.y, max.y - 0.3, count_parts(max.y - min.y - 0.3, SHELF_SPACING_M))
            .map(|(bottom, _)| bottom);
        for level in levels.chain([max.y - 0.3]) {
            builder.add_board([min.x, level, back], [max.x, level + 0.025, face - 0.03], OAK);
        }
        return;
    }
    let behind = face - FRONT_THICKNESS_M;
    add_block(builder, [front.min + 0.001, front.max - 0.001], [behind - 0.002, behind + 0.002], GAP_FINISH);
    let locate_handle =
        |corner: Vec2, length: f32| center + corner * (half - HANDLE_INSET_M - vec2(0.0, length / 2.0)).max(Vec2::ZERO);
    let bar_length = if run.handles == HandleStyle::Bar { BAR_LENGTH_M.min(half.y) } else { 0.0 };
    let (handle_at, handle_half) = match front.kind {
        FrontKind::Door { handle } => (locate_handle(handle, bar_length), vec2(0.0, bar_length / 2.0)),
        FrontKind::Drawer => (locate_handle(Vec2::Y, 0.0), vec2(half.x * 0.35, 0.0)),
        FrontKind::Dishwasher => {
            let controls = max.y - 0.09;
            builder.add_board([min.x, controls, behind], [max.x, max.y, face], STEEL);
            add_block(
                builder,
                [vec2(center.x - 0.06, controls + 0.03), vec2(center.x + 0.06, max.y - 0.03)],
                [face, face + 0.002],
                BLACK_GLASS,
            );
            max.y = controls - 2.0 * SHADOW_GAP_M;
            (vec2(center.x, max.y - HANDLE_INSET_M), vec2(half.x * 0.35, 0.0))
        }
        FrontKind::Fridge { handle } => {
            let length = half.y.min(0.4);
            builder.add_board(min.extend(behind).into(), max.extend(face).into(), APPLIANCE_FINISH);
            return add_handle(
                builder,
                locate_handle(handle, length).extend(face),
                vec2(0.009, length / 2.0),
                HandleStyle::Bar,
                STEEL,
            );
        }
        FrontKind::Washer => {
            builder.add_board(min.extend(behind).into(), max.extend(face - 0.008).into(), APPLIANCE_FINISH);
            return add_washer_front(
                builder,
                vec3(center.x, 0.0, face - 0.008),
                vec2(half.x, max.y),
                [APPLIANCE_FINISH, STEEL],
            );
        }
        FrontKind::Oven => return add_oven(builder, [min.x, max.x], [min.y, max.y], face),
        FrontKind::Panel | FrontKind::Shelves => return add_panel(builder, [min, max], face, FrontStyle::Slab),
    };
    // Without handles, a gap above each front takes the fingers. A wall cabinet is opened by its lower edge.
    if run.handles == HandleStyle::Recessed && handle_at.y >= center.y {
        max.y -= FINGER_GAP_M;
    }
    add_panel(builder, [min, max], face, run.fronts);
    add_handle(builder, handle_at.extend(face), handle_half, run.handles, BRASS);
}
