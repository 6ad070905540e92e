//! Surface properties at a point, from Alcove's materials or from the textures of a stored model.

use alcove_scene::{Material, SurfaceFinish};
use alcove_shapes::{
    materials::SurfaceSampler,
    textured::{EncodedImage, TextureImage, TexturedMaterial},
};
use glam::{Vec2, Vec3A};

use crate::{bsdf::DIELECTRIC_REFLECTANCE, color::decode_srgb, scene::LIT_SHADE_REFLECTANCE};

/// The specular albedo of a dielectric, averaged over directions, at a roughness of 0 and of 1.
const MEAN_SPECULAR_ALBEDOS: [f32; 2] = [DIELECTRIC_REFLECTANCE * 2.0, DIELECTRIC_REFLECTANCE * 0.5];
/// A rougher dielectric reflects its diffuse light in place of tracing its specular lobe.
pub const MAX_TRACED_ROUGHNESS: f32 = 0.62;
/// The fraction of light that the fibers of a cloth whose `sheen` is 1 keep from the weave under them.
pub const SHEEN_ABSORPTION: f32 = 0.08;

#[derive(Clone, Copy)]
pub struct MaterialSample {
    pub color: Vec3A,
    pub roughness: f32,
    pub metallic: f32,
    /// The derivative of the surface's height along u and v.
    pub slope: Vec2,
}

/// The decoded images of a `TexturedMaterial`.
pub struct ModelTextures {
    base_color: Option<TextureImage>,
    normal: Option<TextureImage>,
    metallic_roughness: Option<TextureImage>,
    roughness: f32,
    metallic: f32,
    pub has_mask: bool,
}

impl ModelTextures {
    pub fn from_material(material: &TexturedMaterial) -> Self {
        let decode_image = |image: &Option<EncodedImage>| image.as_ref().and_then(TextureImage::from_encoded);
        Self {
            base_color: decode_image(&material.base_color),
            normal: decode_image(&material.normal),
            metallic_roughness: decode_image(&material.metallic_roughness),
            roughness: material.roughness.clamp(0.0, 1.0),
            metallic: material.metallic.clamp(0.0, 1.0),
            has_mask: material.base_color.as_ref().is_some_and(EncodedImage::is_png),
        }
    }

    pub fn is_opaque_at(&self, uv: Vec2) -> bool {
        self.base_color.as_ref().is_none_or(|image| image.sample_bilinear(uv).w >= 0.5)
    }

    fn sample_at(&self, uv: Vec2, vertex_color: Vec3A) -> MaterialSample {
        let sample_image = |image: &Option<TextureImage>| Some(Vec3A::from_vec4(image.as_ref()?.sample_bilinear(uv)));
        let factors = sample_image(&self.metallic_roughness).unwrap_or(Vec3A::ONE);
        let normal = sample_image(&self.normal).map_or(Vec3A::Z, |encoded| encoded * 2.0 - 1.0);
        MaterialSample {
            color: sample_image(&self.base_color).map_or(vertex_color, decode_srgb),
            roughness: self.roughness * factors.y,
            metallic: self.metallic * factors.z,
            // The image's +y is toward its top, where v is least.
            slope: Vec2::new(-normal.x, normal.y) / normal.z.max(0.2),
        }
    }
}

/// Whether `finish` is the shade of a lamp that is on. It is then opaque, and emits what it would transmit.
pub fn is_lit_shade(finish: SurfaceFinish, textures: Option<usize>, object_emission: Vec3A) -> bool {
    finish.material == Material::Lampshade && textures.is_none() && object_emission != Vec3A::ZERO
}

/// The parameters of a glossy material's two lobes, averaged over its textures.
#[derive(Clone, Copy)]
pub struct MeanGloss {
    pub roughness: f32,
    /// At normal incidence.
    pub reflectance: Vec3A,
    pub diffuse_color: Vec3A,
}

pub struct SurfaceMaterial {
    sampler: SurfaceSampler,
    /// An index into the scene's `ModelTextures`.
    pub textures: Option<usize>,
    /// The total albedo, for a bounce that does not sample textures.
    pub mean_albedo: Vec3A,
    /// `None` unless the material is glossy and opaque.
    pub gloss: Option<MeanGloss>,
    pub emission: Vec3A,
    pub sheen: f32,
    pub translucency: f32,
    pub transmission: f32,
    color_scale: f32,
}

impl SurfaceMaterial {
    /// `object_emission` applies only to a lampshade.
    pub fn new(finish: SurfaceFinish, textures: Option<usize>, object_emission: Vec3A) -> Self {
        let sampler = SurfaceSampler::new(finish);
        let is_lit = is_lit_shade(finish, textures, object_emission);
        let (properties, color_scale) = (*sampler.properties(), if is_lit { LIT_SHADE_REFLECTANCE } else { 1.0 });
        // A model's vertices hold the mean color of its texture.
        let color = Vec3A::from(if textures.is_some() { sampler.color() } else { sampler.mean_albedo() }) * color_scale;
        let [smooth, rough] = MEAN_SPECULAR_ALBEDOS;
        let specular_albedo = (smooth + (rough - smooth) * properties.roughness) * (1.0 - properties.metallic);
        Self {
            sampler,
            textures,
            mean_albedo: color.lerp(Vec3A::ONE, specular_albedo) * (1.0 - SHEEN_ABSORPTION * properties.sheen),
            gloss: (properties.roughness < MAX_TRACED_ROUGHNESS && properties.translucency == 0.0).then(|| MeanGloss {
                roughness: properties.roughness,
                reflectance: Vec3A::splat(DIELECTRIC_REFLECTANCE).lerp(color, properties.metallic),
                diffuse_color: color * (1.0 - properties.metallic) * (1.0 - SHEEN_ABSORPTION * properties.sheen),
            }),
            emission: if is_lit { object_emission } else { Vec3A::ZERO },
            sheen: properties.sheen,
            translucency: if is_lit { 0.0 } else { properties.translucency },
            transmission: if is_lit { 0.0 } else { properties.transmission },
            color_scale,
        }
    }

    #[inline]
    pub fn is_emissive(&self) -> bool {
        self.emission != Vec3A::ZERO
    }

    #[inline]
    pub fn sample_at(
        &self,
        textures: &[ModelTextures],
        uv: Vec2,
        footprint_m: f32,
        is_upright: bool,
    ) -> MaterialSample {
        if let Some(index) = self.textures {
            return textures[index].sample_at(uv, self.sampler.color().into());
        }
        let sample = self.sampler.sample(uv, footprint_m, is_upright);
        MaterialSample {
            color: Vec3A::from(sample.albedo) * self.color_scale,
            roughness: sample.roughness,
            metallic: self.sampler.properties().metallic,
            slope: sample.slope,
        }
    }
}
