//! Automatic exposure and white balance, and the tone curve.
//!
//! The meter reads the incident light, so a dark room stays dark in color. As in an interiors photographer's blended
//! exposures, the view outside, direct sunlight and lit shades are dimmed separately, to keep their detail.

use std::f32::consts::FRAC_1_PI;

use glam::{Vec3A, Vec4};

use crate::{
    backdrop::Backdrop,
    color::{compute_luminance, smoothstep},
    daylight::Daylight,
    film::{DIRECT_LAYER, FilmPixel, INDIRECT_LAYER, SPECULAR_LAYER},
    sampler::{hash_u32, to_unit_interval},
};

/// The displayed value of a white surface under the metered light, by day and by lamplight.
const DAY_KEY: f32 = 0.86;
const NIGHT_KEY: f32 = 0.47;
/// Sunlit surfaces are meant to look brighter than the key.
const METERED_SUN_FRACTION: f32 = 0.3;
const METERED_PERCENTILE: usize = 55;
/// How much of the light's color cast is removed, by day and by lamplight.
const DAY_ADAPTATION: f32 = 0.85;
const NIGHT_ADAPTATION: f32 = 0.76;
/// Daylight that is balanced exactly looks cold.
const DAY_TINT: Vec3A = Vec3A::new(1.03, 1.0, 0.94);
/// About 0.02 lux. A darker picture is not brightened further.
const MIN_METERED_LIGHT: f32 = 1e-5;
/// The displayed values at most of a white surface outdoors, of direct sunlight on one, and of a lit shade.
const MAX_EXTERIOR: f32 = 1.9;
const MAX_SUNLIGHT: f32 = 3.0;
const MAX_SHADE: f32 = 2.4;
const MAX_REFLECTION: f32 = 4.0;
/// Displayed light above this is compressed before it is multiplied by the albedo, which keeps textures' contrast.
const COMPRESSION_KNEE: f32 = 1.5;
const COMPRESSION_EXPONENT: f32 = 0.38;
/// The light's color stays within this distance of white, by day and by lamplight. Where lamps and daylight mix, one
/// white balance would otherwise leave one part of a wall orange and another blue.
const DAY_MAX_CAST: f32 = 0.3;
const NIGHT_MAX_CAST: f32 = 0.6;
/// The tone curve is linear below this.
const SHOULDER_START: f32 = 0.5;

#[derive(Clone, Copy, Debug)]
pub struct Exposure {
    /// From radiance to display-referred linear color, with the white balance.
    pub scale: Vec3A,
    exterior_gain: f32,
    sun_gain: f32,
    max_cast: f32,
    backdrop: Backdrop,
}

impl Exposure {
    /// Meters `pixels`, a small picture traced without an exposure. The ground under a dollhouse is ignored.
    pub(crate) fn from_pixels(pixels: &[FilmPixel], daylight: &Daylight) -> Self {
        let get_light = |pixel: &FilmPixel| {
            let sunlight = Vec3A::from(pixel.unfiltered / pixel.diffuse_albedo.max(glam::Vec3::splat(0.05)));
            Vec3A::from_vec4(pixel.layers[DIRECT_LAYER] + pixel.layers[INDIRECT_LAYER])
                + sunlight * METERED_SUN_FRACTION
        };
        let subject = pixels.iter().filter(|pixel| pixel.exterior_fraction == 0.0 && pixel.position.y > -0.05);
        let mut lights: Vec<_> = subject.map(get_light).filter(|light| compute_luminance(*light) > 0.0).collect();
        lights.sort_by(|a, b| compute_luminance(*a).total_cmp(&compute_luminance(*b)));
        let outdoors = daylight.sky_radiance + daylight.sun_irradiance * 0.5 * FRAC_1_PI;
        let metered = lights.get(lights.len() * METERED_PERCENTILE / 100).copied().unwrap_or(outdoors);
        let middle = &lights[lights.len() / 4..lights.len() * 9 / 10];
        let cast = middle.iter().map(|light| *light / compute_luminance(*light)).sum::<Vec3A>();
        let cast = if middle.is_empty() { Vec3A::ONE } else { (cast / middle.len() as f32).max(Vec3A::splat(0.05)) };

        let day_fraction = smoothstep(-4.0, 8.0, daylight.get_sun_elevation_degrees());
        let blend = |night: f32, day: f32| night + (day - night) * day_fraction;
        let balance = cast.powf(-blend(NIGHT_ADAPTATION, DAY_ADAPTATION)) * Vec3A::ONE.lerp(DAY_TINT, day_fraction);
        let factor = blend(NIGHT_KEY, DAY_KEY) / compute_luminance(metered).max(MIN_METERED_LIGHT);
        let limit_gain = |light: Vec3A, max: f32| max / (compute_luminance(light) * factor).max(max);
        Self {
            scale: balance / compute_luminance(balance * cast) * factor,
            exterior_gain: limit_gain(outdoors, MAX_EXTERIOR),
            sun_gain: limit_gain(daylight.sun_irradiance * 0.7 * FRAC_1_PI, MAX_SUNLIGHT),
            max_cast: blend(NIGHT_MAX_CAST, DAY_MAX_CAST),
            backdrop: Backdrop::from_sun_elevation(daylight.get_sun_elevation_degrees()),
        }
    }

