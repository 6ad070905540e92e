//! Rotated and resized items stay in their room, and gaps are signed.

use alcove_geometry::{
    checks,
    layout::{containment::constrain_to_room, measure::measure_side_gaps, nudge::translate_item},
    walls::add_room,
};
use alcove_scene::{Home, Item, Kind, Point, RoomType};
use glam::{DVec2, dvec2};

use crate::furnishing::{build_item, build_layout, build_sized_item};

fn build_room(corners: &[(f64, f64)], angle: f64) -> Home {
    let (mut home, rotation) = (Home::new("Flat"), DVec2::from_angle(angle.to_radians()));
    let corners: Vec<_> = corners.iter().map(|corner| rotation.rotate(DVec2::from(*corner))).collect();
    add_room(&mut home, "ground", "Living", RoomType::Living, &corners).unwrap();
    home
}

const SQUARE: [(f64, f64); 4] = [(0.0, 0.0), (5000.0, 0.0), (5000.0, 5000.0), (0.0, 5000.0)];

#[test]
fn sofa_rotated_into_a_wall_is_translated_flush_with_it() {
    let mut home = build_room(&SQUARE, 0.0);
    let sofa = build_sized_item(Kind::Sofa, 2500, 460, [2400, 920, 800]);
    let id = home.add_item(sofa.clone());
    let mut changed = [(id, Item { angle: 90.0, ..sofa })];
    constrain_to_room(&build_layout(&home), &mut changed);
    assert_eq!(changed[0].1.at, Point(2500, 1200));
}

#[test]
fn rotated_or_resized_item_is_constrained_to_an_l_shaped_room() {
    let corners = [(0.0, 0.0), (7000.0, 0.0), (7000.0, 3500.0), (3500.0, 3500.0), (3500.0, 7000.0), (0.0, 7000.0)];
    let (mut random, mut shifted_count) = (fastrand::Rng::with_seed(14), 0);
    for room_angle in [0.0, 31.0] {
        let mut home = build_room(&corners, room_angle);
        home.rooms.get_mut("living").unwrap().skirting = 15;
        let mut layout = build_layout(&home);
        for _ in 0..400 {
            let at = DVec2::from_angle(f64::to_radians(room_angle)).rotate(dvec2(random.f64(), random.f64()) * 7000.0);
            let before = Item {
                at: at.into(),
                size: alcove_scene::Size::new(1200, 900, 800),
                ..build_item(Kind::Sofa, 0, 0, room_angle)
            };
            layout.insert_item("sofa".into(), before.clone());
            if !checks::is_valid_pose(&layout, layout.get_item("sofa").unwrap()) {
                continue;
            }
            let mut changed = [("sofa".into(), Item { angle: f64::from(random.u32(..360)), ..before })];
            changed[0].1.size.width = random.i32(1200..2600);
            shifted_count += usize::from(constrain_to_room(&layout, &mut changed) != DVec2::ZERO);
            let [(id, after)] = changed;
            assert!(checks::is_valid_pose(&layout, &layout.build_placed_item(id, after.clone())), "{after:?}");
        }
    }
    assert!(shifted_count > 50, "{shifted_count}");
}

#[test]
fn side_gaps_are_exact_and_negative_at_a_penetrated_wall() {
    let mut home = build_room(&SQUARE, 0.0);
    let sofa = Item { angle: 90.0, ..build_sized_item(Kind::Sofa, 1400, 460, [2400, 920, 800]) };
    let measure_gaps =
        |home: &Home| measure_side_gaps(&build_layout(home), build_layout(home).iter_items().next().unwrap());
    let id = home.add_item(sofa.clone());
    let before = measure_gaps(&home);
    let distances: Vec<_> = before.iter().map(|side| side.gap.distance.round()).collect();
    assert_eq!(distances, [-740.0, 3340.0, 940.0, 3140.0]);
    for (index, side) in before.iter().enumerate() {
        home.items.insert(id.clone(), translate_item(&sofa, side.direction * (side.gap.distance - 500.0)));
        assert_eq!(measure_gaps(&home)[index].gap.distance.round(), 500.0);
    }
}
