//! Splits each room's boundary into faces, and estimates the kind and thickness of the wall behind each.

use alcove_geometry::primitives::{
    lines::intersect_segments,
    polygon::{Bounds, find_closest_on_segment, iter_edges},
};
use alcove_scene::{RoomType, WallKind};
use geo::{LineString, Simplify};
use glam::DVec2;

use super::{
    level_geometry::{BoundedPolygon, LevelGeometry},
    purpose::get_stated_purpose,
};

/// Rooms further apart than this do not share a wall.
const MAX_WALL_THICKNESS_MM: f64 = 650.0;
/// Rooms that overlap by less than this are treated as touching.
const OVERLAP_TOLERANCE_MM: f64 = 60.0;
/// Adjacent faces whose depths differ by less than this are merged.
const DEPTH_TOLERANCE_MM: f64 = 40.0;
const MAX_NOTCH_LENGTH_MM: f64 = 60.0;
const DEFAULT_OUTER_WALL_THICKNESS_MM: f64 = 300.0;
const DEFAULT_RAILING_THICKNESS_MM: f64 = 50.0;
/// Rooms that are closer than this have no space for a wall between them.
const MAX_TOUCHING_GAP_MM: f64 = 45.0;
/// How far behind a face a drawn wall or railing is looked for.
const PROBE_DEPTH_MM: f64 = 18.0;
/// The longest face that is merged into its neighbor: with no room behind it and of the same kind, with no room behind
/// it and of another kind, with a deeper wall behind it, and otherwise.
const MAX_JUNCTION_FACE_MM: f64 = 450.0;
const MAX_OTHER_KIND_FACE_MM: f64 = 150.0;
const MAX_DEEPER_FACE_MM: f64 = 160.0;
const MAX_SLIVER_FACE_MM: f64 = 30.0;

/// A straight segment of a room's boundary, with the room on its right.
#[derive(Clone, Copy)]
pub(super) struct RoomFace {
    pub room_index: usize,
    pub line: [DVec2; 2],
    pub kind: WallKind,
    pub depth: f64,
    /// Whether another room is on the other side.
    is_shared: bool,
}

impl RoomFace {
    pub fn to_vector(self) -> DVec2 {
        self.line[1] - self.line[0]
    }

    pub fn compute_length(&self) -> f64 {
        self.to_vector().length()
    }

    pub fn compute_midpoint(&self) -> DVec2 {
        self.line[0].midpoint(self.line[1])
    }

    /// The unit vector into the wall.
    pub fn compute_outward_normal(&self) -> DVec2 {
        -self.to_vector().normalize_or_zero().perp()
    }
}

/// Returns the faces of each room ring, in ring order. Deviations under `tolerance` mm are noise.
pub(super) fn extract_room_faces(level: &LevelGeometry, tolerance: f64) -> Vec<Vec<RoomFace>> {
    let rings = level.rooms.iter().enumerate().flat_map(|(room, floor)| floor.rings.iter().map(move |it| (room, it)));
    let rings: Vec<_> = rings.map(|(room, ring)| (room, simplify_edges(ring, tolerance))).collect();
    let all: Vec<_> = rings.iter().flat_map(|(_, sides)| sides.iter().copied()).collect();
    let faces_of = |room: usize, side: [DVec2; 2]| EdgeNeighborhood::new(level, &all, room, side).split_into_faces();
    rings.iter().map(|(room, sides)| sides.iter().flat_map(|side| faces_of(*room, *side)).collect()).collect()
}

/// Returns the edges of `ring` without those under twice `tolerance`, merging nearly collinear neighbors. Consecutive
/// results need not touch.
fn simplify_edges(ring: &[DVec2], tolerance: f64) -> Vec<[DVec2; 2]> {
    let is_short = |[from, to]: &[DVec2; 2]| from.distance(*to) < 2.0 * tolerance;
    let short_edge_length: f64 = iter_edges(ring).filter(is_short).map(|[from, to]| from.distance(to)).sum();
    let mut sides: Vec<_> = if short_edge_length > 30.0 * tolerance {
        // Many short edges indicate a curve or a rasterized diagonal.
        let closed: LineString = ring.iter().chain(ring.first()).map(|at| (at.x, at.y)).collect();
        closed.simplify(tolerance).lines().map(|line| [line.start, line.end].map(|at| DVec2::new(at.x, at.y))).collect()
    } else {
        iter_edges(ring).collect()
    };
    sides.retain(|side| !is_short(side));
    let fitted = |one: [DVec2; 2], two: [DVec2; 2]| {
        let (a, b) = (one[1] - one[0], two[1] - two[0]);
        let center = one[0].midpoint(one[1]).lerp(two[0].midpoint(two[1]), b.length() / (a.length() + b.length()));
        let direction = (a + b).normalize_or_zero();
        let near = one.iter().chain(&two).all(|at| direction.perp_dot(*at - center).abs() <= tolerance);
        (near && a.dot(b) > 0.0).then(|| [one[0], two[1]].map(|at| center + direction * direction.dot(at - center)))
    };
    let mut index = 0;
    while sides.len() > 3 && index < sides.len() {
        let next = (index + 1) % sides.len();
        if let Some(both) = fitted(sides[index], sides[next]) {
            sides[index] = both;
            sides.remove(next);
            index = index.saturating_sub(1);
        } else {
            index += 1;
        }
    }
    sides
}

