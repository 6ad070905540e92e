//! What a user asks of an agent, in the calls that an agent makes for it, with no page open.

use std::{
    io::{BufRead, BufReader, Write},
    net::TcpListener,
};

use alcove_catalog::ShopSettings;
use alcove_protocol::messages::{Actor, ServerMessage, TabCommand, TabState, ViewKind};
use alcove_scene::Size;
use alcove_tools::{AccessScope, Engine, ProgressReporter, ToolInvocation};
use serde_json::json;
use tempfile::TempDir;

use crate::support::{TestFixture, build_apartment, load_sample_calls};

fn place_sofa(fixture: &TestFixture, product: &str) {
    fixture.call_ok("place_furniture", json!({"product": product, "room": "living", "anchor": {"wall": "north"}}));
}

#[test]
fn resize_by_percent_scales_the_footprint_and_reset_restores_the_product_size() {
    let fixture = TestFixture::new();
    place_sofa(&fixture, "dune-sofa-3");
    let original = fixture.get_item("sofa-1");
    fixture.call_ok("resize_furniture", json!({"item": "sofa", "percent": "110%"}));
    assert_eq!(fixture.get_item("sofa-1").size, Size::new(2398, 1012, 800));
    fixture.call_ok("resize_furniture", json!({"item": "sofa", "reset": true}));
    assert_eq!(fixture.get_item("sofa-1"), original);
    fixture.assert_call_fails("blocked", "resize_furniture", json!({"item": "sofa", "percent": 300}));
    fixture.assert_call_fails("invalid", "resize_furniture", json!({"item": "sofa", "percent": 1.1}));
}

#[test]
fn reset_makes_a_resized_item_the_shops_product_again() {
    let fixture = TestFixture::new();
    fixture.call_ok("add_product", json!({"text": "Fern sofa\n€499\nWidth 180 cm, depth 85 cm, height 80 cm"}));
    place_sofa(&fixture, "Fern sofa");
    let original = fixture.get_item("sofa-1");
    for percent in [90, 80] {
        fixture.call_ok("resize_furniture", json!({"item": "sofa", "percent": percent}));
    }
    assert_eq!(fixture.get_item("sofa-1").product, None);
    let result = fixture.call_ok("resize_furniture", json!({"item": "sofa", "reset": true}));
    let restored = fixture.get_item("sofa-1");
    assert_eq!((restored.size, restored.product), (original.size, original.product));
    assert_eq!(result["item"]["price"], "499 EUR");
}

#[test]
fn last_move_skips_other_edits_undone_moves_and_carried_items() {
    let fixture = TestFixture::new();
    fixture.call_ok("place_furniture", json!({"kind": "desk", "x_cm": 100, "y_cm": 100}));
    fixture.call_ok("place_furniture", json!({"kind": "table_lamp", "anchor": {"on": "desk"}}));
    fixture.call_ok("place_furniture", json!({"kind": "chair", "x_cm": 400, "y_cm": 100}));
    assert_eq!(fixture.call_ok("get_selection", json!({})).get("last_moved"), None);
    fixture.call_as_user("move_furniture", json!({"item": "desk", "dx_cm": 20}));
    fixture.call_ok("move_furniture", json!({"item": "chair", "turn": 90}));
    assert_eq!(fixture.call_ok("get_selection", json!({}))["last_moved"]["items"], json!(["chair-1"]));
    fixture.call_ok("undo", json!({}));
    fixture.call_ok("update_item", json!({"item": "chair", "name": "Mine"}));
    let fixture = fixture.reopen();
    let last_move = &fixture.call_ok("get_selection", json!({}))["last_moved"];
    assert_eq!((&last_move["items"], &last_move["receipt"]), (&json!(["desk-1"]), &json!(4)));
}

