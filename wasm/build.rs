//! Compiles `alcove-app` to WebAssembly, with a nested Cargo.

use std::{env, error::Error, fs, path::Path, process::Command};

const WASM_TARGET: &str = "wasm32-unknown-unknown";
/// A change to any of these rebuilds the page.
const PAGE_SOURCES: [&str; 8] =
    ["scene/src", "geometry/src", "shapes/src", "protocol/src", "render/src", "app/src", "Cargo.toml", "Cargo.lock"];

fn main() -> Result<(), Box<dyn Error>> {
    let (root, output_directory) = (Path::new(env!("CARGO_MANIFEST_DIR")).join(".."), env::var("OUT_DIR")?);
    // A sibling of the outer build's profile directories, so that all profiles share it.
    let target_directory =
        Path::new(&output_directory).ancestors().nth(4).ok_or("OUT_DIR is not inside a target directory")?.join("page");
    // Clippy produces no binary, and the page's target is linted separately.
    if env::var_os("CLIPPY_ARGS").is_some() {
        return Ok(());
    }
    for source in PAGE_SOURCES {
        println!("cargo::rerun-if-changed={}", root.join(source).display());
    }
    let status = Command::new(env::var("CARGO")?)
        .args(["rustc", "--package", "alcove-app", "--features", "hydrate", "--crate-type", "cdylib"])
        .args(["--profile", "web", "--target", WASM_TARGET, "--target-dir"])
        .arg(&target_directory)
        // The server's build script finds functions by their names, and its split reads the relocations.
        .args(["--", "-C", "strip=none", "-C", "link-arg=--emit-relocs"])
        .env_remove("CARGO_ENCODED_RUSTFLAGS")
        .current_dir(root)
        .status()?;
    if !status.success() {
        let message =
            format!("the page did not build; if its target is missing, run `rustup target add {WASM_TARGET}`");
        return Err(message.into());
    }
    // Another checkout that shares the target directory would overwrite the original.
    let wasm_path = target_directory.join(WASM_TARGET).join("web/alcove_app.wasm");
    fs::copy(wasm_path, Path::new(&output_directory).join("page.wasm"))?;
    Ok(())
}
