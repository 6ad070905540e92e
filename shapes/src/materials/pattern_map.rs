//! Evaluates a pattern's layers into a mipmapped texture, once per process.

use std::{f32::consts::PI, sync::OnceLock};

use glam::{Vec2, Vec3, Vec3Swizzles, vec2, vec3};

use super::patterns::{LayerOperation, PATTERN_COUNT, PATTERN_SIZE, PATTERNS, PatternLayer, TexturePattern};

const SIZE: usize = PATTERN_SIZE as usize;

#[inline]
fn to_texel_center(index: usize) -> f32 {
    (index as f32 + 0.5) / SIZE as f32
}

/// Floor and fractional part of `value`. `f32::floor` is a slow library call on baseline x86-64.
#[inline]
pub(super) fn split_integer_and_fraction(value: f32) -> (i32, f32) {
    let truncated = value as i32;
    let whole = truncated.saturating_sub(i32::from(value < truncated as f32));
    (whole, (value - whole as f32).clamp(0.0, 1.0))
}

/// Three pseudorandom numbers from 0 to 1 for a cell. It is `hash` of `common.glsl`.
#[inline]
pub(super) fn hash_cell(column: i32, row: i32) -> Vec3 {
    let get_fraction = |vector: Vec3| vector.map(|value| split_integer_and_fraction(value).1);
    let mut mixed = get_fraction(vec3(column as f32 * 0.1031, row as f32 * 0.103, column as f32 * 0.0973));
    mixed += mixed.dot(mixed.yxz() + 33.33);
    get_fraction((mixed.xxy() + mixed.yzz()) * mixed.zyx())
}

fn smoothstep(from: f32, to: f32, value: f32) -> f32 {
    let fraction = ((value - from) / (to - from)).clamp(0.0, 1.0);
    fraction * fraction * (3.0 - 2.0 * fraction)
}

/// A layer with the hash of each of its cells.
struct HashedLayer {
    operation: LayerOperation,
    cells: [i32; 2],
    amount: f32,
    hashes: Vec<Vec3>,
    /// For each column of texels, its cell and the weight of the next cell's noise.
    columns: Vec<(usize, f32)>,
}

impl HashedLayer {
    fn from_layer(&(operation, cells, amount): &PatternLayer) -> Self {
        let [columns, rows] = cells.map(i32::from);
        let hash_row = |row| (0..columns).map(move |column| hash_cell(column + columns, row + rows));
        let locate_column = |index: usize| {
            let (column, right) = split_integer_and_fraction(to_texel_center(index) * columns as f32);
            (column as usize, smoothstep(0.0, 1.0, right))
        };
        let hashes = (0..rows).flat_map(hash_row).collect();
        Self { operation, cells: [columns, rows], amount, hashes, columns: (0..SIZE).map(locate_column).collect() }
    }

    /// `column` and `row` may be one cell outside the pattern.
    #[inline]
    fn get_hash(&self, column: i32, row: i32) -> Vec3 {
        let wrap = |index: i32, count: i32| index + count * (i32::from(index < 0) - i32::from(index >= count));
        self.hashes[(wrap(row, self.cells[1]) * self.cells[0] + wrap(column, self.cells[0])) as usize]
    }

    /// Calls `apply` with each texel's column and its smooth noise from -1 to 1, times `amount`, along the row at `v`.
    #[inline]
    fn apply_noise(&self, v: f32, mut apply: impl FnMut(usize, f32)) {
        let (row, down) = split_integer_and_fraction(v * self.cells[1] as f32);
        let down = smoothstep(0.0, 1.0, down);
        let blend_rows = |column| self.get_hash(column, row).x * (1.0 - down) + self.get_hash(column, row + 1).x * down;
        let knots: Vec<_> = (0..=self.cells[0]).map(|column| (blend_rows(column) * 2.0 - 1.0) * self.amount).collect();
        for (index, &(column, right)) in self.columns.iter().enumerate() {
            apply(index, knots[column] * (1.0 - right) + knots[column + 1] * right);
        }
    }

