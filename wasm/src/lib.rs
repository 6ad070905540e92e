//! The page as one WebAssembly file, which `build.rs` compiles and the server's build script splits and embeds.
//!
//! Cargo starts first the jobs that most others wait for. In a crate of its own, the page therefore compiles beside the
//! server's libraries. In the server's build script it would compile after them, with cores idle.
//!
//! ```
//! assert!(std::fs::read(alcove_wasm::WASM_PATH)?.starts_with(b"\0asm"));
//! # Ok::<(), std::io::Error>(())
//! ```

/// The file has its functions' names and its relocations. Clippy does not build it.
pub const WASM_PATH: &str = concat!(env!("OUT_DIR"), "/page.wasm");
