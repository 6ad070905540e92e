//! Times the quantities and the builder's drawings of each home, and prints the slowest.
//!
//! `cargo run --release -p alcove-export --example bench_renovation -- HOME...`, where each HOME is an `.alcove` file
//! or an Outline. A home without a baseline gets one, and then loses a partition and has its bathrooms tiled.

use std::{fs, hint::black_box, time::Instant};

use alcove_export::{ExportFormat, ExportOptions, export_home};
use alcove_floorplan::outline;
use alcove_geometry::{
    Plan,
    renovation::{compute_renovation_cost, measure_surfaces},
    walls,
};
use alcove_scene::{BASELINE_ID, Color, CoveringKind, Home, RoomType, WallCovering, quantities::compute_quantities};

const RUN_COUNT: usize = 5;
const TASKS: [&str; 3] = ["quantities", "works and estimate", "drawings"];

fn renovate_home(home: &mut Home) -> Result<(), Box<dyn std::error::Error>> {
    home.variants.insert(BASELINE_ID.into(), home.to_variant("As it stands".into(), true));
    let plan = Plan::from_home(home);
    let covering = WallCovering { height: Some(1200), ..WallCovering::new(CoveringKind::Tiles, Color(0xe9e7e1)) };
    for room in &plan.rooms {
        if let Some(record) = home.rooms.get_mut(&room.id).filter(|record| record.purpose == RoomType::Bathroom) {
            record.finishes.covering = Some(covering);
        }
    }
    if let Some(wall) = plan.walls.iter().find(|wall| !wall.polygon.is_empty() && !wall.may_bear_load()) {
        walls::remove_walls(home, std::slice::from_ref(&wall.id)).map_err(|error| format!("{error:?}"))?;
    }
    Ok(())
}

fn measure_median_ms(task: &dyn Fn()) -> f64 {
    let measure_run = |_| {
        let start = Instant::now();
        task();
        start.elapsed()
    };
    let mut times: Vec<_> = (0..RUN_COUNT).map(measure_run).collect();
    times.sort();
    times[RUN_COUNT / 2].as_secs_f64() * 1000.0
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut slowest = TASKS.map(|_| (0.0, String::new()));
    for file in std::env::args().skip(1) {
        let bytes = fs::read(&file)?;
        let mut home: Home = match file.ends_with(".alcove") {
            true => serde_json::from_slice(&bytes)?,
            false => outline::to_home(&serde_json::from_slice(&bytes)?, "Home")?,
        };
        if !home.variants.contains(BASELINE_ID) {
            renovate_home(&mut home)?;
        }
        let (plan, settings) = (Plan::from_home(&home), &home.settings);
        let draw = || export_home(ExportFormat::Drawings, &home, &plan, &ExportOptions::default());
        draw()?;
        let times = [
            measure_median_ms(&|| {
                drop(black_box(compute_quantities(&measure_surfaces(&home, &plan, None), settings, settings.units)))
            }),
            measure_median_ms(&|| drop(black_box(compute_renovation_cost(&home, &plan)))),
            measure_median_ms(&|| drop(black_box(draw()))),
        ];
        for (slowest, time) in slowest.iter_mut().zip(times).filter(|(slowest, time)| *time > slowest.0) {
            *slowest = (time, format!("{file}: {} rooms, {} walls", plan.rooms.len(), plan.walls.len()));
        }
    }
    for (task, (time, home)) in TASKS.iter().zip(slowest) {
        println!("{task:20} {time:8.2} ms, median of {RUN_COUNT}  {home}");
    }
    Ok(())
}
