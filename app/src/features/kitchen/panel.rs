//! The Kitchen section of a run's details, and the dialog that shows its elevation large.

use alcove_geometry::kitchen::{get_run, list_kitchen_runs, list_parts, sizes::list_standard_widths};
use alcove_protocol::tools::kitchen::{EditKitchen, WorktopChoice};
use alcove_scene::{
    FrontStyle, HandleStyle, Id, Item, KitchenModule, Mm, ModuleKind, VariantArray, WallUnitKind, to_cm,
};
use alcove_shapes::resolve_colorway;
use leptos::prelude::*;

use super::{
    editor::{get_selected_run, use_run_editor},
    elevation::elevation_view,
};
use crate::{
    features::fitted::dialog::parts_table,
    state::{use_document, use_editor, use_ui},
    widgets::{
        button, div_container, empty_view, length_field, reactive_view, section, select_field, size_parameter_field,
        text_paragraph,
    },
};

/// A list of `labels` that calls `edit_kitchen` with what `to_input` makes of the chosen index.
fn choice_field(
    label: &str,
    labels: Vec<String>,
    chosen: Signal<Option<usize>>,
    to_input: impl Fn(usize) -> Option<EditKitchen> + Send + Sync + 'static,
) -> AnyView {
    let options = labels.into_iter().enumerate().map(|(index, label)| (index.to_string(), label)).collect();
    let chosen = Signal::derive(move || chosen.get().map(|index| index.to_string()).unwrap_or_default());
    select_field(label, options, chosen, move |index| {
        index.parse().ok().and_then(&to_input).into_iter().for_each(|input| use_run_editor().submit_edit(input))
    })
}

fn module_fields() -> AnyView {
    let editor = use_run_editor();
    let selected = Memo::new(move |_| {
        let ((_, item), index) = (get_selected_run()?, editor.get_selected_index()?);
        let run = get_run(&item)?;
        run.iter_offsets().nth(index).map(|(offset, module)| (index, offset, module, run.system))
    });
    let read_module = move |read: fn(KitchenModule) -> usize| {
        Signal::derive(move || selected.get().map(|(_, _, module, _)| read(module)))
    };
    let create_input =
        move || EditKitchen { module: selected.get_untracked().map(|(index, ..)| index + 1), ..Default::default() };
    let kind = Memo::new(move |_| selected.get().map(|(_, _, module, system)| (module.kind, system)));
    // It is apart from the other fields, which keep their focus when the kind changes.
    let width_field = move || {
        let Some((kind, system)) = kind.get() else { return empty_view() };
        let width = Signal::derive(move || selected.get().map_or(0, |(_, _, module, _)| module.width));
        let mut widths = list_standard_widths(system, kind).to_vec();
        widths.sort_unstable();
        let set_width = move |width_cm| EditKitchen { width_cm: Some(width_cm), ..create_input() };
        if widths.is_empty() {
            let value = Signal::derive(move || width.get().into());
            return size_parameter_field("Module width", "width_cm", value, move |width_cm| {
                editor.submit_edit(set_width(width_cm))
            });
        }
        let labels = widths.iter().map(|width| use_document().format_length((*width).into())).collect();
        let widths = StoredValue::new(widths);
        let chosen =
            Signal::derive(move || widths.read_value().iter().position(|standard: &Mm| *standard == width.get()));
        choice_field("Module width", labels, chosen, move |index| {
            Some(set_width(to_cm(*widths.read_value().get(index)?)))
        })
    };
    let has_selection = Memo::new(move |_| selected.read().is_some());
    reactive_view(move || {
        if !has_selection.get() {
            return text_paragraph(
                "muted",
                "Press a module to change it, or drag it along the run. Hold Shift to drag the whole run.",
            );
        }
        let kinds = ModuleKind::VARIANTS.iter().map(|kind| kind.get_label().into()).collect();
        let wall_units = WallUnitKind::VARIANTS.iter().map(|kind| kind.get_label().into()).collect();
        let offset = Signal::derive(move || selected.get().map_or(0.0, |(_, offset, ..)| offset.into()));
        let fields = vec![
            choice_field("Module", kinds, read_module(|module| module.kind as usize), move |index| {
                Some(EditKitchen { kind: ModuleKind::VARIANTS.get(index).copied(), ..create_input() })
            }),
            reactive_view(width_field),
            choice_field("Above it", wall_units, read_module(|module| module.above as usize), move |index| {
                Some(EditKitchen { above: WallUnitKind::VARIANTS.get(index).copied(), ..create_input() })
            }),
            length_field("From the left", offset, move |offset| {
                editor.submit_edit(EditKitchen { offset_cm: Some(to_cm(offset)), ..create_input() })
            }),
        ];
        div_container("fields two", fields)
    })
}

