//! The warnings that a traced plan raises, and the correction that each offers.

use alcove_floorplan::{
    readers::{ImportWarning, ParsedPlan, WarningSubject},
    warnings::list_open_warnings,
};
use alcove_geometry::Plan;
use alcove_scene::{Correction, Kind, Units};
use glam::DVec2;
use serde_json::{Value, json};

pub(super) fn create_box([left, top, right, bottom]: [i32; 4]) -> Value {
    json!([[left, top], [right, top], [right, bottom], [left, bottom]])
}

/// A traced flat, at 1 cm per pixel, that raises no warning.
fn create_outline() -> Value {
    let create_room = |name: &str, bounds| json!({"name": name, "polygon": create_box(bounds)});
    let create_fixture = |kind: &str, bounds| json!({"type": kind, "polygon": create_box(bounds)});
    json!({
        "unit": "px",
        "cm_per_px": 1,
        "rooms": [
            create_room("Living room", [0, 0, 450, 610]),
            create_room("Bedroom", [460, 0, 810, 340]),
            create_room("Hall", [460, 350, 600, 610]),
            create_room("Bathroom", [610, 350, 810, 610]),
        ],
        "doors": [
            {"segment": [[490, 345], [570, 345]]},
            {"segment": [[455, 440], [455, 520]]},
            {"segment": [[605, 440], [605, 520]]},
            {"segment": [[485, 615], [575, 615]], "kind": "entrance_door"},
        ],
        "windows": [{"segment": [[150, -5], [300, -5]]}, {"segment": [[560, -5], [700, -5]]}],
        "fixtures": [
            create_fixture("sink", [750, 470, 810, 520]),
            create_fixture("bathtub", [640, 350, 810, 420]),
            create_fixture("toilet", [700, 545, 740, 610]),
            create_fixture("kitchen", [0, 550, 300, 610]),
        ],
    })
}

pub(super) fn parse_outline(outline: Value) -> ParsedPlan {
    ParsedPlan::from_outline(serde_json::from_value(outline).unwrap()).unwrap()
}

/// Each warning as "text [correction]".
pub(super) fn list_warnings(parsed_plan: &ParsedPlan) -> Vec<String> {
    let home = parsed_plan.to_home("Flat").unwrap();
    let warnings = list_open_warnings(&home, &Plan::from_home(&home), Units::Metric).into_iter();
    warnings.map(|it| format!("{} [{}]", it.text, it.fix.map(|fix| fix.label).unwrap_or_default())).collect()
}

fn list_warnings_after(edit: impl FnOnce(&mut Value)) -> Vec<String> {
    let mut outline = create_outline();
    edit(&mut outline);
    list_warnings(&parse_outline(outline))
}

#[test]
fn a_complete_flat_has_no_warning() {
    assert_eq!(list_warnings_after(|_| ()), [""; 0]);
}

#[test]
fn a_bathroom_without_a_basin_or_a_bath_offers_one() {
    let remove_fixture = |index| list_warnings_after(|it| drop(it["fixtures"].as_array_mut().unwrap().remove(index)));
    assert_eq!(remove_fixture(0), ["No basin was found in the bathroom. [Add a basin]"]);
    assert_eq!(remove_fixture(1), ["No bath or shower was found in the bathroom. [Add a shower]"]);
}

#[test]
fn an_archway_into_a_bedroom_offers_a_door() {
    let warnings = list_warnings_after(|outline| outline["doors"][0]["kind"] = json!("opening"));
    assert!(matches!(&warnings[..], [text] if text.ends_with("may be a door. [Make it a door]")), "{warnings:?}");
}

#[test]
fn the_stairwell_of_a_single_storey_may_be_shared() {
    let warnings = list_warnings_after(|outline| {
        let stairwell = json!({"type": "stairs", "polygon": create_box([-210, 0, -10, 400])});
        outline["rooms"].as_array_mut().unwrap().push(stairwell);
        outline["doors"].as_array_mut().unwrap().push(json!({"segment": [[-5, 100], [-5, 180]]}));
    });
    let expected = "may be shared with the neighbours. [Remove the room]";
    assert!(matches!(&warnings[..], [text] if text.ends_with(expected)), "{warnings:?}");
}

#[test]
fn a_warning_of_an_omission_ends_once_the_omission_is_added() {
    let list_omissions = |outline: Value| {
        let mut parsed_plan = parse_outline(outline);
        let omissions = [
            (DVec2::new(0.0, 200.0), Correction::AddWindow),
            (DVec2::new(780.0, 100.0), Correction::AddFixture(Kind::BuiltInWardrobe)),
        ];
        parsed_plan.warnings = Vec::from(omissions.map(|(position, correction)| {
            ImportWarning::new(WarningSubject::Point, position, "Omitted.").with_correction(correction)
        }));
        list_warnings(&parsed_plan)
    };
    let mut outline = create_outline();
    let expected = ["The living room: Omitted. [Add a window here]", "The bedroom: Omitted. [Add it here]"];
    assert_eq!(list_omissions(outline.clone()), expected);
    outline["windows"].as_array_mut().unwrap().push(json!({"segment": [[-5, 150], [-5, 250]]}));
    let wardrobe = json!({"type": "built_in_wardrobe", "polygon": create_box([750, 0, 810, 180])});
    outline["fixtures"].as_array_mut().unwrap().push(wardrobe);
    assert_eq!(list_omissions(outline), [""; 0]);
}

#[test]
fn an_omitted_fixture_is_offered_against_its_wall() {
    let mut parsed_plan = parse_outline(create_outline());
    let omission = ImportWarning::new(WarningSubject::Point, DVec2::new(15.0, 300.0), "Omitted.");
    parsed_plan.warnings = vec![omission.with_correction(Correction::AddFixture(Kind::Fireplace))];
    let home = parsed_plan.to_home("Flat").unwrap();
    let fix = list_open_warnings(&home, &Plan::from_home(&home), Units::Metric).remove(0).fix.unwrap();
    let text = serde_json::to_string(&fix.calls).unwrap();
    for expected in [r#""x_cm":15.0"#, r#""y_cm":300.0"#, r#""depth_cm":30.0"#, r#""angle":270.0"#] {
        assert!(text.contains(expected), "no {expected} in {text}");
    }
}
