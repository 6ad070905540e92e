//! `Plan::from_home`: derives shapes from records.

use alcove_scene::{Home, Id, Jamb, Level, Mm, Opening, OpeningKind, Room, WallKind, WallSide};
use glam::DVec2;

use super::{
    faces::{GraphFace, find_faces},
    graph::{HalfEdge, WallGraph},
    inner_boundary::InnerBoundary,
    joint::compute_joint,
    runs::{self, LevelContext},
};
use crate::{
    plan::{DoorLeaf, OpeningShape, Plan, RoomShape, SlopeShape, WallShape},
    primitives::{
        polygon::{Bounds, compute_signed_area, find_closest_on_segment, iter_edges},
        sorting::CompactSort,
    },
};

const RAILING_HEIGHT_MM: Mm = 1000;

impl Plan {
    /// Derives every shape. Records with dangling references are skipped, so this cannot fail.
    pub fn from_home(home: &Home) -> Self {
        let mut plan = Self::default();
        for (id, level) in home.levels.iter() {
            plan.add_level(home, id, level);
        }
        plan.rooms.sort_compact_by(|a, b| a.id.cmp(&b.id));
        plan.walls.sort_compact_by(|a, b| a.id.cmp(&b.id));
        plan.openings.sort_compact_by(|a, b| a.id.cmp(&b.id));
        for opening in &plan.openings {
            let [left, right] = opening.rooms.each_ref().map(|room| plan.find_room_index(room.as_ref()?));
            for room_index in left.into_iter().chain(right.filter(|_| right != left)) {
                plan.rooms[room_index].opening_ids.push(opening.id.clone());
            }
        }
        plan
    }

    fn add_level(&mut self, home: &Home, level_id: &Id, level: &Level) {
        let graph = WallGraph::from_level(home, level_id);
        let mut unclaimed: Vec<GraphFace> = find_faces(&graph);
        let mut rooms = vec![None; graph.iter_half_edges().len()];
        let mut floors = Vec::new();
        for (id, room) in home.rooms.iter().filter(|(_, room)| room.level == *level_id) {
            let Some(index) = unclaimed.iter().position(|face| face.contains(room.seed.to_vec2())) else { continue };
            let face = unclaimed.swap_remove(index);
            let Some(boundary) = InnerBoundary::from_face(&graph, &face) else { continue };
            face.iter_half_edges().for_each(|half_edge| rooms[half_edge] = Some(id.clone()));
            floors.push((id, room, boundary));
        }
        let sides = |half_edge: HalfEdge| [rooms[half_edge ^ 1].clone(), rooms[half_edge].clone()];

        let mut openings = vec![Vec::new(); graph.edges.len()];
        for (id, opening) in home.openings.iter() {
            if let Some(half_edge) = graph.find_half_edge(&opening.wall) {
                openings[half_edge / 2].push(build_opening_shape(
                    &graph,
                    half_edge,
                    id,
                    opening,
                    level_id,
                    sides(half_edge),
                ));
            }
        }

        let level_context =
            LevelContext { graph: &graph, rooms: &rooms, openings: &openings, north: home.settings.north };
        for (id, room, boundary) in floors {
            self.rooms.push(build_room_shape(&level_context, id, room, &boundary, level));
        }
        for half_edge in graph.iter_half_edges().step_by(2) {
            let (edge, rooms) = (graph.get_edge(half_edge), sides(half_edge));
            let ceilings = rooms.iter().flatten().filter_map(|id| home.rooms.get(id)?.ceiling);
            let default_value = match edge.wall.kind {
                WallKind::Railing => RAILING_HEIGHT_MM,
                _ => ceilings.fold(level.height, Mm::max),
            };
            let (polygon, faces) = build_wall_polygon(&graph, half_edge);
            self.walls.push(WallShape {
                id: edge.id.clone(),
                level: level_id.clone(),
                kind: edge.wall.kind,
                height: edge.wall.height.unwrap_or(default_value),
                line: edge.line,
                polygon,
                faces,
                rooms,
            });
        }
        self.openings.extend(openings.into_iter().flatten());
    }
}

fn build_room_shape(
    level_context: &LevelContext,
    id: &Id,
    room: &Room,
    boundary: &InnerBoundary,
    level: &Level,
) -> RoomShape {
    let (mut runs, mut rings) = (Vec::new(), Vec::new());
    for vertices in &boundary.rings {
        let ring = level_context.build_runs(vertices);
        rings.push(ring.iter().map(|run| run.start).collect::<Vec<_>>());
        runs.extend(ring);
    }
    runs::assign_run_names(&mut runs);
    let (graph, center) = (level_context.graph, boundary.center);
    let slopes = room.slopes.iter().filter_map(|slope| {
        let forward = graph.find_half_edge(&slope.wall)?;
        // The interior point of an L-shaped room may be behind one of its walls.
        let is_before =
            |half_edge: &HalfEdge| graph.get_direction(*half_edge).perp_dot(center - graph.get_tail(*half_edge)) >= 0.0;
        let half_edge = [forward + 1, forward]
            .into_iter()
            .max_by_key(|half_edge| (level_context.rooms[*half_edge].as_ref() == Some(id), is_before(half_edge)))?;
        let inward = graph.get_direction(half_edge).perp();
        let origin = graph.get_tail(half_edge) + inward * graph.get_face_offset(half_edge);
        Some(SlopeShape { origin, inward, knee: slope.knee.into(), run: slope.run.into() })
    });
    RoomShape {
        id: id.clone(),
        level: room.level.clone(),
        area: rings.iter().map(|ring| compute_signed_area(ring)).sum(),
        bounds: Bounds::from_points(rings[0].iter().copied()),
        outer: rings.remove(0),
        holes: rings,
        center,
        ceiling: room.ceiling.unwrap_or(level.height),
        slopes: slopes.collect(),
        runs,
        opening_ids: Vec::new(),
    }
}

