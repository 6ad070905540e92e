//! Groups the room faces that belong to one straight wall, and fits an axis inside that wall.

use std::f64::consts::FRAC_PI_2;

use alcove_geometry::primitives::polygon::Bounds;
use alcove_scene::WallKind;
use glam::DVec2;

use super::faces::RoomFace;

/// Collinear faces with a larger gap between them belong to different walls.
const MAX_JUNCTION_WIDTH_MM: f64 = 500.0;
/// Faces further apart than this are not compared.
const MAX_PAIR_DISTANCE_MM: f64 = 700.0;
const MIN_PARALLEL_COSINE: f64 = 0.95;
/// Opposite faces must overlap by this length to be two sides of one wall.
const MIN_OVERLAP_MM: f64 = 20.0;
/// A smaller grid angle is taken as zero.
const MIN_GRID_ANGLE_RADIANS: f64 = 0.002;

#[derive(Clone, Copy)]
pub(super) struct WallAxis {
    pub origin: DVec2,
    pub direction: DVec2,
}

impl WallAxis {
    pub fn project_along(&self, point: DVec2) -> f64 {
        self.direction.dot(point - self.origin)
    }

    /// Signed distance of `point` from the axis, positive on its right.
    pub fn project_across(&self, point: DVec2) -> f64 {
        self.direction.perp_dot(point - self.origin)
    }

    pub fn get_point(&self, along: f64) -> DVec2 {
        self.origin + self.direction * along
    }
}

/// Returns the wall axes, and the axis index of each of `faces`.
pub(super) fn fit_wall_axes(faces: &[RoomFace], tolerance: f64) -> (Vec<WallAxis>, Vec<usize>) {
    let mut groups: Vec<Vec<usize>> = (0..faces.len()).map(|index| vec![index]).collect();
    let mut group_of: Vec<_> = (0..faces.len()).collect();
    for (affinity, first_item, second_item) in find_candidate_pairs(faces, tolerance) {
        let (target, source) = (group_of[first_item], group_of[second_item]);
        if target == source {
            continue;
        }
        let members: Vec<_> = groups[target].iter().chain(&groups[source]).map(|index| faces[*index]).collect();
        // Opposite faces of one wall must share an axis even if they are not exactly parallel.
        let max_deviation = if affinity > 0.0 { 3.0 * tolerance } else { 1.5 * tolerance };
        if fit_axis(&members, compute_mean_direction(&members), tolerance, max_deviation).is_some() {
            let moved = std::mem::take(&mut groups[source]);
            moved.iter().for_each(|index| group_of[*index] = target);
            groups[target].extend(moved);
        }
    }
    let grid = estimate_grid_angle(faces);
    let axis = |group: &Vec<usize>| {
        let members: Vec<_> = group.iter().map(|index| faces[*index]).collect();
        let direction = compute_mean_direction(&members);
        let square = grid + ((direction.to_angle() - grid) / FRAC_PI_2).round() * FRAC_PI_2;
        let square = (DVec2::from_angle(square) * 1e12).round() / 1e12;
        let squared = fit_axis(&members, square, tolerance, 0.7 * tolerance);
        squared
            .or_else(|| fit_axis(&members, direction, tolerance, f64::INFINITY))
            .unwrap_or(WallAxis { origin: DVec2::ZERO, direction })
    };
    (groups.iter().map(axis).collect(), group_of)
}

