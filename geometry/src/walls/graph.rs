//! One level's walls as a half-edge graph. A half-edge has its face on its right, so a room's loop is clockwise on
//! screen.

use alcove_scene::{Home, Id, Wall};
use glam::DVec2;

/// A directed wall: twice the wall's index, plus one if it runs from end to start.
pub(super) type HalfEdge = usize;

pub(super) struct WallEdge<'a> {
    pub id: &'a Id,
    pub wall: &'a Wall,
    pub line: [DVec2; 2],
    corners: [usize; 2],
    direction: DVec2,
}

pub(super) struct WallGraph<'a> {
    pub edges: Vec<WallEdge<'a>>,
    /// The half-edges that leave each corner, sorted by angle.
    outgoing_edges: Vec<Vec<HalfEdge>>,
}

impl<'a> WallGraph<'a> {
    /// Skips any wall with a missing corner or zero length.
    pub fn from_level(home: &'a Home, level: &Id) -> Self {
        let corners: Vec<_> = home.corners.iter().filter(|(_, corner)| corner.level == *level).collect();
        let index = |id: &Id| corners.binary_search_by(|(other, _)| (*other).cmp(id)).ok();
        let edge = |(id, wall): (&'a Id, &'a Wall)| {
            let ends = [index(&wall.start)?, index(&wall.end)?];
            let line = ends.map(|end| corners[end].1.at.to_vec2());
            Some(WallEdge { id, wall, line, corners: ends, direction: (line[1] - line[0]).try_normalize()? })
        };
        let mut graph = Self { edges: home.walls.iter().filter_map(edge).collect(), outgoing_edges: Vec::new() };
        let mut outgoing_edges = vec![Vec::new(); corners.len()];
        let angles: Vec<_> =
            graph.iter_half_edges().map(|half_edge| graph.get_direction(half_edge).to_angle()).collect();
        for half_edge in graph.iter_half_edges() {
            let outgoing: &mut Vec<HalfEdge> = &mut outgoing_edges[graph.get_corner_index(half_edge)];
            outgoing.insert(outgoing.partition_point(|other| angles[*other] <= angles[half_edge]), half_edge);
        }
        graph.outgoing_edges = outgoing_edges;
        graph
    }

    pub fn iter_half_edges(&self) -> std::ops::Range<HalfEdge> {
        0..self.edges.len() * 2
    }

    pub fn get_edge(&self, half_edge: HalfEdge) -> &WallEdge<'a> {
        &self.edges[half_edge / 2]
    }

    /// The half-edge from the start of `wall` to its end.
    pub fn find_half_edge(&self, wall: &str) -> Option<HalfEdge> {
        self.edges.binary_search_by(|edge| edge.id.as_str().cmp(wall)).ok().map(|index| index * 2)
    }

    fn get_corner_index(&self, half_edge: HalfEdge) -> usize {
        self.get_edge(half_edge).corners[half_edge % 2]
    }

    pub fn get_tail(&self, half_edge: HalfEdge) -> DVec2 {
        self.get_edge(half_edge).line[half_edge % 2]
    }

    pub fn get_head(&self, half_edge: HalfEdge) -> DVec2 {
        self.get_tail(half_edge ^ 1)
    }

    pub fn get_direction(&self, half_edge: HalfEdge) -> DVec2 {
        if half_edge.is_multiple_of(2) {
            self.get_edge(half_edge).direction
        } else {
            -self.get_edge(half_edge).direction
        }
    }

    /// The distance in mm from the wall's line to the face on this half-edge's right.
    pub fn get_face_offset(&self, half_edge: HalfEdge) -> f64 {
        let wall = self.get_edge(half_edge).wall;
        f64::from(if half_edge.is_multiple_of(2) { wall.right } else { wall.left })
    }

    /// The included half-edge with the sharpest right turn at the head of this one. At a dead end it is the twin.
    pub fn get_next_half_edge(&self, half_edge: HalfEdge, is_included: &dyn Fn(HalfEdge) -> bool) -> HalfEdge {
        let (outgoing, back) = (&self.outgoing_edges[self.get_corner_index(half_edge ^ 1)], half_edge ^ 1);
        let position = outgoing.iter().position(|other| *other == back).unwrap_or(0);
        let mut turns = (1..outgoing.len()).map(|step| outgoing[(position + outgoing.len() - step) % outgoing.len()]);
        turns.find(|other| is_included(*other)).unwrap_or(back)
    }

    /// Every closed loop of included half-edges.
    pub fn find_loops(&self, is_included: &dyn Fn(HalfEdge) -> bool) -> Vec<Vec<HalfEdge>> {
        let mut seen = vec![false; self.iter_half_edges().len()];
        let mut loops = Vec::new();
        for first in self.iter_half_edges().filter(|half_edge| is_included(*half_edge)) {
            let (mut walk, mut half_edge) = (Vec::new(), first);
            while !std::mem::replace(&mut seen[half_edge], true) {
                walk.push(half_edge);
                half_edge = self.get_next_half_edge(half_edge, is_included);
            }
            if !walk.is_empty() {
                loops.push(walk);
            }
        }
        loops
    }
}
