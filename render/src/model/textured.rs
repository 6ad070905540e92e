//! Textured models: when to load one, and its packing for the surface shader.

use alcove_scene::Item;
use alcove_shapes::textured::{EncodedImage, TexturedMesh};
use glam::{DVec3, DVec4};
use meshopt_rs::simplify::{SimplificationOptions, simplify};

use crate::{Camera, MeshBatch, ModelBatchBuilder};

/// A double-sided part with more triangles than this is a closed body, whose back faces are never seen.
const MAX_MIRRORED_TRIANGLES: usize = 6000;
/// The size of a model's coarse mesh, which is about that of a parametric sofa.
const COARSE_TRIANGLES: usize = 1500;
/// The greatest deviation of the coarse mesh, as a fraction of its part's extent.
const MAX_COARSE_ERROR: f32 = 0.03;
/// A part with fewer indices is not simplified.
const MIN_COARSE_INDICES: usize = 300;

/// The `MeshBatch::coarse` of `batch`, with about `fraction` of its triangles.
fn compute_coarse_indices(batch: &MeshBatch, fraction: f64) -> Vec<u32> {
    let (indices, positions) = (&batch.opaque, &batch.positions);
    let target_count = ((indices.len() as f64 * fraction) as usize).max(MIN_COARSE_INDICES) / 3 * 3;
    if target_count >= indices.len() {
        return Vec::new();
    }
    let (mut coarse, options) = (vec![0; indices.len()], SimplificationOptions::empty());
    let count = simplify(&mut coarse, indices, positions, target_count, MAX_COARSE_ERROR, options, None);
    coarse.truncate(count);
    coarse
}

/// `find_layer` returns an image's layer in the model texture array, below 128. A part whose image has no layer keeps
/// its vertices' color. A vertex stores `-1 - layer` in the fourth component of its normal.
pub fn create_model_builder(model: TexturedMesh, find_layer: fn(&EncodedImage) -> Option<usize>) -> ModelBatchBuilder {
    let fraction = COARSE_TRIANGLES as f64 / model.count_triangles().max(1) as f64;
    let coarse_parts: Vec<_> =
        model.parts.iter().map(|part| compute_coarse_indices(&MeshBatch::from_mesh(&part.mesh), fraction)).collect();
    Box::new(move |size| {
        let mut batches = Vec::new();
        for (part, coarse) in model.scale_to_size(size).parts.iter().zip(&coarse_parts) {
            let mut batch = MeshBatch { coarse: coarse.clone(), ..MeshBatch::from_mesh(&part.mesh) };
            let material = part.material.as_ref();
            let image = material.and_then(|material| material.base_color.as_ref());
            if let Some(layer) = image.and_then(find_layer) {
                batch.normals.iter_mut().for_each(|normal| normal[3] = -1 - layer as i8);
            }
            let is_sheet = image.is_some_and(EncodedImage::is_png) || batch.opaque.len() / 3 <= MAX_MIRRORED_TRIANGLES;
            if is_sheet && material.is_some_and(|material| material.is_double_sided) {
                let mut back = batch.clone();
                back.normals.iter_mut().for_each(|[x, y, z, _]| (*x, *y, *z) = (-*x, -*y, -*z));
                back.opaque.reverse();
                back.coarse.reverse();
                back.glass.clear();
                batches.push(back);
            }
            batches.push(batch);
        }
        MeshBatch::from_batches(batches.iter())
    })
}

impl Camera {
    /// Whether the bounding sphere of `item` intersects the four side planes of the view frustum. Walls are ignored.
    pub fn is_item_in_view(&self, item: &Item) -> bool {
        let extent = DVec3::new(item.size.width.into(), item.size.depth.into(), item.size.height.into());
        let center = item.at.to_vec2().extend(f64::from(item.bottom) + extent.z / 2.0).extend(1.0);
        let [x, y, w] = [0, 1, 3].map(|index| self.to_clip().row(index));
        let is_inside = |plane: DVec4| plane.dot(center) / plane.truncate().length() > -extent.length() / 2.0;
        [w + x, w - x, w + y, w - y].into_iter().all(is_inside)
    }
}
