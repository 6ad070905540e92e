//! The design score tells a good layout from a degraded one, and fails a home that cannot be lived in.

use alcove_floorplan::templates;
use alcove_geometry::{
    Layout, Plan,
    checks::{
        find_conflicts,
        report::{DesignReport, build_report},
    },
};
use alcove_scene::{Home, Id, Item, Kind, RoomType, normalize_angle};
use glam::DVec2;
use serde_json::json;

use crate::support::TestFixture;

fn furnish_template(id: &str) -> TestFixture {
    let fixture = TestFixture::with_home(templates::find_template(id).unwrap().to_home());
    fixture.call_ok("furnish_home", json!({}));
    fixture
}

fn report_on(home: &Home, room: Option<&str>) -> DesignReport {
    let layout = Layout::new(home, &Plan::from_home(home));
    build_report(&layout, room, &find_conflicts(&layout))
}

/// The widest indoor item of `kind`.
fn find_main_item(home: &Home, kind: Kind) -> Id {
    let items = home.items.iter().filter(|(_, item)| item.kind == kind && !item.is_outdoor());
    items.max_by_key(|(_, item)| item.size.width).unwrap_or_else(|| panic!("there is no {kind:?}")).0.clone()
}

fn edit_main_item(home: &mut Home, kind: Kind, edit: impl Fn(&mut Item)) {
    edit(home.items.get_mut(&find_main_item(home, kind)).unwrap());
}

fn rotate_main_item(home: &mut Home, kind: Kind, degrees: f64) {
    edit_main_item(home, kind, |item| item.angle = normalize_angle(item.angle + degrees));
}

fn move_main_item_forward(home: &mut Home, kind: Kind, distance_mm: f64) {
    edit_main_item(home, kind, |item| item.at = item.to_plan(DVec2::Y * distance_mm).into());
}

fn remove_kinds(home: &mut Home, kinds: &[Kind]) {
    home.items.retain(|_, item| !kinds.contains(&item.kind));
}

/// Moves the main item of `kind` to `distance_mm` inside the entrance.
fn move_to_entrance(home: &mut Home, kind: Kind, distance_mm: f64) {
    let plan = Plan::from_home(home);
    let door = plan.openings.iter().find(|opening| opening.entrance).unwrap();
    let inward = door.get_normal() * if door.rooms[1].is_some() { 1.0 } else { -1.0 };
    edit_main_item(home, kind, |item| {
        (item.at, item.level) = ((door.get_center() + inward * distance_mm).into(), door.level.clone());
        item.angle = normalize_angle(DVec2::Y.angle_to(inward).to_degrees());
    });
}

