//! Adding notes and dimensions, by pressing the plan or by choosing what they refer to.

use alcove_geometry::{
    Plan,
    labels::capitalize_first,
    primitives::polygon::{find_closest_on_segment, iter_edges},
};
use alcove_protocol::{
    messages::ViewKind,
    tools::{
        build::PlanPoint,
        read::{MeasureDistance, MeasureDistanceOutput},
        renovation::AnnotatePlan,
    },
};
use alcove_scene::Id;
use glam::DVec2;
use leptos::prelude::*;

use crate::{
    browser::matches_media_query,
    client::use_client,
    gestures::{PointerInput, PointerPhase, use_gestures},
    state::{SHEET_MEDIA_QUERY, use_document, use_editor, use_ui},
    widgets::{
        Icon, button, div_container, empty_view, icon_button, reactive_view, section, select_field, text_field,
        text_paragraph, text_span,
    },
};

const SNAP_DISTANCE_PX: f64 = 10.0;
/// A dimension within this slope of an axis is made square to it.
const SQUARE_SLOPE: f64 = 0.08;

/// What the next press on the plan does.
#[derive(Clone, PartialEq)]
enum PendingAnnotation {
    Note(String),
    DimensionStart,
    DimensionEnd(DVec2),
}

impl PendingAnnotation {
    fn get_instruction(&self) -> &'static str {
        match self {
            Self::Note(_) => "Press the plan where the note belongs.",
            Self::DimensionStart => "Press the plan where the dimension starts.",
            Self::DimensionEnd(_) => "Now press where it ends.",
        }
    }
}

fn start_step(pending: RwSignal<Option<PendingAnnotation>>, step: PendingAnnotation) {
    // The sheet makes way for the plan, and takes the instruction with it.
    if matches_media_query(SHEET_MEDIA_QUERY) {
        use_ui().panels.is_sheet_open.set(false);
        use_ui().show_toast(step.get_instruction());
    }
    use_editor().view.set(ViewKind::Plan);
    pending.set(Some(step));
}

/// The nearest corner of a room within `reach`, or else the nearest point of a wall's face, or else `point`.
fn snap_to_room(plan: &Plan, level: &Id, point: DVec2, reach: f64) -> DVec2 {
    let edges = || plan.rooms.iter().filter(|room| room.level == *level).flat_map(|room| iter_edges(&room.outer));
    let find_nearest = |points: &mut dyn Iterator<Item = DVec2>| {
        points.filter(|it| it.distance(point) <= reach).min_by(|a, b| a.distance(point).total_cmp(&b.distance(point)))
    };
    find_nearest(&mut edges().map(|edge| edge[0]))
        .or_else(|| find_nearest(&mut edges().map(|edge| find_closest_on_segment(edge, point))))
        .unwrap_or(point)
}

fn handle_pointer(pending: RwSignal<Option<PendingAnnotation>>, pointer: &PointerInput) -> bool {
    let Some(state) = pending.get_untracked() else { return false };
    if pointer.phase != PointerPhase::Up {
        pending.maybe_update(|pending| pending.take_if(|_| pointer.phase == PointerPhase::Cancel).is_some());
        return true;
    }
    let (plan, level) = (use_document().plan.get_untracked(), use_editor().level.get_untracked());
    let snap = |point| {
        snap_to_room(&plan, &level, point, if pointer.is_alt_down { 0.0 } else { SNAP_DISTANCE_PX * pointer.mm_per_px })
    };
    let (text, at, to) = match state {
        PendingAnnotation::Note(text) => (Some(text), pointer.position_mm, None),
        PendingAnnotation::DimensionStart => {
            start_step(pending, PendingAnnotation::DimensionEnd(snap(pointer.position_mm)));
            return true;
        }
        PendingAnnotation::DimensionEnd(start) => {
            let offset = pointer.position_mm - start;
            let is_kept = offset.abs().cmpgt(DVec2::splat(offset.length() * SQUARE_SLOPE));
            (None, start, Some(snap(start + DVec2::select(is_kept, offset, DVec2::ZERO))))
        }
    };
    pending.set(None);
    let (at, to, level) = (Some(PlanPoint::from_mm(at)), to.map(PlanPoint::from_mm), Some(level.to_string()));
    use_client().run_tool(&AnnotatePlan { text, at, to, level, ..Default::default() });
    true
}

