//! The tools that change the building.

use std::io::Cursor;

use alcove_geometry::{Plan, walls};
use alcove_scene::{Home, Kind, RoomType, WallKind};
use base64::{Engine, prelude::BASE64_STANDARD};
use glam::dvec2;
use serde_json::{Value, json};

use crate::support::{TestFixture, build_rectangle};

fn get_room_area(fixture: &TestFixture, room: &str) -> f64 {
    (fixture.get_plan().get_room(room).unwrap().area / 1e4).round() / 100.0
}

fn build_point(x: f64, y: f64) -> Value {
    json!({"x_cm": x, "y_cm": y})
}

#[test]
fn adjacent_room_shares_a_wall_and_a_door() {
    let fixture = TestFixture::with_home(Home::new("Empty"));
    fixture.call_ok("create_room", json!({"name": "Hall", "width_cm": 150, "depth_cm": 500}));
    let created = fixture.call_ok("create_room", json!({"name": "Bedroom", "width_cm": "3.2 m", "depth_cm": 400, "next_to": "hall", "side": "east", "door": "door"}));
    assert_eq!((&created["opening"]["to"], &created["opening"]["opens_into"]), (&json!("hall"), &json!("bedroom")));
    assert_eq!(fixture.get_plan().get_room("bedroom").unwrap().outer, build_rectangle(1620.0, 0.0, 3200.0, 4000.0));
    assert_eq!(fixture.get_home().rooms.get("bedroom").unwrap().purpose, RoomType::Bedroom);

    fixture.call_ok("create_room", json!({"purpose": "storage", "width_cm": 120, "depth_cm": 150, "next_to": "hall", "side": "east", "door": "door"}));
    assert_eq!(
        (get_room_area(&fixture, "storeroom"), get_room_area(&fixture, "bedroom"), get_room_area(&fixture, "hall")),
        (1.8, 12.8, 7.5)
    );
    fixture.call_ok(
        "create_room",
        json!({"purpose": "balcony", "width_cm": 300, "depth_cm": 150, "next_to": "bedroom", "side": "north"}),
    );
    assert_eq!(fixture.get_home().walls.values().filter(|wall| wall.kind == WallKind::Railing).count(), 3);
    fixture.assert_call_fails(
        "blocked",
        "create_room",
        json!({"width_cm": 200, "depth_cm": 200, "next_to": "bedroom", "side": "west"}),
    );
}

#[test]
fn typed_sizes_are_exact_in_any_unit_and_from_any_corner() {
    let fixture = TestFixture::with_home(Home::new("Empty"));
    fixture.call_ok(
        "create_room",
        json!({"name": "Den", "width_cm": "17 ft", "depth_cm": "18'", "at": build_point(13.7, 4.1)}),
    );
    assert!((get_room_area(&fixture, "den") - 28.43).abs() < 0.011);
    fixture
        .call_ok("edit_walls", json!({"action": "set_length", "room": "den", "wall": "north", "length_cm": "510 cm"}));
    assert_eq!(fixture.get_plan().rooms[0].runs[0].get_length().round(), 5100.0);
    fixture.call_ok("update_room", json!({"room": "den", "depth_cm": "12' 6 1/2\""}));
    assert!((fixture.get_plan().rooms[0].runs[1].get_length() - 3822.7).abs() <= 0.5);
}

#[test]
fn notched_and_slanted_rooms_persist_across_a_restart() {
    let fixture = TestFixture::with_home(Home::new("Empty"));
    let notch = json!({"corner": "top right", "width_cm": 200, "depth_cm": 100});
    fixture.call_ok(
        "create_room",
        json!({"name": "Ell", "width_cm": 500, "depth_cm": 400, "notch": notch, "at": build_point(0.0, 1000.0)}),
    );
    assert_eq!(
        (get_room_area(&fixture, "ell"), fixture.get_plan().rooms[0].contains(dvec2(4500.0, 10500.0))),
        (18.0, false)
    );
    fixture
        .call_ok("edit_walls", json!({"action": "add", "points": [build_point(0.0, 0.0), build_point(400.0, 30.0)]}));
    let plan = fixture.reopen().get_plan();
    let along = plan.walls.iter().map(|wall| wall.line[1] - wall.line[0]).find(|along| along.y == 300.0).unwrap();
    assert_eq!(((along.to_angle().to_degrees() * 100.0).round(), (along.length() * 10.0).round()), (429.0, 40112.0));
}

