//! File format and text encoding detection.

use std::borrow::Cow;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::Encoding;
use serde::Serialize;

use super::ReadError;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum PlanFormat {
    Picture,
    Pdf,
    Svg,
    Dxf,
    SweetHome,
    RoomPlan,
    Outline,
}

impl PlanFormat {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Picture => "picture",
            Self::Pdf => "PDF",
            Self::Svg => "SVG drawing",
            Self::Dxf => "DXF drawing",
            Self::SweetHome => "Sweet Home 3D file",
            Self::RoomPlan => "RoomPlan scan",
            Self::Outline => "JSON file",
        }
    }

    /// Detects the format from the content, because file extensions are often wrong or missing.
    pub(super) fn detect(bytes: &[u8]) -> Result<Self, ReadError> {
        // Every signature is ASCII, so only a BOM affects this decoding.
        let head = encoding_rs::UTF_8.decode(&bytes[..bytes.len().min(4096)]).0;
        let head = head.trim_start();
        let lines: Vec<&str> = head.split(['\r', '\n']).filter(|line| !line.is_empty()).map(str::trim).collect();
        Ok(match bytes {
            [] => return Err(ReadError::Empty),
            [0x89, b'P', b'N', b'G', ..] | [0xff, 0xd8, 0xff, ..] => Self::Picture,
            [b'R', b'I', b'F', b'F', _, _, _, _, b'W', b'E', b'B', b'P', ..] => Self::Picture,
            [b'P', b'K', 3, 4, ..] => Self::SweetHome,
            [0xac, 0xed, 0, 5, ..] => return Err(ReadError::OldSweetHome),
            [_, _, _, _, b'f', b't', b'y', b'p', ..] => {
                return Err(ReadError::UnsupportedFormat("HEIC or AVIF", "JPEG"));
            }
            [b'G', b'I', b'F', b'8', ..] | [b'I', b'I', 42 | 43, 0, ..] | [b'M', b'M', 0, 42 | 43, ..] => Self::Picture,
            [b'B', b'M', _, _, _, _, _, _, _, _, _, _, _, _, _, 0, 0, 0, ..] => Self::Picture,
            [b'A', b'C', b'1', b'0', ..] => return Err(ReadError::UnsupportedFormat("DWG", "DXF or PDF")),
            _ if head.starts_with("ISO-10303-21") => return Err(ReadError::UnsupportedFormat("IFC", "DXF or PDF")),
            _ if head.starts_with('{') => Self::Outline,
            _ if head.contains("%PDF-") => Self::Pdf,
            _ if head.starts_with('<') && head.contains("<svg") => Self::Svg,
            _ if head.starts_with("AutoCAD Binary DXF") || lines.windows(2).any(|pair| pair == ["0", "SECTION"]) => {
                Self::Dxf
            }
            _ => return Err(ReadError::UnknownFormat),
        })
    }
}

/// Decodes text whose encoding is given by its BOM, or else detected.
pub(super) fn decode_text(bytes: &[u8]) -> Cow<'_, str> {
    detect_encoding(bytes).decode(bytes).0
}

pub(super) fn detect_encoding(bytes: &[u8]) -> &'static Encoding {
    // The detector gives the same answer for valid UTF-8, but takes seconds on a large file.
    if str::from_utf8(bytes).is_ok() {
        return encoding_rs::UTF_8;
    }
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    for line in bytes.split_inclusive(|byte| *byte == b'\n').filter(|line| !line.is_ascii()) {
        detector.feed(line, false);
    }
    detector.feed(&[], true);
    detector.guess(None, Utf8Detection::Allow)
}
