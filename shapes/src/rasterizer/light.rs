//! Soft lighting from many directional lights over the sky and around the sun, each with a shadow map.

use alcove_scene::Material;
use glam::{Affine3A, Mat3A, Vec3A, Vec4, vec3a, vec4};
use rayon::prelude::*;

use super::raster;
use crate::Mesh;

const SKY_LIGHT_COUNT: usize = 22;
const SUN_LIGHT_COUNT: usize = 8;
const SKY: Vec3A = vec3a(0.86, 0.9, 0.98);
const SUN: Vec3A = vec3a(0.58, 0.53, 0.46);
/// Unoccluded ambient term.
const BOUNCE: Vec3A = vec3a(0.3, 0.278, 0.25);
/// Empty border of a shadow map. Out-of-range lookups clamp to it.
const BORDER_SAMPLES: f32 = 3.0;

struct DirectionalLight {
    direction: Vec3A,
    to_map: Affine3A,
    width: usize,
    /// Largest map position that has a sample to its right and below.
    max_position: Vec3A,
    depths: Vec<f32>,
}

pub struct SceneLighting {
    /// Sky lights, then sun lights.
    lights: Vec<DirectionalLight>,
    /// The width of one sample of a shadow map, in metres.
    texel_size: f32,
}

/// Simplified shadow caster: vertices are snapped to a grid, and the resulting degenerate triangles are dropped.
struct ShadowMesh {
    corners: Vec<Vec3A>,
    triangles: Vec<[u32; 3]>,
}

impl ShadowMesh {
    fn from_mesh(mesh: &Mesh, origin: Vec3A, pitch: f32) -> Self {
        // Vertices in one cell are nearly always close in the buffer, so a small direct-mapped cache merges them.
        const CACHE_BITS: u32 = 12;
        let (mut cache, mut corners) = (vec![([i32::MIN; 3], 0); 1 << CACHE_BITS], Vec::new());
        let corner = |vertex: &crate::Vertex| {
            let position = (Vec3A::from(vertex.position) - origin) / pitch + 0.5;
            let cell @ [x, y, z] = [position.x as i32, position.y as i32, position.z as i32];
            let mixed = (x ^ y << 10 ^ z << 20).cast_unsigned().wrapping_mul(0x9e37_79b1);
            let slot = &mut cache[(mixed >> (u32::BITS - CACHE_BITS)) as usize];
            if slot.0 != cell {
                *slot = (cell, corners.len() as u32);
                corners.push(origin + vec3a(x as f32, y as f32, z as f32) * pitch);
            }
            (vertex.finish.material != Material::Glass).then_some(slot.1)
        };
        let moved: Vec<Option<u32>> = mesh.vertices.iter().map(corner).collect();
        let triangle = |[a, b, c]: &[u32; 3]| {
            let (a, b, c) = (moved[*a as usize]?, moved[*b as usize]?, moved[*c as usize]?);
            let [builder, q, r] = [corners[a as usize], corners[b as usize], corners[c as usize]];
            ((q - builder).cross(r - builder).length_squared() > pitch.powi(4) / 4.0).then_some([a, b, c])
        };
        let triangles = mesh.indices.as_chunks().0.iter().filter_map(triangle).collect();
        Self { corners, triangles }
    }
}

