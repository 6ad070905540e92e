//! Cutting flat shapes into convex pieces.

use glam::DVec2;

use super::{
    clip::clip_to_half_plane,
    polygon::{Bounds, compute_signed_area, iter_edges, triangulate_polygon},
};

/// The triangles that cover a ring with holes.
pub fn triangulate_ring(outer: &[DVec2], holes: &[Vec<DVec2>]) -> Vec<Vec<DVec2>> {
    let (corners, triangles) = triangulate_polygon(outer, holes);
    triangles.into_iter().map(|triangle| triangle.map(|index| corners[index]).into()).collect()
}

/// The part of a ring where a linear function is positive. It is empty if that has no area.
pub fn clip_ring(ring: &[DVec2], inside: &dyn Fn(DVec2) -> f64) -> Vec<DVec2> {
    let kept = clip_to_half_plane(ring, inside);
    if compute_signed_area(&kept).abs() < 1.0 { Vec::new() } else { kept }
}

/// What is left of convex pieces once some rings are cut out of them.
pub fn subtract_rings(mut polygons: Vec<Vec<DVec2>>, holes: &[Vec<DVec2>]) -> Vec<Vec<DVec2>> {
    for hole in holes.iter().flat_map(|hole| triangulate_ring(hole, &[])) {
        let winding = compute_signed_area(&hole).signum();
        let (bounds, mut remaining) = (Bounds::from_points(hole.iter().copied()), Vec::new());
        for mut polygon in polygons {
            if !bounds.is_near(&Bounds::from_points(polygon.iter().copied()), 0.0) {
                remaining.push(polygon);
                continue;
            }
            for [from, to] in iter_edges(&hole) {
                let inward = |point: DVec2| (to - from).perp_dot(point - from) * winding;
                remaining.push(clip_ring(&polygon, &|point| -inward(point)));
                polygon = clip_ring(&polygon, &inward);
            }
        }
        remaining.retain(|polygon| !polygon.is_empty());
        polygons = remaining;
    }
    polygons
}
