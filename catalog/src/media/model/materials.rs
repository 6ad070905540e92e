//! Converts glTF materials. Every texture is decoded and encoded again, so no byte of the original file is served.

use std::collections::HashMap;

use alcove_scene::{Color, Material, SurfaceFinish};
use alcove_shapes::{
    color::to_linear_rgb,
    textured::{EncodedImage, TexturedMaterial},
};
use glam::{Affine2, Vec2, Vec3, Vec4};
use image::{DynamicImage, RgbaImage};
use serde_json::Value;

use super::{accessors::GlbDocument, ktx2::decode_ktx2, read_floats, read_index};
use crate::media::photo::{compute_mean_color, decode_image, encode_texture, shrink_to_fit};

/// Further materials get their mean color. It bounds a model's file, and its layers in the 3D view.
const MAX_BASE_COLOR_TEXTURES: usize = 6;
const MAX_DECODED_IMAGES: usize = 24;
const BASE_COLOR_SIZE_PX: u32 = 1024;
/// For normals, roughness, and colors with holes, which are stored without loss.
const DETAIL_SIZE_PX: u32 = 512;
const TEXTURE_EXTENSIONS: [&str; 2] = ["EXT_texture_webp", "KHR_texture_basisu"];
const DISPLAY_GAMMA: f32 = 2.2;
/// An untextured material that is more transparent than this is glass.
const MAX_GLASS_OPACITY: f32 = 0.7;
const MAX_CERAMIC_ROUGHNESS: f32 = 0.3;
const MIN_PLASTER_ROUGHNESS: f32 = 0.75;

#[derive(Clone)]
pub struct ConvertedMaterial {
    finish: SurfaceFinish,
    pub textures: Option<TexturedMaterial>,
    /// The `n` of the attribute `TEXCOORD_n`.
    pub uv_set: u64,
    pub uv_transform: Affine2,
}

fn to_color(linear: Vec3) -> Color {
    let [red, green, blue] =
        (linear.max(Vec3::ZERO).powf(1.0 / DISPLAY_GAMMA) * 255.0).round().to_array().map(|it| it as u8);
    Color(u32::from_be_bytes([0, red, green, blue]))
}

impl ConvertedMaterial {
    /// The finish, multiplied by the linear `vertex_color` if there is one.
    pub fn tint_finish(&self, vertex_color: Option<Vec3>) -> SurfaceFinish {
        let tinted = vertex_color.map(|tint| to_color(Vec3::from(to_linear_rgb(self.finish.color)) * tint));
        SurfaceFinish { color: tinted.unwrap_or(self.finish.color), ..self.finish }
    }
}

pub struct MaterialConverter<'a> {
    document: &'a GlbDocument<'a>,
    fallback: SurfaceFinish,
    materials: HashMap<Option<usize>, ConvertedMaterial>,
    /// By image index, at most `BASE_COLOR_SIZE_PX` across.
    images: HashMap<usize, Option<RgbaImage>>,
    base_colors: Vec<EncodedImage>,
}

/// The `KHR_texture_transform` of the texture reference `info`.
fn read_uv_transform(info: &Value) -> Affine2 {
    let transform = &info["extensions"]["KHR_texture_transform"];
    Affine2::from_scale_angle_translation(
        read_floats(&transform["scale"]).map_or(Vec2::ONE, Vec2::from),
        -transform["rotation"].as_f64().unwrap_or(0.0) as f32,
        read_floats(&transform["offset"]).map_or(Vec2::ZERO, Vec2::from),
    )
}

fn read_uv_set(info: &Value) -> u64 {
    info["extensions"]["KHR_texture_transform"]["texCoord"].as_u64().or(info["texCoord"].as_u64()).unwrap_or(0)
}

impl<'a> MaterialConverter<'a> {
    pub fn new(document: &'a GlbDocument<'a>, fallback: SurfaceFinish) -> Self {
        Self { document, fallback, materials: HashMap::new(), images: HashMap::new(), base_colors: Vec::new() }
    }

    /// `None` is glTF's default material.
    pub fn convert_material(&mut self, index: Option<usize>) -> ConvertedMaterial {
        if let Some(material) = self.materials.get(&index) {
            return material.clone();
        }
        let converted = match self.document.get_entry("materials", &index.into()) {
            Some(material) => self.read_material(material),
            None => {
                ConvertedMaterial { finish: self.fallback, textures: None, uv_set: 0, uv_transform: Affine2::IDENTITY }
            }
        };
        self.materials.insert(index, converted.clone());
        converted
    }

    /// The image of the texture reference `info`.
    fn load_image(&mut self, info: &Value) -> Option<&RgbaImage> {
        let (document, is_within_limit) = (self.document, self.images.len() < MAX_DECODED_IMAGES);
        let texture = document.get_entry("textures", &info["index"])?;
        let extension_sources = TEXTURE_EXTENSIONS.iter().filter_map(|name| texture["extensions"][name].get("source"));
        let source = texture.get("source").into_iter().chain(extension_sources).next()?;
        let decode = || {
            let bytes =
                document.read_view(&document.get_entry("images", source)?["bufferView"]).filter(|_| is_within_limit)?;
            let image = decode_image(bytes).map(DynamicImage::into_rgba8);
            Some(shrink_to_fit(&image.or_else(|| decode_ktx2(bytes, BASE_COLOR_SIZE_PX))?, BASE_COLOR_SIZE_PX))
        };
        self.images.entry(read_index(source)?).or_insert_with(decode).as_ref()
    }

