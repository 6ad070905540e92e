//! Exact widest-path queries within one space. A disc cannot travel between two points if a cycle of obstacles, with
//! every gap narrower than the disc, separates them. Gaps are therefore added to a union-find in ascending order, and
//! the first cycle that separates the points gives the width. A cycle encloses a point if it crosses a ray from that
//! point an odd number of times.

use alcove_scene::{CONTACT_TOLERANCE_MM, Id, Kind};
use glam::DVec2;

use super::waypoints::{Waypoint, list_goal_waypoints, list_stair_waypoints};
use crate::{
    layout::{
        PlacedItem,
        context::CheckContext,
        measure::ObstacleRef,
        spans::{WallSpan, subtract_spans},
    },
    primitives::{
        convex::{self, ConvexPolygon, SeparationSegment},
        polygon::Bounds,
        strip::EdgeStrip,
    },
};

/// A bit set with one bit per query point.
type PointMask = u128;
/// Maximum number of exits per space. The remaining bits of a `PointMask` are for goal points.
const MAX_EXITS: usize = 96;
/// A gap that spans a doorway within this many mm of it is the doorway itself.
const DOORWAY_DEPTH_MM: f64 = 200.0;

struct ObstacleNode<'a> {
    shape: ConvexPolygon,
    center: DVec2,
    /// `None` for the virtual node behind a doorway that closes the room's boundary.
    owner: Option<ObstacleRef<'a>>,
}

struct GapEdge {
    obstacles: [usize; 2],
    gap: SeparationSegment,
    sort_key: i64,
}

/// The index of the edge that limits a route.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct BottleneckId(usize);

/// The cycles that separate some query points, narrowest first, each with the points that it encloses.
pub(crate) struct SeparatingCycles(Vec<(PointMask, BottleneckId)>);

impl SeparatingCycles {
    /// The bottleneck between two query points. `None` if no gap below the graph's `max_gap` separates them.
    pub fn find_bottleneck(&self, from: usize, to: usize) -> Option<BottleneckId> {
        self.0.iter().find(|(inside, _)| (inside >> from ^ inside >> to) & 1 == 1).map(|(_, bottleneck)| *bottleneck)
    }
}

pub(crate) struct ObstacleGraph<'a> {
    /// Doors and stairs.
    pub exits: Vec<Waypoint>,
    /// The items that are used, and the rooms of an open plan.
    pub goals: Vec<Waypoint>,
    obstacles: Vec<ObstacleNode<'a>>,
    /// Narrowest first.
    edges: Vec<GapEdge>,
}

