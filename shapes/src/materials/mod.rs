//! The one definition of each material. The 3D view evaluates it in shaders, and `SurfaceSampler` evaluates it for
//! photographs, thumbnails and the textures of exported models.

#[cfg(not(target_arch = "wasm32"))]
mod baking;
#[cfg(not(target_arch = "wasm32"))]
mod pattern_map;
pub mod patterns;
#[cfg(not(target_arch = "wasm32"))]
mod sampler;
pub mod tiling;

use alcove_scene::Material;
#[cfg(not(target_arch = "wasm32"))]
pub use baking::{BakedTexture, bake_texture};
pub use patterns::{PATTERN_COUNT, TexturePattern};
#[cfg(not(target_arch = "wasm32"))]
pub use sampler::{SurfaceSample, SurfaceSampler};
pub use tiling::TilingLayout;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct MaterialProperties {
    pub pattern: TexturePattern,
    /// Side of one repeat of `pattern`.
    pub pattern_size_m: f32,
    pub pattern_contrast: f32,
    /// Height of the surface where the pattern's tone is 1.
    pub relief_m: f32,
    pub tiling: TilingLayout,
    pub roughness: f32,
    pub metallic: f32,
    /// Extra reflectance at grazing angles, as of cloth.
    pub sheen: f32,
    /// Fraction of light that passes straight through, as through thin glass.
    pub transmission: f32,
    /// Fraction of the scattered light that leaves on the far side, as through a shade or a leaf.
    pub translucency: f32,
    /// Brightness in the 3D view while the lamps are on, from 0 to 1.
    pub glow: f32,
}

pub fn get_material_properties(material: Material) -> MaterialProperties {
    use TexturePattern::*;
    use TilingLayout::*;
    let (pattern, tiling, [pattern_size_m, pattern_contrast, relief_mm, roughness, metallic, sheen]) = match material {
        Material::Paint => (Mottle, Seamless, [0.6, 0.03, 0.25, 0.55, 0.0, 0.0]),
        Material::Plaster => (Mottle, Seamless, [1.2, 0.07, 1.6, 0.95, 0.0, 0.0]),
        Material::Wood => (Wood, Seamless, [0.8, 0.9, 0.3, 0.5, 0.0, 0.0]),
        Material::Boards => (Wood, Boards, [1.0, 0.85, 0.3, 0.42, 0.0, 0.0]),
        Material::Herringbone => (Wood, Herringbone, [0.8, 0.8, 0.3, 0.4, 0.0, 0.0]),
        Material::Tile => (Mottle, Tiles, [0.9, 0.3, 0.5, 0.25, 0.0, 0.0]),
        Material::Terrazzo => (Terrazzo, Seamless, [0.9, 1.0, 0.0, 0.35, 0.0, 0.0]),
        Material::Stone => (Veins, Seamless, [1.3, 1.0, 0.1, 0.3, 0.0, 0.0]),
        Material::Concrete => (Mottle, Seamless, [1.4, 0.5, 2.0, 0.85, 0.0, 0.0]),
        Material::Wool => (Loops, Seamless, [0.3, 0.6, 1.6, 1.0, 0.0, 0.5]),
        Material::Linen => (Weave, Seamless, [0.35, 0.7, 0.9, 1.0, 0.0, 0.35]),
        Material::Boucle => (Loops, Seamless, [0.5, 0.8, 3.5, 1.0, 0.0, 0.6]),
        Material::Leather => (Mottle, Seamless, [0.45, 0.7, 1.5, 0.42, 0.0, 0.15]),
        Material::Metal => (Mottle, Seamless, [0.3, 0.1, 0.0, 0.32, 0.85, 0.0]),
        Material::Ceramic => (Mottle, Seamless, [0.5, 0.05, 0.0, 0.16, 0.0, 0.0]),
        Material::Glass => (Mottle, Seamless, [1.0, 0.0, 0.0, 0.1, 0.3, 0.0]),
        Material::Mirror => (Mottle, Seamless, [1.0, 0.0, 0.0, 0.08, 1.0, 0.0]),
        Material::Leaf => (Mottle, Seamless, [0.35, 1.0, 0.6, 0.4, 0.0, 0.2]),
        Material::Grass => (Loops, Seamless, [0.9, 0.7, 4.0, 1.0, 0.0, 0.2]),
        Material::Lampshade => (Weave, Seamless, [0.3, 0.3, 0.4, 1.0, 0.0, 0.0]),
        Material::Velvet => (Mottle, Seamless, [0.7, 0.75, 0.8, 0.85, 0.0, 1.0]),
        Material::Cane => (Cane, Seamless, [0.3, 0.9, 1.5, 0.6, 0.0, 0.0]),
        Material::Sheer => (Weave, Seamless, [0.35, 0.25, 0.3, 1.0, 0.0, 0.2]),
    };
    let (transmission, translucency, glow) = match material {
        Material::Glass => (1.0, 0.0, 0.0),
        Material::Lampshade => (0.0, 0.6, 1.0),
        Material::Sheer => (0.0, 0.7, 0.0),
        Material::Leaf => (0.0, 0.25, 0.0),
        _ => (0.0, 0.0, 0.0),
    };
    MaterialProperties {
        pattern,
        pattern_size_m,
        pattern_contrast,
        relief_m: relief_mm / 1000.0,
        tiling,
        roughness,
        metallic,
        sheen,
        transmission,
        translucency,
        glow,
    }
}

/// Whether `material` is a textile or leather, which sags and creases.
pub fn is_soft(material: Material) -> bool {
    use Material::*;
    matches!(material, Wool | Linen | Boucle | Leather | Velvet | Sheer)
}
