//! Packs the material table for the shaders.

use alcove_scene::{Material, VariantArray};
use alcove_shapes::materials::{get_material_properties, patterns::PATTERNS};

/// Two texels per material, indexed by its discriminant, in the layout that `surface.vert` reads.
pub fn pack_materials() -> Vec<[f32; 4]> {
    let to_texels = |material| {
        let properties = get_material_properties(material);
        let (pattern, tiling) = (f32::from(properties.pattern as u8), f32::from(properties.tiling as u8));
        [
            [pattern, 1.0 / properties.pattern_size_m, properties.pattern_contrast, tiling],
            [properties.roughness, properties.metallic, properties.sheen, properties.glow],
        ]
    };
    Material::VARIANTS.iter().copied().flat_map(to_texels).collect()
}

/// One texel per layer of each pattern in turn, in the layout that `patterns.frag` reads.
pub fn pack_pattern_layers() -> Vec<[f32; 4]> {
    let mut texels = Vec::new();
    for layers in PATTERNS {
        for &(operation, [columns, rows], amount) in layers {
            texels.push([f32::from(operation as u8), columns.into(), rows.into(), amount]);
        }
    }
    texels
}
