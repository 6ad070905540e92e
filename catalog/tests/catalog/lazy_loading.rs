use std::{
    io,
    sync::{Arc, Mutex},
};

use alcove_catalog::{CatalogService, KeyValueStorage, MemoryStorage, ProductCorrection, ShopSettings};

/// Records the key of each catalog whose products are read.
#[derive(Default)]
struct RecordingStorage {
    values: MemoryStorage,
    read_keys: Mutex<Vec<String>>,
}

impl RecordingStorage {
    fn take_read_keys(&self) -> Vec<String> {
        std::mem::take(&mut self.read_keys.lock().unwrap())
    }
}

impl KeyValueStorage for RecordingStorage {
    fn get(&self, key: &str) -> io::Result<Option<Vec<u8>>> {
        self.read_keys.lock().unwrap().extend(key.starts_with("store/").then(|| key.to_owned()));
        self.values.get(key)
    }

    fn put(&self, key: &str, bytes: &[u8]) -> io::Result<()> {
        self.values.put(key, bytes)
    }

    fn delete(&self, key: &str) -> io::Result<()> {
        self.values.delete(key)
    }

    fn list(&self, prefix: &str) -> io::Result<Vec<String>> {
        self.values.list(prefix)
    }
}

fn open_service(storage: &Arc<RecordingStorage>) -> CatalogService {
    CatalogService::open(storage.clone(), ShopSettings::default()).unwrap()
}

/// The catalogs `acme` and `quay`, which each have the product `sofa`. That of `acme` has a corrected title.
fn create_storage() -> Arc<RecordingStorage> {
    let storage = Arc::default();
    let shop = open_service(&storage);
    for name in ["Acme", "Quay"] {
        shop.import_csv(name, b"Handle,Title,Price\nsofa,Sofa,100\n", Some("EUR"), 0).unwrap();
    }
    let correction = ProductCorrection { title: Some("Corrected sofa"), ..ProductCorrection::default() };
    shop.correct_product(shop.catalog().get("acme/sofa").unwrap(), &[], &correction).unwrap();
    storage.take_read_keys();
    storage
}

#[test]
fn a_catalog_is_read_once_and_only_when_it_is_used() {
    let storage = create_storage();
    let catalog = open_service(&storage).catalog();
    assert_eq!(catalog.find_store("Quay").unwrap().info.id, "quay");
    assert!(catalog.get("dune-sofa-3").is_some() && catalog.get("missing").is_none());
    assert!(storage.take_read_keys().is_empty());

    assert_eq!(catalog.get("ACME/sofa").unwrap().title, "Corrected sofa");
    assert!(catalog.get("acme/missing").is_none());
    assert_eq!(storage.take_read_keys(), ["store/acme"]);
}

#[test]
fn a_catalog_without_an_info_record_opens_and_gets_one() {
    let storage = create_storage();
    storage.delete("info/acme").unwrap();
    assert_eq!(open_service(&storage).catalog().get("acme/sofa").unwrap().title, "Corrected sofa");
    assert_eq!(storage.take_read_keys(), ["store/acme"]);
    open_service(&storage).remove_store("Quay").unwrap();
    assert_eq!(storage.list("info/").unwrap(), ["info/acme"]);
}

#[test]
fn loading_every_catalog_reports_a_damaged_one() {
    let storage = create_storage();
    storage.put("store/quay", b"[{").unwrap();
    let shop = open_service(&storage);
    assert!(shop.load_products().is_err());
    assert!(shop.catalog().get("acme/sofa").is_some());
}
