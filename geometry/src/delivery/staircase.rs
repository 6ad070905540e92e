//! A staircase inside the home: its flights joined end to end, as walls and a walking line on the plan.

use alcove_scene::{Home, Id, Item, Kind};
use glam::DVec2;

use super::{
    DeliveryBottleneck,
    ceiling::CeilingHeightMap,
    segment::{HeightLimit, LineSegment, RouteSegment, SegmentRegion, WidthConstraint},
};
use crate::{
    plan::stairs::{get_post_radius, get_sections, is_descending, is_spiral, is_straight},
    primitives::{
        footprint::{compute_footprint, compute_local_footprint},
        polygon::{find_closest_on_segment, iter_edges},
    },
};

/// Two flights join if their ends are within this many mm, horizontally and vertically.
const JOINT_TOLERANCE: f64 = 200.0;
/// Flights with a landing between them join if their ends are within this many mm on the plan.
const MAX_LANDING_LENGTH: f64 = 2000.0;
/// Distance in mm from the end of a flight to the waypoint on its landing.
pub(super) const LANDING_OFFSET: f64 = 313.0;
/// Angle in radians between two cross-sections of a turn.
const TURN_SAMPLE_ANGLE: f64 = std::f64::consts::PI / 8.0;
/// Height in mm that a spiral's top treads take from the headroom over its first.
const SPIRAL_TREAD_THICKNESS: f64 = 360.0;
/// A spiral overlaps itself on the plan and repeats, so only this fraction of its turn is searched.
const SPIRAL_SEARCH_FRACTION: f64 = 0.45;
/// A straight flight whose rise exceeds its depth times this, and that is wider than deep, runs along its width.
const MAX_GRADIENT: f64 = 2.0;
/// Distance in mm beyond the top step of the last waypoint, and half the side of the goal around it.
const EXIT_DISTANCE: f64 = 1500.0;

/// One flight, in plan coordinates.
struct StairFlight {
    outline: Vec<DVec2>,
    /// Tread edges from the bottom to the top.
    cross_sections: Vec<LineSegment>,
}

/// The bottom or the top of a staircase.
#[derive(Clone, Copy)]
pub(super) struct StairEnd {
    pub edge: LineSegment,
    /// Unit vector away from the stairs.
    pub outward: DVec2,
}

pub(super) struct Staircase<'a> {
    /// The id and record of the lowest flight.
    pub id: &'a Id,
    pub item: &'a Item,
    /// The footprint of each flight, from the lowest.
    pub outlines: Vec<Vec<DVec2>>,
    /// The sides of the flights. For a spiral, its whole rim and its post.
    pub walls: Vec<LineSegment>,
    /// The bottom and the top.
    pub ends: [StairEnd; 2],
    pub is_spiral: bool,
    cross_sections: Vec<LineSegment>,
    walking_line: Vec<DVec2>,
    /// Height in mm from the bottom to the top.
    rise: f64,
}

fn get_midpoint([start, end]: LineSegment) -> DVec2 {
    start.midpoint(end)
}

impl StairEnd {
    /// The point `distance` mm from the middle of the end step, away from the stairs.
    pub fn get_point(&self, distance: f64) -> DVec2 {
        get_midpoint(self.edge) + self.outward * distance
    }
}

impl StairFlight {
    fn from_item(item: &Item) -> Self {
        let mut item = item.clone();
        let size = &mut item.size;
        if size.width > size.depth
            && f64::from(size.height) > MAX_GRADIENT * f64::from(size.depth)
            && is_straight(&item)
        {
            (item.size.width, item.size.depth, item.angle) = (item.size.depth, item.size.width, item.angle + 90.0);
        }
        let (sections, local_outline) = (get_sections(&item), compute_local_footprint(&item));
        let post_radius = if is_spiral(&item) { get_post_radius(&item) } else { 0.0 };
        let mut cross_sections: Vec<LineSegment> = Vec::new();
        for section in &sections {
            let count = (section.turn_angle / TURN_SAMPLE_ANGLE).round().max(2.0);
            for index in usize::from(!cross_sections.is_empty())..=count as usize {
                let [inner, outer] = section.get_cross_section(&local_outline, index as f64 / count);
                cross_sections.push([inner.move_towards(outer, post_radius), outer].map(|point| item.to_plan(point)));
            }
        }
        // A footprint that tapers to a point has no tread there.
        if cross_sections.iter().filter(|[inner, outer]| inner != outer).count() >= 2 {
            cross_sections.retain(|[inner, outer]| inner != outer);
        }
        if is_descending(&sections, &local_outline) {
            cross_sections.reverse();
        }
        Self { outline: compute_footprint(&item), cross_sections }
    }

