//! Builds an unstored home from a call's `file`, `outline` or uploaded plan.

use std::sync::Arc;

use alcove_floorplan::readers::{ReadStage, limits::MAX_FILE_BYTES};
use alcove_geometry::Plan;
use alcove_protocol::tools::{
    arrange::FurnishHome,
    import::{ImportReport, PlanSource, ScaleReport, ScaleSource},
};
use alcove_scene::{Home, Units};
use base64::prelude::*;

use crate::{
    prelude::*,
    uploads::{ParsedFile, UploadedPlan, apply_corrections, list_warning_rows},
};

/// These keep a result within its size budget.
const MAX_WARNINGS: usize = 5;
const MAX_WARNING_CHARS: usize = 130;
const MAX_NOTE_LIST_CHARS: usize = 400;

pub struct ImportedHome {
    pub home: Home,
    pub report: ImportReport,
    /// The upload before any correction, to store with the new home.
    pub upload: UploadedPlan,
}

/// With `home_id`, only an upload of that home is used.
pub fn import_home(
    source: &PlanSource,
    resources: &EngineResources,
    call: &ToolInvocation,
    home_id: Option<&str>,
) -> Result<ImportedHome> {
    let upload = resolve_upload(source, resources, call, home_id)?;
    let mut parsed_file = upload.parsed_file.clone();
    match (&source.scale_room, source.scale_width_cm) {
        (None, None) => {}
        (Some(room), Some(width_cm)) => parsed_file.set_scale(room, width_cm)?,
        (room, _) => {
            let missing = if room.is_some() { "scale_width_cm" } else { "scale_room" };
            let error = ToolError::invalid("`scale_room` and `scale_width_cm` go together.", "Give both.");
            return Err(error.with_parameter(missing));
        }
    }
    parsed_file.set_purposes(&source.purposes)?;
    let (mut home, mut report) = (parsed_file.to_home(&upload.name)?, ImportReport::default());
    if let ParsedFile::Plan(plan) = &parsed_file {
        let scale_output;
        (home, scale_output) = apply_corrections(home, &source.corrections, &|home, correction| {
            call.cancellation.check_cancelled()?;
            resources.run_call_on_unstored_home(home, correction)
        })?;
        report.page_count = Some(plan.page_count).filter(|count| *count > 1);
        report.scale = Some(match scale_output {
            Some(_) => ScaleReport { source: ScaleSource::Typed, detail: "The scale is from the length given.".into() },
            None => ScaleReport { source: plan.scale.source, detail: plan.scale.detail.clone() },
        });
    } else if !source.corrections.is_empty() {
        parsed_file.require_plan()?;
    }
    let levels_without_picture = resources.homes().verify_embedded_files(&mut home)?;
    if !levels_without_picture.is_empty() {
        let levels = truncate_with_ellipsis(&levels_without_picture.join(", "), 100);
        report.warnings = Some(vec![format!("The file does not hold the picture to trace for: {levels}.")]);
    }
    call.cancellation.check_cancelled()?;
    if source.furnish {
        let (furnished, output) = resources.run_tool_on_unstored_home(home, &FurnishHome::default())?;
        home = furnished;
        let notes = [output.unmet, output.notes].concat();
        report.furnishing_notes = match call.caller.is_person() {
            true => notes,
            false => truncate_rows(&report, notes, MAX_NOTE_LIST_CHARS).0,
        };
    }
    let plan = Plan::from_home(&home);
    if report.scale.is_some() {
        let rows = list_warning_rows(&home, &plan, Units::Metric);
        let texts = rows.iter().take(MAX_WARNINGS).map(|row| truncate_with_ellipsis(&row.text, MAX_WARNING_CHARS));
        (report.warnings, report.omitted_warning_count) =
            (Some(texts.collect()), rows.len().saturating_sub(MAX_WARNINGS));
    }
    let area_mm2: f64 = plan.rooms.iter().map(|room| room.area).sum();
    report.area_m2 = (area_mm2 / 1e5).round() / 10.0;
    Ok(ImportedHome { home, report, upload })
}

/// Parses `source.url`, `source.file` or `source.outline`, or else finds the newest upload that the caller may access.
fn resolve_upload(
    source: &PlanSource,
    resources: &EngineResources,
    call: &ToolInvocation,
    home_id: Option<&str>,
) -> Result<UploadedPlan> {
    let bytes = match (&source.url, &source.file, &source.outline) {
        (Some(_), Some(_), _) | (Some(_), _, Some(_)) | (_, Some(_), Some(_)) => {
            let detail = "The call gives more than one of `url`, `file` and `outline`.";
            return Err(ToolError::invalid(detail, "Give one of them."));
        }
        (Some(url), None, None) => {
            call.progress.report_stage("Downloading the plan", None);
            resources.shop().download_file(url, MAX_FILE_BYTES as u64 >> 20)?
        }
        (None, Some(file), None) => decode_base64(file)?,
        (None, None, Some(outline)) => Value::from(outline.clone()).to_string().into_bytes(),
        (None, None, None) => {
            let home = home_id.map(|id| resources.homes().find(&call.caller.scope, id)).transpose()?;
            return resources.imports().find_upload(|upload| {
                source.dropped.as_ref().is_none_or(|id| *id == upload.id)
                    && home.as_ref().map_or(!upload.is_imported, |home| home.id == upload.home_id)
                    && resources
                        .store()
                        .get_deleted_flag(&call.caller.scope, &upload.home_id)
                        .is_ok_and(|access| access.is_some())
            });
        }
    };
    let progress = call.progress.clone();
    let report_stage = Arc::new(move |stage: ReadStage| progress.report_stage(stage, Some(stage.fraction())));
    let parsed_file =
        resources.imports().read_file(&bytes, source.page.unwrap_or(0), &call.cancellation, report_stage)?;
    Ok(UploadedPlan {
        id: String::new(),
        home_id: String::new(),
        name: "Imported home".into(),
        parsed_file,
        is_imported: false,
    })
}

/// Accepts a `data:` URL, whitespace and missing padding.
fn decode_base64(file: &str) -> Result<Vec<u8>> {
    let encoded = file.split_once("base64,").map_or(file, |(_, encoded)| encoded);
    let digits: Vec<u8> = encoded.bytes().filter(|byte| !byte.is_ascii_whitespace() && *byte != b'=').collect();
    BASE64_STANDARD_NO_PAD.decode(digits).map_err(|_| {
        let suggestion =
            "Give the file's bytes, not its name. For an address use `url`, and for a path `alcove import`.";
        ToolError::invalid_parameter("file", "be base64", truncate_with_ellipsis(file, 40), suggestion)
    })
}
