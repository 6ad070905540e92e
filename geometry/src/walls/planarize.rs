//! Planarizes the wall graph, so that walls meet only at shared corners.

use std::collections::{BTreeMap, BTreeSet};

use alcove_scene::{Corner, Home, Id, Mm, Point, Wall, WallKind, round_to_mm};
use glam::DVec2;

use super::graph::WallGraph;
use crate::primitives::{
    lines::intersect_segments,
    polygon::{Bounds, find_closest_on_segment},
    sorting::CompactSort,
};

/// Corners closer than this many mm are merged.
pub(super) const CORNER_MERGE_DISTANCE_MM: f64 = 10.0;
/// A corner within this many mm of a wall's line splits the wall.
const ON_LINE_TOLERANCE_MM: f64 = 2.0;
/// Each pass splits at every known crossing, so only rounding requires another.
const MAX_PASSES: usize = 12;

const MAX_CONTACTS: usize = 2 * super::limits::MAX_WALLS;

/// Maps each wall created by a split to its original wall.
pub(super) type SplitOrigins = BTreeMap<Id, Id>;

/// A wall's line, from its start corner to its end corner.
pub fn get_wall_line(home: &Home, wall: &str) -> Option<[DVec2; 2]> {
    let wall = home.walls.get(wall)?;
    Some([home.corners.get(&wall.start)?.at.to_vec2(), home.corners.get(&wall.end)?.at.to_vec2()])
}

/// Inserts a wall with new corners and the given left and right offsets. `normalize_structure` joins it to the graph.
pub fn insert_wall(home: &mut Home, level: &Id, line: [DVec2; 2], kind: WallKind, [left, right]: [Mm; 2]) -> Id {
    let [start, end] = line.map(|at| add_corner(home, level, at.into()));
    let id = home.allocate_id("wall");
    home.walls.insert(id.clone(), Wall { start, end, kind, left, right, height: None, finishes: [None; 2] });
    id
}

pub(super) fn add_corner(home: &mut Home, level: &Id, at: Point) -> Id {
    let id = home.allocate_id("corner");
    home.corners.insert(id.clone(), Corner { level: level.clone(), at });
    id
}

/// `None` if splitting would exceed the limit on walls.
pub(super) fn planarize_walls(before: &Home, home: &mut Home) -> Option<SplitOrigins> {
    let mut origins = SplitOrigins::new();
    let levels: Vec<_> = home.levels.iter_ids().cloned().collect();
    for _ in 0..MAX_PASSES {
        merge_corners(before, home);
        merge_walls(before, home, &origins);
        let mut split_any = false;
        for level in &levels {
            let mut by_wall: BTreeMap<Id, Vec<Point>> = BTreeMap::new();
            let contacts = find_wall_contacts(&WallGraph::from_level(home, level));
            if home.walls.len() + contacts.len() > MAX_CONTACTS {
                return None;
            }
            for (wall, at) in contacts {
                by_wall.entry(wall).or_default().push(at);
            }
            for (wall, points) in by_wall {
                let origin = origins.get(&wall).unwrap_or(&wall).clone();
                origins.extend(
                    split_wall(home, &wall, level, points).into_iter().map(|segment| (segment, origin.clone())),
                );
                split_any = true;
            }
        }
        if !split_any {
            break;
        }
    }
    let used: BTreeSet<_> = home.walls.values().flat_map(|wall| [&wall.start, &wall.end]).collect();
    home.corners.retain(|id, _| used.contains(id));
    Some(origins)
}

