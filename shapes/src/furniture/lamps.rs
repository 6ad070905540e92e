//! Floor lamps, table lamps and pendants. Each is a surface of revolution, scaled to the item's width and depth.

use std::f32::consts::{PI, TAU};

use alcove_scene::{Design::*, Item, Kind};
use glam::{Vec2, Vec3, vec3};

use super::{builder::FurnitureMeshBuilder, part::place_parts, recipes::find_recipe};

const LATHE_SIDE_COUNT: usize = 24;
const BULB_RADIUS_M: f32 = 0.02;

/// The light source of a lamp.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Lamp {
    /// The bulb's center, in the item's local frame.
    pub position: Vec3,
    pub radius_m: f32,
    pub lumens: f32,
    pub kelvin: f32,
}

/// `None` if `item` is not a lamp.
pub fn get_lamp(item: &Item) -> Option<Lamp> {
    let (lumens, kelvin) = match item.kind {
        Kind::CeilingLight => (1800.0, 3000.0),
        Kind::Pendant => (1100.0, 2700.0),
        Kind::FloorLamp => (1050.0, 2700.0),
        Kind::TableLamp | Kind::WallLight => (470.0, 2700.0),
        _ => return None,
    };
    let builder = FurnitureMeshBuilder::new(item);
    let position = match find_recipe(item) {
        Some(recipe) => place_parts(&recipe[..1], builder.get_extent()).first().map(|it| it.from.midpoint(it.to))?,
        None => {
            let (bottom, top) = compute_shade_span(&builder, item.kind);
            Vec3::Y * bottom.midpoint(top)
        }
    };
    Some(Lamp { position, radius_m: BULB_RADIUS_M.min(builder.height * 0.1), lumens, kelvin })
}

/// The heights of the bottom and the top of a lamp's shade.
fn compute_shade_span(builder: &FurnitureMeshBuilder, kind: Kind) -> (f32, f32) {
    let (radius, height) = (builder.half_width.min(builder.half_depth), builder.height);
    match (kind, builder.design) {
        (Kind::Pendant, Globe) => (0.0, (radius * 1.75).min(height * 0.8)),
        (Kind::Pendant, _) => (0.0, (radius * 0.93).min(height * 0.8)),
        (_, Lantern) => (height * 0.2, height),
        (_, Globe) => (height - (radius * 1.9).min(height * 0.8), height),
        (_, Mushroom) => (height - radius.min(height * 0.5), height),
        _ => (height - (radius * 1.4).min(height * 0.46), height),
    }
}

/// A shade that is open at both ends, and so has an inside.
fn add_drum_shade(builder: &mut FurnitureMeshBuilder, (bottom, top): (f32, f32), taper: f32) {
    let (wide, narrow) =
        (builder.half_width.min(builder.half_depth), builder.half_width.min(builder.half_depth) * taper);
    let profile = [
        [wide, bottom],
        [narrow, top],
        [narrow, top],
        [narrow - 0.004, top],
        [narrow - 0.004, top],
        [wide - 0.004, bottom],
    ];
    builder.mesh.add_lathe(Vec3::ZERO, &profile, LATHE_SIDE_COUNT, builder.main);
}

/// A closed shade: a ball at a `fullness` of 1, and a paper column at less.
fn add_lantern_shade(builder: &mut FurnitureMeshBuilder, (bottom, top): (f32, f32), fullness: f32) {
    let radius = builder.half_width.min(builder.half_depth);
    let point = |step: u8| {
        let (sin, cos) = (PI * f32::from(step) / 12.0).sin_cos();
        [radius * sin.max(0.0).powf(fullness), bottom + (top - bottom) * (1.0 - cos) / 2.0]
    };
    builder.mesh.add_lathe(Vec3::ZERO, &(0..=12).map(point).collect::<Vec<_>>(), LATHE_SIDE_COUNT, builder.main);
}

fn create_dome_profile(radius: f32, (bottom, top): (f32, f32)) -> Vec<[f32; 2]> {
    let point = |step: u8| (PI * f32::from(step) / 12.0).sin_cos();
    (0..=6).map(point).map(|(sin, cos)| [radius * cos.max(0.0), bottom + (top - bottom) * sin]).collect()
}

