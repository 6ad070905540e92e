//! Basins, toilets, baths and showers. A stated height is the rim's or the worktop's: a tap stands above it.

use std::f32::consts::PI;

use alcove_scene::{Design, Material, SurfaceFinish};
use glam::{Affine3A, Vec2, Vec3, vec2, vec3};

use super::{
    builder::{FurnitureMeshBuilder, GAP_FINISH, OAK, STEEL},
    count_parts,
    layout::{count_basins, divide_range},
    seats::create_pad_profile,
};
use crate::{Mesh, mesh::create_rounded_rectangle};

const GLASS: SurfaceFinish = SurfaceFinish::new(Material::Glass, 0xd5e6e6);

/// The top of a shower or a screen that stands above its item's stated height.
const SHOWER_TOP_M: f32 = 2.0;

/// Adds a bowl below `rim`. Its floor is inset by `slope` on every side.
pub fn add_bowl(mesh: &mut Mesh, rim: &[Vec2], top: f32, depth: f32, slope: f32, finish: SurfaceFinish) {
    let profile = [(0.0, 0.0), (0.12, 0.05), (0.4, 0.7), (0.65, 0.93), (1.0, 1.0)];
    let floor = mesh.add_sweep(rim, &profile.map(|(out, down)| [-out * slope, top - down * depth]), finish);
    mesh.add_horizontal_face(&floor, &[], top - depth, true, finish);
    let center = floor.iter().sum::<Vec2>() / floor.len() as f32;
    mesh.add_lathe(vec3(center.x, top - depth, center.y), &[[0.024, 0.0], [0.02, 0.004], [0.0, 0.004]], 12, STEEL);
}

/// A swan-necked tap that pours towards +z.
pub fn add_faucet(mesh: &mut Mesh, base: Vec3, height: f32, finish: SurfaceFinish) {
    let bend = height * 0.3;
    let neck = (0..=6).map(|step| (PI * step as f32 / 6.0).sin_cos());
    let neck = neck.map(|(sin, cos)| base + vec3(0.0, height - bend + bend * sin, bend - bend * cos));
    mesh.add_tube(&[base].into_iter().chain(neck).collect::<Vec<_>>(), 0.011, finish);
    mesh.add_rod(base, base + Vec3::Y * 0.045, [0.02, 0.018], finish);
    mesh.add_rod(base + Vec3::Y * 0.03, base + vec3(0.06, 0.045, 0.0), [0.006; 2], finish);
}

pub fn build_basin(builder: &mut FurnitureMeshBuilder) {
    let (x, z, top) = (builder.half_width, builder.half_depth, builder.height);
    let under = top - (top * 0.8).min(0.12);
    let outline = builder.create_outline(0.03);
    let mut bowls = Vec::new();
    for (left, right) in divide_range(-x, x, count_basins(2.0 * x)) {
        let half = vec2(((right - left) * 0.4).min(0.26), z * 0.65);
        let (bowl, depth) =
            (create_rounded_rectangle(vec2(left.midpoint(right), z * 0.15), half, 0.11, 4), (top - under) * 0.85);
        add_bowl(&mut builder.mesh, &bowl, top, depth, (half.min_element() * 0.6).min(0.07), builder.main);
        add_faucet(&mut builder.mesh, vec3(left.midpoint(right), top, -z * 0.75), 0.17, builder.accent);
        bowls.push(bowl);
    }
    builder.mesh.add_horizontal_face(&outline, &[], under, false, builder.main);
    let edge = builder.mesh.add_sweep(&outline, &[[0.0, under], [0.0, top - 0.008], [-0.008, top]], builder.main);
    builder.mesh.add_horizontal_face(&edge, &bowls, top, true, builder.main);

    // A basin that is only a bowl hangs on the wall. A full-height one stands on a chest of drawers.
    let legs = under * 0.26;
    if top < 0.5 {
        return builder.mesh.add_rod(Vec3::ZERO, Vec3::Y * under, [0.02; 2], builder.accent);
    }
    builder.add_legs(vec2(x, z) - 0.04, 0.012, legs + 0.004, 0.02, OAK);
    builder.mesh.add_cuboid(vec3(0.008 - x, legs, 0.004 - z), vec3(x - 0.008, under, z - 0.036), OAK);
    builder.mesh.add_cuboid(vec3(0.014 - x, legs + 0.006, 0.0), vec3(x - 0.014, under, z - 0.032), GAP_FINISH);
    for (low, high) in divide_range(legs, under, 2) {
        builder.add_board([0.008 - x, low, z - 0.035], [x - 0.008, high - 0.006, z - 0.017], OAK);
        builder.add_board([-x * 0.25, high - 0.055, z - 0.02], [x * 0.25, high - 0.045, z], builder.accent);
    }
}

