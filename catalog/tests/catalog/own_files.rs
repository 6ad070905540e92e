use alcove_catalog::Product;
use alcove_scene::{Design, Kind, Size};

use crate::files::import_products;

fn summarize_product(product: &Product) -> (&str, Option<Size>, String) {
    let price = product.get_default_price().map(ToString::to_string).unwrap_or_default();
    let size = product.get_default_variant().size;
    (
        &product.title,
        size.width.zip(size.depth).zip(size.height).map(|((width, depth), height)| Size::new(width, depth, height)),
        price,
    )
}

#[test]
fn a_workbook_and_a_csv_with_own_headings_give_the_same_products() {
    let csv = "Bezeichnung;Breite;Tiefe;Höhe;Einheit;Preis\nLinen sofa;210;92,5;80;cm;1.299,50 €\nOak desk;120;60;74;cm;349,00 €\n";
    let expected = [
        ("Linen sofa", Some(Size::new(2100, 925, 800)), "€1299.50".into()),
        ("Oak desk", Some(Size::new(1200, 600, 740)), "€349".into()),
    ];
    for file in [include_bytes!("../fixtures/wish-list.xlsx"), csv.as_bytes()] {
        assert_eq!(import_products(file).unwrap().iter().map(summarize_product).collect::<Vec<_>>(), expected);
    }
}

#[test]
fn a_feed_groups_variants_and_keeps_the_package_apart() {
    let format_item = |id: &str, color: &str, extra: &str| {
        format!(
            "<item><g:id>{id}</g:id><g:item_group_id>oslo</g:item_group_id><title>Oslo sofa</title><g:color>{color}</g:color>\
            <g:price>899.00 GBP</g:price><g:product_width>210 cm</g:product_width><g:product_length>95 cm</g:product_length>\
            <g:product_height>82 cm</g:product_height>{extra}</item>"
        )
    };
    let package = "<g:shipping_length>150 cm</g:shipping_length><g:shipping_width>90 cm</g:shipping_width><g:shipping_height>50 cm</g:shipping_height>";
    let sale = "<g:sale_price>799.00 GBP</g:sale_price><g:availability>out_of_stock</g:availability>";
    let items = format_item("a", "Green", package) + &format_item("b", "Grey", sale);
    let feed = format!(
        r#"<?xml version="1.0"?><rss version="2.0" xmlns:g="http://base.google.com/ns/1.0"><channel>{items}</channel></rss>"#
    );
    let [sofa] = &import_products(feed.as_bytes()).unwrap()[..] else { panic!() };
    assert_eq!(summarize_product(sofa), ("Oslo sofa", Some(Size::new(2100, 950, 820)), "£899".into()));
    assert_eq!(sofa.variants[0].package, Some(Size::new(1500, 900, 500)));
    assert_eq!(
        (sofa.variants[1].price.as_ref().unwrap().to_string(), sofa.variants[1].available),
        ("£799".into(), false)
    );
    assert!(import_products(&feed.as_bytes()[..feed.len() / 2]).unwrap_err().contains("damaged"));

    let tsv = "id\ttitle\tdescription\tprice\timage link\na\tOslo sofa\tW210 x D95 x H82 cm\t899.00 GBP\t\n";
    assert_eq!(summarize_product(&import_products(tsv.as_bytes()).unwrap()[0]), summarize_product(sofa));
}

#[test]
fn one_stray_byte_leaves_a_utf8_file_utf8() {
    let csv = ["Title,Price\nCanapé Léo,5\nKüchenstuhl Größe 2,6\nBench".as_bytes(), b"\xa0,7\n"].concat();
    let products = import_products(&csv).unwrap();
    assert_eq!([&products[0].title, &products[1].title], ["Canapé Léo", "Küchenstuhl Größe 2"]);
    assert_eq!(import_products(b"Title,Price\nCanap\xe9 L\xe9o,5\n").unwrap()[0].title, "Canapé Léo");
}

#[test]
fn a_title_selects_the_nearest_design() {
    let products = import_products(b"Title,Price\nChesterfield sofa,5\nTripod floor lamp,6\n").unwrap();
    let designs: Vec<_> =
        products.iter().map(|product| (product.kind, product.kind.get_design(product.shape.style))).collect();
    assert_eq!(designs, [(Kind::Sofa, Design::RolledArms), (Kind::FloorLamp, Design::Tripod)]);
}

#[test]
fn a_feeds_product_length_is_its_depth_under_a_title_row_and_without_pictures() {
    let table = "id,title,price,product_width,product_length,product_height\na,Elm desk,299 GBP,120 cm,60 cm,74 cm\n";
    for preamble in ["", "Product feed\nExported on Monday\n\n"] {
        let products = import_products(format!("{preamble}{table}").as_bytes()).unwrap();
        assert_eq!(summarize_product(&products[0]), ("Elm desk", Some(Size::new(1200, 600, 740)), "£299".into()));
    }
    assert!(import_products(b"\n").unwrap_err().contains("is empty"));
}
