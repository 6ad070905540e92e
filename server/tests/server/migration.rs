//! A hosted studio's data in database layout 1.

use std::{fs, path::Path};

use alcove_tools::store::hash_secret;
use rusqlite::Connection;
use serde_json::{Value, json};

use crate::support::{TestBrowser, TestServer};

const VISITOR_SECRET: &str = "0123456789abcdef0123456789abcdef0123456789abcdef";
const LINK_TOKEN: &str = "fedcba9876543210fedcba9876543210fedcba98";

/// Writes a layout 1 database in which the home `flat` belongs to a visitor, has a link to edit, and names a file of
/// 1 MB in its history.
fn write_schema_v1_database(path: &Path) {
    fs::write(path, include_bytes!("../../../e2e/fixtures/format-1/alcove.db")).unwrap();
    let (db, file_hash) = (Connection::open(path).unwrap(), "f".repeat(64));
    assert_eq!(db.query_row("PRAGMA user_version", [], |row| row.get(0)), Ok(1));
    db.execute("UPDATE homes SET owner = ?", [hash_secret(VISITOR_SECRET)]).unwrap();
    db.execute("INSERT INTO grants VALUES (?, 'flat', '\"edit\"', '', 0)", [hash_secret(LINK_TOKEN)]).unwrap();
    db.execute("INSERT INTO files VALUES (?, 'image/png', zeroblob(1 << 20))", [&file_hash]).unwrap();
    db.execute("UPDATE receipts SET diff = json_set(diff, '$[0].after.file', ?) WHERE id = 1", [&file_hash]).unwrap();
}

fn assert_home_and_link_are_accessible(server: &TestServer) {
    let mut expected: Value = serde_json::from_str(include_str!("../../../e2e/fixtures/format-1/home.json")).unwrap();
    expected["alcove"] = 2.into();
    let (owner, mut guest) = (TestBrowser::with_cookie("alcove", VISITOR_SECRET), TestBrowser::default());
    assert_eq!(guest.get_status(server, &format!("/s/{LINK_TOKEN}")), 303);
    for mut browser in [owner, guest] {
        assert_eq!(browser.get_home_path(server), "/h/flat");
        assert_eq!(browser.get_json(server, "/h/flat/export/alcove"), expected);
    }
}

#[test]
fn schema_v1_migration_preserves_visitor_home_and_links_on_invitation_only_server() {
    let mut server = TestServer::new();
    write_schema_v1_database(&server.directory.path().join("alcove.db"));
    server.start_hosted(&[]);
    assert_home_and_link_are_accessible(&server);
    let mut owner = TestBrowser::with_cookie("alcove", VISITOR_SECRET);
    let mut tab = owner.open_tab(&server, "/h/flat");
    assert_eq!(tab.call_tool("update_home", json!({"name": "Mine"}))["name"], "Mine");
    tab.call_tool("create_home", json!({"name": "Second"}));
    assert_eq!(server.count_stored_homes(), 1);

    server.start_hosted(&["--visitor-quota", "1"]);
    let rename =
        |browser: &TestBrowser| browser.open_tab(&server, "/h/flat").call_tool("update_home", json!({"name": "New"}));
    assert!(rename(&owner)["detail"].as_str().unwrap().contains("quota of 1 MB"));
    owner.post_json(&server, &server.create_link(&["people", "invite", "Ada"]), json!({}));
    assert_eq!(rename(&owner)["name"], "New");
    assert_eq!(rename(&server.sign_in_invited_user("Ada"))["changed"], false);
}

#[test]
fn schema_v1_backup_is_restored_with_server_running_or_stopped() {
    for is_running in [true, false] {
        let mut server = TestServer::new();
        let backup = server.directory.path().join("backup.db");
        write_schema_v1_database(&backup);
        let original_bytes = fs::read(&backup).unwrap();
        server.start_hosted(&[]);
        let mut operator = server.sign_in_operator();
        if !is_running {
            server.stop();
        }
        server.run_command(&["restore", backup.to_str().unwrap()]);
        if !is_running {
            server.start_hosted(&[]);
        }
        assert_home_and_link_are_accessible(&server);
        assert_eq!(operator.get_status(&server, "/h/flat"), 200);
        assert!(fs::read(&backup).unwrap() == original_bytes);
    }
}