/// Returns `(affinity, index, index)` for faces that may share a wall, best first: opposite faces by overlap length,
/// then collinear ones.
fn find_candidate_pairs(faces: &[RoomFace], tolerance: f64) -> Vec<(f64, usize, usize)> {
    let bounds: Vec<_> = faces.iter().map(|face| Bounds::from_points(face.line)).collect();
    let mut pairs = Vec::new();
    for (i, first_item) in faces.iter().enumerate() {
        for (j, second_item) in
            faces.iter().enumerate().skip(i + 1).filter(|(j, _)| bounds[i].is_near(&bounds[*j], MAX_PAIR_DISTANCE_MM))
        {
            let pair = [*first_item, *second_item];
            let alignment = first_item.compute_outward_normal().dot(second_item.compute_outward_normal());
            let Some(axis) = fit_axis(&pair, compute_mean_direction(&pair), tolerance, 3.0 * tolerance)
                .filter(|_| alignment.abs() > MIN_PARALLEL_COSINE)
            else {
                continue;
            };
            let [a, b] = pair.map(|face| face.line.map(|at| axis.project_along(at))).map(|[a, b]| (a.min(b), a.max(b)));
            let shared = a.1.min(b.1) - a.0.max(b.0);
            if shared > MIN_OVERLAP_MM && alignment < 0.0 {
                pairs.push((shared, i, j));
            } else if shared > -MAX_JUNCTION_WIDTH_MM {
                pairs.push((-1.0 / first_item.compute_length().min(second_item.compute_length()), i, j));
            }
        }
    }
    pairs.sort_by(|a, b| b.0.total_cmp(&a.0));
    pairs
}

/// Length-weighted mean direction of `faces`, oriented right or down.
fn compute_mean_direction(faces: &[RoomFace]) -> DVec2 {
    let first = faces.first().map_or(DVec2::X, |face| face.to_vector());
    let sum: DVec2 =
        faces.iter().map(|face| face.to_vector() * face.to_vector().dot(first).signum() * face.compute_length()).sum();
    let direction = sum.normalize_or(DVec2::X);
    if direction.x + direction.y < 0.0 { -direction } else { direction }
}

/// Fits an axis with `direction` nearest the wall's center line. Returns `None` if no such line stays inside the wall,
/// or if a face deviates by more than `max_deviation` mm.
fn fit_axis(faces: &[RoomFace], direction: DVec2, tolerance: f64, max_deviation: f64) -> Option<WallAxis> {
    let frame = WallAxis { origin: faces.first()?.line[0], direction };
    let (mut low, mut high, mut sum, mut weight) = (f64::NEG_INFINITY, f64::INFINITY, 0.0, 0.0);
    let mut relaxed_range = [low, high];
    for face in faces {
        if direction.perp_dot(face.to_vector()).abs() / 2.0 > max_deviation {
            return None;
        }
        let (front, back) = (
            frame.project_across(face.compute_midpoint()),
            frame.project_across(face.compute_midpoint() + face.compute_outward_normal() * face.depth),
        );
        let margin = if face.kind == WallKind::Divider || face.depth < 2.0 * tolerance { tolerance } else { 0.0 };
        (low, high) = (low.max(front.min(back)), high.min(front.max(back)));
        relaxed_range =
            [relaxed_range[0].max(front.min(back) - margin), relaxed_range[1].min(front.max(back) + margin)];
        sum += (front + back) / 2.0 * face.compute_length();
        weight += face.compute_length();
    }
    let across = if low <= high { (sum / weight).clamp(low, high) } else { (low + high) / 2.0 };
    let origin = frame.origin + direction.perp() * across.max(relaxed_range[0]).min(relaxed_range[1]);
    (relaxed_range[0] <= relaxed_range[1]).then_some(WallAxis { origin, direction })
}

/// The dominant wall angle modulo 90 degrees, in radians.
fn estimate_grid_angle(faces: &[RoomFace]) -> f64 {
    let mean = |near: &dyn Fn(f64) -> bool| {
        let turns = faces
            .iter()
            .map(|face| (face.to_vector().to_angle() * 4.0, face.compute_length()))
            .filter(|(it, _)| near(*it));
        turns.map(|(rotation, length)| DVec2::from_angle(rotation) * length).sum::<DVec2>().to_angle()
    };
    let estimate = mean(&|_| true);
    let angle = mean(&|rotation| (rotation - estimate).cos() > 0.9) / 4.0;
    if angle.abs() < MIN_GRID_ANGLE_RADIANS { 0.0 } else { angle }
}
