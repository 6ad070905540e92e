use alcove_protocol::messages::Actor;
use alcove_scene::Point;
use serde_json::json;

use crate::support::TestFixture;

#[test]
fn wall_anchor_places_a_sofa_flush_against_the_wall() {
    let fixture = TestFixture::new();
    let anchor = json!({"wall": "North", "facing": "WINDOW-1"});
    let result = fixture
        .call_ok("place_furniture", json!({"kind": "sofa", "depth_cm": 90, "room_id": "living", "anchor": anchor}));
    let sofa = fixture.get_item("sofa-1");
    assert_eq!((sofa.at, sofa.angle), (Point(2500, 450), 0.0));
    assert_eq!((&result["item"]["wall"], &result["item"]["facing"]), (&json!("north"), &json!("south")));

    fixture.call_ok("move_furniture", json!({"item": "the sofa", "anchor": {"wall": "east"}}));
    assert_eq!((fixture.get_item("sofa-1").at.0, fixture.get_item("sofa-1").angle), (4550, 90.0));
}

#[test]
fn overlap_blocks_an_agent_and_is_a_conflict_for_a_person() {
    let fixture = TestFixture::new();
    let chest = json!({"kind": "chest", "x_cm": 250, "y_cm": 200});
    fixture.call_ok("place_furniture", chest.clone());
    let error = fixture.assert_call_fails("blocked", "place_furniture", chest.clone());
    assert_eq!(error["free_spans"][0]["length_cm"], 500);
    fixture.assert_call_fails("blocked", "move_furniture", json!({"item": "chest-1", "x_cm": 250, "y_cm": 10}));
    fixture.assert_call_fails("blocked", "resize_furniture", json!({"item": "chest-1", "width_cm": 600}));
    fixture.assert_call_fails(
        "blocked",
        "place_furniture",
        json!({"kind": "sofa", "width_cm": 520, "room": "living", "anchor": {"wall": "north"}}),
    );

    let dropped = fixture.call_as_user("place_furniture", chest);
    assert_eq!(dropped["conflicts"][0]["kind"], "overlap");
    assert_eq!(fixture.get_home().items.len(), 2);
}

#[test]
fn blocked_error_lists_calls_that_move_small_obstacles() {
    let wardrobe = json!({"kind": "wardrobe", "width_cm": 240, "room": "bedroom", "anchor": {"wall": "north"}});
    let cases = [
        ("place_furniture", wardrobe, json!({"kind": "plant", "x_cm": 680, "y_cm": 30}), "the plant"),
        (
            "place_furniture",
            json!({"kind": "wardrobe", "x_cm": 680, "y_cm": 30}),
            json!({"kind": "picture", "room": "bedroom", "anchor": {"wall": "north"}}),
            "the picture",
        ),
        (
            "move_furniture",
            json!({"item": "sofa-1", "x_cm": 250, "y_cm": 200}),
            json!({"kind": "side_table", "x_cm": 250, "y_cm": 190}),
            "the side table",
        ),
        (
            "resize_furniture",
            json!({"item": "sofa-1", "width_cm": 300}),
            json!({"kind": "floor_lamp", "anchor": {"next_to": "sofa-1"}}),
            "the floor lamp",
        ),
    ];
    for (tool, input, blocker, name) in cases {
        let fixture = TestFixture::new();
        fixture.call_ok("place_furniture", json!({"kind": "sofa", "room": "living", "anchor": {"wall": "north"}}));
        let blocker = fixture.call_ok("place_furniture", blocker)["item"]["id"].clone();
        let error = fixture.assert_call_fails("blocked", tool, input.clone());
        assert!(error["suggestion"].as_str().unwrap().starts_with(&format!("Move {name} aside")), "{error}");
        fixture.call_ok("batch", json!({"calls": error["make_room"]}));
        fixture.call_ok(tool, input.clone());
        let counts = &fixture.call_ok("get_conflicts", json!({}))["counts"];
        assert_eq!((&counts["errors"], &counts["warnings"]), (&json!(0), &json!(0)), "{name}");

        (0..2).for_each(|_| drop(fixture.call_ok("undo", json!({}))));
        fixture.call_ok("update_item", json!({"item": blocker, "locked": true}));
        assert!(fixture.assert_call_fails("blocked", tool, input)["make_room"].is_null(), "{name} is locked");
    }
}

