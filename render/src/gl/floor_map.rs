//! Tints areas of the floor. They are depth tested, so furniture and walls hide them.

use alcove_shapes::mesh::plan_to_mesh_position;
use glam::DVec2;
use three_d::core::{Context, Cull, RenderStates, VertexBuffer, WriteMask};

use super::{RenderPass, TRANSPARENT_STATES, device::Shader, shader_source::include_shader};

/// Above a rug.
const HEIGHT_MM: f64 = 30.0;
/// A frame's alpha is its bloom, so it is kept.
const STATES: RenderStates =
    RenderStates { write_mask: WriteMask { alpha: false, ..WriteMask::COLOR }, cull: Cull::None, ..TRANSPARENT_STATES };

/// Positions, and RGBA colors.
type ColoredVertices = (VertexBuffer<[f32; 3]>, VertexBuffer<[u8; 4]>);

pub(super) struct FloorMapPainter {
    shader: Shader,
    vertices: Option<ColoredVertices>,
}

impl FloorMapPainter {
    pub fn new(context: &Context) -> Result<Self, String> {
        let shader =
            Shader::new(context, &[include_shader!("floor_map.vert")], &[include_shader!("vertex_color.frag")])?;
        Ok(Self { shader, vertices: None })
    }

    pub fn upload_quads(&mut self, context: &Context, quads: &[([DVec2; 4], [u8; 4])]) {
        let (mut positions, mut tints) = (Vec::new(), Vec::new());
        for (corners, tint) in quads {
            positions
                .extend([0, 1, 2, 0, 2, 3].map(|index| plan_to_mesh_position(corners[index], HEIGHT_MM).to_array()));
            tints.extend([*tint; 6]);
        }
        self.vertices = (!quads.is_empty())
            .then(|| (VertexBuffer::new_with_data(context, &positions), VertexBuffer::new_with_data(context, &tints)));
    }

    pub fn draw(&self, pass: &RenderPass) {
        let Some((positions, tints)) = &self.vertices else { return };
        let program = &pass.bind(&self.shader).0;
        program.use_vertex_attribute("position", positions);
        program.use_vertex_attribute("tint", tints);
        program.draw_arrays(STATES, pass.viewport, positions.vertex_count());
    }
}
