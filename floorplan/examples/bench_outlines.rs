//! Times the import of every outline in a directory. Given a second directory, it writes each exported outline there.

use std::{env, error::Error, fs, path::Path, time::Instant};

use alcove_floorplan::outline::{from_home, to_home};
use alcove_geometry::Plan;

fn main() -> Result<(), Box<dyn Error>> {
    let input_directory = env::args().nth(1).ok_or("usage: bench_outlines FOLDER [EXPORT_FOLDER]")?;
    let (mut homes, mut walls, mut slowest) = (0, 0, 0.0_f64);
    for entry in fs::read_dir(input_directory)? {
        let entry = entry?;
        let outline = serde_json::from_slice(&fs::read(entry.path())?)?;
        let started = Instant::now();
        let Ok(home) = to_home(&outline, "Imported").inspect_err(|error| println!("{:?}: {error}", entry.file_name()))
        else {
            continue;
        };
        slowest = slowest.max(started.elapsed().as_secs_f64());
        (homes, walls) = (homes + 1, walls + home.walls.len());
        if let Some(exports) = env::args().nth(2) {
            let exported = serde_json::to_vec(&from_home(&home, &Plan::from_home(&home)))?;
            fs::write(Path::new(&exports).join(entry.file_name()), exported)?;
        }
    }
    println!("{homes} homes, {walls} walls, slowest import {:.0} ms", slowest * 1000.0);
    Ok(())
}
