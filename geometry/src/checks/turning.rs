//! Rule: each room has a wheelchair turning space.

use alcove_scene::{Id, RoomType};
use glam::DVec2;

use super::{CheckContext, Conflict, ConflictKind, ConflictMark, Severity, TurningClearance};
use crate::{
    labels::format_definite_name,
    layout::Layout,
    plan::RoomShape,
    primitives::{
        convex::{ConvexPolygon, project_points},
        interior::refine_interior_point,
        polygon::iter_edges,
        sorting::CompactSort,
    },
};

/// The largest turning space in a room.
#[derive(Clone, Debug, PartialEq)]
pub struct TurningSpace {
    pub room: Id,
    /// Its diameter or side in mm.
    pub size: f64,
    pub is_sufficient: bool,
    /// A turning space of the required size at that position.
    pub mark: ConflictMark,
}

struct TurningSearch<'a> {
    room: &'a RoomShape,
    obstacles: Vec<&'a ConvexPolygon>,
    /// The direction of the room's longest wall.
    axis: DVec2,
    is_square: bool,
}

impl<'a> TurningSearch<'a> {
    fn new(context: &CheckContext<'a>, room: &'a RoomShape, turning: TurningClearance) -> Self {
        let placed_items =
            context.iter_items().filter(|placed| context.occupies_floor(placed)).flat_map(|placed| &placed.parts);

        let obstacles = context.get_faces().iter().map(|face| &face.segment).chain(placed_items).collect();
        Self { room, obstacles, axis: room.get_main_axis(), is_square: turning.is_square }
    }

    /// The radius, or half the side, of the largest turning space centered on `point` that is clear of `shape`.
    fn measure_shape_clearance(&self, shape: &ConvexPolygon, point: DVec2) -> f64 {
        if !self.is_square {
            return shape.find_closest_point(point).distance(point);
        }
        let normals = iter_edges(&shape.points).filter_map(|[from, to]| (to - from).perp().try_normalize());
        let get_separation = |normal: DVec2| {
            let (from, to) = project_points(&shape.points, normal);
            let reach = normal.dot(self.axis).abs() + normal.perp_dot(self.axis).abs();
            (from - point.dot(normal)).max(point.dot(normal) - to) / reach
        };
        normals.chain([self.axis, self.axis.perp()]).map(get_separation).fold(0.0, f64::max)
    }

    fn measure_clearance(&self, point: DVec2) -> f64 {
        let here = crate::primitives::polygon::Bounds::from_points([point]);
        let min_clearance = self.obstacles.iter().fold(f64::INFINITY, |min_clearance, shape| {
            if shape.bounds.is_near(&here, min_clearance * 1.5) {
                min_clearance.min(self.measure_shape_clearance(shape, point))
            } else {
                min_clearance
            }
        });
        if self.room.contains(point) { min_clearance } else { 0.0 }
    }

    /// The center and size of the largest turning space. Stops early at `required_size`.
    fn find_largest_space(&self, required_size: f64) -> (DVec2, f64) {
        let measure_clearance = |point| self.measure_clearance(point);
        let (center, clearance) = refine_interior_point(
            &self.room.outer,
            self.axis,
            self.room.center,
            required_size / 2.0,
            measure_clearance,
        );
        (center, 2.0 * clearance)
    }

    fn build_mark(&self, center: DVec2, size: f64) -> ConflictMark {
        let corner = |(x, y): (f64, f64)| center + self.axis.rotate(DVec2::new(x, y) * size / 2.0);
        match self.is_square {
            true => ConflictMark::Area([(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0)].map(corner).into()),
            false => ConflictMark::Circle { center, diameter: size },
        }
    }
}

fn iter_checked_rooms<'a>(context: &CheckContext<'a>) -> impl Iterator<Item = (&'a RoomShape, TurningClearance)> {
    let is_used = |room: &&RoomShape| {
        !matches!(
            context.get_purpose(&room.id),
            RoomType::Storage
                | RoomType::Garage
                | RoomType::Laundry
                | RoomType::Dressing
                | RoomType::Shaft
                | RoomType::Stairs
                | RoomType::Balcony
        )
    };
    context.iter_rooms().filter(is_used).filter_map(|room| Some((room, context.profile.turning?)))
}

/// The largest turning space in each room. Empty unless an accessibility profile is set.
pub fn find_turning_spaces(layout: &Layout) -> Vec<TurningSpace> {
    let mut spaces = Vec::new();
    for context in CheckContext::iter_space_contexts(layout) {
        for (room, turning) in iter_checked_rooms(&context) {
            let search = TurningSearch::new(&context, room, turning);
            let (center, size) = search.find_largest_space(f64::INFINITY);
            let (is_enough, mark) = (size >= turning.size - 0.5, search.build_mark(center, turning.size));
            spaces.push(TurningSpace { room: room.id.clone(), size, is_sufficient: is_enough, mark });
        }
    }
    spaces
}

pub(super) fn check_turning_spaces(context: &CheckContext, conflicts: &mut Vec<Conflict>) {
    for (room, turning) in iter_checked_rooms(context) {
        let (search, required_size) = (TurningSearch::new(context, room, turning), turning.size - 0.5);
        let (center, size) = search.find_largest_space(required_size);
        if size >= required_size {
            continue;
        }
        let (name, shape) = (
            format_definite_name(context.layout.get_room_name(&room.id)),
            if turning.is_square { "square" } else { "circle" },
        );
        let (largest, needed) = (context.format_length(size), context.format_length(turning.size));
        let detail = format!("the largest turning {shape} in {name} is {largest}; a wheelchair needs {needed}.");
        let mut conflict =
            Conflict::from_subject(&room.id, Some(room.id.clone()), ConflictKind::Turning, Severity::Warning, &detail);
        conflict.items.clear();
        if TurningSearch::new(&context.without_furniture(), room, turning).find_largest_space(required_size).1
            >= required_size
        {
            let measure_item_clearance = |placed: &crate::PlacedItem| {
                placed.parts.iter().map(|part| search.measure_shape_clearance(part, center)).fold(f64::MAX, f64::min)
            };
            let mut furniture: Vec<_> = context
                .iter_items()
                .filter(|placed| context.occupies_floor(placed) && !placed.item.kind.is_fixture())
                .collect();
            furniture.sort_compact_by_key(|placed| measure_item_clearance(placed).round() as i64);
            let obstructing = furniture
                .iter()
                .enumerate()
                .filter(|(rank, placed)| *rank == 0 || measure_item_clearance(placed) < turning.size / 2.0);
            conflict = obstructing.take(3).fold(conflict, |conflict, (_, placed)| conflict.with_item(placed));
        }
        conflicts.push(conflict.with_shortfall(turning.size - size).with_mark(search.build_mark(center, turning.size)));
    }
}
