//! What the arranger reports about a layout, and the limits that it keeps to.

use alcove_geometry::{
    Plan,
    arrange::{ArrangeOptions, FurnishOptions, OfferedItem, RoomUse, arrange_room, furnish_home, run_sequentially},
    checks::Severity,
};
use alcove_scene::{Item, Kind, OpeningKind, RoomType};

use crate::{
    delivery::{add_entrance, add_test_room},
    delivery_margin::create_row_home,
    furnishing::{add_ground_opening, build_sized_item, list_conflict_details},
};

fn create_default_offered_item(kind: Kind, pack_cost: i64, pack_size: u32) -> OfferedItem {
    OfferedItem::new(Item::new(kind, "ground".into()), pack_cost, pack_size)
}

#[test]
fn layout_warnings_match_conflict_checks_and_layout_reasons() {
    let mut warned_count = 0;
    for width in [2700.0, 2900.0, 3100.0, 3300.0] {
        let mut home = alcove_scene::Home::new("Two wardrobes");
        add_test_room(&mut home, "ground", "Room", &[(0.0, 0.0), (width, 0.0), (width, 3400.0), (0.0, 3400.0)]);
        add_entrance(&mut home, OpeningKind::Door, 0.0, 2850.0, 800);
        add_ground_opening(&mut home, OpeningKind::Window, width / 2.0, 0.0, 1000);
        let wardrobe = (Kind::Wardrobe, [1500, 600, 2100]);
        for (kind, size) in [(Kind::Bed, [1400, 2050, 900]), wardrobe, wardrobe] {
            home.add_item(Item { owned: true, ..build_sized_item(kind, 1400, 1500, size) });
        }
        for layout in arrange_room(&home, &Plan::from_home(&home), "room", &ArrangeOptions::default(), 3).arrangements {
            let mut arranged = home.clone();
            layout.apply(&mut arranged);
            assert_eq!(layout.warnings, list_conflict_details(&arranged, Severity::Warning), "{width}");
            if layout.warnings.iter().any(|warning| warning.contains("wardrobe")) {
                assert!(!layout.reasons.iter().any(|reason| reason.contains("wardrobe")), "{layout:?}");
                warned_count += 1;
            }
        }
    }
    assert!(warned_count > 0);
}

#[test]
fn delivery_is_checked_for_a_room_far_from_the_entrance() {
    let offer = [create_default_offered_item(Kind::Sofa, 0, 1)];
    for (narrow_index, expected_count) in [(0, 1), (14, 0)] {
        let home = create_row_home(16, narrow_index);
        let options = ArrangeOptions { uses: vec![RoomUse::Conversation], offer: &offer, ..ArrangeOptions::default() };
        let layout = arrange_room(&home, &Plan::from_home(&home), "living", &options, 1).arrangements.remove(0);
        assert_eq!(layout.items.len(), expected_count, "{:?}", layout.notes);
    }
}

#[test]
fn the_cost_limit_counts_whole_packs() {
    let mut home = create_row_home(1, 0);
    home.rooms.get_mut("living").unwrap().purpose = RoomType::Dining;
    // Two, four or six chairs all need one pack of eight.
    let offer =
        [create_default_offered_item(Kind::DiningTable, 100, 1), create_default_offered_item(Kind::Chair, 800, 8)];
    for (max_cost, has_table) in [(899, false), (900, true)] {
        let options = FurnishOptions { offer: &offer, max_cost: Some(max_cost), ..FurnishOptions::default() };
        let result = furnish_home(&mut home.clone(), &Plan::from_home(&home), &options, &run_sequentially);
        assert_eq!((result.added.is_empty(), result.dropped.is_empty()), (!has_table, has_table), "{max_cost}");
    }
}
