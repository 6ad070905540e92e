use std::sync::Arc;

use alcove_catalog::{
    Catalog, CatalogService, MemoryStorage, Product, ProductCorrection, ShopSettings, SizeSource,
    listing::html_to_text, spreadsheet,
};
use alcove_scene::{Kind, Money, Size};

use crate::create_service;

const SAMPLE_CSV: &str = "Handle,Title,Body (HTML),Option1 Name,Option1 Value,Variant Price,Image Src,Width (product.metafields.custom.width)
canape,Canapé Léo,\"<p>L 200 x P 90 x H 80 cm</p>\",Couleur,Vert,1299.50,,
canape,,,,Gris,1349.00,,
canape,,,,,,https://shop.example/3.jpg,
desk,Desk,,Title,Default Title,200.00,,120.0cm
";

pub fn import_products(bytes: &[u8]) -> Result<Vec<Product>, String> {
    let shop = create_service();
    shop.import_csv("Mine", bytes, Some("eur"), 0).map_err(|error| error.to_string())?;
    Ok(shop.catalog().find_store("mine").unwrap().products().to_vec())
}

#[test]
fn rows_that_share_a_handle_are_one_product() {
    let [sofa, desk] = &import_products(SAMPLE_CSV.as_bytes()).unwrap()[..] else { panic!() };
    assert_eq!(
        (sofa.kind, sofa.variants.len(), sofa.variants[1].size),
        (Kind::Sofa, 2, Size::new(2000, 900, 800).into())
    );
    assert_eq!(sofa.get_default_price(), Money::parse("1299.5", "EUR").as_ref());
    assert_eq!(sofa.variants[1].colorway.name, "Gris");
    assert_eq!(
        (desk.get_default_variant().size.to_array(), desk.get_default_variant().source),
        ([Some(1200), None, None], SizeSource::Metafield)
    );
}

#[test]
fn spreadsheet_save_formats_parse_to_identical_products() {
    let german = SAMPLE_CSV
        .replace(',', ";")
        .replace("1299.50", "1.299,50 €")
        .replace("1349.00", "1.349")
        .replace("200.00", "200");
    let utf16 = |text: String| [0xff, 0xfe].into_iter().chain(text.encode_utf16().flat_map(u16::to_le_bytes)).collect();
    let copies: [Vec<u8>; 9] = [
        format!("\u{feff}{}", SAMPLE_CSV.replace('\n', "\r\n")).into(),
        encoding_rs::WINDOWS_1252.encode(&format!("sep=;\n{german}")).0.into(),
        utf16(SAMPLE_CSV.replace(',', "\t")),
        format!("Our products,,,\n,,,\n{SAMPLE_CSV},,,\nTotal,,,,,2848.50\nExported today\n").into(),
        SAMPLE_CSV
            .replace("Handle,Title,Body (HTML)", "URL handle , TITLE,Description")
            .replace("Variant Price", "Price")
            .into(),
        SAMPLE_CSV.replace("1349.00", "\"1,349\"").into(),
        SAMPLE_CSV.replace('\n', "\r").into(),
        SAMPLE_CSV.replace("1299.50", "１２９９．５０").replace("120.0", "１２０.０").into(),
        SAMPLE_CSV.replace("1299.50", "1.29950E+03").into(),
    ];
    for copy in copies {
        assert_eq!(
            import_products(&copy),
            import_products(SAMPLE_CSV.as_bytes()),
            "{}",
            String::from_utf8_lossy(&copy)
        );
    }
}

#[test]
fn an_invalid_file_is_rejected_with_the_cause() {
    assert!(import_products(b"PK\x03\x04\xff\x00").unwrap_err().contains("not a product CSV"));
    assert!(import_products(b"Handle,Title\n").unwrap_err().contains("no products"));
    assert!(
        import_products(b"Handle;Title;Price\na;A;1.299\n")
            .unwrap_err()
            .starts_with("Line 2: the price \"1.299\" could be")
    );
    assert!(import_products(b"Handle,Title,Price\na,A,-5\n").unwrap_err().contains("not an amount"));
}

#[test]
fn the_builtin_catalog_round_trips_through_csv() {
    let (builtin, actual) = (Catalog::from_builtin(), import_products(&spreadsheet::export_builtin_csv()).unwrap());
    assert_eq!(actual.len(), builtin.iter_products().count());
    let get_properties = |product: &Product| {
        (
            product.title.clone(),
            product.kind,
            product.get_default_variant().size,
            product.get_default_price().cloned(),
            product.variants.len(),
        )
    };
    let differing: Vec<_> = builtin
        .iter_products()
        .map(get_properties)
        .zip(actual.iter().map(get_properties))
        .filter(|(expected, actual)| expected != actual)
        .collect();
    assert_eq!(differing, []);
}

