//! Keeps a double click, a double tap or a held key from activating a control twice, or from activating the control
//! that replaces it.
//!
//! The listeners are on the window, so every button and link is covered without code of its own. Four rules apply:
//!
//! 1. For [`DOUBLE_CLICK_INTERVAL`] after a click, a transparent shield under the pointer absorbs presses.
//! 2. A click that the system counts as part of a multiple click is dropped.
//! 3. A control is `aria-disabled` until the requests that it started are answered. Rule 1 then applies again.
//! 4. An auto-repeated Enter is dropped, and a control that a key activated stays `aria-disabled` for the interval.
//!
//! A control that is meant to be pressed in quick succession opts out with [`repeatable_controls`].

use std::{
    cell::{Cell, RefCell},
    rc::Rc,
    time::Duration,
};

use glam::DVec2;
use leptos::prelude::*;
use wasm_bindgen::JsCast;
use web_sys::{Element, Event, KeyboardEvent, MouseEvent};

use crate::browser::{add_capture_listener, find_closest_ancestor};

/// The default of Windows and macOS.
const DOUBLE_CLICK_INTERVAL: Duration = Duration::from_millis(500);
/// Half the side of `.click-shield` in `01-controls.css`.
const SHIELD_RADIUS_PX: f64 = 24.0;
const CONTROL_SELECTOR: &str = "button, a[href]";
/// A button with `aria-pressed` selects an option, which is idempotent.
const REPEATABLE_SELECTOR: &str = ".repeatable, [aria-pressed]";

/// The center of the shield in CSS pixels, while it is shown.
#[derive(Clone, Copy)]
struct ClickBlockerPosition(RwSignal<Option<DVec2>>);

/// One accepted click on a control that is not repeatable.
struct ControlActivation {
    control: Element,
    shield: ClickBlockerPosition,
    is_from_key: bool,
    /// Where the click was. `None` for a key press, and once the pointer has moved away.
    position: Cell<Option<DVec2>>,
    /// True until the click's handlers have run. Requests that start meanwhile belong to it.
    is_dispatching: Cell<bool>,
    pending_count: Cell<usize>,
    /// Set while the interval runs.
    timer: Cell<Option<TimeoutHandle>>,
}

thread_local! {
    static LATEST: RefCell<Option<Rc<ControlActivation>>> = const { RefCell::new(None) };
}

fn get_latest_activation() -> Option<Rc<ControlActivation>> {
    LATEST.with_borrow(Clone::clone)
}

impl ControlActivation {
    fn start_interval(self: &Rc<Self>) {
        self.cancel_interval();
        self.shield.0.set(self.position.get());
        let activation = self.clone();
        self.timer.set(set_timeout_with_handle(move || activation.cancel_interval(), DOUBLE_CLICK_INTERVAL).ok());
        self.update_disabled_state();
    }

    fn cancel_interval(&self) {
        if let Some(timer) = self.timer.take() {
            timer.clear();
            self.shield.0.set(None);
            self.update_disabled_state();
        }
    }

    fn update_disabled_state(&self) {
        _ = match self.pending_count.get() > 0 || self.is_from_key && self.timer.get().is_some() {
            true => self.control.set_attribute("aria-disabled", "true"),
            false => self.control.remove_attribute("aria-disabled"),
        };
    }
}

/// Keeps the control that is being activated disabled until it is dropped.
pub struct PendingActivationGuard(Option<Rc<ControlActivation>>);

impl PendingActivationGuard {
    /// Has no effect outside the handling of a click.
    pub fn acquire() -> Self {
        let activation = get_latest_activation().filter(|activation| activation.is_dispatching.get());
        if let Some(activation) = &activation {
            activation.pending_count.update(|count| count + 1);
            activation.update_disabled_state();
        }
        Self(activation)
    }
}

