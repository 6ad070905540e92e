//! Each unmet need is reported with its cause.

use alcove_geometry::{
    Plan,
    arrange::{FurnishOptions, OfferedItem, UnmetCause, furnish_home, run_sequentially},
    checks::needs::NeedKind,
    walls::add_room,
};
use alcove_scene::{Home, Household, Kind, OpeningKind, RoomType};

use crate::{
    arranging::{create_offered_items, create_rectangle},
    furnishing::add_ground_opening,
};

/// The cause of the unmet need `kind` in a studio with sides of `side_length` mm, for a couple with a baby and a desk.
fn find_cause(side_length: f64, door_width: i32, offer: &[OfferedItem], kind: NeedKind) -> Option<UnmetCause> {
    let mut home = Home::new("Test");
    home.settings.household = Some(Household { adults: 2, child_ages: vec![0], desks: 1, wheelchair: false });
    add_room(&mut home, "ground", "Room", RoomType::Studio, &create_rectangle(0.0, side_length, side_length)).unwrap();
    let door = add_ground_opening(&mut home, OpeningKind::Door, 10.0, 700.0, door_width);
    home.openings.get_mut(&door).unwrap().entrance = true;
    let plan = Plan::from_home(&home);
    let result = furnish_home(&mut home, &plan, &FurnishOptions { offer, ..Default::default() }, &run_sequentially);
    result.unmet.into_iter().find(|(need, _)| need.kind == kind).map(|(_, cause)| cause)
}

#[test]
fn a_sofa_that_cannot_pass_the_entrance_is_undeliverable() {
    // Armchairs and poufs would pass the door and meet the need.
    let mut offer = create_offered_items();
    offer.retain(|offered| !matches!(offered.item.kind, Kind::Armchair | Kind::Pouf | Kind::Bench));
    let cause = find_cause(7000.0, 600, &offer, NeedKind::LivingSeats);
    assert!(
        matches!(&cause, Some(UnmetCause::Undeliverable { noun: "sofa", bottleneck }) if bottleneck.contains("door")),
        "{cause:?}"
    );
    assert_eq!(find_cause(7000.0, 1000, &offer, NeedKind::LivingSeats), None);
}

#[test]
fn the_item_that_the_offer_lacks_is_named() {
    for (omitted_kind, need, noun) in [
        (Kind::Cot, NeedKind::Bed, "cot"),
        (Kind::Bed, NeedKind::Bed, "double bed"),
        (Kind::DiningTable, NeedKind::DiningSeats, "dining table"),
        (Kind::Chair, NeedKind::DiningSeats, "chair"),
        (Kind::Chair, NeedKind::Desks, "chair"),
        (Kind::Desk, NeedKind::Desks, "desk"),
    ] {
        let mut offer = create_offered_items();
        offer.retain(|offered| offered.item.kind != omitted_kind);
        assert_eq!(find_cause(7000.0, 1000, &offer, need), Some(UnmetCause::NotOnOffer { noun }), "{need:?}");
    }
}

#[test]
fn a_room_that_is_too_small_has_no_position() {
    assert_eq!(find_cause(1900.0, 1000, &create_offered_items(), NeedKind::Bed), Some(UnmetCause::NoPosition));
}
