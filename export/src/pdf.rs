//! Writes pages of drawings as a to-scale PDF with searchable text.

use std::{f64::consts::FRAC_PI_2, io::Write};

use alcove_shapes::plan::{ColorRole, Contour, DrawingPrimitive, LineStyle, PathPrimitive, TextPrimitive};
use flate2::{Compression, write::ZlibEncoder};
use glam::DVec2;
use pdf_writer::{
    Content, Filter, Finish, Name, Pdf, Rect, Ref, Str, TextStr,
    types::{CidFontType, FontFlags, LineCapStyle, LineJoinStyle, SystemInfo, TextRenderingMode, UnicodeCmap},
};
use resvg::tiny_skia::{PathSegment, Point};

use super::{
    ExportError, ExportScope,
    typeface::{FONT_FACES, FontFace},
};
use crate::{
    page_layout::PageLayout,
    system_fonts::{OUTLINE_SIZE, OutlinedText, outline_text},
};

const POINTS_PER_MM: f64 = 72.0 / 25.4;
const FONT_NAMES: [Name; 2] = [Name(b"Plain"), Name(b"Strong")];
const IDENTITY_CID_SYSTEM: SystemInfo =
    SystemInfo { registry: Str(b"Adobe"), ordering: Str(b"Identity"), supplement: 0 };

struct PdfBuilder {
    pdf: Pdf,
    next_ref: Ref,
    /// The characters used so far. A character's code in both faces is its index plus 1.
    characters: Vec<char>,
}

/// `layout_pages` receives `scope` with the names that can be drawn.
pub fn write_pdf(
    scope: &ExportScope,
    layout_pages: impl FnOnce(&ExportScope) -> Result<Vec<PageLayout>, ExportError>,
) -> Result<Vec<u8>, ExportError> {
    let mut document = PdfBuilder { pdf: Pdf::new(), next_ref: Ref::new(1), characters: Vec::new() };
    let [root, tree, info, plain, bold, outline] = [(); 6].map(|()| document.next_ref.bump());
    document.pdf.stream(outline, scope.encode_outline()?.join("\n").as_bytes());
    let (mut pages, drawable) = (Vec::new(), scope.with_drawable_names());
    for layout in layout_pages(&drawable)? {
        let content = document.build_page_content(&layout, &drawable.replaced_names);
        let (content, id) = (document.add_stream(&content, false)?, document.next_ref.bump());
        let size = (layout.page_bounds.get_size() / layout.scale * POINTS_PER_MM).as_vec2();
        let mut page = document.pdf.page(id);
        page.parent(tree).media_box(Rect::new(0.0, 0.0, size.x, size.y)).contents(content);
        page.resources().fonts().pair(FONT_NAMES[0], plain).pair(FONT_NAMES[1], bold);
        pages.push(id);
    }
    document.embed_font(&FONT_FACES[0], plain)?;
    document.embed_font(&FONT_FACES[1], bold)?;
    document.pdf.pages(tree).count(pages.len() as i32).kids(pages);
    // Viewers shrink a page to the printer's margins unless they are told not to.
    let mut catalog = document.pdf.catalog(root);
    catalog.pages(tree).viewer_preferences().pair(Name(b"PrintScaling"), Name(b"None"));
    catalog.pair(Name(b"AlcoveOutline"), outline);
    catalog.finish();
    document.pdf.document_info(info).title(TextStr(&scope.format_title())).creator(TextStr("Alcove"));
    Ok(document.pdf.finish())
}

fn to_rgb(ink: ColorRole) -> [f32; 3] {
    ink.color().to_rgb().map(|channel| f32::from(channel) / 255.0)
}

impl PdfBuilder {
    fn add_stream(&mut self, bytes: &[u8], is_font: bool) -> Result<Ref, ExportError> {
        let mut encoder = ZlibEncoder::new(Vec::new(), Compression::default());
        let compressed =
            encoder.write_all(bytes).and_then(|()| encoder.finish()).map_err(ExportError::from_write_error)?;
        let id = self.next_ref.bump();
        let mut stream = self.pdf.stream(id, &compressed);
        stream.filter(Filter::FlateDecode);
        if is_font {
            stream.pair(Name(b"Length1"), bytes.len() as i32);
        }
        Ok(id)
    }

