//! Delivery up the stairs inside a home.

use alcove_geometry::{
    Plan,
    delivery::{DeliveryItem, DeliveryResult, DeliveryVerdict, check_delivery},
    plan::stairs::{SPIRAL_STYLE, TURNING_LEFT_STYLE, TURNING_RIGHT_STYLE},
};
use alcove_scene::{Home, Item, Kind, Level, OpeningKind, Point, ShapeForm};

use crate::{
    delivery::{add_entrance, add_test_room, create_box, create_item},
    furnishing::build_sized_item,
};

/// Two 8 m square rooms, one above the other, with a 2 m wide entrance.
pub fn create_two_level_home(flights: impl IntoIterator<Item = Item>) -> Home {
    let mut home = Home::new("Two levels");
    let corners = [(0.0, 0.0), (8000.0, 0.0), (8000.0, 8000.0), (0.0, 8000.0)];
    add_test_room(&mut home, "ground", "Hall", &corners);
    add_entrance(&mut home, OpeningKind::Opening, 0.0, 6500.0, 2000);
    home.levels.insert("upper".into(), Level::new("Upper", 2750, 2500));
    add_test_room(&mut home, "upper", "Living", &corners);
    flights.into_iter().for_each(|flight| _ = home.add_item(flight));
    home
}

pub fn create_flight(form: ShapeForm, style: u8, [width, depth]: [i32; 2]) -> Item {
    let mut flight = build_sized_item(Kind::Stairs, 4000, 3500, [width, depth, 2750]);
    (flight.shape.form, flight.shape.style) = (form, style);
    flight
}

fn check_delivery_to_upper_level(flights: impl IntoIterator<Item = Item>, item: &DeliveryItem) -> DeliveryResult {
    let home = create_two_level_home(flights);
    check_delivery(&home, &Plan::from_home(&home), "living", item).unwrap()
}

#[test]
fn turning_staircase_width_equals_flight_width() {
    for (form, angle) in [(ShapeForm::CornerLeft, 0.0), (ShapeForm::CornerRight, 0.0), (ShapeForm::CornerLeft, 120.0)] {
        let flight = Item { angle, ..create_flight(form, 0, [2000, 2000]) };
        let blocked = check_delivery_to_upper_level([flight.clone()], &create_box(2000, 1500, 1500));
        assert_eq!((blocked.verdict, blocked.margin), (DeliveryVerdict::NoRoute, Some(-560.0)), "{}", blocked.summary);
        // This is narrower than a flight, but too long for the turn and too high to stand on end.
        let too_long = check_delivery_to_upper_level([flight.clone()], &create_box(2700, 850, 850));
        assert_eq!(
            (too_long.verdict, &*too_long.bottleneck.name),
            (DeliveryVerdict::NoRoute, "the turn of the stairs")
        );
        let passed = check_delivery_to_upper_level([flight], &create_box(1200, 500, 700));
        assert_eq!(passed.verdict, DeliveryVerdict::Fits, "{}", passed.summary);
    }
}

#[test]
fn spiral_staircase_width_equals_tread_width() {
    for (form, style) in [(ShapeForm::Round, 0), (ShapeForm::Straight, SPIRAL_STYLE)] {
        let flight = create_flight(form, style, [1400, 1400]);
        let sofa = check_delivery_to_upper_level([flight.clone()], &create_item(Kind::Sofa, [2600, 950, 850]));
        assert_eq!(sofa.verdict, DeliveryVerdict::NoRoute, "{}", sofa.summary);
        let plank = check_delivery_to_upper_level([flight.clone()], &create_box(3000, 500, 500));
        assert_eq!(plank.verdict, DeliveryVerdict::NoRoute, "{}", plank.summary);
        let chair = check_delivery_to_upper_level([flight], &create_box(450, 450, 850));
        assert_eq!(chair.verdict, DeliveryVerdict::Fits, "{}", chair.summary);
    }
}

#[test]
fn joined_flights_are_one_staircase_with_a_turn() {
    for (style, sign) in [(TURNING_LEFT_STYLE, -1), (TURNING_RIGHT_STYLE, 1)] {
        let first = build_sized_item(Kind::Stairs, 4000, 3450, [900, 2000, 1100]);
        let mut winder = Item { bottom: 1100, ..build_sized_item(Kind::Stairs, 4000, 2000, [900, 900, 550]) };
        winder.shape.style = style;
        let last =
            Item { at: Point(4000 + sign * 1450, 2000), angle: f64::from(sign) * 90.0, bottom: 1650, ..first.clone() };
        let flights = [first, winder, last];
        let blocked = check_delivery_to_upper_level(flights.clone(), &create_box(2700, 800, 800));
        assert_eq!((blocked.verdict, &*blocked.bottleneck.name), (DeliveryVerdict::NoRoute, "the turn of the stairs"));
        let passed = check_delivery_to_upper_level(flights, &create_box(1900, 600, 500));
        assert_eq!(passed.verdict, DeliveryVerdict::Fits, "{}", passed.summary);
    }
}

#[test]
fn a_small_landing_limits_a_straight_flight() {
    let item = create_box(2700, 800, 800);
    let flight = Item { at: Point(4000, 4000), ..create_flight(ShapeForm::Straight, 0, [900, 2200]) };
    assert_eq!(check_delivery_to_upper_level([flight.clone()], &item).verdict, DeliveryVerdict::Fits);
    // The top step is now 900 mm from the wall that it faces.
    assert_eq!(
        check_delivery_to_upper_level([Item { at: Point(4000, 2000), ..flight }], &item).verdict,
        DeliveryVerdict::NoRoute
    );
}

#[test]
fn a_rigid_panel_must_pass_under_the_edge_of_the_floor_above() {
    let flight = create_flight(ShapeForm::Straight, 0, [900, 3000]);
    let panel = check_delivery_to_upper_level([flight.clone()], &create_box(2000, 1950, 100));
    assert_eq!((panel.verdict, &*panel.bottleneck.name), (DeliveryVerdict::NoRoute, "the headroom of the stairs"));
    assert_eq!(
        check_delivery_to_upper_level([flight], &create_item(Kind::Bed, [1950, 2100, 900])).verdict,
        DeliveryVerdict::Fits
    );
}
