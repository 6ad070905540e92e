//! The activity log: receipts and agents' non-mutating calls, newest first.

use alcove_protocol::{
    messages::{Actor, NonMutatingCall, Receipt},
    routes::ReceiptDetails,
    tools::{
        ToolInput, parse_tool_result,
        together::{GetProposal, ProposalReference, Redo, Undo},
    },
};
use leptos::{prelude::*, task::spawn_local};
use serde::Deserialize;
use serde_json::Value;

use super::{build_home_url, json_block, lazy_disclosure, text_span};
use crate::{
    client::{fetch, use_client},
    state::{use_document, use_ui},
    widgets::{
        Icon, button, div_container, empty_state, empty_view, format_relative_time, icon_button, reactive_view,
        section, text_paragraph,
    },
};

const INITIAL_ROW_COUNT: usize = 5;
const ROWS_PER_PAGE: usize = 25;

enum ActivityRow {
    /// The latest receipt of a run, and the run's length.
    Change(Receipt, usize),
    NonMutating(NonMutatingCall),
}

pub fn activity_panel(render_details: fn(u64) -> AnyView) -> AnyView {
    let document = use_document();
    if document.read_only {
        return empty_view();
    }
    // Relative times need the browser's clock, so the server renders none.
    let (in_browser, visible_count) = (RwSignal::new(false), RwSignal::new(INITIAL_ROW_COUNT));
    Effect::new(move || in_browser.set(true));
    let log = move || {
        let rows = merge_rows(&document.history.get(), document.non_mutating_calls.get());
        if rows.is_empty() {
            return empty_state(Icon::History, "Every change shows here, yours or an agent's, and each can be undone.");
        }
        let has_more =
            rows.len() > visible_count.get() || document.history.read().last().is_some_and(|oldest| oldest.id > 1);
        let time_label =
            |time| if in_browser.get() { format!(" · {}", format_relative_time(time)) } else { String::new() };
        let mut views: Vec<_> = (rows.into_iter().take(visible_count.get()))
            .map(|row| match row {
                ActivityRow::Change(receipt, run_length) => {
                    receipt_row(time_label(receipt.time), receipt, run_length, render_details)
                }
                ActivityRow::NonMutating(call) => non_mutating_call_row(time_label(call.time), call),
            })
            .collect();
        views.extend(
            has_more.then(|| button("quiet small", None, "Show earlier", move || load_earlier_rows(visible_count))),
        );
        div_container("activity", views)
    };
    section("Activity", vec![reactive_view(log)])
}

fn merge_rows(history: &[Receipt], calls: Vec<NonMutatingCall>) -> Vec<ActivityRow> {
    let mut calls = calls.into_iter().peekable();
    let mut rows = Vec::new();
    for run in history.chunk_by(|later, earlier| later.run == earlier.run) {
        rows.extend(std::iter::from_fn(|| calls.next_if(|call| call.time > run[0].time)).map(ActivityRow::NonMutating));
        let undone = run.iter().any(|receipt| receipt.undone);
        rows.push(ActivityRow::Change(Receipt { undone, ..run[0].clone() }, run.len()));
    }
    rows.extend(calls.map(ActivityRow::NonMutating));
    rows
}

fn load_earlier_rows(visible_count: RwSignal<usize>) {
    let document = use_document();
    visible_count.update(|visible_count| *visible_count += ROWS_PER_PAGE);
    let oldest = document.history.read_untracked().last().map_or(0, |receipt| receipt.id);
    if oldest > 1 && document.history.read_untracked().len() < visible_count.get_untracked() + ROWS_PER_PAGE {
        spawn_local(async move {
            match fetch::get_json::<Vec<Receipt>>(&build_home_url(&format!("receipts?before={oldest}"))).await {
                Ok(earlier) => document.history.update(|history| {
                    let oldest_id = history.last().map_or(u64::MAX, |receipt| receipt.id);
                    history.extend(earlier.into_iter().filter(|receipt| receipt.id < oldest_id));
                }),
                Err(error) => use_ui().show_error(error),
            }
        });
    }
}

