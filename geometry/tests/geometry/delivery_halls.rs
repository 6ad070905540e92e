//! Routes that real homes have, and that a simpler model refuses.

use alcove_geometry::delivery::DeliveryVerdict;
use alcove_scene::{Home, Kind, OpeningKind, WallKind};

use crate::{
    delivery::{add_entrance, add_test_room, check_delivery_to_living_room, create_box, create_item},
    furnishing::{add_ground_opening, build_sized_item},
};

#[test]
fn sofa_turns_vertically_in_a_hall_narrower_than_its_diagonal() {
    for sign in [1.0, -1.0] {
        let mut home = Home::new("Narrow hall");
        let hall = [(0.0, 0.0), (1180.0, 0.0), (1180.0, 2920.0), (0.0, 2920.0)];
        let living = [(-2000.0, 3040.0), (1180.0, 3040.0), (1180.0, 7000.0), (-2000.0, 7000.0)];
        add_test_room(&mut home, "ground", "Hall", &hall.map(|(x, y)| (x * sign, y)));
        add_test_room(&mut home, "ground", "Living", &living.map(|(x, y)| (x * sign, y)));
        add_entrance(&mut home, OpeningKind::Door, 1180.0 * sign, 2350.0, 900);
        add_ground_opening(&mut home, OpeningKind::Door, 600.0 * sign, 3040.0, 900);
        assert_eq!(check_delivery_to_living_room(&home, &create_box(2200, 940, 820)).verdict, DeliveryVerdict::NoRoute);
        let sofa = check_delivery_to_living_room(&home, &create_item(Kind::Sofa, [2200, 940, 820]));
        assert_eq!((sofa.verdict, sofa.needs_low_arms), (DeliveryVerdict::Tight, true), "{}", sofa.summary);
    }
}

#[test]
fn a_divider_is_crossed_beside_a_kitchen_peninsula() {
    let mut home = Home::new("Open plan");
    add_test_room(&mut home, "ground", "Kitchen", &[(0.0, 0.0), (3000.0, 0.0), (3000.0, 4000.0), (0.0, 4000.0)]);
    add_test_room(&mut home, "ground", "Living", &[(3120.0, 0.0), (8000.0, 0.0), (8000.0, 4000.0), (3120.0, 4000.0)]);
    let plan = alcove_geometry::Plan::from_home(&home);
    let shared = plan.walls.iter().find(|wall| wall.rooms.iter().all(Option::is_some)).unwrap();
    let wall = home.walls.get_mut(&shared.id).unwrap();
    (wall.kind, wall.left, wall.right) = (WallKind::Divider, 0, 0);
    add_entrance(&mut home, OpeningKind::Door, 0.0, 3200.0, 1000);
    home.add_item(build_sized_item(Kind::Kitchen, shared.line[0].x as i32 - 330, 1300, [600, 2600, 900]));
    assert_eq!(
        check_delivery_to_living_room(&home, &create_item(Kind::Sofa, [2200, 940, 820])).verdict,
        DeliveryVerdict::Fits
    );
}
