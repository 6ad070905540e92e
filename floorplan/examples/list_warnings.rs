//! Imports each file that is named, and prints its warnings, its errors and how clean its walls are.

use std::{env, error::Error, fs};

use alcove_floorplan::{
    readers::{OcrSettings, ReadOptions, read_plan},
    warnings::list_open_warnings,
};
use alcove_geometry::{
    Layout, Plan,
    checks::{Severity, find_conflicts},
};
use alcove_scene::Units;

/// A shorter wall, in mm, is counted as a stub.
const MAX_STUB_LENGTH_MM: f64 = 150.0;

fn main() -> Result<(), Box<dyn Error>> {
    let settings = OcrSettings { model_directory: env::var_os("ALCOVE_MODELS").map(Into::into), download_url: None };
    for path in env::args().skip(1) {
        let parsed_plan = read_plan(&fs::read(&path)?, &ReadOptions::from_ocr_settings(&settings));
        let Ok(home) =
            parsed_plan.and_then(|it| Ok(it.to_home("Plan")?)).inspect_err(|error| println!("{path}: {error}"))
        else {
            continue;
        };
        let plan = Plan::from_home(&home);
        let stub_count = plan.walls.iter().filter(|it| it.line[0].distance(it.line[1]) < MAX_STUB_LENGTH_MM).count();
        let names: Vec<_> = home.rooms.values().map(|room| room.name.as_str()).collect();
        println!(
            "{path}: {} walls, {stub_count} stubs, {} items; {}",
            plan.walls.len(),
            home.items.len(),
            names.join(", ")
        );
        for warning in list_open_warnings(&home, &plan, Units::Metric) {
            println!(
                "  {}. {} [{}]",
                warning.number,
                warning.text,
                warning.fix.map(|fix| fix.label).unwrap_or_default()
            );
        }
        let conflicts = find_conflicts(&Layout::new(&home, &plan));
        conflicts.iter().filter(|it| it.severity == Severity::Error).for_each(|it| println!("  error: {}", it.detail));
    }
    Ok(())
}
