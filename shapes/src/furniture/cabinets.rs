//! Sideboards, chests, bedside tables, TV benches and wardrobes: one carcass, with doors and drawers to suit its size.

use alcove_scene::{Design, Kind, Material, SurfaceFinish};
use glam::{Vec3, vec2, vec3};

use super::{
    builder::{BRASS, CANE, CORNERS, FurnitureMeshBuilder, GAP_FINISH, IRON},
    count_parts,
    layout::{count_bays, divide_range},
    ornaments::{add_book_stack, add_vase},
    recipes::tables::STEEL_BASE,
};
use crate::color::darken;

const BOARD_THICKNESS_M: f32 = 0.02;
const FRONT_GAP_M: f32 = 0.0025;
const GLAZING: SurfaceFinish = SurfaceFinish::new(Material::Glass, 0xdfe8e8);
const MIRROR: SurfaceFinish = SurfaceFinish::new(Material::Mirror, 0xd7e0e2);
const CHANGING_RAIL_HEIGHT_M: f32 = 0.09;

#[derive(Clone, Copy)]
enum CabinetFront {
    /// A door whose handle is on its left (-1) or its right (1).
    Door(f32),
    Drawer,
    Open,
}

pub fn build_cabinet(builder: &mut FurnitureMeshBuilder, kind: Kind) {
    let (x, z, mut height, main) = (builder.half_width, builder.half_depth, builder.height, builder.main);
    let (design, bottom) = (builder.design, add_base(builder, kind));
    if design == Design::Changing {
        height -= CHANGING_RAIL_HEIGHT_M;
        add_changing_tray(builder, height);
    }
    builder.add_board([-x, height - BOARD_THICKNESS_M, -z], [x, height, z], main);
    builder.add_board([-x, bottom, -z], [x, bottom + BOARD_THICKNESS_M, z], main);
    let (low, high) = (bottom + BOARD_THICKNESS_M, height - BOARD_THICKNESS_M);
    for side in [-1.0, 1.0] {
        builder.add_board([side * x, low - 0.003, -z], [side * (x - BOARD_THICKNESS_M), high + 0.003, z], main);
    }
    builder.mesh.add_cuboid(
        vec3(BOARD_THICKNESS_M - x, low, 0.004 - z),
        vec3(x - BOARD_THICKNESS_M, high, 0.014 - z),
        darken(main, 0.08),
    );

    let bays = count_bays(kind, design, 2.0 * x);
    for (bay, across) in divide_range(BOARD_THICKNESS_M - x, x - BOARD_THICKNESS_M, bays).enumerate() {
        let door = CabinetFront::Door(if bay % 2 == 0 && bay + 1 < bays { 1.0 } else { -1.0 });
        let center = bays % 2 == 1 && bay == bays / 2 && bays > 1;
        let mut drawers = |ideal: f32| {
            divide_range(low, high, count_parts(high - low, ideal).min(7))
                .for_each(|rise| add_front(builder, CabinetFront::Drawer, across, rise));
        };
        match kind {
            _ if design == Design::Glazed => add_front(builder, door, across, (low, high)),
            Kind::Chest => drawers(0.2),
            Kind::Sideboard if center => drawers(0.17),
            Kind::TvBench if center => add_front(builder, CabinetFront::Open, across, (low, high)),
            Kind::BedsideTable => {
                add_front(builder, CabinetFront::Drawer, across, (low.midpoint(high), high));
                let lower = if matches!(design, Design::Plain | Design::SteelFrame) {
                    CabinetFront::Open
                } else {
                    CabinetFront::Drawer
                };
                add_front(builder, lower, across, (low, low.midpoint(high)));
            }
            Kind::Wardrobe if matches!(design, Design::Cane | Design::Shaker) && height > 1.4 => {
                add_front(builder, CabinetFront::Drawer, across, (low, low + 0.28));
                add_front(builder, door, across, (low + 0.28, high));
            }
            _ => add_front(builder, door, across, (low, high)),
        }
    }
}

