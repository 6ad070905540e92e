//! The proposal card, which previews an agent's staged changes until the person applies or discards them.

use std::sync::Arc;

use alcove_geometry::Plan;
use alcove_protocol::messages::Proposal;
use alcove_render::{HighlightKind, PreviewItem};
use alcove_scene::{Home, Money, TableName};
use leptos::{prelude::*, task::spawn_local};

use super::{text_area, text_span};
use crate::{
    client::use_client,
    state::{DisplayLayer, use_display, use_document, use_ui},
    widgets::{
        Icon, button, control_group, div_container, empty_view, format_count, icon, reactive_view, segmented_control,
        text_paragraph,
    },
};

#[derive(Clone, Copy, PartialEq)]
enum PreviewMode {
    Before,
    /// The confirmed home, with the changes as ghosts.
    Both,
    After,
}

const PREVIEW_MODES: [(PreviewMode, &str); 3] =
    [(PreviewMode::Before, "Before"), (PreviewMode::Both, "Both"), (PreviewMode::After, "After")];

pub fn proposal_card() -> AnyView {
    // A proposal that is not stale comes first.
    let first = Memo::new(move |_| {
        use_document().shared_state.with(|stage| stage.proposals.iter().min_by_key(|one| one.stale.is_some()).cloned())
    });
    let preview_mode = RwSignal::new(PreviewMode::Both);
    Effect::new(move |had_draft: Option<bool>| {
        let proposal = first.get().filter(|proposal| proposal.stale.is_none());
        if proposal.is_none() && preview_mode.get_untracked() != PreviewMode::Both {
            preview_mode.set(PreviewMode::Both);
        }
        preview_proposal(proposal.as_ref(), preview_mode.get(), had_draft == Some(true))
    });
    reactive_view(move || first.get().map_or_else(empty_view, |proposal| proposal_form(proposal, preview_mode)))
}

/// Sets the layer or the draft that previews `proposal`. Returns whether a draft replaces the confirmed home.
fn preview_proposal(proposal: Option<&Proposal>, preview_mode: PreviewMode, had_draft: bool) -> bool {
    let display = use_display();
    let (mut layer, mut draft) = (DisplayLayer::default(), None);
    if let Some(proposal) = proposal.filter(|_| preview_mode != PreviewMode::Before) {
        let before = use_document().home.get();
        let mut after = Home::clone(&before);
        if proposal.diff.apply(&mut after).is_ok() {
            for change in proposal.diff.0.iter().filter(|change| change.table != TableName::Cart) {
                let id = change.id.clone();
                match (preview_mode, after.items.get(&id)) {
                    (PreviewMode::After, Some(_)) => layer.highlights.push((id, HighlightKind::Agent)),
                    (PreviewMode::After, None) => {}
                    (_, Some(item)) => {
                        layer.ghosts.push(PreviewItem { item: item.clone(), tint: HighlightKind::Agent })
                    }
                    (_, None) => layer
                        .highlights
                        .push((id, if change.is_removal() { HighlightKind::Removed } else { HighlightKind::Agent })),
                }
            }
            draft = (preview_mode == PreviewMode::After)
                .then(|| (Arc::new(Plan::from_home(&after)), Arc::new(after)))
                .map(|(plan, home)| (home, plan));
        }
    }
    display.set_layer("proposal", layer);
    let has_draft = draft.is_some();
    if has_draft || had_draft {
        display.draft.set(draft);
    }
    has_draft
}

fn proposal_form(proposal: Proposal, preview_mode: RwSignal<PreviewMode>) -> AnyView {
    let (reason, is_declining, stale) = (RwSignal::new(String::new()), RwSignal::new(false), proposal.stale.is_some());
    let verb = if proposal.destructive.is_some() { "asks first" } else { "proposes" };
    let queue_chip = reactive_view(move || match use_document().shared_state.read().proposals.len() {
        0 | 1 => empty_view(),
        all => text_span("chip", format!("{} more", all - 1)),
    });
    let mut parts = vec![div_container(
        "row",
        vec![
            icon(Icon::Agent),
            text_span("strong grow", format!("{} {verb}", proposal.author.get_display_name())),
            queue_chip,
        ],
    )];
    if proposal.steps.first().is_none_or(|step| step.summary != proposal.reason) {
        parts.push(text_paragraph("", &proposal.reason));
    }
    let steps = proposal.steps.iter().map(|step| {
        let verdict = if step.conflicts.is_empty() {
            text_span("chip good", "No new conflicts".into())
        } else {
            text_span("chip warning", format_count(step.conflicts.len(), "conflict"))
        };
        let heading =
            div_container("row", vec![text_span("grow", alcove_protocol::to_imperative(&step.summary)), verdict]);
        div_container(
            "",
            std::iter::once(heading)
                .chain(step.conflicts.iter().map(|conflict| text_paragraph("muted", conflict)))
                .collect(),
        )
    });
    let steps: Vec<_> = steps.collect();
    // Before the steps, which can scroll it out of view on a phone.
    parts.extend(proposal.cost.iter().map(|change| text_paragraph("muted", format_cost_change(change))));
    parts.push(
        view! { <div class="proposal-steps" tabindex="0" role="group" aria-label="Steps">{steps}</div> }.into_any(),
    );
    parts.extend(
        proposal.stale.iter().map(|cause| text_paragraph("note warning", format!("{cause} Ask for a new proposal."))),
    );
    parts.extend(
        proposal
            .destructive
            .iter()
            .filter(|_| !stale)
            .map(|loss| text_paragraph("note warning", format!("{loss} You can undo it afterwards."))),
    );

    let proposal = StoredValue::new(proposal);
    let decide = move |apply| {
        let pending = use_client().send_proposal_decision(&proposal.get_value(), apply, reason.get_untracked());
        spawn_local(async move { _ = pending.await.map_err(|error| use_ui().show_error(error)) });
    };
    parts.push(reactive_view(move || {
        if stale {
            return div_container("row", vec![button("", None, "Discard", move || decide(false))]);
        }
        if is_declining.get() {
            let buttons = vec![
                button("quiet", None, "Back", move || is_declining.set(false)),
                button("danger grow", None, "Discard it", move || decide(false)),
            ];
            return div_container(
                "stack tight",
                vec![text_area("Tell the agent why, if you like", 2, reason), div_container("row", buttons)],
            );
        }
        let chosen = Signal::derive(move || preview_mode.get() as usize);
        let choices = segmented_control(
            "Show",
            PREVIEW_MODES.map(|(_, label)| (None, label.into())).into(),
            chosen,
            move |index| preview_mode.set(PREVIEW_MODES[index].0),
        );
        let answers = vec![
            button("grow", None, "Discard", move || is_declining.set(true)),
            button("agent grow", Some(Icon::Check), "Apply", move || decide(true)),
        ];
        div_container("row wrap", vec![choices, div_container("row grow answers", answers)])
    }));
    control_group("card proposal", "Proposal", parts)
}

fn format_cost_change(change: &Money) -> String {
    let amount = Money { thousandths: change.thousandths.saturating_abs(), ..change.clone() };
    format!("The furniture would cost {amount} {}.", if change.thousandths < 0 { "less" } else { "more" })
}
