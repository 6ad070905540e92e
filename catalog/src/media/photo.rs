//! Decodes merchants' and users' images within a memory limit, and encodes thumbnails and textures.

use std::io::Cursor;

use alcove_scene::Color;
use alcove_shapes::textured::EncodedImage;
use image::{
    DynamicImage, ImageDecoder, ImageFormat, ImageReader, Limits, Rgba, RgbaImage, codecs::jpeg::JpegEncoder, imageops,
};

const MAX_PHOTO_SIZE_PX: u32 = 400;
const MAX_DECODED_BYTES: u64 = 160 << 20;
const THUMBNAIL_QUALITY: u8 = 82;
const TEXTURE_QUALITY: u8 = 88;

/// The image as a browser displays it, with its EXIF orientation applied.
pub(crate) fn decode_image(bytes: &[u8]) -> Option<DynamicImage> {
    let mut limits = Limits::default();
    limits.max_alloc = Some(MAX_DECODED_BYTES);
    let mut reader = ImageReader::new(Cursor::new(bytes)).with_guessed_format().ok()?;
    reader.limits(limits);
    let mut decoder = reader.into_decoder().ok().filter(|decoder| decoder.total_bytes() <= MAX_DECODED_BYTES)?;
    let orientation = decoder.orientation().ok();
    let mut image = DynamicImage::from_decoder(decoder).ok()?;
    orientation.into_iter().for_each(|orientation| image.apply_orientation(orientation));
    Some(image)
}

/// A copy of `image` whose longer side is at most `max_side_px`.
pub(crate) fn shrink_to_fit(image: &RgbaImage, max_side_px: u32) -> RgbaImage {
    let longer_side = image.width().max(image.height());
    if longer_side <= max_side_px {
        return image.clone();
    }
    let shrink = |side: u32| (u64::from(side) * u64::from(max_side_px) / u64::from(longer_side)).max(1) as u32;
    imageops::thumbnail(image, shrink(image.width()), shrink(image.height()))
}

pub(crate) fn flatten_on_white(image: &RgbaImage) -> RgbaImage {
    RgbaImage::from_fn(image.width(), image.height(), |x, y| {
        let [red, green, blue, alpha] = image.get_pixel(x, y).0.map(u16::from);
        Rgba([red, green, blue, 255].map(|channel| (channel * alpha / 255 + 255 - alpha) as u8))
    })
}

/// The mean of the pixels that are not holes.
pub(crate) fn compute_mean_color(image: &RgbaImage) -> Color {
    let (mut sums, mut count) = ([0_u64; 3], 0);
    for pixel in image.pixels().filter(|pixel| pixel[3] >= 128) {
        sums.iter_mut().zip(pixel.0).for_each(|(sum, channel)| *sum += u64::from(channel));
        count += 1;
    }
    Color(sums.iter().fold(0, |color, sum| color << 8 | (sum / count.max(1)) as u32))
}

/// Re-encodes an image as a small JPEG on white, so that no byte of the merchant's file is ever served.
pub(crate) fn to_thumbnail_jpeg(bytes: &[u8]) -> Option<Vec<u8>> {
    encode_thumbnail(&shrink_to_fit(&decode_image(bytes)?.into_rgba8(), MAX_PHOTO_SIZE_PX))
}

pub(crate) fn encode_thumbnail(photo: &RgbaImage) -> Option<Vec<u8>> {
    encode_jpeg(&flatten_on_white(photo), THUMBNAIL_QUALITY)
}

/// A PNG if the texture `has_holes`, and otherwise a JPEG, which drops the alpha channel.
pub(crate) fn encode_texture(image: &RgbaImage, has_holes: bool) -> Option<EncodedImage> {
    if !has_holes {
        return Some(EncodedImage(encode_jpeg(image, TEXTURE_QUALITY)?.into()));
    }
    let mut png = Cursor::new(Vec::new());
    image.write_to(&mut png, ImageFormat::Png).ok()?;
    Some(EncodedImage(png.into_inner().into()))
}

fn encode_jpeg(image: &RgbaImage, quality: u8) -> Option<Vec<u8>> {
    let mut jpeg = Vec::new();
    JpegEncoder::new_with_quality(&mut jpeg, quality).encode_image(image).ok()?;
    Some(jpeg)
}