/// The reference and the label of each wall, opening and item of the current room.
fn list_room_objects() -> Vec<(String, String)> {
    let (document, layout) = (use_document(), use_document().layout.get());
    let plan = document.plan.get();
    let Some(room) = use_editor().room.get().and_then(|id| plan.get_room(&id)) else { return Vec::new() };
    let mut objects = Vec::new();
    for run in &room.runs {
        objects.push((run.name.clone(), format!("{} wall", capitalize_first(&run.name))));
        let openings = run.openings.iter().filter_map(|gap| plan.get_opening(&gap.id));
        objects.extend(
            openings.map(|it| (it.id.to_string(), format!("{} in the {} wall", it.kind.get_label(), run.name))),
        );
    }
    objects.extend(layout.iter_items_in_room(&room.id).map(|placed| (placed.id.to_string(), placed.item.name.clone())));
    objects
}

/// Adds the shortest dimension between two objects of the current room.
fn add_dimension_between(from: String, to: String) {
    let (client, editor) = (use_client(), use_editor());
    let (room, level) = (editor.room.get_untracked().map(|id| id.to_string()), editor.level.get_untracked());
    client.run_tool_with_output(&MeasureDistance { from, to: Some(to), room }, move |output| {
        let MeasureDistanceOutput::Distance { between_cm, .. } = output else { return };
        let [at, to] = between_cm.map(|end| Some(PlanPoint::from_mm(end.map(|it| it.to_mm()).into())));
        client.run_tool(&AnnotatePlan { at, to, level: Some(level.to_string()), ..Default::default() });
    });
}

/// What stands in for a press on the plan, for a keyboard.
fn reference_controls(pending: RwSignal<Option<PendingAnnotation>>, state: PendingAnnotation) -> AnyView {
    match state {
        PendingAnnotation::Note(text) => button("small block", None, "Put it at what is selected", move || {
            let editor = use_editor();
            let about = editor.selection.get_untracked().into_iter().next().or(editor.room.get_untracked());
            let (text, about) = (Some(text.clone()), about.map(|id| id.to_string()));
            use_client()
                .run_tool_then(&AnnotatePlan { text, about, ..Default::default() }, move || _ = pending.try_set(None));
        }),
        PendingAnnotation::DimensionStart => {
            let objects = list_room_objects();
            let Some(ends) = objects.first().zip(objects.last()) else { return empty_view() };
            let [from, to] = [ends.0, ends.1].map(|object| RwSignal::new(object.0.clone()));
            let fields = [("Or from", from), ("To", to)]
                .map(|(label, end)| select_field(label, objects.clone(), end.into(), move |value| end.set(value)));
            let add = button("small block", None, "Add this dimension", move || {
                add_dimension_between(from.get_untracked(), to.get_untracked());
                pending.set(None);
            });
            div_container("stack tight", vec![div_container("fields two", fields.into()), add])
        }
        PendingAnnotation::DimensionEnd(_) => empty_view(),
    }
}

pub(super) fn annotations_section() -> AnyView {
    let pending = RwSignal::new(None);
    use_gestures().register_pointer_tool(move |pointer| handle_pointer(pending, pointer));
    let begin = move |step| start_step(pending, step);
    let prompt = reactive_view(move || {
        let Some(step) = pending.get() else { return empty_view() };
        let cancel = button("small quiet", None, "Cancel", move || pending.set(None));
        let instruction = div_container("note row", vec![text_paragraph("grow", step.get_instruction()), cancel]);
        div_container("stack tight", vec![instruction, reference_controls(pending, step)])
    });
    let annotations = Memo::new(move |_| use_document().home.read().settings.annotations.clone());
    let list = reactive_view(move || {
        let rows = (1..).zip(annotations.get()).map(|(number, annotation)| {
            let text = annotation.format_text(use_document().units.get());
            let remove = move || use_client().run_tool(&AnnotatePlan { remove: Some(number), ..Default::default() });
            div_container(
                "row",
                vec![text_span("grow", text.clone()), icon_button(Icon::Bin, &format!("Remove {text}"), remove)],
            )
        });
        div_container("stack tight", rows.collect())
    });
    let note = text_field("A note for the builder", Signal::derive(String::new), move |text| {
        begin(PendingAnnotation::Note(text))
    });
    let dimension =
        button("small block", Some(Icon::Ruler), "Add a dimension", move || begin(PendingAnnotation::DimensionStart));
    section("Notes and dimensions", vec![note, dimension, prompt, list])
}
