//! `alcove export`.

use std::path::PathBuf;

use alcove_export::{ExportFormat, ExportOptions, PaperFormat, export_home, photo::PhotoOptions};
use alcove_geometry::Plan;
use alcove_pathtracer::run_at_low_priority;
use alcove_protocol::{Result, tools::photo::PhotoQuality};
use alcove_shapes::textured::ModelLibrary;
use base64::prelude::*;
use clap::Args;

use super::{CliContext, io::write_output};
use crate::admin::homes::{GetDocument, GetDocumentOutput};

#[derive(Args)]
pub struct ExportArgs {
    /// outline, alcove (the whole document), svg, pdf, dxf, png, glb, usdz, csv (the shopping list), board, photo or panorama
    #[arg(long)]
    format: ExportFormat,
    /// Write to this file, and not to standard output
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Only this level
    #[arg(long)]
    level: Option<String>,
    /// Only this room
    #[arg(long)]
    room: Option<String>,
    /// The scale of a pdf or an svg, such as 100 or 1:100 [default: the largest that fits a pdf's paper; 1:50 for an svg]
    #[arg(long, value_parser = |text: &str| text.trim().trim_start_matches("1:").parse::<u32>())]
    scale: Option<u32>,
    /// The paper of a pdf: a4, a3, a2, a1, a0, letter or tabloid [default: a4, or letter in feet and inches, or larger if --scale needs it]
    #[arg(long)]
    paper: Option<PaperFormat>,
    #[command(flatten)]
    photo: PhotoArgs,
}

#[derive(Args)]
#[command(next_help_heading = "Photo and panorama")]
struct PhotoArgs {
    /// Where the camera is: a piece, a door, a window, or X,Y in centimeters [default: the room's best viewpoint]
    #[arg(long, allow_hyphen_values = true)]
    from: Option<String>,
    /// What it faces: the same, a room, or a compass point
    #[arg(long, allow_hyphen_values = true)]
    toward: Option<String>,
    /// A saved view, dollhouse, or 2 to 4 for the room's next best viewpoints
    #[arg(long)]
    view: Option<String>,
    /// Such as 17:30, morning or night [default: 15:00]
    #[arg(long)]
    time: Option<String>,
    /// Such as 12-21 [default: the equinox]
    #[arg(long)]
    date: Option<String>,
    /// draft, standard or high [default: standard]
    #[arg(long)]
    quality: Option<PhotoQuality>,
    /// In pixels, up to 4096 [default: 1280, or 3072 for a panorama]
    #[arg(long)]
    width: Option<u32>,
    /// In pixels [default: 9/16 of the width]
    #[arg(long)]
    height: Option<u32>,
    /// For each pixel [default: by --quality]
    #[arg(long)]
    samples: Option<u32>,
    /// The same home and seed give the same picture [default: 0]
    #[arg(long)]
    seed: Option<u32>,
    /// With --format glb: write the whole lit scene of the photo, with its ceilings, camera, sun and lamps
    #[arg(long)]
    with_camera: bool,
}

impl From<PhotoArgs> for PhotoOptions {
    fn from(args: PhotoArgs) -> Self {
        let PhotoArgs { from, toward, view, time, date, quality, width, height, samples, seed, with_camera } = args;
        Self { from, toward, view, time, date, quality, width, height, samples, seed, with_camera, current: None }
    }
}

impl ExportArgs {
    pub async fn run(self, context: &CliContext) -> Result<()> {
        let Self { format, output, level, room, scale, paper, photo } = self;
        let has_meshes = matches!(
            format,
            ExportFormat::Glb | ExportFormat::Usdz | ExportFormat::Board | ExportFormat::Photo | ExportFormat::Panorama
        );
        let request =
            GetDocument { home: context.home.clone(), embed_files: has_meshes || format == ExportFormat::Alcove };
        let GetDocumentOutput { document, prices } = context.send_request(request).await?;
        let models =
            ModelLibrary::from_home(&document, &|hash| BASE64_STANDARD.decode(&*document.files.get(hash)?.base64).ok());
        let options = ExportOptions {
            level,
            room,
            scale,
            paper,
            prices,
            models,
            photo: photo.into(),
            ..ExportOptions::default()
        };
        let file = run_at_low_priority(|| export_home(format, &document, &Plan::from_home(&document), &options))?;
        write_output(output.as_deref(), &file.bytes)
    }
}