type Degradation = (&'static str, fn(&mut Home));

const DEGRADATIONS: [Degradation; 16] = [
    ("no bed", |home| remove_kinds(home, &[Kind::Bed])),
    ("no sofa", |home| remove_kinds(home, &[Kind::Sofa])),
    ("no chairs", |home| remove_kinds(home, &[Kind::Chair])),
    ("no ceiling lights", |home| remove_kinds(home, &[Kind::CeilingLight, Kind::Pendant])),
    ("no lamps", |home| remove_kinds(home, &[Kind::FloorLamp, Kind::TableLamp])),
    ("bare windows", |home| remove_kinds(home, &[Kind::Curtain, Kind::Blind])),
    ("no storage", |home| {
        remove_kinds(home, &[Kind::Wardrobe, Kind::BuiltInWardrobe, Kind::Chest, Kind::CoatRack, Kind::CoatStand])
    }),
    ("the sofa reversed", |home| rotate_main_item(home, Kind::Sofa, 180.0)),
    ("the sofa askew", |home| rotate_main_item(home, Kind::Sofa, 20.0)),
    ("the bed reversed", |home| rotate_main_item(home, Kind::Bed, 180.0)),
    ("the bed off its wall", |home| move_main_item_forward(home, Kind::Bed, 500.0)),
    ("a single bed for the couple", |home| {
        let ids =
            Vec::from_iter(home.items.iter().filter(|(_, item)| item.kind == Kind::Bed).map(|(id, _)| id.clone()));
        ids.iter().for_each(|id| home.items.get_mut(id).unwrap().size.width = 900);
    }),
    ("the table at the entrance", |home| move_to_entrance(home, Kind::DiningTable, 1200.0)),
    ("the sofa across the entrance", |home| move_to_entrance(home, Kind::Sofa, 650.0)),
    ("the sofa on the coffee table", |home| move_main_item_forward(home, Kind::Sofa, 700.0)),
    ("one picture twice", |home| {
        let picture = home.items.get(&find_main_item(home, Kind::Picture)).unwrap().clone();
        home.add_item(Item { bottom: picture.bottom - picture.size.height - 50, ..picture });
    }),
];

#[test]
fn each_furnished_template_scores_above_every_degraded_copy() {
    for template in templates::list_templates() {
        let home = furnish_template(template.id).get_home();
        let report = report_on(&home, None);
        assert!(report.exact_score >= 80.0 && report.unmet.is_empty(), "{}: {report:?}", template.id);
        for (name, degrade) in DEGRADATIONS {
            let mut degraded = home.clone();
            degrade(&mut degraded);
            let score = report_on(&degraded, None).exact_score;
            assert!(score < report.exact_score, "{} with {name}: {score} against {}", template.id, report.exact_score);
        }
    }
}

#[test]
fn a_room_without_its_essential_item_fails_and_the_advice_says_why() {
    let home = furnish_template("two-bedroom").get_home();
    let cases: [(&[Kind], RoomType, &str); 3] = [
        (&[Kind::Bed], RoomType::Bedroom, "has no bed"),
        (&[Kind::Sofa, Kind::Armchair], RoomType::LivingDining, "nowhere to sit"),
        (&[Kind::Toilet, Kind::Bathtub, Kind::Shower], RoomType::Bathroom, "no toilet"),
    ];
    for (kinds, purpose, expected_advice) in cases {
        let mut degraded = home.clone();
        remove_kinds(&mut degraded, kinds);
        let room = home.rooms.iter().find(|(_, room)| room.purpose == purpose).unwrap().0;
        let report = report_on(&degraded, Some(room));
        assert!(report.scores.overall < Some(50) && report.suggestions[0].text.contains(expected_advice), "{report:?}");
    }
    for kind in [Kind::Bed, Kind::Toilet] {
        let mut degraded = home.clone();
        remove_kinds(&mut degraded, &[kind]);
        let report = report_on(&degraded, None);
        assert!(report.scores.overall < Some(50) && report.unmet.len() == 1, "{report:?}");
    }
}

#[test]
fn a_room_that_a_wheelchair_cannot_enter_fails() {
    let mut home = crate::support::build_apartment();
    home.openings.get_mut("door-2").unwrap().width = 700;
    let fixture = TestFixture::with_home(home);
    fixture.call_ok("furnish_home", json!({}));
    let report_on_bedroom = || fixture.call_ok("get_design_report", json!({"room": "bedroom"}));
    assert!(report_on_bedroom()["scores"]["overall"].as_u64() > Some(70));
    fixture.call_ok("set_household", json!({"wheelchair": true}));
    let report = report_on_bedroom();
    assert!(report["scores"]["overall"].as_u64() < Some(50));
    let expected = "A wheelchair cannot use the bedroom. Widen the way at the bedroom door from 64.4 cm to 75 cm.";
    assert_eq!(report["changes"][0]["change"], expected);
    assert!(fixture.call_ok("get_design_report", json!({}))["scores"]["overall"].as_u64() < Some(50));
}

#[test]
fn a_room_behind_a_blocked_door_fails() {
    let fixture = TestFixture::new();
    fixture.call_ok("arrange_room", json!({"room": "bedroom"}));
    let mut home = fixture.get_home();
    home.add_item(Item {
        at: alcove_scene::Point(4690, 3240),
        angle: 90.0,
        ..Item::new(Kind::Wardrobe, "ground".into())
    });
    let report = report_on(&home, Some("bedroom"));
    assert!(report.scores.overall < Some(50) && report.suggestions[0].text.contains("wardrobe"), "{report:?}");
}

#[test]
fn an_offered_layout_has_the_score_that_the_report_gives_it() {
    let fixture = TestFixture::new();
    for room in ["living", "bedroom"] {
        let preview = fixture.call_ok("preview_layouts", json!({"room": room}));
        for layout in preview["layouts"].as_array().unwrap() {
            fixture.call_ok("arrange_room", json!({"room": room, "layout": layout["layout"]}));
            assert_eq!(
                fixture.call_ok("get_design_report", json!({"room": room}))["scores"]["overall"],
                layout["score"]
            );
            fixture.call_ok("undo", json!({}));
        }
    }
}
