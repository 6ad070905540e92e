//! A home whose rooms are wrongly labelled, or too small for their label, is still furnished to be lived in.

use alcove_geometry::{
    Plan,
    arrange::{ArrangeOptions, FurnishOptions, OfferedItem, arrange_room, furnish_home, run_sequentially},
    checks::Severity,
    routes::direct_paths::find_entry_point,
    walls::add_room,
};
use alcove_scene::{Home, Household, Item, Kind, OpeningKind, RoomType};

use crate::{
    arranging::{apply_layout, create_offered_items, create_rectangle, filter_by_kind},
    furnishing::{add_ground_opening, build_layout, build_sized_item, list_conflict_details},
};

/// A couple's home with `rooms` in a row from west to east. Each has a length in mm, a window and a door to the last.
fn create_row_home(rooms: &[(RoomType, f64)], width: f64) -> Home {
    let (mut home, mut x) = (Home::new("Test"), 0.0);
    home.settings.household = Some(Household { adults: 2, child_ages: Vec::new(), desks: 0, wheelchair: false });
    for (index, (purpose, length)) in rooms.iter().enumerate() {
        add_room(&mut home, "ground", purpose.get_label(), *purpose, &create_rectangle(x, *length, width)).unwrap();
        let door = add_ground_opening(&mut home, OpeningKind::Door, x + 10.0, width - 550.0, 900);
        home.openings.get_mut(&door).unwrap().entrance = index == 0;
        add_ground_opening(&mut home, OpeningKind::Window, x + length / 2.0, 0.0, 900);
        x += length + 120.0;
    }
    home
}

pub fn furnish_for_household(home: &mut Home) {
    let (plan, offer) = (Plan::from_home(home), create_offered_items());
    furnish_home(home, &plan, &FurnishOptions { offer: &offer, ..FurnishOptions::default() }, &run_sequentially);
}

fn count_rooms(home: &Home, purpose: RoomType) -> usize {
    home.rooms.values().filter(|room| room.purpose == purpose).count()
}

#[test]
fn a_spare_bedroom_becomes_the_missing_living_room() {
    let rooms = [(RoomType::Kitchen, 2600.0), (RoomType::Bedroom, 5000.0), (RoomType::Bedroom, 3600.0)];
    let (mut couple, mut family) = (create_row_home(&rooms, 4000.0), create_row_home(&rooms, 4000.0));
    furnish_for_household(&mut couple);
    assert_eq!([Kind::Sofa, Kind::Bed].map(|kind| filter_by_kind(&couple, kind).len()), [1, 1]);
    assert!(filter_by_kind(&couple, Kind::Sofa)[0].at.0 < 7720);

    family.settings.household.as_mut().unwrap().child_ages.push(9);
    furnish_for_household(&mut family);
    assert_eq!((count_rooms(&family, RoomType::Living), filter_by_kind(&family, Kind::Bed).len()), (0, 2));
}

#[test]
fn the_study_of_a_home_without_a_bedroom_gets_the_bed() {
    let mut home = create_row_home(&[(RoomType::Living, 4500.0), (RoomType::Office, 3400.0)], 4000.0);
    home.settings.household.as_mut().unwrap().desks = 1;
    furnish_for_household(&mut home);
    assert!(filter_by_kind(&home, Kind::Bed).iter().any(|bed| bed.at.0 > 4620));
    assert_eq!(filter_by_kind(&home, Kind::Desk).len(), 1);
}

#[test]
fn a_guest_room_that_fits_no_bed_becomes_a_study() {
    let mut home = create_row_home(
        &[
            (RoomType::Bathroom, 3000.0),
            (RoomType::Living, 6000.0),
            (RoomType::Bedroom, 5000.0),
            (RoomType::Guest, 1900.0),
        ],
        1900.0,
    );
    furnish_for_household(&mut home);
    assert_eq!([RoomType::Guest, RoomType::Office].map(|purpose| count_rooms(&home, purpose)), [0, 1]);
    assert!(filter_by_kind(&home, Kind::Desk)[0].at.0 > 14_360);
}

#[test]
fn a_room_is_entered_by_its_front_door_and_not_from_its_terrace() {
    for terrace_y in [600.0, 3400.0] {
        let mut home = Home::new("Test");
        add_room(&mut home, "ground", "Room", RoomType::Living, &create_rectangle(0.0, 6000.0, 4000.0)).unwrap();
        for (terrace_x, front_x) in [(0.0, 6000.0), (6000.0, 0.0)] {
            let mut home = home.clone();
            for x in [terrace_x, front_x] {
                let door = add_ground_opening(&mut home, OpeningKind::Door, x, terrace_y, 900);
                home.openings.get_mut(&door).unwrap().entrance = true;
            }
            add_ground_opening(&mut home, OpeningKind::Window, terrace_x, 2000.0, 1700);
            let layout = build_layout(&home);
            let entry = find_entry_point(&layout, &[&layout.plan().rooms[0]]).unwrap();
            assert!((entry.x - front_x).abs() < 500.0, "entry at {entry}, front door at x = {front_x}");
        }
    }
}