    /// `invisible_names` have no glyphs, and are written as invisible text so that search and copy find them.
    fn build_page_content(&mut self, layout: &PageLayout, invisible_names: &[String]) -> Vec<u8> {
        let mut content = Content::new();
        content.set_line_cap(LineCapStyle::RoundCap).set_line_join(LineJoinStyle::RoundJoin);
        for (_, mark) in &layout.drawing.primitives {
            match mark {
                DrawingPrimitive::PathPrimitive(path) => paint_path(&mut content, layout, path),
                DrawingPrimitive::TextPrimitive(text) => match outline_text(&text.content) {
                    None => self.draw_text(&mut content, layout, text),
                    Some(outlined) => {
                        paint_outlined_text(&mut content, layout, text, &outlined);
                        // Search and copy find this invisible twin.
                        content.set_text_rendering_mode(TextRenderingMode::Invisible);
                        self.draw_text(&mut content, layout, text);
                        content.set_text_rendering_mode(TextRenderingMode::Fill);
                    }
                },
            }
        }
        content.set_text_rendering_mode(TextRenderingMode::Invisible);
        for (line, name) in (0..).zip(invisible_names) {
            let at = layout.page_bounds.get_center() + DVec2::Y * f64::from(line) * 1.5 * layout.scale;
            self.draw_text(&mut content, layout, &TextPrimitive::new(name, at, layout.scale));
        }
        content.finish().to_vec()
    }

    fn draw_text(&mut self, content: &mut Content, layout: &PageLayout, text: &TextPrimitive) {
        let mut code = |character: char| {
            let known = self.characters.iter().position(|known| *known == character);
            self.characters.extend(known.is_none().then_some(character));
            (known.map_or(self.characters.len(), |index| index + 1) as u16).to_be_bytes()
        };
        let codes: Vec<u8> = text.content.chars().flat_map(&mut code).collect();
        let along = DVec2::from_angle(text.angle.to_radians());
        let [x, y] = to_page_point(
            layout,
            text.at - along * FontFace::from_weight(text.is_bold).measure_width(&text.content) * text.size / 2.0,
        );
        let ([red, green, blue], along) = (to_rgb(text.ink), along.as_vec2());
        content.set_fill_rgb(red, green, blue).begin_text();
        content.set_font(FONT_NAMES[usize::from(text.is_bold)], (text.size / layout.scale * POINTS_PER_MM) as f32);
        content.set_text_matrix([along.x, -along.y, along.y, along.x, x, y]).show(Str(&codes)).end_text();
    }

    fn embed_font(&mut self, face: &FontFace, id: Ref) -> Result<(), ExportError> {
        let glyphs: Vec<(u16, f64)> = self.characters.iter().map(|character| face.get_glyph(*character)).collect();
        let glyph_ids: Vec<u8> =
            [0].into_iter().chain(glyphs.iter().map(|(glyph, _)| *glyph)).flat_map(u16::to_be_bytes).collect();
        let mut unicode_map = UnicodeCmap::new(Name(b"Custom"), IDENTITY_CID_SYSTEM);
        (1u16..).zip(&self.characters).for_each(|(code, character)| unicode_map.pair(code, *character));
        let (file, glyph_ids) = (self.add_stream(face.bytes, true)?, self.add_stream(&glyph_ids, false)?);
        let unicode_map = self.add_stream(&unicode_map.finish(), false)?;

        let (name, descendant, descriptor) = (Name(face.name.as_bytes()), self.next_ref.bump(), self.next_ref.bump());
        let mut font = self.pdf.type0_font(id);
        font.base_font(name)
            .encoding_predefined(Name(b"Identity-H"))
            .descendant_font(descendant)
            .to_unicode(unicode_map);
        font.finish();
        let mut font = self.pdf.cid_font(descendant);
        font.subtype(CidFontType::Type2).base_font(name).system_info(IDENTITY_CID_SYSTEM).font_descriptor(descriptor);
        font.cid_to_gid_map_stream(glyph_ids)
            .widths()
            .consecutive(1, glyphs.iter().map(|(_, width)| *width as f32 * 1000.0));
        font.finish();
        let mut font = self.pdf.font_descriptor(descriptor);
        font.name(name).flags(FontFlags::SYMBOLIC).bbox(Rect::new(-300.0, -300.0, 1200.0, 1000.0)).italic_angle(0.0);
        font.ascent(950.0).descent(-250.0).cap_height(700.0).stem_v(90.0).font_file2(file);
        Ok(())
    }
}

