//! `alcove read-plan` and `alcove import`.

use std::{io::IsTerminal, path::PathBuf, sync::Arc};

use alcove_floorplan::{
    outline,
    readers::{ProgressCallback, ReadStage, limits},
    warnings::list_open_warnings,
};
use alcove_geometry::Plan;
use alcove_protocol::{Result, ToolError};
use alcove_scene::{Home, Units};
use alcove_tools::{CancellationToken, ImportService, ParsedFile};
use clap::Args;
use parking_lot::Mutex;
use serde_json::json;

use super::{
    CliContext,
    io::{CLEAR_LINE, print_line, read_file, replace_control_chars},
};
use crate::{admin::homes::ImportHome, routes::import::derive_home_name, state::ModelClient};

const MM_PER_CM: f64 = 10.0;
/// When standard error is not a terminal, a download prints one line for each step of this size.
const LOGGED_STEP_MB: u64 = 5;

/// Shows every stage on one line of a terminal. A pipe or a file gets only the download, which can take minutes.
fn create_progress_printer() -> ProgressCallback {
    let (is_terminal, logged_step) = (std::io::stderr().is_terminal(), Mutex::new(None));
    Arc::new(move |stage| match stage {
        _ if is_terminal => eprint!("{CLEAR_LINE}{stage}"),
        ReadStage::Downloading { received_mb, total_mb } => {
            let step = if received_mb == total_mb { u64::MAX } else { received_mb / LOGGED_STEP_MB };
            if logged_step.lock().replace(step) != Some(step) {
                eprintln!("{stage}");
            }
        }
        ReadStage::Processing { .. } => {}
    })
}

/// Prints the source of the scale, and the numbered warnings of `home`, to standard error.
fn print_warnings(parsed_file: &ParsedFile, home: &Home) {
    let ParsedFile::Plan(plan) = parsed_file else { return };
    if plan.page_count > 1 {
        eprintln!("This is page {} of {}.", plan.page_number, plan.page_count);
    }
    eprintln!("{}", plan.scale.detail);
    for warning in list_open_warnings(home, &Plan::from_home(home), Units::Metric) {
        eprintln!("{}. {}", warning.number, replace_control_chars(&warning.text));
    }
}

#[derive(Args)]
pub struct ReadPlanArgs {
    file: PathBuf,
    /// The page of a PDF, from 1. Without it, the page with the plan is found
    #[arg(long)]
    page: Option<std::num::NonZeroUsize>,
    /// Send the picture to the configured model, as a second source of names and sizes
    #[arg(long)]
    ask_model: bool,
}

impl ReadPlanArgs {
    pub async fn run(self, context: &CliContext) -> Result<()> {
        let parsed_file = self.parse_file(context).await?;
        match parsed_file.to_home("Plan") {
            Ok(home) => print_warnings(&parsed_file, &home),
            Err(error) => eprintln!("{}", replace_control_chars(&error.detail)),
        }
        print_line(json!(match parsed_file {
            ParsedFile::Plan(plan) => plan.to_source_outline(),
            ParsedFile::Home(home) => outline::from_home(&home, &Plan::from_home(&home)),
        }))
    }

    /// Prints the progress to standard error.
    async fn parse_file(&self, context: &CliContext) -> Result<ParsedFile> {
        let (bytes, service) =
            (read_file(&self.file, limits::MAX_FILE_BYTES)?, ImportService::new(&context.config.data_directory));
        service.set_ocr_settings(context.config.ocr.clone());
        let result = tokio::task::block_in_place(|| {
            service.read_file(
                &bytes,
                self.page.map_or(0, usize::from),
                &CancellationToken::default(),
                create_progress_printer(),
            )
        });
        if std::io::stderr().is_terminal() {
            eprint!("{CLEAR_LINE}");
        }
        let mut parsed_file = result?;
        if let ParsedFile::Plan(plan) = &mut parsed_file
            && self.ask_model
        {
            let model = ModelClient::new(&context.config)?;
            model.read_plan_labels(plan).await.unwrap_or_else(|error| eprintln!("{error}"));
        }
        Ok(parsed_file)
    }
}

#[derive(Args)]
pub struct ImportArgs {
    #[command(flatten)]
    source: ReadPlanArgs,
    /// Furnish every room as well
    #[arg(long)]
    furnish: bool,
    /// Set the scale from one room's real width, left to right on the plan, such as "Kitchen=3.2 m"
    #[arg(long, value_name = "ROOM=WIDTH")]
    scale: Option<String>,
}

impl ImportArgs {
    pub async fn run(self, context: &CliContext) -> Result<()> {
        let mut parsed_file = self.source.parse_file(context).await?;
        if let Some(scale) = &self.scale {
            let (room, width_cm) = parse_scale(scale)?;
            parsed_file.set_scale(room, width_cm)?;
        }
        let mut document = parsed_file.to_home(&derive_home_name(&self.source.file))?;
        print_warnings(&parsed_file, &document);
        if let Some(name) = &context.home {
            document.settings.name.clone_from(name);
        }
        let request =
            ImportHome { document: document.into(), furnish: self.furnish, require_exact_name: context.home.is_some() };
        print_line(json!(context.send_request(request).await?))
    }
}

/// Splits the value of `--scale` into a room's name and its width in cm.
fn parse_scale(scale: &str) -> Result<(&str, f64)> {
    const SUGGESTION: &str = "Write it like \"Kitchen=3.2 m\".";
    let (room, width) = scale
        .rsplit_once('=')
        .ok_or_else(|| ToolError::invalid_parameter("--scale", "have the form ROOM=WIDTH", scale, SUGGESTION))?;
    let width_mm =
        Units::Metric.parse_length(width).map_err(|error| ToolError::invalid(error.to_string(), SUGGESTION))?;
    Ok((room, width_mm / MM_PER_CM))
}
