//! One state machine for the mouse, the pen and fingers, in every view.

use alcove_geometry::primitives::polygon::Bounds;
use alcove_protocol::messages::{EditorMode, ViewKind};
use alcove_scene::Id;
use glam::DVec2;
use leptos::prelude::*;

use super::{
    NewItem, PointerInput, PointerPhase, PointerTool,
    item_drag::{DragKind, DragStep},
    pick::pick_record,
    send_drag_step, use_gestures,
};
use crate::{
    state::{use_display, use_document, use_editor},
    viewport::{OverlayHandle, use_viewport},
};

/// A press that moves less than this is a click.
const DRAG_THRESHOLD_PX: f64 = 5.0;

/// The fields of a pointer event that the state machine uses.
#[derive(Clone, Default)]
pub struct PointerSample {
    pub id: i32,
    /// Whether it is the mouse, or the first finger of a gesture.
    pub is_primary: bool,
    pub pixel: DVec2,
    pub is_shift_down: bool,
    pub is_alt_down: bool,
    /// The middle or the right button, which always pans.
    pub is_secondary_button: bool,
    pub handle: Option<OverlayHandle>,
    /// Whether the pointer is over the viewport, not a panel.
    pub is_over_viewport: bool,
}

#[derive(Default)]
enum Gesture {
    #[default]
    Idle,
    /// It is not yet known whether this is a click or a drag.
    Pressed(PointerSample, Option<Id>),
    Orbiting,
    Panning,
    Pinching,
    /// Box selection from this pixel.
    BoxSelecting(DVec2),
    /// Moving, rotating, resizing or adding items.
    DraggingItems,
    CapturedByTool(PointerTool),
}

#[derive(Default)]
pub struct GestureStateMachine {
    gesture: Gesture,
    /// The id and the last pixel of each pointer that is down.
    active_pointers: Vec<(i32, DVec2)>,
}

impl GestureStateMachine {
    pub fn handle_pointer_down(&mut self, sample: PointerSample) {
        // A primary pointer implies that no other is down, even if a `pointerup` was missed.
        self.active_pointers.retain(|(id, _)| *id != sample.id && !sample.is_primary);
        self.active_pointers.push((sample.id, sample.pixel));
        self.cancel();
        self.gesture = if self.active_pointers.len() > 1 {
            Gesture::Pinching
        } else if sample.is_secondary_button {
            Gesture::Panning
        } else {
            let pointer = to_pointer_input(PointerPhase::Down, &sample);
            use_gestures()
                .dispatch_to_pointer_tools(&pointer)
                .map_or(Gesture::Pressed(sample, pointer.hit), Gesture::CapturedByTool)
        };
    }

    pub fn begin_placement(&mut self, sample: &PointerSample, item: NewItem) {
        self.active_pointers = vec![(sample.id, sample.pixel)];
        self.gesture = Gesture::DraggingItems;
        send_drag_step(DragStep::BeginNew(Box::new(item)));
    }

    pub fn handle_pointer_move(&mut self, sample: PointerSample) {
        let viewport = use_viewport();
        let before = self.active_pointers.clone();
        let Some((_, pixel)) = self.active_pointers.iter_mut().find(|(id, _)| *id == sample.id) else {
            return update_hover(&sample);
        };
        let mut shift = sample.pixel - std::mem::replace(pixel, sample.pixel);
        if let Gesture::Pressed(start, hit) = &self.gesture {
            if start.pixel.distance(sample.pixel) < DRAG_THRESHOLD_PX {
                return;
            }
            shift = sample.pixel - start.pixel;
            self.gesture = begin_gesture(start, hit.as_ref());
        }
        match &mut self.gesture {
            Gesture::Idle | Gesture::Pressed(..) => {}
            Gesture::Orbiting => viewport.view3d.orbit(shift),
            Gesture::Panning => viewport.pan(shift),
            Gesture::Pinching => {
                if let ([(_, a), (_, b), ..], [(_, c), (_, d), ..]) = (&before[..], &self.active_pointers[..]) {
                    viewport.pan(c.midpoint(*d) - a.midpoint(*b));
                    viewport.zoom(c.distance(*d).max(1.0) / a.distance(*b).max(1.0), c.midpoint(*d));
                }
            }
            Gesture::BoxSelecting(from) => select_items_in_box(Bounds::from_points([*from, sample.pixel])),
            Gesture::DraggingItems => send_drag_step(DragStep::Move(sample)),
            Gesture::CapturedByTool(tool) => _ = tool(&to_pointer_input(PointerPhase::Drag, &sample)),
        }
    }

    pub fn handle_pointer_up(&mut self, sample: PointerSample) {
        if self.active_pointers.extract_if(.., |(id, _)| *id == sample.id).count() == 0
            || !self.active_pointers.is_empty()
        {
            return;
        }
        match std::mem::take(&mut self.gesture) {
            Gesture::Pressed(start, _) => handle_click(&start),
            Gesture::DraggingItems => send_drag_step(DragStep::Finish),
            Gesture::CapturedByTool(tool) => _ = tool(&to_pointer_input(PointerPhase::Up, &sample)),
            _ => {}
        }
        use_gestures().feedback.clear();
    }

