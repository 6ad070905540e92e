//! A scene's triangles, flattened for ray queries.

use std::f32::consts::FRAC_1_PI;

use alcove_shapes::{Vertex, materials::get_material_properties, textured::TexturedMaterial};
use glam::{Mat3A, Vec2, Vec3, Vec3A};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::{
    bsdf::PANE_REFLECTANCE,
    bvh::{Bvh, BvhTriangle, Hit},
    material::{MaterialSample, ModelTextures, SurfaceMaterial, is_lit_shade},
    sampler::{hash_u32, sample_cosine_direction, to_unit_interval},
    scene::PhotoScene,
};

/// How far from its surface a ray starts.
const RAY_OFFSET_M: f32 = 3e-4;
/// Bounds the memory of decoded images. Further materials use their vertices' colors.
const MAX_TEXTURED_MATERIALS: usize = 48;

struct Triangle {
    vertices: [u32; 3],
    normal: Vec3,
    material: u32,
    object: u32,
}

/// A point on a surface, with its diffuse lobe.
#[derive(Clone, Copy)]
pub struct SurfacePoint {
    pub position: Vec3A,
    /// The triangle's normal, on the side from which the ray came.
    pub face_normal: Vec3A,
    pub shading_normal: Vec3A,
    pub translucency: f32,
    pub object: u32,
}

impl SurfacePoint {
    /// The diffuse lobe of a white surface times the cosine, which is also the density of `sample_diffuse`.
    #[inline]
    pub fn evaluate_diffuse(&self, direction: Vec3A) -> f32 {
        let cosine = self.shading_normal.dot(direction);
        (cosine * (1.0 - self.translucency)).max(-cosine * self.translucency) * FRAC_1_PI
    }

    #[inline]
    pub fn sample_diffuse(&self, point: Vec2) -> Vec3A {
        let (side, fraction) = if point.x < self.translucency {
            (-1.0, point.x / self.translucency)
        } else {
            (1.0, (point.x - self.translucency) / (1.0 - self.translucency))
        };
        let direction = sample_cosine_direction(self.shading_normal * side, point.with_x(fraction.min(0.999_999)));
        mirror_above_plane(direction, self.face_normal * side)
    }

    /// The origin of a ray that leaves in `direction`.
    #[inline]
    pub fn get_origin(&self, direction: Vec3A) -> Vec3A {
        let is_behind = self.translucency > 0.0 && self.face_normal.dot(direction) < 0.0;
        self.position + self.face_normal * if is_behind { -RAY_OFFSET_M } else { RAY_OFFSET_M }
    }
}

/// A shading normal can send a ray into its own triangle. Mirroring it conserves its energy.
#[inline]
pub fn mirror_above_plane(direction: Vec3A, normal: Vec3A) -> Vec3A {
    direction - normal * (2.0 * normal.dot(direction).min(0.0))
}

pub struct Surfaces {
    vertices: Vec<Vertex>,
    triangles: Vec<Triangle>,
    materials: Vec<SurfaceMaterial>,
    textures: Vec<ModelTextures>,
    opaque: Bvh,
    glass: Bvh,
}

impl Surfaces {
    pub fn from_scene(scene: &PhotoScene) -> Self {
        let (mut vertices, mut triangles, mut finishes) = (Vec::new(), Vec::new(), Vec::new());
        let (mut opaque, mut glass, mut textures) = (Vec::new(), Vec::new(), Vec::new());
        let (mut textured_materials, mut material_indices) = (Vec::<&TexturedMaterial>::new(), FxHashMap::default());
        for (object_index, object) in scene.objects.iter().enumerate() {
            for part in &object.mesh.parts {
                let texture_index = part.material.as_ref().and_then(|material| {
                    let existing = textured_materials.iter().position(|other| *other == material);
                    existing.or_else(|| {
                        (textures.len() < MAX_TEXTURED_MATERIALS).then(|| {
                            textured_materials.push(material);
                            textures.push(ModelTextures::from_material(material));
                            textures.len() - 1
                        })
                    })
                });
                let has_mask = texture_index.is_some_and(|index| textures[index].has_mask);
                let first_vertex = vertices.len() as u32;
                vertices.extend_from_slice(&part.mesh.vertices);
                for indices in part.mesh.indices.as_chunks::<3>().0 {
                    let corners @ [a, b, c] = indices.map(|index| part.mesh.vertices[index as usize].position);
                    let Some(normal) = (b - a).cross(c - a).try_normalize() else { continue };
                    let finish = part.mesh.vertices[indices[0] as usize].finish;
                    let emitter = (object.emission != Vec3A::ZERO).then_some(object_index);
                    let material_index =
                        *material_indices.entry((finish, texture_index, emitter)).or_insert_with(|| {
                            finishes.push((finish, texture_index, object.emission));
                            finishes.len() - 1
                        });
                    let material = get_material_properties(finish.material);
                    // Clear glass is seen only by camera rays, and dims daylight without blocking it.
                    let is_glass = material.transmission >= 1.0;
                    let is_sheet = material.translucency + material.transmission > 0.0
                        && !is_lit_shade(finish, texture_index, object.emission);
                    let needs_filter = !is_glass && (has_mask || is_sheet);
                    let list = if is_glass { &mut glass } else { &mut opaque };
                    list.push(BvhTriangle { corners, id: triangles.len() as u32, needs_filter });
                    triangles.push(Triangle {
                        vertices: indices.map(|index| index + first_vertex),
                        normal,
                        material: material_index as u32,
                        object: object_index as u32,
                    });
                }
            }
        }
        let rotation = Mat3A::from_rotation_y(scene.wall_direction.to_angle());
        // A process's first material of each pattern builds its texture, which overlaps with building the hierarchy.
        let create_material = |(finish, textures, emission)| SurfaceMaterial::new(finish, textures, emission);
        let (materials, opaque) =
            rayon::join(|| finishes.into_par_iter().map(create_material).collect(), || Bvh::new(opaque, rotation));
        Self { vertices, triangles, materials, textures, opaque, glass: Bvh::new(glass, rotation) }
    }

