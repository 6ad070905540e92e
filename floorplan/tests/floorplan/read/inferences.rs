//! What the picture reader infers from labels, single lines and what homes are like, and the warnings that say so.

use alcove_floorplan::{
    outline::Outline,
    readers::{ParsedPlan, ScaleSource},
};
use alcove_scene::Kind;
use glam::DVec2;

use super::{
    EXPECTED_ROOM_SIZES_CM, FLAT_SVG, assert_room_sizes,
    tracing::{add_elements, assert_fixture_near, create_lines, read_svg},
    warnings::list_warnings,
};

pub(super) fn create_text(x: i32, y: i32, text: &str) -> String {
    format!(r#"<text x="{x}" y="{y}" font-size="18">{text}</text>"#)
}

fn remove_sizes(svg: &str) -> String {
    svg.replace("6.12m x 4.50m", "").replace("3.50m x 3.40m", "")
}

pub(super) fn count_fixtures(outline: &Outline, kind: &str) -> usize {
    outline.fixtures.iter().filter(|fixture| fixture.kind == kind).count()
}

#[track_caller]
pub(super) fn assert_warning(parsed_plan: &ParsedPlan, expected: &str) {
    let texts = list_warnings(parsed_plan);
    assert!(texts.iter().any(|text| text.contains(expected)), "no {expected:?} in {texts:?}");
}

#[test]
fn wide_doors_do_not_overrule_the_sizes_of_several_rooms() {
    // At 1.6 cm a unit, three doors are about 130 cm wide and the bathroom's is 72 cm.
    let sizes = [(225, 312, "9.79m x 7.20m"), (650, 182, "5.60m x 5.44m"), (722, 505, "4.16m x 3.20m")];
    let svg = remove_sizes(FLAT_SVG)
        .replace("M599 400h14v80h-14Z", "M599 400h14v45h-14Z")
        .replace("H692A80 80 0 0 1 612 480", "H657A45 45 0 0 1 612 445");
    let parsed_plan = read_svg(&add_elements(&svg, &sizes.map(|(x, y, text)| create_text(x, y, text)).concat()));
    let doors = parsed_plan.to_metric_outline().doors;
    let widths = doors.iter().map(|door| door.segment.map(DVec2::from)).map(|[from, to]| from.distance(to));
    let narrowest_cm = widths.fold(f64::MAX, f64::min);
    assert!(doors.len() == 4 && (60.0..85.0).contains(&narrowest_cm), "{doors:?}");
}

#[test]
fn a_size_on_two_lines_gives_the_scale() {
    let lines = [
        (225, 312, "20'1 (6.12) max"),
        (225, 336, "x 14'9 (4.50) max"),
        (650, 182, "11'6 (3.50)"),
        (650, 206, "x 11'2 (3.40)"),
    ];
    let elements = lines.map(|(x, y, text)| create_text(x, y, text)).concat();
    let parsed_plan = read_svg(&add_elements(&remove_sizes(FLAT_SVG), &elements));
    assert_eq!(parsed_plan.scale.source, ScaleSource::PrintedSizes);
    assert_room_sizes(&parsed_plan.to_metric_outline(), &EXPECTED_ROOM_SIZES_CM, 3.0);
}

#[test]
fn matching_areas_overrule_dimension_lines_and_a_wrong_area_is_named() {
    let areas = [(225, 312, "27.5 m²"), (650, 182, "11.9 m²"), (700, 515, "5.2 m²"), (531, 480, "6.5 m²")];
    let lengths = [(225, -78, "4950"), (637, -78, "3850"), (406, 692, "8930")];
    let texts = String::from_iter(areas.into_iter().chain(lengths).map(|(x, y, text)| create_text(x, y, text)));
    let ticks = create_lines("M0 -70H812M0 -80v25M450 -80v25M462 -80v25M812 -80v25M0 700H812M0 688v25M812 688v25");
    let parsed_plan = read_svg(&add_elements(&remove_sizes(FLAT_SVG), &(texts + &ticks)));
    assert_room_sizes(&parsed_plan.to_metric_outline(), &EXPECTED_ROOM_SIZES_CM, 6.0);
    assert_warning(&parsed_plan, "The hall: It does not measure the printed 6.5");
}

#[test]
fn tags_add_a_fridge_and_a_fireplace() {
    let tags = [create_text(32, 586, "F/F"), create_text(430, 120, "F/P")].concat();
    let outline =
        read_svg(&add_elements(&FLAT_SVG.replace("LIVING ROOM", "LIVING / KITCHEN"), &tags)).to_metric_outline();
    assert_fixture_near(&outline, "fridge", [30.0, 582.0]);
    assert_fixture_near(&outline, "fireplace", [435.0, 114.0]);
}

#[test]
fn an_outline_in_a_bedroom_corner_is_a_wardrobe() {
    let outline = read_svg(&add_elements(FLAT_SVG, &create_lines("M650 340V282H812"))).to_metric_outline();
    assert_fixture_near(&outline, "built_in_wardrobe", [731.0, 311.0]);
}

#[test]
fn a_dimension_arrow_in_a_kitchen_is_no_worktop() {
    let arrow = create_lines("M462 60H812") + r#"<path d="M462 60l18 -8v16Z M812 60l-18 -8v16Z"/>"#;
    let outline = read_svg(&add_elements(&FLAT_SVG.replace("BEDROOM", "KITCHEN"), &arrow)).outline;
    assert_eq!(count_fixtures(&outline, "kitchen"), 0);
}

#[test]
fn a_niche_in_an_outer_wall_is_no_window() {
    let niche = format!(
        r##"<path d="M837 380h25v170h-25Z"/><path fill="#fff" d="M811 455h30v60h-30Z"/>{}"##,
        create_lines("M812 455v60M826 455v60")
    );
    assert_eq!(read_svg(&add_elements(FLAT_SVG, &niche)).outline.windows.len(), 3);
}

#[test]
fn a_flat_with_no_bedroom_is_a_studio() {
    let parsed_plan = read_svg(&FLAT_SVG.replace("BEDROOM", "KITCHEN"));
    assert_eq!(parsed_plan.outline.rooms.iter().filter(|room| room.kind.as_deref() == Some("studio")).count(), 1);
    assert_warning(&parsed_plan, "The living room: No bedroom was found");
}

#[test]
fn stairs_that_turn_are_one_staircase() {
    let treads = String::from_iter((0..8).map(|step| format!("M{} 522v90", 90 + 25 * step)));
    let upper_treads = String::from_iter((0..5).map(|step| format!("M0 {}h90", 522 - 25 * step)));
    let stairs =
        create_lines(&format!("{treads}{upper_treads}M265 522H90V422M90 522L0 570M90 522L0 612M90 522L45 612"));
    let parsed_plan = read_svg(&add_elements(FLAT_SVG, &stairs));
    assert!(count_fixtures(&parsed_plan.outline, "stairs") > 1, "{:?}", parsed_plan.outline.fixtures);
    let home = parsed_plan.to_home("Flat").unwrap();
    let mut flights = Vec::from_iter(home.items.values().filter(|item| item.kind == Kind::Stairs));
    flights.sort_by_key(|flight| flight.bottom);
    assert!(flights.windows(2).all(|pair| pair[0].get_top() == pair[1].bottom), "{flights:?}");
    assert_warning(&parsed_plan, "The stairs in the living room lead to a storey that is not on this plan");
    assert!(flights.iter().any(|flight| flight.angle != flights[0].angle), "{flights:?}");
}

#[test]
fn a_free_standing_column_is_a_column() {
    let parsed_plan = read_svg(&add_elements(FLAT_SVG, r#"<path d="M200 130h34v34h-34Z"/>"#));
    assert_room_sizes(&parsed_plan.to_metric_outline(), &EXPECTED_ROOM_SIZES_CM, 3.0);
    let home = parsed_plan.to_home("Flat").unwrap();
    let columns = Vec::from_iter(home.items.values().filter(|item| item.kind == Kind::Column));
    assert!(matches!(columns[..], [column] if column.size.width.abs_diff(340) < 60), "{columns:?}");
}

#[test]
fn a_thick_door_leaf_is_no_wall() {
    let outline = read_svg(&add_elements(FLAT_SVG, r#"<path d="M490 260h7v80h-7Z"/>"#)).to_metric_outline();
    assert!(outline.rooms.iter().all(|room| room.polygon.len() == 4 && room.holes.is_empty()), "{:?}", outline.rooms);
    assert_eq!(outline.doors.len(), 4);
}

#[test]
fn a_box_across_an_outer_wall_is_a_window() {
    let window = r##"<path fill="#fff" stroke="#000" stroke-width="2" d="M-30 430h35v120h-35Z"/>"##;
    assert_eq!(read_svg(&add_elements(FLAT_SVG, window)).outline.windows.len(), 4);
}

#[test]
fn an_island_without_appliances_may_be_a_table() {
    let units = create_lines("M0 552H300V612M140 380h170v85h-170Z")
        + r##"<g fill="none" stroke="#000" stroke-width="1.5"><rect x="170" y="562" width="44" height="36" rx="6"/>
        <circle cx="192" cy="580" r="2"/></g>"##;
    let parsed_plan = read_svg(&add_elements(&FLAT_SVG.replace("LIVING ROOM", "KITCHEN"), &units));
    assert_warning(&parsed_plan, "It stands alone, so it may be a table. [Remove it]");
}

#[test]
fn a_front_door_that_nothing_marks_gets_a_warning() {
    assert_warning(&read_svg(&FLAT_SVG.replace(">HALL<", ">STUDY<")), "No arrow, label or hall marks it");
    let warnings = list_warnings(&read_svg(FLAT_SVG));
    assert!(!warnings.iter().any(|text| text.contains("front door") || text.contains("interrupted")), "{warnings:?}");
}
