use alcove_geometry::{
    Plan,
    delivery::{
        BuildingAccess, CarryOrientation, DeliveryError, DeliveryItem, DeliveryResult, DeliveryVerdict, PackingMode,
        RouteGraph, check_delivery,
    },
    primitives::polygon::{find_closest_on_segment, iter_edges},
    walls::add_room,
};
use alcove_scene::{Home, Item, Kind, Level, Lift, OpeningKind, Point, RoomType, Size, Stairwell};
use glam::{DVec2, dvec2};

use crate::furnishing::{add_ground_opening, build_sized_item};

pub fn add_test_room(home: &mut Home, level: &str, name: &str, corners: &[(f64, f64)]) {
    let corners: Vec<_> = corners.iter().map(|corner| DVec2::from(*corner)).collect();
    add_room(home, level, name, RoomType::Unknown, &corners).unwrap();
}

pub fn add_entrance(home: &mut Home, kind: OpeningKind, x: f64, y: f64, width: i32) {
    let door = add_ground_opening(home, kind, x, y, width);
    home.openings.get_mut(&door).unwrap().entrance = true;
}

/// A corridor `a` wide that turns into one `b` wide, which leads to a large room.
pub fn create_corner_home(a: f64, b: f64) -> Home {
    let mut home = Home::new("Corner");
    let hall = [(0.0, 0.0), (6000.0, 0.0), (6000.0, 6000.0), (6000.0 - b, 6000.0), (6000.0 - b, a), (0.0, a)];
    add_test_room(&mut home, "ground", "Hall", &hall);
    add_test_room(
        &mut home,
        "ground",
        "Living",
        &[(3000.0, 6120.0), (9000.0, 6120.0), (9000.0, 12000.0), (3000.0, 12000.0)],
    );
    add_entrance(&mut home, OpeningKind::Opening, 0.0, a / 2.0, a as i32 - 20);
    add_ground_opening(&mut home, OpeningKind::Opening, 6000.0 - b / 2.0, 6060.0, b as i32 - 20);
    home
}

/// One large room, entered straight from outside.
pub fn create_one_room_home(door: i32) -> Home {
    let mut home = Home::new("One room");
    add_test_room(&mut home, "ground", "Living", &[(0.0, 0.0), (5000.0, 0.0), (5000.0, 5000.0), (0.0, 5000.0)]);
    add_entrance(&mut home, OpeningKind::Door, 0.0, 2500.0, door);
    home
}

pub fn check_delivery_to_living_room(home: &Home, item: &DeliveryItem) -> DeliveryResult {
    let plan = Plan::from_home(home);
    let delivery = check_delivery(home, &plan, "living", item).unwrap();
    let is_screened_in = RouteGraph::new(home, &plan).create_planner("living").unwrap().passes_delivery_screening(item);
    assert!(
        delivery.verdict == DeliveryVerdict::Tight || is_screened_in == (delivery.verdict == DeliveryVerdict::Fits),
        "{}",
        delivery.summary
    );
    delivery
}

pub fn create_box(width: i32, depth: i32, height: i32) -> DeliveryItem {
    DeliveryItem::from_size(Size::new(width, depth, height))
}

pub fn create_item(kind: Kind, size: [i32; 3]) -> DeliveryItem {
    DeliveryItem::from_item(&build_sized_item(kind, 0, 0, size))
}

/// The length of the longest rectangle of width `w` that turns between corridors of widths `a` and `b`.
fn compute_max_length(a: f64, b: f64, w: f64) -> f64 {
    let at = |angle: f64| a / angle.sin() + b / angle.cos() - w / (angle.sin() * angle.cos());
    (1..900).map(|tenth| at((f64::from(tenth) / 10.0).to_radians())).fold(f64::MAX, f64::min)
}

