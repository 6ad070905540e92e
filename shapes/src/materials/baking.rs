//! Bakes a material into the textures that a model file holds.

use alcove_scene::{Material, SurfaceFinish};
use glam::{Vec2, Vec3, vec2, vec3};

use super::{
    SurfaceSampler, TexturePattern, TilingLayout, get_material_properties,
    patterns::PATTERN_SIZE,
    tiling::{FLOOR_TILE_SIZE_M, WALL_TILE_SIZE_M},
};
use crate::Vertex;

/// A pale finish times a larger gain would exceed 1, which a model's color factor cannot.
const MAX_GAIN: f32 = 1.18;
const SRGB_TABLE_SIZE: usize = 4096;

/// One period of a material, as RGB rows in the order of increasing v.
pub struct BakedTexture {
    pub width: u32,
    pub height: u32,
    /// The albedo is the finish's color times `gain` times this, which is sRGB.
    pub color: Vec<u8>,
    pub gain: f32,
    /// Tangent-space normals, with green toward decreasing v. `None` for a material without relief.
    pub normal: Option<Vec<u8>>,
    size_m: Vec2,
    tiling: TilingLayout,
}

impl BakedTexture {
    /// The texture coordinates of `vertex`, where 1 is one period.
    pub fn to_texture_uv(&self, vertex: &Vertex) -> Vec2 {
        let is_wall_tile = self.tiling == TilingLayout::Tiles && vertex.normal.y.abs() < 0.5;
        vertex.uv / self.size_m * if is_wall_tile { FLOOR_TILE_SIZE_M / WALL_TILE_SIZE_M } else { 1.0 }
    }
}

fn encode_srgb(linear: f32) -> u8 {
    let encoded = if linear <= 0.003_130_8 { linear * 12.92 } else { 1.055 * linear.powf(1.0 / 2.4) - 0.055 };
    (encoded * 255.0).round() as u8
}

/// `None` if `material` has no pattern. It takes up to a few tenths of a second, so a caller caches the result.
pub fn bake_texture(material: Material) -> Option<BakedTexture> {
    let properties = get_material_properties(material);
    let [width, height] = match (properties.tiling, properties.pattern) {
        _ if properties.pattern_contrast == 0.0 => return None,
        (TilingLayout::Seamless, TexturePattern::Mottle) => [PATTERN_SIZE / 2; 2],
        (TilingLayout::Seamless, _) => [PATTERN_SIZE; 2],
        (TilingLayout::Boards, _) => [768, 1536],
        _ => [1024; 2],
    };
    let sampler = SurfaceSampler::new(SurfaceFinish::new(material, 0xff_ffff));
    let size_m = sampler.get_period_m();
    let texel_m = size_m / vec2(width as f32, height as f32);
    let sample = |index: u32| {
        let uv_m = (vec2((index % width) as f32, (index / width) as f32) + 0.5) * texel_m;
        sampler.sample_relative(uv_m, texel_m.min_element(), false)
    };
    let samples: Vec<_> = (0..width * height).map(sample).collect();
    let gain = samples.iter().map(|sample| sample.albedo.max_element()).fold(1.0, f32::max).min(MAX_GAIN);
    let srgb: Vec<u8> = (0..=SRGB_TABLE_SIZE).map(|step| encode_srgb(step as f32 / SRGB_TABLE_SIZE as f32)).collect();
    let encode_color = |albedo: Vec3| {
        albedo.to_array().map(|channel| srgb[((channel / gain * SRGB_TABLE_SIZE as f32) as usize).min(SRGB_TABLE_SIZE)])
    };
    let encode_normal =
        |slope: Vec2| vec3(-slope.x, slope.y, 1.0).normalize().to_array().map(|part| (part * 127.5 + 128.0) as u8);
    Some(BakedTexture {
        width,
        height,
        color: samples.iter().flat_map(|sample| encode_color(sample.albedo)).collect(),
        gain,
        normal: (properties.relief_m > 0.0)
            .then(|| samples.iter().flat_map(|sample| encode_normal(sample.slope)).collect()),
        size_m,
        tiling: properties.tiling,
    })
}
