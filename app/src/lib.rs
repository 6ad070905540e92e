//! The page: Leptos components that the server renders and the browser hydrates.
//!
//! A module imports only those above it:
//!
//! | Module | Holds |
//! |---|---|
//! | `browser`, `context` | Helpers for browser APIs, and the look-up of page-wide state |
//! | [`widgets`] | Buttons, fields and layout blocks |
//! | `editing` | Calls into the WebAssembly file that is fetched at the first interaction |
//! | `state` | The document, the selection, drafts, toasts and dialogs |
//! | [`client`] | The WebSocket, tool calls, HTTP and the WebMCP bridge |
//! | [`viewport`] | The plan, the 3D view and the marks drawn over them |
//! | `gestures` | Pointer input: the camera, and moving items |
//! | `features` | One module for each panel or dialog, with its own state |
//! | `shell` | Bars, side panels, shortcuts and lazy loading. `shell::slots` places each feature |
//!
//! ```
//! use alcove_app::widgets::parse_size;
//! use alcove_scene::Units;
//!
//! // A size field that shows 300 cm asks for the unit of a bare 4.2.
//! assert_eq!(parse_size(Units::Metric, "4.2 m", 3000.0), Ok(4200.0));
//! assert!(parse_size(Units::Metric, "4.2", 3000.0).is_err());
//! ```
#![recursion_limit = "256"]

mod browser;
pub mod client;
mod context;
mod editing;
mod features;
mod gestures;
mod shell;
mod start;
mod state;
pub mod viewport;
pub mod widgets;

#[cfg(feature = "ssr")]
pub use start::render_document;
