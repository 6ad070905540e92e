//! The elevation of the selected run, in which its modules and ends are pressed and dragged.

use alcove_geometry::kitchen::{compute_fitting, editing::RunEnd, get_run};
use alcove_scene::Item;
use alcove_shapes::plan::{ELEVATION_MARGIN_MM, draw_run_elevation};
use leptos::{ev, prelude::*};
use web_sys::PointerEvent;

use super::editor::{DragTarget, get_selected_run, use_run_editor};
use crate::{
    browser::find_closest_ancestor,
    state::{use_display, use_document},
    widgets::reactive_view,
};

/// The width of the grip beyond each end of the run.
const GRIP_WIDTH_MM: f64 = 300.0;

fn render_svg(item: &Item) -> String {
    let (document, home, mut fitted) = (use_document(), use_display().home.get(), item.clone());
    let (plan, runs) =
        (document.plan.get(), Vec::from_iter(home.items.values().filter(|item| get_run(item).is_some())));
    fitted.shape.kitchen.iter_mut().for_each(|run| run.fitting = Some(compute_fitting(item, &runs, &plan)));
    let elevation = draw_run_elevation(&fitted, &plan, document.units.get());
    let (min, size) = (elevation.bounds.min, elevation.bounds.get_size());
    format!(
        r#"<svg viewBox="{} {} {} {}" aria-hidden="true">{}</svg>"#,
        min.x,
        min.y,
        size.x,
        size.y,
        elevation.drawing.to_svg()
    )
}

pub(super) fn elevation_view() -> AnyView {
    let (editor, item) = (use_run_editor(), Memo::new(|_| get_selected_run().map(|(_, item)| item)));
    // The x of the press in pixels, and the mm in one pixel.
    let press = StoredValue::new(None::<(f64, f64)>);
    // The listeners are on the window, since a drag replaces the button that it began on.
    let end_drag =
        move |should_commit| _ = press.try_update_value(Option::take).flatten().map(|_| editor.end_drag(should_commit));
    let listeners = [
        window_event_listener(ev::pointermove, move |event| {
            if let Some((x, mm_per_px)) = press.get_value() {
                let distance_px = f64::from(event.client_x()) - x;
                editor.update_drag(distance_px * mm_per_px, distance_px);
            }
        }),
        window_event_listener(ev::pointerup, move |_| end_drag(true)),
        window_event_listener(ev::pointercancel, move |_| end_drag(false)),
    ];
    on_cleanup(move || listeners.into_iter().for_each(WindowListenerHandle::remove));

    let render_control = move |target: DragTarget, label: String, [from, width]: [f64; 2], total: f64| {
        let begin_drag = move |event: PointerEvent| {
            if let Some(frame) = find_closest_ancestor(event.target(), ".elevation").filter(|_| event.button() == 0) {
                press.set_value(Some((event.client_x().into(), total / f64::from(frame.client_width().max(1)))));
                editor.begin_drag(target);
            }
        };
        let style =
            format!("left:{:.2}%;width:{:.2}%", (from + ELEVATION_MARGIN_MM) / total * 100.0, width / total * 100.0);
        let DragTarget::Module(index) = target else {
            return view! { <div class="elevation-grip" title=label style=style on:pointerdown=begin_drag></div> }
                .into_any();
        };
        // A pointer has selected it at the press already. `detail` is 0 for the keyboard.
        let select_module = move |event: ev::MouseEvent| {
            if let Some((id, _)) = untrack(get_selected_run).filter(|_| event.detail() == 0) {
                editor.select_module(&id, Some(index));
            }
        };
        let is_pressed = move || (editor.get_selected_index() == Some(index)).to_string();
        view! { <button type="button" aria-label=label aria-pressed=is_pressed style=style on:pointerdown=begin_drag on:click=select_module></button> }
            .into_any()
    };
    let controls = reactive_view(move || {
        let run = item.with(|item| item.as_ref().and_then(get_run).cloned()).unwrap_or_default();
        let length = f64::from(run.get_length());
        let total = length + 2.0 * ELEVATION_MARGIN_MM;
        let modules = run.iter_offsets().enumerate().map(|(index, (offset, module))| {
            let label = format!("{}, {}", module.kind.get_label(), use_document().format_length(module.width.into()));
            render_control(DragTarget::Module(index), label, [offset, module.width].map(f64::from), total)
        });
        let ends = [(RunEnd::Left, "Drag the left end", -GRIP_WIDTH_MM), (RunEnd::Right, "Drag the right end", length)]
            .map(|(end, label, from)| render_control(DragTarget::End(end), label.into(), [from, GRIP_WIDTH_MM], total));
        Vec::from_iter(modules.chain(ends)).into_any()
    });
    // The drawing's only texts are lengths, which it escapes.
    let svg = move || item.read().as_ref().map(render_svg).unwrap_or_default();
    view! { <div class="elevation" role="group" aria-label="Modules, from the left"><div inner_html=svg></div>{controls}</div> }.into_any()
}
