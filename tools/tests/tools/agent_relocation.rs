//! An agent's moves that involve more than one item.

use alcove_scene::Item;
use glam::DVec2;
use serde_json::{Value, json};

use crate::support::TestFixture;

fn place_items(fixture: &TestFixture, inputs: impl IntoIterator<Item = Value>) {
    inputs.into_iter().for_each(|input| _ = fixture.call_ok("place_furniture", input));
}

fn create_dining_fixture() -> TestFixture {
    let fixture = TestFixture::new();
    place_items(&fixture, [json!({"kind": "dining_table", "x_cm": 200, "y_cm": 150})]);
    place_items(&fixture, [(); 4].map(|()| json!({"kind": "chair", "anchor": {"next_to": "dining table"}})));
    fixture
}

fn create_bedroom_fixture() -> TestFixture {
    let fixture = TestFixture::new();
    let bed = json!({"kind": "bed", "width_cm": 140, "room": "living", "anchor": {"wall": "north"}});
    let tables =
        ["left", "right"].map(|side| json!({"kind": "bedside_table", "anchor": {"next_to": "bed", "side": side}}));
    place_items(&fixture, [bed].into_iter().chain(tables));
    place_items(&fixture, [json!({"kind": "table_lamp", "anchor": {"on": "bedside-table-1"}})]);
    fixture
}

/// The center of the item `id` in the frame of the item `leader_id`, in whole centimeters.
fn get_relative_position(fixture: &TestFixture, leader_id: &str, id: &str) -> DVec2 {
    (fixture.get_item(leader_id).to_local(fixture.get_item(id).at.to_vec2()) / 10.0).round()
}

fn assert_no_errors(fixture: &TestFixture) {
    let conflicts = fixture.call_ok("get_conflicts", json!({}));
    assert_eq!(conflicts["counts"]["errors"], 0, "{conflicts}");
}

#[test]
fn chairs_follow_their_table_in_one_undo_step() {
    let fixture = create_dining_fixture();
    let list_offsets =
        || [1, 2, 3, 4].map(|index| get_relative_position(&fixture, "dining-table-1", &format!("chair-{index}")));
    let (original, expected) = (fixture.get_home().items, list_offsets());
    for mut input in
        [json!({"anchor": {"centered": true}}), json!({"turn": 90}), json!({"dx_cm": 70}), json!({"room": "bedroom"})]
    {
        input["item"] = "dining table".into();
        fixture.call_ok("move_furniture", input.clone());
        assert!(list_offsets() == expected && fixture.get_home().items != original, "{input}");
        assert_no_errors(&fixture);
        fixture.call_ok("undo", json!({}));
        assert_eq!(fixture.get_home().items, original);
    }
    fixture.call_ok("move_furniture", json!({"item": "dining table", "anchor": {"wall": "north"}}));
    assert!(list_offsets().iter().all(|offset| offset.length() < 130.0), "{:?}", list_offsets());
    assert_no_errors(&fixture);
}

#[test]
fn chairs_stay_if_locked_or_if_the_table_moves_alone() {
    let fixture = create_dining_fixture();
    let original = fixture.get_item("chair-1").at;
    fixture.call_ok("move_furniture", json!({"item": "dining table", "dx_cm": 2, "alone": true}));
    fixture.call_ok("move_furniture", json!({"item": "dining table", "x_cm": 199}));
    fixture.call_as_user("move_furniture", json!({"item": "dining table", "dx_cm": 2}));
    fixture.call_ok("update_item", json!({"item": "chair-1", "locked": true}));
    fixture.call_ok("move_furniture", json!({"item": "dining table", "dx_cm": 2}));
    assert_eq!(fixture.get_item("chair-1").at, original);
}

#[test]
fn bedside_tables_and_their_lamps_follow_a_moved_or_widened_bed() {
    let fixture = create_bedroom_fixture();
    let get_offset = |id| get_relative_position(&fixture, "bed-1", id);
    let original = ["bedside-table-1", "table-lamp-1"].map(get_offset);
    fixture.call_ok("resize_furniture", json!({"item": "bed", "width_cm": 180}));
    let expected = original.map(|offset| offset + DVec2::X * 20.0 * offset.x.signum());
    assert_eq!(["bedside-table-1", "table-lamp-1"].map(get_offset), expected);
    fixture.call_ok("move_furniture", json!({"item": "bed", "room": "bedroom", "anchor": {"wall": "east"}}));
    assert_eq!(["bedside-table-1", "table-lamp-1"].map(get_offset), expected);
    assert_no_errors(&fixture);
}

#[test]
fn bedside_tables_make_way_for_a_wider_product() {
    let fixture = create_bedroom_fixture();
    let original = get_relative_position(&fixture, "bed-1", "bedside-table-1");
    fixture.call_ok("swap_products", json!({"swaps": [{"items": ["bed"], "product": "vale-bed-180"}]}));
    assert_eq!(get_relative_position(&fixture, "bed-1", "bedside-table-1").x.abs(), original.x.abs() + 25.0);
    assert_no_errors(&fixture);
}

