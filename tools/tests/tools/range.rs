//! Placing the built-in range, and how a style varies it.

use std::collections::{BTreeSet, HashSet};

use alcove_catalog::Catalog;
use alcove_floorplan::templates;
use alcove_geometry::{
    Layout,
    checks::{ConflictKind, find_conflicts},
    layout::snap::{SnapSettings, snap_translation},
};
use alcove_scene::{Design, Home, Item, Kind};
use glam::DVec2;
use serde_json::{Value, json};

use crate::support::TestFixture;

fn place_item(fixture: &TestFixture, mut input: Value, room: &str) -> (String, Item) {
    input["room"] = room.into();
    let id = fixture.call_ok("place_furniture", input)["item"]["id"].as_str().unwrap().to_owned();
    let item = fixture.get_item(&id);
    (id, item)
}

/// Asserts that `item` spans the window `id` from side to side and from sill to head.
#[track_caller]
fn assert_covers_window(fixture: &TestFixture, item: &Item, id: &str) {
    let plan = fixture.get_plan();
    let window = plan.get_opening(id).unwrap();
    for end in window.ends.map(|end| item.to_local(end)) {
        assert!(end.x.abs() < f64::from(item.size.width) / 2.0 && end.y.abs() < 300.0, "{end} {item:?}");
    }
    assert!(item.bottom <= window.sill && item.get_top() > window.top, "{item:?}");
    assert!(f64::from(item.size.width) <= window.get_width() + 500.0, "{item:?}");
}

#[test]
fn one_product_of_every_design_is_placed_with_its_support() {
    let (fixture, catalog, mut seen) = (TestFixture::new(), Catalog::from_builtin(), HashSet::new());
    for product in catalog.iter_products().filter(|product| seen.insert((product.kind, product.shape.style))) {
        let (id, item) = place_item(&fixture, json!({"product": product.id}), "living");
        let (home, plan) = (fixture.get_home(), fixture.get_plan());
        let room = plan.find_item_room(&item).unwrap();
        if item.kind.is_ceiling_mounted() {
            assert_eq!(item.get_top(), room.ceiling, "{}", product.id);
        } else if item.kind.is_wall_mounted() {
            assert!(item.host.is_some_and(|host| home.walls.contains(&host)), "{}", product.id);
        } else if matches!(item.kind, Kind::Fireplace | Kind::ShoeRack | Kind::Piano | Kind::CoatStand) {
            assert!(item.bottom == 0 && room.find_run_behind(&item).is_some(), "{}", product.id);
        }
        let conflicts = find_conflicts(&Layout::new(&home, &plan));
        assert!(conflicts.iter().all(|conflict| conflict.kind != ConflictKind::Unsupported), "{}", product.id);
        fixture.call_as_user("remove_furniture", json!({"items": [id]}));
    }
}

#[test]
fn a_built_in_covering_is_made_to_its_window_and_priced_by_width() {
    let fixture = TestFixture::new();
    let (_, curtains) = place_item(&fixture, json!({"product": "mist-curtains-140", "colorway": "Sage"}), "living");
    assert_covers_window(&fixture, &curtains, "window-1");
    let product = curtains.product.unwrap();
    assert_eq!((&*product.id, product.variant.as_deref()), ("mist-curtains-300", Some("sage")));

    let (id, blind) = place_item(&fixture, json!({"kind": "blind"}), "bedroom");
    assert_covers_window(&fixture, &blind, "window-2");
    fixture.call_as_user("move_furniture", json!({"item": id, "x_cm": 240, "y_cm": 395}));
    assert_covers_window(&fixture, &fixture.get_item(&id), "window-1");
}

#[test]
fn a_covering_of_a_stated_size_keeps_it() {
    let input = json!({"kind": "curtain", "width_cm": 260, "height_cm": 200});
    let (_, curtains) = place_item(&TestFixture::new(), input, "bedroom");
    assert_eq!((curtains.size.width, curtains.size.height, curtains.at.0), (2600, 2000, 7000));
}

#[test]
fn a_drag_keeps_a_ceiling_light_on_the_ceiling_and_centers_a_blind_on_a_window() {
    let fixture = TestFixture::new();
    let (light_id, light) = place_item(&fixture, json!({"kind": "ceiling_light"}), "living");
    let (blind_id, blind) = place_item(&fixture, json!({"kind": "blind"}), "living");
    fixture.call_ok("update_room", json!({"room": "bedroom", "ceiling_cm": 230}));
    let layout = Layout::new(&fixture.get_home(), &fixture.get_plan());
    let drag = |id, item, x, y| snap_translation(&layout, id, item, DVec2::new(x, y), SnapSettings::default()).item;
    assert_eq!(drag(&light_id, &light, 7000.0, 2000.0).get_top(), 2300);
    let dragged = drag(&blind_id, &blind, 6800.0, 3800.0);
    assert_eq!((dragged.at.0, dragged.size), (7000, blind.size));
}

#[test]
fn a_design_is_chosen_by_name_or_by_number() {
    let fixture = TestFixture::new();
    let (id, bunk) = place_item(&fixture, json!({"kind": "bed", "design": "bunk"}), "bedroom");
    assert_eq!((bunk.get_design(), bunk.count_sleepers(), bunk.size.height), (Design::Bunk, 2, 1600));
    assert_eq!(bunk.get_stated_size(), [None; 3]);

    let result = fixture.call_ok("update_item", json!({"item": id, "design": "FOUR_poster"}));
    assert_eq!(
        (fixture.get_item(&id).get_design(), &result["item"]["design"]),
        (Design::FourPoster, &json!("Four-poster"))
    );
    fixture.call_ok("update_item", json!({"item": id, "style": 2}));
    assert_eq!(fixture.get_item(&id).get_design(), Design::Spindle);
    let error = fixture.assert_call_fails("invalid", "update_item", json!({"item": id, "design": "wing back"}));
    assert!(error.to_string().contains("Platform"), "{error}");
}

fn furnish_template(name: &str, input: Value) -> Home {
    let mut home = templates::find_template("one-bedroom").unwrap().to_home();
    home.settings.name = name.into();
    let fixture = TestFixture::with_home(home);
    fixture.call_ok("furnish_home", input);
    fixture.get_home()
}

fn find_item(home: &Home, kind: Kind) -> &Item {
    home.items.values().find(|item| item.kind == kind).unwrap()
}

#[test]
fn a_style_chooses_designs_and_cushions() {
    let [loft, townhouse] = ["loft", "townhouse"].map(|palette| furnish_template("Flat", json!({"palette": palette})));
    let list_designs =
        |home: &Home| -> BTreeSet<_> { home.items.values().map(|it| (it.kind, it.get_design())).collect() };
    assert!(list_designs(&loft).difference(&list_designs(&townhouse)).count() >= 6);
    assert_ne!(find_item(&loft, Kind::Sofa).shape.decor, find_item(&townhouse, Kind::Sofa).shape.decor);
}

#[test]
fn homes_without_a_style_differ() {
    let homes = ["Flat", "Ours", "Elm Road", "Top floor"].map(|name| furnish_template(name, json!({})));
    let sofas: HashSet<_> = homes.iter().map(|home| &find_item(home, Kind::Sofa).colorway).collect();
    let palettes: HashSet<_> = homes.iter().map(|home| &home.settings.palette).collect();
    assert!(sofas.len() >= 3 && palettes.len() >= 2, "{sofas:?} {palettes:?}");
}
