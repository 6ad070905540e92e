use std::{
    f64::consts::PI,
    io::{Cursor, Write},
};

use alcove_floorplan::{
    outline::DoorKind,
    readers::{PlanFormat, ReadError, read_plan},
    warnings::list_open_warnings,
};
use alcove_geometry::Plan;
use glam::{DMat4, DVec2, DVec3};
use serde_json::{Value, json};

use super::{assert_room_sizes, create_offline_options};

pub fn create_zip(name: &str, content: &[u8]) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    archive.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
    archive.write_all(content).unwrap();
    archive.finish().unwrap().into_inner()
}

fn create_walls_xml(level: &str, curve: f64) -> String {
    let corners = [[0, 0], [420, 0], [420, 320], [0, 320], [0, 0]];
    let wall = |(index, ends): (usize, &[[i32; 2]])| {
        let ([x, y], [to_x, to_y], arc) = (ends[0], ends[1], if index == 0 { curve } else { 0.0 });
        format!(
            "<wall level='{level}' xStart='{x}' yStart='{y}' xEnd='{to_x}' yEnd='{to_y}' thickness='20' arcExtent='{arc}'/>"
        )
    };
    corners.windows(2).enumerate().map(wall).collect()
}

pub fn create_home_xml() -> String {
    let rest = "<wall level='a' xStart='260' yStart='0' xEnd='260' yEnd='320' thickness='10'/><wall level='a' thickness='10'/>
        <room level='a' name='Küche'><point x='0' y='0'/><point x='260' y='0'/><point x='260' y='320'/><point x='0' y='320'/></room>
        <doorOrWindow level='a' name='Door' x='100' y='320' width='90' depth='20' height='205'>
          <sash xAxis='0' yAxis='0' width='1' startAngle='0' endAngle='1.5708'/></doorOrWindow>
        <doorOrWindow level='b' name='Fenêtre' x='420' y='160' angle='1.5708' elevation='90' width='120' depth='20' height='110'/>
        <furnitureGroup level='b'><pieceOfFurniture catalogId='eTeks#sofa' name='Canapé' x='200' y='60' width='200' depth='90' height='80'/></furnitureGroup>";
    format!(
        "<home><level id='b' name='Up' elevation='270' height='240'/><level id='a' name='Down' height='250'/>{}{}{rest}</home>",
        create_walls_xml("a", 0.0),
        create_walls_xml("b", 0.0)
    )
}

#[test]
fn sweet_home_3d_import_includes_levels_openings_and_furniture() {
    let parsed_plan =
        read_plan(&create_zip("Home.xml", create_home_xml().as_bytes()), &create_offline_options()).unwrap();
    let outline = parsed_plan.to_source_outline();
    assert_room_sizes(&outline, &[[400.0, 300.0], [245.0, 300.0], [145.0, 300.0]], 0.1);
    assert_eq!(
        outline.levels.iter().map(|level| (level.name.as_str(), level.elevation)).collect::<Vec<_>>(),
        [("Down", 0.0), ("Up", 270.0)]
    );
    assert_eq!(outline.rooms[0].name.as_deref(), Some("Küche"));
    let (door, window) = (&outline.doors[0], &outline.windows[0]);
    assert_eq!((door.kind, door.segment), (DoorKind::EntranceDoor, [[55.0, 320.0], [145.0, 320.0]]));
    assert!(DVec2::from(door.swing.unwrap().open).distance(DVec2::new(55.0, 220.0)) < 0.1);
    assert_eq!((window.level, window.sill, window.top), (1, Some(90.0), Some(200.0)));
    assert_eq!((outline.items[0].kind.as_str(), outline.items[0].level), ("sofa", 1));
    let home = parsed_plan.to_home("House").unwrap();
    let warnings = list_open_warnings(&home, &Plan::from_home(&home), Default::default());
    let rules: Vec<_> = warnings.iter().map(|warning| warning.rule).collect();
    assert!(rules.contains(&"unreachable") && rules.contains(&"unreachable_level"), "{warnings:?}");
}

#[test]
fn a_curved_wall_is_converted_to_straight_segments() {
    let parsed_plan = read_plan(
        &create_zip("Home.xml", format!("<home>{}</home>", create_walls_xml("", PI)).as_bytes()),
        &create_offline_options(),
    )
    .unwrap();
    let area = Plan::from_home(&parsed_plan.to_home("Bay").unwrap()).rooms[0].area / 1e6;
    assert!((area / (4.0 * 3.1 + PI * 2.0) - 1.0).abs() < 0.01, "{area}");
}

