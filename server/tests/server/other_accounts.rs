//! What other accounts on the same computer can read.

use std::{
    fs,
    os::unix::{
        fs::{MetadataExt, PermissionsExt},
        process::CommandExt,
    },
    process::Command,
};

use crate::support::{TestBrowser, TestServer};

const NOBODY_UID: u32 = 65534;

/// Runs curl as the account `nobody`, and returns the last response's status.
fn send_request_as_unprivileged_user(server: &TestServer, path: &str, curl_args: &[&str]) -> String {
    let mut curl = Command::new("curl");
    curl.args(["-qsg", "--noproxy", "*", "-o", "/dev/null", "-w", "%{http_code}"]).args(curl_args);
    let output = curl.arg(format!("http://{}{path}", server.address)).uid(NOBODY_UID).output().unwrap();
    String::from_utf8(output.stdout).unwrap()
}

#[test]
fn loopback_grants_operator_access_only_to_the_process_owner() {
    let mut server = TestServer::new();
    server.start(&[]);
    server.run_command(&["call", "create_home", r#"{"name":"Flat"}"#]);
    assert_eq!(TestBrowser::default().get_status(&server, "/h/flat"), 200);
    // Only root can start a process as another account.
    if server.directory.path().metadata().unwrap().uid() != 0 {
        return;
    }
    for path in ["/", "/h/flat", "/h/flat/export/alcove", "/h/flat/live", "/api/homes", "/api/shop/stores", "/mcp"] {
        assert_eq!(send_request_as_unprivileged_user(&server, path, &[]), "403", "{path}");
    }
    let link = server.create_link(&["link", "--operator"]);
    assert_eq!(send_request_as_unprivileged_user(&server, &link, &["--location", "--cookie", ""]), "200");
}

#[test]
fn startup_sets_owner_only_permissions_on_existing_data_files() {
    let mut server = TestServer::new();
    fs::write(server.directory.path().join("alcove.toml"), "openai_api_key = 'sk-private'").unwrap();
    server.start(&[]);
    server.stop();
    let directory = server.directory.path().to_owned();
    let list_paths = || fs::read_dir(&directory).unwrap().map(|entry| entry.unwrap().path());
    list_paths().for_each(|path| fs::set_permissions(path, fs::Permissions::from_mode(0o644)).unwrap());
    server.start(&[]);
    assert_eq!(list_paths().map(|path| path.metadata().unwrap().mode() & 0o777).collect::<Vec<_>>(), [0o600; 7]);
}
