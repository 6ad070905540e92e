//! The reported margin, and the results for the building's lift and stairs.

use alcove_geometry::{
    Plan,
    delivery::{BuildingAccess, CarryOrientation, DeliveryItem, DeliveryVerdict, RouteGraph, check_delivery},
    plan::stairs::SPIRAL_STYLE,
};
use alcove_scene::{Home, Kind, Lift, OpeningKind, ShapeForm, Size, Stairwell};

use crate::{
    delivery::{
        add_entrance, add_test_room, check_delivery_to_living_room, create_box, create_corner_home, create_item,
        create_one_room_home,
    },
    delivery_ceilings::{add_slopes, set_ceiling},
    delivery_stairs::{create_flight, create_two_level_home},
    furnishing::add_ground_opening,
};

const LIFT: Lift = Lift { cabin: Size::new(1100, 1400, 2150), door_width: 900, door_height: 2000 };
const STAIRS: Stairwell = Stairwell { width: 1000, landing: 1100, headroom: 2400 };

fn create_random_home(random: &mut fastrand::Rng) -> Home {
    let mut home = match random.u8(0..4) {
        0 => create_one_room_home(random.i32(750..1100)),
        1 => {
            let (form, style) =
                [(ShapeForm::CornerLeft, 0), (ShapeForm::CornerRight, 0), (ShapeForm::Straight, SPIRAL_STYLE)]
                    [random.usize(0..3)];
            create_two_level_home([create_flight(form, style, [random.i32(1800..2600); 2])])
        }
        _ => {
            let mut home = create_corner_home(random.i32(950..1400).into(), random.i32(950..1400).into());
            set_ceiling(&mut home, "hall", random.i32(2150..2700));
            home
        }
    };
    set_ceiling(&mut home, "living", random.i32(2200..2800));
    if random.u8(0..4) == 0 {
        add_slopes(&mut home, "living", &["south"], 1000, 2500);
    }
    home.settings.access.lift = (random.u8(0..4) == 0).then_some(LIFT);
    home.settings.access.stairs =
        (random.u8(0..3) == 0).then(|| Stairwell { headroom: random.i32(2200..2700), ..STAIRS });
    home
}

fn create_random_item(random: &mut fastrand::Rng) -> DeliveryItem {
    match random.u8(0..4) {
        0 => create_item(Kind::Sofa, [random.i32(1500..2400), random.i32(800..1000), random.i32(700..900)]),
        1 => create_item(Kind::Wardrobe, [random.i32(500..2000), random.i32(400..650), random.i32(1800..2400)]),
        _ => create_box(random.i32(600..2300), random.i32(300..850), random.i32(400..2000)),
    }
}

#[test]
fn an_item_larger_by_its_margin_still_passes() {
    let (mut random, mut checked_count) = (fastrand::Rng::with_seed(14), 0);
    for round in 0..40 {
        let (home, item) = (create_random_home(&mut random), create_random_item(&mut random));
        let plan = Plan::from_home(&home);
        let delivery = check_delivery(&home, &plan, "living", &item).unwrap();
        let Some(margin) = delivery.margin.filter(|margin| *margin > 0.0) else { continue };
        let (mut in_one_dimension, index) = (item.clone(), round % 3);
        in_one_dimension.size[index] = item.size[index].map(|length| length + margin as i32);
        for larger in [item.with_margin(margin as i32), in_one_dimension] {
            let result = check_delivery(&home, &plan, "living", &larger).unwrap();
            assert_ne!(
                result.verdict,
                DeliveryVerdict::NoRoute,
                "{item:?}: {}\n{larger:?}: {}",
                delivery.summary,
                result.summary
            );
        }
        checked_count += 1;
    }
    assert!(checked_count >= 20, "only {checked_count} rounds had a margin");
}

#[test]
fn margin_includes_the_headroom_of_a_vertical_item() {
    let mut home = create_one_room_home(950);
    home.settings.access.stairs = Some(STAIRS);
    for (length, margin) in [(2400, 0.0), (2370, 30.0)] {
        let delivery = check_delivery_to_living_room(&home, &create_item(Kind::Sofa, [length, 920, 800]));
        assert_eq!((delivery.verdict, delivery.margin), (DeliveryVerdict::Tight, Some(margin)), "{}", delivery.summary);
        assert_eq!(delivery.bottleneck.name, "the headroom of the building's stairs");
        assert_eq!(delivery.orientation, Some(CarryOrientation::OnEnd));
    }
}

#[test]
fn lift_and_stairs_have_separate_results() {
    let mut home = create_one_room_home(1100);
    (home.settings.access.lift, home.settings.access.stairs) = (Some(LIFT), Some(STAIRS));
    for (item, expected, access) in [
        (create_box(900, 500, 700), [true, true], BuildingAccess::Lift),
        (create_box(2300, 850, 750), [false, true], BuildingAccess::Stairs),
        (create_box(2900, 850, 850), [false, false], BuildingAccess::Blocked),
    ] {
        let delivery = check_delivery_to_living_room(&home, &item);
        let passes = [&delivery.lift, &delivery.stairs]
            .map(|result| result.as_ref().unwrap().verdict != DeliveryVerdict::NoRoute);
        assert_eq!((passes, delivery.access), (expected, access), "{}", delivery.summary);
        for (location, passes) in ["in the lift", "up the building's stairs"].into_iter().zip(passes) {
            let phrase = format!("{} {location}", if passes { "goes" } else { "does not go" });
            assert!(delivery.summary.contains(&phrase), "{}", delivery.summary);
        }
    }
}

/// A row of 4 m rooms from the entrance. The door into room `narrow_index` is 650 mm wide.
pub fn create_row_home(room_count: u32, narrow_index: u32) -> Home {
    let mut home = Home::new("Row");
    for index in 0..room_count {
        let x = f64::from(index) * 4120.0;
        let name = if index + 1 == room_count { "Living" } else { "Hall" };
        add_test_room(&mut home, "ground", name, &[(x, 0.0), (x + 4000.0, 0.0), (x + 4000.0, 4000.0), (x, 4000.0)]);
    }
    for index in 1..room_count {
        add_ground_opening(
            &mut home,
            OpeningKind::Door,
            f64::from(index) * 4120.0 - 60.0,
            2000.0,
            if index == narrow_index { 650 } else { 1000 },
        );
    }
    add_entrance(&mut home, OpeningKind::Door, 0.0, 2000.0, 1000);
    home
}

#[test]
fn screening_checks_every_door_of_a_long_route() {
    for (narrow_index, expected) in [(0, true), (2, false), (9, false), (15, false)] {
        let home = create_row_home(16, narrow_index);
        let plan = Plan::from_home(&home);
        let graph = RouteGraph::new(&home, &plan);
        let planner = graph.create_planner("living").unwrap();
        assert_eq!(planner.passes_delivery_screening(&create_box(2000, 800, 800)), expected, "{narrow_index}");
        assert!(planner.passes_delivery_screening(&create_box(2000, 500, 800)));
    }
}
