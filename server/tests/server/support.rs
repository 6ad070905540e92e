//! A server on a temporary data directory, and an HTTP client with a cookie jar.

use std::{
    collections::BTreeMap,
    io::{BufRead, BufReader},
    net::TcpStream,
    process::{Child, Command, Stdio},
    time::Duration,
};

use reqwest::{
    Method,
    blocking::{Client, RequestBuilder, Response},
    header,
    redirect::Policy,
};
use serde_json::{Value, json};
use tempfile::TempDir;
use tungstenite::{WebSocket, client::IntoClientRequest};

/// The host name of a hosted test server. It is only sent in the `Host` header, and never resolved.
const PUBLIC_HOST: &str = "studio.test";

pub struct TestServer {
    pub directory: TempDir,
    pub environment: Vec<(&'static str, String)>,
    process: Option<Child>,
    /// The listening socket's address, as `ip:port`.
    pub address: String,
    host_header: String,
}

impl TestServer {
    pub fn new() -> Self {
        let (address, host_header) = Default::default();
        Self { directory: TempDir::new().unwrap(), environment: Vec::new(), process: None, address, host_header }
    }

    pub fn build_command(&self, args: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_alcove"));
        command.env_clear().envs(self.environment.clone()).args(args).arg("--data").arg(self.directory.path());
        command
    }

    /// Runs a command that must succeed, and returns its standard output.
    pub fn run_command(&self, args: &[&str]) -> String {
        let output = self.build_command(args).output().unwrap();
        assert!(output.status.success(), "{args:?}: {output:?}");
        String::from_utf8(output.stdout).unwrap().trim().to_owned()
    }

    /// Runs a command that prints a link, and returns the link's path.
    pub fn create_link(&self, args: &[&str]) -> String {
        reqwest::Url::parse(&self.run_command(args)).unwrap().path().to_owned()
    }

    /// Starts or restarts the server, and returns the first line that it prints.
    pub fn start(&mut self, flags: &[&str]) -> String {
        self.stop();
        let mut command = self.build_command(&[&["--port", "0"], flags].concat());
        let process = self.process.insert(command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap());
        let first_line = BufReader::new(process.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        let server_file = std::fs::read(self.directory.path().join("server.json")).unwrap();
        let server_file: Value = serde_json::from_slice(&server_file).unwrap();
        self.address = server_file["local"].as_str().unwrap().replace("http://", "");
        self.host_header.clone_from(&self.address);
        first_line
    }

    pub fn start_hosted(&mut self, flags: &[&str]) {
        self.start_hosted_at("http", flags);
    }

    /// Requests stay plain HTTP whatever `scheme` is, as they do behind a proxy.
    pub fn start_hosted_at(&mut self, scheme: &str, flags: &[&str]) {
        self.start(&[&["--public-url", &format!("{scheme}://{PUBLIC_HOST}")], flags].concat());
        self.host_header = PUBLIC_HOST.into();
    }

    pub fn stop(&mut self) {
        if let Some(mut process) = self.process.take() {
            process.kill().and_then(|()| process.wait()).unwrap();
        }
    }

    pub fn count_stored_homes(&self) -> usize {
        let result: Value = serde_json::from_str(&self.run_command(&["call", "list_homes"])).unwrap();
        result["homes"].as_array().unwrap().len()
    }

    pub fn sign_in_operator(&self) -> TestBrowser {
        let mut browser = TestBrowser::default();
        assert_eq!(browser.get_status(self, &self.create_link(&["link", "--operator"])), 303);
        browser
    }

    pub fn sign_in_invited_user(&self, name: &str) -> TestBrowser {
        let (mut browser, link) = (TestBrowser::default(), self.create_link(&["people", "invite", name]));
        assert_eq!(browser.post_json(self, &link, json!({})).status(), 303);
        browser
    }
}

impl Drop for TestServer {
    fn drop(&mut self) {
        self.stop();
    }
}

#[derive(Clone, Default)]
pub struct TestBrowser {
    pub cookies: BTreeMap<String, String>,
}

impl TestBrowser {
    pub fn with_cookie(name: &str, value: &str) -> Self {
        Self { cookies: [(name.into(), value.into())].into() }
    }

    fn format_cookie_header(&self) -> String {
        self.cookies.iter().map(|(name, value)| format!("{name}={value}")).collect::<Vec<_>>().join("; ")
    }

    /// A request with this browser's cookies, which follows no redirect.
    pub fn build_request(&self, server: &TestServer, method: Method, path: &str) -> RequestBuilder {
        alcove_catalog::http::install_tls_provider();
        let client = Client::builder().no_proxy().tls_certs_only([]).redirect(Policy::none()).timeout(None);
        let request = client.build().unwrap().request(method, format!("http://{}{path}", server.address));
        request.header(header::HOST, &server.host_header).header(header::COOKIE, self.format_cookie_header())
    }

    /// Sends one request, and stores the response's cookies.
    pub fn send_request(&mut self, server: &TestServer, method: Method, path: &str, body: Option<Value>) -> Response {
        let request = self.build_request(server, method, path);
        let response = body.iter().fold(request, |request, body| request.json(body)).send().unwrap();
        for line in response.headers().get_all(header::SET_COOKIE) {
            let (name, value) = line.to_str().unwrap().split(';').next().unwrap().split_once('=').unwrap();
            self.cookies.insert(name.into(), value.into());
        }
        response
    }

    pub fn get_status(&mut self, server: &TestServer, path: &str) -> u16 {
        self.send_request(server, Method::GET, path, None).status().as_u16()
    }

    pub fn get_json(&mut self, server: &TestServer, path: &str) -> Value {
        self.send_request(server, Method::GET, path, None).json().unwrap()
    }

    pub fn post_json(&mut self, server: &TestServer, path: &str, body: Value) -> Response {
        self.send_request(server, Method::POST, path, Some(body))
    }

    /// Requests `/`, and returns the path of the home that it redirects to.
    pub fn get_home_path(&mut self, server: &TestServer) -> String {
        self.send_request(server, Method::GET, "/", None).headers()[header::LOCATION].to_str().unwrap().into()
    }

    /// Opens the WebSocket of the home at `home_path`, and reads its snapshot.
    pub fn open_tab(&self, server: &TestServer, home_path: &str) -> TestTab {
        let mut request = format!("ws://{}{home_path}/live", server.host_header).into_client_request().unwrap();
        request.headers_mut().insert(header::COOKIE, self.format_cookie_header().parse().unwrap());
        let stream = TcpStream::connect(&server.address).unwrap();
        stream.set_read_timeout(Some(Duration::from_secs(120))).unwrap();
        let mut tab = TestTab(tungstenite::client(request, stream).unwrap().0);
        tab.wait_for_message("snapshot");
        tab
    }
}

pub struct TestTab(WebSocket<TcpStream>);

impl TestTab {
    /// Returns the content of the next message whose variant is `key`.
    pub fn wait_for_message(&mut self, key: &str) -> Value {
        loop {
            let mut message: Value = serde_json::from_slice(&self.0.read().unwrap().into_data()).unwrap_or_default();
            if let Some(content) = message.get_mut(key) {
                return content.take();
            }
        }
    }

    pub fn call_tool(&mut self, tool: &str, input: Value) -> Value {
        let call = json!({"id": 1, "tool": tool, "input": input, "webmcp": false, "base": null, "nudge": false});
        self.0.send(json!({"call": call}).to_string().into()).unwrap();
        self.wait_for_message("reply")["result"].take()
    }
}
