//! Reads a plan from a raster image: geometry by semantic segmentation, names and scale by OCR.

mod access;
mod alignment;
mod columns;
mod compass;
mod dividers;
mod entrance;
mod fixture_rules;
mod fixtures;
mod fronts;
pub mod grid;
mod hairlines;
mod instances;
mod labels;
mod leaves;
mod leftovers;
mod levels;
mod masonry;
mod misplaced;
mod openings;
pub mod pixel;
mod polygon;
pub mod preprocess;
mod purposes;
mod rectangles;
mod rectify;
mod regions;
mod residuals;
mod reveals;
mod rooms;
pub mod segmentation;
mod stairs;
mod terraces;
mod unclear_walls;
mod walls;
mod wardrobes;

use alcove_geometry::primitives::polygon::Bounds;
use alcove_scene::{Correction, RoomType};
use glam::{DMat3, DVec2};
use image::GrayImage;
use segmentation::{Segmentation, StructureClass};

use super::{
    ImportWarning, ParsedPlan, PlanFormat, PlanScale, ReadError, ReadOptions, ScaleSource,
    parsed_plan::{TYPICAL_DOOR_WIDTH_CM, estimate_door_width, transform_points},
    rings, scale,
    text::{self, TextLine},
};
use crate::outline::{Outline, OutlineUnit, parse_purpose};

/// The longer side of the first, low-resolution segmentation pass.
const COARSE_PASS_SIDE_PX: f64 = 704.0;
/// The resolution at which the network is most accurate.
const TARGET_PIXELS_PER_METER: f64 = 46.0;
/// Bounds the time and memory of the second pass.
const MAX_FINE_PASS_PIXELS: f64 = 1.0e6;
/// A smaller second pass is also run rotated, and averaged.
const MAX_ROTATED_PASS_PIXELS: f64 = 0.33e6;
/// The network's mean confidence reaches this on a drawing style that it was trained on.
const MIN_CLEAR_CONFIDENCE: f32 = 0.88;
/// A plan with more warnings than this is called hard to read.
const MAX_WARNINGS: usize = 8;
/// The second pass is repeated if the printed scale differs from its estimate by more than this ratio.
const MAX_ZOOM_ERROR: f64 = 1.3;
/// The second pass includes this much space around the plan.
const CROP_MARGIN_M: f64 = 1.2;
/// In coarse-pass pixels.
const MIN_PLAN_PIXELS: usize = 2000;
const MIN_DOOR_PIXELS: usize = 20;
/// Two warnings within this distance, in segmentation pixels, are about the same thing.
const SAME_POSITION_DISTANCE_PX: f64 = 6.0;
/// A printed scale that makes the typical door another width is not used for tracing, unless several rooms confirm it.
const PLAUSIBLE_DOOR_WIDTHS_CM: std::ops::Range<f64> = 55.0..115.0;
/// Scales the coarse pass for a second attempt.
const RETRY_ZOOM: f64 = 0.55;

/// What each tracing step reads. Positions and lengths are in segmentation pixels.
#[derive(Clone, Copy)]
struct TraceContext<'a> {
    segmentation: &'a Segmentation,
    texts: &'a [TextLine],
    pixels_per_meter: f64,
}

pub fn read_image_file(bytes: &[u8], options: &ReadOptions) -> Result<ParsedPlan, ReadError> {
    let (image, original) = preprocess::decode_image(bytes)?;
    let to_original = DMat3::from_scale(original / preprocess::get_image_size(&image));
    let mut parsed_plan = read_image(PlanFormat::Picture, image, options)?;
    parsed_plan.to_original = to_original * parsed_plan.to_original;
    Ok(parsed_plan)
}