#[test]
fn door_across_a_partition_or_corner_is_rejected() {
    let mut home = Home::new("Two rooms");
    walls::add_room(&mut home, "ground", "Hall", RoomType::Hall, &build_rectangle(0.0, 0.0, 5000.0, 2000.0)).unwrap();
    let partition = walls::WallSpec { kind: WallKind::Solid, thickness: 100 };
    walls::add_walls(&mut home, &"ground".into(), &[dvec2(2000.0, -120.0), dvec2(2000.0, -2000.0)], partition).unwrap();
    let fixture = TestFixture::with_home(home);
    let door = |middle: f64| json!({"kind": "door", "room": "hall", "wall": "north", "at": build_point(middle, 0.0)});
    assert_eq!(fixture.assert_call_fails("blocked", "add_opening", door(210.0))["at"]["x_cm"], 245);
    assert_eq!(fixture.assert_call_fails("blocked", "add_opening", door(20.0))["at"]["x_cm"], 40);
    let wide = fixture.assert_call_fails(
        "invalid",
        "add_opening",
        json!({"kind": "window", "room": "hall", "wall": "east", "width_cm": 250}),
    );
    assert_eq!(wide["suggestion"], "The widest that fits is 200 cm.");
}

#[test]
fn door_move_flip_and_undo_update_the_wall_opening() {
    let fixture = TestFixture::new();
    let before = fixture.get_home();
    fixture.call_ok(
        "add_opening",
        json!({"kind": "door", "room": "bedroom", "wall": "north", "from_cm": 30, "hinge": "right"}),
    );
    let leaf = |fixture: &TestFixture| fixture.get_plan().get_opening("door-3").unwrap().leaves[0];
    assert_eq!((leaf(&fixture).hinge, leaf(&fixture).open), (dvec2(6220.0, 0.0), dvec2(6220.0, 800.0)));
    fixture
        .call_ok("move_opening", json!({"opening": "door-3", "by_cm": 100, "hinge": "flip", "opens_into": "outside"}));
    assert_eq!((leaf(&fixture).hinge, leaf(&fixture).open), (dvec2(6420.0, -120.0), dvec2(6420.0, -920.0)));
    fixture.call_ok("move_opening", json!({"opening": "door-3", "wall": "east", "kind": "window", "sill_cm": 110}));
    let window = fixture.get_plan().get_opening("door-3").unwrap().clone();
    assert_eq!((window.get_center(), window.sill), (dvec2(8580.0, 2000.0), 1100));
    fixture.call_ok("remove_opening", json!({"opening": "door-3"}));
    assert_eq!(fixture.get_home(), before);
}

#[test]
fn wall_move_split_and_merge_undo_to_the_initial_document() {
    let fixture = TestFixture::new();
    let first = fixture.get_home();
    fixture.call_as_user("edit_walls", json!({"action": "move", "room": "living", "wall": "east", "by_cm": 50}));
    assert_eq!((get_room_area(&fixture, "living"), get_room_area(&fixture, "bedroom")), (22.0, 11.6));
    fixture.call_as_user(
        "edit_walls",
        json!({"action": "split_room", "room": "living", "wall": "north", "length_cm": 150, "kind": "divider"}),
    );
    assert_eq!((get_room_area(&fixture, "living"), get_room_area(&fixture, "room")), (13.75, 8.25));
    fixture
        .call_as_user("edit_walls", json!({"action": "change", "room": "bedroom", "wall": "west", "thickness_cm": 30}));
    assert_eq!(get_room_area(&fixture, "bedroom"), 11.6);
    fixture.call_as_user("edit_walls", json!({"action": "merge_rooms", "room": "room", "with": "living"}));
    fixture.call_as_user("update_room", json!({"room": "bedroom", "remove": true}));
    assert_eq!(fixture.get_home().rooms.iter_ids().collect::<Vec<_>>(), [&alcove_scene::Id::from("living")]);
    (0..5).for_each(|_| drop(fixture.call_as_user("undo", json!({}))));
    assert_eq!(fixture.get_home(), first);
}

