//! Reads a DXF drawing, selecting lines by their layer names.

mod entities;
mod fills;
mod source;

use std::sync::LazyLock;

use alcove_geometry::primitives::{
    clip::clip_segment,
    polygon::{Bounds, compute_signed_area},
};
use glam::DVec2;
use regex::bytes::Regex;
use resvg::tiny_skia::{self, Color, FillRule, Paint, PathBuilder, Pixmap, Transform};

use self::entities::StrokedPolyline;
use super::{RASTER_SIDE_PX, VectorContent, render_budget::RenderBudget, to_grayscale};
use crate::readers::{
    ImportWarning, ParsedPlan, PlanFormat, PlanScale, ReadError, ReadOptions, check_count, limits, raster, rings,
};

const WALL_LAYERS: &str = "wall,wand,wänd,waend,mur,pared,muur,стен,墙,牆,壁,벽,جدار";
/// A filled area is a wall only if its mean thickness is under this fraction of the drawing's size.
const MAX_FILL_THICKNESS_FRACTION: f64 = 0.07;
/// Layers of annotations, hatching, and structure above or below the level.
const IGNORED_LAYERS: &str = "dim,bemass,cote,note,anno,text,stempel,hatch,schraff,polygon,sia416,legend,title,plankopf,\
    border,grid,axis,achse,roof,beam,header,foot,stem,slab,found,elec,ceiling,temp,defpoints,nord,north,area";

/// Lines are clipped to the page and a wide margin, because the rasterizer panics on very large coordinates.
const CLIP_BOUNDS: Bounds = Bounds { min: DVec2::splat(-RASTER_SIDE_PX), max: DVec2::splat(2.0 * RASTER_SIDE_PX) };

/// Each unit's name, its length in centimeters, and its `$INSUNITS` code.
const UNITS: [(&str, f64, i16); 5] =
    [("millimetres", 0.1, 4), ("centimetres", 1.0, 5), ("metres", 100.0, 6), ("inches", 2.54, 1), ("feet", 30.48, 2)];

/// The start of a record in a text or binary file. Records are counted first, because each takes far more memory once
/// parsed.
static RECORD_PATTERN: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?-u)[\r\n][ \t]*0+[ \t]*(?:\r\n?|\n)[ \t]*[0-9]?[A-Z]|\x00[A-Z]{3}")
        .expect("the pattern is a constant")
});
/// The allowance for records that are not entities, such as layers and styles.
const MAX_TABLE_RECORDS: usize = 50_000;

/// The names of the sections and header variables that hold dates or a thumbnail, in a text or binary file. The library
/// panics on a date that is out of range, and the reader uses none of them, so they are renamed and then skipped.
static UNUSED_NAME_PATTERN: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?-u)(SECTION(?:\s+\+?0*2\s+|\x00\x02\x00?))(?:OBJECTS|THUMBNAILIMAGE)|\$TDU?(?:CREATE|UPDATE)")
        .expect("the pattern is a constant")
});

fn is_on_layer(stroke: &StrokedPolyline, layers: &str) -> bool {
    // A layer from an external reference is prefixed with that file's name and `$` or `|`.
    let name = stroke.layer.rsplit(['$', '|']).next().unwrap_or_default().to_lowercase();
    layers.split(',').any(|word| name.contains(word))
}

