//! Times furnishing and delivery, and counts what the editor's checks find.
//!
//! `bench_arrange [FOLDER [OUT]]` takes the templates and any Outline files in FOLDER. It writes each furnished home to
//! OUT, as an SVG plan and an Outline.

use std::{error::Error, fs, path::PathBuf, time::Instant};

use alcove_catalog::Catalog;
use alcove_floorplan::{outline, templates};
use alcove_geometry::{
    Layout, Plan,
    arrange::{ArrangeOptions, FurnishOptions, OfferedItem, RoomUse, arrange_room, furnish_home},
    checks::{self, ConflictCause, Severity},
    delivery::{self, DeliveryItem},
};
use alcove_scene::{Item, Kind};
use alcove_shapes::{palette, plan::render_thumbnail};
use rayon::iter::{ParallelBridge, ParallelIterator};

fn measure_time<T>(times: &mut Vec<f64>, job: impl FnOnce() -> T) -> T {
    let start = Instant::now();
    let result = job();
    times.push(start.elapsed().as_secs_f64() * 1000.0);
    result
}

fn run_in_parallel(job_count: usize, job: &(dyn Fn(usize) + Sync)) {
    (0..job_count).par_bridge().for_each(job);
}

fn main() -> Result<(), Box<dyn Error>> {
    let mut arguments = std::env::args_os().skip(1).map(PathBuf::from);
    let (directory, output_directory) = (arguments.next(), arguments.next());
    let mut plans: Vec<_> =
        templates::list_templates().iter().map(|template| (template.id.to_owned(), template.to_home())).collect();
    for entry in directory.map(fs::read_dir).transpose()?.into_iter().flatten() {
        let file = entry?.path();
        let name = file.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        plans.push((name.clone(), outline::to_home(&serde_json::from_slice(&fs::read(&file)?)?, &name)?));
    }
    plans.sort_by(|a, b| a.0.cmp(&b.0));
    let in_palette = |product: &alcove_catalog::Product| {
        let variant = product
            .find_variant(&palette::DEFAULT.get_colorway(product.kind).name)
            .unwrap_or(product.get_default_variant());
        OfferedItem::new(product.to_item(variant, "ground".into()), 0, 1)
    };
    let offer: Vec<_> = Catalog::from_builtin().iter_products().map(in_palette).collect();
    let sofa = DeliveryItem::from_item(&Item::new(Kind::Sofa, "ground".into()));
    let (mut homes, mut rooms, mut deliveries) = (Vec::new(), Vec::new(), Vec::new());
    let (mut errors, mut warned, mut all_rooms, mut with_three, mut verdicts) = (0, 0, 0, 0, [0; 3]);
    for (name, mut home) in plans {
        let plan = Plan::from_home(&home);
        for (id, room) in home.rooms.iter().filter(|(_, room)| !RoomUse::get_defaults(room.purpose).is_empty()) {
            let brief = ArrangeOptions {
                uses: RoomUse::get_defaults(room.purpose).into(),
                offer: &offer,
                ..ArrangeOptions::default()
            };
            with_three += usize::from(
                measure_time(&mut rooms, || arrange_room(&home, &plan, id, &brief, 3)).arrangements.len() == 3,
            );
            match measure_time(&mut deliveries, || delivery::check_delivery(&home, &plan, id, &sofa)) {
                Ok(answer) => verdicts[answer.verdict as usize] += 1,
                Err(error) => println!("{name}: {error}"),
            }
        }
        let furnished = measure_time(&mut homes, || {
            furnish_home(
                &mut home,
                &plan,
                &FurnishOptions { offer: &offer, ..FurnishOptions::default() },
                &run_in_parallel,
            )
        });
        furnished.notes.iter().for_each(|(room, note)| println!("{name}, {room}: {note}"));
        let mut conflicts = checks::find_conflicts(&Layout::new(&home, &plan));
        conflicts.retain(|conflict| conflict.cause == ConflictCause::Furniture && conflict.severity > Severity::Hint);
        conflicts.iter().for_each(|conflict| println!("{name}: {:?}: {}", conflict.severity, conflict.detail));
        errors += conflicts.iter().filter(|conflict| conflict.severity == Severity::Error).count();
        warned += plan.rooms.iter().filter(|room| conflicts.iter().any(|c| c.room.as_ref() == Some(&room.id))).count();
        all_rooms += plan.rooms.len();
        if let Some(output_directory) = &output_directory {
            let items: Vec<&Item> = home.items.values().filter(|item| item.level == home.get_ground_level()).collect();
            fs::write(
                output_directory.join(format!("{name}.svg")),
                render_thumbnail(&home, &plan, &home.get_ground_level(), None, &items),
            )?;
            fs::write(
                output_directory.join(format!("{name}.json")),
                serde_json::to_vec(&outline::from_home(&home, &plan))?,
            )?;
        }
    }
    println!("{errors} errors; furniture causes a warning in {warned} of {all_rooms} rooms");
    println!(
        "{with_three} of {} rooms have three layouts; a sofa fits, is tight, has no route: {verdicts:?}",
        rooms.len()
    );
    for (label, mut times) in [("a room", rooms), ("a home", homes), ("a delivery", deliveries)] {
        times.sort_by(f64::total_cmp);
        let at = |share: f64| times.get(((times.len() as f64 - 1.0) * share) as usize).copied().unwrap_or_default();
        println!("{label}: median {:.1} ms, p95 {:.1} ms, slowest {:.1} ms", at(0.5), at(0.95), at(1.0));
    }
    Ok(())
}
