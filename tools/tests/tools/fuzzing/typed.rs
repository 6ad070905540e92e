//! Random typed input: lengths, amounts, colors and store addresses.

use alcove_catalog::{parse_currency_code, shopify::StoreConnection};
use alcove_scene::{Color, Money, Units};

use super::mutation::{generate_text, iter_seeded_rounds};

#[test]
fn parsed_values_round_trip_through_formatting() {
    const INPUT_TOKENS: &str =
        "2|40|200|1,200|0.5|/|1/2|½|-|−|.|,|'|\"|’|m|cm|mm|ft|in|é|#|a0b|+|€|eur|:|acme|https://|@|[";
    let mut parsed_count = 0;
    for (_, mut random) in iter_seeded_rounds(5000) {
        let typed: String = generate_text(INPUT_TOKENS, &mut random).chars().take(random.usize(..24)).collect();
        for units in [Units::Metric, Units::Imperial] {
            let Some(length) = units.parse_length(&typed).ok().filter(|length| length.is_nan() || length.abs() < 1e9)
            else {
                continue;
            };
            parsed_count += 1;
            assert!((units.parse_length(&units.format_length(length)).unwrap() - length).abs() < 1.6, "{typed}");
        }
        if let Some(money) = Money::parse(&typed, "EUR") {
            assert_eq!(Money::parse(&money.format_amount(), "EUR"), Some(money), "{typed}");
        }
        if let Ok(color) = Color::try_from(typed.clone()) {
            assert_eq!(Color::try_from(color.to_string()).ok(), Some(color), "{typed}");
        }
        assert!(parse_currency_code(&typed).ok().is_none_or(|code| parse_currency_code(&code) == Ok(code)), "{typed}");
        assert!(
            StoreConnection::new(&typed, None).ok().is_none_or(|store| !store.get_domain().contains(['/', '@', ' '])),
            "{typed}"
        );
    }
    assert!(parsed_count > 300);
}
