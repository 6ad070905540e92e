use alcove_floorplan::readers::{PrintedMeasurement, parse_measurements};

#[test]
fn printed_sizes_and_ocr_misreadings_are_parsed() {
    let cases = [
        ("(4.50m x 3.12m)", [450.0, 312.0]),
        ("3,28 × 2,72 m", [328.0, 272.0]),
        ("322 X 347", [322.0, 347.0]),
        ("3200x4100", [320.0, 410.0]),
        ("14'9\" x 10'3\"", [449.6, 312.4]),
        ("9’ 3” x 10’", [281.9, 304.8]),
        ("10'-6\" x 12'-0\"", [320.0, 365.8]),
        ("4.1mx3m", [410.0, 300.0]),
        ("12'4 (max) x 10ft 6in", [375.9, 320.0]),
        ("16'2 (4.93) max x 12'6 (3.81) max", [492.8, 381.0]),
        ("173 x 11'8", [525.8, 355.6]),
        ("Bedroom 2 4.1m x 3m", [410.0, 300.0]),
    ];
    for (text, [a, b]) in cases {
        let includes_size = |interpretations: &[[f64; 2]]| {
            interpretations.iter().any(|sides| (sides[0] - a).abs() < 0.1 && (sides[1] - b).abs() < 0.1)
        };
        assert!(
            parse_measurements(text).iter().any(
                |found| matches!(found, PrintedMeasurement::Size(interpretations) if includes_size(interpretations))
            ),
            "{text}: {:?}",
            parse_measurements(text)
        );
    }
    for (text, square_meters) in [("A=9,76 m²", 9.76), ("1,098 sq. ft", 102.0), ("13m2", 13.0), ("(6.0帖)", 9.72)] {
        assert!(
            matches!(parse_measurements(text)[..], [PrintedMeasurement::Area(area)] if (area / 1e4 - square_meters).abs() < 0.02),
            "{text}"
        );
    }
    assert_eq!(parse_measurements("Flat 12, 3rd floor"), []);
}