#[test]
fn max_length_at_a_corner_matches_the_analytic_formula() {
    let mut random = fastrand::Rng::with_seed(4);
    for _ in 0..15 {
        let (a, b) = (f64::from(random.i32(900..1400)), f64::from(random.i32(900..1400)));
        let width = random.i32(300..800);
        let limit = compute_max_length(a, b, width.into()) as i32;
        let mut home = create_corner_home(a, b);
        // Under a ceiling barely higher than the item, it cannot be tilted.
        home.levels.get_mut("ground").unwrap().height = 2100;
        let height = 2040;
        if (1980..2130).contains(&limit) {
            continue;
        }
        let flat = |length| check_delivery_to_living_room(&home, &create_box(length, width, height));

        let (short, long) = (flat(limit - 30), flat(limit + 20));
        assert_eq!(short.verdict, DeliveryVerdict::Tight, "{a} {b} {width} {limit}: {}", short.summary);
        assert_eq!(long.verdict, DeliveryVerdict::NoRoute, "{a} {b} {width} {limit}: {}", long.summary);
        assert_eq!(long.bottleneck.name, "the turn in the hall");
    }
}

#[test]
fn margin_at_a_corner_matches_the_analytic_formula() {
    let delivery = check_delivery_to_living_room(&create_corner_home(1200.0, 1200.0), &create_box(2050, 600, 2000));
    let margin = delivery.margin.unwrap();
    assert!(2050.0 + margin <= compute_max_length(1200.0, 1200.0, 600.0 + margin) + 10.0, "{margin}");
    assert!(margin >= 35.0, "the formula gives 48, not {margin}");
}

#[test]
fn path_is_collision_free_and_ends_in_the_target_room() {
    let home = create_corner_home(1100.0, 1100.0);
    let (plan, path) =
        (Plan::from_home(&home), check_delivery_to_living_room(&home, &create_box(1700, 600, 1700)).path);
    let inner_corner = dvec2(4900.0, 1100.0);
    for frame in &path {
        let size = [frame.length, frame.width, 1];
        let body = Item { angle: frame.angle, ..build_sized_item(Kind::Other, frame.at.0, frame.at.1, size) };
        let inside =
            |point| (dvec2(frame.length.into(), frame.width.into()) / 2.0 - body.to_local(point).abs()).min_element();
        assert!(inside(inner_corner) < 2.0);
        for wall in iter_edges(&plan.get_room("hall").unwrap().outer).take(2) {
            assert!(inside(find_closest_on_segment(wall, frame.at.to_vec2())) < 2.0);
        }
    }
    assert!(path.windows(2).all(|pair| pair[0].at.to_vec2().distance(pair[1].at.to_vec2()) < 360.0));
    assert!(path[0].at.0 < 0 && plan.get_room("living").unwrap().contains(path.last().unwrap().at.to_vec2()));
}

#[test]
fn the_margin_at_a_door_is_exact() {
    // The frame leaves 768 mm, and the open leaf 744 mm.
    let home = create_one_room_home(800);
    let deliveries =
        [650, 730, 750, 768, 798].map(|side| check_delivery_to_living_room(&home, &create_box(1500, 1000, side)));
    let actual = deliveries
        .each_ref()
        .map(|delivery| (delivery.verdict, delivery.margin.unwrap(), delivery.needs_doors_removed));
    let (fits, tight, no_route) = (DeliveryVerdict::Fits, DeliveryVerdict::Tight, DeliveryVerdict::NoRoute);
    let expected =
        [(fits, 94.0, false), (tight, 14.0, false), (tight, 18.0, true), (tight, 0.0, true), (no_route, -30.0, false)];
    assert_eq!(actual, expected);
    assert!(deliveries.iter().all(|delivery| delivery.bottleneck.id.as_deref() == Some("door-1")));
    assert_eq!(deliveries[0].orientation, Some(CarryOrientation::OnItsBack));
    assert!(deliveries[4].summary.contains("3 cm too large for the front door"), "{}", deliveries[4].summary);
}

#[test]
fn vertical_sofa_passes_a_narrow_corner_unless_the_ceiling_is_low() {
    let (mut home, sofa) = (create_corner_home(1100.0, 1100.0), create_box(2200, 900, 800));
    let delivery = check_delivery_to_living_room(&home, &sofa);
    assert_ne!(delivery.verdict, DeliveryVerdict::NoRoute, "{}", delivery.summary);
    assert!(delivery.path.iter().any(|frame| frame.tilt >= 70.0));
    home.levels.get_mut("ground").unwrap().height = 2250;
    assert_eq!(check_delivery_to_living_room(&home, &sofa).verdict, DeliveryVerdict::NoRoute);
}

