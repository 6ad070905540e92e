//! The controls of the 3D view: the time of day, the walk pad and the comparison slider.

use glam::DVec3;
use leptos::prelude::*;

use super::View3dState;

/// The turn and the step of one key press on the walk pad.
const KEY_TURN_RADIANS: f64 = 0.3;
const KEY_STEP_MM: f64 = 500.0;
const MONTHS: [&str; 12] = ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"];
/// The day of the year on which each month starts.
const MONTH_START_DAYS: [u16; 12] = [1, 32, 60, 91, 121, 152, 182, 213, 244, 274, 305, 335];
/// The day used for a selected month, so that the solstices and equinoxes can be selected.
const DAY_IN_MONTH: u16 = 21;

/// The hour and the month that the sun is drawn for.
#[component]
pub fn TimeOfDay(viewer: View3dState) -> impl IntoView {
    let time = viewer.time;
    let clock = move || {
        let minutes = (time.get().hour * 60.0).round() as u32;
        format!("{:02}:{:02}", minutes / 60 % 24, minutes % 60)
    };
    let month = move || MONTH_START_DAYS.iter().rfind(|first| **first <= time.get().day).unwrap_or(&1).to_string();
    let set_hour = move |event| time.update(|time| time.hour = read_slider_value(&event));
    let set_month = move |event| {
        _ = event_target_value(&event)
            .parse()
            .map(|first: u16| time.update(|time| time.day = first + DAY_IN_MONTH - 1));
    };
    let option = |(name, first): (&'static str, u16)| {
        view! { <option value=first.to_string() selected=untrack(month) == first.to_string()>{name}</option> }
    };
    view! {
        <div class="time-of-day" role="group" aria-label="Daylight">
            <input type="range" min="4" max="23" step="0.25" aria-label="Time of day" aria-valuetext=clock
                prop:value=move || time.get().hour.to_string() on:input=set_hour />
            <span aria-hidden="true">{clock}</span>
            <select aria-label="Month" prop:value=month on:change=set_month>
                {MONTHS.into_iter().zip(MONTH_START_DAYS).map(option).collect::<Vec<_>>()}
            </select>
        </div>
    }
    .into_any()
}

pub fn walk_direction_buttons(viewer: View3dState) -> AnyView {
    let button = move |(label, walk_input): (&'static str, DVec3)| {
        let (start, stop) = (move || viewer.walk_input.set(walk_input), move || viewer.walk_input.set(DVec3::ZERO));
        // A keyboard click has no duration, so it takes one fixed step.
        let step = move |click: leptos::ev::MouseEvent| {
            if click.detail() == 0 {
                let camera = viewer.camera.get_untracked();
                viewer.camera.update(|camera| camera.yaw += walk_input.z * KEY_TURN_RADIANS);
                viewer
                    .walk_to(camera.target.truncate() + camera.get_plan_forward_vector() * walk_input.y * KEY_STEP_MM);
            }
        };
        view! {
            <button type="button" aria-label=label title=label on:click=step on:pointerdown=move |_| start()
                on:pointerup=move |_| stop() on:pointerleave=move |_| stop() on:pointercancel=move |_| stop()>
                <svg class="icon" viewBox="0 0 24 24" aria-hidden="true"><path d="M6 15l6-6 6 6" /></svg>
            </button>
        }
    };
    let buttons =
        [("Walk ahead", DVec3::Y), ("Turn left", DVec3::NEG_Z), ("Step back", DVec3::NEG_Y), ("Turn right", DVec3::Z)];
    let insets = Memo::new(move |_| viewer.camera.get().insets);
    let position_style = move || format!("right:{}px;bottom:{}px", insets.get()[1], insets.get()[2]);
    view! { <div class="walk-pad repeatable" role="group" aria-label="Walk" style=position_style>{Vec::from(buttons.map(button))}</div> }
        .into_any()
}

pub fn comparison_slider(viewer: View3dState) -> AnyView {
    let slide = move |event| viewer.split_fraction.set(read_slider_value(&event) / 100.0);
    let percent = move || (viewer.split_fraction.get() * 100.0).to_string();
    view! {
        <div class="split" style=move || format!("--split:{}%", percent())>
            <input type="range" min="0" max="100" step="0.5" aria-label="Share of the view that shows the first layout"
                prop:value=percent on:input=slide />
        </div>
    }
    .into_any()
}

/// The browser parses it, which keeps a parser's tables out of the first load.
fn read_slider_value(event: &web_sys::Event) -> f64 {
    event_target::<web_sys::HtmlInputElement>(event).value_as_number()
}
