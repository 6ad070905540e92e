//! Items, rooms, walls and finishes that a call describes in a homeowner's words.

use alcove_scene::{Color, Material};
use serde_json::json;

use crate::support::TestFixture;

fn create_furnished_fixture() -> TestFixture {
    let fixture = TestFixture::new();
    for input in [
        json!({"kind": "sofa", "room": "living", "anchor": {"wall": "north"}, "colorway": "green"}),
        json!({"kind": "dining_table", "x_cm": 250, "y_cm": 250}),
        json!({"kind": "chair", "anchor": {"next_to": "dining table"}}),
        json!({"kind": "chair", "anchor": {"next_to": "dining table"}}),
        json!({"kind": "desk", "room": "bedroom", "anchor": {"wall": "north"}}),
        json!({"kind": "chair", "anchor": {"next_to": "desk"}}),
        json!({"kind": "table_lamp", "anchor": {"on": "desk"}}),
        json!({"kind": "floor_lamp", "room": "bedroom"}),
        json!({"kind": "floor_lamp", "room": "living"}),
        json!({"kind": "tv_bench", "room": "living"}),
    ] {
        fixture.call_ok("place_furniture", input);
    }
    fixture
}

#[test]
fn description_selects_exactly_the_items_that_it_fits() {
    let fixture = create_furnished_fixture();
    for (phrase, expected) in [
        ("our green couch", json!(["sofa-1"])),
        ("the dining chairs", json!(["chair-1", "chair-2"])),
        ("desk chair", json!(["chair-3"])),
        ("all the lamps in the bedroom", json!(["floor-lamp-1", "table-lamp-1"])),
        ("the living room's lamp", json!(["floor-lamp-2"])),
        ("lounge lamp", json!(["floor-lamp-2"])),
        ("TV stand", json!(["tv-bench-1"])),
    ] {
        assert_eq!(fixture.call_ok("remove_furniture", json!({"items": [phrase]}))["removed"], expected, "{phrase}");
        fixture.call_ok("undo", json!({}));
    }
    for phrase in ["red sofa", "sofa-7", "sofa cushion", "bedroom sofa", "attic lamps", "bedroom window", "", "the"] {
        assert_eq!(fixture.call("remove_furniture", json!({"items": [phrase]}))["ok"], false, "{phrase}");
    }
    let error = fixture.assert_call_fails("invalid", "remove_furniture", json!({"items": ["bedroom lamp"]}));
    assert_eq!(error["alternatives"], json!(["floor-lamp-1", "table-lamp-1"]));
}

#[test]
fn room_is_described_by_its_purpose_and_size() {
    let fixture = TestFixture::new();
    let input = json!({"name": "Anna", "purpose": "child", "width_cm": 250, "depth_cm": 250, "next_to": "living", "side": "north"});
    fixture.call_ok("create_room", input);
    for (phrase, expected) in [("the main bedroom", "Bedroom"), ("small bedroom", "Anna"), ("sitting room", "Living")] {
        assert_eq!(fixture.call_ok("get_room_details", json!({"room": phrase}))["room"]["name"], expected, "{phrase}");
    }
    for phrase in ["bedroom 7", "Ben's bedroom", "small", "big bathroom"] {
        fixture.assert_call_fails("not_found", "get_room_details", json!({"room": phrase}));
    }
}

#[test]
fn wall_is_described_by_what_is_at_it_or_opposite_it() {
    let fixture = TestFixture::new();
    let place = |kind: &str, wall: &str| {
        fixture.call_ok("place_furniture", json!({"kind": kind, "room": "living", "anchor": {"wall": wall}}))["item"]
            .take()
    };
    fixture.call_ok("add_opening", json!({"kind": "window", "room": "living", "wall": "west", "width_cm": 60}));
    let sofa = place("sofa", "opposite the window");
    assert_eq!((&sofa["wall"], sofa["x_cm"].as_f64()), (&json!("north"), Some(250.0)));
    assert_eq!(place("bench", "the wall facing the couch")["wall"], "south");
    assert_eq!(place("picture", "behind the sofa")["wall"], "north");
    assert_eq!(place("plant", "the wall with the front door")["wall"], "west");
    let input = json!({"kind": "desk", "room": "bedroom", "anchor": {"wall": "opposite the sofa"}});
    fixture.assert_call_fails("not_found", "place_furniture", input);
}

#[test]
fn floor_is_a_material_with_an_optional_color() {
    let fixture = TestFixture::new();
    for (phrase, material, rgb) in [
        ("light oak", Material::Boards, 0xe2d2b6),
        ("oak laminate", Material::Boards, 0xd3b184),
        ("Walnut parquet", Material::Herringbone, 0x957050),
        ("grey tiles", Material::Tile, 0x9a9a98),
        ("marble", Material::Stone, 0xe6e2da),
        ("navy carpet", Material::Wool, 0x273650),
    ] {
        fixture.call_ok("set_finishes", json!({"room": "living", "floor": phrase}));
        let floor = fixture.get_home().rooms.get("living").unwrap().floor;
        assert_eq!((floor.material, floor.color), (material, Color(rgb)), "{phrase}");
    }
    let error = fixture.assert_call_fails("not_found", "set_finishes", json!({"room": "living", "floor": "green"}));
    assert_eq!(error["floors"][0], "Oak boards");
    fixture.call_ok("set_finishes", json!({"room": "living", "wall_color": "Duck-egg blue"}));
    assert_eq!(fixture.get_home().rooms.get("living").unwrap().walls.color, Color(0xb5d0c8));
}

#[test]
fn kind_and_purpose_accept_synonyms_and_an_unknown_kind_lists_all() {
    let fixture = TestFixture::new();
    for (synonym, expected) in [
        ("washing_machine", "washer"),
        ("bookcase", "shelf"),
        ("Couch", "sofa"),
        ("dresser", "chest"),
        ("nightstand", "bedside_table"),
        ("closet", "wardrobe"),
        ("TV stand", "tv_bench"),
        ("chest of drawers", "chest"),
    ] {
        let result = fixture.call_ok("place_furniture", json!({"kind": synonym, "room": "living"}));
        assert_eq!(result["item"]["kind"], expected);
        fixture.call_ok("undo", json!({}));
    }
    let result = fixture.call_ok("update_room", json!({"room": "bedroom", "purpose": "nursery"}));
    assert_eq!(result["room"]["purpose"], "child");
    fixture.assert_call_fails("invalid", "place_furniture", json!({"kind": "dog bed", "room": "living"}));
    let error = fixture.assert_call_fails("invalid", "place_furniture", json!({"kind": "treadmill"}));
    assert_eq!(error["alternatives"].as_array().unwrap().len(), alcove_scene::Kind::ALL.len());
}
