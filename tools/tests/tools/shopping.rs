use alcove_protocol::messages::shop::{CatalogQuery, FitVerdict, ProductCard};
use alcove_scene::{BillOfMaterials, Money, PriceList};
use alcove_tools::shop::browse;
use serde_json::{Value, json};

use crate::support::TestFixture;

const PRODUCT_CSV: &str = "Handle,Title,Body (HTML),Variant Price
long,Long sofa,W 520 x D 90 x H 80 cm,500
vague,Vague sofa,Seats three.,300
pair,\"Chair, set of 2\",W 45 x D 50 x H 80 cm,199.99
";

fn create_fixture_with_store() -> TestFixture {
    let fixture = TestFixture::new();
    fixture.engine.shop().import_csv("Mine", PRODUCT_CSV.as_bytes(), Some("GBP"), 0).unwrap();
    fixture
}

fn search_all_pages(fixture: &TestFixture, mut input: Value) -> Vec<Value> {
    let mut results = Vec::new();
    loop {
        let page = fixture.call_ok("search_catalog", input.clone());
        results.extend(page["results"].as_array().unwrap().clone());
        if page["more"] != true {
            assert_eq!(page["total"], results.len());
            return results;
        }
        input["cursor"] = page["cursor"].clone();
    }
}

#[test]
fn fits_wall_lists_exactly_the_products_that_can_be_placed_there() {
    let fixture = create_fixture_with_store();
    fixture.call_ok("place_furniture", json!({"kind": "wardrobe", "width_cm": 290, "room": "living", "anchor": {"corner": "north-west", "wall": "north"}}));
    for (wall, category) in [("north", "sofa"), ("south", "storage"), ("east", "bed")] {
        let found = search_all_pages(&fixture, json!({"category": category, "room": "living", "fits_wall": wall}));
        assert!(!found.is_empty() && found.iter().all(|found| found["match"] == "exact"));
        for product in search_all_pages(&fixture, json!({"category": category}))
            .iter()
            .filter(|product| product["size_cm"][0].is_number())
        {
            let preview = fixture.call_ok(
                "preview_in_room",
                json!({"product": product["id"], "room": "living", "anchor": {"wall": wall}}),
            );
            let listed = found.iter().any(|found| found["id"] == product["id"]);
            assert!(!listed || preview["fits"] == true, "{wall}: {preview}");
            assert!(
                wall != "north" || listed == (preview["fits"] == true && preview["preview"]["wall"] == wall),
                "{preview}"
            );
        }
    }
}

#[test]
fn an_unknown_size_never_fits_and_the_nearest_match_reports_its_excess_width() {
    let fixture = create_fixture_with_store();
    let found = fixture.call_ok(
        "search_catalog",
        json!({"category": "sofa", "store": "mine", "room": "living", "fits_wall": "north"}),
    );
    assert_eq!(
        (&found["results"], &found["nearest"][0]["id"], &found["nearest"][1]),
        (&json!([]), &json!("mine/long"), &Value::Null)
    );
    assert!(found["nearest"][0]["match"] == "off" && found["nearest"][0]["spare_cm"].as_f64() <= Some(-20.0));
    assert_eq!(fixture.call_ok("preview_in_room", json!({"product": "mine/vague", "room": "living"}))["fits"], false);
    fixture.assert_call_fails("not_found", "search_catalog", json!({"room": "living", "fits_wall": "up"}));
}

#[test]
fn matches_are_graded_against_a_placed_item() {
    let fixture = TestFixture::new();
    fixture.call_ok(
        "place_furniture",
        json!({"kind": "sofa", "width_cm": 205, "depth_cm": 89, "height_cm": 78, "room": "living"}),
    );
    let found = search_all_pages(&fixture, json!({"like": "sofa-1"}));
    assert_eq!((&found[0]["id"], &found[0]["difference_cm"]), (&json!("tarn-sofa-3"), &json!([-1, -1, 0])));
    assert_eq!([0, 1, found.len() - 1].map(|at| found[at]["match"].clone()), ["exact", "close", "off"]);
}

