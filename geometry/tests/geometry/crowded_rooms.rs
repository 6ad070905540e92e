use alcove_geometry::{
    Layout, Plan,
    arrange::{ArrangeOptions, RoomUse, arrange_room},
    checks::{self, Severity},
    walls,
};
use alcove_scene::{Home, Item, Kind, OpeningKind, Point, RoomType};
use glam::dvec2;

use crate::{
    arranging::apply_layout,
    furnishing::list_conflict_details,
    living_room_routes::{assert_rooms_pass, create_home, furnish_room},
};

const CHAIR_COUNT: usize = 64;

/// A living room of 8 by 8 m, with chairs on a grid of `pitch_mm`.
fn build_crowded_room(pitch_mm: usize) -> Home {
    let mut home = Home::new("Crowded");
    let ring = [dvec2(0.0, 0.0), dvec2(8000.0, 0.0), dvec2(8000.0, 8000.0), dvec2(0.0, 8000.0)];
    walls::add_room(&mut home, "ground", "Living", RoomType::Living, &ring).unwrap();
    walls::add_opening(&mut home, "ground", OpeningKind::Door, dvec2(0.0, 1000.0), 900).unwrap();
    for index in 0..CHAIR_COUNT {
        let [x, y] = [index % 8, index / 8].map(|cell| (1500 + cell * pitch_mm) as i32);
        home.add_item(Item { at: Point(x, y), ..Item::new(Kind::Chair, "ground".into()) });
    }
    home
}

#[test]
fn a_crowded_room_keeps_every_item_and_has_no_collision() {
    // The chairs start apart, and then in one heap.
    for pitch_mm in [800, 10] {
        let home = build_crowded_room(pitch_mm);
        let plan = Plan::from_home(&home);
        let arrangements = arrange_room(&home, &plan, "living", &ArrangeOptions::default(), 1).arrangements;
        let mut layout = Layout::new(&Home { items: Default::default(), ..home }, &plan);
        arrangements[0]
            .items
            .iter()
            .for_each(|arranged| layout.insert_item(arranged.id.clone(), arranged.item.clone()));
        assert_eq!(layout.iter_items().count(), CHAIR_COUNT, "a pitch of {pitch_mm} mm");
        let error = checks::find_conflicts(&layout).into_iter().find(|conflict| conflict.severity == Severity::Error);
        assert_eq!(error, None, "a pitch of {pitch_mm} mm");
    }
}

#[test]
fn rearranging_a_full_room_without_warnings_offers_no_layout_with_one() {
    assert_rooms_pass(&[0, 2, 6, 7, 8, 12], |random| {
        let size = [random.i32(3400..5200), random.i32(3200..4600)].map(f64::from);
        let home = create_home(RoomType::Studio, size, size[1] - 600.0);
        let home = furnish_room(&home, &[RoomUse::Sleeping, RoomUse::Tv, RoomUse::Dining, RoomUse::Working]);
        let result = arrange_room(&home, &Plan::from_home(&home), "room", &ArrangeOptions::default(), 3);
        let is_clean = |home: &Home| list_conflict_details(home, Severity::Warning).is_empty();
        is_clean(&home)
            && !result.arrangements.is_empty()
            && result.arrangements.iter().all(|layout| is_clean(&apply_layout(&home, layout)))
    });
}