#[test]
fn an_armchair_passes_a_door_that_a_box_of_its_size_cannot() {
    let home = create_one_room_home(790);
    assert_eq!(check_delivery_to_living_room(&home, &create_box(900, 900, 900)).verdict, DeliveryVerdict::NoRoute);
    let delivery = check_delivery_to_living_room(&home, &create_item(Kind::Armchair, [900, 900, 900]));
    assert_eq!(
        (delivery.verdict, delivery.orientation),
        (DeliveryVerdict::Tight, Some(CarryOrientation::Hooked)),
        "{}",
        delivery.summary
    );
}

#[test]
fn packing_depends_on_the_item_kind() {
    let home = create_one_room_home(700);
    assert_eq!(
        check_delivery_to_living_room(&home, &create_item(Kind::DiningTable, [2000, 1000, 750])).packing,
        PackingMode::LegsOff
    );
    assert_eq!(
        check_delivery_to_living_room(&home, &create_item(Kind::Bed, [1900, 2120, 1000])).verdict,
        DeliveryVerdict::Fits
    );
    let flat_pack = DeliveryItem { package: Some(Size::new(2000, 600, 150)), ..create_box(2000, 900, 2000) };
    assert_eq!(check_delivery_to_living_room(&home, &flat_pack).packing, PackingMode::Boxed);
}

#[test]
fn tilting_an_item_upright_requires_its_diagonal_height() {
    let delivery = check_delivery_to_living_room(&create_one_room_home(900), &create_box(1000, 600, 2450));
    assert_eq!((delivery.verdict, delivery.margin), (DeliveryVerdict::NoRoute, Some(-22.0)), "{}", delivery.summary);
    assert_eq!(
        check_delivery_to_living_room(&create_one_room_home(900), &create_box(1000, 600, 2400)).verdict,
        DeliveryVerdict::Tight
    );
}

#[test]
fn lift_and_stairs_are_checked_only_when_configured() {
    let (mut home, sofa) = (create_one_room_home(1000), create_box(2300, 900, 750));
    assert!(check_delivery_to_living_room(&home, &sofa).summary.contains("unchecked"));
    let mut lift = Lift { cabin: Size::new(1100, 1400, 2200), door_width: 900, door_height: 2000 };
    home.settings.access.lift = Some(lift);
    let blocked = check_delivery_to_living_room(&home, &sofa);
    assert_eq!((blocked.verdict, &*blocked.bottleneck.name), (DeliveryVerdict::NoRoute, "the lift's cabin"));
    assert_eq!(check_delivery_to_living_room(&home, &create_box(1800, 900, 750)).access, BuildingAccess::Lift);
    home.settings.access.stairs = Some(Stairwell { width: 900, landing: 900, headroom: 2100 });
    assert_eq!(check_delivery_to_living_room(&home, &sofa).verdict, DeliveryVerdict::NoRoute);
    home.settings.access.stairs = Some(Stairwell { width: 1100, landing: 1200, headroom: 2700 });
    assert_eq!(check_delivery_to_living_room(&home, &sofa).access, BuildingAccess::Stairs);
    lift.cabin.depth = 2400;
    home.settings.access.lift = Some(lift);
    assert_eq!(check_delivery_to_living_room(&home, &sofa).access, BuildingAccess::Lift);
}

#[test]
fn delivery_route_uses_interior_stairs_to_the_upper_level() {
    let mut home = create_one_room_home(1200);
    home.levels.insert("upper".into(), Level::new("Upper", 2750, 2500));
    add_test_room(&mut home, "upper", "Attic", &[(0.0, 0.0), (5000.0, 0.0), (5000.0, 5000.0), (0.0, 5000.0)]);
    let check_height =
        |home: &Home, side| check_delivery(home, &Plan::from_home(home), "attic", &create_box(1400, 900, side));
    assert_eq!(check_height(&home, 700), Err(DeliveryError::Unreachable("the attic".into())));
    home.add_item(build_sized_item(Kind::Stairs, 2500, 2800, [800, 2400, 2750]));
    let delivery = check_height(&home, 700).unwrap();
    assert!((50.0..=100.0).contains(&delivery.margin.unwrap()), "{}", delivery.summary);
    assert_eq!(delivery.path.last().unwrap().level, "upper");
    let blocked = check_height(&home, 850).unwrap();
    assert_eq!(
        (blocked.verdict, blocked.margin, &*blocked.bottleneck.name),
        (DeliveryVerdict::NoRoute, Some(-50.0), "the stairs")
    );
}

