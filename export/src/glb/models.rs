//! Adds merchants' and users' models with their own textures.

use alcove_shapes::{
    color::to_linear_rgb,
    textured::{EncodedImage, TexturedMaterial, TexturedMesh},
};
use gltf_json::{
    Index, Texture,
    material::{AlphaMode, PbrBaseColorFactor, PbrMetallicRoughness, StrengthFactor},
    validation::Checked::Valid,
};

use super::{
    GltfBuilder,
    materials::{to_normal_texture, to_texture_info},
};
use crate::ExportError;

impl GltfBuilder {
    /// Adds `model` as one mesh. Returns `None` if it has no triangles.
    pub fn add_textured_mesh(&mut self, model: &TexturedMesh) -> Result<Option<Index<gltf_json::Mesh>>, ExportError> {
        let mut primitives = Vec::new();
        for part in model.parts.iter().filter(|part| !part.mesh.indices.is_empty()) {
            let Some(material) = &part.material else {
                // `add_mesh` has just pushed the mesh whose primitives these are.
                if self.add_mesh(&part.mesh)?.is_some() {
                    primitives.extend(self.root.meshes.pop().into_iter().flat_map(|mesh| mesh.primitives));
                }
                continue;
            };
            let color = to_linear_rgb(part.mesh.vertices[0].finish.color);
            let material = self.create_textured_material(material, color);
            let indices_by_material = [(self.root.push(material), part.mesh.indices.clone())].into();
            let uvs: Vec<_> = part.mesh.vertices.iter().map(|vertex| vertex.uv).collect();
            primitives.extend(self.add_primitives(&part.mesh, &uvs, indices_by_material));
        }
        let mesh = gltf_json::Mesh { primitives, name: None, weights: None, extensions: None, extras: None };
        Ok((!mesh.primitives.is_empty()).then(|| self.root.push(mesh)))
    }

    fn find_or_embed_image(&mut self, image: &EncodedImage) -> Index<Texture> {
        if let Some((_, texture)) = self.model_textures.iter().find(|(other, _)| other == image) {
            return *texture;
        }
        let texture = self.add_texture(&image.0, image.get_media_type());
        self.model_textures.push((image.clone(), texture));
        texture
    }

    /// `color` is linear, and applies if `material` has no base color texture.
    fn create_textured_material(&mut self, material: &TexturedMaterial, color: [f32; 3]) -> gltf_json::Material {
        let [base_color, metallic_roughness, normal] =
            [&material.base_color, &material.metallic_roughness, &material.normal]
                .map(|image| image.as_ref().map(|image| self.find_or_embed_image(image)));
        let [red, green, blue] = if base_color.is_some() { [1.0; 3] } else { color.map(|channel| channel.min(1.0)) };
        let has_holes = material.base_color.as_ref().is_some_and(EncodedImage::is_png);
        gltf_json::Material {
            pbr_metallic_roughness: PbrMetallicRoughness {
                base_color_factor: PbrBaseColorFactor([red, green, blue, 1.0]),
                base_color_texture: base_color.map(to_texture_info),
                metallic_factor: StrengthFactor(material.metallic),
                roughness_factor: StrengthFactor(material.roughness),
                metallic_roughness_texture: metallic_roughness.map(to_texture_info),
                ..Default::default()
            },
            normal_texture: normal.map(to_normal_texture),
            alpha_mode: Valid(if has_holes { AlphaMode::Mask } else { AlphaMode::Opaque }),
            double_sided: material.is_double_sided,
            ..Default::default()
        }
    }
}
