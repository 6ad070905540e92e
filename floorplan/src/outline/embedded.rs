//! Embeds an outline in an exported drawing, so that importing the drawing restores it exactly.
//!
//! The outline is compressed and written as short ASCII lines, which fit in a comment of any format. The first line
//! holds a digest of the whole file, so that an edited drawing is traced instead.

use std::{io::Read, ops::Range, sync::LazyLock};

use base64::prelude::*;
use flate2::{
    Compression,
    read::{ZlibDecoder, ZlibEncoder},
};
use regex::bytes::Regex;
use sha2::{Digest, Sha256};

use super::Outline;

/// Bounds the decompression of an embedded outline.
const MAX_JSON_BYTES: u64 = 50 << 20;

/// Once base64-encoded, this many bytes fit in one DXF line.
const BYTES_PER_LINE: usize = 168;

static LINE_PATTERN: LazyLock<Regex> =
    LazyLock::new(|| Regex::new("alcove-outline:([A-Za-z0-9+/=]+)").expect("the pattern is a constant"));

/// Encodes `outline` as ASCII lines, the first a placeholder for `insert_digest`. Write them before any user-supplied
/// text.
pub fn encode_lines(outline: &Outline) -> std::io::Result<Vec<String>> {
    let mut compressed = Vec::new();
    ZlibEncoder::new(serde_json::to_vec(outline)?.as_slice(), Compression::default()).read_to_end(&mut compressed)?;
    let parts = [[0; 32].as_slice()].into_iter().chain(compressed.chunks(BYTES_PER_LINE));
    Ok(parts.map(|part| format!("alcove-outline:{}", BASE64_STANDARD.encode(part))).collect())
}

fn find_payload_ranges(file: &[u8]) -> impl Iterator<Item = Range<usize>> {
    LINE_PATTERN.captures_iter(file).filter_map(|line| Some(line.get(1)?.range()))
}

/// Base64 SHA-256 of `file`, excluding `digest_range` and the BOM and carriage returns that Windows editors add.
fn compute_digest(file: &[u8], digest_range: &Range<usize>) -> String {
    let (before, mut digest) = (&file[..digest_range.start], Sha256::new());
    for part in [before.strip_prefix("\u{feff}".as_bytes()).unwrap_or(before), &file[digest_range.end..]] {
        part.split(|byte| *byte == b'\r').for_each(|line| digest.update(line));
    }
    BASE64_STANDARD.encode(digest.finalize())
}

pub fn insert_digest(mut file: Vec<u8>) -> Vec<u8> {
    let first = find_payload_ranges(&file).next();
    if let Some(digest_range) = first {
        file.splice(digest_range.clone(), compute_digest(&file, &digest_range).into_bytes());
    }
    file
}

/// Returns the embedded outline's JSON, or `None` if there is none or the digest shows that `file` was modified.
pub fn extract_json(file: &[u8]) -> Option<Vec<u8>> {
    let mut parts = find_payload_ranges(file);
    parts.next().filter(|digest_range| compute_digest(file, digest_range).as_bytes() == &file[digest_range.clone()])?;
    let compressed: Vec<u8> = parts.map_while(|part| BASE64_STANDARD.decode(&file[part]).ok()).flatten().collect();
    let mut json = Vec::new();
    ZlibDecoder::new(compressed.as_slice()).take(MAX_JSON_BYTES).read_to_end(&mut json).ok()?;
    Some(json)
}
