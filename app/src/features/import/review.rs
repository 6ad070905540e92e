//! The review step of an import: shows the home that was read, takes corrections, and creates it.

use std::sync::Arc;

use alcove_protocol::{
    review::PlanReview,
    tools::{
        arrange::FurnishHome,
        build::EditLevel,
        homes::UpdateHome,
        import::{ImportFloorPlan, ImportWarningRow, PlanSource, ReplaceFloorPlan, ResolveImportWarning},
    },
};
use alcove_scene::{Kind, OpeningKind, to_cm};
use leptos::{prelude::*, task::spawn_local};

use super::{
    ImportDialog, ImportStep,
    draft::{ReviewDraft, ReviewTool},
    get_import_url,
    overlay::plan_overlay,
    selection::selection_fields,
    wall_choice::wall_choice,
    warnings::warning_list,
};
use crate::{
    browser::navigate_to_home,
    client::{fetch, use_client},
    features::arrange::home::open_furnishing_report,
    state::{use_document, use_ui},
    widgets::{
        Icon, ValueCallback, button, div_container, empty_view, format_count, icon_button, number_field, reactive_view,
        select_field, size_field, text_paragraph, text_span,
    },
};

/// The fixtures that plans draw.
const DRAWN_FIXTURES: [Kind; 10] = [
    Kind::Toilet,
    Kind::Sink,
    Kind::Bathtub,
    Kind::Shower,
    Kind::Kitchen,
    Kind::Fridge,
    Kind::Washer,
    Kind::BuiltInWardrobe,
    Kind::Fireplace,
    Kind::Stairs,
];

#[derive(Clone, Copy)]
struct ReviewForm {
    dialog: ImportDialog,
    draft: ReviewDraft,
    /// The vision model that can still be asked.
    model: StoredValue<Option<String>>,
    /// The status text, while the home is being made.
    pending_status: RwSignal<Option<&'static str>>,
}

pub fn review_form(dialog: ImportDialog, mut review: PlanReview) -> AnyView {
    let (picture, model, is_exact) = (review.picture.take(), StoredValue::new(review.model.take()), review.is_exact);
    let draft = ReviewDraft::new(review);
    let form = ReviewForm { dialog, draft, model, pending_status: RwSignal::new(None) };
    let mut notes = vec![reactive_view(move || form.render_summary()), dialog.render_page_select()];
    let mut plan = vec![plan_overlay(draft, picture)];
    if !is_exact {
        notes.extend([selection_fields(draft), form.render_warnings(), form.render_assumption_fields()]);
        plan.push(reactive_view(move || form.render_toolbar()));
    }
    let side = vec![div_container("stack import-notes", notes), reactive_view(move || form.render_actions())];
    div_container("import-review", vec![div_container("import-plan", plan), div_container("import-side", side)])
}

impl ReviewForm {
    fn render_summary(self) -> AnyView {
        let (review, plan) = (self.draft.review.get(), self.draft.plan.get());
        let area = use_document().units.get().format_area(plan.rooms.iter().map(|room| room.area).sum::<f64>());
        let (qualifier, class) =
            if review.is_scale_doubtful { ("perhaps ", "note warning") } else { ("", "note good") };
        let size = format!("{}, {qualifier}{area}", format_count(plan.rooms.len(), "room"));
        let note = if review.scale.is_empty() { empty_view() } else { text_paragraph(class, &review.scale) };
        div_container("stack tight", vec![text_paragraph("import-lead", size), note])
    }

    fn render_warnings(self) -> AnyView {
        let draft = self.draft;
        let on_show: ValueCallback<ImportWarningRow> = Arc::new(move |warning| {
            warning.at.into_iter().for_each(|(level, _)| draft.level.set(level));
            match warning.about.filter(|id| !draft.review.read_untracked().home.levels.contains(id)) {
                Some(id) => draft.selection.set(Some(id)),
                None => draft.select_largest_room(),
            }
        });
        let on_resolve: ValueCallback<ResolveImportWarning> = Arc::new(move |input| draft.correct(&input));
        let warnings = Memo::new(move |_| draft.review.read().warnings.clone());
        reactive_view(move || warning_list(&warnings.get(), &on_show, &on_resolve))
    }

    fn render_assumption_fields(self) -> AnyView {
        let draft = self.draft;
        let height = Signal::derive(move || {
            draft.review.read().home.levels.get(&draft.level.get()).map_or(0.0, |it| it.height.into())
        });
        let set_height = move |height_mm: f64| {
            let level = Some(draft.level.get_untracked().to_string());
            draft.correct(&EditLevel { level, height_cm: Some(to_cm(height_mm)), ..Default::default() })
        };
        let north = Signal::derive(move || draft.review.read().home.settings.north);
        let set_north = move |degrees: f64| {
            draft.correct(&UpdateHome { north: Some(degrees.rem_euclid(360.0)), ..Default::default() })
        };
        div_container(
            "fields",
            vec![size_field("Ceiling", height, set_height), number_field("North, from up", "°", north, set_north)],
        )
    }

    fn render_toolbar(self) -> AnyView {
        let draft = self.draft;
        let advice = match draft.tool.get() {
            ReviewTool::Select => return self.render_tool_choices(),
            ReviewTool::Divider(None) => "Press where the divider starts.",
            ReviewTool::Divider(Some(_)) => "Press the other side of the room.",
            ReviewTool::Opening(_) => "Press the wall where it is.",
            ReviewTool::Fixture(_) => "Press beside the wall where it stands.",
        };
        let cancel = button("small", None, "Cancel", move || draft.tool.set(ReviewTool::Select));
        div_container(
            "import-toolbar adding",
            vec![text_paragraph("grow", advice), untrack(|| wall_choice(draft)), cancel],
        )
    }

