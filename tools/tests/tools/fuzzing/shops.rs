//! Mutated shop input: CSV files, pasted pages, 3D models and store responses.

use std::{
    io::{BufRead, BufReader, Read, Write},
    net::TcpListener,
    sync::Arc,
};

use alcove_catalog::{
    CatalogService, JobContext, MemoryStorage, Product, ShopSettings,
    listing::{ListingField, ListingVariant, ProductListing},
    model, pasted,
    search::SearchQuery,
    shopify::StoreConnection,
};
use alcove_export::{ExportFormat, export_home};
use alcove_geometry::Plan;
use alcove_scene::{Home, Item, Kind};
use alcove_shapes::textured::TexturedMesh;
use fastrand::Rng;
use serde_json::{Value, json};

use super::mutation::{generate_text, iter_seeded_rounds, mutate_bytes, mutate_json, mutate_text};

const PRODUCT_CSV: &str = "Handle,Title,Body (HTML),Option1 Name,Option1 Value,Variant Price,Variant Inventory Qty,Width (product.metafields.custom.width)
sofa,Canapé Léo,\"<table><tr><th>Size<th>Width<th>Depth<tr><td>Small<td>160 cm<td>90 cm</table>\",Size,Small,1299.50,3,
sofa,,,,200 x 90 x 80 cm,\"1,349.00 €\",0,
chair,\"Chair, set of 2\",\"W 17 1/2\"\" x D 20\"\" x H 31\"\" Box: 90 x 50 x 45 cm\",Title,Default Title,200,-1,45.0cm
";
const LISTING_TOKENS: &str = "1 1/2|80|200|1,200|½|cm|mm|\"|'|ft|m|x|×|(|)|/|-|+|:|,|.|W|l|L|H|A|Ø|dia|seat|box|leaf|Maße|Sitzhöhe|\
    B x H x T|Width|round|in|é|İ|²|\n|<td>|<tr>|<table>|<b>|&amp;|€|$|EUR|was|1.299,-|sofa|set of|chaise|https://a.example/|dark|grün";

fn open_shop(allow: Vec<String>) -> CatalogService {
    CatalogService::open(Arc::new(MemoryStorage::default()), ShopSettings { allow, ..ShopSettings::default() }).unwrap()
}

/// Asserts that each variant has a size under 10 m and a non-negative price.
#[track_caller]
fn assert_valid_product(product: &Product, seed: u64) {
    for variant in &product.variants {
        let item = product.to_item(variant, "ground".into());
        let sides = [item.size.width, item.size.depth, item.size.height];
        let price = variant.price.as_ref().map_or(0, |price| price.thousandths);
        assert!(sides.iter().all(|side| (1..10_000).contains(side)) && price >= 0, "seed {seed}: {product:?}");
    }
}

#[test]
fn a_mutated_product_csv_yields_valid_products() {
    let (shop, mut imported) = (open_shop(Vec::new()), 0);
    for (seed, mut random) in iter_seeded_rounds(300) {
        let file = if random.u8(..4) == 0 {
            mutate_bytes(PRODUCT_CSV.as_bytes(), &mut random)
        } else {
            mutate_text(PRODUCT_CSV, &mut random).into()
        };
        if shop.import_csv("Mine", &file, Some("EUR"), 0).is_ok() {
            imported += 1;
            shop.catalog()
                .find_store("mine")
                .unwrap()
                .products()
                .iter()
                .for_each(|product| assert_valid_product(product, seed));
            shop.catalog().search(&SearchQuery {
                words: &generate_text(LISTING_TOKENS, &mut random),
                store: Some("mine"),
                ..SearchQuery::default()
            });
        }
    }
    assert!(imported > 100);
}

#[test]
fn random_listing_text_yields_valid_products() {
    for (seed, mut random) in iter_seeded_rounds(1000) {
        let mut words = || generate_text(LISTING_TOKENS, &mut random);
        pasted::parse_product(&format!("{}\n{}", words(), words()), None)
            .iter()
            .for_each(|it| assert_valid_product(it, seed));
        let typed = json!([{"value": words(), "unit": words()}, {"children": [{"value": words()}]}]).to_string();
        let mut variant = || ListingVariant {
            options: vec![ListingField { name: "Size".into(), value: words() }],
            ..Default::default()
        };
        let (variants, fields) = (vec![variant(), variant()], vec![ListingField { name: words(), value: typed }]);
        let listing =
            ProductListing { title: words(), description_html: words(), variants, fields, ..ProductListing::default() };
        assert_valid_product(&listing.into_product("shop"), seed);
    }
}

