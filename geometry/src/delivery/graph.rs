//! The graph of a home's rooms, doorways and stairs, and the shortest routes through it.

use std::{
    collections::{BTreeMap, VecDeque},
    sync::{Arc, Mutex, PoisonError},
};

use alcove_scene::{Home, Id, OpeningKind, RoomType, WallKind};
use glam::DVec2;
use rustc_hash::FxHashMap;

use super::{
    DeliveryBottleneck,
    obstacles::{LevelObstacles, find_entrance_approach_room},
    route::RoomCrossing,
    screening::ScreeningKey,
    segment::{WidthConstraint, segments_intersect},
    staircase::{LANDING_OFFSET, Staircase, find_staircases},
    waypoints::{DOORWAY_OFFSET, is_walkable},
};
use crate::{
    Plan,
    labels::{format_definite_name, format_room_part},
    plan::{OpeningShape, RoomShape},
    primitives::polygon::contains_point,
};

const MAX_ROUTE_COUNT: usize = 3;
/// Upper bound on the partial routes expanded for one room.
const MAX_EXPANSION_COUNT: usize = 2000;
/// A divider shorter than this many mm cannot be crossed.
const MIN_DIVIDER_LENGTH: f64 = 600.0;
/// The fractions of its length at which a divider may be crossed, in order of preference.
const DIVIDER_CROSSING_FRACTIONS: [f64; 5] = [0.5, 0.25, 0.75, 0.1, 0.9];

/// A directed edge between two rooms, which are indices into `Plan::rooms`.
pub(super) struct RoomLink {
    /// `None` for an entrance.
    pub source: Option<usize>,
    pub target: usize,
    /// The waypoints in `source` and in `target`.
    pub start: DVec2,
    pub end: DVec2,
    pub kind: LinkKind,
}

pub(super) enum LinkKind {
    Doorway {
        gate: WidthConstraint,
        height: f64,
    },
    Divider,
    /// `end_index` is the index into `Staircase::ends` at which the link starts: 0 to go up, and 1 to go down.
    Stairs {
        staircase_index: usize,
        end_index: usize,
    },
}

/// A memo table that concurrent callers share. A value depends only on its key, so the order of calls has no effect.
pub(super) struct MemoTable<K, V>(Mutex<FxHashMap<K, V>>);

impl<K: Eq + std::hash::Hash, V: Clone> MemoTable<K, V> {
    fn new() -> Self {
        Self(Mutex::default())
    }

    /// The lock is not held while `compute` runs.
    pub fn get_or_compute(&self, key: K, compute: impl FnOnce() -> V) -> V {
        let cached = self.0.lock().unwrap_or_else(PoisonError::into_inner).get(&key).cloned();
        cached.unwrap_or_else(|| {
            let value = compute();
            self.0.lock().unwrap_or_else(PoisonError::into_inner).insert(key, value.clone());
            value
        })
    }
}

/// The routes through a home. Build it once to query many rooms.
pub struct RouteGraph<'a> {
    pub(super) home: &'a Home,
    pub(super) plan: &'a Plan,
    pub(super) obstacles: BTreeMap<&'a Id, LevelObstacles>,
    pub(super) staircases: Vec<Staircase<'a>>,
    pub(super) links: Vec<RoomLink>,
    /// Indices into `links`, by `RoomLink::source`.
    outgoing_links: FxHashMap<Option<usize>, Vec<usize>>,
    /// For each room, the rooms with a link to it.
    predecessors: Vec<Vec<usize>>,
    /// By the link into a room and the link out of it, which is `None` for the room's center.
    pub(super) crossings: MemoTable<(usize, Option<usize>), Option<Arc<RoomCrossing>>>,
    pub(super) screening_results: MemoTable<ScreeningKey, bool>,
}

impl Plan {
    /// The doors that could be the entrance: those with a room on one side only.
    pub fn iter_exterior_doors(&self) -> impl Iterator<Item = &OpeningShape> {
        self.openings.iter().filter(|opening| opening.kind.is_passable() && opening.rooms.iter().flatten().count() == 1)
    }
}

