//! Names, ids and sentences that a person reads.

use alcove_protocol::{messages::Actor, to_imperative};
use alcove_scene::Units;
use alcove_tools::AccessScope;
use serde_json::json;

use crate::support::TestFixture;

#[test]
fn default_level_names_are_unique() {
    let fixture = TestFixture::new();
    for position in ["below", "below", "above", "above", "below"] {
        fixture.call_as_user("edit_level", json!({"add": position}));
    }
    let mut names: Vec<_> = fixture.get_home().levels.values().map(|level| level.name.clone()).collect();
    names.sort();
    assert_eq!(names, ["Basement", "Basement 2", "Basement 3", "Ground floor", "Level 2", "Upstairs"]);
}

#[test]
fn ids_keep_accented_letters_as_their_base_letters() {
    let fixture = TestFixture::new();
    for (name, expected) in [("Küche", "kuche"), ("Séjour", "sejour"), ("Große Łazienka", "grosse-lazienka")] {
        let created = fixture.call_as_user("create_room", json!({"name": name, "width_cm": 200, "depth_cm": 200}));
        assert_eq!(created["room"]["id"], expected);
        assert_eq!(fixture.call_ok("create_home", json!({"name": name}))["home"], expected);
        assert_eq!(
            fixture.call_ok("save_variant", json!({"name": name}))["variant"]["id"],
            format!("layout-{expected}")
        );
    }
}

#[test]
fn an_import_takes_the_units_of_the_open_home() {
    let fixture = TestFixture::new();
    fixture.call_as_user("update_home", json!({"units": "imperial"}));
    let outline = json!({"unit": "cm", "rooms": [{"polygon": [[0, 0], [400, 0], [400, 300], [0, 300]]}]});
    let imported = fixture.call_as_user("import_floor_plan", json!({"outline": outline}));
    let open = fixture.engine.homes().find(&AccessScope::AllHomes, imported["home"].as_str().unwrap()).unwrap();
    assert_eq!(open.get_confirmed_home().0.settings.units, Units::Imperial);
    fixture.call_as_user("replace_floor_plan", json!({"outline": outline}));
    assert_eq!(fixture.get_home().settings.units, Units::Imperial);
}

#[test]
fn a_summary_becomes_a_request() {
    let verbs = "Added Add,Adjusted Adjust,Cleared Clear,Changed Change,Closed Close,Deleted Delete,Described Describe,\
        Dismissed Dismiss,Emptied Empty,Fitted Fit,Fixed Fix,Furnished Furnish,Locked Lock,Merged Merge,Moved Move,\
        Opened Open,Painted Paint,Placed Place,Planned Plan,Put Put,Renamed Rename,Resized Resize,Saved Save,Set Set,\
        Started Start,Swapped Swap,Turned Turn,Went Go";
    for (past, expected) in verbs.split(',').filter_map(|pair| pair.split_once(' ')) {
        assert_eq!(to_imperative(&format!("{past} the bedroom")), format!("{expected} the bedroom"));
    }
}

#[test]
fn a_person_is_never_told_to_call_a_tool() {
    let fixture = TestFixture::new();
    for tool in ["confirm_preview", "cancel_preview", "get_checkout_link", "get_works", "restore_furniture"] {
        let error = fixture.engine.call(&fixture.build_call(Actor::Person, tool, json!({})));
        assert!(!error["suggestion"].as_str().unwrap_or_default().contains('_'), "{tool}: {error}");
    }
}
