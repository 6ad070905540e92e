//! A mesh as release 0.1.0 stored it: three counts and its extent, then finishes, indices and vertices, all little-endian.

use alcove_scene::{Material, SurfaceFinish};
use glam::{Vec2, Vec3};

use super::{Mesh, Vertex};

impl Mesh {
    /// The mesh stands on y = 0, centred on the y axis.
    pub(crate) fn from_bytes(mut bytes: &[u8]) -> Option<Self> {
        let mut read_words = |count: u32| -> Option<Vec<u32>> {
            let taken = bytes.split_off(..(count as usize).checked_mul(4)?)?;
            Some(taken.as_chunks().0.iter().map(|word| u32::from_le_bytes(*word)).collect())
        };
        let [finishes, vertices, indices, x, y, z] = read_words(6)?[..] else { return None };
        let (finishes, indices) = (read_words(finishes)?, read_words(indices)?);
        let extent = Vec3::from([x, y, z].map(f32::from_bits));
        let vertex = |bytes: &[u8; 11]| {
            let short = |at: usize| u16::from_le_bytes([bytes[at], bytes[at + 1]]);
            let finish = *finishes.get(usize::from(short(6)))?;
            Some(Vertex {
                position: (Vec3::from([0, 2, 4].map(|at| f32::from(short(at)))) / 65535.0 - Vec3::new(0.5, 0.0, 0.5))
                    * extent,
                normal: Vec3::from([8, 9, 10].map(|at| f32::from(bytes[at].cast_signed()))).normalize_or(Vec3::Y),
                uv: Vec2::ZERO,
                finish: SurfaceFinish::new(
                    if finish >> 24 == 1 { Material::Metal } else { Material::Paint },
                    finish & 0xff_ffff,
                ),
            })
        };
        let read: Vec<Vertex> = bytes.as_chunks().0.iter().map(vertex).collect::<Option<_>>()?;
        let is_valid =
            read.len() == vertices as usize && indices.iter().all(|index| *index < vertices) && extent.is_finite();
        is_valid.then_some(Self { vertices: read, indices })
    }
}
