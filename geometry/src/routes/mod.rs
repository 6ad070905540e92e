//! Walking routes from the entrance, each with its exact minimum width.

pub mod direct_paths;
mod obstacle_graph;
mod trace;
mod waypoints;

use std::collections::BTreeMap;

use alcove_scene::Id;
use glam::DVec2;
pub(crate) use obstacle_graph::{BottleneckId, ObstacleGraph};
pub use trace::{RoutePolyline, trace_routes};
pub(crate) use waypoints::Waypoint;

use crate::{
    Layout,
    layout::{connectivity::find_entrances, context::CheckContext},
    primitives::{convex::SeparationSegment, sorting::CompactSort},
};

/// Wider gaps are not measured.
pub const MAX_ROUTE_WIDTH_MM: f64 = 3000.0;

/// The narrowest gap on a route.
#[derive(Clone, Debug, PartialEq)]
pub struct WalkingBottleneck {
    pub gap: SeparationSegment,
    pub level: Id,
    /// The two items or walls that form the gap. For a doorway, its id twice.
    pub obstacle_ids: [Id; 2],
}

/// The part of a route within one space.
#[derive(Clone, Debug, PartialEq)]
pub struct RouteLeg {
    pub room: Id,
    pub ends: [DVec2; 2],
    pub bottleneck: Option<WalkingBottleneck>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Route {
    /// The door that it starts at.
    pub from: Id,
    /// A room or an item.
    pub to: Id,
    pub room: Id,
    pub legs: Vec<RouteLeg>,
    /// The narrowest gap, doorways included.
    pub bottleneck: Option<WalkingBottleneck>,
}

fn get_bottleneck_width(bottleneck: Option<&WalkingBottleneck>) -> f64 {
    bottleneck.map_or(MAX_ROUTE_WIDTH_MM, |bottleneck| bottleneck.gap.distance)
}

impl Route {
    pub fn get_width(&self) -> f64 {
        get_bottleneck_width(self.bottleneck.as_ref())
    }

    /// The narrowest gap, doorways excluded.
    pub fn find_interior_bottleneck(&self) -> Option<&WalkingBottleneck> {
        self.legs
            .iter()
            .filter_map(|leg| leg.bottleneck.as_ref())
            .min_by(|a, b| a.gap.distance.total_cmp(&b.gap.distance))
    }

    /// Sort key: a wider route ranks higher, then one with fewer legs.
    fn get_rank(&self) -> (i64, isize) {
        (self.get_width().round() as i64, -(self.legs.len() as isize))
    }

    fn with_bottleneck(mut self, bottleneck: Option<WalkingBottleneck>) -> Self {
        if get_bottleneck_width(bottleneck.as_ref()) < self.get_width() - 0.01 {
            self.bottleneck = bottleneck;
        }
        self
    }