    /// The bottom and the top.
    fn get_ends(&self) -> [StairEnd; 2] {
        let last = self.cross_sections.len() - 1;
        [(0, 1), (last, last - 1)].map(|(index, neighbor)| {
            let edge = self.cross_sections[index];
            let normal = (edge[1] - edge[0]).normalize_or(DVec2::X).perp();
            let away = get_midpoint(edge) - get_midpoint(self.cross_sections[neighbor]);
            StairEnd { edge, outward: normal * normal.dot(away).signum() }
        })
    }

    fn is_adjacent(&self, end: &StairEnd) -> bool {
        let point = end.get_point(0.0);
        iter_edges(&self.outline).any(|edge| find_closest_on_segment(edge, point).distance(point) < JOINT_TOLERANCE)
    }
}

/// Removes from `walls` the parts that lie along `opening`, within `tolerance` mm of it.
fn cut_opening(walls: &mut Vec<LineSegment>, opening: LineSegment, tolerance: f64) {
    let (direction, length) = ((opening[1] - opening[0]).normalize_or_zero(), opening[0].distance(opening[1]));
    let cut_wall = |wall: LineSegment| {
        let [a, b] = wall.map(|point| (point - opening[0]).dot(direction));
        let is_along = wall.iter().all(|point| direction.perp_dot(*point - opening[0]).abs() < tolerance)
            && (a - b).abs() > wall[0].distance(wall[1]) / 2.0;
        if !is_along {
            return vec![wall];
        }
        let get_point = |offset: f64| wall[0].lerp(wall[1], (offset - a) / (b - a));
        let (min, max) = (a.min(b), a.max(b));
        let remainders = [(min, max.min(0.0)), (min.max(length), max)].into_iter();
        remainders
            .filter(|(start, end)| end - start > 1.0)
            .map(|(start, end)| [get_point(start), get_point(end)])
            .collect()
    };
    *walls = walls.drain(..).flat_map(cut_wall).collect();
}

/// Groups the home's flights into staircases. A flight continues one that ends at its own height nearby.
pub(super) fn find_staircases(home: &Home) -> Vec<Staircase<'_>> {
    let items = home.items.iter().filter(|(_, item)| item.kind == Kind::Stairs);
    let mut remaining: Vec<_> = items.map(|(id, item)| (id, item, StairFlight::from_item(item))).collect();
    remaining.sort_by_key(|(_, item, _)| std::cmp::Reverse(item.bottom));
    let mut staircases = Vec::new();
    while let Some((id, item, flight)) = remaining.pop() {
        let (mut top, mut flights) = (item.get_top(), vec![flight]);
        loop {
            let exit = flights[flights.len() - 1].get_ends()[1].get_point(0.0);
            let get_distance = |flight: &StairFlight| flight.get_ends()[0].get_point(0.0).distance(exit);
            let candidates = remaining.iter().enumerate().filter(|(_, (_, next, flight))| {
                next.level == item.level
                    && f64::from((next.bottom - top).abs()) < JOINT_TOLERANCE
                    && get_distance(flight) < MAX_LANDING_LENGTH
            });
            let Some((index, _)) = candidates.min_by_key(|(_, (.., flight))| get_distance(flight) as i64) else {
                break;
            };
            let (_, next, flight) = remaining.remove(index);
            top = next.get_top();
            flights.push(flight);
        }
        staircases.push(Staircase::from_flights(id, item, flights, (top - item.bottom).into()));
    }
    staircases
}