/// Each point at which a wall is crossed or touched by another, other than at its own corners.
pub(super) fn find_wall_contacts(graph: &WallGraph) -> Vec<(Id, Point)> {
    let mut edges: Vec<_> = graph.edges.iter().map(|edge| (Bounds::from_points(edge.line), edge)).collect();
    edges.sort_compact_by(|a, b| a.0.min.x.total_cmp(&b.0.min.x));
    let mut found = Vec::new();
    for (index, (bounds, one)) in edges.iter().enumerate() {
        if found.len() > MAX_CONTACTS {
            break;
        }
        let within =
            edges[index + 1..].iter().take_while(|(other, _)| other.min.x <= bounds.max.x + ON_LINE_TOLERANCE_MM);
        for (_, two) in within.filter(|(other, _)| other.is_near(bounds, ON_LINE_TOLERANCE_MM)) {
            let known = found.len();
            for (wall, other) in [(one, two), (two, one)] {
                let on_wall = |at: &DVec2| find_closest_on_segment(wall.line, *at).distance(*at) < ON_LINE_TOLERANCE_MM;
                let touching = other.line.into_iter().filter(|at| !wall.line.contains(at)).filter(on_wall);
                found.extend(touching.map(|at| (wall.id.clone(), Point::from(at))));
            }
            if let Some(at) = intersect_segments(one.line, two.line).filter(|_| found.len() == known) {
                found.extend([(one.id.clone(), at.into()), (two.id.clone(), at.into())]);
            }
        }
    }
    found
}

/// Splits wall `id` at `points` and returns the new walls. The first segment keeps the id.
pub(super) fn split_wall(home: &mut Home, id: &Id, level: &Id, mut points: Vec<Point>) -> Vec<Id> {
    let Some([start, end]) = get_wall_line(home, id) else { return Vec::new() };
    let along = |at: DVec2| (at - start).dot((end - start).normalize_or_zero());
    points.sort_compact_by(|a, b| along(b.to_vec2()).total_cmp(&along(a.to_vec2())).then(a.cmp(b)));
    points.dedup();
    let mut segments = Vec::new();
    for at in points {
        let Some(wall) = home.walls.get(id).cloned() else { break };
        let (corner, segment, cut) =
            (add_corner(home, level, at), home.allocate_id("wall"), round_to_mm(along(at.to_vec2())));
        home.walls.insert(id.clone(), Wall { end: corner.clone(), ..wall.clone() });
        home.walls.insert(segment.clone(), Wall { start: corner, ..wall });
        for opening in list_wall_openings(home, id) {
            if let Some(opening) = home.openings.get_mut(&opening).filter(|it| it.offset + it.width / 2 > cut) {
                (opening.wall, opening.offset) = (segment.clone(), opening.offset - cut);
            }
        }
        for item in list_mounted_items(home, id) {
            if let Some(item) = home.items.get_mut(&item).filter(|item| along(item.at.to_vec2()) > f64::from(cut)) {
                item.host = Some(segment.clone());
            }
        }
        segments.push(segment);
    }
    segments
}

pub(super) fn list_wall_openings(home: &Home, wall: &Id) -> Vec<Id> {
    home.openings.iter().filter(|(_, opening)| opening.wall == *wall).map(|(id, _)| id.clone()).collect()
}

fn list_mounted_items(home: &Home, wall: &Id) -> Vec<Id> {
    home.items.iter().filter(|(_, item)| item.host.as_ref() == Some(wall)).map(|(id, _)| id.clone()).collect()
}