/// Normalizes and rectifies `image`, and then extracts its geometry and text.
pub fn read_image(format: PlanFormat, mut image: GrayImage, options: &ReadOptions) -> Result<ParsedPlan, ReadError> {
    options.start_stage("Straightening the picture", 0.05)?;
    let is_photograph = preprocess::normalize_background(&mut image);
    let (image, to_source) = rectify::rectify_image(&image, is_photograph).unwrap_or((image, DMat3::IDENTITY));
    let (mut parsed_plan, texts) = extract_geometry(format, image, None, options)?;
    parsed_plan.to_original = to_source * parsed_plan.to_original;
    apply_labels(&mut parsed_plan, &texts);
    Ok(parsed_plan)
}

/// Finds the rooms, openings and fixtures. Each separate drawing has its own `level` until [`apply_labels`] is called.
/// Also returns `known_texts` or, without them, the text that OCR finds.
pub fn extract_geometry(
    format: PlanFormat,
    image: GrayImage,
    known_texts: Option<&[TextLine]>,
    options: &ReadOptions,
) -> Result<(ParsedPlan, Vec<TextLine>), ReadError> {
    options.start_stage("Finding the plan", 0.15)?;
    let size = preprocess::get_image_size(&image);
    let run_coarse_pass = |side: f64| {
        segmentation::segment_image(
            &image,
            Bounds::from_points([DVec2::ZERO, size]),
            (side / size.max_element()).min(1.5),
            false,
        )
    };
    let mut coarse = run_coarse_pass(COARSE_PASS_SIDE_PX)?;
    // At that resolution, the doors of a one- or two-room plan are larger than the network recognizes.
    if coarse.compute_mean_confidence() < MIN_CLEAR_CONFIDENCE {
        coarse =
            rings::find_max_by_score([coarse, run_coarse_pass(COARSE_PASS_SIDE_PX * RETRY_ZOOM)?], |segmentation| {
                segmentation.compute_mean_confidence().into()
            })
            .ok_or(ReadError::NoPlan(format))?;
    }
    let (extent, pixels_per_meter) = estimate_extent_and_scale(&coarse).ok_or(ReadError::NoPlan(format))?;
    let crop_bounds = Bounds {
        min: (extent.min - pixels_per_meter * CROP_MARGIN_M).max(DVec2::ZERO),
        max: (extent.max + pixels_per_meter * CROP_MARGIN_M).min(size),
    };
    let max_zoom = (MAX_FINE_PASS_PIXELS / crop_bounds.get_size().element_product()).sqrt();
    let compute_zoom = |pixels_per_meter: f64| (TARGET_PIXELS_PER_METER / pixels_per_meter).min(max_zoom);
    let run_fine_pass = |image: &GrayImage, pixels_per_meter: f64| {
        let zoom = compute_zoom(pixels_per_meter);
        let with_rotation = crop_bounds.get_size().element_product() * zoom * zoom < MAX_ROTATED_PASS_PIXELS;
        let mut segmentation = segmentation::segment_image(image, crop_bounds, zoom, with_rotation)?;
        correct_classes(&mut segmentation, pixels_per_meter * zoom);
        Ok::<_, ReadError>(segmentation)
    };

    options.start_stage("Finding walls, doors and windows", 0.3)?;
    // The first trace gives the scale, on which the second depends: a cupboard differs from a room only in its size.
    let trace_draft = || {
        let segmentation = run_fine_pass(&image, pixels_per_meter)?;
        let draft = trace_plan(format, &segmentation, &[], pixels_per_meter, TraceDetail::RoomsAndOpenings)?;
        Ok::<_, ReadError>((segmentation, draft, compass::read_north(&image, &coarse)?))
    };
    // OCR runs meanwhile, because each has long single-threaded stages.
    let (traced, recognized) = std::thread::scope(|scope| {
        let tracer = scope.spawn(trace_draft);
        let recognized = match known_texts {
            Some(texts) => Ok(text::RecognizedText { lines: texts.to_vec(), ..Default::default() }),
            None => text::recognize_text(&image, extent, options),
        };
        (tracer.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)), recognized)
    });
    let ((mut segmentation, mut draft, compass), recognized) = (traced?, recognized?);
    let mut texts = text::sizes::join_size_lines(recognized.lines);
    draft.image = Some(image);
    let is_confirmed = scale::fit_scale(&mut draft, &texts);
    let door_width_cm = estimate_door_width(&draft.outline).map(|width| width * draft.scale.cm_per_unit);
    if !is_confirmed && door_width_cm.is_some_and(|width| !PLAUSIBLE_DOOR_WIDTHS_CM.contains(&width)) {
        draft.scale = PlanScale::estimate(&draft.outline);
    }
    let (image, pixels_per_meter) = (draft.image.unwrap_or_default(), 100.0 / draft.scale.cm_per_unit);
    let zoom_error = (compute_zoom(pixels_per_meter) / segmentation.get_zoom()).ln().abs();
    if draft.scale.source != ScaleSource::Guessed && zoom_error > MAX_ZOOM_ERROR.ln() {
        segmentation = run_fine_pass(&image, pixels_per_meter)?;
    }
    levels::clear_caption_spaces(&mut segmentation, &texts);
    let mut parsed_plan = trace_plan(format, &segmentation, &texts, pixels_per_meter, TraceDetail::Everything)?;
    parsed_plan.warnings.splice(..0, recognized.warning);
    (parsed_plan.image, parsed_plan.outline.north) = (Some(image), compass.as_ref().map(|it| it.degrees));
    (0..recognized.quarter_turns).for_each(|_| text::rotate_clockwise(&mut parsed_plan, &mut texts));
    if let Some(north) = parsed_plan.outline.north.filter(|_| compass.is_some_and(|it| !it.is_clear())) {
        let message = format!("The compass is unclear. North was read as {north:.0}° clockwise from the top.");
        parsed_plan.warnings.push(ImportWarning::from_message(message).with_correction(Correction::ReverseNorth));
    }
    Ok((parsed_plan, texts))
}

