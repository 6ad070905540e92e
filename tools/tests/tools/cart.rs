//! Cart lines follow their items, and totals use whole packs and current prices.

use alcove_export::ExportFormat;
use alcove_protocol::messages::{Actor, shop::CatalogQuery};
use alcove_scene::{CartLine, Home};
use alcove_tools::{AccessScope, shop::browse};
use serde_json::{Value, json};

use crate::{
    cost_agreement::{TabReplica, export_file, read_shopping_list},
    mock_store::MockStore,
    support::TestFixture,
};

fn place_products(fixture: &TestFixture, product: &str, room: &str, count: usize) {
    (0..count).for_each(|_| _ = fixture.call_ok("place_furniture", json!({"product": product, "room": room})));
}

fn get_cart(fixture: &TestFixture) -> Value {
    fixture.call_ok("get_cart", json!({}))
}

fn get_summary_cost(fixture: &TestFixture) -> Value {
    fixture.call_ok("get_scene_summary", json!({}))["cost"].take()
}

/// A home with two loveseats at 420 EUR, both in the cart, and the empty layout `Bare`.
fn create_filled_cart() -> TestFixture {
    let fixture = TestFixture::new();
    fixture.call_ok("save_variant", json!({"name": "Bare"}));
    place_products(&fixture, "tarn-loveseat", "living", 2);
    fixture.call_ok("update_cart", json!({"room": "all"}));
    fixture
}

#[test]
fn cart_line_is_updated_with_its_items_in_the_same_undo_step() {
    let fixture = create_filled_cart();
    let before = fixture.get_home();
    for (tool, input, expected_total) in [
        ("remove_furniture", json!({"items": ["sofa-1"]}), json!(["420 EUR"])),
        ("update_item", json!({"item": "sofa-1", "owned": true}), json!(["420 EUR"])),
        ("clear_room", json!({"room": "living"}), json!([])),
        ("clear_home", json!({}), json!([])),
        ("load_variant", json!({"variant": "Bare"}), json!([])),
        ("furnish_home", json!({"replace": true}), json!([])),
    ] {
        fixture.call_as_user(tool, input);
        let cart = get_cart(&fixture);
        assert_eq!((&cart["total"], &cart["notices"]), (&expected_total, &json!([])), "{tool}");
        fixture.call_as_user("undo", json!({}));
        assert_eq!((&fixture.get_home().items, &fixture.get_home().cart), (&before.items, &before.cart), "{tool}");
    }
}

#[test]
fn approved_removal_deletes_a_cart_line_added_after_the_proposal() {
    let fixture = TestFixture::new();
    place_products(&fixture, "tarn-loveseat", "living", 1);
    let calls = json!([{"tool": "remove_furniture", "input": {"items": ["sofa-1"]}}]);
    fixture.call_ok("propose_changes", json!({"reason": "Too large", "calls": calls}));
    fixture.call_as_user("update_cart", json!({"item": "sofa-1"}));
    let open = fixture.engine.homes().find(&AccessScope::AllHomes, &fixture.home_id).unwrap();
    let proposal = fixture.engine.sessions().take_snapshot(&open, false).unwrap().stage.proposals.remove(0);
    let caller = fixture.build_call(Actor::Person, "", Value::Null).caller;
    fixture.engine.decide_proposal(&open, caller, &proposal.id, &proposal.fingerprint, true, "");
    drop(open);
    let home = fixture.reopen().get_home();
    assert!(home.items.is_empty() && home.cart.is_empty(), "{:?}", home.cart);
}

