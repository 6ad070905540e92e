//! DXF and Sweet Home 3D files are read as their own applications show them.

use alcove_floorplan::{readers::read_plan, warnings::list_open_warnings};
use alcove_geometry::{
    Layout, Plan,
    checks::{Severity, find_conflicts},
};
use alcove_scene::{Home, Kind, OpeningKind, RoomType, Size, Units};

use super::{create_offline_options, scans::create_zip};

fn import_bytes(bytes: &[u8]) -> (Home, Plan) {
    let home = read_plan(bytes, &create_offline_options()).unwrap().to_home("Case").unwrap();
    let plan = Plan::from_home(&home);
    (home, plan)
}

fn read_case(name: &str) -> Vec<u8> {
    std::fs::read(format!("{}/tests/plans/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

fn import_case(name: &str) -> (Home, Plan) {
    import_bytes(&read_case(name))
}

fn compute_area_m2(plan: &Plan) -> f64 {
    plan.rooms.iter().map(|room| room.area).sum::<f64>() / 1e6
}

#[track_caller]
fn assert_room_names(home: &Home, mut expected: [&str; 3]) {
    let mut names: Vec<&str> = home.rooms.values().map(|room| room.name.as_str()).collect();
    names.sort_unstable();
    expected.sort_unstable();
    assert_eq!(names, expected);
}

fn find_purpose(home: &Home, name: &str) -> Option<RoomType> {
    home.rooms.values().find(|room| room.name.eq_ignore_ascii_case(name)).map(|room| room.purpose)
}

#[test]
fn a_frozen_layer_is_not_imported() {
    assert_eq!(import_case("dxf-frozen-layer.dxf").1.rooms.len(), 3);
}

#[test]
fn hatches_and_multilines_are_walls() {
    for name in ["dxf-hatch-walls.dxf", "dxf-mline-walls.dxf"] {
        let (home, plan) = import_case(name);
        assert_room_names(&home, ["Living room", "Bedroom", "Bathroom"]);
        assert!((compute_area_m2(&plan) - 34.7).abs() < 0.2, "{name}: {}", compute_area_m2(&plan));
    }
}

#[test]
fn dxf_names_are_decoded_from_code_pages_escapes_and_embedded_objects() {
    for (name, expected) in [
        ("dxf-cp1251.dxf", ["Гостиная", "Спальня", "Ванная"]),
        ("dxf-m-escape.dxf", ["客厅", "卧室", "卫生间"]),
        ("dxf-2018-mtext.dxf", ["Lounge", "Study", "Shower room"]),
        ("dxf-text-twice.dxf", ["Living room", "Bedroom", "Bathroom"]),
    ] {
        assert_room_names(&import_case(name).0, expected);
    }
}

#[test]
fn a_note_is_no_name_and_american_names_are_classified() {
    assert_eq!(find_purpose(&import_case("dxf-note-as-name.dxf").0, "Garage"), Some(RoomType::Garage));
    let (home, _) = import_case("dxf-us-names.dxf");
    let purposes = ["Primary", "Master clos."].map(|name| find_purpose(&home, name));
    assert_eq!(purposes, [Some(RoomType::Bedroom), Some(RoomType::Dressing)]);
}

#[test]
fn an_inset_floor_reaches_its_walls() {
    let (home, plan) = import_case("sh3d-floor-inset.sh3d");
    assert!(plan.rooms.len() == 1 && (compute_area_m2(&plan) - 19.33).abs() < 0.05, "{}", compute_area_m2(&plan));
    assert_eq!((home.walls.len(), home.openings.len()), (4, 2));
}

#[test]
fn a_plinth_and_a_roof_slab_are_no_storeys() {
    let (home, plan) = import_case("sh3d-roof-plinth.sh3d");
    assert_eq!((plan.rooms.len(), home.levels.values().map(|level| level.elevation).collect()), (1, vec![0]));
    assert!(
        list_open_warnings(&home, &plan, Units::Metric).iter().any(|warning| warning.text.contains("Plinth, Roof"))
    );
}

#[test]
fn labels_name_unnamed_rooms() {
    assert_room_names(&import_case("sh3d-labels.sh3d").0, ["Lounge", "Study", "Shower room"]);
}

#[test]
fn a_floor_length_window_is_a_window() {
    let (home, _) = import_case("sh3d-tall-window.sh3d");
    let openings: Vec<_> = home.openings.values().map(|it| (it.kind, it.entrance, it.top)).collect();
    assert_eq!(openings, [(OpeningKind::Door, true, 2085), (OpeningKind::Window, false, 2200)]);
}

#[test]
fn a_tipped_piece_has_its_size_in_the_plan() {
    let (home, _) = import_case("sh3d-tipped-piece.sh3d");
    assert_eq!(home.items.values().map(|item| item.size).collect::<Vec<_>>(), [Size::new(1500, 350, 400)]);
}

#[test]
fn gable_walls_slope_the_ceiling() {
    let (_, plan) = import_case("sh3d-attic.sh3d");
    for (y, expected) in [(0.0, 1029.0), (2500.0, 1750.0), (5000.0, 2471.0)] {
        let height = plan.rooms[0].get_ceiling_height([2000.0, y].into());
        assert!((height - expected).abs() < 5.0, "{height} at {y}");
    }
}

/// One room of 4 by 5 m on the level `a`, followed by `content`.
fn create_room_file(content: &str) -> Vec<u8> {
    let corners = [[-10, -10], [410, -10], [410, 510], [-10, 510], [-10, -10]];
    let to_wall = |ends: &[[i32; 2]]| {
        let ([x, y], [to_x, to_y]) = (ends[0], ends[1]);
        format!("<wall level='a' xStart='{x}' yStart='{y}' xEnd='{to_x}' yEnd='{to_y}' thickness='20' height='250'/>")
    };
    let walls: String = corners.windows(2).map(to_wall).collect();
    create_zip("Home.xml", format!("<home><level id='a' name='Main' height='250'/>{walls}{content}</home>").as_bytes())
}

#[test]
fn a_hidden_level_and_a_roof_are_left_out_and_a_low_wall_stays_low() {
    let (home, plan) = import_bytes(&create_room_file(
        "<level id='b' name='Old idea' height='250' viewable='false' elevationIndex='1'/>
         <wall level='b' xStart='-10' yStart='200' xEnd='410' yEnd='200' thickness='10' height='250'/>
         <wall level='a' xStart='-10' yStart='400' xEnd='200' yEnd='400' thickness='10' height='110'/>
         <pieceOfFurniture level='a' name='Roof' x='200' y='250' elevation='240' width='300' depth='300' height='150'/>",
    ));
    assert_eq!((plan.rooms.len(), home.items.len()), (1, 0));
    assert_eq!(home.walls.values().filter_map(|wall| wall.height).collect::<Vec<_>>(), [1100]);
}

#[test]
fn careful_furnishing_arrives_without_errors() {
    let pieces = [
        "name='Table' x='200' y='250' width='155' depth='80' height='74'",
        "name='Chair' x='200' y='218' width='40' depth='42' height='90'",
        "name='TV unit' x='60' y='26' width='100' depth='52' height='93'",
        "name='Flat TV' x='60' y='26' elevation='42' width='80' depth='20' height='52'",
        "name='Plant' x='380' y='20' width='50' depth='50' height='70'",
        "name='Plant' x='345' y='25' width='50' depth='50' height='70'",
        "name='Bookcase' x='200' y='485.5' angle='3.14159' width='100' depth='30' height='211'",
    ];
    let (home, plan) =
        import_bytes(&create_room_file(&pieces.map(|it| format!("<pieceOfFurniture level='a' {it}/>")).concat()));
    let conflicts = find_conflicts(&Layout::new(&home, &plan));
    let errors: Vec<_> = conflicts.iter().filter(|it| it.severity == Severity::Error).map(|it| &it.detail).collect();
    assert!(errors.is_empty() && home.items.len() == pieces.len(), "{errors:?}");
    let chair = home.items.values().find(|item| item.kind == Kind::Chair).unwrap();
    assert!(chair.at.to_vec2().distance([2000.0, 2180.0].into()) < 30.0, "{:?}", chair.at);
}

#[test]
fn a_dxf_with_carriage_returns_or_trailing_spaces_is_read() {
    let source = String::from_utf8(read_case("dxf-hatch-walls.dxf")).unwrap();
    for line_ending in ["\r", "  \r\n"] {
        let (home, _) = import_bytes(String::from_iter(source.lines().flat_map(|line| [line, line_ending])).as_bytes());
        assert_room_names(&home, ["Living room", "Bedroom", "Bathroom"]);
    }
}
