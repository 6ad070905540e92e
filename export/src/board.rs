//! Renders the design board: a photograph, the plan, the colors, and the main items with their prices, in one image.

use std::cmp::Reverse;

use alcove_geometry::{Plan, primitives::polygon::Bounds};
use alcove_pathtracer::Projection;
use alcove_protocol::tools::photo::PhotoQuality;
use alcove_scene::{Color, Home, Id, Item};
use alcove_shapes::{
    palette,
    plan::{DrawingLayer, TextPrimitive, escape_xml},
    rasterizer::{self, RasterImage},
    resolve_colorway,
};
use glam::DVec2;
use image::{DynamicImage, RgbImage, imageops::FilterType};
use resvg::tiny_skia::{ColorU8, IntSize, Pixmap, PixmapPaint, Transform};

use super::{ExportError, ExportOptions, ExportScope, typeface::FontFace};
use crate::{
    page_layout::{count_grid_columns, tile_levels},
    photo::{PhotoJob, PhotoOptions},
    png::{fit_to_frame, rasterize_svg},
    shopping_list::{self, ShoppingListRow},
};

/// The board has the aspect ratio of A4.
const WIDTH_PX: f64 = 1980.0;
const HEIGHT_PX: f64 = 1400.0;
const MARGIN_PX: f64 = 64.0;
const GUTTER_PX: f64 = 24.0;
const VIEW_RECT: [f64; 4] = [MARGIN_PX, 176.0, 1170.0, 820.0];
/// Four fifths of `VIEW_RECT`, which saves a third of the rendering time.
const RENDERED_PIXELS: [u32; 2] = [936, 656];
const CORNER_RADIUS_PX: f64 = 16.0;
const SIDEBAR_LEFT_PX: f64 = VIEW_RECT[0] + VIEW_RECT[2] + 48.0;
const MAX_CARDS: usize = 8;
const CARDS_TOP_PX: f64 = 1020.0;
const CARD_IMAGE_PX: f64 = 190.0;

const TEXT_COLOR: &str = "#2a2622";
const MUTED_TEXT_COLOR: &str = "#6b635a";
const PANEL_COLOR: &str = "#f3eee5";

#[derive(Default)]
struct BoardBuilder {
    svg: String,
    images: Vec<(f64, f64, RasterImage)>,
}

/// The board's photograph: of the room, or else of the current view if that shows the level, or else of the dollhouse.
pub fn create_photo_job(home: &Home, plan: &Plan, options: &ExportOptions) -> Result<PhotoJob, ExportError> {
    let scope = ExportScope::new(home, plan, options)?;
    let level = scope.get_main_level();
    let room = scope.room.as_ref().filter(|room| plan.get_room(room).is_some());
    let current = options.photo.current.clone().filter(|current| room.is_none() && current.viewpoint.level == *level);
    let [width, height] = RENDERED_PIXELS.map(Some);
    let view = room.is_none().then(|| if current.is_some() { "current" } else { "dollhouse" }.into());
    let photo =
        PhotoOptions { view, current, width, height, quality: Some(PhotoQuality::Draft), ..PhotoOptions::default() };
    let options = ExportOptions {
        room: room.map(Id::to_string),
        level: Some(level.to_string()),
        photo,
        ..ExportOptions::default()
    };
    Ok(PhotoJob::new(home, plan, &options, Projection::Perspective)?)
}

pub fn render_board(scope: &ExportScope, photo: &RgbImage) -> Result<Pixmap, ExportError> {
    let scope = &scope.with_drawable_item_names();
    let (mut board, rows) = (BoardBuilder::default(), shopping_list::build_rows(scope));
    board.add_heading(scope);

    let [x, y, _, height] = VIEW_RECT;
    board.images.push((x, y, fit_photo(photo)));

    let plan = tile_levels(scope, count_grid_columns(scope), |level| {
        let mut plan = scope.draw_level(level);
        plan.primitives.retain(|(layer, _)| scope.room.is_some() || *layer != DrawingLayer::Dimensions);
        plan
    });
    board.svg += &fit_to_frame(
        &plan,
        Bounds { min: DVec2::new(SIDEBAR_LEFT_PX, y), max: DVec2::new(WIDTH_PX - MARGIN_PX, y + height - 210.0) },
    );
    board.add_swatches(scope, y + height - 160.0);
    board.add_cards(scope, &rows);

    let mut pixmap = rasterize_svg(&board.svg, WIDTH_PX as u32, HEIGHT_PX as u32)?;
    for (x, y, image) in board.images {
        let premultiplied = image.rgba.as_chunks::<4>().0.iter().flat_map(|&[red, green, blue, alpha]| {
            let color = ColorU8::from_rgba(red, green, blue, alpha).premultiply();
            [color.red(), color.green(), color.blue(), alpha]
        });
        let layer = IntSize::from_wh(image.width, image.height)
            .and_then(|size| Pixmap::from_vec(premultiplied.collect(), size));
        let layer = layer.ok_or_else(|| ExportError::from_write_error("a picture has no size"))?;
        pixmap.draw_pixmap(x as i32, y as i32, layer.as_ref(), &PixmapPaint::default(), Transform::identity(), None);
    }
    Ok(pixmap)
}