    /// The offset from `at` to the nearest Voronoi site, and that site's hash.
    fn find_nearest_site(&self, at: Vec2) -> (Vec2, Vec3) {
        let mut nearest = (Vec2::splat(9.0), Vec3::ZERO);
        for index in 0..9 {
            let (column, row) = (at.x as i32 + index % 3 - 1, at.y as i32 + index / 3 - 1);
            let random = self.get_hash(column, row);
            let offset = vec2(column as f32, row as f32) + random.xy() - at;
            if offset.length_squared() < nearest.0.length_squared() {
                nearest = (offset, random);
            }
        }
        nearest
    }

    fn scatter_chips(&self, tone: Vec3, at: Vec2) -> Vec3 {
        let (offset, random) = self.find_nearest_site(at);
        let Vec2 { x, y } = Vec2::from_angle(random.x * 9.0).rotate(offset);
        let distance = (x.abs() * 1.3 + y * 0.5).max(-y).max(y * 0.8 + x * 0.3);
        let stone = match (random.z * 13.0).fract() {
            ..0.4 => Vec3::splat(0.2),
            ..0.65 => vec3(-0.3, -0.3, -0.28),
            ..0.9 => vec3(-0.05, -0.3, -0.45),
            _ => Vec3::splat(-0.6),
        };
        let radius = 0.06 + random.z * random.z * self.amount;
        tone.lerp(stone, smoothstep(0.0, self.cells[0] as f32 / 400.0, radius - distance))
    }
}

/// The tones of one row of texels. A layer is applied to the whole row at once, since its noise is separable.
fn evaluate_row(layers: &[HashedLayer], row: usize) -> [Vec3; SIZE] {
    let (mut tones, mut phases, mut strengths) = ([Vec3::ZERO; SIZE], [0.0; SIZE], [1.0; SIZE]);
    let v = to_texel_center(row);
    for layer in layers {
        let (amount, y) = (layer.amount, v * layer.cells[1] as f32);
        let locate_texel = |column: usize| vec2(to_texel_center(column) * layer.cells[0] as f32, y);
        let get_line = |column: usize| split_integer_and_fraction(locate_texel(column).x + y + phases[column]).1;
        let texels = tones.iter_mut().enumerate();
        match layer.operation {
            LayerOperation::Noise => layer.apply_noise(v, |column, noise| tones[column] += noise),
            LayerOperation::Warp => layer.apply_noise(v, |column, noise| phases[column] += noise),
            LayerOperation::Fade => layer.apply_noise(v, |column, noise| strengths[column] += noise),
            LayerOperation::Rings => texels.for_each(|(column, tone)| {
                let line = get_line(column);
                *tone += amount
                    * (strengths[column] * smoothstep(0.45, 0.95, line) * (1.0 - smoothstep(0.9, 1.0, line)) - 0.3);
            }),
            LayerOperation::Lines => texels.for_each(|(column, tone)| {
                *tone += amount * strengths[column] * (1.0 - smoothstep(0.0, 0.064, (get_line(column) - 0.5).abs()));
            }),
            LayerOperation::Chips => {
                texels.for_each(|(column, tone)| *tone = layer.scatter_chips(*tone, locate_texel(column)))
            }
            LayerOperation::Domes => texels.for_each(|(column, tone)| {
                let (offset, random) = layer.find_nearest_site(locate_texel(column));
                *tone += amount * (0.18 - offset.length_squared() + (random.z - 0.5) * 0.4);
            }),
            LayerOperation::Threads => {
                let amplitude = amount * (y * 2.0 * PI).sin();
                texels.for_each(|(column, tone)| *tone += amplitude * (locate_texel(column).x * 2.0 * PI).sin());
            }
            LayerOperation::Holes => texels.for_each(|(column, tone)| {
                *tone += amount * (0.75 - smoothstep(0.22, 0.34, (locate_texel(column).fract() - 0.5).length()));
            }),
            LayerOperation::Warm => tones.iter_mut().for_each(|tone| *tone *= 1.05 + amount * vec3(-1.0, 0.0, 1.0)),
        }
    }
    tones
}

