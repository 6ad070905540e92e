//! Decodes the Basis Universal textures of `KHR_texture_basisu`.

use basisu::{DecodeFlags, SourceFormat, TargetFormat, Transcoder};
use image::RgbaImage;

const MAX_SIDE_PX: u32 = 4096;
const MAX_LEVEL_COUNT: u32 = MAX_SIDE_PX.ilog2() + 1;
/// Byte offsets in a KTX2 file, of the header's `pixelWidth` and of the first level's `uncompressedByteLength`.
const WIDTH_OFFSET: usize = 20;
const LEVEL_LENGTH_OFFSET: usize = 96;
const LEVEL_ENTRY_BYTES: usize = 24;

/// Whether `bytes` is one 2D texture within the limits. The transcoder allocates whatever the header states.
fn is_within_limits(bytes: &[u8]) -> Option<bool> {
    let fields = bytes.get(WIDTH_OFFSET..)?.first_chunk::<24>()?.as_chunks().0;
    let [width, height, depth, layer_count, face_count, level_count] =
        std::array::from_fn(|index| u32::from_le_bytes(fields[index]));
    // UASTC has one byte for each texel.
    let is_level_small = |level: u32| {
        let length =
            bytes.get(LEVEL_LENGTH_OFFSET + level as usize * LEVEL_ENTRY_BYTES..).and_then(<[u8]>::first_chunk);
        length.is_some_and(|length| u64::from_le_bytes(*length) <= u64::from(MAX_SIDE_PX).pow(2))
    };
    Some(
        bytes.starts_with(b"\xabKTX 20")
            && width.max(height) <= MAX_SIDE_PX
            && (depth, layer_count, face_count) == (0, 0, 1)
            && level_count <= MAX_LEVEL_COUNT
            && (0..level_count.max(1)).all(is_level_small),
    )
}

/// The largest mipmap level of `bytes` within `max_side_px`, or else its smallest. `None` if it cannot be decoded.
pub fn decode_ktx2(bytes: &[u8], max_side_px: u32) -> Option<RgbaImage> {
    is_within_limits(bytes)?.then_some(())?;
    let is_allowed_by_gltf =
        |it: &Transcoder| matches!(it.source_format(), SourceFormat::Etc1s | SourceFormat::UastcLdr);
    let transcoder = Transcoder::new(bytes).ok().filter(is_allowed_by_gltf)?;
    let (width, height) = transcoder.base_dimensions();
    let halving_count = width.max(height).div_ceil(max_side_px).next_power_of_two().ilog2();
    let level = halving_count.min(transcoder.level_count() - 1);
    let info = transcoder.image_level_info(level).ok()?;
    let pixels = transcoder.transcode(level, TargetFormat::Rgba32, DecodeFlags::NONE).ok()?;
    RgbaImage::from_raw(info.width, info.height, pixels)
}
