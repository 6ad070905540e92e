//! Times the reading of a generated 2 MB product page. With paths, it times those pages or GLB models instead.

use std::{sync::Arc, time::Instant};

use alcove_catalog::{CatalogService, MemoryStorage, ShopSettings, model::convert_glb};
use alcove_scene::{Material, Size, SurfaceFinish};

const PAGE_BYTES: usize = 2 << 20;
const RUN_COUNT: usize = 5;

/// Half of it is navigation markup, and half is a script's state.
fn generate_page() -> Vec<u8> {
    let repeat_to_half = |text: &str| text.repeat(PAGE_BYTES / 2 / text.len());
    let links =
        repeat_to_half(r#"<li class="menu-item level-2"><a href="/c/sofas"><span>Sofas and armchairs</span></a></li>"#);
    let state =
        repeat_to_half(r#"{"id":4711,"name":"Bergen armchair","price":499,"image":"https://shop.example/4711.jpg"},"#);
    format!(
        r#"<!doctype html><script type="application/ld+json">{{"@type":"Product","name":"Oslo sofa","offers":{{"price":899,"priceCurrency":"EUR"}}}}</script>
        <ul>{links}</ul><h1>Oslo sofa</h1><p>€899<p>Dimensions: W210 x D95 x H82 cm<script>window.state=[{state}{{}}]</script>"#
    )
    .into_bytes()
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let service = CatalogService::open(Arc::new(MemoryStorage::default()), ShopSettings::default())?;
    let read_file = |path: String| std::fs::read(&path).map(|bytes| (path, bytes));
    let mut inputs = std::env::args().skip(1).map(read_file).collect::<Result<Vec<_>, _>>()?;
    if inputs.is_empty() {
        inputs.push(("generated page".into(), generate_page()));
    }
    for (name, bytes) in inputs {
        let read_input = || match bytes.starts_with(b"glTF") {
            true => convert_glb(&bytes, Size::new(1000, 1000, 1000), SurfaceFinish::new(Material::Linen, 0x808080))
                .map(|model| {
                    format!("{} triangles, {} kB stored", model.count_triangles(), model.to_bytes().len() / 1000)
                }),
            false => service.add_product(&bytes, None, 0).map(|product| product.title),
        };
        let time_run = |_| {
            let start = Instant::now();
            let summary = read_input().unwrap_or_else(|error| error.detail);
            (start.elapsed(), summary)
        };
        let (duration, summary) = (0..RUN_COUNT).map(time_run).min().unwrap_or_default();
        println!("{name}: {} kB in {} ms: {summary}", bytes.len() / 1000, duration.as_millis());
    }
    Ok(())
}