#[test]
fn notice_is_reported_for_an_orphaned_cart_line_but_not_for_an_unplaced_product() {
    let home = create_filled_cart().get_home();
    let (line_id, line) = home.cart.iter().next().unwrap();
    // A removal used to unlink the item and keep the quantity. Loading a layout used to keep the link too.
    for linked_count in [1, 2] {
        let mut stored: Home = home.clone();
        stored.items.remove("sofa-2");
        stored.cart.insert(line_id.clone(), CartLine { items: line.items[..linked_count].into(), ..line.clone() });
        let fixture = TestFixture::with_home(stored.clone());
        place_products(&fixture, "reed-desk", "bedroom", 1);
        assert_eq!(fixture.get_home().cart, stored.cart);
        assert_eq!(get_cart(&fixture)["notices"][0]["kind"], "not_placed");
        assert_eq!(fixture.call("get_checkout_link", json!({}))["notices"][0]["kind"], "not_placed");
        assert!(read_shopping_list(&fixture, None)[0]["Note"].contains("only 1 of the 2"));

        fixture.call_ok("update_cart", json!({"line": line_id, "quantity": 3}));
        fixture.call_ok("update_cart", json!({"product": "mere-sideboard-200"}));
        assert_eq!(get_cart(&fixture)["notices"], json!([]));
    }
}

#[test]
fn cart_line_of_a_resized_product_reports_a_size_mismatch() {
    let fixture = TestFixture::new();
    place_products(&fixture, "tarn-sofa-3", "living", 1);
    fixture.call_ok("resize_furniture", json!({"item": "sofa-1", "width_cm": 180}));
    fixture.call_ok("update_cart", json!({"item": "sofa-1"}));
    let expected = "The size differs: it is sold at 204 × 88 × 78 cm, and is 180 × 88 × 78 cm in the room.";
    let cart = get_cart(&fixture);
    assert_eq!((&cart["lines"][0]["note"], &cart["notices"][0]["kind"]), (&json!(expected), &json!("size_differs")));
    assert_eq!(read_shopping_list(&fixture, None)[0]["Note"], expected);

    fixture.call_ok("resize_furniture", json!({"item": "sofa-1", "width_cm": 204}));
    assert_eq!(get_cart(&fixture)["notices"], json!([]));
}

#[test]
fn item_with_a_reassigned_variant_id_resolves_to_the_variant_of_its_size() {
    let file = "Handle,Title,Option1 Name,Option1 Value,Variant Price
table,Dining table,Size,180 x 90 x 75 cm,600
table,,,240 x 90 x 75 cm,900
";
    let import_catalog =
        |fixture: &TestFixture| fixture.engine.shop().import_csv("Mine", file.as_bytes(), Some("EUR"), 0).unwrap();
    let fixture = TestFixture::new();
    import_catalog(&fixture);
    place_products(&fixture, "mine/table", "living", 1);
    let (mut home, catalog) = (fixture.get_home(), fixture.engine.shop().catalog());
    let stored = home.items.get_mut("dining-table-1").unwrap().product.as_mut().unwrap();
    stored.variant = Some(catalog.get("mine/table").unwrap().variants[1].id.clone());

    let fixture = TestFixture::with_home(home);
    import_catalog(&fixture);
    assert_eq!(fixture.call_ok("update_cart", json!({"room": "all"}))["cart"]["total"], json!(["600 EUR"]));
    assert_eq!(get_summary_cost(&fixture), json!(["600 EUR"]));
}

#[test]
fn three_chairs_sold_in_pairs_cost_two_packs_in_every_total() {
    let (_store, fixture) = MockStore::start();
    place_products(&fixture, "Chair, set of 2", "living", 2);
    let placed = fixture.call_ok("place_furniture", json!({"product": "Chair, set of 2", "room": "bedroom"}));
    assert_eq!(placed["item"]["price_note"], "€50 each, sold in packs of 2");
    let row = &read_shopping_list(&fixture, None)[0];
    assert_eq!([&row["Quantity"], &row["Total"], &row["Pieces in pack"]], ["2", "200", "2"]);
    assert_eq!(get_summary_cost(&fixture), json!(["200 EUR"]));
    assert_eq!(fixture.call_ok("update_cart", json!({"room": "all"}))["cart"]["total"], json!(["200 EUR"]));
    assert_eq!(fixture.call_ok("get_checkout_link", json!({}))["links"][0]["subtotal"], "200 EUR");
}

