//! Seeded mutation tests for all external input: tool inputs, documents, plans, shop data and typed text.

mod drawings;
mod mutation;
mod plans;
mod schemas;
mod shops;
mod typed;

use alcove_export as export;
use alcove_geometry::walls;
use alcove_protocol::{ErrorKind, messages::Actor};
use alcove_scene::Home;
use alcove_tools::{AccessScope, ToolInvocation};
use mutation::{iter_seeded_rounds, mutate_json, mutate_value};
use serde_json::{Value, json};

use crate::support::TestFixture;

#[track_caller]
fn assert_call_does_not_panic(fixture: &TestFixture, tool: &str, input: Value, seed: u64) {
    let call = ToolInvocation { is_confirmed: true, ..fixture.build_call(Actor::CommandLine, tool, input.clone()) };
    let error_kind = fixture.engine.try_call(&call).err().map(|error| error.kind);
    assert_ne!(error_kind, Some(ErrorKind::Panic), "seed {seed}: {tool} {input}");
}

/// A furnished home that uses every kind of stored record.
fn create_complete_fixture() -> TestFixture {
    let fixture = TestFixture::new();
    let slopes = json!([{"wall": "north", "knee_cm": 150, "run_cm": 120}]);
    let tiles = json!({"width_cm": 20, "height_cm": 10});
    for (tool, input) in [
        ("set_baseline", json!({})),
        ("set_household", json!({"adults": 2, "child_ages": [4]})),
        ("update_room", json!({"room": "bedroom", "slopes": slopes})),
        ("plan_kitchen", json!({"room": "living"})),
        ("plan_storage", json!({"room": "bedroom"})),
        ("furnish_home", json!({})),
        ("set_finishes", json!({"room": "living", "wall": "north", "wall_tiles": tiles, "covering_height_cm": 120})),
        ("set_finishes", json!({"room": "bedroom", "wall": "east", "wallpaper": "floral", "repeat_cm": 53})),
        ("edit_site", json!({"action": "add_building", "side": "south", "distance_cm": 1200, "height_cm": 900})),
        ("edit_site", json!({"action": "add_trees", "side": "west"})),
        ("update_home", json!({"place": "Zurich"})),
        ("plan_electrical", json!({})),
        ("set_rate", json!({"item": "paint", "price": 40, "coverage": 12, "coats": 3, "pack_size": 5})),
        ("annotate_plan", json!({"text": "Keep", "about": "living"})),
        ("annotate_plan", json!({"at": {"x_cm": 0, "y_cm": 0}, "to": {"x_cm": 300, "y_cm": 0}})),
        ("save_view", json!({"name": "Sofa", "room": "living"})),
        ("set_budget", json!({"amount": 9000})),
    ] {
        fixture.call_as_user(tool, input);
    }
    fixture
}

/// Asserts that the open home can be queried, and exported in each of `formats`.
fn assert_home_is_usable(fixture: &TestFixture, formats: &[&str], seed: u64) {
    let queries = [
        "get_scene_summary",
        "get_conflicts",
        "get_design_report",
        "get_routes",
        "get_cart",
        "get_quantities",
        "get_works",
        "get_sunlight",
    ];
    for tool in queries {
        assert_call_does_not_panic(fixture, tool, json!({}), seed);
    }
    let (home, plan) = (fixture.get_home(), fixture.get_plan());
    for format in formats {
        let result = export::export_home(format.parse().unwrap(), &home, &plan, &Default::default());
        assert!(matches!(result, Ok(_) | Err(export::ExportError::TooLarge { .. })), "seed {seed}: {format}");
    }
}

#[test]
fn mutated_inputs_do_not_panic_or_corrupt_the_home() {
    let sample_calls: Vec<Vec<Value>> = serde_json::from_str(include_str!("../calls.json")).unwrap();
    for (seed, mut random) in iter_seeded_rounds(6) {
        let fixture = TestFixture::new();
        for step in &sample_calls {
            let tool = step[0].as_str().unwrap();
            for _ in 0..4 * step[1].as_object().unwrap().len() {
                let mut input = step[1].clone();
                mutate_value(&mut input, &mut random);
                assert_call_does_not_panic(&fixture, tool, input, seed);
            }
            assert_call_does_not_panic(&fixture, tool, step[1].clone(), seed);
        }
        let home = fixture.get_home();
        assert_eq!((walls::validate_home(&home), fixture.reopen().get_home()), (Ok(()), home), "seed {seed}");
    }
}

#[test]
fn a_mutated_document_is_rejected_or_usable() {
    let fixture = create_complete_fixture();
    let (original, mut fixture) = (json!(fixture.get_home()), fixture);
    let mut rejected_count = 0;
    for (seed, mut random) in iter_seeded_rounds(40) {
        // Most mutations are rejected, so each round draws until one is accepted.
        let try_create = |_| {
            let document = Some(mutate_json(&original, &mut random)).filter(|document| *document != original)?;
            let home = Home::from_file_bytes(document.to_string().as_bytes()).ok().flatten();
            let open = home.and_then(|home| fixture.engine.homes().create(&AccessScope::AllHomes, home).ok());
            rejected_count += usize::from(open.is_none());
            open
        };
        let open = (0..1000).find_map(try_create).unwrap_or_else(|| panic!("seed {seed}: every document was rejected"));
        fixture.home_id = open.id.clone();
        // The slow formats take turns.
        let slow_format = ["glb", "drawings", "dxf", "usdz"][seed as usize % 4];
        assert_home_is_usable(&fixture, &["svg", "outline", "quantities", slow_format], seed);
    }
    assert!(rejected_count > 0);
}
