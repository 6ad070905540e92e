use std::collections::{BTreeSet, HashSet};

use alcove_catalog::{Catalog, Product, builtin::find_included_mattress, search::SearchQuery};
use alcove_scene::{Design, Kind};

#[test]
fn the_builtin_catalog_covers_every_kind_with_sizes_prices_and_colorways() {
    let catalog = Catalog::from_builtin();
    let ids: BTreeSet<_> = catalog.iter_products().map(|product| &product.id).collect();
    assert_eq!(ids.len(), catalog.iter_products().count(), "ids are unique");
    for kind in Kind::ALL.iter().filter(|kind| !kind.is_fixture()) {
        assert!(catalog.iter_products_of_kind(*kind).next().is_some(), "no {kind:?}");
    }
    for product in catalog.iter_products() {
        let variants: BTreeSet<_> = product.variants.iter().map(|variant| &variant.id).collect();
        assert!(variants.len() >= 3 && variants.len() == product.variants.len(), "{}", product.id);
        assert!(
            product.get_default_variant().size.to_complete_size().is_some() && product.get_default_price().is_some(),
            "{}",
            product.id
        );
    }
}

#[test]
fn an_item_copies_its_product_fields() {
    let catalog = Catalog::from_builtin();
    let product = catalog.get("Dune-Sofa-3").unwrap();
    let variant = product.find_variant(&product.variants[2].colorway.name.to_uppercase()).unwrap();
    let item = product.to_item(variant, "ground".into());
    assert_eq!((item.kind, item.size.width, &item.colorway), (Kind::Sofa, 2180, &product.variants[2].colorway));
    assert_eq!(item.product.unwrap().price.unwrap().to_string(), "€790");
}

#[test]
fn products_differ_in_design_form_or_size_and_every_design_is_sold() {
    let catalog = Catalog::from_builtin();
    let get_key = |product: &Product| (product.kind, product.shape.clone(), product.get_default_size());
    let mut keys = HashSet::new();
    let duplicates: Vec<_> = catalog.iter_products().filter(|it| !keys.insert(get_key(it))).map(|it| &it.id).collect();
    assert!(duplicates.is_empty() && keys.len() >= 300, "{duplicates:?}");
    for kind in [Kind::Sofa, Kind::Chair, Kind::Bed, Kind::DiningTable, Kind::Picture, Kind::Plant, Kind::Blind] {
        let designs: HashSet<_> = catalog.iter_products_of_kind(kind).map(|product| product.shape.style).collect();
        assert_eq!(designs.len(), kind.list_designs().len(), "{kind:?}");
    }
}

#[test]
fn every_bed_includes_mattresses_that_fit_and_cost_less_than_it() {
    let catalog = Catalog::from_builtin();
    for product in catalog.iter_products_of_kind(Kind::Bed) {
        let item = product.to_item(product.get_default_variant(), "ground".into());
        let mattress = find_included_mattress(item.product.as_ref().unwrap()).expect(&product.id);
        let margins = [item.size.width - mattress.size.width, item.size.depth - mattress.size.depth];
        assert!(margins.iter().all(|margin| (40..=250).contains(margin)), "{}: {margins:?}", product.id);
        assert_eq!(mattress.count, 1 + u32::from(item.is_bunk_bed()));
        let mattress_cost = mattress.price.thousandths * i64::from(mattress.count);
        assert!(mattress_cost < product.get_default_price().unwrap().thousandths, "{}", product.id);
    }
}

#[test]
fn a_search_for_a_kind_or_a_purpose_finds_it_first() {
    let catalog = Catalog::from_builtin();
    let find_first = |words: &str| {
        let found = catalog.search(&SearchQuery { words, ..SearchQuery::default() });
        let product = found.first().unwrap_or_else(|| panic!("nothing for {words}")).product;
        (product.kind, product.kind.get_design(product.shape.style))
    };
    for kind in Kind::ALL.iter().filter(|kind| !kind.is_fixture()) {
        for words in [kind.as_str(), kind.get_label()] {
            let (found, design) = find_first(words);
            assert!(found == *kind && !design.is_special_purpose(), "{words}: {found:?} {design:?}");
        }
    }
    for (words, kind, design) in [
        ("bunk beds", Kind::Bed, Design::Bunk),
        ("sofa bed", Kind::Sofa, Design::SofaBed),
        ("office chair", Kind::Chair, Design::Swivel),
        ("high chair", Kind::Chair, Design::HighChair),
        ("garden chair", Kind::Chair, Design::Outdoor),
        ("changing table", Kind::Chest, Design::Changing),
        ("standing desk", Kind::Desk, Design::SitStand),
        ("coat hooks", Kind::CoatRack, Design::Hooks),
        ("shoe storage", Kind::ShoeRack, Design::Tilting),
        ("Roman blinds", Kind::Blind, Design::Roman),
        ("rocking chair", Kind::Armchair, Design::Rocking),
        ("kids bed", Kind::Bed, Design::Panelled),
        ("grand piano", Kind::Piano, Design::Grand),
    ] {
        assert_eq!(find_first(words), (kind, design), "{words}");
    }
}
