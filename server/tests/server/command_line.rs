//! The command line's settings, input limits and requests to a running server.

use std::{
    fs,
    io::{Seek, Write},
};

use serde_json::{Value, json};

use crate::support::TestServer;

fn call_with_stdin(server: &TestServer, tool: &str, input: &str) -> Value {
    let mut file = tempfile::tempfile().unwrap();
    file.write_all(input.as_bytes()).and_then(|()| file.rewind()).unwrap();
    serde_json::from_slice(&server.build_command(&["call", tool, "-"]).stdin(file).output().unwrap().stdout).unwrap()
}

/// Runs a command that must fail, and returns its standard error.
fn run_failing_command(server: &TestServer, args: &[&str]) -> String {
    let output = server.build_command(args).output().unwrap();
    assert!(!output.status.success(), "{args:?}");
    String::from_utf8(output.stderr).unwrap()
}

#[test]
fn flag_overrides_environment_which_overrides_file() {
    let mut server = TestServer::new();
    fs::write(server.directory.path().join("alcove.toml"), "public_url = 'https://file.example'").unwrap();
    assert_eq!(server.start(&[]), "Alcove is at https://file.example");
    server.environment.push(("ALCOVE_PUBLIC_URL", "https://variable.example".into()));
    assert_eq!(server.start(&[]), "Alcove is at https://variable.example");
    assert_eq!(server.start(&["--public-url", "https://flag.example"]), "Alcove is at https://flag.example");
    assert_eq!(server.start(&["--public-url", "https://flag.example", "serve"]), "Alcove is at https://flag.example");
}

#[test]
fn settings_table_lists_every_flag_variable_and_file_key() {
    let server = TestServer::new();
    let table: Vec<_> = include_str!("../../../docs/hosting.md").lines().filter(|line| line.starts_with('|')).collect();
    let help = server.run_command(&["serve", "--help"]);
    let variables: Vec<_> = help.split("[env: ").skip(1).filter_map(|text| text.split('=').next()).collect();
    assert!(variables.len() > 10, "{help}");
    for variable in variables {
        let flag = variable.replace("ALCOVE_", "--").replace('_', "-").to_lowercase();
        assert!(table.iter().any(|row| row.starts_with(&format!("| `{flag}` | `{variable}` |"))), "{variable}");
    }

    // The error for an unknown key lists the known ones.
    fs::write(server.directory.path().join("alcove.toml"), "unknown = 1").unwrap();
    let error = run_failing_command(&server, &["tools"]);
    let mut expected: Vec<_> = error.split_once("expected one of").unwrap().1.split('`').skip(1).step_by(2).collect();
    let settings_rows = table.iter().skip_while(|row| !row.starts_with("| Flag")).skip(2);
    let cells = settings_rows.map(|row| row.split('|').nth(3).unwrap().trim_matches([' ', '`', '[', ']']));
    let mut documented: Vec<_> = cells.filter(|key| !key.is_empty()).collect();
    expected.sort_unstable();
    documented.sort_unstable();
    assert_eq!(documented, expected);
}

#[test]
fn settings_file_error_reports_line_number_and_omits_line_content() {
    let server = TestServer::new();
    fs::write(server.directory.path().join("alcove.toml"), "port = 0\nopenai_api_key = sk-private").unwrap();
    let error = run_failing_command(&server, &["tools"]);
    assert!(error.contains("alcove.toml cannot be read: line 2") && !error.contains("private"), "{error}");
}

#[test]
fn stdin_input_enforces_call_size_and_depth_limits() {
    let server = TestServer::new();
    let get_error_detail = |input: String| call_with_stdin(&server, "create_home", &input)["detail"].take();
    assert_eq!(get_error_detail(" ".repeat((48 << 20) + 1)), "That is more than the limit of 48 MB.");
    assert_eq!(get_error_detail("[".repeat(121)), "The input is nested more than 120 deep.");
    assert_eq!(call_with_stdin(&server, "create_home", "\u{feff}{\"name\":\"Marked\"}\r\n")["name"], "Marked");
}

#[test]
fn import_exceeding_a_record_limit_fails_and_reports_the_limit() {
    let server = TestServer::new();
    let home: Value = serde_json::from_str(include_str!("../../../e2e/fixtures/format-1/home.json")).unwrap();
    let path = server.directory.path().join("home.json");
    for (table, max_count) in
        [("levels", 20), ("walls", 5000), ("rooms", 1000), ("openings", 3000), ("items", 5000), ("cart", 1000)]
    {
        let mut oversized_home = home.clone();
        let records = oversized_home[table].as_object_mut().unwrap();
        let record = records.values().next().unwrap().clone();
        records.extend((records.len()..=max_count).map(|index| (format!("more-{index}"), record.clone())));
        fs::write(&path, oversized_home.to_string()).unwrap();
        let error = run_failing_command(&server, &["import", path.to_str().unwrap()]);
        assert!(error.contains(&format!("A home can have {max_count} ")), "{table}: {error}");
    }
    assert_eq!(server.count_stored_homes(), 0);
}

#[test]
fn command_output_is_identical_with_and_without_a_server() {
    let outputs = [false, true].map(|is_running| {
        let mut server = TestServer::new();
        if is_running {
            server.start(&[]);
        }
        let csv_path = server.directory.path().join("acme.csv");
        fs::write(&csv_path, b"Handle,Title,Variant Price\nstool,Caf\xe9 stool 40 x 40 x 75 cm,49.50\n").unwrap();
        let (csv_path, plan_path) =
            (csv_path.to_str().unwrap(), concat!(env!("CARGO_MANIFEST_DIR"), "/../e2e/fixtures/flat.json"));
        assert!(run_failing_command(&server, &["catalog", "import", csv_path]).contains("--currency"));
        server.run_command(&["catalog", "import", csv_path, "--currency", "EUR"]);
        server.run_command(&["import", plan_path, "--home", "Flat", "--furnish"]);
        let products = server.run_command(&["catalog", "list", "--store", "acme", "--json"]);
        let product = &serde_json::from_str::<Value>(&products).unwrap()[0];
        assert_eq!([&product["height_cm"], &product["price"]], [&json!(75), &json!("49.50")]);
        [
            products,
            server.run_command(&["catalog", "list"]),
            server.run_command(&["export", "--format", "alcove"]),
            server.run_command(&["export", "--format", "csv"]),
            run_failing_command(&server, &["import", plan_path, "--home", "Flat"]),
            run_failing_command(&server, &["people", "remove", "Ada"]),
            call_with_stdin(&server, "move_furniture", r#"{"item":"piano-9","dx_cm":1}"#).to_string(),
        ]
    });
    assert_eq!(outputs[0], outputs[1]);
}
