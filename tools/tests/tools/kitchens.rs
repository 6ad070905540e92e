use alcove_floorplan::outline;
use alcove_geometry::{Layout, checks, kitchen, walls};
use alcove_scene::{FrontStyle, Home, Kind, Material, ModuleKind, OpeningKind, RoomType};
use glam::DVec2;
use serde_json::{Value, json};

use crate::support::{TestFixture, build_apartment, build_rectangle};

/// A kitchen of 520 by 520 cm with a window in its north wall and a door in its south wall.
fn create_fixture() -> TestFixture {
    let mut home = Home::new("Flat");
    walls::add_room(&mut home, "ground", "Kitchen", RoomType::Kitchen, &build_rectangle(0.0, 0.0, 5200.0, 5200.0))
        .unwrap();
    walls::add_opening(&mut home, "ground", OpeningKind::Window, DVec2::new(2000.0, 0.0), 1200).unwrap();
    let door = walls::add_opening(&mut home, "ground", OpeningKind::Door, DVec2::new(4500.0, 5200.0), 900).unwrap();
    home.openings.get_mut(&door).unwrap().entrance = true;
    TestFixture::with_home(home)
}

fn list_module_kinds(home: &Home) -> Vec<ModuleKind> {
    home.items.values().flat_map(kitchen::list_placed_modules).map(|module| module.kind).collect()
}

fn parse_cost(cost: &Value) -> f64 {
    cost.as_str()
        .unwrap()
        .replace(|character: char| !character.is_ascii_digit() && character != '.', "")
        .parse()
        .unwrap()
}

#[test]
fn l_with_island_and_dishwasher_is_one_undo_step_without_warnings() {
    let fixture = create_fixture();
    let (before, input) =
        (fixture.get_home(), json!({"room": "kitchen", "shape": "L", "island": true, "appliances": ["dishwasher"]}));
    let result = fixture.call_ok("plan_kitchen", input);
    let home = fixture.get_home();
    assert!(result["title"].as_str().unwrap().starts_with("An L"), "{result}");
    assert!(!result["reasons"].as_array().unwrap().is_empty() && !result["parts"].as_array().unwrap().is_empty());
    assert_eq!(home.items.values().filter(|item| item.kind == Kind::Kitchen).count(), 3);
    assert!(home.items.values().filter(|item| item.kind == Kind::Stool).count() >= 2);
    let kinds = list_module_kinds(&home);
    for expected in [Kind::KitchenSink, Kind::Hob, Kind::Fridge, Kind::Dishwasher] {
        assert_eq!(kinds.iter().filter(|kind| kind.to_fixture_kind() == expected).count(), 1, "{expected:?}");
    }
    let conflicts = checks::find_conflicts(&Layout::new(&home, &fixture.get_plan()));
    assert!(conflicts.iter().all(|conflict| conflict.severity == checks::Severity::Hint), "{conflicts:?}");
    fixture.call_ok("undo", json!({}));
    assert_eq!(fixture.get_home(), before);
}

#[test]
fn replanning_replaces_the_runs_and_stools_and_keeps_the_style() {
    let fixture = create_fixture();
    fixture.call_ok("plan_kitchen", json!({"room": "kitchen", "island": true}));
    fixture.call_ok("edit_kitchen", json!({"item": "kitchen-2", "fronts": "shaker", "worktop": "walnut"}));
    fixture.call_ok("plan_kitchen", json!({"room": "kitchen", "shape": "one_wall", "appliances": []}));
    let (home, run) = (fixture.get_home(), fixture.get_item("kitchen-2"));
    assert_eq!(home.items.len(), 1);
    assert!(!list_module_kinds(&home).contains(&ModuleKind::Dishwasher));
    assert_eq!((run.shape.kitchen.unwrap().fronts, run.colorway.accent.material), (FrontStyle::Shaker, Material::Wood));
}