/// Scales and crops `photo` to `VIEW_RECT`, and rounds its corners.
fn fit_photo(photo: &RgbImage) -> RasterImage {
    let filled = DynamicImage::from(photo.clone()).resize_to_fill(
        VIEW_RECT[2] as u32,
        VIEW_RECT[3] as u32,
        FilterType::CatmullRom,
    );
    let mut photo = filled.into_rgba8();
    let half = DVec2::new(VIEW_RECT[2], VIEW_RECT[3]) / 2.0;
    for (x, y, pixel) in photo.enumerate_pixels_mut() {
        let corner_distance =
            ((DVec2::new(x.into(), y.into()) + 0.5 - half).abs() - half + CORNER_RADIUS_PX).max(DVec2::ZERO);
        pixel[3] = ((CORNER_RADIUS_PX + 0.5 - corner_distance.length()) * 255.0) as u8;
    }
    RasterImage { width: photo.width(), height: photo.height(), rgba: photo.into_raw() }
}

/// A ranking key: the item's volume, with its depth and height clamped so that thin and tall items rank sensibly.
fn compute_visual_size(item: &Item) -> i64 {
    i64::from(item.size.width) * i64::from(item.size.depth.max(300)) * i64::from(item.size.height.clamp(100, 800))
}

impl BoardBuilder {
    /// Adds text at `x` on baseline `y`, truncated to `width` pixels. A negative `width` right-aligns it at `x`.
    fn add_text(&mut self, content: &str, [x, y, width]: [f64; 3], size: f64, is_bold: bool) {
        let content = escape_xml(
            &FontFace::from_weight(is_bold)
                .truncate_to_width(&TextPrimitive::new(content, DVec2::ZERO, size).content, width.abs() / size),
        );
        let ((weight, color), anchor) = (
            if is_bold { (600, TEXT_COLOR) } else { (400, MUTED_TEXT_COLOR) },
            if width < 0.0 { "end" } else { "start" },
        );
        self.svg += &format!(
            r#"<text x="{x}" y="{y}" font-size="{size}" font-weight="{weight}" fill="{color}" text-anchor="{anchor}">{content}</text>"#
        );
    }

    fn add_panel(&mut self, [x, y, width, height]: [f64; 4], fill: &str) {
        self.svg += &format!(
            r#"<rect x="{x}" y="{y}" width="{width}" height="{height}" rx="{CORNER_RADIUS_PX}" fill="{fill}"/>"#
        );
    }

    fn add_heading(&mut self, scope: &ExportScope) {
        let items = scope.home.iter_furniture().count();
        let scope_note = if scope.levels.len() > 1 { " in the whole home" } else { "" };
        let caption = format!(
            "{} · {items} piece{}{scope_note}",
            scope.format_caption(scope.get_main_level()),
            if items == 1 { "" } else { "s" }
        );
        self.add_text(&scope.format_title(), [MARGIN_PX, 100.0, VIEW_RECT[2]], 52.0, true);
        self.add_text(&caption, [MARGIN_PX, 142.0, VIEW_RECT[2]], 23.0, false);

        let total = scope.bill.get_total();
        if !total.amounts.is_empty() {
            let unpriced = total.unpriced_count;
            let is_guide = scope.bill.entries.iter().any(|entry| entry.product.is_built_in());
            let total_label = if is_guide { "estimated, with guide prices" } else { "to buy" };
            let note = match scope.home.settings.budget.as_ref().filter(|_| scope.is_whole_home) {
                _ if unpriced > 0 => format!("{total_label}, and {unpriced} without a price"),
                Some(budget) => format!("{total_label}, of a budget of {budget}"),
                None => total_label.into(),
            };
            self.add_text(
                &total.to_string(),
                [WIDTH_PX - MARGIN_PX, 100.0, SIDEBAR_LEFT_PX + MARGIN_PX - WIDTH_PX],
                40.0,
                true,
            );
            self.add_text(&note, [WIDTH_PX - MARGIN_PX, 142.0, SIDEBAR_LEFT_PX + MARGIN_PX - WIDTH_PX], 23.0, false);
        }
    }