impl Drop for PendingActivationGuard {
    fn drop(&mut self) {
        let Some(activation) = &self.0 else { return };
        activation.pending_count.update(|count| count - 1);
        if activation.pending_count.get() == 0 {
            activation.update_disabled_state();
            // The reply may have put the next question under the pointer.
            if get_latest_activation().is_some_and(|latest| Rc::ptr_eq(&latest, activation)) {
                activation.start_interval();
            }
        }
    }
}

/// Marks controls for which each click of a double click counts, such as Undo or a stepper.
pub fn repeatable_controls(controls: AnyView) -> AnyView {
    view! { <span class="repeatable">{controls}</span> }.into_any()
}

/// Absorbs the second press of a double click. A modal dialog makes the page inert, so it holds one of its own.
pub fn click_blocker_overlay() -> AnyView {
    let ClickBlockerPosition(center) = expect_context();
    let style = move || center.get().map_or("display:none".into(), |at| format!("left:{}px;top:{}px", at.x, at.y));
    // The default action would take the focus from a field that the first click has focused.
    view! { <div class="click-shield" style=style on:mousedown=|event| event.prevent_default()></div> }.into_any()
}

pub fn install_activation_guard() {
    let shield = ClickBlockerPosition(RwSignal::new(None));
    provide_context(shield);
    Effect::new(move || {
        let listen = |name, listener: Box<dyn Fn(Event)>| add_capture_listener(&window(), name, listener);
        listen("click", Box::new(move |event| filter_click(event.unchecked_ref(), shield)));
        listen("keydown", Box::new(|event| event.dyn_ref().map_or((), filter_key)));
        listen("pointermove", Box::new(|event| track_pointer(event.unchecked_ref())));
        // After typing or scrolling, the next press is a new action.
        listen("input", Box::new(|_| end_activation()));
        listen("wheel", Box::new(|_| end_activation()));
    });
}

fn filter_click(event: &MouseEvent, shield: ClickBlockerPosition) {
    let Some(control) = find_closest_ancestor(event.target(), CONTROL_SELECTOR) else { return };
    let (latest, is_from_key) = (get_latest_activation(), event.detail() == 0);
    let is_repeatable = find_closest_ancestor(event.target(), REPEATABLE_SELECTOR).is_some();
    let is_multiple_click = event.detail() > 1 && (!is_repeatable || latest.is_some());
    if is_multiple_click || control.has_attribute("aria-disabled") {
        return suppress_event(event);
    }
    end_activation();
    if !is_repeatable {
        let activation = Rc::new(ControlActivation {
            control,
            shield,
            is_from_key,
            position: Cell::new((!is_from_key).then(|| get_event_position(event))),
            is_dispatching: Cell::new(true),
            pending_count: Cell::new(0),
            timer: Cell::new(None),
        });
        activation.start_interval();
        LATEST.set(Some(activation.clone()));
        set_timeout(move || activation.is_dispatching.set(false), Duration::ZERO);
    }
}

fn filter_key(event: &KeyboardEvent) {
    let allows_repeat = || find_closest_ancestor(event.target(), ".repeatable, textarea").is_some();
    if event.repeat() && event.key() == "Enter" && !allows_repeat() {
        suppress_event(event);
    }
}

fn track_pointer(event: &MouseEvent) {
    let Some(activation) = get_latest_activation() else { return };
    let is_outside = |center: DVec2| (get_event_position(event) - center).abs().max_element() > SHIELD_RADIUS_PX;
    if activation.position.get().is_some_and(is_outside) {
        activation.position.set(None);
        activation.shield.0.set(None);
    }
}

fn end_activation() {
    if let Some(activation) = LATEST.take() {
        activation.cancel_interval();
    }
}

fn get_event_position(event: &MouseEvent) -> DVec2 {
    DVec2::new(event.client_x().into(), event.client_y().into())
}

fn suppress_event(event: &Event) {
    event.prevent_default();
    event.stop_immediate_propagation();
}
