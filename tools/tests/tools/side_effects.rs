//! An edit changes only what it names, and reports the conflicts that it causes.

use alcove_scene::Point;
use serde_json::{Value, json};

use crate::support::TestFixture;

fn list_conflict_details(result: &Value) -> Vec<&str> {
    result["conflicts"].as_array().unwrap().iter().map(|conflict| conflict["detail"].as_str().unwrap()).collect()
}

#[test]
fn rotated_or_widened_sofa_remains_inside_the_room() {
    let cases = [
        ("move_furniture", json!({"item": "sofa-1", "turn": 90}), Point(3800, 1200)),
        ("move_furniture", json!({"item": "sofa-1", "angle": 270}), Point(3800, 1200)),
        ("move_furniture", json!({"item": "sofa-1", "anchor": {"angle": 90}}), Point(3800, 1200)),
        ("resize_furniture", json!({"item": "sofa-1", "width_cm": 300}), Point(3500, 460)),
    ];
    for (tool, input, expected) in cases {
        for call in [TestFixture::call_as_user, TestFixture::call_ok] {
            let fixture = TestFixture::new();
            let sofa = json!({"kind": "sofa", "width_cm": 240, "depth_cm": 92, "x_cm": 380, "y_cm": 46});
            fixture.call_as_user("place_furniture", sofa);
            call(&fixture, tool, input.clone());
            assert_eq!(fixture.get_item("sofa-1").at, expected, "{input}");
        }
    }
}

#[test]
fn edits_that_make_a_room_unreachable_report_the_room() {
    let split = json!({"action": "split_room", "room": "living", "wall": "west", "length_cm": 380});
    let cases = [
        ("edit_walls", split, "The bedroom and the room cannot be reached from the front door"),
        ("remove_opening", json!({"opening": "door-2"}), "The bedroom cannot be reached"),
        ("move_opening", json!({"opening": "door-2", "kind": "window"}), "The bedroom cannot be reached"),
    ];
    for (tool, input, expected) in cases {
        let result = TestFixture::new().call_as_user(tool, input);
        assert!(list_conflict_details(&result).iter().any(|detail| detail.starts_with(expected)), "{result}");
    }
}

#[test]
fn removing_the_stairs_reports_the_upper_rooms() {
    let fixture = TestFixture::new();
    fixture.call_as_user("edit_level", json!({"add": "above", "copy_walls": true}));
    let result = fixture.call_as_user(
        "place_furniture",
        json!({"kind": "stairs", "x_cm": 250, "y_cm": 180, "angle": 90, "level": "ground"}),
    );
    assert!(list_conflict_details(&result).iter().all(|detail| !detail.contains("reached")), "{result}");
    let result = fixture.call_as_user("remove_furniture", json!({"items": ["stairs-1"]}));
    assert!(list_conflict_details(&result)[0].starts_with("The room cannot be reached"), "{result}");
}

#[test]
fn invalid_building_geometry_is_reported_or_rejected() {
    let fixture = TestFixture::new();
    fixture.call_ok("place_furniture", json!({"kind": "picture", "room": "living", "anchor": {"wall": "east"}}));
    let result = fixture.call_as_user("edit_walls", json!({"action": "remove", "room": "living", "wall": "east"}));
    assert_eq!(list_conflict_details(&result), ["The picture is in mid-air, with no wall to hang on."]);

    let result = fixture.call_ok("update_room", json!({"room": "living", "ceiling_cm": 180}));
    assert!(
        list_conflict_details(&result)
            .contains(&"The front door reaches 205 cm, and the ceiling above it is at 180 cm.")
    );
    let result = fixture.call_ok("add_opening", json!({"kind": "door", "room": "living", "wall": "east"}));
    assert_eq!(result["opening"]["top_cm"], 180);

    let kitchen = json!({"kind": "kitchen", "x_cm": 150, "y_cm": 30});
    fixture.call_ok("place_furniture", kitchen.clone());
    fixture.assert_call_fails("blocked", "place_furniture", kitchen.clone());
    assert!(
        list_conflict_details(&fixture.call_as_user("place_furniture", kitchen))[0]
            .contains("overlap the other kitchen units")
    );
}

#[test]
fn resizing_an_opening_preserves_its_corner_offset() {
    for (opening, room, wall) in
        [("window-1", "living", "south"), ("door-2", "living", "east"), ("door-2", "bedroom", "west")]
    {
        let fixture = TestFixture::new();
        fixture.call_ok("move_opening", json!({"opening": opening, "room": room, "from_cm": 80}));
        for (width, wall) in [(125.5, None), (70.0, Some(wall))] {
            let result = fixture
                .call_ok("move_opening", json!({"opening": opening, "room": room, "wall": wall, "width_cm": width}));
            let measured = ["from_cm", "width_cm"].map(|key| result["opening"][key].as_f64().unwrap());
            assert_eq!(measured, [80.0, width], "{opening} from {room}");
        }
        let result = fixture.assert_call_fails(
            "blocked",
            "move_opening",
            json!({"opening": opening, "room": room, "width_cm": 390 + 100 * i32::from(wall == "south")}),
        );
        assert_eq!(result["from_cm"], 10);
    }
}
