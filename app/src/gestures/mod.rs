//! Pointer input on the viewport: camera movement, selection and item drags.

mod feedback;
mod item_drag;
pub mod item_moves;
mod pick;
mod pointer_tool;
mod state_machine;

use std::cell::RefCell;

use alcove_protocol::tools::furnish::{ItemOutput, PlaceFurniture};
use alcove_scene::Item;
use feedback::DragFeedback;
pub(crate) use feedback::anchored_length_field;
use glam::DVec2;
use item_drag::DragStep;
use leptos::{ev, prelude::*};
pub use pointer_tool::{PointerInput, PointerPhase, PointerTool};
use state_machine::{GestureStateMachine, PointerSample};
use web_sys::{MouseEvent, PointerEvent, WheelEvent};

use crate::{
    browser::find_closest_ancestor,
    client::use_client,
    context::use_feature_state,
    editing::{EditingCode, EditingView, use_editing_file},
    state::{use_display, use_document, use_editor},
    viewport::{OverlayHandle, use_viewport},
};

/// The natural logarithm of the zoom factor, per pixel of wheel delta.
const PINCH_ZOOM_PER_PX: f64 = 0.01;
const WHEEL_ZOOM_PER_PX: f64 = 0.0015;
const WHEEL_LINE_PX: f64 = 30.0;
/// Limits one wheel event to a zoom factor of about 1.5.
const MAX_ZOOM_EXPONENT: f64 = 0.4;

thread_local! {
    static MACHINE: RefCell<GestureStateMachine> = RefCell::default();
}

static DRAG_HANDLER: EditingCode<fn(DragStep)> = EditingCode::new();
static FEEDBACK_OVERLAY: EditingView = EditingCode::new();

pub(crate) fn link_editing_code() {
    DRAG_HANDLER.link(item_drag::apply_drag_step);
    FEEDBACK_OVERLAY.link(feedback::feedback_overlay);
}

/// A drag that starts before the editing file has loaded is replayed from its first step.
fn send_drag_step(step: DragStep) {
    DRAG_HANDLER.run(move |apply| apply(step));
}

/// An item that is not in the home yet.
#[derive(Clone)]
pub struct NewItem {
    /// The item as drawn during the drag. Its level and pose are ignored.
    pub item: Item,
    /// The input of `place_furniture`, without a position.
    pub input: PlaceFurniture,
}

/// The state that the gestures share with their feedback and with features' pointer tools.
#[derive(Clone, Copy, Default)]
pub struct GestureState {
    feedback: DragFeedback,
    pointer_tools: StoredValue<Vec<PointerTool>>,
}

pub fn use_gestures() -> GestureState {
    use_feature_state(GestureState::default)
}

/// For a catalog card's `pointerdown`. The item follows the pointer, and is placed if it is released over the home.
pub fn begin_placement_drag(event: &PointerEvent, item: NewItem) {
    if event.button() == 0 && !use_document().read_only {
        with_state_machine(|machine| machine.begin_placement(&to_pointer_sample(event), item));
    }
}

/// For a card's `click`: `place_furniture` finds a position in the current room, and the new item is selected.
pub fn add_item(mut input: PlaceFurniture) {
    input.position.room = use_editor().room.get_untracked().map(|room| room.to_string());
    use_client().run_tool_with_output(&input, select_placed_item);
}

pub fn select_placed_item(output: ItemOutput) {
    use_editor().select(output.item.map(|item| item.id).into_iter().collect());
}

/// Cancels the current gesture, or else a pointer tool's operation. Returns false if there was neither.
pub(crate) fn cancel_gesture() -> bool {
    let cancel = untrack(|| state_machine::to_pointer_input(PointerPhase::Cancel, &PointerSample::default()));
    with_state_machine(|machine| machine.cancel()) || use_gestures().dispatch_to_pointer_tools(&cancel).is_some()
}

