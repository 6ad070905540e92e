//! Plans the kitchen of each Outline in a directory, and prints the conflicts and timings.
//!
//!     cargo run --release -p alcove-floorplan --example bench_kitchens -- DIRECTORY [OUTPUT_DIRECTORY]
//!
//! `OUTPUT_DIRECTORY` receives each imported home and each layout as an Alcove document.

use std::{env, error::Error, fs, path::PathBuf, time::Instant};

use alcove_floorplan::outline::to_home;
use alcove_geometry::{
    Layout, Plan,
    checks::{self, Severity},
    kitchen::{self, KitchenOptions, editing::move_module},
};
use alcove_scene::{Home, Item, Kind};

fn print_percentiles(label: &str, mut times_ms: Vec<f64>) {
    times_ms.sort_by(f64::total_cmp);
    let get_percentile =
        |fraction: f64| times_ms.get((times_ms.len() as f64 * fraction) as usize).copied().unwrap_or(0.0);
    println!("{label}: median {:.2} ms, p95 {:.2} ms", get_percentile(0.5), get_percentile(0.95));
}

/// Prints the errors and warnings of `room`, and returns the worst severity.
fn print_conflicts(label: &str, home: &Home, plan: &Plan, room: &str) -> Option<Severity> {
    let mut conflicts = checks::find_room_conflicts(&Layout::new(home, plan), room);
    conflicts.retain(|conflict| conflict.severity > Severity::Hint);
    conflicts.iter().for_each(|conflict| println!("{label}: {}", conflict.detail));
    conflicts.iter().map(|conflict| conflict.severity).max()
}

/// The time of each step of a drag of the run's second module: the edit, the fitting and the warnings.
fn time_drag(home: &Home, plan: &Plan, id: &alcove_scene::Id) -> Vec<f64> {
    let (Some(item), mut layout) = (home.items.get(id), Layout::new(home, plan)) else { return Vec::new() };
    let time_step = |offset| {
        let (start, mut moved) = (Instant::now(), item.clone());
        if let Some(run) = &mut moved.shape.kitchen {
            move_module(run, run.modules.len() / 2, offset);
        }
        layout.insert_item(id.clone(), moved);
        let items: Vec<_> = layout.iter_items().map(|placed| (&placed.id, &placed.item)).collect();
        std::hint::black_box((
            kitchen::fit_runs(&items, plan),
            layout.get_item(id).map(|run| checks::find_item_warnings(&layout, run)),
        ));
        start.elapsed().as_secs_f64() * 1000.0
    };
    (0..item.size.width).step_by(500).map(time_step).collect()
}

fn main() -> Result<(), Box<dyn Error>> {
    let directory = env::args().nth(1).ok_or("DIRECTORY is required.")?;
    let output_directory = env::args().nth(2).map(PathBuf::from);
    let mut paths =
        fs::read_dir(directory)?.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>, std::io::Error>>()?;
    paths.sort();
    let (mut plan_times, mut drag_times, mut severities, mut complete_count, mut layout_counts) =
        (Vec::new(), Vec::new(), Vec::new(), 0, [0; 4]);
    for path in &paths {
        let name = path.file_stem().unwrap_or_default().to_string_lossy();
        let home = to_home(&serde_json::from_slice(&fs::read(path)?)?, &name)?;
        let (plan, runs) = (Plan::from_home(&home), home.items.values().filter(|item| item.kind == Kind::Kitchen));
        let Some(room) = runs.max_by_key(|run| run.size.width).and_then(|run| plan.find_item_room(run)) else {
            continue;
        };
        complete_count +=
            usize::from(kitchen::list_missing_essentials(&Layout::new(&home, &plan), &room.id).is_empty());
        print_conflicts(&format!("{name} as imported"), &home, &plan, &room.id);
        let options = KitchenOptions { stool: Some(Item::new(Kind::Stool, room.level.clone())), ..Default::default() };
        let start = Instant::now();
        let layouts = kitchen::plan_kitchen(&home, &plan, &room.id, &options, 3).layouts;
        plan_times.push(start.elapsed().as_secs_f64() * 1000.0);
        layout_counts[layouts.len()] += 1;
        if let Some(best) = layouts.first() {
            best.notes.iter().for_each(|note| println!("{name} note: {note}"));
            severities.push(print_conflicts(&format!("{name} as planned"), &best.home, &plan, &room.id));
            drag_times.extend(time_drag(&best.home, &plan, &best.run_ids[0]));
        }
        for (index, home) in [&home].into_iter().chain(layouts.iter().map(|layout| &layout.home)).enumerate() {
            if let Some(directory) = &output_directory {
                fs::write(directory.join(format!("{name}-{index}.alcove")), serde_json::to_vec(home)?)?;
            }
        }
    }
    let count_severity = |severity| severities.iter().filter(|found| **found == Some(severity)).count();
    println!("{} kitchens, {complete_count} with every essential as imported", plan_times.len());
    println!("With 0, 1, 2 and 3 layouts: {layout_counts:?}");
    println!(
        "Best layouts with an error: {}, with a warning: {}",
        count_severity(Severity::Error),
        count_severity(Severity::Warning)
    );
    print_percentiles("Three layouts", plan_times);
    print_percentiles("A module's drag step", drag_times);
    Ok(())
}
