//! The errors of the network that tracing corrects.

use alcove_floorplan::{
    outline::{DoorKind, Outline, OutlineRoom},
    readers::{
        compute_room_size,
        segmentation::{ObjectClass, StructureClass, ZoneClass},
    },
};

use super::{
    inferences::{assert_warning, count_fixtures},
    logits::LogitBuilder,
};

fn list_rooms<'a>(outline: &'a Outline, kind: &str) -> Vec<&'a OutlineRoom> {
    outline.rooms.iter().filter(|room| room.kind.as_deref() == Some(kind)).collect()
}

#[test]
fn black_floor_at_a_wall_is_masonry_and_a_black_table_is_not() {
    let mut flat = LogitBuilder::create_flat("LIVING ROOM");
    let outline =
        flat.set_ink([100, 100, 170, 712], 1.0).set_ink([300, 200, 400, 260], 1.0).trace_plan().to_metric_outline();
    let room = list_rooms(&outline, "living")[0];
    assert!(compute_room_size(room).abs_diff_eq([380.0, 612.0].into(), 3.0) && room.holes.is_empty(), "{room:?}");
}

#[test]
fn a_ragged_terrace_becomes_a_rectangle() {
    let mut flat = LogitBuilder::create_flat("LIVING ROOM");
    let strips = [(100, 940), (170, 1000), (240, 950), (310, 1040), (380, 970)];
    for (left, bottom) in strips {
        flat.add_structure([left - 8, 736, left + 78, bottom + 8], StructureClass::Railing);
    }
    for (left, bottom) in strips {
        flat.add_floor([left, 736, left + 70, bottom], ZoneClass::Balcony);
    }
    let parsed_plan = flat.add_structure([200, 712, 380, 736], StructureClass::Sliding).trace_plan();
    let outline = parsed_plan.to_metric_outline();
    let terrace = list_rooms(&outline, "balcony")[0];
    assert_eq!(terrace.polygon.len(), 4);
    assert!(compute_room_size(terrace).abs_diff_eq([350.0, 204.0].into(), 12.0), "{terrace:?}");
    assert_warning(&parsed_plan, "Its edge is unclear in the picture");
}

#[test]
fn a_slanted_face_is_squared_only_if_it_is_mostly_an_opening() {
    let is_square = |class| {
        let mut flat = LogitBuilder::create_flat("LIVING ROOM");
        for step in 0..14 {
            flat.add_structure([912 - 2 * (14 - step), 452 + 18 * step, 936, 470 + 18 * step], class);
        }
        flat.add_object([712, 452, 912, 712], ObjectClass::Background).add_text([790, 600], "STUDY");
        let outline = flat.trace_plan().outline;
        let ring = &list_rooms(&outline, "office")[0].polygon;
        ring.windows(2).all(|edge| (0..2).any(|axis| (edge[0][axis] - edge[1][axis]).abs() < 0.01))
            && (0..2).any(|axis| (ring[0][axis] - ring[ring.len() - 1][axis]).abs() < 0.01)
    };
    assert_eq!([StructureClass::Window, StructureClass::Wall].map(is_square), [true, false]);
}

#[test]
fn an_enclosed_gap_with_a_caption_is_no_balcony() {
    let count_balconies = |text| {
        let mut flat = LogitBuilder::create_flat("LIVING ROOM");
        flat.add_structure([92, 736, 558, 900], StructureClass::Railing)
            .add_floor([100, 736, 550, 892], ZoneClass::Balcony);
        flat.add_structure([220, 712, 400, 736], StructureClass::Window).add_text([325, 810], text);
        list_rooms(&flat.trace_plan().outline, "balcony").len()
    };
    assert_eq!(["GROUND FLOOR", "BALCONY"].map(count_balconies), [0, 1]);
}

#[test]
fn a_toilet_in_a_shallow_cupboard_is_a_boiler() {
    let mut flat = LogitBuilder::create_flat("LIVING ROOM");
    flat.add_structure([100, 600, 170, 712], StructureClass::Wall).add_floor([100, 610, 160, 712], ZoneClass::Closet);
    flat.add_structure([160, 626, 170, 700], StructureClass::Door)
        .add_object([108, 640, 152, 684], ObjectClass::Toilet);
    let outline = flat.trace_plan().outline;
    let counts = ["toilet", "built_in_wardrobe"].map(|kind| count_fixtures(&outline, kind));
    assert_eq!((outline.rooms.len(), counts), (4, [1, 1]));
}

