//! Reads one page of a PDF.

use std::io::{self, BufRead, BufReader, Read};

use alcove_geometry::primitives::polygon::Bounds;
use flate2::bufread::ZlibDecoder;
use glam::DVec2;
use hayro::{
    PixmapSettings, RenderCache, RenderSettings,
    hayro_interpret::{
        BlendMode, ClipPath, Context, Device, DrawMode, DrawProps, Image, ImageDrawProps, InterpreterCache,
        InterpreterSettings, SoftMask, font::GlyphRun, hayro_cmap::BfString, interpret_page, util::TransformExt,
    },
    hayro_syntax::{LoadPdfError, Pdf, page::Page},
    kurbo::{Affine, BezPath, PathSeg, Point, Rect, Shape},
    vello_cpu::color::palette::css::WHITE,
};

use super::{RASTER_SIDE_PX, VectorContent, render_budget::RenderBudget, to_grayscale};
use crate::readers::{ParsedPlan, PlanFormat, ReadError, ReadOptions, check_count, limits, text::names};

/// Limits on the decompressed size of all streams together, and of one image stream.
const MAX_TOTAL_STREAM_BYTES: u64 = 1 << 30;
const MAX_IMAGE_STREAM_BYTES: u64 = 4 * limits::MAX_PIXELS;
/// The search for the plan ranks this many pages by their lines and text, and reads this many of them.
const MAX_RANKED_PAGES: usize = 40;
const MAX_TRIED_PAGES: usize = 6;
const MIN_PLAN_LINES: usize = 16;
/// A page with few lines may hold a picture of a plan, unless it has more lines of text than this.
const MAX_SCAN_TEXT_LINES: usize = 25;
/// The scale of a house that fills half of a page.
const TYPICAL_CM_PER_PX: f64 = 1.5;

pub fn read_pdf(bytes: &[u8], options: &ReadOptions) -> Result<ParsedPlan, ReadError> {
    check_streams(bytes)?;
    let pdf = Pdf::new(bytes.to_vec()).map_err(|error| match error {
        LoadPdfError::Decryption(_) => ReadError::Encrypted,
        LoadPdfError::Invalid => ReadError::Damaged(PlanFormat::Pdf, "its pages cannot be found".to_owned()),
    })?;
    let pages = pdf.pages().len();
    let read_numbered_page = |page_number: usize| {
        let page =
            pdf.pages().get(page_number.wrapping_sub(1)).ok_or(ReadError::NoSuchPage { page: page_number, pages })?;
        read_page(page, options).map(|parsed_plan| ParsedPlan { page_count: pages, page_number, ..parsed_plan })
    };
    if options.page_number > 0 || pages < 2 {
        return read_numbered_page(options.page_number.max(1)).map_err(|error| match error {
            ReadError::NoPlan(_) if pages > 1 => ReadError::NoPlanOnPage { page: options.page_number, pages },
            error => error,
        });
    }
    let mut ranked = Vec::new();
    for (index, page) in pdf.pages().iter().enumerate().take(MAX_RANKED_PAGES) {
        options.start_stage("Finding the plan's page", 0.02)?;
        ranked.push((std::cmp::Reverse(rank_page(&collect_content(page))), index + 1));
    }
    ranked.sort();
    let mut fallback = None;
    for (_, page_number) in ranked.iter().take(MAX_TRIED_PAGES) {
        match read_numbered_page(*page_number) {
            // One room may be a frame or a detail, so it is used only if no page has more.
            Ok(parsed_plan) if parsed_plan.outline.rooms.len() < 2 => fallback = fallback.or(Some(parsed_plan)),
            Err(ReadError::NoPlan(_)) => {}
            result => return result,
        }
    }
    fallback.ok_or(ReadError::NoPlanOnPage { page: ranked[0].1, pages })
}

/// Higher for a page that is more like a plan. It saturates, so that the first of several plans is chosen.
fn rank_page(content: &VectorContent) -> usize {
    let name_count = names::find_room_labels(&content.texts, TYPICAL_CM_PER_PX).len().min(3);
    match (content.lines.len() >= MIN_PLAN_LINES, content.texts.len() > MAX_SCAN_TEXT_LINES) {
        (true, _) => 2 + name_count,
        (false, is_prose) => usize::from(!is_prose),
    }
}

fn compute_zoom(page: &Page) -> f32 {
    let (width, height) = page.render_dimensions();
    RASTER_SIDE_PX as f32 / width.max(height)
}

