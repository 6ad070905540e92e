use alcove_geometry::{
    checks::is_valid_pose,
    kitchen::{
        compute_fitting,
        editing::{LengthShortfall, RunEnd, choose_width, get_min_length, move_module, replace_module, resize_run},
        get_run, list_kitchen_runs,
        sizes::{create_module, find_standard_width, list_standard_widths},
    },
    labels::format_definite_name,
};
use alcove_protocol::tools::{
    fitted::PartRow,
    kitchen::{EditKitchen, EditKitchenOutput, WorktopChoice},
    style::SetColorway,
};
use alcove_scene::{FormattedMoney, Item, Kind, KitchenModule, KitchenRun, Mm};
use alcove_shapes::resolve_colorway;

use super::list_kitchen_parts;
use crate::{
    prelude::*,
    services::placement::{check_unlocked, convert_cm_to_mm, write_item},
};

inventory::submit! { ToolDefinition::from_edit::<EditKitchen>(ToolGroup::Furnish) }

const MODULE_LIST_CHARS: usize = 500;
const MAX_LISTED_RUNS: usize = 6;

fn get_wire_name(value: impl serde::Serialize) -> String {
    json!(value).as_str().unwrap_or_default().into()
}

/// The module that `input` asks for in place of `old`.
fn build_module(cx: &ToolContext, input: &EditKitchen, run: &KitchenRun, old: KitchenModule) -> Result<KitchenModule> {
    let kind = input.kind.unwrap_or(old.kind);
    let width = match input.width_cm {
        None if kind == old.kind => old.width,
        None => choose_width(run, kind, old.width),
        Some(width_cm) => find_standard_width(run.system, kind, convert_cm_to_mm(width_cm)).ok_or_else(|| {
            let mut widths = list_standard_widths(run.system, kind).to_vec();
            widths.sort_unstable();
            let widths: Vec<_> = widths.into_iter().map(|width| cx.get_display_units().format_length(width)).collect();
            let requirement = format!("be a standard width for `{}`", get_wire_name(kind));
            ToolError::invalid_parameter(
                "width_cm",
                &requirement,
                width_cm,
                format!("Use one of {}.", widths.join(", ")),
            )
        })?,
    };
    let module = create_module(kind, width);
    if kind.is_tall() && input.above.is_some_and(|above| above != module.above) {
        let suggestion = "Change the module's `kind` first.";
        return Err(ToolError::invalid_parameter(
            "above",
            "be `none` over a tall module",
            json!(input.above),
            suggestion,
        ));
    }
    // What the person hung above stays, unless the new kind needs something else there.
    let keeps_wall_unit = module.above == create_module(old.kind, width).above;
    Ok(KitchenModule { above: input.above.unwrap_or(if keeps_wall_unit { old.above } else { module.above }), ..module })
}

/// Applies the parameters that concern the module at `index`. Returns its new index and a summary.
fn edit_module(cx: &ToolContext, input: &EditKitchen, run: &mut KitchenRun, index: usize) -> Result<(usize, String)> {
    let Some(&old) = run.modules.get(index) else {
        let requirement = format!("be at most {}, the number of modules of this run", run.modules.len());
        return Err(ToolError::invalid_parameter(
            "module",
            &requirement,
            index + 1,
            "Call with only `item` to list them.",
        ));
    };
    let module = build_module(cx, input, run, old)?;
    let mut index = replace_module(run, index, module).map_err(|LengthShortfall(shortfall)| {
        let [width, shortfall] = [module.width, shortfall].map(|length| cx.get_display_units().format_length(length));
        let detail = format!(
            "The run is {shortfall} too short for a module of {width}: it has no plain cabinet left to narrow."
        );
        ToolError::invalid(detail, "Make the run longer, or turn another appliance into a cupboard first.")
            .with_parameter(if input.width_cm.is_some() { "width_cm" } else { "kind" })
    })?;
    if let Some(offset_cm) = input.offset_cm {
        index = move_module(run, index, convert_cm_to_mm(offset_cm));
    }
    let [old_label, label] = [old.kind, module.kind].map(|kind| kind.get_label().to_ascii_lowercase());
    let summary = match () {
        _ if old.kind != module.kind => format!("Changed the {old_label} to the {label}"),
        _ if input.offset_cm.is_some() => format!("Moved the {label}"),
        _ => format!("Changed the {label}"),
    };
    Ok((index, summary))
}

