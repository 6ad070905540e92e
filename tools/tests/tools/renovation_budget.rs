//! What a renovation takes from the budget, and which switch serves which light.

use alcove_geometry::{kitchen::get_worktop_spec, renovation::electrical::list_switch_links};
use alcove_scene::{
    Item, Kind,
    ModuleKind::{Cooker, Dishwasher, Fridge, Hob, LowFridge, Oven, Washer},
};
use serde_json::{Value, json};

use crate::support::TestFixture;

fn parse_euros(amounts: &Value) -> f64 {
    amounts[0].as_str().map_or(0.0, |amount| amount.trim_end_matches(" EUR").parse().unwrap())
}

fn get_fittings_cost(fixture: &TestFixture) -> f64 {
    parse_euros(&fixture.call_ok("get_works", json!({}))["fittings"])
}

fn get_worktop_cost(fixture: &TestFixture, changes_only: Value) -> f64 {
    let input = json!({"material": "worktop", "changes_only": changes_only});
    parse_euros(&fixture.call_ok("get_quantities", input)["total"])
}

#[test]
fn a_worktop_has_one_price_in_the_parts_list_the_quantities_and_the_estimate() {
    let fixture = TestFixture::new();
    fixture.call_ok("set_baseline", json!({}));
    let run = json!({"kind": "kitchen", "room": "living", "width_cm": 300, "anchor": {"wall": "north"}});
    fixture.call_ok("place_furniture", run);
    let get_parts_cost = |fronts: &str| {
        let edited =
            fixture.call_ok("edit_kitchen", json!({"item": "kitchen-1", "fronts": fronts, "worktop": "steel"}));
        parse_euros(&json!([edited["cost"]]))
    };
    let guide_parts_cost = get_parts_cost("shaker");
    let line = fixture.call_ok("get_quantities", json!({"material": "worktop"}))["lines"][0].take();
    let length_m = line["length_m"].as_f64().unwrap();
    let assert_costs = |parts_cost: f64, price_per_meter: f64| {
        let expected = (length_m * price_per_meter).round();
        assert_eq!([true, false].map(|changes_only| get_worktop_cost(&fixture, json!(changes_only))), [expected; 2]);
        assert_eq!(get_fittings_cost(&fixture) + expected, parts_cost);
    };
    assert_costs(guide_parts_cost, 420.0);
    fixture.call_ok("set_rate", json!({"item": "worktop", "price": 100}));
    assert_costs(get_parts_cost("slab"), 100.0);

    // A kitchen that only moves keeps its worktop.
    fixture.call_as_user("set_baseline", json!({}));
    fixture.call_ok("move_furniture", json!({"item": "kitchen-1", "dx_cm": 20}));
    assert_eq!(get_worktop_cost(&fixture, json!(true)), 0.0);
}

#[test]
fn a_kitchens_total_keeps_a_worktop_that_is_priced_in_another_currency() {
    let fixture = TestFixture::new();
    let run = json!({"kind": "kitchen", "room": "living", "width_cm": 300, "anchor": {"wall": "north"}});
    fixture.call_ok("place_furniture", run);
    let edit_fronts = |fronts: &str| fixture.call_ok("edit_kitchen", json!({"item": "kitchen-1", "fronts": fronts}));
    fixture.call_ok("set_rate", json!({"item": "worktop", "price": 100}));
    let euro_total = parse_euros(&json!([edit_fronts("shaker")["cost"]]));
    let worktop_cost = get_worktop_cost(&fixture, json!(null));
    edit_fronts("slab");

    fixture.call_ok("set_rate", json!({"item": "worktop", "price": 100, "currency": "GBP"}));
    let edited = edit_fronts("shaker");
    let total = edited["figures"].as_array().unwrap().last().unwrap().as_str().unwrap().replace(',', "");
    let expected = [format!("£{worktop_cost}"), format!("€{}", euro_total - worktop_cost)];
    assert!(expected.iter().all(|amount| total.contains(amount)), "{total}, expected {expected:?}");
    assert_eq!(edited["cost"], Value::Null);
}

