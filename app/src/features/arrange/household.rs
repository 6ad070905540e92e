//! The form that says who lives in the home.

use std::ops::RangeInclusive;

use alcove_protocol::tools::arrange::{MAX_CHILD_AGE, MAX_HOUSEHOLD_COUNT, SetHousehold};
use alcove_scene::Household;
use leptos::prelude::*;

use crate::{
    client::use_client,
    state::{use_document, use_ui},
    widgets::{button, div_container, reactive_view, select_field, switch, text_paragraph},
};

/// The age that a newly added child starts with.
const DEFAULT_CHILD_AGE: u32 = 8;

fn count_dropdown(
    label: &str,
    range: RangeInclusive<u32>,
    household: RwSignal<Household>,
    get_value: impl Fn(&Household) -> u32 + Send + Sync + 'static,
    set_value: impl Fn(&mut Household, u32) + Send + Sync + 'static,
) -> AnyView {
    let options = range.map(|number| (number.to_string(), number.to_string())).collect();
    select_field(label, options, Signal::derive(move || get_value(&household.read()).to_string()), move |selected| {
        household.update(|household| set_value(household, selected.parse().unwrap_or(0)))
    })
}

/// The fields that edit `household`.
pub(super) fn household_fields(household: RwSignal<Household>) -> AnyView {
    let max = MAX_HOUSEHOLD_COUNT;
    let counts = vec![
        count_dropdown("Adults", 1..=max, household, |it| it.adults, |it, count| it.adults = count),
        count_dropdown(
            "Children",
            0..=max,
            household,
            |it| it.child_ages.len() as u32,
            |it, count| it.child_ages.resize(count as usize, DEFAULT_CHILD_AGE),
        ),
        count_dropdown("Desks", 0..=max, household, |it| it.desks, |it, count| it.desks = count),
    ];
    let child_count = Memo::new(move |_| household.read().child_ages.len());
    let age_field = move |index: usize| {
        count_dropdown(
            &format!("Age of child {}", index + 1),
            0..=MAX_CHILD_AGE,
            household,
            move |it| it.child_ages.get(index).copied().unwrap_or(0),
            move |it, age| it.child_ages.iter_mut().skip(index).take(1).for_each(|stored| *stored = age),
        )
    };
    let ages = reactive_view(move || {
        let count = child_count.get();
        untrack(|| div_container("household-fields", (0..count).map(age_field).collect()))
    });
    let uses_wheelchair = Signal::derive(move || household.read().wheelchair);
    let wheelchair =
        switch("Someone uses a wheelchair", uses_wheelchair, move |is_on| household.write().wheelchair = is_on);
    div_container("stack", vec![div_container("household-fields", counts), ages, wheelchair])
}

/// The stored household, or else the couple that is assumed.
pub(super) fn get_initial_household() -> Household {
    use_document().home.get_untracked().settings.household.clone().unwrap_or_default()
}

pub fn open_household_dialog() {
    let ui = use_ui();
    ui.open_dialog("Who lives here", "", move || {
        let household = RwSignal::new(get_initial_household());
        let save = move || {
            use_client().run_tool_then(&SetHousehold::from(household.get_untracked()), move || ui.close_dialog())
        };
        let explanation =
            "Furnishing gives each person a bed and a seat first, and the design report says what is missing.";
        div_container(
            "stack",
            vec![
                text_paragraph("muted", explanation),
                household_fields(household),
                button("primary block", None, "Save", save),
            ],
        )
    });
}
