//! Finds the translation that puts one storey over another, from their stairs and walls.

use alcove_geometry::primitives::polygon::iter_edges;
use glam::DVec2;

use crate::{outline::Outline, readers::rings};

/// Faces within this distance of each other are one wall.
const FACE_TOLERANCE_M: f64 = 0.08;
const MIN_FACE_LENGTH_M: f64 = 1.0;
/// Bounds the search: the faces of each storey, and the shifts tried along each axis.
const MAX_FACES: usize = 80;
const MAX_SHIFTS: usize = 10;
/// Stairs at one position are worth this many meters of shared wall, falling to none at `STAIRS_RANGE_M` apart.
const STAIRS_WEIGHT_M: f64 = 15.0;
const STAIRS_RANGE_M: f64 = 2.5;

fn list_faces(plan: &Outline, level: usize, units_per_meter: f64) -> Vec<[DVec2; 2]> {
    let rooms = plan.rooms.iter().filter(|room| room.level == level && room.kind.as_deref() != Some("balcony"));
    let mut faces: Vec<_> =
        rooms.flat_map(|room| iter_edges(&rings::to_points(&room.polygon)).collect::<Vec<_>>()).collect();
    faces.retain(|[from, to]| from.distance(*to) > MIN_FACE_LENGTH_M * units_per_meter);
    faces.sort_by(|a, b| b[0].distance(b[1]).total_cmp(&a[0].distance(a[1])));
    faces.truncate(MAX_FACES);
    faces
}

/// The translation of `level` onto the level below it.
pub fn align_with_level_below(plan: &Outline, level: usize, units_per_meter: f64) -> DVec2 {
    let [lower, upper] = [level - 1, level].map(|level| list_faces(plan, level, units_per_meter));
    let [lower_stairs, upper_stairs] = [level - 1, level].map(|level| {
        let stairs = plan.fixtures.iter().filter(|fixture| fixture.kind == "stairs" && fixture.level == level);
        stairs.map(|fixture| rings::compute_bounds(&fixture.polygon).get_center()).collect::<Vec<_>>()
    });
    let get_direction = |[from, to]: &[DVec2; 2]| (*to - *from).normalize();
    let mut pairs: Vec<_> = lower.iter().flat_map(|one| upper.iter().map(move |other| (*one, *other))).collect();
    pairs.retain(|(one, other)| get_direction(one).dot(get_direction(other)) > 0.999);
    let tolerance = FACE_TOLERANCE_M * units_per_meter;
    let [x_shifts, y_shifts] = [0, 1].map(|axis| {
        let votes = pairs.iter().filter(|(one, _)| get_direction(one)[axis].abs() < 0.02);
        let votes: Vec<(f64, f64)> =
            votes.map(|([a, b], [c, d])| ((*a - *c)[axis], a.distance(*b).min(c.distance(*d)))).collect();
        let count_support = |shift: f64| {
            votes.iter().filter(|(other, _)| (other - shift).abs() < tolerance).map(|(_, length)| length).sum::<f64>()
        };
        let mut shifts = super::polygon::find_cluster_centers(&votes, tolerance);
        shifts.sort_by_cached_key(|shift| -count_support(*shift) as i64);
        shifts.truncate(MAX_SHIFTS);
        shifts
    });
    let stair_shifts: Vec<DVec2> =
        lower_stairs.iter().flat_map(|one| upper_stairs.iter().map(move |other| *one - *other)).collect();
    let compute_score = |shift: &DVec2| {
        let measure_shared_length = |(one, other): &([DVec2; 2], [DVec2; 2])| {
            let (along, [start, end]) = (get_direction(one), other.map(|point| point + *shift - one[0]));
            let length = end.dot(along).min(one[0].distance(one[1])) - start.dot(along).max(0.0);
            if start.perp_dot(along).abs() < tolerance { length.max(0.0) } else { 0.0 }
        };
        let stairs_nearness =
            stair_shifts.iter().map(|other| 1.0 - other.distance(*shift) / (STAIRS_RANGE_M * units_per_meter));
        pairs.iter().map(measure_shared_length).sum::<f64>() / units_per_meter
            + STAIRS_WEIGHT_M * stairs_nearness.fold(0.0, f64::max)
    };
    let [lower_center, upper_center] = [level - 1, level].map(|level| {
        rings::compute_bounds(plan.rooms.iter().filter(|room| room.level == level).flat_map(|room| &room.polygon))
            .get_center()
    });
    let by_walls = x_shifts.iter().flat_map(|x| y_shifts.iter().map(|y| DVec2::new(*x, *y)));
    let candidates =
        [lower_center - upper_center].into_iter().chain(by_walls).chain(stair_shifts.iter().copied().take(MAX_SHIFTS));
    rings::find_max_by_score(candidates, compute_score).unwrap_or_default()
}
