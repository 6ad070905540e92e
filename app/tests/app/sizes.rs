use alcove_app::widgets::{parse_size, parse_size_pair};
use alcove_scene::Units;

#[test]
fn trailing_unit_applies_to_both_dimensions() {
    let cases = [
        (Units::Metric, "4.2 x 1.5 m", [4200.0, 1500.0]),
        (Units::Metric, "4,2×1,5m", [4200.0, 1500.0]),
        (Units::Metric, "420 X 150", [4200.0, 1500.0]),
        (Units::Metric, "4.2 m by 150", [4200.0, 1500.0]),
        (Units::Imperial, "10 x 5' 5\"", [3048.0, 1651.0]),
    ];
    for (units, text, expected) in cases {
        let sides = parse_size_pair(units, text, [3000.0; 2]).unwrap().unwrap().map(f64::round);
        assert_eq!(sides, expected, "{text}");
    }
}

#[test]
fn ambiguous_unitless_size_is_rejected_with_unit_suggestion() {
    assert!(parse_size(Units::Metric, "4.2", 3000.0).unwrap_err().contains("4.2 m"));
    assert!(parse_size(Units::Metric, "2,4", 2500.0).unwrap_err().contains("metres"));
    assert!(parse_size(Units::Imperial, "14", 3000.0).unwrap_err().contains("14 ft"));
    assert!(parse_size_pair(Units::Metric, "4.2 x 1.5", [3000.0; 2]).unwrap_err().contains("4.2 x 1.5 m"));
}

#[test]
fn small_size_is_accepted_with_explicit_unit_or_plausible_value() {
    for (text, reference_mm, expected) in
        [("4.2 cm", 3000.0, 42.0), ("1.5", 20.0, 15.0), ("20", 3000.0, 200.0), ("0", 900.0, 0.0)]
    {
        assert_eq!(parse_size(Units::Metric, text, reference_mm), Ok(expected), "{text}");
    }
}
