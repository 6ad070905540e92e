use alcove_geometry::{
    Plan,
    checks::Severity,
    kitchen::{self, KitchenLayout, KitchenOptions, KitchenShape, PlacedModule, sizes::list_standard_widths},
    primitives::{footprint::compute_footprint, polygon::compute_signed_area},
    walls::{add_opening, add_room, validate_home},
};
use alcove_scene::{Accessibility, Home, Item, Kind, ModuleKind, ModuleSystem, OpeningKind, Point, RoomType};
use glam::{DVec2, dvec2};

use crate::{
    furnishing::{add_ground_opening, build_item, build_layout, build_sized_item, list_conflict_details},
    structure::build_rectangle,
};

pub fn build_kitchen_home(corners: &[DVec2]) -> Home {
    let mut home = Home::new("Test");
    add_room(&mut home, "ground", "Kitchen", RoomType::Kitchen, corners).unwrap();
    home
}

fn plan_layouts(home: &Home, options: KitchenOptions) -> Vec<KitchenLayout> {
    let options = KitchenOptions { stool: Some(Item::new(Kind::Stool, "ground".into())), ..options };
    kitchen::plan_kitchen(home, &Plan::from_home(home), "kitchen", &options, 3).layouts
}

fn list_modules(home: &Home, kind: Kind) -> Vec<PlacedModule> {
    let modules = home.items.values().flat_map(kitchen::list_placed_modules);
    modules.filter(|module| module.kind.to_fixture_kind() == kind).collect()
}

#[track_caller]
fn assert_has_essentials(home: &Home) {
    assert_eq!([Kind::KitchenSink, Kind::Hob, Kind::Fridge].map(|kind| list_modules(home, kind).len()), [1; 3]);
}

#[test]
fn random_rooms_get_complete_kitchens_of_standard_widths_without_new_warnings() {
    let mut rng = fastrand::Rng::with_seed(17);
    for round in 0..40 {
        let (size, slant) = (
            dvec2(rng.u32(2900..5500).into(), rng.u32(2600..5500).into()),
            f64::from(rng.i32(-900..900) * (round % 2)),
        );
        let rotation = DVec2::from_angle(rng.f64() * 6.0);
        let corners = [dvec2(0.0, 0.0), dvec2(size.x + slant, 0.0), size, dvec2(0.0, size.y)]
            .map(|corner| rotation.rotate(corner));
        let mut home = build_kitchen_home(&corners);
        add_opening(&mut home, "ground", OpeningKind::Window, corners[0].lerp(corners[1], 0.4 + rng.f64() * 0.2), 1000)
            .unwrap();
        add_opening(&mut home, "ground", OpeningKind::Door, corners[2].lerp(corners[3], 0.3 + rng.f64() * 0.4), 800)
            .unwrap();
        let system = if round % 3 == 0 { ModuleSystem::American } else { ModuleSystem::Metric };
        let layouts = plan_layouts(&home, KitchenOptions { system: Some(system), ..Default::default() });
        assert!(!layouts.is_empty(), "round {round}");
        for layout in layouts {
            validate_home(&layout.home).unwrap();
            assert_has_essentials(&layout.home);
            assert_eq!(
                list_conflict_details(&layout.home, Severity::Warning),
                list_conflict_details(&home, Severity::Warning),
                "round {round}"
            );
            for (item, run) in layout.home.items.values().filter_map(|item| Some((item, kitchen::get_run(item)?))) {
                assert_eq!(run.get_length(), item.size.width);
                for module in &run.modules {
                    let widths = list_standard_widths(system, module.kind);
                    assert!(widths.is_empty() || widths.contains(&module.width), "round {round}: {module:?}");
                }
            }
        }
    }
}

