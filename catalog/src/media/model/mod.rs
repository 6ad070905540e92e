//! Converts a GLB to a textured mesh that is small enough to send to the page.
//!
//! The document is read as plain JSON, because the `gltf` crate rejects or misreads compressed and quantized accessors.

mod accessors;
mod ktx2;
mod materials;
mod meshopt;
mod simplify;

use std::{collections::BTreeMap, panic::catch_unwind};

use alcove_scene::{Size, SurfaceFinish};
use alcove_shapes::{
    Mesh, Vertex,
    textured::{TexturedMesh, TexturedPart},
};
use glam::{Affine3A, Mat4, Quat, Vec2, Vec3};
use serde_json::Value;

use self::{accessors::GlbDocument, materials::MaterialConverter};
use crate::error::{ErrorCause, ShopError};

pub const MAX_MODEL_MEGABYTES: u64 = 30;
const MAX_TRIANGLES: usize = 1_000_000;
/// Edges between flat-shaded triangles cannot be collapsed, so simplification may leave many.
const MAX_SIMPLIFIED_TRIANGLES: usize = 400_000;
const MAX_VERTICES: usize = 3 * MAX_TRIANGLES;
const MAX_NODES: usize = 10_000;
/// How much better a quarter turn must match the listed width-to-depth ratio, as a difference of natural logarithms.
const MIN_ROTATION_GAIN: f32 = 0.5;
const TRIANGLES_MODE: u64 = 4;

fn create_damaged_error() -> ShopError {
    ShopError::from_invalid_input("The 3D model is damaged, or is not a GLB file.", "Export it again as GLB.")
        .with_cause(ErrorCause::DamagedFile)
}

pub(crate) fn create_too_large_error() -> ShopError {
    let suggestion = format!("Use one of at most {MAX_MODEL_MEGABYTES} MB and {MAX_TRIANGLES} triangles.");
    ShopError::from_invalid_input("The 3D model is too large.", suggestion).with_cause(ErrorCause::TooLarge)
}

/// Converts `glb` to a mesh facing +z. It is rotated by 90° if that better matches the proportions of `listed`. A
/// material whose texture cannot be decoded gets the color of `fallback`.
pub fn convert_glb(glb: &[u8], listed: Size, fallback: SurfaceFinish) -> Result<TexturedMesh, ShopError> {
    if glb.len() as u64 > MAX_MODEL_MEGABYTES << 20 {
        return Err(create_too_large_error());
    }
    // The mesh decoders assert on some malformed streams.
    let model = catch_unwind(|| read_glb(glb, fallback)).unwrap_or_else(|_| Err(create_damaged_error()))?;
    let [min, max] = model.compute_bounds();
    let extent = max - min;
    if model.count_triangles() == 0 || !extent.is_finite() || extent.max_element() <= 0.0 {
        return Err(create_damaged_error());
    }
    let (model_aspect, listed_aspect) = ((extent.x / extent.z).ln(), (listed.width as f32 / listed.depth as f32).ln());
    let is_sideways = (model_aspect - listed_aspect).abs() > (model_aspect + listed_aspect).abs() + MIN_ROTATION_GAIN;
    Ok(if is_sideways { model.apply_transform(Affine3A::from_rotation_y(-std::f32::consts::FRAC_PI_2)) } else { model })
}

fn read_index(value: &Value) -> Option<usize> {
    usize::try_from(value.as_u64()?).ok()
}

fn read_floats<const N: usize>(value: &Value) -> Option<[f32; N]> {
    let floats: Option<Vec<f32>> = value.as_array()?.iter().map(|number| Some(number.as_f64()? as f32)).collect();
    floats?.try_into().ok()
}

fn iter_elements(value: &Value) -> impl Iterator<Item = &Value> {
    value.as_array().into_iter().flatten()
}

fn read_transform(node: &Value) -> Affine3A {
    match read_floats(&node["matrix"]) {
        Some(matrix) => Affine3A::from_mat4(Mat4::from_cols_array(&matrix)),
        None => Affine3A::from_scale_rotation_translation(
            read_floats(&node["scale"]).map_or(Vec3::ONE, Vec3::from),
            read_floats(&node["rotation"]).map_or(Quat::IDENTITY, |rotation| Quat::from_array(rotation).normalize()),
            read_floats(&node["translation"]).map_or(Vec3::ZERO, Vec3::from),
        ),
    }
}

