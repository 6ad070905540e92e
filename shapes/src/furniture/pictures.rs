//! Framed prints. Each is a few flat shapes in the colors of the item and its decor.

use std::f32::consts::{FRAC_PI_2, PI};

use alcove_scene::{Color, Design, Material, SurfaceFinish};
use glam::{Vec2, vec2};

use super::{
    builder::{FurnitureMeshBuilder, hash_to_unit_interval},
    hangings::{append_mesh_upright, build_frame},
};
use crate::{
    Mesh,
    color::{darken, lighten},
    mesh::create_ellipse,
};

const MOUNT: SurfaceFinish = SurfaceFinish::new(Material::Paint, 0xf6f2e9);
const SAND: SurfaceFinish = SurfaceFinish { color: Color(0xe7d9bf), ..MOUNT };

/// Shapes are given on a square from -1 to 1 with y down.
struct Canvas {
    mesh: Mesh,
    /// Half the size in meters. x is negative for a mirror image.
    half: Vec2,
    /// The height of layer 0, and the distance between layers.
    base: f32,
    step: f32,
}

impl Canvas {
    /// Shapes that overlap need different layers, from 0 to 5.
    fn paint_shape(&mut self, layer: u8, shape: &[Vec2], finish: SurfaceFinish) {
        let outline: Vec<_> = shape.iter().map(|at| at.clamp(Vec2::NEG_ONE, Vec2::ONE) * self.half).collect();
        let finish = SurfaceFinish { material: Material::Paint, ..finish };
        self.mesh.add_horizontal_face(&outline, &[], self.base + self.step * f32::from(layer), true, finish);
    }

    fn paint_block(&mut self, layer: u8, [x0, y0, x1, y1]: [f32; 4], finish: SurfaceFinish) {
        self.paint_shape(layer, &[vec2(x0, y0), vec2(x1, y0), vec2(x1, y1), vec2(x0, y1)], finish);
    }

    /// An ellipse about `x` and `y` whose radii keep their ratio on any canvas, turned by `angle` radians.
    fn paint_ellipse(&mut self, layer: u8, [x, y, radius_x, radius_y, angle]: [f32; 5], finish: SurfaceFinish) {
        let (turn, even) = (Vec2::from_angle(angle), self.half.abs().min_element() / self.half.abs());
        let mut shape = create_ellipse(Vec2::ZERO, vec2(radius_x, radius_y), 24);
        shape.iter_mut().for_each(|at| *at = vec2(x, y) + turn.rotate(*at) * even);
        self.paint_shape(layer, &shape, finish);
    }

    /// Everything below a sine curve.
    fn paint_ridge(&mut self, layer: u8, [y, amplitude, frequency, phase]: [f32; 4], finish: SurfaceFinish) {
        let point =
            |step: i8| vec2(f32::from(step) / 12.0, y + amplitude * (f32::from(step) / 12.0 * frequency + phase).sin());
        let shape: Vec<_> = (-12..=12).map(point).chain([Vec2::ONE, vec2(-1.0, 1.0)]).collect();
        self.paint_shape(layer, &shape, finish);
    }

    /// An arc about `center` over the two `angles`, closed through `rest`.
    fn paint_arc(
        &mut self,
        layer: u8,
        center: Vec2,
        [radius, from, to]: [f32; 3],
        rest: &[Vec2],
        finish: SurfaceFinish,
    ) {
        let point = |step: u8| center + Vec2::from_angle(from + (to - from) * f32::from(step) / 14.0) * radius;
        let shape: Vec<_> = (0..=14).map(point).chain(rest.iter().copied()).collect();
        self.paint_shape(layer, &shape, finish);
    }
}

