//! The view outside: sky, clouds and a line of trees, in display-referred linear color. It lights nothing.

use glam::{Vec2, Vec3A, Vec3Swizzles};

use crate::{
    color::smoothstep,
    sampler::{hash_u32, to_unit_interval},
};

/// Colors for night, dusk and day.
type Palette = [[f32; 3]; 3];
const ZENITH: Palette = [[0.006, 0.012, 0.035], [0.16, 0.24, 0.48], [0.36, 0.64, 1.1]];
const HORIZON: Palette = [[0.018, 0.028, 0.06], [0.85, 0.55, 0.38], [1.05, 1.25, 1.4]];
const CLOUD: Palette = [[0.016, 0.022, 0.045], [0.7, 0.48, 0.45], [1.7, 1.68, 1.62]];
const SHADED_FOLIAGE: Palette = [[0.002, 0.004, 0.007], [0.035, 0.05, 0.05], [0.11, 0.19, 0.12]];
const LIT_FOLIAGE: Palette = [[0.005, 0.008, 0.012], [0.11, 0.12, 0.07], [0.62, 0.74, 0.34]];
const LAWN: Palette = [[0.005, 0.008, 0.012], [0.1, 0.11, 0.08], [0.6, 0.72, 0.42]];
/// For each line of trees from the farthest: its mean height as a slope, the crowns in one radian, and its haze.
const TREE_LINES: [[f32; 3]; 3] = [[0.04, 26.0, 0.6], [0.055, 12.0, 0.32], [0.06, 5.5, 0.12]];
/// Below this the lawn hides the trees.
const MIN_TREE_SLOPE: f32 = -0.105;
/// The boughs across one crown, and the clusters of leaves across one bough.
const BOUGHS_PER_CROWN: f32 = 4.5;
const CLUSTERS_PER_BOUGH: f32 = 5.0;

#[derive(Clone, Copy, Debug)]
pub struct Backdrop {
    zenith: Vec3A,
    horizon: Vec3A,
    cloud: Vec3A,
    foliage: [Vec3A; 2],
    lawn: Vec3A,
}

impl Backdrop {
    pub fn from_sun_elevation(degrees: f32) -> Self {
        let blend_palette = |palette: Palette| {
            let [night, dusk, day] = palette.map(Vec3A::from);
            night.lerp(dusk, smoothstep(-9.0, 1.0, degrees).powi(2)).lerp(day, smoothstep(0.0, 12.0, degrees))
        };
        Self {
            zenith: blend_palette(ZENITH),
            horizon: blend_palette(HORIZON),
            cloud: blend_palette(CLOUD),
            foliage: [SHADED_FOLIAGE, LIT_FOLIAGE].map(blend_palette),
            lawn: blend_palette(LAWN),
        }
    }

    pub fn get_color(&self, direction: Vec3A) -> Vec3A {
        let (heading, slope) = (direction.xz().normalize_or(Vec2::X), direction.y);
        let mut color = self.horizon.lerp(self.zenith, smoothstep(-0.05, 0.55, slope));
        if slope > 0.0 {
            let cover = sample_fractal_noise(direction.xz() * (1.6 / (slope + 0.22)), 3);
            color = color.lerp(self.cloud, smoothstep(0.48, 0.72, cover) * 0.85);
        }
        if slope > 0.25 {
            return color;
        }
        if slope > MIN_TREE_SLOPE {
            // The angle is mirrored, which keeps the noise seamless in a panorama.
            let at = Vec2::new(heading.to_angle().abs(), slope);
            color = TREE_LINES.into_iter().rev().find_map(|line| self.shade_trees(at, line)).unwrap_or(color);
        }
        if slope > -0.04 {
            return color;
        }
        let grass = sample_fractal_noise(direction.xz() * (0.6 / slope), 3);
        color.lerp(self.lawn * (0.7 + 0.6 * grass), smoothstep(-0.06, -0.085, slope + (grass - 0.5) * 0.04))
    }

    /// The color of one of `TREE_LINES` at a heading and a slope. `None` above its crowns.
    fn shade_trees(&self, at: Vec2, [height, frequency, haze]: [f32; 3]) -> Option<Vec3A> {
        let (tree, offset) = ((at.x * frequency) as u32, (at.x * frequency).fract() * 2.0 - 1.0);
        let random = to_unit_interval(hash_u32(tree + frequency as u32 * 100));
        let dome = height * (2.6 * random * random + 0.3) * (1.0 - offset * offset).sqrt();
        let on_boughs = at * frequency * BOUGHS_PER_CROWN;
        let boughs = sample_fractal_noise(on_boughs, 2);
        let leaves = sample_fractal_noise(on_boughs * CLUSTERS_PER_BOUGH, 2);
        let depth = (dome - at.y) * frequency + (boughs - 0.5) * 0.55 + (leaves - 0.5) * 0.3;
        // A bough is lit from above, where the noise falls off.
        let relief = || boughs - sample_fractal_noise(on_boughs + Vec2::new(0.1, 0.3), 2);
        (depth > 0.0).then(|| {
            let light = 0.25 + 1.3 * relief() + 0.75 * leaves - 0.35 * depth.min(1.0);
            self.foliage[0].lerp(self.foliage[1], light.clamp(0.0, 1.0)).lerp(self.horizon, haze)
        })
    }
}

/// Value noise from 0 to 1.
fn sample_fractal_noise(point: Vec2, octave_count: u32) -> f32 {
    let sample_octave = |octave: u32| {
        let point = point * 2.17_f32.powi(octave as i32) + 4096.0;
        let cell = point.to_array().map(|coordinate| coordinate as u32);
        let weight =
            (point - Vec2::from(cell.map(|index| index as f32))).map(|fraction| smoothstep(0.0, 1.0, fraction));
        let get_corner = |x: u32, y: u32| to_unit_interval(hash_u32((cell[0] + x) ^ (cell[1] + y) << 16));
        let sample_row = |y: u32| get_corner(0, y) * (1.0 - weight.x) + get_corner(1, y) * weight.x;
        (sample_row(0) * (1.0 - weight.y) + sample_row(1) * weight.y - 0.5) / (1 << octave) as f32
    };
    0.5 + 0.6 * (0..octave_count).map(sample_octave).sum::<f32>()
}
