//! Camera-independent textures, each redrawn only when its inputs change.

use alcove_shapes::materials::patterns::{PATTERN_COUNT, PATTERN_SIZE, PATTERNS};
use glam::{Mat4, Vec2, Vec3, Vec3Swizzles, Vec4};
use three_d::core::{
    Blend, BlendEquationType, BlendMultiplierType, ClearState, Context, DepthTexture2D, Interpolation, Mipmap,
    RenderStates, Texture2D, Texture2DArray, VertexBuffer, Viewport, Wrapping,
};
use web_sys::WebGl2RenderingContext as Gl;

use super::{
    bounce_map::BounceMap,
    device::{GpuBuffers, create_color_texture, create_lookup_texture, draw_to_target},
    shaders::Shaders,
};

const PLAN_SIZE: u32 = 1024;
const GROUND_SIZE: u32 = 192;
pub const SUN_SIZE: u32 = 2048;
/// Margin around the building for its ground shadow.
const GROUND_MARGIN_M: f32 = 3.2;

const MAX_BLEND: Blend = Blend::Enabled {
    source_rgb_multiplier: BlendMultiplierType::One,
    source_alpha_multiplier: BlendMultiplierType::One,
    destination_rgb_multiplier: BlendMultiplierType::One,
    destination_alpha_multiplier: BlendMultiplierType::One,
    rgb_equation: BlendEquationType::Max,
    alpha_equation: BlendEquationType::Max,
};

fn create_square_viewport(size: u32) -> Viewport {
    Viewport::new_at_origo(size, size)
}

pub fn generate_patterns(context: &Context, shaders: &Shaders) -> Texture2DArray {
    let (filter, edge) = (Interpolation::Linear, Wrapping::Repeat);
    let mipmap = Some(Mipmap { filter, max_levels: 9, max_ratio: 1 });
    let size = PATTERN_SIZE;
    let patterns =
        Texture2DArray::new_empty::<[u8; 4]>(context, size, size, PATTERN_COUNT, filter, filter, mipmap, edge, edge);
    let (table, mut first_index) = (create_lookup_texture(context, crate::materials::pack_pattern_layers()), 0.0);
    for layer in 0..PATTERN_COUNT {
        let layer_count = PATTERNS[layer as usize].len() as f32;
        // three-d generates mipmaps when no level is given, which is needed only after the last layer.
        let (layers, level) = ([layer], (layer + 1 < PATTERN_COUNT).then_some(0));
        draw_to_target!(patterns.as_color_target(&layers, level), create_square_viewport(size), {
            shaders
                .patterns
                .set_texture("layers", &table)
                .set_vector("range", Vec4::new(first_index, layer_count, 0.0, 0.0))
                .draw_fullscreen(RenderStates::default(), create_square_viewport(size));
        });
        first_index += layer_count;
    }
    patterns
}

/// Top-down textures of a level: light zone indices and the ground shadow.
pub struct LevelTextures {
    /// Minimum x, minimum z, 1 / size and size of the mapped square, in meters.
    pub area: Vec4,
    pub zones: Texture2D,
    pub ground: Texture2D,
    bounds: [Vec3; 2],
}

impl LevelTextures {
    pub fn new(context: &Context, shaders: &Shaders, bounds: [Vec3; 2], corners: &[[f32; 3]]) -> Self {
        let size = (bounds[1] - bounds[0]).xz().max_element() + 2.0 * GROUND_MARGIN_M;
        let area = (bounds[0].xz() - GROUND_MARGIN_M).extend(1.0 / size).extend(size);
        let (zones, buffer) =
            (create_color_texture(context, [PLAN_SIZE; 2], 6), VertexBuffer::new_with_data(context, corners));
        draw_to_target!(
            zones.as_color_target(None).clear(ClearState::color(0.0, 0.0, 0.0, 0.0)),
            create_square_viewport(PLAN_SIZE),
            {
                if !corners.is_empty() {
                    shaders.zones.set_vector("area", area).0.use_vertex_attribute("corner", &buffer);
                    shaders.zones.0.draw_arrays(
                        RenderStates::default(),
                        create_square_viewport(PLAN_SIZE),
                        corners.len() as u32,
                    );
                }
            }
        );
        Self { area, zones, ground: create_color_texture(context, [GROUND_SIZE; 2], 1), bounds }
    }

