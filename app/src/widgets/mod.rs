//! The controls that every panel shares. Their classes are in `public/styles/01-controls.css`.

mod activation;
mod fields;
mod icon;
mod parameter_field;
mod sizes;

use std::sync::Arc;

pub use activation::{PendingActivationGuard, click_blocker_overlay, install_activation_guard, repeatable_controls};
pub use fields::*;
pub use icon::{Icon, icon};
use leptos::prelude::*;
pub use parameter_field::{SourceForm, format_field_error, parameter_field};
pub use sizes::{parse_size, parse_size_pair};

/// A click handler. It is type-erased, so that the WebAssembly contains one copy of each control.
pub type ClickHandler = Arc<dyn Fn() + Send + Sync>;

/// `class` adds to `btn`: any of `primary`, `quiet`, `danger`, `agent`, `small` and `block`.
pub fn button(
    class: &'static str,
    icon_kind: Option<Icon>,
    label: &str,
    on_click: impl Fn() + Send + Sync + 'static,
) -> AnyView {
    labeled_button(class, icon_kind, label, Arc::new(on_click))
}

pub fn labeled_button(class: &'static str, icon_kind: Option<Icon>, label: &str, on_click: ClickHandler) -> AnyView {
    let (class, label) = (format!("btn {class}"), label.to_owned());
    view! { <button type="button" class=class on:click=move |_| on_click()>{icon_kind.map(icon)}<span>{label}</span></button> }
        .into_any()
}

/// A button that shows only its icon. The label is its tooltip and its name for a screen reader.
pub fn icon_button(icon_kind: Icon, label: &str, on_click: impl Fn() + Send + Sync + 'static) -> AnyView {
    fn render_boxed(icon_kind: Icon, label: String, on_click: ClickHandler) -> AnyView {
        let title = label.clone();
        view! {
            <button type="button" class="icon-btn" title=title aria-label=label on:click=move |_| on_click()>
                {icon(icon_kind)}
            </button>
        }
        .into_any()
    }
    render_boxed(icon_kind, label.into(), Arc::new(on_click))
}

/// A form that ends in a primary button, which Enter in any of its `fields` presses too.
pub fn submit_form(fields: Vec<AnyView>, label: &'static str, on_submit: ClickHandler) -> AnyView {
    let submit = move |event: leptos::ev::SubmitEvent| {
        event.prevent_default();
        untrack(&*on_submit);
    };
    view! {
        <form class="stack" on:submit=submit>
            {fields}<button type="submit" class="btn primary block">{label}</button>
        </form>
    }
    .into_any()
}

/// A segmented control. `on_select` receives the index of the clicked option.
pub fn segmented_control(
    label: &'static str,
    options: Vec<(Option<Icon>, String)>,
    selected: Signal<usize>,
    on_select: impl Fn(usize) + Send + Sync + 'static,
) -> AnyView {
    fn segment_button(
        index: usize,
        icon_kind: Option<Icon>,
        text: String,
        selected: Signal<usize>,
        on_select: ValueCallback<usize>,
    ) -> AnyView {
        let pressed = move || (selected.get() == index).to_string();
        view! {
            <button type="button" aria-pressed=pressed on:click=move |_| on_select(index)>
                {icon_kind.map(icon)}<span>{text}</span>
            </button>
        }
        .into_any()
    }
    let on_select: ValueCallback<usize> = Arc::new(on_select);
    let options = options.into_iter().enumerate();
    control_group(
        "segmented",
        label,
        options
            .map(|(at, (icon_kind, text))| segment_button(at, icon_kind, text, selected, on_select.clone()))
            .collect(),
    )
}

/// A `div` of this class. Building panels from these, and not from large `view!` blocks, keeps the page small.
pub fn div_container(class: &'static str, children: Vec<AnyView>) -> AnyView {
    view! { <div class=class>{children}</div> }.into_any()
}

/// A [`div_container`] of controls with a name for a screen reader.
pub fn control_group(class: &'static str, label: &'static str, children: Vec<AnyView>) -> AnyView {
    view! { <div class=class role="group" aria-label=label>{children}</div> }.into_any()
}

/// A paragraph of this class, such as `muted` or `note warning`.
pub fn text_paragraph(class: &'static str, text: impl Into<String>) -> AnyView {
    fn render_boxed(class: &'static str, text: String) -> AnyView {
        view! { <p class=class>{text}</p> }.into_any()
    }
    render_boxed(class, text.into())
}

pub fn text_span(class: &'static str, text: String) -> AnyView {
    view! { <span class=class>{text}</span> }.into_any()
}

/// A keyed list. Each key's view is rendered once, and is kept while the key is listed.
pub fn keyed_list(
    keys: impl Fn() -> Vec<String> + Send + Sync + 'static,
    build: impl Fn(&str) -> AnyView + Send + Sync + 'static,
) -> AnyView {
    type RenderFn = Arc<dyn Fn(&str) -> AnyView + Send + Sync>;
    fn render_boxed(keys: Arc<dyn Fn() -> Vec<String> + Send + Sync>, build: RenderFn) -> AnyView {
        view! { <For each=move || keys() key=String::clone children=move |key| untrack(|| build(&key)) /> }.into_any()
    }
    render_boxed(Arc::new(keys), Arc::new(build))
}

/// A view that is rendered again whenever a signal that `build` reads changes.
pub fn reactive_view(build: impl Fn() -> AnyView + Send + Sync + 'static) -> AnyView {
    fn render_boxed(build: Arc<dyn Fn() -> AnyView + Send + Sync>) -> AnyView {
        (move || build()).into_any()
    }
    render_boxed(Arc::new(build))
}

/// A panel's title, with a line beneath it and controls beside it.
pub fn heading(title: String, line: String, controls: Vec<AnyView>) -> AnyView {
    let title = view! { <h2>{title}</h2> }.into_any();
    div_container(
        "heading",
        vec![div_container("grow", vec![title, text_paragraph("muted", line)]), div_container("row", controls)],
    )
}

/// A titled part of a panel.
pub fn section(title: &str, children: Vec<AnyView>) -> AnyView {
    let title = title.to_owned();
    view! { <section class="section"><h3>{title}</h3>{children}</section> }.into_any()
}

/// The empty state of a panel, with `advice` on what to do next.
pub fn empty_state(icon_kind: Icon, advice: &str) -> AnyView {
    div_container("empty", vec![icon(icon_kind), text_paragraph("", advice)])
}

pub fn empty_view() -> AnyView {
    ().into_any()
}

/// "1 room" or "3 rooms".
pub fn format_count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// Formats a Unix time in ms as "just now" or "3 hours ago". It reads the browser's clock.
pub fn format_relative_time(time: u64) -> String {
    match ((js_sys::Date::now() - time as f64) / 60_000.0) as usize {
        0 => "just now".into(),
        minutes @ 1..60 => format!("{minutes} min ago"),
        minutes @ 60..1440 => format!("{} ago", format_count(minutes / 60, "hour")),
        minutes => format!("{} ago", format_count(minutes / 1440, "day")),
    }
}
