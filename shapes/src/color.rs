//! Color mixing and conversion.

use alcove_scene::{Color, SurfaceFinish};

/// Interpolates from `from` to `to` by `fraction`, in sRGB.
pub fn mix_colors(from: Color, to: Color, fraction: f32) -> Color {
    let channels = from.to_rgb().into_iter().zip(to.to_rgb());
    Color(channels.fold(0, |color, (from, to)| {
        color << 8 | (f32::from(from) + (f32::from(to) - f32::from(from)) * fraction).round() as u32
    }))
}

/// Mixes the color toward a warm white by `fraction`.
pub fn lighten(finish: SurfaceFinish, fraction: f32) -> SurfaceFinish {
    SurfaceFinish { color: mix_colors(finish.color, Color(0xf8f4ec), fraction), ..finish }
}

/// Mixes the color toward a warm black by `fraction`.
pub fn darken(finish: SurfaceFinish, fraction: f32) -> SurfaceFinish {
    SurfaceFinish { color: mix_colors(finish.color, Color(0x17130f), fraction), ..finish }
}

/// Red, green and blue in linear light, from 0 to 1.
pub fn to_linear_rgb(color: Color) -> [f32; 3] {
    color.to_rgb().map(|channel| match f32::from(channel) / 255.0 {
        low @ ..=0.04045 => low / 12.92,
        high => ((high + 0.055) / 1.055).powf(2.4),
    })
}
