//! Accumulates a glTF document and its binary buffer.

use std::collections::BTreeMap;

use alcove_shapes::Mesh;
use glam::{Vec2, Vec3};
use gltf::binary::{Glb, Header};
use gltf_json::{
    Accessor, Asset, Buffer, Image, Index, Node, Root, Scene, Texture,
    accessor::{ComponentType, GenericComponentType, Type},
    buffer::{Target, View},
    image::MimeType,
    mesh::{Mode, Primitive, Semantic},
    validation::Checked::Valid,
};

use super::materials::MaterialCache;
use crate::ExportError;

#[derive(Default)]
pub(crate) struct GltfBuilder {
    pub root: Root,
    /// The roots of the default scene.
    pub scene_nodes: Vec<Index<Node>>,
    pub(super) materials: MaterialCache,
    pub(super) model_textures: Vec<(alcove_shapes::textured::EncodedImage, Index<gltf_json::Texture>)>,
    /// The buffer's views, padded. Growing one large `Vec` would copy it under the allocator's lock, where a low-priority
    /// export would delay other threads.
    chunks: Vec<Vec<u8>>,
    buffer_length: usize,
}

/// A unit tangent along u for each vertex. Its w makes the bitangent point toward decreasing v, as glTF requires.
fn compute_tangents(mesh: &Mesh) -> Vec<[f32; 4]> {
    let mut sums = vec![[Vec3::ZERO; 2]; mesh.vertices.len()];
    for corners in mesh.indices.as_chunks::<3>().0 {
        let [a, b, c] = corners.map(|index| &mesh.vertices[index as usize]);
        let ([ab, ac], [uv_ab, uv_ac]) =
            ([b.position - a.position, c.position - a.position], [b.uv - a.uv, c.uv - a.uv]);
        let sign = uv_ab.perp_dot(uv_ac).signum();
        for index in corners {
            sums[*index as usize][0] += (ab * uv_ac.y - ac * uv_ab.y) * sign;
            sums[*index as usize][1] += (ac * uv_ab.x - ab * uv_ac.x) * sign;
        }
    }
    let to_tangent = |(vertex, [along_u, along_v]): (&alcove_shapes::Vertex, [Vec3; 2])| {
        let normal = vertex.normal.normalize_or(Vec3::Y);
        let tangent = along_u.normalize_or_zero().reject_from_normalized(normal);
        let tangent =
            if tangent.length_squared() > 1e-6 { tangent.normalize() } else { normal.any_orthonormal_vector() };
        tangent.extend(if normal.cross(tangent).dot(along_v) > 0.0 { -1.0 } else { 1.0 }).to_array()
    };
    mesh.vertices.iter().zip(sums).map(to_tangent).collect()
}

impl GltfBuilder {
    /// Adds `mesh` with one primitive per finish. Returns `None` if it has no triangles.
    pub fn add_mesh(&mut self, mesh: &Mesh) -> Result<Option<Index<gltf_json::Mesh>>, ExportError> {
        let mut indices_by_material = BTreeMap::<_, Vec<u32>>::new();
        let get_finish = |[first, ..]: &[u32; 3]| mesh.vertices[*first as usize].finish;
        for triangles in mesh.indices.as_chunks::<3>().0.chunk_by(|a, b| get_finish(a) == get_finish(b)) {
            let material = self.find_or_add_material(get_finish(&triangles[0]))?;
            indices_by_material.entry(material).or_default().extend_from_slice(triangles.as_flattened());
        }
        if indices_by_material.is_empty() {
            return Ok(None);
        }
        let uvs: Vec<_> = mesh.vertices.iter().map(|vertex| self.materials.to_texture_uv(vertex)).collect();
        let primitives = self.add_primitives(mesh, &uvs, indices_by_material);
        Ok(Some(self.root.push(gltf_json::Mesh {
            primitives,
            name: None,
            weights: None,
            extensions: None,
            extras: None,
        })))
    }

