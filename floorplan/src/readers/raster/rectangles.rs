//! Rectangles that are fitted to pixels in the frame of a room face.

use alcove_geometry::primitives::polygon::{Bounds, contains_point, iter_edges};
use geo::{Contains, Intersects};
use glam::DVec2;

use super::{grid::PixelGrid, pixel::PixelVector};
use crate::{
    outline::{OutlinePoint, OutlineRoom},
    readers::rings,
};

/// What `shrink_to_fit` may trim from each side. The first keeps rounding from crossing a wall.
const TRIM_STEPS_PX: [f64; 4] = [0.02, 1.0, 3.0, 6.0];

/// `bounds` is in a frame whose x axis is `along`.
#[derive(Clone, Copy)]
pub struct OrientedRectangle {
    pub along: DVec2,
    pub bounds: Bounds,
}

fn to_local(along: DVec2, point: DVec2) -> DVec2 {
    DVec2::new(point.dot(along), point.dot(along.perp()))
}

impl OrientedRectangle {
    /// Ignores the outermost 1% of `pixels` on each side.
    pub fn from_pixels(pixels: &[PixelVector], along: DVec2) -> Self {
        let get_corner = |fraction| {
            let offsets = |axis: DVec2| pixels.iter().map(move |pixel| pixel.to_center().dot(axis));
            DVec2::from(
                [along, along.perp()].map(|axis| rings::compute_quantile(offsets(axis), fraction).unwrap_or_default()),
            )
        };
        Self { along, bounds: Bounds { min: get_corner(0.01) - 0.5, max: get_corner(0.99) + 0.5 } }
    }

    /// The largest rectangle within `pixels` whose sides are both at least `min_side`.
    pub fn find_largest(pixels: &[PixelVector], along: DVec2, min_side: f64) -> Option<Self> {
        let (mask, origin) = PixelGrid::from_pixels(pixels);
        let extent = Self::from_pixels(pixels, along).bounds;
        let size = PixelVector::from_point(extent.get_size().ceil());
        let (mut heights, mut best, mut best_area) = (vec![0; size.x as usize], None, 0.0);
        for row in 0..size.y {
            for (column, height) in heights.iter_mut().enumerate() {
                let point = along.rotate(extent.min + PixelVector::new(column as i32, row).to_center());
                *height = if mask.sample(point - origin.to_corner()) { *height + 1 } else { 0 };
            }
            for (column, height) in heights.iter().enumerate().filter(|(_, height)| f64::from(**height) >= min_side) {
                let left = heights[..column].iter().rposition(|other| other < height).map_or(0, |index| index + 1);
                let width = heights[left..].iter().take_while(|other| *other >= height).count() as f64;
                if width >= min_side && width * f64::from(*height) > best_area {
                    let min = extent.min + DVec2::new(left as f64, f64::from(row + 1 - height));
                    let bounds = Bounds { min, max: min + DVec2::new(width, f64::from(*height)) };
                    (best, best_area) = (Some(Self { along, bounds }), width * f64::from(*height));
                }
            }
        }
        best
    }

    /// As `find_largest`, within `ring`.
    pub fn find_largest_in_ring(ring: &[OutlinePoint], along: DVec2, min_side: f64) -> Option<Self> {
        let (bounds, ring) = (rings::compute_bounds(ring), rings::to_points(ring));
        let [low, high] = [bounds.min, bounds.max].map(PixelVector::from_point);
        let pixels = (low.y..=high.y).flat_map(|y| (low.x..=high.x).map(move |x| PixelVector::new(x, y)));
        Self::find_largest(
            &Vec::from_iter(pixels.filter(|pixel| contains_point(&ring, pixel.to_center()))),
            along,
            min_side,
        )
    }

    pub fn get_center(self) -> DVec2 {
        self.along.rotate(self.bounds.get_center())
    }

    pub fn is_near(self, point: DVec2, margin: f64) -> bool {
        self.bounds.is_near(&Bounds::from_points([to_local(self.along, point)]), margin)
    }

    /// The smallest rectangle in this one's frame that contains both.
    pub fn compute_union(self, other: Self) -> Self {
        let corners = [self, other].into_iter().flat_map(Self::to_ring);
        Self { bounds: Bounds::from_points(corners.map(|corner| to_local(self.along, corner.into()))), ..self }
    }

    pub fn to_ring(self) -> Vec<OutlinePoint> {
        rings::create_rectangle(self.get_center(), self.along, self.bounds.get_size())
    }

    /// Moves each side onto a face of `room` that it backs on to within `max_distance`.
    pub fn snap_to_faces(mut self, room: &OutlineRoom, max_distance: f64) -> Self {
        let ring: Vec<DVec2> = room.polygon.iter().map(|point| to_local(self.along, (*point).into())).collect();
        let original = self.bounds;
        for face in iter_edges(&ring) {
            let (inward, extent) = ((face[1] - face[0]).normalize_or_zero().perp(), Bounds::from_points(face));
            let axis = usize::from(inward.y.abs() > inward.x.abs());
            let overlap = (extent.max.min(original.max) - extent.min.max(original.min))[1 - axis];
            let side = if inward[axis] > 0.0 { &mut self.bounds.min } else { &mut self.bounds.max };
            if inward[axis].abs() > 0.999
                && overlap > original.get_size()[1 - axis] * 0.4
                && (side[axis] - face[0][axis]).abs() < max_distance
            {
                side[axis] = extent.get_center()[axis];
            }
        }
        self
    }

    /// Translates the rectangle onto the nearest parallel face of `room`, if that is within `max_distance`.
    pub fn move_to_nearest_face(mut self, room: &OutlineRoom, max_distance: f64) -> Option<Self> {
        // A side that lies exactly on a face must have a nonzero shift, or a further face would be chosen.
        self.bounds = Bounds { min: self.bounds.min + TRIM_STEPS_PX[0], max: self.bounds.max - TRIM_STEPS_PX[0] };
        let snapped = self.snap_to_faces(room, max_distance).bounds;
        let shifts = [snapped.min - self.bounds.min, snapped.max - self.bounds.max];
        let shifts = shifts.into_iter().flat_map(|shift| DVec2::AXES.map(|axis| shift * axis));
        let shift = rings::find_max_by_score(shifts.filter(|shift| *shift != DVec2::ZERO), |shift| -shift.length())?;
        Some(Self { bounds: Bounds { min: self.bounds.min + shift, max: self.bounds.max + shift }, ..self })
    }

    /// Trims the least that leaves the rectangle inside `room` and clear of `obstacles`.
    pub fn shrink_to_fit(self, room: &OutlineRoom, obstacles: &[geo::Polygon]) -> Option<Self> {
        let (floor, size) = (rings::to_geo_polygon(&room.polygon), self.bounds.get_size());
        let mut trims: Vec<[DVec2; 2]> = (0..256)
            .map(|code| [0, 4].map(|shift| DVec2::from([0, 2].map(|axis| TRIM_STEPS_PX[(code >> (shift + axis)) & 3]))))
            .filter(|[low, high]| (*low + *high).cmplt(size / 2.0).all())
            .collect();
        trims.sort_by_key(|[low, high]| -(size - *low - *high).element_product() as i64);
        let trim = |[low, high]: [DVec2; 2]| Self {
            bounds: Bounds { min: self.bounds.min + low, max: self.bounds.max - high },
            ..self
        };
        trims.into_iter().map(trim).find(|rectangle| {
            let shape = rings::to_geo_polygon(&rectangle.to_ring());
            !obstacles.iter().any(|other| other.intersects(&shape)) && floor.contains(&shape)
        })
    }
}
