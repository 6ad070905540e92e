//! A 2D array of per-pixel values, with connected-component operations on binary masks.

use std::collections::VecDeque;

use alcove_geometry::primitives::polygon::{Bounds, iter_edges};
use glam::DVec2;
use image::{GrayImage, Luma};
use imageproc::{
    distance_transform::Norm,
    morphology::{erode_mut, open_mut},
    region_labelling::{Connectivity, connected_components},
};

use super::pixel::{NEIGHBOR_OFFSETS, PixelVector};
use crate::{outline::OutlinePoint, readers::rings};

#[derive(Clone)]
pub struct PixelGrid<T> {
    pub size: PixelVector,
    pub cells: Vec<T>,
}

impl<T: Copy + Default> PixelGrid<T> {
    pub fn new(size: PixelVector) -> Self {
        Self { size, cells: vec![T::default(); (size.x * size.y) as usize] }
    }

    #[inline]
    fn compute_index(&self, PixelVector { x, y }: PixelVector) -> Option<usize> {
        (x >= 0 && y >= 0 && x < self.size.x && y < self.size.y).then(|| (y * self.size.x + x) as usize)
    }

    /// Returns `T::default()` outside the grid.
    #[inline]
    pub fn get(&self, pixel: PixelVector) -> T {
        self.compute_index(pixel).map_or_else(T::default, |index| self.cells[index])
    }

    pub fn sample(&self, point: DVec2) -> T {
        self.get(PixelVector::from_point(point))
    }

    #[inline]
    pub fn set(&mut self, pixel: PixelVector, value: T) {
        if let Some(index) = self.compute_index(pixel) {
            self.cells[index] = value;
        }
    }

    pub fn map<U>(&self, transform: impl Fn(T) -> U) -> PixelGrid<U> {
        PixelGrid { size: self.size, cells: self.cells.iter().map(|cell| transform(*cell)).collect() }
    }
}

pub fn compute_matching_pixel_fraction(pixels: &[PixelVector], predicate: impl Fn(PixelVector) -> bool) -> f64 {
    pixels.iter().filter(|pixel| predicate(**pixel)).count() as f64 / pixels.len().max(1) as f64
}

/// The bounds of the top left corners of `pixels`.
pub fn compute_pixel_bounds(pixels: &[PixelVector]) -> Bounds {
    Bounds::from_points(pixels.iter().map(|pixel| pixel.to_corner()))
}

impl PixelGrid<bool> {
    /// The smallest mask of `pixels`, and the position of its top left pixel.
    pub fn from_pixels(pixels: &[PixelVector]) -> (Self, PixelVector) {
        let bounds = if pixels.is_empty() { Bounds::from_points([DVec2::ZERO]) } else { compute_pixel_bounds(pixels) };
        // `connected_components` panics on an image of one pixel.
        let size = PixelVector::from_point(bounds.get_size() + 2.0);
        let (mut mask, origin) = (Self::new(size), PixelVector::from_point(bounds.min));
        pixels.iter().for_each(|pixel| mask.set(*pixel - origin, true));
        (mask, origin)
    }

    pub fn split_into_components(pixels: &[PixelVector]) -> Vec<Vec<PixelVector>> {
        let (mask, origin) = Self::from_pixels(pixels);
        let mut components = mask.find_connected_components();
        components.iter_mut().flatten().for_each(|pixel| *pixel = *pixel + origin);
        components
    }

    /// Returns the pixels of each 4-connected component. Components and their pixels are in row-major order.
    pub fn find_connected_components(&self) -> Vec<Vec<PixelVector>> {
        label_components(&self.to_mask_image())
    }

    fn to_mask_image(&self) -> GrayImage {
        let mut image = GrayImage::new(self.size.x as u32, self.size.y as u32);
        image.iter_mut().zip(&self.cells).for_each(|(pixel, is_set)| *pixel = u8::from(*is_set));
        image
    }

