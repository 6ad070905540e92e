//! Sign-in links, sessions, model usage, visitors' storage and the database file itself.

use std::{fs, io::Cursor};

use alcove_protocol::messages::{Actor, GrantRole};
use alcove_tools::{
    AccessScope, Caller, Engine, ToolInvocation, get_unix_time_ms,
    store::{self, Account, ModelQuota, Store, VisitorQuota},
};
use base64::{Engine as _, prelude::BASE64_STANDARD};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};
use tempfile::TempDir;

use crate::support::{TestFixture, build_apartment};

const MINUTE_MS: u64 = 60_000;
const DAY_MS: u64 = 24 * 60 * MINUTE_MS;

fn call_as_owner(engine: &Engine, owner: &str, tool: &str, input: Value) -> Value {
    let caller = Caller { scope: AccessScope::Owner(owner.into()), ..Caller::from_operator(Actor::Person) };
    engine.call(&ToolInvocation::new(caller, tool, input))
}

/// An incompressible PNG of about 0.6 MB.
fn generate_png(seed: u64) -> Vec<u8> {
    let (mut random, mut png) = (fastrand::Rng::with_seed(seed), Cursor::new(Vec::new()));
    let noise = image::GrayImage::from_fn(800, 800, |_, _| [random.u8(..)].into());
    noise.write_to(&mut png, image::ImageFormat::Png).unwrap();
    png.into_inner()
}

fn set_underlay(engine: &Engine, owner: &str, home_id: &str, png: &[u8]) -> Value {
    call_as_owner(engine, owner, "set_underlay", json!({"home": home_id, "picture": BASE64_STANDARD.encode(png)}))
}

fn create_home(engine: &Engine, owner: &str) -> String {
    engine.homes().create(&AccessScope::Owner(owner.into()), build_apartment()).unwrap().id.clone()
}

fn erase_home(engine: &Engine, home_id: &str) {
    engine.homes().set_deleted(&AccessScope::AllHomes, home_id, true).unwrap();
    engine.erase_home(&AccessScope::AllHomes, home_id).unwrap();
}

fn assert_quota_error(result: &Value, expected: &str) {
    assert!(result["detail"].as_str().is_some_and(|detail| detail.contains(expected)), "{result}");
}

fn sign_in(store: &Store, account: &Account) -> String {
    store
        .start_session(&store.create_sign_in_link(account, get_unix_time_ms()).unwrap(), "", None, get_unix_time_ms())
        .unwrap()
        .unwrap()
        .1
}

#[test]
fn sign_in_links_and_sessions_expire() {
    let directory = TempDir::new().unwrap();
    let store = Store::open(directory.path()).unwrap();
    let invited = Account::Invited(store.get_or_add_person("Ada").unwrap());
    for (account, link_ms, session_ms) in
        [(Account::Operator, 15 * MINUTE_MS, 30 * DAY_MS), (invited, 7 * DAY_MS, 365 * DAY_MS)]
    {
        let link = store.create_sign_in_link(&account, 0).unwrap();
        assert_eq!(store.start_session(&link, "", None, link_ms).unwrap(), None);
        let started = link_ms - 1;
        let (_, token) = store.start_session(&link, "", None, started).unwrap().unwrap();
        assert_eq!(store.start_session(&link, "", None, started).unwrap(), None);
        assert_eq!(store.find_session(&token, started + session_ms - 1).unwrap().unwrap().account, account);
        assert!(store.find_session(&token, started + session_ms).unwrap().is_none());
    }
}

#[test]
fn model_usage_is_capped_per_caller_and_in_total_until_the_next_day() {
    let directory = TempDir::new().unwrap();
    let quota = ModelQuota { per_caller: 2, total: 3 };
    let count_request =
        |caller, time| Store::open(directory.path()).unwrap().try_count_model_request(caller, quota, time).unwrap();
    let allowed = ["a", "a", "a", "b", "b"].map(|caller| count_request(caller, DAY_MS - 1));
    assert_eq!(allowed, [true, true, false, true, false]);
    assert!(count_request("a", DAY_MS));
}

