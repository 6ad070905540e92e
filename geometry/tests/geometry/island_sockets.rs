use alcove_geometry::{checks::Severity, renovation::electrical::propose_electrical};
use alcove_scene::{Home, Item, Kind, ModuleKind, Point};

use crate::{
    furnishing::{build_item, build_layout, list_conflict_details},
    kitchen_planning::build_kitchen_home,
    kitchen_runs::build_run,
    structure::build_rectangle,
};

fn propose_points(home: &Home) -> Vec<Item> {
    let layout = build_layout(home);
    propose_electrical(&layout, &layout.plan().rooms[0], build_item(Kind::CeilingLight, 0, 0, 0.0))
}

#[test]
fn an_island_gets_a_socket_in_a_free_end_and_one_for_each_appliance() {
    // The second is a peninsula, with its left end at the west wall.
    for (x, expected_x) in [(3000, 2100), (900, 1800)] {
        let mut home = build_kitchen_home(&build_rectangle(0.0, 0.0, 6000.0, 5000.0));
        let run = build_run(&[(ModuleKind::Drawers, 600), (ModuleKind::Dishwasher, 600), (ModuleKind::Drawers, 600)]);
        let island = home.add_item(Item { at: Point(x, 2000), ..run });
        let (warnings, points) = (list_conflict_details(&home, Severity::Warning), propose_points(&home));
        let [appliance, end] = Vec::from_iter(points.iter().filter(|it| it.host.as_ref() == Some(&island)))[..] else {
            panic!("expected two sockets on the island at x = {x}")
        };
        assert_eq!((appliance.at.0, appliance.bottom < 500, end.bottom), (x, true, 700));
        let offset = f64::from(end.at.0 - expected_x) * end.get_front_direction().x;
        assert!((1.0..50.0).contains(&offset), "the socket is {offset} mm from the end panel");
        points.into_iter().for_each(|point| _ = home.add_item(point));
        assert_eq!(list_conflict_details(&home, Severity::Warning), warnings);
        assert_eq!(propose_points(&home), []);
    }
}