#[test]
fn blocked_error_suggests_only_a_valid_wall_and_size() {
    let fixture = TestFixture::new();
    let place = |kind, size: [i32; 3], anchor| json!({"kind": kind, "width_cm": size[0], "depth_cm": size[1], "height_cm": size[2], "room": "living", "anchor": anchor});
    let advice = |tool, input| fixture.assert_call_fails("blocked", tool, input)["suggestion"].clone();
    assert_eq!(advice("place_furniture", place("shelf", [80, 30, 270], json!({}))), "Make it at most 250 cm high.");
    assert_eq!(advice("place_furniture", place("rug", [450, 430, 1], json!({}))), "Make it at most 400 cm deep.");
    assert_eq!(
        advice("place_furniture", place("sofa", [420, 90, 80], json!({"wall": "east"}))),
        r#"Put it against the north wall, with the anchor {"wall":"north"}. Or make it at most 300 cm wide."#
    );
    fixture.call_ok("place_furniture", place("sofa", [300, 90, 80], json!({"wall": "east"})));
    // The room is 500 cm across, but the front door swings into the last 50.
    assert_eq!(advice("resize_furniture", json!({"item": "sofa-1", "depth_cm": 520})), "Make it at most 450 cm deep.");
}

#[test]
fn hosted_item_moves_with_its_host_and_is_lowered_on_removal() {
    let fixture = TestFixture::new();
    fixture.call_ok("place_furniture", json!({"kind": "side_table", "x_cm": 200, "y_cm": 200, "height_cm": 50}));
    fixture.call_ok("place_furniture", json!({"kind": "table_lamp", "anchor": {"on": "side table"}}));
    let before = fixture.get_item("table-lamp-1");
    fixture.call_ok("move_furniture", json!({"item": "side-table-1", "dx_cm": 40}));
    fixture.call_ok("resize_furniture", json!({"item": "side-table-1", "height_cm": 60}));
    let lamp = fixture.get_item("table-lamp-1");
    assert_eq!((before.bottom, lamp.bottom, lamp.at.0 - before.at.0), (500, 600, 400));

    fixture.call_ok("remove_furniture", json!({"item": "side-table-1"}));
    assert_eq!((fixture.get_item("table-lamp-1").bottom, fixture.get_item("table-lamp-1").host), (0, None));
}

#[test]
fn resize_keeps_the_back_on_the_wall_and_parses_lengths() {
    let fixture = TestFixture::new();
    fixture.call_ok("place_furniture", json!({"kind": "sofa", "room": "living", "anchor": {"wall": "north"}}));
    fixture.call_ok("resize_furniture", json!({"item": "sofa-1", "depth_cm": "103", "width_cm": "2,4 m"}));
    let sofa = fixture.get_item("sofa-1");
    assert_eq!((sofa.size.width, sofa.size.depth, sofa.at.1), (2400, 1030, 515));
}

