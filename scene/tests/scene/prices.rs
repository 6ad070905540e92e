use alcove_scene::price::{find_currency, parse_typed_amount};

#[test]
fn multiplier_suffix_is_applied_when_adjacent_to_a_currency() {
    let spellings = ["2.5k EUR", "2,5 k€", "€2.5K", "EUR 2.5k", "2.5k eur", "2.500k", "2.5 thousand euros", "2 500 kr"];
    assert_eq!(spellings.map(parse_typed_amount), [Some(2500.0); 8]);
    assert_eq!(parse_typed_amount("1.2m"), Some(1_200_000.0));
}

#[test]
fn an_unknown_suffix_or_a_range_is_rejected() {
    assert_eq!(["2 lakh", "2k5", "2-3k", "5 hundred"].map(parse_typed_amount), [None; 4]);
}

#[test]
fn currency_is_detected_from_a_code_or_the_longest_symbol() {
    let spellings = ["R$ 5", "MX$5", "$5 CAD", "US$5", "CA$5", "5 eur", "5 Kč", "5 kr", "EUROPA 5"];
    let expected = ["BRL", "MXN", "CAD", "USD", "CAD", "EUR", "CZK", "", ""];
    assert_eq!(spellings.map(|text| find_currency(text).unwrap_or_default()), expected);
}