#[test]
fn example_home_is_stored_at_its_first_edit() {
    let fixture = TestFixture::new();
    let engine = &fixture.engine;
    let list_stored_ids =
        || engine.homes().list(&AccessScope::AllHomes).unwrap().into_iter().map(|home| home.id).collect::<Vec<_>>();
    let id = engine.get_example_home_id("visitor").unwrap();
    assert!(engine.open_example_home("other", &id).unwrap().is_none());
    let (mut expected, _) = engine.open_example_home("visitor", &id).unwrap().unwrap().get_confirmed_home();
    assert_eq!(call_as_owner(engine, "visitor", "get_scene_summary", json!({"home": id}))["home"], id);
    assert_eq!(call_as_owner(engine, "other", "get_scene_summary", json!({"home": id}))["error"], "not_found");
    assert_eq!(call_as_owner(engine, "visitor", "remove_furniture", json!({"home": id}))["ok"], false);
    assert_eq!(list_stored_ids(), ["flat"]);

    call_as_owner(engine, "visitor", "update_home", json!({"home": id, "name": "Mine"}));
    assert_eq!(list_stored_ids().len(), 2);
    expected.settings.name = "Mine".into();
    let reopened = fixture.reopen();
    assert_eq!(
        reopened.engine.homes().find(&AccessScope::Owner("visitor".into()), &id).unwrap().get_confirmed_home().0,
        expected
    );
}

#[test]
fn images_count_against_each_quota_until_their_home_is_erased() {
    let fixture = TestFixture::new();
    let engine = &fixture.engine;
    engine.store().set_visitor_quota(VisitorQuota { per_visitor_mb: 1, total_mb: 2 });
    let owners = ["a", "b", "c", "d"];
    let (homes, pictures) = (owners.map(|owner| create_home(engine, owner)), [0, 1, 2, 3].map(generate_png));
    let upload =
        |visitor: usize, picture: usize| set_underlay(engine, owners[visitor], &homes[visitor], &pictures[picture]);

    assert_eq!(upload(0, 0)["receipt"], 1);
    assert_quota_error(&upload(0, 1), "quota of 1 MB");
    assert!(engine.store().get_file(&hex::encode(Sha256::digest(&pictures[1]))).unwrap().is_none());
    // A copy is charged for the picture too, since it keeps the file after the original is erased.
    let copy = call_as_owner(engine, "a", "create_home", json!({"name": "Copy", "copy_of": homes[0]}));
    assert_quota_error(&copy, "quota of 1 MB");
    let resized = call_as_owner(engine, "a", "set_underlay", json!({"home": homes[0], "width_cm": 500}));
    assert_eq!(resized["receipt"], 2);

    assert_eq!([&upload(1, 1)["receipt"], &upload(2, 2)["receipt"]], [1, 1]);
    assert_quota_error(&upload(3, 3), "2 MB for all visitors");
    erase_home(engine, &homes[0]);
    assert_eq!(upload(3, 3)["receipt"], 1);

    let person = engine.store().get_or_add_person("Ada").unwrap();
    let home_id = create_home(engine, &person.id);
    for (index, png) in pictures.iter().enumerate() {
        assert_eq!(set_underlay(engine, &person.id, &home_id, png)["receipt"], index + 1);
    }
}

#[test]
fn history_counts_against_the_quota() {
    let fixture = TestFixture::new();
    fixture.engine.store().set_visitor_quota(VisitorQuota { per_visitor_mb: 1, total_mb: 100 });
    let home_id = create_home(&fixture.engine, "visitor");
    let calls: Vec<_> = (0..400).map(|_| json!({"tool": "update_home", "input": {"name": "x".repeat(80)}})).collect();
    let results = (1..40).map(|north| {
        let calls = [calls.clone(), vec![json!({"tool": "update_home", "input": {"north": north}})]].concat();
        call_as_owner(&fixture.engine, "visitor", "batch", json!({"home": home_id, "calls": calls}))
    });
    let refused: Vec<_> = results.filter(|result| result["ok"] == false).collect();
    assert!((1..30).contains(&refused.len()), "{}", refused.len());
    assert_quota_error(&refused[0], "quota of 1 MB");
}

