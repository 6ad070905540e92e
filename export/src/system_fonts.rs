//! Text in scripts that the built-in typeface lacks, drawn with this computer's fonts.

use std::{
    collections::HashMap,
    sync::{LazyLock, Mutex},
};

use alcove_floorplan::typeface::{BuiltinFontResolver, FONT_FACES, FontFace};
use alcove_shapes::plan::escape_xml;
use resvg::{
    tiny_skia::Path,
    usvg::{self, Font, FontData, FontKey, FontResolver, Node},
};
use skrifa::{FontRef, MetadataProvider};

/// The font size at which text is outlined.
pub const OUTLINE_SIZE: f64 = 100.0;

/// Fonts are listed only when a name first needs one.
static DATABASE: LazyLock<fontdb::Database> = LazyLock::new(|| {
    let mut database = fontdb::Database::new();
    database.load_system_fonts();
    database
});

/// The index in `DATABASE` of a face that has `character`, with upright sans-serif faces of regular weight first.
fn find_system_face(character: char) -> Option<usize> {
    static CACHE: LazyLock<Mutex<HashMap<char, Option<usize>>>> = LazyLock::new(Mutex::default);
    let search_faces = || {
        let mut faces: Vec<_> = DATABASE.faces().enumerate().collect();
        faces.sort_by_key(|(_, face)| {
            let (name, is_slanted) = (&face.post_script_name, face.style != fontdb::Style::Normal);
            (is_slanted, face.weight.0.abs_diff(400), !name.contains("Sans"), face.monospaced, name.len(), name)
        });
        let has_glyph = |data: &[u8], index| {
            FontRef::from_index(data, index).is_ok_and(|font| {
                font.charmap().map(character).is_some_and(|glyph| font.outline_glyphs().get(glyph).is_some())
            })
        };
        faces.into_iter().find(|(_, face)| DATABASE.with_face_data(face.id, has_glyph) == Some(true)).map(|it| it.0)
    };
    *CACHE.lock().ok()?.entry(character).or_insert_with(search_faces)
}

fn is_built_in(character: char) -> bool {
    character.is_ascii() || character.is_whitespace() || FontFace::from_weight(false).get_glyph(character).0 != 0
}

/// Whether some font has `character`. Pictographs are left out, since they are in color and a drawing is not.
pub fn is_drawable(character: char) -> bool {
    let is_pictograph = matches!(character, '\u{2600}'..='\u{27bf}' | '\u{fe0f}' | '\u{1f000}'..='\u{1faff}');
    is_built_in(character) || !is_pictograph && find_system_face(character).is_some()
}

/// Resolves the built-in faces, and falls back on the system's.
pub struct FallbackFontResolver;

impl FontResolver for FallbackFontResolver {
    fn select_font(&self, font: &Font) -> Option<FontKey> {
        BuiltinFontResolver.select_font(font)
    }

    fn select_fallback(&self, character: char, _: &Font, _: &[FontKey]) -> Option<FontKey> {
        Some(FontKey((find_system_face(character)? + FONT_FACES.len()) as u64))
    }

    fn load(&self, key: FontKey) -> Option<FontData> {
        let Some(index) = (key.0 as usize).checked_sub(FONT_FACES.len()) else { return BuiltinFontResolver.load(key) };
        DATABASE.with_face_data(DATABASE.faces().nth(index)?.id, |data, index| FontData::new(data.to_vec(), index))
    }
}

/// Shaped text at `OUTLINE_SIZE`, with the middle of its baseline at the origin.
pub struct OutlinedText {
    pub paths: Vec<Path>,
    pub width: f64,
}

/// `None` if the built-in typeface has all of `content`.
pub fn outline_text(content: &str) -> Option<OutlinedText> {
    if content.chars().all(is_built_in) {
        return None;
    }
    let text = format!(r#"<text font-size="{OUTLINE_SIZE}" text-anchor="middle">{}</text>"#, escape_xml(content));
    let svg = format!(r#"<svg xmlns="http://www.w3.org/2000/svg" width="1" height="1">{text}</svg>"#);
    let resolvers = usvg::Resolvers { font: &FallbackFontResolver, ..Default::default() };
    let tree = usvg::Tree::from_str(&svg, &Default::default(), &resolvers).ok()?;
    let Some(Node::Text(text)) = tree.root().children().first() else { return None };
    let paths = text.flattened().children().iter().filter_map(|node| match node {
        Node::Path(path) => Some(path.data().clone()),
        _ => None,
    });
    Some(OutlinedText { paths: paths.collect(), width: text.bounding_box().width().into() })
}

/// The width of `content` in ems.
pub fn measure_text(content: &str, is_bold: bool) -> f64 {
    outline_text(content)
        .map_or_else(|| FontFace::from_weight(is_bold).measure_width(content), |it| it.width / OUTLINE_SIZE)
}

/// Breaks `content` into lines of at most `width` ems, between words where it can.
pub fn wrap_text(content: &str, width: f64) -> Vec<String> {
    let face = FontFace::from_weight(false);
    let measure_character = |character: char| match face.get_glyph(character) {
        (0, _) => 1.0,
        (_, advance) => advance,
    };
    let (mut lines, mut used) = (vec![String::new()], 0.0);
    for word in content.split_inclusive(' ') {
        let mut needed: f64 = word.trim_end().chars().map(measure_character).sum();
        for character in word.chars() {
            let advance = measure_character(character);
            if used > 0.0 && character != ' ' && used + needed.max(advance) > width {
                lines.push(String::new());
                used = 0.0;
            }
            lines.last_mut().into_iter().for_each(|line| line.push(character));
            (used, needed) = (used + advance, 0.0);
        }
    }
    lines.into_iter().map(|line| line.trim().into()).collect()
}
