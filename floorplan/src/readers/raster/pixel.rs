use std::ops::{Add, Sub};

use glam::DVec2;

/// An integer position, offset or size in pixels.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct PixelVector {
    pub x: i32,
    pub y: i32,
}

/// The 4-neighborhood, clockwise from the right.
pub const NEIGHBOR_OFFSETS: [PixelVector; 4] =
    [PixelVector::new(1, 0), PixelVector::new(0, 1), PixelVector::new(-1, 0), PixelVector::new(0, -1)];

impl PixelVector {
    pub const ZERO: Self = Self::new(0, 0);

    pub const fn new(x: i32, y: i32) -> Self {
        Self { x, y }
    }

    pub fn from_point(point: DVec2) -> Self {
        Self::new(point.x.floor() as i32, point.y.floor() as i32)
    }

    /// Rounds `size` up to multiples of 32, as the networks require.
    pub fn from_padded_size(size: DVec2) -> Self {
        Self::from_point((size / 32.0).ceil() * 32.0)
    }

    /// The pixel's top left corner.
    pub fn to_corner(self) -> DVec2 {
        DVec2::new(self.x.into(), self.y.into())
    }

    pub fn to_center(self) -> DVec2 {
        self.to_corner() + 0.5
    }
}

impl Add for PixelVector {
    type Output = Self;

    fn add(self, step: Self) -> Self {
        Self::new(self.x + step.x, self.y + step.y)
    }
}

impl Sub for PixelVector {
    type Output = Self;

    fn sub(self, step: Self) -> Self {
        Self::new(self.x - step.x, self.y - step.y)
    }
}
