use alcove_scene::{
    LengthError, Units,
    lexer::{LengthUnit, NumberLiteral, TokenKind, tokenize},
};

#[test]
fn parses_common_length_notations() {
    let cases = [
        ("510 cm", 5100.0),
        ("240", 2400.0),
        ("2,4 m", 2400.0),
        ("2.4M", 2400.0),
        ("2m40", 2400.0),
        ("2 m 5 cm", 2050.0),
        ("1 200 mm", 1200.0),
        ("2.405 m", 2405.0),
        ("-12,5", -125.0),
        ("12' 6 1/2\"", 3822.7),
        ("12ft 6.5in", 3822.7),
        ("150.5\"", 3822.7),
        ("12’-6½”", 3822.7),
        ("12'6.5''", 3822.7),
        ("7' 10", 2387.6),
        ("1/2\"", 12.7),
        (".5 m", 500.0),
        ("6 ft. 2 in.", 1879.6),
        ("10 5/32\"", 257.96875),
    ];
    for (text, millimeters) in cases {
        let parsed = Units::Metric.parse_length(text).unwrap();
        assert!((parsed - millimeters).abs() < 1e-6, "{text} gave {parsed}");
    }
    assert_eq!(Units::Imperial.parse_length("10"), Ok(254.0));
}

#[test]
fn dimensions_share_a_unit() {
    for text in ["4.2 x 1.5 m", "4,2m × 1,5", "420x150", "4.2 m x 150", "4.2mX150cm", "4200 by 1500 mm"] {
        assert_eq!(Units::Metric.parse_dimensions(text), Ok(vec![4200.0, 1500.0]), "{text}");
    }
    assert!(Units::Metric.parse_dimensions("420 x").is_err());
}

#[test]
fn the_lexer_joins_only_common_fractions() {
    use TokenKind::{Slash, Symbol, Times, Unit, Word};
    let number = |value, is_grouped| TokenKind::NumberLiteral(NumberLiteral { value, is_grouped });
    let kinds: Vec<_> = tokenize("Höhe: 29 - 1/2''× 120/60 1.200,500mm").into_iter().map(|token| token.kind).collect();
    let (inch, millimeter) = (Unit(LengthUnit::Inch), Unit(LengthUnit::Millimeter));
    assert_eq!(kinds[..5], [Word, Symbol, number(29.5, false), inch, Times]);
    assert_eq!(kinds[5..], [number(120.0, false), Slash, number(60.0, false), number(1200.5, true), millimeter]);
}

#[test]
fn rejects_invalid_and_ambiguous_lengths() {
    for text in ["", "m", "NaN", "inf", "1e400", "1/0", "3 kg", "5 cm 2 m", "2m4", "1.2.3", "--4"] {
        assert!(matches!(Units::Metric.parse_length(text), Err(LengthError::Unreadable(_))), "{text}");
    }
    assert!(matches!(Units::Metric.parse_length("1,200 mm"), Err(LengthError::Ambiguous(_))));
}

#[test]
fn formatted_lengths_round_trip() {
    assert_eq!(Units::Imperial.format_length(3822.7), "12' 6 1/2\"");
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..5000 {
        let millimeters = f64::from(random.i32(-3000..30_000));
        for (units, tolerance) in [(Units::Metric, 1e-6), (Units::Imperial, 25.4 / 16.0 + 1e-6)] {
            let formatted = units.format_length(millimeters);
            assert!((units.parse_length(&formatted).unwrap() - millimeters).abs() <= tolerance, "{formatted}");
        }
    }
}

#[test]
fn random_text_never_panics_or_parses_as_infinite() {
    let mut random = fastrand::Rng::with_seed(2);
    let alphabet: Vec<_> = "0123456789 .,/-'\"mcftin½’é\u{a0}".chars().collect();
    for _ in 0..20_000 {
        let text: String = (0..random.usize(..10)).map(|_| alphabet[random.usize(..alphabet.len())]).collect();
        assert!(Units::Metric.parse_length(&text).ok().is_none_or(f64::is_finite), "{text}");
    }
}

#[test]
fn parses_common_amount_notations() {
    let eight_thousand = ["8000", "8.000", "8,000", "8 000", "€8'000", "8.000,00 €", "8k", "8000 SEK"];
    assert_eq!(eight_thousand.map(alcove_scene::price::parse_typed_amount), [Some(8000.0); 8]);
    assert_eq!(["8,5", "-8", "lots"].map(alcove_scene::price::parse_typed_amount), [Some(8.5), None, None]);
}