fn collect_content(page: &Page) -> VectorContent {
    let zoom = compute_zoom(page);
    let (settings, cache, mut collector) =
        (InterpreterSettings::default(), InterpreterCache::new(), ContentCollector::default());
    let transform = Affine::scale(zoom.into()) * page.initial_transform(true).to_kurbo();
    let mut context =
        Context::new(transform, Rect::new(0.0, 0.0, RASTER_SIDE_PX, RASTER_SIDE_PX), &cache, page.xref(), settings);
    interpret_page(page, &mut context, &mut collector);
    collector.end_line();
    collector.drawing
}

fn read_page(page: &Page, options: &ReadOptions) -> Result<ParsedPlan, ReadError> {
    let (content, zoom) = (collect_content(page), compute_zoom(page));
    options.start_stage("Drawing the page", 0.05)?;
    let size = PixmapSettings { x_scale: zoom, y_scale: zoom, bg_color: WHITE };
    let pixmap =
        hayro::render(page, &RenderCache::new(), &InterpreterSettings::default(), &RenderSettings::default(), &size);
    let image = to_grayscale(pixmap.width().into(), pixmap.height().into(), pixmap.data_as_u8_slice())?;
    content.read_page(PlanFormat::Pdf, image, options)
}

/// Rejects decompression bombs first, because the library inflates each stream into memory with no limit.
fn check_streams(bytes: &[u8]) -> Result<(), ReadError> {
    let (mut remaining_bytes, mut from) = (MAX_TOTAL_STREAM_BYTES, 0);
    while let Some(at) = bytes[from..].windows(6).position(|word| word == b"stream") {
        let is_image =
            bytes[from..from + at].windows(7).any(|word| word.starts_with(b"/Image") && !word[6].is_ascii_uppercase());
        let mut rest = bytes[from + at + 6..].trim_ascii_start();
        let max_bytes =
            if is_image { MAX_IMAGE_STREAM_BYTES } else { limits::MAX_DECOMPRESSED_BYTES }.min(remaining_bytes);
        remaining_bytes -= Some(measure_decompressed_size(&mut rest, max_bytes, 3))
            .filter(|size| *size <= max_bytes)
            .ok_or(ReadError::DecompressedTooLarge)?;
        from = bytes.len() - rest.len();
    }
    Ok(())
}

/// The largest decompressed size over up to `depth` nested zlib layers. Counting stops just past `max_bytes`.
fn measure_decompressed_size(stream: &mut dyn BufRead, max_bytes: u64, depth: u8) -> u64 {
    let is_compressed = matches!(stream.fill_buf(), Ok(&[method, flags, ..]) if method % 16 == 8 && u16::from_be_bytes([method, flags]) % 31 == 0);
    if !is_compressed || depth == 0 {
        return 0;
    }
    let mut inner = BufReader::new(ZlibDecoder::new(stream).take(max_bytes + 1));
    let inner_size = measure_decompressed_size(&mut inner, max_bytes, depth - 1);
    // A damaged stream is counted up to the error.
    io::copy(&mut inner, &mut io::sink()).ok();
    inner_size.max(max_bytes + 1 - inner.get_ref().limit())
}

/// The interpreter has no cancellation hook, so an error unwinds through it to the `catch_unwind` around every reader.
fn unwind_on_error(within_limits: Result<(), ReadError>) {
    within_limits.unwrap_or_else(|error| std::panic::resume_unwind(Box::new(error)));
}

fn to_bounds(area: Rect) -> Bounds {
    Bounds { min: DVec2::new(area.x0, area.y0), max: DVec2::new(area.x1, area.y1) }
}

/// Collects a page's straight segments, and groups its glyphs into text lines.
#[derive(Default)]
struct ContentCollector {
    drawing: VectorContent,
    budget: RenderBudget,
    /// The text of each glyph and space of the current line, in drawing order.
    glyph_texts: Vec<String>,
    /// The center of each glyph of the current line.
    glyph_centers: Vec<DVec2>,
    /// The expected origin of the next glyph on the current line.
    next_origin: DVec2,
}

impl ContentCollector {
    fn end_line(&mut self) {
        let text = to_logical_order(std::mem::take(&mut self.glyph_texts));
        self.drawing.add_text(&text, Bounds::from_points(self.glyph_centers.drain(..)).get_center());
    }
}

