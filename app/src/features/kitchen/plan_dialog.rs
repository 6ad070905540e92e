//! The dialog that offers a room's kitchen layouts.

use alcove_geometry::kitchen::KitchenShape;
use alcove_protocol::tools::{
    ToolCall,
    kitchen::{KitchenAppliance, PlanKitchen},
};
use leptos::prelude::*;

use crate::{
    features::fitted::dialog::{planned_layout_cards, toggle_chip},
    state::{use_editor, use_ui},
    widgets::{control_group, div_container},
};

const SHAPE_LABELS: [(Option<KitchenShape>, &str); 5] = [
    (None, "Any shape"),
    (Some(KitchenShape::OneWall), "One wall"),
    (Some(KitchenShape::Galley), "Galley"),
    (Some(KitchenShape::L), "L"),
    (Some(KitchenShape::U), "U"),
];

pub fn open_plan_dialog() {
    let Some(room) = use_editor().room.get_untracked() else { return use_ui().show_error("Choose a room first.") };
    use_ui().open_dialog("Plan the kitchen", "wide", move || {
        let appliances = Some(vec![KitchenAppliance::Dishwasher]);
        let input = RwSignal::new(PlanKitchen { room: room.to_string(), appliances, ..Default::default() });
        let shape_chips = SHAPE_LABELS.map(|(shape, label)| {
            toggle_chip(label, Signal::derive(move || input.read().shape == shape), move || {
                input.update(|input| input.shape = shape)
            })
        });
        let render_chip = |label, is_pressed: fn(&PlanKitchen) -> bool, toggle_option: fn(&mut PlanKitchen)| {
            toggle_chip(label, Signal::derive(move || is_pressed(&input.read())), move || input.update(toggle_option))
        };
        let option_chips = vec![
            render_chip("Island", |input| input.island.is_some(), |input| input.island = input.island.xor(Some(true))),
            render_chip(
                "Dishwasher",
                |input| has_appliance(input, KitchenAppliance::Dishwasher),
                |input| toggle_appliance(input, KitchenAppliance::Dishwasher),
            ),
            render_chip(
                "Washing machine",
                |input| has_appliance(input, KitchenAppliance::Washer),
                |input| toggle_appliance(input, KitchenAppliance::Washer),
            ),
            render_chip("The sink may move", |input| input.move_sink, |input| input.move_sink ^= true),
        ];
        let groups = vec![
            control_group("use-chips", "Shape", shape_chips.into()),
            control_group("use-chips", "With", option_chips),
        ];
        let cards = planned_layout_cards(Signal::derive(move || ToolCall::new(&*input.read())));
        div_container("stack", vec![div_container("layouts-head", groups), cards])
    });
}

fn has_appliance(input: &PlanKitchen, appliance: KitchenAppliance) -> bool {
    input.appliances.iter().flatten().any(|listed| *listed == appliance)
}

fn toggle_appliance(input: &mut PlanKitchen, appliance: KitchenAppliance) {
    let appliances = input.appliances.get_or_insert_default();
    match appliances.iter().position(|listed| *listed == appliance) {
        Some(index) => _ = appliances.remove(index),
        None => appliances.push(appliance),
    }
}
