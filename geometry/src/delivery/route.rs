//! Turns a route, which is a list of links, into the segments that the search runs on.

use std::sync::Arc;

use alcove_scene::Id;
use glam::DVec2;

use super::{
    DeliveryBottleneck,
    ceiling::CeilingHeightMap,
    graph::{LinkKind, RoomLink, RouteGraph},
    search::MAX_PATH_DEVIATION,
    segment::{HeightLimit, LineSegment, RouteSegment, SegmentRegion},
    waypoints::find_waypoints,
};
use crate::{labels::format_definite_name, primitives::polygon::Bounds};

/// Obstacles within this many mm of a room's bounds are considered for its walking path.
const WALKING_RADIUS: f64 = 600.0;
/// Obstacles within this many mm of the waypoints' bounds are copied into a segment: the deviation plus half of a 6 m
/// item.
const OBSTACLE_RADIUS: f64 = MAX_PATH_DEVIATION + 3000.0;
/// Distance in mm inside the end step at which a load joins or leaves the stairs.
const STAIR_OVERLAP: f64 = 100.0;

/// The walking path across one room.
pub(super) struct RoomCrossing {
    waypoints: Vec<DVec2>,
    /// Indices of the staircases that the path may cross.
    ignored_staircases: Vec<usize>,
}

fn is_path_near_bounds(points: &[DVec2], bounds: &Bounds, radius: f64) -> bool {
    Bounds::from_points(points.iter().copied()).is_near(bounds, radius)
}