#[test]
fn open_tab_reports_its_hover_and_receives_camera_and_share_commands() {
    let fixture = TestFixture::new();
    place_sofa(&fixture, "dune-sofa-3");
    let result = fixture.call_ok("request_share", json!({}));
    assert!(result["opened"] == false && result["url"].as_str().unwrap().ends_with("/h/flat#share"), "{result}");

    let messages = fixture.open_tab();
    let state = TabState { hover: Some("sofa-1".into()), view: ViewKind::Dollhouse, ..TabState::default() };
    fixture.engine.homes().find(&AccessScope::AllHomes, &fixture.home_id).unwrap().set_tab_state(1, state);
    assert_eq!(fixture.call_ok("get_selection", json!({}))["hovered"], "sofa-1");
    fixture.assert_call_fails("invalid", "set_view", json!({"view": "plan", "heading": 90}));
    fixture.call_ok("set_view", json!({"heading": 90}));
    fixture.call_ok("request_share", json!({}));
    let commands = messages.try_iter().filter_map(|message| match message {
        ServerMessage::Command(command) => Some(command),
        _ => None,
    });
    assert_eq!(
        Vec::from_iter(commands),
        [TabCommand::TurnCamera { yaw: Some(90.0), pitch: None }, TabCommand::OpenShare]
    );
}

/// Serves an Outline of one 4 by 3 m room at `/plan`, a web page at `/listing`, and 404 elsewhere. Returns its origin.
fn start_plan_server() -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let origin = format!("http://{}", listener.local_addr().unwrap());
    std::thread::spawn(move || {
        for mut stream in listener.incoming().flatten() {
            let lines = BufReader::new(&stream).lines().map_while(Result::ok);
            let head: Vec<_> = lines.take_while(|line| !line.is_empty()).collect();
            let outline = r#"{"unit":"cm","rooms":[{"polygon":[[0,0],[400,0],[400,300],[0,300]]}]}"#;
            let (status, media_type, body) = match head[0].split(' ').nth(1) {
                Some("/plan") => (200, "application/octet-stream", outline),
                Some("/listing") => (200, "text/html", "<p>A flat</p>"),
                _ => (404, "text/plain", ""),
            };
            write!(stream, "HTTP/1.1 {status} X\r\ncontent-type: {media_type}\r\nconnection: close\r\n\r\n{body}").ok();
        }
    });
    origin
}

#[test]
fn plan_is_imported_from_an_allowed_url_only() {
    let origin = start_plan_server();
    let input = |path: &str| json!({"url": format!("{origin}{path}")});
    let refusal = TestFixture::new().assert_call_fails("invalid", "import_floor_plan", input("/plan"));
    assert!(refusal["detail"].as_str().unwrap().contains("not a public HTTPS address"), "{refusal}");

    let data_directory = TempDir::new().unwrap();
    let settings = ShopSettings { allow: vec![origin.clone()], ..ShopSettings::default() };
    let engine = Engine::open(data_directory.path(), settings).unwrap();
    let home_id = engine.homes().create(&AccessScope::AllHomes, build_apartment()).unwrap().id.clone();
    let fixture = TestFixture { engine, home_id, data_directory };
    for path in ["/listing", "/missing"] {
        assert_eq!(fixture.assert_call_fails("invalid", "import_floor_plan", input(path))["parameter"], "url");
    }
    let home = fixture.call_ok("import_floor_plan", input("/plan"))["home"].take();
    assert_eq!(fixture.call_ok("get_scene_summary", json!({"home": home}))["rooms"][0]["size_cm"], json!([400, 300]));
}

#[test]
fn photograph_reports_progress_and_is_deleted_by_its_url() {
    let (fixture, progress) = (TestFixture::new(), ProgressReporter::new_observed());
    let call = fixture.build_call(Actor::CommandLine, "render_view", json!({"quality": "standard", "width": 64}));
    let photo = fixture.engine.call(&ToolInvocation { progress: progress.clone(), ..call })["url"].take();
    assert!(progress.get_progress().fraction > Some(0.5), "{:?}", progress.get_progress());

    fixture.assert_call_fails("not_found", "delete_photo", json!({"photo": "Attic"}));
    fixture.call_as_user("update_home", json!({"review_everything": true}));
    fixture.assert_call_fails("unavailable", "delete_photo", json!({"photo": photo}));
    fixture.call_as_user("update_home", json!({"review_everything": false}));
    assert_eq!(fixture.call_ok("get_photos", json!({}))["photos"][0]["url"], photo);
    fixture.call_ok("delete_photo", json!({"photo": photo}));
    assert_eq!(fixture.call_ok("get_photos", json!({}))["photos"], json!([]));
}