#[test]
fn the_remaining_budget_allows_for_placed_products_outside_the_cart() {
    let fixture = TestFixture::new();
    fixture.call_ok("place_furniture", json!({"product": "dune-sofa-3", "room": "living"}));
    let cart = fixture.call_ok("set_budget", json!({"amount": 1000}));
    let expected = [json!([]), json!(["790 EUR"]), json!("210 EUR")];
    assert_eq!([&cart["total"], &cart["not_in_cart"], &cart["remaining"]], expected.each_ref());
    fixture.call_ok("update_cart", json!({"room": "all"}));
    let cart = fixture.call_ok("get_cart", json!({}));
    let expected = [json!(["790 EUR"]), Value::Null, json!("210 EUR")];
    assert_eq!([&cart["total"], &cart["not_in_cart"], &cart["remaining"]], expected.each_ref());

    fixture.call_ok("place_furniture", json!({"kind": "kitchen", "room": "bedroom", "anchor": {"wall": "north"}}));
    let note = fixture.call_ok("get_cart", json!({}))["note"].take();
    assert_eq!(note, "A new kitchen counts only if the home was first marked as it stands.");
}

#[test]
fn the_estimate_and_the_cart_say_that_unrated_labor_is_left_out() {
    let fixture = TestFixture::new();
    fixture.call_ok("set_baseline", json!({}));
    fixture.call_ok("set_finishes", json!({"room": "living", "wall_color": "Moss", "floor": "oak boards"}));
    let list_notes = || {
        [("get_works", json!({})), ("get_cart", json!({}))]
            .map(|(tool, input)| fixture.call_ok(tool, input)["note"].take())
    };
    let cart_note = "The renovation leaves out labour that has no rate.";
    assert_eq!(list_notes(), ["Labour is not included: it has no price until you give rates.", cart_note]);
    fixture.call_ok("set_rate", json!({"item": "decorating", "price": 10}));
    assert_eq!(list_notes(), ["Labour for 1 task is not included: it has no rate.", cart_note]);
    fixture.call_ok("set_rate", json!({"item": "lay_floor", "price": 20}));
    assert_eq!(list_notes(), [Value::Null, Value::Null]);
}

#[test]
fn a_new_kitchen_takes_the_planners_price_from_the_budget() {
    let fixture = TestFixture::new();
    fixture.call_ok(
        "place_furniture",
        json!({"kind": "kitchen", "room": "living", "width_cm": 120, "anchor": {"wall": "north"}}),
    );
    fixture.call_ok("set_baseline", json!({}));
    let planned_cost = parse_euros(&json!([fixture.call_as_user("plan_kitchen", json!({"room": "living"}))["cost"]]));
    assert!(planned_cost > 2000.0);
    let worktop_cost = get_worktop_cost(&fixture, json!(null));
    assert!(worktop_cost > 500.0);
    assert_eq!(get_fittings_cost(&fixture) + worktop_cost, planned_cost);
    let cart = fixture.call_ok("set_budget", json!({"amount": 20_000}));
    let other_materials = parse_euros(&fixture.call_ok("get_quantities", json!({}))["total"]) - worktop_cost;
    assert_eq!(parse_euros(&json!([cart["remaining"]])), 20_000.0 - planned_cost - other_materials);

    fixture.call_ok("set_rate", json!({"item": "fittings", "price": 4321}));
    assert_eq!(get_fittings_cost(&fixture), 4321.0);
}

#[test]
fn a_fixture_that_only_moves_is_not_bought_again() {
    let fixture = TestFixture::new();
    let toilet = json!({"kind": "toilet", "room": "bedroom", "anchor": {"wall": "north"}});
    fixture.call_ok("place_furniture", toilet);
    fixture.call_ok("set_baseline", json!({}));
    fixture.call_ok("move_furniture", json!({"item": "toilet-1", "dx_cm": 60}));
    assert_eq!(get_fittings_cost(&fixture), 0.0);
    let note = fixture.call_ok("get_works", json!({}))["note"].take();
    assert!(note.as_str().unwrap().to_lowercase().split_once("not priced: ").unwrap().1.contains("toilet"), "{note}");
    fixture.call_ok("place_furniture", json!({"kind": "toilet", "room": "bedroom", "anchor": {"wall": "east"}}));
    assert_eq!(get_fittings_cost(&fixture), 320.0);
}

