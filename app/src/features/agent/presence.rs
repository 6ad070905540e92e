//! Shows where an agent or another person acts, and what other people have selected.

use std::time::Duration;

use alcove_geometry::primitives::footprint::compute_footprint;
use alcove_protocol::{
    messages::{Actor, Receipt},
    tools::together::Undo,
};
use alcove_render::HighlightKind;
use alcove_scene::Id;
use glam::DVec2;
use leptos::prelude::*;

use super::text_span;
use crate::{
    client::use_client,
    state::{DisplayLayer, use_display, use_document, use_editor},
    viewport::{OverlayMark, marks_layer, use_viewport},
    widgets::{Icon, button, div_container, empty_view, icon, reactive_view, text_paragraph},
};

/// The height of the marker over a room, wall or opening.
const DEFAULT_MARKER_HEIGHT_MM: f64 = 1000.0;
const CHIP_DURATION: Duration = Duration::from_secs(8);
const PULSE_DURATION: Duration = Duration::from_millis(2400);

/// Shows the latest change by an agent or another person: a marker that moves to it, a highlight, and a chip with Undo.
pub fn latest_change_indicator() -> AnyView {
    let display = use_display();
    let (latest, marker) = (RwSignal::new(None::<Receipt>), RwSignal::new(None));
    Effect::new(move |last_revision: Option<u64>| {
        let newest = use_document().history.read().first().cloned();
        let revision = newest.as_ref().map_or(0, |receipt| receipt.id);
        let is_by_other = |receipt: &Receipt| {
            let is_other_person = receipt.person.is_some() && !use_document().is_own_identity(receipt.person.as_ref());
            (receipt.actor != Actor::Person || is_other_person)
                && last_revision.is_some_and(|last_revision| receipt.id > last_revision)
        };
        if let Some(receipt) = newest.filter(is_by_other) {
            let highlights = receipt.touched.iter().map(|id| (id.clone(), HighlightKind::Pulse)).collect();
            // The pulse and the marker are violet, which is only for agents.
            let is_by_agent = receipt.actor != Actor::Person;
            let layer = is_by_agent.then(|| DisplayLayer { highlights, ..DisplayLayer::default() });
            display.set_layer("pulse", layer.unwrap_or_default());
            marker.set(untrack(|| receipt.touched.iter().filter(|_| is_by_agent).find_map(locate_record)));
            latest.set(Some(receipt));
            let is_latest = move || latest.read_untracked().as_ref().is_none_or(|latest| latest.id == revision);
            let clear_pulse = move || {
                if is_latest() {
                    display.set_layer("pulse", DisplayLayer::default());
                    marker.set(None);
                }
            };
            set_timeout(clear_pulse, PULSE_DURATION);
            set_timeout(move || _ = is_latest().then(|| latest.set(None)), CHIP_DURATION);
        }
        revision
    });
    let marker_style =
        move || match marker.get().and_then(|(at, height)| use_viewport().projection.get().to_screen(at, height)) {
            Some(pixel) => format!("left:{:.0}px;top:{:.0}px;opacity:1", pixel.x, pixel.y),
            None => String::new(),
        };
    let chip = reactive_view(move || latest.get().map_or_else(empty_view, |receipt| change_chip(receipt, latest)));
    view! { <div role="status"><div class="orb" style=marker_style></div>{chip}</div> }.into_any()
}

fn change_chip(receipt: Receipt, latest: RwSignal<Option<Receipt>>) -> AnyView {
    let (is_by_person, author) = (receipt.actor == Actor::Person, receipt.get_author_name().unwrap_or_default().into());
    let undo = button(if is_by_person { "small" } else { "small agent" }, Some(Icon::Undo), "Undo", move || {
        use_client().run_tool(&Undo { receipt: Some(receipt.id) });
        latest.set(None);
    });
    div_container(
        if is_by_person { "agent-chip person" } else { "agent-chip" },
        vec![
            icon(if is_by_person { Icon::Pencil } else { Icon::Agent }),
            text_span("strong", author),
            text_paragraph("grow", receipt.summary),
            undo,
        ],
    )
}

/// The center and the height in mm of the record `id`, if it is on the current level.
fn locate_record(id: &Id) -> Option<(DVec2, f64)> {
    let document = use_document();
    let (_, bounds) = document.get_bounds(id).filter(|(level, _)| *level == use_editor().level.get())?;
    Some((
        bounds.get_center(),
        document.home.read().items.get(id).map_or(DEFAULT_MARKER_HEIGHT_MM, |item| item.get_top().into()),
    ))
}

/// Outlines what is selected in the home's other tabs.
pub fn peer_selection_marks() -> AnyView {
    let document = use_document();
    marks_layer(move || {
        let (home, level) = (document.home.get(), use_editor().level.get());
        let mut marks = Vec::new();
        for peer in &document.shared_state.read().peers {
            let items = peer.selection.iter().filter_map(|id| home.items.get(id)).filter(|item| item.level == level);
            marks.extend(items.map(|item| {
                OverlayMark::from_polygon(compute_footprint(item), "peer dashed").with_height(item.get_top().into())
            }));
            let name = match &peer.person {
                person if document.is_own_identity(person.as_ref()) => "Your other tab",
                person => person.as_ref().map_or("Someone else", |person| &person.name),
            };
            let first = peer.selection.iter().find_map(locate_record);
            marks
                .extend(first.map(|(at, height)| OverlayMark::from_label(at, name.into(), "peer").with_height(height)));
        }
        marks
    })
}
