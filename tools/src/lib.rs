//! The engine that runs tool calls: the registry, the commit path, history and one handler for each tool.
//!
//! A module depends only on those above it:
//!
//! | Module | Job |
//! |---|---|
//! | `paging`, `call`, `long_jobs` | Result budgets; a call and its caller; the thread pool for long jobs |
//! | `pricing`, `uploads` | Current prices and cart lines; uploaded plans |
//! | `homes` | Finds, creates and caches homes |
//! | `sessions` | Connects tabs to a home |
//! | `photos` | Takes photographs within the queue and the quota, and keeps the gallery |
//! | `resources` | What all calls share: the store, the shop, the homes and the pool for long jobs |
//! | `context` | What a handler sees: a draft of the home, and look-up by name |
//! | `commit` | Turns a draft into a receipt or a proposal; undo and redo |
//! | `registry` | Tool definitions, schemas and input validation |
//! | `services` | Code that several handlers share |
//! | `engine` | The entry point of every call |
//! | `handlers` | One file for each tool |
//!
//! ```
//! use alcove_protocol::messages::Actor;
//! use alcove_tools::{ToolInvocation, Caller, Engine};
//! use serde_json::json;
//!
//! let data_directory = tempfile::tempdir()?;
//! let engine = Engine::open(data_directory.path(), Default::default())?;
//! let call = |tool, input| engine.try_call(&ToolInvocation::new(Caller::from_operator(Actor::CommandLine), tool, input));
//!
//! call("create_home", json!({"name": "Flat"}))?;
//! let result = call("create_room", json!({"name": "Den", "width_cm": "4 m", "depth_cm": 300}))?;
//! assert_eq!(result["room"]["area_m2"], 12.0);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod call;
mod commit;
mod context;
mod delivery_cache;
mod engine;
mod handlers;
mod homes;
mod long_jobs;
mod paging;
mod photos;
mod prelude;
mod pricing;
mod private_products;
mod registry;
mod resources;
mod services;
mod sessions;
mod uploads;

pub use alcove_protocol::{ErrorKind, RESULT_BUDGET, Result, ToolError, truncate_with_ellipsis};
pub use alcove_store::{self as store, AccessScope, generate_random_hex, get_unix_time_ms};
pub use call::{CallProgress, Caller, CancellationToken, ProgressReporter, ToolInvocation};
pub use engine::Engine;
pub use homes::{HomeRepository, LoadedHome, MessageSink, TabUser};
pub use photos::{PhotoContext, PhotoService, TakenPhoto, convert_photo_input};
pub use private_products::get_home_catalog;
pub use registry::{
    AccessLevel, RegisteredTool, ToolDefinition, ToolEffect, ToolGroup, find_tool, get_tool_summaries, list_tools,
};
pub use resources::EngineResources;
pub use services::{describe, places, shop};
pub use sessions::SessionManager;
pub use uploads::{ImportService, ParsedFile, UploadedPlan};
