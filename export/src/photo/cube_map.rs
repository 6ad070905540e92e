//! Resamples a panorama to the faces of a cube, which the page's tour shows with CSS transforms.

use std::f32::consts::{FRAC_PI_2, PI, TAU};

use glam::{Quat, Vec3};
use image::{Rgb, RgbImage};

/// Each face is this much wider than 90°, so that faces overlap and show no seam. `photo.css` has the same factor.
const FACE_OVERSIZE: f32 = 1.02;
/// The heading and the elevation of each face, in quarter turns.
const FACE_DIRECTIONS: [[f32; 2]; 6] = [[0.0, 0.0], [1.0, 0.0], [2.0, 0.0], [3.0, 0.0], [0.0, 1.0], [0.0, -1.0]];

/// A column of six square faces: ahead, right, behind, left, up and down.
pub fn convert_to_cube_faces(panorama: &RgbImage) -> RgbImage {
    let (width, height) = panorama.dimensions();
    // A multiple of a JPEG's block size, so that no block spans two faces.
    let side = (width / 3).next_multiple_of(16);
    let rotations = FACE_DIRECTIONS.map(|[heading, elevation]| {
        Quat::from_rotation_y(-heading * FRAC_PI_2) * Quat::from_rotation_x(elevation * FRAC_PI_2)
    });
    RgbImage::from_fn(side, side * 6, |x, y| {
        let [right, down] = [x, y % side].map(|index| ((index as f32 + 0.5) * 2.0 / side as f32 - 1.0) * FACE_OVERSIZE);
        let direction = rotations[(y / side) as usize] * Vec3::new(right, -down, -1.0).normalize();
        let column = (direction.x.atan2(-direction.z) / TAU + 1.5) * width as f32 - 0.5;
        let row = (direction.y.clamp(-1.0, 1.0).acos() / PI * height as f32 - 0.5).max(0.0);
        let get_texel = |x: u32, y: u32| Vec3::from(panorama.get_pixel(x % width, y.min(height - 1)).0.map(f32::from));
        let sample_row = |y: u32| get_texel(column as u32, y).lerp(get_texel(column as u32 + 1, y), column.fract());
        Rgb(sample_row(row as u32)
            .lerp(sample_row(row as u32 + 1), row.fract())
            .to_array()
            .map(|value| (value + 0.5) as u8))
    })
}