#[test]
fn layouts_differ_in_shape_and_each_shape_can_be_requested() {
    let mut home = build_kitchen_home(&build_rectangle(0.0, 0.0, 3400.0, 5200.0));
    add_ground_opening(&mut home, OpeningKind::Door, 1700.0, 5200.0, 800);
    let mut shapes: Vec<_> =
        plan_layouts(&home, KitchenOptions::default()).into_iter().map(|layout| layout.title).collect();
    shapes.dedup();
    assert_eq!(shapes.len(), 3);
    for (shape, run_count) in
        [(KitchenShape::OneWall, 1), (KitchenShape::Galley, 2), (KitchenShape::L, 2), (KitchenShape::U, 3)]
    {
        let layout = plan_layouts(&home, KitchenOptions { shape: Some(shape), ..Default::default() }).remove(0);
        assert_eq!((layout.run_ids.len(), layout.notes.len()), (run_count, 0), "{shape:?}: {:?}", layout.notes);
    }
}

#[test]
fn small_room_gets_less_and_a_reason() {
    let mut home = build_kitchen_home(&build_rectangle(0.0, 0.0, 2100.0, 1550.0));
    add_ground_opening(&mut home, OpeningKind::Opening, 1050.0, 1550.0, 1800);
    let options = KitchenOptions {
        shape: Some(KitchenShape::Island),
        appliances: Some(vec![ModuleKind::Dishwasher]),
        ..Default::default()
    };
    let layout = plan_layouts(&home, options).remove(0);
    assert_has_essentials(&layout.home);
    assert!(
        layout.notes[0].contains("no room for an island") && layout.notes[1].contains("the dishwasher"),
        "{:?}",
        layout.notes
    );
    assert_eq!(list_conflict_details(&layout.home, Severity::Warning), list_conflict_details(&home, Severity::Warning));
    assert!(
        plan_layouts(&build_kitchen_home(&build_rectangle(0.0, 0.0, 1100.0, 1100.0)), KitchenOptions::default())
            .is_empty()
    );
}

#[test]
fn sink_stays_near_its_pipes_unless_it_may_move() {
    let mut home = build_kitchen_home(&build_rectangle(0.0, 0.0, 4400.0, 4200.0));
    add_ground_opening(&mut home, OpeningKind::Window, 2200.0, 0.0, 1200);
    home.add_item(build_item(Kind::KitchenSink, 2000, 3900, 180.0));
    let locate_sink = |can_move_sink| {
        let layout = plan_layouts(&home, KitchenOptions { can_move_sink, ..Default::default() }).remove(0);
        list_modules(&layout.home, Kind::KitchenSink)[0].get_front_center()
    };
    assert!(locate_sink(false).distance(dvec2(2000.0, 3600.0)) < 600.0);
    assert!(locate_sink(true).distance(dvec2(2200.0, 600.0)) < 600.0);
}

#[test]
fn wheelchair_kitchen_has_knee_space_and_room_to_turn() {
    let mut home = build_kitchen_home(&build_rectangle(0.0, 0.0, 3000.0, 4000.0));
    home.settings.accessibility = Accessibility::Wheelchair;
    for layout in plan_layouts(&home, KitchenOptions::default()) {
        assert_eq!(
            list_conflict_details(&layout.home, Severity::Warning),
            list_conflict_details(&home, Severity::Warning)
        );
        assert_eq!(list_modules(&layout.home, Kind::Hob)[0].kind, ModuleKind::Hob);
        assert_eq!(list_modules(&layout.home, Kind::Oven).len(), 1);
        assert!(
            layout
                .home
                .items
                .values()
                .all(|item| item.size.height <= 865 && kitchen::get_run(item).unwrap().knee_space)
        );
    }
}

#[test]
fn furniture_in_the_way_is_named_and_locked_items_stay() {
    let mut home = build_kitchen_home(&build_rectangle(0.0, 0.0, 3600.0, 1700.0));
    let fridge = home.add_item(Item { locked: true, ..build_item(Kind::Fridge, 300, 310, 0.0) });
    home.add_item(build_item(Kind::Sideboard, 2000, 240, 0.0));
    let layout = plan_layouts(&home, KitchenOptions::default()).remove(0);
    assert_has_essentials(&layout.home);
    assert_eq!(layout.home.items.get(&fridge), home.items.get(&fridge));
    assert!(
        layout.notes.iter().any(|note| note.contains("Taken out to make room: the sideboard")),
        "{:?}",
        layout.notes
    );
}

