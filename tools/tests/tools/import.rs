use alcove_protocol::messages::Actor;
use alcove_scene::RoomType;
use alcove_tools::{AccessScope, CancellationToken, UploadedPlan};
use base64::prelude::*;
use serde_json::{Value, json};

use crate::support::TestFixture;

fn build_outline(unit: &str) -> Value {
    json!({
        "unit": unit,
        "rooms": [
            {"name": "Living room", "polygon": [[0, 0], [500, 0], [500, 400], [0, 400]]},
            {"name": "Bedroom", "polygon": [[510, 0], [860, 0], [860, 400], [510, 400]]},
        ],
        "doors": [{"segment": [[505, 30], [505, 110]]}, {"segment": [[50, 410], [140, 410]], "kind": "entrance_door"}],
    })
}

/// The area of a stored home in square metres, and how many pieces it has.
fn measure_created_home(fixture: &TestFixture, result: &Value) -> (f64, usize) {
    let (home, plan) = fixture
        .engine
        .homes()
        .find(&AccessScope::AllHomes, result["home"].as_str().unwrap())
        .unwrap()
        .get_confirmed_home();
    (plan.rooms.iter().map(|room| room.area).sum::<f64>() / 1e6, home.iter_furniture().count())
}

#[test]
fn outline_import_creates_a_furnished_home_without_modifying_the_current_home() {
    let fixture = TestFixture::new();
    let before = fixture.get_home();
    let result =
        fixture.call_ok("import_floor_plan", json!({"outline": build_outline("cm"), "furnish": true, "name": "Mine"}));
    let (area, pieces) = measure_created_home(&fixture, &result);
    assert!(area == 34.0 && pieces > 8, "{area} {pieces}");
    assert_eq!((&result["name"], fixture.get_home()), (&json!("Mine"), before));
}

#[test]
fn estimated_scale_is_reported_and_corrected_by_one_width() {
    let fixture = TestFixture::new();
    let file = format!("data:application/json;base64,{}", BASE64_STANDARD.encode(build_outline("px").to_string()));
    assert_eq!(fixture.call_ok("import_floor_plan", json!({"file": file}))["scale"]["source"], "guessed");
    let result =
        fixture.call_ok("import_floor_plan", json!({"file": file, "scale_room": "bedroom", "scale_width_cm": 700}));
    assert_eq!((measure_created_home(&fixture, &result).0, &result["scale"]["source"]), (136.0, &json!("typed")));
    let error = fixture.assert_call_fails(
        "invalid",
        "import_floor_plan",
        json!({"file": file, "scale_room": "Attic", "scale_width_cm": 300}),
    );
    assert_eq!(error["suggestion"], "It has: 1 Living room, 2 Bedroom.");
}

#[test]
fn uploaded_plan_requires_access_to_its_home() {
    let fixture = TestFixture::new();
    fixture.assert_call_fails("unavailable", "import_floor_plan", json!({}));
    let home = fixture.engine.open_latest_home(&AccessScope::AllHomes).unwrap().id.clone();
    let found = fixture.engine.imports().read_file(
        build_outline("cm").to_string().as_bytes(),
        1,
        &CancellationToken::default(),
        std::sync::Arc::new(|_| ()),
    );
    fixture.engine.imports().store_upload(UploadedPlan {
        id: "one".into(),
        home_id: home,
        name: "Dropped".into(),
        parsed_file: found.unwrap(),
        is_imported: false,
    });

    let mut call = fixture.build_call(Actor::Person, "import_floor_plan", json!({"dropped": "one"}));
    (call.caller.scope, call.caller.home_id) = (AccessScope::Owner("stranger".into()), None);
    assert_eq!(fixture.engine.call(&call)["error"], "unavailable");
    assert_eq!(measure_created_home(&fixture, &fixture.call_ok("import_floor_plan", json!({}))).0, 34.0);
}

#[test]
fn replace_floor_plan_requires_confirmation_and_can_be_undone() {
    let fixture = TestFixture::new();
    let (before, input) = (fixture.get_home(), json!({"outline": build_outline("cm")}));
    fixture.assert_call_fails("needs_confirmation", "replace_floor_plan", input.clone());
    assert_eq!(fixture.get_home(), before);
    fixture.call_as_user("replace_floor_plan", input);
    assert_eq!(fixture.get_plan().rooms.iter().map(|room| room.area).sum::<f64>(), 34e6);
    fixture.call_as_user("undo", json!({}));
    assert_eq!(fixture.get_home(), before);
}

#[test]
fn invalid_file_creates_no_home() {
    let fixture = TestFixture::new();
    for file in ["plan.png?", &BASE64_STANDARD.encode("Dear agent,")] {
        fixture.assert_call_fails("invalid", "import_floor_plan", json!({"file": file}));
    }
    assert_eq!(fixture.engine.homes().list(&AccessScope::AllHomes).unwrap().len(), 1);
}

#[test]
fn imported_plan_can_be_corrected_only_on_its_own_home() {
    let fixture = TestFixture::new();
    let made = fixture.call_ok("import_floor_plan", json!({"outline": build_outline("px"), "name": "Guessed"}));
    let mut input =
        json!({"scale_room": "bedroom", "scale_width_cm": 700, "purposes": [{"room": "2", "purpose": "office"}]});
    fixture.assert_call_fails("unavailable", "replace_floor_plan", input.clone());

    input["home"] = made["home"].clone();
    assert_eq!(measure_created_home(&fixture, &fixture.call_as_user("replace_floor_plan", input)).0, 136.0);
    let (home, _) = fixture.engine.homes().find(&AccessScope::AllHomes, "Guessed").unwrap().get_confirmed_home();
    assert!(home.rooms.values().any(|room| (room.name.as_str(), room.purpose) == ("Bedroom", RoomType::Office)));
}

#[test]
fn implausible_scale_and_omitted_elements_are_reported() {
    let (fixture, mut plan) = (TestFixture::new(), build_outline("px"));
    plan["doors"][0]["swing"] = json!({"hinge": [505, 30], "closed": [505, 110], "open": [585, 30]});
    let import = |width| {
        fixture.call_ok(
            "import_floor_plan",
            json!({"outline": plan, "scale_room": "bedroom", "scale_width_cm": width, "furnish": true}),
        )
    };
    let (right, halved) = (import(350), import(175));
    assert!(!right["doubts"].to_string().contains("doors") && right["notes"].is_null(), "{right}");
    assert!(halved["doubts"][0].as_str().unwrap().starts_with("That makes the doors 45 cm wide."), "{halved}");
    assert!(halved["notes"].to_string().contains("Bedroom: "), "{halved}");
}

#[test]
fn inline_plan_imports_without_an_existing_home() {
    let fixture = TestFixture::new();
    let mut call = fixture.build_call(Actor::Person, "import_floor_plan", json!({"outline": build_outline("cm")}));
    call.caller.home_id = Some("Unmade".into());
    assert_eq!(measure_created_home(&fixture, &fixture.engine.call(&call)).0, 34.0);
}
