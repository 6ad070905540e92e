//! Passes of a full-quality frame: ambient occlusion before the surfaces, then antialiasing and bloom.

use glam::Vec4;
use three_d::core::{
    ClearState, Context, DepthTest, DepthTexture2D, RenderStates, RenderTarget, RenderTargetMultisample, Texture2D,
    Wrapping,
};

use super::{
    OPAQUE_STATES, RenderPass,
    device::{create_color_texture, draw_to_target},
    shaders::Shaders,
};

pub struct PostProcessor {
    pub size: [u32; 2],
    /// Per-pixel visibility of ambient light, and of direct light from windows and lamps.
    pub occlusion: Texture2D,
    /// Offscreen because a multisampled canvas would double the cost of a low-quality frame.
    pub samples: RenderTargetMultisample<[u8; 4], f32>,
    resolved: Texture2D,
    scratch: Texture2D,
    normals: Texture2D,
    depth: DepthTexture2D,
}

impl PostProcessor {
    pub fn new(context: &Context, size: [u32; 2]) -> Self {
        let [occlusion, spare, normals, resolved] =
            [1, 1, 1, 9].map(|mipmaps| create_color_texture(context, size, mipmaps));
        let depth = DepthTexture2D::new::<f32>(context, size[0], size[1], Wrapping::ClampToEdge, Wrapping::ClampToEdge);
        let samples = RenderTargetMultisample::new(context, size[0], size[1], 4);
        Self { size, occlusion, samples, resolved, scratch: spare, normals, depth }
    }

    /// Resolves `samples` and composites the result onto `screen`.
    pub fn composite_frame(&self, shaders: &Shaders, pass: &RenderPass, screen: &RenderTarget) {
        let resolved = self.resolved.as_color_target(None);
        self.samples.resolve_color_to(&resolved);
        // three-d makes mipmaps after a write, but not after a resolve.
        draw_to_target!(resolved, pass.viewport, {});
        draw_to_target!(screen, pass.scissor, {
            let states = RenderStates { depth_test: DepthTest::Always, ..Default::default() };
            pass.bind(&shaders.composite).set_texture("source", &self.resolved).draw_fullscreen(states, pass.viewport);
        });
    }

    pub fn draw_occlusion(&self, shaders: &Shaders, pass: &RenderPass) {
        let target = RenderTarget::new(self.normals.as_color_target(None), self.depth.as_depth_target());
        draw_to_target!(target.clear(ClearState::color_and_depth(0.5, 0.5, 0.5, 0.0, 1.0)), pass.viewport, {
            for group in pass.groups {
                group.draw(pass.bind(&shaders.normals), &group.opaque, OPAQUE_STATES, pass.viewport);
            }
        });
        // Each pixel of a tile takes different samples, and the blur averages the tile.
        let steps = [
            (&shaders.occlusion, &self.scratch, &self.occlusion, Vec4::ZERO),
            (&shaders.blur, &self.occlusion, &self.scratch, Vec4::X),
            (&shaders.blur, &self.scratch, &self.occlusion, Vec4::Y),
        ];
        for (shader, source, into, along) in steps {
            draw_to_target!(into.as_color_target(None), pass.viewport, {
                pass.bind(shader)
                    .set_texture("normals", &self.normals)
                    .set_texture("source", source)
                    .set_vector("along", along);
                shader.0.use_depth_texture("depths", &self.depth);
                shader.draw_fullscreen(RenderStates::default(), pass.viewport);
            });
        }
    }
}
