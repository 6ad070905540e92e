//! Who a hosted studio admits, and how they sign in and out.

use reqwest::Method;
use serde_json::json;

use crate::support::{TestBrowser, TestServer};

fn start_hosted_server(flags: &[&str]) -> TestServer {
    let mut server = TestServer::new();
    server.start_hosted(flags);
    server
}

#[test]
fn unauthenticated_requests_are_rejected_by_default_and_create_no_home() {
    let server = start_hosted_server(&[]);
    for mut stranger in [TestBrowser::default(), TestBrowser::with_cookie("alcove", &"x".repeat(48))] {
        for path in ["/", "/api/homes", "/api/shop/stores", "/api/shop/picture?product=sofa", "/api/templates"] {
            assert_eq!(stranger.get_status(&server, path), 403, "{path}");
        }
        assert_eq!(stranger.send_request(&server, Method::HEAD, "/", None).status(), 403);
        assert_eq!(stranger.post_json(&server, "/api/homes", json!({"name": "Mine"})).status(), 403);
        assert_eq!(["/health", "/assets/alcove.css"].map(|path| stranger.get_status(&server, path)), [200; 2]);
    }
    assert_eq!(server.count_stored_homes(), 0);
}

#[test]
fn share_link_grants_access_only_to_its_home() {
    let server = start_hosted_server(&[]);
    server.run_command(&["call", "create_home", r#"{"name":"Flat"}"#]);
    let mut guest = TestBrowser::default();
    assert_eq!(guest.get_status(&server, &server.create_link(&["link", "--edit"])), 303);
    assert_eq!(guest.get_home_path(&server), "/h/flat");
    assert_eq!(guest.get_status(&server, "/api/shop/stores"), 200);
    let mut tab = guest.open_tab(&server, "/h/flat");
    assert_eq!(tab.call_tool("update_home", json!({"name": "Ours"}))["name"], "Ours");
    tab.call_tool("create_home", json!({"name": "Mine"}));
    assert_eq!(guest.post_json(&server, "/api/homes", json!({"name": "Mine"})).status(), 403);
    assert_eq!(server.count_stored_homes(), 1);
}

#[test]
fn visitor_home_is_persisted_on_first_edit() {
    let mut server = start_hosted_server(&["--open-to-visitors"]);
    assert_eq!(TestBrowser::default().send_request(&server, Method::HEAD, "/", None).status(), 303);
    let (mut visitor, mut other) = (TestBrowser::default(), TestBrowser::default());
    let home_path = visitor.get_home_path(&server);
    assert_ne!(other.get_home_path(&server), home_path);
    assert_eq!([visitor.get_status(&server, &home_path), other.get_status(&server, &home_path)], [200, 404]);
    assert_eq!(visitor.get_json(&server, "/api/homes")[0]["name"], "Example flat");

    server.start_hosted(&["--open-to-visitors"]);
    let mut tab = visitor.open_tab(&server, &home_path);
    assert_eq!(tab.call_tool("get_scene_summary", json!({}))["revision"], 0);
    assert_eq!(server.count_stored_homes(), 0);
    tab.call_tool("update_home", json!({"name": "Mine"}));
    assert_eq!(server.count_stored_homes(), 1);
    server.start_hosted(&["--open-to-visitors"]);
    assert_eq!(visitor.get_json(&server, &format!("{home_path}/export/alcove"))["settings"]["name"], "Mine");
}

#[test]
fn quota_settings_limit_visitors_until_they_are_invited() {
    let mut server = TestServer::new();
    let mut visitor = TestBrowser::default();
    for (flag, expected) in [("--visitor-quota", "quota of 0 MB, so"), ("--total-visitor-quota", "for all visitors")] {
        server.start_hosted(&["--open-to-visitors", flag, "0"]);
        let home_path = visitor.get_home_path(&server);
        let result = visitor.open_tab(&server, &home_path).call_tool("update_home", json!({"name": "Mine"}));
        assert!(result["detail"].as_str().unwrap().contains(expected), "{result}");
        assert_eq!(server.count_stored_homes(), 0);
    }
    assert_eq!(
        server.sign_in_invited_user("Ada").post_json(&server, "/api/homes", json!({"name": "Mine"})).status(),
        200
    );
    assert_eq!(server.count_stored_homes(), 1);
}

#[test]
fn operator_link_is_single_use_and_excludes_the_operator_key() {
    let server = start_hosted_server(&[]);
    let key = std::fs::read_to_string(server.directory.path().join("operator.key")).unwrap();
    let (mut operator, link) = (TestBrowser::default(), server.create_link(&["link", "--operator"]));
    assert!(
        TestBrowser::default().send_request(&server, Method::HEAD, &link, None).headers().get("set-cookie").is_none()
    );
    assert_eq!(operator.get_status(&server, &link), 303);
    assert_eq!(operator.get_status(&server, "/api/homes"), 200);
    assert!(!format!("{link} {:?}", operator.cookies).contains(&key));

    assert_eq!(TestBrowser::default().get_status(&server, &link), 404);
    assert_eq!(TestBrowser::default().get_status(&server, &format!("/s/{key}")), 404);
    for name in ["alcove", "alcove_session"] {
        assert_eq!(TestBrowser::with_cookie(name, &key).get_status(&server, "/api/homes"), 403);
    }
}

#[test]
fn invitation_remains_valid_after_link_preview_and_grants_same_homes_on_each_device() {
    let server = start_hosted_server(&[]);
    server.run_command(&["call", "create_home", r#"{"name":"Flat"}"#]);
    let (mut laptop, link) = (TestBrowser::default(), server.create_link(&["people", "invite", "Ada"]));
    assert_eq!(TestBrowser::default().get_status(&server, &link), 200);
    assert_eq!(laptop.post_json(&server, &link, json!({})).status(), 303);
    assert_eq!(TestBrowser::default().post_json(&server, &link, json!({})).status(), 404);

    laptop.post_json(&server, "/api/homes", json!({"name": "Attic"}));
    let homes = server.sign_in_invited_user("ada").get_json(&server, "/api/homes");
    assert_eq!((homes.as_array().unwrap().len(), &homes[0]["name"]), (1, &json!("Attic")));
    assert_eq!(laptop.get_status(&server, "/h/flat"), 404);
    assert_eq!(server.sign_in_invited_user("Bo").get_json(&server, "/api/homes"), json!([]));
    assert_eq!(server.run_command(&["people", "list"]), "Ada\nBo");
}

#[test]
fn ending_a_session_closes_its_tabs_and_preserves_other_sessions() {
    let server = start_hosted_server(&[]);
    let mut browsers = [
        server.sign_in_operator(),
        server.sign_in_operator(),
        server.sign_in_invited_user("Ada"),
        server.sign_in_invited_user("Bo"),
    ];
    let first_session_id = server.run_command(&["sessions", "list"]).split('\t').next().unwrap().to_owned();
    let mut signing_out = browsers[1].clone();
    let mut actions: [Box<dyn FnMut()>; 4] = [
        Box::new(|| _ = server.run_command(&["sessions", "end", &first_session_id])),
        Box::new(|| _ = signing_out.post_json(&server, "/sign-out", json!({}))),
        Box::new(|| _ = server.run_command(&["people", "remove", "Ada"])),
        Box::new(|| _ = server.run_command(&["sessions", "end", "--all"])),
    ];
    for (index, end_session) in actions.iter_mut().enumerate() {
        let home_path = browsers[index].get_home_path(&server);
        let mut tab = browsers[index].open_tab(&server, &home_path);
        end_session();
        assert!(tab.wait_for_message("closed").as_str().unwrap().contains("signed out"));
        let statuses = browsers.each_mut().map(|browser| browser.get_status(&server, "/api/homes"));
        assert_eq!(statuses, std::array::from_fn(|other| if other <= index { 403 } else { 200 }));
    }
}
