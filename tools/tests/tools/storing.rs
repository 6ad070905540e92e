use std::io::Cursor;

use alcove_catalog::KeyValueStorage;
use alcove_protocol::messages::Actor;
use alcove_scene::{Home, Item, Kind, Point};
use alcove_tools::{AccessScope, Caller, ToolInvocation, store};
use base64::prelude::*;
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use crate::support::TestFixture;

/// A `set_underlay` input with a picture `width` pixels wide, and the picture's hash.
fn build_underlay_input(width: u32) -> (Value, String) {
    let mut png = Cursor::new(Vec::new());
    image::GrayImage::new(width, 1).write_to(&mut png, image::ImageFormat::Png).unwrap();
    (json!({"picture": BASE64_STANDARD.encode(png.get_ref())}), hex::encode(Sha256::digest(png.get_ref())))
}

#[test]
fn erase_removes_only_that_homes_files_and_carts() {
    let fixture = TestFixture::new();
    let [shared, replaced, present, proposed] = [1, 2, 3, 4].map(build_underlay_input);
    fixture.call_ok("set_underlay", shared.0);
    fixture.call_ok("create_home", json!({"name": "Copy", "copy_of": "flat"}));
    fixture.call_ok("set_underlay", json!({"home": "copy", "remove": true}));
    fixture.call_ok("set_underlay", replaced.0);
    fixture.call_ok("set_underlay", present.0);
    fixture
        .call_ok("propose_changes", json!({"reason": "Try", "calls": [{"tool": "set_underlay", "input": proposed.0}]}));
    let store = fixture.engine.store();
    for cart in ["cart/acme/flat", "cart/acme/copy"] {
        store.put(cart, b"{}").unwrap();
    }
    let hashes = [shared.1, replaced.1, present.1, proposed.1];
    let stored = || hashes.each_ref().map(|hash| store.get_file(hash).unwrap().is_some());
    assert_eq!(stored(), [true; 4]);

    fixture.engine.homes().set_deleted(&AccessScope::AllHomes, "flat", true).unwrap();
    fixture.engine.erase_home(&AccessScope::AllHomes, "flat").unwrap();
    assert_eq!(stored(), [true, false, false, false]);
    assert_eq!(store.list("cart/").unwrap(), ["cart/acme/copy"]);
}

#[test]
fn restore_during_edits_keeps_memory_and_disk_consistent() {
    let fixture = TestFixture::new();
    let backup = fixture.data_directory.path().join("backup.db");
    store::back_up_database(&fixture.data_directory.path().join(store::DATABASE_FILE_NAME), &backup).unwrap();
    // This step looks its home up while it holds the home's writer.
    let dropped = json!({"calls": [{"tool": "replace_floor_plan"}]});
    std::thread::scope(|scope| {
        for (tool, input) in [("place_furniture", json!({"kind": "chair", "x_cm": 99, "y_cm": 99})), ("batch", dropped)]
        {
            let (call, engine) = (fixture.build_call(Actor::Person, tool, input), &fixture.engine);
            scope.spawn(move || (0..200).for_each(|_| drop(engine.call(&call))));
        }
        for _ in 0..5 {
            std::fs::remove_file(fixture.engine.restore_backup(&backup).unwrap()).unwrap();
        }
    });
    let revision = fixture.call_as_user("update_home", json!({"north": 5}))["revision"].clone();
    let home = fixture.get_home();
    assert_eq!(revision, home.items.len() + 1);
    assert_eq!(fixture.reopen().get_home(), home);
}

#[test]
fn token_for_a_deleted_home_returns_a_descriptive_error() {
    let fixture = TestFixture::new();
    fixture.engine.homes().set_deleted(&AccessScope::AllHomes, "flat", true).unwrap();
    let caller = Caller {
        scope: AccessScope::Home { id: "flat".into(), can_edit: true },
        ..Caller::from_operator(Actor::Agent("Ada".into()))
    };
    let result = fixture.engine.call(&ToolInvocation::new(caller, "get_scene_summary", json!({})));
    assert_eq!(result["detail"], "This link's home is in the bin.");
}

/// A home that takes several transactions to insert.
fn build_large_home() -> Home {
    let mut home = Home::new("Large");
    for index in 0..1000 {
        home.add_item(Item { at: Point(index * 600, 0), ..Item::new(Kind::Chair, "ground".into()) });
    }
    home
}