/// Merges coincident corners. The one that did not move is kept.
fn merge_corners(before: &Home, home: &mut Home) {
    let mut corners: Vec<_> = home.corners.iter().collect();
    corners.sort_compact_by_key(|(_, corner)| corner.at.0);
    let rank = |id: &Id| (before.corners.get(id) != home.corners.get(id), !before.corners.contains(id), id.len());
    let mut merged: BTreeMap<Id, Id> = BTreeMap::new();
    for (index, (id, corner)) in corners.iter().enumerate() {
        let within = corners[index + 1..]
            .iter()
            .take_while(|(_, it)| f64::from(it.at.0 - corner.at.0) < CORNER_MERGE_DISTANCE_MM);
        for (other, near) in within {
            let same = near.at.to_vec2().distance(corner.at.to_vec2()) < CORNER_MERGE_DISTANCE_MM
                && near.level == corner.level;
            if same && !merged.contains_key(*id) && !merged.contains_key(*other) {
                let (kept, removed) = if rank(other) < rank(id) { (other, id) } else { (id, other) };
                merged.insert((*removed).clone(), (*kept).clone());
            }
        }
    }
    let survivor = |id: &Id| std::iter::successors(Some(id), |id| merged.get(*id)).last().unwrap_or(id).clone();
    let touched =
        home.walls.iter().filter(|(_, wall)| merged.contains_key(&wall.start) || merged.contains_key(&wall.end));
    let rejoined: Vec<_> = touched
        .map(|(id, wall)| (id.clone(), Wall { start: survivor(&wall.start), end: survivor(&wall.end), ..wall.clone() }))
        .collect();
    rejoined.into_iter().for_each(|(id, wall)| home.walls.insert(id, wall));
    home.corners.retain(|id, _| !merged.contains_key(id));
}

/// Removes zero-length and duplicate walls. Of two duplicates the more solid is kept, then the one whose direction is
/// unchanged.
fn merge_walls(before: &Home, home: &mut Home, origins: &SplitOrigins) {
    let corners = &home.corners;
    let level = |id: &Id| corners.get(id).map(|corner| &corner.level);
    home.walls
        .retain(|_, wall| wall.start != wall.end && level(&wall.start).is_some_and(|it| Some(it) == level(&wall.end)));
    let rank = |id: &Id, wall: &Wall| {
        let along = |line: [DVec2; 2]| line[1] - line[0];
        let lines = get_wall_line(before, origins.get(id).unwrap_or(id)).zip(get_wall_line(home, id));
        (wall.kind as u8, lines.is_none_or(|(old, new)| along(old).dot(along(new)) < 0.0))
    };
    let (mut seen, mut duplicates) = (BTreeMap::new(), Vec::new());
    for (id, wall) in home.walls.iter() {
        let kept = seen.entry(((&wall.start).min(&wall.end), (&wall.start).max(&wall.end))).or_insert((id, wall));
        if kept.0 != id {
            let removed =
                if rank(id, wall) < rank(kept.0, kept.1) { std::mem::replace(kept, (id, wall)).0 } else { id };
            duplicates.push((removed.clone(), kept.0.clone()));
        }
    }
    for (removed, kept) in duplicates {
        transfer_wall_attachments(home, &removed, &kept);
        home.walls.remove(&removed);
    }
}

/// Transfers a wall's openings, mounted items and slopes to a collinear wall, preserving their positions.
pub(super) fn transfer_wall_attachments(home: &mut Home, removed: &Id, kept: &Id) {
    let (Some(old), Some(new)) = (get_wall_line(home, removed), get_wall_line(home, kept)) else { return };
    let direction = (new[1] - new[0]).normalize_or_zero();
    let (shift, reversed) = (round_to_mm((old[0] - new[0]).dot(direction)), (old[1] - old[0]).dot(direction) < 0.0);
    for id in list_wall_openings(home, removed) {
        let Some(opening) = home.openings.get_mut(&id) else { continue };
        opening.wall = kept.clone();
        opening.offset = if reversed { shift - opening.offset - opening.width } else { shift + opening.offset };
        if reversed {
            opening.swing = opening.swing.to_opposite();
            opening.hinge = opening.hinge.to_opposite();
        }
    }
    for id in list_mounted_items(home, removed) {
        home.items.get_mut(&id).into_iter().for_each(|item| item.host = Some(kept.clone()));
    }
    let sloped = home.rooms.iter().filter(|(_, room)| room.slopes.iter().any(|slope| slope.wall == *removed));
    for id in sloped.map(|(id, _)| id.clone()).collect::<Vec<_>>() {
        let slopes = home.rooms.get_mut(&id).into_iter().flat_map(|room| &mut room.slopes);
        slopes.filter(|slope| slope.wall == *removed).for_each(|slope| slope.wall = kept.clone());
    }
}
