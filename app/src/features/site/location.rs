//! The fields for where the home is, and where north lies.

use alcove_protocol::tools::homes::UpdateHome;
use alcove_scene::HomeSettings;
use leptos::{prelude::*, task::spawn_local};

use crate::{
    browser::encode_uri_component,
    client::{fetch::get_json, use_client},
    state::use_document,
    widgets::{div_container, number_field, parameter_field, reactive_view, text_paragraph},
};

const MIN_QUERY_CHARS: usize = 2;

fn format_place(settings: &HomeSettings) -> String {
    match &settings.location {
        Some(location) if location.name.is_empty() => format!("{}, {}", settings.latitude, location.longitude),
        Some(location) => location.name.clone(),
        None => String::new(),
    }
}

/// Which clock the times are on.
pub(super) fn describe_clock(settings: &HomeSettings) -> String {
    match &settings.location {
        Some(location) if location.utc_offsets.len() > 1 => {
            format!("Times are on the clock in {}, with summer time.", location.time_zone)
        }
        Some(location) => format!("Times are on the clock in {}.", location.time_zone),
        None => format!("Without a place, times are solar and the latitude is {}°.", settings.latitude),
    }
}

/// `list_id` is the id of its list of suggestions, which must be unique on the page.
fn place_field(list_id: &'static str) -> AnyView {
    let (suggestions, query) = (RwSignal::new(Vec::<String>::new()), StoredValue::new(String::new()));
    let suggest = move |event| {
        let text = event_target_value(&event);
        query.set_value(text.clone());
        if text.chars().count() >= MIN_QUERY_CHARS {
            spawn_local(async move {
                let labels = get_json(&format!("/api/places?name={}", encode_uri_component(&text))).await;
                if query.try_get_value() == Some(text) {
                    suggestions.try_set(labels.unwrap_or_default());
                }
            });
        }
    };
    let set_place =
        |event| use_client().run_tool(&UpdateHome { place: Some(event_target_value(&event)), ..Default::default() });
    let place = Memo::new(|_| format_place(&use_document().home.read().settings));
    let options =
        move || suggestions.get().into_iter().map(|label| view! { <option value=label></option> }).collect_view();
    let field = view! {
        <div class="field">
            <label>
                <span>"Place"</span>
                <input type="text" autocomplete="off" spellcheck="false" placeholder="City, or 51.5, -0.13" list=list_id
                    prop:value=move || place.get() on:input=suggest on:change=set_place />
            </label>
            <datalist id=list_id>{options}</datalist>
        </div>
    };
    parameter_field("place", field.into_any())
}

pub(super) fn location_fields(list_id: &'static str) -> AnyView {
    let home = use_document().home;
    let north = number_field("North", "°", Signal::derive(move || home.read().settings.north), |north| {
        use_client().run_tool(&UpdateHome { north: Some(north), ..Default::default() })
    });
    let fields = match use_document().read_only {
        true => Vec::new(),
        false => vec![place_field(list_id), parameter_field("north", north)],
    };
    let clock = Memo::new(move |_| describe_clock(&home.read().settings));
    let note = reactive_view(move || text_paragraph("small muted", clock.get()));
    div_container("stack tight", vec![div_container("location-fields", fields), note])
}