/// `pixels_per_meter` is in segmentation pixels.
fn correct_classes(segmentation: &mut Segmentation, pixels_per_meter: f64) {
    instances::merge_split_objects(segmentation, pixels_per_meter);
    hairlines::remove_hairlines(segmentation, pixels_per_meter);
    masonry::restore_masonry(segmentation, pixels_per_meter);
    reveals::straighten_openings(segmentation, pixels_per_meter);
}

/// Runs every step that follows the network and OCR, at a known scale.
pub fn trace_segmentation(
    mut segmentation: Segmentation,
    texts: &[TextLine],
    pixels_per_meter: f64,
) -> Result<ParsedPlan, ReadError> {
    correct_classes(&mut segmentation, pixels_per_meter);
    levels::clear_caption_spaces(&mut segmentation, texts);
    let traced = trace_plan(PlanFormat::Picture, &segmentation, texts, pixels_per_meter, TraceDetail::Everything)?;
    let mut parsed_plan = ParsedPlan { scale: PlanScale::from_file_units(100.0 / pixels_per_meter), ..traced };
    apply_labels(&mut parsed_plan, texts);
    Ok(parsed_plan)
}

#[derive(PartialEq)]
enum TraceDetail {
    RoomsAndOpenings,
    Everything,
}

/// `texts`, `pixels_per_meter` and the result are in image pixels.
fn trace_plan(
    format: PlanFormat,
    segmentation: &Segmentation,
    texts: &[TextLine],
    pixels_per_meter: f64,
    detail: TraceDetail,
) -> Result<ParsedPlan, ReadError> {
    let to_segmentation =
        |text: &TextLine| TextLine { center: segmentation.to_segmentation_point(text.center), ..text.clone() };
    let (texts, pixels_per_meter) =
        (&texts.iter().map(to_segmentation).collect::<Vec<_>>(), pixels_per_meter * segmentation.get_zoom());
    let context = TraceContext { segmentation, texts, pixels_per_meter };
    let regions = regions::find_room_regions(segmentation, texts, pixels_per_meter);
    let mut rooms = rooms::create_rooms(&regions, segmentation, texts, pixels_per_meter);
    let mut warnings = levels::separate_drawings(&mut rooms, &regions, &context);
    let (rooms, regions): (Vec<_>, Vec<_>) = rooms
        .into_iter()
        .zip(regions)
        .filter(|(room, _)| room.level != levels::NO_LEVEL && room.polygon.len() >= 3)
        .unzip();
    let mut plan = Outline { unit: OutlineUnit::Px, rooms, ..Outline::default() };
    rooms::subtract_inner_rooms(&mut plan.rooms, pixels_per_meter);
    if detail == TraceDetail::Everything {
        warnings.extend(terraces::simplify_ragged_terraces(&mut plan, &context));
    }
    warnings.extend(openings::add_openings(&mut plan, segmentation, pixels_per_meter));
    if plan.rooms.is_empty() || (plan.doors.is_empty() && plan.windows.is_empty()) {
        return Err(ReadError::NoPlan(format));
    }
    if detail == TraceDetail::Everything {
        warnings.extend(access::repair_openings(&mut plan, &context));
        for (room, region) in plan.rooms.iter().zip(&regions).filter(|(room, _)| room.level != levels::NO_LEVEL) {
            let (found, doubts) = fixtures::extract_fixtures(room, region, &context);
            plan.fixtures.extend(found);
            warnings.extend(doubts);
        }
        access::remove_excluded_rooms(&mut plan, &mut warnings, pixels_per_meter);
        walls::add_outer_walls(&mut plan, segmentation, pixels_per_meter);
        fixture_rules::add_tagged_fixtures(&mut plan, &context);
        warnings.extend(fixture_rules::add_drawn_wardrobes(&mut plan, &context));
        warnings.extend(fixture_rules::add_labelled_wardrobes(&mut plan, &context));
        warnings.extend(columns::add_columns(&mut plan, &context));
        for warning in leftovers::check_leftovers(&plan, &context) {
            let is_repeated = |other: &ImportWarning| {
                let positions = other.position.zip(warning.position);
                other.subject == warning.subject
                    && positions.is_some_and(|(a, b)| DVec2::from(a).distance(b.into()) < SAME_POSITION_DISTANCE_PX)
            };
            if !warnings.iter().any(is_repeated) {
                warnings.push(warning);
            }
        }
        warnings.extend(residuals::check_residuals(&plan, &warnings, &context));
    }
    if segmentation.compute_mean_confidence() < MIN_CLEAR_CONFIDENCE - 0.1 || warnings.len() > MAX_WARNINGS {
        let message = "This drawing was hard to read. Check every wall against the original.";
        warnings.insert(0, ImportWarning::from_message(message));
    }
    transform_points(&mut plan, &|point, _| segmentation.to_image_point(point));
    for position in warnings.iter_mut().filter_map(|warning| warning.position.as_mut()) {
        *position = segmentation.to_image_point((*position).into()).into();
    }
    let scale = PlanScale::estimate(&plan);
    Ok(ParsedPlan { warnings, ..ParsedPlan::new(format, plan, scale) })
}

