//! Plans every bathroom and every bedroom's storage afresh, times it, and counts what the checks find.
//!
//! `bench_bathrooms [DIRECTORY [OUTPUT_DIRECTORY]]` takes the templates and any Outline files in DIRECTORY. It writes
//! each best layout to OUTPUT_DIRECTORY, as an SVG plan and a document. `WHEELCHAIR=1` sets that profile.

use std::{error::Error, fs, path::PathBuf, time::Instant};

use alcove_floorplan::{outline, templates};
use alcove_geometry::{
    Layout, Plan,
    bathroom::plan_bathroom,
    checks::{self, Severity},
    storage::{StorageOptions, plan_storage},
};
use alcove_scene::{Accessibility, Kind, RoomType};
use alcove_shapes::plan::render_thumbnail;

const LAYOUT_COUNT: usize = 3;

#[derive(Default)]
struct Tally {
    times_ms: Vec<f64>,
    error_count: usize,
    warning_count: usize,
    new_warning_count: usize,
    unchanged_count: usize,
    reduced_count: usize,
}

fn main() -> Result<(), Box<dyn Error>> {
    let mut arguments = std::env::args_os().skip(1).map(PathBuf::from);
    let (directory, output_directory) = (arguments.next(), arguments.next());
    let mut homes: Vec<_> =
        templates::list_templates().iter().map(|template| (template.id.to_owned(), template.to_home())).collect();
    for entry in directory.map(fs::read_dir).transpose()?.into_iter().flatten() {
        let file = entry?.path();
        let name = file.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        homes.push((name.clone(), outline::to_home(&serde_json::from_slice(&fs::read(&file)?)?, &name)?));
    }
    homes.sort_by(|a, b| a.0.cmp(&b.0));
    let mut tallies =
        [("bathrooms", RoomType::Bathroom), ("bedrooms' storage", RoomType::Bedroom)].map(|it| (it, Tally::default()));
    for (name, mut home) in homes {
        if std::env::var_os("WHEELCHAIR").is_some() {
            home.settings.accessibility = Accessibility::Wheelchair;
        }
        let plan = Plan::from_home(&home);
        for room in &plan.rooms {
            let purpose = home.rooms.get(&room.id).map(|room| room.purpose);
            let Some((_, tally)) = tallies.iter_mut().find(|((_, other), _)| Some(*other) == purpose) else { continue };
            let start = Instant::now();
            let layouts = match purpose {
                Some(RoomType::Bathroom) => plan_bathroom(&home, &plan, room, &[], LAYOUT_COUNT),
                _ => plan_storage(
                    &home,
                    &plan,
                    room,
                    &Vec::from_iter(&room.runs),
                    &StorageOptions::default(),
                    LAYOUT_COUNT,
                ),
            };
            tally.times_ms.push(start.elapsed().as_secs_f64() * 1000.0);
            let (best, label) = (&layouts[0], format!("{name}.{}", room.id));
            let [before, after] = [&home, &best.home].map(|home| Layout::new(home, &plan));
            let [old_conflicts, conflicts] = [&before, &after].map(|layout| {
                let conflicts = checks::find_room_conflicts(layout, &room.id).into_iter();
                Vec::from_iter(conflicts.filter(|conflict| conflict.severity > Severity::Hint))
            });
            tally.error_count += usize::from(conflicts.iter().any(|conflict| conflict.severity == Severity::Error));
            tally.warning_count += usize::from(!conflicts.is_empty());
            tally.new_warning_count +=
                usize::from(conflicts.iter().any(|new| old_conflicts.iter().all(|old| old.key != new.key)));
            tally.unchanged_count += usize::from(best.supplied.is_empty());
            let count_essentials = |layout: &Layout| {
                let has_any =
                    |kinds: &&[Kind]| layout.iter_items_in_room(&room.id).any(|it| kinds.contains(&it.item.kind));
                [&[Kind::Toilet][..], &[Kind::Sink], &[Kind::Bathtub, Kind::Shower]].into_iter().filter(has_any).count()
            };
            tally.reduced_count += usize::from(count_essentials(&after) < count_essentials(&before));
            for sentence in conflicts.iter().map(|conflict| &conflict.detail).chain(&best.notes) {
                println!("{label}: {sentence}");
            }
            if let Some(directory) = &output_directory {
                let items = Vec::from_iter(best.home.items.values());
                let svg = render_thumbnail(&best.home, &plan, &room.level, Some(&room.id), &items);
                fs::write(directory.join(format!("{label}.svg")), svg)?;
                fs::write(directory.join(format!("{label}.json")), serde_json::to_vec(&best.home)?)?;
            }
        }
    }
    for ((label, _), mut tally) in tallies {
        tally.times_ms.sort_by(f64::total_cmp);
        let times = &tally.times_ms;
        let get_quantile =
            |fraction: f64| times.get(((times.len() as f64 - 1.0) * fraction) as usize).copied().unwrap_or_default();
        println!(
            "{} {label}: {} with an error, {} with a warning ({} new), {} unchanged, {} that lose an essential",
            times.len(),
            tally.error_count,
            tally.warning_count,
            tally.new_warning_count,
            tally.unchanged_count,
            tally.reduced_count
        );
        println!(
            "  median {:.1} ms, p95 {:.1} ms, slowest {:.1} ms",
            get_quantile(0.5),
            get_quantile(0.95),
            get_quantile(1.0)
        );
    }
    Ok(())
}
