use std::sync::Arc;

use alcove_scene::{Units, to_cm};
use leptos::{html::Input, prelude::*};

use super::{Icon, icon, parameter_field, parse_size, parse_size_pair};
use crate::context::use_page_context;

/// The context that gives length fields their units.
#[derive(Clone, Copy)]
pub struct FieldUnits(pub Memo<Units>);

pub type ValueCallback<T> = Arc<dyn Fn(T) + Send + Sync>;
type TextValidator = Arc<dyn Fn(&str) -> Result<(), String> + Send + Sync>;

/// A length in the home's units. `set` receives millimeters, on Enter or blur.
pub fn length_field(label: &str, value: Signal<f64>, on_change: impl Fn(f64) + Send + Sync + 'static) -> AnyView {
    fn render_boxed(label: &str, value: Signal<f64>, on_change: ValueCallback<f64>) -> AnyView {
        let units = use_page_context::<FieldUnits>().0;
        let accept = move |text: &str| {
            units.get_untracked().parse_length(text).map(&*on_change).map_err(|error| error.to_string())
        };
        validated_field(label, Signal::derive(move || units.get().format_length(value.get())), Arc::new(accept))
    }
    render_boxed(label, value, Arc::new(on_change))
}

/// A [`length_field`] for the size of something. It asks for the unit where a bare number looks like meters or feet.
pub fn size_field(label: &str, value: Signal<f64>, on_change: impl Fn(f64) + Send + Sync + 'static) -> AnyView {
    fn render_boxed(label: &str, value: Signal<f64>, on_change: ValueCallback<f64>) -> AnyView {
        let units = use_page_context::<FieldUnits>().0;
        let accept = move |text: &str| parse_size(units.get_untracked(), text, value.get_untracked()).map(&*on_change);
        validated_field(label, Signal::derive(move || units.get().format_length(value.get())), Arc::new(accept))
    }
    render_boxed(label, value, Arc::new(on_change))
}

/// A [`size_field`] for the tool parameter called `parameter`. `on_change` receives centimeters.
pub fn size_parameter_field(
    label: &str,
    parameter: &'static str,
    value_mm: Signal<f64>,
    on_change: impl Fn(f64) + Send + Sync + 'static,
) -> AnyView {
    parameter_field(parameter, size_field(label, value_mm, move |size_mm| on_change(to_cm(size_mm))))
}

/// The Width and Depth fields of a room. Either accepts both, as in `4.2 x 1.5 m`. `set` gets the sizes that were typed.
pub fn width_and_depth_fields(values: [Signal<f64>; 2], on_change: ValueCallback<[Option<f64>; 2]>) -> [AnyView; 2] {
    let units = use_page_context::<FieldUnits>().0;
    [(0, "Width", "width_cm"), (1, "Depth", "depth_cm")].map(|(axis, label, parameter)| {
        let on_change = on_change.clone();
        let accept = move |text: &str| {
            let (units, references) = (units.get_untracked(), values.map(|value| value.get_untracked()));
            let mut sizes = [None; 2];
            match parse_size_pair(units, text, references)? {
                Some(pair) => sizes = pair.map(Some),
                None => sizes[axis] = Some(parse_size(units, text, references[axis])?),
            }
            on_change(sizes);
            Ok(())
        };
        let value = Signal::derive(move || units.get().format_length(values[axis].get()));
        parameter_field(parameter, validated_field(label, value, Arc::new(accept)))
    })
}

/// A plain number, shown with `unit` after it.
pub fn number_field(
    label: &str,
    unit: &'static str,
    value: Signal<f64>,
    on_change: impl Fn(f64) + Send + Sync + 'static,
) -> AnyView {
    fn render_boxed(label: &str, unit: &'static str, value: Signal<f64>, on_change: ValueCallback<f64>) -> AnyView {
        let accept = move |text: &str| parse_number(text, unit).map(&*on_change);
        validated_field(
            label,
            Signal::derive(move || format!("{}{unit}", (value.get() * 100.0).round() / 100.0)),
            Arc::new(accept),
        )
    }
    render_boxed(label, unit, value, Arc::new(on_change))
}

/// Parses a number with a decimal point or comma, optionally followed by `unit`.
pub fn parse_number(text: &str, unit: &str) -> Result<f64, String> {
    let plain = text.trim().trim_end_matches(unit.trim()).trim().replace(',', ".").replace('−', "-");
    let number = plain.parse().ok().filter(|number: &f64| number.is_finite());
    number.ok_or_else(|| format!("\"{}\" is not a number. Try 45 or 12.5.", text.trim()))
}

