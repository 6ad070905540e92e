//! Decodes a buffer view of the `EXT_meshopt_compression` extension.

use meshopt_rs::{
    index::{buffer::decode_index_buffer, sequence::decode_index_sequence},
    vertex::{buffer::decode_vertex_buffer, filter},
};

/// The `count` elements of `stride` bytes in `encoded`. `mode` and `filter` are the extension's values.
pub fn decode_view(encoded: &[u8], count: usize, stride: usize, mode: &str, filter: &str) -> Option<Vec<u8>> {
    if mode == "ATTRIBUTES" {
        return apply_filter(decode_attributes(encoded, count, stride)?, stride, filter);
    }
    let mut indices = vec![0_u32; count];
    match mode {
        "TRIANGLES" if count.is_multiple_of(3) => decode_index_buffer(&mut indices, encoded).ok()?,
        "INDICES" => decode_index_sequence(&mut indices, encoded).ok()?,
        _ => return None,
    }
    Some(indices.into_iter().flat_map(|index| index.to_le_bytes().into_iter().take(stride)).collect())
}

/// The decoder takes the stride as a type, so each stride that exporters write has an arm.
fn decode_attributes(encoded: &[u8], count: usize, stride: usize) -> Option<Vec<u8>> {
    fn decode_elements<const STRIDE: usize>(encoded: &[u8], count: usize) -> Option<Vec<u8>> {
        let mut elements = vec![[0_u8; STRIDE]; count];
        decode_vertex_buffer(&mut elements, encoded).ok()?;
        Some(elements.into_flattened())
    }
    macro_rules! decode_by_stride {
        ($($stride:literal)*) => {
            match stride {
                $($stride => decode_elements::<$stride>(encoded, count),)*
                _ => None,
            }
        };
    }
    decode_by_stride!(4 8 12 16 20 24 28 32 36 40 44 48)
}

fn apply_filter(mut bytes: Vec<u8>, stride: usize, name: &str) -> Option<Vec<u8>> {
    match (name, stride) {
        ("NONE", _) => {}
        ("OCTAHEDRAL", 4) => filter::decode_filter_oct_8(bytes.as_chunks_mut().0.iter_mut()),
        ("OCTAHEDRAL", 8) => {
            let mut shorts: Vec<u16> = bytes.as_chunks().0.iter().copied().map(u16::from_le_bytes).collect();
            filter::decode_filter_oct_16(shorts.as_chunks_mut().0.iter_mut());
            bytes = shorts.into_iter().flat_map(u16::to_le_bytes).collect();
        }
        ("EXPONENTIAL", _) => {
            let mut words: Vec<u32> = bytes.as_chunks().0.iter().copied().map(u32::from_le_bytes).collect();
            filter::decode_filter_exp(words.iter_mut());
            bytes = words.into_iter().flat_map(u32::to_le_bytes).collect();
        }
        _ => return None,
    }
    Some(bytes)
}