/// Rails on three sides of a top at `height`, and a mat between them.
fn add_changing_tray(builder: &mut FurnitureMeshBuilder, height: f32) {
    let (x, z, top, main) = (builder.half_width, builder.half_depth, builder.height, builder.main);
    builder.add_board([-x, height, -z], [x, top, BOARD_THICKNESS_M - z], main);
    for side in [-1.0, 1.0] {
        builder.add_board([side * x, height, -z], [side * (x - BOARD_THICKNESS_M), top - 0.002, z], main);
    }
    let (from, to) = (vec3(0.03 - x, height, 0.03 - z), vec3(x * 0.4, height + 0.055, z - 0.015));
    builder.mesh.add_padded_box(from, to, 0.025, builder.decor.pale);
}

/// Shelves and crockery, to be seen through a glazed door.
fn add_display_shelves(builder: &mut FurnitureMeshBuilder, (left, right): (f32, f32), (low, high): (f32, f32)) {
    let z = builder.half_depth;
    for (row, (floor, ceiling)) in divide_range(low, high, count_parts(high - low, 0.34).min(6)).enumerate() {
        builder.mesh.add_cuboid(
            vec3(left, floor - 0.014, 0.014 - z),
            vec3(right, floor + 0.002, z - 0.04),
            builder.main,
        );
        let (base, radius) = (vec3(left.midpoint(right), floor, 0.0), ((right - left) * 0.2).min(z * 0.5));
        add_vase(&mut builder.mesh, base, radius, (ceiling - floor) * 0.65, row + (left.abs() * 9.0) as usize);
    }
}

/// Builds legs or a plinth, and returns their height.
fn add_base(builder: &mut FurnitureMeshBuilder, kind: Kind) -> f32 {
    let (x, z, frame) = (builder.half_width, builder.half_depth, builder.accent);
    let legs = if kind == Kind::Wardrobe { 0.1 } else { (builder.height * 0.32).min(0.19) };
    match builder.design {
        Design::SteelFrame => {
            builder.add_recipe(STEEL_BASE, vec3(x + 0.03, legs + 0.002, z + 0.01));
            legs
        }
        Design::Plain | Design::Changing if kind != Kind::Wardrobe => {
            let feet = vec2(x - (x * 0.14).min(0.12), z - 0.035);
            builder.add_legs(feet, 0.028, legs + 0.002, 0.023, frame);
            builder.add_board(
                [0.028 - feet.x, legs - 0.035, feet.y - 0.04],
                [feet.x - 0.028, legs, feet.y - 0.02],
                frame,
            );
            legs
        }
        Design::Cane | Design::Louvred | Design::Glazed => {
            for (side, end) in CORNERS {
                builder.add_board(
                    [side * (x - 0.004), 0.0, end * (z - 0.004)],
                    [side * (x - 0.04), legs + 0.004, end * (z - 0.04)],
                    frame,
                );
            }
            legs
        }
        _ => {
            builder.add_board([0.03 - x, 0.0, 0.02 - z], [x - 0.03, 0.062, z - 0.04], darken(frame, 0.25));
            0.06
        }
    }
}

