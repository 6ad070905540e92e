//! Turned, swept and free-form surfaces.
//!
//! A profile climbs the outside of a solid, and may then turn inwards and go down into a hollow. It is shaded smoothly,
//! except at a point that is given twice.

use std::f32::consts::{FRAC_PI_2, TAU};

use alcove_scene::SurfaceFinish;
use glam::{Affine3A, Quat, Vec2, Vec3};

use super::{Mesh, Vertex, flat::compute_winding};

/// An outline in (x, z) that touches all four sides of its box when `sides` is a multiple of four.
pub fn create_ellipse(center: Vec2, half: Vec2, sides: usize) -> Vec<Vec2> {
    (0..sides).map(|side| center + half * Vec2::from_angle(TAU * side as f32 / sides as f32)).collect()
}

/// An outline in (x, z), with `steps` edges round each corner.
pub fn create_rounded_rectangle(center: Vec2, half: Vec2, radius: f32, steps: usize) -> Vec<Vec2> {
    let radius = radius.min(half.min_element() * 0.98);
    let mut ring = Vec::new();
    for (quarter, sign) in [(1.0, 1.0), (-1.0, 1.0), (-1.0, -1.0), (1.0, -1.0)].into_iter().enumerate() {
        let pivot = center + (half - radius) * Vec2::from(sign);
        let angle = |step: usize| FRAC_PI_2 * (quarter as f32 + step as f32 / steps as f32);
        ring.extend((0..=steps).map(|step| pivot + Vec2::from_angle(angle(step)) * radius));
    }
    ring
}

/// Tangent at `at`, weighted by edge length, which keeps a face flat beside its bevel.
fn compute_tangent(before: Vec2, at: Vec2, after: Vec2) -> Vec2 {
    (after - before).normalize_or((at - before).normalize_or(Vec2::Y))
}

/// For each profile point: its normal as (outward, up), and its arc length.
fn compute_profile_normals(profile: &[[f32; 2]]) -> Vec<(Vec2, f32)> {
    let point = |index: usize| Vec2::from(profile[index.min(profile.len() - 1)]);
    let mut arc_length = 0.0;
    let measure = |index: usize| {
        let before = point(index.saturating_sub(1));
        arc_length += before.distance(point(index));
        (-compute_tangent(before, point(index), point(index + 1)).perp(), arc_length)
    };
    (0..profile.len()).map(measure).collect()
}

impl Mesh {
    /// Revolves a profile of `[radius, height]` about the vertical axis through `base`. u runs along the profile.
    pub fn add_lathe(&mut self, base: Vec3, profile: &[[f32; 2]], sides: usize, finish: SurfaceFinish) {
        let max_radius = profile.iter().fold(0.0, |max_radius: f32, [radius, _]| max_radius.max(*radius));
        for (&[radius, height], (slope, arc_length)) in profile.iter().zip(compute_profile_normals(profile)) {
            for side in 0..=sides {
                let angle = TAU * side as f32 / sides as f32;
                let out = Vec3::new(angle.cos(), 0.0, angle.sin());
                let (position, normal) = (base + out * radius + Vec3::Y * height, out * slope.x + Vec3::Y * slope.y);
                self.vertices.push(Vertex { position, normal, uv: Vec2::new(arc_length, angle * max_radius), finish });
            }
        }
        self.stitch_grid(sides + 1, profile.len());
    }

    /// A round bar with flat ends, which tapers from one radius to the other.
    pub fn add_rod(&mut self, from: Vec3, to: Vec3, [start, end]: [f32; 2], finish: SurfaceFinish) {
        let Some(direction) = (to - from).try_normalize() else { return };
        let length = from.distance(to);
        let profile = [[0.0, 0.0], [start, 0.0], [start, 0.0], [end, length], [end, length], [0.0, length]];
        let mut rod = Mesh::default();
        rod.add_lathe(Vec3::ZERO, &profile, if start.max(end) > 0.02 { 16 } else { 8 }, finish);
        self.append(&rod, Affine3A::from_rotation_translation(Quat::from_rotation_arc(Vec3::Y, direction), from));
    }

    /// A thin bent tube with open ends.
    pub fn add_tube(&mut self, path: &[Vec3], radius: f32, finish: SurfaceFinish) {
        const SIDE_COUNT: usize = 6;
        let (mut across, mut arc_length) = (Vec3::ZERO, 0.0);
        for (index, &at) in path.iter().enumerate() {
            let (before, after) = (path[index.saturating_sub(1)], path[(index + 1).min(path.len() - 1)]);
            let along = ((at - before).normalize_or_zero() + (after - at).normalize_or_zero()).normalize_or(Vec3::Y);
            across = across.reject_from_normalized(along).normalize_or(along.any_orthonormal_vector());
            arc_length += before.distance(at);
            for side in 0..=SIDE_COUNT {
                let angle = TAU * side as f32 / SIDE_COUNT as f32;
                let normal = across * angle.cos() + along.cross(across) * angle.sin();
                let uv = Vec2::new(arc_length, angle * radius);
                self.vertices.push(Vertex { position: at + normal * radius, normal, uv, finish });
            }
        }
        self.stitch_grid(SIDE_COUNT + 1, path.len());
    }

