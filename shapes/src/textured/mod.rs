//! Meshes with image textures: a merchant's model, or a user's own model or picture.
//!
//! `ItemShape::model` is the hash of a stored [`TexturedMesh`]. A [`ModelLibrary`] holds those that a home uses.

mod file;
#[cfg(not(target_arch = "wasm32"))]
mod library;
#[cfg(not(target_arch = "wasm32"))]
mod texture_image;

use std::sync::Arc;

use alcove_scene::Size;
use glam::{Affine3A, Vec3};
#[cfg(not(target_arch = "wasm32"))]
pub use {library::ModelLibrary, texture_image::TextureImage};

use crate::Mesh;

/// A JPEG or PNG file that Alcove encoded. Clones share the bytes.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct EncodedImage(pub Arc<[u8]>);

impl EncodedImage {
    pub fn is_png(&self) -> bool {
        self.0.starts_with(b"\x89PNG")
    }

    pub fn get_media_type(&self) -> &'static str {
        if self.is_png() { "image/png" } else { "image/jpeg" }
    }
}

/// A glTF metallic-roughness material. Every texture is addressed by `Vertex::uv`, repeats, and has (0, 0) at its top left.
#[derive(Clone, Debug, PartialEq)]
pub struct TexturedMaterial {
    /// sRGB, with the material's tint applied. It replaces the vertices' color. A PNG has an alpha mask, whose texels
    /// under 0.5 are holes. Without it the vertices' color applies.
    pub base_color: Option<EncodedImage>,
    /// Tangent-space normals, with +y toward the top of the image.
    pub normal: Option<EncodedImage>,
    /// Linear factors for `roughness` in the green channel, and for `metallic` in the blue channel.
    pub metallic_roughness: Option<EncodedImage>,
    pub roughness: f32,
    pub metallic: f32,
    pub is_double_sided: bool,
}

/// Triangles that share a material.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct TexturedPart {
    /// Each vertex's finish approximates `material`, so a renderer without textures can draw the mesh as it is.
    pub mesh: Mesh,
    /// `None` if the vertices' finishes describe the surface fully, as in a parametric mesh.
    pub material: Option<TexturedMaterial>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct TexturedMesh {
    pub parts: Vec<TexturedPart>,
}

impl From<Mesh> for TexturedMesh {
    fn from(mesh: Mesh) -> Self {
        Self { parts: vec![TexturedPart { mesh, material: None }] }
    }
}

impl TexturedMesh {
    /// Minimum and maximum corners of the bounding box.
    pub fn compute_bounds(&self) -> [Vec3; 2] {
        let bounds = self.parts.iter().map(|part| part.mesh.compute_bounds());
        bounds.fold([Vec3::INFINITY, Vec3::NEG_INFINITY], |[min, max], [low, high]| [min.min(low), max.max(high)])
    }

    pub fn count_triangles(&self) -> usize {
        self.parts.iter().map(|part| part.mesh.indices.len() / 3).sum()
    }

    pub fn apply_transform(&self, transform: Affine3A) -> Self {
        let transform_part = |part: &TexturedPart| {
            let mut mesh = Mesh::default();
            mesh.append(&part.mesh, transform);
            TexturedPart { mesh, material: part.material.clone() }
        };
        Self { parts: self.parts.iter().map(transform_part).collect() }
    }

    /// A copy that fills `size` in an item's local frame, as `furniture::build_mesh` does.
    pub fn scale_to_size(&self, size: Size) -> Self {
        self.apply_transform(compute_fit_transform(self.compute_bounds(), size))
    }

    /// All parts as one mesh, in their approximate finishes.
    pub fn to_untextured_mesh(&self) -> Mesh {
        let mut mesh = Mesh::default();
        self.parts.iter().for_each(|part| mesh.append(&part.mesh, Affine3A::IDENTITY));
        mesh
    }
}

/// The transform that makes the box from `low` to `high` fill `size`, centered on the y axis and standing on y = 0.
pub fn compute_fit_transform([low, high]: [Vec3; 2], size: Size) -> Affine3A {
    let extent = Vec3::new(size.width as f32, size.height as f32, size.depth as f32).max(Vec3::ONE) / 1000.0;
    let scale = extent / (high - low).max(Vec3::splat(0.001));
    Affine3A::from_scale(scale) * Affine3A::from_translation(-low.midpoint(high).with_y(low.y))
}
