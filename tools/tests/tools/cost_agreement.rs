//! After any sequence of edits, every view of the cost agrees, and the checkout holds exactly the cart.

use std::{collections::BTreeMap, sync::mpsc::Receiver};

use alcove_export::{ExportFormat, ExportOptions, export_home};
use alcove_protocol::messages::{Actor, ServerMessage};
use alcove_scene::{BillOfMaterials, Home, Id, Money, PriceList};
use alcove_tools::AccessScope;
use fastrand::Rng;
use serde_json::{Value, json};

use crate::{
    mock_store::{MockStore, PRODUCTS},
    support::TestFixture,
};

const SEED_COUNT: u64 = 5;
const STEP_COUNT: usize = 50;
const ROOMS: [&str; 2] = ["living", "bedroom"];

/// Thousandths by currency.
type AmountsByCurrency = BTreeMap<String, i64>;

fn sum_amounts(amounts: impl IntoIterator<Item = Money>) -> AmountsByCurrency {
    let totals = Money::sum_by_currency(amounts).into_iter().filter(|total| total.thousandths != 0);
    totals.map(|total| (total.currency.to_string(), total.thousandths)).collect()
}

/// Sums result values such as `-12.50 EUR`.
fn parse_amounts<'a>(texts: impl IntoIterator<Item = &'a Value>) -> AmountsByCurrency {
    sum_amounts(texts.into_iter().map(|text| {
        let (amount, currency) = text.as_str().unwrap().split_once(' ').unwrap();
        let sign = if amount.starts_with('-') { -1 } else { 1 };
        Money::parse(amount.trim_start_matches('-'), currency).unwrap().multiply(sign)
    }))
}

fn iter_rows(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

/// Calls `tool` for every page, and concatenates the lists under `keys`.
fn call_all_pages(fixture: &TestFixture, tool: &str, keys: &[&str]) -> Value {
    let mut result = fixture.call_ok(tool, json!({}));
    let mut cursor = result["cursor"].clone();
    while !cursor.is_null() {
        let page = fixture.call_ok(tool, json!({"cursor": cursor}));
        keys.iter().for_each(|key| result[key].as_array_mut().unwrap().extend(iter_rows(&page[key]).cloned()));
        cursor = page["cursor"].clone();
    }
    result
}

pub fn export_file(fixture: &TestFixture, format: ExportFormat, room: Option<&str>) -> Vec<u8> {
    let open = fixture.engine.homes().find(&AccessScope::AllHomes, &fixture.home_id).unwrap();
    let (home, plan) = open.get_confirmed_home();
    let prices = open.get_price_list(&fixture.engine.shop().catalog(), &home);
    export_home(format, &home, &plan, &ExportOptions { room: room.map(Into::into), prices, ..ExportOptions::default() })
        .unwrap()
        .bytes
}

/// The shopping list's rows, by column heading.
pub fn read_shopping_list(fixture: &TestFixture, room: Option<&str>) -> Vec<BTreeMap<String, String>> {
    let file = export_file(fixture, ExportFormat::Csv, room);
    csv::Reader::from_reader(file.as_slice()).deserialize().map(Result::unwrap).collect()
}

fn sum_rows<'a>(rows: impl IntoIterator<Item = &'a BTreeMap<String, String>>) -> AmountsByCurrency {
    sum_amounts(rows.into_iter().filter_map(|row| Money::parse(&row["Total"], &row["Currency"])))
}

/// What a page knows: only the messages that its tab was sent.
pub struct TabReplica {
    messages: Receiver<ServerMessage>,
    home: Home,
    prices: PriceList,
}

impl TabReplica {
    pub fn open(fixture: &TestFixture) -> Self {
        Self { messages: fixture.open_tab(), home: Home::new(""), prices: PriceList::default() }
    }

    pub fn compute_bill(&mut self) -> BillOfMaterials {
        for message in self.messages.try_iter() {
            match message {
                ServerMessage::Snapshot(snapshot) => (self.home, self.prices) = (snapshot.home, snapshot.stage.prices),
                ServerMessage::Committed { diff, .. } => diff.apply(&mut self.home).unwrap(),
                ServerMessage::Stage(stage) => self.prices = stage.prices,
                _ => {}
            }
        }
        BillOfMaterials::new(&self.home, &self.prices)
    }
}

/// The total by a count of its own: for each variant, the packs for its items or those in the cart, if they are more.
fn compute_expected_total(fixture: &TestFixture, cart: &Value) -> AmountsByCurrency {
    let (home, catalog) = (fixture.get_home(), fixture.engine.shop().catalog());
    let mut counts: BTreeMap<_, [u32; 2]> = BTreeMap::new();
    for product in home.items.values().filter(|item| !item.owned).filter_map(|item| item.product.as_ref()) {
        counts.entry((&product.id, &product.variant)).or_default()[0] += 1;
    }
    for row in iter_rows(&cart["lines"]) {
        let product = &home.cart.get(row["id"].as_str().unwrap()).unwrap().product;
        counts.entry((&product.id, &product.variant)).or_default()[1] += get_charged_quantity(row);
    }
    sum_amounts(counts.into_iter().filter_map(|((id, variant), [item_count, cart_quantity])| {
        let pack_size = [("pair", 2), ("trio", 3)].iter().find(|(handle, _)| id.ends_with(handle)).map_or(1, |it| it.1);
        let price = catalog.get(id)?.get_variant(variant.as_ref()?)?.price.as_ref()?;
        Some(price.multiply(item_count.div_ceil(pack_size).max(cart_quantity).into()))
    }))
}