impl<'a> ObstacleGraph<'a> {
    /// Builds the graph with an edge for every gap narrower than `max_gap` mm.
    pub fn new(context: &CheckContext<'a>, max_gap: f64) -> Self {
        let mut graph = Self { exits: Vec::new(), goals: Vec::new(), obstacles: Vec::new(), edges: Vec::new() };
        let doorways: Vec<_> = context.iter_doorways().collect();
        for face in context.get_faces() {
            let open =
                face.run.openings.iter().filter(|opening| doorways.iter().any(|exit| exit.shape.id == opening.id));
            for span in subtract_spans(
                face.run.get_length(),
                open.map(|opening| WallSpan { from: opening.from, to: opening.to }).collect(),
            ) {
                graph.add_obstacle(
                    ConvexPolygon::new(vec![face.run.get_point_at(span.from), face.run.get_point_at(span.to)]),
                    ObstacleRef::Wall(&face.run),
                );
            }
        }
        // Adjacent doors have no wall segment between them, so their shared jamb becomes a point obstacle.
        for face in context.get_faces() {
            for jamb in face
                .run
                .openings
                .iter()
                .flat_map(|opening| [opening.from, opening.to])
                .map(|at| face.run.get_point_at(at))
            {
                if !graph.iter_shapes().any(|wall| {
                    wall.bounds.is_near(&Bounds::from_points([jamb]), 0.5)
                        && wall.find_closest_point(jamb).distance(jamb) < 0.5
                }) {
                    graph.add_obstacle(ConvexPolygon::new(vec![jamb]), ObstacleRef::Wall(&face.run));
                }
            }
        }
        let walls = graph.obstacles.len();
        let (stairs, flights): (Vec<_>, Vec<_>) = list_stair_waypoints(context).into_iter().unzip();
        for placed in context
            .iter_items()
            .filter(|placed| context.occupies_floor(placed) && placed.item.kind != Kind::Stairs)
            .chain(flights.into_iter().flatten())
        {
            placed.parts.iter().for_each(|part| graph.add_obstacle(part.clone(), ObstacleRef::Item(placed)));
        }
        // A door with this space on both sides is not an exit.
        let is_exit = |id: &Id| doorways.iter().filter(|exit| exit.shape.id == *id).count() == 1;
        let exits: Vec<_> = doorways.iter().filter(|exit| is_exit(&exit.shape.id)).collect();
        graph.add_gap_edges(max_gap, &exits.iter().map(|exit| exit.strip).collect::<Vec<_>>());
        for exit in exits {
            graph.close_doorway(exit.strip, walls);
            let points = vec![exit.strip.to_plan(exit.strip.width / 2.0, -10.0)];
            graph.exits.push(Waypoint { id: exit.shape.id.clone(), room: exit.room.clone(), points });
        }
        // Among equal gaps, walls are joined first and furniture last, so the link that closes a cycle names the
        // most movable obstacle in it.
        let get_mobility = |obstacle: usize| match graph.obstacles[obstacle].owner {
            Some(ObstacleRef::Item(item)) => 1 + i64::from(!item.item.kind.is_fixture()),
            _ => 0,
        };
        for edge in &mut graph.edges {
            edge.sort_key = (edge.gap.distance * 100.0).round() as i64 * 4
                + get_mobility(edge.obstacles[0]).max(get_mobility(edge.obstacles[1]));
        }
        graph.edges.sort_by_key(|edge| edge.sort_key);
        graph.exits.extend(stairs);
        graph.exits.truncate(MAX_EXITS);
        graph.goals = list_goal_waypoints(context)
            .into_iter()
            .filter_map(|stop| graph.retain_free_points(context, stop))
            .collect();
        graph
    }

    fn add_obstacle(&mut self, shape: ConvexPolygon, owner: ObstacleRef<'a>) {
        self.obstacles.push(ObstacleNode { center: shape.get_vertex_mean(), shape, owner: Some(owner) });
    }

    fn add_gap_edges(&mut self, max_gap: f64, doorways: &[EdgeStrip]) {
        let is_doorway = |gap: &SeparationSegment, doorway: &EdgeStrip| {
            let [a, b] = gap.ends.map(|end| doorway.to_local(end));
            a.y.abs().max(b.y.abs()) < DOORWAY_DEPTH_MM
                && a.x.min(b.x) <= CONTACT_TOLERANCE_MM
                && a.x.max(b.x) >= doorway.width - CONTACT_TOLERANCE_MM
        };
        for (second, b) in self.obstacles.iter().enumerate() {
            let is_near = |Bounds { min, max }: Bounds| {
                let separation = (min - b.shape.bounds.max).max(b.shape.bounds.min - max).max(DVec2::ZERO);
                separation.length_squared() <= max_gap * max_gap
            };
            let near = self.obstacles[..second].iter().enumerate().filter(|(_, a)| is_near(a.shape.bounds));
            for (first, a) in near {
                let gap = convex::measure_gap(&a.shape, &b.shape);
                if gap.distance < max_gap && !doorways.iter().any(|doorway| is_doorway(&gap, doorway)) {
                    self.edges.push(GapEdge { obstacles: [first, second], gap, sort_key: 0 });
                }
            }
        }
    }