pub fn build_toilet(builder: &mut FurnitureMeshBuilder) {
    let (x, z, height, china) = (builder.half_width, builder.half_depth, builder.height, builder.main);
    let (rim, bowl, tank) = ((height - 0.035).min(0.4), x.min(0.2), (z * 0.55).min(0.19) - z);
    let seat = create_rounded_rectangle(vec2(0.0, z.midpoint(tank)), vec2(bowl, (z - tank) / 2.0), bowl * 0.9, 6);
    let inset = bowl.min((z - tank) / 2.0) * 0.36;
    builder.mesh.add_sweep(
        &seat,
        &[[-inset, 0.0], [-inset, rim * 0.3], [-inset * 0.35, rim * 0.7], [-0.006, rim * 0.92], [-0.006, rim]],
        china,
    );
    builder.mesh.add_capped_sweep(&seat, &create_pad_profile(rim, rim + 0.016, 0.008), china);
    builder.mesh.add_capped_sweep(&seat, &create_pad_profile(rim + 0.017, rim + 0.035, 0.012), china);
    builder.mesh.add_padded_box(vec3(-bowl * 0.7, 0.0, -z), vec3(bowl * 0.7, rim, tank + bowl), 0.03, china);
    builder.mesh.add_padded_box(
        vec3(0.005 - x, rim * 0.85, -z),
        vec3(x - 0.005, height - 0.025, tank - 0.005),
        0.03,
        china,
    );
    builder.mesh.add_padded_box(vec3(-x, height - 0.035, -z), vec3(x, height - 0.004, tank), 0.014, china);
    let button = vec3(0.0, height, tank.midpoint(-z));
    builder.mesh.add_rod(button - Vec3::Y * 0.01, button, [0.022; 2], builder.accent);
}

pub fn build_bathtub(builder: &mut FurnitureMeshBuilder, design: Design) {
    let (half, top) = (vec2(builder.half_width, builder.half_depth), builder.height);
    let (min_half_extent, outline) = (half.min_element(), builder.create_outline(0.03));
    let profile =
        [[-0.02, 0.0], [-0.02, top - 0.05], [-0.02, top - 0.05], [0.0, top - 0.045], [0.0, top - 0.01], [-0.01, top]];
    let edge = builder.mesh.add_sweep(&outline, &profile, builder.main);
    let rim = create_rounded_rectangle(Vec2::ZERO, half - (min_half_extent * 0.3).min(0.07), min_half_extent * 0.62, 6);
    add_bowl(&mut builder.mesh, &rim, top, top * 0.72, min_half_extent * 0.36, builder.main);
    builder.mesh.add_horizontal_face(&edge, &[rim], top, true, builder.main);
    if design == Design::Plain {
        return add_faucet(&mut builder.mesh, vec3(0.0, top, 0.04 - half.y), 0.19, builder.accent);
    }
    // Built for the left end, on a wall at z = 0, and then turned to face along the bath.
    let (mut fittings, side) = (Mesh::default(), if design == Design::ShowerLeft { 1.0 } else { -1.0 });
    let height = SHOWER_TOP_M.max(top + 0.6);
    add_faucet(&mut fittings, vec3(0.0, top, 0.04), 0.16, builder.accent);
    add_riser(&mut fittings, 0.0, height, half.y, builder.accent);
    add_pane(
        &mut fittings,
        vec3(0.03 - half.y, top, 0.012),
        vec3(0.03 - half.y, height, half.x.min(0.8)),
        builder.accent,
    );
    let axes = [Vec3::NEG_Z, Vec3::Y, Vec3::X * side, Vec3::NEG_X * side * half.x].map(Into::into);
    builder.mesh.append(&fittings, Affine3A::from_cols(axes[0], axes[1], axes[2], axes[3]));
}

/// An upright pane of glass between two opposite corners, with a rail along its top and a post at `from`.
fn add_pane(mesh: &mut Mesh, from: Vec3, to: Vec3, metal: SurfaceFinish) {
    let (min, max) = (from.min(to), from.max(to));
    mesh.add_cuboid((min - 0.003).with_y(min.y), (max + 0.003).with_y(max.y - 0.012), GLASS);
    mesh.add_cuboid((min - 0.007).with_y(max.y - 0.014), (max + 0.007).with_y(max.y), metal);
    mesh.add_tube(&[from, from.with_y(max.y - 0.005)], 0.008, metal);
}

