//! WebGL 2 renderer. The number of draw calls is independent of the item count.

mod bounce_map;
mod device;
mod floor_map;
mod maps;
mod model_textures;
mod post_processor;
mod shader_source;
mod shaders;
mod site;

use std::sync::Arc;

use alcove_shapes::mesh::plan_to_mesh_position;
use device::{GpuBuffers, Shader, create_lookup_texture, draw_to_target};
use glam::{DMat4, DVec2, DVec4, Vec3, Vec4};
use maps::{LevelTextures, ShadowMaps};
use model_textures::ModelTextures;
pub use model_textures::{MAX_MODEL_TEXTURES, MODEL_TEXTURE_SIZE_PX};
use post_processor::PostProcessor;
use shaders::Shaders;
use site::SiteLayer;
use three_d::core::{
    Blend, ClearState, Context, Cull, DepthTest, RenderStates, RenderTarget, ScissorBox, Texture2D, Texture2DArray,
    Viewport, WriteMask,
};
use wasm_bindgen::JsCast;
use web_sys::{HtmlCanvasElement, WebGl2RenderingContext};

use crate::{Camera, Daylight, LightZones, RenderModel, RenderQuality, SolarTime, materials};

/// As the camera comes nearer to its target than this, the lighting changes to the walk's.
const INDOOR_DISTANCE_MM: f64 = 3000.0;
const OPAQUE_STATES: RenderStates = RenderStates {
    write_mask: WriteMask::COLOR_AND_DEPTH,
    depth_test: DepthTest::LessOrEqual,
    blend: Blend::Disabled,
    cull: Cull::Back,
};
const TRANSPARENT_STATES: RenderStates =
    RenderStates { write_mask: WriteMask::COLOR, blend: Blend::TRANSPARENCY, ..OPAQUE_STATES };

/// Per-frame inputs other than the `RenderModel`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct FrameParameters {
    pub camera: Camera,
    pub time: SolarTime,
    pub quality: RenderQuality,
    /// Canvas pixels for each CSS pixel.
    pub scale: f64,
    /// Fraction of the width that shows the first of two compared layouts.
    pub split: f64,
}

/// State shared by the passes for one side of one frame.
struct RenderPass<'a> {
    frame: &'a FrameParameters,
    viewport: Viewport,
    scissor: ScissorBox,
    to_clip: DMat4,
    daylight: Daylight,
    level_maps: &'a LevelTextures,
    shadows: &'a ShadowMaps,
    lights: Texture2D,
    /// The building and then the furniture.
    groups: [&'a GpuBuffers; 2],
}

impl RenderPass<'_> {
    fn bind<'s>(&self, shader: &'s Shader) -> &'s Shader {
        let (eye, size) = (
            self.frame.camera.compute_eye_position(),
            DVec2::new(self.viewport.width.into(), self.viewport.height.into()),
        );
        let indoors = 1.0 - crate::lighting::sun::smoothstep(0.0, INDOOR_DISTANCE_MM, self.frame.camera.distance);
        shader
            .set_matrix("toClip", self.to_clip.as_mat4())
            .set_matrix("fromClip", self.to_clip.inverse().as_mat4())
            .set_vector("eye", plan_to_mesh_position(eye.truncate(), eye.z).extend(indoors as f32))
            .set_vector("screen", DVec4::from((size, 1.0 / size)).as_vec4())
            .set_vector("area", self.level_maps.area)
            .set_vector("toSun", compute_sun_vector(&self.daylight))
            .set_vector("sun", self.daylight.sun.as_vec3().extend(self.daylight.lamps as f32))
            .set_texture("zones", &self.level_maps.zones)
            .set_texture("heights", &self.shadows.heights)
            .set_texture("lights", &self.lights)
    }
}

/// Sun direction in model space (xyz) and relative intensity from 0 to 1 (w).
fn compute_sun_vector(daylight: &Daylight) -> Vec4 {
    let direction = daylight.direction.as_vec3();
    Vec4::new(direction.x, direction.z, direction.y, (daylight.sun.x as f32 / 3.5).min(1.0))
}

/// What is kept on the GPU for one side of the slider.
#[derive(Default)]
struct SideResources {
    /// With the building revision and the sun vector that the maps were drawn for.
    level_maps: Option<(u64, Option<Vec4>, LevelTextures)>,
    building: Option<GpuBuffers>,
    furniture: Option<GpuBuffers>,
    shadows: Option<ShadowMaps>,
}

pub struct Renderer {
    canvas: HtmlCanvasElement,
    gl: WebGl2RenderingContext,
    context: Context,
    shaders: Shaders,
    patterns: Texture2DArray,
    materials: Texture2D,
    model_textures: Option<ModelTextures>,
    site: Option<Box<dyn SiteLayer>>,
    ghosts: Option<GpuBuffers>,
    sides: [SideResources; 2],
    post_processor: PostProcessor,
}