#[test]
fn furnishing_cost_in_whole_packs_does_not_exceed_the_budget() {
    let file = "Handle,Title,Body (HTML),Variant Price
table,Dining table,W 120 x D 80 x H 75 cm,200
chair,\"Dining chair, set of 6\",W 45 x D 50 x H 80 cm,600
";
    for (budget, expected_cost) in [(700, json!([])), (800, json!(["800 EUR"]))] {
        let fixture = TestFixture::new();
        fixture.engine.shop().import_csv("Mine", file.as_bytes(), Some("EUR"), 0).unwrap();
        let result = fixture.call_ok("furnish_home", json!({"store": "mine", "adults": 2, "budget": budget}));
        assert_eq!((get_summary_cost(&fixture), &result["cost"]), (expected_cost.clone(), &expected_cost[0]));
    }
}

#[test]
fn total_reports_its_excluded_items() {
    let fixture = create_filled_cart();
    let file = "Handle,Title,Variant Price\nlamp,Floor lamp,\nstool,Stool,20\n";
    fixture.engine.shop().import_csv("Mine", file.as_bytes(), Some("GBP"), 0).unwrap();
    ["mine/lamp", "mine/stool"].iter().for_each(|product| place_products(&fixture, product, "bedroom", 1));
    fixture.call_ok("update_cart", json!({"room": "all"}));
    let expected = "1 piece has no price, and is not counted. Only prices in EUR count against the budget.";
    let result = fixture.call_ok("set_budget", json!({"amount": 1000, "currency": "EUR"}));
    assert_eq!((&result["remaining"], &result["note"]), (&json!("160 EUR"), &json!(expected)));
    assert_eq!(fixture.call_ok("get_scene_summary", json!({}))["cost_note"], expected);
    assert_eq!(get_cart(&fixture)["rooms"][0], json!({"room": "bedroom", "cost": ["20 GBP"], "unpriced": 1}));
}

#[test]
fn store_price_increase_updates_every_total_and_persists_after_undo() {
    let (store, fixture) = MockStore::start();
    place_products(&fixture, "Harbour sofa", "living", 1);
    fixture.call_ok("update_cart", json!({"room": "all"}));
    fixture.call_ok("set_budget", json!({"amount": 800}));
    let mut tab = TabReplica::open(&fixture);
    store.lock_state().prices.insert("1".into(), 899_000);
    assert_eq!(fixture.call_ok("get_checkout_link", json!({}))["links"][0]["subtotal"], "899 EUR");

    assert_eq!(tab.compute_bill().get_cart_total().to_string(), "€899");
    assert_eq!(get_summary_cost(&fixture), json!(["899 EUR"]));
    assert_eq!(fixture.call_ok("get_product", json!({"product": "sofa-1"}))["price"], "899 EUR");
    assert_eq!(read_shopping_list(&fixture, None)[0]["Total"], "899");
    let (cart, board) = (get_cart(&fixture), export_file(&fixture, ExportFormat::Board, None));
    assert_eq!((&cart["over_budget"], &cart["rooms"][0]["cost"]), (&json!("99 EUR"), &json!(["899 EUR"])));
    assert_eq!(cart["notices"][0]["detail"], "Harbour sofa (Red) now costs €899. It was €749.90.");

    fixture.call_ok("update_cart", json!({"action": "accept_changes"}));
    assert_eq!(get_cart(&fixture)["notices"], json!([]));
    assert!(export_file(&fixture, ExportFormat::Board, None) == board, "the board showed another price");
    fixture.call_ok("undo", json!({}));
    assert_eq!(get_summary_cost(&fixture.reopen()), json!(["899 EUR"]));
}

#[test]
fn replacement_search_accepts_a_different_kind() {
    let fixture = create_filled_cart();
    let query =
        CatalogQuery { like: Some("sofa-1".into()), words: "armchair".into(), count: 1, ..CatalogQuery::default() };
    let results = browse::search_products(
        fixture.engine.shop(),
        &fixture.engine.shop().catalog(),
        &fixture.get_home(),
        &fixture.get_plan(),
        &query,
    )
    .unwrap();
    assert_eq!(results.cards[0].item.kind, alcove_scene::Kind::Armchair);
}