    /// Sweeps a profile of `[outward offset, height]` around `ring`, given as (x, z). Returns the last offset ring.
    pub fn add_sweep(&mut self, ring: &[Vec2], profile: &[[f32; 2]], finish: SurfaceFinish) -> Vec<Vec2> {
        let (count, outwards) = (ring.len(), -compute_winding(ring).signum());
        if count < 3 {
            return Vec::new();
        }

        // A sharp corner is visited twice, once with the normal of each of its edges.
        let mut stations: Vec<(Vec2, Vec2, Vec2, f32)> = Vec::new();
        let (mut miters, mut perimeter) = (Vec::new(), 0.0);
        for index in 0..=count {
            let [before, at, after] = [index + count - 1, index, index + 1].map(|index| ring[index % count]);
            let [a, b] = [at - before, after - at].map(|edge| edge.normalize_or_zero().perp() * outwards);
            let miter = (a + b) / (1.0 + a.dot(b)).max(0.5);
            perimeter += before.distance(at);
            if a.dot(b) < 0.6 {
                stations.extend([(at, miter, a, perimeter), (at, miter, b, perimeter)]);
            } else {
                stations.push((at, miter, compute_tangent(before, at, after).perp() * outwards, perimeter));
            }
            miters.push(miter);
        }
        for (&[offset, height], (slope, arc_length)) in profile.iter().zip(compute_profile_normals(profile)) {
            for &(at, miter, out, perimeter) in &stations {
                let (at, out) = (at + miter * offset, out * slope.x);
                let (position, normal) = (Vec3::new(at.x, height, at.y), Vec3::new(out.x, slope.y, out.y));
                self.vertices.push(Vertex { position, normal, uv: Vec2::new(perimeter, arc_length), finish });
            }
        }
        self.stitch_grid(stations.len(), profile.len());
        let last = profile.last().map_or(0.0, |[offset, _]| *offset);
        ring.iter().zip(miters).map(|(at, miter)| *at + miter * last).collect()
    }

    /// A sweep closed by a horizontal face at each end of `profile`.
    pub fn add_capped_sweep(&mut self, ring: &[Vec2], profile: &[[f32; 2]], finish: SurfaceFinish) {
        let (Some(&first), Some(&[_, top])) = (profile.first(), profile.last()) else { return };
        let underside = Mesh::default().add_sweep(ring, &[first], finish);
        self.add_horizontal_face(&underside, &[], first[1], false, finish);
        let upper = self.add_sweep(ring, profile, finish);
        self.add_horizontal_face(&upper, &[], top, true, finish);
    }

    /// Extrudes `ring` with a beveled upper edge.
    pub fn add_slab(&mut self, ring: &[Vec2], bottom: f32, top: f32, bevel: f32, finish: SurfaceFinish) {
        let bevel = bevel.min((top - bottom) * 0.45);
        self.add_capped_sweep(ring, &[[0.0, bottom], [0.0, top - bevel], [-bevel, top]], finish);
    }

    /// Tessellates the parametric surface `point` over the unit square. Its front faces ∂u × ∂v.
    pub fn add_surface(
        &mut self,
        [columns, rows]: [usize; 2],
        point: &dyn Fn(f32, f32) -> Vec3,
        finish: SurfaceFinish,
    ) {
        const STEP: f32 = 0.004;
        let arc_length = |steps: usize, line: &dyn Fn(f32) -> Vec3| {
            let mut lengths = vec![0.0];
            for step in 0..steps {
                let [from, to] = [step, step + 1].map(|step| line(step as f32 / steps as f32));
                lengths.push(lengths[step] + from.distance(to));
            }
            lengths
        };
        let (along, across) = (arc_length(columns, &|u| point(u, 0.5)), arc_length(rows, &|v| point(0.5, v)));
        for (row, &across) in across.iter().enumerate() {
            for (column, &along) in along.iter().enumerate() {
                let fraction = Vec2::new(column as f32 / columns as f32, row as f32 / rows as f32);
                let Vec2 { x: u, y: v } = fraction.clamp(Vec2::splat(2.0 * STEP), Vec2::splat(1.0 - 2.0 * STEP));
                let normal = (point(u + STEP, v) - point(u - STEP, v)).cross(point(u, v + STEP) - point(u, v - STEP));
                let (position, normal) = (point(fraction.x, fraction.y), normal.normalize_or(Vec3::Y));
                self.vertices.push(Vertex { position, normal, uv: Vec2::new(along, across), finish });
            }
        }
        self.stitch_grid(columns + 1, rows + 1);
    }

    /// A surface with a back face, such as a leaf or a curtain.
    pub fn add_two_sided_surface(&mut self, grid: [usize; 2], point: &dyn Fn(f32, f32) -> Vec3, finish: SurfaceFinish) {
        let first = self.vertices.len();
        self.add_surface(grid, point, finish);
        for index in first..self.vertices.len() {
            let front = self.vertices[index];
            let position = front.position - front.normal * 0.001;
            self.vertices.push(Vertex { position, normal: -front.normal, ..front });
        }
        self.stitch_grid(grid[0] + 1, grid[1] + 1);
    }
}
