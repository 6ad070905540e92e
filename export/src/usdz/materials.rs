//! Converts finishes and models' materials to `UsdPreviewSurface` networks.

use std::fmt::{self, Write};

use alcove_scene::{Material, SurfaceFinish};
use alcove_shapes::{
    Vertex,
    color::to_linear_rgb,
    materials::{BakedTexture, get_material_properties},
    textured::{EncodedImage, TexturedMaterial},
};
use glam::{Vec2, Vec3};

use crate::{ExportError, glb::get_baked_jpegs};

const GLASS_OPACITY: f32 = 0.25;

pub struct UsdMaterial {
    finish: SurfaceFinish,
    /// The model's own material, if it is not made from `finish`.
    source: Option<TexturedMaterial>,
    baked: Option<&'static BakedTexture>,
    /// Indices into `UsdMaterials::images`, of the base color, the normals, and the roughness and metallic factors.
    images: [Option<usize>; 3],
}

impl UsdMaterial {
    pub fn is_double_sided(&self) -> bool {
        self.source.as_ref().is_some_and(|source| source.is_double_sided)
    }

    pub fn to_texture_uv(&self, vertex: &Vertex) -> Vec2 {
        self.baked.map_or(vertex.uv, |baked| baked.to_texture_uv(vertex))
    }
}

#[derive(Default)]
pub struct UsdMaterials {
    materials: Vec<UsdMaterial>,
    images: Vec<EncodedImage>,
}

impl UsdMaterials {
    pub fn get_material(&self, index: usize) -> &UsdMaterial {
        &self.materials[index]
    }

    /// The index of the material for `source`, or for `finish` if there is none.
    pub fn find_or_add(
        &mut self,
        finish: SurfaceFinish,
        source: Option<&TexturedMaterial>,
    ) -> Result<usize, ExportError> {
        if let Some(index) =
            self.materials.iter().rposition(|other| other.finish == finish && other.source.as_ref() == source)
        {
            return Ok(index);
        }
        let baked = if source.is_some() { None } else { get_baked_jpegs(finish.material)? };
        let images = match (source, baked) {
            (Some(source), _) => [&source.base_color, &source.normal, &source.metallic_roughness].map(Clone::clone),
            (_, Some(baked)) => [Some(&baked.color), baked.normal.as_ref(), None]
                .map(|jpeg| Some(EncodedImage(jpeg?.as_slice().into()))),
            _ => Default::default(),
        };
        let images = images.map(|image| image.map(|image| self.find_or_add_image(image)));
        self.materials.push(UsdMaterial { finish, source: source.cloned(), baked, images });
        Ok(self.materials.len() - 1)
    }

    fn find_or_add_image(&mut self, image: EncodedImage) -> usize {
        self.images.iter().position(|other| *other == image).unwrap_or_else(|| {
            self.images.push(image);
            self.images.len() - 1
        })
    }

    fn format_image_path(&self, index: usize) -> String {
        format!("textures/{index}.{}", if self.images[index].is_png() { "png" } else { "jpg" })
    }

    /// The path and the bytes of each texture.
    pub fn iter_files(&self) -> impl Iterator<Item = (String, &[u8])> {
        self.images.iter().enumerate().map(|(index, image)| (self.format_image_path(index), &*image.0))
    }

    pub fn format_prims(&self) -> Result<String, fmt::Error> {
        let mut text = String::new();
        for (index, material) in self.materials.iter().enumerate() {
            let path = format!("/Root/Materials/Material{index}");
            writeln!(
                text,
                "def Material \"Material{index}\"\n{{\ntoken outputs:surface.connect = <{path}/Surface.outputs:surface>"
            )?;
            self.write_surface(&mut text, material, &path)?;
            self.write_textures(&mut text, material, &path)?;
            text.push_str("}\n");
        }
        Ok(text)
    }

    fn write_surface(&self, text: &mut String, material: &UsdMaterial, path: &str) -> fmt::Result {
        let ([color, normal, factors], properties) =
            (material.images, get_material_properties(material.finish.material));
        let [red, green, blue] = to_linear_rgb(material.finish.color);
        let (roughness, metallic) = material
            .source
            .as_ref()
            .map_or((properties.roughness, properties.metallic), |it| (it.roughness, it.metallic));
        writeln!(
            text,
            "def Shader \"Surface\"\n{{\nuniform token info:id = \"UsdPreviewSurface\"\ntoken outputs:surface"
        )?;
        match color {
            Some(_) => writeln!(text, "color3f inputs:diffuseColor.connect = <{path}/Color.outputs:rgb>")?,
            None => writeln!(text, "color3f inputs:diffuseColor = ({red},{green},{blue})")?,
        }
        if color.is_some_and(|index| self.images[index].is_png()) {
            writeln!(
                text,
                "float inputs:opacity.connect = <{path}/Color.outputs:a>\nfloat inputs:opacityThreshold = 0.5"
            )?;
        } else if matches!(material.finish.material, Material::Glass | Material::Sheer) {
            writeln!(text, "float inputs:opacity = {GLASS_OPACITY}")?;
        }
        if normal.is_some() {
            writeln!(text, "normal3f inputs:normal.connect = <{path}/Normal.outputs:rgb>")?;
        }
        for (input, channel, value) in [("roughness", 'g', roughness), ("metallic", 'b', metallic)] {
            match factors {
                Some(_) => writeln!(text, "float inputs:{input}.connect = <{path}/Factors.outputs:{channel}>")?,
                None => writeln!(text, "float inputs:{input} = {value}")?,
            }
        }
        writeln!(text, "}}")
    }

    fn write_textures(&self, text: &mut String, material: &UsdMaterial, path: &str) -> fmt::Result {
        let tint = material
            .baked
            .map_or(Vec3::ONE, |baked| (Vec3::from(to_linear_rgb(material.finish.color)) * baked.gain).min(Vec3::ONE));
        let factors =
            material.source.as_ref().map_or(Vec3::ONE, |source| Vec3::new(1.0, source.roughness, source.metallic));
        let shaders =
            [("Color", "sRGB", tint, 0), ("Normal", "raw", Vec3::splat(2.0), -1), ("Factors", "raw", factors, 0)];
        for (image, (name, color_space, Vec3 { x, y, z }, bias)) in material.images.into_iter().zip(shaders) {
            let Some(image) = image else { continue };
            writeln!(
                text,
                "def Shader \"{name}\"\n{{\nuniform token info:id = \"UsdUVTexture\"\nasset inputs:file = @{}@\n\
                float2 inputs:st.connect = <{path}/Coordinates.outputs:result>\ntoken inputs:sourceColorSpace = \"{color_space}\"\n\
                float4 inputs:scale = ({x},{y},{z},1)\nfloat4 inputs:bias = ({bias},{bias},{bias},0)\n\
                token inputs:wrapS = \"repeat\"\ntoken inputs:wrapT = \"repeat\"\n\
                float3 outputs:rgb\nfloat outputs:g\nfloat outputs:b\nfloat outputs:a\n}}",
                self.format_image_path(image)
            )?;
        }
        writeln!(
            text,
            "def Shader \"Coordinates\"\n{{\nuniform token info:id = \"UsdPrimvarReader_float2\"\nstring inputs:varname = \"st\"\n\
            float2 outputs:result\n}}"
        )
    }
}
