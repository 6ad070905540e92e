//! What a furnished room looks like: its scale, focus, storage and decor, and how the layouts on offer differ.

use alcove_floorplan::templates;
use alcove_geometry::{Layout, Plan, arrange::do_layouts_differ, walls};
use alcove_scene::{Home, Item, Kind, OpeningKind, Point, RoomType, Size};
use glam::DVec2;
use serde_json::json;

use crate::support::{TestFixture, build_apartment, build_rectangle};

fn build_item(kind: Kind, x: i32, y: i32, angle: f64) -> Item {
    Item { at: Point(x, y), angle, ..Item::new(kind, "ground".into()) }
}

/// One room with its entrance near the south end of its west wall, and a window in its north wall.
fn build_room(purpose: RoomType, width: f64, depth: f64) -> Home {
    let mut home = Home::new("Room");
    walls::add_room(&mut home, "ground", purpose.get_label(), purpose, &build_rectangle(0.0, 0.0, width, depth))
        .unwrap();
    let door =
        walls::add_opening(&mut home, "ground", OpeningKind::Door, DVec2::new(10.0, depth - 700.0), 950).unwrap();
    home.openings.get_mut(&door).unwrap().entrance = true;
    walls::add_opening(&mut home, "ground", OpeningKind::Window, DVec2::new(width / 2.0, 0.0), 1800).unwrap();
    home
}

fn list_by_kind(home: &Home, kind: Kind) -> Vec<&Item> {
    home.items.values().filter(|item| item.kind == kind).collect()
}

fn list_room_items<'a>(home: &'a Home, room: &str) -> Vec<&'a Item> {
    let plan = Plan::from_home(home);
    home.items.values().filter(|item| plan.find_item_room(item).is_some_and(|shape| shape.id == room)).collect()
}

#[test]
fn templates_get_lights_outdoor_furniture_and_no_repeated_decor() {
    for template in templates::list_templates() {
        let fixture = TestFixture::with_home(template.to_home());
        fixture.call_ok("furnish_home", json!({}));
        let home = fixture.get_home();
        for (id, room) in home.rooms.iter() {
            let items = list_room_items(&home, id);
            let decor = items.iter().filter(|item| matches!(item.kind, Kind::Picture | Kind::Plant | Kind::Rug));
            let mut designs = Vec::from_iter(decor.map(|item| (item.kind, item.get_design())));
            designs.sort_unstable();
            assert!(designs.windows(2).all(|pair| pair[0] != pair[1]), "{} {id}: {designs:?}", template.id);
            let is_balcony = room.purpose == RoomType::Balcony;
            for item in items.iter().filter(|item| item.kind != Kind::Plant && !item.kind.is_fixture()) {
                assert_eq!(item.is_outdoor(), is_balcony, "{} {id}: {}", template.id, item.name);
            }
            let is_lit = items.iter().any(|item| item.kind.is_ceiling_mounted());
            assert!(is_lit || is_balcony || room.purpose.is_ancillary() || room.purpose == RoomType::Stairs, "{id}");
        }
    }
}

#[test]
fn a_large_kitchen_becomes_an_open_plan_with_a_long_sofa_and_a_second_group() {
    let mut home = build_room(RoomType::Kitchen, 9000.0, 6200.0);
    home.add_item(build_item(Kind::Kitchen, 3500, 5900, 180.0));
    let fixture = TestFixture::with_home(home);
    fixture.call_ok("furnish_home", json!({"adults": 2}));
    let home = fixture.get_home();
    let room = home.rooms.values().next().unwrap();
    assert!(
        room.name != "Kitchen" && room.floor.material != RoomType::Kitchen.get_default_floor().material,
        "{room:?}"
    );
    assert!(list_by_kind(&home, Kind::Sofa)[0].size.width >= 2500);
    assert!(list_by_kind(&home, Kind::Armchair).len() >= 2);
    let table = list_by_kind(&home, Kind::DiningTable)[0];
    assert!(table.at.to_vec2().distance(DVec2::new(0.0, 5500.0)) > 2500.0, "{table:?}");
}

#[test]
fn the_sofa_faces_the_named_focus_and_by_default_a_fireplace() {
    let mut home = build_room(RoomType::Living, 6000.0, 5000.0);
    home.add_item(build_item(Kind::Fireplace, 5820, 2200, 90.0));
    for (focus, expected_front) in
        [(json!(null), DVec2::X), (json!("fireplace"), DVec2::X), (json!("The view"), DVec2::NEG_Y)]
    {
        let fixture = TestFixture::with_home(home.clone());
        fixture.call_ok("arrange_room", json!({"room": "living-room", "uses": ["conversation"], "focus": focus}));
        let arranged = fixture.get_home();
        assert!(list_by_kind(&arranged, Kind::Sofa)[0].get_front_direction().dot(expected_front) > 0.99, "{focus}");
        assert_eq!(list_by_kind(&arranged, Kind::Fireplace), list_by_kind(&home, Kind::Fireplace));
    }
    let error = TestFixture::new().assert_call_fails(
        "invalid",
        "arrange_room",
        json!({"room": "living", "focus": "fireplace"}),
    );
    assert!(error["detail"].as_str().unwrap().contains("no fireplace"), "{error}");
}