/// Revolves `shape`, given as fractions of the lamp's radius and of `height`.
fn add_lathed_base(builder: &mut FurnitureMeshBuilder, height: f32, shape: &[(f32, f32)]) {
    let profile: Vec<[f32; 2]> =
        shape.iter().map(|(out, up)| [out * builder.half_width.min(builder.half_depth), up * height]).collect();
    builder.mesh.add_lathe(Vec3::ZERO, &profile, 16, builder.accent);
}

fn add_tripod(builder: &mut FurnitureMeshBuilder, spread: f32, neck: f32, top: f32, radius: f32) {
    for out in [0.25, 0.583, 0.917].map(|fraction| Vec2::from_angle(fraction * TAU)) {
        builder.add_leg(out * spread, vec3(out.x * neck, top, out.y * neck), radius, builder.accent);
    }
}

pub fn build_lamp(builder: &mut FurnitureMeshBuilder, kind: Kind) {
    let (radius, height, span) =
        (builder.half_width.min(builder.half_depth), builder.height, compute_shade_span(builder, kind));
    match (kind, builder.design) {
        (_, Stem) => {
            add_lathed_base(builder, 0.03, &[(0.68, 0.0), (0.68, 0.5), (0.64, 0.7), (0.1, 1.0), (0.0, 1.0)]);
            builder.mesh.add_rod(Vec3::ZERO, Vec3::Y * (span.0 + 0.04), [0.011; 2], builder.accent);
            add_drum_shade(builder, span, 0.72);
        }
        (_, Tripod) => {
            add_tripod(builder, radius * 0.92, 0.015, span.0 + 0.03, 0.015);
            add_drum_shade(builder, span, 0.94);
        }
        (Kind::FloorLamp, _) => {
            add_tripod(builder, radius * 0.8, radius * 0.35, span.0 + height * 0.03, 0.008);
            add_lantern_shade(builder, span, 0.55);
        }
        (_, Gourd) => {
            add_lathed_base(
                builder,
                span.0,
                &[
                    (0.3, 0.0),
                    (0.46, 0.08),
                    (0.57, 0.22),
                    (0.6, 0.37),
                    (0.55, 0.52),
                    (0.41, 0.67),
                    (0.22, 0.8),
                    (0.12, 0.92),
                    (0.1, 1.1),
                ],
            );
            add_drum_shade(builder, span, 0.64);
        }
        (_, Mushroom) => {
            add_lathed_base(builder, span.0, &[(0.48, 0.0), (0.48, 0.04), (0.42, 0.4), (0.2, 1.05)]);
            builder.mesh.add_lathe(
                Vec3::ZERO,
                &[vec![[0.0, span.0], [radius, span.0]], create_dome_profile(radius, span)].concat(),
                LATHE_SIDE_COUNT,
                builder.main,
            );
        }
        (Kind::TableLamp, _) => {
            add_lathed_base(builder, span.0 + radius * 0.12, &[(0.62, 0.0), (0.62, 0.06), (0.4, 1.0)]);
            add_lantern_shade(builder, span, 1.0);
        }
        (_, design) => {
            builder.mesh.add_tube(&[Vec3::Y * span.1 * 0.7, Vec3::Y * (height - 0.01)], 0.004, builder.accent);
            builder.mesh.add_rod(
                Vec3::Y * (height - 0.022),
                Vec3::Y * height,
                [(radius * 0.3).min(0.05); 2],
                builder.accent,
            );
            match design {
                Dome => {
                    builder.mesh.add_lathe(
                        Vec3::ZERO,
                        &create_dome_profile(radius, span),
                        LATHE_SIDE_COUNT,
                        builder.accent,
                    );
                    let lining: Vec<[f32; 2]> =
                        create_dome_profile(radius - 0.004, (0.0, span.1 - 0.006)).into_iter().rev().collect();
                    builder.mesh.add_lathe(Vec3::ZERO, &lining, LATHE_SIDE_COUNT, builder.main);
                    let bulb = [(0.0, 0.0), (0.17, 0.06), (0.24, 0.22), (0.17, 0.4), (0.07, 0.6)];
                    builder.mesh.add_lathe(
                        Vec3::ZERO,
                        &bulb.map(|(out, up)| [out * span.1, up * span.1]),
                        12,
                        builder.main,
                    );
                }
                Globe => add_lantern_shade(builder, span, 1.0),
                _ => add_drum_shade(builder, span, 0.3),
            }
        }
    }
    builder.scale_to_fit();
}
