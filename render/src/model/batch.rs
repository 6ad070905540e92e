//! Meshes packed for one draw call. Each has a slot in a pose table, so moving it uploads no geometry.

use alcove_scene::Material;
use alcove_shapes::{
    Mesh,
    building::{WALL_CAP, cutaway::CutawayVisibility},
};
use glam::{Vec2, Vec3, Vec3Swizzles};

use crate::HighlightKind;

/// Cut height in meters that leaves the mesh intact.
pub const NO_CUT: f32 = 1000.0;
/// Cut height in meters that hides the whole mesh.
pub const CUT_ALL: f32 = -1000.0;

/// Converts `visibility` to a cut height in meters, in the frame of a slot whose origin is at height `slot_y`.
pub fn to_cut_height(visibility: CutawayVisibility, slot_y: f32) -> f32 {
    match visibility {
        CutawayVisibility::Full => NO_CUT,
        CutawayVisibility::CutAt(height) => height as f32 / 1000.0 - slot_y,
        CutawayVisibility::Hidden => CUT_ALL,
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct MeshBatch {
    pub positions: Vec<[f32; 3]>,
    pub normals: Vec<[i8; 4]>,
    pub uvs: Vec<[f32; 2]>,
    /// An sRGB colour and a row of the table of materials.
    pub finishes: Vec<[u8; 4]>,
    pub slots: Vec<f32>,
    pub opaque: Vec<u32>,
    /// Replaces `opaque` at `RenderQuality::Low`, unless it is empty.
    pub coarse: Vec<u32>,
    pub glass: Vec<u32>,
}

impl MeshBatch {
    pub fn from_mesh(mesh: &Mesh) -> Self {
        let mut batch = Self::default();
        for vertex in &mesh.vertices {
            let ([red, green, blue], normal) = (vertex.finish.color.to_rgb(), vertex.normal * 127.0);
            batch.positions.push(vertex.position.into());
            batch.normals.push([normal.x as i8, normal.y as i8, normal.z as i8, (vertex.finish == WALL_CAP).into()]);
            batch.uvs.push(vertex.uv.into());
            batch.finishes.push([red, green, blue, vertex.finish.material as u8]);
        }
        for corners in mesh.indices.chunks(3) {
            let is_transparent =
                mesh.vertices.get(corners[0] as usize).is_some_and(|first| first.finish.material == Material::Glass);
            if is_transparent { &mut batch.glass } else { &mut batch.opaque }.extend_from_slice(corners);
        }
        batch
    }

    /// Concatenates `batches`, assigning slots in iteration order.
    pub(crate) fn from_batches<'a>(batches: impl Iterator<Item = &'a Self>) -> Self {
        let (mut all, mut has_coarse) = (Self::default(), false);
        for (slot, batch) in batches.enumerate() {
            let first = all.positions.len() as u32;
            all.positions.extend_from_slice(&batch.positions);
            all.normals.extend_from_slice(&batch.normals);
            all.uvs.extend_from_slice(&batch.uvs);
            all.finishes.extend_from_slice(&batch.finishes);
            all.slots.resize(all.positions.len(), slot as f32);
            all.opaque.extend(batch.opaque.iter().map(|index| first + index));
            all.glass.extend(batch.glass.iter().map(|index| first + index));
            has_coarse |= !batch.coarse.is_empty();
            let coarse = if batch.coarse.is_empty() { &batch.opaque } else { &batch.coarse };
            all.coarse.extend(coarse.iter().map(|index| first + index));
        }
        if !has_coarse {
            all.coarse = Vec::new();
        }
        all
    }

    /// Distance along the ray to the nearest triangle, with vertex heights clamped to `cut`.
    pub(crate) fn intersect_ray(&self, origin: Vec3, direction: Vec3, cut: f32) -> Option<f32> {
        let corner = |index: u32| self.positions.get(index as usize).map(|[x, y, z]| Vec3::new(*x, y.min(cut), *z));
        let hit = |[a, b, c]: &[u32; 3]| {
            let a = corner(*a)?;
            let (ab, ac, offset) = (corner(*b)? - a, corner(*c)? - a, origin - a);
            let (across, along) = (direction.cross(ac), offset.cross(ab));
            let [u, v, distance] =
                [offset.dot(across), direction.dot(along), ac.dot(along)].map(|x| x / ab.dot(across));
            (u >= 0.0 && v >= 0.0 && u + v <= 1.0 && distance > 0.0).then_some(distance)
        };
        self.opaque.as_chunks().0.iter().chain(self.glass.as_chunks().0).filter_map(hit).reduce(f32::min)
    }
}

/// Transform and appearance of one slot. Lengths are meters.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SlotPose {
    pub position: Vec3,
    /// Radians clockwise on the plan.
    pub angle: f32,
    /// Vertex heights in the slot's local frame are clamped to this value.
    pub cut_height: f32,
    /// Whether the mesh occludes light from windows and lamps.
    pub blocks_light: bool,
    pub tint: Option<(HighlightKind, f32)>,
}

impl SlotPose {
    pub const IDENTITY: Self =
        Self { position: Vec3::ZERO, angle: 0.0, cut_height: NO_CUT, blocks_light: false, tint: None };

    /// Transforms a ray to the slot's local frame.
    pub(crate) fn to_local_ray(self, origin: Vec3, direction: Vec3) -> (Vec3, Vec3) {
        let rotate = |vector: Vec3| Vec2::from_angle(-self.angle).rotate(vector.xz()).extend(vector.y).xzy();
        (rotate(origin - self.position), rotate(direction))
    }

    /// Packs the pose in the layout that `pose.glsl` reads.
    pub fn to_texels(self) -> [[f32; 4]; 3] {
        let (sin, cos) = self.angle.sin_cos();
        let tint = self.tint.map_or([0.0; 4], |(tint, strength)| {
            let [red, green, blue] = tint.get_color().to_rgb().map(|channel| f32::from(channel) / 255.0);
            [red, green, blue, strength]
        });
        [
            [self.position.x, self.position.z, cos, sin],
            [self.position.y, self.cut_height, self.blocks_light.into(), 0.0],
            tint,
        ]
    }
}

/// A batch with its poses.
#[derive(Debug, Default)]
pub struct DrawGroup {
    pub batch: MeshBatch,
    /// Incremented whenever `batch` changes.
    pub revision: u64,
    pub poses: Vec<SlotPose>,
}