    fn read_material(&mut self, material: &Value) -> ConvertedMaterial {
        let (pbr, extensions) = (&material["pbrMetallicRoughness"], &material["extensions"]);
        let legacy = extensions.get("KHR_materials_pbrSpecularGlossiness");
        let (info, factor) = match legacy {
            Some(legacy) => (&legacy["diffuseTexture"], &legacy["diffuseFactor"]),
            None => (&pbr["baseColorTexture"], &pbr["baseColorFactor"]),
        };
        let factor = read_floats(factor).map_or(Vec4::ONE, Vec4::from).clamp(Vec4::ZERO, Vec4::ONE);
        let read_factor = |value: &Value| value.as_f64().map_or(1.0, |factor| factor.clamp(0.0, 1.0) as f32);
        let roughness = read_factor(&pbr["roughnessFactor"]);
        let mut metallic = if legacy.is_some() { 0.0 } else { read_factor(&pbr["metallicFactor"]) };
        let mapping = [info, &material["normalTexture"]].into_iter().find(|info| !info.is_null()).unwrap_or(info);
        let (uv_set, uv_transform) = (read_uv_set(mapping), read_uv_transform(mapping));
        let has_alpha = material["alphaMode"].as_str().is_some_and(|mode| mode != "OPAQUE");

        let (base_color, color) = match self.convert_base_color(info, factor.truncate(), has_alpha) {
            Some(converted) => converted,
            None if info.is_null() => (None, to_color(factor.truncate())),
            None => (None, self.fallback.color),
        };
        // A vertex has one pair of coordinates, so a texture with another mapping is dropped.
        let mut load_detail = |info: &Value| {
            let has_same_mapping = (read_uv_set(info), read_uv_transform(info)) == (uv_set, uv_transform);
            let is_within_limit = self.materials.len() < MAX_BASE_COLOR_TEXTURES;
            let image = shrink_to_fit(self.load_image(info)?, DETAIL_SIZE_PX);
            let encoded = (has_same_mapping && is_within_limit).then(|| encode_texture(&image, false)).flatten();
            Some((encoded, compute_mean_color(&image).to_rgb().map(|channel| f32::from(channel) / 255.0)))
        };
        let normal = load_detail(&material["normalTexture"]).and_then(|(encoded, _)| encoded);
        // Without its texture, the metallic factor's default of 1 would turn cloth into metal.
        let unread_mean = [1.0, 1.0, if pbr["metallicRoughnessTexture"].is_null() { 1.0 } else { 0.0 }];
        let (metallic_roughness, [_, mean_roughness, mean_metallic]) =
            load_detail(&pbr["metallicRoughnessTexture"]).unwrap_or((None, unread_mean));

        let is_glass = base_color.is_none() && has_alpha && factor.w < MAX_GLASS_OPACITY
            || extensions["KHR_materials_transmission"]["transmissionFactor"].as_f64() > Some(0.5);
        let surface = match roughness * mean_roughness {
            _ if is_glass => Material::Glass,
            _ if metallic * mean_metallic > 0.5 => Material::Metal,
            ..MAX_CERAMIC_ROUGHNESS => Material::Ceramic,
            MIN_PLASTER_ROUGHNESS.. => Material::Plaster,
            _ => Material::Paint,
        };
        let roughness = if metallic_roughness.is_some() { roughness } else { roughness * mean_roughness };
        metallic *= if metallic_roughness.is_some() { 1.0 } else { mean_metallic };
        let is_double_sided = material["doubleSided"] == true;
        let textures =
            TexturedMaterial { base_color, normal, metallic_roughness, roughness, metallic, is_double_sided };
        ConvertedMaterial {
            finish: SurfaceFinish { material: surface, color },
            textures: (!is_glass).then_some(textures),
            uv_set,
            uv_transform,
        }
    }

    /// The texture of `info` multiplied by the linear `tint`, unless the model has too many, and its mean color.
    fn convert_base_color(
        &mut self,
        info: &Value,
        tint: Vec3,
        has_alpha: bool,
    ) -> Option<(Option<EncodedImage>, Color)> {
        let is_within_limit = self.base_colors.len() < MAX_BASE_COLOR_TEXTURES;
        let source = self.load_image(info)?;
        let has_holes = has_alpha && is_within_limit && source.pixels().any(|pixel| pixel[3] < 128);
        // Over the limit only the mean is needed.
        let side = if has_holes {
            DETAIL_SIZE_PX
        } else if is_within_limit {
            BASE_COLOR_SIZE_PX
        } else {
            16
        };
        let (mut image, factors) = (shrink_to_fit(source, side), tint.powf(1.0 / DISPLAY_GAMMA).to_array());
        for pixel in image.pixels_mut() {
            pixel
                .0
                .iter_mut()
                .zip(factors)
                .for_each(|(channel, factor)| *channel = (f32::from(*channel) * factor).round() as u8);
            pixel[3] = if has_holes { pixel[3] } else { u8::MAX };
        }
        let encoded = is_within_limit.then(|| encode_texture(&image, has_holes)).flatten();
        self.base_colors.extend(encoded.clone().filter(|encoded| !self.base_colors.contains(encoded)));
        Some((encoded, compute_mean_color(&image)))
    }
}
