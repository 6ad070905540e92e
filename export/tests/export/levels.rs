//! An export of the whole home covers every level.

use alcove_export::{ExportFormat, ExportOptions, export_home};
use alcove_floorplan::templates;
use alcove_geometry::Plan;
use alcove_scene::Home;

fn export_bytes(format: ExportFormat, home: &Home, level: Option<&str>) -> Vec<u8> {
    let options = ExportOptions { level: level.map(String::from), ..ExportOptions::default() };
    export_home(format, home, &Plan::from_home(home), &options).unwrap().bytes
}

#[test]
fn renaming_a_room_on_any_level_changes_every_plan_of_the_whole_home() {
    let house = templates::find_template("house").unwrap().to_home();
    assert_eq!(house.levels.len(), 2);
    for format in [ExportFormat::Png, ExportFormat::Board, ExportFormat::Pdf, ExportFormat::Svg] {
        let original = export_bytes(format, &house, None);
        for level in house.levels.iter_ids() {
            let (plan, mut renamed) = (Plan::from_home(&house), house.clone());
            let rooms = plan.rooms.iter().filter(|room| room.level == *level);
            renamed.rooms.get_mut(&rooms.max_by_key(|room| room.area as i64).unwrap().id).unwrap().name =
                "Renamed".into();
            assert!(export_bytes(format, &renamed, None) != original, "{format:?} omits level {level}");
        }
    }
}

#[test]
fn a_png_of_two_levels_is_twice_as_wide_as_one_of_a_single_level() {
    let house = templates::find_template("house").unwrap().to_home();
    let longer_sides = [None, Some("Upstairs")].map(|level| {
        let image = image::load_from_memory(&export_bytes(ExportFormat::Png, &house, level)).unwrap();
        image.width().max(image.height())
    });
    assert_eq!(longer_sides, [3000, 1500]);
}