/// A pattern's tone, and the derivative of its green tone with respect to u and v in repeats.
#[derive(Clone, Copy, Default)]
pub(super) struct PatternTexel {
    pub tone: Vec3,
    pub gradient: Vec2,
}

impl PatternTexel {
    #[inline]
    fn lerp(self, other: Self, fraction: f32) -> Self {
        Self { tone: self.tone.lerp(other.tone, fraction), gradient: self.gradient.lerp(other.gradient, fraction) }
    }
}

pub(super) struct PatternMap {
    /// Row-major texels of each mipmap level, from `PATTERN_SIZE` square down to one texel.
    levels: Vec<Vec<PatternTexel>>,
}

impl PatternMap {
    pub fn get_or_build(pattern: TexturePattern) -> &'static Self {
        static MAPS: [OnceLock<PatternMap>; PATTERN_COUNT as usize] = [const { OnceLock::new() }; _];
        MAPS[pattern as usize].get_or_init(|| Self::from_layers(PATTERNS[pattern as usize]))
    }

    fn from_layers(layers: &[PatternLayer]) -> Self {
        let layers: Vec<_> = layers.iter().map(HashedLayer::from_layer).collect();
        let tones: Vec<_> = (0..SIZE).map(|row| evaluate_row(&layers, row)).collect();
        let get_height = |column: usize, row: usize| tones[row % SIZE][column % SIZE].y;
        let to_texel = |(index, &tone): (usize, &Vec3)| {
            let (column, row) = (index % SIZE + SIZE, index / SIZE + SIZE);
            let along_u = get_height(column + 1, row) - get_height(column - 1, row);
            let along_v = get_height(column, row + 1) - get_height(column, row - 1);
            PatternTexel { tone, gradient: vec2(along_u, along_v) * (SIZE as f32 / 2.0) }
        };
        let mut levels: Vec<Vec<_>> = vec![tones.as_flattened().iter().enumerate().map(to_texel).collect()];
        let mut size = SIZE;
        while size > 1 {
            let (finer, half) = (&levels[levels.len() - 1], size / 2);
            let average = |index: usize| {
                let first = index / half * 2 * size + index % half * 2;
                finer[first]
                    .lerp(finer[first + 1], 0.5)
                    .lerp(finer[first + size].lerp(finer[first + size + 1], 0.5), 0.5)
            };
            let coarser = (0..half * half).map(average).collect();
            levels.push(coarser);
            size = half;
        }
        Self { levels }
    }

    pub fn get_mean_tone(&self) -> Vec3 {
        self.levels[self.levels.len() - 1][0].tone
    }

    /// Bilinear sample of the level whose texels are no larger than `footprint`. Both arguments are in repeats.
    #[inline]
    pub fn sample(&self, uv: Vec2, footprint: f32) -> PatternTexel {
        let level = (((footprint * PATTERN_SIZE as f32) as u32).max(1).ilog2() as usize).min(self.levels.len() - 1);
        let (texels, size) = (&self.levels[level], (PATTERN_SIZE >> level) as i32);
        let at = uv * size as f32 - 0.5;
        let ((column, right), (row, down)) = (split_integer_and_fraction(at.x), split_integer_and_fraction(at.y));
        let fetch = |column: i32, row: i32| texels[((row & (size - 1)) * size + (column & (size - 1))) as usize];
        let across = |row: i32| fetch(column, row).lerp(fetch(column.wrapping_add(1), row), right);
        across(row).lerp(across(row.wrapping_add(1)), down)
    }
}