/// Converts plan millimeters to points from the page's bottom left corner.
fn to_page_point(layout: &PageLayout, at: DVec2) -> [f32; 2] {
    (DVec2::new(at.x - layout.page_bounds.min.x, layout.page_bounds.max.y - at.y) / layout.scale * POINTS_PER_MM)
        .as_vec2()
        .into()
}

fn paint_outlined_text(content: &mut Content, layout: &PageLayout, text: &TextPrimitive, outlined: &OutlinedText) {
    let along = DVec2::from_angle(text.angle.to_radians()) * text.size / OUTLINE_SIZE;
    let to_page =
        |point: Point| to_page_point(layout, text.at + along.rotate(DVec2::new(point.x.into(), point.y.into())));
    let ([red, green, blue], mut current) = (to_rgb(text.ink), Point::zero());
    content.set_fill_rgb(red, green, blue);
    for path in &outlined.paths {
        for segment in path.segments() {
            let toward =
                |from: Point, to: Point| Point::from_xy((from.x + 2.0 * to.x) / 3.0, (from.y + 2.0 * to.y) / 3.0);
            let points = match segment {
                PathSegment::MoveTo(to) | PathSegment::LineTo(to) => [to; 3],
                PathSegment::QuadTo(control, to) => [toward(current, control), toward(to, control), to],
                PathSegment::CubicTo(first, second, to) => [first, second, to],
                PathSegment::Close => [current; 3],
            };
            let [[x1, y1], [x2, y2], [x3, y3]] = points.map(to_page);
            match segment {
                PathSegment::MoveTo(_) => content.move_to(x3, y3),
                PathSegment::LineTo(_) => content.line_to(x3, y3),
                PathSegment::Close => content.close_path(),
                _ => content.cubic_to(x1, y1, x2, y2, x3, y3),
            };
            current = points[2];
        }
        content.fill_nonzero();
    }
}

fn paint_path(content: &mut Content, layout: &PageLayout, path: &PathPrimitive) {
    if let Some([red, green, blue]) = path.fill.map(to_rgb) {
        content.set_fill_rgb(red, green, blue);
    }
    if let Some((ink, pen)) = path.stroke {
        let ([red, green, blue], dash) =
            (to_rgb(ink), (pen == LineStyle::Dashed).then_some((LineStyle::DASH_LENGTH_MM * POINTS_PER_MM) as f32));
        content
            .set_stroke_rgb(red, green, blue)
            .set_line_width((pen.width() * POINTS_PER_MM) as f32)
            .set_dash_pattern(dash, 0.0);
    }
    path.contours.iter().for_each(|contour| append_contour(content, layout, contour));
    match (path.fill, path.stroke) {
        (Some(_), Some(_)) => content.fill_nonzero_and_stroke(),
        (Some(_), None) => content.fill_nonzero(),
        (None, _) => content.stroke(),
    };
}

fn append_contour(content: &mut Content, layout: &PageLayout, contour: &Contour) {
    let Some([x, y]) = contour.vertices.first().map(|first| to_page_point(layout, first.at)) else { return };
    content.move_to(x, y);
    for (from, to) in contour.edges() {
        if from.sweep_angle == 0.0 {
            let [x, y] = to_page_point(layout, to);
            content.line_to(x, y);
            continue;
        }

        // A cubic Bézier approximates up to a quarter circle within 0.03% of its radius.
        let (center, steps) =
            (from.compute_arc_center(to), (from.sweep_angle.abs() / FRAC_PI_2 - 1e-6).ceil().max(1.0));
        let (turn, mut radius) = (from.sweep_angle / steps, from.at - center);
        let handle = 4.0 / 3.0 * (turn / 4.0).tan();
        for _ in 0..steps as usize {
            let next = DVec2::from_angle(turn).rotate(radius);
            let points = [radius + radius.perp() * handle, next - next.perp() * handle, next];
            let [[x1, y1], [x2, y2], [x3, y3]] = points.map(|point| to_page_point(layout, center + point));
            content.cubic_to(x1, y1, x2, y2, x3, y3);
            radius = next;
        }
    }
    if contour.closed {
        content.close_path();
    }
}
