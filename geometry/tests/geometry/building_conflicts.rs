//! Conflicts that edits to the building cause: unreachable rooms, low ceilings, missing walls and fixtures that collide.

use alcove_geometry::{
    Plan,
    checks::{self, ConflictKind, Severity, fixes},
    routes,
    walls::{self, WallChange, WallSpec},
};
use alcove_scene::{Home, Id, Item, Kind, OpeningKind, RoomType, Slope, WallKind};
use glam::{DVec2, dvec2};

use crate::furnishing::{add_ground_opening, build_item, build_layout, build_sized_item, list_conflict_details};

fn make_rectangle(x: f64, y: f64, width: f64, depth: f64) -> [DVec2; 4] {
    [dvec2(x, y), dvec2(x + width, y), dvec2(x + width, y + depth), dvec2(x, y + depth)]
}

/// `living` is 5 by 4 m with the entrance in its west wall. `bedroom` is east of it, behind an opening of `kind`.
fn build_two_rooms(kind: OpeningKind) -> (Home, Id) {
    let mut home = Home::new("Flat");
    for (name, purpose, x) in [("Living", RoomType::Living, 0.0), ("Bedroom", RoomType::Bedroom, 5120.0)] {
        walls::add_room(&mut home, "ground", name, purpose, &make_rectangle(x, 0.0, 5000.0, 4000.0)).unwrap();
    }
    let entrance = add_ground_opening(&mut home, OpeningKind::Door, 0.0, 3000.0, 900);
    home.openings.get_mut(&entrance).unwrap().entrance = true;
    let inner_door = add_ground_opening(&mut home, kind, 5120.0, 3000.0, 900);
    (home, inner_door)
}

fn get_wall_ids(home: &Home, room: &str, side: &str) -> Vec<Id> {
    Plan::from_home(home).get_room(room).unwrap().runs.iter().find(|run| run.name == side).unwrap().walls.clone()
}

fn split_living_room(home: &mut Home, side: &str, distance: f64) {
    let room = Plan::from_home(home).get_room("living").unwrap().clone();
    let run = room.runs.iter().find(|run| run.name == side).unwrap();
    walls::split_room(home, &room, run, distance, WallSpec::from_kind(WallKind::Solid)).unwrap();
}

#[test]
fn unreachable_rooms_are_reported_until_a_door_is_added() {
    let (mut home, _) = build_two_rooms(OpeningKind::Door);
    split_living_room(&mut home, "west", 3000.0);
    let expected = "The bedroom and the room cannot be reached from the front door: no door or stairs lead there.";
    assert_eq!(list_conflict_details(&home, Severity::Warning), [expected]);
    for room in ["bedroom", "room"] {
        assert_eq!(checks::find_room_conflicts(&build_layout(&home), room)[0].detail, expected);
        assert!(routes::find_routes(&build_layout(&home)).iter().all(|route| route.room != room));
    }
    add_ground_opening(&mut home, OpeningKind::Door, 3000.0, 1000.0, 800);
    assert_eq!(list_conflict_details(&home, Severity::Warning), [""; 0]);
}

#[test]
fn blocked_doorway_conflict_reports_the_blocking_item() {
    for (kind, x) in [(Kind::Wardrobe, 4700), (Kind::Wardrobe, 5420), (Kind::Other, 4700), (Kind::Other, 5420)] {
        for opening in [OpeningKind::Opening, OpeningKind::SlidingDoor] {
            let (mut home, _) = build_two_rooms(opening);
            let angle = if x < 5000 { 90.0 } else { 270.0 };
            home.add_item(Item { name: "Dresser".into(), angle, ..build_sized_item(kind, x, 3000, [1500, 600, 2000]) });
            let warnings = list_conflict_details(&home, Severity::Warning);
            assert!(!warnings.is_empty(), "{kind:?} at {x} before {opening:?}");
            assert!(warnings.iter().all(|detail| detail.contains("he dresser")), "{warnings:?}");
        }
    }
}

#[test]
fn unsupported_picture_is_reported_and_can_be_remounted() {
    let (mut home, _) = build_two_rooms(OpeningKind::Door);
    home.add_item(build_item(Kind::Picture, 4985, 1000, 90.0));
    assert_eq!(list_conflict_details(&home, Severity::Warning), [""; 0]);
    let walls = get_wall_ids(&home, "living", "east");
    let [mut removed, mut lowered, mut opened] = [home.clone(), home.clone(), home];
    walls::remove_walls(&mut removed, &walls).unwrap();
    let change = WallChange { height: Some(Some(1000)), ..WallChange::default() };
    walls::change_walls(&mut lowered, &walls, &change).unwrap();
    add_ground_opening(&mut opened, OpeningKind::Opening, 5060.0, 1000.0, 900);

    for mut home in [removed, lowered, opened] {
        let find_unsupported = |home: &Home| {
            checks::find_conflicts(&build_layout(home)).into_iter().find(|it| it.kind == ConflictKind::Unsupported)
        };
        let conflict = find_unsupported(&home).unwrap();
        assert_eq!(conflict.detail, "The picture is in mid-air, with no wall to hang on.");
        let fix = fixes::find_fix(&build_layout(&home), &conflict).unwrap();
        fix.changes.into_iter().for_each(|(id, item)| home.items.insert(id, item));
        assert_eq!(find_unsupported(&home), None);
    }
}

