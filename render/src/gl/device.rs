//! Thin wrappers over three-d, shared by the render passes.

use glam::{Mat4, Vec4};
use three_d::core::{
    Context, ElementBuffer, Interpolation, Mipmap, Program, RenderStates, Texture2D, VertexBuffer, Viewport, Wrapping,
};

use super::shader_source::include_shader;
use crate::DrawGroup;

/// Lookup texture width in texels. Must match `common.glsl`.
const TABLE_WIDTH: usize = 256;

/// Shader program that ignores inputs that the GLSL compiler optimized away.
pub struct Shader(pub Program);

impl Shader {
    pub fn new(context: &Context, vertex: &[&str], fragment: &[&str]) -> Result<Self, String> {
        let source = |parts: &[&str]| [include_shader!("common.glsl"), &parts.concat()].concat();
        Program::from_source(context, &source(vertex), &source(fragment)).map(Self).map_err(|error| error.to_string())
    }

    pub fn set_vector(&self, name: &str, value: Vec4) -> &Self {
        self.0.use_uniform_if_required(name, three_d::Vec4::from(value.to_array()));
        self
    }

    pub fn set_matrix(&self, name: &str, value: Mat4) -> &Self {
        self.0.use_uniform_if_required(name, three_d::Mat4::from(value.to_cols_array_2d()));
        self
    }

    pub fn set_texture(&self, name: &str, texture: &Texture2D) -> &Self {
        if self.0.requires_uniform(name) {
            self.0.use_texture(name, texture);
        }
        self
    }

    /// Runs the fragment shader over the whole viewport.
    pub fn draw_fullscreen(&self, states: RenderStates, viewport: Viewport) {
        self.0.draw_arrays(states, viewport, 3);
    }
}

/// Draws into a `ColorTarget`, `DepthTarget` or `RenderTarget`, which share no trait.
macro_rules! draw_to_target {
    ($target:expr, $within:expr, $draw:block) => {{
        let Ok(_) = $target.write_partially::<std::convert::Infallible>($within.into(), || {
            $draw;
            Ok(())
        });
    }};
}
pub(super) use draw_to_target;

/// Creates an empty RGBA8 texture.
pub fn create_color_texture(context: &Context, [width, height]: [u32; 2], mipmaps: u32) -> Texture2D {
    let mipmap = Mipmap { filter: Interpolation::Linear, max_levels: mipmaps, max_ratio: 1 };
    let (filter, edge) = (Interpolation::Linear, Wrapping::ClampToEdge);
    Texture2D::new_empty::<[u8; 4]>(context, width, height, filter, filter, Some(mipmap), edge, edge)
}

/// Creates a float texture that shaders index as an array.
pub fn create_lookup_texture(context: &Context, mut texels: Vec<[f32; 4]>) -> Texture2D {
    let rows = texels.len().div_ceil(TABLE_WIDTH).max(1);
    texels.resize(rows * TABLE_WIDTH, [0.0; 4]);
    let (filter, edge) = (Interpolation::Nearest, Wrapping::ClampToEdge);
    let table =
        Texture2D::new_empty::<[f32; 4]>(context, TABLE_WIDTH as u32, rows as u32, filter, filter, None, edge, edge);
    // three-d flips texture data vertically.
    table.fill(&texels.chunks(TABLE_WIDTH).rev().collect::<Vec<_>>().concat());
    table
}

/// GPU copy of a `DrawGroup`.
pub struct GpuBuffers {
    revision: u64,
    positions: VertexBuffer<[f32; 3]>,
    normals: VertexBuffer<[i8; 4]>,
    uvs: VertexBuffer<[f32; 2]>,
    finishes: VertexBuffer<[u8; 4]>,
    slots: VertexBuffer<f32>,
    pub opaque: ElementBuffer<u32>,
    pub coarse: ElementBuffer<u32>,
    pub glass: ElementBuffer<u32>,
    poses: Texture2D,
}

impl GpuBuffers {
    /// Uploads the poses, and the geometry too if its revision differs from that of `old`.
    pub fn upload(context: &Context, group: &DrawGroup, old: Option<Self>) -> Self {
        let (batch, poses) = (
            &group.batch,
            create_lookup_texture(context, group.poses.iter().flat_map(|pose| pose.to_texels()).collect()),
        );
        match old {
            Some(old) if old.revision == group.revision => Self { poses, ..old },
            _ => Self {
                revision: group.revision,
                positions: VertexBuffer::new_with_data(context, &batch.positions),
                normals: VertexBuffer::new_with_data(context, &batch.normals),
                uvs: VertexBuffer::new_with_data(context, &batch.uvs),
                finishes: VertexBuffer::new_with_data(context, &batch.finishes),
                slots: VertexBuffer::new_with_data(context, &batch.slots),
                opaque: ElementBuffer::new_with_data(context, &batch.opaque),
                coarse: ElementBuffer::new_with_data(context, &batch.coarse),
                glass: ElementBuffer::new_with_data(context, &batch.glass),
                poses,
            },
        }
    }

    pub fn draw(&self, shader: &Shader, indices: &ElementBuffer<u32>, states: RenderStates, viewport: Viewport) {
        if indices.count() == 0 {
            return;
        }
        let program = &shader.set_texture("poses", &self.poses).0;
        program.use_vertex_attribute("position", &self.positions);
        program.use_vertex_attribute("slot", &self.slots);
        if program.requires_attribute("normal") {
            program.use_vertex_attribute("normal", &self.normals);
        }
        if program.requires_attribute("uv") {
            program.use_vertex_attribute("uv", &self.uvs);
        }
        if program.requires_attribute("finish") {
            program.use_vertex_attribute("finish", &self.finishes);
        }
        program.draw_elements(states, viewport, indices);
    }
}
