//! The dialog that offers a room's layouts as small plans.

use alcove_geometry::{arrange::RoomUse, labels::format_definite_name};
use alcove_protocol::{
    tools::arrange::{ArrangeRoom, LayoutRequest, LayoutSummary, PreviewLayouts, PreviewLayoutsOutput},
    truncate_with_ellipsis,
};
use alcove_scene::Kind;
use leptos::{prelude::*, task::spawn_local};

use crate::{
    client::use_client,
    features::fitted::dialog::{layout_card, layout_grid, toggle_chip},
    state::{LazyDialog, use_document, use_editor, use_ui},
    widgets::{Icon, button, control_group, div_container, empty_view, reactive_view, select_field, text_paragraph},
};

const USE_LABELS: [(RoomUse, &str); 8] = [
    (RoomUse::Tv, "TV"),
    (RoomUse::Conversation, "Conversation"),
    (RoomUse::Dining, "Dining"),
    (RoomUse::Sleeping, "Sleeping"),
    (RoomUse::Working, "Working"),
    (RoomUse::Child, "A child"),
    (RoomUse::Nursery, "A baby"),
    (RoomUse::Guests, "Guests"),
];

/// With `furnish`, the layouts add the items that the room lacks. Without it they only move the existing ones.
pub fn open_layouts_dialog(furnish: bool) {
    let (document, ui) = (use_document(), use_ui());
    let (room_id, home) = (use_editor().room.get_untracked(), document.home.get_untracked());
    let Some((room_id, room)) = room_id.and_then(|id| Some((id.to_string(), home.rooms.get(&id)?))) else {
        return ui.show_error("Choose a room first.");
    };
    let (title, purpose) = (
        format!("{} {}", if furnish { "Furnish" } else { "Rearrange" }, format_definite_name(&room.name)),
        room.purpose,
    );
    ui.open_dialog(&title, "wide", move || {
        let uses = RwSignal::new(if furnish { RoomUse::get_defaults(purpose).to_vec() } else { Vec::new() });
        let (seed, focus, room_id) = (RwSignal::new(0), RwSignal::new(String::new()), room_id.clone());
        let focus_field = focus_field(&room_id, uses, focus);
        let request = Memo::new(move |_| LayoutRequest {
            room: room_id.clone(),
            furnish,
            uses: uses.get(),
            focus: Some(focus.get()).filter(|focus| !focus.is_empty()),
            seed: seed.get(),
            ..Default::default()
        });
        let layouts = RwSignal::new(None::<Result<PreviewLayoutsOutput, String>>);
        Effect::new(move |_| {
            document.revision.track();
            let input = PreviewLayouts { request: request.get() };
            let pending = use_client().call_tool(&input);
            layouts.set(None);
            spawn_local(async move {
                let result = pending.await.map_err(|error| error.detail);
                if request.try_get_untracked() == Some(input.request) {
                    layouts.try_set(Some(result));
                }
            });
        });
        let cards = reactive_view(move || {
            let render_cards = |output: PreviewLayoutsOutput| {
                let present_score = (!furnish).then_some(output.present_score);
                output.layouts.into_iter().map(|layout| room_layout_card(request, layout, present_score)).collect()
            };
            layout_grid(layouts.get().map(|result| result.map(render_cards)))
        });
        let footer = reactive_view(move || {
            let reason = layouts.get().and_then(|result| result.ok()?.no_more_layouts);
            let compare = (document.home.read().variants.len() > 1).then(|| {
                button("quiet", Some(Icon::Compare), "Compare saved layouts", move || {
                    ui.open_lazy_dialog(LazyDialog::SavedLayouts)
                })
            });
            div_container(
                "row",
                reason.map(|reason| text_paragraph("muted grow", reason)).into_iter().chain(compare).collect(),
            )
        });
        let header = match furnish {
            true => {
                let toggles = USE_LABELS.map(|(room_use, label)| room_use_toggle(uses, room_use, label));
                control_group("use-chips", "What the room is for", toggles.into())
            }
            false => text_paragraph("muted", "Locked pieces stay where they are."),
        };
        let reseed_button = button("quiet", Some(Icon::Shuffle), "Other ideas", move || seed.update(|seed| *seed += 1));
        div_container(
            "stack",
            vec![div_container("layouts-head", vec![header, focus_field, reseed_button]), cards, footer],
        )
    });
}

/// The choice of what the seats face, while the room has a sofa or is furnished with one.
fn focus_field(room: &str, uses: RwSignal<Vec<RoomUse>>, focus: RwSignal<String>) -> AnyView {
    let layout = use_document().layout.get_untracked();
    let has_kind = |kind| layout.iter_items_in_room(room).any(|placed| placed.item.kind == kind);
    let (has_sofa, has_fireplace) = (has_kind(Kind::Sofa), has_kind(Kind::Fireplace));
    let is_shown =
        Memo::new(move |_| has_sofa || uses.read().iter().any(|it| matches!(it, RoomUse::Tv | RoomUse::Conversation)));
    reactive_view(move || {
        let choices = [("", "Whatever suits"), ("tv", "The TV"), ("view", "The view"), ("fireplace", "The fireplace")];
        let available = choices.into_iter().filter(|(value, _)| has_fireplace || *value != "fireplace");
        let options = available.map(|(value, label)| (value.to_owned(), label.to_owned())).collect();
        match is_shown.get() {
            true => select_field("Seats face", options, focus.into(), move |value| focus.set(value)),
            false => empty_view(),
        }
    })
}

fn room_use_toggle(uses: RwSignal<Vec<RoomUse>>, room_use: RoomUse, label: &str) -> AnyView {
    toggle_chip(label, Signal::derive(move || uses.read().contains(&room_use)), move || {
        uses.update(|uses| match uses.iter().position(|other| *other == room_use) {
            Some(index) => _ = uses.remove(index),
            None => uses.push(room_use),
        })
    })
}

/// `title`, shortened to fit, with a number if a saved layout has that name already.
fn find_unused_layout_name(title: &str) -> String {
    const MAX_TITLE_CHARS: usize = 54;
    let (home, title) = (use_document().home.get_untracked(), truncate_with_ellipsis(title, MAX_TITLE_CHARS));
    let mut names = std::iter::once(title.clone()).chain((2..).map(|number| format!("{title} ({number})")));
    names
        .find(|name| home.variants.values().all(|it| it.name.to_lowercase() != name.to_lowercase()))
        .unwrap_or_default()
}

fn room_layout_card(request: Memo<LayoutRequest>, summary: LayoutSummary, present_score: Option<u8>) -> AnyView {
    let title = StoredValue::new(summary.title.clone());
    let create_input = move |save_as| ArrangeRoom {
        request: request.get_untracked(),
        title: Some(title.get_value()),
        layout: None,
        save_as,
    };
    let apply_layout = move || {
        let input = create_input(None);
        use_ui().close_dialog();
        use_client().run_tool(&input);
    };
    let save_layout = move || {
        let (ui, name) = (use_ui(), find_unused_layout_name(&title.read_value()));
        let message = format!("Saved as \"{name}\".");
        use_client().run_tool_then(&create_input(Some(name)), move || ui.show_toast(message));
    };
    let comparison = present_score.map(|score| format!(", now {score}")).unwrap_or_default();
    let score = text_paragraph("muted grow", format!("Score {}{comparison}", summary.score.unwrap_or(0)));
    let row = div_container("row", vec![score, button("quiet small", Some(Icon::Compare), "Save", save_layout)]);
    layout_card(summary, vec![row], apply_layout)
}
