//! Reads a primitive's vertex data, whether plain, quantized, or compressed with meshopt or Draco.

use std::cell::{Cell, OnceCell};

use draco_core::{DecodeLimits, DecoderBuffer, MeshDecoder};
use glam::Vec3;
use serde_json::Value;

use super::{
    MAX_TRIANGLES, MAX_VERTICES, create_damaged_error, create_too_large_error, iter_elements, meshopt, read_index,
};
use crate::error::ShopError;

/// The total size of the buffer views that one model may decompress to.
const MAX_DECODED_BYTES: usize = 256 << 20;
const DRACO_EXTENSION: &str = "KHR_draco_mesh_compression";
const MESHOPT_EXTENSIONS: [&str; 2] = ["EXT_meshopt_compression", "KHR_meshopt_compression"];
const FLOAT_COMPONENT: u64 = 5126;

#[derive(Default)]
pub struct PrimitiveData {
    pub positions: Vec<[f32; 3]>,
    /// Empty if the primitive has none, as is `uvs`.
    pub normals: Vec<[f32; 3]>,
    pub uvs: Vec<[f32; 2]>,
    pub indices: Vec<u32>,
    /// The mean of the linear vertex colors, if there are any.
    pub mean_color: Option<Vec3>,
}

pub struct GlbDocument<'a> {
    json: &'a Value,
    binary: &'a [u8],
    /// For each buffer view, its content if it is compressed.
    decoded_views: Vec<OnceCell<Option<Vec<u8>>>>,
    remaining_bytes: Cell<usize>,
}

/// The size in bytes of glTF's `component_type`, and the value that normalizes to 1.
fn get_component_format(component_type: u64) -> Option<(usize, f64)> {
    Some(match component_type {
        5120 => (1, 127.0),
        5121 => (1, 255.0),
        5122 => (2, 32767.0),
        5123 => (2, 65535.0),
        5125 | FLOAT_COMPONENT => (4, 1.0),
        _ => return None,
    })
}

fn read_component(bytes: &[u8], component_type: u64) -> Option<f64> {
    Some(match component_type {
        5120 => bytes.first()?.cast_signed().into(),
        5121 => (*bytes.first()?).into(),
        5122 => i16::from_le_bytes(*bytes.first_chunk()?).into(),
        5123 => u16::from_le_bytes(*bytes.first_chunk()?).into(),
        5125 => u32::from_le_bytes(*bytes.first_chunk()?).into(),
        _ => f32::from_le_bytes(*bytes.first_chunk()?).into(),
    })
}

/// The factor that converts the stored components of `accessor` to their values.
fn get_normalization_factor(accessor: &Value) -> f64 {
    let format = accessor["componentType"].as_u64().and_then(get_component_format);
    format.filter(|_| accessor["normalized"] == true).map_or(1.0, |(_, max)| 1.0 / max)
}

fn to_elements<const N: usize>(components: &[f32]) -> Vec<[f32; N]> {
    components.as_chunks().0.to_vec()
}

impl<'a> GlbDocument<'a> {
    pub fn new(json: &'a Value, binary: &'a [u8]) -> Self {
        let decoded_views = iter_elements(&json["bufferViews"]).map(|_| OnceCell::new()).collect();
        Self { json, binary, decoded_views, remaining_bytes: Cell::new(MAX_DECODED_BYTES) }
    }