    /// Connects a doorway's jambs through a virtual node behind the exit's query point.
    fn close_doorway(&mut self, doorway: EdgeStrip, walls: usize) {
        let (behind, middle) = (self.obstacles.len(), doorway.to_plan(doorway.width / 2.0, -40.0));
        for jamb in [doorway.to_plan(0.0, 0.0), doorway.to_plan(doorway.width, 0.0)] {
            let distance = |wall: &usize| self.obstacles[*wall].shape.find_closest_point(jamb).distance(jamb);
            let wall = (0..walls).min_by(|a, b| distance(a).total_cmp(&distance(b)));
            self.edges.extend(wall.map(|wall| GapEdge {
                obstacles: [wall, behind],
                gap: SeparationSegment::new(jamb, jamb),
                sort_key: 0,
            }));
        }
        self.obstacles.push(ObstacleNode { shape: ConvexPolygon::new(vec![middle]), center: middle, owner: None });
    }

    /// Keeps the points of a waypoint that are on free floor. `None` if there are none.
    fn retain_free_points(&self, context: &CheckContext, mut stop: Waypoint) -> Option<Waypoint> {
        stop.points.retain(|point| {
            context.find_room_at(*point).is_some() && !self.iter_shapes().any(|shape| shape.contains(*point))
        });
        stop.points.truncate(PointMask::BITS as usize - MAX_EXITS);
        (!stop.points.is_empty()).then_some(stop)
    }

    pub fn iter_shapes(&self) -> impl Iterator<Item = &ConvexPolygon> + Clone {
        self.obstacles.iter().filter(|obstacle| obstacle.owner.is_some()).map(|obstacle| &obstacle.shape)
    }

    pub fn find_separating_cycles(&self, points: &[DVec2]) -> SeparatingCycles {
        let mut sets = ParityUnionFind::new(self.obstacles.len());
        let (mut cycles, all) = (Vec::new(), PointMask::MAX >> (PointMask::BITS as usize - points.len().max(1)));
        let mut groups = vec![all];
        for (index, GapEdge { obstacles: [a, b], gap, .. }) in self.edges.iter().enumerate() {
            let line = [self.obstacles[*a].center, gap.ends[0], gap.ends[1], self.obstacles[*b].center];
            let crossings =
                line.windows(2).fold(0, |parity, ends| parity ^ compute_crossing_mask(ends[0], ends[1], points));
            let Some(inside) = sets.union_sets(*a, *b, crossings) else { continue };
            if groups.iter().any(|group| group & inside != 0 && group & !inside != 0) {
                groups =
                    groups.iter().flat_map(|group| [group & inside, group & !inside]).filter(|g| *g != 0).collect();
                cycles.push((inside, BottleneckId(index)));
            }
        }
        SeparatingCycles(cycles)
    }

    fn list_exit_points(&self) -> Vec<DVec2> {
        self.exits.iter().map(|exit| exit.points[0]).collect()
    }

    /// The query points are indexed like `exits`.
    pub fn find_exit_cycles(&self) -> SeparatingCycles {
        if self.exits.len() < 2 {
            SeparatingCycles(Vec::new())
        } else {
            self.find_separating_cycles(&self.list_exit_points())
        }
    }

    /// For each goal and each exit, the goal's point with the widest route, and that route's bottleneck.
    pub fn find_goal_approaches(&self) -> Vec<Vec<(DVec2, Option<BottleneckId>)>> {
        let (mut approaches, mut pending) = (Vec::new(), &self.goals[..]);
        while !pending.is_empty() {
            let (mut points, mut ranges) = (self.list_exit_points(), Vec::new());
            while let Some(goal) =
                pending.first().filter(|goal| points.len() + goal.points.len() <= PointMask::BITS as usize)
            {
                ranges.push(points.len()..points.len() + goal.points.len());
                points.extend(&goal.points);
                pending = &pending[1..];
            }
            let cycles = self.find_separating_cycles(&points);
            for range in ranges {
                let best = |exit: usize| {
                    let options = range.clone().rev().map(|point| (points[point], cycles.find_bottleneck(exit, point)));
                    options.max_by(|a, b| self.get_width(a.1).total_cmp(&self.get_width(b.1)))
                };
                approaches.push((0..self.exits.len()).filter_map(best).collect());
            }
        }
        approaches
    }