fn add_front(
    builder: &mut FurnitureMeshBuilder,
    front: CabinetFront,
    (left, right): (f32, f32),
    (low, high): (f32, f32),
) {
    let (z, main) = (builder.half_depth, builder.main);
    let face = z - 0.016;
    if let CabinetFront::Open = front {
        for edge in [left, right - 0.012] {
            builder.mesh.add_cuboid(vec3(edge, low, 0.014 - z), vec3(edge + 0.012, high, face), main);
        }
        builder.mesh.add_cuboid(vec3(left, high - 0.012, 0.014 - z), vec3(right, high - 0.001, face - 0.001), main);
        let size = vec3((right - left) * 0.5, (high - low) * 0.5, z).min(vec3(0.26, 0.08, 0.2));
        return add_book_stack(&mut builder.mesh, vec3(left.midpoint(right), low, z * 0.25), size, 3);
    }
    let design = builder.design;
    if design == Design::Glazed {
        add_display_shelves(builder, (left, right), (low, high));
    } else {
        builder.mesh.add_cuboid(vec3(left, low, face - 0.03), vec3(right, high, face - 0.012), GAP_FINISH);
    }
    let (left, right, low, high) = (left + FRONT_GAP_M, right - FRONT_GAP_M, low + FRONT_GAP_M, high - FRONT_GAP_M);
    match design {
        Design::Plain | Design::SteelFrame | Design::Changing => {
            builder.add_board([left, low, face - 0.018], [right, high, face], main)
        }
        Design::Sliding => {
            // The last door runs on the front track, and has a mirror.
            let is_last = right > builder.half_width - 0.05;
            let face = if is_last { z - 0.002 } else { face };
            builder.add_board([left, low, face - 0.018], [right, high, face], main);
            if is_last {
                builder.mesh.add_cuboid(
                    vec3(left + 0.03, low + 0.03, face),
                    vec3(right - 0.03, high - 0.03, z),
                    MIRROR,
                );
            }
            return;
        }
        Design::Reeded => {
            let reeds = count_parts(right - left, (builder.half_width * 0.03).max(0.036));
            let point = |u: f32, v: f32| {
                let across = 1.0 - v;
                let relief = 0.003 * (1.0 + (across * reeds as f32 * std::f32::consts::TAU).cos());
                vec3(left + (right - left) * across, low + (high - low) * u, face - relief)
            };
            builder.mesh.add_surface([1, reeds * 3], &point, main);
            // From afar a reed is thinner than a pixel, and what is behind it shows through in dashes.
            builder.mesh.add_cuboid(vec3(left, low, face - 0.018), vec3(right, high, face - 0.0065), main);
        }
        _ => {
            let stile = ((high - low) * 0.22).min((right - left) * 0.22).min(0.05);
            for (from, to) in [(left, left + stile), (right - stile, right)] {
                builder.mesh.add_cuboid(vec3(from, low, face - 0.018), vec3(to, high, face), main);
            }
            for (from, to) in [(low, low + stile), (high - stile, high)] {
                builder.mesh.add_cuboid(vec3(left + stile, from, face - 0.018), vec3(right - stile, to, face), main);
            }
            let (from, to) =
                (vec3(left + stile, low + stile, face - 0.018), vec3(right - stile, high - stile, face - 0.008));
            let panel = match design {
                Design::Cane => CANE,
                Design::Glazed => GLAZING,
                Design::Louvred => darken(main, 0.3),
                _ => main,
            };
            builder.mesh.add_cuboid(from, to, panel);
            let louvre_count = if design == Design::Louvred {
                count_parts(to.y - from.y, (builder.half_width * 0.03).max(0.05))
            } else {
                0
            };
            for (bottom, top) in divide_range(from.y, to.y, louvre_count) {
                let (near, far) =
                    (vec3(0.0, bottom + (top - bottom) * 0.2, face - 0.001), vec3(0.0, top, face - 0.0075));
                builder
                    .mesh
                    .add_face(&[near.with_x(from.x), near.with_x(to.x), far.with_x(to.x), far.with_x(from.x)], main);
            }
        }
    }

    let handle = match design {
        Design::SteelFrame => IRON,
        _ if main.material == Material::Wood || design == Design::Shaker => BRASS,
        _ => builder.accent,
    };
    let mut knob =
        |x: f32, y: f32| builder.mesh.add_rod(vec3(x, y, face - 0.008), vec3(x, y, z), [0.007, 0.014], handle);
    match front {
        CabinetFront::Door(side) => {
            let edge = if side > 0.0 { right - 0.03 } else { left + 0.03 };
            if high - low > 1.0 {
                let center = vec3(edge, low.midpoint(high).min(1.05), face + 0.005);
                let half = Vec3::new(0.007, 0.16, 0.011);
                builder.mesh.add_beveled_box(center - half, center + half, 0.004, handle);
            } else {
                knob(edge, low + (high - low) * 0.68);
            }
        }
        _ if right - left > 0.65 => {
            [0.24, 0.76].into_iter().for_each(|at| knob(left + (right - left) * at, low.midpoint(high)))
        }
        _ => knob(left.midpoint(right), low.midpoint(high)),
    }
}
