//! Scanline triangle rasterization. A projected point is (column, row, depth), where depth is positive and larger is
//! nearer.

use std::ops::Range;

use glam::Vec3A;

/// The samples that a triangle covers in one row.
pub struct ScanlineSpan {
    /// Row-major indices, relative to the first requested row.
    pub samples: Range<usize>,
    first: f32,
    step: f32,
    max_depth: f32,
}

impl ScanlineSpan {
    /// Depth at sample `index`, clamped to the nearest vertex because a sliver's gradient is ill-conditioned.
    pub fn interpolate_depth(&self, index: usize) -> f32 {
        let depth = self.first + self.step * index as i32 as f32;
        if depth < self.max_depth { depth } else { self.max_depth }
    }

    /// Stores the nearer depth at each sample of `grid`.
    pub fn write_nearest_depth(&self, grid: &mut [f32]) {
        for (index, kept) in grid[self.samples.clone()].iter_mut().enumerate() {
            let depth = self.interpolate_depth(index);
            *kept = if depth > *kept { depth } else { *kept };
        }
    }
}

/// First sample whose center is past `edge`, clamped to `within`.
fn find_first_sample(edge: f32, within: &Range<usize>) -> usize {
    ((edge + 0.5) as i32).max(within.start as i32).min(within.end as i32) as usize
}

/// Rows in which the triangle may cover a sample. Empty for a back face: front faces wind counterclockwise with y down.
#[inline]
pub fn find_covered_rows([a, b, c]: [Vec3A; 3], width: usize, rows: &Range<usize>) -> Range<usize> {
    if (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x) > -1e-6 {
        return 0..0;
    }
    let (low, high) = (a.min(b).min(c), a.max(b).max(c));
    let is_between_columns = find_first_sample(low.x, &(0..width)) == find_first_sample(high.x, &(0..width));
    if is_between_columns { 0..0 } else { find_first_sample(low.y, rows)..find_first_sample(high.y, rows) }
}

#[inline]
pub fn rasterize_triangle(corners: [Vec3A; 3], width: usize, rows: &Range<usize>, mut fill: impl FnMut(ScanlineSpan)) {
    let covered = find_covered_rows(corners, width, rows);
    if covered.is_empty() {
        return;
    }
    let [a, b, c] = corners;
    let normal = (b - a).cross(c - a);
    let (slope, max_depth) = (normal / -normal.z, a.max(b).max(c).z);
    let in_order = |one: Vec3A, two: Vec3A| if one.y > two.y { (two, one) } else { (one, two) };
    let (a, b) = in_order(a, b);
    let (b, bottom) = in_order(b, c);
    let (top, center) = in_order(a, b);
    let [long, upper, lower] = [bottom - top, center - top, bottom - center];
    let slopes = Vec3A::new(long.x, upper.x, lower.x) / Vec3A::new(long.y, upper.y, lower.y).max(Vec3A::splat(1e-9));
    for row in covered {
        let y = row as i32 as f32 + 0.5;
        let (long, upper) = (top.x + slopes.x * (y - top.y), top.x + slopes.y * (y - top.y));
        let short = if y <= center.y { upper } else { center.x + slopes.z * (y - center.y) };
        let [one, two] = [find_first_sample(long, &(0..width)), find_first_sample(short, &(0..width))];
        let (from, to, start) = (one.min(two), one.max(two), (row - rows.start) * width);
        let first = top.z + slope.x * (from as i32 as f32 + 0.5 - top.x) + slope.y * (y - top.y);
        fill(ScanlineSpan { samples: start + from..start + to, first, step: slope.x, max_depth });
    }
}
