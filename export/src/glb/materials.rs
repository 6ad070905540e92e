//! Converts finishes to glTF materials, with textures baked from the one material definition.

use std::sync::OnceLock;

use alcove_scene::{Material, SurfaceFinish, VariantArray};
use alcove_shapes::{
    Mesh, Vertex,
    color::to_linear_rgb,
    materials::{BakedTexture, bake_texture, get_material_properties},
};
use glam::{Vec2, Vec3};
use gltf_json::{
    Index, Texture, extensions,
    material::{AlphaMode, NormalTexture, PbrBaseColorFactor, PbrMetallicRoughness, StrengthFactor},
    texture::Info,
    validation::Checked::Valid,
};
use image::{ExtendedColorType, codecs::jpeg::JpegEncoder};
use rayon::prelude::*;
use serde::Serialize;

use super::GltfBuilder;
use crate::ExportError;

const GLASS_OPACITY: f32 = 0.25;
const SHEER_OPACITY: f32 = 0.45;
const JPEG_QUALITY: u8 = 90;
const SHEEN_EXTENSION: &str = "KHR_materials_sheen";
/// The sheen color at a `sheen` of 1, as a fraction of the base color.
const SHEEN_STRENGTH: f32 = 0.5;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct SheenExtension {
    sheen_color_factor: [f32; 3],
    sheen_roughness_factor: f32,
}

/// A baked texture whose `color` and `normal` hold JPEG files instead of pixels.
struct EncodedTexture(BakedTexture);

fn encode_texture(mut texture: BakedTexture) -> Result<EncodedTexture, String> {
    for pixels in [&mut texture.color].into_iter().chain(&mut texture.normal) {
        let mut file = Vec::new();
        JpegEncoder::new_with_quality(&mut file, JPEG_QUALITY)
            .encode(pixels, texture.width, texture.height, ExtendedColorType::Rgb8)
            .map_err(|error| error.to_string())?;
        *pixels = file;
    }
    Ok(EncodedTexture(texture))
}

/// Bakes and encodes each material once per process. `None` if `material` has no pattern.
fn get_or_encode_texture(material: Material) -> Result<Option<&'static EncodedTexture>, ExportError> {
    type Entry = OnceLock<Option<Result<EncodedTexture, String>>>;
    static TEXTURES: [Entry; Material::VARIANTS.len()] = [const { OnceLock::new() }; _];
    let texture = TEXTURES[material as usize].get_or_init(|| bake_texture(material).map(encode_texture));
    texture.as_ref().map(Result::as_ref).transpose().map_err(ExportError::from_write_error)
}

/// Bakes the textures that `meshes` use on every core, so that `get_or_encode_texture` finds them ready.
pub(super) fn bake_textures<'a>(meshes: impl Iterator<Item = &'a Mesh>) {
    let mut is_used = [false; Material::VARIANTS.len()];
    meshes.flat_map(|mesh| &mesh.vertices).for_each(|vertex| is_used[vertex.finish.material as usize] = true);
    let materials = Material::VARIANTS.iter().filter(|material| is_used[**material as usize]);
    // An error is cached, and is returned when the texture is embedded.
    materials.par_bridge().for_each(|material| drop(get_or_encode_texture(*material)));
}

/// The texture of `material`, whose `color` and `normal` hold JPEG files.
pub(crate) fn get_baked_jpegs(material: Material) -> Result<Option<&'static BakedTexture>, ExportError> {
    Ok(get_or_encode_texture(material)?.map(|EncodedTexture(baked)| baked))
}

pub(super) fn to_texture_info(index: Index<Texture>) -> Info {
    Info { index, tex_coord: 0, extensions: None, extras: None }
}

pub(super) fn to_normal_texture(index: Index<Texture>) -> NormalTexture {
    NormalTexture { index, scale: 1.0, tex_coord: 0, extensions: None, extras: None }
}

/// One material's textures in a document.
#[derive(Clone, Copy)]
struct EmbeddedTexture {
    baked: &'static BakedTexture,
    color: Index<Texture>,
    normal: Option<Index<Texture>>,
}

