//! Draws the surroundings, with a shader and a shadow map of their own. The renderer knows only `SiteLayer`, so this
//! code loads with the lazy part of the page.

use alcove_scene::Material;
use alcove_shapes::{materials::TexturePattern, mesh::plan_to_mesh_position};
use glam::{DVec2, Mat4, Vec3, Vec4};
use three_d::core::{ClearState, Context, DepthTexture2D, ElementBuffer, RenderStates, Viewport};

use super::{
    INDOOR_DISTANCE_MM, OPAQUE_STATES, RenderPass, Renderer,
    device::{GpuBuffers, Shader, create_lookup_texture, draw_to_target},
    floor_map::FloorMapPainter,
    maps::{SUN_SIZE, ShadowMaps, create_sun_depth_texture},
    shader_source::include_shader,
};
use crate::{RenderQuality, Scene, SiteModel};

/// The surroundings receive shadows up to this far from the plot, in meters.
const SHADOW_MARGIN_M: f32 = 38.0;
/// The range of the shadow map toward the sun, to either side of the home.
const SHADOW_DEPTH_M: f32 = 200.0;

pub(super) trait SiteLayer {
    /// Rebuilds the meshes of one `side` of the slider if its site, its building or the season has changed.
    fn update(&mut self, renderer: &Renderer, side: usize, scene: &Scene, day: u16);
    /// Adds the surroundings to the home's sun depth map.
    fn cast_shadows(&self, side: usize, shadows: &ShadowMaps);
    /// Redraws the surroundings' own shadow map if it is stale. No render target may be bound.
    fn update_shadows(&mut self, renderer: &Renderer, side: usize, building: &GpuBuffers, to_sun: Vec4);
    fn draw(&self, renderer: &Renderer, side: usize, pass: &RenderPass, is_dark: bool);
    fn get_floor_map(&mut self) -> &mut FloorMapPainter;
}

struct SiteResources {
    model: SiteModel,
    buffers: GpuBuffers,
    casters: ElementBuffer<u32>,
    depth: DepthTexture2D,
    /// The direction of the sun in `depth`, the matrix to it, and the size of its texels in meters.
    projection: Option<(Vec3, Mat4, f32)>,
}

struct SitePainter {
    /// For a coarse and a detailed frame of the dollhouse, and then for those of the walk.
    surfaces: Vec<Shader>,
    floor_map: FloorMapPainter,
    shadow: Shader,
    sides: [Option<SiteResources>; 2],
}

impl Renderer {
    /// Draws the site of every later scene that has one.
    pub fn enable_site(&mut self) -> Result<(), String> {
        if self.site.is_none() {
            let mut surfaces = Vec::new();
            for view in ["", "#define FIRST_PERSON\n"] {
                for detail in ["", "#define DETAILED\n"] {
                    surfaces.push(compile_surface_shader(&self.context, view, detail)?);
                }
            }
            self.site = Some(Box::new(SitePainter {
                surfaces,
                floor_map: FloorMapPainter::new(&self.context)?,
                shadow: Shader::new(
                    &self.context,
                    &[include_shader!("site_shadow.vert")],
                    &[include_shader!("site_shadow.frag")],
                )?,
                sides: [None, None],
            }));
            self.sides = Default::default();
        }
        Ok(())
    }

    /// Tints `quads` of the floor shown, each with its RGBA color, in place of the previous ones.
    pub fn set_floor_map(&mut self, quads: &[([DVec2; 4], [u8; 4])]) -> Result<(), String> {
        self.enable_site()?;
        self.site.iter_mut().for_each(|site| site.get_floor_map().upload_quads(&self.context, quads));
        Ok(())
    }
}

/// `view` and `detail` are definitions for the preprocessor. A software renderer pays even for code that a uniform
/// disables, which tripled the cost of a pixel.
fn compile_surface_shader(context: &Context, view: &str, detail: &str) -> Result<Shader, String> {
    let backdrop = super::shaders::BACKDROP;
    Shader::new(
        context,
        &[backdrop, include_shader!("site.vert")],
        &[view, detail, backdrop, include_shader!("site.frag")],
    )
}

impl SiteResources {
    fn draw_casters(&self, shader: &Shader, to_sunlight: Mat4) {
        let (shader, viewport) = (shader.set_matrix("toClip", to_sunlight), Viewport::new_at_origo(SUN_SIZE, SUN_SIZE));
        self.buffers.draw(shader, &self.casters, RenderStates::default(), viewport);
    }
}

