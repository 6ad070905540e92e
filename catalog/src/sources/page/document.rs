//! Decodes a saved page and parses its HTML within limits.

use std::{borrow::Cow, sync::LazyLock};

use regex::{Regex, bytes};
use rustc_hash::FxHashMap;
use scraper::{ElementRef, Html};

use crate::{
    error::{ErrorCause, ShopError},
    text::decode_text,
};

/// A page that a browser saved as one file holds its pictures too.
pub const MAX_PAGE_BYTES: usize = 20 << 20;
const MAX_TAG_COUNT: usize = 200_000;
/// The HTML parser's time for each tag grows with the number of open elements.
const MAX_OPEN_ELEMENTS: usize = 2000;
const SNIFF_BYTES: usize = 2048;
/// Elements that need no end tag.
const SELF_CLOSING_TAGS: &str = "area base br col embed hr img input link meta param source track wbr p li dt dd td th \
    tr option path use circle rect line polygon polyline ellipse stop";
/// The HTML parser copies an unclosed one of these into every later paragraph, so each is renamed with `RENAMED_PREFIX`.
const FORMATTING_TAGS: &str = "a b big code em font i nobr s small strike strong tt u";
const RENAMED_PREFIX: &str = "x-";

static HTML_START: LazyLock<bytes::Regex> = LazyLock::new(|| {
    let markup = r"^(?:\xEF\xBB\xBF)?\s*(?:<[?!][^>]*>\s*)*<(?:!doctype html|html|head|body|meta|title)[\s>]";
    bytes::Regex::new(&format!(r"(?is-u){markup}|^\s*<!--.*<(?:!doctype )?html|content-type: multipart/related"))
        .expect("the pattern is valid")
});

/// The quoted-printable HTML part of an MHTML file.
static MHTML_PART: LazyLock<bytes::Regex> = LazyLock::new(|| {
    bytes::Regex::new(r"(?i-u)\ncontent-type: text/html[^\n]*\n(?:[^\r\n][^\n]*\n)*\r?\n")
        .expect("the pattern is valid")
});

static QUOTED_PRINTABLE_ESCAPE: LazyLock<bytes::Regex> =
    LazyLock::new(|| bytes::Regex::new(r"=\r?\n|=[0-9A-F]{2}").expect("the pattern is valid"));

static MHTML_BOUNDARY: LazyLock<bytes::Regex> =
    LazyLock::new(|| bytes::Regex::new(r"(?i-u)\n--[^\n]*\ncontent-").expect("the pattern is valid"));

/// A start or end tag up to the end of its name. A script's JSON writes an end tag as `<\/div>`.
static TAG_NAME: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"<(?:\\?/)?[a-zA-Z][a-zA-Z0-9-]*").expect("the pattern is valid"));

/// Whether `bytes` starts as a web page does, and not as a product's text, a feed or a spreadsheet.
pub fn is_html(bytes: &[u8]) -> bool {
    let start = &bytes[..bytes.len().min(SNIFF_BYTES)];
    let is_utf16 = start.starts_with(b"\xff\xfe") || start.starts_with(b"\xfe\xff");
    HTML_START.is_match(start) || is_utf16 && HTML_START.is_match(decode_text(start).0.as_bytes())
}

fn create_limit_error(problem: String) -> ShopError {
    let suggestion = "Paste the product's name, price and measurements as text.";
    ShopError::from_invalid_input(format!("The page {problem}."), suggestion).with_cause(ErrorCause::TooLarge)
}