#[test]
fn removal_on_warning_leaves_no_warning_and_keeps_owned_items() {
    let mut home = create_row_home(&[(RoomType::Living, 2600.0)], 2600.0);
    let owned = home.add_item(Item { owned: true, ..build_sized_item(Kind::Sideboard, 1300, 1300, [1600, 450, 800]) });
    for y in [300, 800, 1800, 2300] {
        let shelves = build_sized_item(Kind::Sideboard, 1700, y, [1600, 450, 800]);
        home.add_item(Item { name: "Shelves".into(), ..shelves });
    }
    let arrange_with = |removes_on_warning| {
        let options = ArrangeOptions { removes_on_warning, ..ArrangeOptions::default() };
        arrange_room(&home, &Plan::from_home(&home), "living-room", &options, 1).arrangements.remove(0)
    };
    assert!(!list_conflict_details(&apply_layout(&home, &arrange_with(false)), Severity::Warning).is_empty());
    let layout = arrange_with(true);
    assert_eq!(list_conflict_details(&apply_layout(&home, &layout), Severity::Warning), [""; 0]);
    assert!(layout.removed.len() > 1 && !layout.removed.contains(&owned), "{:?}", layout.removed);
    let notes = Vec::from_iter(layout.notes.iter().filter(|note| note.contains("shelves")));
    assert!(notes.len() == 1 && notes[0].starts_with("The shelves do not fit: they "), "{notes:?}");
}

#[test]
fn a_bedroom_that_fits_no_bed_gets_another_use_and_the_couple_sleeps_in_the_spare_one() {
    let rooms = [(RoomType::Living, 5000.0), (RoomType::Bedroom, 3400.0), (RoomType::Bedroom, 3500.0)];
    let mut home = create_row_home(&rooms, 3400.0);
    // Fitted wardrobes line the side walls of the larger bedroom.
    for (x, y, angle, width) in [(8940, 1100, 270.0, 2200), (11_840, 1700, 90.0, 3400)] {
        home.add_item(Item { angle, ..build_sized_item(Kind::BuiltInWardrobe, x, y, [width, 600, 2300]) });
    }
    furnish_for_household(&mut home);
    let (plan, beds) = (Plan::from_home(&home), filter_by_kind(&home, Kind::Bed));
    let get_purpose = |room| home.rooms.get(room).unwrap().purpose;
    assert_eq!((beds.len(), count_rooms(&home, RoomType::Bedroom), count_rooms(&home, RoomType::Guest)), (1, 1, 0));
    assert_eq!(get_purpose(&plan.find_item_room(beds[0]).unwrap().id), RoomType::Bedroom);
}

#[test]
fn a_budget_with_money_to_spare_buys_dearer_products() {
    let mut offer = create_offered_items();
    let premium = Vec::from_iter(offer.iter().map(|offered| {
        let item = Item { name: "Premium".into(), ..offered.item.clone() };
        OfferedItem { item, pack_cost: offered.pack_cost * 2, style_penalty: 3.0, ..offered.clone() }
    }));
    offer.extend(premium);
    let compute_cost = |max_cost| {
        let mut home = create_row_home(&[(RoomType::Living, 5500.0), (RoomType::Bedroom, 4200.0)], 4200.0);
        let (plan, options) = (Plan::from_home(&home), FurnishOptions { offer: &offer, max_cost, seed: 0 });
        let result = furnish_home(&mut home, &plan, &options, &run_sequentially);
        let get_cost = |item: &Item| {
            item.product.as_ref().unwrap().price.as_ref().unwrap().thousandths
                * if item.name == "Premium" { 2 } else { 1 }
        };
        (result.added.iter().map(|id| get_cost(home.items.get(id).unwrap())).sum::<i64>(), result.unmet.len())
    };
    let (preferred_cost, unmet_count) = compute_cost(None);
    let max_cost = preferred_cost * 2;
    let (cost, new_unmet_count) = compute_cost(Some(max_cost));
    assert!((max_cost * 7 / 10..=max_cost).contains(&cost), "{cost} of {max_cost}");
    assert_eq!(new_unmet_count, unmet_count);
}