#[test]
fn swap_exchanges_walls_and_rooms() {
    let fixture = TestFixture::new();
    let sofa = json!({"kind": "sofa", "room": "living", "anchor": {"wall": "north"}});
    place_items(&fixture, [sofa, json!({"kind": "desk", "room": "bedroom", "anchor": {"wall": "east"}})]);
    place_items(&fixture, [json!({"kind": "chair", "anchor": {"next_to": "desk"}})]);
    let chair_offset = get_relative_position(&fixture, "desk-1", "chair-1");
    fixture.call_ok("move_furniture", json!({"item": "sofa", "swap_with": "desk"}));
    for (kind, expected) in [("sofa", ["bedroom", "east"]), ("desk", ["living", "north"])] {
        let item = &fixture.call_ok("find_objects", json!({"kind": kind}))["items"][0];
        assert_eq!([&item["room"], &item["wall"]], expected);
    }
    assert_eq!(get_relative_position(&fixture, "desk-1", "chair-1"), chair_offset);
    assert_no_errors(&fixture);
    fixture.assert_call_fails("invalid", "move_furniture", json!({"item": "sofa", "swap_with": "sofa"}));
    fixture.call_ok("update_item", json!({"item": "desk", "locked": true}));
    fixture.assert_call_fails("blocked", "move_furniture", json!({"item": "sofa", "swap_with": "desk"}));
}

#[test]
fn rearrange_gives_an_item_an_occupied_wall_and_keeps_the_other_items() {
    let fixture = TestFixture::new();
    let on_wall = |kind, wall| json!({"kind": kind, "width_cm": 220, "room": "living", "anchor": {"wall": wall}});
    place_items(&fixture, [on_wall("sofa", "north"), on_wall("sideboard", "east")]);
    let mut input = json!({"item": "sofa", "anchor": {"wall": "east"}});
    let error = fixture.assert_call_fails("blocked", "move_furniture", input.clone());
    assert!(error["suggestion"].as_str().unwrap().contains("`rearrange`"), "{error}");
    input["rearrange"] = true.into();
    assert_eq!(fixture.call_ok("move_furniture", input)["item"]["wall"], "east");
    let items: Vec<Item> = fixture.get_home().items.values().cloned().collect();
    assert!(items.len() == 2 && items.iter().all(|item| !item.locked), "{items:?}");
    assert_no_errors(&fixture);
}

#[test]
fn tv_and_shelf_hang_on_a_wall() {
    let fixture = create_bedroom_fixture();
    let shelf = json!({"kind": "shelf", "anchor": {"on": "bed"}});
    place_items(&fixture, [shelf, json!({"kind": "tv_bench", "room": "bedroom", "anchor": {"wall": "north"}})]);
    let (shelf, bed) = (fixture.get_item("shelf-1"), fixture.get_item("bed-1"));
    assert!(shelf.bottom > bed.get_top() && shelf.size.height < 500 && shelf.at.0 == bed.at.0, "{shelf:?}");

    place_items(&fixture, [json!({"kind": "tv", "anchor": {"on": "tv bench"}})]);
    for (input, expected) in [
        (json!({"item": "tv-1", "anchor": {"wall": "east"}}), 900),
        (json!({"item": "tv-1", "anchor": {"on": "tv bench"}, "bottom_cm": 110}), 1100),
    ] {
        fixture.call_ok("move_furniture", input);
        assert_eq!((fixture.get_item("tv-1").bottom, fixture.get_item("tv-1").host), (expected, None));
    }
    assert_no_errors(&fixture);
}

#[test]
fn rug_and_coffee_table_follow_a_sofa_to_another_wall_but_not_through_a_shift() {
    let fixture = TestFixture::new();
    let sofa = json!({"kind": "sofa", "room": "living", "anchor": {"wall": "north"}});
    let table = json!({"kind": "coffee_table", "anchor": {"next_to": "sofa"}});
    place_items(&fixture, [sofa, table, json!({"kind": "rug", "anchor": {"under": "sofa"}})]);
    let list_offsets = || ["coffee-table-1", "rug-1"].map(|id| get_relative_position(&fixture, "sofa-1", id));
    let original = list_offsets();
    fixture.call_ok("move_furniture", json!({"item": "sofa", "anchor": {"wall": "east"}}));
    assert_eq!(list_offsets(), original);
    fixture.call_ok("move_furniture", json!({"item": "sofa", "dx_cm": -10}));
    assert_eq!(list_offsets(), original.map(|offset| offset - DVec2::Y * 10.0));
}

#[test]
fn free_spot_causes_no_warning_while_such_a_spot_exists() {
    let fixture = TestFixture::new();
    place_items(&fixture, [json!({"kind": "bed", "room": "bedroom", "anchor": {"wall": "east"}})]);
    for kind in ["wardrobe", "shelf", "chest"] {
        let result = fixture.call_ok("place_furniture", json!({"kind": kind, "width_cm": 80, "room": "bedroom"}));
        assert_eq!(result["conflicts"], json!([]), "{kind}");
    }
}