impl Renderer {
    /// Fails where there is no WebGL 2. After a lost context, make a new one.
    pub fn new(canvas: &HtmlCanvasElement) -> Result<Self, String> {
        let options = js_sys::JSON::parse(r#"{"alpha":false,"antialias":false}"#).unwrap_or_default();
        let gl = canvas.get_context_with_context_options("webgl2", &options).ok().flatten();
        let gl: WebGl2RenderingContext = gl.ok_or("this browser has no WebGL 2")?.unchecked_into();
        if gl.is_context_lost() {
            return Err("the WebGL context is lost".into());
        }
        let glow = three_d::context::Context::from_webgl2_context(gl.clone());
        #[expect(clippy::arc_with_non_send_sync, reason = "three-d asks for an Arc")]
        let context = Context::from_gl_context(Arc::new(glow)).map_err(|error| error.to_string())?;
        let shaders = Shaders::new(&context)?;
        Ok(Self {
            canvas: canvas.clone(),
            patterns: maps::generate_patterns(&context, &shaders),
            materials: create_lookup_texture(&context, materials::pack_materials()),
            post_processor: PostProcessor::new(&context, [1, 1]),
            model_textures: None,
            site: None,
            ghosts: None,
            sides: Default::default(),
            gl,
            context,
            shaders,
        })
    }

    pub fn draw(&mut self, model: &RenderModel, frame: &FrameParameters) {
        let Some(scene) = model.scene().filter(|_| !self.gl.is_context_lost()) else { return };
        let [width, height] =
            (frame.camera.size * frame.scale).round().max(DVec2::ONE).to_array().map(|pixels| pixels as u32);
        if (self.canvas.width(), self.canvas.height()) != (width, height) {
            self.canvas.set_width(width);
            self.canvas.set_height(height);
        }
        let viewport = Viewport::new_at_origo(width, height);
        if frame.quality == RenderQuality::Full && self.post_processor.size != [width, height] {
            self.post_processor = PostProcessor::new(&self.context, [width, height]);
        }
        let daylight = Daylight::from_time(frame.time, &scene.home.settings);
        let ghosts = GpuBuffers::upload(&self.context, model.ghosts(), self.ghosts.take());

        let mut site = self.site.take();
        let split = if scene.compare.is_some() { (f64::from(width) * frame.split) as u32 } else { width };
        for (side, (x, side_width)) in [(0, split), (split, width.saturating_sub(split))].into_iter().enumerate() {
            let Some(side_scene) = model.get_side_scene(side).filter(|_| side_width > 0) else { continue };
            let Some(lights) = model.compute_lights(side, &daylight) else { continue };
            let (cached, (bounds, ground)) = (std::mem::take(&mut self.sides[side]), model.get_bounds_and_ground(side));
            let (revision, sun) = (model.get_building_group(side).revision, compute_sun_vector(&daylight));
            let (_, shaded, level_maps) = cached.level_maps.filter(|maps| maps.0 == revision).unwrap_or_else(|| {
                let zones = LightZones::triangulate_zones(side_scene);
                (revision, None, LevelTextures::new(&self.context, &self.shaders, bounds, &zones))
            });
            if shaded != Some(sun) {
                level_maps.draw_ground_shadow(&self.shaders, sun);
            }
            let building = GpuBuffers::upload(&self.context, model.get_building_group(side), cached.building);
            let furniture = GpuBuffers::upload(&self.context, model.get_furniture_group(side), cached.furniture);
            let mut shadows = cached.shadows.unwrap_or_else(|| ShadowMaps::new(&self.context, &self.gl));
            let groups = [&building, &furniture];
            let sun_drawn = shadows.revisions.1;
            self.update_shadows(&mut shadows, &level_maps, groups, model.shadow_revision(), &daylight, frame.quality);
            if let Some(site) = &mut site {
                site.update(self, side, side_scene, frame.time.day);
                site.update_shadows(self, side, &building, sun);
                if shadows.revisions.1 != sun_drawn {
                    site.cast_shadows(side, &shadows);
                }
            }
            let pass = RenderPass {
                frame,
                viewport,
                scissor: ScissorBox { x: x as i32, y: 0, width: side_width, height },
                to_clip: frame.camera.to_clip() * MODEL_TO_PLAN / 1000.0,
                daylight,
                level_maps: &level_maps,
                shadows: &shadows,
                lights: create_lookup_texture(&self.context, lights.to_texels()),
                groups,
            };
            shadows.bounce.update_light(&self.shaders, &pass, model.shadow_revision());
            let (screen, clear) = (RenderTarget::screen(&self.context, width, height), ClearState::depth(1.0));
            let compose = || self.draw_surfaces(&pass, &ghosts, site.as_deref().zip(Some(side)), ground, scene.dark);
            if frame.quality == RenderQuality::Full {
                self.post_processor.draw_occlusion(&self.shaders, &pass);
                draw_to_target!(self.post_processor.samples.clear(clear), viewport, { compose() });
                self.post_processor.composite_frame(&self.shaders, &pass, &screen);
            } else {
                draw_to_target!(screen.clear(clear), pass.scissor, { compose() });
            }
            self.sides[side] = SideResources {
                level_maps: Some((revision, Some(sun), level_maps)),
                building: Some(building),
                furniture: Some(furniture),
                shadows: Some(shadows),
            };
        }
        (self.ghosts, self.site) = (Some(ghosts), site);
    }

    /// Redraws stale shadow maps. Only `RenderQuality::Full` needs the current wall heights, and `RenderQuality::Low` lets the sun
    /// shadows of moving items lag.
    fn update_shadows(
        &self,
        shadows: &mut ShadowMaps,
        level_maps: &LevelTextures,
        groups: [&GpuBuffers; 2],
        revision: u64,
        daylight: &Daylight,
        quality: RenderQuality,
    ) {
        let (sun, (heights_drawn, sun_drawn)) = (compute_sun_vector(daylight), shadows.revisions);
        if heights_drawn != Some(revision) || quality == RenderQuality::Full {
            shadows.draw_heights(&self.shaders, level_maps, groups);
            shadows.revisions.0 = Some(revision);
        }
        let fresh = |(drawn, towards): (u64, Vec3)| {
            towards == sun.truncate() && (drawn == revision || quality == RenderQuality::Low)
        };
        if sun.w > 0.0 && !sun_drawn.is_some_and(fresh) {
            shadows.draw_sun_depth(&self.shaders, level_maps, groups, sun.truncate());
            shadows.revisions.1 = Some((revision, sun.truncate()));
        }
    }

    fn draw_surfaces(
        &self,
        pass: &RenderPass,
        ghosts: &GpuBuffers,
        site: Option<(&dyn SiteLayer, usize)>,
        ground: f32,
        dark: bool,
    ) {
        let (viewport, [building, furniture]) = (pass.viewport, pass.groups);
        let item_shader = self.model_textures.as_ref().map_or(&self.shaders.surface, |textures| &textures.shader);
        // The building has no model textures, and without their `discard` it keeps early depth testing.
        let surface = |is_building: bool, opacity: f32| {
            let occluded = pass.frame.quality == RenderQuality::Full && opacity == 1.0;
            let shader = pass.bind(if is_building { &self.shaders.surface } else { item_shader });
            if let Some(textures) = self.model_textures.as_ref().filter(|_| !is_building) {
                shader.0.use_texture_array("modelTextures", &textures.array);
            }
            shader.0.use_texture_array("patterns", &self.patterns);
            shader.0.use_depth_texture("sunDepth", &pass.shadows.sun);
            shader
                .set_texture("bounceMap", &pass.shadows.bounce.light)
                .set_texture("materials", &self.materials)
                .set_texture("occlusion", &self.post_processor.occlusion)
                .set_matrix("toSunlight", pass.shadows.to_sunlight)
                .set_vector("options", Vec4::new(opacity, occluded.into(), pass.shadows.texel, 0.0))
        };
        let is_coarse = pass.frame.quality == RenderQuality::Low && furniture.coarse.count() > 0;
        let item_indices = if is_coarse { &furniture.coarse } else { &furniture.opaque };
        // Front to back, to reduce overdraw.
        furniture.draw(surface(false, 1.0), item_indices, OPAQUE_STATES, viewport);
        building.draw(surface(true, 1.0), &building.opaque, OPAQUE_STATES, viewport);
        if let Some((site, side)) = site {
            site.draw(self, side, pass, dark);
        }
        pass.bind(&self.shaders.backdrop)
            .set_texture("ground", &pass.level_maps.ground)
            .set_vector("sky", pass.daylight.sky.as_vec3().extend(0.0))
            .set_vector("options", Vec4::new(ground, dark.into(), 0.0, 0.0))
            .draw_fullscreen(OPAQUE_STATES, viewport);
        for group in pass.groups {
            group.draw(
                surface(true, if pass.frame.camera.is_walking() { 0.1 } else { 0.3 }),
                &group.glass,
                TRANSPARENT_STATES,
                viewport,
            );
        }
        // Depth pre-pass, so that only a ghost's nearest surface is blended.
        ghosts.draw(
            surface(false, 0.82),
            &ghosts.opaque,
            RenderStates { write_mask: WriteMask::DEPTH, ..OPAQUE_STATES },
            viewport,
        );
        ghosts.draw(item_shader, &ghosts.opaque, TRANSPARENT_STATES, viewport);
    }
}

/// From mesh coordinates (meters, y up) to camera coordinates (millimeters, z up).
const MODEL_TO_PLAN: DMat4 = DMat4::from_cols(
    DVec4::new(1000.0, 0.0, 0.0, 0.0),
    DVec4::new(0.0, 0.0, 1000.0, 0.0),
    DVec4::new(0.0, 1000.0, 0.0, 0.0),
    DVec4::W,
);
