//! Warnings, their fixes, the scale, and lengths that nobody has stated.

use alcove_floorplan::readers::{ReadOptions, read_plan};
use alcove_geometry::{
    Layout,
    checks::{Severity, find_conflicts},
};
use alcove_scene::{Home, Kind, LengthSource, OpeningKind, RoomType};
use alcove_tools::AccessScope;
use serde_json::{Value, json};

use crate::support::TestFixture;

/// A flat as traced from a picture: a hall along the top, and three rooms under it. The living room has a recess.
fn build_traced_outline() -> Value {
    let create_room = |name: &str, [left, top, right, bottom]: [i32; 4]| json!({"name": name, "polygon": [[left, top], [right, top], [right, bottom], [left, bottom]]});
    let living_room = [[0, 160], [400, 160], [400, 660], [-90, 660], [-90, 540], [0, 540]];
    json!({
        "unit": "px", "cm_per_px": 1,
        "rooms": [
            create_room("Hall", [0, 0, 970, 150]),
            {"name": "Living room", "polygon": living_room},
            create_room("Bedroom", [410, 160, 760, 660]),
            create_room("Bathroom", [770, 160, 970, 400]),
        ],
        "doors": [
            {"segment": [[150, -10], [240, -10]], "kind": "entrance_door"},
            {"segment": [[150, 155], [240, 155]]},
            {"segment": [[440, 155], [520, 155]]},
            {"segment": [[800, 155], [875, 155]]},
        ],
        "windows": [{"segment": [[100, 670], [300, 670]]}, {"segment": [[500, 670], [650, 670]]}],
        "fixtures": [
            {"type": "toilet", "polygon": [[900, 338], [938, 338], [938, 400], [900, 400]]},
            {"type": "kitchen", "polygon": [[340, 170], [400, 170], [400, 410], [340, 410]]},
            {"type": "shower", "polygon": [[770, 320], [850, 320], [850, 400], [770, 400]]},
            {"type": "sink", "polygon": [[930, 190], [970, 190], [970, 245], [930, 245]]},
        ],
    })
}

fn import_outline(edit_outline: impl FnOnce(&mut Value)) -> TestFixture {
    let mut outline = build_traced_outline();
    edit_outline(&mut outline);
    TestFixture::with_home(
        read_plan(outline.to_string().as_bytes(), &ReadOptions::default()).unwrap().to_home("Flat").unwrap(),
    )
}

fn list_warnings(fixture: &TestFixture) -> Vec<Value> {
    fixture.call_ok("get_import_warnings", json!({}))["warnings"].as_array().unwrap().clone()
}

fn remove_element(outline: &mut Value, list: &str, index: usize) {
    outline[list].as_array_mut().unwrap().remove(index);
}

#[test]
fn a_complete_plan_has_no_warnings() {
    assert_eq!(list_warnings(&import_outline(|_| ())), Vec::<Value>::new());
}