    /// Whether a ray stops at `hit`. A translucent surface is two sheets back to back, of which a ray sees one.
    fn is_hit_accepted(&self, hit: &Hit, direction: Vec3A) -> bool {
        let (triangle, material) = (&self.triangles[hit.triangle as usize], self.get_material(hit));
        if let Some(index) = material.textures {
            return self.textures[index].is_opaque_at(self.interpolate_uv(hit));
        }
        let random = || to_unit_interval(hash_u32(hit.barycentric[0].to_bits() ^ direction.x.to_bits()));
        direction.dot(triangle.normal.into()) < 0.0
            && (material.transmission == 0.0 || random() >= material.transmission)
    }

    /// The nearest surface other than clear glass.
    #[inline]
    pub fn find_hit(&self, origin: Vec3A, direction: Vec3A) -> Option<Hit> {
        self.opaque.intersect_ray::<false>(origin, direction, f32::MAX, &|hit| self.is_hit_accepted(hit, direction))
    }

    #[inline]
    pub fn find_glass(&self, origin: Vec3A, direction: Vec3A, max_distance: f32) -> Option<Hit> {
        self.glass.intersect_ray::<false>(origin, direction, max_distance, &|_| true)
    }

    /// The fraction of the daylight from `direction` that reaches `origin` through glass. Several panes count as one.
    pub fn compute_glass_transmittance(&self, origin: Vec3A, direction: Vec3A) -> f32 {
        let is_glazed = self.glass.intersect_ray::<true>(origin, direction, f32::MAX, &|_| true).is_some();
        if is_glazed { 1.0 - PANE_REFLECTANCE } else { 1.0 }
    }

    #[inline]
    pub fn is_occluded(&self, origin: Vec3A, direction: Vec3A, max_distance: f32) -> bool {
        let filter = |hit: &Hit| self.is_hit_accepted(hit, direction);
        self.opaque.intersect_ray::<true>(origin, direction, max_distance, &filter).is_some()
    }

    #[inline]
    pub fn get_material(&self, hit: &Hit) -> &SurfaceMaterial {
        &self.materials[self.triangles[hit.triangle as usize].material as usize]
    }

    /// The point that a ray hit, shaded with its triangle's normal.
    #[inline]
    pub fn get_flat_point(&self, hit: &Hit, origin: Vec3A, direction: Vec3A) -> SurfacePoint {
        let triangle = &self.triangles[hit.triangle as usize];
        let normal = Vec3A::from(triangle.normal);
        let normal = if normal.dot(direction) > 0.0 { -normal } else { normal };
        SurfacePoint {
            position: origin + direction * hit.distance,
            face_normal: normal,
            shading_normal: normal,
            translucency: self.materials[triangle.material as usize].translucency,
            object: triangle.object,
        }
    }

    #[inline]
    fn get_corners(&self, hit: &Hit) -> [&Vertex; 3] {
        self.triangles[hit.triangle as usize].vertices.map(|index| &self.vertices[index as usize])
    }

    #[inline]
    fn interpolate_uv(&self, hit: &Hit) -> Vec2 {
        let ([a, b, c], [u, v]) = (self.get_corners(hit), hit.barycentric);
        a.uv + (b.uv - a.uv) * u + (c.uv - a.uv) * v
    }

    /// Refines `point` with the interpolated normal and the textures. `footprint_m` is the ray's width there. Also
    /// returns the normal without the texture's relief.
    #[inline]
    pub fn sample_textures(
        &self,
        hit: &Hit,
        point: &mut SurfacePoint,
        direction: Vec3A,
        footprint_m: f32,
    ) -> (MaterialSample, Vec3A) {
        let ([a, b, c], [u, v]) = (self.get_corners(hit), hit.barycentric);
        let edges = [Vec3A::from(b.position - a.position), Vec3A::from(c.position - a.position)];
        // Exact on the triangle, unlike a point along the ray.
        point.position = Vec3A::from(a.position) + edges[0] * u + edges[1] * v;
        let normal =
            Vec3A::from(a.normal * (1.0 - u - v) + b.normal * u + c.normal * v).normalize_or(point.face_normal);
        let smooth_normal = if normal.dot(point.face_normal) < 0.0 { -normal } else { normal };

        let stretched_m = footprint_m / point.face_normal.dot(-direction).max(0.05).sqrt();
        let (uv, is_upright) = (self.interpolate_uv(hit), smooth_normal.y.abs() < 0.5);
        let sample = self.get_material(hit).sample_at(&self.textures, uv, stretched_m, is_upright);
        let (first, second) = (b.uv - a.uv, c.uv - a.uv);
        let along_u = (edges[0] * second.y - edges[1] * first.y).normalize_or_zero();
        let along_v = (edges[1] * first.x - edges[0] * second.x).normalize_or_zero();
        let tilt = (along_u * sample.slope.x + along_v * sample.slope.y) * first.perp_dot(second).signum();
        let bumped = (smooth_normal - tilt).normalize_or(smooth_normal);
        // Turns a normal that faces away from the viewer just enough to face it.
        let excess = bumped.dot(direction) + 0.02;
        point.shading_normal = if excess > 0.0 { (bumped - direction * excess).normalize_or(bumped) } else { bumped };
        (sample, smooth_normal)
    }
}