/// A PDF draws Arabic and Hebrew from left to right, so their glyphs are reversed. Numbers and Latin words are not.
fn to_logical_order(mut glyphs: Vec<String>) -> String {
    let is_right_to_left = |glyph: &String| {
        let is_in_block =
            |letter| matches!(letter, '\u{590}'..='\u{8ff}' | '\u{fb1d}'..='\u{fdff}' | '\u{fe70}'..='\u{fefc}');
        glyph.chars().any(|letter| is_in_block(letter) && !letter.is_numeric())
    };
    if glyphs.iter().any(is_right_to_left) {
        glyphs.reverse();
        for run in glyphs.split_mut(is_right_to_left) {
            let start = run.iter().take_while(|glyph| *glyph == " ").count();
            let end = run.iter().rposition(|glyph| glyph != " ").map_or(start, |index| index + 1);
            run[start..end].reverse();
        }
    }
    glyphs.concat()
}

fn to_vector(point: Point) -> DVec2 {
    DVec2::new(point.x, point.y)
}

impl<'a> Device<'a> for ContentCollector {
    fn draw_path(&mut self, path: &BezPath, props: DrawProps<'a>, mode: &DrawMode) {
        let width = match mode {
            DrawMode::Stroke(stroke) => f64::from(stroke.line_width) * props.transform.determinant().abs().sqrt(),
            _ => 0.0,
        };
        let bounds = to_bounds(props.transform.transform_rect_bbox(path.bounding_box()));
        unwind_on_error(match mode {
            DrawMode::Stroke(_) => self.budget.charge_stroke(bounds, width, 1),
            _ => self.budget.charge_fill(bounds, 1.0),
        });
        if let DrawMode::Stroke(stroke) | DrawMode::FillAndStroke(_, stroke) = mode {
            // Half of a segment's bounding box perimeter approximates its length.
            let length = path.segments().map(|segment| Shape::bounding_box(&segment).perimeter(0.0) / 2.0).sum();
            unwind_on_error(self.budget.charge_dashes(length, &stroke.dash_array));
        }
        unwind_on_error(self.budget.charge_primitives(path.elements().len() as f64 / 4.0));
        for segment in path.segments() {
            if let PathSeg::Line(line) = props.transform * segment {
                self.drawing.add_line(to_vector(line.p0), to_vector(line.p1), width);
                unwind_on_error(check_count(self.drawing.lines.len(), limits::MAX_ENTITIES, "lines"));
            }
        }
    }

    fn draw_glyph_run(&mut self, run: &GlyphRun<'_, 'a>, props: DrawProps<'a>, _: &DrawMode) {
        for glyph in run.glyphs() {
            unwind_on_error(self.budget.charge_primitives(4.0));
            // Glyphs are drawn 1000 units to the em.
            let to_pixels = |x, y| to_vector(props.transform * glyph.transform() * Point::new(x, y));
            let (start, em) = (to_pixels(0.0, 0.0), to_pixels(0.0, 1000.0).distance(to_pixels(0.0, 0.0)));
            let advance = match &**glyph {
                hayro::hayro_interpret::font::Glyph::Outline(outline) => outline.advance_width(),
                hayro::hayro_interpret::font::Glyph::Type3(drawn) => drawn.advance_width(),
            };
            let advance = advance.map_or(550.0, f64::from);
            match start.distance(self.next_origin) / em {
                gap if gap > 0.9 => self.end_line(),
                gap if gap > 0.2 => self.glyph_texts.push(" ".to_owned()),
                _ => {}
            }
            match glyph.as_unicode() {
                Some(BfString::Char(character)) => self.glyph_texts.push(character.to_string()),
                Some(BfString::String(letters)) => self.glyph_texts.push(letters),
                None => {}
            }
            self.glyph_centers.push(to_pixels(advance / 2.0, 350.0));
            self.next_origin = to_pixels(advance, 0.0);
        }
    }

    fn push_clip_path(&mut self, _: &ClipPath) {
        unwind_on_error(self.budget.charge_primitives(8.0));
    }

    fn push_transparency_group(&mut self, _: f32, _: Option<SoftMask<'a>>, _: BlendMode, _: bool, _: bool) {
        unwind_on_error(self.budget.charge_primitives(8.0));
    }

    fn draw_image(&mut self, image: Image<'a, '_>, _: ImageDrawProps<'a>) {
        let pixels = u64::from(image.width()) * u64::from(image.height());
        unwind_on_error(if pixels > 4 * limits::MAX_PIXELS { Err(ReadError::TooManyPixels) } else { Ok(()) });
        unwind_on_error(self.budget.charge_primitives(8.0 + pixels as f64 / 400.0));
    }

    fn pop_clip(&mut self) {}
    fn pop_transparency_group(&mut self) {}
}