#[test]
fn a_home_without_an_entrance_returns_an_error() {
    let mut home = create_one_room_home(900);
    home.openings.get_mut("door-1").unwrap().entrance = false;
    assert_eq!(
        check_delivery(&home, &Plan::from_home(&home), "living", &create_box(500, 500, 500)),
        Err(DeliveryError::NoEntrance)
    );
}

#[test]
fn the_result_is_invariant_under_translation_and_rotation() {
    let home = create_corner_home(1150.0, 1050.0);
    let items = [
        create_box(1700, 600, 1700),
        create_box(2200, 900, 800),
        create_box(1000, 400, 400),
        create_box(2600, 900, 1900),
    ];
    for degrees in [17.0_f64, 90.0, 233.0] {
        let mut turned = home.clone();
        let moved = |at: Point| {
            Point::from(DVec2::from_angle(degrees.to_radians()).rotate(at.to_vec2()) + dvec2(7300.0, -1900.0))
        };
        home.corners.iter().for_each(|(id, corner)| turned.corners.get_mut(id).unwrap().at = moved(corner.at));
        home.rooms.iter().for_each(|(id, room)| turned.rooms.get_mut(id).unwrap().seed = moved(room.seed));
        for item in &items {
            let (before, after) =
                (check_delivery_to_living_room(&home, item), check_delivery_to_living_room(&turned, item));
            assert_eq!((before.verdict, &before.bottleneck.name), (after.verdict, &after.bottleneck.name));
            assert!(
                (before.margin.unwrap_or(0.0) - after.margin.unwrap_or(0.0)).abs() <= 2.0,
                "{} {}",
                before.summary,
                after.summary
            );
        }
    }
}

#[test]
fn path_search_succeeds_with_a_transiently_visible_waypoint() {
    for shift in [0.0, 150.0, 300.0, 450.0] {
        let mut home = Home::new("Two doors");
        add_test_room(&mut home, "ground", "Hall", &[(0.0, 0.0), (4000.0, 0.0), (4000.0, 4800.0), (0.0, 4800.0)]);
        add_test_room(
            &mut home,
            "ground",
            "Store",
            &[(0.0, -2000.0), (2300.0, -2000.0), (2300.0, -120.0), (0.0, -120.0)],
        );
        add_test_room(
            &mut home,
            "ground",
            "Living",
            &[(2420.0, -3200.0), (7400.0, -3200.0), (7400.0, -120.0), (2420.0, -120.0)],
        );
        add_entrance(&mut home, OpeningKind::Door, 0.0, 2700.0 + shift, 1000);
        add_ground_opening(&mut home, OpeningKind::Door, 1000.0, 0.0, 850);
        add_ground_opening(&mut home, OpeningKind::Door, 2950.0, 0.0, 850);
        home.add_item(build_sized_item(Kind::Kitchen, 1850, 3000, [950, 2600, 900]));
        assert_eq!(
            check_delivery_to_living_room(&home, &create_item(Kind::Bed, [1700, 2120, 900])).verdict,
            DeliveryVerdict::Fits,
            "{shift}"
        );
    }
}

#[test]
fn a_route_is_found_in_a_grid_of_connected_rooms() {
    let mut home = Home::new("Maze");
    let cells = || (0..49).map(|cell| (cell, f64::from(cell % 7) * 4120.0, f64::from(cell / 7) * 4120.0));
    for (cell, x, y) in cells() {
        let name = if cell == 48 { "Living" } else { "Hall" };
        add_test_room(&mut home, "ground", name, &[(x, y), (x + 4000.0, y), (x + 4000.0, y + 4000.0), (x, y + 4000.0)]);
    }
    for (_, x, y) in cells() {
        for (x, y) in [(x - 60.0, y + 2000.0), (x + 2000.0, y - 60.0)].into_iter().filter(|(x, y)| x.min(*y) > 0.0) {
            add_ground_opening(&mut home, OpeningKind::Opening, x, y, 1400);
        }
    }
    add_entrance(&mut home, OpeningKind::Door, 0.0, 2000.0, 900);
    let delivery = check_delivery_to_living_room(&home, &create_box(600, 500, 500));
    assert_eq!((delivery.verdict, delivery.bottleneck.name.as_str()), (DeliveryVerdict::Fits, "the front door"));
}