impl<'a> RouteGraph<'a> {
    pub fn new(home: &'a Home, plan: &'a Plan) -> Self {
        let mut graph = Self {
            home,
            plan,
            obstacles: home
                .levels
                .iter_ids()
                .map(|level| (level, LevelObstacles::from_level(home, plan, level)))
                .collect(),
            staircases: find_staircases(home),
            links: Vec::new(),
            outgoing_links: FxHashMap::default(),
            predecessors: vec![Vec::new(); plan.rooms.len()],
            crossings: MemoTable::new(),
            screening_results: MemoTable::new(),
        };
        plan.openings
            .iter()
            .filter(|opening| opening.kind.is_passable())
            .for_each(|opening| graph.add_doorway_links(opening));
        (0..plan.rooms.len()).for_each(|room_index| graph.add_divider_links(room_index));
        (0..graph.staircases.len()).for_each(|staircase_index| graph.add_stair_links(staircase_index));
        graph
    }

    pub(super) fn get_room_name(&self, room: &RoomShape) -> &'a str {
        self.home.rooms.get(&room.id).map_or("Room", |room| &room.name)
    }

    /// Up to `MAX_ROUTE_COUNT` walkable routes to the room `target`, as indices into `links`, the fewest links first.
    pub(super) fn find_routes(&self, target: usize) -> Vec<Vec<usize>> {
        let distances = self.count_links_to(target);
        // A* over partial routes, ordered by total links, then links remaining, then insertion.
        let (mut open_set, mut insertion_count) = (BTreeMap::new(), 0);
        let (mut route, mut routes): (Vec<usize>, _) = (Vec::new(), Vec::new());
        for _ in 0..MAX_EXPANSION_COUNT {
            let room = route.last().map(|index| self.links[*index].target);
            let has_crossing = match route[..] {
                [.., incoming, outgoing] => self.get_crossing(incoming, Some(outgoing)).is_some(),
                _ => true,
            };
            if has_crossing && room == Some(target) {
                routes.push(route);
            } else if has_crossing {
                for &index in self.outgoing_links.get(&room).into_iter().flatten() {
                    let next = self.links[index].target;
                    let is_visited = route.iter().any(|index| self.links[*index].target == next);
                    let Some(remaining) = distances[next].filter(|_| !is_visited) else { continue };
                    insertion_count += 1;
                    open_set
                        .insert((route.len() + remaining, remaining, insertion_count), [&route[..], &[index]].concat());
                }
            }
            let Some((_, next)) = open_set.pop_first().filter(|_| routes.len() < MAX_ROUTE_COUNT) else { break };
            route = next;
        }
        routes
    }

    /// For each room, the fewest links from it to the room `target`.
    fn count_links_to(&self, target: usize) -> Vec<Option<usize>> {
        let (mut distances, mut queue) = (vec![None; self.predecessors.len()], VecDeque::from([(target, 0)]));
        while let Some((room, distance)) = queue.pop_front() {
            if distances[room].is_none() {
                distances[room] = Some(distance);
                queue.extend(self.predecessors[room].iter().map(|predecessor| (*predecessor, distance + 1)));
            }
        }
        distances
    }

    fn add_link(&mut self, link: RoomLink) {
        self.predecessors[link.target].extend(link.source);
        self.outgoing_links.entry(link.source).or_default().push(self.links.len());
        self.links.push(link);
    }

    fn add_doorway_links(&mut self, opening: &OpeningShape) {
        let [left, right] = opening.rooms.each_ref().map(|id| self.plan.find_room_index(id.as_ref()?));
        for (source, target, direction) in [(left, right, opening.get_normal()), (right, left, -opening.get_normal())] {
            let Some(target) = target else { continue };
            let room = &self.plan.rooms[target];
            let is_entrance = opening.entrance && find_entrance_approach_room(self.home, opening) != Some(&room.id);
            let name = match opening.kind {
                _ if is_entrance => "the front door".into(),
                _ if source.is_none() => continue,
                OpeningKind::Opening => format!("the opening to {}", format_definite_name(self.get_room_name(room))),
                _ => format_room_part(self.get_room_name(room), "door"),
            };
            let gate = WidthConstraint {
                bottleneck: DeliveryBottleneck::from_record(name, &opening.id, opening.get_center()),
                ends: opening.get_clear_span(false).map(|end| end + direction * opening.thickness / 2.0),
                width_with_leaves: opening.get_clear_width(true),
                is_doorway: true,
            };
            let ([first, second], offset) =
                (opening.get_clear_span(true), direction * (opening.thickness / 2.0 + DOORWAY_OFFSET));
            let (center, height) = (first.midpoint(second), opening.get_clear_height());
            let (source, kind) = (source.filter(|_| !is_entrance), LinkKind::Doorway { gate, height });
            self.add_link(RoomLink { source, target, start: center - offset, end: center + offset, kind });
        }
    }

    fn add_divider_links(&mut self, source: usize) {
        let plan = self.plan;
        let room = &plan.rooms[source];
        for run in room.runs.iter().filter(|run| run.kind == WallKind::Divider && run.get_length() > MIN_DIVIDER_LENGTH)
        {
            for target in run.neighbors.iter().filter_map(|id| plan.find_room_index(id)) {
                let (offset, obstacles) = (run.get_inward_normal() * DOORWAY_OFFSET, &self.obstacles[&room.level]);
                let is_free = |point: &DVec2| {
                    plan.rooms[target].contains(*point - offset)
                        && !obstacles.fixtures.iter().any(|outline| contains_point(outline, *point))
                        && is_walkable([*point + offset, *point - offset], &obstacles.walls)
                };
                let points = DIVIDER_CROSSING_FRACTIONS.map(|fraction| run.get_point_at(run.get_length() * fraction));
                let Some(point) = points.into_iter().find(is_free) else { continue };
                self.add_link(RoomLink {
                    source: Some(source),
                    target,
                    start: point + offset,
                    end: point - offset,
                    kind: LinkKind::Divider,
                });
            }
        }
    }

    /// The level at the end `end_index` of `staircase`.
    pub(super) fn get_end_level(&self, staircase: &Staircase<'a>, end_index: usize) -> Option<&'a Id> {
        let (home, lower) = (self.home, &staircase.item.level);
        if end_index == 0 {
            Some(lower)
        } else {
            home.levels.iter_ids().find(|level| home.find_level_below(level) == Some(lower))
        }
    }

    /// The waypoint and room on the landing at the end `end_index` of `staircase`, if the plan has floor there.
    fn find_landing(&self, staircase: &Staircase<'a>, end_index: usize) -> Option<(DVec2, &'a RoomShape)> {
        let (level, end) = (self.get_end_level(staircase, end_index)?, staircase.ends[end_index]);
        let leg = [end.get_point(-1.0), end.get_point(LANDING_OFFSET)];
        let is_blocked = self.obstacles.get(level)?.walls.iter().any(|wall| segments_intersect(leg, *wall));
        Some((leg[1], self.plan.find_room_at(level, leg[1]).filter(|_| !is_blocked)?))
    }

    /// Whether the sides of `staircase` are obstacles on the level at its end `end_index`.
    ///
    /// They are not in a room of their own, or without a landing: an imported outline may then include the landing.
    pub(super) fn is_obstacle(&self, staircase: &Staircase<'a>, end_index: usize) -> bool {
        let is_stair_room =
            |room: &RoomShape| self.home.rooms.get(&room.id).is_some_and(|room| room.purpose == RoomType::Stairs);
        self.find_landing(staircase, end_index).is_some_and(|(_, room)| !is_stair_room(room))
    }

    fn add_stair_links(&mut self, staircase_index: usize) {
        let staircase = &self.staircases[staircase_index];
        let find_end = |end_index: usize| {
            let level = self.get_end_level(staircase, end_index)?;
            let fallbacks = [
                staircase.ends[end_index].get_point(-LANDING_OFFSET),
                staircase.item.at.to_vec2(),
                staircase.ends[1 - end_index].get_point(LANDING_OFFSET),
            ];
            let find_fallback =
                || fallbacks.into_iter().find_map(|point| Some((point, self.plan.find_room_at(level, point)?)));
            let (point, room) = self.find_landing(staircase, end_index).or_else(find_fallback)?;
            Some((point, self.plan.find_room_index(&room.id)?))
        };
        let Some(ends) = find_end(0).zip(find_end(1)).map(<[_; 2]>::from) else { return };
        for end_index in [0, 1] {
            let ((start, source), (end, target)) = (ends[end_index], ends[1 - end_index]);
            self.add_link(RoomLink {
                source: Some(source),
                target,
                start,
                end,
                kind: LinkKind::Stairs { staircase_index, end_index },
            });
        }
    }
}