/// The HTML source of a page, or of the main part of an MHTML file.
pub fn decode_page(bytes: &[u8]) -> Result<Cow<'_, str>, ShopError> {
    if bytes.len() > MAX_PAGE_BYTES {
        return Err(create_limit_error(format!("is larger than {} MB", MAX_PAGE_BYTES >> 20)));
    }
    let is_mhtml = !bytes.trim_ascii_start().starts_with(b"<");
    let Some(headers) = MHTML_PART.find(&bytes[..bytes.len().min(4 * SNIFF_BYTES)]).filter(|_| is_mhtml) else {
        return Ok(decode_text(bytes).0);
    };
    let part = &bytes[headers.end()..];
    let part = &part[..MHTML_BOUNDARY.find(part).map_or(part.len(), |boundary| boundary.start())];
    if !String::from_utf8_lossy(headers.as_bytes()).contains("quoted-printable") {
        return Ok(decode_text(part).0);
    }
    let unescaped = QUOTED_PRINTABLE_ESCAPE.replace_all(part, |escape: &bytes::Captures| {
        Vec::from_iter(u8::from_str_radix(&String::from_utf8_lossy(&escape[0][1..]), 16))
    });
    Ok(decode_text(&unescaped).0.into_owned().into())
}

pub fn parse_page(source: &str) -> Result<Html, ShopError> {
    let is_listed = |names: &str, name: &str| names.split(' ').any(|known| known.eq_ignore_ascii_case(name));
    // By tag name: the number of open elements, whether they count, and whether the tag is renamed.
    let mut tags: FxHashMap<&str, (usize, bool, bool)> = FxHashMap::default();
    let (mut renamed, mut copied_end, mut open_count) = (String::with_capacity(source.len() * 9 / 8), 0, 0);
    for (index, tag) in TAG_NAME.find_iter(source).enumerate() {
        let name = tag.as_str().trim_start_matches(['<', '\\', '/']);
        let (count, is_counted, is_renamed) = tags
            .entry(name)
            .or_insert_with(|| (0, !is_listed(SELF_CLOSING_TAGS, name), is_listed(FORMATTING_TAGS, name)));
        if tag.len() == name.len() + 1 && *is_counted {
            (*count, open_count) = (*count + 1, open_count + 1);
        } else if *count > 0 {
            (*count, open_count) = (*count - 1, open_count - 1);
        }
        if index == MAX_TAG_COUNT || open_count > MAX_OPEN_ELEMENTS {
            return Err(create_limit_error(format!(
                "has over {MAX_TAG_COUNT} tags, or nests over {MAX_OPEN_ELEMENTS} deep"
            )));
        }
        if *is_renamed {
            let name_start = tag.end() - name.len();
            renamed.extend([&source[copied_end..name_start], RENAMED_PREFIX]);
            copied_end = name_start;
        }
    }
    renamed.push_str(&source[copied_end..]);
    Ok(Html::parse_document(&renamed))
}

/// The tag name of `element` in the page's source.
pub fn get_tag_name(element: ElementRef<'_>) -> &str {
    let name = element.value().name();
    name.strip_prefix(RENAMED_PREFIX).unwrap_or(name)
}

/// The text in `element` as one line, cut after about `max_bytes`.
pub fn collect_text(element: ElementRef, max_bytes: usize) -> String {
    let mut text = String::new();
    for word in element.text().flat_map(str::split_whitespace) {
        if text.len() > max_bytes {
            break;
        }
        text.extend([if text.is_empty() { "" } else { " " }, &word[..word.floor_char_boundary(max_bytes)]]);
    }
    text
}

pub fn iter_elements(html: &Html) -> impl Iterator<Item = ElementRef<'_>> {
    html.root_element().descendent_elements()
}

/// Inflates `bytes` if they are gzipped, as the bookmarklet sends them. It stops just past `MAX_PAGE_BYTES`.
pub fn decompress_page(bytes: &[u8]) -> Result<std::borrow::Cow<'_, [u8]>, ShopError> {
    use std::io::Read;
    if !bytes.starts_with(&[0x1f, 0x8b]) {
        return Ok(bytes.into());
    }
    let mut page = Vec::new();
    flate2::read::GzDecoder::new(bytes).take(MAX_PAGE_BYTES as u64 + 1).read_to_end(&mut page).map_err(|_| {
        ShopError::from_invalid_input("The page arrived cut short or damaged.", "Save the page and drop the file.")
    })?;
    Ok(page.into())
}