    pub fn draw_ground_shadow(&self, shaders: &Shaders, to_sun: Vec4) {
        draw_to_target!(self.ground.as_color_target(None), create_square_viewport(GROUND_SIZE), {
            let shader = shaders
                .ground
                .set_vector("area", self.area)
                .set_vector("toSun", to_sun)
                .set_texture("zones", &self.zones);
            shader.draw_fullscreen(RenderStates::default(), create_square_viewport(GROUND_SIZE));
        });
    }

    /// Model-to-sun clip matrix fitted to the building, and the size of one shadow texel in meters.
    fn compute_sun_projection(&self, to_sun: Vec3) -> (Mat4, f32) {
        let across = Vec3::Y.cross(to_sun).normalize_or(Vec3::X);
        let half = (self.bounds[1] - self.bounds[0]) / 2.0 + 0.3;
        let [x, y, z] = [across, to_sun.cross(across), -to_sun]
            .map(|axis| axis.extend(-axis.dot(self.bounds[0].midpoint(self.bounds[1]))) / axis.abs().dot(half));
        let texel = 2.0 / Vec2::new(x.truncate().length(), y.truncate().length()).min_element() / SUN_SIZE as f32;
        (Mat4::from_cols(x, y, z, Vec4::W).transpose(), texel)
    }
}

pub fn create_sun_depth_texture(context: &Context, gl: &Gl) -> DepthTexture2D {
    let sun = DepthTexture2D::new::<f32>(context, SUN_SIZE, SUN_SIZE, Wrapping::ClampToEdge, Wrapping::ClampToEdge);
    // three-d has no API for filtered depth comparison, but leaves a new texture bound.
    gl.tex_parameteri(Gl::TEXTURE_2D, Gl::TEXTURE_COMPARE_MODE, Gl::COMPARE_REF_TO_TEXTURE as i32);
    gl.tex_parameteri(Gl::TEXTURE_2D, Gl::TEXTURE_MIN_FILTER, Gl::LINEAR as i32);
    gl.tex_parameteri(Gl::TEXTURE_2D, Gl::TEXTURE_MAG_FILTER, Gl::LINEAR as i32);
    sun
}

/// Height map, sun depth map and bounced light for one furniture layout.
pub struct ShadowMaps {
    pub heights: Texture2D,
    pub sun: DepthTexture2D,
    pub bounce: BounceMap,
    pub to_sunlight: Mat4,
    pub texel: f32,
    /// Shadow revision of `heights`; shadow revision and sun direction of `sun`.
    pub revisions: (Option<u64>, Option<(u64, Vec3)>),
}

impl ShadowMaps {
    pub fn new(context: &Context, gl: &Gl) -> Self {
        let sun = create_sun_depth_texture(context, gl);
        let heights = create_color_texture(context, [PLAN_SIZE; 2], 5);
        Self {
            heights,
            sun,
            bounce: BounceMap::new(context),
            to_sunlight: Mat4::IDENTITY,
            texel: 0.0,
            revisions: (None, None),
        }
    }

    /// `groups` is the building and then the furniture.
    pub fn draw_heights(&self, shaders: &Shaders, site: &LevelTextures, groups: [&GpuBuffers; 2]) {
        let target = self.heights.as_color_target(None);
        draw_to_target!(target.clear(ClearState::color(0.0, 0.0, 0.0, 0.0)), create_square_viewport(PLAN_SIZE), {
            for (group, channels) in groups.into_iter().zip([Vec4::Z, Vec4::ONE - Vec4::Z]) {
                let shader = shaders.heights.set_vector("area", site.area).set_vector("channels", channels);
                group.draw(
                    shader,
                    &group.opaque,
                    RenderStates { blend: MAX_BLEND, ..Default::default() },
                    create_square_viewport(PLAN_SIZE),
                );
            }
        });
    }

    pub fn draw_sun_depth(&mut self, shaders: &Shaders, site: &LevelTextures, groups: [&GpuBuffers; 2], to_sun: Vec3) {
        (self.to_sunlight, self.texel) = site.compute_sun_projection(to_sun);
        let target = self.sun.as_depth_target();
        draw_to_target!(target.clear(ClearState::depth(1.0)), create_square_viewport(SUN_SIZE), {
            for group in groups {
                group.draw(
                    shaders.shadow.set_matrix("toClip", self.to_sunlight),
                    &group.opaque,
                    RenderStates::default(),
                    create_square_viewport(SUN_SIZE),
                );
            }
        });
    }
}