    /// The element of the top-level array `name` that the JSON number `index` refers to.
    pub fn get_entry(&self, name: &str, index: &Value) -> Option<&'a Value> {
        self.json[name].get(read_index(index)?)
    }

    /// The bytes of the binary chunk that a buffer view or its meshopt extension refers to.
    fn slice_binary(&self, range: &Value) -> Option<&'a [u8]> {
        let bytes =
            self.binary.get(read_index(&range["byteOffset"]).unwrap_or(0)..).filter(|_| range["buffer"] == 0)?;
        bytes.get(..read_index(&range["byteLength"])?)
    }

    pub fn read_view(&self, index: &Value) -> Option<&[u8]> {
        let view = self.get_entry("bufferViews", index)?;
        let Some(extension) = MESHOPT_EXTENSIONS.iter().find_map(|name| view["extensions"].get(name)) else {
            return self.slice_binary(view);
        };
        let decode = || {
            let (count, stride) = (read_index(&extension["count"])?, read_index(&extension["byteStride"])?);
            self.remaining_bytes.set(self.remaining_bytes.get().checked_sub(count.checked_mul(stride.max(4))?)?);
            let filter = extension["filter"].as_str().unwrap_or("NONE");
            meshopt::decode_view(self.slice_binary(extension)?, count, stride, extension["mode"].as_str()?, filter)
        };
        self.decoded_views.get(read_index(index)?)?.get_or_init(decode).as_deref()
    }

    /// The first `width` components of each element of the accessor `index`, converted by `convert`. Empty if `index` is null.
    fn read_accessor<T>(&self, index: &Value, width: usize, convert: fn(f64) -> T) -> Result<Vec<T>, ShopError> {
        if index.is_null() {
            return Ok(Vec::new());
        }
        let accessor = self.get_entry("accessors", index).ok_or_else(create_damaged_error)?;
        let count = read_index(&accessor["count"]).ok_or_else(create_damaged_error)?;
        if count > MAX_VERTICES {
            return Err(create_too_large_error());
        }
        let read_components = || {
            let (component_type, factor) = (accessor["componentType"].as_u64()?, get_normalization_factor(accessor));
            let (size, _) = get_component_format(component_type)?;
            let element_width =
                1 + ["SCALAR", "VEC2", "VEC3", "VEC4"].iter().position(|name| accessor["type"] == *name)?;
            let stride = read_index(&self.get_entry("bufferViews", &accessor["bufferView"])?["byteStride"]);
            let stride = stride.unwrap_or(size * element_width);
            let bytes =
                self.read_view(&accessor["bufferView"])?.get(read_index(&accessor["byteOffset"]).unwrap_or(0)..)?;
            let mut components = Vec::new();
            for element_index in 0..count {
                let element = bytes.get(element_index.checked_mul(stride)?..).filter(|_| width <= element_width)?;
                for offset in (0..width * size).step_by(size) {
                    components.push(convert(read_component(element.get(offset..)?, component_type)? * factor));
                }
            }
            Some(components)
        };
        read_components().ok_or_else(create_damaged_error)
    }

    pub fn read_primitive(&self, primitive: &Value, uv_attribute: &str) -> Result<PrimitiveData, ShopError> {
        let (attributes, draco) = (&primitive["attributes"], primitive["extensions"].get(DRACO_EXTENSION));
        let decoded = draco.map(|extension| self.decode_draco(extension)).transpose()?;
        let read_attribute = |name: &str, width: usize| {
            let Some((mesh, extension)) = decoded.as_ref().zip(draco) else {
                return self.read_accessor(&attributes[name], width, |value| value as f32);
            };
            let id = extension["attributes"][name].as_u64().and_then(|id| u32::try_from(id).ok());
            let values =
                id.and_then(|id| mesh.attribute_by_unique_id(id)).map(|it| it.read_f32s(mesh.num_points(), width));
            let factor = self.get_entry("accessors", &attributes[name]).map_or(1.0, get_normalization_factor) as f32;
            Ok(values.unwrap_or_default().into_iter().map(|value| value * factor).collect())
        };
        let positions = to_elements(&read_attribute("POSITION", 3)?);
        let indices = match &decoded {
            Some(mesh) => mesh.faces().iter().flatten().map(|point| point.0).collect(),
            None if primitive["indices"].is_null() => (0..positions.len() as u32).collect(),
            None => self.read_accessor(&primitive["indices"], 1, |value| value as u32)?,
        };
        let colors: Vec<[f32; 3]> = to_elements(&read_attribute("COLOR_0", 3)?);
        Ok(PrimitiveData {
            positions,
            normals: to_elements(&read_attribute("NORMAL", 3)?),
            uvs: to_elements(&read_attribute(uv_attribute, 2)?),
            indices,
            mean_color: colors
                .iter()
                .copied()
                .map(Vec3::from)
                .reduce(|a, b| a + b)
                .map(|sum| sum / colors.len() as f32),
        })
    }

    fn decode_draco(&self, extension: &Value) -> Result<draco_core::Mesh, ShopError> {
        let limits = DecodeLimits::default()
            .with_max_faces(MAX_TRIANGLES as u64)
            .with_max_decoded_bytes(MAX_DECODED_BYTES as u64);
        let bytes = self.read_view(&extension["bufferView"]).ok_or_else(create_damaged_error)?;
        let mut mesh = draco_core::Mesh::new();
        match MeshDecoder::new().decode(&mut DecoderBuffer::new(bytes).with_limits(limits), &mut mesh) {
            Ok(()) if mesh.num_points() <= MAX_VERTICES => Ok(mesh),
            Ok(()) => Err(create_too_large_error()),
            Err(_) => Err(create_damaged_error()),
        }
    }
}