/// A wall's polygon and faces. It is mitered only with walls of the same kind and height, so a railing cannot notch a
/// wall.
fn build_wall_polygon(graph: &WallGraph, half_edge: HalfEdge) -> (Vec<DVec2>, [[DVec2; 2]; 2]) {
    let (edge, direction) = (graph.get_edge(half_edge), graph.get_direction(half_edge));
    let [start, end] = edge.line;
    if edge.wall.kind == WallKind::Divider {
        return (Vec::new(), [edge.line; 2]);
    }
    let is_same_kind = |other: HalfEdge| {
        let other = graph.get_edge(other).wall;
        (other.kind, other.height) == (edge.wall.kind, edge.wall.height)
    };
    let before = |half_edge: HalfEdge| {
        let mut from = half_edge ^ 1;
        while graph.get_next_half_edge(from, &is_same_kind) != half_edge {
            from = graph.get_next_half_edge(from, &is_same_kind) ^ 1;
        }
        from
    };
    // Returns the face's end point, and the far vertex of a bevel if this wall fills it.
    let leaving = |half_edge: HalfEdge| {
        let next = graph.get_next_half_edge(half_edge, &is_same_kind);
        let [own, other] = compute_joint(graph, half_edge, next);
        (own, if graph.get_direction(half_edge).perp_dot(graph.get_direction(next)) < -0.01 { other } else { own })
    };
    let entering = |half_edge: HalfEdge| compute_joint(graph, before(half_edge), half_edge)[1];
    let ((right_end, right_fill), (left_start, left_fill)) = (leaving(half_edge), leaving(half_edge ^ 1));
    let faces = [[left_start, entering(half_edge ^ 1)], [entering(half_edge), right_end]];

    if faces.iter().any(|[from, to]| (*to - *from).dot(direction) < 0.0) {
        let [left, right] = [-graph.get_face_offset(half_edge ^ 1), graph.get_face_offset(half_edge)]
            .map(|offset| direction.perp() * offset);
        let faces = [left, right].map(|side| [start + side, end + side]);
        return (vec![start + left, end + left, end + right, start + right], faces);
    }
    let mut ring = vec![left_start, faces[0][1], end, right_fill, right_end, faces[1][0], start, left_fill];
    let find_collinear_vertex = |ring: &[DVec2]| {
        let corners = iter_edges(ring).zip(ring.iter().cycle().skip(2));
        let found =
            corners.map(|([a, b], c)| find_closest_on_segment([a, *c], b).distance(b)).position(|off| off < 0.01);
        found.map(|index| (index + 1) % ring.len())
    };
    while let Some(index) = find_collinear_vertex(&ring).filter(|_| ring.len() > 3) {
        ring.remove(index);
    }
    (ring, faces)
}

fn build_opening_shape(
    graph: &WallGraph,
    half_edge: HalfEdge,
    id: &Id,
    opening: &Opening,
    level: &Id,
    rooms: [Option<Id>; 2],
) -> OpeningShape {
    let (direction, left, right) =
        (graph.get_direction(half_edge), graph.get_face_offset(half_edge ^ 1), graph.get_face_offset(half_edge));
    let near = graph.get_tail(half_edge) + direction * f64::from(opening.offset);
    let jambs = [near, near + direction * f64::from(opening.width)];
    let (outward, face) = match opening.swing {
        WallSide::Left => (-direction.perp(), left),
        WallSide::Right => (direction.perp(), right),
    };
    let [start, end] = jambs.map(|jamb| jamb + outward * face);
    let leaf = |hinge: DVec2, closed: DVec2| DoorLeaf { hinge, closed, open: hinge + outward * hinge.distance(closed) };
    let leaves = match (opening.kind, opening.hinge) {
        (OpeningKind::Door, Jamb::Start) => vec![leaf(start, end)],
        (OpeningKind::Door, Jamb::End) => vec![leaf(end, start)],
        (OpeningKind::DoubleDoor, _) => vec![leaf(start, start.midpoint(end)), leaf(end, start.midpoint(end))],
        _ => Vec::new(),
    };
    OpeningShape {
        id: id.clone(),
        level: level.clone(),
        wall: opening.wall.clone(),
        kind: opening.kind,
        entrance: opening.entrance,
        sill: opening.sill,
        top: opening.top,
        ends: jambs.map(|jamb| jamb + direction.perp() * (right - left) / 2.0),
        thickness: left + right,
        rooms,
        leaves,
    }
}
