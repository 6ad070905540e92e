//! Boxes with beveled or rounded edges. Each stays within its two opposite corners.

use alcove_scene::SurfaceFinish;
use glam::{Affine3A, Vec2, Vec3};

use super::{Mesh, Vertex};

/// The three axes, from a box's longest to its shortest.
fn sort_axes_by_length(half: Vec3) -> [usize; 3] {
    let longest = half.max_position();
    let (a, b) = ((longest + 1) % 3, (longest + 2) % 3);
    if half[a] >= half[b] { [longest, a, b] } else { [longest, b, a] }
}

impl Mesh {
    /// A board or a block with bevelled edges, with the grain along its length. 44 triangles.
    pub fn add_beveled_box(&mut self, from: Vec3, to: Vec3, bevel: f32, finish: SurfaceFinish) {
        let (center, half) = (from.midpoint(to), (to - from).abs() / 2.0);
        let bevel = bevel.min(half.min_element() * 0.8);
        let [long, middle, short] = sort_axes_by_length(half);
        let first = self.next_index();

        // Each corner has a vertex on each of its three faces, so that a bevel shades from one face to the next.
        for corner in 0..8 {
            let sign = Vec3::from_array([1, 2, 4].map(|bit| if corner & bit == 0 { -1.0 } else { 1.0 }));
            for axis in Vec3::AXES {
                let position = center + sign * (half - bevel * (Vec3::ONE - axis));
                let shift = position[short] + center[long] * 0.37;
                let uv = match axis[long] {
                    0.0 => Vec2::new(position[long] + shift, position[middle] + shift),
                    // An end of a broad block, such as the foot of a bed, has its own grain.
                    _ => Vec2::new(position[middle], shift),
                };
                self.vertices.push(Vertex { position, normal: sign * axis, uv, finish });
            }
        }
        let vertex = |corner: u32, axis: u32| first + corner * 3 + axis;
        for corner in 0..8 {
            self.add_triangle([0, 1, 2].map(|axis| vertex(corner, axis)));
            for axis in 0..3 {
                let (a, b) = ((axis + 1) % 3, (axis + 2) % 3);
                if corner & 1 << axis == 0 {
                    let far = corner | 1 << axis;
                    self.add_quad([vertex(corner, a), vertex(far, a), vertex(far, b), vertex(corner, b)]);
                }
                if corner & (1 << a | 1 << b) == 0 {
                    self.add_quad([0, 1 << a, 1 << a | 1 << b, 1 << b].map(|step| vertex(corner | step, axis)));
                }
            }
        }
    }

    /// An upholstered block with well-rounded edges. 108 triangles, or 300 if the radius is large.
    pub fn add_padded_box(&mut self, from: Vec3, to: Vec3, radius: f32, finish: SurfaceFinish) {
        self.add_rounded_box(from.midpoint(to), (to - from).abs() / 2.0, radius, [1; 3], finish);
    }

    /// A cushion whose two broad faces swell by `crown` from their edges to their middle.
    pub fn add_cushion(&mut self, from: Vec3, to: Vec3, radius: f32, crown: f32, finish: SurfaceFinish) {
        let mut half = (to - from).abs() / 2.0;
        let [long, center, short] = sort_axes_by_length(half);
        let crown = crown.min(half[short] * 0.85);
        half[short] -= crown;
        let mut spans = [4; 3];
        spans[short] = 1;

        let mut cushion = Mesh::default();
        cushion.add_rounded_box(Vec3::ZERO, half, radius, spans, finish);
        cushion.deform(&|mut point| {
            let fullness = |axis: usize| 1.0 - (point[axis] / half[axis]).abs().powf(2.4);
            let swell = crown / half[short] * fullness(long) * fullness(center);
            point[short] *= 1.0 + swell;
            point
        });
        self.append(&cushion, Affine3A::from_translation(from.midpoint(to)));
    }

    /// A rounded box whose flat parts are cut into `spans` along each axis, so that it can be deformed.
    pub(crate) fn add_rounded_box(
        &mut self,
        center: Vec3,
        half: Vec3,
        radius: f32,
        spans: [usize; 3],
        finish: SurfaceFinish,
    ) {
        let radius = radius.min(half.min_element()).max(1e-4);
        let core = (half - radius).max(Vec3::ZERO);
        let round: &[f32] = if radius > 0.065 { &[1.0, 0.414] } else { &[1.0] };
        let stations = |axis: usize| -> Vec<f32> {
            let before = round.iter().map(|fraction| -core[axis] - radius * fraction);
            let flat = (0..=spans[axis]).map(|span| core[axis] * (2.0 * span as f32 / spans[axis] as f32 - 1.0));
            before.clone().chain(flat).chain(before.rev().map(|station| -station)).collect()
        };
        for axis in 0..3 {
            let (a, b) = ((axis + 1) % 3, (axis + 2) % 3);
            let (u, v) = if half[a] >= half[b] { (a, b) } else { (b, a) };
            let (columns, rows) = (stations(u), stations(v));
            for side in [-1.0, 1.0] {
                for &row in &rows {
                    for &column in &columns {
                        let mut on_box = Vec3::ZERO;
                        (on_box[axis], on_box[u], on_box[v]) = (side * (core[axis] + radius), column, row);
                        let on_core = on_box.clamp(-core, core);
                        let normal = (on_box - on_core).normalize_or(Vec3::Y);
                        let position = center + on_core + normal * radius;
                        self.vertices.push(Vertex { position, normal, uv: Vec2::new(column, row), finish });
                    }
                }
                self.stitch_grid(columns.len(), rows.len());
            }
        }
    }

    fn add_quad(&mut self, [a, b, c, d]: [u32; 4]) {
        self.add_triangle([a, b, c]);
        self.add_triangle([a, c, d]);
    }
}
