//! Derives room polygons from wall center lines, for formats that store walls. Lengths are centimeters.

use alcove_geometry::primitives::polygon::iter_edges;
use geo::{
    Area, Buffer, MultiPolygon, Polygon, Simplify,
    buffer::{BufferStyle, LineJoin},
};
use glam::DVec2;

use super::rings;
use crate::outline::{OutlineBoundary, OutlineRoom};

/// A smaller space is a gap between walls.
pub const MIN_ROOM_AREA_CM2: f64 = 3000.0;

#[derive(Clone, Copy)]
pub struct WallLine {
    pub ends: [DVec2; 2],
    pub thickness: f64,
}

impl WallLine {
    /// The wall's footprint, extended by `before` and `after` at its two ends.
    pub fn to_polygon(self, [before, after]: [f64; 2]) -> Polygon {
        let [from, to] = self.ends;
        let along = (to - from).normalize_or(DVec2::X);
        let size = DVec2::new(from.distance(to) + before + after, self.thickness);
        rings::to_geo_polygon(&rings::create_rectangle(from.midpoint(to) + along * (after - before) / 2.0, along, size))
    }
}

pub fn create_miter_style(distance: f64) -> BufferStyle<f64> {
    BufferStyle::new(distance).line_join(LineJoin::Miter(0.3))
}

/// Unions `shapes` and closes gaps of up to twice `buffer_distance`.
pub fn merge_polygons(shapes: &[Polygon], buffer_distance: f64) -> MultiPolygon {
    geo::unary_union(shapes)
        .buffer_with_style(create_miter_style(buffer_distance))
        .buffer_with_style(create_miter_style(-buffer_distance))
}

/// Returns the holes of `walls` that are large enough to be rooms.
pub fn find_enclosed_spaces(walls: &MultiPolygon) -> Vec<Polygon> {
    let holes = walls.iter().flat_map(Polygon::interiors).map(|hole| Polygon::new(hole.clone(), Vec::new()));
    holes.filter(|space| space.unsigned_area() > MIN_ROOM_AREA_CM2).collect()
}

/// Applies a 4 cm morphological opening to `floor`, and keeps the parts that are large enough to be rooms.
pub fn remove_slivers(floor: &MultiPolygon) -> Vec<Polygon> {
    let trimmed = floor.buffer_with_style(create_miter_style(-4.0)).buffer_with_style(create_miter_style(4.0));
    trimmed.into_iter().filter(|polygon| polygon.unsigned_area() > MIN_ROOM_AREA_CM2).collect()
}

pub fn create_room(shape: &Polygon, level: usize) -> OutlineRoom {
    let shape = shape.simplify(0.3);
    let holes = shape.interiors().iter().map(rings::from_geo_ring).collect();
    OutlineRoom { polygon: rings::from_geo_ring(shape.exterior()), holes, level, ..OutlineRoom::default() }
}

/// Returns the segments where two rooms touch, and so have no wall between them.
pub fn find_open_boundaries(rooms: &[OutlineRoom]) -> Vec<OutlineBoundary> {
    let mut boundaries = Vec::new();
    for (index, room) in rooms.iter().enumerate() {
        let (ring, bounds) = (rings::to_points(&room.polygon), rings::compute_bounds(&room.polygon));
        for other in rooms[..index]
            .iter()
            .filter(|other| other.level == room.level && bounds.is_near(&rings::compute_bounds(&other.polygon), 3.0))
        {
            let other = rings::to_points(&other.polygon);
            for (face, ends) in iter_edges(&ring).flat_map(|face| iter_edges(&other).map(move |ends| (face, ends))) {
                let shared = ends.map(|end| alcove_geometry::primitives::polygon::find_closest_on_segment(face, end));
                if shared[0].distance(shared[1]) > 20.0
                    && shared.iter().all(|end| rings::measure_distance(ends, *end) < 2.5)
                {
                    boundaries.push(OutlineBoundary { segment: shared.map(Into::into), level: room.level });
                }
            }
        }
    }
    boundaries
}
