//! Runs the U-Net that classifies each pixel of a plan. `floorplan/training/` generates its data and trains it.

use std::sync::LazyLock;

use alcove_geometry::primitives::polygon::Bounds;
use glam::DVec2;
use image::GrayImage;
use rten::Model;
use rten_tensor::NdTensor;

use super::{
    grid::{PixelGrid, compute_matching_pixel_fraction},
    pixel::PixelVector,
    preprocess,
};
use crate::readers::ReadError;

/// White padding around the input, so that no wall lies on its border.
const MARGIN_PX: i32 = 16;
/// Subtracted from the background's logit in `Segmentation::sanitary_objects`.
const SANITARY_PRIOR_LOGIT: f32 = 2.5;
/// A class whose logit is this far below the best has under 1% of its probability.
const NEGLIGIBLE_LOGIT_GAP: f32 = 5.0;

static MODEL: LazyLock<Result<Model, ReadError>> =
    LazyLock::new(|| Model::load_static_slice(include_bytes!("plan.onnx")).map_err(ReadError::from_cause));

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum StructureClass {
    #[default]
    Outside,
    Floor,
    Wall,
    Door,
    Window,
    Railing,
    Passage,
    Sliding,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum ObjectClass {
    #[default]
    Background,
    /// The part of a door's swing nearest its hinge.
    Hinge,
    Kitchen,
    Sink,
    Toilet,
    Bathtub,
    Shower,
    Stairs,
    Bed,
    KitchenSink,
    Hob,
    Fridge,
    Fireplace,
    /// A wardrobe that is drawn as furniture, or the inside of a closet.
    Wardrobe,
    /// An arrow that marks the entrance.
    Arrow,
    /// A disk around a compass.
    Compass,
    /// A free-standing column. Its structure class is floor.
    Column,
    /// A drawn object that is no fixture, such as a sofa, a table or a washing machine.
    Furniture,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum ZoneClass {
    #[default]
    None,
    Room,
    Closet,
    Balcony,
    Bathroom,
    Shaft,
}

pub const STRUCTURE_CLASSES: [StructureClass; 8] = {
    use StructureClass::*;
    [Outside, Floor, Wall, Door, Window, Railing, Passage, Sliding]
};
pub const OBJECT_CLASSES: [ObjectClass; 18] = {
    use ObjectClass::*;
    [
        Background,
        Hinge,
        Kitchen,
        Sink,
        Toilet,
        Bathtub,
        Shower,
        Stairs,
        Bed,
        KitchenSink,
        Hob,
        Fridge,
        Fireplace,
        Wardrobe,
        Arrow,
        Compass,
        Column,
        Furniture,
    ]
};
pub const ZONE_CLASSES: [ZoneClass; 6] =
    [ZoneClass::None, ZoneClass::Room, ZoneClass::Closet, ZoneClass::Balcony, ZoneClass::Bathroom, ZoneClass::Shaft];

impl StructureClass {
    pub fn is_opening(self) -> bool {
        matches!(self, Self::Door | Self::Window | Self::Passage | Self::Sliding)
    }

    pub fn is_barrier(self) -> bool {
        !matches!(self, Self::Outside | Self::Floor)
    }
}

/// The per-pixel classes of a cropped and resized part of an image.
pub struct Segmentation {
    pub structure: PixelGrid<StructureClass>,
    /// The probability of the class in `structure`, from 0 to 1.
    pub confidence: PixelGrid<f32>,
    pub objects: PixelGrid<ObjectClass>,
    /// The probability of each object class, in the order of `OBJECT_CLASSES`, at half resolution.
    object_probabilities: Vec<PixelGrid<f32>>,
    /// The classes that the pixels would have in a bathroom, where sanitary fixtures are likelier and others absent.
    pub sanitary_objects: PixelGrid<ObjectClass>,
    pub zones: PixelGrid<ZoneClass>,
    /// The network's input, from 0 for white to 1 for black.
    pub ink: PixelGrid<f32>,
    origin: DVec2,
    zoom: DVec2,
}

impl Segmentation {
    /// `structure` has a plane of logits per structure class, of the size of `ink`. `contents` has one per object class
    /// and then per zone class, of half that size.
    pub fn from_logits(ink: PixelGrid<f32>, structure: &[f32], contents: &[f32]) -> Self {
        let size = ink.size;
        let (objects, zones) = contents.split_at(ink.cells.len() / 4 * OBJECT_CLASSES.len());
        let (structure, confidence) = classify_structure(structure, size);
        Self {
            structure,
            confidence,
            object_probabilities: compute_probabilities(objects, OBJECT_CLASSES.len(), size),
            objects: classify_pixels(objects, &OBJECT_CLASSES, size, |_| Some(0.0)),
            sanitary_objects: classify_pixels(objects, &OBJECT_CLASSES, size, |class| match class {
                ObjectClass::Background => Some(-SANITARY_PRIOR_LOGIT),
                ObjectClass::Sink | ObjectClass::Toilet | ObjectClass::Bathtub | ObjectClass::Shower => Some(0.0),
                _ => None,
            }),
            zones: classify_pixels(zones, &ZONE_CLASSES, size, |_| Some(0.0)),
            ink,
            origin: DVec2::splat(MARGIN_PX.into()),
            zoom: DVec2::ONE,
        }
    }

    /// The mean confidence over wall, railing and opening pixels.
    pub fn compute_mean_confidence(&self) -> f32 {
        let barriers = self.structure.cells.iter().zip(&self.confidence.cells).filter(|(part, _)| part.is_barrier());
        let (sum, count) = barriers.fold((0.0, 0.0), |(sum, count), (_, confidence)| (sum + confidence, count + 1.0));
        sum / f32::max(count, 1.0)
    }

    pub fn compute_zone_fraction(&self, pixels: &[PixelVector], zone: ZoneClass) -> f64 {
        compute_matching_pixel_fraction(pixels, |pixel| self.zones.get(pixel) == zone)
    }

    pub fn compute_object_fraction(&self, pixels: &[PixelVector], objects: &[ObjectClass]) -> f64 {
        compute_matching_pixel_fraction(pixels, |pixel| objects.contains(&self.objects.get(pixel)))
    }

    pub fn get_object_probability(&self, class: ObjectClass, pixel: PixelVector) -> f32 {
        self.object_probabilities[class as usize].get(PixelVector::new(pixel.x >> 1, pixel.y >> 1))
    }

    pub fn compute_mean_probability(&self, class: ObjectClass, pixels: &[PixelVector]) -> f32 {
        pixels.iter().map(|pixel| self.get_object_probability(class, *pixel)).sum::<f32>() / pixels.len().max(1) as f32
    }

    /// Segmentation pixels per image pixel.
    pub fn get_zoom(&self) -> f64 {
        self.zoom.element_product().sqrt()
    }

    pub fn to_segmentation_point(&self, point: DVec2) -> DVec2 {
        (point - self.origin) * self.zoom + f64::from(MARGIN_PX)
    }

    pub fn to_image_point(&self, point: DVec2) -> DVec2 {
        self.origin + (point - f64::from(MARGIN_PX)) / self.zoom
    }
}

/// Segments `crop_bounds` of `image` at `zoom`. `with_rotation` averages in a second pass rotated by 180 degrees, which
/// reduces errors.
pub fn segment_image(
    image: &GrayImage,
    crop_bounds: Bounds,
    zoom: f64,
    with_rotation: bool,
) -> Result<Segmentation, ReadError> {
    let (crop, origin, zoom) = preprocess::crop_and_resize(image, crop_bounds, zoom);
    let size = PixelVector::from_padded_size(preprocess::get_image_size(&crop) + f64::from(2 * MARGIN_PX));
    let mut input_plane = PixelGrid::<f32>::new(size);
    for (x, y, pixel) in crop.enumerate_pixels() {
        input_plane
            .set(PixelVector::new(x as i32 + MARGIN_PX, y as i32 + MARGIN_PX), 1.0 - f32::from(pixel[0]) / 255.0);
    }
    let [mut structure, mut contents] = run_network(size, input_plane.cells.clone())?;
    if with_rotation {
        let [rotated_structure, rotated_contents] =
            run_network(size, input_plane.cells.iter().rev().copied().collect())?;
        average_with_rotated(&mut structure, &rotated_structure, STRUCTURE_CLASSES.len());
        average_with_rotated(&mut contents, &rotated_contents, OBJECT_CLASSES.len() + ZONE_CLASSES.len());
    }
    let mut segmentation =
        Segmentation { origin, zoom, ..Segmentation::from_logits(input_plane, &structure, &contents) };
    // Predictions in the padding are discarded.
    let mut drawn = PixelGrid::new(size);
    for (x, y, _) in crop.enumerate_pixels() {
        let pixel = PixelVector::new(x as i32 + MARGIN_PX, y as i32 + MARGIN_PX);
        drawn.set(pixel, segmentation.structure.get(pixel));
    }
    segmentation.structure = drawn;
    Ok(segmentation)
}

/// Returns the logit planes of the structure classes, and those of the object and zone classes.
fn run_network(size: PixelVector, input_plane: Vec<f32>) -> Result<[Vec<f32>; 2], ReadError> {
    let model = MODEL.as_ref().map_err(Clone::clone)?;
    let input = NdTensor::from_data([1, 1, size.y as usize, size.x as usize], input_plane);
    let node = |name| model.node_id(name).map_err(ReadError::from_cause);
    let outputs = model.run_n(vec![(node("ink")?, input.into())], [node("parts")?, node("contents")?], None);
    let scores = |output| NdTensor::<f32, 4>::try_from(output).map(NdTensor::into_data).map_err(ReadError::from_cause);
    let [structure, contents] = outputs.map_err(ReadError::from_cause)?.map(scores);
    Ok([structure?, contents?])
}

fn average_with_rotated(scores: &mut [f32], rotated: &[f32], planes: usize) {
    let pixels = scores.len() / planes;
    for (plane, rotated) in scores.chunks_mut(pixels).zip(rotated.chunks(pixels)) {
        plane.iter_mut().zip(rotated.iter().rev()).for_each(|(score, other)| *score = (*score + other) / 2.0);
    }
}

/// Applies softmax. A pixel becomes a barrier if the barrier classes total over 45%, even if none alone beats floor.
fn classify_structure(scores: &[f32], size: PixelVector) -> (PixelGrid<StructureClass>, PixelGrid<f32>) {
    let (mut structure, mut confidence) = (PixelGrid::new(size), PixelGrid::new(size));
    let count = structure.cells.len();
    for pixel in 0..count {
        let mut likelihoods = [0.0; STRUCTURE_CLASSES.len()];
        let (mut total, mut barrier) = (0.0, 2);
        for class in 0..STRUCTURE_CLASSES.len() {
            likelihoods[class] = scores[class * count + pixel].min(60.0).exp();
            total += likelihoods[class];
            if class > 2 && likelihoods[class] > likelihoods[barrier] {
                barrier = class;
            }
        }
        let class = if likelihoods[0] + likelihoods[1] < total * 0.55 {
            barrier
        } else {
            usize::from(likelihoods[1] > likelihoods[0])
        };
        (structure.cells[pixel], confidence.cells[pixel]) = (STRUCTURE_CLASSES[class], likelihoods[class] / total);
    }
    (structure, confidence)
}

/// The softmax of `scores`, as one grid per class at half of `size`.
fn compute_probabilities(scores: &[f32], class_count: usize, size: PixelVector) -> Vec<PixelGrid<f32>> {
    let planes = scores.chunks(scores.len() / class_count);
    let mut maxima = vec![f32::MIN; scores.len() / class_count];
    for plane in planes.clone() {
        maxima.iter_mut().zip(plane).for_each(|(max, score)| *max = max.max(*score));
    }
    let compute_likelihood =
        |(score, max): (&f32, &f32)| if max - score < NEGLIGIBLE_LOGIT_GAP { (score - max).exp() } else { 0.0 };
    let size = PixelVector::new(size.x / 2, size.y / 2);
    let mut grids = Vec::from_iter(
        planes.map(|plane| PixelGrid { size, cells: plane.iter().zip(&maxima).map(compute_likelihood).collect() }),
    );
    let mut totals = vec![0.0; maxima.len()];
    for grid in &grids {
        totals.iter_mut().zip(&grid.cells).for_each(|(total, likelihood)| *total += likelihood);
    }
    for grid in &mut grids {
        grid.cells.iter_mut().zip(&totals).for_each(|(likelihood, total)| *likelihood /= total);
    }
    grids
}

/// Per-pixel argmax of half-resolution `scores`, upsampled to `size`. `get_bias` returns what is added to a class's
/// logit, or `None` to exclude the class.
fn classify_pixels<T: Copy + Default>(
    scores: &[f32],
    classes: &[T],
    size: PixelVector,
    get_bias: impl Fn(T) -> Option<f32>,
) -> PixelGrid<T> {
    let (count, mut grid) = (scores.len() / classes.len(), PixelGrid::new(size));
    let biases = Vec::from_iter((0..classes.len()).filter_map(|class| Some((class, get_bias(classes[class])?))));
    for pixel in 0..count {
        let (mut best, mut best_score) = (0, f32::MIN);
        for &(class, bias) in &biases {
            if scores[class * count + pixel] + bias > best_score {
                (best, best_score) = (class, scores[class * count + pixel] + bias);
            }
        }
        let corner = PixelVector::new(pixel as i32 % (size.x / 2) * 2, pixel as i32 / (size.x / 2) * 2);
        for step in [PixelVector::ZERO, PixelVector::new(1, 0), PixelVector::new(0, 1), PixelVector::new(1, 1)] {
            grid.set(corner + step, classes[best]);
        }
    }
    grid
}
