//! The card that names a newcomer's next step: get the home in, check it, say who lives there, furnish, look, buy.

use alcove_protocol::messages::EditorMode;
use leptos::prelude::*;

use crate::{
    browser::get_local_storage,
    context::use_feature_state,
    state::{LazyDialog, use_document, use_editor, use_ui},
    widgets::{Icon, button, control_group, empty_view, icon_button, reactive_view, text_paragraph},
};

const STEP_COUNT: u8 = 6;
/// The prefix of the id of the furnished example.
const EXAMPLE_HOME_ID: &str = "example-flat";

#[derive(Clone, Copy, PartialEq)]
enum GuideStep {
    Import,
    Draw,
    Check,
    Confirm,
    Household,
    Furnish,
    Look,
    Buy,
}

/// Indexed by `GuideStep`: its number from 1, its button's label, and its explanation.
const STEP_TEXTS: [(u8, &str, &str); 8] = [
    (1, "Bring in your plan", "This is an example. Start from your own floor plan, or draw it."),
    (1, "Draw the first room", "Type a room's size, or draw its walls on the plan."),
    (2, "Check the walls", "See that the sizes, doors and windows match your home."),
    (2, "They are right", "Press a room, a wall or a door to correct it."),
    (3, "Add your household", "Everyone then gets a bed, a seat and storage."),
    (4, "Fill every room", "Choose a style and a budget. You can move every piece afterwards."),
    (5, "See it for real", "Take a photograph of this view, in its own daylight."),
    (6, "See what it costs", "Swap in real products, and take the list to the shop."),
];

/// The number of steps that this browser has passed for the open home. `None` until the page has read it.
#[derive(Clone, Copy, Default)]
struct GuideProgress(RwSignal<Option<u8>>);

fn get_storage_key() -> String {
    String::from("alcove-guide-") + &use_document().home_id.read_value()
}

/// Records that `step_count` steps are passed. 0 shows the guide again.
pub fn set_guide_progress(step_count: u8) {
    use_feature_state(GuideProgress::default).0.set(Some(step_count));
    get_local_storage().inspect(|storage| _ = storage.set_item(&get_storage_key(), &step_count.to_string()));
}

/// The first step that is neither passed nor evident from the home, whoever did it.
fn find_next_step(passed_count: u8) -> Option<GuideStep> {
    let (document, home) = (use_document(), use_document().home.get());
    let has_household = home.settings.household.is_some();
    let is_furnished = home.iter_furniture().next().is_some()
        && document.history.read().iter().any(|receipt| receipt.tool == "furnish_home" && !receipt.undone);
    let is_shopping = !home.cart.is_empty();
    let check_step = if use_editor().mode.get() == EditorMode::Build { GuideStep::Confirm } else { GuideStep::Check };
    let steps = [
        (GuideStep::Draw, !document.plan.read().rooms.is_empty()),
        (GuideStep::Import, !document.home_id.read_value().starts_with(EXAMPLE_HOME_ID)),
        (check_step, has_household || is_furnished || is_shopping),
        (GuideStep::Household, has_household || is_furnished || is_shopping),
        (GuideStep::Furnish, is_furnished || is_shopping),
        (GuideStep::Look, is_shopping),
        (GuideStep::Buy, is_shopping),
    ];
    let is_pending = |(step, is_done): &(GuideStep, bool)| !is_done && STEP_TEXTS[*step as usize].0 > passed_count;
    steps.into_iter().find(is_pending).map(|(step, _)| step)
}

fn run_step(step: GuideStep) {
    let (ui, editor) = (use_ui(), use_editor());
    // The home shows when the other steps are done.
    if matches!(step, GuideStep::Confirm | GuideStep::Look | GuideStep::Buy) {
        set_guide_progress(STEP_TEXTS[step as usize].0);
    }
    match step {
        GuideStep::Import => ui.open_lazy_dialog(LazyDialog::Start),
        GuideStep::Draw => {
            editor.set_mode(EditorMode::Build);
            ui.open_lazy_dialog(LazyDialog::NewRoom);
        }
        GuideStep::Check => {
            editor.set_mode(EditorMode::Build);
            if !use_document().home.read().settings.import_warnings.is_empty() {
                ui.panels.show_tab("Build");
            }
        }
        GuideStep::Confirm => {
            editor.set_mode(EditorMode::Furnish);
            ui.panels.is_sheet_open.set(false);
        }
        GuideStep::Household => ui.open_lazy_dialog(LazyDialog::Household),
        GuideStep::Furnish => ui.open_lazy_dialog(LazyDialog::FurnishHome),
        GuideStep::Look => ui.open_lazy_dialog(LazyDialog::Photo),
        GuideStep::Buy => {
            editor.set_mode(EditorMode::Shop);
            ui.panels.show_tab("Cart");
        }
    }
}

fn step_card(step: GuideStep) -> AnyView {
    let (number, label, explanation) = STEP_TEXTS[step as usize];
    let parts = vec![
        text_paragraph("next-step-count", format!("Step {number} of {STEP_COUNT}")),
        text_paragraph("next-step-text", explanation),
        button("primary", None, label, move || untrack(|| run_step(step))),
        button("quiet small", None, "Skip", move || set_guide_progress(number)),
        icon_button(Icon::Close, "Hide the steps", || set_guide_progress(STEP_COUNT)),
    ];
    control_group(
        if step == GuideStep::Confirm { "card next-step checking" } else { "card next-step" },
        "Next step",
        parts,
    )
}

pub fn next_step_card() -> AnyView {
    let progress = use_feature_state(GuideProgress::default).0;
    Effect::new(move || {
        let stored = get_local_storage().and_then(|storage| storage.get_item(&get_storage_key()).ok()?);
        progress.set((!use_document().read_only).then(|| stored.and_then(|text| text.parse().ok()).unwrap_or(0)));
    });
    let step = Memo::new(move |_| find_next_step(progress.get()?));
    reactive_view(move || step.get().map_or_else(empty_view, step_card))
}
