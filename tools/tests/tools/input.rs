//! Normalization and validation of tool inputs.

use alcove_protocol::messages::Actor;
use alcove_tools::list_tools;
use serde_json::{Value, json};

use crate::support::TestFixture;

#[test]
fn error_includes_the_parameter_and_the_received_value() {
    let fixture = TestFixture::new();
    let steps = vec![json!({"tool": "clear_home"}); 501];
    let stairs = json!({"width_cm": 20, "landing_cm": 100, "headroom_cm": 200});
    for (tool, input, parameter, detail) in [
        (
            "create_room",
            json!({"thickness_cm": "7.2 m"}),
            "thickness_cm",
            "`thickness_cm` must be between 1 and 200; received 720.",
        ),
        ("furnish_home", json!({"children": -1}), "children", "`children` must be between 0 and 12; received -1."),
        ("furnish_home", json!({"adults": 1.5}), "adults", "`adults` must be a whole number; received 1.5."),
        (
            "furnish_home",
            json!({"replace": "maybe"}),
            "replace",
            "`replace` must be true or false; received \"maybe\".",
        ),
        ("import_floor_plan", json!({"page": 0}), "page", "`page` must be at least 1; received 0."),
        (
            "set_access",
            json!({"stairs": stairs}),
            "width_cm",
            "`stairs.width_cm` must be between 40 and 600; received 20.",
        ),
        ("save_variant", json!({}), "name", "`name` is required."),
        (
            "save_variant",
            json!({"name": "é".repeat(61)}),
            "name",
            "`name` must have between 1 and 60 characters; received 61.",
        ),
        ("batch", json!({"calls": steps}), "calls", "`calls` must have between 1 and 500 entries; received 501."),
        ("set_mode", json!({"mode": "paint"}), "mode", "`mode` must be one of its listed values; received \"paint\"."),
    ] {
        let error = fixture.assert_call_fails("invalid", tool, input);
        assert_eq!((&error["parameter"], &error["detail"]), (&json!(parameter), &json!(detail)));
    }
}

#[test]
fn lookup_error_includes_the_parameter_name() {
    let fixture = TestFixture::new();
    for (tool, input, parameter) in [
        ("get_room_details", json!({"room": "attic"}), "room"),
        ("remove_furniture", json!({"items": ["piano"]}), "items"),
        ("place_furniture", json!({"kind": "chair", "room": "living", "anchor": {"next_to": "piano"}}), "next_to"),
        ("batch", json!({"calls": [{"tool": "apply_palette", "input": {"palette": "neon"}}]}), "palette"),
    ] {
        assert_eq!(fixture.assert_call_fails("not_found", tool, input)["parameter"], parameter, "{tool}");
    }
}

#[test]
fn range_error_for_a_person_uses_the_label_and_the_home_units() {
    let fixture = TestFixture::new();
    fixture.call_as_user("update_home", json!({"units": "imperial"}));
    let call_as_user = |input| fixture.engine.call(&fixture.build_call(Actor::Person, "update_room", input));
    let error = call_as_user(json!({"room": "living", "ceiling_cm": 1}));
    assert_eq!(error["detail"], "The ceiling must be from 3' 3 3/8\" to 65' 7 3/8\".");
    assert_eq!((&error["parameter"], &error["received"]), (&json!("ceiling_cm"), &json!(1)));
    assert_eq!(call_as_user(json!({"room": "living", "name": ""}))["detail"], "The name cannot be empty.");
}

/// The smallest value that `schema` accepts, with only its required properties.
fn build_minimal_value(schema: &Value) -> Value {
    match schema["type"].as_str() {
        Some("object") => {
            let required = schema["required"].as_array().into_iter().flatten().filter_map(Value::as_str);
            required.map(|name| (name, build_minimal_value(&schema["properties"][name]))).collect()
        }
        Some("array") => json!([build_minimal_value(&schema["items"])]),
        Some("string") => schema["enum"].get(0).cloned().unwrap_or(json!("x")),
        Some("boolean") => json!(false),
        _ => schema.get("minimum").cloned().unwrap_or(json!(1)),
    }
}

/// For each bound at any depth of `schema`, the name of its parameter and a value that violates only that bound.
fn build_bound_violations(name: &str, schema: &Value) -> Vec<(String, Value)> {
    let get_bound = |keyword: &str| schema[keyword].as_f64();
    let values = [
        get_bound("minimum").map(|min| json!(min - 1.0)),
        get_bound("maximum").map(|max| json!(max + 1.0)),
        get_bound("maxLength").map(|max| json!("x".repeat(max as usize + 1))),
        get_bound("maxItems").map(|max| json!(vec![build_minimal_value(&schema["items"]); max as usize + 1])),
    ];
    let mut violations: Vec<_> = values.into_iter().flatten().map(|value| (name.to_owned(), value)).collect();
    if schema["items"].is_object() {
        violations.extend(
            build_bound_violations(name, &schema["items"]).into_iter().map(|(name, value)| (name, json!([value]))),
        );
    }
    for (key, property) in schema["properties"].as_object().into_iter().flatten() {
        for (name, value) in build_bound_violations(key, property) {
            let mut object = build_minimal_value(schema);
            object[key] = value;
            violations.push((name, object));
        }
    }
    violations
}

