use std::io::Cursor;

use alcove_scene::Size;
use base64::prelude::*;
use serde_json::{Value, json};

use crate::support::TestFixture;

const PRODUCT_CSV: &str = "Title,Description,Price
Dear sofa,W200 x D90 x H80 cm,1500
Cheap sofa,W190 x D88 x H80 cm,400
Huge sofa,W340 x D160 x H80 cm,100
Vague sofa,Seats three.,50
\"Dining chair, set of 2\",W45 x D50 x H80 cm,120
";

fn create_furnished_fixture() -> TestFixture {
    let fixture = TestFixture::new();
    fixture.engine.shop().import_csv("Mine", PRODUCT_CSV.as_bytes(), Some("EUR"), 0).unwrap();
    let sofa = json!({"kind": "sofa", "width_cm": 200, "depth_cm": 90, "height_cm": 80, "room": "living", "anchor": {"wall": "north"}});
    fixture.call_ok("place_furniture", sofa);
    for x_cm in [150, 250, 350] {
        fixture.call_ok("place_furniture", json!({"kind": "chair", "x_cm": x_cm, "y_cm": 220}));
    }
    fixture
}

fn encode_png(width: u32, height: u32) -> String {
    let mut file = Cursor::new(Vec::new());
    image::RgbImage::from_pixel(width, height, [200, 30, 30].into())
        .write_to(&mut file, image::ImageFormat::Png)
        .unwrap();
    BASE64_STANDARD.encode(file.into_inner())
}

fn list_titles(proposal: &Value) -> Vec<&str> {
    let mut titles: Vec<_> =
        proposal["swaps"].as_array().unwrap().iter().map(|swap| swap["title"].as_str().unwrap()).collect();
    titles.sort_unstable();
    titles
}

#[test]
fn a_proposal_prefers_the_nearest_size_and_keeps_to_the_budget() {
    let fixture = create_furnished_fixture();
    let find_products =
        |budget: u32| fixture.call_ok("find_real_products", json!({"room": "living", "budget": budget}));
    assert_eq!(list_titles(&find_products(5000)), ["Dear sofa", "Dining chair, set of 2"]);
    let proposal = find_products(700);
    assert_eq!(list_titles(&proposal), ["Cheap sofa", "Dining chair, set of 2"]);
    assert_eq!(proposal["total"], "€640", "three chairs need two packs");
    assert_eq!(find_products(300)["unmatched"], json!([{"item": "sofa-1", "reason": "over_budget"}]));
}

#[test]
fn a_swap_keeps_positions_and_is_one_undo_step() {
    let fixture = create_furnished_fixture();
    let (before, conflicts) = (fixture.get_home(), fixture.call_ok("get_conflicts", json!({"room": "living"})));
    let proposal = fixture.call_ok("find_real_products", json!({"room": "living", "budget": 700}));
    fixture.call_ok("swap_products", json!({"swaps": proposal["swaps"], "add_to_cart": true}));
    let sofa = fixture.get_item("sofa-1");
    assert_eq!((sofa.size, sofa.at.1 - sofa.size.depth / 2), (Size::new(1900, 880, 800), 0));
    assert!(
        fixture
            .get_home()
            .items
            .values()
            .all(|item| item.product.as_ref().is_some_and(|product| product.store == "mine"))
    );
    assert_eq!(fixture.get_home().cart.values().count(), 2);
    assert_eq!(fixture.call_ok("get_conflicts", json!({"room": "living"}))["conflicts"], conflicts["conflicts"]);
    fixture.call_ok("undo", json!({}));
    assert_eq!((fixture.get_home().items, fixture.get_home().cart), (before.items, before.cart));
}

#[test]
fn a_wall_picture_causes_no_conflict_and_takes_no_space() {
    let fixture = create_furnished_fixture();
    fixture.call_ok("place_furniture", json!({"kind": "picture", "room": "living", "anchor": {"wall": "north"}}));
    let observe_room = || {
        let conflicts = fixture.call_ok("get_conflicts", json!({"room": "living"}));
        let search =
            fixture.call_ok("search_catalog", json!({"category": "shelf", "room": "living", "fits_wall": "north"}));
        [conflicts["conflicts"].clone(), search["wall"].clone(), search["total"].clone()]
    };
    let (before, item_count) = (observe_room(), fixture.get_home().items.values().count());
    for _ in 0..2 {
        fixture.call_ok("set_appearance", json!({"room": "living", "wall": "north", "file": encode_png(8, 4)}));
    }
    assert_eq!(fixture.get_home().items.values().count(), item_count + 1, "the second picture replaces the first");
    assert_eq!(observe_room(), before);
    fixture.call_ok("place_furniture", json!({"kind": "shelf", "room": "living", "anchor": {"wall": "north"}}));
}

#[test]
fn a_frame_takes_the_proportions_of_its_picture_and_a_sofa_refuses_one() {
    let fixture = create_furnished_fixture();
    fixture.call_ok(
        "place_furniture",
        json!({"kind": "picture", "name": "Frame", "room": "living", "anchor": {"wall": "north"}}),
    );
    fixture.call_ok("set_appearance", json!({"item": "Frame", "file": encode_png(8, 4)}));
    let frame = fixture.get_item("picture-1");
    assert!(frame.shape.model.is_some() && (frame.size.width - 2 * frame.size.height).abs() <= 1, "{frame:?}");
    fixture.call_ok("set_appearance", json!({"item": "Frame"}));
    assert_eq!(fixture.get_item("picture-1").shape.model, None);
    fixture.assert_call_fails("invalid", "set_appearance", json!({"item": "sofa-1", "file": encode_png(8, 4)}));
    fixture.assert_call_fails(
        "invalid",
        "set_appearance",
        json!({"item": "sofa-1", "file": BASE64_STANDARD.encode("glTF cut")}),
    );
}

#[test]
fn search_results_give_a_delivery_verdict_and_filter_by_style() {
    let fixture = TestFixture::new();
    let csv = "Title,Description,Price\nIndustrial steel desk,W120 x D60 x H74 cm,200\nNordic desk,W120 x D60 x H74 cm,200\n\
        Vast sofa,W320 x D130 x H120 cm,900\n";
    fixture.engine.shop().import_csv("Mine", csv.as_bytes(), Some("EUR"), 0).unwrap();
    let desks = fixture
        .call_ok("search_catalog", json!({"store": "mine", "room": "bedroom", "style": "loft", "category": "desk"}));
    assert_eq!((&desks["total"], &desks["results"][0]["title"]), (&json!(1), &json!("Industrial steel desk")));
    assert_eq!(desks["results"][0]["delivery"], "fits");
    let sofas = fixture.call_ok("search_catalog", json!({"store": "mine", "room": "bedroom", "category": "sofa"}));
    assert_eq!(sofas["results"][0]["delivery"], "no_route");
}
