//! A decoded texture, for renderers that run on the server.

use std::io::Cursor;

use glam::{Vec2, Vec4};
use image::{ImageReader, Limits, RgbaImage};

use super::EncodedImage;

/// A stored model may come from an imported home, so its images are not trusted.
const MAX_TEXTURE_SIZE_PX: u32 = 2048;

/// Never empty.
#[derive(Clone, Debug)]
pub struct TextureImage(RgbaImage);

impl TextureImage {
    /// `None` if `encoded` is damaged or has a side over `MAX_TEXTURE_SIZE_PX`.
    pub fn from_encoded(encoded: &EncodedImage) -> Option<Self> {
        let mut limits = Limits::default();
        (limits.max_image_width, limits.max_image_height) = (Some(MAX_TEXTURE_SIZE_PX), Some(MAX_TEXTURE_SIZE_PX));
        let mut reader = ImageReader::new(Cursor::new(&encoded.0)).with_guessed_format().ok()?;
        reader.limits(limits);
        Some(reader.decode().ok()?.into_rgba8()).filter(|pixels| !pixels.is_empty()).map(Self)
    }

    /// The bilinear sample at `uv`, which repeats. Channels are from 0 to 1, and are not converted from sRGB.
    pub fn sample_bilinear(&self, uv: Vec2) -> Vec4 {
        let (width, height) = self.0.dimensions();
        let position = (uv - uv.floor()) * Vec2::new(width as f32, height as f32) + 0.5;
        let (x, y, weight) = (position.x as u32 + width - 1, position.y as u32 + height - 1, position.fract());
        let get_texel = |x: u32, y: u32| Vec4::from(self.0.get_pixel(x % width, y % height).0.map(f32::from));
        let sample_row = |y: u32| get_texel(x, y).lerp(get_texel(x + 1, y), weight.x);
        sample_row(y).lerp(sample_row(y + 1), weight.y) / 255.0
    }
}