    fn with_leg(&self, to: &Waypoint, leg: RouteLeg) -> Self {
        let mut route =
            Self { to: to.id.clone(), room: to.room.clone(), ..self.clone() }.with_bottleneck(leg.bottleneck.clone());
        route.legs.push(leg);
        route
    }
}

fn resolve_bottleneck(
    context: &CheckContext,
    graph: &ObstacleGraph,
    bottleneck_id: Option<BottleneckId>,
) -> Option<WalkingBottleneck> {
    let (gap, sides) = graph.get_bottleneck(bottleneck_id?);
    let between = sides.map(|side| side.get_id(context.layout, gap.get_midpoint()).unwrap_or_default());
    Some(WalkingBottleneck { gap, level: context.iter_rooms().next()?.level.clone(), obstacle_ids: between })
}

fn get_doorway_bottleneck(layout: &Layout, id: &Id) -> Option<WalkingBottleneck> {
    let door = layout.plan().get_opening(id)?;
    Some(WalkingBottleneck {
        gap: SeparationSegment::new(door.ends[0], door.ends[1]),
        level: door.level.clone(),
        obstacle_ids: [id.clone(), id.clone()],
    })
}

/// The bottleneck of the widest route between two points in the space of `room`. `None` if it is wider than
/// `MAX_ROUTE_WIDTH_MM`.
pub fn find_bottleneck(layout: &Layout, room: &str, from: DVec2, to: DVec2) -> Option<WalkingBottleneck> {
    let context = CheckContext::new(layout, layout.get_space_index(room)?);
    let graph = ObstacleGraph::new(&context, MAX_ROUTE_WIDTH_MM);
    resolve_bottleneck(&context, &graph, graph.find_separating_cycles(&[from, to]).find_bottleneck(0, 1))
}

/// The widest route to every reachable room and to every item that is used.
pub fn find_routes(layout: &Layout) -> Vec<Route> {
    find_routes_up_to(layout, MAX_ROUTE_WIDTH_MM)
}

/// As `find_routes`, but of the gaps wider than `max_width` mm only doorways are measured, which is faster.
pub(crate) fn find_routes_up_to(layout: &Layout, max_width: f64) -> Vec<Route> {
    let contexts: Vec<_> = CheckContext::iter_space_contexts(layout).collect();
    let graphs: Vec<_> = contexts.iter().map(|context| ObstacleGraph::new(context, max_width)).collect();
    let analyses: Vec<_> =
        graphs.iter().map(|graph| (graph.find_exit_cycles(), graph.find_goal_approaches())).collect();
    // Each door with a space that it opens on, and its first index among that space's exits.
    let mut exits: Vec<(&Id, usize, usize)> = Vec::new();
    for (space, graph) in graphs.iter().enumerate() {
        exits.extend(graph.exits.iter().enumerate().map(|(index, exit)| (&exit.id, space, index)));
    }
    exits.sort_compact_by(Ord::cmp);
    exits.dedup_by_key(|(id, space, _)| (*id, *space));
    let find_first_exit = |id: &Id| exits.partition_point(|(other, ..)| *other < id);
    let start = |id: Id| Route {
        bottleneck: get_doorway_bottleneck(layout, &id),
        from: id.clone(),
        to: id,
        room: Id::default(),
        legs: vec![],
    };
    let mut pending: Vec<_> = find_entrances(layout).into_iter().map(|door| start(door.id.clone())).collect();
    let (mut is_visited, mut best) = (vec![false; exits.len()], BTreeMap::<Id, Route>::new());
    let mut keep_if_better = |route: Route| {
        if best.get(&route.to).is_none_or(|known| route.get_rank() > known.get_rank()) {
            best.insert(route.to.clone(), route);
        }
    };
    while let Some(index) = (0..pending.len()).rev().max_by_key(|index| pending[*index].get_rank()) {
        let route = pending.remove(index);
        pending.retain(|other| other.to != route.to);
        let first_exit = find_first_exit(&route.to);
        for &(_, space, from) in exits[first_exit..].iter().take_while(|(id, ..)| **id == route.to) {
            is_visited[first_exit] = true;
            let (context, graph, (between, goals)) = (&contexts[space], &graphs[space], &analyses[space]);
            let origin = &graph.exits[from];
            let leg = |to: DVec2, bottleneck_id| RouteLeg {
                room: origin.room.clone(),
                ends: [origin.points[0], to],
                bottleneck: resolve_bottleneck(context, graph, bottleneck_id),
            };
            keep_if_better(Route { to: origin.room.clone(), room: origin.room.clone(), ..route.clone() });
            for (goal, approaches) in graph.goals.iter().zip(goals) {
                keep_if_better(route.with_leg(goal, leg(approaches[from].0, approaches[from].1)));
            }
            for (to, exit) in graph.exits.iter().enumerate().filter(|(_, exit)| !is_visited[find_first_exit(&exit.id)])
            {
                pending.push(
                    route
                        .with_leg(exit, leg(exit.points[0], between.find_bottleneck(from, to)))
                        .with_bottleneck(get_doorway_bottleneck(layout, &exit.id)),
                );
            }
        }
    }
    best.into_values().collect()
}