fn style_fields() -> AnyView {
    let read_run = |read: fn(&Item) -> Option<usize>| Signal::from(Memo::new(move |_| read(&get_selected_run()?.1)));
    let to_labels = |labels: &[&str]| labels.iter().map(|label| (*label).into()).collect();
    let worktop = read_run(|item| {
        let accent = resolve_colorway(item).accent;
        Some(WorktopChoice::FINISHES.iter().position(|(.., finish)| *finish == accent).map_or(0, |index| index + 1))
    });
    let worktop_labels = ["As the colourway"].into_iter().chain(WorktopChoice::FINISHES.map(|(_, label, _)| label));
    let fields = vec![
        choice_field(
            "Fronts",
            to_labels(&["Flat", "Shaker", "Reeded"]),
            read_run(|item| Some(get_run(item)?.fronts as usize)),
            |index| Some(EditKitchen { fronts: FrontStyle::VARIANTS.get(index).copied(), ..Default::default() }),
        ),
        choice_field(
            "Handles",
            to_labels(&["Bars", "Knobs", "None"]),
            read_run(|item| Some(get_run(item)?.handles as usize)),
            |index| Some(EditKitchen { handles: HandleStyle::VARIANTS.get(index).copied(), ..Default::default() }),
        ),
        choice_field("Worktop", worktop_labels.map(String::from).collect(), worktop, |index| {
            Some(EditKitchen {
                worktop: Some(WorktopChoice::FINISHES.get(index.checked_sub(1)?)?.0),
                ..Default::default()
            })
        }),
    ];
    div_container("fields two", fields)
}

/// The confirmed runs of the kitchen that the selected run is in.
fn list_selected_runs() -> Vec<(Id, Item)> {
    let layout = use_document().layout.get();
    let Some(placed) = use_editor().selection.read().first().and_then(|id| layout.get_item(id)) else {
        return Vec::new();
    };
    let runs = placed.room.as_ref().map_or(vec![placed], |room| list_kitchen_runs(&layout, room));
    runs.into_iter().map(|run| (run.id.clone(), run.item.clone())).collect()
}

fn parts_list() -> AnyView {
    let table = reactive_view(|| {
        let (document, runs) = (use_document(), list_selected_runs());
        let runs: Vec<&Item> = runs.iter().map(|(_, item)| item).collect();
        parts_table(&list_parts(&runs, &document.plan.get(), document.units.get(), &document.home.read().settings))
    });
    view! { <details class="parts"><summary>"Parts of the whole kitchen"</summary>{table}</details> }.into_any()
}

fn editing_fields() -> Vec<AnyView> {
    if use_document().read_only { Vec::new() } else { vec![module_fields(), style_fields()] }
}

fn open_elevation_dialog() {
    use_ui().open_dialog("Kitchen elevation", "wide", || {
        let run_ids = Memo::new(|_| Vec::from_iter(list_selected_runs().into_iter().map(|(id, _)| id)));
        let show_next_run = move || {
            let (ids, selection) = (run_ids.get_untracked(), use_editor().selection.get_untracked());
            let next = ids.iter().cycle().take(2 * ids.len()).skip_while(|id| !selection.contains(id)).nth(1);
            use_editor().select(next.cloned().into_iter().collect());
        };
        let next_button = reactive_view(move || match run_ids.read().len() {
            0 | 1 => empty_view(),
            _ => button("small", None, "Next run", show_next_run),
        });
        let fields = div_container("elevation-fields", editing_fields());
        div_container("stack kitchen-dialog", vec![elevation_view(), fields, next_button])
    });
}

/// Empty unless the item `id` is a kitchen run.
pub fn kitchen_section(id: &Id) -> AnyView {
    if use_document().home.read_untracked().items.get(id).and_then(get_run).is_none() {
        return empty_view();
    }
    let mut children =
        vec![elevation_view(), button("quiet small block", None, "Enlarge the elevation", open_elevation_dialog)];
    children.extend(editing_fields());
    children.push(parts_list());
    section("Kitchen", children)
}