pub fn build_picture(builder: &mut FurnitureMeshBuilder) {
    let (mesh, level) = build_frame(builder, 0.0, 0.018, MOUNT);
    let (half, seed) = (vec2(builder.half_width, builder.height / 2.0), builder.decor.arrangement);
    let half = if builder.is_round { half * 0.6 } else { half - 0.018 - half.min_element() * 0.17 };
    let (step, flip) = (builder.half_depth * 0.13, if seed % 2 == 0 { 1.0 } else { -1.0 });
    let mut canvas = Canvas { mesh, half: half * vec2(flip, 1.0), base: level + step, step };
    let (main, other, second, shift) = (builder.main, builder.decor.strong, builder.decor.second, seed as f32 * 0.7);
    let (pale, dark) = (lighten(main, 0.52), darken(main, 0.45));
    canvas.paint_block(0, [-1.0, -1.0, 1.0, 1.0], if seed % 4 < 2 { SAND } else { lighten(second, 0.7) });
    match builder.design {
        Design::Hills => {
            canvas.paint_ellipse(1, [0.35, -0.42, 0.3, 0.3, 0.0], main);
            canvas.paint_ridge(2, [0.1, 0.17, 2.3, 2.6 + shift], pale);
            canvas.paint_ridge(3, [0.38, 0.17, 2.3, 0.2 + shift], other);
            canvas.paint_ridge(4, [0.7, 0.17, 2.3, 3.6 + shift], darken(other, 0.4));
        }
        Design::Arches => {
            for (layer, finish) in (1..).zip([main, pale, other, SAND]) {
                let radius = 0.98 - 0.2 * f32::from(layer);
                let feet = [vec2(radius, 1.0), vec2(-radius, 1.0)];
                canvas.paint_arc(layer, Vec2::Y * 0.05, [radius, PI, 2.0 * PI], &feet, finish);
            }
        }
        Design::Circles => {
            canvas.paint_block(1, [-0.75, -0.2, 0.15, 0.8], other);
            canvas.paint_ellipse(2, [0.22, -0.22, 0.58, 0.58, 0.0], main);
            canvas.paint_ellipse(3, [-0.3, 0.3, 0.26, 0.26, 0.0], MOUNT);
            canvas.paint_block(4, [0.35, 0.55, 0.8, 0.62], darken(main, 0.7));
        }
        Design::Botanical => {
            canvas.paint_ellipse(1, [-0.25, -0.2, 0.55, 0.55, 0.0], lighten(other, 0.45));
            canvas.paint_shape(4, &[vec2(-0.015, 1.0), vec2(0.015, 1.0), vec2(0.1, -0.6)], dark);
            for index in 0..9_u8 {
                let (side, along) = (if index % 2 == 0 { 1.0 } else { -1.0 }, f32::from(index) / 8.0);
                let (length, reach) = (0.3 - 0.1 * along, half.min_element() / half.x);
                let leaf = [
                    0.1 * along + side * length * 0.78 * reach,
                    0.52 - 1.2 * along,
                    length,
                    length * 0.36,
                    -side * 0.65,
                ];
                canvas.paint_ellipse(2 + index / 2 % 2, leaf, if index % 3 == 0 { dark } else { main });
            }
        }
        Design::Waves => {
            for (layer, fraction) in (1..).zip([0.75, 0.55, 0.35, 0.15, 0.0]) {
                let y = 0.32 * f32::from(layer) - 0.85;
                canvas.paint_ridge(layer, [y, 0.07, 6.0, shift + 2.0 * f32::from(layer)], lighten(main, fraction));
            }
        }
        Design::Quarters => {
            for index in 0..9 {
                let cell = vec2((index % 3) as f32, (index / 3) as f32) * 0.6 - 0.6;
                let angle = FRAC_PI_2 * (hash_to_unit_interval(index + seed * 9) * 4.0).floor();
                let corner = cell - Vec2::from_angle(angle).rotate(Vec2::splat(0.3));
                let finish = [main, other, dark, second][(index + seed) % 4];
                canvas.paint_arc(1, corner, [0.6, angle, angle + FRAC_PI_2], &[corner], finish);
            }
        }
        Design::StillLife => {
            canvas.paint_block(1, [-1.0, 0.5, 1.0, 1.0], second);
            canvas.paint_block(2, [-0.42, -0.62, -0.22, 0.2], main);
            canvas.paint_ellipse(3, [-0.32, 0.25, 0.34, 0.46, 0.0], main);
            canvas.paint_ellipse(2, [0.42, 0.33, 0.14, 0.14, 0.0], dark);
            canvas.paint_arc(4, vec2(0.36, 0.38), [0.4, 0.0, PI], &[], other);
        }
        Design::Pebbles => {
            for (layer, finish) in (1..).zip([dark, other, main, second]) {
                let (size, tilt) = (0.82 - 0.14 * f32::from(layer), (shift + 2.4 * f32::from(layer)).sin() * 0.14);
                canvas.paint_ellipse(
                    layer,
                    [tilt * 0.6, 1.0 - 0.39 * f32::from(layer), size, size * 0.5, tilt],
                    finish,
                );
            }
        }
        Design::Sails => {
            canvas.paint_ellipse(1, [0.5, -0.5, 0.22, 0.22, 0.0], other);
            canvas.paint_block(1, [-1.0, 0.45, 1.0, 1.0], main);
            canvas.paint_shape(2, &[vec2(-0.12, -0.75), vec2(0.42, 0.36), vec2(-0.12, 0.36)], MOUNT);
            canvas.paint_shape(2, &[vec2(-0.18, -0.45), vec2(-0.18, 0.36), vec2(-0.6, 0.36)], pale);
            canvas.paint_shape(2, &[vec2(-0.58, 0.42), vec2(0.48, 0.42), vec2(0.32, 0.56), vec2(-0.44, 0.56)], dark);
        }
        _ => {
            canvas.paint_block(1, [-0.86, -0.86, 0.86, 0.1], main);
            canvas.paint_block(1, [-0.86, 0.18, 0.86, 0.34], MOUNT);
            canvas.paint_block(1, [-0.86, 0.42, 0.86, 0.86], if seed == 0 { dark } else { other });
        }
    }
    append_mesh_upright(builder, &canvas.mesh);
}
