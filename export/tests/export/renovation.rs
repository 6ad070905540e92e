use alcove_export::{ExportFormat, ExportOptions, export_home};
use alcove_floorplan::templates;
use alcove_geometry::{Plan, walls};
use alcove_scene::{BASELINE_ID, Home};
use dxf::entities::EntityType;

/// A template with one inside wall taken out since its baseline.
fn create_renovated_home() -> Home {
    let mut home = templates::find_template("studio").unwrap().to_home();
    home.variants.insert(BASELINE_ID.into(), home.to_variant("As it stands".into(), true));
    let plan = Plan::from_home(&home);
    let is_partition = |wall: &&alcove_geometry::plan::WallShape| !wall.polygon.is_empty() && !wall.may_bear_load();
    walls::remove_walls(&mut home, &[plan.walls.iter().find(is_partition).unwrap().id.clone()]).unwrap();
    home
}

fn export_bytes(format: ExportFormat, home: &Home) -> Vec<u8> {
    export_home(format, home, &Plan::from_home(home), &ExportOptions::default()).unwrap().bytes
}

#[test]
fn dxf_dimensions_are_entities_that_measure_their_own_points() {
    let file = dxf::Drawing::load(&mut export_bytes(ExportFormat::Dxf, &create_renovated_home()).as_slice()).unwrap();
    let mut dimension_count = 0;
    for entity in file.entities() {
        let EntityType::RotatedDimension(dimension) = &entity.specific else { continue };
        let (from, to) = (&dimension.definition_point_2, &dimension.definition_point_3);
        let block = file.blocks().find(|block| block.name == dimension.dimension_base.block_name).unwrap();
        let shown_cm = block.entities.iter().find_map(|entity| match &entity.specific {
            EntityType::Text(text) => text.value.parse::<f64>().ok(),
            _ => None,
        });
        assert!((shown_cm.unwrap() * 10.0 - (to.x - from.x).hypot(to.y - from.y)).abs() <= 2.6);
        dimension_count += 1;
    }
    assert!(dimension_count > 10);
    assert!(file.entities().any(|entity| entity.common.layer == "A-WALL-DEMO"));
}

#[test]
fn quantities_are_sorted_by_room_and_names_stay_text() {
    let mut home = create_renovated_home();
    let room = home.rooms.iter_ids().next_back().unwrap().clone();
    home.rooms.get_mut(&room).unwrap().name = "=SUM(1)".into();
    let bytes = export_bytes(ExportFormat::Quantities, &home);
    let rows: Vec<_> = csv::Reader::from_reader(bytes.as_slice()).into_records().map(Result::unwrap).collect();
    let rooms: Vec<_> = rows.iter().filter(|row| &row[0] == "By room").map(|row| row[1].to_lowercase()).collect();
    assert!(rooms.is_sorted() && rooms[0] == "'=sum(1)", "{rooms:?}");
    let sum_paint = |list: &str| {
        let paint = rows.iter().filter(|row| &row[0] == list && &row[2] == "Paint");
        paint.map(|row| row[4].parse::<f64>().unwrap()).sum::<f64>()
    };
    assert!((sum_paint("By room") - sum_paint("Whole home")).abs() < 0.05);
    assert!(rows.iter().any(|row| &row[0] == "Works" && row[3].starts_with("Take down")));
}