#[test]
fn stores_and_corrections_persist_across_restart_and_reimport() {
    let storage = Arc::new(MemoryStorage::default());
    let open = || CatalogService::open(storage.clone(), ShopSettings::default()).unwrap();
    let shop = open();
    shop.import_csv("Alcove", SAMPLE_CSV.as_bytes(), Some("EUR"), 0).unwrap();
    let desk = shop.catalog().get("alcove-2/desk").unwrap().clone();
    let correction = ProductCorrection { size: Size::new(1100, 600, 740).into(), ..Default::default() };
    shop.correct_product(&desk, &[desk.get_default_variant().id.clone()], &correction).unwrap();
    shop.import_csv("Alcove", SAMPLE_CSV.as_bytes(), None, 1).unwrap();
    assert_eq!(open().catalog().iter_stores().count(), 2);
    assert_eq!(open().catalog().get(&desk.id).unwrap().get_default_size().width, 1100);
    shop.correct_product(&desk, &[], &ProductCorrection::default()).unwrap();
    assert_eq!(shop.catalog().get(&desk.id), Some(&desk));
    shop.remove_store("alcove-2").unwrap();
    assert!(shop.remove_store("alcove").is_err() && open().catalog().get(&desk.id).is_none());
}

#[test]
fn pasted_text_parses_to_title_size_and_current_price() {
    let shop = create_service();
    for (text, title, price) in [
        (
            "Home > Sofas\nFree delivery over £50\nOslo sofa\nWas £1,199 Now £899.99\nW200 x D90 x H80 cm",
            "Oslo sofa",
            "£899.99",
        ),
        ("Sofa Oslo 1.299,- €\nBreite: 200 cm\nTiefe: 90 cm\nHöhe: 80 cm", "Sofa Oslo", "€1299"),
        ("Canapé Oslo. 1 299,00 € 200 x 90 x 80 cm", "Canapé Oslo", "€1299"),
        ("Oslo couch\n$45/month or $1,049\nW200 x D90 x H80 cm", "Oslo couch", "$1049"),
    ] {
        let product = shop.add_product(text.as_bytes(), Some("shop.example/oslo"), 0).unwrap();
        assert_eq!((product.title.as_str(), product.get_default_price().unwrap().to_string().as_str()), (title, price));
        assert_eq!(
            (product.kind, product.get_default_variant().size),
            (Kind::Sofa, Size::new(2000, 900, 800).into()),
            "{text}"
        );
        assert_eq!(product.url.as_deref(), Some("https://shop.example/oslo"));
    }
    assert!(
        shop.add_product("Sofa".as_bytes(), Some("javascript:alert(1)"), 0).is_err()
            && shop.add_product(" ".as_bytes(), None, 0).is_err()
    );
}

#[test]
fn price_parsing_preserves_the_currency_and_a_leading_decimal_separator() {
    let file = "Handle,Title,Price\na,A,£12\nb,B,$12\nc,C,.99\nd,D,Fr. 99\n";
    let prices: Vec<_> = import_products(file.as_bytes())
        .unwrap()
        .iter()
        .map(|it| it.get_default_price().unwrap().to_string())
        .collect();
    assert_eq!(prices, ["£12", "€12", "€0.99", "€99"]);
}

#[test]
fn a_file_over_a_limit_is_rejected_and_not_truncated() {
    let variants = |count: usize| format!("Handle,Title,Price\n{}", "a,A,1\n".repeat(count)).into_bytes();
    assert_eq!(import_products(&variants(2048)).unwrap()[0].variants.len(), 2048);
    assert!(import_products(&variants(2049)).unwrap_err().contains("over 2048 variants of one product"));
    let wide = format!("Handle,Title{}\na,A\n", ",Width".repeat(499));
    assert!(import_products(wide.as_bytes()).unwrap_err().contains("over 500 columns"));
}

#[test]
fn pathological_html_converts_to_bounded_text() {
    let unclosed: String = (0..1500).map(|id| format!("<b id={id}>")).collect();
    assert_eq!(html_to_text(&format!("<p>{unclosed}{}", "<p>x".repeat(1500))).lines().count(), 1500);
    let columns = format!("<table><tr><td>{}<tr><td>Width ", "<td>a".repeat(19));
    let nested = (0..12).fold(String::new(), |inner, _| format!("{columns}{inner}{}</table>", "<td>1".repeat(19)));
    assert!(html_to_text(&nested).len() < nested.len());
}
