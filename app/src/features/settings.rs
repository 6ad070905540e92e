//! The settings dialog, and the color scheme that is stored in this browser.

use alcove_protocol::tools::homes::UpdateHome;
use alcove_scene::Units;
use leptos::prelude::*;
use wasm_bindgen::{JsCast, closure::Closure};

use crate::{
    browser::get_local_storage,
    client::use_client,
    context::use_page_context,
    state::{use_document, use_ui},
    widgets::{
        Icon, div_container, number_field, parameter_field, section, segmented_control, switch, text_field,
        text_paragraph,
    },
};

const THEME_STORAGE_KEY: &str = "alcove-theme";
const THEMES: [&str; 3] = ["system", "light", "dark"];

/// An index into [`THEMES`].
#[derive(Clone, Copy)]
struct ThemeIndex(RwSignal<usize>);

pub fn install_color_scheme() {
    let (theme, system_is_dark) = (RwSignal::new(0), RwSignal::new(false));
    provide_context(ThemeIndex(theme));
    Effect::new(move |_| {
        let stored = get_local_storage().and_then(|storage| storage.get_item(THEME_STORAGE_KEY).ok()?);
        theme.set(THEMES.iter().position(|name| Some(*name) == stored.as_deref()).unwrap_or(0));
        let query = window().match_media("(prefers-color-scheme: dark)").ok()??;
        system_is_dark.set(query.matches());
        let watched = query.clone();
        let changed = Closure::<dyn Fn()>::new(move || system_is_dark.set(watched.matches()));
        query.set_onchange(Some(changed.into_js_value().unchecked_ref()));
        Some(())
    });
    Effect::new(move |_| {
        let name = THEMES[theme.get()];
        use_ui().is_dark.set(name == "dark" || name == "system" && system_is_dark.get());
        document().document_element()?.set_attribute("data-theme", name).ok()
    });
}

pub fn open_settings_dialog() {
    let document = use_document();
    use_ui().open_dialog("Name and settings", "", move || {
        let ThemeIndex(theme) = use_page_context();
        let settings = move || document.home.read().settings.clone();
        let set = move |input: UpdateHome| use_client().run_tool(&input);
        let imperial = Signal::derive(move || usize::from(document.units.get() == Units::Imperial));
        let units = vec![(None, "Centimetres".into()), (None, "Feet and inches".into())];
        let themes =
            vec![(None, "As the system".into()), (Some(Icon::Sun), "Light".into()), (Some(Icon::Moon), "Dark".into())];
        let choose_theme = move |index: usize| {
            theme.set(index);
            get_local_storage().inspect(|storage| _ = storage.set_item(THEME_STORAGE_KEY, THEMES[index]));
        };
        let north = Signal::derive(move || settings().north);
        let latitude = Signal::derive(move || settings().latitude);
        let review = Signal::derive(move || settings().review_everything);
        div_container(
            "stack",
            vec![
                parameter_field(
                    "name",
                    text_field("Name", Signal::derive(move || settings().name), move |name| {
                        set(UpdateHome { name: Some(name), ..Default::default() })
                    }),
                ),
                section(
                    "Lengths",
                    vec![segmented_control("Lengths", units, imperial, move |index| {
                        set(UpdateHome { units: Some([Units::Metric, Units::Imperial][index]), ..Default::default() })
                    })],
                ),
                section(
                    "Sunlight",
                    vec![
                        div_container(
                            "fields",
                            vec![
                                parameter_field(
                                    "north",
                                    number_field("North", "°", north, move |north| {
                                        set(UpdateHome { north: Some(north), ..Default::default() })
                                    }),
                                ),
                                parameter_field(
                                    "latitude",
                                    number_field("Latitude", "°", latitude, move |latitude| {
                                        set(UpdateHome { latitude: Some(latitude), ..Default::default() })
                                    }),
                                ),
                            ],
                        ),
                        text_paragraph(
                            "muted",
                            "North is clockwise from the top of the plan. Latitude is negative south of the equator.",
                        ),
                    ],
                ),
                section(
                    "Agents",
                    vec![switch("Ask me before every change", review, move |on| {
                        set(UpdateHome { review_everything: Some(on), ..Default::default() })
                    })],
                ),
                section(
                    "Colours in this browser",
                    vec![segmented_control("Colours", themes, theme.into(), choose_theme)],
                ),
            ],
        )
    });
}
