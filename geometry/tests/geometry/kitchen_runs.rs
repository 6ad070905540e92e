use alcove_geometry::{
    Plan,
    checks::Severity,
    kitchen::{
        self,
        editing::{RunEnd, choose_width, get_min_length, is_plain_cabinet, move_module, replace_module, resize_run},
        sizes::{create_module, list_standard_widths},
    },
};
use alcove_scene::{
    Home, Item, Kind, KitchenRun, LayoutVariant, ModuleKind, ModuleKind::*, ModuleSystem, OpeningKind, VariantArray,
    WallUnitKind,
};
use glam::{DVec2, dvec2};

use crate::{
    furnishing::{add_ground_opening, build_item, build_sized_item, list_conflict_details},
    kitchen_planning::build_kitchen_home,
    structure::build_rectangle,
};

/// A run whose back starts at the origin and lies along +x.
pub fn build_run(modules: &[(ModuleKind, i32)]) -> Item {
    let run = KitchenRun {
        modules: modules.iter().map(|(kind, width)| create_module(*kind, *width)).collect(),
        ..Default::default()
    };
    let mut item = build_sized_item(Kind::Kitchen, run.get_length() / 2, 300, [run.get_length(), 600, 900]);
    item.shape.kitchen = Some(Box::new(run));
    item
}

fn list_modules(run: &KitchenRun) -> Vec<(ModuleKind, i32)> {
    run.modules.iter().map(|module| (module.kind, module.width)).collect()
}

fn build_home(modules: &[(ModuleKind, i32)]) -> Home {
    let mut home = build_kitchen_home(&build_rectangle(0.0, 0.0, 6000.0, 3000.0));
    home.add_item(build_run(modules));
    home
}

#[test]
fn dragged_module_resizes_or_passes_its_neighbors() {
    let original = *build_run(&[(Doors, 600), (Sink, 800), (Drawers, 600), (Cooker, 600)]).shape.kitchen.unwrap();
    let drag_sink = |offset| {
        let mut run = original.clone();
        move_module(&mut run, 1, offset);
        list_modules(&run)
    };
    assert_eq!(drag_sink(810), [(Doors, 800), (Sink, 800), (Drawers, 400), (Cooker, 600)]);
    assert_eq!(drag_sink(1230), [(Doors, 600), (Drawers, 600), (Sink, 800), (Cooker, 600)]);
    assert_eq!(drag_sink(9000), [(Doors, 600), (Drawers, 600), (Cooker, 600), (Sink, 800)]);
    assert_eq!(drag_sink(620), list_modules(&original));
}

#[test]
fn random_edits_keep_the_length_the_appliances_and_standard_widths() {
    let mut rng = fastrand::Rng::with_seed(5);
    let list_rigid = |run: &KitchenRun| {
        let mut rigid: Vec<_> =
            list_modules(run).into_iter().filter(|(kind, _)| !is_plain_cabinet(*kind) && *kind != Filler).collect();
        rigid.sort_by_key(|(kind, width)| (*kind as u8, *width));
        rigid
    };
    for system in [ModuleSystem::Metric, ModuleSystem::American].repeat(40) {
        let mut item = build_run(
            &[Doors, Sink, Drawers, Doors, Hob, Drawers].map(|kind| (kind, list_standard_widths(system, kind)[0])),
        );
        item.shape.kitchen.as_mut().unwrap().system = system;
        for _ in 0..25 {
            let (before, run) = (item.clone(), item.shape.kitchen.as_deref_mut().unwrap());
            let (index, mut expected) = (rng.usize(..run.modules.len()), list_rigid(run));
            let (old, kind) = (run.modules[index], ModuleKind::VARIANTS[rng.usize(..ModuleKind::VARIANTS.len() - 1)]);
            match rng.u8(..3) {
                0 => {
                    let new_index = move_module(run, index, rng.i32(0..run.get_length()));
                    assert_eq!(run.modules[new_index], old);
                }
                1 => {
                    let module = create_module(kind, choose_width(run, kind, old.width));
                    match replace_module(run, index, module) {
                        Ok(new_index) => assert_eq!(run.modules[new_index], module),
                        Err(_) => assert_eq!(Some(&*run), kitchen::get_run(&before)),
                    }
                    expected = list_rigid(run);
                }
                _ => {
                    let length = get_min_length(run) + rng.i32(0..2500);
                    resize_run(&mut item, RunEnd::Right, length);
                    let [old_end, new_end] = [&before, &item].map(|item| kitchen::get_cabinet_strip(item).origin);
                    assert!(old_end.distance(new_end) <= 1.0);
                }
            }
            let run = kitchen::get_run(&item).unwrap();
            assert_eq!((run.get_length(), list_rigid(run)), (item.size.width, expected));
            for module in &run.modules {
                let widths = list_standard_widths(system, module.kind);
                assert!(
                    module.width > 0
                        && (widths.is_empty() || widths.iter().any(|width| width.abs_diff(module.width) <= 5)),
                    "{module:?}"
                );
            }
        }
    }
}

