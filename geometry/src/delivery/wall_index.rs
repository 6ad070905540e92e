//! Finds the walls near a box in constant time. The search asks this several times for each node.

use glam::DVec2;

use super::segment::{LineSegment, segments_intersect};
use crate::primitives::polygon::Bounds;

/// The number of slabs into which each axis is divided.
const SLAB_COUNT: usize = 64;

/// Bit sets of the walls of one block, by axis and slab. A wall is near a box if it is in all four of the box's sets.
struct WallBlock {
    starts_up_to: [[u64; SLAB_COUNT]; 2],
    ends_from: [[u64; SLAB_COUNT]; 2],
}

pub(super) struct WallIndex {
    walls: Vec<LineSegment>,
    origin: DVec2,
    slabs_per_mm: DVec2,
    /// One for each 64 walls.
    blocks: Vec<WallBlock>,
}

pub(super) fn get_line_bounds([start, end]: LineSegment) -> Bounds {
    Bounds { min: start.min(end), max: start.max(end) }
}

/// Without short-circuiting, since a branch on each comparison is unpredictable.
pub(super) fn has_overlapping_bounds(a: &Bounds, b: &Bounds) -> bool {
    (a.min.x <= b.max.x) & (b.min.x <= a.max.x) & (a.min.y <= b.max.y) & (b.min.y <= a.max.y)
}

impl WallIndex {
    pub fn new(walls: Vec<LineSegment>) -> Self {
        let bounds = Bounds::from_points(walls.iter().flatten().copied());
        let slabs_per_mm = SLAB_COUNT as f64 / bounds.get_size().max(DVec2::ONE);
        let mut index = Self { walls, origin: bounds.min, slabs_per_mm, blocks: Vec::new() };
        index.blocks = index.walls.chunks(u64::BITS as usize).map(|walls| index.build_block(walls)).collect();
        index
    }

    fn build_block(&self, walls: &[LineSegment]) -> WallBlock {
        let mut block = WallBlock { starts_up_to: [[0; SLAB_COUNT]; 2], ends_from: [[0; SLAB_COUNT]; 2] };
        for axis in 0..2 {
            let (starts, ends) = (&mut block.starts_up_to[axis], &mut block.ends_from[axis]);
            for (bit, bounds) in walls.iter().copied().map(get_line_bounds).enumerate() {
                starts[self.get_slabs(bounds.min)[axis]] |= 1 << bit;
                ends[self.get_slabs(bounds.max)[axis]] |= 1 << bit;
            }
            for slab in 1..SLAB_COUNT {
                starts[slab] |= starts[slab - 1];
                ends[SLAB_COUNT - 1 - slab] |= ends[SLAB_COUNT - slab];
            }
        }
        block
    }

    fn get_slabs(&self, point: DVec2) -> [usize; 2] {
        ((point - self.origin) * self.slabs_per_mm).to_array().map(|slab| (slab as u32 as usize).min(SLAB_COUNT - 1))
    }

    /// Calls `visit` with each wall whose bounds overlap `bounds`, in order.
    pub fn visit_walls_near(&self, bounds: &Bounds, mut visit: impl FnMut(LineSegment)) {
        let ([min_x, min_y], [max_x, max_y]) = (self.get_slabs(bounds.min), self.get_slabs(bounds.max));
        for (WallBlock { starts_up_to, ends_from }, walls) in
            self.blocks.iter().zip(self.walls.chunks(u64::BITS as usize))
        {
            let mut candidates =
                starts_up_to[0][max_x] & starts_up_to[1][max_y] & ends_from[0][min_x] & ends_from[1][min_y];
            while candidates != 0 {
                let wall = walls[candidates.trailing_zeros() as usize];
                if has_overlapping_bounds(&get_line_bounds(wall), bounds) {
                    visit(wall);
                }
                candidates &= candidates - 1;
            }
        }
    }

    /// Whether `line` crosses any wall.
    pub fn has_crossing(&self, line: LineSegment) -> bool {
        let mut is_crossed = false;
        self.visit_walls_near(&get_line_bounds(line), |wall| is_crossed |= segments_intersect(line, wall));
        is_crossed
    }
}