/// The geometry within `MAX_WALL_THICKNESS_MM` of one room edge.
struct EdgeNeighborhood<'a> {
    edge: RoomFace,
    is_outdoors: bool,
    opposite_edges: Vec<[DVec2; 2]>,
    walls: Vec<&'a BoundedPolygon>,
    railings: Vec<&'a BoundedPolygon>,
    open_boundaries: Vec<[DVec2; 2]>,
    openings: Vec<[DVec2; 2]>,
}

impl<'a> EdgeNeighborhood<'a> {
    fn new(level: &'a LevelGeometry, sides: &[[DVec2; 2]], room: usize, line: [DVec2; 2]) -> Self {
        let side = RoomFace { room_index: room, line, kind: WallKind::Solid, depth: 0.0, is_shared: false };
        let (bounds, direction) = (Bounds::from_points(line), side.to_vector().normalize_or_zero());
        let near = |other: &[DVec2; 2]| Bounds::from_points(*other).is_near(&bounds, MAX_WALL_THICKNESS_MM);
        let alignment = |[from, to]: &[DVec2; 2]| (*to - *from).normalize_or_zero().dot(direction);
        let parallel =
            |all: &[[DVec2; 2]]| all.iter().copied().filter(near).filter(|it| alignment(it).abs() > 0.9).collect();
        let polygons = |all: &'a [BoundedPolygon]| {
            all.iter().filter(|patch| patch.bounds.is_near(&bounds, MAX_WALL_THICKNESS_MM)).collect()
        };
        Self {
            edge: side,
            is_outdoors: level.railings.is_empty() && get_stated_purpose(level.rooms[room].source) == RoomType::Balcony,
            opposite_edges: sides.iter().copied().filter(near).filter(|other| alignment(other) < -0.1).collect(),
            walls: polygons(&level.walls),
            railings: polygons(&level.railings),
            open_boundaries: parallel(&level.open_boundaries),
            openings: parallel(&level.openings),
        }
    }

    /// Splits the edge wherever the wall's kind or thickness changes.
    fn split_into_faces(&self) -> Vec<RoomFace> {
        let (start, length) = (self.edge.line[0], self.edge.compute_length());
        let direction = self.edge.to_vector() / length;
        let vertices = self
            .opposite_edges
            .iter()
            .chain(&self.open_boundaries)
            .flatten()
            .chain(self.railings.iter().flat_map(|it| &it.ring));
        let mut cuts: Vec<_> =
            vertices.map(|at| direction.dot(*at - start)).filter(|at| (5.0..length - 5.0).contains(at)).collect();
        cuts.extend([0.0, length]);
        cuts.sort_by(f64::total_cmp);
        cuts.dedup_by(|a, b| *a - *b < 4.0);
        let mut faces: Vec<_> = cuts
            .windows(2)
            .map(|pair| self.classify_segment([pair[0], pair[1]].map(|at| start + direction * at)))
            .collect();
        faces.dedup_by(|next, kept| {
            let same = (next.kind, next.is_shared) == (kept.kind, kept.is_shared)
                && (next.depth - kept.depth).abs() < DEPTH_TOLERANCE_MM;
            if same {
                (kept.line[1], kept.depth) = (next.line[1], kept.depth.min(next.depth));
            }
            same
        });
        merge_short_faces(&mut faces);
        for face in faces.iter_mut().filter(|face| !face.is_shared) {
            face.depth = self.estimate_outer_thickness(face);
        }
        // The depth behind a corner notch is the length of the adjoining wall, so it is capped.
        if length < MAX_NOTCH_LENGTH_MM {
            faces.iter_mut().for_each(|face| face.depth = face.depth.min(length));
        }
        faces
    }

    /// Distance in mm from `at` to the nearest of `segments` along the outward normal.
    fn cast_ray(&self, at: DVec2, segments: &[[DVec2; 2]]) -> Option<f64> {
        let behind = self.edge.compute_outward_normal();
        let ray = [at - behind * OVERLAP_TOLERANCE_MM, at + behind * MAX_WALL_THICKNESS_MM];
        segments
            .iter()
            .filter_map(|it| intersect_segments(ray, *it))
            .map(|hit| behind.dot(hit - at))
            .min_by(f64::total_cmp)
    }

    fn classify_segment(&self, line: [DVec2; 2]) -> RoomFace {
        let at = line[0].midpoint(line[1]);
        let gap = self.cast_ray(at, &self.opposite_edges);
        let within_gap = |segments: &[[DVec2; 2]]| {
            self.cast_ray(at, segments).is_some_and(|far| far < gap.unwrap_or(0.0) + OVERLAP_TOLERANCE_MM)
        };
        let inside = |polygons: &[&BoundedPolygon]| {
            polygons.iter().any(|it| it.contains(at + self.edge.compute_outward_normal() * PROBE_DEPTH_MM))
        };
        let (has_wall, has_opening) = (inside(&self.walls), within_gap(&self.openings));
        let touching = gap.is_some_and(|gap| gap < MAX_TOUCHING_GAP_MM);
        let is_open = match within_gap(&self.open_boundaries) {
            true => touching || !(has_wall || has_opening),
            false => touching && !(has_wall || has_opening || self.walls.is_empty()),
        };
        let kind = if is_open {
            WallKind::Divider
        } else if !has_wall && (inside(&self.railings) || self.is_outdoors && gap.is_none()) {
            WallKind::Railing
        } else {
            WallKind::Solid
        };
        RoomFace { line, kind, depth: gap.unwrap_or(0.0), is_shared: gap.is_some(), ..self.edge }
    }

    /// Thickness of an exterior wall in mm: the median drawn thickness, else twice the offset of an opening in it, else
    /// the default.
    fn estimate_outer_thickness(&self, face: &RoomFace) -> f64 {
        let (polygons, default_thickness) = match face.kind {
            WallKind::Divider => return 0.0,
            WallKind::Railing => (&self.railings, DEFAULT_RAILING_THICKNESS_MM),
            WallKind::Solid => (&self.walls, DEFAULT_OUTER_WALL_THICKNESS_MM),
        };
        let drawn = |at: DVec2| {
            let solid = |step: &u32| {
                polygons
                    .iter()
                    .any(|it| it.contains(at + face.compute_outward_normal() * (f64::from(*step) * 10.0 + 5.0)))
            };
            let first = (0..4).find(solid)?;
            Some(f64::from((first..60).find(|step| !solid(step)).unwrap_or(60)) * 10.0)
        };
        let mut depths: Vec<_> = [0.1, 0.3, 0.5, 0.7, 0.9]
            .iter()
            .filter_map(|fraction| drawn(face.line[0].lerp(face.line[1], *fraction)))
            .collect();
        depths.sort_by(f64::total_cmp);
        let holes = self.openings.iter().map(|[from, to]| from.midpoint(*to));
        let mut hole_depths = holes.map(|at| at - find_closest_on_segment(face.line, at)).filter_map(|offset| {
            let depth = offset.dot(face.compute_outward_normal());
            ((30.0..300.0).contains(&depth) && offset.length() < depth + 1.0).then(|| (depth / 5.0).round() * 10.0)
        });
        depths
            .get(depths.len().saturating_sub(1) / 2)
            .copied()
            .or_else(|| hole_depths.next())
            .unwrap_or(default_thickness)
            .max(20.0)
    }
}

