use alcove_catalog::{CatalogName, CatalogService, JobContext, ProductCorrection};
use alcove_scene::Kind;

use crate::create_service;

fn import_shop_csv(shop: &CatalogService, rows: &str) -> String {
    let (name, file) = (CatalogName::FromFile("products_export"), format!("Handle,Title,Vendor,Price\n{rows}"));
    shop.import_file(name, file.as_bytes(), Some("EUR"), JobContext::from_time(0)).unwrap().store.name
}

#[test]
fn a_file_replaces_only_an_earlier_export_of_the_same_shop() {
    let shop = create_service();
    assert_eq!(import_shop_csv(&shop, "a,Sofa,Acme,1\nb,Bed,Acme,2\n"), "products_export");
    assert_eq!(import_shop_csv(&shop, "c,Desk,,3\n"), "products_export (2)");
    assert_eq!(import_shop_csv(&shop, "a,Sofa,Quay,1\nb,Bed,Quay,2\n"), "products_export (Quay)");
    assert_eq!(import_shop_csv(&shop, "a,Sofa,Acme,5\nb,Bed,Acme,2\nd,Rug,Acme,2\n"), "products_export");
    assert_eq!(import_shop_csv(&shop, "c,Desk,,4\n"), "products_export (2)");
    let counts: Vec<usize> = shop.catalog().iter_stores().skip(1).map(|store| store.products().len()).collect();
    assert_eq!(counts, [3, 1, 2]);
}

#[test]
fn an_import_requires_a_currency_unless_the_file_or_its_previous_import_specifies_one() {
    let shop = create_service();
    let import_currency = |name, file: &str, currency| {
        let store = shop.import_csv(name, file.as_bytes(), currency, 0).map_err(|error| error.parameter)?.store;
        Ok(shop.catalog().find_store(&store.id).unwrap().products()[0]
            .get_default_price()
            .unwrap()
            .currency
            .to_string())
    };
    assert_eq!(import_currency("a", "Title,Price\nBed,1\n", None), Err(Some("currency")));
    assert_eq!(import_currency("a", "Title,Price\nBed,1 kr\n", None), Err(Some("currency")));
    assert_eq!(import_currency("a", "Title,Price\nBed,1 kr\n", Some("nok")), Ok("NOK".into()));
    assert_eq!(import_currency("a", "Title,Price\nBed,2\n", None), Ok("NOK".into()));
    assert_eq!(import_currency("b", "Title,Price (GBP)\nBed,1\n", None), Ok("GBP".into()));
    assert_eq!(import_currency("c", "Title,Price,Currency\nBed,$1,CAD\n", None), Ok("CAD".into()));
}

#[test]
fn a_removed_catalog_is_restored_with_its_corrections_until_it_is_erased() {
    let shop = create_service();
    let first = shop.add_product("Lund\n€10".as_bytes(), None, 0).unwrap();
    shop.correct_product(&first, &[], &ProductCorrection { kind: Some(Kind::Desk), ..Default::default() }).unwrap();
    shop.remove_store("pasted").unwrap();
    let second = shop.add_product("Lund\n€20".as_bytes(), Some("shop.example/other"), 0).unwrap();
    assert!(shop.catalog().get(&first.id).is_none() && second.kind != Kind::Desk);

    shop.restore_store("Pasted products").unwrap();
    assert_eq!(shop.catalog().get(&first.id).unwrap().kind, Kind::Desk);
    assert_eq!(shop.catalog().get(&second.id), Some(&second));
    assert!(shop.erase_store("pasted").is_err(), "only a removed catalog can be erased");

    shop.remove_store("pasted").unwrap();
    assert_eq!(shop.list_removed_stores().unwrap()[0].product_count, 2);
    shop.erase_store("pasted").unwrap();
    assert!(shop.restore_store("pasted").is_err());
    assert_eq!(shop.add_product("Lund\n€10".as_bytes(), None, 0).unwrap(), first);
}