/// Returns the plan's bounds in the image, and an estimate of the image's pixels per meter.
fn estimate_extent_and_scale(segmentation: &Segmentation) -> Option<(Bounds, f64)> {
    let compute_bounds = |pixels: &[pixel::PixelVector]| {
        Bounds::from_points(pixels.iter().map(|pixel| segmentation.to_image_point(pixel.to_corner())))
    };
    let drawings = segmentation.structure.map(|part| part != StructureClass::Outside).find_connected_components();
    let largest = drawings.iter().max_by_key(|pixels| pixels.len()).filter(|pixels| pixels.len() > MIN_PLAN_PIXELS)?;
    let large_regions =
        drawings.iter().filter(|pixels| pixels.len() * 40 > largest.len()).map(|pixels| compute_bounds(pixels));
    let extent = Bounds::from_points(large_regions.flat_map(|bounds| [bounds.min, bounds.max]));
    let doors = segmentation.structure.map(|part| part == StructureClass::Door).find_connected_components();
    let widths: Vec<f64> = doors
        .iter()
        .filter(|door| door.len() > MIN_DOOR_PIXELS)
        .map(|door| compute_bounds(door).get_size().max_element())
        .collect();
    let side = compute_bounds(largest).get_size().element_product().sqrt();
    let by_doors = rings::compute_quantile(widths.iter().copied(), 0.55)
        .filter(|_| widths.len() > 1)
        .map(|width| width * 100.0 / TYPICAL_DOOR_WIDTH_CM);
    Some((extent, by_doors.unwrap_or(side / 8.0).clamp(side / 45.0, side / 3.5)))
}

