use alcove_scene::Size;
use encoding_rs::{SHIFT_JIS, WINDOWS_1250, WINDOWS_1251};

use crate::{create_service, files::import_products};

#[test]
fn a_spreadsheet_error_value_parses_as_a_missing_price_and_other_text_is_rejected() {
    let file = "Handle,Title,Price\na,A,#DIV/0!\nb,B,Err:502\nc,C,#N/A\nd,D,12\n";
    let has_price: Vec<bool> =
        import_products(file.as_bytes()).unwrap().iter().map(|product| product.get_default_price().is_some()).collect();
    assert_eq!(has_price, [false, false, false, true]);
    for price in ["Call 555", "20% off", "2.5k", "=B2"] {
        let error = import_products(format!("Handle,Title,Price\r\na,A,{price}\r\n").as_bytes()).unwrap_err();
        assert!(error.starts_with("Line 2: the price"), "{error}");
    }
}

#[test]
fn an_unclosed_quote_or_a_shifted_row_is_rejected_with_its_line() {
    for rows in ["b,\"B,2\nc,C,3\n", "b,\"B,2\nc,\"C\",3\n", "b,\"B,2\nc,C 17\",3\n", "b,B,1,299.00\n"] {
        for line_ending in ["\n", "\r\n", "\r"] {
            let file = format!("Handle,Title,Price\na,A,1\n{rows}").replace('\n', line_ending);
            let error = import_products(file.as_bytes()).unwrap_err();
            assert!(error.starts_with("Line 3"), "{file:?}: {error}");
        }
    }
    assert_eq!(import_products(b"Handle,Title,Price\na,Lamp 17\" high,1\nb,\"B \"\"x\"\"\",2\n").unwrap().len(), 2);
}

#[test]
fn rows_with_one_title_and_no_handle_are_separate_products_unless_options_differ() {
    assert_eq!(import_products(b"Title,Price\nChair,10\nChair,20\n").unwrap().len(), 2);
    let products = import_products(b"Title,Option1 Value,Price\nChair,Oak,10\nChair,Ash,20\n").unwrap();
    assert_eq!((products.len(), products[0].variants.len()), (1, 2));
}

#[test]
fn legacy_encodings_are_decoded_and_reported() {
    for (encoding, title) in [
        (WINDOWS_1250, "Krzesło dębowe, stół i łóżko"),
        (WINDOWS_1251, "Диван угловой серый"),
        (SHIFT_JIS, "ダイニングテーブル 木製の机"),
    ] {
        let (shop, file) = (create_service(), format!("Handle;Title;Price\na;{title};1\n"));
        let report = shop.import_csv("Mine", &encoding.encode(&file).0, Some("EUR"), 0).unwrap();
        assert_eq!(shop.catalog().get("mine/a").unwrap().title, title);
        assert!(report.notes.concat().contains(encoding.name()));
    }
}

#[test]
fn an_invalid_utf8_byte_produces_a_message_with_the_encoding_name() {
    let file = ["Handle,Title,Price\na,Canapé Léo,1\nb,B".as_bytes(), b"\xa0,2\n"].concat();
    let message = create_service()
        .import_csv("Mine", &file, Some("EUR"), 0)
        .map_or_else(|error| error.detail, |report| report.notes.concat());
    assert!(message.contains("not valid UTF-8"), "{message}");
}

#[test]
fn package_dimensions_use_the_unit_column_and_apply_per_row() {
    let file = "Handle,Title,Option1 Value,Packed product length,Packed product width,Packed product height,\
        Packed product dimension unit\na,Desk,A,125,60.5,14,cm\na,,B,50,10,20,in\na,,C,,,,\na,,D,125,60,14,\n";
    let variants = &import_products(file.as_bytes()).unwrap()[0].variants;
    let packages: Vec<_> = variants.iter().map(|variant| variant.package).collect();
    assert_eq!(packages, [Some(Size::new(1250, 605, 140)), Some(Size::new(1270, 508, 254)), None, None]);
    assert!(variants.iter().all(|variant| variant.size.is_empty()));
    let products = import_products(b"Title,Price,Width,Depth,Height,Dimension unit\nDesk,1,120,60,74,cm\n").unwrap();
    assert_eq!(products[0].get_default_variant().size, Size::new(1200, 600, 740).into());
}
