//! The inner corners of a new room, from its dimensions and position.

use glam::DVec2;

use crate::{
    Plan,
    plan::{RoomShape, WallRun},
    primitives::sorting::CompactSort,
};

/// A rectangle with width along x and depth along y, minus a notch at one corner for an L shape.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct FloorOutline {
    pub size: DVec2,
    pub notch: Option<Notch>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Notch {
    /// The corner's direction from the center: each component is 1 or -1.
    pub corner: DVec2,
    pub size: DVec2,
}

impl FloorOutline {
    /// The corners, with the bounding box centered on `center` and the width along `across`.
    pub fn to_ring(&self, center: DVec2, across: DVec2) -> Vec<DVec2> {
        let mut ring = Vec::new();
        for sign in [(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0)].map(DVec2::from) {
            let corner = sign * self.size / 2.0;
            match self.notch.filter(|notch| notch.corner == sign) {
                Some(Notch { size, .. }) => {
                    let (first, last) = if sign.x == sign.y { (DVec2::Y, DVec2::X) } else { (DVec2::X, DVec2::Y) };
                    ring.extend([first, DVec2::ONE, last].map(|axes| corner - sign * size * axes));
                }
                None => ring.push(corner),
            }
        }
        ring.into_iter().map(|at| center + across.rotate(at)).collect()
    }

    /// Candidate outlines behind `run`, longest shared wall first, each with a door position. `offset` fixes the
    /// distance in mm from the run's top or left end.
    pub fn list_adjacent_placements(
        &self,
        plan: &Plan,
        room: &RoomShape,
        run: &WallRun,
        offset: Option<f64>,
    ) -> Vec<(Vec<DVec2>, DVec2)> {
        let flipped = run.get_direction().x + run.get_direction().y < 0.0;
        let (origin, along) = if flipped { (run.end, -run.get_direction()) } else { (run.start, run.get_direction()) };
        let (across, length, depth) = match along.x.abs() >= along.y.abs() {
            true => (along, self.size.x, self.size.y),
            false => (-along.perp(), self.size.y, self.size.x),
        };
        let outside = run.walls.iter().filter_map(|id| plan.get_wall(id)).filter(|wall| wall.rooms.contains(&None));
        let mut placements = Vec::new();
        for wall in outside {
            let face = wall.faces[usize::from(wall.rooms[0].as_ref() == Some(&room.id))];
            let [one, two] = face.map(|at| along.dot(at - origin).clamp(0.0, run.get_length()));
            let (from, to, thickness) = (one.min(two), one.max(two), run.get_inward_normal().dot(origin - face[0]));
            for start in
                offset.map_or_else(|| vec![from, to - length, (from + to - length) / 2.0], |offset| vec![offset])
            {
                let center =
                    origin + along * (start + length / 2.0) - run.get_inward_normal() * (thickness + depth / 2.0);
                let shared = [from.max(start), to.min(start + length)];
                let door = origin + along * (shared[0] + shared[1]) / 2.0 - run.get_inward_normal() * (thickness + 1.0);
                placements.push((shared[1] - shared[0], self.to_ring(center, across), door));
            }
        }
        placements.retain(|placement| placement.0 > 0.0);
        placements.sort_compact_by_key(|placement| -placement.0 as i64);
        placements.into_iter().map(|(_, ring, door)| (ring, door)).collect()
    }
}
