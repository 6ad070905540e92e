use alcove_floorplan::templates;
use alcove_geometry::{
    Layout,
    checks::{self, ConflictCause, Severity},
};
use alcove_scene::Kind;
use serde_json::json;

use crate::support::TestFixture;

fn list_furniture_warnings(fixture: &TestFixture) -> Vec<String> {
    let conflicts = checks::find_conflicts(&Layout::new(&fixture.get_home(), &fixture.get_plan())).into_iter();
    conflicts
        .filter(|conflict| conflict.cause == ConflictCause::Furniture && conflict.severity > Severity::Hint)
        .map(|conflict| conflict.detail)
        .collect()
}

#[test]
fn every_template_is_furnished_without_a_warning_in_one_undo_step() {
    for template in templates::list_templates() {
        let fixture = TestFixture::with_home(template.to_home());
        let before = fixture.get_home();
        fixture.call_ok("furnish_home", json!({}));
        let home = fixture.get_home();
        assert_eq!(list_furniture_warnings(&fixture), [""; 0], "{}", template.id);
        for kind in [
            Kind::Bed,
            Kind::Sofa,
            Kind::DiningTable,
            Kind::Rug,
            Kind::Plant,
            Kind::Picture,
            Kind::TableLamp,
            Kind::Curtain,
        ] {
            assert!(home.items.values().any(|item| item.kind == kind), "{} has no {kind:?}", template.id);
        }
        assert!(home.iter_furniture().count() >= if template.id == "studio" { 20 } else { 40 }, "{}", template.id);
        fixture.call_ok("undo", json!({}));
        assert_eq!(fixture.get_home(), before);
    }
}

#[test]
fn furnishing_satisfies_the_accessibility_profile() {
    for profile in ["wheelchair", "ada", "part_m", "din"] {
        let mut home = templates::find_template("bungalow").unwrap().to_home();
        home.settings.accessibility = serde_json::from_value(json!(profile)).unwrap();
        let fixture = TestFixture::with_home(home);
        fixture.call_ok("furnish_home", json!({}));
        assert_eq!(list_furniture_warnings(&fixture), [""; 0], "{profile}");
        for kind in [Kind::Bed, Kind::Sofa, Kind::DiningTable] {
            assert!(fixture.get_home().items.values().any(|item| item.kind == kind), "{profile} has no {kind:?}");
        }
    }
}

#[test]
fn repeated_furnishing_and_rearranging_remove_no_items() {
    let fixture = TestFixture::with_home(templates::find_template("two-bedroom").unwrap().to_home());
    fixture.call_ok("furnish_home", json!({}));
    let first = fixture.get_home();
    fixture.call_ok("furnish_home", json!({}));
    assert!(fixture.get_home().items.len() <= first.items.len() + 4);
    for room in first.rooms.iter_ids() {
        fixture.call_ok("arrange_room", json!({"room": room, "seed": 3}));
    }
    let lost: Vec<_> = first.items.iter_ids().filter(|id| !fixture.get_home().items.contains(id)).collect();
    assert!(lost.is_empty(), "{lost:?}");
    let home = fixture.get_home();
    for table in home.items.values().filter(|item| item.kind == Kind::DiningTable) {
        let chairs = home.items.values().filter(|item| item.kind == Kind::Chair);
        assert!(
            chairs.filter(|chair| chair.at.to_vec2().distance(table.at.to_vec2()) < 1100.0).count() >= 2,
            "{table:?}"
        );
    }
    assert_eq!(list_furniture_warnings(&fixture), [""; 0]);
}

#[test]
fn applied_layout_equals_the_previewed_layout() {
    let fixture = TestFixture::new();
    let before = fixture.get_home();
    let preview = fixture.call_ok("preview_layouts", json!({"room": "bedroom"}));
    assert_eq!(fixture.get_home(), before);
    let result = fixture.call_ok("arrange_room", json!({"room": "bedroom", "layout": 2}));
    assert_eq!(result["title"], preview["layouts"][1]["title"]);
    assert_eq!(json!(fixture.get_home().items.len()), preview["layouts"][1]["pieces"]);
    fixture.assert_call_fails("invalid", "arrange_room", json!({"room": "bedroom", "layout": 4}));
    fixture.assert_call_fails("not_found", "arrange_room", json!({"room": "living", "store": "nowhere"}));
}

#[test]
fn furnishing_applies_the_budget_and_the_palette() {
    let fixture = TestFixture::new();
    let result = fixture
        .call_ok("furnish_home", json!({"budget": 1600, "palette": "Coastal", "children": 1, "works_from_home": true}));
    let home = fixture.get_home();
    let spent: i64 =
        home.items.values().filter_map(|item| Some(item.product.as_ref()?.price.as_ref()?.thousandths)).sum();
    assert!((1_470_000..=1_600_000).contains(&spent), "{spent}");
    assert!(result["over_budget"].as_str().unwrap().contains("Left out"));
    let palette = alcove_shapes::palette::get_home_palette(&home);
    let sofa = home.items.values().find(|item| item.kind == Kind::Sofa).unwrap();
    assert_eq!(palette.name, "Coastal");
    assert!((0..3).any(|variation| palette.choose_colorway(Kind::Sofa, variation).name == sofa.colorway.name));
}

#[test]
fn delivery_accepts_a_size_a_product_or_a_placed_item() {
    let fixture = TestFixture::new();
    let size = |height| json!({"room": "bedroom", "width_cm": 150, "depth_cm": 95, "height_cm": height});
    let verdicts = [60, 75, 85].map(|height| fixture.call_ok("check_delivery", size(height)));
    assert_eq!(verdicts.each_ref().map(|result| result["verdict"].as_str().unwrap()), ["fits", "tight", "no_route"]);
    assert_eq!((&verdicts[2]["limit"]["id"], &verdicts[2]["spare_cm"]), (&json!("door-2"), &json!(-8.2)));
    assert_eq!(
        fixture.call_ok("check_delivery", json!({"room": "bedroom", "product": "vale-bed-180"}))["packing"],
        "taken_apart"
    );
    fixture.call_ok("place_furniture", json!({"product": "larch-chest", "room": "bedroom"}));
    assert_eq!(fixture.call_ok("check_delivery", json!({"item": "chest-1"}))["room"], "bedroom");
    fixture.assert_call_fails("invalid", "check_delivery", json!({"room": "bedroom", "width_cm": 150}));
}

#[test]
fn delivery_requires_an_entrance_and_checks_the_lift() {
    let mut home = crate::support::build_apartment();
    home.openings.get_mut("door-1").unwrap().entrance = false;
    let (fixture, sofa) =
        (TestFixture::with_home(home), json!({"room": "living", "width_cm": 240, "depth_cm": 90, "height_cm": 70}));
    assert_eq!(
        fixture.assert_call_fails("unavailable", "check_delivery", sofa.clone())["alternatives"],
        json!(["door-1"])
    );
    fixture.assert_call_fails("invalid", "set_access", json!({"entrance": "window-1"}));
    fixture.call_ok("set_access", json!({"entrance": "door-1"}));
    assert_eq!(fixture.call_ok("check_delivery", sofa.clone())["to_front_door"], "unchecked");
    let lift = json!({"width_cm": 100, "depth_cm": 130, "height_cm": 215, "door_width_cm": 80, "door_height_cm": 200});
    fixture.call_ok("set_access", json!({"lift": lift}));
    assert_eq!(fixture.call_ok("check_delivery", sofa.clone())["verdict"], "no_route");
    fixture.call_ok("set_access", json!({"no_lift": true}));
    assert_eq!(fixture.call_ok("check_delivery", sofa)["verdict"], "fits");
}
