//! Every template is complete and passes the checks.

use alcove_floorplan::templates;
use alcove_geometry::{
    Layout, Plan,
    checks::{self, Severity},
};
use alcove_scene::{Kind, OpeningKind, RoomType};

#[test]
fn every_template_has_an_entrance_a_kitchen_a_bathroom_and_windows() {
    assert_eq!(templates::list_templates().len(), 9);
    for template in templates::list_templates() {
        let (home, name) = (template.to_home(), template.name);
        let plan = Plan::from_home(&home);
        assert_eq!(plan.rooms.len(), home.rooms.len(), "{name}");
        assert_eq!(plan.openings.iter().filter(|opening| opening.entrance).count(), 1, "{name}");
        for kind in [Kind::Kitchen, Kind::Fridge, Kind::Toilet, Kind::Sink, Kind::Radiator] {
            assert!(home.items.values().any(|item| item.kind == kind), "{name} has no {kind:?}");
        }
        for (id, room) in home.rooms.iter() {
            let has_window = plan.iter_room_openings(id).any(|opening| opening.kind == OpeningKind::Window);
            let may_be_dark = [RoomType::Hall, RoomType::Bathroom, RoomType::Storage, RoomType::Balcony];
            assert!(has_window || may_be_dark.contains(&room.purpose), "{name}: {id} has no window");
        }
    }
}

#[test]
fn no_template_has_an_error_or_a_warning() {
    let mut faults = Vec::new();
    for template in templates::list_templates() {
        let home = template.to_home();
        let conflicts = checks::find_conflicts(&Layout::new(&home, &Plan::from_home(&home)));
        let serious = conflicts.into_iter().filter(|conflict| conflict.severity > Severity::Hint);
        faults.extend(serious.map(|conflict| format!("{} {:?}: {}", template.id, conflict.room, conflict.detail)));
    }
    assert!(faults.is_empty(), "{faults:#?}");
}
