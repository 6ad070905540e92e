//! Text detection and CTC decoding with the PP-OCR models.

use alcove_geometry::primitives::polygon::Bounds;
use glam::DVec2;
use image::{GrayImage, imageops};
use rayon::prelude::*;
use rten::Model;
use rten_tensor::{NdTensor, prelude::*};

use super::{TextLine, models::OcrModels};
use crate::readers::{
    ReadError, ReadOptions,
    raster::{grid::PixelGrid, pixel::PixelVector, preprocess},
};

const DETECTOR_PIXELS: f64 = 0.9e6;
const DETECTOR_MARGIN_PX: f64 = 16.0;
const LINE_HEIGHT_PX: f64 = 48.0;
/// Bounds the time spent on a sheet full of notes.
const MAX_LINES: usize = 70;
const MIN_SHORT_LINES: usize = 25;
const MAX_NUMBER_ASPECT_RATIO: f64 = 2.6;
const BATCH_LINES: usize = 4;
const HIGH_CONFIDENCE: f32 = 0.85;
/// A line with a lower confidence is discarded.
const MIN_CONFIDENCE: f32 = 0.6;
/// Detector probabilities: for a pixel to be text, and for the mean over a line.
const MIN_PIXEL_PROBABILITY: f32 = 0.3;
const MIN_LINE_PROBABILITY: f32 = 0.5;
const MIN_VERTICAL_ASPECT_RATIO: f64 = 1.45;
const MAX_LINE_ASPECT_RATIO: f64 = 30.0;

/// Returns the text lines, and the number of clockwise quarter turns that makes most of them upright.
pub fn run_ocr(
    models: &OcrModels,
    image: &GrayImage,
    search_bounds: Bounds,
    options: &ReadOptions,
) -> Result<(Vec<TextLine>, usize), ReadError> {
    options.start_stage("Finding the text", 0.55)?;
    let mut lines = detect_lines(&models.detector, image, search_bounds)?;
    lines.sort_by_key(|line| line.get_center().distance(search_bounds.get_center()) as i64);
    // Names are longer than the numbers on dimension lines, of which a few are enough.
    let is_short =
        |line: &Bounds| line.get_size().max_element() < line.get_size().min_element() * MAX_NUMBER_ASPECT_RATIO;
    // Where not all lines can be read, names are among those with the largest letters.
    let get_height = |line: &Bounds| line.get_size().min_element();
    if lines.len() > MAX_LINES {
        lines.sort_by_key(|line| if is_short(line) { 0 } else { -get_height(line) as i64 });
    }
    let long_count = lines.iter().filter(|line| !is_short(line)).count().min(MAX_LINES - MIN_SHORT_LINES);
    let mut remaining_counts = [long_count, MAX_LINES - long_count];
    lines.retain(|line| {
        let count = &mut remaining_counts[usize::from(is_short(line))];
        count.checked_sub(1).inspect(|remaining| *count = *remaining).is_some()
    });

    // A word of two letters is nearly square, so it takes the direction of the longer lines.
    let long_lines = lines.iter().filter(|line| !is_short(line));
    let (tall, wide): (Vec<Bounds>, Vec<Bounds>) = long_lines.partition(|line| line.get_size().y > line.get_size().x);
    let min_aspect_ratio = MIN_VERTICAL_ASPECT_RATIO.powi(if tall.len() > 2 * wide.len() { -1 } else { 1 });
    let is_vertical = |line: Bounds| line.get_size().y > line.get_size().x * min_aspect_ratio;

    // For horizontal and for vertical lines, the net count of those that were recognized better when rotated by 180
    // degrees.
    let mut flipped = [0, 0];
    let (mut texts, mut turns) = (Vec::new(), [0; 4]);
    // One line is too small to occupy several cores, so a few are recognized at once.
    for (index, batch) in lines.chunks(BATCH_LINES).enumerate() {
        let fraction = (index * BATCH_LINES) as f64 / lines.len() as f64;
        options.start_stage("Reading names and sizes", 0.65 + 0.35 * fraction)?;
        let readings = batch.par_iter().map(|line| read_line(models, image, *line, is_vertical(*line), flipped));
        for (line, (text, confidence, is_flipped)) in batch.iter().zip(readings.collect::<Result<Vec<_>, _>>()?) {
            if confidence >= HIGH_CONFIDENCE && text.chars().count() > 3 {
                flipped[usize::from(is_vertical(*line))] += if is_flipped { 1 } else { -1 };
                // Dimensions are printed along their lines, so only words show which way is up.
                let is_word = text.chars().filter(|letter| letter.is_alphabetic()).count() > 2;
                turns[usize::from(is_vertical(*line)) + 2 * usize::from(is_flipped)] += usize::from(is_word);
            }
            if confidence > MIN_CONFIDENCE {
                texts.push(TextLine { text, center: line.get_center() });
            }
        }
    }
    let best_rotation = (1..4).filter(|turn| turns[*turn] >= 2 + 2 * turns[0]).max_by_key(|turn| turns[*turn]);
    Ok((texts, best_rotation.unwrap_or(0)))
}

