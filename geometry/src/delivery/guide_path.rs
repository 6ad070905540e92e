//! The walking path that guides a search, prepared for the distance queries of its heuristic.

use glam::DVec2;

/// Number of waypoints ahead against which the progress of a point is measured.
const LOOKAHEAD_WAYPOINTS: usize = 4;

/// The straight part between two consecutive waypoints.
struct PathLeg {
    start: DVec2,
    direction: DVec2,
    length: f64,
    /// Path length in mm from `start` to the last waypoint.
    remaining_length: f64,
}

impl PathLeg {
    /// The distance in mm along the leg to its point nearest to `point`, and the squared distance between the two.
    fn project_point(&self, point: DVec2) -> (f64, f64) {
        let offset = point - self.start;
        let along = offset.dot(self.direction);
        // Comparisons compile to one instruction each, unlike `clamp`, which also checks its bounds.
        let along = if along > 0.0 { along } else { 0.0 };
        let along = if along < self.length { along } else { self.length };
        (along, (offset - self.direction * along).length_squared())
    }
}

pub(super) struct GuidePath {
    /// By the index of the waypoint at which each starts.
    legs: Vec<PathLeg>,
}

impl GuidePath {
    pub fn new(waypoints: &[DVec2]) -> Self {
        let (mut legs, mut remaining_length) = (Vec::new(), 0.0);
        for ends in waypoints.windows(2).rev() {
            let (direction, length) = ((ends[1] - ends[0]).normalize_or_zero(), ends[0].distance(ends[1]));
            remaining_length += length;
            legs.push(PathLeg { start: ends[0], direction, length, remaining_length });
        }
        legs.reverse();
        Self { legs }
    }

    /// Path length in mm from the waypoint at `waypoint_index` to the last.
    pub fn get_remaining_length(&self, waypoint_index: usize) -> f64 {
        self.legs.get(waypoint_index).map_or(0.0, |leg| leg.remaining_length)
    }

    pub fn is_near(&self, point: DVec2, radius: f64) -> bool {
        self.legs.iter().any(|leg| leg.project_point(point).1 < radius * radius)
    }

    /// The least remaining path length in mm of the two `points`, each projected onto the nearest leg around
    /// `waypoint_index`. `None` if the path has no leg.
    pub fn measure_leading_point(&self, points: [DVec2; 2], waypoint_index: usize) -> Option<f64> {
        let end_index = self.legs.len().min(waypoint_index + LOOKAHEAD_WAYPOINTS - 1);
        let legs = self.legs.get(waypoint_index.saturating_sub(1)..end_index).filter(|legs| !legs.is_empty())?;
        let (mut min_distances, mut lengths) = ([f64::MAX; 2], [0.0_f64; 2]);
        for leg in legs {
            for index in 0..2 {
                let (along, distance) = leg.project_point(points[index]);
                let is_nearer = distance < min_distances[index];
                lengths[index] = if is_nearer { leg.remaining_length - along } else { lengths[index] };
                min_distances[index] = if is_nearer { distance } else { min_distances[index] };
            }
        }
        Some(lengths[0].min(lengths[1]))
    }
}