/// The materials and textures that a document already holds.
pub(super) struct MaterialCache {
    finishes: Vec<(SurfaceFinish, Index<gltf_json::Material>)>,
    /// By material. `None` until it is used, and for a material without a pattern.
    textures: [Option<EmbeddedTexture>; Material::VARIANTS.len()],
}

impl Default for MaterialCache {
    fn default() -> Self {
        Self { finishes: Vec::new(), textures: [None; _] }
    }
}

impl MaterialCache {
    pub fn to_texture_uv(&self, vertex: &Vertex) -> Vec2 {
        let texture = &self.textures[vertex.finish.material as usize];
        texture.as_ref().map_or(vertex.uv, |texture| texture.baked.to_texture_uv(vertex))
    }
}

impl GltfBuilder {
    pub fn find_or_add_material(&mut self, finish: SurfaceFinish) -> Result<Index<gltf_json::Material>, ExportError> {
        // Consecutive triangles usually share a finish, which is then one of the last added.
        if let Some((_, index)) = self.materials.finishes.iter().rfind(|(other, _)| *other == finish) {
            return Ok(*index);
        }
        let material = self.create_material(finish)?;
        let index = self.root.push(material);
        self.materials.finishes.push((finish, index));
        Ok(index)
    }

    fn find_or_embed_texture(&mut self, material: Material) -> Result<Option<EmbeddedTexture>, ExportError> {
        if let Some(texture) = self.materials.textures[material as usize] {
            return Ok(Some(texture));
        }
        let texture = get_or_encode_texture(material)?.map(|EncodedTexture(baked)| EmbeddedTexture {
            baked,
            color: self.add_texture(&baked.color, "image/jpeg"),
            normal: baked.normal.as_ref().map(|file| self.add_texture(file, "image/jpeg")),
        });
        self.materials.textures[material as usize] = texture;
        Ok(texture)
    }

    fn create_material(&mut self, finish: SurfaceFinish) -> Result<gltf_json::Material, ExportError> {
        let (properties, texture) =
            (get_material_properties(finish.material), self.find_or_embed_texture(finish.material)?);
        let color = Vec3::from(to_linear_rgb(finish.color)).min(Vec3::ONE);
        let factor = (color * texture.map_or(1.0, |texture| texture.baked.gain)).min(Vec3::ONE);
        let opacity = match finish.material {
            Material::Glass => GLASS_OPACITY,
            Material::Sheer => SHEER_OPACITY,
            _ => 1.0,
        };
        let mut material = gltf_json::Material {
            name: Some(format!("{:?} {}", finish.material, finish.color)),
            pbr_metallic_roughness: PbrMetallicRoughness {
                base_color_factor: PbrBaseColorFactor(factor.extend(opacity).to_array()),
                base_color_texture: texture.map(|texture| to_texture_info(texture.color)),
                metallic_factor: StrengthFactor(properties.metallic),
                roughness_factor: StrengthFactor(properties.roughness),
                ..Default::default()
            },
            normal_texture: texture.and_then(|texture| texture.normal).map(to_normal_texture),
            alpha_mode: Valid(if opacity < 1.0 { AlphaMode::Blend } else { AlphaMode::Opaque }),
            ..Default::default()
        };
        if properties.sheen > 0.0 {
            let sheen = SheenExtension {
                sheen_color_factor: (color * properties.sheen * SHEEN_STRENGTH).to_array(),
                sheen_roughness_factor: 0.5,
            };
            let mut extensions = extensions::material::Material::default();
            let sheen = serde_json::to_value(sheen).map_err(ExportError::from_write_error)?;
            extensions.others.insert(SHEEN_EXTENSION.into(), sheen);
            material.extensions = Some(extensions);
            if self.root.extensions_used.iter().all(|name| name != SHEEN_EXTENSION) {
                self.root.extensions_used.push(SHEEN_EXTENSION.into());
            }
        }
        Ok(material)
    }
}
