//! Rewrites a text DXF into one that the `dxf` crate reads correctly, and finds what that crate omits.

use std::{borrow::Cow, collections::BTreeSet, fmt::Write, sync::LazyLock};

use encoding_rs::Encoding;
use glam::DVec2;
use regex::{Captures, Regex};

use super::fills::{parse_hatch, parse_multiline};
use crate::readers::format::detect_encoding;

/// The line type of a polyline that stands for a filled area. No CAD program allows the `*` in a name.
pub const FILL_LINE_TYPE: &str = "*FILL";
/// The group codes that start an entity, and the embedded object of an AutoCAD 2018 MTEXT.
const ENTITY_CODE: i32 = 0;
const EMBEDDED_OBJECT_CODE: i32 = 101;
/// A chunk of a long MTEXT, whose trailing space separates two words.
const TEXT_CHUNK_CODE: i32 = 3;
/// An entity's layer, visibility and paper space flag.
const COMMON_CODES: [i32; 3] = [8, 60, 67];

static CODE_PAGE_PATTERN: LazyLock<regex::bytes::Regex> = LazyLock::new(|| {
    regex::bytes::Regex::new(r"(?i-u)\$DWGCODEPAGE(?:\s+3\s+|\x00\x03\x00?)(?:ANSI_|DOS)(\d+)")
        .expect("the pattern is a constant")
});
static ESCAPE_PATTERN: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\\(?:U\+|M\+([1-5]))([0-9A-Fa-f]{4})").expect("the pattern is a constant"));

pub type CodePair<'a> = (i32, &'a str);

/// The lowercase names of the layers that a CAD program does not show.
#[derive(Default)]
pub struct HiddenLayers {
    pub off: BTreeSet<String>,
    /// A frozen layer also hides the other layers' entities in a block that is inserted on it.
    pub frozen: BTreeSet<String>,
}

fn get_code_page_encoding(code_page: &str) -> Option<&'static Encoding> {
    Some(match code_page {
        "932" => encoding_rs::SHIFT_JIS,
        "936" => encoding_rs::GBK,
        "949" => encoding_rs::EUC_KR,
        "950" => encoding_rs::BIG5,
        "866" => encoding_rs::IBM866,
        _ => Encoding::for_label(format!("windows-{code_page}").as_bytes())?,
    })
}

/// UTF-8 if `file` is that, else its `$DWGCODEPAGE`. Programs write 1252 there whatever they use, so that is detected.
pub fn find_encoding(file: &[u8]) -> &'static Encoding {
    let declared = CODE_PAGE_PATTERN.captures(file).filter(|_| str::from_utf8(file).is_err());
    let declared = declared.and_then(|found| get_code_page_encoding(str::from_utf8(&found[1]).ok()?));
    declared.filter(|encoding| *encoding != encoding_rs::WINDOWS_1252).unwrap_or_else(|| detect_encoding(file))
}

/// Decodes `\U+XXXX`, and `\M+nXXXX`, whose two bytes are in the Asian code page numbered `n`.
pub fn decode_escapes(text: &str) -> Cow<'_, str> {
    ESCAPE_PATTERN.replace_all(text, |escape: &Captures| {
        let value = u16::from_str_radix(&escape[2], 16).unwrap_or_default();
        let code_page = match escape.get(1).map(|number| number.as_str()) {
            None => return char::from_u32(value.into()).unwrap_or(char::REPLACEMENT_CHARACTER).to_string(),
            Some("1") => "932",
            Some("2") => "950",
            Some("5") => "936",
            Some(_) => "949",
        };
        let bytes = value.to_be_bytes();
        get_code_page_encoding(code_page)
            .map(|it| it.decode_without_bom_handling(&bytes).0.into_owned())
            .unwrap_or_default()
    })
}

pub fn find_value<'a>(record: &[CodePair<'a>], code: i32) -> Option<&'a str> {
    record.iter().find(|pair| pair.0 == code).map(|pair| pair.1.trim())
}

pub fn find_integer(record: &[CodePair], code: i32) -> i64 {
    find_value(record, code).and_then(|value| value.parse().ok()).unwrap_or(0)
}

fn write_polyline(output: &mut String, record: &[CodePair], line_type: &str, points: &[DVec2]) {
    *output += "0\nLWPOLYLINE\n";
    for (code, value) in record.iter().filter(|pair| COMMON_CODES.contains(&pair.0)) {
        _ = writeln!(output, "{code}\n{value}");
    }
    _ = writeln!(output, "6\n{line_type}\n90\n{}", points.len());
    points.iter().for_each(|point| _ = writeln!(output, "10\n{:e}\n20\n{:e}", point.x, point.y));
}

/// Returns `text` without embedded objects, and with each HATCH and MLINE as a filled polyline. The error is for a line
/// that should hold a group code and does not.
pub fn rewrite_source(text: &str) -> Result<(String, HiddenLayers), String> {
    let (mut output, mut hidden) = (String::with_capacity(text.len()), HiddenLayers::default());
    let text = if text.trim_end().contains('\n') { text.into() } else { Cow::from(text.replace('\r', "\n")) };
    let (mut lines, mut record): (_, Vec<CodePair>) = (text.trim_start().lines().zip(1..), Vec::new());
    while let (Some((code, line_number)), Some((value, _))) = (lines.next(), lines.next()) {
        let code: i32 = code.trim().parse().map_err(|_| format!("line {line_number} is not a group code"))?;
        if code == ENTITY_CODE {
            write_record(&mut output, &std::mem::take(&mut record), &mut hidden);
            if value.trim() == "EOF" {
                return Ok((output + "0\nEOF\n", hidden));
            }
        }
        record.push((code, if code == TEXT_CHUNK_CODE { value } else { value.trim_end() }));
    }
    Err("its end is missing".into())
}

fn write_record(output: &mut String, record: &[CodePair], hidden: &mut HiddenLayers) {
    let mut loops = match find_value(record, ENTITY_CODE) {
        Some("HATCH") => parse_hatch(record),
        Some("MLINE") => parse_multiline(record),
        kind => {
            if kind == Some("LAYER") {
                let name = find_value(record, 2).unwrap_or_default().to_lowercase();
                hidden.off.extend((find_integer(record, 62) < 0).then(|| name.clone()));
                hidden.frozen.extend((find_integer(record, 70) & 1 == 1).then_some(name));
            }
            for (code, value) in record.iter().take_while(|pair| pair.0 != EMBEDDED_OBJECT_CODE) {
                _ = writeln!(output, "{code}\n{value}");
            }
            return;
        }
    };
    for ring in &mut loops {
        ring.dedup();
        ring.truncate(ring.len() - usize::from(ring.len() > 1 && ring.first() == ring.last()));
    }
    // Each loop is entered from the first point and left by the same line, which an even-odd fill ignores.
    let Some(origin) = loops.iter().flatten().next().copied() else { return };
    let closed = loops.iter().flat_map(|ring| ring.iter().chain(ring.first()).copied().chain([origin]));
    write_polyline(output, record, FILL_LINE_TYPE, &closed.collect::<Vec<_>>());
}