impl RouteGraph<'_> {
    /// The walking path from the link `incoming` to the link `outgoing`, or to the room's center if that is `None`.
    pub(super) fn get_crossing(&self, incoming: usize, outgoing: Option<usize>) -> Option<Arc<RoomCrossing>> {
        let compute =
            || self.find_crossing(&self.links[incoming], outgoing.map(|index| &self.links[index])).map(Arc::new);
        self.crossings.get_or_compute((incoming, outgoing), compute)
    }

    fn find_crossing(&self, incoming: &RoomLink, outgoing: Option<&RoomLink>) -> Option<RoomCrossing> {
        let room = &self.plan.rooms[incoming.target];
        let (ends, obstacles) =
            ([incoming.end, outgoing.map_or(room.center, |link| link.start)], &self.obstacles[&room.level]);
        let bounds = Bounds::from_points(room.outer.iter().copied().chain(ends));
        let mut walls: Vec<LineSegment> =
            obstacles.walls.iter().copied().filter(|wall| is_path_near_bounds(wall, &bounds, WALKING_RADIUS)).collect();
        let mut islands: Vec<_> =
            obstacles.fixtures.iter().filter(|outline| is_path_near_bounds(outline, &bounds, WALKING_RADIUS)).collect();
        let (wall_count, island_count) = (walls.len(), islands.len());
        // A spiral is entered from its rim, wherever the route meets it.
        let mut ignored_staircases: Vec<usize> = [incoming]
            .into_iter()
            .chain(outgoing)
            .filter_map(|link| match link.kind {
                LinkKind::Stairs { staircase_index, .. } if self.staircases[staircase_index].is_spiral => {
                    Some(staircase_index)
                }
                _ => None,
            })
            .collect();
        let staircases = self.find_stair_obstacles(&room.level, &bounds, &ignored_staircases);
        for (index, stair_walls) in &staircases {
            walls.extend(stair_walls);
            islands.extend(&self.staircases[*index].outlines);
        }
        let waypoints = find_waypoints(room, &walls, &islands, ends).or_else(|| {
            // The path passes under or over the stairs if there is no other.
            ignored_staircases.extend(staircases.iter().map(|(index, _)| *index));
            staircases.first().and_then(|_| find_waypoints(room, &walls[..wall_count], &islands[..island_count], ends))
        })?;
        Some(RoomCrossing { waypoints, ignored_staircases })
    }

    /// The index and walls of each staircase that is an obstacle within `bounds` on `level`, except those `ignored`.
    fn find_stair_obstacles(&self, level: &Id, bounds: &Bounds, ignored: &[usize]) -> Vec<(usize, Vec<LineSegment>)> {
        let mut found = Vec::new();
        for (index, staircase) in self.staircases.iter().enumerate() {
            if ignored.contains(&index)
                || !staircase.outlines.iter().any(|outline| is_path_near_bounds(outline, bounds, WALKING_RADIUS))
            {
                continue;
            }
            let end_index =
                [0, 1].into_iter().find(|end_index| self.get_end_level(staircase, *end_index) == Some(level));
            if let Some(end_index) = end_index.filter(|end_index| self.is_obstacle(staircase, *end_index)) {
                found.push((index, [&staircase.walls[..], &[staircase.ends[1 - end_index].edge]].concat()));
            }
        }
        found
    }

    /// One segment for each level and each staircase on `route`. It ends inside the room that its last link enters.
    ///
    /// Unless its first link is an entrance, the load starts in that link's doorway.
    pub(super) fn create_segments(&self, route: &[usize]) -> Vec<RouteSegment> {
        let (mut segments, mut segment, mut ignored) = (Vec::new(), RouteSegment::default(), Vec::new());
        let mut first_room = None;
        for (position, &index) in route.iter().enumerate() {
            let link = &self.links[index];
            let room = &self.plan.rooms[link.target];
            (segment.threshold, segment.goal_hole) = (None, Vec::new());
            match &link.kind {
                LinkKind::Stairs { staircase_index, end_index } => {
                    let staircase = &self.staircases[*staircase_index];
                    if let Some(first_room) = first_room.take() {
                        segment.waypoints.push(staircase.ends[*end_index].get_point(-STAIR_OVERLAP));
                        segment.goal = staircase.outlines[end_index * (staircase.outlines.len() - 1)].clone();
                        if !staircase.is_spiral && self.is_obstacle(staircase, *end_index) {
                            segment.reverse_to_exit();
                        }
                        segments.push(self.add_obstacles(
                            std::mem::take(&mut segment),
                            first_room,
                            &std::mem::take(&mut ignored),
                        ));
                    }
                    let mut ceilings =
                        [link.source.unwrap_or(link.target), link.target].map(|room| self.plan.rooms[room].ceiling);
                    ceilings.rotate_left(*end_index);
                    segments.push(staircase.to_segment(ceilings[0].into(), ceilings[1].into()));
                    if !staircase.is_spiral && self.is_obstacle(staircase, 1 - end_index) {
                        let end = staircase.ends[1 - end_index];
                        segment.waypoints.push(end.get_point(-STAIR_OVERLAP));
                        segment.goal_hole =
                            staircase.outlines[(1 - end_index) * (staircase.outlines.len() - 1)].clone();
                        segment.threshold = Some(end.edge);
                    }
                }
                LinkKind::Doorway { gate, height } => {
                    if link.source.is_none() {
                        segment.entry_direction = (link.end - link.start).try_normalize();
                        segment.waypoints.push(link.start);
                    } else if position == 0 {
                        segment.waypoints.push(link.start.midpoint(link.end));
                    }
                    segment.gates.push(gate.clone());
                    segment.height_limits.push(HeightLimit::new(gate.bottleneck.clone(), *height));
                    segment.threshold = Some(gate.ends);
                }
                LinkKind::Divider => {}
            }
            first_room.get_or_insert(link.target);
            segment.waypoints.push(link.end);
            let name = format_definite_name(self.get_room_name(room));
            let [turn, ceiling] = [format!("the turn in {name}"), format!("the ceiling of {name}")]
                .map(|name| DeliveryBottleneck::from_record(name, &room.id, room.center));
            segment.height_limits.push(HeightLimit::new(ceiling.clone(), room.ceiling.into()));
            segment.areas.push(SegmentRegion { outline: room.outer.clone(), turn, ceiling });
            match self.get_crossing(index, route.get(position + 1).copied()) {
                // The room's center may lie over the stairs, so a route that ends here only leads off them.
                _ if position + 1 == route.len() && !segment.goal_hole.is_empty() => {
                    let direction = (link.end - segment.waypoints[0]).normalize_or_zero();
                    segment.waypoints.push(link.end + direction * MAX_PATH_DEVIATION);
                }
                Some(crossing) => {
                    segment.waypoints.extend(&crossing.waypoints);
                    ignored.extend(&crossing.ignored_staircases);
                }
                None => segment.waypoints.push(room.center),
            }
            segment.goal = room.outer.clone();
        }
        segments.extend(first_room.map(|first_room| self.add_obstacles(segment, first_room, &ignored)));
        segments
    }

    /// Completes `segment` with the obstacles and ceilings near it, on the level of the room `first_room`.
    fn add_obstacles(&self, segment: RouteSegment, first_room: usize, ignored_staircases: &[usize]) -> RouteSegment {
        let first_room = &self.plan.rooms[first_room];
        let (level, obstacles) = (&first_room.level, &self.obstacles[&first_room.level]);
        let path_bounds = Bounds::from_points(segment.waypoints.iter().copied());
        let bounds = Bounds { min: path_bounds.min - OBSTACLE_RADIUS, max: path_bounds.max + OBSTACLE_RADIUS };
        let is_in_range =
            |line: &LineSegment| Bounds { min: line[0].min(line[1]), max: line[0].max(line[1]) }.is_near(&bounds, 0.0);
        let stair_walls =
            self.find_stair_obstacles(level, &bounds, ignored_staircases).into_iter().flat_map(|(_, walls)| walls);
        let rooms = self.plan.rooms.iter().filter(|room| room.bounds().is_near(&bounds, 0.0) && room.level == *level);
        RouteSegment {
            level: Some(level.clone()),
            walls: obstacles.walls.iter().copied().filter(is_in_range).chain(stair_walls).collect(),
            leaves: obstacles.leaves.iter().copied().filter(is_in_range).collect(),
            overheads: obstacles.overheads.iter().copied().filter(|overhead| is_in_range(&overhead.line)).collect(),
            ceiling: CeilingHeightMap::new(first_room.ceiling.into(), rooms),
            ..segment
        }
    }
}