#[test]
fn every_bound_in_a_schema_is_enforced() {
    let (fixture, mut checked_count) = (TestFixture::new(), 0);
    for entry in list_tools() {
        for (parameter, input) in build_bound_violations("", &entry.schema) {
            let error = fixture.assert_call_fails("invalid", entry.tool.name, input);
            assert_eq!(error["parameter"], parameter, "{}: {error}", entry.tool.name);
            checked_count += 1;
        }
    }
    assert!(checked_count > 150, "only {checked_count} bounds were checked");
}

#[test]
fn objects_and_arrays_are_accepted_as_json_strings() {
    let input = json!({"kind": "sofa", "room": "living", "anchor": {"wall": "north", "along": 50}});
    let expected = TestFixture::new();
    expected.call_ok("place_furniture", input.clone());
    let step = json!({"tool": "place_furniture", "input": input.to_string()});
    for (tool, input) in [
        ("place_furniture", json!(input.to_string())),
        ("place_furniture", json!({"kind": "sofa", "room": "living", "anchor": r#"{"wall": "north", "along": "50"}"#})),
        ("batch", json!({"calls": json!([step]).to_string()})),
        ("batch", json!({"calls": [step.to_string()]})),
    ] {
        let fixture = TestFixture::new();
        fixture.call_ok(tool, input);
        assert_eq!(fixture.get_item("sofa-1"), expected.get_item("sofa-1"));
    }
    expected.call_ok("place_furniture", json!({"kind": "chair", "name": "[old] chair", "room": "living"}));
    expected.call_ok("remove_furniture", json!({"items": "[old] chair"}));
    expected.call_ok("remove_furniture", json!({"items": r#"["sofa-1"]"#}));
    assert!(expected.get_home().items.is_empty());
}

#[test]
fn empty_strings_are_treated_as_absent_by_every_tool() {
    let (expected, actual) = (TestFixture::new(), TestFixture::new());
    let calls: Vec<Vec<Value>> = serde_json::from_str(include_str!("calls.json")).unwrap();
    // A home's furniture comes from a search that takes most of the tour's time, and adds nothing here.
    for call in calls.iter().filter(|call| call[0] != "furnish_home" && call[0] != "apply_template") {
        let tool = call[0].as_str().unwrap();
        let mut padded = call[1].clone();
        for name in alcove_tools::find_tool(tool).unwrap().to_mcp_listing()["inputSchema"]["properties"]
            .as_object()
            .unwrap()
            .keys()
        {
            padded.as_object_mut().unwrap().entry(name).or_insert(json!(""));
        }
        let run = |fixture: &TestFixture, input| {
            let call = fixture.build_call(Actor::Agent("Ada".into()), tool, input);
            fixture.engine.call(&alcove_tools::ToolInvocation { is_confirmed: true, ..call })
        };
        let (plain, padded) = (run(&expected, call[1].clone()), run(&actual, padded));
        assert_eq!(padded["error"], plain["error"], "{tool}: {padded}");
        assert_eq!(actual.get_home(), expected.get_home(), "{tool}");
    }
}

#[test]
fn placeholder_objects_and_arrays_are_treated_as_absent() {
    let fixture = TestFixture::new();
    let anchor = json!({"wall": "", "next_to": "", "gap_cm": "null"});
    fixture.call_ok(
        "place_furniture",
        json!({"kind": "chair", "x_cm": 100, "y_cm": 120, "anchor": anchor, "form": "null"}),
    );
    assert_eq!(fixture.get_item("chair-1").at, alcove_scene::Point(1000, 1200));
    let input = json!({"name": "Shed", "width_cm": 200, "depth_cm": 300, "notch": {}, "at": "{}", "corners": [""]});
    assert_eq!(fixture.call_ok("create_room", input)["room"]["area_m2"], 6.0);
}

#[test]
fn errors_of_handlers_and_invariants_name_the_parameter_and_the_received_value() {
    let fixture = TestFixture::new();
    for (tool, input, parameter, detail) in [
        ("set_scale", json!({"width_cm": 400, "factor": 2}), "factor", "received `width_cm` and `factor`."),
        ("place_furniture", json!({"product": "Tarn", "kind": "sofa"}), "kind", "received `product` and `kind`."),
        ("check_delivery", json!({"item": "sofa-1", "depth_cm": 90}), "depth_cm", "received `item` and `depth_cm`."),
        ("move_furniture", json!({"item": "sofa-1", "x_cm": 300_000, "y_cm": 0}), "x_cm", "received 300000."),
        ("restore_furniture", json!({"receipt": 77}), "receipt", "received 77."),
        ("edit_site", json!({"action": "add_trees", "side": "south", "height_cm": 1}), "height_cm", "not 1 cm."),
        ("undo", json!({"receipt": 77}), "receipt", "\"77\"."),
        (
            "add_opening",
            json!({"kind": "window", "room": "living", "wall": "north", "width_cm": 1900}),
            "width_cm",
            "1900 cm window.",
        ),
    ] {
        let error = fixture.call(tool, input.clone());
        assert_eq!((&error["parameter"], &error["received"]), (&json!(parameter), &input[parameter]), "{error}");
        assert!(error["detail"].as_str().unwrap().ends_with(detail), "{error}");
    }
    let error = fixture.assert_call_fails("invalid", "check_delivery", json!({"room": "living", "width_cm": 90}));
    assert_eq!(error["parameter"], "depth_cm");
}
