//! The selected module and its drag, which the viewport, the elevation and the fields share.

use alcove_geometry::kitchen::{
    editing::{RunEnd, get_min_length, move_module, resize_run, snap_length},
    get_run,
};
use alcove_protocol::tools::kitchen::EditKitchen;
use alcove_scene::{Id, Item, Mm, round_to_mm, to_cm};
use leptos::prelude::*;

use crate::{
    client::{CallRequest, use_client},
    context::use_feature_state,
    state::{use_display, use_document, use_editor},
};

/// A press that moves less than this is a click.
const DRAG_THRESHOLD_PX: f64 = 5.0;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum DragTarget {
    Module(usize),
    End(RunEnd),
}

#[derive(Clone)]
struct RunDrag {
    id: Id,
    /// The run as it was at the press. Each step is computed from it.
    original: Item,
    target: DragTarget,
    base_revision: u64,
    /// The call that the release makes, and its expected result. `None` until the pointer has moved.
    pending: Option<(EditKitchen, Item)>,
}

#[derive(Clone, Copy, Default)]
pub(super) struct RunEditor {
    /// A run's id and the index of one of its modules.
    selected_module: RwSignal<Option<(Id, usize)>>,
    drag: StoredValue<Option<RunDrag>>,
}

pub(super) fn use_run_editor() -> RunEditor {
    use_feature_state(RunEditor::default)
}

/// The selected item as it is drawn, if it is a kitchen run.
pub(super) fn get_selected_run() -> Option<(Id, Item)> {
    let [id] = <[Id; 1]>::try_from(use_editor().selection.get()).ok()?;
    let item = use_display().home.read().items.get(&id).filter(|item| get_run(item).is_some())?.clone();
    Some((id, item))
}

/// The call for a drag of `distance` mm to the right, its result, and the dragged module's new index.
fn compute_step(drag: &RunDrag, distance: Mm) -> Option<(EditKitchen, Item, Option<usize>)> {
    let (mut item, input) = (drag.original.clone(), EditKitchen { item: drag.id.to_string(), ..Default::default() });
    let run = item.shape.kitchen.as_deref_mut()?;
    match drag.target {
        DragTarget::Module(index) => {
            let offset = (run.iter_offsets().nth(index)?.0 + distance).clamp(0, run.get_length());
            let new_index = move_module(run, index, offset);
            Some((
                EditKitchen { module: Some(index + 1), offset_cm: Some(to_cm(offset)), ..input },
                item,
                Some(new_index),
            ))
        }
        DragTarget::End(end) => {
            let (min_length, change) = (get_min_length(run), if end == RunEnd::Left { -distance } else { distance });
            let length = snap_length(&use_document().layout.read_untracked(), &drag.id, &drag.original, end, change)
                .max(min_length);
            resize_run(&mut item, end, length);
            Some((EditKitchen { length_cm: Some(to_cm(length)), end: Some(end), ..input }, item, None))
        }
    }
}

impl RunEditor {
    /// The index of the selected module of the selected run.
    pub fn get_selected_index(&self) -> Option<usize> {
        let ((id, index), (run_id, item)) = (self.selected_module.get()?, get_selected_run()?);
        (id == run_id && index < get_run(&item)?.modules.len()).then_some(index)
    }

    pub fn select_module(&self, id: &Id, index: Option<usize>) {
        let selected = index.map(|index| (id.clone(), index));
        if self.selected_module.get_untracked() != selected {
            self.selected_module.set(selected);
        }
    }

    /// Calls `edit_kitchen` on the selected run, and keeps the changed module selected.
    pub fn submit_edit(self, input: EditKitchen) {
        let Some((id, _)) = untrack(get_selected_run) else { return };
        use_client().run_tool_with_output(&EditKitchen { item: id.to_string(), ..input }, move |output| {
            if let Some(number) = output.module {
                self.select_module(&output.item, number.checked_sub(1));
            }
        });
    }

    /// Selects `target`, and begins its drag unless the run cannot be edited.
    pub fn begin_drag(&self, target: DragTarget) {
        let (Some((id, original)), document) = (untrack(get_selected_run), use_document()) else { return };
        self.select_module(&id, if let DragTarget::Module(index) = target { Some(index) } else { None });
        let drag = RunDrag { id, original, target, base_revision: document.revision.get_untracked(), pending: None };
        self.drag.set_value(Some(drag).filter(|drag| !drag.original.locked && !document.read_only));
    }

    /// The pointer is `distance_mm` along the run from the press, and `distance_px` from it on the screen.
    pub fn update_drag(&self, distance_mm: f64, distance_px: f64) {
        let is_moving = |drag: &RunDrag| drag.pending.is_some() || distance_px.abs() >= DRAG_THRESHOLD_PX;
        let Some(drag) = self.drag.get_value().filter(is_moving) else { return };
        let Some((input, item, index)) = compute_step(&drag, round_to_mm(distance_mm)) else { return };
        if drag.pending.as_ref().is_none_or(|(_, previous)| *previous != item) {
            use_display().dragged_items.set(vec![(drag.id.clone(), item.clone())]);
            self.select_module(&drag.id, index);
        }
        self.drag.set_value(Some(RunDrag { pending: Some((input, item)), ..drag }));
    }

    /// Ends the drag, and commits it if `should_commit`. Returns false if there was none.
    pub fn end_drag(&self, should_commit: bool) -> bool {
        let Some(drag) = self.drag.try_update_value(Option::take).flatten() else { return false };
        match (drag.pending.filter(|(_, item)| should_commit && *item != drag.original), drag.target) {
            (Some((input, item)), _) => use_client().run_request(CallRequest {
                base_revision: Some(drag.base_revision),
                optimistic_items: vec![(drag.id, item)],
                ..CallRequest::new(&input)
            }),
            (None, DragTarget::Module(index)) => self.select_module(&drag.id, Some(index)),
            (None, DragTarget::End(_)) => {}
        }
        use_display().dragged_items.set(Vec::new());
        true
    }
}
