//! The types that cross the boundary between Alcove's server and its clients.
//!
//! - [`tools`]: each tool's input and output, tied to its name by [`tools::ToolInput`].
//! - [`messages`]: the WebSocket messages between a tab and the server.
//! - [`routes`]: the JSON bodies of the other HTTP routes that the page reads.
//! - [`error`]: the one error type of tools, HTTP routes and the page.
//! - [`parse`]: resolves names, times and dates as people write them.
//!
//! The page links this crate. Schemas and validation are derived here but called only by the server's registry, so the
//! linker leaves them out of the WebAssembly.
//!
//! ```
//! use alcove_protocol::tools::{ToolCall, ToolReply, read::FindObjects};
//! use serde_json::json;
//!
//! let call = ToolCall::new(&FindObjects { query: Some("sofa".into()), ..Default::default() });
//! assert_eq!((call.tool.as_str(), &json!(call.input)["query"]), ("find_objects", &json!("sofa")));
//!
//! let reply = ToolReply::<FindObjects>::from_result(json!({"ok": true, "count": 0, "items": []}))?;
//! assert_eq!(reply.decode_output()?.count, 0);
//! # Ok::<(), alcove_protocol::ToolError>(())
//! ```

pub mod catalog_jobs;
pub mod error;
pub mod messages;
mod modes;
pub mod parse;
pub mod photos;
pub mod review;
pub mod routes;
mod text;
pub mod tools;

pub use error::{ErrorKind, Result, ToolError};
pub use text::{RESULT_BUDGET, count_json_chars, to_imperative, truncate_with_ellipsis};
