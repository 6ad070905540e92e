//! Lays out plans to scale on pages, each with a title, a north arrow and a scale bar.

use alcove_geometry::primitives::polygon::Bounds;
use alcove_scene::Units;
use alcove_shapes::plan::{ColorRole, Contour, Drawing, DrawingLayer, LineStyle, TextPrimitive};
use glam::{DVec2, Vec2Swizzles};

use super::{
    ExportError, ExportOptions, ExportScope, PaperFormat, error::SCALE_RANGE, system_fonts::measure_text,
    typeface::FontFace,
};

/// Paper millimeters.
pub const MARGIN_MM: f64 = 10.0;
const TITLE_HEIGHT_MM: f64 = 20.0;
const MIN_TITLE_WIDTH_MM: f64 = 170.0;

/// Plan millimeters.
const LEVEL_GAP_MM: f64 = 1500.0;
const LEVEL_CAPTION_OFFSET_MM: f64 = 600.0;
const LEVEL_CAPTION_SIZE_MM: f64 = 260.0;

/// The landscape width and height of `paper`.
fn get_paper_size_mm(paper: PaperFormat) -> DVec2 {
    DVec2::from(match paper {
        PaperFormat::A4 => (297.0, 210.0),
        PaperFormat::A3 => (420.0, 297.0),
        PaperFormat::A2 => (594.0, 420.0),
        PaperFormat::A1 => (841.0, 594.0),
        PaperFormat::A0 => (1189.0, 841.0),
        PaperFormat::Letter => (279.4, 215.9),
        PaperFormat::Tabloid => (431.8, 279.4),
    })
}

/// A drawing and the bounds of its page, both in plan millimeters.
pub struct PageLayout {
    pub drawing: Drawing,
    pub page_bounds: Bounds,
    pub scale: f64,
}

/// The denominators of the standard architectural scales, largest scale first.
fn get_standard_scales(units: Units) -> &'static [u32] {
    match units {
        Units::Metric => &[50, 75, 100, 125, 150, 200, 250, 500, 1000, 2000, 5000],
        Units::Imperial => &[48, 64, 96, 128, 192, 384, 768, 1200, 2400, 4800],
    }
}

pub fn validate_scale(options: &ExportOptions) -> Result<Option<u32>, ExportError> {
    options
        .scale
        .map(|scale| if SCALE_RANGE.contains(&scale) { Ok(scale) } else { Err(ExportError::InvalidScale { scale }) })
        .transpose()
}

pub fn compute_bounds(drawing: &Drawing) -> Bounds {
    Some(drawing.compute_bounds())
        .filter(|bounds| !bounds.is_empty())
        .unwrap_or(Bounds { min: DVec2::ZERO, max: DVec2::splat(1000.0) })
}

/// The scale and paper of a PDF.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PageSetup {
    pub scale: u32,
    pub paper: PaperFormat,
    /// Paper millimeters, in the chosen orientation.
    pub size: DVec2,
}

impl From<PageSetup> for PrintSettings {
    fn from(setup: PageSetup) -> Self {
        Self { scale: setup.scale, paper: Some(setup.paper) }
    }
}

/// The part of a page of `paper` millimeters that is within the margins and above the title block.
pub fn get_content_size(paper: DVec2) -> DVec2 {
    paper - 2.0 * MARGIN_MM - DVec2::Y * TITLE_HEIGHT_MM
}

/// The scale, and for a PDF the paper, that an export uses.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PrintSettings {
    pub scale: u32,
    pub paper: Option<PaperFormat>,
}