#[test]
fn a_large_home_is_never_visible_or_backed_up_in_part() {
    let (fixture, home) = (TestFixture::new(), build_large_home());
    let (store, directory) = (fixture.engine.store(), fixture.data_directory.path());
    let assert_homes_are_whole = |store: &store::Store| {
        for listing in store.list_homes(&AccessScope::AllHomes).unwrap().iter().filter(|listing| listing.id != "flat") {
            assert_eq!((listing.items, store.load_home(&listing.id).unwrap().home.items.len()), (1000, 1000));
        }
    };
    std::thread::scope(|scope| {
        scope.spawn(|| (0..4).for_each(|index| store.insert_home(&format!("large-{index}"), None, &home, 0).unwrap()));
        for _ in 0..4 {
            let copy_directory = tempfile::TempDir::new().unwrap();
            let backup = copy_directory.path().join(store::DATABASE_FILE_NAME);
            store::back_up_database(&directory.join(store::DATABASE_FILE_NAME), &backup).unwrap();
            assert_homes_are_whole(store);
            let copy = store::Store::open(copy_directory.path()).unwrap();
            assert_homes_are_whole(&copy);
            assert_eq!(copy.count_homes(None).unwrap(), copy.list_homes(&AccessScope::AllHomes).unwrap().len() as u64);
        }
    });
    assert_eq!(store.load_home("large-3").unwrap().home, home);
}

#[test]
fn a_large_home_that_is_refused_leaves_nothing() {
    let fixture = TestFixture::new();
    let store = fixture.engine.store();
    store.set_visitor_quota(store::VisitorQuota { per_visitor_mb: 0, total_mb: 1 });
    let error = store.insert_home("large", Some("visitor"), &build_large_home(), 0).unwrap_err();
    assert!(matches!(error, store::StoreError::VisitorQuotaExceeded { .. }), "{error}");
    assert_eq!(store.count_homes(Some("visitor")).unwrap(), 0);
    store.insert_home("large", None, &Home::new("Empty"), 0).unwrap();
    assert_eq!(store.load_home("large").unwrap().home.items.len(), 0);
}

#[test]
fn a_backup_is_one_file_and_a_damaged_database_gives_none() {
    let (fixture, output_directory) = (TestFixture::new(), tempfile::TempDir::new().unwrap());
    let [backup, second_backup] = ["first.db", "second.db"].map(|name| output_directory.path().join(name));
    store::back_up_database(&fixture.data_directory.path().join(store::DATABASE_FILE_NAME), &backup).unwrap();
    let mut bytes = std::fs::read(&backup).unwrap();
    // The second page is the root of `homes`.
    bytes[4096..8192].fill(0xff);
    std::fs::write(&backup, bytes).unwrap();
    let error = store::back_up_database(&backup, &second_backup).unwrap_err();
    assert!(error.to_string().starts_with("The database is damaged"), "{error}");
    assert_eq!(std::fs::read_dir(output_directory.path()).unwrap().count(), 1);
}

#[test]
fn a_large_shop_value_is_replaced_atomically_and_deleted_whole() {
    let fixture = TestFixture::new();
    let build_value = |seed: u8| -> Vec<u8> { (0..1_200_000_u32).map(|index| (index % 251) as u8 ^ seed).collect() };
    let (store, values) = (fixture.engine.store(), [build_value(0), build_value(1), b"small".to_vec()]);
    store.put("key", &values[0]).unwrap();
    std::thread::scope(|scope| {
        let writer = scope.spawn(|| [1, 0, 2, 1].map(|index| store.put("key", &values[index]).unwrap()));
        while !writer.is_finished() {
            assert!(values.contains(&store.get("key").unwrap().unwrap()));
        }
    });
    let fixture = fixture.reopen();
    let store = fixture.engine.store();
    assert!(store.get("key").unwrap().unwrap() == values[1]);
    store.delete("key").unwrap();
    assert_eq!(store.get("key").unwrap(), None);
    let used_page_count = store.read_pragma("page_count").unwrap() - store.read_pragma("freelist_count").unwrap();
    assert!(used_page_count < 100, "{used_page_count} pages of 4 KB are in use");
}
