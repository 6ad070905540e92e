//! Normalization after a structural edit: planarize the walls, then match rooms to the new faces.

use std::collections::BTreeSet;

use alcove_scene::{Home, Id, Room, RoomType, round_to_mm};

use super::{
    faces::{GraphFace, find_faces},
    graph::WallGraph,
    inner_boundary::InnerBoundary,
    invariants::{limits, validate_ranges},
    planarize::{SplitOrigins, get_wall_line, planarize_walls},
    rooms::find_unused_room_name,
    slopes,
};
use crate::primitives::sorting::CompactSort;

/// A smaller face, in mm², does not get a room automatically.
const MIN_ROOM_AREA_MM2: f64 = 300_000.0;

/// Merges corners, splits walls where they cross, and gives each enclosed floor exactly one room. A normalized `draft`
/// is unchanged whatever `before` is, so undo is exact.
pub fn normalize_structure(before: &Home, draft: &mut Home) {
    // `validate_home` will reject such a draft, and planarizing it could take unbounded time.
    if draft.walls.len() > limits::MAX_WALLS || validate_ranges(draft).is_err() {
        return;
    }
    let Some(origins) = planarize_walls(before, draft).filter(|_| draft.walls.len() <= limits::MAX_WALLS) else {
        return;
    };
    remove_dangling_references(draft);
    for level in draft.levels.iter_ids().cloned().collect::<Vec<_>>() {
        match_rooms(before, draft, &level, &origins);
    }
    slopes::reattach_slopes(draft);
}

fn remove_dangling_references(home: &mut Home) {
    let walls = &home.walls;
    home.openings.retain(|_, opening| walls.contains(&opening.wall));
    for id in home.openings.iter_ids().cloned().collect::<Vec<_>>() {
        let Some(opening) = home.openings.get(&id) else { continue };
        let length = get_wall_line(home, &opening.wall).map_or(0, |[start, end]| round_to_mm(start.distance(end)));
        let offset = opening.offset.min(length - opening.width).max(0);
        if offset != opening.offset {
            home.openings.get_mut(&id).into_iter().for_each(|opening| opening.offset = offset);
        }
    }
    let orphaned = home.items.iter().filter(|(_, item)| item.host.as_ref().is_some_and(|host| !home.contains(host)));
    for id in orphaned.map(|(id, _)| id.clone()).collect::<Vec<_>>() {
        home.items.get_mut(&id).into_iter().for_each(|item| item.host = None);
    }
    let walls = &home.walls;
    let unsupported = home.rooms.iter().filter(|(_, room)| room.slopes.iter().any(|it| !walls.contains(&it.wall)));
    for id in unsupported.map(|(id, _)| id.clone()).collect::<Vec<_>>() {
        home.rooms.get_mut(&id).into_iter().for_each(|room| room.slopes.retain(|slope| walls.contains(&slope.wall)));
    }
}

