//! The stored form of a [`TexturedMesh`], all little-endian: `MAGIC`, the images, the bounding box, and then the parts.
//! A file without `MAGIC` is an untextured mesh, as release 0.1.0 stored it.

use alcove_scene::{Material, SurfaceFinish};
use glam::{Vec2, Vec3};

use super::{EncodedImage, TexturedMaterial, TexturedMesh, TexturedPart};
use crate::{Mesh, Vertex};

const MAGIC: &[u8] = b"ALCM";
/// The image index of an absent texture.
const NO_IMAGE: u32 = u32::MAX;
const HAS_MATERIAL_FLAG: u32 = 1;
const DOUBLE_SIDED_FLAG: u32 = 2;
const POSITION_STEPS: f32 = 65535.0;
/// Three `u16` coordinates, three `i8` normal components, a `u8` index into `STORED_MATERIALS`, a `u32` color and two `f32`.
const VERTEX_BYTES: usize = 22;
/// Any other material is stored as the first. Append only: stored files hold these indices.
const STORED_MATERIALS: [Material; 8] = [
    Material::Paint,
    Material::Metal,
    Material::Glass,
    Material::Plaster,
    Material::Ceramic,
    Material::Wood,
    Material::Wool,
    Material::Lampshade,
];

struct ByteReader<'a>(&'a [u8]);

impl<'a> ByteReader<'a> {
    fn read_bytes(&mut self, count: u32, stride: usize) -> Option<&'a [u8]> {
        self.0.split_off(..(count as usize).checked_mul(stride)?)
    }

    fn read_word(&mut self) -> Option<u32> {
        Some(u32::from_le_bytes(*self.read_bytes(1, 4)?.first_chunk()?))
    }

    fn read_float(&mut self) -> Option<f32> {
        Some(f32::from_bits(self.read_word()?)).filter(|value| value.is_finite())
    }

    fn read_vector(&mut self) -> Option<Vec3> {
        Some(Vec3::new(self.read_float()?, self.read_float()?, self.read_float()?))
    }
}

fn write_words(bytes: &mut Vec<u8>, words: impl IntoIterator<Item = u32>) {
    bytes.extend(words.into_iter().flat_map(u32::to_le_bytes));
}

fn list_textures(material: &TexturedMaterial) -> [Option<&EncodedImage>; 3] {
    [&material.base_color, &material.normal, &material.metallic_roughness].map(Option::as_ref)
}

impl TexturedMesh {
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut images: Vec<&EncodedImage> = Vec::new();
        for image in self.parts.iter().flat_map(|part| &part.material).flat_map(list_textures).flatten() {
            images.extend((!images.contains(&image)).then_some(image));
        }
        let mut bytes = MAGIC.to_vec();
        write_words(&mut bytes, [images.len() as u32]);
        for image in &images {
            write_words(&mut bytes, [image.0.len() as u32]);
            bytes.extend_from_slice(&image.0);
        }
        let [low, high] = self.compute_bounds();
        write_words(&mut bytes, [low, high].into_iter().flat_map(|corner| corner.to_array()).map(f32::to_bits));
        write_words(&mut bytes, [self.parts.len() as u32]);
        for TexturedPart { mesh, material } in &self.parts {
            let flags = material
                .as_ref()
                .map_or(0, |material| HAS_MATERIAL_FLAG | if material.is_double_sided { DOUBLE_SIDED_FLAG } else { 0 });
            write_words(&mut bytes, [flags, mesh.vertices.len() as u32, mesh.indices.len() as u32 / 3]);
            if let Some(material) = material {
                let find_index = |texture| images.iter().position(|image| Some(*image) == texture);
                let indices =
                    list_textures(material).map(|texture| find_index(texture).map_or(NO_IMAGE, |it| it as u32));
                write_words(
                    &mut bytes,
                    indices.into_iter().chain([material.roughness, material.metallic].map(f32::to_bits)),
                );
            }
            for vertex in &mesh.vertices {
                let position = ((vertex.position - low) / (high - low) * POSITION_STEPS).round().to_array();
                bytes.extend(position.into_iter().flat_map(|coordinate| (coordinate as u16).to_le_bytes()));
                bytes.extend((vertex.normal * 127.0).round().to_array().map(|part| (part as i8).cast_unsigned()));
                bytes.push(STORED_MATERIALS.iter().position(|it| *it == vertex.finish.material).unwrap_or(0) as u8);
                write_words(&mut bytes, [vertex.finish.color.0, vertex.uv.x.to_bits(), vertex.uv.y.to_bits()]);
            }
            write_words(&mut bytes, mesh.indices.as_chunks::<3>().0.iter().flatten().copied());
        }
        bytes
    }

    /// `None` if `bytes` is damaged. Images are not decoded.
    pub fn from_bytes(bytes: &[u8]) -> Option<Self> {
        let Some(body) = bytes.strip_prefix(MAGIC) else { return Mesh::from_bytes(bytes).map(Self::from) };
        let (mut reader, mut images, mut parts) = (ByteReader(body), Vec::new(), Vec::new());
        for _ in 0..reader.read_word()? {
            let byte_count = reader.read_word()?;
            images.push(EncodedImage(reader.read_bytes(byte_count, 1)?.into()));
        }
        let bounds = [reader.read_vector()?, reader.read_vector()?];
        for _ in 0..reader.read_word()? {
            parts.push(read_part(&mut reader, &images, bounds)?);
        }
        reader.0.is_empty().then_some(Self { parts })
    }
}

fn read_part(reader: &mut ByteReader, images: &[EncodedImage], bounds: [Vec3; 2]) -> Option<TexturedPart> {
    let (flags, vertex_count, triangle_count) = (reader.read_word()?, reader.read_word()?, reader.read_word()?);
    let mut part = TexturedPart::default();
    if flags & HAS_MATERIAL_FLAG != 0 {
        let mut read_image = || Some(images.get(reader.read_word()? as usize).cloned());
        let (base_color, normal, metallic_roughness) = (read_image()?, read_image()?, read_image()?);
        let (roughness, metallic) = (reader.read_float()?.clamp(0.0, 1.0), reader.read_float()?.clamp(0.0, 1.0));
        let is_double_sided = flags & DOUBLE_SIDED_FLAG != 0;
        part.material =
            Some(TexturedMaterial { base_color, normal, metallic_roughness, roughness, metallic, is_double_sided });
    }
    for record in reader.read_bytes(vertex_count, VERTEX_BYTES)?.as_chunks().0 {
        part.mesh.vertices.push(read_vertex(record, bounds)?);
    }
    for word in reader.read_bytes(triangle_count, 12)?.as_chunks().0 {
        part.mesh.indices.push(Some(u32::from_le_bytes(*word)).filter(|index| *index < vertex_count)?);
    }
    Some(part)
}

fn read_vertex(record: &[u8; VERTEX_BYTES], [low, high]: [Vec3; 2]) -> Option<Vertex> {
    let steps = Vec3::from([0, 2, 4].map(|at| f32::from(u16::from_le_bytes([record[at], record[at + 1]]))));
    let mut words = ByteReader(&record[10..]);
    Some(Vertex {
        position: Some(low + steps / POSITION_STEPS * (high - low)).filter(|position| position.is_finite())?,
        normal: Vec3::from([6, 7, 8].map(|at| f32::from(record[at].cast_signed()))).normalize_or(Vec3::Y),
        finish: SurfaceFinish::new(*STORED_MATERIALS.get(usize::from(record[9]))?, words.read_word()? & 0xff_ffff),
        uv: Vec2::new(words.read_float()?, words.read_float()?),
    })
}