/// Divides open plans, fits the scale if it is still a guess, names the rooms and stacks the levels.
pub fn apply_labels(parsed_plan: &mut ParsedPlan, texts: &[TextLine]) {
    // The scale is fitted twice, because a printed size may belong to a part of a room, or to a room beside it.
    let (mut texts, initial) = (texts.to_vec(), (parsed_plan.scale.clone(), parsed_plan.warnings.clone()));
    scale::fit_scale(parsed_plan, &texts);
    let cm_per_unit = parsed_plan.scale.cm_per_unit;
    (parsed_plan.scale, parsed_plan.warnings) = initial;
    let is_cupboard_tag = |text: &TextLine| {
        fixture_rules::is_in_wardrobe(&parsed_plan.outline, text.center)
            && parse_purpose(&text::names::normalize_label(&text.text)).is_some_and(RoomType::is_ancillary)
    };
    texts.retain(|text| !is_cupboard_tag(text));
    let (unplaced, warnings) = labels::move_outside_labels(&parsed_plan.outline, &mut texts, cm_per_unit);
    parsed_plan.warnings.extend(warnings);
    parsed_plan.warnings.extend(dividers::divide_open_plans(&mut parsed_plan.outline, &texts, cm_per_unit));
    scale::fit_scale(parsed_plan, &texts);
    parsed_plan.warnings.extend(terraces::add_terraces(&mut parsed_plan.outline, &unplaced, &texts, cm_per_unit));
    parsed_plan.warnings.extend(dividers::separate_entrance_hall(&mut parsed_plan.outline, &texts, cm_per_unit));
    text::names::assign_room_names(&mut parsed_plan.outline, &texts, cm_per_unit);
    if parsed_plan.format == PlanFormat::Picture {
        parsed_plan.warnings.extend(purposes::correct_unknown_names(&mut parsed_plan.outline));
    }
    fixture_rules::correct_bathroom_purposes(&mut parsed_plan.outline, cm_per_unit);
    parsed_plan.warnings.extend(misplaced::remove_misplaced_fixtures(&mut parsed_plan.outline, cm_per_unit));
    parsed_plan.warnings.extend(fixture_rules::check_freestanding_fixtures(&parsed_plan.outline, cm_per_unit));
    parsed_plan.warnings.extend(purposes::combine_missing_purposes(&mut parsed_plan.outline, cm_per_unit));
    parsed_plan.warnings.extend(scale::check_printed_areas(
        &parsed_plan.outline,
        &texts,
        parsed_plan.scale.cm_per_unit,
    ));
    if parsed_plan.format == PlanFormat::Picture {
        parsed_plan.warnings.extend(purposes::check_unknown_names(&parsed_plan.outline));
    }
    parsed_plan.warnings.extend(purposes::check_home_count(&parsed_plan.outline));
    parsed_plan.repair_rooms();
    levels::stack_levels(parsed_plan, &texts);
}
