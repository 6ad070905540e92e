//! Tracing repairs what the network splits, joins or leaves ragged.

use alcove_floorplan::{
    outline::{DoorKind, Outline},
    readers::segmentation::{ObjectClass, StructureClass, ZoneClass},
};

use super::{
    inferences::{assert_warning, count_fixtures},
    logits::{CM_PER_PIXEL, LogitBuilder},
};

fn list_purposes(outline: &Outline) -> Vec<&str> {
    let mut purposes = Vec::from_iter(outline.rooms.iter().map(|room| room.kind.as_deref().unwrap_or_default()));
    purposes.sort_unstable();
    purposes
}

fn create_flat() -> LogitBuilder {
    LogitBuilder::create_flat("LIVING ROOM")
}

#[test]
fn an_uncertain_end_of_a_bath_is_no_shower() {
    let mut flat = create_flat();
    flat.add_ambiguous_object([742, 640, 812, 712], [ObjectClass::Shower, ObjectClass::Bathtub]);
    let outline = flat.trace_plan().outline;
    assert_eq!([count_fixtures(&outline, "bathtub"), count_fixtures(&outline, "shower")], [1, 0]);
}

#[test]
fn the_deeper_of_two_basins_is_the_toilet() {
    let outline = create_flat().add_object([850, 500, 912, 540], ObjectClass::Sink).trace_plan().outline;
    assert_eq!([count_fixtures(&outline, "toilet"), count_fixtures(&outline, "sink")], [1, 1]);
}

#[test]
fn a_worktop_continues_over_its_fridge() {
    let mut flat = LogitBuilder::create_flat("KITCHEN");
    flat.add_object([200, 500, 400, 580], ObjectClass::Kitchen).add_object([270, 510, 330, 570], ObjectClass::Fridge);
    let outline = flat.trace_plan().outline;
    let worktops = Vec::from_iter(outline.fixtures.iter().filter(|fixture| fixture.kind == "kitchen"));
    assert_eq!((worktops.len(), count_fixtures(&outline, "fridge")), (1, 1));
    let xs = worktops[0].polygon.iter().map(|point| point[0] * f64::from(CM_PER_PIXEL));
    assert!(xs.clone().fold(0.0, f64::max) - xs.fold(f64::MAX, f64::min) > 190.0);
}

#[test]
fn a_niche_is_no_door_to_the_room_behind_it() {
    let mut flat = create_flat();
    flat.add_structure([530, 150, 550, 350], StructureClass::Wall)
        .add_structure([530, 200, 546, 290], StructureClass::Door);
    assert_eq!(flat.trace_plan().outline.doors.len(), 4);
}

#[test]
fn a_window_across_a_partition_is_one_for_each_room() {
    let mut flat = create_flat();
    flat.add_structure([220, 76, 810, 100], StructureClass::Wall)
        .add_structure([400, 76, 712, 100], StructureClass::Window);
    assert_eq!(flat.trace_plan().outline.windows.len(), 2);
}

#[test]
fn a_ragged_window_leaves_its_room_square() {
    let mut flat = create_flat();
    flat.add_structure([220, 100, 300, 130], StructureClass::Window);
    let outline = flat.trace_plan().outline;
    assert!(outline.rooms.iter().all(|room| room.polygon.len() == 4));
    assert_eq!(outline.windows.len(), 2);
}

#[test]
fn a_small_lobby_with_three_doors_is_a_room() {
    let mut flat = create_flat();
    flat.remove_text("HALL").add_structure([562, 452, 700, 712], StructureClass::Wall);
    flat.add_floor([562, 452, 700, 520], ZoneClass::Room);
    for wall in [[550, 500, 562, 580], [700, 500, 712, 580], [590, 712, 676, 736]] {
        flat.add_structure(wall, StructureClass::Wall);
    }
    for door in [[550, 454, 562, 518], [700, 454, 712, 518], [200, 712, 286, 736]] {
        flat.add_structure(door, StructureClass::Door);
    }
    let outline = flat.trace_plan().outline;
    assert_eq!((outline.rooms.len(), outline.doors.len()), (4, 4));
}