#[test]
fn rescale_needs_no_confirmation_for_saved_layouts_unless_it_also_overwrites_one() {
    let fixture = TestFixture::new();
    place_sofa(&fixture, "dune-sofa-3");
    fixture.call_ok("save_variant", json!({"name": "A"}));
    fixture.call_ok("set_baseline", json!({}));
    let original = fixture.get_home();
    for factor in [1.02, 0.8, 1.5] {
        fixture.call_ok("set_scale", json!({"factor": factor}));
        assert_ne!(fixture.get_home().variants, original.variants);
        fixture.call_ok("undo", json!({}));
        assert_eq!(fixture.get_home().variants, original.variants);
    }
    let calls = json!([
        {"tool": "set_scale", "input": {"factor": 1.02}},
        {"tool": "move_furniture", "input": {"item": "sofa", "dx_cm": 100}},
        {"tool": "save_variant", "input": {"name": "A"}},
    ]);
    fixture.assert_call_fails("needs_confirmation", "batch", json!({"calls": calls}));
}

#[test]
fn wall_behind_an_item_is_painted() {
    let [expected, actual] = ["north", "behind the sofa"].map(|wall| {
        let fixture = TestFixture::new();
        place_sofa(&fixture, "dune-sofa-3");
        fixture.call_ok("set_finishes", json!({"room": "living", "wall": wall, "wall_color": "terracotta"}));
        fixture.get_home().walls
    });
    assert!(actual == expected && actual != build_apartment().walls);
}

#[test]
fn split_without_a_distance_halves_the_room_as_nearly_as_its_window_allows() {
    let fixture = TestFixture::new();
    fixture.call_ok("edit_walls", json!({"action": "split_room", "room": "bedroom"}));
    // The living room's window spans 170 to 330 cm of its 500.
    fixture.call_ok("edit_walls", json!({"action": "split_room", "room": "living"}));
    let mut areas: Vec<_> = fixture.get_plan().rooms.iter().map(|room| room.area / 1e6).collect();
    areas.sort_by(f64::total_cmp);
    assert!(
        areas.len() == 4 && areas[0] > 5.5 && areas[1..3].iter().all(|area| (area - 6.596).abs() < 0.01),
        "{areas:?}"
    );
}

#[test]
fn items_are_listed_by_price_and_quantities_by_material() {
    let fixture = TestFixture::new();
    for _ in 0..3 {
        fixture.call_ok("place_furniture", json!({"kind": "chair", "room": "bedroom"}));
    }
    place_sofa(&fixture, "tarn-sofa-2");
    fixture.call_ok("place_furniture", json!({"product": "dune-sofa-3", "room": "living"}));
    let rows = fixture.call_ok("find_objects", json!({"by_price": true}))["items"].take();
    assert_eq!([0, 1, 2].map(|index| rows[index]["price"].as_str()), [Some("790 EUR"), Some("540 EUR"), None]);
    let lines = fixture.call_ok("get_quantities", json!({"material": "flooring"}))["lines"].take();
    let area: f64 = lines.as_array().unwrap().iter().map(|line| line["area_m2"].as_f64().unwrap()).sum();
    assert!((area - 33.6).abs() < 0.3, "{lines}");
    assert_eq!(fixture.call_ok("get_export_link", json!({"format": "pdf", "scale": "1:50"}))["scale"], 50);
}

#[test]
fn opening_is_named_by_its_room() {
    let fixture = TestFixture::new();
    fixture.call_ok("move_opening", json!({"opening": "the bedroom's window", "sill_cm": 50}));
    assert_eq!(fixture.get_plan().get_opening("window-2").unwrap().sill, 500);
    let error = fixture.assert_call_fails("invalid", "remove_opening", json!({"opening": "living door"}));
    assert_eq!(error["alternatives"], json!(["door-1", "door-2"]));
    fixture.assert_call_fails("not_found", "remove_opening", json!({"opening": "bedroom hatch"}));
}

