//! Intersections of lines, segments and polygons.

use glam::DVec2;

use super::polygon::iter_edges;

/// The intersection of two lines, each a point and a direction. `None` if they are parallel.
pub fn intersect_lines(a: DVec2, along_a: DVec2, b: DVec2, along_b: DVec2) -> Option<DVec2> {
    let determinant = along_a.perp_dot(along_b);
    (determinant.abs() > 1e-9).then(|| a + along_a * ((b - a).perp_dot(along_b) / determinant))
}

/// The proper intersection of two segments. Contact at an end point does not count.
pub fn intersect_segments([a, b]: [DVec2; 2], [c, d]: [DVec2; 2]) -> Option<DVec2> {
    let separates = |from: DVec2, to: DVec2, one: DVec2, two: DVec2| {
        (to - from).perp_dot(one - from) * (to - from).perp_dot(two - from) < 0.0
    };
    (separates(a, b, c, d) && separates(c, d, a, b)).then(|| intersect_lines(a, b - a, c, d - c)).flatten()
}

/// The area of the intersection of two rings, negative if their windings differ. It sums signed trapezoids over all
/// edge pairs.
pub fn measure_intersection_area(one: &[DVec2], two: &[DVec2]) -> f64 {
    let height = |[from, to]: [DVec2; 2], x: f64| from.y + (x - from.x) / (to.x - from.x) * (to.y - from.y);
    let mut sum = 0.0;
    for a in iter_edges(one) {
        for b in iter_edges(two) {
            let from = a[0].x.min(a[1].x).max(b[0].x.min(b[1].x));
            let to = a[0].x.max(a[1].x).min(b[0].x.max(b[1].x));
            if from < to {
                let [near, far] = [from, to].map(|x| height(a, x) - height(b, x));
                let separation =
                    if near * far < 0.0 { (near * near + far * far) / (near - far).abs() } else { (near + far).abs() };
                sum -= ((a[1].x - a[0].x) * (b[1].x - b[0].x)).signum() * separation * (to - from) / 4.0;
            }
        }
    }
    sum
}
