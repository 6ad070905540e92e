//! Overlap, leaving the room, a stopped door and a low ceiling.

use alcove_geometry::{
    Plan,
    checks::{self, ConflictMark, Severity::Error},
    layout::measure::{self, MeasureTarget},
    primitives::{
        convex::{self, ConvexPolygon},
        polygon::compute_signed_area,
    },
    walls::add_room,
};
use alcove_scene::{Home, Item, Kind, OpeningKind, RoomType, ShapeForm, Slope};
use glam::dvec2;

use crate::{
    furnishing::{add_ground_opening, build_item, build_layout, build_sized_item, list_conflict_details},
    structure::build_single_room_home,
};

#[test]
fn door_contact_angle_is_exact() {
    let mut home = build_single_room_home(4000.0, 3000.0);
    add_ground_opening(&mut home, OpeningKind::Door, 1400.0, 50.0, 800);
    let leaf = Plan::from_home(&home).openings[0].leaves[0];
    assert_eq!((leaf.hinge, leaf.closed), (dvec2(1000.0, 0.0), dvec2(1800.0, 0.0)));

    let id = home.add_item(build_sized_item(Kind::Other, 1700, 700, [400, 400, 400]));
    let ConflictMark::Swing { degrees, .. } = checks::find_conflicts(&build_layout(&home))[0].marks[0] else {
        panic!("no swing is drawn")
    };
    assert!((degrees - 38.7).abs() < 0.05, "{degrees}");
    assert_eq!(list_conflict_details(&home, Error), ["The living room door only opens 39° before it hits the piece."]);

    home.items.insert(id, build_sized_item(Kind::Other, 1800, 800, [400, 400, 400]));
    home.add_item(build_item(Kind::Rug, 1500, 900, 0.0));
    assert!(list_conflict_details(&home, Error).is_empty());
}

#[test]
fn overlap_uses_heights_and_outlines() {
    let mut home = build_single_room_home(8000.0, 6000.0);
    home.add_item(build_item(Kind::DiningTable, 2000, 2000, 0.0));
    home.add_item(Item { bottom: 750, ..build_item(Kind::TableLamp, 2000, 2000, 0.0) });
    let chair = home.add_item(build_item(Kind::Chair, 2000, 1450, 0.0));
    let mut sofa = build_sized_item(Kind::Sofa, 6000, 2000, [2600, 1600, 800]);
    sofa.shape.form = ShapeForm::ChaiseLeft;
    home.add_item(sofa);
    home.add_item(build_sized_item(Kind::CoffeeTable, 6500, 2600, [900, 500, 400]));
    assert!(list_conflict_details(&home, Error).is_empty());

    home.items.get_mut(&chair).unwrap().angle = 180.0;
    assert_eq!(
        list_conflict_details(&home, Error),
        ["The chair overlaps the dining table by 13 cm."],
        "its back is in the table"
    );
}

#[test]
fn containment_allows_contact_tolerance_and_includes_skirting() {
    let mut home = build_single_room_home(4000.0, 3000.0);
    let id = home.add_item(build_item(Kind::Sofa, 2000, 468, 0.0));
    assert!(list_conflict_details(&home, Error).is_empty());
    home.items.get_mut(&id).unwrap().at.1 = 467;
    assert_eq!(list_conflict_details(&home, Error), ["The sofa goes 0.3 cm into the north wall."]);
    home.items.get_mut(&id).unwrap().at.1 = 470;
    home.rooms.get_mut("living").unwrap().skirting = 18;
    assert_eq!(list_conflict_details(&home, Error), ["The sofa goes 1.8 cm into the skirting of the north wall."]);
}

#[test]
fn item_cannot_span_a_concave_corner() {
    let mut home = Home::new("Test");
    let ring = [(0, 0), (5000, 0), (5000, 2000), (2000, 2000), (2000, 5000), (0, 5000)];
    add_room(&mut home, "ground", "Living", RoomType::Living, &ring.map(|(x, y)| dvec2(x.into(), y.into()))).unwrap();
    home.add_item(Item { angle: 135.0, ..build_sized_item(Kind::Bench, 1900, 1900, [1800, 400, 450]) });
    assert_eq!(list_conflict_details(&home, Error).len(), 1, "all four corners are in the room, and its edge is not");
}

#[test]
fn a_sloped_ceiling_limits_height() {
    let mut home = build_single_room_home(4000.0, 4000.0);
    let wall = Plan::from_home(&home).rooms[0].runs[0].walls[0].clone();
    home.rooms.get_mut("living").unwrap().slopes.push(Slope { wall, knee: 1000, run: 1500 });
    let id = home.add_item(build_item(Kind::Wardrobe, 2000, 800, 0.0));
    assert_eq!(
        list_conflict_details(&home, Error),
        ["The wardrobe reaches 210 cm, and the ceiling above it is at 150 cm."]
    );
    home.items.get_mut(&id).unwrap().at.1 = 1400;
    assert!(list_conflict_details(&home, Error).is_empty());
}

#[test]
fn convex_parts_cover_a_ring_exactly() {
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..200 {
        let count = random.u32(4..14);
        let corner = |i: u32| glam::DVec2::from_angle(f64::from(i) / f64::from(count) * std::f64::consts::TAU);
        let ring: Vec<_> = (0..count).map(|i| corner(i) * (200.0 + random.f64() * 800.0)).collect();
        let parts: Vec<ConvexPolygon> = convex::decompose_polygon(&ring);
        let area: f64 = parts.iter().map(|part| compute_signed_area(&part.points)).sum();
        assert!((area - compute_signed_area(&ring)).abs() < 1e-3);
        assert!(parts.iter().all(|part| convex::decompose_polygon(&part.points).len() == 1));
    }
}

#[test]
fn distances_are_measured_between_outlines() {
    let mut home = build_single_room_home(6000.0, 4000.0);
    let square = home.add_item(build_sized_item(Kind::Other, 1000, 1000, [1000, 1000, 500]));
    let diamond = home.add_item(Item { angle: 45.0, ..build_sized_item(Kind::Other, 3000, 1000, [1000, 1000, 500]) });
    let layout = build_layout(&home);
    let gap =
        measure::measure_distance(&layout, &MeasureTarget::Id(square.clone()), &MeasureTarget::Id(diamond.clone()))
            .unwrap();
    assert!((gap.distance - 792.9).abs() < 0.1);
    let sides = measure::measure_side_gaps(&layout, layout.get_item(&square).unwrap());
    assert_eq!(sides.iter().map(|side| side.gap.distance.round()).collect::<Vec<_>>(), [500.0, 793.0, 2500.0, 500.0]);
    assert_eq!(sides[1].target_id, diamond);

    let upstairs = home.add_item(Item { level: "upper".into(), ..build_item(Kind::Bed, 1000, 1000, 0.0) });
    assert_eq!(
        measure::measure_distance(
            &crate::furnishing::build_layout(&home),
            &MeasureTarget::Id(square),
            &MeasureTarget::Id(upstairs)
        ),
        None
    );
}

#[test]
fn item_centered_in_a_wall_is_reported_in_its_room() {
    let mut home = build_single_room_home(4000.0, 3000.0);
    home.add_item(build_item(Kind::Wardrobe, 2000, -100, 0.0));
    assert_eq!(
        checks::find_room_conflicts(&build_layout(&home), "living")[0].detail,
        "The wardrobe goes 40 cm into the north wall."
    );
}