#[test]
fn a_mutated_glb_does_not_panic() {
    let (mut home, socket) = (Home::new("Model"), Item::new(Kind::Socket, "ground".into()));
    home.add_item(socket.clone());
    let glb = export_home(ExportFormat::Glb, &home, &Plan::from_home(&home), &Default::default()).unwrap().bytes;
    let (json, binary) = glb[20..].split_at(u32::from_le_bytes(glb[12..16].try_into().unwrap()) as usize);
    let (original, mut opened): (Value, _) = (serde_json::from_slice(json).unwrap(), 0);
    for (seed, mut random) in iter_seeded_rounds(300) {
        let mut json = mutate_json(&original, &mut random).to_string().into_bytes();
        json.resize(json.len().next_multiple_of(4), b' ');
        let [whole, first] = [20 + json.len() + binary.len(), json.len()].map(|length| (length as u32).to_le_bytes());
        let file = [&glb[..8], &whole, &first, b"JSON", &json, binary].concat();
        let file = if random.bool() { mutate_bytes(&glb, &mut random) } else { file };
        let Ok(mesh) = model::convert_glb(&file, socket.size, socket.colorway.main) else { continue };
        opened += 1;
        let stored = mesh.to_bytes();
        assert_eq!(
            TexturedMesh::from_bytes(&stored).map(|read| read.count_triangles()),
            Some(mesh.count_triangles()),
            "seed {seed}"
        );
        let damaged = TexturedMesh::from_bytes(&mutate_bytes(&stored, &mut random));
        damaged.iter().flat_map(|model| &model.parts).flat_map(|part| part.mesh.triangles()).for_each(drop);
    }
    assert!(opened > 30);
}

fn create_response(operation: &str) -> Value {
    let (price, id) = (json!({"amount": "799.0", "currencyCode": "EUR"}), "gid://shopify/ProductVariant/7");
    let variant = json!({"id": id, "availableForSale": true, "price": price, "selectedOptions": [{"name": "Colour", "value": "Oak"}],
        "metafields": [null, {"key": "width", "value": "{\"value\":2.2,\"unit\":\"METERS\"}"}]});
    let page = |node: Value, more: bool| json!({"pageInfo": {"hasNextPage": more, "endCursor": "c1"}, "nodes": [node]});
    let product = json!({"handle": "sofa", "title": "Sofa", "descriptionHtml": "<p>200 x 90 x 80 cm</p>", "productType": "Sofas",
        "media": {"nodes": [{"sources": [{"url": "model.glb", "format": "glb", "filesize": 9}]}]}, "variants": page(variant.clone(), true)});
    let line = json!({"id": "line", "quantity": 1, "cost": {"amountPerQuantity": price}, "merchandise": {"id": id}});
    let cart = json!({"id": "cart?key=secret", "checkoutUrl": "https://shop.example/pay", "cost": {"subtotalAmount": price}, "lines": {"nodes": [line]}});
    let user_errors = if operation == "AddLines" { json!([{"code": "INVALID", "message": "No"}]) } else { json!([]) };
    json!({"data": match operation {
        "Products" => json!({"shop": {"name": "Acme"}, "products": page(product, false)}),
        "MoreVariants" => json!({"product": {"variants": page(variant, false)}}),
        "ReadCart" => json!({"cart": cart}),
        _ => json!({"change": {"cart": cart, "userErrors": user_errors, "warnings": [{"code": "OTHER", "message": "", "target": "line"}]}}),
    }})
}

/// Starts a loopback store that mutates half of its responses, and returns its origin.
fn start_mutating_store() -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let (origin, mut random) = (format!("http://{}", listener.local_addr().unwrap()), Rng::with_seed(1));
    std::thread::spawn(move || {
        for stream in listener.incoming() {
            let mut stream = BufReader::new(stream.unwrap());
            let head: Vec<String> =
                stream.by_ref().lines().map(Result::unwrap).take_while(|line| !line.is_empty()).collect();
            let length = head.iter().find_map(|line| line.strip_prefix("content-length: ")?.parse().ok()).unwrap();
            let request: Value = serde_json::from_reader(stream.by_ref().take(length)).unwrap();
            let valid_response = create_response(request["operationName"].as_str().unwrap());
            let body = if random.bool() { mutate_json(&valid_response, &mut random) } else { valid_response };
            stream.get_mut().write_all(format!("HTTP/1.1 200 OK\r\nconnection: close\r\n\r\n{body}").as_bytes()).ok();
        }
    });
    origin
}

#[test]
fn mutated_store_responses_yield_valid_quotes() {
    let (origin, mut quoted) = (start_mutating_store(), 0);
    let (shop, job) =
        (open_shop(vec![origin.clone()]), JobContext { now_ms: 0, report_progress: &|_| (), is_cancelled: &|| false });
    let requested = [("7", 2), ("8", 1), ("9", 1)].map(|(variant, quantity)| (variant.to_owned(), quantity)).into();
    for (seed, _) in iter_seeded_rounds(60) {
        let Ok(store) =
            shop.connect_store(StoreConnection::new(&origin, None).unwrap(), job).map(|report| report.store)
        else {
            continue;
        };
        shop.catalog()
            .find_store(&store.id)
            .unwrap()
            .products()
            .iter()
            .for_each(|product| assert_valid_product(product, seed));
        let Ok(quote) = shop.request_quote("home", &store.id, &requested, &|| false) else { continue };
        quoted += 1;
        assert!(quote.lines.keys().eq(requested.keys()), "round {seed}: {quote:?}");
        assert!(
            quote.checkout_url.is_none_or(|link| link.starts_with("http") && !link.contains("secret")),
            "round {seed}"
        );
    }
    assert!(quoted > 0);
}
