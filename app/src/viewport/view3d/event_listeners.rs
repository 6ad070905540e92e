//! The events that request a frame: signals, resizes, the walk keys and WebGL context changes.

use std::{cell::RefCell, collections::BTreeSet, rc::Rc};

use alcove_protocol::messages::ViewKind;
use alcove_render::Scene;
use glam::DVec3;
use leptos::prelude::*;
use wasm_bindgen::{JsCast, closure::Closure};
use web_sys::{AddEventListenerOptions, Event, HtmlCanvasElement, KeyboardEvent, ResizeObserver};

use super::{
    View3dState,
    render_loop::{RENDER_LOOP, RenderLoop, with_render_loop},
};
use crate::browser::{add_capture_listener, find_closest_ancestor, get_field_selector};

/// Creates the render loop and its listeners. They are never removed, because the view lives as long as the page.
pub fn start_render_loop(canvas: HtmlCanvasElement, viewer: View3dState, scene: Signal<Scene>, view: Signal<ViewKind>) {
    RENDER_LOOP.set(Some(RenderLoop::new(canvas.clone(), viewer, scene, view)));
    Effect::new(move || {
        _ = scene.read();
        with_render_loop(|render_loop| render_loop.scene_changed = true);
        with_render_loop(RenderLoop::request_frame);
    });
    Effect::new(move || {
        _ = (
            view.get(),
            viewer.camera.get(),
            viewer.time.get(),
            viewer.camera_target.get(),
            viewer.requested_angles.get(),
            viewer.walk_input.get(),
            viewer.split_fraction.get(),
        );
        with_render_loop(RenderLoop::request_frame);
    });
    if let Ok(observer) =
        ResizeObserver::new(&to_js_function(Box::new(|_| _ = with_render_loop(RenderLoop::request_frame))))
    {
        observer.observe(&canvas);
    }
    watch_pixel_ratio();
    add_capture_listener(
        &canvas,
        "webglcontextlost",
        Box::new(|event| {
            // Preventing the default allows the browser to restore the context.
            event.prevent_default();
            with_render_loop(RenderLoop::stop);
        }),
    );
    add_capture_listener(&canvas, "webglcontextrestored", Box::new(|_| _ = with_render_loop(RenderLoop::start)));
    for (name, is_pointer_down) in
        [("pointerdown", true), ("pointerup", false), ("pointercancel", false), ("blur", false)]
    {
        add_capture_listener(
            &window(),
            name,
            Box::new(move |_| {
                with_render_loop(|render_loop| render_loop.is_pointer_down = is_pointer_down);
                with_render_loop(RenderLoop::request_frame);
            }),
        );
    }
    install_walk_keys(viewer, view);
    // WebGL starts after the first paint, so that it does not delay hydration.
    request_animation_frame(|| set_timeout(|| _ = with_render_loop(RenderLoop::start), Default::default()));
}

fn to_js_function(handler: Box<dyn Fn(Event)>) -> js_sys::Function {
    Closure::wrap(handler).into_js_value().unchecked_into()
}

/// Moving the window to another screen changes the ratio without a resize.
fn watch_pixel_ratio() {
    let Ok(Some(query)) = window().match_media(&format!("(resolution: {}dppx)", window().device_pixel_ratio())) else {
        return;
    };
    let (once, changed) = (
        AddEventListenerOptions::new(),
        to_js_function(Box::new(|_| {
            with_render_loop(RenderLoop::request_frame);
            watch_pixel_ratio();
        })),
    );
    once.set_once(true);
    _ = query.add_event_listener_with_callback_and_add_event_listener_options("change", &changed, &once);
}

fn get_walk_input(code: &str) -> DVec3 {
    match code {
        "KeyW" | "ArrowUp" => DVec3::Y,
        "KeyS" | "ArrowDown" => DVec3::NEG_Y,
        "KeyA" => DVec3::NEG_X,
        "KeyD" => DVec3::X,
        "ArrowLeft" => DVec3::NEG_Z,
        "ArrowRight" => DVec3::Z,
        _ => DVec3::ZERO,
    }
}

fn install_walk_keys(viewer: View3dState, view: Signal<ViewKind>) {
    let pressed = Rc::new(RefCell::new(BTreeSet::<String>::new()));
    for name in ["keydown", "keyup", "blur"] {
        let pressed = pressed.clone();
        add_capture_listener(
            &window(),
            name,
            Box::new(move |event| {
                let mut pressed = pressed.borrow_mut();
                match event.dyn_ref::<KeyboardEvent>() {
                    Some(key) if name == "keyup" => _ = pressed.remove(&key.code()),
                    Some(key) if view.get_untracked() == ViewKind::Walk && is_walk_key(key) => {
                        key.prevent_default();
                        pressed.insert(key.code());
                    }
                    Some(_) => return,
                    None => pressed.clear(),
                }
                let walk_input = pressed.iter().map(|code| get_walk_input(code)).sum();
                if walk_input != viewer.walk_input.get_untracked() {
                    viewer.walk_input.set(walk_input);
                }
            }),
        );
    }
}

fn is_walk_key(key: &KeyboardEvent) -> bool {
    let selectors = [get_field_selector(key.code().starts_with("Arrow")), "dialog"];
    let typing = selectors.iter().any(|selector| find_closest_ancestor(key.target(), selector).is_some());
    get_walk_input(&key.code()) != DVec3::ZERO && !(typing || key.ctrl_key() || key.meta_key() || key.alt_key())
}
