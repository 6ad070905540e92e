//! Low-discrepancy sampling: one Owen-scrambled Sobol sequence, shared by neighboring pixels in Morton order. Any block
//! of pixels is then stratified as a whole, so most of the error is of high frequency and the denoiser removes it.

use std::f32::consts::TAU;

use glam::{Vec2, Vec3A};

/// Pixels share a sequence within square tiles of `2^TILE_BITS`, which leaves 18 bits of the index for their samples.
const TILE_BITS: u32 = 7;

/// One point of an unbounded number of two-dimensional sequences.
#[derive(Clone, Copy)]
pub struct Sampler {
    reversed_index: u32,
    seed: u32,
}

impl Sampler {
    pub fn new(index: u32, seed: u32) -> Self {
        Self { reversed_index: index.reverse_bits(), seed: hash_u32(seed) }
    }

    /// Sample `index` of the `count` that pixel (`x`, `y`) takes.
    pub fn from_pixel([x, y]: [u32; 2], index: u32, count: u32, seed: u32) -> Self {
        let spread_bits = |value: u32| {
            let value = value & ((1 << TILE_BITS) - 1);
            let value = (value | value << 4) & 0x0f0f;
            let value = (value | value << 2) & 0x3333;
            (value | value << 1) & 0x5555
        };
        let tile = (x >> TILE_BITS) | (y >> TILE_BITS) << 12;
        Self::new((spread_bits(x) | spread_bits(y) << 1) * count + index, hash_u32(seed) ^ tile)
    }

    /// The point in [0, 1)² of the sequence numbered `dimension`.
    #[inline]
    pub fn sample_2d(self, dimension: u32) -> Vec2 {
        let seed = hash_u32(self.seed.wrapping_add(dimension));
        let index = permute_bits(self.reversed_index, seed).reverse_bits();
        // The generator matrix of Sobol's second dimension is Pascal's triangle modulo 2, here with its output reversed.
        let mut second = index ^ index >> 16;
        second ^= (second & 0xff00_ff00) >> 8;
        second ^= (second & 0xf0f0_f0f0) >> 4;
        second ^= (second & 0xcccc_cccc) >> 2;
        second ^= (second & 0xaaaa_aaaa) >> 1;
        let scramble = |bits: u32, factor: u32| permute_bits(bits, seed.wrapping_mul(factor)).reverse_bits();
        Vec2::new(to_unit_interval(scramble(index, 0x9e37_79b9)), to_unit_interval(scramble(second, 0x85eb_ca6b)))
    }
}

/// A Laine-Karras permutation: each bit of the result depends only on that bit and lower ones.
#[inline]
fn permute_bits(mut bits: u32, seed: u32) -> u32 {
    bits ^= bits.wrapping_mul(0x3d20_adea);
    bits = bits.wrapping_add(seed).wrapping_mul(seed >> 16 | 1);
    bits ^= bits.wrapping_mul(0x0552_6c56);
    bits ^ bits.wrapping_mul(0x53a2_2864)
}

#[inline]
pub fn hash_u32(value: u32) -> u32 {
    let value = (value ^ value >> 16).wrapping_add(0x632b_e5ab).wrapping_mul(0x7feb_352d);
    let value = (value ^ value >> 15).wrapping_mul(0x846c_a68b);
    value ^ value >> 16
}

#[inline]
pub fn to_unit_interval(bits: u32) -> f32 {
    (bits >> 8) as f32 / (1 << 24) as f32
}

/// The unit vector at `turns` × 360°, for `turns` in [0, 1]. A polynomial, since `sin_cos` would dominate sampling.
#[inline]
pub fn compute_circle_point(turns: f32) -> Vec2 {
    let quarter = (turns - 0.5) * (TAU / 4.0);
    let square = quarter * quarter;
    let sin = quarter * (1.0 + square * (-1.0 / 6.0 + square * (1.0 / 120.0 - square / 5040.0)));
    let cos = 1.0 + square * (-0.5 + square * (1.0 / 24.0 + square * (-1.0 / 720.0 + square / 40320.0)));
    let half = Vec2::new(cos * cos - sin * sin, 2.0 * sin * cos);
    Vec2::new(half.y * half.y - half.x * half.x, -2.0 * half.x * half.y)
}

/// The direction at the angle from `axis` whose cosine is `cosine`, and `turns` around it.
#[inline]
pub fn rotate_about_axis(axis: Vec3A, cosine: f32, turns: f32) -> Vec3A {
    let (tangent, bitangent) = axis.any_orthonormal_pair();
    let radial = compute_circle_point(turns) * (1.0 - cosine * cosine).max(0.0).sqrt();
    tangent * radial.x + bitangent * radial.y + axis * cosine
}

/// A direction whose density is its cosine to `normal`, over π.
#[inline]
pub fn sample_cosine_direction(normal: Vec3A, point: Vec2) -> Vec3A {
    rotate_about_axis(normal, (1.0 - point.x).sqrt(), point.y)
}