#[test]
fn l_with_island_converts_to_one_sink_and_hob_at_the_drawn_fixtures() {
    let mut home = build_kitchen_home(&build_rectangle(0.0, 0.0, 5000.0, 5000.0));
    let mut corner = build_sized_item(Kind::Kitchen, 1800, 1400, [3600, 2800, 900]);
    corner.shape.outline =
        [(-18, -14), (18, -14), (18, -8), (-12, -8), (-12, 14), (-18, 14)].map(|(x, y)| Point(x * 100, y * 100)).into();
    let area = compute_signed_area(&compute_footprint(&corner)) + 1800.0 * 900.0;
    home.add_item(corner);
    home.add_item(build_sized_item(Kind::Kitchen, 2700, 2200, [1800, 900, 900]));
    home.add_item(build_sized_item(Kind::Sink, 1500, 300, [500, 400, 850]));
    home.add_item(build_sized_item(Kind::Hob, 2700, 2100, [580, 500, 900]));
    kitchen::convert_document(&mut home);
    assert_has_essentials(&home);
    assert_eq!(home.items.values().map(|run| f64::from(run.size.width * run.size.depth)).sum::<f64>(), area);
    let [sink, hob] = [Kind::KitchenSink, Kind::Hob].map(|kind| list_modules(&home, kind)[0].get_front_center());
    assert!(sink.distance(dvec2(1500.0, 600.0)) <= 60.0 && hob.distance(dvec2(2700.0, 1750.0)) <= 60.0, "{sink} {hob}");
}

#[test]
fn completion_adds_only_what_is_missing_and_says_so() {
    let empty = build_kitchen_home(&build_rectangle(0.0, 0.0, 3400.0, 3000.0));
    let (mut home, plan) = (empty.clone(), Plan::from_home(&empty));
    assert!(kitchen::complete_kitchens(&mut home, &plan)[0].1.starts_with("Assumed a new kitchen"));
    assert_has_essentials(&home);
    let complete = home.clone();
    assert!(kitchen::complete_kitchens(&mut home, &plan).is_empty() && home == complete);

    for id in complete.items.iter_ids() {
        let modules = &mut home.items.get_mut(id).unwrap().shape.kitchen.as_mut().unwrap().modules;
        modules
            .iter_mut()
            .filter(|module| module.kind == ModuleKind::Fridge)
            .for_each(|module| module.kind = ModuleKind::Doors);
    }
    assert_eq!(kitchen::list_missing_essentials(&build_layout(&home), "kitchen"), [Kind::Fridge]);
    assert_eq!(kitchen::complete_kitchens(&mut home, &plan)[0].1, "Assumed a fridge, which the kitchen lacked.");
    assert_has_essentials(&home);
    let locate_sink = |home: &Home| list_modules(home, Kind::KitchenSink)[0].get_front_center();
    assert_eq!(locate_sink(&home), locate_sink(&complete));
}

#[test]
fn open_plan_with_the_longest_runs_gets_the_essentials_beside_a_room_labeled_kitchen() {
    let mut home = build_kitchen_home(&build_rectangle(0.0, 0.0, 2000.0, 2000.0));
    add_room(&mut home, "ground", "Living", RoomType::LivingDining, &build_rectangle(2120.0, 0.0, 5000.0, 4000.0))
        .unwrap();
    home.add_item(build_sized_item(Kind::Kitchen, 500, 300, [1000, 600, 900]));
    home.add_item(build_sized_item(Kind::Kitchen, 3920, 300, [3600, 600, 900]));
    kitchen::convert_document(&mut home);
    assert_eq!(kitchen::list_missing_essentials(&build_layout(&home), "living"), []);
}

#[test]
fn requested_island_comes_before_a_peninsula() {
    for width in [3300.0, 3700.0, 4400.0] {
        let home = build_kitchen_home(&build_rectangle(0.0, 0.0, width, 4300.0));
        let best = plan_layouts(&home, KitchenOptions { island: Some(true), ..Default::default() }).remove(0);
        assert!(best.home.items.values().any(|item| item.name == "Kitchen island"), "{width}: {}", best.title);
    }
}
