//! Adding a room from its inside measurements.

use std::collections::BTreeSet;

use alcove_scene::{Home, Id, Room, RoomType, WallKind, round_to_mm};
use glam::DVec2;

use super::{
    WallEditError,
    commit::{OpeningCollisionPolicy, commit_draft},
    drawing::{MAX_SHARED_WALL_GAP_MM, MIN_SIDE_MM, NewWallFace, WallSpec, measure_parallel_offset},
    faces::find_faces,
    graph::WallGraph,
    limits, normalize_structure,
};
use crate::{
    Plan,
    labels::format_definite_name,
    primitives::{
        interior::find_interior_point,
        lines::{intersect_segments, measure_intersection_area},
        polygon::{compute_signed_area, find_closest_on_segment, iter_edges},
    },
};

/// A new room's area must be at least that of a square with this side in mm.
const MIN_ROOM_SIDE_MM: f64 = 500.0;
const MIN_SHARED_THICKNESS_MM: f64 = 50.0;
/// An overlap up to this fraction of the smaller room's area is a measuring error.
const OVERLAP_TOLERANCE_FRACTION: f64 = 0.02;
/// Maximum fraction of an existing room that a room inside it can take.
const MAX_NESTED_FRACTION: f64 = 0.95;

/// `Bedroom`, or `Bedroom 2` if that is taken.
pub fn find_unused_room_name(home: &Home, name: &str) -> String {
    let taken: BTreeSet<_> = home.rooms.values().map(|room| room.name.to_ascii_lowercase()).collect();
    let free = |name: &String| !taken.contains(&name.to_ascii_lowercase());
    let numbered = (2..).map(|number| format!("{name} {number}"));
    std::iter::once(name.to_owned()).chain(numbered).find(free).unwrap_or_default()
}

/// Builds walls around the floor polygon `inside` and normalizes the home. A balcony gets railings. A wall just behind
/// one of its sides is shared, so leave `DEFAULT_WALL_THICKNESS_MM` between two rooms.
pub fn add_room(
    home: &mut Home,
    level: &str,
    name: &str,
    purpose: RoomType,
    inside: &[DVec2],
) -> Result<Id, WallEditError> {
    let kind = if purpose == RoomType::Balcony { WallKind::Railing } else { WallKind::Solid };
    add_room_with_spec(home, level, name, purpose, inside, WallSpec::from_kind(kind))
}

/// As `add_room`, with walls of a given kind and thickness.
pub fn add_room_with_spec(
    home: &mut Home,
    level: &str,
    name: &str,
    purpose: RoomType,
    inside: &[DVec2],
    spec: WallSpec,
) -> Result<Id, WallEditError> {
    let level = Id::from(level);
    if !home.levels.contains(&level) {
        return Err(WallEditError::from_missing_record("level"));
    }
    let inside = normalize_ring(home, inside)?;
    check_room_overlap(home, &level, &inside)?;

    let graph = WallGraph::from_level(home, &level);
    let sides: Vec<_> = iter_edges(&inside).map(|face| NewWallFace::from_segment(&graph, face, spec)).collect();
    let previous = sides.iter().cycle().skip(sides.len() - 1);
    let corners: Vec<_> = previous.zip(&sides).map(|(previous, side)| previous.intersect_with(side)).collect();
    let mut draft = home.clone();
    for (line, side) in iter_edges(&corners).zip(&sides) {
        side.insert_wall(&mut draft, &level, line, spec);
    }
    let seed = find_interior_point(std::slice::from_ref(&inside));
    let name = find_unused_room_name(&draft, name);
    let id = draft.allocate_named_id(&name);
    draft.rooms.insert(id.clone(), Room::new(name, level.clone(), purpose, seed.into()));
    normalize_structure(home, &mut draft);
    align_shared_faces(&mut draft, &level, seed, &inside);
    let mut built = home.clone();
    commit_draft(&mut built, draft, OpeningCollisionPolicy::Reject)?;
    if Plan::from_home(&built).get_room(&id).is_none() {
        return Err(WallEditError::new("The walls would leave no floor.", "Make the room larger."));
    }
    *home = built;
    Ok(id)
}

/// Translates a `ring` that was drawn from the far face of a neighbor's wall through that wall, so that it keeps its
/// size.
pub fn shift_ring_out_of_walls(home: &Home, level: &Id, ring: &[DVec2]) -> Vec<DVec2> {
    let graph = WallGraph::from_level(home, level);
    let find_exit_shift = |ring: &[DVec2]| {
        iter_edges(ring).find_map(|side| {
            graph
                .iter_half_edges()
                .filter(|half_edge| graph.get_edge(*half_edge).wall.kind != WallKind::Divider)
                .find_map(|half_edge| {
                    let (distance, shared_length) =
                        measure_parallel_offset(side, [graph.get_tail(half_edge), graph.get_head(half_edge)])?;
                    let left = distance + graph.get_face_offset(half_edge ^ 1);
                    let is_inside_wall = shared_length > MAX_SHARED_WALL_GAP_MM
                        && left > -MAX_SHARED_WALL_GAP_MM
                        && left < MIN_SHARED_THICKNESS_MM
                        && distance < graph.get_face_offset(half_edge) - 2.0;
                    is_inside_wall
                        .then(|| graph.get_direction(half_edge).perp() * (graph.get_face_offset(half_edge) - distance))
                })
        })
    };
    let Ok(mut moved) = normalize_ring(home, ring) else { return ring.to_vec() };
    // One translation per axis. A ring that is still in a wall fills a gap between rooms, and is not moved.
    for _ in 0..3 {
        let Some(shift) = find_exit_shift(&moved) else { return moved };
        moved.iter_mut().for_each(|at| *at += shift);
    }
    ring.to_vec()
}