#[test]
fn the_replaced_product_ranks_last_unless_another_color_is_requested() {
    let fixture = TestFixture::new();
    fixture.call_ok("place_furniture", json!({"product": "tarn-sofa-3", "room": "living"}));
    let found = search_all_pages(&fixture, json!({"like": "sofa-1"}));
    assert_eq!((&found[0]["id"], &found[found.len() - 1]["id"]), (&json!("heath-sofa-bed"), &json!("tarn-sofa-3")));
    assert_eq!(search_all_pages(&fixture, json!({"like": "sofa-1", "color": "blue"}))[0]["id"], "tarn-sofa-3");
}

#[test]
fn catalogs_without_a_currency_have_separate_totals_outside_the_budget() {
    let fixture = TestFixture::new();
    for store in ["kronor", "yen"] {
        fixture.engine.shop().import_csv(store, PRODUCT_CSV.as_bytes(), Some("XXX"), 0).unwrap();
        fixture.call_ok("place_furniture", json!({"product": format!("{store}/vague"), "room": "living"}));
    }
    let separate_totals = json!(["300 (kronor)", "300 (yen)"]);
    assert_eq!(fixture.call_ok("update_cart", json!({"room": "all"}))["cart"]["total"], separate_totals);
    fixture.call_ok("set_budget", json!({"amount": 100}));
    let cart = fixture.call_ok("get_cart", json!({}));
    assert_eq!(
        (&cart["total"], &cart["rooms"][0]["cost"], &cart["remaining"]),
        (&separate_totals, &separate_totals, &json!("100 EUR"))
    );
}

#[test]
fn preview_replaces_an_item_only_on_confirmation_in_one_undo_step() {
    let fixture = TestFixture::new();
    fixture.call_ok(
        "place_furniture",
        json!({"product": "mere-sideboard-200", "room": "living", "anchor": {"wall": "north"}}),
    );
    fixture.call_ok("place_furniture", json!({"product": "glow-table-lamp", "anchor": {"on": "sideboard-1"}}));
    fixture.call_ok("update_cart", json!({"item": "sideboard-1"}));
    let (before, old) = (fixture.get_home(), fixture.get_item("sideboard-1"));
    fixture.assert_call_fails("unavailable", "confirm_preview", json!({}));
    let preview = fixture.call_ok("preview_in_room", json!({"product": "holm-highboard", "replaces": "sideboard-1"}));
    assert_eq!((&preview["fits"], &preview["delivery"]["verdict"]), (&json!(true), &json!("fits")));
    fixture.call_ok("preview_in_room", json!({"product": "holm-highboard", "colorway": "walnut"}));
    assert_eq!(fixture.get_home(), before);

    fixture.call_ok("confirm_preview", json!({}));
    let (home, new) = (fixture.get_home(), fixture.get_item("sideboard-2"));
    assert_eq!((new.at.0, new.at.1 - new.size.depth / 2), (old.at.0, old.at.1 - old.size.depth / 2));
    assert_eq!(
        (new.colorway.name.as_str(), fixture.get_item("table-lamp-1").bottom, home.items.len()),
        ("Walnut", 1250, 2)
    );
    assert_eq!(
        BillOfMaterials::new(&home, &PriceList::default()).get_cart_total().amounts,
        [Money::from_units(520, "EUR")]
    );
    fixture.call_ok("undo", json!({}));
    assert_eq!((fixture.get_home().items, fixture.get_home().cart), (before.items, before.cart));
}

#[test]
fn blocked_preview_reports_its_conflict_and_an_agent_cannot_confirm_it() {
    let fixture = create_fixture_with_store();
    let preview = fixture
        .call_ok("preview_in_room", json!({"product": "mine/long", "room": "living", "anchor": {"wall": "north"}}));
    assert_eq!((&preview["fits"], &preview["conflicts"][0]["severity"]), (&json!(false), &json!("error")));
    fixture.assert_call_fails("blocked", "confirm_preview", json!({}));
    fixture.call_ok("cancel_preview", json!({}));
    fixture.assert_call_fails("unavailable", "cancel_preview", json!({}));
}