impl DirectionalLight {
    fn new(shadow_mesh: &ShadowMesh, direction: Vec3A, texel_size: f32) -> Self {
        let across = Vec3A::Y.cross(direction).normalize_or(Vec3A::X);
        let matrix3 = Mat3A::from_cols(across, across.cross(direction), direction).transpose() / texel_size;
        let mut on_map: Vec<Vec3A> = shadow_mesh.corners.iter().map(|corner| matrix3 * *corner).collect();
        let (low, high) =
            on_map.iter().fold((Vec3A::INFINITY, Vec3A::NEG_INFINITY), |(low, high), at| (low.min(*at), high.max(*at)));
        let (translation, size) = (BORDER_SAMPLES - low, (high - low + 2.0 * BORDER_SAMPLES).ceil());
        on_map.iter_mut().for_each(|at| *at += translation);
        let (width, rows) = (size.x as usize, 0..size.y as usize);
        let mut depths = vec![0.0; width * rows.end];
        for &[a, b, c] in &shadow_mesh.triangles {
            let corners = [on_map[a as usize], on_map[b as usize], on_map[c as usize]];
            raster::rasterize_triangle(corners, width, &rows, |run| run.write_nearest_depth(&mut depths));
        }
        let to_map = Affine3A { matrix3, translation: translation - vec3a(0.5, 0.5, -1.0) };
        Self { direction, to_map, width, max_position: (size - 2.0).with_z(f32::MAX), depths }
    }

    /// Bilinear weights of the four nearest shadow-map samples that do not occlude `point`. Their sum is at most 1.
    #[inline]
    fn sample_visibility(&self, point: Vec3A) -> Vec4 {
        let on_map = self.to_map.transform_point3a(point).max(Vec3A::ZERO).min(self.max_position);
        let (column, row) = (on_map.x as i32, on_map.y as i32);
        let (right, down) = (on_map.x - column as f32, on_map.y - row as f32);
        let near = &self.depths[row as usize * self.width + column as usize..][..self.width + 2];
        let near = vec4(near[0], near[1], near[self.width], near[self.width + 1]);
        let fractions = (vec4(1.0, 0.0, 1.0, 0.0) + vec4(-1.0, 1.0, -1.0, 1.0) * right)
            * (vec4(1.0, 1.0, 0.0, 0.0) + vec4(-1.0, -1.0, 1.0, 1.0) * down);
        Vec4::select(near.cmple(Vec4::splat(on_map.z)), fractions, Vec4::ZERO)
    }
}

/// The `index`th of `count` directions spread evenly over the cone around `axis` that `min_cosine` bounds.
fn sample_cone(axis: Vec3A, min_cosine: f32, index: usize, count: usize) -> Vec3A {
    let along = 1.0 - (1.0 - min_cosine) * (index as f32 + 0.5) / count as f32;
    let ((sin, cos), (u, v)) = ((index as f32 * 2.399_963).sin_cos(), axis.any_orthonormal_pair());
    axis * along + (u * cos + v * sin) * (1.0 - along * along).sqrt()
}

impl SceneLighting {
    /// `side` is the maximum shadow-map resolution.
    pub fn new(mesh: &Mesh, [min, max]: [Vec3A; 2], sun: Vec3A, side: usize) -> Self {
        let texel_size = min.distance(max).max(0.01) / side as f32;
        let shadow_mesh = ShadowMesh::from_mesh(mesh, min, texel_size);
        let light = |index: usize| {
            let direction = match index.checked_sub(SKY_LIGHT_COUNT) {
                None => sample_cone(Vec3A::Y, 0.08, index, SKY_LIGHT_COUNT),
                Some(index) => sample_cone(sun, 0.975, index, SUN_LIGHT_COUNT),
            };
            DirectionalLight::new(&shadow_mesh, direction, texel_size)
        };
        Self { lights: (0..SKY_LIGHT_COUNT + SUN_LIGHT_COUNT).into_par_iter().map(light).collect(), texel_size }
    }

    pub fn compute_irradiance(&self, point: Vec3A, normal: Vec3A) -> Vec3A {
        let lifted = point + normal * self.texel_size * 1.6;
        let sum_lights = |lights: &[DirectionalLight]| {
            let mut sum = Vec4::ZERO;
            for light in lights {
                let facing = light.direction.dot(normal);
                if facing > 0.0 {
                    sum += light.sample_visibility(lifted) * facing;
                }
            }
            sum.element_sum() / lights.len() as f32
        };
        let (sky, sun) = self.lights.split_at(SKY_LIGHT_COUNT);
        BOUNCE * (1.3 - 0.45 * normal.y) + SKY * sum_lights(sky) + SUN * sum_lights(sun)
    }
}
