//! Status codes, body limits and response headers.

use reqwest::{Method, header};
use serde_json::{Value, json};

use crate::support::{TestBrowser, TestServer};

#[test]
fn http_status_matches_the_error_kind() {
    let mut server = TestServer::new();
    server.start_hosted(&[]);
    let mut invited = server.sign_in_invited_user("Ada");
    for (path, body, expected_status, expected_error) in [
        ("/api/homes", json!({"name": "x".repeat(101)}), 400, "invalid"),
        ("/mcp", json!({}), 401, "unavailable"),
        ("/api/admin", json!({"list_people": null}), 403, "unavailable"),
        ("/api/shop/import", json!({}), 403, "unavailable"),
        ("/api/shop/stores", json!({"sync": {"store": "acme"}}), 403, "unavailable"),
        ("/api/homes", json!({"name": "Copy", "copy_of": "missing"}), 404, "not_found"),
        ("/api/homes", json!({"name": "x".repeat(2 << 20)}), 413, "invalid"),
    ] {
        let response = invited.post_json(&server, path, body);
        assert_eq!(response.status(), expected_status, "{path}");
        assert_eq!(response.headers().contains_key(header::WWW_AUTHENTICATE), expected_status == 401);
        assert_eq!(response.json::<Value>().unwrap()["error"], expected_error, "{path}");
    }
}

#[test]
fn exceeding_the_home_creation_rate_limit_returns_429() {
    let mut server = TestServer::new();
    server.start_hosted(&["--open-to-visitors"]);
    // An invalid call counts too, and stores nothing. Each comes from a new visitor.
    let mut statuses = (0..5000).map(|index| {
        TestBrowser::with_cookie("alcove", &format!("{index:032}")).post_json(&server, "/api/homes", json!({})).status()
    });
    assert!(statuses.by_ref().take(300).all(|status| status == 400));
    assert_eq!(statuses.find(|status| *status != 400).unwrap(), 429);
}

#[test]
fn large_text_responses_are_compressed_and_all_have_security_headers() {
    let mut server = TestServer::new();
    server.start(&[]);
    server.run_command(&["call", "create_home", r#"{"name":"Flat"}"#]);
    for (path, is_compressed) in [
        ("/h/flat", true),
        ("/api/tools", true),
        ("/assets/alcove.css", true),
        ("/api/homes", false),
        ("/missing", false),
    ] {
        let request = TestBrowser::default().build_request(&server, Method::GET, path);
        let response = request.header(header::ACCEPT_ENCODING, "gzip").send().unwrap();
        assert_eq!(response.headers().contains_key(header::CONTENT_ENCODING), is_compressed, "{path}");
        assert_eq!(response.headers()[header::X_CONTENT_TYPE_OPTIONS], "nosniff", "{path}");
        assert!(response.headers().contains_key(header::CONTENT_SECURITY_POLICY), "{path}");
        assert_eq!(response.bytes().unwrap().starts_with(&[0x1f, 0x8b]), is_compressed, "{path}");
    }
}