#[test]
fn the_cart_skips_owned_items_counts_packs_and_never_adds_an_item_twice() {
    let fixture = create_fixture_with_store();
    for (product, room, owned) in
        [("tarn-loveseat", "living", false), ("larch-bed-90", "bedroom", true), ("reed-desk", "bedroom", false)]
    {
        fixture.call_ok("place_furniture", json!({"product": product, "room": room, "owned": owned}));
    }
    (0..3).for_each(|_| _ = fixture.call_ok("place_furniture", json!({"product": "mine/pair", "room": "living"})));
    assert_eq!(fixture.call_ok("update_cart", json!({"room": "bedroom"}))["left_out"], json!({"owned": 1}));
    fixture.assert_call_fails("invalid", "update_cart", json!({"item": "bed-1"}));
    fixture.call_ok("update_cart", json!({"room": "all"}));
    assert_eq!(fixture.call_ok("update_cart", json!({"room": "all"}))["changed"], false);
    fixture.call_ok("set_budget", json!({"amount": 500}));
    let cart = fixture.call_ok("get_cart", json!({}));
    assert_eq!((&cart["total"], &cart["over_budget"]), (&json!(["519 EUR", "399.98 GBP"]), &json!("19 EUR")));
    assert_eq!(cart["rooms"][0], json!({"room": "bedroom", "cost": ["99 EUR"]}));

    let total = |input| fixture.call_ok("update_cart", input)["cart"]["total"].clone();
    assert_eq!(total(json!({"action": "remove", "item": "chair-3"})), json!(["519 EUR", "199.99 GBP"]));
    assert_eq!(total(json!({"action": "set_quantity", "product": "mine/pair", "quantity": 0})), json!(["519 EUR"]));
    assert!(
        fixture.assert_call_fails("unavailable", "get_checkout_link", json!({}))["detail"]
            .as_str()
            .unwrap()
            .contains("not for sale")
    );
    assert_eq!(total(json!({"action": "clear"})), json!([]));
}

#[test]
fn maximum_length_shop_text_does_not_exceed_the_result_budget() {
    let (fixture, long) = (TestFixture::new(), "\\\\ é sofa".repeat(60));
    let rows: String =
        (0..40).map(|row| format!("{long},{long},W 200 x D 90 x H 80 cm {long},Colour,{row}{long},1\n")).collect();
    let file = format!("Handle,Title,Body (HTML),Option1 Name,Option1 Value,Variant Price\n{rows}");
    fixture.engine.shop().import_csv(&long, file.as_bytes(), Some("EUR"), 0).unwrap();
    let id = fixture.call_ok("search_catalog", json!({"query": "sofa", "max_price": 1}))["results"][0]["id"].clone();
    for tool in ["get_product", "update_cart"] {
        fixture.call_ok(tool, json!({"product": id}));
    }
    fixture.call_ok("preview_in_room", json!({"product": id, "room": "living"}));
    fixture.call_ok("get_cart", json!({}));
}

#[test]
fn a_replacement_has_the_same_fit_in_the_catalog_and_in_its_preview() {
    let fixture = TestFixture::new();
    fixture.call_ok("furnish_home", json!({}));
    let query =
        CatalogQuery { like: Some("sofa-1".into()), room: Some("living".into()), count: 40, ..CatalogQuery::default() };
    let cards = browse::search_products(
        fixture.engine.shop(),
        &fixture.engine.shop().catalog(),
        &fixture.get_home(),
        &fixture.get_plan(),
        &query,
    )
    .unwrap()
    .cards;
    for ProductCard { choice, fit, .. } in &cards {
        let preview = fixture.call_ok("preview_in_room", json!({"product": choice.product, "replaces": "sofa-1"}));
        assert_eq!(preview["fits"], *fit != FitVerdict::NoRoom, "{}", choice.product);
        assert!(*fit != FitVerdict::Fits || preview["delivery"]["verdict"] != "no_route", "{}", choice.product);
    }
    assert!([FitVerdict::Fits, FitVerdict::NoRoom].iter().all(|fit| cards.iter().any(|card| card.fit == *fit)));
}
