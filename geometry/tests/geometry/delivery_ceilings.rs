//! Delivery under each room's own ceiling, and through each door's clear opening.

use alcove_geometry::{
    Plan,
    delivery::{DeliveryError, DeliveryItem, DeliveryVerdict, PackingMode, check_delivery},
};
use alcove_scene::{Dimension, Home, Kind, OpeningKind, Size, Slope};

use crate::delivery::{
    add_entrance, add_test_room, check_delivery_to_living_room, create_box, create_corner_home, create_item,
    create_one_room_home,
};

pub fn set_ceiling(home: &mut Home, room: &str, height: i32) {
    home.rooms.get_mut(room).unwrap().ceiling = Some(height);
}

/// Slopes the ceiling of `room` down to each wall named in `sides`.
pub fn add_slopes(home: &mut Home, room: &str, sides: &[&str], knee: i32, run: i32) {
    let plan = Plan::from_home(home);
    let runs = plan.get_room(room).unwrap().runs.iter().filter(|wall| sides.iter().any(|side| wall.name == *side));
    home.rooms.get_mut(room).unwrap().slopes =
        runs.map(|wall| Slope { wall: wall.walls[0].clone(), knee, run }).collect();
}

#[test]
fn disassembled_item_requires_ceiling_clearance_when_assembled() {
    let mut home = create_one_room_home(900);
    set_ceiling(&mut home, "living", 2300);
    let shelf = DeliveryItem { package: Some(Size::new(2400, 400, 100)), ..create_item(Kind::Shelf, [800, 300, 2370]) };
    for (item, excess) in [(create_item(Kind::Wardrobe, [1000, 600, 2360]), 60.0), (shelf, 70.0)] {
        let delivery = check_delivery_to_living_room(&home, &item);
        assert_eq!((delivery.verdict, delivery.margin), (DeliveryVerdict::NoRoute, Some(-excess)));
        assert_eq!(delivery.bottleneck.name, "the ceiling of the living room, where it must stand");
    }
    let lower = check_delivery_to_living_room(&home, &create_item(Kind::Wardrobe, [1000, 600, 2270]));
    assert_eq!(
        (lower.verdict, lower.margin, lower.packing),
        (DeliveryVerdict::Tight, Some(30.0), PackingMode::TakenApart)
    );
}

#[test]
fn upright_item_must_fit_under_a_gable_ceiling() {
    let mut home = create_one_room_home(900);
    add_slopes(&mut home, "living", &["north", "south"], 1000, 2500);
    // 400 mm to each side of the ridge, the ceiling is 2260 mm high.
    let blocked = check_delivery_to_living_room(&home, &create_box(1000, 800, 2300));
    assert_eq!((blocked.verdict, blocked.margin), (DeliveryVerdict::NoRoute, Some(-40.0)), "{}", blocked.summary);
    assert_eq!(check_delivery_to_living_room(&home, &create_box(1000, 600, 1900)).verdict, DeliveryVerdict::Fits);
}

#[test]
fn the_ceiling_is_named_when_it_is_exceeded_by_more_than_the_door() {
    let mut home = create_one_room_home(900);
    set_ceiling(&mut home, "living", 2100);
    add_slopes(&mut home, "living", &["north", "south"], 500, 6800);
    let delivery = check_delivery_to_living_room(&home, &create_box(800, 400, 2300));
    assert_eq!(delivery.verdict, DeliveryVerdict::NoRoute);
    assert!(delivery.bottleneck.name.ends_with("where it must stand"), "{}", delivery.summary);
}

#[test]
fn low_hall_ceiling_does_not_limit_upright_height_in_the_target_room() {
    let mut home = create_corner_home(2000.0, 2000.0);
    set_ceiling(&mut home, "hall", 2200);
    set_ceiling(&mut home, "living", 3200);
    assert_eq!(check_delivery_to_living_room(&home, &create_box(800, 300, 2300)).verdict, DeliveryVerdict::Fits);
}

#[test]
fn vertical_turn_is_limited_by_the_local_ceiling_height() {
    let (mut home, item) = (create_corner_home(1100.0, 1100.0), create_box(2200, 900, 800));
    set_ceiling(&mut home, "living", 2100);
    assert_ne!(check_delivery_to_living_room(&home, &item).verdict, DeliveryVerdict::NoRoute);
    add_slopes(&mut home, "hall", &["north"], 1200, 2000);
    assert_eq!(check_delivery_to_living_room(&home, &item).verdict, DeliveryVerdict::NoRoute);
}

#[test]
fn a_two_panel_sliding_door_opens_by_less_than_half() {
    let mut home = Home::new("Sliding");
    add_test_room(&mut home, "ground", "Living", &[(0.0, 0.0), (5000.0, 0.0), (5000.0, 5000.0), (0.0, 5000.0)]);
    add_entrance(&mut home, OpeningKind::SlidingDoor, 0.0, 2500.0, 1600);
    let narrow = check_delivery_to_living_room(&home, &create_box(1500, 600, 900));
    assert!((60.0..=88.0).contains(&narrow.margin.unwrap()), "{}", narrow.summary);
    let wide = check_delivery_to_living_room(&home, &create_box(1500, 900, 900));
    assert_eq!((wide.verdict, wide.needs_doors_removed), (DeliveryVerdict::Tight, true));
}

#[test]
fn verdict_requires_a_stated_size_or_package() {
    let home = create_one_room_home(1000);
    let sofa = DeliveryItem { size: [Some(2000), Some(900), None], ..create_item(Kind::Sofa, [1, 1, 1]) };
    assert_eq!(
        check_delivery(&home, &Plan::from_home(&home), "living", &sofa),
        Err(DeliveryError::UnknownSize(vec![Dimension::Height]))
    );
    let boxed =
        check_delivery_to_living_room(&home, &DeliveryItem { package: Some(Size::new(2600, 1250, 1200)), ..sofa });
    assert_eq!((boxed.verdict, boxed.margin), (DeliveryVerdict::NoRoute, Some(-232.0)));
}