fn receipt_row(time_label: String, receipt: Receipt, run_length: usize, render_details: fn(u64) -> AnyView) -> AnyView {
    let is_own = use_document().is_own_identity(receipt.person.as_ref());
    let author = match receipt.get_author_name() {
        _ if is_own && receipt.actor == Actor::Person => "You",
        // A hosted studio has receipts from before it named people.
        name => name.unwrap_or("By hand"),
    }
    .to_owned();
    let Receipt { id, actor, person, summary, undone, approved, undoes, .. } = receipt;
    let other_name = person.filter(|_| !is_own && actor != Actor::Person).map(|person| person.name);
    let notes = [
        (approved, ", approved".into()),
        (other_name.is_some(), [if approved { " by " } else { ", for " }, &other_name.unwrap_or_default()].concat()),
        (run_length > 1, format!(" · {run_length} steps")),
        (undone, " · undone".into()),
    ];
    let notes: String = notes.into_iter().filter(|(applies, _)| *applies).map(|(_, note)| note).collect();
    let actor_label = text_span(if matches!(actor, Actor::Agent(_)) { "by agent" } else { "by" }, author);
    let heading = vec![
        text_span("what", summary.clone()),
        div_container("meta", vec![actor_label, text_span("", notes + &time_label)]),
    ];
    let mut parts = vec![lazy_disclosure("grow", heading, Box::new(move || render_details(id)))];
    if undoes.is_none() {
        let (icon_kind, verb) = if undone { (Icon::Redo, "Redo") } else { (Icon::Undo, "Undo") };
        let (client, receipt) = (use_client(), Some(id));
        parts.push(icon_button(icon_kind, &format!("{verb} only this: {summary}"), move || {
            if undone { client.run_tool(&Redo { receipt }) } else { client.run_tool(&Undo { receipt }) }
        }));
    }
    div_container(if undone { "receipt undone" } else { "receipt" }, parts)
}

pub fn receipt_details(receipt: u64) -> AnyView {
    let entry = RwSignal::new(None);
    spawn_local(async move {
        entry.try_set(Some(fetch::get_json::<ReceiptDetails>(&build_home_url(&format!("receipts/{receipt}"))).await));
    });
    reactive_view(move || match entry.get() {
        None => text_paragraph("muted", "Loading…"),
        Some(Err(error)) => text_paragraph("note error", error.to_string()),
        Some(Ok(entry)) => call_details(&entry.receipt.tool, &entry.input, &entry.result),
    })
}

fn non_mutating_call_row(time_label: String, call: NonMutatingCall) -> AnyView {
    let summary = match parse_tool_result(call.result.clone()) {
        // Under "review everything", any editing tool's result names the proposal that it joined.
        Ok(result) if ProposalReference::deserialize(&result).is_ok() && call.tool != GetProposal::NAME => {
            "Proposed a change".into()
        }
        Ok(_) => {
            alcove_geometry::labels::capitalize_first(&call.tool.replace("get_", "looked at the ").replace('_', " "))
                .replace('.', "")
        }
        Err(error) => format!("Refused: {}", error.detail),
    };
    let heading = vec![
        text_span("what", summary),
        div_container("meta", vec![text_span("", call.actor.get_display_name().to_owned() + &time_label)]),
    ];
    div_container(
        "receipt quiet",
        vec![lazy_disclosure("grow", heading, Box::new(move || call_details(&call.tool, &call.input, &call.result)))],
    )
}

fn call_details(tool: &str, input: &Value, result: &Value) -> AnyView {
    div_container(
        "stack tight",
        vec![text_paragraph("muted", tool), json_block(input), text_paragraph("muted", "Result"), json_block(result)],
    )
}