#[test]
fn fitted_storage_takes_the_place_of_a_wardrobe() {
    let mut home = build_room(RoomType::Bedroom, 4400.0, 4200.0);
    home.add_item(build_item(Kind::BuiltInWardrobe, 3500, 3900, 180.0));
    let fixture = TestFixture::with_home(home);
    fixture.call_ok("furnish_home", json!({"adults": 2}));
    let home = fixture.get_home();
    assert_eq!((list_by_kind(&home, Kind::Wardrobe).len(), list_by_kind(&home, Kind::Bed).len()), (0, 1));
}

#[test]
fn an_owned_piano_gets_a_wall() {
    for kind in [Kind::Piano, Kind::Other] {
        let mut home = build_apartment();
        home.add_item(Item { owned: true, size: Size::new(1500, 620, 1250), ..build_item(kind, 2500, 2000, 0.0) });
        let fixture = TestFixture::with_home(home);
        fixture.call_ok("furnish_home", json!({}));
        let (home, plan) = (fixture.get_home(), fixture.get_plan());
        assert!(plan.get_room("living").unwrap().find_run_behind(list_by_kind(&home, kind)[0]).is_some(), "{kind:?}");
        assert_eq!(list_by_kind(&home, Kind::Sofa).len(), 1);
    }
}

#[test]
fn a_narrow_corridor_gets_a_coat_rack_and_nothing_on_its_floor() {
    let fixture = TestFixture::with_home(build_room(RoomType::Hall, 7000.0, 1300.0));
    fixture.call_ok("furnish_home", json!({"adults": 1}));
    let layout = Layout::new(&fixture.get_home(), &fixture.get_plan());
    let standing = Vec::from_iter(layout.iter_items().filter(|placed| placed.is_obstacle()));
    assert!(standing.len() <= 1, "{standing:?}");
    assert!(layout.iter_items().any(|placed| matches!(placed.item.kind, Kind::CoatRack | Kind::Wardrobe)));
}

#[test]
fn an_unanchored_sofa_stays_out_from_between_two_kitchen_runs() {
    let mut home = build_room(RoomType::LivingDining, 8000.0, 4000.0);
    for (y, angle) in [(300, 0.0), (3700, 180.0)] {
        home.add_item(Item { size: Size::new(2600, 600, 900), ..build_item(Kind::Kitchen, 6700, y, angle) });
    }
    for (x, y, angle) in [(1500, 160, 0.0), (3200, 3840, 180.0)] {
        home.add_item(Item { size: Size::new(2800, 320, 900), ..build_item(Kind::Shelf, x, y, angle) });
    }
    let fixture = TestFixture::with_home(home);
    fixture.call_ok("place_furniture", json!({"product": "dune-sofa-3", "room": "living-room"}));
    let layout = Layout::new(&fixture.get_home(), &fixture.get_plan());
    assert!(layout.get_item("sofa-1").unwrap().bounds.max.x < 5450.0);
}

#[test]
fn offered_layouts_differ_from_each_other_and_from_the_present_one() {
    let fixture = TestFixture::with_home(templates::find_template("two-bedroom").unwrap().to_home());
    fixture.call_ok("furnish_home", json!({}));
    let present = fixture.get_home();
    let mut compared_count = 0;
    for (room, _) in
        present.rooms.iter().filter(|(_, it)| matches!(it.purpose, RoomType::Bedroom | RoomType::LivingDining))
    {
        let preview = fixture.call_ok("preview_layouts", json!({"room": room}));
        let mut homes = vec![present.clone()];
        let has_alternative = !preview["no_more_layouts"].as_str().unwrap_or_default().starts_with("No other layout");
        for layout in preview["layouts"].as_array().unwrap().iter().filter(|_| has_alternative) {
            fixture.call_ok("arrange_room", json!({"room": room, "layout": layout["layout"]}));
            let home = fixture.get_home();
            for other in &homes {
                assert!(do_layouts_differ(&list_room_items(&home, room), &list_room_items(other, room)), "{room}");
                compared_count += 1;
            }
            homes.push(home);
            fixture.call_ok("undo", json!({}));
        }
    }
    assert!(compared_count >= 3);
}

#[test]
fn layouts_of_one_room_are_saved_compared_and_loaded_without_touching_the_others() {
    let fixture = TestFixture::new();
    for (layout, name) in [(1, "First"), (2, "Second")] {
        fixture.call_ok("arrange_room", json!({"room": "bedroom", "layout": layout, "save_as": name}));
    }
    assert_eq!(fixture.get_home().items.len(), 0);
    fixture.call_ok("arrange_room", json!({"room": "living"}));
    let furnished = fixture.get_home();
    let comparison = fixture.call_ok("compare_variants", json!({"a": "First", "b": "Second"}));
    for (side, name) in [("a", "First"), ("b", "Second")] {
        fixture.call_as_user("load_variant", json!({"variant": name}));
        let home = fixture.get_home();
        assert_eq!(list_room_items(&home, "living"), list_room_items(&furnished, "living"));
        assert_eq!(json!(list_room_items(&home, "bedroom").len()), comparison[side]["pieces"]);
        assert_eq!(
            fixture.call_ok("get_design_report", json!({"room": "bedroom"}))["scores"]["overall"],
            comparison[side]["score"]
        );
    }
    let saved = fixture.call_ok("save_variant", json!({"name": "Lounge", "room": "living"}));
    assert_eq!(saved["variant"]["pieces"], list_room_items(&furnished, "living").len());
}
