//! A coarse model of a level as vertical prisms, and what a camera sees of it in every direction.

use alcove_geometry::{
    Plan,
    plan::RoomShape,
    primitives::{
        footprint::compute_footprint,
        polygon::{Bounds, contains_point, find_closest_on_segment, iter_edges},
    },
};
use alcove_scene::{Home, Id, Item, OpeningKind, RoomType, WallKind};
use alcove_shapes::building::{is_drawn_closed, split_wall_into_solids};
use glam::DVec2;

pub const COLUMN_COUNT: usize = 96;
pub const ROW_COUNT: usize = 22;
/// The elevation of the lowest row, and the angle between rows.
const LOWEST_ROW_DEGREES: f64 = -50.0;
const ROW_DEGREES: f64 = 3.75;
/// Prisms farther than this from the room do not affect its pictures.
const SURVEY_MARGIN_MM: f64 = 2500.0;
/// The same for a hall, whose pictures look into other rooms.
const HALL_SURVEY_MARGIN_MM: f64 = 6000.0;
/// Bounds the cost in a very crowded room. The largest items are kept.
const MAX_SURVEYED_ITEMS: usize = 120;
const LEAF_THICKNESS_MM: f64 = 60.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Subject {
    Floor,
    Ceiling,
    Wall,
    DoorLeaf,
    Window,
    /// An index into `Survey::items`.
    Item(usize),
}

struct Prism {
    ring: Vec<DVec2>,
    heights: [f64; 2],
    subject: Subject,
}

#[derive(Clone, Copy)]
pub struct SurveyCell {
    pub subject: Subject,
    /// On the plan, in millimeters.
    pub distance: f64,
    /// The distance at which its column leaves the room.
    pub room_exit: f64,
}

impl SurveyCell {
    pub fn is_in_room(&self) -> bool {
        self.distance <= self.room_exit
    }
}

pub struct Survey<'a> {
    pub room: &'a RoomShape,
    pub purpose: RoomType,
    pub items: Vec<(&'a Id, &'a Item)>,
    prisms: Vec<Prism>,
}

/// The tangent of the elevation of `row`.
pub fn get_row_slope(row: usize) -> f64 {
    (LOWEST_ROW_DEGREES + ROW_DEGREES * row as f64).to_radians().tan()
}

fn build_bar([start, end]: [DVec2; 2]) -> Vec<DVec2> {
    let half = (end - start).normalize_or_zero().perp() * LEAF_THICKNESS_MM / 2.0;
    vec![start - half, end - half, end + half, start + half]
}

impl<'a> Survey<'a> {
    pub fn new(home: &'a Home, plan: &Plan, room: &'a RoomShape) -> Self {
        let purpose = home.rooms.get(&room.id).map(|room| room.purpose).unwrap_or_default();
        let margin = if purpose == RoomType::Hall { HALL_SURVEY_MARGIN_MM } else { SURVEY_MARGIN_MM };
        let is_near = |ring: &[DVec2]| Bounds::from_points(ring.iter().copied()).is_near(&room.bounds(), margin);
        let mut prisms = Vec::new();
        let walls = plan.walls.iter().filter(|wall| wall.level == room.level && wall.kind == WallKind::Solid);
        for solid in walls.filter(|wall| is_near(&wall.line)).flat_map(|wall| split_wall_into_solids(plan, wall)) {
            prisms.push(Prism { ring: solid.ring, heights: [solid.bottom, solid.top], subject: Subject::Wall });
        }
        for opening in plan.openings.iter().filter(|opening| opening.level == room.level && is_near(&opening.ends)) {
            let heights = [opening.sill, opening.top].map(f64::from);
            if opening.kind == OpeningKind::Window {
                prisms.push(Prism { ring: build_bar(opening.ends), heights, subject: Subject::Window });
            }
            for leaf in &opening.leaves {
                let tip = if is_drawn_closed(opening) { leaf.closed } else { leaf.open };
                prisms.push(Prism { ring: build_bar([leaf.hinge, tip]), heights, subject: Subject::DoorLeaf });
            }
        }
        let mut items: Vec<_> =
            home.items.iter().filter(|(_, item)| item.level == room.level && is_near(&[item.at.to_vec2()])).collect();
        items.sort_by_key(|(_, item)| -i64::from(item.size.width) * i64::from(item.size.depth.max(item.size.height)));
        items.truncate(MAX_SURVEYED_ITEMS);
        prisms.extend(items.iter().enumerate().map(|(index, (_, item))| Prism {
            ring: compute_footprint(item),
            heights: [item.bottom, item.get_top()].map(f64::from),
            subject: Subject::Item(index),
        }));
        Self { room, purpose, items, prisms }
    }

    pub fn is_hall(&self) -> bool {
        self.purpose == RoomType::Hall
    }

    /// The distance on the plan from `at` to the nearest prism that overlaps `heights`. It is 0 inside one.
    pub fn measure_clearance(&self, at: DVec2, [bottom, top]: [f64; 2]) -> f64 {
        let measure_distance = |prism: &Prism| {
            let distances = iter_edges(&prism.ring).map(|edge| find_closest_on_segment(edge, at).distance(at));
            if contains_point(&prism.ring, at) { 0.0 } else { distances.fold(f64::INFINITY, f64::min) }
        };
        let overlapping = self.prisms.iter().filter(|prism| prism.heights[0] < top && prism.heights[1] > bottom);
        overlapping.map(measure_distance).fold(f64::INFINITY, f64::min)
    }

    /// What each row sees from `at`, at `height`, in the unit `direction`.
    pub fn cast_column(
        &self,
        at: DVec2,
        height: f64,
        direction: DVec2,
        slopes: &[f64; ROW_COUNT],
    ) -> [SurveyCell; ROW_COUNT] {
        let iter_crossings = |ring| {
            iter_edges(ring).filter_map(move |[start, end]: [DVec2; 2]| {
                let sides = [start, end].map(|point| direction.perp_dot(point - at));
                ((sides[0] < 0.0) != (sides[1] < 0.0))
                    .then(|| (start.lerp(end, sides[0] / (sides[0] - sides[1])) - at).dot(direction))
            })
        };
        let room_exit = iter_crossings(&self.room.outer).fold(0.0, f64::max) + 200.0;
        let mut cells = slopes.map(|slope| {
            let (subject, rise) = if slope < 0.0 {
                (Subject::Floor, -height)
            } else {
                (Subject::Ceiling, f64::from(self.room.ceiling) - height)
            };
            SurveyCell { subject, distance: (rise / slope).max(0.0), room_exit }
        });
        for prism in &self.prisms {
            let extend_range = |[near, far]: [f64; 2], distance: f64| [near.min(distance), far.max(distance)];
            let [near, far] = iter_crossings(&prism.ring).fold([f64::INFINITY, 0.0], extend_range);
            if far <= 0.0 {
                continue;
            }
            for (cell, slope) in cells.iter_mut().zip(slopes) {
                let [first, second] = prism.heights.map(|bound| (bound - height) / slope);
                let entry = near.max(first.min(second)).max(0.0);
                if entry <= far.min(first.max(second)) && entry < cell.distance {
                    (cell.subject, cell.distance) = (prism.subject, entry);
                }
            }
        }
        cells
    }
}