#[test]
fn edits_keep_the_length_and_refuse_widths_that_are_not_standard() {
    let fixture = create_fixture();
    fixture
        .call_ok("place_furniture", json!({"kind": "kitchen", "x_cm": 30, "y_cm": 250, "angle": 270, "width_cm": 480}));
    let get_modules = || fixture.get_item("kitchen-2").shape.kitchen.unwrap().modules;
    let number = get_modules().iter().position(|module| module.kind == ModuleKind::Drawers).unwrap() + 1;
    let result = fixture.call_ok("edit_kitchen", json!({"item": "kitchen-2", "module": number, "kind": "washer"}));
    let washer = get_modules()[result["module"].as_u64().unwrap() as usize - 1];
    assert_eq!((washer.kind, washer.width, fixture.get_item("kitchen-2").size.width), (ModuleKind::Washer, 600, 4800));
    let error = fixture.assert_call_fails(
        "invalid",
        "edit_kitchen",
        json!({"item": "kitchen-2", "module": result["module"], "width_cm": 55}),
    );
    assert!(error["suggestion"].as_str().unwrap().contains("60 cm"), "{error}");
    fixture.assert_call_fails("invalid", "edit_kitchen", json!({"item": "kitchen-2", "module": 60, "kind": "doors"}));
    fixture.assert_call_fails("invalid", "edit_kitchen", json!({"item": "kitchen-2", "length_cm": 100}));
    fixture.assert_call_fails("blocked", "edit_kitchen", json!({"item": "kitchen-2", "length_cm": 700}));
    fixture.call_ok("resize_furniture", json!({"item": "kitchen-2", "width_cm": 497}));
    assert_eq!(get_modules().iter().map(|module| module.width).sum::<i32>(), 4970);
}

#[test]
fn parts_add_up_to_the_cost_and_the_worktop_is_as_long_as_its_modules() {
    let fixture = create_fixture();
    fixture.call_ok("plan_kitchen", json!({"room": "kitchen", "shape": "one_wall"}));
    let result = fixture.call_ok("edit_kitchen", json!({"item": "kitchen-2"}));
    assert_eq!(result["changed"], false);
    let mut parts = result["parts"].as_array().unwrap().clone();
    let rest = fixture.call_ok("edit_kitchen", json!({"item": "kitchen-2", "skip_parts": parts.len()}));
    parts.extend(rest["parts"].as_array().into_iter().flatten().cloned());
    let total: f64 = parts.iter().map(|part| parse_cost(&part["cost"])).sum();
    assert_eq!(total, parse_cost(&result["cost"]));
    let run = fixture.get_item("kitchen-2").shape.kitchen.unwrap();
    let indices = (0..run.modules.len()).filter(|index| kitchen::get_built_kind(&run, *index).has_worktop());
    let length: i32 = indices.map(|index| run.modules[index].width).sum();
    assert_eq!(result["figures"][0], format!("{} cm of worktop", (length + 5) / 10));
}

#[test]
fn outline_lists_each_module_and_reads_back_as_the_same_runs() {
    for system in ["metric", "american"] {
        let fixture = create_fixture();
        fixture.call_ok("plan_kitchen", json!({"room": "kitchen", "shape": "l", "island": true, "system": system}));
        let home = fixture.get_home();
        let exported = outline::from_home(&home, &fixture.get_plan());
        for expected in ["kitchen", "kitchen_sink", "hob", "oven", "dishwasher", "fridge", "extractor", "wall_cabinet"]
        {
            assert!(exported.fixtures.iter().any(|fixture| fixture.kind == expected), "{system} {expected}");
        }
        let read = outline::to_home(&serde_json::from_value(json!(exported)).unwrap(), "Again").unwrap();
        assert_eq!(read.items.len(), home.items.len());
        for (id, run) in home.items.iter().filter(|(_, item)| item.kind == Kind::Kitchen) {
            let again = read.items.get(id).unwrap();
            assert_eq!((&again.shape, again.size, again.angle), (&run.shape, run.size, run.angle));
            assert!(again.at.to_vec2().distance(run.at.to_vec2()) <= 2.0);
        }
    }
}

#[test]
fn a_kitchen_in_a_furnished_living_room_leaves_no_warning() {
    for seed in 0..4 {
        let fixture = TestFixture::with_home(build_apartment());
        fixture.call_ok("furnish_home", json!({"adults": 2, "children": 1, "seed": seed}));
        fixture.call_ok("plan_kitchen", json!({"room": "living"}));
        let conflicts = checks::find_room_conflicts(&Layout::new(&fixture.get_home(), &fixture.get_plan()), "living");
        assert!(conflicts.iter().all(|it| it.severity == checks::Severity::Hint), "seed {seed}: {conflicts:?}");
    }
}