pub fn read_dxf(bytes: &[u8], options: &ReadOptions) -> Result<ParsedPlan, ReadError> {
    let has_eof = bytes[bytes.len().saturating_sub(64)..].windows(3).any(|word| word == b"EOF");
    if !has_eof {
        return Err(ReadError::Damaged(PlanFormat::Dxf, "its end is missing".to_owned()));
    }
    check_count(
        RECORD_PATTERN.find_iter(bytes).count().saturating_sub(MAX_TABLE_RECORDS),
        limits::MAX_ENTITIES,
        "entities",
    )?;
    let source = UNUSED_NAME_PATTERN.replace_all(bytes.strip_prefix(b"\xef\xbb\xbf").unwrap_or(bytes), b"${1}UNUSED");
    let (encoding, to_damaged) = (source::find_encoding(&source), |cause| ReadError::Damaged(PlanFormat::Dxf, cause));
    let (file, mut hidden_layers) = if source.starts_with(b"AutoCAD Binary DXF") {
        (dxf::Drawing::load_with_encoding(&mut &*source, encoding), source::HiddenLayers::default())
    } else {
        let (text, hidden_layers) = source::rewrite_source(&encoding.decode(&source).0).map_err(to_damaged)?;
        (dxf::Drawing::load_with_encoding(&mut text.as_bytes(), encoding_rs::UTF_8), hidden_layers)
    };
    let file = file.map_err(|error| to_damaged(error.to_string()))?;
    hidden_layers.off.extend(file.layers().filter(|layer| !layer.is_layer_on).map(|layer| layer.name.to_lowercase()));
    let flattened = entities::flatten_drawing(&file, hidden_layers)?;
    // A filled area on another layer is a floor finish or a piece of furniture.
    let has_wall_layer = flattened.strokes.iter().any(|stroke| is_on_layer(stroke, WALL_LAYERS));
    let is_kept = |stroke: &&StrokedPolyline| match stroke.is_filled {
        true if has_wall_layer => is_on_layer(stroke, WALL_LAYERS),
        _ => !is_on_layer(stroke, IGNORED_LAYERS),
    };
    let mut strokes: Vec<&StrokedPolyline> = flattened.strokes.iter().filter(is_kept).collect();
    if strokes.is_empty() {
        strokes = flattened.strokes.iter().collect();
    }
    let has_walls = strokes.iter().any(|stroke| is_on_layer(stroke, WALL_LAYERS));
    let walls = strokes.iter().filter(|stroke| !has_walls || is_on_layer(stroke, WALL_LAYERS));
    let bounds = Bounds::from_points(walls.flat_map(|stroke| stroke.points.iter().copied()));
    if bounds.is_empty() || bounds.get_size().min_element() <= 0.0 || bounds.get_size().max_element() > 1e12 {
        return Err(ReadError::NoPlan(PlanFormat::Dxf));
    }
    let margin = bounds.get_size().max_element() * 0.12;
    let zoom = RASTER_SIDE_PX / (bounds.get_size().max_element() + 2.0 * margin);
    let to_pixels = |point: DVec2| (point - bounds.min + margin) * zoom;

    options.start_stage("Drawing the plan", 0.05)?;
    let size = to_pixels(bounds.max + margin).ceil();
    let mut pixmap = Pixmap::new(size.x as u32, size.y as u32).ok_or(ReadError::NoPlan(PlanFormat::Dxf))?;
    pixmap.fill(Color::WHITE);
    let (mut drawing, mut budget) = (VectorContent::default(), RenderBudget::default());
    flattened.texts.iter().for_each(|text| drawing.add_text(&text.text, to_pixels(text.center)));
    for stroke in &strokes {
        let bounds = Bounds::from_points(stroke.points.iter().map(|at| to_pixels(*at)));
        budget.charge_stroke(bounds, stroke.width.abs() * zoom, 1)?;
        if stroke.is_filled {
            budget.charge_fill(bounds, 1.0)?;
        }
    }
    for stroke in strokes {
        if stroke.is_filled {
            let ring: Vec<DVec2> =
                stroke.points.iter().map(|at| to_pixels(*at).clamp(CLIP_BOUNDS.min, CLIP_BOUNDS.max)).collect();
            fill_wall(&mut pixmap, &mut drawing, &ring);
            continue;
        }
        let (is_wall, mut path) = (is_on_layer(stroke, WALL_LAYERS), PathBuilder::new());
        for (from, to) in stroke.points.windows(2).map(|pair| (to_pixels(pair[0]), to_pixels(pair[1]))) {
            if let Some([start, end]) = clip_segment([from, to], CLIP_BOUNDS) {
                path.move_to(start.x as f32, start.y as f32);
                path.line_to(end.x as f32, end.y as f32);
            }
            if is_wall || !has_walls {
                drawing.add_line(from, to, stroke.width * zoom);
            }
        }
        let pen = tiny_skia::Stroke {
            width: (stroke.width * zoom).max(if is_wall { 2.4 } else { 1.3 }) as f32,
            ..Default::default()
        };
        path.finish().inspect(|path| pixmap.stroke_path(path, &Paint::default(), &pen, Transform::identity(), None));
    }

    let mut parsed_plan = drawing.extract_snapped_geometry(
        PlanFormat::Dxf,
        to_grayscale(pixmap.width(), pixmap.height(), pixmap.data())?,
        options,
    )?;
    resolve_unit(&mut parsed_plan, file.header.default_drawing_units as i16, zoom);
    raster::apply_labels(&mut parsed_plan, &drawing.texts);
    Ok(parsed_plan)
}

