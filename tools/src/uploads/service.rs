//! Reads plan files one at a time, and holds uploads until they are imported.

use std::{
    path::{Path, PathBuf},
    time::Duration,
};

use alcove_floorplan::readers::{self, OcrSettings, ProgressCallback, ReadOptions, ReadStage};
use alcove_scene::Home;
use parking_lot::Mutex;

use super::ParsedFile;
use crate::{CancellationToken, Result, ToolError};

/// Beyond this count, the oldest upload is evicted.
const MAX_UPLOADS: usize = 16;

#[derive(Clone)]
pub struct UploadedPlan {
    pub id: String,
    /// The home whose page received the upload.
    pub home_id: String,
    pub name: String,
    pub parsed_file: ParsedFile,
    /// Whether that home was created from this upload, which is then kept so that its scale can be corrected.
    pub is_imported: bool,
}

pub struct ImportService {
    model_cache_directory: PathBuf,
    ocr_settings: Mutex<OcrSettings>,
    /// Held during a read, which can use every core and hundreds of megabytes.
    read_lock: Mutex<()>,
    uploads: Mutex<Vec<UploadedPlan>>,
}

impl ImportService {
    pub fn new(data_directory: &Path) -> Self {
        Self {
            model_cache_directory: data_directory.join("models"),
            ocr_settings: Mutex::default(),
            read_lock: Mutex::default(),
            uploads: Mutex::default(),
        }
    }

    pub fn set_ocr_settings(&self, settings: OcrSettings) {
        *self.ocr_settings.lock() = settings;
    }

    /// `page` is the page of a PDF from 1, or 0 to find the one with the plan.
    pub fn read_file(
        &self,
        bytes: &[u8],
        page: usize,
        cancel: &CancellationToken,
        progress: ProgressCallback,
    ) -> Result<ParsedFile> {
        if let Some(mut home) =
            Home::from_file_bytes(bytes).map_err(|error| ToolError::invalid(error.to_string(), ""))?
        {
            // An invalid home is refused when it is imported.
            if alcove_geometry::walls::validate_home(&home).is_ok() {
                alcove_geometry::kitchen::convert_document(&mut home);
            }
            return Ok(ParsedFile::Home(home.into()));
        }
        let _guard = loop {
            match self.read_lock.try_lock_for(Duration::from_millis(200)) {
                Some(guard) => break guard,
                None => progress(ReadStage::Processing {
                    description: "Waiting for another plan to be read",
                    fraction: 0.0,
                }),
            }
            cancel.check_cancelled()?;
        };
        let options = ReadOptions {
            page_number: page,
            model_cache_directory: Some(self.model_cache_directory.clone()),
            progress,
            cancel: cancel.to_flag(),
            ..ReadOptions::from_ocr_settings(&self.ocr_settings.lock())
        };
        Ok(ParsedFile::Plan(readers::read_plan(bytes, &options)?.into()))
    }

    /// Stores `upload`, replacing the previous one for the same home.
    pub fn store_upload(&self, upload: UploadedPlan) {
        let mut uploads = self.uploads.lock();
        uploads.retain(|other| other.home_id != upload.home_id);
        uploads.insert(0, upload);
        // Already imported uploads are evicted before one that is still under review.
        if uploads.len() > MAX_UPLOADS {
            let oldest = uploads.iter().rposition(|upload| upload.is_imported).unwrap_or(MAX_UPLOADS);
            uploads.remove(oldest);
        }
    }

    pub(crate) fn remove_uploads(&self, home: &str) {
        self.uploads.lock().retain(|upload| upload.home_id != home);
    }

    /// Returns the newest upload that satisfies `predicate`.
    pub fn find_upload(&self, predicate: impl Fn(&UploadedPlan) -> bool) -> Result<UploadedPlan> {
        self.uploads.lock().iter().find(|upload| predicate(upload)).cloned().ok_or_else(|| {
            ToolError::unavailable(
                "No dropped plan is waiting.",
                "Drop the file on the home's page, or give its `url`, its bytes or its outline.",
            )
        })
    }
}
