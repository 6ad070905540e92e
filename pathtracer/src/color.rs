//! Linear sRGB colors, and the unit of light.

use glam::{Vec2, Vec3A};

/// Light is in watts at the peak luminous efficacy, as in Blender: a radiance of 1 is 683 cd/m².
pub const LUMENS_PER_WATT: f32 = 683.0;

#[inline]
pub fn compute_luminance(color: Vec3A) -> f32 {
    color.dot(Vec3A::new(0.2126, 0.7152, 0.0722))
}

/// The color of a black body, with a luminance of 1. It uses Krystek's approximation of the Planckian locus.
pub fn convert_kelvin_to_rgb(kelvin: f32) -> Vec3A {
    let kelvin = kelvin.clamp(1800.0, 15_000.0);
    let evaluate_quadratic = |[a, b, c]: [f32; 3]| a + kelvin * (b + kelvin * c);
    let u = evaluate_quadratic([0.860_117_7, 1.541_183e-4, 1.286_412e-7])
        / evaluate_quadratic([1.0, 8.424_202e-4, 7.081_452e-7]);
    let v = evaluate_quadratic([0.317_398_7, 4.228_063e-5, 4.204_817e-8])
        / evaluate_quadratic([1.0, -2.897_418e-5, 1.614_561e-7]);
    let chromaticity = Vec2::new(3.0 * u, 2.0 * v) / (2.0 * u - 8.0 * v + 4.0);
    let xyz = Vec3A::new(chromaticity.x, chromaticity.y, 1.0 - chromaticity.element_sum());
    let rows = [[3.2406, -1.5372, -0.4986], [-0.9689, 1.8758, 0.0415], [0.0557, -0.204, 1.057]];
    let rgb = Vec3A::from(rows.map(|row| xyz.dot(row.into()))).max(Vec3A::splat(1e-3));
    rgb / compute_luminance(rgb)
}

/// A cubic that is within 0.002 of the sRGB decoding function.
#[inline]
pub fn decode_srgb(encoded: Vec3A) -> Vec3A {
    encoded * (encoded * (encoded * 0.3053 + 0.6822) + 0.0125)
}

/// Rises smoothly from 0 at `from` to 1 at `to`.
#[inline]
pub fn smoothstep(from: f32, to: f32, value: f32) -> f32 {
    let fraction = ((value - from) / (to - from)).clamp(0.0, 1.0);
    fraction * fraction * (3.0 - 2.0 * fraction)
}