/// The largest standard scale that fits the paper, or the requested one. The paper is the requested one, or else A4 or
/// Letter, and is larger only if no allowed scale fits that.
/// `extent` is in plan millimeters, and needs `padding` paper millimeters on each side.
pub fn choose_page_setup(
    extent: DVec2,
    padding: f64,
    units: Units,
    options: &ExportOptions,
) -> Result<PageSetup, ExportError> {
    let scales = validate_scale(options)?.map_or_else(|| get_standard_scales(units).to_vec(), |scale| vec![scale]);
    let fit_paper = |paper: &PaperFormat| {
        let orientations = [get_paper_size_mm(*paper), get_paper_size_mm(*paper).yx()];
        let mut setups =
            scales.iter().flat_map(|&scale| orientations.map(|size| PageSetup { scale, paper: *paper, size }));
        setups.find(|it| (extent / f64::from(it.scale) + 2.0 * padding).cmple(get_content_size(it.size)).all())
    };
    let papers = match units {
        Units::Metric => [PaperFormat::A4, PaperFormat::A3, PaperFormat::A2, PaperFormat::A1, PaperFormat::A0],
        Units::Imperial => {
            [PaperFormat::Letter, PaperFormat::Tabloid, PaperFormat::A2, PaperFormat::A1, PaperFormat::A0]
        }
    };
    let smallest_fit = papers.iter().find_map(fit_paper);
    options.paper.as_ref().map_or(smallest_fit, fit_paper).ok_or(ExportError::TooLarge {
        scale: scales[scales.len() - 1],
        paper: options.paper.unwrap_or(PaperFormat::A0).as_str(),
        required_paper: smallest_fit.map(|setup| setup.paper.as_str()),
    })
}

fn draw_levels(scope: &ExportScope) -> Vec<Drawing> {
    scope.levels.iter().map(|level| scope.draw_level(level)).collect()
}

/// The settings that [`layout_pages`] will use.
pub fn choose_pdf_settings(scope: &ExportScope, options: &ExportOptions) -> Result<PrintSettings, ExportError> {
    Ok(choose_page_setup(measure_extent(&draw_levels(scope)), 0.0, scope.home.settings.units, options)?.into())
}

fn measure_extent(drawings: &[Drawing]) -> DVec2 {
    drawings.iter().fold(DVec2::ZERO, |size, drawing| size.max(compute_bounds(drawing).get_size()))
}

/// The settings that [`layout_single_page`] will use.
pub fn choose_svg_settings(scope: &ExportScope, options: &ExportOptions) -> Result<PrintSettings, ExportError> {
    let default_scale = get_standard_scales(scope.home.settings.units)[0];
    Ok(PrintSettings { scale: validate_scale(options)?.unwrap_or(default_scale), paper: None })
}

/// One page per level, all with the same scale and paper.
pub fn layout_pages(scope: &ExportScope, options: &ExportOptions) -> Result<Vec<PageLayout>, ExportError> {
    let drawings = draw_levels(scope);
    let PageSetup { scale, paper, size } =
        choose_page_setup(measure_extent(&drawings), 0.0, scope.home.settings.units, options)?;
    let page = |(level, drawing): (&alcove_scene::Id, Drawing)| {
        let caption = format!("{} · 1:{scale} on {}", scope.format_caption(level), paper.as_str());
        center_on_page(scope, drawing, caption, size, scale.into())
    };
    Ok(scope.levels.iter().zip(drawings).map(page).collect())
}

/// All levels on one page that is sized to fit them.
pub fn layout_single_page(scope: &ExportScope, options: &ExportOptions) -> Result<PageLayout, ExportError> {
    let scale = f64::from(choose_svg_settings(scope, options)?.scale);
    let drawing = draw_levels_in_row(scope);
    let extent = (compute_bounds(&drawing).get_size() / scale).max(DVec2::X * MIN_TITLE_WIDTH_MM).ceil();
    let caption = match scope.levels.as_slice() {
        [only] => format!("{} · 1:{scale}", scope.format_caption(only)),
        several => format!("{} levels · 1:{scale}", several.len()),
    };
    Ok(center_on_page(scope, drawing, caption, extent + 2.0 * MARGIN_MM + DVec2::Y * TITLE_HEIGHT_MM, scale))
}

/// All levels in one row. The lowest keeps its own coordinates.
fn draw_levels_in_row(scope: &ExportScope) -> Drawing {
    tile_levels(scope, scope.levels.len(), |level| scope.draw_level(level))
}

