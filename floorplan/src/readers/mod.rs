//! Reads a floor plan from any supported file. Every reader gives an [`Outline`](crate::outline::Outline).

mod dimensions;
mod error;
mod format;
mod front_door;
mod kinds;
mod parsed_plan;
mod progress;
mod raster;
mod repair;
mod rings;
mod roomplan;
mod scale;
mod settle;
mod sweet_home;
mod text;
mod to_home;
mod vector;
pub mod vision;
mod wall_polygons;
mod xml;

use std::{
    path::PathBuf,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
};

pub use alcove_protocol::tools::import::ScaleSource;
pub use alcove_scene::Correction;
pub use error::ReadError;
pub use format::PlanFormat;
pub use parsed_plan::{ImportWarning, ParsedPlan, PlanScale, WarningSubject};
pub use progress::{ProgressCallback, ReadStage};
pub use raster::{grid::PixelGrid, pixel::PixelVector, segmentation, trace_segmentation};
pub use text::{
    TextLine,
    download::{ModelSource, RemoteFile},
    names::{
        RoomLabel, find_room_labels, is_cupboard_label, is_entrance_label, is_site_plan_caption, normalize_label,
        parse_level_number,
    },
    sizes::{PrintedMeasurement, parse_measurements},
};
pub use to_home::{compute_room_size, get_room_label};

use crate::outline::{check_counts, embedded};

/// A file that exceeds one of these limits is rejected.
pub mod limits {
    pub const MAX_FILE_BYTES: usize = 50 << 20;
    pub const MAX_PIXELS: u64 = 64_000_000;
    /// Applies to a zip entry, a PDF content stream, and XML with its references expanded.
    pub const MAX_DECOMPRESSED_BYTES: u64 = 64 << 20;
    /// Lines and shapes in a drawing, after block expansion.
    pub const MAX_ENTITIES: usize = 500_000;
    /// Applies separately to walls and to items.
    pub const MAX_RECORDS: usize = 5_000;
    pub const MAX_XML_DEPTH: usize = 100;
    /// The total area that a drawing may paint, in multiples of its page area.
    pub const MAX_OVERDRAW: f64 = 2_000.0;
}

#[derive(Clone)]
pub struct ReadOptions {
    /// The page of a PDF, starting at 1, or 0 to find the page with the plan.
    pub page_number: usize,
    /// A directory that already holds the OCR models. Nothing is downloaded when it is set.
    pub model_directory: Option<PathBuf>,
    /// Where downloaded OCR models are saved. With neither directory, OCR is skipped.
    pub model_cache_directory: Option<PathBuf>,
    /// The hosts to download them from, tried in order.
    pub model_sources: Vec<ModelSource>,
    pub progress: ProgressCallback,
    /// When set, the read stops at its next progress report.
    pub cancel: Arc<AtomicBool>,
}

/// The operator's OCR configuration.
#[derive(Clone, Debug, Default)]
pub struct OcrSettings {
    /// A directory that already holds the models.
    pub model_directory: Option<PathBuf>,
    /// A base URL that replaces the default download hosts.
    pub download_url: Option<String>,
}

impl Default for ReadOptions {
    fn default() -> Self {
        Self::from_ocr_settings(&OcrSettings::default())
    }
}

impl ReadOptions {
    pub fn from_ocr_settings(settings: &OcrSettings) -> Self {
        Self {
            page_number: 0,
            model_directory: settings.model_directory.clone(),
            model_cache_directory: None,
            model_sources: match &settings.download_url {
                Some(url) => vec![ModelSource::from_rapidocr_url(url)],
                None => ModelSource::list_defaults(),
            },
            progress: Arc::new(|_| ()),
            cancel: Arc::default(),
        }
    }

    fn start_stage(&self, description: &'static str, fraction: f64) -> Result<(), ReadError> {
        self.report_progress(ReadStage::Processing { description, fraction })
    }

    /// Fails with [`ReadError::Cancelled`] once `cancel` is set.
    fn report_progress(&self, stage: ReadStage) -> Result<(), ReadError> {
        (self.progress)(stage);
        if self.cancel.load(Ordering::Relaxed) { Err(ReadError::Cancelled) } else { Ok(()) }
    }
}

/// Reads a file of any supported format. It blocks for seconds on an image, so do not call it on an async thread.
pub fn read_plan(bytes: &[u8], options: &ReadOptions) -> Result<ParsedPlan, ReadError> {
    if bytes.len() > limits::MAX_FILE_BYTES {
        return Err(ReadError::TooManyBytes);
    }
    options.start_stage("Opening the file", 0.0)?;
    let format = PlanFormat::detect(bytes)?;
    let embedded_json = matches!(format, PlanFormat::Pdf | PlanFormat::Svg | PlanFormat::Dxf)
        .then(|| embedded::extract_json(bytes))
        .flatten();
    let parse_file = || match format {
        _ if let Some(json) = &embedded_json => read_json(json),
        PlanFormat::Picture => raster::read_image_file(bytes, options),
        PlanFormat::Pdf => vector::pdf::read_pdf(bytes, options),
        PlanFormat::Svg => vector::svg::read_svg(bytes, options),
        PlanFormat::Dxf => vector::dxf::read_dxf(bytes, options),
        PlanFormat::SweetHome => sweet_home::read_archive(bytes),
        PlanFormat::RoomPlan | PlanFormat::Outline => read_json(bytes),
    };
    // The PDF interpreter can only be stopped by unwinding, with a `ReadError` as the payload. Any other payload is a bug.
    let parsed_plan = std::panic::catch_unwind(std::panic::AssertUnwindSafe(parse_file))
        .unwrap_or_else(|panic| Err(panic.downcast().map_or(ReadError::Panicked(format), |error| *error)))?;
    check_counts(&parsed_plan.outline)?;
    Ok(parsed_plan)
}

/// Deserializes directly into typed structs, because a `serde_json::Value` takes up to 40 times the memory of its text.
fn read_json(bytes: &[u8]) -> Result<ParsedPlan, ReadError> {
    let text = format::decode_text(bytes);
    let keys: roomplan::JsonFormatKeys =
        serde_json::from_str(&text).map_err(|error| ReadError::Damaged(PlanFormat::Outline, error.to_string()))?;
    if keys.is_scan(&text) {
        return roomplan::read_scan(&text);
    }
    let outline = serde_path_to_error::deserialize(&mut serde_json::Deserializer::from_str(&text));
    ParsedPlan::from_outline(outline.map_err(|error| ReadError::NotAnOutline(error.to_string()))?)
}

fn check_count(count: usize, limit: usize, noun: &'static str) -> Result<(), ReadError> {
    if count > limit { Err(ReadError::TooMany(limit, noun)) } else { Ok(()) }
}
