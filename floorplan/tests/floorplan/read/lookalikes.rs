//! What resembles a wardrobe, a room or an inner door on a picture, and is something else.

use alcove_floorplan::outline::{DoorKind, Outline};

use super::{
    FLAT_SVG,
    inferences::{assert_warning, count_fixtures, create_text},
    tracing::{add_elements, assert_fixture_near, create_lines, read_svg},
    warnings::list_warnings,
};

const WARDROBE_TYPE: &str = "built_in_wardrobe";

fn read_with_lines(svg: &str, path: &str) -> Outline {
    read_svg(&add_elements(svg, &create_lines(path))).to_metric_outline()
}

#[test]
fn a_plain_run_in_an_open_kitchen_is_a_worktop() {
    let outline = read_with_lines(&add_elements(FLAT_SVG, &create_text(200, 500, "KITCHEN")), "M0 552H330V612");
    assert_fixture_near(&outline, "kitchen", [165.0, 582.0]);
    assert_eq!(count_fixtures(&outline, WARDROBE_TYPE), 0);
}

#[test]
fn a_step_a_window_seat_and_a_roof_line_are_no_wardrobes() {
    let outline = read_with_lines(FLAT_SVG, "M0 555H450 M560 0V50H720V0");
    assert_eq!(count_fixtures(&outline, WARDROBE_TYPE), 0, "{:?}", outline.fixtures);
    let roof_line = r##"<path stroke="#000" stroke-width="1.5" stroke-dasharray="9 9" d="M752 0V340"/>"##;
    assert_eq!(count_fixtures(&read_svg(&add_elements(FLAT_SVG, roof_line)).outline, WARDROBE_TYPE), 0);
}

#[test]
fn hangers_make_a_wardrobe_certain_and_an_outline_does_not() {
    let outline_path = "M650 340V282H812";
    let hangers = String::from_iter((0..11).map(|step| format!("M{} 290l3 42", 662 + 13 * step)));
    let parsed_plan = read_svg(&add_elements(FLAT_SVG, &create_lines(&format!("{outline_path}M650 311H812{hangers}"))));
    assert_fixture_near(&parsed_plan.to_metric_outline(), WARDROBE_TYPE, [731.0, 311.0]);
    let warnings = list_warnings(&parsed_plan);
    assert!(!warnings.iter().any(|text| text.contains("fitted cupboard")), "{warnings:?}");
    assert_warning(&read_svg(&add_elements(FLAT_SVG, &create_lines(outline_path))), "cupboard in the bedroom: Only");
}

#[test]
fn a_small_vestibule_is_no_cupboard() {
    let partition = r#"<path d="M462 520h28v10h-28Z M570 520h30v10h-30Z"/>"#;
    let outline = read_with_lines(&add_elements(FLAT_SVG, partition), "M490 520V440A80 80 0 0 1 570 520");
    assert_eq!(count_fixtures(&outline, WARDROBE_TYPE), 0);
    assert_eq!(outline.doors.iter().filter(|door| door.kind == DoorKind::EntranceDoor).count(), 1);
}

#[test]
fn a_black_block_is_no_room() {
    let parsed_plan = read_svg(&add_elements(FLAT_SVG, r#"<path d="M0 420h220v192h-220Z"/>"#));
    assert_eq!(parsed_plan.outline.rooms.len(), 4);
}

#[test]
fn a_door_from_a_stairwell_is_the_entrance() {
    let walls = r#"<path fill-rule="evenodd" d="M437 637H687V1050H437Z M462 637H662V1025H462Z"/>"#;
    let treads = String::from_iter((0..11).map(|step| format!("M462 {}H662", 745 + 25 * step))) + "M562 745V1025";
    let svg = add_elements(&FLAT_SVG.replace("852", "1300"), &(create_lines(&treads) + walls));
    let parsed_plan = read_svg(&svg);
    assert_eq!(parsed_plan.outline.rooms.len(), 4);
    assert_warning(&parsed_plan, "The front door: The stairs outside it were taken for the building's");
}

#[test]
fn a_hall_name_marks_the_front_door_of_an_open_plan() {
    let svg = add_elements(FLAT_SVG, r##"<path fill="#fff" d="M362 352H463V612H362Z"/>"##);
    let warnings = list_warnings(&read_svg(&svg));
    assert!(!warnings.iter().any(|text| text.contains("front door")), "{warnings:?}");
}

#[test]
fn a_window_with_two_open_leaves_is_a_door() {
    let outline = read_with_lines(FLAT_SVG, "M0 230H75A75 75 0 0 1 0 305A75 75 0 0 1 75 380H0");
    assert_eq!(outline.doors.iter().filter(|door| door.kind == DoorKind::DoubleDoor).count(), 1);
    assert_eq!(outline.windows.len(), 2);
}
