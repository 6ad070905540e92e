//! What the network saw and the traced plan lacks gets one warning.

use alcove_floorplan::readers::{
    ParsedPlan,
    segmentation::{ObjectClass, StructureClass, ZoneClass},
};

use super::{
    inferences::{assert_warning, count_fixtures},
    logits::LogitBuilder,
};

fn count_omissions(parsed_plan: &ParsedPlan) -> usize {
    parsed_plan.warnings.iter().filter(|warning| warning.message.contains("left out")).count()
}

#[test]
fn a_fully_traced_plan_has_no_reader_warning() {
    let parsed_plan = LogitBuilder::create_flat("LIVING ROOM").trace_plan();
    assert_eq!((parsed_plan.outline.rooms.len(), parsed_plan.warnings), (4, Vec::new()));
}

#[test]
fn a_runner_up_class_is_offered_once_per_room() {
    let (mut flat, classes) =
        (LogitBuilder::create_flat("LIVING ROOM"), [ObjectClass::Background, ObjectClass::Fireplace]);
    let parsed_plan = flat
        .add_ambiguous_object([100, 300, 136, 420], classes)
        .add_ambiguous_object([514, 200, 550, 280], classes)
        .trace_plan();
    assert_warning(&parsed_plan, "The living room: A symbol that may mean \"fireplace\" was left out. [Add it here]");
    assert_eq!(count_omissions(&parsed_plan), 1);
}

#[test]
fn an_omitted_worktop_is_offered() {
    let classes = [ObjectClass::Furniture, ObjectClass::Kitchen];
    let parsed_plan =
        LogitBuilder::create_flat("KITCHEN").add_ambiguous_object([200, 500, 380, 580], classes).trace_plan();
    assert_eq!(count_fixtures(&parsed_plan.outline, "kitchen"), 0);
    assert_warning(&parsed_plan, "The kitchen: A symbol that may mean \"kitchen");
}

#[test]
fn furniture_on_a_furnished_plan_gets_no_warning() {
    let mut flat = LogitBuilder::create_flat("LIVING ROOM");
    flat.add_object([750, 240, 912, 440], ObjectClass::Bed).add_object([100, 150, 190, 370], ObjectClass::Furniture);
    flat.add_ambiguous_object([514, 200, 550, 320], [ObjectClass::Furniture, ObjectClass::Fireplace]);
    assert_eq!(count_omissions(&flat.trace_plan()), 0);
}

#[test]
fn a_fixture_that_contradicts_its_room_is_removed_with_a_warning() {
    let parsed_plan =
        LogitBuilder::create_flat("KITCHEN").add_object([100, 300, 140, 420], ObjectClass::Fireplace).trace_plan();
    assert_eq!(count_fixtures(&parsed_plan.outline, "fireplace"), 0);
    assert_warning(&parsed_plan, "The kitchen: A symbol that may mean \"fireplace\" was left out.");
}

#[test]
fn an_unused_swing_offers_a_door() {
    let parsed_plan =
        LogitBuilder::create_flat("LIVING ROOM").add_object([514, 200, 550, 236], ObjectClass::Hinge).trace_plan();
    assert_warning(
        &parsed_plan,
        "The living room: A door's swing is drawn here, so a door or a cupboard may be missing. [Add a door here]",
    );
}

#[test]
fn an_omitted_floor_with_a_door_gets_a_warning() {
    let mut flat = LogitBuilder::create_flat("LIVING ROOM");
    flat.add_structure([936, 150, 1040, 290], StructureClass::Wall).add_floor([960, 170, 1020, 270], ZoneClass::Closet);
    flat.add_structure([1020, 180, 1040, 260], StructureClass::Door);
    assert_warning(&flat.trace_plan(), "A cupboard may be drawn here, and was left out.");
}

#[test]
fn a_second_kitchen_suggests_several_homes() {
    let mut flat = LogitBuilder::create_flat("KITCHEN");
    assert_warning(&flat.remove_text("BEDROOM").add_text([740, 250], "KITCHEN").trace_plan(), "several homes");
}
