use alcove_catalog::{ProductCorrection, pasted};

use crate::create_service;

fn read_price(text: &str, link: Option<&str>) -> String {
    let product = pasted::parse_product(&format!("Oslo sofa\n{text}\nW200 x D90 x H80 cm"), link).unwrap();
    product.get_default_price().map_or("none".into(), |price| format!("{} {}", price.format_amount(), price.currency))
}

#[track_caller]
fn assert_prices(cases: &[(&str, &str)]) {
    let results = cases.iter().map(|(text, expected)| (text, read_price(text, None), expected));
    let mismatches: Vec<_> = results.filter(|(_, actual, expected)| actual != *expected).collect();
    assert!(mismatches.is_empty(), "{mismatches:#?}");
}

#[test]
fn the_current_price_is_selected_among_other_amounts() {
    assert_prices(&[
        ("As low as $42/mo\n$499", "499 USD"),
        ("£499 £349", "349 GBP"),
        ("£349\n£499", "349 GBP"),
        ("Was £599 Now £449", "449 GBP"),
        ("Was\n£599\nNow\n£449", "449 GBP"),
        ("Spend $100, get $20 back\n$329", "329 USD"),
        ("4 interest-free payments of $124.75\n$499", "499 USD"),
        ("or 4 x £125\n£500", "500 GBP"),
        ("£499 Save £100", "499 GBP"),
        ("£50 off today\n£499", "499 GBP"),
        ("£499 Off-white", "499 GBP"),
        ("Regular price $999.00 Sale price $849.00", "849 USD"),
        ("Reg. $599 $449", "449 USD"),
        ("UVP 999,00 € 749,00 €", "749 EUR"),
        ("599 € 449 €", "449 EUR"),
        ("£416 ex VAT £499.20 inc VAT", "499.20 GBP"),
        ("499,00 € inkl. MwSt., zzgl. Versand 29,00 €", "499 EUR"),
        ("£499\nMatching footstool £99", "499 GBP"),
        ("£499\nIn stock\nSolid oak\nYou may also like\nNow £20", "499 GBP"),
    ]);
}

#[test]
fn an_ambiguous_price_parses_as_unknown() {
    assert_prices(&["£499 - £699", "From £499", "Was £599", "$42 per month", "€1.299\n€49"].map(|text| (text, "none")));
}

#[test]
fn regional_formats_parse_to_amount_and_currency() {
    assert_prices(&[
        ("CHF 1’299.00", "1299 CHF"),
        ("₹1,29,999", "129999 INR"),
        ("R$ 1.299,00", "1299 BRL"),
        ("MX$12,999", "12999 MXN"),
        ("7 995 kr", "7995 XXX"),
        ("7\u{a0}995,00 kr.", "7995 XXX"),
        ("Rs. 12,999.00", "12999 XXX"),
        ("Regular price €849,00 EUR", "849 EUR"),
        ("$499.00 CAD", "499 CAD"),
        ("AUD $1,299", "1299 AUD"),
        ("12 990 Kč", "12990 CZK"),
        ("1 299,99 zł", "1299.99 PLN"),
        ("499€99", "499.99 EUR"),
        ("49,900円", "49900 JPY"),
        ("Seats 3 £499", "499 GBP"),
        ("€499 200 x 90 x 80 cm", "499 EUR"),
    ]);
    assert_eq!(read_price("$499", Some("https://shop.example.ca/oslo")), "499 CAD");
}

#[test]
fn a_price_correction_persists_until_the_source_price_changes() {
    let shop = create_service();
    let paste_price =
        |text: &str| shop.add_product(text.as_bytes(), None, 0).unwrap().get_default_price().unwrap().to_string();
    let product = shop.add_product("Sofa\n7 995 kr".as_bytes(), None, 0).unwrap();
    let correction = ProductCorrection { currency: Some("sek"), ..Default::default() };
    shop.correct_product(&product, &[product.get_default_variant().id.clone()], &correction).unwrap();
    assert_eq!(paste_price("Sofa\n7 995 kr"), "7995 SEK");
    assert_eq!(paste_price("Sofa\n€700"), "€700");
}