/// `item` with a new `length`. Without an `end`, it moves one at which the run still fits, and which joins no other run.
fn change_length(cx: &ToolContext, id: &Id, item: &Item, end: Option<RunEnd>, length: Mm) -> Result<Item> {
    let min_length = get_run(item).map_or(0, get_min_length);
    if length < min_length {
        let requirement = format!("be at least {}, the length of the run's appliances and corners", to_cm(min_length));
        let suggestion = "Turn an appliance into a cupboard first.";
        return Err(ToolError::invalid_parameter("length_cm", &requirement, to_cm(length), suggestion));
    }
    let resize_at = |end: RunEnd| {
        let mut resized = item.clone();
        resize_run(&mut resized, end, length);
        resized
    };
    let layout = cx.get_layout();
    let is_blocked = |end: &RunEnd| {
        let mut longer = item.clone();
        resize_run(&mut longer, *end, length.max(item.size.width + item.size.depth / 2));
        let joints = compute_fitting(item, &Vec::from_iter(cx.home.items.values()), &cx.plan).joints;
        joints[*end as usize].is_some() || !is_valid_pose(&layout, &layout.build_placed_item(id.clone(), longer))
    };
    Ok(resize_at(
        end.or_else(|| [RunEnd::Right, RunEnd::Left].into_iter().min_by_key(is_blocked)).unwrap_or(RunEnd::Right),
    ))
}

fn apply_style(input: &EditKitchen, item: &mut Item) {
    if let Some((_, label, finish)) =
        WorktopChoice::FINISHES.into_iter().find(|(choice, ..)| Some(*choice) == input.worktop)
    {
        item.colorway = resolve_colorway(item);
        let fronts_name = item.colorway.name.split(',').next().unwrap_or_default();
        item.colorway.name = format!("{fronts_name}, {} worktop", label.to_ascii_lowercase());
        item.colorway.accent = finish;
    }
    if let Some(run) = &mut item.shape.kitchen {
        (run.fronts, run.handles) = (input.fronts.unwrap_or(run.fronts), input.handles.unwrap_or(run.handles));
    }
}

/// Recolors the fronts of the run `id`, and keeps its worktop.
fn recolor_fronts(cx: &mut ToolContext, id: &Id, color: &str) -> Result<()> {
    let old = resolve_colorway(&cx.find_item(id)?.1);
    let input = SetColorway { item: Some(id.to_string()), colorway: color.into(), ..Default::default() };
    cx.run_tool(&input).map_err(|error| error.with_parameter("color"))?;
    if let Some(run) = cx.home.items.get_mut(id) {
        let worktop_suffix = old.name.find(',').map_or("", |index| &old.name[index..]);
        run.colorway.name = format!("{}{worktop_suffix}", run.colorway.name.split(',').next().unwrap_or_default());
        run.colorway.accent = old.accent;
    }
    Ok(())
}

/// The first run in the room that `reference` names. `kitchen` also means the only room that has runs.
fn find_first_run(cx: &ToolContext, reference: &str) -> Option<(Id, Item)> {
    let runs = cx.home.items.iter().filter(|(_, item)| get_run(item).is_some());
    let runs: Vec<_> = runs.filter_map(|(id, item)| Some((id, item, &cx.plan.find_item_room(item)?.id))).collect();
    let only_room = runs.first().map(|(.., room)| *room).filter(|room| runs.iter().all(|(.., other)| other == room));
    let implied_room = only_room.filter(|_| reference.to_lowercase().contains("kitchen")).cloned();
    let room = implied_room.or_else(|| cx.find_room_id(reference).ok())?;
    runs.into_iter().find(|(.., other)| **other == room).map(|(id, item, _)| (id.clone(), item.clone()))
}

/// The runs of the kitchen that the run `id` is in, itself included.
fn list_run_ids(cx: &ToolContext, id: &Id) -> Vec<Id> {
    let layout = cx.get_layout();
    match layout.get_item(id).and_then(|placed| placed.room.as_ref()) {
        Some(room) => list_kitchen_runs(&layout, room).into_iter().map(|run| run.id.clone()).collect(),
        None => vec![id.clone()],
    }
}

