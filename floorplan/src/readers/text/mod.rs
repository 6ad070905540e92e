//! OCR, and the parsing of the room names and sizes that it finds.

pub mod download;
mod models;
pub mod names;
mod ocr;
pub mod sizes;

use alcove_geometry::primitives::polygon::Bounds;
use glam::{DMat3, DVec2};
use image::GrayImage;

use self::models::OcrModels;
use super::{ImportWarning, ParsedPlan, ReadError, ReadOptions, parsed_plan::transform_points};

/// One line of text on a plan.
#[derive(Clone, Debug, PartialEq)]
pub struct TextLine {
    pub text: String,
    /// In image pixels.
    pub center: DVec2,
}

#[derive(Default)]
pub struct RecognizedText {
    pub lines: Vec<TextLine>,
    /// The number of clockwise quarter turns that makes most of `lines` upright.
    pub quarter_turns: usize,
    /// Why no text was read.
    pub warning: Option<ImportWarning>,
}

/// Runs OCR in and around `plan_bounds`. If the models are unavailable, it returns no text and a warning.
pub fn recognize_text(
    image: &GrayImage,
    plan_bounds: Bounds,
    options: &ReadOptions,
) -> Result<RecognizedText, ReadError> {
    let margin = plan_bounds.get_size().max_element() * 0.4;
    let search_bounds = Bounds { min: plan_bounds.min - margin, max: plan_bounds.max + margin };
    match load_models(options).and_then(|models| ocr::run_ocr(&models, image, search_bounds, options)) {
        Err(ReadError::Failed(cause)) => {
            let message = format!("Names and printed sizes were not read, because {cause}.");
            Ok(RecognizedText { warning: Some(ImportWarning::from_message(message)), ..RecognizedText::default() })
        }
        result => result.map(|(lines, quarter_turns)| RecognizedText { lines, quarter_turns, warning: None }),
    }
}

/// Loads `options.model_directory`, or else the cache, which is downloaded if it is incomplete or damaged. The text of
/// a [`ReadError::Failed`] completes the sentence "They were not read, because".
fn load_models(options: &ReadOptions) -> Result<OcrModels, ReadError> {
    if let Some(directory) = &options.model_directory {
        return OcrModels::load(directory);
    }
    let not_installed = || ReadError::from_cause("the text reader is not installed: set ALCOVE_MODELS to its folder");
    let cache = options.model_cache_directory.as_ref().ok_or_else(not_installed)?;
    OcrModels::load(cache).or_else(|_| {
        download::download_models(cache, options)?;
        OcrModels::load(cache)
    })
}

pub fn rotate_clockwise(parsed_plan: &mut ParsedPlan, texts: &mut [TextLine]) {
    let Some(image) = &mut parsed_plan.image else { return };
    let rotation = DMat3::from_cols_array(&[0.0, 1.0, 0.0, -1.0, 0.0, 0.0, image.height().into(), 0.0, 1.0]);
    *image = image::imageops::rotate90(image);
    transform_points(&mut parsed_plan.outline, &|point, _| rotation.transform_point2(point));
    texts.iter_mut().for_each(|text| text.center = rotation.transform_point2(text.center));
    for at in parsed_plan.warnings.iter_mut().filter_map(|warning| warning.position.as_mut()) {
        *at = rotation.transform_point2((*at).into()).into();
    }
    let outline = &mut parsed_plan.outline;
    for angle in outline.fixtures.iter_mut().map(|fixture| &mut fixture.angle).chain([&mut outline.north]).flatten() {
        *angle = (*angle + 90.0).rem_euclid(360.0);
    }
    parsed_plan.to_original *= rotation.inverse();
}
