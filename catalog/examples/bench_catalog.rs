//! Imports 10,000 generated products from CSV and searches them. With a path, it also writes that file there.

use std::{sync::Arc, time::Instant};

use alcove_catalog::{Catalog, CatalogService, ListedSize, MemoryStorage, ShopSettings, search::SearchQuery};
use alcove_scene::to_cm;

const PRODUCT_COUNT: usize = 10_000;
const FILLER_TEXT: &str = "A calm, lasting design for everyday use, made from solid timber and finished by hand. It suits small flats \
    and large houses alike, and arrives ready to use. Wipe it clean with a damp cloth, and keep it out of direct sun.";

/// Three variants each, with a description of about 900 characters.
fn generate_csv() -> csv::Result<Vec<u8>> {
    let (builtin, mut random) = (Catalog::from_builtin(), fastrand::Rng::with_seed(1));
    let mut rows = csv::Writer::from_writer(Vec::new());
    rows.write_record(["Handle", "Title", "Body (HTML)", "Option1 Name", "Option1 Value", "Variant Price"])?;
    for (index, template) in builtin.iter_products().cycle().take(PRODUCT_COUNT).enumerate() {
        let [width, depth, height] =
            [template.get_default_size().width, template.get_default_size().depth, template.get_default_size().height]
                .map(|dimension| to_cm(dimension + random.i32(0..=dimension / 10)));
        let size =
            format!("<li>Dimensions: W{width} x D{depth} x H{height} cm</li><li>Package: 120 x 60 x 20 cm, 18 kg</li>");
        let body = format!(
            "<p>{} {FILLER_TEXT}</p><p>{FILLER_TEXT}</p><ul>{size}<li>5 year guarantee</li></ul><p>{FILLER_TEXT}</p>",
            template.description
        );
        let (handle, title, price) =
            (format!("p{index}"), format!("{} no. {index}", template.title), random.u32(20..2000).to_string());
        rows.write_record([handle.as_str(), &title, &body, "Colour", "Oak", &price])?;
        rows.write_record([handle.as_str(), "", "", "", "Dark green", &price])?;
        rows.write_record([handle.as_str(), "", "", "", "Light grey", &price])?;
    }
    rows.into_inner().map_err(|error| error.into_error().into())
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let file = generate_csv()?;
    if let Some(path) = std::env::args().nth(1) {
        std::fs::write(path, &file)?;
    }
    let shop = CatalogService::open(Arc::new(MemoryStorage::default()), ShopSettings::default())?;
    let started = Instant::now();
    shop.import_csv("Generated", &file, Some("EUR"), 0)?;
    println!("import of {PRODUCT_COUNT} products ({} MB): {:.2?}", file.len() >> 20, started.elapsed());

    let (catalog, started) = (shop.catalog(), Instant::now());
    catalog.search(&SearchQuery { words: "oak", ..SearchQuery::default() });
    println!("first search, which builds the index: {:.2?}", started.elapsed());
    let target_size = ListedSize { width: Some(2000), ..ListedSize::default() };
    for (name, query) in [
        ("everything", SearchQuery::default()),
        ("kind and price", SearchQuery { words: "sofa", max_price: Some(800_000), ..SearchQuery::default() }),
        ("words and colour", SearchQuery { words: "compact solid timber green", ..SearchQuery::default() }),
        ("closest in size, of any kind", SearchQuery { target_size, ..SearchQuery::default() }),
    ] {
        let time_search = |_| (Instant::now(), catalog.search(&query).len());
        let mut runs: Vec<_> =
            (0..51).map(time_search).map(|(started, match_count)| (started.elapsed(), match_count)).collect();
        runs.sort();
        println!("search, {name}: median {:.2?}, {} found", runs[25].0, runs[25].1);
    }
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    status
        .lines()
        .filter_map(|line| line.strip_prefix("VmHWM:"))
        .for_each(|peak| println!("peak memory: {}", peak.trim()));
    Ok(())
}
