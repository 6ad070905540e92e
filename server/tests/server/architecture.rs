//! Enforces that no crate has a dependency cycle among its top-level modules.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs,
    path::{Path, PathBuf},
};

use proc_macro2::{TokenStream, TokenTree};

/// The top-level modules that each top-level module refers to.
type ModuleGraph = BTreeMap<String, BTreeSet<String>>;

struct SourceFile {
    /// Module path from the crate root. Empty for the root.
    module_path: Vec<String>,
    tokens: Vec<String>,
}

impl SourceFile {
    fn new(relative_path: &str, source: &str) -> Self {
        let segments = relative_path.trim_end_matches(".rs").split('/');
        let is_root = matches!(relative_path, "lib.rs" | "main.rs");
        let module_path = segments.filter(|segment| !is_root && *segment != "mod").map(String::from).collect();
        Self { module_path, tokens: flatten_tokens(source.parse().unwrap()) }
    }

    /// The first segment of each path that starts at the crate root, through `crate::` or `super::`.
    fn list_root_references(&self) -> Vec<&String> {
        let relative_prefix = ["super", ":", ":"].repeat(self.module_path.len());
        let mut names = Vec::new();
        for prefix in [&["crate", ":", ":"][..], &relative_prefix] {
            for start in (0..self.tokens.len()).filter(|start| has_token_prefix(&self.tokens[*start..], prefix)) {
                names.extend(list_first_segments(&self.tokens[start + prefix.len()..]));
            }
        }
        names
    }

    fn has_public_item(&self, name: &str) -> bool {
        let keywords = ["struct", "enum", "trait", "type", "fn", "const", "static"];
        self.tokens
            .windows(3)
            .any(|window| matches!(&*window[0], "pub" | "}") && keywords.contains(&&*window[1]) && window[2] == name)
    }
}

/// Every group is delimited by `{` and `}`, so that paths inside macros and attributes count too.
fn flatten_tokens(stream: TokenStream) -> Vec<String> {
    let flatten = |tree| match tree {
        TokenTree::Group(group) => [vec!["{".into()], flatten_tokens(group.stream()), vec!["}".into()]].concat(),
        token => vec![token.to_string()],
    };
    stream.into_iter().flat_map(flatten).collect()
}

fn has_token_prefix(tokens: &[String], prefix: &[&str]) -> bool {
    tokens.get(..prefix.len()).is_some_and(|start| start == prefix)
}

/// `a` for `a::b`; `a` and `c` for `{a::b, c}`.
fn list_first_segments(tokens: &[String]) -> Vec<&String> {
    let (mut segments, mut depth) = (Vec::from_iter(tokens.first()), 0);
    for pair in tokens.windows(2) {
        depth += i32::from(pair[0] == "{") - i32::from(pair[0] == "}");
        match (depth, &*pair[0]) {
            (..=0, _) => break,
            (1, "{" | ",") => segments.push(&pair[1]),
            _ => {}
        }
    }
    segments
}

fn build_module_graph(files: &[SourceFile]) -> ModuleGraph {
    let (roots, files): (Vec<_>, Vec<_>) = files.iter().partition(|file| file.module_path.is_empty());
    let mut graph: ModuleGraph = files.iter().map(|file| (file.module_path[0].clone(), BTreeSet::new())).collect();
    let root_imports = roots.iter().flat_map(|root| root.tokens.split(|token| token == ";"));
    let root_imports: Vec<&[String]> =
        root_imports.filter_map(|statement| statement.split(|token| token == "use").nth(1)).collect();
    // A name that the root re-exports counts as a reference to the module that defines it.
    let resolve_module = |name: &String| {
        let is_in_module =
            |module: &String| files.iter().any(|file| file.module_path[0] == *module && file.has_public_item(name));
        let exports_name =
            |import: &&&[String]| import.contains(name) || import.contains(&"*".into()) && is_in_module(&import[0]);
        let is_module = files.iter().any(|file| file.module_path[0] == *name);
        if is_module {
            Some(name.clone())
        } else {
            root_imports.iter().find(exports_name).map(|import| import[0].clone())
        }
    };
    for file in &files {
        let names = file.list_root_references().into_iter().filter(|name| !matches!(name.as_str(), "{" | "}"));
        let targets = names.filter_map(resolve_module).filter(|target| *target != file.module_path[0]);
        graph.entry(file.module_path[0].clone()).or_default().extend(targets);
    }
    graph
}

/// The modules that are on a cycle, or depend on one.
fn find_cyclic_modules(mut graph: ModuleGraph) -> ModuleGraph {
    while let Some((leaf, _)) = graph.iter().find(|(_, targets)| !targets.iter().any(|name| graph.contains_key(name))) {
        graph.remove(&leaf.clone());
    }
    graph
}

fn read_source_files(directory: &Path, prefix: &str) -> Vec<SourceFile> {
    let read_entry = |path: PathBuf| {
        let relative_path = format!("{prefix}{}", path.file_name().unwrap().display());
        if path.is_dir() {
            read_source_files(&path, &format!("{relative_path}/"))
        } else if relative_path.ends_with(".rs") {
            vec![SourceFile::new(&relative_path, &fs::read_to_string(&path).unwrap())]
        } else {
            Vec::new()
        }
    };
    fs::read_dir(directory).unwrap().flat_map(|entry| read_entry(entry.unwrap().path())).collect()
}

#[test]
fn no_crate_has_a_cycle_among_its_top_level_modules() {
    let workspace = Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap();
    let manifest: toml::Table = fs::read_to_string(workspace.join("Cargo.toml")).unwrap().parse().unwrap();
    for member in manifest["workspace"]["members"].as_array().unwrap() {
        let files = read_source_files(&workspace.join(member.as_str().unwrap()).join("src"), "");
        let graph = build_module_graph(&files);
        let has_references = graph.values().any(|targets| !targets.is_empty());
        assert!(has_references || files.len() == 1, "found no module references in {member}");
        assert_eq!(find_cyclic_modules(graph), ModuleGraph::new(), "{member} has a cycle");
    }
}

#[test]
fn cycles_are_detected_through_groups_super_and_reexports() {
    let count_cyclic_modules = |source_of_b: &str| {
        let files = [
            SourceFile::new("lib.rs", "mod a; mod b; mod c; pub use a::Named; pub use a::*;"),
            SourceFile::new("a.rs", "use crate::{c::C, b::B}; pub struct Named; pub fn globbed() {}"),
            SourceFile::new("b/inner.rs", source_of_b),
            SourceFile::new("c.rs", ""),
        ];
        find_cyclic_modules(build_module_graph(&files)).len()
    };
    assert_eq!(count_cyclic_modules("use crate::c::{a, C}; use super::a; // crate::a"), 0);
    for source in ["use crate::a::A;", "use super::super::a;", "use crate::Named;", "m!(crate::globbed());"] {
        assert_eq!(count_cyclic_modules(source), 2, "{source}");
    }
}