/// A room of 5 by 3 m, turned by 0.3 radians, with its floor 1.2 m down.
pub fn create_scan(walls: usize) -> Value {
    let surface = |[x, y, z]: [f64; 3], turn: f64, dimensions: [f64; 3], category: &str| {
        let transform = DMat4::from_rotation_y(0.3)
            * DMat4::from_translation(DVec3::new(x, y - 1.2, z))
            * DMat4::from_rotation_y(turn);
        json!({"transform": transform.to_cols_array(), "dimensions": dimensions, "category": {category: {}}, "curve": null})
    };
    let sides =
        [([0.0, -1.5], 0.0, 5.0), ([2.5, 0.0], PI / 2.0, 3.0), ([0.0, 1.5], 0.0, 5.0), ([-2.5, 0.0], PI / 2.0, 3.0)];
    let mut floor = surface([0.0; 3], 0.0, [9.0, 9.0, 0.0], "floor");
    floor["polygonCorners"] = json!([[-2.5, 0, -1.5], [2.5, 0, -1.5], [2.5, 0, 1.5], [-2.5, 0, 1.5]]);
    json!({
        "version": 2,
        "walls": sides.map(|([x, z], turn, width)| surface([x, 1.2, z], turn, [width, 2.4, 0.0], "wall"))[..walls],
        "floors": [floor],
        "doors": [surface([1.0, 1.0, 1.5], 0.0, [0.9, 2.0, 0.0], "door")],
        "windows": [surface([0.0, 1.5, -1.5], 0.0, [1.2, 1.0, 0.0], "window")],
        "objects": [surface([-1.0, 0.4, -1.0], 0.0, [2.0, 0.8, 0.9], "sofa")],
        "sections": [{"center": [0, 0, 0], "label": "livingRoom"}],
    })
}

#[test]
fn a_scan_is_axis_aligned_and_its_size_is_preserved_with_or_without_a_floor() {
    let mut without_floor = create_scan(4);
    without_floor["floors"] = json!([]);
    for scan in [create_scan(4), without_floor] {
        let parsed_plan = read_plan(scan.to_string().as_bytes(), &create_offline_options()).unwrap();
        let outline = parsed_plan.to_source_outline();
        assert_room_sizes(&outline, &[[500.0, 300.0]], 0.1);
        assert_eq!(
            (outline.rooms[0].ceiling, outline.windows[0].sill, outline.doors[0].top),
            (Some(240.0), Some(100.0), Some(200.0))
        );
        assert_eq!((outline.items[0].kind.as_str(), outline.items[0].bottom), ("sofa", Some(0.0)));
        assert!(parsed_plan.list_notes().concat().contains("which way doors open"));
        assert!((Plan::from_home(&parsed_plan.to_home("Scan").unwrap()).rooms[0].area / 1e6 - 15.0).abs() < 0.01);
    }
}

#[test]
fn a_scan_of_two_walls_is_rejected() {
    assert_eq!(
        read_plan(create_scan(2).to_string().as_bytes(), &create_offline_options()).unwrap_err(),
        ReadError::NoRooms(PlanFormat::RoomPlan)
    );
}

#[test]
fn an_upstairs_door_above_a_room_is_not_the_entrance() {
    let rest = "<room level='a'><point x='0' y='0'/><point x='420' y='0'/><point x='420' y='320'/><point x='0' y='320'/></room>
        <wall level='b' xStart='0' yStart='0' xEnd='200' yEnd='0' thickness='10'/>
        <wall level='b' xStart='200' yStart='0' xEnd='200' yEnd='320' thickness='10'/>
        <wall level='b' xStart='200' yStart='320' xEnd='0' yEnd='320' thickness='10'/>
        <wall level='b' xStart='0' yStart='320' xEnd='0' yEnd='0' thickness='10'/>
        <doorOrWindow level='b' name='Door' x='200' y='160' angle='1.5708' width='90' depth='10' height='205'/>";
    let levels = "<level id='a' name='Down' height='250'/><level id='b' name='Up' elevation='270' height='240'/>";
    let xml = format!("<home>{levels}{}{rest}</home>", create_walls_xml("a", 0.0));
    let parsed_plan = read_plan(&create_zip("Home.xml", xml.as_bytes()), &create_offline_options()).unwrap();
    assert_eq!(Vec::from_iter(parsed_plan.outline.doors.iter().map(|door| door.kind)), [DoorKind::Door]);
    let warnings = super::warnings::list_warnings(&parsed_plan);
    assert!(warnings[0].starts_with("No front door was found."), "{warnings:?}");
}