    /// The factors for a surface's ambient light and for its direct sunlight.
    #[inline]
    pub(crate) fn get_gains(&self, is_exterior: bool) -> (f32, f32) {
        if is_exterior { (self.exterior_gain, self.exterior_gain) } else { (1.0, self.sun_gain) }
    }

    /// The radiance that displays as the backdrop's color.
    pub(crate) fn get_backdrop(&self, direction: Vec3A) -> Vec3A {
        self.backdrop.get_color(direction) / self.scale
    }

    /// Dims a shade, more so toward its outline, where the cosine to the viewer, `facing`, is small.
    pub(crate) fn dim_shade(&self, emission: Vec3A, facing: f32) -> Vec3A {
        self.limit_radiance(emission, MAX_SHADE) * (0.35 + 0.65 * facing * facing)
    }

    pub(crate) fn limit_reflection(&self, radiance: Vec3A) -> Vec3A {
        self.limit_radiance(radiance, MAX_REFLECTION)
    }

    fn limit_radiance(&self, radiance: Vec3A, max: f32) -> Vec3A {
        radiance * (max / compute_luminance(radiance * self.scale).max(max))
    }

    /// The sRGB color of `pixel`, whose denoised layers are `layers`. `index` seeds the dither.
    pub(crate) fn develop_pixel(&self, pixel: &FilmPixel, layers: &[Vec4; 3], index: u32) -> [u8; 3] {
        let compress_light = |light: Vec4| {
            let light = Vec3A::from_vec4(light) * self.scale;
            let luminance = compute_luminance(light).max(1e-6);
            let cast = light / luminance - 1.0;
            let cast = cast / (1.0 + cast.length_squared() / self.max_cast.powi(2)).sqrt();
            (1.0 + cast) * luminance / (1.0 + (luminance / COMPRESSION_KNEE).powi(2)).powf(COMPRESSION_EXPONENT)
        };
        let color = compress_light(layers[DIRECT_LAYER] + layers[INDIRECT_LAYER]) * Vec3A::from(pixel.diffuse_albedo)
            + Vec3A::from_vec4(layers[SPECULAR_LAYER]) * Vec3A::from(pixel.specular_albedo) * self.scale
            + Vec3A::from(pixel.unfiltered) * self.scale;
        let dither = to_unit_interval(hash_u32(index));
        apply_tone_curve(color).to_array().map(|channel| (encode_srgb(channel) * 255.0 + dither) as u8)
    }
}

/// Linear in the midtones, so that finishes keep their color, with a slight toe and a desaturating shoulder.
fn apply_tone_curve(color: Vec3A) -> Vec3A {
    let color = color.max(Vec3A::ZERO);
    let color = color * (color + 0.035) / (color + 0.09) * 1.06;
    let excess = (color - SHOULDER_START).max(Vec3A::ZERO);
    let compressed = color.min(Vec3A::splat(SHOULDER_START)) + excess / (1.0 + excess / (1.06 - SHOULDER_START));
    let hue_preserving = color * (compressed.max_element() / color.max_element().max(1e-6));
    compressed.lerp(hue_preserving, 0.3).min(Vec3A::ONE)
}

fn encode_srgb(linear: f32) -> f32 {
    if linear <= 0.003_130_8 { 12.92 * linear } else { 1.055 * linear.powf(1.0 / 2.4) - 0.055 }
}
