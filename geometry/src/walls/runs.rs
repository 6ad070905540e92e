//! Groups a room's boundary into named wall runs.

use alcove_scene::{CONTACT_TOLERANCE_MM, Id};
use glam::DVec2;

use super::{graph::WallGraph, inner_boundary::BoundaryVertex};
use crate::{
    plan::{CompassDirection, OpeningShape, WallRun, WallRunOpening},
    primitives::polygon::find_closest_on_segment,
};

/// The level-wide data needed to build runs.
pub(super) struct LevelContext<'a> {
    pub graph: &'a WallGraph<'a>,
    /// The room on each half-edge's right.
    pub rooms: &'a [Option<Id>],
    /// The openings in each wall.
    pub openings: &'a [Vec<OpeningShape>],
    pub north: f64,
}

impl LevelContext<'_> {
    pub fn build_runs(&self, ring: &[BoundaryVertex]) -> Vec<WallRun> {
        let count = ring.len();
        let get_vertex = |index: usize| ring[index % count];
        let kind = |index: usize| self.graph.get_edge(get_vertex(index).half_edge).wall.kind;
        let straight = |from: usize, to: usize| {
            let chord = [get_vertex(from).position, get_vertex(to).position];
            let on_chord = |at: DVec2| find_closest_on_segment(chord, at).distance(at) <= CONTACT_TOLERANCE_MM;
            (from + 1..to).all(|index| kind(index) == kind(from) && on_chord(get_vertex(index).position))
        };
        let first = (1..=count).find(|index| !straight(index - 1, index + 1)).unwrap_or(0);
        let (mut runs, mut from) = (Vec::new(), first);
        while from < first + count {
            let to = (from + 1..first + count).find(|to| !straight(from, to + 1)).unwrap_or(first + count);
            runs.push(self.build_run(&(from..to).map(get_vertex).collect::<Vec<_>>(), get_vertex(to).position));
            from = to;
        }
        // Start at the top left, so that a ring does not depend on the order in which its walls were drawn.
        let rank = |index: &usize| (runs[*index].start.x + runs[*index].start.y) as i64;
        let top_left = (0..runs.len()).min_by_key(rank).unwrap_or(0);
        runs.rotate_left(top_left);
        runs
    }

    fn build_run(&self, vertices: &[BoundaryVertex], end: DVec2) -> WallRun {
        let start = vertices[0].position;
        let (direction, length) = ((end - start).normalize_or_zero(), start.distance(end));
        let mut run = WallRun {
            name: String::new(),
            compass: CompassDirection::from_direction(-direction.perp(), self.north),
            kind: self.graph.get_edge(vertices[0].half_edge).wall.kind,
            start,
            end,
            walls: Vec::new(),
            openings: Vec::new(),
            neighbors: Vec::new(),
        };
        for BoundaryVertex { half_edge, .. } in vertices {
            let id = self.graph.get_edge(*half_edge).id;
            if run.walls.contains(id) {
                continue;
            }
            run.walls.push(id.clone());
            if self.graph.get_direction(*half_edge).dot(direction) < 0.99 {
                continue;
            }
            let behind = self.rooms[half_edge ^ 1].iter().filter(|room| Some(*room) != self.rooms[*half_edge].as_ref());
            run.neighbors.extend(behind.filter(|room| !run.neighbors.contains(room)).cloned().collect::<Vec<_>>());
            for opening in &self.openings[half_edge / 2] {
                let [one, two] = opening.ends.map(|end| (end - start).dot(direction).clamp(0.0, length));
                let (from, to) = (one.min(two), one.max(two));
                if to - from > CONTACT_TOLERANCE_MM {
                    let index = run.openings.partition_point(|other| other.from < from);
                    run.openings.insert(index, WallRunOpening { id: opening.id.clone(), from, to });
                }
            }
        }
        run
    }
}

/// Names each run by its compass side, numbered by descending length where a side has several.
pub(super) fn assign_run_names(runs: &mut [WallRun]) {
    let sizes: Vec<_> = runs.iter().map(|run| (run.compass, run.get_length().round())).collect();
    for (index, run) in runs.iter_mut().enumerate() {
        let same_side = || sizes.iter().enumerate().filter(|(_, size)| size.0 == sizes[index].0);
        let ahead = same_side().filter(|(other, size)| (size.1, index) > (sizes[index].1, *other)).count();
        let side = run.compass.as_str();
        run.name = if same_side().count() == 1 { side.into() } else { format!("{side}-{}", ahead + 1) };
    }
}