/// Lists the parts from `first_part`, or none if that is `None`.
fn build_output(cx: &ToolContext, id: Id, module: Option<usize>, first_part: Option<usize>) -> EditKitchenOutput {
    let run_ids = list_run_ids(cx, &id);
    let parts = list_kitchen_parts(&cx.home, &cx.plan, &run_ids, cx.get_display_units());
    let mut output = EditKitchenOutput {
        module,
        other_runs: run_ids.into_iter().filter(|other| *other != id).take(MAX_LISTED_RUNS).collect(),
        figures: parts.list_figures_with_total(),
        cost: parts.get_single_currency_total().map(FormattedMoney),
        item: id,
        ..Default::default()
    };
    let Some((item, run)) = cx.home.items.get(&output.item).and_then(|item| Some((item, get_run(item)?))) else {
        return output;
    };
    let wall_units = compute_fitting(item, &[], &cx.plan).wall_units;
    let describe_module = |(index, module): (usize, &KitchenModule)| {
        let above = wall_units
            .iter()
            .find(|unit| unit.module_index == index)
            .map(|unit| format!(" +{}", get_wire_name(unit.kind)));
        format!("{} {} {}{}", index + 1, get_wire_name(module.kind), to_cm(module.width), above.unwrap_or_default())
    };
    output.length_cm = to_cm(item.size.width);
    (output.modules, output.more_modules) =
        truncate_rows(&output, run.modules.iter().enumerate().map(describe_module), MODULE_LIST_CHARS);
    if let Some(first_part) = first_part {
        (output.parts, output.more_parts) =
            truncate_rows(&output, parts.parts.iter().skip(first_part).map(PartRow::from), usize::MAX);
    }
    output
}

impl EditTool for EditKitchen {
    fn run(self, cx: &mut ToolContext) -> Result<EditResult<EditKitchenOutput>> {
        let (id, mut item) = cx.find_item(&self.item).or_else(|error| find_first_run(cx, &self.item).ok_or(error))?;
        if get_run(&item).is_none() {
            let runs: Vec<&Id> = cx
                .home
                .items
                .iter()
                .filter(|(_, item)| item.kind == Kind::Kitchen)
                .map(|(id, _)| id)
                .take(MAX_LISTED_RUNS)
                .collect();
            let error = ToolError::invalid_parameter(
                "item",
                "be a kitchen run",
                &id,
                "Name a run, or make one with plan_kitchen.",
            );
            return Err(error.with_field("alternatives", runs));
        }
        let changes_module = self.kind.is_some() || self.above.is_some() || self.width_cm.or(self.offset_cm).is_some();
        let changes_style =
            self.fronts.is_some() || self.handles.is_some() || self.worktop.is_some() || self.color.is_some();
        let (name, mut summary, mut number) = (format_definite_name(&item.name), None, None);
        if changes_module || self.length_cm.is_some() {
            check_unlocked(&id, &item)?;
            let length = self.length_cm.map(convert_cm_to_mm);
            if let Some(run) = item.shape.kitchen.as_deref_mut().filter(|_| changes_module) {
                let index = self.module.ok_or_else(|| ToolError::missing_parameter("module"))? - 1;
                let (index, module_summary) = edit_module(cx, &self, run, index)?;
                (number, summary) =
                    (Some(index + 1).filter(|_| length.is_none()), Some(format!("{module_summary} in {name}")));
            }
            if let Some(length) = length {
                item = change_length(cx, &id, &item, self.end, length)?;
                summary = Some(format!("Changed the length of {name}"));
                write_item(cx, &cx.get_layout(), &id, item)?;
            } else {
                cx.home.items.insert(id.clone(), item);
            }
        }
        if changes_style {
            for run_id in list_run_ids(cx, &id) {
                self.color.iter().try_for_each(|color| recolor_fronts(cx, &run_id, color))?;
                cx.home.items.get_mut(&run_id).into_iter().for_each(|run| apply_style(&self, run));
            }
        }
        let first_part = (summary.is_none() && !changes_style).then_some(self.skip_parts);
        let summary = summary.unwrap_or_else(|| "Changed the kitchen's style".into());
        Ok(EditResult::from_output_builder(summary, move |cx| build_output(cx, id, number, first_part)))
    }
}
