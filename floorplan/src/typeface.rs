//! The built-in typeface for PDFs and images: Figtree, with Noto Sans's Cyrillic, Greek and Vietnamese glyphs.

use std::sync::LazyLock;

use resvg::usvg::{Font, FontData, FontKey, FontResolver};
use skrifa::{
    FontRef, GlyphId, MetadataProvider,
    instance::{LocationRef, Size},
};

pub const FONT_FAMILY: &str = "Figtree";

pub struct FontFace {
    pub name: &'static str,
    pub bytes: &'static [u8],
    font: FontRef<'static>,
}

/// The regular face, then the semibold one.
pub static FONT_FACES: LazyLock<[FontFace; 2]> = LazyLock::new(|| {
    let face = |name, bytes| FontFace { name, bytes, font: FontRef::new(bytes).expect("the built-in fonts are valid") };
    [
        face("Figtree-Regular", include_bytes!("fonts/regular.ttf")),
        face("Figtree-Semibold", include_bytes!("fonts/semibold.ttf")),
    ]
});

impl FontFace {
    pub fn from_weight(is_bold: bool) -> &'static Self {
        &FONT_FACES[usize::from(is_bold)]
    }

    /// Returns the glyph id of `character`, 0 if it is missing, and its advance in ems.
    pub fn get_glyph(&self, character: char) -> (u16, f64) {
        let glyph = self.font.charmap().map(character).unwrap_or(GlyphId::NOTDEF);
        let advance = self.font.glyph_metrics(Size::new(1000.0), LocationRef::default()).advance_width(glyph);
        (glyph.to_u32() as u16, f64::from(advance.unwrap_or(500.0)) / 1000.0)
    }

    /// The width of `text` in ems.
    pub fn measure_width(&self, text: &str) -> f64 {
        text.chars().map(|character| self.get_glyph(character).1).sum()
    }

    /// Truncates `text` with an ellipsis to fit `width` ems.
    pub fn truncate_to_width(&self, text: &str, width: f64) -> String {
        if self.measure_width(text) <= width {
            return text.into();
        }
        let mut used = self.measure_width("…");
        let fits = |character: &char| {
            used += self.get_glyph(*character).1;
            used <= width
        };
        text.chars().take_while(fits).chain(['…']).collect()
    }
}

/// Resolves only the built-in faces, so that SVG layout is the same on every machine.
pub struct BuiltinFontResolver;

impl FontResolver for BuiltinFontResolver {
    fn select_font(&self, font: &Font) -> Option<FontKey> {
        Some(FontKey((font.weight() >= 600).into()))
    }

    fn select_fallback(&self, _: char, _: &Font, _: &[FontKey]) -> Option<FontKey> {
        None
    }

    fn load(&self, key: FontKey) -> Option<FontData> {
        Some(FontData::new(FontFace::from_weight(key.0 == 1).bytes, 0))
    }
}