    pub fn handle_pointer_cancel(&mut self, sample: &PointerSample) {
        if self.active_pointers.extract_if(.., |(id, _)| *id == sample.id).count() > 0 {
            self.cancel();
        }
    }

    /// Ends the gesture without changing the home. Returns false if there was none.
    pub fn cancel(&mut self) -> bool {
        match std::mem::take(&mut self.gesture) {
            Gesture::Idle => return false,
            Gesture::CapturedByTool(tool) => {
                _ = tool(&to_pointer_input(PointerPhase::Cancel, &PointerSample::default()))
            }
            Gesture::DraggingItems => send_drag_step(DragStep::Cancel),
            _ => use_gestures().feedback.clear(),
        }
        true
    }
}

pub fn to_pointer_input(phase: PointerPhase, sample: &PointerSample) -> PointerInput {
    let (projection, PointerSample { pixel, is_shift_down: shift, is_alt_down: alt, handle, .. }) =
        (use_viewport().projection.get(), sample.clone());
    let at = projection.to_plan(pixel, 0.0).unwrap_or_default();
    let hit = matches!(phase, PointerPhase::Hover | PointerPhase::Down | PointerPhase::Click)
        .then(|| pick_record(pixel))
        .flatten();
    PointerInput {
        phase,
        position_mm: at,
        pixel,
        mm_per_px: projection.get_mm_per_px(at),
        is_shift_down: shift,
        is_alt_down: alt,
        handle,
        hit,
    }
}

fn update_hover(sample: &PointerSample) {
    let editor = use_editor();
    let pointer = sample.is_over_viewport.then(|| to_pointer_input(PointerPhase::Hover, sample));
    let hit = pointer
        .filter(|pointer| use_gestures().dispatch_to_pointer_tools(pointer).is_none())
        .and_then(|pointer| pointer.hit);
    let item = hit.filter(|id| use_document().home.get().items.contains(id));
    if editor.hover.get() != item {
        editor.hover.set(item);
    }
}

/// The gesture that a press starts once it has moved `DRAG_THRESHOLD_PX`.
fn begin_gesture(start: &PointerSample, hit: Option<&Id>) -> Gesture {
    let editor = use_editor();
    let (home, selection) = (use_display().home.get(), editor.selection.get());
    // Camera drags often start on a rug or a fixture, so those are draggable only when selected.
    let movable = |id: &&Id| {
        home.items.get(id).is_some_and(|item| {
            let is_backdrop = item.kind.is_fixture() || item.kind == alcove_scene::Kind::Rug;
            !item.locked && (selection.contains(id) || !is_backdrop && editor.view.get() != ViewKind::Walk)
        })
    };
    let handle_drag = start.handle.as_ref().and_then(DragKind::from_handle).zip(selection.first());
    let drag_kind =
        handle_drag.or_else(|| Some((DragKind::Move, hit.filter(movable)?))).filter(|_| !use_document().read_only);
    match drag_kind {
        Some((drag_kind, id)) => {
            if !selection.contains(id) {
                editor.select(vec![id.clone()]);
            }
            send_drag_step(DragStep::BeginExisting(id.clone(), drag_kind, start.pixel));
            Gesture::DraggingItems
        }
        None if start.is_shift_down => Gesture::BoxSelecting(start.pixel),
        None if use_viewport().is_plan_shown.get() => Gesture::Panning,
        None => Gesture::Orbiting,
    }
}

fn handle_click(sample: &PointerSample) {
    let (editor, viewport, gestures) = (use_editor(), use_viewport(), use_gestures());
    let pointer = to_pointer_input(PointerPhase::Click, sample);
    if let Some(OverlayHandle::Gap(gap)) = sample.handle {
        return gestures.feedback.edited_gap.set(Some(gap));
    }
    if gestures.dispatch_to_pointer_tools(&pointer).is_some() || pointer.handle.is_some() {
        return;
    }
    let home = use_document().home.get();
    match pointer.hit {
        Some(id) if sample.is_shift_down && home.items.contains(&id) => editor.toggle_selected(&id),
        Some(id)
            if home.rooms.contains(&id) && editor.view.get() == ViewKind::Walk && !viewport.is_plan_shown.get() =>
        {
            editor.select(vec![id]);
            viewport.view3d.walk_to(pointer.position_mm);
        }
        hit => editor.select(hit.into_iter().collect()),
    }
}

fn select_items_in_box(pixels: Bounds) {
    let editor = use_editor();
    let (home, level, projection) = (use_document().home.get(), editor.level.get(), use_viewport().projection.get());
    let inside = |pixel: DVec2| pixels.is_near(&Bounds { min: pixel, max: pixel }, 0.0);
    let items = home.items.iter().filter(|(_, item)| {
        let is_selectable = item.level == level && (!item.kind.is_fixture() || editor.mode.get() == EditorMode::Build);
        is_selectable && projection.to_screen(item.at.to_vec2(), item.bottom.into()).is_some_and(inside)
    });
    editor.select(items.map(|(id, _)| id.clone()).collect());
    use_gestures().feedback.selection_box.set(Some(pixels));
}