#[test]
fn each_misreading_is_named_and_its_fix_corrects_it() {
    type Case = (fn(&mut Value), &'static str, fn(&Home) -> bool);
    let cases: [Case; 11] = [
        (
            |it| it["doors"][0]["kind"] = json!("door"),
            "No front door",
            |home| home.openings.values().any(|it| it.entrance),
        ),
        (|it| remove_element(it, "doors", 0), "No front door", |home| home.openings.values().any(|it| it.entrance)),
        (|it| remove_element(it, "doors", 2), "The bedroom cannot be reached", |home| home.openings.len() == 6),
        (|it| remove_element(it, "windows", 1), "No window was found in the bedroom", |home| home.openings.len() == 6),
        (
            |it| remove_element(it, "fixtures", 0),
            "in the bathroom",
            |home| home.items.values().any(|it| it.kind == Kind::Toilet),
        ),
        (
            |it| remove_element(it, "fixtures", 1),
            "No kitchen",
            |home| home.items.values().any(|it| it.kind == Kind::Kitchen),
        ),
        (
            |it| it["doors"][2]["segment"][1][0] = json!(485),
            "the hall and the bedroom was read as 45 cm",
            |home| home.openings.values().any(|it| (it.width, it.width_source) == (800, LengthSource::Default)),
        ),
        (
            |it| it["doors"].as_array_mut().unwrap().push(json!({"segment": [[670, 670], [750, 670]]})),
            "The outside door of the bedroom",
            |home| home.openings.values().filter(|it| it.kind == OpeningKind::Window).count() == 3,
        ),
        (
            |it| remove_element(it, "fixtures", 3),
            "No basin was found in the bathroom",
            |home| home.items.values().any(|it| it.kind == Kind::Sink),
        ),
        (
            |it| remove_element(it, "fixtures", 2),
            "No bath or shower was found in the bathroom",
            |home| home.items.values().any(|it| it.kind == Kind::Shower),
        ),
        (
            |it| it["doors"][2]["kind"] = json!("opening"),
            "may be a door",
            |home| home.openings.values().all(|it| it.kind != OpeningKind::Opening),
        ),
    ];
    for (misread, expected_text, is_corrected) in cases {
        let fixture = import_outline(misread);
        let (before, warnings) = (fixture.get_home(), list_warnings(&fixture));
        let [warning] = &warnings[..] else { panic!("{expected_text}: {warnings:?}") };
        assert!(
            warning["text"]
                .as_str()
                .unwrap()
                .replace("the bedroom and the hall", "the hall and the bedroom")
                .contains(expected_text),
            "{warning}"
        );
        assert!(!is_corrected(&before), "{expected_text}");
        fixture.call_ok("resolve_import_warning", json!({"number": warning["number"]}));
        assert!(is_corrected(&fixture.get_home()) && list_warnings(&fixture).is_empty(), "{expected_text}");
        fixture.call_as_user("undo", json!({}));
        assert_eq!(list_warnings(&fixture), warnings);
    }
}

#[test]
fn warnings_keep_their_numbers_until_dismissed_or_corrected_by_hand() {
    let fixture = import_outline(|outline| {
        remove_element(outline, "doors", 2);
        outline["fixtures"] = json!([]);
    });
    let list_numbers =
        |fixture: &TestFixture| json!(list_warnings(fixture).iter().map(|it| &it["number"]).collect::<Vec<_>>());
    assert_eq!(fixture.call_ok("get_scene_summary", json!({}))["import_warnings"], 3);
    fixture.call_ok("add_opening", json!({"kind": "door", "room": "bedroom", "to": "hall"}));
    fixture.call_ok("resolve_import_warning", json!({"number": 3, "dismiss": true}));
    let fixture = fixture.reopen();
    assert_eq!(list_numbers(&fixture), json!([2]));
    fixture.assert_call_fails("invalid", "resolve_import_warning", json!({"number": 1}));
}

#[test]
fn a_typed_size_is_the_distance_between_the_main_walls_or_the_one_that_it_matches() {
    for (width_cm, expected) in [(400, 1.0), (420, 1.05), (490, 1.0), (600, 1.5)] {
        let result = import_outline(|_| ()).call_ok("set_scale", json!({"room": "living", "width_cm": width_cm}));
        assert_eq!(
            (result["factor"].as_f64(), result["note"].is_string()),
            (Some(expected), expected > 1.1),
            "{width_cm}"
        );
    }
}

#[test]
fn the_scale_is_corrected_without_losing_work() {
    let fixture = import_outline(|_| ());
    fixture.call_ok("update_room", json!({"room": "bedroom", "name": "Ours"}));
    fixture.call_ok("place_furniture", json!({"kind": "bed", "room": "Ours", "anchor": {"wall": "east"}}));
    fixture.call_ok("place_furniture", json!({"kind": "sofa", "room": "living", "anchor": {"wall": "west"}}));
    fixture.call_ok("set_baseline", json!({}));
    let (before, mut random) = (fixture.get_home(), fastrand::Rng::with_seed(1));
    let get_area = || fixture.get_plan().rooms.iter().map(|room| room.area).sum::<f64>();
    let area = get_area();
    for factor in (0..6).map(|_| 0.85 + random.f64() * 0.45) {
        fixture.call_as_user("set_scale", json!({"factor": factor}));
        let (home, plan) = (fixture.get_home(), fixture.get_plan());
        assert!((get_area() / area / factor.powi(2) - 1.0).abs() < 0.003, "{factor}");
        assert!(home.iter_ids().eq(before.iter_ids()) && home.rooms.values().any(|room| room.name == "Ours"));
        let baseline = home.to_baseline().unwrap();
        assert_eq!(
            (&baseline.corners, &baseline.openings, &baseline.items),
            (&home.corners, &home.openings, &home.items)
        );
        for (id, item) in home.iter_furniture() {
            assert_eq!(item.size, before.items.get(id).unwrap().size);
            assert!(plan.find_item_room(item).unwrap().find_run_behind(item).is_some(), "{id} at {factor}");
        }
        let conflicts = find_conflicts(&Layout::new(&home, &plan));
        assert!(conflicts.iter().all(|conflict| conflict.severity != Severity::Error), "{factor}: {conflicts:?}");
        fixture.call_as_user("undo", json!({}));
    }
    assert_eq!(fixture.get_home(), before);
}

#[test]
fn corrections_apply_before_the_home_is_created_and_keep_a_printed_name() {
    let fixture = TestFixture::new();
    let mut input = json!({
        "outline": build_traced_outline(),
        "purposes": [{"room": "Bedroom", "purpose": "office"}],
        "corrections": [{"tool": "update_room", "input": {"room": "hall", "name": "Прихожая"}}],
    });
    let result = fixture.call_ok("import_floor_plan", input.clone());
    let home = fixture
        .engine
        .homes()
        .find(&AccessScope::AllHomes, result["home"].as_str().unwrap())
        .unwrap()
        .get_confirmed_home()
        .0;
    let rooms: Vec<_> = home.rooms.values().map(|room| (room.name.as_str(), room.purpose)).collect();
    assert!(
        rooms.contains(&("Bedroom", RoomType::Office)) && rooms.contains(&("Прихожая", RoomType::Hall)),
        "{rooms:?}"
    );
    input["corrections"][0] = json!({"tool": "furnish_home"});
    fixture.assert_call_fails("invalid", "import_floor_plan", input);
}

#[test]
fn no_delivery_verdict_rests_on_an_unmeasured_length() {
    let fixture = import_outline(|_| ());
    let check = |[width_cm, depth_cm, height_cm]: [i32; 3]| {
        let input = json!({"room": "bedroom", "width_cm": width_cm, "depth_cm": depth_cm, "height_cm": height_cm});
        let result = fixture.call_ok("check_delivery", input);
        (result["verdict"].clone(), result["measure"][0].clone())
    };
    assert_eq!(check([50, 50, 50]), (json!("fits"), Value::Null));
    assert_eq!(check([120, 120, 120]), (json!("no_route"), Value::Null));
    let (verdict, length) = check([75, 75, 75]);
    assert_eq!((verdict, &length["name"]), (json!("tight"), &json!("the width of the bedroom door")));
    assert_eq!(check([79, 79, 79]).0, "unknown");
    fixture.call_ok("move_opening", json!({"opening": length["id"], "width_cm": 80}));
    assert_eq!(check([79, 79, 79]), (json!("no_route"), Value::Null));

    let (verdict, length) = check([40, 30, 238]);
    assert_eq!((verdict, &length["name"]), (json!("unknown"), &json!("the height of the bedroom ceiling")));
    fixture.call_ok("edit_level", json!({"height_cm": 260}));
    assert_ne!(check([40, 30, 238]).0, "unknown");
}

#[test]
fn a_misread_door_does_not_stop_a_room_being_furnished() {
    let fixture = import_outline(|outline| outline["doors"][1]["segment"][1][0] = json!(190));
    fixture.call_ok("furnish_home", json!({}));
    assert!(fixture.get_home().items.values().any(|item| item.kind == Kind::Sofa));
}
