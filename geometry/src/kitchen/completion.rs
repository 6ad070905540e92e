//! Adds the essentials that a home's kitchens lack, changing as little as it can.

use alcove_scene::{Home, Id, Item, Kind, RoomType, WallKind};

use super::{
    assignment::Appliance,
    conversion::convert_kitchens,
    editing::{is_plain_cabinet, replace_module},
    essentials::{list_kitchen_runs, list_missing_appliances},
    outlines::place_on_strip,
    planner::{KitchenOptions, plan_kitchen},
    reasons::join_phrases,
    sizes::{create_module, list_standard_widths},
};
use crate::{
    checks::{
        self, Severity,
        needs::{MIN_WHOLE_HOME_ROOM_COUNT, is_partial_plan},
    },
    layout::{Layout, kitchen_run::get_run, spans::find_free_spans},
    plan::{Plan, RoomShape},
};

/// On the scale of `Appliance::list_variants`.
const WARNING_COST: f64 = 150.0;
const HINT_COST: f64 = 3.0;
const STANDALONE_FRIDGE_COST: f64 = 20.0;
/// The cost of each mm between a standalone fridge and the nearest run.
const FRIDGE_DISTANCE_WEIGHT: f64 = 0.02;
const MAX_FRIDGE_DISTANCE_MM: f64 = 2000.0;
/// A shallower run takes no appliance.
const MIN_RUN_DEPTH_MM: i32 = 450;

/// A changed run with its id, or a new item, and the cost of the choice.
type Addition = (Option<Id>, Item, f64);

/// Each way to turn a plain cabinet of the kitchen into `appliance`.
fn list_module_additions(layout: &Layout, room: &str, appliance: Appliance) -> Vec<Addition> {
    let mut additions = Vec::new();
    for placed in list_kitchen_runs(layout, room)
        .into_iter()
        .filter(|placed| !placed.item.locked && placed.item.size.depth >= MIN_RUN_DEPTH_MM)
    {
        let Some(run) = get_run(&placed.item) else { continue };
        for index in (0..run.modules.len()).filter(|index| is_plain_cabinet(run.modules[*index].kind)) {
            for &(kind, width_index, cost) in appliance.list_variants() {
                let (Some(&width), mut edited) = (list_standard_widths(run.system, kind).get(width_index), run.clone())
                else {
                    continue;
                };
                if replace_module(&mut edited, index, create_module(kind, width)).is_ok() {
                    let mut item = placed.item.clone();
                    item.shape.kitchen = Some(Box::new(edited));
                    additions.push((Some(placed.id.clone()), item, cost));
                }
            }
        }
    }
    additions
}

/// A standalone fridge at each end of each free span of wall near the kitchen.
fn list_fridge_additions(layout: &Layout, room: &RoomShape) -> Vec<Addition> {
    let (fridge, runs) = (Item::new(Kind::Fridge, room.level.clone()), list_kitchen_runs(layout, &room.id));
    let (width, mut additions) = (f64::from(fridge.size.width), Vec::new());
    for wall in room.runs.iter().filter(|wall| wall.kind == WallKind::Solid) {
        for span in
            find_free_spans(layout, room, wall, &fridge, "").into_iter().filter(|span| span.get_length() >= width)
        {
            for from in [span.from, span.to - width] {
                let item =
                    place_on_strip(&fridge, &wall.to_strip(fridge.size.depth.into()).slice_width(from, from + width));
                let center = item.at.to_vec2();
                let distances =
                    runs.iter().flat_map(|run| &run.parts).map(|part| part.find_closest_point(center).distance(center));
                let distance = distances.fold(f64::MAX, f64::min);
                additions.extend((distance <= MAX_FRIDGE_DISTANCE_MM).then_some((
                    None,
                    item,
                    STANDALONE_FRIDGE_COST + distance * FRIDGE_DISTANCE_WEIGHT,
                )));
            }
        }
    }
    additions
}

/// Adds `appliance` where it causes the fewest conflicts, and never an error. Returns whether it did.
fn add_appliance(home: &mut Home, plan: &Plan, room: &RoomShape, appliance: Appliance) -> bool {
    let layout = Layout::new(home, plan).restrict_to_room(room);
    let mut additions = list_module_additions(&layout, &room.id, appliance);
    if appliance == Appliance::Fridge {
        additions.extend(list_fridge_additions(&layout, room));
    }
    let compute_cost = |(id, item, cost): &Addition| {
        let mut trial = layout.clone();
        trial.insert_item(id.clone().unwrap_or_else(|| "added/fridge".into()), item.clone());
        let conflicts = checks::find_room_conflicts(&trial, &room.id);
        cost + conflicts
            .iter()
            .map(|conflict| if conflict.severity == Severity::Hint { HINT_COST } else { WARNING_COST })
            .sum::<f64>()
    };
    let best =
        additions.into_iter().map(|addition| (compute_cost(&addition), addition)).min_by(|a, b| a.0.total_cmp(&b.0));
    match best {
        Some((_, (Some(id), item, _))) => home.items.insert(id, item),
        Some((_, (None, item, _))) => _ = home.add_item(item),
        None => return false,
    }
    true
}

