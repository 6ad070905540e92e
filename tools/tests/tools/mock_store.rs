//! A Shopify store on a loopback port, with one cart, whose prices and stock a test can change.

use std::{
    collections::BTreeMap,
    io::{BufRead, BufReader, Read, Write},
    net::TcpListener,
    sync::{Arc, Mutex, MutexGuard},
};

use alcove_catalog::{JobContext, ShopSettings, shopify::StoreConnection};
use alcove_scene::Money;
use alcove_tools::{AccessScope, Engine};
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::support::{TestFixture, build_apartment};

/// Each product's handle, title and size. Product `index` has the variants `10 * index + 1` (red) and `+ 2` (blue).
pub const PRODUCTS: [(&str, &str, &str); 3] = [
    ("sofa", "Harbour sofa", "W 160 x D 80 x H 80 cm"),
    ("pair", "Chair, set of 2", "W 45 x D 50 x H 80 cm"),
    ("trio", "Stool, set of 3", "W 35 x D 35 x H 45 cm"),
];
const INITIAL_PRICES_THOUSANDTHS: [i64; 3] = [749_900, 100_000, 100_000];
const VARIANT_PREFIX: &str = "gid://shopify/ProductVariant/";

#[derive(Default)]
pub struct MockStoreState {
    /// In thousandths of a euro, by variant id.
    pub prices: BTreeMap<String, i64>,
    /// By variant id. An absent variant is unlimited.
    pub stock: BTreeMap<String, u32>,
    /// The quantity in the checkout, by variant id.
    pub cart: BTreeMap<String, u32>,
}

pub struct MockStore {
    origin: String,
    state: Arc<Mutex<MockStoreState>>,
}

impl MockStore {
    /// Starts a store, and a studio that is connected to it.
    pub fn start() -> (Self, TestFixture) {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let origin = format!("http://{}", listener.local_addr().unwrap());
        let prices = INITIAL_PRICES_THOUSANDTHS.into_iter().enumerate();
        let prices = prices.flat_map(|(index, price)| [1, 2].map(|color| ((10 * index + color).to_string(), price)));
        let state = Arc::new(Mutex::new(MockStoreState { prices: prices.collect(), ..MockStoreState::default() }));
        let (served_state, served_origin) = (state.clone(), origin.clone());
        std::thread::spawn(move || serve_requests(&listener, &served_state, &served_origin));

        let directory = TempDir::new().unwrap();
        let settings = ShopSettings { allow: vec![origin.clone()], ..ShopSettings::default() };
        let engine = Engine::open(directory.path(), settings).unwrap();
        let home_id = engine.homes().create(&AccessScope::AllHomes, build_apartment()).unwrap().id.clone();
        let (store, fixture) = (Self { origin, state }, TestFixture { engine, home_id, data_directory: directory });
        store.sync_catalog(&fixture);
        (store, fixture)
    }

    pub fn lock_state(&self) -> MutexGuard<'_, MockStoreState> {
        self.state.lock().unwrap()
    }

    pub fn sync_catalog(&self, fixture: &TestFixture) {
        let job = JobContext { now_ms: 0, report_progress: &|_| (), is_cancelled: &|| false };
        fixture.engine.shop().connect_store(StoreConnection::new(&self.origin, None).unwrap(), job).unwrap();
        fixture.engine.broadcast_prices();
    }
}

fn serve_requests(listener: &TcpListener, state: &Mutex<MockStoreState>, origin: &str) {
    for stream in listener.incoming() {
        let mut stream = BufReader::new(stream.unwrap());
        let headers: Vec<String> =
            stream.by_ref().lines().map(Result::unwrap).take_while(|line| !line.is_empty()).collect();
        let length = headers.iter().find_map(|line| line.strip_prefix("content-length: ")?.parse().ok()).unwrap();
        let request: Value = serde_json::from_reader(stream.by_ref().take(length)).unwrap();
        let body = json!({"data": state.lock().unwrap().execute_operation(&request, origin)});
        stream.get_mut().write_all(format!("HTTP/1.1 200 OK\r\nconnection: close\r\n\r\n{body}").as_bytes()).unwrap();
    }
}

fn to_money_json(thousandths: i64) -> Value {
    json!({"amount": Money { thousandths, currency: "EUR".into() }.format_amount(), "currencyCode": "EUR"})
}

fn to_graphql_page(nodes: Vec<Value>) -> Value {
    json!({"pageInfo": {"hasNextPage": false, "endCursor": null}, "nodes": nodes})
}

impl MockStoreState {
    fn execute_operation(&mut self, request: &Value, origin: &str) -> Value {
        let operation = request["operationName"].as_str().unwrap();
        if operation == "Products" {
            return json!({"shop": {"name": "Harbour"}, "products": to_graphql_page(self.list_products())});
        }
        // A line's id is its variant's.
        for line in request["variables"]["lines"].as_array().into_iter().flatten() {
            let id = [line, &line["id"], &line["merchandiseId"]].into_iter().find_map(Value::as_str).unwrap();
            self.cart.insert(id.replace(VARIANT_PREFIX, ""), line["quantity"].as_u64().unwrap_or(0) as u32);
        }
        self.cart.retain(|variant, quantity| {
            *quantity = self.stock.get(variant).map_or(*quantity, |stock| (*stock).min(*quantity));
            *quantity > 0
        });
        let lines = self.cart.iter().map(|(variant, quantity)| {
            json!({"id": variant, "quantity": quantity, "cost": {"amountPerQuantity": to_money_json(self.prices[variant])},
                "merchandise": {"id": format!("{VARIANT_PREFIX}{variant}")}})
        });
        let subtotal = self.cart.iter().map(|(variant, quantity)| self.prices[variant] * i64::from(*quantity)).sum();
        let cart = json!({"id": "cart?key=secret", "checkoutUrl": format!("{origin}/pay"),
            "cost": {"subtotalAmount": to_money_json(subtotal)}, "lines": to_graphql_page(lines.collect())});
        json!({"cart": cart, "change": {"cart": cart, "userErrors": [], "warnings": []}})
    }

    fn list_products(&self) -> Vec<Value> {
        let to_product = |(index, (handle, title, size)): (usize, (&str, &str, &str))| {
            let variants = [(1, "Red"), (2, "Blue")].map(|(number, color)| {
                let id = (10 * index + number).to_string();
                json!({"id": format!("{VARIANT_PREFIX}{id}"), "availableForSale": true, "price": to_money_json(self.prices[&id]),
                    "selectedOptions": [{"name": "Colour", "value": color}]})
            });
            json!({"handle": handle, "title": title, "descriptionHtml": size, "productType": "", "media": {"nodes": []},
                "variants": to_graphql_page(variants.into())})
        };
        PRODUCTS.into_iter().enumerate().map(to_product).collect()
    }
}