#[test]
fn a_cupboard_that_opens_only_outside_is_left_out() {
    let mut flat = create_flat();
    flat.add_structure([912, 150, 1000, 270], StructureClass::Wall).add_floor([924, 170, 984, 250], ZoneClass::Closet);
    flat.add_structure([984, 186, 1000, 230], StructureClass::Door);
    assert_eq!(count_fixtures(&flat.trace_plan().outline, "built_in_wardrobe"), 0);
}

#[test]
fn a_room_that_the_pictures_edge_cuts_is_left_out() {
    let mut flat = create_flat();
    flat.add_structure([936, 76, 1152, 460], StructureClass::Wall).add_floor([936, 100, 1152, 440], ZoneClass::Room);
    flat.add_structure([1000, 440, 1080, 460], StructureClass::Door)
        .add_structure([1152, 0, 1200, 500], StructureClass::Outside);
    flat.add_structure([1130, 100, 1152, 250], StructureClass::Wall);
    assert_eq!(flat.trace_plan().outline.rooms.len(), 4);
}

#[test]
fn a_free_standing_wall_with_a_return_is_kept() {
    let mut flat = create_flat();
    flat.add_structure([220, 500, 420, 530], StructureClass::Wall)
        .add_structure([220, 530, 232, 600], StructureClass::Wall);
    let parsed_plan = flat.trace_plan();
    assert_eq!(parsed_plan.outline.rooms.iter().map(|room| room.holes.len()).sum::<usize>(), 1);
    assert_warning(&parsed_plan, "The living room: A wall may be drawn here, and was left out.");
}

#[test]
fn a_door_without_a_swing_among_doors_with_swings_gets_a_warning() {
    let mut flat = create_flat();
    for hinge in [[590, 404, 626, 440], [514, 500, 550, 536], [590, 676, 626, 712]] {
        flat.add_object(hinge, ObjectClass::Hinge);
    }
    assert_warning(&flat.trace_plan(), "No swing was seen, so it may be an archway. [Make it an archway]");
}

#[test]
fn sliding_panes_to_nowhere_in_a_flat_may_be_a_window() {
    let parsed_plan = create_flat().add_structure([200, 76, 400, 100], StructureClass::Sliding).trace_plan();
    assert!(parsed_plan.outline.doors.iter().any(|door| door.kind == DoorKind::SlidingDoor));
    assert_warning(&parsed_plan, "leads to no balcony or terrace, so it may be a window. [Make it a window]");
}

#[test]
fn a_badly_read_name_takes_the_nearest_term() {
    let parsed_plan = create_flat().remove_text("BEDROOM").add_text([740, 250], "HEDBOOM 1").trace_plan();
    assert_eq!(list_purposes(&parsed_plan.outline), ["bathroom", "bedroom", "hall", "living"]);
    assert_warning(&parsed_plan, "Bedroom 1: Its name was read as \"Hedboom 1\", and corrected.");
}

#[test]
fn a_flat_whose_only_room_is_named_kitchen_is_a_studio() {
    let mut flat = LogitBuilder::create_flat("KITCHEN");
    let outline = flat.remove_text("BEDROOM").add_text([740, 250], "STORE").trace_plan().outline;
    assert_eq!(list_purposes(&outline), ["bathroom", "hall", "storage", "studio"]);
}

#[test]
fn a_terrace_by_the_front_door_gets_a_warning_and_a_porch_does_not() {
    assert_warning(&create_flat().add_text([630, 860], "TERRACE").trace_plan(), "for the printed name \"Terrace\"");
    assert_eq!(create_flat().add_text([630, 860], "PORCH").trace_plan().warnings, []);
}

#[test]
fn a_terrace_whose_edge_is_not_drawn_gets_a_warning() {
    let mut flat = create_flat();
    flat.add_structure([96, 736, 404, 944], StructureClass::Railing)
        .add_floor([100, 736, 400, 940], ZoneClass::Balcony);
    flat.add_structure([200, 712, 286, 736], StructureClass::Door);
    assert_warning(&flat.trace_plan(), "The balcony: Its edge is unclear in the picture");
    let parsed_plan = flat.set_ink([100, 736, 400, 940], 0.2).trace_plan();
    assert!(parsed_plan.warnings.iter().all(|warning| !warning.message.contains("Its edge")));
}
