//! The shadow that a mesh casts on an otherwise transparent ground plane.

use glam::{Vec2, Vec3A, vec2};
use rayon::prelude::*;

use super::{SAMPLES_PER_AXIS, camera::RasterCamera, light::SceneLighting};

/// Shadow opacity on a grid with `pitch` pixels between points. `rows` is empty if there is no ground.
#[derive(Default)]
pub struct GroundShadow {
    pitch: usize,
    rows: Vec<Vec<f32>>,
}

impl GroundShadow {
    pub fn new(camera: &RasterCamera, lighting: &SceneLighting, height: f32, columns: usize, rows: usize) -> Self {
        let (pitch, open) = ((columns / 200).max(3), lighting.compute_irradiance(Vec3A::Y * 1e4, Vec3A::Y).y);
        let shade = |pixel: Vec2| {
            // Fades to zero near the image border.
            let (ray, fraction) =
                (camera.cast_ray(pixel * SAMPLES_PER_AXIS as f32), pixel / vec2(columns as f32, rows as f32));
            let inside = (fraction.min(1.0 - fraction).min_element() / 0.12).min(1.0);
            if ray.y >= 0.0 || inside <= 0.0 {
                return 0.0;
            }
            let point = camera.eye + ray * (height - camera.eye.y) / ray.y;
            let shade = (1.0 - lighting.compute_irradiance(point, Vec3A::Y).y / open - 0.06).max(0.0);
            shade * (0.3 + 0.55 * shade) * inside * inside * (3.0 - 2.0 * inside)
        };
        let sharp: Vec<Vec<f32>> = (0..rows / pitch + 2)
            .into_par_iter()
            .map(|row| {
                (0..columns / pitch + 2).map(|column| shade(vec2(column as f32, row as f32) * pitch as f32)).collect()
            })
            .collect();
        Self { pitch, rows: blur_grid(&sharp) }
    }

    /// Shadow opacity at each pixel of `row`.
    pub fn interpolate_row(&self, row: usize, columns: usize) -> Vec<f32> {
        let Some([above, below]) = self.rows.get(row / self.pitch.max(1)..).and_then(<[_]>::first_chunk) else {
            return vec![0.0; columns];
        };
        let fraction = |step: usize| step as f32 / self.pitch as f32;
        let down = fraction(row % self.pitch);
        let line: Vec<f32> = above.iter().zip(below).map(|(above, below)| above + (below - above) * down).collect();
        let mut shades = Vec::with_capacity(line.len() * self.pitch);
        for pair in line.windows(2) {
            shades.extend((0..self.pitch).map(|step| pair[0] + (pair[1] - pair[0]) * fraction(step)));
        }
        shades.truncate(columns);
        shades
    }
}

/// Each value averaged with its four neighbours.
fn blur_grid(rows: &[Vec<f32>]) -> Vec<Vec<f32>> {
    let at = |x: usize, y: usize| rows.get(y).and_then(|row| row.get(x)).copied().unwrap_or(0.0);
    let blend = |x: usize, y: usize| {
        (at(x, y) + at(x + 1, y) + at(x.wrapping_sub(1), y) + at(x, y + 1) + at(x, y.wrapping_sub(1))) / 5.0
    };
    rows.iter().enumerate().map(|(y, row)| (0..row.len()).map(|x| blend(x, y)).collect()).collect()
}
