//! Splits the page's WebAssembly, and embeds it and `public/` in the binary as `$OUT_DIR/assets.rs`.

use std::{
    env,
    error::Error,
    fmt::Write as _,
    fs,
    hash::{BuildHasher, BuildHasherDefault, DefaultHasher},
    io::Write as _,
    path::{Path, PathBuf},
};

type BuildResult<T> = std::result::Result<T, Box<dyn Error>>;
/// A file name under `/assets/`, and its content.
type AssetFile = (String, Vec<u8>);

const BROTLI_BUFFER_BYTES: usize = 1 << 16;
/// The base 2 logarithm of the window size, at the format's maximum.
const BROTLI_WINDOW_BITS: u32 = 24;

fn main() -> BuildResult<()> {
    let public_directory = Path::new(env!("CARGO_MANIFEST_DIR")).join("../public");
    let output_directory = PathBuf::from(env::var("OUT_DIR")?);
    let mut assets = Vec::new();
    // Clippy produces no binary, so `alcove-wasm` has compiled no page.
    if env::var_os("CLIPPY_ARGS").is_none() {
        println!("cargo::rerun-if-changed={}", public_directory.display());
        assets.extend(build_page(&output_directory)?);
        assets.extend(read_public_assets(&public_directory)?);
    }
    let mut table = String::from("&[");
    for (name, bytes) in assets {
        table += &embed_asset(&output_directory, &name, &bytes)?;
    }
    Ok(fs::write(output_directory.join("assets.rs"), table + "]")?)
}

/// The page's WebAssembly files, and the scripts that load them.
fn build_page(output_directory: &Path) -> BuildResult<Vec<AssetFile>> {
    let (unsplit_wasm, directory) = (fs::read(alcove_wasm::WASM_PATH)?, output_directory.join("page"));
    let main_path = directory.join("first.wasm");
    let mut options = wasm_split_cli_support::Options::new(&unsplit_wasm);
    (options.output_dir, options.main_out_path) = (&directory, &main_path);
    (options.main_module, options.link_name) = ("./alcove.js", "./on-demand.js");
    let lazy_paths = wasm_split_cli_support::transform(options)?.split_modules;

    let mut bindings = wasm_bindgen_cli_support::Bindgen::new()
        .input_path(&main_path)
        .out_name("alcove")
        .web(true)?
        .omit_default_module_path(false)
        .keep_lld_exports(true)
        .remove_name_section(true)
        .remove_producers_section(true)
        .generate_output()?;
    remove_async_hydration(bindings.wasm_mut());
    bindings.emit(&directory)?;

    let (mut assets, mut script) = (Vec::new(), fs::read_to_string(directory.join("on-demand.js"))?);
    for path in lazy_paths {
        let mut module_config = walrus::ModuleConfig::new();
        let mut module =
            module_config.generate_name_section(false).generate_producers_section(false).parse_file(&path)?;
        remove_async_hydration(&mut module);
        // A lazy module matches only this main module. Its name has the hash, so a tab opened before an upgrade cannot load it.
        let split_name = get_file_name(&path);
        let name = format!("{}-{:x}.wasm", split_name.trim_end_matches(".wasm"), hash_bytes(&unsplit_wasm));
        let name = name.trim_start_matches("split_").replace('_', "-");
        script = script.replace(&split_name, &name);
        assets.push((name, module.emit_wasm()));
    }
    assets.push(("on-demand.js".into(), script.into()));
    for name in ["alcove.js", "alcove_bg.wasm"] {
        assets.push((name.into(), fs::read(directory.join(name))?));
    }
    Ok(assets)
}

/// Removes the asynchronous hydration code that Leptos links for every view. Only lazy routes call it, and the page has none.
fn remove_async_hydration(module: &mut walrus::Module) {
    // Only the futures themselves: their small helpers may have been merged with identical ones that are in use.
    let is_unused = |name: &str| {
        let name = rustc_demangle::demangle(name).to_string();
        name.starts_with("<T as tachys::") && name.contains("into_any::hydrate_async::{{closure}}")
    };
    for function in module.funcs.iter_mut().filter(|function| function.name.as_deref().is_some_and(is_unused)) {
        if let walrus::FunctionKind::Local(local) = &mut function.kind {
            let mut body = local.builder_mut().func_body();
            body.instrs_mut().clear();
            body.unreachable();
        }
    }
    walrus::passes::gc::run(module);
}

/// The files in `directory`, with those in `styles/` concatenated as `alcove.css` and `styles/lazy/` as `on-demand.css`.
fn read_public_assets(directory: &Path) -> BuildResult<Vec<AssetFile>> {
    let read_files = |directory: &Path| -> BuildResult<Vec<AssetFile>> {
        let mut paths = fs::read_dir(directory)?.map(|entry| Ok(entry?.path())).collect::<BuildResult<Vec<_>>>()?;
        paths.retain(|path| path.is_file());
        paths.sort();
        paths.iter().map(|path| Ok((get_file_name(path), fs::read(path)?))).collect()
    };
    let mut assets = read_files(directory)?;
    for (name, source) in [("alcove.css", "styles"), ("on-demand.css", "styles/lazy")] {
        let stylesheet = read_files(&directory.join(source))?.into_iter().flat_map(|(_, bytes)| bytes).collect();
        assets.push((name.into(), stylesheet));
    }
    Ok(assets)
}

/// Writes `bytes` in each content encoding, and returns the Rust expression of its entry in the asset table.
fn embed_asset(output_directory: &Path, name: &str, bytes: &[u8]) -> BuildResult<String> {
    let is_optimized = env::var("OPT_LEVEL")? != "0";
    let (gzip_level, brotli_quality) = if is_optimized { (9, 11) } else { (1, 0) };
    let mut gzip = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::new(gzip_level));
    gzip.write_all(bytes)?;
    let mut brotli = brotli::CompressorWriter::new(Vec::new(), BROTLI_BUFFER_BYTES, brotli_quality, BROTLI_WINDOW_BITS);
    brotli.write_all(bytes)?;

    let mut entry = format!("EmbeddedAsset {{ name: {name:?}, tag: \"W/\\\"{:x}\\\"\",", hash_bytes(bytes));
    for (field, bytes) in [("plain", bytes), ("gzip", &gzip.finish()?), ("brotli", &brotli.into_inner())] {
        let path = output_directory.join(format!("{name}.{field}"));
        fs::write(&path, bytes)?;
        write!(entry, " {field}: include_bytes!({path:?}),")?;
    }
    Ok(entry + " },\n")
}

fn get_file_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().display().to_string()
}

fn hash_bytes(bytes: &[u8]) -> u64 {
    BuildHasherDefault::<DefaultHasher>::default().hash_one(bytes)
}
