use alcove_scene::{Color, Kind, Material, RoomType};
use alcove_shapes::palette;
use serde_json::json;

use crate::support::TestFixture;

fn place_item(fixture: &TestFixture, what: serde_json::Value, room: &str) -> String {
    let mut input = what;
    input["room"] = room.into();
    fixture.call_ok("place_furniture", input)["item"]["id"].as_str().unwrap().to_owned()
}

#[test]
fn product_accepts_only_its_colorways_and_updates_its_cart_line() {
    let fixture = TestFixture::new();
    let sofa = place_item(&fixture, json!({"product": "dune-sofa-3", "colorway": "Sage"}), "living");
    fixture.call_ok("update_cart", json!({"item": sofa}));
    let before = fixture.get_item(&sofa);
    fixture.call_ok("set_colorway", json!({"item": "sofa", "colorway": "ink BLUE"}));

    let (after, home) = (fixture.get_item(&sofa), fixture.get_home());
    assert_eq!((&*after.colorway.name, after.at, after.size), ("Ink blue", before.at, before.size));
    let lines: Vec<_> = home.cart.values().collect();
    assert_eq!((lines.len(), lines[0].quantity, Some(&lines[0].product)), (1, 1, after.product.as_ref()));
    assert_eq!(lines[0].product.variant.as_deref(), Some("ink-blue"));

    let error = fixture.assert_call_fails("not_found", "set_colorway", json!({"item": sofa, "colorway": "#ff00ff"}));
    assert!(error["colorways"].as_array().unwrap().contains(&json!("Cognac")));
}

#[test]
fn recoloring_a_pack_item_preserves_its_unit_price() {
    let fixture = TestFixture::new();
    let file = "Handle,Title,Option1 Name,Option1 Value,Price\npair,Pair of chairs,Colour,Red,200\npair,,,Blue,240\n";
    fixture.engine.shop().import_csv("Mine", file.as_bytes(), Some("EUR"), 0).unwrap();
    let chair = place_item(&fixture, json!({"product": "mine/pair"}), "living");
    fixture.call_ok("set_colorway", json!({"item": chair, "colorway": "blue"}));
    assert_eq!(fixture.get_item(&chair).product.unwrap().price.unwrap().to_string(), "€120");
}

#[test]
fn generic_item_accepts_a_color_name_or_hex_code() {
    let fixture = TestFixture::new();
    let chairs = [(); 2].map(|()| place_item(&fixture, json!({"kind": "armchair"}), "living"));
    fixture.call_ok("set_colorway", json!({"items": chairs, "colorway": "#102030"}));
    assert!(chairs.iter().all(|chair| fixture.get_item(chair).colorway.main.color == Color(0x102030)));

    fixture.call_ok("set_colorway", json!({"item": chairs[0], "colorway": "navy leather"}));
    let main = fixture.get_item(&chairs[0]).colorway.main;
    assert!(main.material == Material::Leather && main.color.to_rgb()[2] > main.color.to_rgb()[0], "{main:?}");
    fixture.assert_call_fails("not_found", "set_colorway", json!({"item": chairs[0], "colorway": "zzz"}));
}

#[test]
fn palette_restyles_one_room_and_skips_locked_and_owned_items() {
    let fixture = TestFixture::new();
    let sofa = place_item(&fixture, json!({"product": "dune-sofa-3"}), "living");
    let [owned, locked, free] = [(); 3].map(|()| place_item(&fixture, json!({"kind": "armchair"}), "living"));
    let bed = place_item(&fixture, json!({"kind": "bed"}), "bedroom");
    fixture.call_ok("update_item", json!({"item": owned, "owned": true}));
    fixture.call_ok("update_item", json!({"item": locked, "locked": true}));
    let before = fixture.get_home();

    let result = fixture.call_ok("apply_palette", json!({"palette": "Mid-century", "room": "living"}));
    let (home, palette) = (fixture.get_home(), palette::find_palette("mid-century").unwrap());
    assert_eq!((&result["recolored"], result["kept"].as_array().unwrap().len()), (&json!(2), 2));
    assert_eq!(home.rooms.get("living").unwrap().floor, palette.get_floor_finish(RoomType::Living));
    assert_eq!(fixture.get_item(&free).colorway, palette.get_colorway(Kind::Armchair));
    assert_eq!(fixture.get_item(&sofa).product.unwrap().variant.as_deref(), Some("forest"));
    assert!([owned, locked, bed].iter().all(|id| home.items.get(id) == before.items.get(id)));
    assert_eq!((home.rooms.get("bedroom"), &home.settings.palette), (before.rooms.get("bedroom"), &None));

    fixture.call_ok("undo", json!({}));
    assert_eq!(fixture.get_home(), before);
}

#[test]
fn new_items_use_the_home_palette() {
    let fixture = TestFixture::new();
    fixture.call_ok("apply_palette", json!({"palette": "loft"}));
    assert_eq!(fixture.get_item(&place_item(&fixture, json!({"kind": "sofa"}), "living")).colorway.name, "Cognac");
    let error = fixture.assert_call_fails("not_found", "apply_palette", json!({"palette": "baroque"}));
    assert_eq!(error["palettes"].as_array().unwrap().len(), palette::ALL.len());
}

#[test]
fn set_finishes_changes_only_the_given_surfaces() {
    let fixture = TestFixture::new();
    let before = fixture.get_home();
    fixture.call_ok("set_finishes", json!({"room": "bedroom", "floor": "clay tile"}));
    fixture.call_ok("set_finishes", json!({"room": "all", "wall_color": "moss"}));
    let home = fixture.get_home();
    assert_eq!(home.rooms.get("bedroom").unwrap().floor.material, Material::Tile);
    assert_eq!(home.rooms.get("living").unwrap().floor, before.rooms.get("living").unwrap().floor);
    assert!(home.rooms.values().all(|room| room.walls.color == Color(0x86977f)));
    fixture.assert_call_fails("invalid", "set_finishes", json!({"room": "living", "wall_color": "zzz"}));
    fixture.assert_call_fails("invalid", "set_finishes", json!({"room": "living"}));
}

#[test]
fn export_tools_return_a_plan_image_and_valid_links() {
    let fixture = TestFixture::new();
    let result = fixture.call_ok("get_plan_image", json!({"room": "bedroom"}));
    assert!(result["image"]["data"].as_str().unwrap().starts_with("iVBORw0KGgo"));
    assert!(result["url"].as_str().unwrap().ends_with("/export/png?room=bedroom&ids=true"));

    let link = fixture.call_ok("get_export_link", json!({"format": "PDF", "paper": "A4"}));
    assert!(link["url"].as_str().unwrap().ends_with("/export/pdf?paper=a4"));
    let error =
        fixture.assert_call_fails("invalid", "get_export_link", json!({"format": "pdf", "paper": "a4", "scale": 10}));
    assert!(error["detail"].as_str().unwrap().contains("does not fit on A4"));
}
