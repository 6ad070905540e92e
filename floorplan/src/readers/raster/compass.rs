//! Reads north from a compass. The plan network finds the symbol, and a second network classifies its direction.

use std::{f64::consts::PI, sync::LazyLock};

use alcove_geometry::primitives::polygon::Bounds;
use glam::DVec2;
use image::{GrayImage, Luma, imageops};
use rten::Model;
use rten_tensor::NdTensor;

use super::{
    preprocess,
    segmentation::{ObjectClass, Segmentation},
};
use crate::readers::ReadError;

/// The network's input side, that side's half in compass radii, and its number of directions, clockwise from +x.
/// They must match `floorplan/training/train_compass.py`.
const CROP_SIZE_PX: u32 = 96;
const CROP_RADII: f64 = 2.0;
const BIN_COUNT: usize = 72;
/// The radius of the segmented disk, in compass radii.
const DISK_RADII: f64 = 1.15;
const MIN_COMPASS_PIXELS: usize = 40;
const MAX_CANDIDATES: usize = 2;
/// The crop is classified at each quarter turn, and the results are averaged.
const ROTATION_COUNT: usize = 4;
/// A direction's probability includes this many bins on each side.
const WINDOW_RADIUS_BINS: usize = 3;
/// A symbol whose likeliest direction is below the first probability is no compass. Below the second it is unclear.
const MIN_PROBABILITY: f64 = 0.5;
const MIN_CLEAR_PROBABILITY: f64 = 0.96;

static MODEL: LazyLock<Result<Model, ReadError>> =
    LazyLock::new(|| Model::load_static_slice(include_bytes!("compass.onnx")).map_err(ReadError::from_cause));

pub struct CompassReading {
    /// Clockwise from up.
    pub degrees: f64,
    probability: f64,
}

impl CompassReading {
    pub fn is_clear(&self) -> bool {
        self.probability >= MIN_CLEAR_PROBABILITY
    }
}

/// Resamples the square of `half_side` around `center` to the network's input size. It is white beyond `image`.
fn crop_compass(image: &GrayImage, center: DVec2, half_side: f64) -> GrayImage {
    let (bounds, zoom) =
        (Bounds { min: center - half_side, max: center + half_side }, f64::from(CROP_SIZE_PX) / 2.0 / half_side);
    let (part, origin, _) = preprocess::crop_and_resize(image, bounds, zoom);
    let offset = ((origin - bounds.min) * zoom).round();
    let mut crop = GrayImage::from_pixel(CROP_SIZE_PX, CROP_SIZE_PX, Luma([255]));
    imageops::replace(&mut crop, &part, offset.x as i64, offset.y as i64);
    crop
}

/// Returns the probability of each direction bin.
fn classify_direction(crop: GrayImage) -> Result<[f64; BIN_COUNT], ReadError> {
    let rotations = std::iter::successors(Some(crop), |crop| Some(imageops::rotate90(crop))).take(ROTATION_COUNT);
    let ink = rotations.flat_map(GrayImage::into_raw).map(|intensity| 1.0 - f32::from(intensity) / 255.0);
    let side = CROP_SIZE_PX as usize;
    let input = NdTensor::from_data([ROTATION_COUNT, 1, side, side], Vec::from_iter(ink));
    let output = MODEL.as_ref().map_err(Clone::clone)?.run_one(input.into(), None).map_err(ReadError::from_cause)?;
    let logits = NdTensor::<f32, 2>::try_from(output).map_err(ReadError::from_cause)?.into_data();
    let mut probabilities = [0.0; BIN_COUNT];
    for (rotation, logits) in logits.chunks(BIN_COUNT).enumerate() {
        let likelihoods = Vec::from_iter(logits.iter().map(|logit| f64::from(*logit).exp()));
        let total = likelihoods.iter().sum::<f64>() * ROTATION_COUNT as f64;
        for (bin, probability) in probabilities.iter_mut().enumerate() {
            *probability += likelihoods[(bin + rotation * BIN_COUNT / ROTATION_COUNT) % BIN_COUNT] / total;
        }
    }
    Ok(probabilities)
}

/// The mean direction and the total probability of the window of bins that starts at `first_bin`.
fn summarize_window(probabilities: &[f64; BIN_COUNT], first_bin: usize) -> CompassReading {
    let bins = (first_bin..=first_bin + 2 * WINDOW_RADIUS_BINS).map(|bin| bin % BIN_COUNT);
    let to_vector = |bin: usize| DVec2::from_angle(2.0 * PI * bin as f64 / BIN_COUNT as f64) * probabilities[bin];
    let north: DVec2 = bins.clone().map(to_vector).sum();
    CompassReading {
        degrees: (north.to_angle().to_degrees().round() + 90.0).rem_euclid(360.0).abs(),
        probability: bins.map(|bin| probabilities[bin]).sum(),
    }
}

/// `coarse` is the segmentation of the whole of `image`.
pub fn read_north(image: &GrayImage, coarse: &Segmentation) -> Result<Option<CompassReading>, ReadError> {
    let mut disks = coarse.objects.map(|object| object == ObjectClass::Compass).find_connected_components();
    disks.retain(|disk| disk.len() >= MIN_COMPASS_PIXELS);
    disks.sort_by_key(|disk| std::cmp::Reverse(disk.len()));
    for disk in disks.iter().take(MAX_CANDIDATES) {
        let center = disk.iter().map(|pixel| pixel.to_center()).sum::<DVec2>() / disk.len() as f64;
        let radius = (disk.len() as f64 / PI).sqrt() / coarse.get_zoom() / DISK_RADII;
        let probabilities =
            classify_direction(crop_compass(image, coarse.to_image_point(center), radius * CROP_RADII))?;
        let readings = (0..BIN_COUNT).map(|bin| summarize_window(&probabilities, bin));
        let best = readings.max_by(|a, b| a.probability.total_cmp(&b.probability));
        if let Some(reading) = best.filter(|reading| reading.probability >= MIN_PROBABILITY) {
            return Ok(Some(reading));
        }
    }
    Ok(None)
}
