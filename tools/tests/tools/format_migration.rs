//! A home of format 1 with kitchens, as release 0.1.0 wrote it.
//!
//! Its history: the one-bedroom template, a resized run, a recolored one, a cooker placed in a run, an L-shaped run that
//! was turned, removed and restored, a plant on a run, a saved layout, and an undone rename. A resize is proposed.

use alcove_geometry::{Layout, Plan, kitchen, primitives::footprint::compute_footprint};
use alcove_protocol::messages::Actor;
use alcove_scene::{FORMAT_VERSION, Home, Item, Kind, ModuleKind};
use alcove_tools::{AccessScope, Engine};
use serde_json::json;

use crate::support::TestFixture;

const DOCUMENT: &[u8] = include_bytes!("../../../e2e/fixtures/format-1-kitchens/home.json");

fn open_released_database() -> TestFixture {
    let data_directory = tempfile::TempDir::new().unwrap();
    let database = include_bytes!("../../../e2e/fixtures/format-1-kitchens/alcove.db");
    std::fs::write(data_directory.path().join("alcove.db"), database).unwrap();
    let engine = Engine::open(data_directory.path(), Default::default()).unwrap();
    TestFixture { engine, home_id: "kitchens".into(), data_directory }
}

fn iter_runs(home: &Home) -> impl Iterator<Item = &Item> {
    home.items.values().filter(|item| item.kind == Kind::Kitchen)
}

#[track_caller]
fn assert_runs_have_modules(home: &Home) {
    for item in iter_runs(home) {
        assert_eq!(item.shape.kitchen.as_ref().map(|run| run.get_length()), Some(item.size.width));
    }
}

#[test]
fn stored_kitchens_keep_their_footprints_and_get_one_of_each_essential() {
    use alcove_geometry::primitives::{lines::measure_intersection_area, polygon::compute_signed_area};
    let (home, original) = (open_released_database().get_home(), Home::from_file_bytes(DOCUMENT).unwrap().unwrap());
    assert_eq!(home.alcove, FORMAT_VERSION);
    assert_runs_have_modules(&home);
    let measure_area =
        |home: &Home| iter_runs(home).map(|run| compute_signed_area(&compute_footprint(run))).sum::<f64>();
    assert!((measure_area(&home) / measure_area(&original) - 1.0).abs() < 0.001);
    for old in iter_runs(&original).map(compute_footprint) {
        let covered: f64 = iter_runs(&home).map(|run| measure_intersection_area(&compute_footprint(run), &old)).sum();
        assert!(covered >= compute_signed_area(&old) * 0.999);
    }
    let modules: Vec<_> = home.items.values().flat_map(kitchen::list_placed_modules).collect();
    let count_modules = |kind: Kind| modules.iter().filter(|module| module.kind.to_fixture_kind() == kind).count();
    assert_eq!([Kind::KitchenSink, Kind::Hob, Kind::Fridge].map(count_modules), [1; 3]);
    let cooker = modules.iter().find(|module| module.kind == ModuleKind::Cooker).unwrap();
    let old_cooker = original.items.get("cooker-1").unwrap().at.to_vec2();
    assert!(cooker.strip.to_plan(300.0, 300.0).distance(old_cooker) <= 60.0);
    assert_eq!(home.items.get("plant-1"), original.items.get("plant-1"));
    assert_eq!(home.items.get("kitchen-2").unwrap().colorway.name, "Oak");
    assert_eq!((&home.walls, &home.variants), (&original.walls, &original.variants));
    assert!(kitchen::list_missing_essentials(&Layout::new(&home, &Plan::from_home(&home)), "kitchen").is_empty());
}

#[test]
fn file_and_database_migrate_to_the_same_home_once() {
    let fixture = open_released_database();
    let stored = fixture.get_home();
    assert_eq!(fixture.reopen().get_home(), stored);
    let mut read = Home::from_file_bytes(DOCUMENT).unwrap().unwrap();
    kitchen::convert_document(&mut read);
    assert_eq!(read, stored);
}

#[test]
fn whole_history_is_undone_and_redone_across_the_migration() {
    let fixture = open_released_database();
    let migrated = fixture.get_home();
    fixture.call_as_user("redo", json!({}));
    assert_eq!(fixture.get_item("kitchen-2").name, "Sink wall");
    fixture.call_as_user("undo", json!({}));
    let mut states = Vec::new();
    while !fixture.get_home().rooms.is_empty() {
        states.push(fixture.get_home());
        fixture.call_as_user("undo", json!({}));
        assert_runs_have_modules(&fixture.get_home());
    }
    assert!(fixture.get_home().items.is_empty());
    assert_eq!(states.last().unwrap().items.get("kitchen-3").unwrap().size.width, 2100);
    for expected in states.iter().rev() {
        fixture.call_as_user("redo", json!({}));
        assert_eq!(&fixture.get_home(), expected);
    }
    assert_eq!(fixture.get_home(), migrated);
}

#[test]
fn open_proposal_and_saved_layout_apply_after_the_migration() {
    let fixture = open_released_database();
    let open = fixture.engine.homes().find(&AccessScope::AllHomes, &fixture.home_id).unwrap();
    let proposal = fixture.engine.sessions().take_snapshot(&open, false).unwrap().stage.proposals.remove(0);
    let caller = fixture.build_call(Actor::Person, "", json!({})).caller;
    let result = fixture.engine.decide_proposal(&open, caller, &proposal.id, &proposal.fingerprint, true, "");
    assert_eq!(fixture.get_item("kitchen-3").size.width, 1700, "{result}");
    assert_runs_have_modules(&fixture.get_home());
    fixture.call_as_user("remove_furniture", json!({"item": "plant-1"}));
    fixture.call_as_user("load_variant", json!({"variant": "First"}));
    assert_eq!(fixture.get_item("plant-1").host.as_deref(), Some("kitchen-2"));
}