fn get_charged_quantity(row: &Value) -> u32 {
    row["available"].as_u64().or(row["quantity"].as_u64()).unwrap() as u32
}

/// Returns the total of everything to buy.
fn assert_costs_match(fixture: &TestFixture, store: &MockStore, tab: &mut TabReplica) -> AmountsByCurrency {
    let (cart, home) = (call_all_pages(fixture, "get_cart", &["notices", "lines", "rooms"]), fixture.get_home());
    let (expected, cart_total) = (compute_expected_total(fixture, &cart), parse_amounts(iter_rows(&cart["total"])));
    let (page_bill, list) = (tab.compute_bill(), read_shopping_list(fixture, None));
    assert_eq!(parse_amounts(iter_rows(&fixture.call_ok("get_scene_summary", json!({}))["cost"])), expected, "summary");
    assert_eq!(parse_amounts(iter_rows(&cart["rooms"]).flat_map(|row| iter_rows(&row["cost"]))), expected, "rooms");
    assert_eq!(sum_rows(&list), expected, "shopping list");
    assert_eq!(sum_amounts(page_bill.get_total().amounts), expected, "page");
    for room in ROOMS {
        let costs = iter_rows(&cart["rooms"]).filter(|row| row["room"] == room).flat_map(|row| iter_rows(&row["cost"]));
        assert_eq!(sum_rows(&read_shopping_list(fixture, Some(room))), parse_amounts(costs), "list of {room}");
    }

    assert_eq!(sum_amounts(page_bill.get_cart_total().amounts), cart_total, "page's cart");
    assert_eq!(sum_rows(list.iter().filter(|row| row["In cart"] == "yes")), cart_total, "list's cart");
    let remaining = parse_amounts(cart.get("remaining")).into_values().sum::<i64>()
        - parse_amounts(cart.get("over_budget")).into_values().sum::<i64>();
    assert_eq!(remaining, 2_000_000 - expected.get("EUR").unwrap_or(&0), "budget");

    let mut linked: Vec<&Id> = Vec::new();
    for line in home.cart.values() {
        assert!(line.items.iter().all(|id| line.covers_item(home.items.get(id)) && !linked.contains(&id)), "{line:?}");
        linked.extend(&line.items);
        let required = (line.items.len() as u32).div_ceil(line.product.get_pack_size());
        assert_eq!(line.quantity, required + line.unplaced_quantity, "{line:?}");
    }

    let (mut expected_checkout, mut expected_subtotal) = (BTreeMap::new(), Vec::new());
    for row in iter_rows(&cart["lines"]).filter(|row| get_charged_quantity(row) > 0) {
        let product = &home.cart.get(row["id"].as_str().unwrap()).unwrap().product;
        if !product.is_built_in() && product.store != "file" {
            *expected_checkout.entry(product.variant.clone().unwrap()).or_default() += get_charged_quantity(row);
            expected_subtotal.extend(std::iter::repeat_n(&row["price"], get_charged_quantity(row) as usize));
        }
    }
    let checkout = fixture.call("get_checkout_link", json!({}));
    let subtotal = parse_amounts(iter_rows(&checkout["links"]).map(|link| &link["subtotal"]));
    assert_eq!(subtotal, parse_amounts(expected_subtotal), "checkout: {checkout}");
    if !expected_checkout.is_empty() {
        assert_eq!(store.lock_state().cart, expected_checkout);
    }
    expected
}

/// Imports a catalog of one table and one lamp without a price.
fn import_file_catalog(fixture: &TestFixture, table_price: u32) {
    let file = format!(
        "Handle,Title,Body (HTML),Variant Price\ntable,Side table,W 40 x D 40 x H 50 cm,{table_price}\nlamp,Floor lamp,W 30 x D 30 x H 150 cm,\n"
    );
    fixture.engine.shop().import_csv("File", file.as_bytes(), Some("GBP"), 0).unwrap();
    fixture.engine.broadcast_prices();
}

fn choose_product(random: &mut Rng) -> &'static str {
    let products = PRODUCTS.map(|(_, title, _)| title).into_iter().chain([PRODUCTS[1].1, PRODUCTS[2].1]);
    random.choice(products.chain(["file/table", "file/lamp", "reed-desk"]).collect::<Vec<_>>()).unwrap()
}