    fn render_tool_choices(self) -> AnyView {
        let draft = self.draft;
        let mut tools = vec![
            (ReviewTool::Select, "Add…"),
            (ReviewTool::Divider(None), "Divider"),
            (ReviewTool::Opening(OpeningKind::Door), "Door"),
            (ReviewTool::Opening(OpeningKind::Window), "Window"),
        ];
        tools.extend(DRAWN_FIXTURES.map(|kind| (ReviewTool::Fixture(kind), kind.get_label())));
        let options = tools.iter().map(|(_, label)| (label.to_string(), label.to_string())).collect();
        let mut controls =
            vec![select_field("Add what is missing", options, Signal::stored(tools[0].1.into()), move |label| {
                draft.tool.set(tools.iter().find(|tool| tool.1 == label).map(|tool| tool.0).unwrap_or_default())
            })];
        let review = draft.review.get_untracked();
        if review.home.levels.len() > 1 {
            let levels = review.home.levels.iter().map(|(id, level)| (id.to_string(), level.name.clone())).collect();
            controls.push(select_field(
                "Storey",
                levels,
                Signal::derive(move || draft.level.get().to_string()),
                move |id| {
                    draft.level.set(id.into());
                    draft.select_largest_room();
                },
            ));
        }
        let keys = [("entrance", "Front door"), ("door", "Door"), ("window", "Window"), ("fixture", "Fixture")];
        controls.push(div_container(
            "import-legend grow",
            keys.map(|(class, label)| text_span(class, label.into())).into(),
        ));
        controls.push(reactive_view(move || match draft.corrections.read().is_empty() {
            true => empty_view(),
            false => icon_button(Icon::Undo, "Undo the last correction", move || draft.undo_correction()),
        }));
        controls.push(icon_button(Icon::Search, "Zoom to the selection, or out", move || {
            draft.is_zoomed.update(|is_zoomed| *is_zoomed = !*is_zoomed)
        }));
        div_container("import-toolbar", controls)
    }

    fn render_actions(self) -> AnyView {
        if let Some(status) = self.pending_status.get() {
            return view! { <p class="row" role="status"><span class="spinner"></span>{status}</p> }.into_any();
        }
        // The model's answer is a new reading, to which corrections of the old one would not apply.
        let model_button = reactive_view(move || match self.model.get_value() {
            Some(model) if self.draft.corrections.read().is_empty() => {
                let label = format!("Send the picture to {model} for names and sizes");
                button("small quiet block", Some(Icon::Send), &label, move || self.query_model())
            }
            _ => empty_view(),
        });
        let (mut buttons, can_create) = (vec![model_button], use_document().can_import_homes());
        if can_create {
            buttons
                .push(button("primary block", Some(Icon::Sofa), "Create and furnish", move || self.create_home(true)));
            buttons.push(button("small", None, "Create without furnishing", move || self.create_home(false)));
        }
        let class = if can_create { "small quiet" } else { "primary block" };
        buttons.push(button(class, None, "Use it to replace this home", move || self.replace_home()));
        div_container("import-actions", buttons)
    }

    fn to_plan_source(self, furnish: bool) -> PlanSource {
        let (dropped, corrections) =
            (Some(self.draft.review.read_untracked().id.clone()), self.draft.corrections.get_untracked());
        PlanSource { dropped, corrections, furnish, ..Default::default() }
    }

    fn create_home(self, furnish: bool) {
        let input = ImportFloorPlan { source: self.to_plan_source(furnish), name: None };
        self.pending_status.set(Some(if furnish { "Building and furnishing your home" } else { "Building your home" }));
        spawn_local(async move {
            match use_client()
                .call_tool(&input)
                .await
                .map(|output| (output.created.home, output.report.furnishing_notes))
            {
                Ok((home_id, notes)) if notes.is_empty() => navigate_to_home(&home_id),
                Ok((home_id, notes)) => {
                    let open_home = Arc::new(move || navigate_to_home(&home_id));
                    open_furnishing_report("Some things need a look.".into(), notes, Vec::new(), open_home);
                }
                Err(error) => {
                    self.pending_status.try_set(None);
                    use_ui().show_error(error);
                }
            }
        });
    }

    fn replace_home(self) {
        let (ui, client) = (use_ui(), use_client());
        client.run_tool_then(&ReplaceFloorPlan { source: self.to_plan_source(false) }, move || {
            ui.close_dialog();
            ui.show_toast_with_action("The plan is replaced. Undo brings the old one back.", "Furnish it", move || {
                client.run_tool(&FurnishHome::default())
            });
        });
    }

    /// Has the configured model read the picture's room names and sizes.
    fn query_model(self) {
        let (dialog, url, upload_id) =
            (self.dialog, get_import_url() + "/model", self.draft.review.read_untracked().id.clone());
        self.pending_status.set(Some("Asking the model"));
        spawn_local(async move {
            match fetch::post_json::<PlanReview>(&url, &upload_id).await {
                Ok(review) => _ = dialog.step.try_set(ImportStep::Reviewing(review.into())),
                Err(error) => use_ui().show_error(error),
            }
            self.pending_status.try_set(None);
        });
    }
}