#[test]
fn a_similar_kitchen_in_another_pose_is_bought_whole() {
    let fixture = TestFixture::new();
    let run = json!({"kind": "kitchen", "room": "living", "width_cm": 300, "anchor": {"wall": "north"}});
    fixture.call_ok("place_furniture", run);
    fixture.call_ok("set_baseline", json!({}));
    let edited = fixture.call_ok("edit_kitchen", json!({"item": "kitchen-1", "module": 1, "kind": "washer"}));
    let whole_cost = parse_euros(&json!([edited["cost"]]));
    assert!(get_fittings_cost(&fixture) < whole_cost / 2.0, "{edited}");
    for pose in [json!({"dy_cm": 80, "turn": 180}), json!({"anchor": {"wall": "south"}})] {
        let mut input = pose.clone();
        input["item"] = json!("kitchen-1");
        fixture.call_ok("move_furniture", input);
        assert!(get_fittings_cost(&fixture) > whole_cost / 2.0, "{pose}");
    }
}

#[test]
fn the_default_worktop_is_the_one_that_is_drawn() {
    let run = Item::new(Kind::Kitchen, "ground".into());
    assert_eq!(get_worktop_spec(&run).finish, alcove_shapes::resolve_colorway(&run).accent);
}

#[test]
fn furnishing_after_a_baseline_orders_no_paint_or_flooring() {
    let fixture = TestFixture::new();
    fixture.call_ok("set_baseline", json!({}));
    let rooms = fixture.get_home().rooms;
    fixture.call_ok("furnish_home", json!({"seed": 3}));
    let list_finishes = |rooms: &alcove_scene::RecordTable<alcove_scene::Room>| {
        rooms.values().map(|room| (room.floor, room.walls)).collect::<Vec<_>>()
    };
    assert_eq!(list_finishes(&fixture.get_home().rooms), list_finishes(&rooms));
    assert_eq!(fixture.call_ok("get_quantities", json!({"changes_only": true}))["lines"], json!([]));
}

#[test]
fn each_fitted_appliance_gets_a_low_socket_and_the_worktop_its_own() {
    let fixture = TestFixture::new();
    fixture.call_as_user("plan_kitchen", json!({"room": "living", "island": false}));
    fixture.call_ok("plan_electrical", json!({"room": "living"}));
    let home = fixture.get_home();
    let modules = home.items.values().flat_map(|item| &item.shape.kitchen).flat_map(|run| &run.modules);
    let is_appliance = |kind| matches!(kind, Hob | Cooker | Oven | Dishwasher | Washer | Fridge | LowFridge);
    let appliance_count = modules.filter(|module| is_appliance(module.kind)).count();
    let count_sockets = |name: &str| home.items.values().filter(|item| item.name == name).count();
    assert!(appliance_count >= 3 && count_sockets("Worktop socket") >= 1);
    assert_eq!(count_sockets("Appliance socket"), appliance_count);
    fixture.call_ok("plan_electrical", json!({"room": "living"}));
    assert_eq!(fixture.get_home(), home);
}

#[test]
fn each_light_is_linked_to_a_switch_and_a_bathrooms_switch_is_outside() {
    let fixture = TestFixture::new();
    fixture.call_as_user("update_room", json!({"room": "bedroom", "purpose": "bathroom"}));
    let split = json!({"action": "split_room", "room": "living", "wall": "north", "length_cm": 150, "kind": "divider"});
    fixture.call_as_user("edit_walls", split);
    fixture.call_ok("plan_electrical", json!({}));
    let (home, plan) = (fixture.get_home(), fixture.get_plan());
    let get_room = |item: &Item| plan.find_item_room(item).unwrap().id.clone();
    let links = list_switch_links(&home, &plan, &"ground".into());
    assert_eq!(plan.rooms.len(), 3);
    for room in &plan.rooms {
        let [switch, _] = links.iter().find(|[_, light]| get_room(light) == room.id).unwrap();
        assert_eq!((switch.kind, get_room(switch) == room.id), (Kind::Switch, room.id != "bedroom"), "{}", room.id);
    }
}
