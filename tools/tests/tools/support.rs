//! An engine in a temporary directory, with a small flat of known dimensions.

use std::sync::mpsc::{Receiver, channel};

use alcove_geometry::{Plan, walls};
use alcove_protocol::messages::{Actor, ServerMessage};
use alcove_scene::{Home, Item, OpeningKind, RoomType};
use alcove_tools::{AccessScope, Caller, Engine, RESULT_BUDGET, ToolInvocation};
use glam::DVec2;
use serde_json::Value;
use tempfile::TempDir;

pub struct TestFixture {
    pub engine: Engine,
    pub home_id: String,
    pub data_directory: TempDir,
}

pub fn build_rectangle(x: f64, y: f64, width: f64, depth: f64) -> [DVec2; 4] {
    [(x, y), (x + width, y), (x + width, y + depth), (x, y + depth)].map(DVec2::from)
}

/// `living` is 500 by 400 cm with its inside corner at the origin, and `bedroom`, east of it, is 340 by 400.
///
/// The entrance `door-1` is in the living room's west wall, and `door-2` joins the rooms. `window-1` is in the living
/// room's south wall, and `window-2` in the bedroom's.
pub fn build_apartment() -> Home {
    let mut home = Home::new("Flat");
    walls::add_room(&mut home, "ground", "Living", RoomType::Living, &build_rectangle(0.0, 0.0, 5000.0, 4000.0))
        .unwrap();
    walls::add_room(&mut home, "ground", "Bedroom", RoomType::Bedroom, &build_rectangle(5120.0, 0.0, 3400.0, 4000.0))
        .unwrap();
    let mut open = |kind, x, y, width| walls::add_opening(&mut home, "ground", kind, DVec2::new(x, y), width).unwrap();
    let entrance = open(OpeningKind::Door, 0.0, 3300.0, 900);
    open(OpeningKind::Door, 5120.0, 3300.0, 800);
    open(OpeningKind::Window, 2500.0, 4000.0, 1600);
    open(OpeningKind::Window, 7000.0, 4000.0, 1200);
    home.openings.get_mut(&entrance).unwrap().entrance = true;
    home
}

/// A sample call of every tool: its name, its input, and a third entry if it may fail.
pub fn load_sample_calls() -> Vec<Vec<Value>> {
    serde_json::from_str(include_str!("calls.json")).unwrap()
}

impl TestFixture {
    pub fn new() -> Self {
        Self::with_home(build_apartment())
    }

    pub fn with_home(home: Home) -> Self {
        let data_directory = TempDir::new().unwrap();
        let engine = Engine::open(data_directory.path(), Default::default()).unwrap();
        let home_id = engine.homes().create(&AccessScope::AllHomes, home).unwrap().id.clone();
        Self { engine, home_id, data_directory }
    }

    /// Closes the database and opens it again.
    pub fn reopen(self) -> Self {
        drop(self.engine);
        Self { engine: Engine::open(self.data_directory.path(), Default::default()).unwrap(), ..self }
    }

    /// Connects a tab, and returns the messages that it receives.
    pub fn open_tab(&self) -> Receiver<ServerMessage> {
        let (sender, messages) = channel();
        let open = self.engine.homes().find(&AccessScope::AllHomes, &self.home_id).unwrap();
        let sink = move |text: std::sync::Arc<str>| sender.send(serde_json::from_str(&text).unwrap()).is_ok();
        self.engine.sessions().connect_tab(&open, false, Box::new(sink)).unwrap();
        messages
    }

    pub fn build_call(&self, actor: Actor, tool: &str, input: Value) -> ToolInvocation {
        ToolInvocation::new(Caller { home_id: Some(self.home_id.clone()), ..Caller::from_operator(actor) }, tool, input)
    }

    /// Calls `tool` as an agent, and asserts only that the result is within `RESULT_BUDGET`.
    pub fn call(&self, tool: &str, input: Value) -> Value {
        self.call_as("Ada", tool, input)
    }

    pub fn call_as(&self, agent: &str, tool: &str, input: Value) -> Value {
        let result = self.engine.call(&self.build_call(Actor::Agent(agent.into()), tool, input));
        let mut text = result.clone();
        text.as_object_mut().unwrap().remove("image");
        assert!(text.to_string().chars().count() <= RESULT_BUDGET, "{tool} is over its budget: {text}");
        result
    }

    /// A call by an agent that must succeed.
    #[track_caller]
    pub fn call_ok(&self, tool: &str, input: Value) -> Value {
        let result = self.call(tool, input);
        assert_eq!(result["ok"], true, "{tool}: {result}");
        result
    }

    /// A call by the person that must succeed.
    #[track_caller]
    pub fn call_as_user(&self, tool: &str, input: Value) -> Value {
        let result = self.engine.call(&self.build_call(Actor::Person, tool, input));
        assert_eq!(result["ok"], true, "{tool}: {result}");
        result
    }

    /// A call by an agent that must fail with this error, and leave the home as it was.
    #[track_caller]
    pub fn assert_call_fails(&self, error: &str, tool: &str, input: Value) -> Value {
        let before = self.get_home();
        let result = self.call(tool, input);
        assert_eq!(result["error"], error, "{tool}: {result}");
        assert_eq!(self.get_home(), before);
        result
    }

    pub fn get_home(&self) -> Home {
        self.engine.homes().find(&AccessScope::AllHomes, &self.home_id).unwrap().get_confirmed_home().0
    }

    pub fn get_plan(&self) -> Plan {
        Plan::from_home(&self.get_home())
    }

    #[track_caller]
    pub fn get_item(&self, id: &str) -> Item {
        self.get_home().items.get(id).unwrap_or_else(|| panic!("there is no {id}")).clone()
    }
}