#[test]
fn worktops_meet_on_one_miter_at_any_angle() {
    for turn_degrees in [30.0, 45.0, 90.0, 110.0_f64] {
        let (corner, along) = (dvec2(4000.0, 0.0), DVec2::from_angle(turn_degrees.to_radians()));
        let far = corner + along * 4000.0;
        let mut home = build_kitchen_home(&[DVec2::ZERO, corner, far, dvec2(0.0, far.y)]);
        let (setback, mut left) = (600.0 * (turn_degrees / 2.0).to_radians().tan(), build_run(&[(Doors, 600); 3]));
        let right = Item {
            at: (corner + along * (setback + 900.0) + along.perp() * 300.0).into(),
            angle: turn_degrees,
            ..left.clone()
        };
        left.at = dvec2(corner.x - setback - 900.0, 300.0).into();
        [&left, &right].into_iter().for_each(|run| _ = home.add_item(run.clone()));
        let fittings =
            [&left, &right].map(|run| kitchen::compute_fitting(run, &[&left, &right], &Plan::from_home(&home)));
        for joint in [fittings[0].joints[1], fittings[1].joints[0]] {
            let joint = joint.unwrap();
            assert!(
                (f64::from(joint.back) - setback).abs() <= 3.0 && joint.front.abs() <= 3,
                "{turn_degrees}: {joint:?}"
            );
        }
        assert_eq!(fittings[1].splashbacks[0].from, -fittings[1].joints[0].unwrap().back);
    }
}

#[test]
fn wall_cabinets_and_splashback_keep_off_a_window() {
    let mut home = build_home(&[(Doors, 600); 6]);
    add_ground_opening(&mut home, OpeningKind::Window, 1800.0, 0.0, 1000);
    let fitting = kitchen::compute_fitting(home.items.get("kitchen-2").unwrap(), &[], &Plan::from_home(&home));
    let spans: Vec<_> = fitting.wall_units.iter().map(|unit| (unit.kind, unit.from, unit.to)).collect();
    assert_eq!(spans, [0, 600, 2400, 3000].map(|from| (WallUnitKind::Cabinet, from, from + 600)));
    assert!(fitting.splashbacks.iter().all(|panel| panel.to <= 1300 || panel.from >= 2300));
}

#[test]
fn each_rule_reports_its_fault_and_a_good_run_has_none() {
    let good =
        [(Fridge, 600), (Doors, 600), (Sink, 600), (Dishwasher, 600), (Drawers, 400), (Cooker, 600), (Doors, 400)];
    let list_details = |home: &Home| {
        let building = list_conflict_details(&Home { items: Default::default(), ..home.clone() }, Severity::Hint);
        Vec::from_iter(
            list_conflict_details(home, Severity::Hint).into_iter().filter(|detail| !building.contains(detail)),
        )
    };
    let assert_reports = |home: &Home, expected: &str| {
        let details = list_details(home);
        assert!(details.iter().any(|detail| detail.contains(expected)), "{expected}: {details:?}");
    };
    let mut home = build_home(&good[1..]);
    assert_eq!(list_details(&home), [""; 0]);
    assert_reports(&build_home(&good), "From the hob to the fridge is 280 cm");
    assert_reports(&build_home(&[(Doors, 600), (Cooker, 600), (Tall, 600)]), "The hob is 0 cm from a tall cabinet");
    assert_reports(&build_home(&[(Tall, 600), (Sink, 600), (Doors, 200)]), "The sink has 20 cm and 0 cm of worktop");
    assert_reports(&build_home(&[(Fridge, 600), (Tall, 600)]), "The fridge has 0 cm of worktop");
    assert_reports(
        &build_home(&[(Sink, 600), (Doors, 1000), (Dishwasher, 600)]),
        "The dishwasher is 100 cm from the sink",
    );

    let column = home.add_item(build_item(Kind::Column, 1500, 1250, 0.0));
    assert_reports(&home, "The column leaves 50 cm");
    home.items.insert(column, build_sized_item(Kind::Column, 1680, 1150, [100, 100, 2500]));
    assert_reports(&home, "leaves 50 cm to open the dishwasher");
    home.add_item(Item { bottom: 1500, ..build_item(Kind::Picture, 500, 15, 0.0) });
    assert_reports(&home, "The picture overlaps a cabinet");
    add_ground_opening(&mut home, OpeningKind::Window, 2500.0, 0.0, 800);
    assert_reports(&home, "The hob is in front of the kitchen window");
    let mut home = build_home(&good);
    add_ground_opening(&mut home, OpeningKind::Window, 700.0, 0.0, 800);
    assert_reports(&home, "The fridge is in front of");
}

