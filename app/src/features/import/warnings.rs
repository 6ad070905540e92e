//! The numbered warnings of an imported plan, in the review and in Build mode.

use std::sync::Arc;

use alcove_protocol::{
    messages::EditorMode,
    tools::import::{GetImportWarnings, ImportWarningRow, ResolveImportWarning},
};
use leptos::{prelude::*, task::spawn_local};

use crate::{
    client::use_client,
    context::use_feature_state,
    state::{use_document, use_editor},
    viewport::{OverlayMark, marks_layer, use_viewport},
    widgets::{Icon, ValueCallback, button, div_container, empty_view, icon_button, reactive_view, section, text_span},
};

/// `on_show` receives the warning whose text was pressed.
pub fn warning_list(
    warnings: &[ImportWarningRow],
    on_show: &ValueCallback<ImportWarningRow>,
    on_resolve: &ValueCallback<ResolveImportWarning>,
) -> AnyView {
    let render_row = |warning: &ImportWarningRow| {
        let (number, shown, on_show) = (warning.number, warning.clone(), on_show.clone());
        let resolve = |dismiss| {
            let on_resolve = on_resolve.clone();
            move || on_resolve(ResolveImportWarning { number, dismiss })
        };
        let text = button("quiet plan-warning-text", None, &warning.text, move || on_show(shown.clone()));
        let fix = warning.fix.as_ref().map_or_else(empty_view, |label| button("small", None, label, resolve(false)));
        let cells = vec![
            text_span("plan-warning-number", number.to_string()),
            div_container("plan-warning-body", vec![text, fix]),
            icon_button(Icon::Close, &format!("Dismiss warning {number}"), resolve(true)),
        ];
        div_container("plan-warning", cells)
    };
    div_container("plan-warnings", warnings.iter().map(render_row).collect())
}

#[derive(Clone, Copy, Default)]
struct HomeWarnings(RwSignal<Vec<ImportWarningRow>>);

fn use_home_warnings() -> RwSignal<Vec<ImportWarningRow>> {
    use_feature_state(HomeWarnings::default).0
}

/// Keeps the open home's warnings up to date while Build mode is active, and marks them on the plan.
pub fn warning_marks() -> AnyView {
    let (document, editor, warnings) = (use_document(), use_editor(), use_home_warnings());
    Effect::new(move || {
        let has_warnings = document.home.read().settings.import_warnings.iter().any(|warning| !warning.dismissed);
        if !has_warnings || editor.mode.get() != EditorMode::Build {
            return warnings.set(Vec::new());
        }
        let (pending, revision) =
            (untrack(|| use_client().call_tool(&GetImportWarnings::default())), document.revision.get());
        spawn_local(async move {
            if let Ok(output) = pending.await
                && document.revision.try_get_untracked() == Some(revision)
            {
                warnings.try_maybe_update(|old| (*old != output.warnings, *old = output.warnings));
            }
        });
    });
    marks_layer(move || {
        let to_mark = |warning: ImportWarningRow| {
            let (_, at) = warning.at.filter(|(level, _)| *level == editor.level.get())?;
            Some(OverlayMark::from_label(at.into(), warning.number.to_string(), "warning"))
        };
        warnings.get().into_iter().filter_map(to_mark).collect()
    })
}

/// The Build tab's section, while the open home has warnings.
pub fn warnings_section() -> AnyView {
    let (editor, warnings) = (use_editor(), use_home_warnings());
    let on_show: ValueCallback<ImportWarningRow> = Arc::new(move |warning| {
        if let Some((level, _)) = warning.at.filter(|(level, _)| *level != editor.level.get_untracked()) {
            use_viewport().show_level(level);
        }
        editor.select(
            warning.about.into_iter().filter(|id| !use_document().home.read_untracked().levels.contains(id)).collect(),
        );
    });
    let on_resolve: ValueCallback<ResolveImportWarning> = Arc::new(|input| use_client().run_tool(&input));
    reactive_view(move || match &warnings.get()[..] {
        [] => empty_view(),
        rows => section("Check the plan", vec![warning_list(rows, &on_show, &on_resolve)]),
    })
}