/// Merges short faces into a neighbor. A short face with no room behind it is usually a junction with another wall.
fn merge_short_faces(faces: &mut Vec<RoomFace>) {
    loop {
        let can_merge = |fragment: &RoomFace, neighbor: &RoomFace| {
            let max_length = match (fragment.kind == neighbor.kind, fragment.is_shared) {
                (true, false) => MAX_JUNCTION_FACE_MM,
                (false, false) if neighbor.kind != WallKind::Divider => MAX_OTHER_KIND_FACE_MM,
                (true, true) if fragment.depth > neighbor.depth => MAX_DEEPER_FACE_MM,
                _ => MAX_SLIVER_FACE_MM,
            };
            fragment.compute_length() < max_length
                && (neighbor.is_shared && !fragment.is_shared || neighbor.compute_length() > fragment.compute_length())
        };
        let pairs = (1..faces.len()).flat_map(|index| [(index, index - 1), (index - 1, index)]);
        let shortest = |a: &(usize, usize), b: &(usize, usize)| {
            faces[a.0].compute_length().total_cmp(&faces[b.0].compute_length())
        };
        let Some((fragment, neighbor)) =
            pairs.filter(|(fragment, neighbor)| can_merge(&faces[*fragment], &faces[*neighbor])).min_by(shortest)
        else {
            return;
        };
        let end = usize::from(fragment > neighbor);
        faces[neighbor].line[end] = faces[fragment].line[end];
        faces.remove(fragment);
    }
}
