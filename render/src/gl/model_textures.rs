//! The color textures of loaded models, as the layers of one array, so that all furniture stays one draw call.

use three_d::core::{Interpolation, Mipmap, Texture2DArray, Wrapping};
use web_sys::{ImageBitmap, WebGl2RenderingContext as Gl};

use super::{Renderer, device::Shader, shaders::compile_surface_shader};

/// The width and the height of every layer.
pub const MODEL_TEXTURE_SIZE_PX: u32 = 1024;
/// A layer takes 5.6 MB with its mipmaps.
pub const MAX_MODEL_TEXTURES: usize = 48;
/// The array grows by this many layers at a time.
const LAYER_ALLOCATION_STEP: usize = 4;

pub(super) struct ModelTextures {
    /// The surface shader with `MODEL_TEXTURES` defined.
    pub shader: Shader,
    pub array: Texture2DArray,
    uploaded_count: usize,
}

impl Renderer {
    /// Makes `images[index]` the layer `index`, uploading those that are new. Each is `MODEL_TEXTURE_SIZE_PX` square.
    pub fn set_model_textures(&mut self, images: &[ImageBitmap]) -> Result<(), String> {
        if images.len() == self.model_textures.as_ref().map_or(0, |textures| textures.uploaded_count) {
            return Ok(());
        }
        let (size, layer_count) = (MODEL_TEXTURE_SIZE_PX, images.len().next_multiple_of(LAYER_ALLOCATION_STEP) as u32);
        let create_array = || {
            let (filter, edge) = (Interpolation::Linear, Wrapping::Repeat);
            let mipmap = Some(Mipmap { filter, max_levels: 9, max_ratio: 4 });
            Texture2DArray::new_empty::<[u8; 4]>(
                &self.context,
                size,
                size,
                layer_count,
                filter,
                filter,
                mipmap,
                edge,
                edge,
            )
        };
        let ModelTextures { shader, array, uploaded_count } = match self.model_textures.take() {
            Some(textures) if textures.array.depth() == layer_count => textures,
            Some(textures) => ModelTextures { array: create_array(), uploaded_count: 0, ..textures },
            None => {
                let shader = compile_surface_shader(&self.context, include_str!("../shaders/model_textures.glsl"))?;
                ModelTextures { shader, array: create_array(), uploaded_count: 0 }
            }
        };
        // This binds the array. three-d itself can fill only all layers at once, from pixels in this module's memory.
        shader.0.use_texture_array("modelTextures", &array);
        for (layer, image) in images.iter().enumerate().skip(uploaded_count) {
            let (target, size) = (Gl::TEXTURE_2D_ARRAY, size as i32);
            (self.gl)
                .tex_sub_image_3d_with_image_bitmap(
                    target,
                    0,
                    0,
                    0,
                    layer as i32,
                    size,
                    size,
                    1,
                    Gl::RGBA,
                    Gl::UNSIGNED_BYTE,
                    image,
                )
                .map_err(|_| format!("WebGL rejected the model texture in layer {layer}"))?;
        }
        self.gl.generate_mipmap(Gl::TEXTURE_2D_ARRAY);
        self.model_textures = Some(ModelTextures { shader, array, uploaded_count: images.len() });
        Ok(())
    }
}