    /// Adds the vertices of `mesh` with the texture coordinates `uvs`, and returns a primitive for each material.
    pub fn add_primitives(
        &mut self,
        mesh: &Mesh,
        uvs: &[Vec2],
        indices_by_material: BTreeMap<Index<gltf_json::Material>, Vec<u32>>,
    ) -> Vec<Primitive> {
        let positions = self.add_attribute(mesh.vertices.iter().map(|vertex| vertex.position.to_array()), Type::Vec3);
        let [min, max] = mesh.compute_bounds().map(|corner| Some(corner.to_array().as_slice().into()));
        let accessor = &mut self.root.accessors[positions.value()];
        (accessor.min, accessor.max) = (min, max);
        let normals = mesh.vertices.iter().map(|vertex| vertex.normal.normalize_or(Vec3::Y).to_array());
        let attributes = BTreeMap::from([
            (Valid(Semantic::Positions), positions),
            (Valid(Semantic::Normals), self.add_attribute(normals, Type::Vec3)),
            (Valid(Semantic::TexCoords(0)), self.add_attribute(uvs.iter().map(Vec2::to_array), Type::Vec2)),
            (Valid(Semantic::Tangents), self.add_attribute(compute_tangents(mesh).into_iter(), Type::Vec4)),
        ]);
        let create_primitive = |(material, indices): (_, Vec<u32>)| Primitive {
            attributes: attributes.clone(),
            indices: Some(self.add_indices(&indices, mesh.vertices.len())),
            material: Some(material),
            mode: Valid(Mode::Triangles),
            targets: None,
            extensions: None,
            extras: None,
        };
        indices_by_material.into_iter().map(create_primitive).collect()
    }

    /// Embeds the JPEG or PNG file `bytes` as a repeating texture.
    pub fn add_texture(&mut self, bytes: &[u8], media_type: &str) -> Index<Texture> {
        let image = Image {
            buffer_view: Some(self.add_view(bytes, None)),
            mime_type: Some(MimeType(media_type.into())),
            uri: None,
            name: None,
            extensions: None,
            extras: None,
        };
        let source = self.root.push(image);
        self.root.push(Texture { source, sampler: None, name: None, extensions: None, extras: None })
    }

    fn add_attribute<const N: usize>(
        &mut self,
        elements: impl Iterator<Item = [f32; N]>,
        element_type: Type,
    ) -> Index<Accessor> {
        let bytes: Vec<_> = elements.map(|element| element.map(f32::to_le_bytes)).collect();
        self.add_accessor(bytes.as_flattened().as_flattened(), ComponentType::F32, element_type, Target::ArrayBuffer)
    }

    fn add_indices(&mut self, indices: &[u32], vertex_count: usize) -> Index<Accessor> {
        let (component_type, bytes) = if vertex_count < u16::MAX.into() {
            let elements: Vec<_> = indices.iter().map(|index| (*index as u16).to_le_bytes()).collect();
            (ComponentType::U16, elements.into_flattened())
        } else {
            let elements: Vec<_> = indices.iter().map(|index| index.to_le_bytes()).collect();
            (ComponentType::U32, elements.into_flattened())
        };
        self.add_accessor(&bytes, component_type, Type::Scalar, Target::ElementArrayBuffer)
    }

    fn add_accessor(
        &mut self,
        bytes: &[u8],
        component_type: ComponentType,
        element_type: Type,
        target: Target,
    ) -> Index<Accessor> {
        let view = self.add_view(bytes, Some(target));
        self.root.push(Accessor {
            buffer_view: Some(view),
            byte_offset: None,
            count: (bytes.len() / component_type.size() / element_type.multiplicity()).into(),
            component_type: Valid(GenericComponentType(component_type)),
            type_: Valid(element_type),
            min: None,
            max: None,
            normalized: false,
            sparse: None,
            name: None,
            extensions: None,
            extras: None,
        })
    }

    /// Appends `bytes` to the buffer, padded so that the next view is aligned for any component.
    fn add_view(&mut self, bytes: &[u8], target: Option<Target>) -> Index<View> {
        let (byte_offset, padded_length) = (self.buffer_length, bytes.len().next_multiple_of(4));
        self.chunks.push([bytes, &[0; 3][..padded_length - bytes.len()]].concat());
        self.buffer_length += padded_length;
        self.root.push(View {
            buffer: Index::new(0),
            byte_offset: Some(byte_offset.into()),
            byte_length: bytes.len().into(),
            byte_stride: None,
            target: target.map(Valid),
            name: None,
            extensions: None,
            extras: None,
        })
    }

    /// Makes `scene_nodes` the default scene, called `name`, and encodes the GLB container.
    pub fn encode(self, name: String) -> Result<Vec<u8>, ExportError> {
        let Self { mut root, chunks, scene_nodes: nodes, .. } = self;
        let binary = chunks.concat();
        drop(chunks);
        root.asset = Asset { generator: Some("Alcove".into()), ..Asset::default() };
        root.scene = Some(root.push(Scene { name: Some(name), nodes, extensions: None, extras: None }));
        if !binary.is_empty() {
            let byte_length = binary.len().into();
            root.push(Buffer { byte_length, uri: None, name: None, extensions: None, extras: None });
        }
        let glb = Glb {
            // The writer computes the length.
            header: Header { magic: *b"glTF", version: 2, length: 0 },
            json: root.to_vec().map_err(ExportError::from_write_error)?.into(),
            bin: (!binary.is_empty()).then_some(binary.into()),
        };
        glb.to_vec().map_err(ExportError::from_write_error)
    }
}