/// The element that receives pointer input. It contains the marks, so that presses on their handles reach it.
pub(crate) fn input_surface(mut overlays: Vec<AnyView>) -> AnyView {
    let viewport = use_viewport();
    overlays.push(FEEDBACK_OVERLAY.render());
    // The listeners are on the window, so that a drag may begin in the catalog or end over a panel.
    Effect::new(move || {
        let sample = |event: PointerEvent| to_pointer_sample(&event);
        window_event_listener(ev::pointermove, move |event| {
            use_editing_file().request();
            with_state_machine(|machine| machine.handle_pointer_move(sample(event)))
        });
        window_event_listener(ev::pointerup, move |event| {
            with_state_machine(|machine| machine.handle_pointer_up(sample(event)))
        });
        window_event_listener(ev::pointercancel, move |event| {
            with_state_machine(|machine| machine.handle_pointer_cancel(&sample(event)))
        });
    });
    let press = move |event: PointerEvent| {
        if find_closest_ancestor(event.target(), ".pinned").is_none() {
            with_state_machine(|machine| machine.handle_pointer_down(to_pointer_sample(&event)));
        }
    };
    let wheel = move |event: WheelEvent| {
        event.prevent_default();
        // A trackpad pinch arrives as small wheel deltas with `ctrlKey` set. A nonzero `deltaMode` counts lines, not
        // pixels.
        let speed = if event.ctrl_key() { PINCH_ZOOM_PER_PX } else { WHEEL_ZOOM_PER_PX }
            * if event.delta_mode() == 0 { 1.0 } else { WHEEL_LINE_PX };
        viewport.zoom(
            (-event.delta_y() * speed).clamp(-MAX_ZOOM_EXPONENT, MAX_ZOOM_EXPONENT).exp(),
            get_event_pixel(&event),
        );
    };
    let focus = move |event: MouseEvent| {
        let has_no_tool = use_gestures().pointer_tools.read_value().is_empty();
        if let Some(id) = untrack(|| pick::pick_record(get_event_pixel(&event))).filter(|_| has_no_tool) {
            viewport.focus_record(&id);
        }
    };
    let class = move || match (use_display().dragged_items.read().is_empty(), use_editor().hover.read().is_some()) {
        (false, _) => "surface holding",
        (true, true) => "surface over-piece",
        (true, false) => "surface",
    };
    view! {
        <div id="surface" class=class tabindex="0" role="application" aria-roledescription="model of the home"
            aria-label="The home. Press N to select the next piece, the arrow keys to move it, and ? for all keys."
            on:pointerdown=press on:wheel=wheel on:dblclick=focus on:contextmenu=|event| event.prevent_default()>
            {overlays}
        </div>
    }
    .into_any()
}

fn with_state_machine<T>(step: impl FnOnce(&mut GestureStateMachine) -> T) -> T {
    untrack(|| MACHINE.with_borrow_mut(step))
}

fn get_event_pixel(event: &MouseEvent) -> DVec2 {
    DVec2::new(event.client_x().into(), event.client_y().into())
}

fn to_pointer_sample(event: &PointerEvent) -> PointerSample {
    let pixel = get_event_pixel(event);
    // Touch events are captured by the element that was first touched, so the element under the finger is looked up.
    let element_under_pointer = match event.pointer_type().as_str() {
        "mouse" => event.target(),
        _ => document().element_from_point(pixel.x as f32, pixel.y as f32).map(Into::into),
    };
    PointerSample {
        id: event.pointer_id(),
        is_primary: event.is_primary(),
        pixel,
        is_shift_down: event.shift_key(),
        is_alt_down: event.alt_key(),
        is_secondary_button: event.button() > 0,
        handle: find_closest_ancestor(event.target(), "[data-handle]")
            .and_then(|mark| OverlayHandle::from_attribute(&mark.get_attribute("data-handle")?)),
        is_over_viewport: find_closest_ancestor(element_under_pointer, "#surface").is_some(),
    }
}
