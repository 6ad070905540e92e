//! Times each export of a home, and writes the files to a folder.
//!
//! `cargo run --release -p alcove-export --example bench_exports -- HOME FOLDER [ROOM]`, where HOME is an `.alcove`
//! file or an Outline.

use std::{fs, path::Path, time::Instant};

use alcove_export::{ExportFormat, ExportOptions, export_home};
use alcove_floorplan::outline;
use alcove_geometry::Plan;
use alcove_scene::Home;

const RUN_COUNT: usize = 3;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [file, output_directory, room @ ..] = arguments.as_slice() else {
        return Err("give a home and a folder".into());
    };
    let bytes = fs::read(file)?;
    let home: Home = match file.ends_with(".alcove") {
        true => serde_json::from_slice(&bytes)?,
        false => outline::to_home(&serde_json::from_slice(&bytes)?, "Home")?,
    };
    let (plan, options) =
        (Plan::from_home(&home), ExportOptions { room: room.first().cloned(), ids: true, ..ExportOptions::default() });
    println!("{} rooms, {} pieces; median of {RUN_COUNT}", plan.rooms.len(), home.items.len());
    fs::create_dir_all(output_directory)?;
    // `e2e/bench/photos.js` times photographs.
    for format in ExportFormat::ALL.into_iter().filter(|it| !matches!(it, ExportFormat::Photo | ExportFormat::Panorama))
    {
        let mut times = Vec::new();
        for _ in 0..RUN_COUNT {
            let start = Instant::now();
            let file = export_home(format, &home, &plan, &options)?;
            times.push((start.elapsed(), file.bytes.len()));
            fs::write(Path::new(output_directory).join(file.file_name), file.bytes)?;
        }
        times.sort();
        let (time, size) = times[RUN_COUNT / 2];
        println!("{:8} {:7.1} ms {size:9} bytes", format.as_str(), time.as_secs_f64() * 1000.0);
    }
    Ok(())
}
