//! The entry points: server-side rendering, and hydration in the browser.

use alcove_protocol::messages::HomeSnapshot;
use leptos::prelude::*;

#[cfg(any(feature = "ssr", feature = "hydrate"))]
use crate::shell::page_view;

/// The whole HTML of a home's page.
#[cfg(feature = "ssr")]
pub fn render_document(snapshot: &HomeSnapshot) -> String {
    let (body, conflict_counts) = Owner::new_root(None)
        .with(|| (page_view(snapshot.clone()).to_html(), crate::features::checks::format_initial_counts()));
    let title = alcove_shapes::plan::escape_xml(&snapshot.home.settings.name);
    // Escapes `<`, so that a name containing `</script>` cannot end the element.
    let json = serde_json::to_string(snapshot).unwrap_or_default().replace('<', "\\u003c");
    format!(
        r##"<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1, viewport-fit=cover">
<meta name="color-scheme" content="light dark">
<meta name="description" content="See whether it fits, how it looks and what it costs, in a model of your own home.">
<title>{title} · Alcove</title>
<link rel="icon" href="/assets/icon.svg" type="image/svg+xml">
<link rel="preload" href="/assets/figtree.woff2" as="font" type="font/woff2" crossorigin>
<link rel="stylesheet" href="/assets/alcove.css">
<link rel="modulepreload" href="/assets/alcove.js">
<link rel="modulepreload" href="/assets/on-demand.js">
<link rel="preload" href="/assets/alcove_bg.wasm" as="fetch" crossorigin>
<script type="module" src="/assets/loader.js"></script>
<script type="application/json" id="snapshot">{json}</script>
</head>
<body data-conflict-counts="{conflict_counts}">{body}</body></html>"##
    )
}

/// Hydrates the server-rendered page from its embedded snapshot.
#[cfg(feature = "hydrate")]
#[wasm_bindgen::prelude::wasm_bindgen]
pub fn hydrate() -> Result<(), String> {
    std::panic::set_hook(Box::new(|panic| {
        leptos::logging::error!("{panic}");
        if let Some(body) = document().body() {
            body.set_class_name("stopped");
        }
    }));
    let json = document().get_element_by_id("snapshot").and_then(|script| script.text_content()).unwrap_or_default();
    let snapshot: HomeSnapshot = crate::client::decode_json(&json)?;
    leptos::mount::hydrate_body(move || page_view(snapshot));
    Ok(())
}