#[test]
fn invalid_shapes_are_rejected_with_a_valid_alternative() {
    let fixture = TestFixture::new();
    fixture.assert_call_fails(
        "invalid",
        "edit_walls",
        json!({"action": "add", "points": [build_point(1.0, 1.0), build_point(1.0, 1.0)]}),
    );
    let bow =
        [build_point(0.0, 900.0), build_point(300.0, 1200.0), build_point(300.0, 900.0), build_point(0.0, 1200.0)];
    assert_eq!(
        fixture.assert_call_fails("invalid", "create_room", json!({"corners": bow}))["detail"],
        "That room crosses itself."
    );
    fixture.assert_call_fails("invalid", "create_room", json!({"width_cm": -300, "depth_cm": 300}));
    fixture.assert_call_fails(
        "invalid",
        "create_room",
        json!({"width_cm": 300, "depth_cm": 300, "at": build_point(1e30, 0.0)}),
    );
    let far = fixture.assert_call_fails(
        "invalid",
        "edit_walls",
        json!({"action": "move", "room": "living", "wall": "east", "by_cm": 900}),
    );
    assert_eq!(far["suggestion"], "It can move 220 cm that way.");
}

#[test]
fn sloped_ceiling_blocks_a_wardrobe_at_the_low_wall() {
    let fixture = TestFixture::new();
    let slope = json!([{"wall": "north", "knee_cm": 100, "run_cm": 150}]);
    assert_eq!(fixture.call_ok("update_room", json!({"room": "bedroom", "slopes": slope}))["room"]["lowest_cm"], 100);
    fixture.assert_call_fails("blocked", "place_furniture", json!({"kind": "wardrobe", "x_cm": 680, "y_cm": 30}));
}

#[test]
fn new_level_copies_the_exterior_walls_and_updates_the_stair_height() {
    let fixture = TestFixture::new();
    fixture.call_ok("place_furniture", json!({"kind": "stairs", "height_cm": 240, "x_cm": 440, "y_cm": 160}));
    fixture.call_ok("edit_level", json!({"add": "above", "copy_walls": true}));
    let plan = fixture.get_plan();
    assert_eq!(
        plan.rooms.iter().filter(|room| room.level == "upstairs").map(|room| room.area).collect::<Vec<_>>(),
        [8520.0 * 4000.0]
    );
    assert_eq!(fixture.get_item("stairs-1").size.height, 2750);
    fixture.call_as_user("edit_level", json!({"level": "upstairs", "remove": true}));
    assert_eq!((fixture.get_plan().rooms.len(), fixture.get_home().levels.len()), (2, 1));
}

#[test]
fn template_replaces_and_furnishes_the_home() {
    let fixture = TestFixture::new();
    let first = fixture.get_home();
    fixture.call_as_user("apply_template", json!({"template": "Two bedroom"}));
    let home = fixture.get_home();
    assert!(home.walls.iter_ids().all(|id| !first.walls.contains(id)));
    assert_eq!(Plan::from_home(&home).rooms.len(), 7);
    assert_eq!(home.items.values().filter(|item| item.kind == Kind::Bed).count(), 2);
    fixture.call_as_user("undo", json!({}));
    assert_eq!(fixture.get_home(), first);
    fixture.assert_call_fails("not_found", "apply_template", json!({"template": "castle"}));
}

#[test]
fn underlay_is_scaled_by_one_length_and_stored() {
    let mut png = Cursor::new(Vec::new());
    image::RgbImage::new(400, 200).write_to(&mut png, image::ImageFormat::Png).unwrap();
    let fixture = TestFixture::new();
    fixture.call_ok("set_underlay", json!({"picture": BASE64_STANDARD.encode(png.get_ref())}));
    fixture.call_ok(
        "set_underlay",
        json!({"points": [build_point(100.0, 100.0), build_point(500.0, 100.0)], "length_cm": 200}),
    );
    fixture.assert_call_fails("invalid", "set_underlay", json!({"picture": BASE64_STANDARD.encode("<svg/>")}));
    let fixture = fixture.reopen();
    let underlay = fixture.get_home().levels.get("ground").unwrap().underlay.clone().unwrap();
    assert_eq!((underlay.origin.0, underlay.width, underlay.depth), (500, 6000, 3000));
    assert_eq!(fixture.engine.store().get_file(&underlay.file).unwrap().unwrap().bytes, png.into_inner());
}

#[test]
fn slope_starting_above_the_ceiling_is_rejected() {
    let slopes = json!([{"wall": "north", "knee_cm": 400, "run_cm": 150}]);
    let error =
        TestFixture::new().assert_call_fails("invalid", "update_room", json!({"room": "living", "slopes": slopes}));
    assert_eq!(error["suggestion"], "Give a height below 250 cm.");
}
