use std::{collections::HashMap, sync::Arc};

use alcove_catalog::{CatalogService, KeyValueStorage, ListedSize, MemoryStorage, ProductCorrection, ShopSettings};
use alcove_scene::Mm;
use serde_json::Value;

use crate::create_service;

/// The header, and the row for a table of width `{}` cm, in each way that a file can tell tables apart.
const FILE_FORMATS: [(&str, &str); 5] = [
    ("Handle,Title,Option1 Name,Option1 Value,Price", "t,Table,Width,{} cm,{}"),
    ("Handle,Title,Option1 Name,Option1 Value,SKU,Price", "t,Table,Width,{} cm,T-{},{}"),
    ("Handle,Title,Width,Price", "t,Table,{} cm,{}"),
    ("Title,Description,Price", "Table,Width: {} cm,{}"),
    ("Title,SKU,Width,Price", "Table,T-{},{} cm,{}"),
];

fn import_tables(shop: &CatalogService, (header, row): (&str, &str), widths_cm: &[Mm]) {
    let rows: String = widths_cm.iter().map(|width| row.replace("{}", &width.to_string()) + "\n").collect();
    shop.import_csv("Mine", format!("{header}\n{rows}").as_bytes(), Some("EUR"), 0).unwrap();
}

/// Each variant's width in cm, by its product's id and its own.
fn list_widths(shop: &CatalogService) -> HashMap<(String, String), Mm> {
    let catalog = shop.catalog();
    let variants = catalog.find_store("mine").unwrap().products().iter().flat_map(|product| {
        product
            .variants
            .iter()
            .map(|variant| ((product.id.clone(), variant.id.clone()), variant.size.width.unwrap() / 10))
    });
    variants.collect()
}

#[test]
fn variant_ids_are_stable_when_rows_are_removed_reordered_and_added() {
    for (seed, format) in (0..).zip(FILE_FORMATS) {
        let (shop, mut random, mut ids_by_width) = (create_service(), fastrand::Rng::with_seed(seed), HashMap::new());
        let mut widths_by_id = HashMap::new();
        let mut widths = [120, 140, 160, 180, 240];
        for round in 0..20 {
            random.shuffle(&mut widths);
            import_tables(&shop, format, &widths[..random.usize(if round == 0 { 2 } else { 1 }..=5)]);
            for (id, width) in list_widths(&shop) {
                assert_eq!(*widths_by_id.entry(id.clone()).or_insert(width), width, "{format:?}");
                assert_eq!(*ids_by_width.entry(width).or_insert(id.clone()), id, "{format:?}");
            }
        }
    }
}

#[test]
fn stored_row_number_ids_and_their_corrections_resolve_to_the_same_variants() {
    let storage = Arc::new(MemoryStorage::default());
    let shop = CatalogService::open(storage.clone(), ShopSettings::default()).unwrap();
    import_tables(&shop, FILE_FORMATS[0], &[120, 180, 240]);
    let mut record: Value = serde_json::from_slice(&storage.get("store/mine").unwrap().unwrap()).unwrap();
    for (row, variant) in (1..).zip(record[1][0]["variants"].as_array_mut().unwrap()) {
        variant["id"] = format!("{row}").into();
    }
    storage.put("store/mine", record.to_string().as_bytes()).unwrap();
    shop.reload().unwrap();
    let size = ListedSize { height: Some(770), ..ListedSize::default() };
    let correction = ProductCorrection { size, ..Default::default() };
    shop.correct_product(shop.catalog().get("mine/t").unwrap(), &["2".into()], &correction).unwrap();

    import_tables(&shop, FILE_FORMATS[1], &[180, 240, 210]);
    let catalog = shop.catalog();
    let get_size =
        |id| catalog.get("mine/t").unwrap().get_variant(id).map(|variant| (variant.size.width, variant.size.height));
    assert_eq!(["1", "2", "3"].map(get_size), [None, Some((Some(1800), Some(770))), Some((Some(2400), None))]);
}

#[test]
fn a_variant_id_is_preserved_by_sku_when_its_option_is_renamed() {
    let shop = create_service();
    import_tables(&shop, FILE_FORMATS[1], &[120, 180]);
    let expected = list_widths(&shop);
    import_tables(&shop, (FILE_FORMATS[1].0, "t,Table,Size,W {} cm,T-{},1"), &[180, 120]);
    assert_eq!(list_widths(&shop), expected);
}