#[test]
fn kitchen_color_applies_to_every_run_and_keeps_the_worktop() {
    let fixture = TestFixture::new();
    for wall in ["north", "east"] {
        fixture.call_ok("place_furniture", json!({"kind": "kitchen", "room": "bedroom", "anchor": {"wall": wall}}));
    }
    let cost = fixture.call_ok("edit_kitchen", json!({"item": "kitchen", "worktop": "steel"}))["cost"].take();
    let before = fixture.get_item("kitchen-1").colorway;
    assert_eq!(fixture.call_ok("edit_kitchen", json!({"item": "bedroom", "color": "dark green"}))["cost"], cost);
    for after in ["kitchen-1", "kitchen-2"].map(|id| fixture.get_item(id).colorway) {
        assert!(after.name.starts_with("dark green, ") && after.main != before.main && after.accent == before.accent);
    }
}

#[test]
fn hypothetical_works_cost_what_the_real_ones_do_and_change_nothing() {
    let fixture = TestFixture::new();
    let calls = json!([
        {"tool": "set_rate", "input": {"item": "demolish_wall", "price": 50}},
        {"tool": "edit_walls", "input": {"action": "merge_rooms", "room": "living", "with": "bedroom"}},
    ]);
    let original = fixture.get_home();
    let estimate = fixture.call_ok("get_works", json!({"calls": calls}));
    assert_eq!((fixture.get_home(), &estimate["works"][0]["rate"]), (original, &json!("demolish_wall")));
    fixture.assert_call_fails("invalid", "get_works", json!({"calls": [{"tool": "furnish_home"}]}));

    fixture.call_ok("set_baseline", json!({}));
    fixture.call_as_user("batch", json!({"calls": calls}));
    let actual = fixture.call_ok("get_works", json!({}));
    assert_eq!((&estimate["total"], &estimate["works"]), (&actual["total"], &actual["works"]));
}

#[test]
fn only_tools_that_move_the_view_need_an_open_page() {
    let (fixture, mut failed_tools) = (TestFixture::new(), std::collections::BTreeSet::new());
    for step in load_sample_calls() {
        let call = fixture.build_call(Actor::Agent("Ada".into()), step[0].as_str().unwrap(), step[1].clone());
        let result = fixture.engine.call(&ToolInvocation { is_confirmed: true, ..call.clone() });
        let needs_page = result["detail"].as_str().is_some_and(|detail| detail.contains("page"));
        if result["ok"] != true && (step.len() < 3 || needs_page) {
            failed_tools.insert(call.tool);
        }
    }
    assert_eq!(Vec::from_iter(failed_tools), ["focus_object", "set_mode", "set_time_of_day", "set_view"]);
}

#[test]
fn agent_undoes_its_own_additions_without_confirmation_until_someone_else_edits() {
    let fixture = TestFixture::new();
    let original = fixture.get_home();
    fixture.call_ok("edit_walls", json!({"action": "split_room", "room": "bedroom"}));
    fixture.call_ok("place_furniture", json!({"kind": "piano", "room": "living", "owned": true}));
    fixture.call_ok("save_variant", json!({"name": "A"}));
    for _ in 0..3 {
        fixture.call_ok("undo", json!({}));
    }
    let home = fixture.get_home();
    assert!(home.walls == original.walls && home.items.is_empty() && home.variants.is_empty());

    let receipt = fixture.call_ok("edit_walls", json!({"action": "split_room", "room": "bedroom"}))["receipt"].take();
    assert_eq!(fixture.call_as("Bo", "undo", json!({"receipt": receipt}))["error"], "needs_confirmation");
    fixture.call_as_user("place_furniture", json!({"kind": "chair", "room": "living"}));
    fixture.assert_call_fails("needs_confirmation", "undo", json!({"receipt": receipt}));
}