/// A mixer, a riser and a head on the wall at z = `wall`, for a space that reaches `half_size` from its middle.
fn add_riser(mesh: &mut Mesh, wall: f32, height: f32, half_size: f32, metal: SurfaceFinish) {
    let (mixer, head) =
        (vec3(0.0, height * 0.52, wall + 0.045), vec3(0.0, height - 0.09, wall + (half_size * 0.9).min(0.36)));
    let riser = [mixer, mixer.with_y(height - 0.08), mixer.with_y(height - 0.04) + Vec3::Z * 0.04];
    mesh.add_tube(&[riser[0], riser[1], riser[2], head + vec3(0.0, 0.05, -0.03), head], 0.01, metal);
    mesh.add_rod(head - Vec3::Y * 0.012, head, [(half_size * 0.4).min(0.11); 2], metal);
    mesh.add_rod(mixer - Vec3::X * 0.12, mixer + Vec3::X * 0.12, [0.022; 2], metal);
}

pub fn build_shower(builder: &mut FurnitureMeshBuilder, design: Design) {
    let (x, z, height, metal) = (builder.half_width, builder.half_depth, builder.height, builder.accent);
    let is_level = design == Design::LevelAccess;
    let tray = if is_level {
        height.min(0.01)
    } else if height < 0.5 {
        height
    } else {
        0.045
    };
    let outline = builder.create_outline(0.012);
    let edge = builder.mesh.add_sweep(&outline, &[[0.0, 0.0], [0.0, tray * 0.85], [-0.006, tray]], builder.main);
    let rim = create_rounded_rectangle(Vec2::ZERO, vec2(x, z) - 0.045, 0.04, 3);
    add_bowl(&mut builder.mesh, &rim, tray, tray * 0.5, 0.03, builder.main);
    builder.mesh.add_horizontal_face(&edge, &[rim], tray, true, builder.main);
    let (mut fittings, height) = (Mesh::default(), if is_level && height < 0.5 { SHOWER_TOP_M } else { height });
    if height < 0.5 {
        return;
    }
    // Built with its way in on the right, and mirrored for the left.
    add_riser(&mut fittings, -z, height + if is_level { 0.03 } else { 0.0 }, x.min(z), metal);
    let get_post = |(side, end): (f32, f32)| vec3(side * (x - 0.02), tray, end * (z - 0.02));
    let mut add_panes = |posts: &[(f32, f32)]| {
        posts
            .windows(2)
            .for_each(|ends| add_pane(&mut fittings, get_post(ends[0]), get_post(ends[1]).with_y(height), metal))
    };
    match design {
        Design::LevelAccess => {
            let seat = vec3(0.0, height * 0.24, -z);
            let half_width = (x * 0.6).min(0.2);
            fittings.add_padded_box(
                seat - vec3(half_width, 0.04, 0.0),
                seat + vec3(half_width, 0.0, z.min(0.38)),
                0.018,
                builder.main,
            );
        }
        // The screen leaves a way in of 65 cm.
        Design::WalkInLeft | Design::WalkInRight => {
            add_panes(&[((1.0 - 0.65 / x).max(-0.2), 1.0), (-1.0, 1.0)]);
        }
        _ => {
            add_panes(&[(-1.0, -1.0), (-1.0, 1.0), (-0.3, 1.0), (1.0, 1.0), (1.0, -1.0)]);
            fittings.add_cuboid(
                vec3(-x * 0.2, height * 0.46, z - 0.036),
                vec3(0.014 - x * 0.2, height * 0.58, z - 0.002),
                metal,
            );
        }
    }
    let side = if matches!(design, Design::DoorLeft | Design::WalkInLeft) { -1.0 } else { 1.0 };
    builder.mesh.append(&fittings, Affine3A::from_scale(vec3(side, 1.0, 1.0)));
}

/// A cabinet with one column of doors for about each 32 cm. A tall one has two doors in a column.
pub fn build_cabinet(builder: &mut FurnitureMeshBuilder) {
    let (x, z, height, main) = (builder.half_width, builder.half_depth, builder.height, builder.main);
    let (face, is_tall) = (z - 0.034, height > 1.2);
    builder.add_board([-x, 0.0, -z], [x, height, face], main);
    builder.mesh.add_cuboid(vec3(0.006 - x, 0.006, face), vec3(x - 0.006, height - 0.006, face + 0.002), GAP_FINISH);
    let rows = if is_tall { [0.0, 0.85, height] } else { [0.0, 0.0, height] };
    for (column, (left, right)) in divide_range(-x, x, count_parts(x, 0.16).min(8)).enumerate() {
        let at = if column % 2 == 0 { right - 0.035 } else { left + 0.035 };
        for (row, ends) in rows.windows(2).enumerate().skip(usize::from(!is_tall)) {
            builder.add_board(
                [left + 0.002, ends[0] + 0.002, face + 0.002],
                [right - 0.002, ends[1] - 0.002, z - 0.016],
                main,
            );
            let knob = vec3(at, if row == 0 { ends[1] - 0.08 } else { ends[0] + 0.08 }, z);
            builder.mesh.add_rod(knob - Vec3::Z * 0.018, knob, [0.006, 0.011], builder.accent);
        }
    }
}
