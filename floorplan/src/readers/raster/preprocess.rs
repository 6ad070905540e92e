//! Decodes an image to grayscale, and normalizes it to dark lines on a uniform white background.

use std::io::Cursor;

use alcove_geometry::primitives::polygon::Bounds;
use glam::DVec2;
use image::{
    DynamicImage, GrayImage, ImageDecoder, ImageError, ImageReader, Luma,
    imageops::{self, FilterType},
};

use crate::readers::{PlanFormat, ReadError, limits};

/// A larger image takes longer to read with no gain in accuracy.
pub const MAX_SIDE_PX: u32 = 2400;
const MIN_PAPER_INTENSITY: u8 = 225;

pub fn get_image_size(image: &GrayImage) -> DVec2 {
    DVec2::new(image.width().into(), image.height().into())
}

/// Returns the image with its EXIF orientation applied and downscaled to `MAX_SIDE_PX`, and its size before
/// downscaling.
pub fn decode_image(bytes: &[u8]) -> Result<(GrayImage, DVec2), ReadError> {
    let damaged = |error: ImageError| match error {
        ImageError::Limits(_) => ReadError::TooManyPixels,
        error => ReadError::Damaged(PlanFormat::Picture, error.to_string().trim().to_owned()),
    };
    if is_truncated_jpeg(bytes) {
        return Err(ReadError::Damaged(PlanFormat::Picture, "its end is missing".to_owned()));
    }
    let reader = ImageReader::new(Cursor::new(bytes)).with_guessed_format().map_err(ReadError::from_cause)?;
    let mut decoder = reader.into_decoder().map_err(damaged)?;
    let (width, height) = decoder.dimensions();
    if u64::from(width) * u64::from(height) > limits::MAX_PIXELS {
        return Err(ReadError::TooManyPixels);
    }
    let orientation = decoder.orientation().map_err(damaged)?;
    let image = DynamicImage::from_decoder(decoder).map_err(damaged)?.into_luma_alpha8();
    let on_white = image.pixels().map(|pixel| 255 - (u16::from(255 - pixel[0]) * u16::from(pixel[1]) / 255) as u8);
    let gray = GrayImage::from_vec(width, height, on_white.collect()).ok_or(ReadError::TooManyPixels)?;
    let mut image = DynamicImage::from(gray);
    image.apply_orientation(orientation);
    let original = DVec2::new(image.width().into(), image.height().into());
    if width.max(height) > MAX_SIDE_PX {
        image = image.thumbnail(MAX_SIDE_PX, MAX_SIDE_PX);
    }
    Ok((image.into_luma8(), original))
}

/// The decoder fills missing data with gray, which would be read as a partial plan.
fn is_truncated_jpeg(bytes: &[u8]) -> bool {
    if !bytes.starts_with(&[0xff, 0xd8]) {
        return false;
    }
    let mut at = 2;
    while let Some(&[0xff, marker, high, low]) = bytes.get(at..at + 4) {
        if marker == 0xda {
            return !bytes[at..].windows(2).any(|pair| pair == [0xff, 0xd9]);
        }
        at += 2 + usize::from(u16::from_be_bytes([high, low]));
    }
    false
}

/// The intensity below which `fraction` of `pixels` lie.
fn compute_quantile(pixels: impl Iterator<Item = u8>, fraction: f64) -> u8 {
    let mut counts = [0u32; 256];
    pixels.for_each(|pixel| counts[usize::from(pixel)] += 1);
    let mut remaining = f64::from(counts.iter().sum::<u32>()) * fraction;
    let reached = counts.iter().position(|count| {
        remaining -= f64::from(*count);
        remaining <= 0.0
    });
    reached.unwrap_or(255) as u8
}

/// Inverts a blueprint and removes uneven illumination. Returns `true` if there was any, as in a photograph or scan.
pub fn normalize_background(image: &mut GrayImage) -> bool {
    let image_quantile = |image: &GrayImage, fraction| compute_quantile(image.iter().copied().step_by(3), fraction);
    let [dark, median, light] = [0.01, 0.5, 0.99].map(|fraction| i32::from(image_quantile(image, fraction)));
    let is_blueprint =
        median < 110 && light - median > 3 * (median - dark) && i32::from(image_quantile(image, 0.7)) < median + 25;
    if is_blueprint {
        imageops::invert(image);
    }
    if image_quantile(image, 0.7) >= 245 {
        return false;
    }
    let (width, height) = image.dimensions();
    let cell = (width.max(height) / 40).max(4);
    let light = GrayImage::from_fn(width.div_ceil(cell), height.div_ceil(cell), |column, row| {
        let span = |index: u32, end: u32| (index.saturating_sub(1) * cell..((index + 2) * cell).min(end)).step_by(3);
        let around = span(row, height).flat_map(|y| span(column, width).map(move |x| (x, y)));
        Luma([compute_quantile(around.map(|(x, y)| image.get_pixel(x, y)[0]), 0.85)])
    });
    let light = DynamicImage::from(light).resize_exact(width, height, FilterType::Triangle).into_luma8();
    for (pixel, light) in image.iter_mut().zip(light.iter()) {
        *pixel = (u32::from(*pixel) * 265 / u32::from(*light).max(20)).min(255) as u8;
    }
    let black_point = u32::from(image_quantile(image, 0.003).min(130));
    image
        .iter_mut()
        .for_each(|pixel| *pixel = (u32::from(*pixel).saturating_sub(black_point) * 255 / (255 - black_point)) as u8);
    true
}

/// The bounds of the pixels within `search_bounds` that are darker than paper, or `None` if there are none.
pub fn find_ink_bounds(image: &GrayImage, search_bounds: Bounds) -> Option<Bounds> {
    let [low, high] = [search_bounds.min, search_bounds.max].map(|at| at.clamp(DVec2::ZERO, get_image_size(image)));
    let mut points = Vec::new();
    for (y, row) in image.chunks(image.width() as usize).enumerate().take(high.y as usize).skip(low.y as usize) {
        let (row, is_ink) = (row.get(low.x as usize..high.x as usize)?, |pixel: &u8| *pixel < MIN_PAPER_INTENSITY);
        let ends = row.iter().position(is_ink).into_iter().chain(row.iter().rposition(is_ink));
        points.extend(ends.map(|x| DVec2::new(low.x.floor() + x as f64, y as f64)));
    }
    (!points.is_empty()).then(|| Bounds::from_points(points))
}

/// Crops `image` to `bounds` and resizes it by `zoom`. Also returns the crop's origin and the exact zoom after
/// rounding.
pub fn crop_and_resize(image: &GrayImage, bounds: Bounds, zoom: f64) -> (GrayImage, DVec2, DVec2) {
    let low = bounds.min.floor().clamp(DVec2::ZERO, get_image_size(image) - 1.0);
    let span = bounds.max.ceil().clamp(low + 1.0, get_image_size(image)) - low;
    let target_size = (span * zoom).round().max(DVec2::ONE);
    let part = imageops::crop_imm(image, low.x as u32, low.y as u32, span.x as u32, span.y as u32).to_image();
    let part =
        DynamicImage::from(part).resize_exact(target_size.x as u32, target_size.y as u32, FilterType::CatmullRom);
    (part.into_luma8(), low, target_size / span)
}
