//! Reduces a model to the number of triangles that a room of such models can be drawn with.

use alcove_shapes::{Mesh, textured::TexturedMesh};
use meshopt_rs::simplify::{SimplificationOptions, simplify};

const TARGET_TRIANGLES: usize = 24_000;
/// The greatest deviation of a surface, as a fraction of its part's extent.
const MAX_ERROR: f32 = 0.01;
/// A part that stays this many times over its share, such as one of many loose pieces, gets `MAX_COARSE_ERROR`.
const MAX_OVERSHOOT: usize = 3;
const MAX_COARSE_ERROR: f32 = 0.04;
/// A smaller part is left as it is.
const MIN_PART_INDICES: usize = 900;

pub fn reduce_triangles(model: &mut TexturedMesh) {
    let fraction = TARGET_TRIANGLES as f64 / model.count_triangles().max(1) as f64;
    for mesh in model.parts.iter_mut().map(|part| &mut part.mesh) {
        let target_count = ((mesh.indices.len() as f64 * fraction) as usize).max(MIN_PART_INDICES) / 3 * 3;
        if target_count < mesh.indices.len() {
            let positions: Vec<[f32; 3]> = mesh.vertices.iter().map(|vertex| vertex.position.to_array()).collect();
            let (mut indices, options) = (vec![0; mesh.indices.len()], SimplificationOptions::empty());
            let mut count = simplify(&mut indices, &mesh.indices, &positions, target_count, MAX_ERROR, options, None);
            if count > MAX_OVERSHOOT * target_count {
                count =
                    simplify(&mut indices, &mesh.indices, &positions, target_count, MAX_COARSE_ERROR, options, None);
            }
            indices.truncate(count);
            mesh.indices = indices;
        }
        remove_unused_vertices(mesh);
    }
    model.parts.retain(|part| !part.mesh.indices.is_empty());
}

fn remove_unused_vertices(mesh: &mut Mesh) {
    let (all, mut new_indices) = (std::mem::take(&mut mesh.vertices), Vec::new());
    new_indices.resize(all.len(), None);
    for index in &mut mesh.indices {
        *index = *new_indices[*index as usize].get_or_insert_with(|| {
            mesh.vertices.push(all[*index as usize]);
            mesh.vertices.len() as u32 - 1
        });
    }
}
