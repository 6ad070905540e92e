//! Connects the wall axes around each room into a closed loop.

use alcove_geometry::primitives::lines::intersect_lines;
use alcove_scene::WallKind;
use glam::DVec2;

use super::{
    axes::{WallAxis, fit_wall_axes},
    faces::RoomFace,
};

/// The interval of an axis that one room face covers, from junction to junction.
#[derive(Clone, Copy)]
pub(super) struct AxisSpan {
    pub axis: usize,
    pub range: [f64; 2],
    pub kind: WallKind,
    /// `None` for a short link between two axes that do not intersect.
    pub face: Option<RoomFace>,
    /// Distance in mm from the axis to the face, positive on the axis's right.
    pub offset: f64,
}

pub(super) struct AxisGraph {
    pub axes: Vec<WallAxis>,
    pub spans: Vec<AxisSpan>,
}

impl AxisGraph {
    pub fn from_faces(rings: &[Vec<RoomFace>], tolerance: f64) -> Self {
        let (axes, axis_of) = fit_wall_axes(&rings.concat(), tolerance);
        let mut graph = Self { axes, spans: Vec::new() };
        let mut axis_of = axis_of.into_iter();
        for ring in rings {
            let mut ring: Vec<_> = ring.iter().copied().zip(axis_of.by_ref()).collect();
            graph.remove_step_faces(&mut ring);
            graph.connect_ring(&ring, tolerance);
        }
        graph
    }

    /// Removes each face whose two neighbors share an axis: it is a step in that wall or its end cap, not a separate
    /// wall.
    fn remove_step_faces(&self, ring: &mut Vec<(RoomFace, usize)>) {
        while ring.len() > 3 {
            let count = ring.len();
            let is_step = |index: &usize| {
                let (before, (face, own), after) =
                    (ring[(index + count - 1) % count], ring[*index], ring[(index + 1) % count]);
                before.1 == after.1 && own != after.1 && self.axes[after.1].direction.dot(face.to_vector()).abs() < 60.0
            };
            let Some(step) = (0..count)
                .filter(is_step)
                .min_by(|a, b| ring[*a].0.compute_length().total_cmp(&ring[*b].0.compute_length()))
            else {
                return;
            };
            ring.remove(step);
        }
    }

    fn connect_ring(&mut self, ring: &[(RoomFace, usize)], tolerance: f64) {
        let axis_span = |(face, axis): &(RoomFace, usize)| AxisSpan {
            axis: *axis,
            range: [0.0; 2],
            kind: face.kind,
            face: Some(*face),
            offset: self.axes[*axis].project_across(face.compute_midpoint()),
        };
        let mut spans: Vec<_> = ring.iter().map(axis_span).collect();
        for from in 0..ring.len() {
            let to = (from + 1) % ring.len();
            let (one, two) = (self.axes[ring[from].1], self.axes[ring[to].1]);
            let (end, start) = (ring[from].0.line[1], ring[to].0.line[0]);
            let corner = end.midpoint(start);
            let max_distance =
                2.0 * (spans[from].offset.abs() + spans[to].offset.abs()) + end.distance(start) + 4.0 * tolerance;
            let is_acute = ring[from].0.compute_outward_normal().dot(ring[to].0.compute_outward_normal()) < -0.5;
            let crossing = intersect_lines(one.origin, one.direction, two.origin, two.direction);
            let [end_point, start_point] = match crossing
                .filter(|at| at.distance(corner) < if is_acute { 3.0 * max_distance } else { max_distance })
            {
                Some(at) => [at; 2],
                None => [one, two].map(|axis| axis.get_point(axis.project_along(corner))),
            };
            (spans[from].range[1], spans[to].range[0]) = (one.project_along(end_point), two.project_along(start_point));
            let kind = if ring[from].0.kind == ring[to].0.kind { ring[to].0.kind } else { WallKind::Solid };
            self.add_link(end_point, start_point, kind);
        }
        align_offsets(&mut spans, 2.0 * tolerance);
        self.spans.extend(spans.into_iter().map(|axis_span| {
            let [from, to] = axis_span.range;
            AxisSpan { range: [from.min(to), from.max(to)], ..axis_span }
        }));
    }

    fn add_link(&mut self, from: DVec2, to: DVec2, kind: WallKind) {
        if from.distance(to) > 0.5 {
            let span = [0.0, from.distance(to)];
            self.spans.push(AxisSpan { axis: self.axes.len(), range: span, kind, face: None, offset: 0.0 });
            self.axes.push(WallAxis { origin: from, direction: (to - from).normalize() });
        }
    }
}

/// Gives consecutive faces on one axis their mean offset if they differ by less than `max_step` mm.
fn align_offsets(spans: &mut [AxisSpan], max_step: f64) {
    let continues = |one: &AxisSpan, two: &AxisSpan| {
        let same_way = one.face.zip(two.face).is_some_and(|(one, two)| one.to_vector().dot(two.to_vector()) > 0.0);
        one.axis == two.axis && same_way && (one.offset - two.offset).abs() < max_step
    };
    let count = spans.len();
    let first = (0..count).find(|index| !continues(&spans[(index + count - 1) % count], &spans[*index]));
    spans.rotate_left(first.unwrap_or(0));
    for group in spans.chunk_by_mut(continues) {
        let length = |axis_span: &AxisSpan| axis_span.face.map_or(0.0, |face| face.compute_length());
        let mean = group.iter().map(|it| it.offset * length(it)).sum::<f64>() / group.iter().map(length).sum::<f64>();
        group.iter_mut().for_each(|axis_span| axis_span.offset = mean);
    }
}