/// Validates a ring, makes it clockwise, and removes repeated and collinear vertices.
fn normalize_ring(home: &Home, inside: &[DVec2]) -> Result<Vec<DVec2>, WallEditError> {
    let length = |length: f64| home.settings.units.format_length(length);
    if inside.len() > limits::MAX_OUTLINE_POINTS
        || !inside.iter().all(|at| at.abs().cmple(DVec2::splat(limits::MAX_COORDINATE_MM.into())).all())
    {
        let within = format!("Use up to {} corners, within 2 km of the origin.", limits::MAX_OUTLINE_POINTS);
        return Err(WallEditError::new("That room is too large.", within));
    }
    let mut ring = inside.to_vec();
    let mut index = 0;
    while ring.len() >= 3 && index < ring.len() {
        let chord = [ring[(index + ring.len() - 1) % ring.len()], ring[(index + 1) % ring.len()]];
        if find_closest_on_segment(chord, ring[index]).distance(ring[index]) < 1.0 {
            ring.remove(index);
        } else {
            index += 1;
        }
    }
    if iter_edges(&ring).any(|one| iter_edges(&ring).any(|two| intersect_segments(one, two).is_some())) {
        return Err(WallEditError::new("That room crosses itself.", "Give its corners in order, once round the room."));
    }
    if compute_signed_area(&ring) < 0.0 {
        ring.reverse();
    }
    if compute_signed_area(&ring) < MIN_ROOM_SIDE_MM * MIN_ROOM_SIDE_MM {
        let side = length(MIN_ROOM_SIDE_MM);
        return Err(WallEditError::new("That room is too small.", format!("Make it at least {side} by {side}.")));
    }
    if iter_edges(&ring).any(|[from, to]| from.distance(to) < MIN_SIDE_MM) {
        let min = format!("Make each side at least {}.", length(MIN_SIDE_MM));
        return Err(WallEditError::new("One side of that room has almost no length.", min));
    }
    Ok(ring)
}

/// A new room must be disjoint from each other room, or wholly inside it.
fn check_room_overlap(home: &Home, level: &Id, inside: &[DVec2]) -> Result<(), WallEditError> {
    let area = compute_signed_area(inside);
    for room in Plan::from_home(home).rooms.iter().filter(|room| room.level == *level) {
        let shared: f64 =
            std::iter::once(&room.outer).chain(&room.holes).map(|ring| measure_intersection_area(ring, inside)).sum();
        if shared > OVERLAP_TOLERANCE_FRACTION * area.min(room.area)
            && (shared < (1.0 - OVERLAP_TOLERANCE_FRACTION) * area || shared > MAX_NESTED_FRACTION * room.area)
        {
            let name = home.rooms.get(&room.id).map(|room| format_definite_name(&room.name)).unwrap_or_default();
            return Err(WallEditError::new(
                format!("That room would overlap {name}."),
                "Put it beside that room, or wholly within it.",
            ));
        }
    }
    Ok(())
}

/// Adjusts the face offsets of shared walls to match `inside`, so that the room has the requested size.
fn align_shared_faces(home: &mut Home, level: &Id, seed: DVec2, inside: &[DVec2]) {
    let normalized = home.clone();
    let graph = WallGraph::from_level(&normalized, level);
    let Some(face) = find_faces(&graph).into_iter().find(|face| face.contains(seed)) else { return };
    for half_edge in
        face.iter_half_edges().filter(|half_edge| graph.get_edge(*half_edge).wall.kind != WallKind::Divider)
    {
        let sides = iter_edges(inside)
            .filter_map(|side| measure_parallel_offset(side, [graph.get_tail(half_edge), graph.get_head(half_edge)]));
        let reach = 0.0..=graph.get_face_offset(half_edge) + MAX_SHARED_WALL_GAP_MM;
        let facing = sides.filter(|(distance, shared_length)| *shared_length > 1.0 && reach.contains(distance));
        let Some((distance, _)) = facing.max_by(|a, b| a.1.total_cmp(&b.1)) else { continue };
        if let Some(wall) = home
            .walls
            .get_mut(graph.get_edge(half_edge).id)
            .filter(|_| distance + graph.get_face_offset(half_edge ^ 1) >= MIN_SHARED_THICKNESS_MM)
        {
            *(if half_edge % 2 == 0 { &mut wall.right } else { &mut wall.left }) = round_to_mm(distance);
        }
    }
}
