//! Designs as data: a recipe lists parts whose coordinates follow the item's size. It gives the mesh and the plan symbol.
//!
//! A coordinate is a percentage of the item's extent plus millimeters, packed in one integer so that a recipe can add
//! them in a constant: `E - 20` is 20 mm inside the edge, and `p(50) + 5` is 5 mm past halfway. x and z run from `-E`
//! to `E`, and y from 0 to `E`.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::{count_parts, layout::divide_range};

/// One percent. The millimeters of a coordinate stay under half of this.
const PERCENT: i32 = 1 << 13;
/// The edge of the item's bounding box.
pub const E: i32 = 100 * PERCENT;

/// `percent` of the item's extent.
pub const fn p(percent: i32) -> i32 {
    percent * PERCENT
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Solid {
    // Between two opposite corners.
    Board,
    Block,
    Pad,
    Cushion,
    /// The case of a grand piano.
    Wing,
    // Between two end points.
    Rod,
    /// A rod with open ends and few triangles.
    Tube,
    /// A rod that tapers to its first point, which is on the floor.
    Leg,
    /// A curved backrest. The first point is its center, and the second its radii and half height.
    Band,
    // Revolved to fill the box between two opposite corners. These index `LATHE_PROFILES`.
    Cylinder,
    Ball,
    Dome,
    Drum,
    Cone,
    Saucer,
    Pot,
    Tent,
    Coat,
    Bottle,
}

/// Where a part takes its finish from. Those from `Sheets` on index `FIXED_FINISHES`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum FinishRole {
    Main,
    Accent,
    Strong,
    Second,
    Pale,
    Sheets,
    Steel,
    Brass,
    Iron,
    Oak,
    White,
    Black,
    Soot,
    Rattan,
    Bark,
}

#[derive(Clone, Copy, Debug)]
pub struct Part {
    pub solid: Solid,
    pub finish: FinishRole,
    /// Of a rod, or of the edges of a pad, or half the thickness of a band.
    pub radius_mm: u8,
    points: [[i32; 3]; 2],
    /// How far the top is shifted from the bottom, along x and z.
    lean: [i32; 2],
    /// The axes, as bits, in which the part has a mirror image.
    mirror_axes: u8,
    repeat_axis: u8,
    /// 0 if the part is not repeated.
    pitch_mm: u16,
    gap_mm: u16,
}

impl Solid {
    pub const fn at(self, finish: FinishRole, from: [i32; 3], to: [i32; 3]) -> Part {
        Part {
            solid: self,
            finish,
            radius_mm: 0,
            points: [from, to],
            lean: [0; 2],
            mirror_axes: 0,
            repeat_axis: 0,
            pitch_mm: 0,
            gap_mm: 0,
        }
    }

    pub fn is_linear(self) -> bool {
        matches!(self, Self::Rod | Self::Tube | Self::Leg)
    }
}

pub const X: u8 = 0;
pub const Y: u8 = 1;
pub const Z: u8 = 2;

impl Part {
    pub const fn radius(self, radius_mm: u8) -> Self {
        Self { radius_mm, ..self }
    }

    pub const fn lean(self, x: i32, z: i32) -> Self {
        Self { lean: [x, z], ..self }
    }

    pub const fn mirror(self, axis: u8) -> Self {
        Self { mirror_axes: self.mirror_axes | 1 << axis, ..self }
    }

    /// With a copy in each corner.
    pub const fn mirror_xz(self) -> Self {
        self.mirror(X).mirror(Z)
    }

    /// Divided along `axis` into parts about `pitch_mm` apart, with `gap_mm` between them. A rod is instead copied to
    /// the middle of each division.
    pub const fn repeat(self, axis: u8, pitch_mm: u16, gap_mm: u16) -> Self {
        Self { repeat_axis: axis, pitch_mm, gap_mm, ..self }
    }
}

/// One copy of a part, in meters.
#[derive(Clone, Copy)]
pub struct PlacedPart {
    pub part: &'static Part,
    pub from: Vec3,
    pub to: Vec3,
    pub lean: Vec2,
}

fn resolve_point(point: [i32; 3], extent: Vec3) -> Vec3 {
    let percent = point.map(|value| (value + PERCENT / 2).div_euclid(PERCENT));
    let meters = [0, 1, 2].map(|axis| (point[axis] - percent[axis] * PERCENT) as f32 / 1000.0);
    Vec3::from(percent.map(|percent| percent as f32 / 100.0)) * extent + Vec3::from(meters)
}

/// Every copy of every part of `recipe`. `extent` is half the width, the height and half the depth.
pub fn place_parts(recipe: &'static [Part], extent: Vec3) -> Vec<PlacedPart> {
    let mut placed = Vec::new();
    for part in recipe {
        let [from, to] = part.points.map(|point| resolve_point(point, extent));
        let (lean, axis) = (resolve_point([part.lean[0], 0, part.lean[1]], extent), usize::from(part.repeat_axis));
        let is_repeated = part.pitch_mm > 0;
        let count = if is_repeated { count_parts((to - from)[axis] * 1000.0, part.pitch_mm.into()) } else { 1 };
        let gap = (f32::from(part.gap_mm) / 1000.0).min((to - from)[axis].abs() / count as f32 * 0.9);
        for (start, end) in divide_range(from[axis], to[axis] + gap, count) {
            let (mut from, mut to) = (from, to);
            (from[axis], to[axis]) = match is_repeated && part.solid.is_linear() {
                true => (start.midpoint(end), start.midpoint(end)),
                false => (start, end - gap),
            };
            for flips in [0, 1 << X, 1 << Z, 1 << X | 1 << Z].into_iter().filter(|flips| flips & !part.mirror_axes == 0)
            {
                let sign = Vec3::from([X, Y, Z].map(|axis| if flips & 1 << axis == 0 { 1.0 } else { -1.0 }));
                placed.push(PlacedPart { part, from: from * sign, to: to * sign, lean: (lean * sign).xz() });
            }
        }
    }
    placed
}
