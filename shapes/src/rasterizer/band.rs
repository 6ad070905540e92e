//! Renders an image in bands of rows, each small enough for the CPU cache.

use std::ops::Range;

use alcove_scene::Material;
use glam::{Mat3A, Vec2, Vec3A, Vec4, vec2, vec3a, vec4};

use super::{
    SAMPLES_PER_AXIS, ViewAngle, camera::RasterCamera, ground::GroundShadow, light::SceneLighting, raster,
    surface::SurfaceShader,
};
use crate::Mesh;

/// Pixels between light probes. Pixels on a smooth surface interpolate the surrounding probes.
const PROBE_PITCH: usize = 3;
const BAND_ROWS: usize = 6 * PROBE_PITCH;
/// A band has a row of samples beyond its end, for its last row of probes.
const BAND_SAMPLES: usize = BAND_ROWS * SAMPLES_PER_AXIS + 1;
const NO_TRIANGLE: u32 = u32::MAX;
/// Premultiplied colors.
const SHADOW: Vec4 = vec4(0.16, 0.12, 0.08, 1.0);
const GLASS: Vec4 = vec4(0.78, 0.87, 0.89, 1.0);
const GLASS_OPACITY: f32 = 0.22;

/// Projected mesh and lighting, shared by all bands.
pub struct RasterScene<'a> {
    mesh: &'a Mesh,
    columns: usize,
    rows: usize,
    projected: Vec<Vec3A>,
    /// Indices of the triangles that overlap each band.
    triangles: Vec<Vec<u32>>,
    lighting: SceneLighting,
    ground: GroundShadow,
    to_eye: Vec3A,
    /// Half vector between the sun and the eye, for specular highlights.
    half_vector: Vec3A,
    /// In metres.
    pixel_width: f32,
}

/// Nearest triangle and its inverse depth at each sample of a band.
struct VisibilityBuffer {
    width: usize,
    triangle: Vec<u32>,
    inverse_depth: Vec<f32>,
    /// Inverse depth of glass. Empty if the band has none.
    glass: Vec<f32>,
}

/// Irradiance at a surface point. The default has a zero normal, so it matches no surface.
#[derive(Clone, Copy, Default)]
struct LightProbe {
    point: Vec3A,
    normal: Vec3A,
    light: Vec3A,
}

/// Per-triangle matrices for interpolating vertex attributes.
struct TriangleInterpolator {
    triangle: u32,
    origin: Vec2,
    /// Maps (dx, dy, 1) relative to `origin` to unnormalized barycentric coordinates.
    to_barycentric: Mat3A,
    positions: Mat3A,
    normals: Mat3A,
    uvs: Mat3A,
    surface: SurfaceShader,
}

impl<'a> RasterScene<'a> {
    pub fn new(mesh: &'a Mesh, view: ViewAngle, columns: usize, rows: usize) -> Self {
        let (bounds, samples) =
            (mesh.compute_bounds().map(Vec3A::from), vec2(columns as f32, rows as f32) * SAMPLES_PER_AXIS as f32);
        let (camera, projected) = RasterCamera::frame_mesh(mesh, bounds, view, samples);
        let mut triangles = vec![Vec::new(); rows.div_ceil(BAND_ROWS)];
        for (triangle, &[a, b, c]) in (0..).zip(mesh.indices.as_chunks().0) {
            let corners = [projected[a as usize], projected[b as usize], projected[c as usize]];
            let reached = raster::find_covered_rows(corners, columns * SAMPLES_PER_AXIS, &(0..rows * SAMPLES_PER_AXIS));
            if !reached.is_empty() {
                let [first, last] =
                    [reached.start.max(1), reached.end].map(|row| (row - 1) / (BAND_ROWS * SAMPLES_PER_AXIS));
                triangles[first..=last].iter_mut().for_each(|band| band.push(triangle));
            }
        }
        let sun = Vec3A::from(
            ViewAngle { yaw_degrees: view.yaw_degrees - 48.0, pitch_degrees: 47.0, ..view }.compute_direction_to_eye(),
        );
        let lighting = SceneLighting::new(mesh, bounds, sun, (columns.max(rows) * 4 / 5).clamp(160, 560));
        let ground = view.has_ground_shadow.then(|| GroundShadow::new(&camera, &lighting, bounds[0].y, columns, rows));
        let (ground, to_eye) = (ground.unwrap_or_default(), Vec3A::from(view.compute_direction_to_eye()));
        let pixel_width = camera.compute_sample_width(bounds[0].midpoint(bounds[1])) * SAMPLES_PER_AXIS as f32;
        let half_vector = (sun + to_eye).normalize();
        Self { mesh, columns, rows, projected, triangles, lighting, ground, to_eye, half_vector, pixel_width }
    }