/// The hints and warnings about a galley whose second run faces its first across `aisle` mm.
fn list_galley_details(
    first: &[(ModuleKind, i32)],
    second: &[(ModuleKind, i32)],
    aisle: i32,
) -> Vec<(Severity, String)> {
    let mut home = build_home(first);
    let facing = build_run(second);
    home.add_item(Item { at: alcove_scene::Point(facing.at.0, 900 + aisle), angle: 180.0, ..facing });
    let conflicts = alcove_geometry::checks::find_conflicts(&crate::furnishing::build_layout(&home));
    conflicts.into_iter().map(|conflict| (conflict.severity, conflict.detail)).collect()
}

#[test]
fn open_appliances_that_meet_are_reported() {
    let find_clash = |second: &[(ModuleKind, i32)], aisle| {
        let details = list_galley_details(&[(Dishwasher, 600), (Doors, 600)], second, aisle);
        details.into_iter().find(|(_, detail)| detail.contains("open at the same time"))
    };
    // The second run is listed from its own left, so its last module faces the dishwasher.
    let (severity, detail) = find_clash(&[(Doors, 600), (Cooker, 600)], 1100).unwrap();
    assert_eq!(severity, Severity::Warning);
    assert!(detail.contains("dishwasher") && detail.contains("oven"), "{detail}");
    assert_eq!(find_clash(&[(Doors, 600), (Drawers, 600)], 1000).unwrap().0, Severity::Hint);
    assert_eq!(find_clash(&[(Doors, 600), (Cooker, 600)], 1300), None);
    assert_eq!(find_clash(&[(Cooker, 600), (Doors, 600)], 1100), None);
}

#[test]
fn route_through_the_work_triangle_is_reported() {
    let has_traffic = |second_door: DVec2| {
        let mut home = build_home(&[(Doors, 2400), (Sink, 800), (Doors, 800), (Cooker, 600), (Doors, 600)]);
        home.add_item(build_item(Kind::Fridge, 3600, 2650, 180.0));
        for position in [dvec2(0.0, 1500.0), second_door] {
            let door = add_ground_opening(&mut home, OpeningKind::Door, position.x, position.y, 800);
            home.openings.get_mut(&door).unwrap().entrance = true;
        }
        list_conflict_details(&home, Severity::Hint).iter().any(|detail| detail.contains("through the work triangle"))
    };
    assert!(has_traffic(dvec2(6000.0, 1500.0)));
    assert!(!has_traffic(dvec2(1500.0, 3000.0)));
}

#[test]
fn run_in_a_saved_layout_is_converted_on_its_own_footprint() {
    let mut home = build_kitchen_home(&build_rectangle(0.0, 0.0, 6000.0, 3000.0));
    let run = home.add_item(build_sized_item(Kind::Kitchen, 1500, 300, [3000, 600, 900]));
    let mut items = home.items.clone();
    items.insert(run.clone(), build_sized_item(Kind::Kitchen, 3900, 300, [4200, 600, 900]));
    home.variants.insert("longer".into(), LayoutVariant { name: "Longer".into(), room: None, items, building: None });
    kitchen::convert_document(&mut home);
    for (items, width) in [(&home.items, 3000), (&home.variants.get("longer").unwrap().items, 4200)] {
        let item = items.get(&run).unwrap();
        assert_eq!((item.size.width, kitchen::get_run(item).unwrap().get_length()), (width, width));
        let kinds = Vec::from_iter(kitchen::list_placed_modules(item).iter().map(|it| it.kind.to_fixture_kind()));
        let count_modules = |kind| kinds.iter().filter(|other| **other == kind).count();
        assert_eq!([Kind::KitchenSink, Kind::Hob, Kind::Fridge].map(count_modules), [1; 3]);
    }
}