/// The number of columns that puts all levels in a roughly square grid.
pub fn count_grid_columns(scope: &ExportScope) -> usize {
    (scope.levels.len() as f64).sqrt().ceil() as usize
}

/// The result of `draw_level` for each level, from the lowest, in rows of `column_count`. Several levels get captions.
pub fn tile_levels(scope: &ExportScope, column_count: usize, draw_level: impl Fn(&str) -> Drawing) -> Drawing {
    tile_drawings(scope, column_count, scope.levels.iter().map(|level| draw_level(level)).collect()).0
}

/// As [`tile_levels`], for one drawing of each level. It also returns the translation of each.
pub fn tile_drawings(scope: &ExportScope, column_count: usize, drawings: Vec<Drawing>) -> (Drawing, Vec<DVec2>) {
    let (mut grid, mut offsets, mut drawings) = (Drawing::default(), Vec::new(), drawings.into_iter());
    for levels in scope.levels.chunks(column_count) {
        let mut row = Drawing::default();
        for (level, mut drawing) in levels.iter().zip(&mut drawings) {
            let bounds = compute_bounds(&drawing);
            if scope.levels.len() > 1 {
                let position = DVec2::new(bounds.get_center().x, bounds.max.y + LEVEL_CAPTION_OFFSET_MM);
                let caption = TextPrimitive::new(&scope.format_caption(level), position, LEVEL_CAPTION_SIZE_MM);
                drawing.add_text(DrawingLayer::Notes, TextPrimitive { ink: ColorRole::Text, is_bold: true, ..caption });
            }
            let x = if row.primitives.is_empty() {
                0.0
            } else {
                (row.compute_bounds().max.x + LEVEL_GAP_MM - bounds.min.x).round()
            };
            row.append(drawing.transform(DVec2::X * x, 0.0));
            offsets.push(DVec2::X * x);
        }
        if !grid.primitives.is_empty() {
            let above = grid.compute_bounds();
            let offset = DVec2::new(above.min.x, above.max.y + LEVEL_GAP_MM) - row.compute_bounds().min;
            row = row.transform(offset, 0.0);
            offsets.iter_mut().rev().take(levels.len()).for_each(|level_offset| *level_offset += offset);
        }
        grid.append(row);
    }
    (grid, offsets)
}

/// Centers `drawing` on a page of `paper` millimeters, above a title block.
fn center_on_page(scope: &ExportScope, drawing: Drawing, caption: String, paper: DVec2, scale: f64) -> PageLayout {
    let corner = compute_bounds(&drawing).get_center() - (paper - DVec2::Y * TITLE_HEIGHT_MM) / 2.0 * scale;
    let block = TitleBlock { caption, legend: Drawing::default(), has_scale_bar: true, has_north: true };
    add_title_block(scope, drawing, block, corner, paper, scale)
}

/// What the foot of a page shows under the home's name.
pub struct TitleBlock {
    pub caption: String,
    /// Paper millimeters, with its baseline from the origin to the right.
    pub legend: Drawing,
    pub has_scale_bar: bool,
    pub has_north: bool,
}

