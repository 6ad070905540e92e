//! `check_delivery`, the delivery verdict of a preview, and the budget that `furnish_home` stores.

use alcove_floorplan::templates;
use alcove_scene::{BillOfMaterials, Money, PriceList};
use serde_json::json;

use crate::support::TestFixture;

const PRODUCTS_CSV: &str = "Handle,Title,Body (HTML),Variant Price
boxed,Boxed sofa,Package: 260 x 125 x 120 cm,500
vague,Vague sofa,Seats three.,300
";

#[test]
fn sofa_length_equal_to_the_headroom_has_a_tight_verdict() {
    let fixture = TestFixture::with_home(templates::find_template("two-bedroom").unwrap().to_home());
    let lift = json!({"width_cm": 110, "depth_cm": 140, "height_cm": 215, "door_width_cm": 90, "door_height_cm": 200});
    fixture.call_ok(
        "set_access",
        json!({"lift": lift, "stairs": {"width_cm": 100, "landing_cm": 110, "headroom_cm": 240}}),
    );
    let sofa = json!({"room": "living", "kind": "sofa", "width_cm": 240, "depth_cm": 92, "height_cm": 80});
    let result = fixture.call_ok("check_delivery", sofa);
    assert_eq!(json!([result["verdict"], result["spare_cm"], result["carried"]]), json!(["tight", 0, "on_end"]));
    assert_eq!(result["limit"]["name"], "the headroom of the building's stairs");
    assert_eq!(json!([result["lift"]["verdict"], result["stairs"]["verdict"]]), json!(["no_route", "tight"]));
}

#[test]
fn product_without_a_size_uses_its_package_size_or_is_rejected() {
    let fixture = TestFixture::new();
    fixture.engine.shop().import_csv("Mine", PRODUCTS_CSV.as_bytes(), Some("EUR"), 0).unwrap();
    for (product, preview_verdict) in [("Boxed sofa", "no_route"), ("Vague sofa", "unknown")] {
        let input = json!({"product": product, "room": "living"});
        assert_eq!(fixture.call_ok("preview_in_room", input.clone())["delivery"]["verdict"], preview_verdict);
        let placed = fixture.call_ok("place_furniture", input.clone())["item"]["id"].clone();
        for input in [input, json!({"item": placed})] {
            match preview_verdict {
                "no_route" => assert_eq!(fixture.call_ok("check_delivery", input)["verdict"], "no_route"),
                _ => {
                    let error = fixture.assert_call_fails("unavailable", "check_delivery", input);
                    assert_eq!(error["unknown"], json!(["width", "depth", "height"]));
                }
            }
        }
    }
}

#[test]
fn default_dimension_is_rejected_until_set_explicitly() {
    let fixture = TestFixture::new();
    fixture.call_ok("place_furniture", json!({"kind": "chest", "room": "living", "width_cm": 80, "depth_cm": 40}));
    let input = json!({"item": "chest-1"});
    assert_eq!(fixture.assert_call_fails("unavailable", "check_delivery", input.clone())["unknown"], json!(["height"]));
    let height_cm = alcove_scene::to_cm(fixture.get_item("chest-1").size.height);
    fixture.call_ok("resize_furniture", json!({"item": "chest-1", "height_cm": height_cm}));
    assert_eq!(fixture.call_ok("check_delivery", input)["verdict"], "fits");
}

#[test]
fn a_budget_is_stored_and_limits_the_next_furnishing() {
    let fixture = TestFixture::new();
    let get_spent =
        || BillOfMaterials::new(&fixture.get_home(), &PriceList::default()).get_total().amounts[0].thousandths;
    for (input, budget) in [
        (json!({"budget": 2000}), 2000),
        (json!({}), 2000),
        (json!({"replace": true}), 2000),
        (json!({"home_budget": 2600}), 2600),
    ] {
        fixture.call_ok("furnish_home", input.clone());
        assert_eq!(fixture.get_home().settings.budget, Some(Money::from_units(budget, "EUR")), "{input}");
        assert!((budget * 850..=budget * 1000).contains(&get_spent()), "{input}: {}", get_spent());
    }
    fixture.call_ok("undo", json!({}));
    assert_eq!(fixture.get_home().settings.budget, Some(Money::from_units(2000, "EUR")));
}

#[test]
fn search_verdicts_equal_those_of_check_delivery_after_each_edit() {
    let fixture = TestFixture::with_home(templates::find_template("two-bedroom").unwrap().to_home());
    let lift = json!({"width_cm": 80, "depth_cm": 80, "height_cm": 180, "door_width_cm": 60, "door_height_cm": 170});
    let list_verdicts = || -> Vec<_> {
        let page = fixture.call_ok("search_catalog", json!({"room": "bedroom", "category": "sofa", "cursor": 1}));
        let check_row = |row: &serde_json::Value| {
            let input = json!({"room": "bedroom", "product": row["id"], "variant": row["colorway"]});
            assert_eq!(row["delivery"], fixture.call_ok("check_delivery", input)["verdict"], "{row}");
            row["delivery"].clone()
        };
        page["results"].as_array().unwrap().iter().map(check_row).collect()
    };
    let initial = list_verdicts();
    assert!(initial.len() > 3 && initial.iter().any(|verdict| verdict != "no_route"), "{initial:?}");
    for (tool, input) in
        [("set_access", json!({"lift": lift})), ("move_opening", json!({"opening": "bedroom door", "width_cm": 50}))]
    {
        fixture.call_ok(tool, input);
        assert_ne!(list_verdicts(), initial, "{tool}");
        fixture.call_ok("undo", json!({}));
        assert_eq!(list_verdicts(), initial, "{tool}");
    }
}