/// Returns the text of `line`, its confidence, and whether it was read rotated by 180 degrees. `flipped` has the votes
/// for that rotation.
fn read_line(
    models: &OcrModels,
    image: &GrayImage,
    line: Bounds,
    is_vertical: bool,
    flipped: [i32; 2],
) -> Result<(String, f32, bool), ReadError> {
    let votes = flipped[usize::from(is_vertical)];
    let (strip, _, _) =
        preprocess::crop_and_resize(image, line, LINE_HEIGHT_PX / line.get_size()[usize::from(!is_vertical)]);
    let strip = if is_vertical { imageops::rotate90(&strip) } else { strip };
    let recognize = |is_flipped: bool| {
        let strip = if is_flipped { imageops::rotate180(&strip) } else { strip.clone() };
        recognize_line(&models.recognizer, &models.alphabet, &strip)
            .map(|(text, confidence)| (text, confidence, is_flipped))
    };
    let first = recognize(votes > 0)?;
    if first.1 >= HIGH_CONFIDENCE || votes.abs() >= 4 {
        return Ok(first);
    }
    let second = recognize(votes <= 0)?;
    Ok(if second.1 > first.1 + 0.05 { second } else { first })
}

/// Runs `model` on `image`, padded with white to `size`.
fn run_model<const N: usize>(
    model: &Model,
    image: &GrayImage,
    size: PixelVector,
) -> Result<NdTensor<f32, N>, ReadError> {
    let mut plane = PixelGrid { size, cells: vec![1.0; (size.x * size.y) as usize] };
    for (x, y, pixel) in image.enumerate_pixels() {
        plane.set(PixelVector::new(x as i32, y as i32), f32::from(pixel[0]) / 127.5 - 1.0);
    }
    let input = NdTensor::from_data([1, 3, size.y as usize, size.x as usize], plane.cells.repeat(3));
    model.run_one(input.into(), None).map_err(ReadError::from_cause)?.try_into().map_err(ReadError::from_cause)
}

fn detect_lines(model: &Model, image: &GrayImage, search_bounds: Bounds) -> Result<Vec<Bounds>, ReadError> {
    let span = search_bounds.max.min(preprocess::get_image_size(image)) - search_bounds.min.max(DVec2::ZERO);
    let zoom = (DETECTOR_PIXELS / span.element_product()).sqrt().min(2.0);
    let Some(ink_bounds) = preprocess::find_ink_bounds(image, search_bounds) else { return Ok(Vec::new()) };
    // The detector's time grows with its input, so blank margins are cropped.
    let bounds = Bounds {
        min: (ink_bounds.min - DETECTOR_MARGIN_PX / zoom).max(search_bounds.min),
        max: (ink_bounds.max + DETECTOR_MARGIN_PX / zoom).min(search_bounds.max),
    };
    let (crop, origin, zoom) = preprocess::crop_and_resize(image, bounds, zoom);
    let size = PixelVector::from_padded_size(preprocess::get_image_size(&crop));
    let probability = PixelGrid { size, cells: run_model::<4>(model, &crop, size)?.into_data() };
    let line = |pixels: Vec<PixelVector>| {
        let core = Bounds::from_points(pixels.iter().map(|pixel| pixel.to_corner()));
        let size = core.get_size() + 1.0;
        let mean = pixels.iter().map(|pixel| probability.get(*pixel)).sum::<f32>() / pixels.len() as f32;
        // The detector predicts a shrunken box, so it is expanded by 1.5 times its area over its perimeter.
        let expansion = size.element_product() * 1.5 / (2.0 * size.element_sum());
        let is_text = mean > MIN_LINE_PROBABILITY
            && size.min_element() >= 3.0
            && size.max_element() < size.min_element() * MAX_LINE_ASPECT_RATIO;
        is_text.then(|| Bounds {
            min: origin + (core.min - expansion) / zoom,
            max: origin + (core.max + 1.0 + expansion) / zoom,
        })
    };
    Ok(probability
        .map(|probability| probability > MIN_PIXEL_PROBABILITY)
        .find_connected_components()
        .into_iter()
        .filter_map(line)
        .collect())
}

/// Returns the text in `strip` by greedy CTC decoding, and its mean character confidence.
fn recognize_line(model: &Model, alphabet: &[String], strip: &GrayImage) -> Result<(String, f32), ReadError> {
    let size = PixelVector::new((strip.width().max(48).next_multiple_of(8) + 8) as i32, LINE_HEIGHT_PX as i32);
    let output = run_model::<3>(model, strip, size)?;
    let classes = output.size(2).max(1);
    let (mut text, mut previous, mut total, mut count) = (String::new(), 0, 0.0, 0.0);
    for step in output.into_data().chunks(classes) {
        let mut class = 0;
        for (index, probability) in step.iter().enumerate() {
            if *probability > step[class] {
                class = index;
            }
        }
        if class != 0 && class != previous {
            text.push_str(alphabet.get(class).map_or("", String::as_str));
            (total, count) = (total + step[class], count + 1.0);
        }
        previous = class;
    }
    Ok((text.trim().to_owned(), total / f32::max(count, 1.0)))
}