/// Puts `drawing` on a page of `paper` millimeters whose top left is at `corner`.
pub fn add_title_block(
    scope: &ExportScope,
    mut drawing: Drawing,
    block: TitleBlock,
    corner: DVec2,
    paper: DVec2,
    scale: f64,
) -> PageLayout {
    let caption = block.caption.as_str();
    let at = |x: f64, above_margin: f64| corner + DVec2::new(x, paper.y - MARGIN_MM - above_margin) * scale;
    let right = paper.x - MARGIN_MM;
    drawing.add_path(
        DrawingLayer::Notes,
        vec![Contour::from_polyline(&[at(MARGIN_MM, 14.0), at(right, 14.0)])],
        None,
        Some((ColorRole::Faint, LineStyle::Hairline)),
    );
    for (content, size, baseline, is_bold) in [(&*scope.format_title(), 5.0, 6.0, true), (caption, 2.9, 0.8, false)] {
        let content = FontFace::from_weight(is_bold).truncate_to_width(content, (right - MARGIN_MM - 85.0) / size);
        let text = TextPrimitive::new(
            &content,
            at(MARGIN_MM + measure_text(&content, is_bold) * size / 2.0, baseline),
            size * scale,
        );
        drawing.add_text(
            DrawingLayer::Notes,
            TextPrimitive { ink: if is_bold { ColorRole::Text } else { ColorRole::Line }, is_bold, ..text },
        );
    }
    if let Some(note) = scope.get_fallback_note() {
        let middle = at(MARGIN_MM + measure_text(note, false) * 2.5 / 2.0, -3.0);
        drawing.add_text(DrawingLayer::Notes, TextPrimitive::new(note, middle, 2.5 * scale));
    }
    drawing.append(block.legend.scale(scale).transform(at(MARGIN_MM, 16.0), 0.0));
    if block.has_scale_bar {
        drawing.append(draw_scale_bar(scope.home.settings.units, scale).transform(at(right - 20.0, 5.0), 0.0));
    }
    if block.has_north {
        drawing.append(draw_north_arrow(scope.home.settings.north, 3.6 * scale).transform(at(right - 6.0, 5.0), 0.0));
    }
    PageLayout { drawing, page_bounds: Bounds { min: corner, max: corner + paper * scale }, scale }
}

/// Draws a scale bar of a round length that ends at the origin. It stays valid if a printer resizes the page.
fn draw_scale_bar(units: Units, scale: f64) -> Drawing {
    let (unit, word) = if units == Units::Metric { (1000.0, "m") } else { (304.8, "ft") };
    let lengths = [500.0, 200.0, 100.0, 40.0, 20.0, 8.0, 4.0, 2.0, 1.0, 0.4];
    let length = lengths.into_iter().find(|length| length * unit <= 60.0 * scale).unwrap_or(0.2);
    let at = |quarter: u8, down: f64| DVec2::new(length * unit * (f64::from(quarter) / 4.0 - 1.0), down * scale);
    let mut bar = Drawing::default();
    for quarter in 0..4 {
        let fill = if quarter % 2 == 0 { ColorRole::Wall } else { ColorRole::Paper };
        let block = Contour::from_rounded_rect(at(quarter, -1.2), at(quarter + 1, 0.0), 0.0);
        bar.add_path(DrawingLayer::Notes, vec![block], Some(fill), Some((ColorRole::Line, LineStyle::Hairline)));
    }
    for (quarter, content) in [(0, "0".into()), (2, format!("{}", length / 2.0)), (4, format!("{length} {word}"))] {
        bar.add_text(DrawingLayer::Notes, TextPrimitive::new(&content, at(quarter, 3.8), 2.5 * scale));
    }
    bar
}

/// Draws an arrow in a circle at the origin, rotated by `north` degrees, with an N beyond its tip.
pub fn draw_north_arrow(north: f64, radius: f64) -> Drawing {
    let mut point = Drawing::default();
    let arrow = [(0.0, -0.92), (0.46, 0.66), (0.0, 0.34), (-0.46, 0.66)].map(|at| DVec2::from(at) * radius);
    point.add_path(
        DrawingLayer::Notes,
        vec![Contour::from_circle(DVec2::ZERO, radius)],
        None,
        Some((ColorRole::Line, LineStyle::Hairline)),
    );
    point.add_path(DrawingLayer::Notes, vec![Contour::from_ring(&arrow)], Some(ColorRole::Wall), None);
    let mut point = point.transform(DVec2::ZERO, north);
    let tip = -DVec2::from_angle(north.to_radians()).perp() * radius * 1.5;
    point.add_text(
        DrawingLayer::Notes,
        TextPrimitive { is_bold: true, ..TextPrimitive::new("N", tip + DVec2::Y * radius * 0.25, radius * 0.7) },
    );
    point
}