    /// Adds the largest room's floor and wall colors, and then those of the largest items.
    fn add_swatches(&mut self, scope: &ExportScope, top: f64) {
        const MAX_SWATCHES: usize = 6;
        let rooms = scope.plan.rooms.iter().filter(|room| room.level == *scope.get_main_level());
        let room = rooms.max_by_key(|room| room.area as i64).and_then(|room| scope.home.rooms.get(&room.id));
        let mut colors: Vec<(String, Color)> = Vec::new();
        colors.extend(
            room.iter().flat_map(|room| [("Floor".into(), room.floor.color), ("Walls".into(), room.walls.color)]),
        );
        let mut items: Vec<&Item> = scope.home.iter_furniture().map(|(_, item)| item).collect();
        items.sort_by_key(|item| Reverse(compute_visual_size(item)));
        for colorway in items.into_iter().map(resolve_colorway) {
            if colors.iter().all(|(name, color)| *name != colorway.name && *color != colorway.main.color) {
                colors.push((colorway.name, colorway.main.color));
            }
        }
        let named = scope.home.settings.palette.as_deref().and_then(palette::find_palette);
        let pitch = (WIDTH_PX - MARGIN_PX - SIDEBAR_LEFT_PX + 12.0) / MAX_SWATCHES as f64;
        if !colors.is_empty() {
            self.add_text(
                named.map_or("Colours", |palette| palette.name),
                [SIDEBAR_LEFT_PX, top + 6.0, 600.0],
                23.0,
                true,
            );
        }
        for (index, (name, color)) in colors.iter().take(MAX_SWATCHES).enumerate() {
            let x = SIDEBAR_LEFT_PX + pitch * index as f64;
            self.add_panel([x, top + 24.0, pitch - 12.0, 84.0], &color.to_string());
            self.add_text(name, [x, top + 134.0, pitch - 8.0], 17.0, true);
            self.add_text(&color.to_string(), [x, top + 157.0, pitch], 16.0, false);
        }
    }

    /// Adds cards for the most expensive items, with one of each kind before a second of any.
    fn add_cards(&mut self, scope: &ExportScope, rows: &[ShoppingListRow]) {
        let mut placed: Vec<(&ShoppingListRow, &Item)> =
            rows.iter().filter_map(|row| Some((row, *row.items.first()?))).collect();
        placed.sort_by_key(|(row, item)| {
            Reverse((row.get_price().map(|price| price.thousandths), compute_visual_size(item)))
        });
        let count_repeats =
            |index: usize| placed[..index].iter().filter(|(_, other)| other.kind == placed[index].1.kind).count();
        let mut order: Vec<usize> = (0..placed.len()).collect();
        order.sort_by_cached_key(|index| count_repeats(*index));

        let (pitch, units) = ((WIDTH_PX - 2.0 * MARGIN_PX + GUTTER_PX) / MAX_CARDS as f64, scope.home.settings.units);
        for (column, (row, item)) in order.into_iter().take(MAX_CARDS).map(|index| placed[index]).enumerate() {
            let (x, width, text_top) =
                (MARGIN_PX + pitch * column as f64, pitch - GUTTER_PX, CARDS_TOP_PX + CARD_IMAGE_PX + 12.0);
            self.add_panel([x, CARDS_TOP_PX, width, CARD_IMAGE_PX + 12.0], PANEL_COLOR);
            self.images.push((
                x + (width - CARD_IMAGE_PX) / 2.0,
                CARDS_TOP_PX + 6.0,
                rasterizer::render_item(item, CARD_IMAGE_PX as u32),
            ));
            let [across, deep] = [item.size.width, item.size.depth].map(|side| units.format_length(side));
            let size = format!("{} × {deep} · {}", across.trim_end_matches(" cm"), resolve_colorway(item).name);
            self.add_text(row.title, [x, text_top + 32.0, width + 12.0], 19.0, true);
            self.add_text(&size, [x, text_top + 58.0, width + 12.0], 16.5, false);
            if let Some(price) = row.format_price() {
                self.add_text(&price, [x, text_top + 86.0, width], 19.0, true);
            }
        }
        if rows.len() > MAX_CARDS {
            let more = format!("And {} more in the shopping list", rows.len() - placed.len().min(MAX_CARDS));
            self.add_text(&more, [MARGIN_PX, HEIGHT_PX - 42.0, 900.0], 17.0, false);
        }
        if let Some(note) = scope.get_fallback_note() {
            self.add_text(note, [WIDTH_PX - MARGIN_PX - 100.0, HEIGHT_PX - 42.0, -900.0], 17.0, false);
        }
        self.add_text("Alcove", [WIDTH_PX - MARGIN_PX, HEIGHT_PX - 42.0, -200.0], 17.0, false);
    }
}