#[test]
fn doors_windows_and_fixtures_above_the_ceiling_are_reported() {
    let (mut home, _) = build_two_rooms(OpeningKind::Door);
    add_ground_opening(&mut home, OpeningKind::Window, 7000.0, 0.0, 1200);
    home.add_item(build_item(Kind::Shower, 9670, 450, 0.0));
    home.rooms.get_mut("bedroom").unwrap().ceiling = Some(1800);
    assert_eq!(
        list_conflict_details(&home, Severity::Warning),
        [
            "The bedroom door reaches 205 cm, and the ceiling above it is at 180 cm.",
            "The shower reaches 200 cm, and the ceiling above it is at 180 cm.",
            "The bedroom window reaches 215 cm, and the ceiling above it is at 180 cm.",
        ]
    );
    assert_eq!(list_conflict_details(&home, Severity::Error).len(), 1);
}

#[test]
fn fixtures_collide_unless_one_is_built_into_the_other() {
    let cases = [
        (build_sized_item(Kind::Kitchen, 1500, 300, [1200, 600, 900]), Some("overlaps the other kitchen units")),
        (build_sized_item(Kind::Kitchen, 3100, 300, [2400, 600, 900]), Some("overlaps the other kitchen units")),
        (build_item(Kind::Toilet, 1500, 310, 0.0), Some("overlaps the toilet")),
        (build_item(Kind::Bathtub, 3700, 100, 0.0), Some("into the north wall")),
        (build_item(Kind::Sink, 1500, 300, 0.0), None),
        (build_item(Kind::Cooker, 1500, 300, 0.0), None),
        (Item { angle: 270.0, ..build_sized_item(Kind::Kitchen, 300, 900, [1800, 600, 900]) }, None),
    ];
    for (fixture, expected) in cases {
        let (mut home, _) = build_two_rooms(OpeningKind::Door);
        home.add_item(build_item(Kind::Kitchen, 1200, 300, 0.0));
        let id = home.add_item(fixture);
        let layout = build_layout(&home);
        let conflicts = checks::find_hard_conflicts(&layout, layout.get_item(&id).unwrap());
        let details: Vec<_> = conflicts.iter().map(|it| it.detail.replace("overlap ", "overlaps ")).collect();
        assert_eq!(details.len(), usize::from(expected.is_some()), "{id}: {details:?}");
        assert!(expected.is_none_or(|expected| details[0].contains(expected)), "{details:?}");
    }
}

#[test]
fn split_and_merge_preserve_the_ceiling_without_stale_slopes() {
    for (side, distance) in [("north", 600.0), ("north", 3000.0), ("west", 1500.0), ("west", 3500.0)] {
        let (mut home, _) = build_two_rooms(OpeningKind::Door);
        let wall = get_wall_ids(&home, "living", "north").remove(0);
        home.rooms.get_mut("living").unwrap().slopes = vec![Slope { wall, knee: 1000, run: 1500 }];
        home.openings.retain(|_, _| false);
        let assert_ceiling_is_unchanged = |home: &Home| {
            let plan = Plan::from_home(home);
            for point in [dvec2(500.0, 300.0), dvec2(4500.0, 300.0), dvec2(500.0, 1200.0), dvec2(4500.0, 3800.0)] {
                let height = plan.find_room_at("ground", point).unwrap().get_ceiling_height(point);
                assert!(
                    (height - (1000.0 + point.y).min(2500.0)).abs() < 2.0,
                    "{side} {distance}: {height} at {point}"
                );
            }
            for room in &plan.rooms {
                let mut slopes = home.rooms.get(&room.id).unwrap().slopes.iter();
                assert!(slopes.all(|slope| room.runs.iter().any(|run| run.walls.contains(&slope.wall))));
            }
        };
        split_living_room(&mut home, side, distance);
        assert_ceiling_is_unchanged(&home);
        walls::merge_rooms(&mut home, &"living".into(), &"room".into()).unwrap();
        assert_ceiling_is_unchanged(&home);
    }
}
