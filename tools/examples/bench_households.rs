//! Furnishes homes for five households at four budgets, and checks what the results say of their needs.
//!
//! `bench_households DIRECTORY [STRIDE [OUT]]` takes every STRIDE-th Outline file in DIRECTORY. With OUT, it furnishes
//! each home only once, as `alcove import --furnish` does, and writes it there as an Outline. `HOUSEHOLD` and `BUDGET`
//! then select a household by index and a budget.

use std::{collections::BTreeMap, error::Error, fs, path::PathBuf, time::Instant};

use alcove_floorplan::outline;
use alcove_geometry::{
    Layout, Plan,
    checks::{
        find_conflicts,
        needs::{NeedKind, assess_needs},
        report::build_report,
    },
};
use alcove_protocol::tools::arrange::{FurnishHome, SetHousehold};
use alcove_scene::{Home, Household};
use alcove_tools::Engine;

const BUDGETS: [f64; 4] = [1500.0, 4000.0, 8000.0, 20_000.0];

fn list_households() -> [Household; 5] {
    let create = |adults, child_ages: &[u32], desks, wheelchair| Household {
        adults,
        child_ages: child_ages.into(),
        desks,
        wheelchair,
    };
    [
        create(1, &[], 1, false),
        create(2, &[], 0, true),
        create(2, &[1], 1, false),
        create(2, &[9, 6], 1, false),
        create(3, &[14, 11, 4], 2, false),
    ]
}

fn parse_variable<T: std::str::FromStr>(name: &str) -> Option<T> {
    std::env::var(name).ok()?.parse().ok()
}

fn main() -> Result<(), Box<dyn Error>> {
    let mut arguments = std::env::args().skip(1);
    let directory = arguments.next().ok_or("usage: bench_households DIRECTORY [STRIDE [OUT]]")?;
    let stride = arguments.next().map_or(Ok(1), |stride| stride.parse::<usize>())?.max(1);
    let output_directory = arguments.next().map(PathBuf::from);
    let mut files = fs::read_dir(directory)?.map(|entry| Ok(entry?.path())).collect::<std::io::Result<Vec<_>>>()?;
    files.sort();

    let data_directory = tempfile::TempDir::new()?;
    let engine = Engine::open(data_directory.path(), Default::default())?;
    let mut times = Vec::new();
    let mut furnish = |home: &Home, household: Option<&Household>, budget: Option<f64>| {
        let mut home = home.clone();
        if let Some(household) = household {
            home = engine.resources().run_tool_on_unstored_home(home, &SetHousehold::from(household.clone()))?.0;
        }
        let start = Instant::now();
        let result =
            engine.resources().run_tool_on_unstored_home(home, &FurnishHome { budget, ..FurnishHome::default() });
        times.push(start.elapsed().as_secs_f64() * 1000.0);
        result
    };
    let (households, mut unmet_counts) = (list_households(), BTreeMap::<_, usize>::new());
    let (mut silent_count, mut regression_count, mut overspent_count) = (0, 0, 0);
    for file in files.iter().step_by(stride) {
        let name = file.file_stem().unwrap_or_default().to_string_lossy();
        let empty = outline::to_home(&serde_json::from_slice(&fs::read(file)?)?, &name)?;
        if let Some(output_directory) = &output_directory {
            let household = parse_variable::<usize>("HOUSEHOLD").and_then(|index| households.get(index));
            let (home, output) = furnish(&empty, household, parse_variable("BUDGET"))?;
            let (plan, cost) = (Plan::from_home(&home), output.cost.map(|cost| cost.0.to_string()).unwrap_or_default());
            let layout = Layout::new(&home, &plan);
            let score = build_report(&layout, None, &find_conflicts(&layout)).exact_score;
            println!("{name}: {score:.0} points, {cost}, {:?} {:?}", output.unmet, output.notes);
            fs::write(
                output_directory.join(format!("{name}.json")),
                serde_json::to_vec(&outline::from_home(&home, &plan))?,
            )?;
            continue;
        }
        for (household_index, household) in households.iter().enumerate() {
            let mut previous_missing = [u32::MAX; NeedKind::COUNT];
            for budget in BUDGETS {
                let (home, output) = furnish(&empty, Some(household), Some(budget))?;
                let mut missing = [0; NeedKind::COUNT];
                for status in assess_needs(&Layout::new(&home, &Plan::from_home(&home)), &|_| false) {
                    missing[status.kind as usize] += status.missing_amount;
                }
                let unmet_kind_count = missing.iter().filter(|amount| **amount > 0).count();
                let is_silent = output.unmet.len() < unmet_kind_count;
                let has_regressed = missing.iter().zip(previous_missing).any(|(now, before)| *now > before);
                let is_overspent = output.cost.is_some_and(|cost| cost.0.thousandths as f64 > budget * 1000.0);
                if is_silent || has_regressed || is_overspent {
                    println!("{name}, household {household_index}, {budget}: {missing:?} after {previous_missing:?}");
                }
                (silent_count, regression_count) =
                    (silent_count + usize::from(is_silent), regression_count + usize::from(has_regressed));
                overspent_count += usize::from(is_overspent);
                *unmet_counts.entry((household_index, budget as u32)).or_default() += usize::from(unmet_kind_count > 0);
                previous_missing = missing;
            }
        }
    }
    println!("homes with an unmet need, by household and budget: {unmet_counts:?}");
    println!(
        "{silent_count} results omit an unmet need, {regression_count} meet less for more money, {overspent_count} overspend"
    );
    times.sort_by(f64::total_cmp);
    let get_percentile =
        |fraction: f64| times.get(((times.len() as f64 - 1.0) * fraction) as usize).copied().unwrap_or_default();
    println!("{} calls: median {:.0} ms, p95 {:.0} ms", times.len(), get_percentile(0.5), get_percentile(0.95));
    Ok(())
}
