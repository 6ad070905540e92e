//! Times the checks, fixes, routes and a drag step on a furnished flat, and on ten storeys of it.
//!
//! `bench_checks FOLDER` instead furnishes a folder of Outline files, and lists what the checks find in them.

use std::{collections::BTreeMap, error::Error, fs, hint::black_box, path::Path, time::Instant};

use alcove_catalog::Catalog;
use alcove_floorplan::{outline, templates};
use alcove_geometry::{
    Layout, Plan,
    arrange::{FurnishOptions, OfferedItem, furnish_home, run_sequentially},
    checks::{self, Severity, fixes},
    layout::{
        measure,
        snap::{self, SnapSettings},
    },
    routes,
};
use alcove_scene::{Accessibility, Corner, Home, Id, Item, Kind, Level, Opening, Point, Room, Wall};
use glam::DVec2;

fn furnish_apartment(mut home: Home) -> Home {
    let catalog = Catalog::from_builtin();
    let items = catalog.iter_products().map(|product| product.to_item(product.get_default_variant(), "ground".into()));
    let offer: Vec<_> = items.map(|item| OfferedItem::new(item, 0, 1)).collect();
    let plan = Plan::from_home(&home);
    furnish_home(&mut home, &plan, &FurnishOptions { offer: &offer, ..FurnishOptions::default() }, &run_sequentially);
    home
}

/// The same with every sixth piece knocked out of place, so that there is something to fix.
fn displace_items(mut home: Home) -> Home {
    let ids: Vec<_> = home.iter_furniture().filter(|(_, item)| item.host.is_none()).map(|(id, _)| id.clone()).collect();
    for id in ids.iter().step_by(6) {
        home.items.get_mut(id).into_iter().for_each(|item| item.at = Point(item.at.0 + 300, item.at.1 + 200));
    }
    home
}

fn build_multilevel_home(flat: &Home, level_count: i32) -> Home {
    let mut home = flat.clone();
    for level_index in 1..level_count {
        let up = |id: &Id| Id::from(format!("{id}-{level_index}f"));
        for (id, it) in flat.levels.iter() {
            home.levels.insert(up(id), Level { elevation: level_index * 2800, ..it.clone() });
        }
        for (id, it) in flat.corners.iter() {
            home.corners.insert(up(id), Corner { level: up(&it.level), ..it.clone() });
        }
        for (id, it) in flat.walls.iter() {
            home.walls.insert(up(id), Wall { start: up(&it.start), end: up(&it.end), ..it.clone() });
        }
        for (id, it) in flat.rooms.iter() {
            home.rooms.insert(up(id), Room { level: up(&it.level), ..it.clone() });
        }
        for (id, it) in flat.openings.iter() {
            home.openings.insert(up(id), Opening { wall: up(&it.wall), ..it.clone() });
        }
        for (id, it) in flat.items.iter() {
            home.items.insert(up(id), Item { level: up(&it.level), host: it.host.as_ref().map(up), ..it.clone() });
        }
    }
    home
}

fn print_timing<T>(label: &str, run_count: usize, mut job: impl FnMut(usize) -> T) {
    let run = |index| {
        let start = Instant::now();
        black_box(job(index));
        start.elapsed().as_secs_f64() * 1000.0
    };
    let mut times: Vec<_> = (0..run_count).map(run).collect();
    times.sort_by(f64::total_cmp);
    println!(
        "  {label}: best {:.2} ms, median {:.2} ms, p95 {:.2} ms",
        times[0],
        times[run_count / 2],
        times[run_count * 95 / 100]
    );
}

fn run_benchmarks(home: &Home) {
    let plan = Plan::from_home(home);
    let layout = Layout::new(home, &plan);
    println!(
        "{} items, {} conflicts, {:?}",
        home.items.len(),
        checks::find_conflicts(&layout).len(),
        home.settings.accessibility
    );
    print_timing("shaping the pieces", 50, |_| Layout::new(home, &plan));
    print_timing("all checks", 50, |_| checks::find_conflicts(&layout));
    print_timing("drawn routes", 10, |_| routes::trace_routes(&layout, &routes::find_routes(&layout)));
    print_timing("all checks with fixes and drawn routes", 10, |_| {
        let mut conflicts = checks::find_conflicts(&layout);
        fixes::attach_fixes(&layout, &mut conflicts);
        (conflicts, routes::trace_routes(&layout, &routes::find_routes(&layout)))
    });
    let Some((id, sofa)) = home.items.iter().find(|(_, item)| item.kind == Kind::Sofa) else { return };
    print_timing("a drag step", 200, |step| {
        let to = sofa.at.to_vec2() + DVec2::from_angle(step as f64 * 0.1) * step as f64 * 5.0;
        let mut shown = layout.clone();
        shown.insert_item(id.clone(), snap::snap_translation(&layout, id, sofa, to, SnapSettings::default()).item);
        let piece = shown.get_item(id)?;
        Some((
            measure::measure_side_gaps(&shown, piece),
            checks::find_hard_conflicts(&shown, piece),
            checks::find_item_warnings(&shown, piece),
        ))
    });
}

fn print_conflict_statistics(directory: &Path) -> Result<(), Box<dyn Error>> {
    let mut files = fs::read_dir(directory)?.map(|entry| Ok(entry?.path())).collect::<std::io::Result<Vec<_>>>()?;
    files.sort();
    let (mut counts, mut rooms, mut reached) = (BTreeMap::new(), 0, 0);
    for file in files {
        let name = file.file_stem().unwrap_or_default().to_string_lossy();
        let home = furnish_apartment(outline::to_home(&serde_json::from_slice(&fs::read(&file)?)?, &name)?);
        let layout = Layout::new(&home, &Plan::from_home(&home));
        for conflict in checks::find_conflicts(&layout) {
            *counts.entry((conflict.cause, conflict.severity, conflict.kind)).or_insert(0) += 1;
            if conflict.severity > Severity::Hint {
                println!("{name}: {:?}: {}", conflict.cause, conflict.detail);
            }
        }
        rooms += layout.plan().rooms.len();
        reached += routes::find_routes(&layout).iter().filter(|route| route.to == route.room).count();
    }
    println!("{rooms} rooms, {reached} of them with a route");
    counts.iter().for_each(|(label, count)| println!("{label:?}: {count}"));
    Ok(())
}

fn main() -> Result<(), Box<dyn Error>> {
    if let Some(directory) = std::env::args_os().nth(1) {
        return print_conflict_statistics(directory.as_ref());
    }
    let mut flat = displace_items(furnish_apartment(
        templates::find_template("two-bedroom").ok_or("the template is missing")?.to_home(),
    ));
    run_benchmarks(&flat);
    run_benchmarks(&build_multilevel_home(&flat, 600_usize.div_ceil(flat.items.len()) as i32));
    flat.settings.accessibility = Accessibility::Wheelchair;
    run_benchmarks(&flat);
    Ok(())
}