impl<'a> Staircase<'a> {
    fn from_flights(id: &'a Id, item: &'a Item, flights: Vec<StairFlight>, rise: f64) -> Self {
        let ends = [flights[0].get_ends()[0], flights[flights.len() - 1].get_ends()[1]];
        let is_spiral = flights.len() == 1 && is_spiral(item);
        let (mut walls, mut walking_line) = (Vec::new(), Vec::new());
        for (index, flight) in flights.iter().enumerate() {
            let (mut sides, own_ends) = (iter_edges(&flight.outline).collect::<Vec<_>>(), flight.get_ends());
            let mut points: Vec<DVec2> = flight.cross_sections.iter().copied().map(get_midpoint).collect();
            for (side, neighbor) in [flights.get(index.wrapping_sub(1)), flights.get(index + 1)].into_iter().enumerate()
            {
                let (own_end, neighbor_end) = (own_ends[side], neighbor.map(|neighbor| neighbor.get_ends()[1 - side]));
                let is_joined = neighbor.is_some_and(|neighbor| neighbor.is_adjacent(&own_end));
                let end_index = side * (points.len() - 1);
                match neighbor_end.filter(|end| flight.is_adjacent(end) && !is_joined) {
                    // The neighbor leaves from this flight's side, so the end step is a closed corner.
                    Some(end) => {
                        cut_opening(&mut sides, end.edge, JOINT_TOLERANCE);
                        points[end_index] = end.get_point(LANDING_OFFSET);
                    }
                    None => {
                        cut_opening(&mut sides, own_end.edge, 2.0);
                        if neighbor.is_some() && !is_joined {
                            points.insert(end_index + side, own_end.get_point(LANDING_OFFSET));
                        }
                    }
                }
            }
            // The pivot of a turn is a post, even where no side reaches it.
            let post: Vec<DVec2> = flight.cross_sections.iter().map(|[inner, _]| *inner).collect();
            match post[..] {
                _ if is_spiral => sides.extend(iter_edges(&post)),
                [first, .., last] if first.distance(last) < 1.0 => {
                    sides.push([first, first + (own_ends[0].outward + own_ends[1].outward) * 2.0]);
                }
                _ => {}
            }
            walls.extend(sides);
            walking_line.extend(points);
        }
        let cross_sections = flights.iter().flat_map(|flight| flight.cross_sections.iter().copied()).collect();
        let outlines = flights.into_iter().map(|flight| flight.outline).collect();
        Self { id, item, outlines, walls, ends, is_spiral, cross_sections, walking_line, rise }
    }

    /// The segment from the bottom step to the top one, between rooms with these ceiling heights in mm.
    pub fn to_segment(&self, lower_ceiling: f64, upper_ceiling: f64) -> RouteSegment {
        let [flight, turn, ceiling] = ["the stairs", "the turn of the stairs", "the headroom of the stairs"]
            .map(|name| DeliveryBottleneck::from_record(name.into(), self.id, self.item.at.to_vec2()));
        let mut headroom = lower_ceiling.min(upper_ceiling);
        if self.is_spiral {
            headroom = headroom.min(self.rise - SPIRAL_TREAD_THICKNESS);
        }
        // The floor above is cut over the footprint only. A rigid load passes between that edge and the slope of the
        // steps.
        let run: f64 = self.walking_line.windows(2).map(|leg| leg[0].distance(leg[1])).sum();
        let slope_clearance = (lower_ceiling * run / run.hypot(self.rise)).round();
        let create_area = |outline: &Vec<DVec2>| SegmentRegion {
            outline: outline.clone(),
            turn: turn.clone(),
            ceiling: ceiling.clone(),
        };
        let mut segment = RouteSegment {
            level: Some(self.item.level.clone()),
            walls: self.walls.clone(),
            ceiling: CeilingHeightMap::new(headroom, []),
            gates: self.cross_sections.iter().map(|ends| WidthConstraint::new(flight.clone(), *ends)).collect(),
            height_limits: vec![
                HeightLimit::new(ceiling.clone(), headroom),
                HeightLimit { is_rigid_only: true, ..HeightLimit::new(ceiling.clone(), slope_clearance) },
            ],
            areas: self.outlines.iter().map(create_area).collect(),
            waypoints: self.walking_line.clone(),
            is_staircase: true,
            ..RouteSegment::default()
        };
        if self.is_spiral {
            let last = (self.walking_line.len() as f64 * SPIRAL_SEARCH_FRACTION) as usize;
            segment.waypoints.truncate(last + 1);
            segment.goal = vec![
                self.item.at.to_vec2(),
                self.cross_sections[last.saturating_sub(1)][1],
                self.cross_sections[last][1],
            ];
        } else {
            let [bottom, top] = self.ends;
            let (start, end, side) =
                (top.get_point(0.0), top.get_point(2.0 * EXIT_DISTANCE), top.outward.perp() * EXIT_DISTANCE);
            segment.waypoints.push(top.get_point(EXIT_DISTANCE));
            segment.entry_direction = Some(-bottom.outward);
            segment.goal = vec![start - side, start + side, end + side, end - side];
            segment.threshold = Some(top.edge);
        }
        segment
    }
}
