//! One bounce of light for the walk, as a top-down texture. It is redrawn only when a light or a shadow caster changes,
//! so a frame pays one texture fetch a pixel for it.

use std::cell::Cell;

use glam::Vec4;
use three_d::core::{Context, RenderStates, Texture2D, Viewport};

use super::{
    INDOOR_DISTANCE_MM, RenderPass, compute_sun_vector,
    device::{create_color_texture, draw_to_target},
    shaders::Shaders,
};
use crate::RenderQuality;

/// About 8 cm a texel in a flat, so that filtering stays within a wall's thickness.
const MAP_SIZE: u32 = 256;

pub struct BounceMap {
    sources: Texture2D,
    pub light: Texture2D,
    /// The shadow revision, the sun vector and the lamp level that `light` was drawn for.
    key: Cell<Option<(u64, Vec4, f64)>>,
}

impl BounceMap {
    pub fn new(context: &Context) -> Self {
        let [sources, light] = [(); 2].map(|()| create_color_texture(context, [MAP_SIZE; 2], 1));
        Self { sources, light, key: Cell::new(None) }
    }

    /// Redraws `light` if it is stale and in use. `RenderQuality::Low` lets it lag, as it does the sun's shadows.
    pub fn update_light(&self, shaders: &Shaders, pass: &RenderPass, shadow_revision: u64) {
        let key = (shadow_revision, compute_sun_vector(&pass.daylight), pass.daylight.lamps);
        let is_fresh = self.key.get().is_some_and(|drawn| drawn == key || pass.frame.quality == RenderQuality::Low);
        if is_fresh || pass.frame.camera.distance >= INDOOR_DISTANCE_MM {
            return;
        }
        self.key.set(Some(key));
        let viewport = Viewport::new_at_origo(MAP_SIZE, MAP_SIZE);
        draw_to_target!(self.sources.as_color_target(None), viewport, {
            let shader = pass.bind(&shaders.bounce_sources).set_matrix("toSunlight", pass.shadows.to_sunlight);
            shader.0.use_depth_texture("sunDepth", &pass.shadows.sun);
            shader.draw_fullscreen(RenderStates::default(), viewport);
        });
        draw_to_target!(self.light.as_color_target(None), viewport, {
            pass.bind(&shaders.bounce)
                .set_texture("sources", &self.sources)
                .draw_fullscreen(RenderStates::default(), viewport);
        });
    }
}