impl SiteLayer for SitePainter {
    fn update(&mut self, renderer: &Renderer, side: usize, scene: &Scene, day: u16) {
        if self.sides[side].as_ref().is_some_and(|site| site.model.is_current(scene, day)) {
            return;
        }
        let (previous, context) = (self.sides[side].take(), &renderer.context);
        self.sides[side] = scene.home.has_site().then(|| {
            let mut model = SiteModel::new(scene, day);
            let buffers = GpuBuffers::upload(context, &std::mem::take(&mut model.group), None);
            SiteResources {
                casters: ElementBuffer::new_with_data(context, &model.list_caster_indices()),
                depth: previous.map_or_else(|| create_sun_depth_texture(context, &renderer.gl), |it| it.depth),
                projection: None,
                model,
                buffers,
            }
        });
    }

    fn cast_shadows(&self, side: usize, shadows: &ShadowMaps) {
        let Some(site) = &self.sides[side] else { return };
        draw_to_target!(shadows.sun.as_depth_target(), Viewport::new_at_origo(SUN_SIZE, SUN_SIZE), {
            site.draw_casters(&self.shadow, shadows.to_sunlight)
        });
    }

    fn update_shadows(&mut self, renderer: &Renderer, side: usize, building: &GpuBuffers, to_sun: Vec4) {
        let Some(site) = &mut self.sides[side] else { return };
        let (has_sun, to_sun) = (to_sun.w > 0.0, to_sun.truncate());
        if site.projection.is_some_and(|(drawn, ..)| drawn == to_sun || !has_sun) {
            return;
        }
        let center = plan_to_mesh_position(site.model.plot.center, 0.0);
        let radius = site.model.plot.half_size.length() as f32 / 1000.0 + SHADOW_MARGIN_M;
        let across = Vec3::Y.cross(to_sun).normalize_or(Vec3::X);
        let [x, y, z] = [(across, radius), (to_sun.cross(across), radius), (-to_sun, SHADOW_DEPTH_M)]
            .map(|(axis, extent)| axis.extend(-axis.dot(center)) / extent);
        let (to_sunlight, viewport) =
            (Mat4::from_cols(x, y, z, Vec4::W).transpose(), Viewport::new_at_origo(SUN_SIZE, SUN_SIZE));
        draw_to_target!(site.depth.as_depth_target().clear(ClearState::depth(1.0)), viewport, {
            let shader = renderer.shaders.shadow.set_matrix("toClip", to_sunlight);
            building.draw(shader, &building.opaque, RenderStates::default(), viewport);
            site.draw_casters(&self.shadow, to_sunlight);
        });
        site.projection = Some((to_sun, to_sunlight, 2.0 * radius / SUN_SIZE as f32));
    }

    fn get_floor_map(&mut self) -> &mut FloorMapPainter {
        &mut self.floor_map
    }

    fn draw(&self, renderer: &Renderer, side: usize, pass: &RenderPass, is_dark: bool) {
        self.floor_map.draw(pass);
        let Some((site, (_, to_sunlight, texel))) = self.sides[side].as_ref().and_then(|it| Some((it, it.projection?)))
        else {
            return;
        };
        let (camera, plot, is_coarse) = (&pass.frame.camera, site.model.plot, pass.frame.quality == RenderQuality::Low);
        let visible = site.model.select_visible_parts(camera, &pass.to_clip.as_mat4(), is_coarse);
        let indices = ElementBuffer::new_with_data(&renderer.context, &visible.indices);
        let slots = create_lookup_texture(&renderer.context, visible.slots);
        let [start, end] = SiteModel::get_fade_range(camera);
        let (grass, pattern) = (Material::Grass as u8, TexturePattern::Mottle as u8);
        let is_first_person = camera.distance < INDOOR_DISTANCE_MM;
        let shader = pass.bind(&self.surfaces[2 * usize::from(is_first_person) + usize::from(!is_coarse)]);
        shader.0.use_depth_texture("siteDepth", &site.depth);
        if !is_coarse {
            shader.0.use_texture_array("patterns", &renderer.patterns);
        }
        shader
            .set_texture("slots", &slots)
            .set_matrix("toSunlight", to_sunlight)
            .set_vector("homeFrame", (plot.center / 1000.0).extend(plot.axis.x).extend(plot.axis.y).as_vec4())
            .set_vector("fadeRange", (plot.half_size.extend(start).extend(end) / 1000.0).as_vec4())
            .set_vector("siteOptions", Vec4::new(texel, grass.into(), pattern.into(), 0.0))
            .set_vector("sky", pass.daylight.sky.as_vec3().extend(0.0))
            .set_vector("options", Vec4::new(0.0, is_dark.into(), 0.0, 0.0));
        site.buffers.draw(shader, &indices, OPAQUE_STATES, pass.viewport);
    }
}