    pub fn band_count(&self) -> usize {
        self.triangles.len()
    }

    pub fn render_band(&self, band: usize) -> Vec<u8> {
        let top = band * BAND_ROWS;
        let visibility = self.rasterize_band(band, top * SAMPLES_PER_AXIS..top * SAMPLES_PER_AXIS + BAND_SAMPLES);
        let mut shader =
            BandShader { scene: self, visibility: &visibility, top, interpolator: None, probes: Vec::new() };
        shader.place_probes();
        let mut pixels = Vec::with_capacity(self.columns * BAND_ROWS);
        for row in 0..BAND_ROWS.min(self.rows - top) {
            let shades = self.ground.interpolate_row(top + row, self.columns);
            pixels.extend(shades.into_iter().enumerate().map(|(column, shade)| shader.shade_pixel(column, row, shade)));
        }
        pixels.into_flattened()
    }

    fn get_vertex_indices(&self, triangle: u32) -> [usize; 3] {
        let [a, b, c] = self.mesh.indices.as_chunks().0[triangle as usize];
        [a as usize, b as usize, c as usize]
    }

    fn rasterize_band(&self, band: usize, rows: Range<usize>) -> VisibilityBuffer {
        let (width, count) = (self.columns * SAMPLES_PER_AXIS, self.columns * SAMPLES_PER_AXIS * BAND_SAMPLES);
        let mut visibility = VisibilityBuffer {
            width,
            triangle: vec![NO_TRIANGLE; count],
            inverse_depth: vec![0.0; count],
            glass: Vec::new(),
        };
        for &triangle in &self.triangles[band] {
            let [a, b, c] = self.get_vertex_indices(triangle);
            let corners = [self.projected[a], self.projected[b], self.projected[c]];
            if self.mesh.vertices[a].finish.material == Material::Glass {
                visibility.glass.resize(count, 0.0);
                raster::rasterize_triangle(corners, width, &rows, |run| run.write_nearest_depth(&mut visibility.glass));
                continue;
            }
            raster::rasterize_triangle(corners, width, &rows, |run| {
                let kept = visibility.inverse_depth[run.samples.clone()]
                    .iter_mut()
                    .zip(&mut visibility.triangle[run.samples.clone()]);
                for (index, (nearest, shown)) in kept.enumerate() {
                    let inverse_depth = run.interpolate_depth(index);
                    (*nearest, *shown) =
                        if inverse_depth > *nearest { (inverse_depth, triangle) } else { (*nearest, *shown) };
                }
            });
        }
        visibility
    }

    fn create_interpolator(&self, triangle: u32) -> TriangleInterpolator {
        let corners = self.get_vertex_indices(triangle);
        let [a, b, c] = [self.projected[corners[0]], self.projected[corners[1]], self.projected[corners[2]]];
        let (ab, ac, inverse_depth) = (b - a, c - a, vec3a(a.z, b.z, c.z));
        let scale = inverse_depth / (ab.x * ac.y - ab.y * ac.x);
        let (right, down) = (vec3a(ab.y - ac.y, ac.y, -ab.y) * scale, vec3a(ac.x - ab.x, -ac.x, ab.x) * scale);
        let [builder, q, r] = corners.map(|corner| &self.mesh.vertices[corner]);
        TriangleInterpolator {
            triangle,
            origin: a.truncate(),
            to_barycentric: Mat3A::from_cols(right, down, Vec3A::X * inverse_depth),
            positions: Mat3A::from_cols(builder.position.into(), q.position.into(), r.position.into()),
            normals: Mat3A::from_cols(builder.normal.into(), q.normal.into(), r.normal.into()),
            uvs: Mat3A::from_cols((builder.uv, 0.0).into(), (q.uv, 0.0).into(), (r.uv, 0.0).into()),
            surface: SurfaceShader::from_finish(builder.finish),
        }
    }
}