fn read_glb(glb: &[u8], fallback: SurfaceFinish) -> Result<TexturedMesh, ShopError> {
    let container = gltf::Glb::from_slice(glb).map_err(|_| create_damaged_error())?;
    let json: Value = serde_json::from_slice(&container.json).map_err(|_| create_damaged_error())?;
    let document = GlbDocument::new(&json, container.bin.as_deref().ok_or_else(create_damaged_error)?);
    let mut materials = MaterialConverter::new(&document, fallback);
    let roots = &json["scenes"][read_index(&json["scene"]).unwrap_or(0)]["nodes"];
    let mut nodes: Vec<_> = iter_elements(roots).map(|index| (index, Affine3A::IDENTITY)).collect();
    let mut parts: BTreeMap<Option<usize>, TexturedPart> = BTreeMap::new();
    let (mut visit_count, mut vertex_count, mut index_count) = (0, 0, 0);
    while let Some((index, parent)) = nodes.pop() {
        let node = document.get_entry("nodes", index).ok_or_else(create_damaged_error)?;
        let transform = parent * read_transform(node);
        let primitives = document.get_entry("meshes", &node["mesh"]).map_or(&Value::Null, |mesh| &mesh["primitives"]);
        nodes.extend(iter_elements(&node["children"]).map(|child| (child, transform)));
        visit_count += 1 + iter_elements(primitives).count();
        if visit_count + nodes.len() > MAX_NODES {
            return Err(create_too_large_error());
        }
        for primitive in
            iter_elements(primitives).filter(|it| it["mode"].as_u64().is_none_or(|mode| mode == TRIANGLES_MODE))
        {
            let material_index = read_index(&primitive["material"]);
            let material = materials.convert_material(material_index);
            let mesh = read_primitive(&document, primitive, &material)?;
            (vertex_count, index_count) = (vertex_count + mesh.vertices.len(), index_count + mesh.indices.len());
            if vertex_count > MAX_VERTICES || index_count > 3 * MAX_TRIANGLES {
                return Err(create_too_large_error());
            }
            let part = parts.entry(material_index).or_default();
            part.material = material.textures;
            part.mesh.append(&mesh, transform);
        }
    }
    let mut model = TexturedMesh { parts: parts.into_values().filter(|part| !part.mesh.indices.is_empty()).collect() };
    let mut vertices = model.parts.iter().flat_map(|part| &part.mesh.vertices);
    if !vertices.all(|vertex| vertex.position.is_finite() && vertex.uv.is_finite()) {
        return Err(create_damaged_error());
    }
    simplify::reduce_triangles(&mut model);
    if model.count_triangles() > MAX_SIMPLIFIED_TRIANGLES { Err(create_too_large_error()) } else { Ok(model) }
}

fn read_primitive(
    document: &GlbDocument,
    primitive: &Value,
    material: &materials::ConvertedMaterial,
) -> Result<Mesh, ShopError> {
    let data = document.read_primitive(primitive, &format!("TEXCOORD_{}", material.uv_set))?;
    let finish = material.tint_finish(data.mean_color);
    let create_vertex = |index: usize, normal: Vec3| Vertex {
        position: Vec3::from(data.positions[index]),
        normal,
        uv: material.uv_transform.transform_point2(data.uvs.get(index).map_or(Vec2::ZERO, |uv| Vec2::from(*uv))),
        finish,
    };
    if data.indices.iter().any(|index| *index as usize >= data.positions.len()) {
        return Err(create_damaged_error());
    }
    let triangles = data.indices.as_chunks::<3>().0;
    if data.normals.len() == data.positions.len() {
        let vertices = data.normals.iter().enumerate().map(|(index, normal)| create_vertex(index, Vec3::from(*normal)));
        return Ok(Mesh { vertices: vertices.collect(), indices: triangles.as_flattened().to_vec() });
    }
    // Without normals, glTF prescribes flat shading.
    let vertices = triangles.iter().flat_map(|corners| {
        let [a, b, c] = corners.map(|corner| Vec3::from(data.positions[corner as usize]));
        corners.map(|corner| create_vertex(corner as usize, (b - a).cross(c - a).normalize_or(Vec3::Y)))
    });
    Ok(Mesh { vertices: vertices.collect(), indices: (0..3 * triangles.len() as u32).collect() })
}
