//! Shader programs, assembled from the files in `shaders/`.

use alcove_shapes::materials::tiling::TILING_CONSTANTS_GLSL;
use three_d::core::Context;

use super::{device::Shader, shader_source::include_shader};

const FULLSCREEN_VERTEX: &str = include_shader!("fullscreen.vert");
const POSE: &str = include_shader!("pose.glsl");
const LIGHT: &str = include_shader!("light.glsl");
const SCREEN: &str = include_shader!("screen.glsl");

pub const BACKDROP: &str = include_shader!("backdrop.glsl");

pub struct Shaders {
    pub patterns: Shader,
    pub zones: Shader,
    pub heights: Shader,
    pub shadow: Shader,
    pub ground: Shader,
    pub bounce_sources: Shader,
    pub bounce: Shader,
    pub normals: Shader,
    pub occlusion: Shader,
    pub blur: Shader,
    pub surface: Shader,
    pub backdrop: Shader,
    pub composite: Shader,
}

/// `extension` is source text that precedes the fragment shader's own.
pub fn compile_surface_shader(context: &Context, extension: &str) -> Result<Shader, String> {
    Shader::new(
        context,
        &[POSE, include_shader!("surface.vert")],
        &[extension, LIGHT, TILING_CONSTANTS_GLSL, include_shader!("tiling.glsl"), include_shader!("surface.frag")],
    )
}

impl Shaders {
    pub fn new(context: &Context) -> Result<Self, String> {
        let program = |vertex: &[&str], fragment: &[&str]| Shader::new(context, vertex, fragment);
        Ok(Self {
            patterns: program(&[FULLSCREEN_VERTEX], &[include_shader!("patterns.frag")])?,
            zones: program(&[include_shader!("zones.vert")], &[include_shader!("vertex_color.frag")])?,
            heights: program(&[POSE, include_shader!("heights.vert")], &[include_shader!("vertex_color.frag")])?,
            shadow: program(&[POSE, include_shader!("shadow.vert")], &["void main() {}"])?,
            ground: program(&[FULLSCREEN_VERTEX], &[include_shader!("ground.frag")])?,
            bounce_sources: program(&[FULLSCREEN_VERTEX], &[LIGHT, include_shader!("bounce_sources.frag")])?,
            bounce: program(&[FULLSCREEN_VERTEX], &[include_shader!("bounce.frag")])?,
            normals: program(&[POSE, include_shader!("normals.vert")], &[include_shader!("vertex_color.frag")])?,
            occlusion: program(&[FULLSCREEN_VERTEX], &[SCREEN, LIGHT, include_shader!("occlusion.frag")])?,
            blur: program(&[FULLSCREEN_VERTEX], &[SCREEN, include_shader!("blur.frag")])?,
            surface: compile_surface_shader(context, "")?,
            composite: program(&[FULLSCREEN_VERTEX], &[include_shader!("composite.frag")])?,
            backdrop: program(&[FULLSCREEN_VERTEX], &[BACKDROP, include_shader!("backdrop.frag")])?,
        })
    }
}