impl TriangleInterpolator {
    #[inline]
    fn compute_barycentrics(&self, sample: Vec2) -> Vec3A {
        let barycentrics = (self.to_barycentric * Vec3A::from((sample - self.origin, 1.0))).max(Vec3A::splat(1e-9));
        barycentrics / barycentrics.element_sum()
    }

    /// The caller sets `light`.
    #[inline]
    fn create_probe(&self, barycentrics: Vec3A) -> LightProbe {
        let normal = (self.normals * barycentrics).normalize_or(Vec3A::Y);
        LightProbe { point: self.positions * barycentrics, normal, light: Vec3A::ZERO }
    }
}

struct BandShader<'a> {
    scene: &'a RasterScene<'a>,
    visibility: &'a VisibilityBuffer,
    /// The band's first row of pixels.
    top: usize,
    /// The last shaded triangle, which the next sample probably shares.
    interpolator: Option<TriangleInterpolator>,
    probes: Vec<Vec<LightProbe>>,
}

impl BandShader<'_> {
    #[inline]
    fn get_cached_interpolator<'f>(
        scene: &RasterScene,
        interpolator: &'f mut Option<TriangleInterpolator>,
        triangle: u32,
    ) -> &'f TriangleInterpolator {
        if interpolator.as_ref().is_some_and(|interpolator| interpolator.triangle != triangle) {
            *interpolator = None;
        }
        interpolator.get_or_insert_with(|| scene.create_interpolator(triangle))
    }

    /// The middle of a pixel's first sample.
    fn locate_first_sample(&self, column: usize, row: usize) -> Vec2 {
        vec2(column as i32 as f32, (self.top + row) as i32 as f32) * SAMPLES_PER_AXIS as f32 + 0.5
    }

    fn place_probes(&mut self) {
        for row in (0..=BAND_ROWS).step_by(PROBE_PITCH) {
            let mut probes = vec![LightProbe::default(); self.scene.columns / PROBE_PITCH + 2];
            for (probe, column) in probes.iter_mut().zip((0..self.scene.columns).step_by(PROBE_PITCH)) {
                let triangle = self.visibility.triangle[(row * self.visibility.width + column) * SAMPLES_PER_AXIS];
                if triangle != NO_TRIANGLE {
                    let sample = self.locate_first_sample(column, row);
                    let interpolator = Self::get_cached_interpolator(self.scene, &mut self.interpolator, triangle);
                    *probe = interpolator.create_probe(interpolator.compute_barycentrics(sample));
                    probe.light = self.scene.lighting.compute_irradiance(probe.point, probe.normal);
                }
            }
            self.probes.push(probes);
        }
    }

    /// Interpolates the surrounding probes that are coplanar with `at`. If none is, computes the light and caches it in
    /// `fallback` for the pixel's other samples.
    fn interpolate_light(&self, at: LightProbe, column: usize, row: usize, fallback: &mut LightProbe) -> Vec3A {
        let is_coplanar = |other: &LightProbe| {
            let apart = other.point - at.point;
            other.normal.dot(at.normal) > 0.95 && apart.dot(at.normal).abs() < self.scene.pixel_width * 0.7
        };
        let [right, down] =
            [column, row].map(|pixel| ((pixel % PROBE_PITCH) as i32 as f32 + 0.25) / PROBE_PITCH as f32);
        let (mut light, mut weight) = (Vec3A::ZERO, 0.0);
        for (probes, factor) in self.probes[row / PROBE_PITCH..].iter().zip([1.0 - down, down]) {
            for (probe, factor) in probes[column / PROBE_PITCH..].iter().zip([(1.0 - right) * factor, right * factor]) {
                let factor = if is_coplanar(probe) { factor } else { 0.0 };
                (light, weight) = (light + probe.light * factor, weight + factor);
            }
        }
        if weight > 0.0 {
            return light / weight;
        }
        if !is_coplanar(fallback) {
            *fallback = LightProbe { light: self.scene.lighting.compute_irradiance(at.point, at.normal), ..at };
        }
        fallback.light
    }

    /// `shade` is the opacity of the ground shadow at this pixel.
    fn shade_pixel(&mut self, column: usize, row: usize, shade: f32) -> [u8; 4] {
        const SAMPLE_OFFSETS: [Vec2; 4] = [Vec2::ZERO, Vec2::X, Vec2::Y, Vec2::ONE];
        let (visibility, scene) = (self.visibility, self.scene);
        let first = (row * visibility.width + column) * SAMPLES_PER_AXIS;
        let samples = [first, first + 1, first + visibility.width, first + visibility.width + 1];
        let triangles = samples.map(|sample| visibility.triangle[sample]);
        let glazed = samples
            .map(|sample| visibility.glass.get(sample).is_some_and(|glass| *glass > visibility.inverse_depth[sample]));
        if triangles == [NO_TRIANGLE; 4] && glazed == [false; 4] {
            return to_rgba8(SHADOW.with_w(shade));
        }

        // Each triangle is shaded once, however many of the pixel's samples it covers.
        let (corner, mut fallback, mut colors) =
            (self.locate_first_sample(column, row), LightProbe::default(), [SHADOW * shade; 4]);
        for (index, triangle) in triangles.into_iter().enumerate().filter(|(_, triangle)| *triangle != NO_TRIANGLE) {
            if let Some(earlier) = triangles[..index].iter().position(|earlier| *earlier == triangle) {
                colors[index] = colors[earlier];
                continue;
            }
            let is_whole = triangles == [triangle; 4];
            let interpolator = Self::get_cached_interpolator(scene, &mut self.interpolator, triangle);
            let barycentrics = interpolator
                .compute_barycentrics(corner + if is_whole { Vec2::splat(0.5) } else { SAMPLE_OFFSETS[index] });
            let (probe, surface, uv) = (
                interpolator.create_probe(barycentrics),
                interpolator.surface,
                (interpolator.uvs * barycentrics).truncate(),
            );
            let tone = if is_whole && surface.has_joints() {
                let tone = |position: &Vec2| {
                    surface.sample_pattern(
                        (interpolator.uvs * interpolator.compute_barycentrics(corner + *position)).truncate(),
                        scene.pixel_width,
                    )
                };
                SAMPLE_OFFSETS.iter().map(tone).sum::<f32>() / 4.0
            } else {
                surface.sample_pattern(uv, scene.pixel_width)
            };
            let light = self.interpolate_light(probe, column, row, &mut fallback);
            colors[index] =
                tone_map(surface.compute_radiance(tone, uv, probe.normal, scene.to_eye, scene.half_vector, light))
                    .extend(1.0);
        }
        let through = |(color, glazed): (Vec4, bool)| if glazed { color.lerp(GLASS, GLASS_OPACITY) } else { color };
        let sum: Vec4 = colors.into_iter().zip(glazed).map(through).sum();
        to_rgba8((sum / sum.w.max(1e-6)).with_w(sum.w / 4.0))
    }
}

fn to_rgba8(color: Vec4) -> [u8; 4] {
    let scaled = color * 255.0 + 0.5;
    [scaled.x as u8, scaled.y as u8, scaled.z as u8, scaled.w as u8]
}

/// Converts linear light to sRGB, compressing highlights so that white cloth keeps its shading.
fn tone_map(light: Vec3A) -> Vec3A {
    let over = (light - 0.7).max(Vec3A::ZERO);
    let value = light.clamp(Vec3A::ZERO, Vec3A::splat(0.7)) + 0.3 * over / (over + 0.3);

    // Square roots follow the sRGB curve closely, and cost far less than its power.
    let (half, quarter) = (value.sqrt(), value.sqrt().sqrt());
    (0.662 * half + 0.684 * quarter - 0.3235 * quarter.sqrt() - 0.0225 * value).max(Vec3A::ZERO)
}