fn match_rooms(before: &Home, draft: &mut Home, level: &Id, origins: &SplitOrigins) {
    let planarized = draft.clone();
    let graph = WallGraph::from_level(&planarized, level);
    let faces = find_faces(&graph);
    let rooms: Vec<_> = planarized.rooms.iter().filter(|(_, room)| room.level == *level).collect();
    let seeded: Vec<_> =
        rooms.iter().map(|(_, room)| faces.iter().position(|face| face.contains(room.seed.to_vec2()))).collect();
    let boundaries: Vec<_> = faces.iter().map(|face| InnerBoundary::from_face(&graph, face)).collect();
    let needs_room = |face: usize| boundaries[face].as_ref().is_some_and(|boundary| boundary.area >= MIN_ROOM_AREA_MM2);
    let mut seed_counts = vec![0; faces.len()];
    seeded.iter().flatten().for_each(|face| seed_counts[*face] += 1);
    let is_matched = |face: usize| match seed_counts[face] {
        0 => !needs_room(face),
        count => count == 1 && boundaries[face].is_some(),
    };
    if (0..faces.len()).all(is_matched) {
        return;
    }

    let mut matches = list_room_matches(before, level, origins, &graph, &faces, &rooms, &seeded);
    matches.retain(|room_match| boundaries[room_match.face].is_some());
    matches.sort_compact_by(|a, b| b.score.total_cmp(&a.score));
    let (mut owners, mut has_face) = (vec![None; faces.len()], vec![false; rooms.len()]);
    for room_match in &matches {
        if owners[room_match.face].is_none() && !std::mem::replace(&mut has_face[room_match.room], true) {
            owners[room_match.face] = Some(room_match.room);
        }
    }
    // An unmatched room whose seed is in a face was merged into that face's room. Any other is kept as unenclosed.
    for (index, (id, _)) in rooms.iter().enumerate() {
        if let Some(face) = seeded[index].filter(|_| !has_face[index])
            && let (Some(merged), Some(owner)) = (draft.rooms.remove(id), owners[face])
        {
            slopes::inherit_slopes(draft, rooms[owner].0, merged.slopes);
            let living = draft.rooms.get_mut(rooms[owner].0).filter(|room| room.purpose == RoomType::Living);
            if let Some(living) = living.filter(|_| matches!(merged.purpose, RoomType::Kitchen | RoomType::Dining)) {
                living.purpose = RoomType::LivingDining;
            }
        }
    }
    for (face, boundary) in boundaries.iter().enumerate() {
        let Some(boundary) = boundary else { continue };
        match owners[face] {
            Some(room) if seeded[room] == Some(face) => {}
            Some(room) => {
                draft.rooms.get_mut(rooms[room].0).into_iter().for_each(|it| it.seed = boundary.center.into())
            }
            None if needs_room(face) => {
                let name = find_unused_room_name(draft, RoomType::Unknown.get_label());
                let mut room = Room::new(name, level.clone(), RoomType::Unknown, boundary.center.into());
                let parent = matches
                    .iter()
                    .find(|room_match| room_match.face == face)
                    .map(|room_match| rooms[room_match.room].1);
                if let Some(parent) = parent {
                    room = Room { name: room.name, purpose: room.purpose, seed: room.seed, ..parent.clone() };
                }
                let id = draft.allocate_named_id(&room.name);
                draft.rooms.insert(id, room);
            }
            None => {}
        }
    }
}

/// Of rooms that merge, the one of the highest rank keeps its name, purpose and finishes.
fn get_merge_rank(purpose: RoomType) -> u8 {
    use RoomType::*;
    match purpose {
        Living | LivingDining | Studio => 4,
        Bedroom | Child | Guest | Kitchen => 3,
        Dining | Office | Bathroom => 2,
        Unknown | Balcony | Shaft => 0,
        _ => 1,
    }
}

struct RoomMatch {
    room: usize,
    face: usize,
    score: f64,
}

/// Scores each room against each face: a seed set by this edit ranks first, then a shared wall side, then the
/// purpose, then overlap area, then an old seed.
fn list_room_matches(
    before: &Home,
    level: &Id,
    origins: &SplitOrigins,
    graph: &WallGraph,
    new_faces: &[GraphFace],
    rooms: &[(&Id, &Room)],
    seeded: &[Option<usize>],
) -> Vec<RoomMatch> {
    const SHARED_SIDE_SCORE: f64 = 1e13;
    const MERGE_RANK_SCORE: f64 = 1e11;
    const NEW_SEED_SCORE: f64 = 1e14;
    let old_graph = WallGraph::from_level(before, level);
    let old_faces = find_faces(&old_graph);
    let mut matches = Vec::new();
    for (room, (id, record)) in rooms.iter().enumerate() {
        let placed = before.rooms.get(id).is_none_or(|old| old.seed != record.seed);
        matches.extend(seeded[room].map(|face| RoomMatch {
            room,
            face,
            score: if placed { NEW_SEED_SCORE } else { 0.0 },
        }));
        let Some(old) = old_faces.iter().find(|face| !placed && face.contains(record.seed.to_vec2())) else { continue };
        let sides: BTreeSet<_> =
            old.iter_half_edges().map(|half_edge| (old_graph.get_edge(half_edge).id, half_edge % 2)).collect();
        for (face, new) in new_faces.iter().enumerate().filter(|(_, new)| new.bounds.is_near(&old.bounds, 0.0)) {
            let shares = new.iter_half_edges().any(|half_edge| {
                let wall = graph.get_edge(half_edge).id;
                sides.contains(&(origins.get(wall).unwrap_or(wall), half_edge % 2))
            });
            let overlap = old.measure_overlap_area(new);
            if overlap > MIN_ROOM_AREA_MM2 / 10.0 {
                let bonus = SHARED_SIDE_SCORE + f64::from(get_merge_rank(record.purpose)) * MERGE_RANK_SCORE;
                matches.push(RoomMatch { room, face, score: overlap + if shares { bonus } else { 0.0 } });
            }
        }
    }
    matches
}