fn format_appliances(appliances: &[Appliance]) -> String {
    join_phrases(&Vec::from_iter(appliances.iter().map(|appliance| format!("a {}", appliance.get_label()))))
}

fn complete_kitchen(home: &mut Home, plan: &Plan, room: &RoomShape) -> Option<String> {
    let list_missing = |home: &Home| list_missing_appliances(&Layout::new(home, plan), &room.id);
    let missing = Some(list_missing(home)).filter(|missing| !missing.is_empty())?;
    let mut completed = home.clone();
    let (added, mut left_out): (Vec<_>, Vec<_>) =
        missing.iter().partition(|appliance| add_appliance(&mut completed, plan, room, **appliance));
    let mut sentence =
        (!added.is_empty()).then(|| format!("Assumed {}, which the kitchen lacked.", format_appliances(&added)));
    if !left_out.is_empty() {
        let options = KitchenOptions { island: Some(false), ..Default::default() };
        let planned = plan_kitchen(home, plan, &room.id, &options, 1).layouts.into_iter().next();
        // Furniture is placed afterwards, so what the plan would take out stays.
        if let Some((still_missing, layout)) = planned
            .map(|layout| (list_missing(&layout.home), layout))
            .filter(|(still_missing, _)| still_missing.len() < left_out.len())
        {
            (completed, left_out) = (layout.home, still_missing);
            for (id, item) in home.iter_furniture().filter(|(_, item)| item.host.is_none()) {
                completed.items.insert(id.clone(), item.clone());
            }
            let title = layout.title.replacen(
                |first: char| first.is_ascii_uppercase(),
                &layout.title[..1].to_ascii_lowercase(),
                1,
            );
            sentence = Some(format!(
                "Assumed a new kitchen, {title}, since there was no place for {}.",
                format_appliances(&missing)
            ));
        }
    }
    *home = completed;
    let shortage =
        (!left_out.is_empty()).then(|| format!("The kitchen has no room for {}.", format_appliances(&left_out)));
    Some(Vec::from_iter(sentence.into_iter().chain(shortage)).join(" "))
}

/// Gives each kitchen a sink, a hob and a fridge. A kitchen is a room of that purpose, or else the room with the most
/// kitchen runs. Returns, for each room that lacked one, what was assumed and what has no place. A home
/// without a kitchen gets a note on its main room.
pub fn complete_kitchens(home: &mut Home, plan: &Plan) -> Vec<(Id, String)> {
    convert_kitchens(home, plan);
    let layout = Layout::new(home, plan);
    let measure_runs = |room: &RoomShape| {
        let runs = layout.iter_items_in_room(&room.id).filter(|placed| placed.item.kind == Kind::Kitchen);
        runs.map(|run| run.item.size.width).sum::<i32>()
    };
    // The runs of an open kitchen may be drawn beyond its edge.
    let has_runs_beyond = |room: &RoomShape| {
        plan.rooms.iter().any(|other| {
            layout.get_space_index(&other.id) == layout.get_space_index(&room.id) && measure_runs(other) > 0
        })
    };
    let is_kitchen = |room: &&RoomShape| {
        home.rooms.get(&room.id).is_some_and(|room| room.purpose == RoomType::Kitchen)
            && (measure_runs(room) > 0 || !has_runs_beyond(room))
    };
    let mut rooms: Vec<&RoomShape> = plan.rooms.iter().filter(is_kitchen).collect();
    if rooms.is_empty() {
        rooms.extend(plan.rooms.iter().filter(|room| measure_runs(room) > 0).max_by_key(|room| measure_runs(room)));
    }
    let can_cook = !rooms.is_empty() || home.items.values().any(|it| matches!(it.kind, Kind::Cooker | Kind::Hob));
    if !can_cook && plan.rooms.len() >= MIN_WHOLE_HOME_ROOM_COUNT && !is_partial_plan(&layout) {
        let note = "The home has no kitchen. Plan one in this room or in another.";
        return Vec::from_iter(
            plan.find_main_room(home, &home.get_ground_level()).map(|it| (it.id.clone(), note.into())),
        );
    }
    rooms.retain(|room| !list_missing_appliances(&layout, &room.id).is_empty());
    rooms.into_iter().filter_map(|room| Some((room.id.clone(), complete_kitchen(home, plan, room)?))).collect()
}
