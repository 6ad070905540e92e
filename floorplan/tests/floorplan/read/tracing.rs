//! What the picture reader makes of each thing that plans draw. Most tests add it to `FLAT_SVG`, whose text needs no
//! OCR.

use alcove_floorplan::{
    outline::{DoorKind, Outline, OutlinePoint},
    readers::{ParsedPlan, PlanFormat, ReadError, ScaleSource, compute_room_size, read_plan},
};
use alcove_geometry::Plan;
use glam::DVec2;
use image::{DynamicImage, ImageFormat};

use super::{
    EXPECTED_ROOM_SIZES_CM, FLAT_SVG, assert_room_sizes, create_offline_options, encode_image, render_svg,
    sort_rooms_by_size,
};

/// The outline's origin is this far above and left of the drawing's.
const MARGIN_CM: f64 = 120.0;

pub(super) fn read_svg(svg: &str) -> ParsedPlan {
    read_plan(svg.as_bytes(), &create_offline_options()).unwrap()
}

pub(super) fn add_elements(svg: &str, elements: &str) -> String {
    svg.replace("</svg>", &format!("{elements}</svg>"))
}

pub(super) fn create_lines(path: &str) -> String {
    format!(r##"<path fill="none" stroke="#000" stroke-width="1.5" d="{path}"/>"##)
}

fn read_case(file_name: &str) -> Result<ParsedPlan, ReadError> {
    let bytes = std::fs::read(format!("{}/tests/plans/{file_name}", env!("CARGO_MANIFEST_DIR"))).unwrap();
    read_plan(&bytes, &create_offline_options())
}

fn compute_center(points: &[OutlinePoint]) -> DVec2 {
    points.iter().copied().map(DVec2::from).sum::<DVec2>() / points.len() as f64 - MARGIN_CM
}

fn list_names(outline: &Outline) -> Vec<&str> {
    sort_rooms_by_size(outline).into_iter().filter_map(|room| room.name.as_deref()).collect()
}

#[track_caller]
pub(super) fn assert_fixture_near(outline: &Outline, kind: &str, expected: [f64; 2]) {
    let fixtures: Vec<_> = outline.fixtures.iter().map(|it| (it.kind.as_str(), compute_center(&it.polygon))).collect();
    let is_match = |(own, center): &(&str, DVec2)| *own == kind && center.distance(expected.into()) < 20.0;
    assert!(fixtures.iter().any(is_match), "no {kind} at {expected:?} in {fixtures:?}");
}

#[test]
fn traced_walls_are_square_and_of_two_thicknesses_at_any_resolution() {
    let mut random = fastrand::Rng::with_seed(16);
    for _ in 0..3 {
        let zoom = 0.3 + random.f32() * 0.6;
        let bytes = encode_image(&render_svg(FLAT_SVG, zoom), ImageFormat::Jpeg);
        let parsed_plan = read_plan(&bytes, &create_offline_options()).unwrap();
        for room in &parsed_plan.outline.rooms {
            assert_eq!(room.polygon.len(), 4, "zoom {zoom}: {:?}", room.polygon);
        }
        let home = parsed_plan.to_home("Flat").unwrap();
        let mut thicknesses: Vec<_> = home.walls.values().map(|wall| wall.left + wall.right).collect();
        thicknesses.sort();
        // The import measures exterior walls to the nearest 10 mm.
        thicknesses.dedup_by(|a, b| a.abs_diff(*b) <= 10);
        assert_eq!(thicknesses.len(), 2, "zoom {zoom}: {thicknesses:?}");
    }
}

#[test]
fn a_slanted_wall_is_one_edge() {
    let svg = add_elements(FLAT_SVG, r#"<path d="M0 480L132 612H0Z"/>"#);
    let outline = read_svg(&svg).to_metric_outline();
    assert_eq!(sort_rooms_by_size(&outline)[0].polygon.len(), 5);
}

#[test]
fn a_fitted_wardrobe_is_a_fixture_of_its_bedroom() {
    let front = r#"<path d="M746 0h6v30h-6Z M746 150h6v40h-6Z M746 310h6v30h-6Z"/>"#;
    let doors = create_lines("M749 30L705 72M749 150L705 108M749 190L705 232M749 310L705 268M749 0V340");
    let svg = add_elements(&FLAT_SVG.replace(r#"x="650""#, r#"x="590""#), &format!("{front}{doors}"));
    let outline = read_svg(&svg).to_metric_outline();
    assert_room_sizes(&outline, &EXPECTED_ROOM_SIZES_CM, 2.0);
    assert_fixture_near(&outline, "built_in_wardrobe", [780.0, 170.0]);
    assert_eq!(outline.doors.len(), 4);
}

#[test]
fn an_open_plan_is_divided_between_its_printed_names() {
    let labels = r#"<text x="225" y="500">KITCHEN</text><text x="225" y="532">4.50m x 2.00m</text>"#;
    let svg = add_elements(
        &FLAT_SVG
            .replace("6.12m x 4.50m", "4.12m x 4.50m")
            .replace(r#"y="280""#, r#"y="200""#)
            .replace(r#"y="312""#, r#"y="232""#),
        labels,
    );
    let parsed_plan = read_svg(&svg);
    let outline = parsed_plan.to_metric_outline();
    assert_eq!(list_names(&outline), ["Living room", "Bedroom", "Kitchen", "Hall"]);
    let [divider] = &outline.open_boundaries[..] else { panic!("{:?}", outline.open_boundaries) };
    assert!((compute_center(&divider.segment).y - 412.0).abs() < 25.0, "{divider:?}");
    assert_eq!(Plan::from_home(&parsed_plan.to_home("Flat").unwrap()).rooms.len(), 5);
}

#[test]
fn a_name_beside_the_plan_names_its_room() {
    let svg = add_elements(FLAT_SVG, r#"<text x="885" y="480" font-size="15">EN SUITE</text>"#);
    assert_eq!(list_names(&read_svg(&svg).outline), ["Living room", "Bedroom", "En suite", "Hall"]);
}

#[test]
fn a_room_with_no_door_gets_one_and_a_warning() {
    let svg = FLAT_SVG.replace("M490 339h80v14h-80Z", "").replace("M490 340V260A80 80 0 0 1 570 340", "");
    let parsed_plan = read_svg(&svg);
    assert_eq!(parsed_plan.outline.doors.len(), 4);
    let warning = parsed_plan.warnings.iter().find(|warning| warning.message.contains("assumed")).unwrap();
    let position = parsed_plan.to_home_point(warning.position.unwrap().into(), 0) - MARGIN_CM;
    assert!((462.0..600.0).contains(&position.x) && (position.y - 346.0).abs() < 10.0, "not off the hall: {position}");
}

#[test]
fn the_entrance_is_the_exterior_door_of_the_hall() {
    let garden_door =
        format!(r##"<path fill="#fff" d="M60 611h85v27h-85Z"/>{}"##, create_lines("M145 612V527A85 85 0 0 0 60 612"));
    let outline = read_svg(&add_elements(FLAT_SVG, &garden_door)).to_metric_outline();
    let entrances = outline.doors.iter().filter(|door| door.kind == DoorKind::EntranceDoor);
    let centers: Vec<_> = entrances.map(|door| compute_center(&door.segment)).collect();
    assert!(outline.doors.len() == 5 && centers.len() == 1 && (centers[0].x - 532.0).abs() < 10.0, "{centers:?}");
}

#[test]
fn dimension_lines_and_scale_bars_give_the_scale() {
    let unsized_flat = FLAT_SVG.replace("6.12m x 4.50m", "").replace("3.50m x 3.40m", "");
    let ticks = "M0 -70H812M0 -80v25M450 -80v25M462 -80v25M812 -80v25M880 0V612M865 0h25M865 612h25";
    let numbers = r#"<text x="225" y="-78">4500</text><text x="637" y="-78">3500</text>
        <text transform="translate(872 306) rotate(-90)">6120</text>"#;
    let bar = r#"<path d="M100 705h100v8h-100Z M300 705h300v8h-300Z"/><text x="100" y="695">0</text>
        <text x="200" y="695">1</text><text x="300" y="695">2</text><text x="600" y="695">5</text>"#;
    for elements in [create_lines(ticks) + numbers, bar.to_owned()] {
        let parsed_plan = read_svg(&add_elements(&unsized_flat, &elements));
        assert_eq!(parsed_plan.scale.source, ScaleSource::PrintedSizes);
        assert_room_sizes(&parsed_plan.to_metric_outline(), &EXPECTED_ROOM_SIZES_CM, 3.0);
    }
}

#[test]
fn a_smaller_storey_lines_up_by_its_walls_and_a_site_plan_is_left_out() {
    let flat = &FLAT_SVG[FLAT_SVG.find("<path").unwrap()..FLAT_SVG.find("</svg>").unwrap()];
    let without_living_room = r##"<path fill="#fff" d="M-30 -30H437V640H-30Z"/><path d="M437 -25H462V637H437Z"/>"##;
    let unlabelled = &flat[..flat.find("<text").unwrap()];
    let svg = format!(
        r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="-120 -120 2000 1800" font-size="24" text-anchor="middle">
        {flat}<text x="400" y="700">GROUND FLOOR</text>
        <g transform="translate(950 60)">{unlabelled}{without_living_room}<text x="640" y="700">FIRST FLOOR</text></g>
        <g transform="translate(0 900)">{unlabelled}<text x="400" y="700">SITE PLAN</text></g></svg>"#
    );
    let outline = read_svg(&svg).to_metric_outline();
    assert_eq!((outline.levels.len(), outline.rooms.len()), (2, 7));
    let [lower, upper] = sort_rooms_by_size(&outline)[1..3] else { unreachable!() };
    assert_ne!(lower.level, upper.level);
    assert!(compute_center(&lower.polygon).distance(compute_center(&upper.polygon)) < 4.0);
}

#[test]
fn gif_tiff_and_bmp_are_read_and_ifc_is_named() {
    let picture = DynamicImage::from(render_svg(FLAT_SVG, 0.4)).into_rgb8();
    for format in [ImageFormat::Gif, ImageFormat::Tiff, ImageFormat::Bmp] {
        let mut file = std::io::Cursor::new(Vec::new());
        picture.write_to(&mut file, format).unwrap();
        let outline = read_plan(file.get_ref(), &create_offline_options()).unwrap().outline;
        assert_eq!(outline.rooms.len(), 4, "{format:?}");
        assert!((compute_room_size(sort_rooms_by_size(&outline)[0]).x - 180.0).abs() < 3.0, "{format:?}");
    }
    let error = read_plan(b"ISO-10303-21;\nHEADER;", &create_offline_options()).unwrap_err();
    assert_eq!(error, ReadError::UnsupportedFormat("IFC", "DXF or PDF"));
}

#[test]
fn a_rug_a_shaft_and_a_room_view_are_not_rooms() {
    assert_eq!(read_case("png-rug-as-room.png").unwrap().outline.rooms.len(), 3);
    let rooms = read_case("png-shaft.png").unwrap().outline.rooms;
    assert_eq!(rooms.iter().filter(|room| room.kind.as_deref() == Some("bathroom")).count(), 1);
    assert_eq!(read_case("png-room-view.png").unwrap_err(), ReadError::NoPlan(PlanFormat::Picture));
}

#[test]
fn gray_archways_between_rooms_are_not_windows() {
    let outline = read_case("pdf-archways.pdf").unwrap().outline;
    assert_eq!((outline.rooms.len(), outline.doors.len(), outline.windows.len()), (3, 3, 2));
}

#[test]
fn arabic_names_in_a_pdf_are_in_reading_order() {
    let outline = read_case("pdf-arabic-names.pdf").unwrap().outline;
    assert_eq!(list_names(&outline), ["الصالة", "المطبخ", "الحمام"]);
}

#[test]
fn a_kitchen_run_has_its_hob_and_sink() {
    let rings =
        [(45, 570), (71, 570), (45, 595), (71, 595)].map(|(x, y)| format!(r#"<circle cx="{x}" cy="{y}" r="8"/>"#));
    let kitchen = format!(
        r##"<g fill="none" stroke="#000" stroke-width="1.5"><path d="M0 552H280V612"/>{}
        <rect x="30" y="556" width="56" height="52"/><rect x="170" y="562" width="44" height="36" rx="6"/>
        <circle cx="192" cy="580" r="2"/></g>"##,
        rings.concat()
    );
    let outline = read_svg(&add_elements(FLAT_SVG, &kitchen)).to_metric_outline();
    assert_fixture_near(&outline, "hob", [58.0, 582.0]);
    assert_fixture_near(&outline, "kitchen_sink", [192.0, 582.0]);
}

#[test]
fn north_is_where_the_compass_points() {
    for expected in [20.0, 115.0, 250.0] {
        let compass = format!(
            r##"<g transform="translate(980 200) rotate({expected})"><path d="M0 -45L18 45L0 25L-18 45Z"/>
            <path d="M-9 -56V-80L9 -56V-80" fill="none" stroke="#000" stroke-width="3.5" stroke-linejoin="bevel"/></g>"##
        );
        let svg = add_elements(&FLAT_SVG.replace("1052", "1250"), &compass);
        let north = read_svg(&svg).outline.north;
        assert!(north.is_some_and(|north| (north - expected).abs() < 12.0), "{north:?} for {expected}");
    }
    assert_eq!(read_svg(FLAT_SVG).outline.north, None);
}