/// Fills `ring`, in pixels, and adds its edges to `drawing`, unless it is too thick to be a wall.
fn fill_wall(pixmap: &mut Pixmap, drawing: &mut VectorContent, ring: &[DVec2]) {
    // `ring` is a chain of closed loops. All but the largest are holes in it or, as a rule, thin parts of their own.
    let (mut areas, mut edges, mut start) = (Vec::new(), Vec::new(), 0);
    while start < ring.len() {
        let length =
            ring[start + 1..].iter().position(|at| *at == ring[start]).map_or(ring.len() - start, |index| index + 1);
        let part = &ring[start..start + length];
        areas.push(compute_signed_area(part).abs());
        edges.extend(alcove_geometry::primitives::polygon::iter_edges(part));
        start += length + 1;
        start += ring[start.min(ring.len())..].iter().take_while(|at| **at == ring[0]).count();
    }
    let area = (2.0 * areas.iter().copied().fold(0.0, f64::max) - areas.iter().sum::<f64>()).abs();
    let perimeter: f64 = edges.iter().map(|[from, to]| from.distance(*to)).sum();
    if 2.0 * area > perimeter * RASTER_SIDE_PX * MAX_FILL_THICKNESS_FRACTION {
        return;
    }
    let mut path = PathBuilder::new();
    ring.iter().take(1).for_each(|at| path.move_to(at.x as f32, at.y as f32));
    ring.iter().for_each(|at| path.line_to(at.x as f32, at.y as f32));
    if let Some(path) = path.finish() {
        pixmap.fill_path(&path, &Paint::default(), FillRule::EvenOdd, Transform::identity(), None);
    }
    edges.into_iter().for_each(|[from, to]| drawing.add_line(from, to, 0.0));
}

/// Files often declare the wrong unit, so the declared one is used only if it agrees with the door-based scale
/// estimate.
fn resolve_unit(parsed_plan: &mut ParsedPlan, code: i16, zoom: f64) {
    let log_error = |cm: f64| (cm / zoom / parsed_plan.scale.cm_per_unit).ln().abs();
    let declared = UNITS.iter().find(|unit| unit.2 == code);
    if let Some((_, cm, _)) = declared.filter(|unit| log_error(unit.1) < 0.6) {
        parsed_plan.scale = PlanScale::from_file_units(cm / zoom);
    } else if let Some((name, cm, _)) =
        rings::find_max_by_score(UNITS, |unit| -log_error(unit.1)).filter(|unit| log_error(unit.1) < 0.3)
    {
        let declaration = declared.map_or("gives no unit".to_owned(), |unit| format!("says that it is in {}", unit.0));
        parsed_plan.scale = PlanScale {
            detail: format!("The sizes are the file's own, read as {name}."),
            ..PlanScale::from_file_units(cm / zoom)
        };
        parsed_plan.warnings.push(ImportWarning::from_message(format!(
            "The file {declaration}, but its doors fit {name}. Check one length."
        )));
    }
}