    pub fn get_width(&self, bottleneck: Option<BottleneckId>) -> f64 {
        bottleneck.map_or(f64::INFINITY, |BottleneckId(edge)| self.edges[edge].gap.distance)
    }

    /// A bottleneck's gap and its two obstacles.
    pub fn get_bottleneck(&self, BottleneckId(edge): BottleneckId) -> (SeparationSegment, [ObstacleRef<'a>; 2]) {
        let GapEdge { obstacles: [a, b], gap, .. } = self.edges[edge];
        let first = self.obstacles[a].owner.or(self.obstacles[b].owner).expect("every link has a wall or a piece");
        (gap, [self.obstacles[b].owner.unwrap_or(first), first])
    }

    /// The items in the cycle that a bottleneck closes.
    pub fn list_cycle_items(&self, BottleneckId(edge): BottleneckId) -> Vec<&'a PlacedItem> {
        let (mut sets, mut tree) = (ParityUnionFind::new(self.obstacles.len()), Vec::new());
        for GapEdge { obstacles: [a, b], .. } in &self.edges[..edge] {
            if sets.union_sets(*a, *b, 0).is_none() {
                tree.extend([(*a, *b), (*b, *a)]);
            }
        }
        let [start, end] = self.edges[edge].obstacles;
        let (mut before, mut pending) = (vec![None; self.obstacles.len()], vec![start]);
        while let Some(at) = pending.pop() {
            for &(_, next) in tree.iter().filter(|(from, next)| *from == at && *next != start) {
                if before[next].is_none() {
                    before[next] = Some(at);
                    pending.push(next);
                }
            }
        }
        let owners = std::iter::successors(Some(end), |at| before[*at]).map(|at| self.obstacles[at].owner);
        owners
            .filter_map(|owner| if let Some(ObstacleRef::Item(placed)) = owner { Some(placed) } else { None })
            .collect()
    }
}

/// The `points` whose ray toward +x crosses a segment. The y interval is half-open, so a shared end counts once.
fn compute_crossing_mask(from: DVec2, to: DVec2, points: &[DVec2]) -> PointMask {
    let (low, high) = if from.y < to.y { (from, to) } else { (to, from) };
    // Many segments are horizontal or of zero length.
    if low.y == high.y {
        return 0;
    }
    let crosses = |point: &DVec2| low.y <= point.y && point.y < high.y && (high - low).perp_dot(*point - low) > 0.0;
    points.iter().enumerate().filter(|(_, point)| crosses(point)).fold(0, |parity, (bit, _)| parity | 1 << bit)
}

/// Union-find over obstacles. Each node stores its parent and the ray-crossing parity of the path to it.
struct ParityUnionFind(Vec<(usize, PointMask)>);

impl ParityUnionFind {
    fn new(count: usize) -> Self {
        Self((0..count).map(|index| (index, 0)).collect())
    }

    fn find_root(&mut self, start: usize) -> (usize, PointMask) {
        let (mut at, mut parity) = (start, 0);
        while self.0[at].0 != at {
            (at, parity) = (self.0[at].0, parity ^ self.0[at].1);
        }
        self.0[start] = (at, parity);
        (at, parity)
    }

    /// Unites the sets of `a` and `b`. If they were already one set, returns the points that the new cycle encloses.
    fn union_sets(&mut self, a: usize, b: usize, crossings: PointMask) -> Option<PointMask> {
        let ((a, to_a), (b, to_b)) = (self.find_root(a), self.find_root(b));
        if a == b {
            return Some(to_a ^ to_b ^ crossings);
        }
        self.0[a.max(b)] = (a.min(b), to_a ^ to_b ^ crossings);
        None
    }
}