#[test]
fn an_unnamed_hall_is_divided_from_the_kitchen() {
    let mut flat = LogitBuilder::create_flat("KITCHEN");
    flat.remove_text("HALL")
        .add_floor([550, 500, 562, 580], ZoneClass::Room)
        .add_floor([550, 452, 562, 600], ZoneClass::Room);
    let parsed_plan = flat.trace_plan();
    let outline = parsed_plan.to_metric_outline();
    assert!(compute_room_size(list_rooms(&outline, "hall")[0]).abs_diff_eq([144.0, 260.0].into(), 8.0));
    assert_warning(&parsed_plan, "The plan names no hall, so this one is assumed. [Join the rooms]");
}

#[test]
fn a_utility_room_keeps_its_sink() {
    let mut flat = LogitBuilder::create_flat("LIVING ROOM");
    flat.remove_text("BEDROOM").add_text([740, 250], "UTILITY").add_object([852, 200, 912, 440], ObjectClass::Kitchen);
    let outline = flat.add_object([856, 280, 912, 340], ObjectClass::KitchenSink).trace_plan().outline;
    assert_eq!(["sink", "kitchen_sink", "kitchen"].map(|kind| count_fixtures(&outline, kind)), [2, 0, 0]);
}

#[test]
fn an_island_beyond_the_divider_of_its_kitchen_is_kept() {
    let mut flat = LogitBuilder::create_flat("LIVING ROOM");
    flat.remove_text("LIVING ROOM").add_text([325, 200], "LIVING ROOM").add_text([325, 228], "4.50m x 4.50m");
    flat.add_text([325, 600], "KITCHEN").add_text([325, 628], "4.50m x 1.62m");
    flat.add_object([100, 652, 400, 712], ObjectClass::Kitchen).add_object([200, 656, 256, 708], ObjectClass::Hob);
    let outline = flat.add_object([160, 420, 320, 500], ObjectClass::Kitchen).trace_plan().outline;
    assert_eq!((outline.open_boundaries.len(), count_fixtures(&outline, "kitchen")), (1, 2));
}

#[test]
fn a_window_with_two_swings_is_a_french_window() {
    let mut flat = LogitBuilder::create_flat("LIVING ROOM");
    flat.add_object([220, 100, 256, 136], ObjectClass::Hinge).add_object([364, 100, 400, 136], ObjectClass::Hinge);
    let outline = flat.trace_plan().outline;
    assert_eq!(outline.doors.iter().filter(|door| door.kind == DoorKind::DoubleDoor).count(), 1);
    assert_eq!(outline.windows.len(), 1);
}

#[test]
fn a_short_peninsula_is_kept() {
    let mut flat = LogitBuilder::create_flat("KITCHEN");
    flat.add_object([100, 652, 400, 712], ObjectClass::Kitchen).add_object([352, 580, 400, 652], ObjectClass::Kitchen);
    assert_eq!(count_fixtures(&flat.trace_plan().outline, "kitchen"), 2);
}

#[test]
fn a_cupboard_that_turns_a_corner_is_no_room() {
    let mut flat = LogitBuilder::create_flat("LIVING ROOM");
    flat.add_structure([100, 520, 160, 712], StructureClass::Wall)
        .add_structure([100, 652, 300, 712], StructureClass::Wall);
    flat.add_floor([100, 526, 154, 712], ZoneClass::Closet).add_floor([100, 658, 294, 712], ZoneClass::Closet);
    let outline = flat.add_structure([180, 652, 280, 658], StructureClass::Door).trace_plan().outline;
    assert_eq!((outline.rooms.len(), count_fixtures(&outline, "built_in_wardrobe")), (4, 2));
}

#[test]
fn a_bowl_that_looks_like_a_basin_joins_its_cistern() {
    let mut flat = LogitBuilder::create_flat("LIVING ROOM");
    let outline = flat.add_object([840, 500, 884, 540], ObjectClass::Sink).trace_plan().outline;
    assert_eq!(["toilet", "sink"].map(|kind| count_fixtures(&outline, kind)), [1, 1]);
}
