//! Times a structural commit, and the geometry of one step of a wall drag, on 12 rooms and on ten times the walls.

use std::{error::Error, time::Instant};

use alcove_geometry::{Plan, walls};
use alcove_protocol::messages::Actor;
use alcove_scene::{Home, OpeningKind, WallKind};
use alcove_tools::{AccessScope, Caller, Engine, ToolInvocation};
use glam::dvec2;
use serde_json::json;

const ROUND_COUNT: usize = 100;
const GRID_PITCH_MM: f64 = 3600.0;

/// A grid of rooms, each with a door in its north wall.
fn build_room_grid(columns: u32, rows: u32) -> Result<Home, Box<dyn Error>> {
    let empty = Home::new("Grid");
    let (mut home, level) = (empty.clone(), empty.get_ground_level());
    let at = |column: u32, row: u32| dvec2(column.into(), row.into()) * GRID_PITCH_MM;
    let lines = (0..=columns).map(|x| [at(x, 0), at(x, rows)]).chain((0..=rows).map(|y| [at(0, y), at(columns, y)]));
    lines.for_each(|line| drop(walls::insert_wall(&mut home, &level, line, WallKind::Solid, [60, 60])));
    walls::normalize_structure(&empty, &mut home);
    for room in 0..columns * rows {
        let near = at(room % columns, room / columns) + dvec2(GRID_PITCH_MM / 2.0, 100.0);
        walls::add_opening(&mut home, &level, OpeningKind::Door, near, 800)?;
    }
    Ok(home)
}

fn measure_median_and_p95(mut job: impl FnMut(f64) -> Result<(), Box<dyn Error>>) -> Result<String, Box<dyn Error>> {
    let mut times = Vec::new();
    for round in 0..ROUND_COUNT {
        let started = Instant::now();
        job(if round % 2 == 0 { 10.0 } else { -10.0 })?;
        times.push(started.elapsed().as_secs_f64() * 1000.0);
    }
    times.sort_by(f64::total_cmp);
    Ok(format!("{:.2} ms at the median, {:.2} ms at p95", times[ROUND_COUNT / 2], times[ROUND_COUNT * 95 / 100]))
}

fn main() -> Result<(), Box<dyn Error>> {
    let data_directory = tempfile::tempdir()?;
    let engine = Engine::open(data_directory.path(), Default::default())?;
    for (columns, rows) in [(4, 3), (13, 11)] {
        let home = build_room_grid(columns, rows)?;
        let line = walls::find_collinear_walls(&home, &"wall-2".into());
        let step = measure_median_and_p95(|by_cm| {
            let mut draft = home.clone();
            walls::move_walls(&mut draft, &line, dvec2(by_cm * 10.0, 0.0))?;
            std::hint::black_box(Plan::from_home(&draft));
            Ok(())
        })?;
        let caller = Caller {
            home_id: Some(engine.homes().create(&AccessScope::AllHomes, home.clone())?.id.clone()),
            ..Caller::from_operator(Actor::Person)
        };
        let commit = measure_median_and_p95(|by_cm| {
            let input = json!({"action": "move", "wall": "wall-2", "whole_line": true, "by_cm": by_cm});
            let result = engine.call(&ToolInvocation::new(caller.clone(), "edit_walls", input));
            if result["ok"] == true { Ok(()) } else { Err(result.to_string().into()) }
        })?;
        println!("{} walls: a drag step {step}; a commit {commit}", home.walls.len());
    }
    Ok(())
}
