//! What the assistant sends to the model and to the page.

use std::sync::{Arc, Mutex};

use axum::{Json, Router, http::StatusCode, routing::post};
use serde_json::{Value, json};
use tokio::{net::TcpListener, runtime::Runtime};

use crate::support::{TestBrowser, TestServer};

/// 8,000 tokens at three bytes each. Tokenizers give nearer four for this JSON.
const MAX_INITIAL_TOOL_BYTES: usize = 24_000;

enum ModelTurn {
    Call(&'static str, Value),
    Text(&'static str),
    Error(&'static str),
}

struct AssistantExchange {
    /// To the model.
    requests: Vec<Value>,
    /// To the page.
    events: Vec<Value>,
}

fn encode_turn(turn: &ModelTurn, index: usize) -> (StatusCode, String) {
    let events = match turn {
        ModelTurn::Error(message) => {
            return (StatusCode::BAD_REQUEST, json!({"error": {"message": message}}).to_string());
        }
        ModelTurn::Call(name, input) => {
            let call_id = format!("call_{index}");
            let item =
                json!({"type": "function_call", "call_id": call_id, "name": name, "arguments": input.to_string()});
            vec![json!({"type": "response.output_item.done", "item": item})]
        }
        ModelTurn::Text(text) => text
            .split_inclusive(' ')
            .map(|delta| json!({"type": "response.output_text.delta", "delta": delta}))
            .collect(),
    };
    let completion = json!({"type": "response.completed", "response": {"status": "completed"}});
    (StatusCode::OK, events.iter().chain([&completion]).map(|event| format!("data: {event}\n\n")).collect())
}

fn start_with_room(server: &mut TestServer) {
    server.run_command(&["call", "create_home", r#"{"name":"Flat"}"#]);
    server.run_command(&["call", "create_room", r#"{"name":"Bedroom","width_cm":400,"depth_cm":300}"#]);
    server.start(&[]);
}

/// Sends one message to an assistant whose model plays `script`.
fn run_script(script: Vec<ModelTurn>) -> AssistantExchange {
    let (runtime, requests) = (Runtime::new().unwrap(), Arc::<Mutex<Vec<Value>>>::default());
    let (recorded_requests, script) = (requests.clone(), Arc::new(script));
    let respond = move |Json(request): Json<Value>| async move {
        let mut requests = recorded_requests.lock().unwrap();
        let (status, body) = encode_turn(&script[requests.len()], requests.len());
        requests.push(request);
        (status, [("content-type", "text/event-stream")], body)
    };
    let (listener, mut server) = (runtime.block_on(TcpListener::bind("127.0.0.1:0")).unwrap(), TestServer::new());
    let base_url = format!("http://{}/v1", listener.local_addr().unwrap());
    server.environment.extend([("OPENAI_BASE_URL", base_url), ("ALCOVE_MODEL", "mock".into())]);
    runtime.spawn(axum::serve(listener, Router::new().route("/v1/responses", post(respond))).into_future());
    start_with_room(&mut server);
    let transcript = json!([{"role": "user", "content": "Hello"}]);
    let body = TestBrowser::default().post_json(&server, "/h/flat/assistant", transcript).text().unwrap();
    let events: Vec<Value> = body.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert_eq!(events.last().unwrap()["event"], "done", "{body}");
    let requests = requests.lock().unwrap().clone();
    AssistantExchange { requests, events }
}

impl AssistantExchange {
    fn list_events(&self, name: &str) -> Vec<&Value> {
        self.events.iter().filter(|event| event["event"] == name).collect()
    }

    fn map_requests<T>(&self, inspect: impl Fn(&Value) -> T) -> Vec<T> {
        self.requests.iter().map(inspect).collect()
    }
}

#[test]
fn assistant_starts_with_few_tools_and_loads_groups() {
    let exchange = run_script(vec![
        ModelTurn::Call("load_tools", json!({"group": "attic"})),
        ModelTurn::Call("load_tools", json!({"group": "build"})),
        ModelTurn::Call("get_cart", json!({})),
        ModelTurn::Text("Done."),
    ]);
    let initial_tools = exchange.requests[0]["tools"].to_string();
    assert!(initial_tools.len() <= MAX_INITIAL_TOOL_BYTES, "{} bytes", initial_tools.len());
    for entry in alcove_tools::list_tools().iter().filter(|entry| entry.tool.is_home_scoped()) {
        assert!(initial_tools.contains(entry.tool.name), "{} cannot be discovered", entry.tool.name);
    }
    let list_offers = |name: &str| {
        exchange.map_requests(|request| request["tools"].as_array().unwrap().iter().any(|tool| tool["name"] == name))
    };
    assert_eq!(list_offers("edit_walls"), [false, false, true, true]);
    assert_eq!(list_offers("update_cart"), [false, false, false, true]);
    let refusals: Vec<_> =
        exchange.list_events("tool_result").iter().map(|event| event["refusal"].is_string()).collect();
    assert_eq!(refusals, [true, false, false]);
}

#[test]
fn model_gets_only_the_latest_picture_and_a_text_model_gets_none() {
    let exchange = run_script(vec![
        ModelTurn::Call("get_plan_image", json!({})),
        ModelTurn::Call("get_plan_image", json!({"room": "bedroom"})),
        ModelTurn::Error("Invalid content type. image_url is only supported by certain models."),
        ModelTurn::Text("Done."),
    ]);
    assert_eq!(exchange.map_requests(|request| request.to_string().matches("data:image/png").count()), [0, 1, 1, 0]);
    let sent_picture = &exchange.requests[2]["input"].as_array().unwrap().last().unwrap()["content"][1]["image_url"];
    assert_eq!(*sent_picture, exchange.list_events("tool_result")[1]["picture"]);
    assert!(exchange.list_events("items").iter().all(|event| event.to_string().len() < 1000));
}

#[test]
fn markdown_is_rendered_with_web_links_and_nothing_that_runs_or_loads() {
    let answer = "# Done\n\n- **Sofa**: [pay](https://shop.example/cart?a=1&b=2), or see http://localhost/h/flat.\n\
        - <img src=x onerror=alert(1)> [a](javascript:alert(1)) [b](JaVa&#x53;cript:x) [c](//evil.example) <data:text/html,x>\n\
        - ![leak](https://evil.example/?q=1) [d](https://a.example/\"onclick=\"x 't\"')\n\n<script>alert(1)</script>";
    let exchange = run_script(vec![ModelTurn::Text(answer)]);
    let html = exchange.list_events("markup").last().unwrap()["html"].as_str().unwrap();
    let tags: Vec<_> = html.split('<').skip(1).map(|rest| rest.split('>').next().unwrap()).collect();
    let is_plain = |tag: &&str| ["h3", "ul", "li", "strong", "p", "a", "br /"].contains(&tag.trim_start_matches('/'));
    let links = tags.iter().copied().filter(|tag| !is_plain(tag)).map(|tag| {
        let rest = tag.strip_prefix(r#"a target="_blank" rel="noopener noreferrer" href=""#).expect(tag);
        assert_eq!(rest.matches('"').count(), 3, "{tag}");
        rest.split('"').next().unwrap()
    });
    let expected = [
        "https://shop.example/cart?a=1&amp;b=2",
        "http://localhost/h/flat",
        "https://evil.example/?q=1",
        "https://a.example/%22onclick=%22x",
    ];
    assert_eq!(Vec::from_iter(links), expected);
    assert!(html.contains("<strong>Sofa</strong>") && html.contains("&lt;script&gt;"), "{html}");
}

#[test]
fn suggestions_follow_the_home() {
    let (mut server, mut browser) = (TestServer::new(), TestBrowser::default());
    start_with_room(&mut server);
    assert_eq!(browser.get_json(&server, "/h/flat/assistant")[1], "Furnish the bedroom");
    let mut tab = browser.open_tab(&server, "/h/flat");
    for expected in ["Take a photo of the bedroom", "Fix what does not fit in the bedroom"] {
        tab.call_tool("place_furniture", json!({"kind": "table", "x_cm": 200, "y_cm": 150}));
        assert_eq!(browser.get_json(&server, "/h/flat/assistant")[0], expected);
    }
}