/// A tool's name and input. The call may be refused.
fn generate_edit(home: &Home, random: &mut Rng) -> (&'static str, Value) {
    let item = random.choice(home.items.iter_ids().collect::<Vec<_>>());
    let line = random.choice(home.cart.iter_ids().collect::<Vec<_>>());
    let (room, layout) = (ROOMS[random.usize(..2)], ["A", "B"][random.usize(..2)]);
    match random.u32(..29) {
        _ if home.items.len() < 3 => ("place_furniture", json!({"product": choose_product(random), "room": room})),
        0..4 => ("place_furniture", json!({"product": choose_product(random), "room": room})),
        4..8 => ("update_cart", json!({"item": item})),
        8..11 => ("update_cart", json!({"room": if random.bool() { "all" } else { room }})),
        11 => ("update_cart", json!({"product": choose_product(random), "quantity": random.u32(1..3)})),
        12 => ("update_cart", json!({"line": line, "quantity": random.u32(..4)})),
        13 => ("update_cart", json!({"action": "remove", "item": item})),
        14 => ("update_cart", json!({"action": "accept_changes"})),
        15..17 => ("remove_furniture", json!({"items": [item]})),
        17 | 26.. => ("resize_furniture", json!({"item": item, "width_cm": random.u32(30..60)})),
        18 => ("set_colorway", json!({"item": item, "colorway": if random.bool() { "Blue" } else { "Red" }})),
        19 => ("update_item", json!({"item": item, "owned": random.bool()})),
        20 => ("save_variant", json!({"name": layout})),
        21..23 => ("load_variant", json!({"variant": layout})),
        23 => ("clear_room", json!({"room": room})),
        24 => ("restore_furniture", json!({})),
        25 => ("place_furniture", json!({"kind": "plant", "room": room})),
    }
}

#[test]
fn all_totals_match_the_checkout_after_random_edits() {
    let mut success_counts: BTreeMap<&str, usize> = BTreeMap::new();
    for seed in 0..SEED_COUNT {
        let ((store, fixture), mut random) = (MockStore::start(), Rng::with_seed(seed));
        import_file_catalog(&fixture, 80);
        fixture.call_ok("set_budget", json!({"amount": 2000, "currency": "EUR"}));
        ["A", "B"].iter().for_each(|name| _ = fixture.call_ok("save_variant", json!({"name": name})));
        let mut tab = TabReplica::open(&fixture);
        let (mut total, mut revision) = (AmountsByCurrency::new(), 3);
        for step in 0..STEP_COUNT {
            let call_as_user = |tool, input| fixture.engine.call(&fixture.build_call(Actor::Person, tool, input));
            let (mut predicted_total, home) = (None, fixture.get_home());
            let (tool, input) = match random.u32(..14) {
                0 => {
                    let variant = (10 * random.usize(..3) + 1).to_string();
                    store.lock_state().prices.insert(variant.clone(), random.i64(1..90_000) * 10);
                    store.lock_state().stock.insert(variant, random.u32(..5));
                    if random.bool() {
                        store.sync_catalog(&fixture);
                    }
                    import_file_catalog(&fixture, random.u32(1..200));
                    ("get_scene_summary", json!({}))
                }
                1 => {
                    let item = random.choice(home.items.iter_ids().collect::<Vec<_>>());
                    call_as_user("preview_in_room", json!({"product": choose_product(&mut random), "replaces": item}));
                    ("confirm_preview", json!({}))
                }
                2 => ("undo", json!({"receipt": random.bool().then(|| random.u64(4..=revision.max(4)))})),
                3 if random.bool() => ("redo", json!({})),
                _ => generate_edit(&home, &mut random),
            };
            if tool == "load_variant" && home.variants.len() == 2 {
                let compared = fixture.call_ok("compare_variants", json!({"a": input["variant"], "b": "A"}));
                predicted_total = Some(parse_amounts(iter_rows(&compared["a"]["cost"])));
            } else if tool == "remove_furniture" {
                let calls = [json!({"tool": tool, "input": input})];
                let proposal = fixture.call("propose_changes", json!({"reason": "Cheaper", "calls": calls}));
                let mut predicted = total.clone();
                for (currency, change) in parse_amounts(iter_rows(&proposal["cost_change"])) {
                    *predicted.entry(currency).or_default() += change;
                }
                predicted.retain(|_, thousandths| *thousandths != 0);
                predicted_total = Some(predicted);
            }
            println!("seed {seed}, step {step}: {tool} {input}");
            let result = call_as_user(tool, input);
            revision = result["revision"].as_u64().unwrap_or(revision);
            *success_counts.entry(tool).or_default() += usize::from(result["ok"] == true);
            if let Some(predicted) = predicted_total.filter(|_| result["ok"] == true) {
                assert_eq!(
                    parse_amounts(iter_rows(&fixture.call_ok("get_scene_summary", json!({}))["cost"])),
                    predicted
                );
            }
            total = assert_costs_match(&fixture, &store, &mut tab);
        }
    }
    let tools = ["place_furniture", "remove_furniture", "confirm_preview", "resize_furniture", "load_variant", "undo"];
    assert!(tools.iter().all(|tool| success_counts[tool] >= 3), "{success_counts:?}");
}