#[test]
fn restoring_a_backup_keeps_current_sessions_permissions_and_model_usage() {
    let fixture = TestFixture::new();
    let store = fixture.engine.store();
    let person = store.get_or_add_person("Ada").unwrap();
    store.set_model_permission(&person, true).unwrap();
    let ended = sign_in(store, &Account::Operator);
    let used_link = store.create_sign_in_link(&Account::Invited(person.clone()), get_unix_time_ms()).unwrap();
    let backup = fixture.data_directory.path().join("backup.db");
    store::back_up_database(&fixture.data_directory.path().join(store::DATABASE_FILE_NAME), &backup).unwrap();

    store.end_session(&store::hash_secret(&ended)).unwrap();
    let (_, active) = store.start_session(&used_link, "", None, get_unix_time_ms()).unwrap().unwrap();
    store.set_model_permission(&person, false).unwrap();
    let quota = ModelQuota { per_caller: 1, total: 1 };
    assert!(store.try_count_model_request("a", quota, 0).unwrap());
    fixture.engine.restore_backup(&backup).unwrap();

    assert!(store.find_session(&ended, get_unix_time_ms()).unwrap().is_none());
    assert_eq!(store.find_sign_in_link(&used_link, get_unix_time_ms()).unwrap(), None);
    assert_eq!(store.find_session(&active, get_unix_time_ms()).unwrap().unwrap().account, Account::Invited(person));
    assert!(!store.try_count_model_request("a", quota, 0).unwrap());
}

#[test]
fn removing_a_person_ends_their_sessions_and_revokes_their_links() {
    let fixture = TestFixture::new();
    let store = fixture.engine.store();
    let person = store.get_or_add_person(" Élise ").unwrap();
    assert_eq!(store.get_or_add_person("élise").unwrap(), person);
    let (session, home_id) =
        (sign_in(store, &Account::Invited(person.clone())), create_home(&fixture.engine, &person.id));
    let link = store.create_grant(&home_id, GrantRole::Edit, "").unwrap();
    store.remove_person(&person).unwrap();
    assert!(store.find_session(&session, get_unix_time_ms()).unwrap().is_none());
    assert!(store.find_grant(&link).unwrap().is_none());
    assert_eq!(
        fixture.engine.homes().find(&AccessScope::AllHomes, &home_id).unwrap().get_confirmed_home().0.rooms.len(),
        2
    );
}

#[test]
fn commits_and_checkpoints_use_fullfsync() {
    let directory = TempDir::new().unwrap();
    let store = Store::open(directory.path()).unwrap();
    let values = ["fullfsync", "checkpoint_fullfsync", "synchronous"].map(|name| store.read_pragma(name).unwrap());
    assert_eq!(values, [1, 1, 2]);
}

#[cfg(unix)]
#[test]
fn new_and_existing_database_files_have_mode_600() {
    use std::os::unix::fs::PermissionsExt;

    let directory = TempDir::new().unwrap();
    let list_paths = || fs::read_dir(directory.path()).unwrap().map(|entry| entry.unwrap().path());
    let list_modes =
        || list_paths().map(|path| path.metadata().unwrap().permissions().mode() & 0o777).collect::<Vec<_>>();
    let _first = Store::open(directory.path()).unwrap();
    assert_eq!(list_modes(), [0o600; 3]);

    fs::write(directory.path().join("before-restore-1.db"), "").unwrap();
    list_paths().for_each(|path| fs::set_permissions(path, fs::Permissions::from_mode(0o644)).unwrap());
    let _second = Store::open(directory.path()).unwrap();
    assert_eq!(list_modes(), [0o600; 4]);
}
