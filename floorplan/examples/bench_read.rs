//! Times the reader on each file argument, and prints one JSON line per file with the result.
//!
//! `ALCOVE_MODELS` names the directory of the OCR models. Without it, OCR is skipped.

use std::time::Instant;

use alcove_floorplan::{
    outline,
    readers::{ReadOptions, read_plan},
    warnings::{OpenWarning, list_open_warnings},
};
use alcove_geometry::Plan;
use alcove_scene::{Home, Units};
use serde_json::{Value, json};

/// A shorter wall, in mm, is counted as a stub.
const MAX_STUB_LENGTH_MM: f64 = 150.0;

fn describe_home(home: &Home) -> Value {
    let plan = Plan::from_home(home);
    let format_warning =
        |warning: OpenWarning| format!("{} [{}]", warning.text, warning.fix.map(|fix| fix.label).unwrap_or_default());
    json!({
        "home": outline::from_home(home, &plan),
        "warnings": Vec::from_iter(list_open_warnings(home, &plan, Units::Metric).into_iter().map(format_warning)),
        "stub_count": plan.walls.iter().filter(|wall| wall.line[0].distance(wall.line[1]) < MAX_STUB_LENGTH_MM).count(),
    })
}

fn main() -> std::io::Result<()> {
    let options =
        ReadOptions { model_directory: std::env::var_os("ALCOVE_MODELS").map(Into::into), ..ReadOptions::default() };
    for path in std::env::args().skip(1) {
        let (bytes, started) = (std::fs::read(&path)?, Instant::now());
        let result = read_plan(&bytes, &options);
        let seconds = started.elapsed().as_secs_f64();
        let line = match result {
            Ok(parsed_plan) => {
                let mut line = parsed_plan
                    .to_home("Home")
                    .map_or_else(|error| json!({"error": error.to_string()}), |home| describe_home(&home));
                (line["file"], line["seconds"]) = (json!(path), json!(seconds));
                (line["notes"], line["outline"]) =
                    (json!(parsed_plan.list_notes()), json!(parsed_plan.to_source_outline()));
                line
            }
            Err(error) => json!({"file": path, "seconds": seconds, "error": error.to_string()}),
        };
        println!("{line}");
    }
    Ok(())
}