    pub fn fill_ring(&mut self, ring: &[OutlinePoint], value: bool) {
        let (bounds, ring) = (rings::compute_bounds(ring), rings::to_points(ring));
        for row in bounds.min.y as i32..=bounds.max.y as i32 {
            let y = f64::from(row) + 0.5;
            let crossed = iter_edges(&ring).filter(|[from, to]| (from.y > y) != (to.y > y));
            let mut columns = Vec::from_iter(
                crossed.map(|[from, to]| from.lerp(to, (y - from.y) / (to.y - from.y)).x.round() as i32),
            );
            columns.sort_unstable();
            for span in columns.chunks_exact(2) {
                (span[0]..span[1]).for_each(|column| self.set(PixelVector::new(column, row), value));
            }
        }
    }

    fn apply_morphology(&self, operation: fn(&mut GrayImage, Norm, u8), radius: f64) -> Self {
        let mut mask = self.to_mask_image();
        operation(&mut mask, Norm::LInf, radius.round() as u8);
        Self { size: self.size, cells: mask.iter().map(|pixel| *pixel > 0).collect() }
    }

    /// Clears every pixel within `radius` pixels of a clear one.
    pub fn erode_mask(&self, radius: f64) -> Self {
        self.apply_morphology(erode_mut, radius)
    }

    /// The morphological opening, which removes every part that is narrower than twice `radius` pixels.
    pub fn remove_thin_parts(self, radius: f64) -> Self {
        self.apply_morphology(open_mut, radius)
    }

    /// Returns the connected components, split wherever they are narrower than twice `radius`.
    pub fn split_at_narrow_points(mut self, radius: i32) -> Vec<Vec<PixelVector>> {
        let mut cores = self.to_mask_image();
        erode_mut(&mut cores, Norm::LInf, radius.clamp(0, 255) as u8);
        let mut components = label_components(&cores);
        let mut queue = VecDeque::new();
        components.iter().flatten().for_each(|pixel| self.set(*pixel, false));
        for (index, component) in components.iter().enumerate() {
            queue.extend(component.iter().map(|pixel| (*pixel, index, 0)));
        }
        while let Some((pixel, index, steps)) = queue.pop_front() {
            for next in NEIGHBOR_OFFSETS.map(|step| pixel + step) {
                if steps < 2 * radius && self.get(next) {
                    self.set(next, false);
                    components[index].push(next);
                    queue.push_back((next, index, steps + 1));
                }
            }
        }
        components
    }
}

fn label_components(mask: &GrayImage) -> Vec<Vec<PixelVector>> {
    let mut components: Vec<Vec<PixelVector>> = Vec::new();
    let labels = connected_components(mask, Connectivity::Four, Luma([0]));
    for (x, y, Luma([label])) in labels.enumerate_pixels().filter(|(_, _, label)| label[0] > 0) {
        let index = *label as usize - 1;
        if index >= components.len() {
            components.resize_with(index + 1, Vec::new);
        }
        components[index].push(PixelVector::new(x as i32, y as i32));
    }
    components
}

/// Returns the pixel corners along the outer boundary of `region`, clockwise on screen.
pub fn trace_contour(region: &[PixelVector]) -> Vec<DVec2> {
    let Some(&start) = region.iter().min_by_key(|pixel| (pixel.y, pixel.x)) else { return Vec::new() };
    let (mask, low) = PixelGrid::from_pixels(region);
    let (mut at, mut heading, mut corners) = (start, 0, Vec::new());
    loop {
        corners.push(at.to_corner());
        at = at + NEIGHBOR_OFFSETS[heading];
        if at == start {
            return corners;
        }
        let is_set_ahead = |side: usize| {
            mask.sample((at - low).to_corner() + (NEIGHBOR_OFFSETS[heading] + NEIGHBOR_OFFSETS[side]).to_corner() / 2.0)
        };
        let (right, left) = ((heading + 1) % 4, (heading + 3) % 4);
        if !is_set_ahead(right) {
            heading = right;
        } else if is_set_ahead(left) {
            heading = left;
        }
    }
}