/// A text field that rejects empty text.
pub fn text_field(label: &str, value: Signal<String>, on_change: impl Fn(String) + Send + Sync + 'static) -> AnyView {
    let accept = move |text: &str| {
        let text = Some(text.trim().to_owned()).filter(|text| !text.is_empty());
        text.map(&on_change).ok_or_else(|| "Type a name.".to_owned())
    };
    validated_field(label, value, Arc::new(accept))
}

/// A text input that commits on `change`. Text that `accept` rejects stays, with the error. Accepted text is replaced
/// by `value`, so the field never shows a value that the server rejected.
pub fn validated_field(label: &str, value: Signal<String>, accept: TextValidator) -> AnyView {
    let (label, node, error) = (label.to_owned(), NodeRef::<Input>::new(), RwSignal::new(None::<String>));
    let value = Memo::new(move |_| value.get());
    let reset = move || {
        error.try_set(None);
        if let (Some(Some(input)), Some(value)) = (node.try_get_untracked(), value.try_get_untracked()) {
            input.set_value(&value);
        }
    };
    let change = move |event| match accept(&event_target_value(&event)) {
        Ok(()) => reset(),
        Err(reason) => _ = error.try_set(Some(reason)),
    };
    let select_all = |event: web_sys::FocusEvent| event_target::<web_sys::HtmlInputElement>(&event).select();
    let key = move |event: web_sys::KeyboardEvent| {
        if event.key() == "Escape" {
            reset();
        }
    };
    view! {
        <div class="field">
            <label>
                <span>{label}</span>
                <input node_ref=node type="text" autocomplete="off" spellcheck="false" enterkeyhint="done"
                    value=value.get_untracked() prop:value=move || value.get()
                    aria-invalid=move || error.get().is_some().to_string()
                    on:focus=select_all
                    on:change=change on:keydown=key />
            </label>
            {move || error.get().map(|reason| view! { <small role="alert">{reason}</small> })}
        </div>
    }
    .into_any()
}

/// A drop-down list of `(value, text)`.
pub fn select_field(
    label: &str,
    options: Vec<(String, String)>,
    chosen: Signal<String>,
    on_select: impl Fn(String) + Send + Sync + 'static,
) -> AnyView {
    fn render_boxed(
        label: String,
        options: Vec<(String, String)>,
        chosen: Signal<String>,
        on_select: ValueCallback<String>,
    ) -> AnyView {
        let option = |(value, text): (String, String)| {
            let selected = chosen.get_untracked() == value;
            view! { <option value=value selected=selected>{text}</option> }
        };
        view! {
            <div class="field">
                <label>
                    <span>{label}</span>
                    <select prop:value=move || chosen.get() on:change=move |event| on_select(event_target_value(&event))>
                        {options.into_iter().map(option).collect_view()}
                    </select>
                </label>
            </div>
        }
        .into_any()
    }
    render_boxed(label.into(), options, chosen, Arc::new(on_select))
}

/// Parses the value of a [`select_field`] option that is the serialized name of an enum variant.
pub fn from_wire_name<T: serde::de::DeserializeOwned>(name: &str) -> Option<T> {
    T::deserialize(&serde_json::Value::from(name)).ok()
}

pub fn switch(label: &str, on: Signal<bool>, on_change: impl Fn(bool) + Send + Sync + 'static) -> AnyView {
    fn render_boxed(label: String, on: Signal<bool>, on_change: ValueCallback<bool>) -> AnyView {
        view! {
            <button type="button" class="switch" role="switch" aria-checked=move || on.get().to_string()
                on:click=move |_| on_change(!on.get_untracked())>{label}</button>
        }
        .into_any()
    }
    render_boxed(label.into(), on, Arc::new(on_change))
}

/// A search input that writes to `query` on each input event.
pub fn search_field(label: &'static str, query: RwSignal<String>) -> AnyView {
    view! {
        <label class="search">
            {icon(Icon::Search)}
            <input type="search" autocomplete="off" placeholder=label aria-label=label prop:value=move || query.get()
                on:input=move |event| query.set(event_target_value(&event)) />
        </label>
    }
    .into_any()
}
