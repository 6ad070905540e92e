//! The outlines of an item as seen from in front of a wall.

use std::collections::HashMap;

use alcove_geometry::{
    plan::WallRun,
    primitives::{polygon::compute_signed_area, union_find::find_root},
};
use alcove_scene::Item;
use alcove_shapes::furniture::{build_mesh, compute_transform};
use geo::{Polygon, Simplify, unary_union};
use glam::{DVec2, Vec3Swizzles};

const MIN_FACE_AREA_MM2: f64 = 0.01;
const SIMPLIFY_TOLERANCE_MM: f64 = 1.0;

/// The offset along `run` and the distance from it.
pub fn to_local(run: &WallRun, point: DVec2) -> DVec2 {
    DVec2::new((point - run.start).dot(run.get_direction()), (point - run.start).dot(run.get_inward_normal()))
}

/// The silhouette of each solid of `item`'s mesh as seen from in front of `run`, with its distance from the wall.
pub fn project_solids(item: &Item, run: &WallRun) -> Vec<(f64, Vec<DVec2>)> {
    let (mesh, transform) = (build_mesh(item), compute_transform(item));
    // A solid is the triangles of one finish that share corners.
    let mut first_at_position = HashMap::new();
    let mut parents: Vec<usize> = (mesh.vertices.iter().enumerate())
        .map(|(index, it)| {
            *first_at_position
                .entry(((it.position * 1e4).round().to_array().map(|it| it as i32), it.finish))
                .or_insert(index)
        })
        .collect();
    for triangle in mesh.indices.as_chunks::<3>().0 {
        for corner in &triangle[1..] {
            let root = find_root(&mut parents, *corner as usize);
            parents[root] = find_root(&mut parents, triangle[0] as usize);
        }
    }
    let project = |index: u32| {
        let position = transform.transform_point3(mesh.vertices[index as usize].position).as_dvec3() * 1000.0;
        let local = to_local(run, position.xz());
        (DVec2::new(local.x.clamp(0.0, run.get_length()), -position.y), local.y)
    };
    let mut solids = vec![(f64::MIN, Vec::new()); parents.len()];
    for triangle in mesh.indices.as_chunks::<3>().0 {
        let (corners, (depth, faces)) =
            (triangle.map(project), &mut solids[find_root(&mut parents, triangle[0] as usize)]);
        *depth = corners.iter().map(|corner| corner.1).fold(*depth, f64::max);
        let ring = corners.map(|corner| corner.0);
        // A front face winds anticlockwise with y up.
        if compute_signed_area(&ring) < -MIN_FACE_AREA_MM2 {
            faces.push(Polygon::new(ring.iter().map(|at| (at.x, at.y)).collect(), Vec::new()));
        }
    }
    let mut silhouettes = Vec::new();
    for (depth, faces) in solids.into_iter().filter(|(_, faces)| !faces.is_empty()) {
        let outlines = unary_union(&faces).simplify(SIMPLIFY_TOLERANCE_MM);
        let to_ring =
            |outline: &Polygon| outline.exterior().coords().skip(1).map(|at| DVec2::new(at.x, at.y)).collect();
        silhouettes.extend(outlines.iter().map(|outline| (depth, to_ring(outline))));
    }
    silhouettes
}
