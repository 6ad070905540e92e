//! Tables and desks.

use std::f32::consts::FRAC_1_SQRT_2;

use alcove_scene::{Design, Item, Kind};
use glam::{Vec2, Vec3, vec2, vec3};

use super::{
    builder::{BRASS, CORNERS, FurnitureMeshBuilder, GAP_FINISH},
    layout::compute_corner_radius,
    recipes::tables as bases,
};

/// A top that is bevelled underneath, so that it looks thinner than it is. Returns the height of its underside.
pub fn add_tabletop(builder: &mut FurnitureMeshBuilder, outline: &[Vec2]) -> f32 {
    let (height, under) = (builder.height, builder.height - 0.03);
    builder.mesh.add_capped_sweep(
        outline,
        &[[-0.014, under], [0.0, height - 0.016], [0.0, height - 0.004], [-0.004, height]],
        builder.main,
    );
    under
}

pub fn build_table(builder: &mut FurnitureMeshBuilder, item: &Item) {
    let (half, frame) = (vec2(builder.half_width, builder.half_depth), builder.accent);
    let min_half_extent = half.min_element();
    let outline = builder.create_outline(compute_corner_radius(item).max(0.015));
    let under = add_tabletop(builder, &outline);
    let leg_radius = (min_half_extent * 0.09).clamp(0.017, 0.032);
    match (builder.design, builder.is_round) {
        (Design::Trestle | Design::SteelFrame | Design::SlabEnds, _) => add_base(builder, under),
        (Design::TaperedLegs, false) => {
            let splay = (under * 0.08).min(min_half_extent * 0.15);
            let feet = half - (min_half_extent * 0.16).min(0.07);
            builder.add_legs(feet, splay, under, leg_radius, frame);
            add_apron(builder, feet - splay, under);
        }
        (Design::TaperedLegs, true) => {
            builder.add_legs(half * 0.62, min_half_extent * 0.16, under, leg_radius, frame);
            add_apron(builder, half * 0.62 - min_half_extent * 0.16, under);
        }
        (Design::Plain, false) => {
            for (side, end) in CORNERS {
                let outer = (half - 0.016) * vec2(side, end);
                let inner = outer - vec2(side, end) * leg_radius * 1.8;
                builder.add_board([outer.x, 0.0, outer.y], [inner.x, under, inner.y], frame);
            }
            let inner = half - 0.016 - leg_radius * 0.9;
            add_apron(builder, inner, under);
            if matches!(item.kind, Kind::CoffeeTable | Kind::SideTable) {
                builder.add_board(
                    [-inner.x, under * 0.3, -inner.y],
                    [inner.x, under * 0.3 + 0.018, inner.y],
                    builder.main,
                );
            }
        }
        (Design::Plain | Design::Outdoor, true) => {
            let stem = [(0.56, 0.0), (0.56, 0.02), (0.24, 0.07), (0.11, 0.22), (0.085, 0.55), (0.12, 0.86), (0.3, 1.0)];
            builder.mesh.add_lathe(
                Vec3::ZERO,
                &stem.map(|(radius, y)| [radius * min_half_extent, y * under]),
                24,
                frame,
            );
        }
        _ => {
            let apart = (half - min_half_extent).max_element() * 0.8;
            let along = if half.x >= half.y { Vec3::X } else { Vec3::Z } * apart;
            let (offsets, fraction): (&[f32], f32) =
                if apart > min_half_extent * 0.45 { (&[-1.0, 1.0], 0.38) } else { (&[0.0], 0.5) };
            offsets
                .iter()
                .for_each(|offset| add_reeded_pedestal(builder, along * *offset, min_half_extent * fraction, under));
        }
    }
}

/// Adds the recipe of the design's base under a top whose underside is at `under`.
fn add_base(builder: &mut FurnitureMeshBuilder, under: f32) {
    let recipe = match builder.design {
        Design::Trestle => bases::TRESTLE_BASE,
        Design::SlabEnds => bases::SLAB_BASE,
        Design::SitStand => bases::SIT_STAND_BASE,
        _ => bases::STEEL_BASE,
    };
    // The largest rectangle within a round top.
    let scale = if builder.is_round { FRAC_1_SQRT_2 } else { 1.0 };
    builder.add_recipe(recipe, (builder.get_extent() * scale).with_y(under));
}

fn add_apron(builder: &mut FurnitureMeshBuilder, half: Vec2, under: f32) {
    let (low, frame) = (under - (under * 0.1).min(0.06), builder.accent);
    for side in [-1.0, 1.0] {
        builder.add_board([-half.x, low, side * half.y - 0.01], [half.x, under, side * half.y + 0.01], frame);
        builder.add_board([side * half.x - 0.01, low, -half.y], [side * half.x + 0.01, under, half.y], frame);
    }
}

fn add_reeded_pedestal(builder: &mut FurnitureMeshBuilder, base: Vec3, radius: f32, height: f32) {
    const REED_COUNT: usize = 20;
    let point = |u: f32, v: f32| {
        let angle = v * std::f32::consts::TAU;
        let reach = radius * (0.97 + 0.03 * (angle * REED_COUNT as f32).cos());
        base + vec3(angle.cos() * reach, u * height, angle.sin() * reach)
    };
    builder.mesh.add_surface([1, REED_COUNT * 4], &point, builder.accent);
}

pub fn build_desk(builder: &mut FurnitureMeshBuilder) {
    let (x, z, main) = (builder.half_width, builder.half_depth, builder.main);
    let outline = builder.create_outline(0.02);
    let under = add_tabletop(builder, &outline);
    if !matches!(builder.design, Design::OnLegs | Design::WithDrawers) {
        return add_base(builder, under);
    }
    let drawer = |builder: &mut FurnitureMeshBuilder, left: f32, right: f32, low: f32, high: f32| {
        builder.add_board([left + 0.002, low + 0.002, z - 0.06], [right - 0.002, high - 0.002, z - 0.035], main);
        let knob = vec3(left.midpoint(right), low.midpoint(high), z - 0.04);
        builder.mesh.add_rod(knob, knob + Vec3::Z * 0.026, [0.006, 0.011], BRASS);
    };
    if builder.design == Design::OnLegs {
        let (side, low) = (x - 0.1, under - (under * 0.2).min(0.085));
        builder.add_legs(vec2(x - 0.04, z - 0.03), 0.045, under, 0.025, builder.accent);
        builder.add_board([-side, low, 0.06 - z], [side, under, z - 0.062], main);
        builder.mesh.add_cuboid(vec3(0.01 - side, low + 0.005, 0.0), vec3(side - 0.01, under, z - 0.055), GAP_FINISH);
        super::layout::divide_range(-side, side, super::count_parts(x, 0.3))
            .for_each(|(left, right)| drawer(builder, left, right, low, under));
    } else {
        let (left, right) = (x - (x * 0.6).min(0.42), x - 0.02);
        builder.add_board([0.02 - x, 0.0, 0.02 - z], [0.05 - x, under, z - 0.035], builder.accent);
        builder.add_board([0.05 - x, under * 0.6, 0.04 - z], [left, under, 0.058 - z], builder.accent);
        builder.mesh.add_cuboid(vec3(left, 0.0, 0.02 - z), vec3(right, under, z - 0.062), builder.accent);
        builder.mesh.add_cuboid(vec3(left + 0.01, 0.0, 0.0), vec3(right - 0.01, under, z - 0.055), GAP_FINISH);
        super::layout::divide_range(0.04, under, 3).for_each(|(low, high)| drawer(builder, left, right, low, high));
    }
}