#[test]
fn invalid_input_reports_its_cause_and_leaves_the_home_unchanged() {
    let fixture = TestFixture::new();
    fixture.call_ok("place_furniture", json!({"kind": "sofa", "room": "living"}));
    for width in [json!(-5), json!(0), json!(1e9), json!("NaN"), json!("wide"), json!([1]), json!(true)] {
        let result =
            fixture.assert_call_fails("invalid", "resize_furniture", json!({"item": "sofa-1", "width_cm": width}));
        assert!(result["detail"].as_str().unwrap().contains("width"), "{result}");
    }
    let typo = fixture.assert_call_fails("not_found", "move_furniture", json!({"item": "sofa-7", "dx_cm": 1}));
    assert_eq!(typo["alternatives"], json!(["sofa-1"]));
    let unknown = fixture.assert_call_fails("invalid", "resize_furniture", json!({"item": "sofa-1", "width": 100}));
    assert!(unknown["suggestion"].as_str().unwrap().contains("width_cm"));
    fixture.assert_call_fails("not_found", "place_furniture", json!({"kind": "bed", "room": "attic"}));
    fixture.assert_call_fails("invalid", "move_furniture", json!({"item": "sofa-1"}));
    fixture.assert_call_fails("invalid", "move_furniture", json!("sofa-1"));
    fixture.assert_call_fails("invalid", "move_furniture", json!({"item": "selected", "dx_cm": 5}));
    fixture.assert_call_fails("not_found", "move_sofa", json!({}));
}

#[test]
fn locked_item_cannot_be_moved() {
    let fixture = TestFixture::new();
    fixture.call_ok("place_furniture", json!({"kind": "desk", "room": "bedroom"}));
    fixture.call_ok("update_item", json!({"item": "desk", "locked": true}));
    fixture.assert_call_fails("blocked", "move_furniture", json!({"item": "desk-1", "turn": 180}));
    fixture.assert_call_fails("needs_confirmation", "remove_furniture", json!({"items": ["desk-1"]}));
}

#[test]
fn retry_with_the_same_call_id_is_idempotent() {
    let fixture = TestFixture::new();
    let chair = json!({"kind": "chair", "room": "living", "call_id": "a"});
    let first = fixture.call_ok("place_furniture", chair.clone());
    let fixture = fixture.reopen();
    assert_eq!(fixture.call_ok("place_furniture", chair), first);
    assert_eq!(fixture.get_home().items.len(), 1);
    fixture.assert_call_fails("invalid", "remove_furniture", json!({"items": ["chair-1"], "call_id": "a"}));
}

#[test]
fn canceled_call_does_not_modify_the_home() {
    let fixture = TestFixture::new();
    let call =
        fixture.build_call(Actor::Agent("Ada".into()), "place_furniture", json!({"kind": "chair", "room": "living"}));
    call.cancellation.cancel();
    assert_eq!(fixture.engine.call(&call)["error"], "cancelled");
    assert!(fixture.get_home().items.is_empty());
}

#[test]
fn batch_is_atomic() {
    let fixture = TestFixture::new();
    let place = json!({"tool": "place_furniture", "input": {"kind": "chest", "x_cm": 250, "y_cm": 200}});
    assert_eq!(fixture.assert_call_fails("blocked", "batch", json!({"calls": [place, place]}))["step"], 2);
    let shift = json!({"tool": "move_furniture", "input": {"item": "chest", "dx_cm": 10}});
    fixture.call_ok("batch", json!({"calls": [place, shift]}));
    assert_eq!(fixture.get_item("chest-1").at, Point(2600, 2000));
    fixture.call_ok("undo", json!({}));
    assert!(fixture.get_home().items.is_empty());
}

#[test]
fn measure_returns_face_to_face_distances() {
    let fixture = TestFixture::new();
    fixture
        .call_ok("place_furniture", json!({"kind": "chest", "width_cm": 100, "depth_cm": 40, "x_cm": 250, "y_cm": 20}));
    assert_eq!(fixture.call_ok("measure", json!({"from": "chest", "to": "the south wall"}))["distance_cm"], 360);
    assert_eq!(
        fixture.call_ok("measure", json!({"from": "north", "room": "living"}))["free_cm"],
        json!([[0, 200], [300, 500]])
    );
    let room = fixture.call_ok("get_room_details", json!({"room": "Bedroom"}));
    assert_eq!((&room["room"]["area_m2"], &room["room"]["size_cm"]), (&json!(13.6), &json!([340, 400])));
    assert_eq!(fixture.get_plan().get_room("living").unwrap().area, 20e6);
}
