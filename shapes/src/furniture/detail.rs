//! Close-up meshes for photographs and exported models. The page does not include this module.

use alcove_scene::Item;
use glam::Affine3A;

use super::{build_mesh, build_mesh_with, build_props, cloth::soften_cloth};
use crate::Mesh;

/// The item's mesh with smooth curves and creased cloth. One that `is_unoccupied` hosts no other item, and gets props.
pub fn build_detailed_mesh(item: &Item, is_unoccupied: bool) -> Mesh {
    let ([min, max], mut mesh) = (build_mesh(item).compute_bounds(), build_mesh_with(item, Some(soften_cloth)));
    mesh.subdivide(f32::MAX, 1);
    // A crease must not reach into a wall or a neighbor.
    mesh.vertices.iter_mut().for_each(|vertex| vertex.position = vertex.position.max(min).min(max));
    if is_unoccupied {
        mesh.append(&build_props(item), Affine3A::IDENTITY);
    }
    mesh
}
