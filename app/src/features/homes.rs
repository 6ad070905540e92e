//! The list of homes: open, start, copy, bin and restore.

use std::time::Duration;

use alcove_protocol::{
    messages::{GrantRole, HomeListing},
    routes::{HomeReference, TemplateListing},
    tools::homes::{CreateHome, MAX_NEW_HOME_NAME_LENGTH},
};
use leptos::{prelude::*, task::spawn_local};

use crate::{
    browser::navigate_to_home,
    client::{ConnectionState, ToolError, fetch, use_client},
    features::agent::sharing::recovery_section,
    state::{LazyDialog, use_document, use_ui},
    widgets::{
        Icon, PendingActivationGuard, button, div_container, empty_view, format_count, format_relative_time, icon,
        icon_button, reactive_view, section, text_paragraph,
    },
};

/// How long the button that created a home stays disabled while the new page loads.
const NAVIGATION_TIMEOUT: Duration = Duration::from_secs(10);
const COPY_SUFFIX: &str = " copy";

#[derive(Clone, Copy)]
struct HomesDialog {
    list: RwSignal<Option<Result<Vec<HomeListing>, ToolError>>>,
    /// The id of the home whose erasure awaits confirmation.
    erase_candidate: RwSignal<Option<String>>,
}

/// Opens the list of homes when the server closes the current one.
pub fn open_homes_dialog_on_close() {
    let ui = use_ui();
    Effect::new(move || {
        if let ConnectionState::Closed(reason) = use_client().connection.get() {
            ui.show_error(reason);
            if !use_document().read_only && ui.dialog.read_untracked().is_none() {
                ui.open_lazy_dialog(LazyDialog::Homes);
            }
        }
    });
}

pub fn open_start_dialog() {
    use_ui().open_dialog("Start your home", "wide", || HomesDialog::new().start_cards());
}

/// Tells a visitor, at the first change to a home, that only their cookie opens it.
pub fn offer_recovery_link() {
    let (document, ui) = (use_document(), use_ui());
    Effect::new(move |previous_revision: Option<u64>| {
        let (revision, profile) = (document.revision.get(), document.profile.read_value());
        if previous_revision == Some(0)
            && revision > 0
            && profile.is_visitor
            && profile.is_owner
            && !profile.has_recovery_link
        {
            let open_dialog = move || ui.open_lazy_dialog(LazyDialog::Homes);
            ui.show_toast_with_action("Saved. Only this browser can open it.", "Get a way back", open_dialog);
        }
        revision
    });
}

pub fn open_homes_dialog() {
    use_ui().open_dialog("Your homes", "wide", move || {
        let homes = HomesDialog::new();
        let active_homes = reactive_view(move || match homes.list.get() {
            None => text_paragraph("muted", "Looking for your homes…"),
            Some(Err(error)) => text_paragraph("note error", error.to_string()),
            Some(Ok(list)) => {
                div_container("home-list", list.iter().filter(|it| !it.deleted).map(|it| homes.home_row(it)).collect())
            }
        });
        let bin = reactive_view(move || {
            let list = homes.list.get().and_then(Result::ok).unwrap_or_default();
            let rows: Vec<_> = list.iter().filter(|it| it.deleted).map(|it| homes.deleted_home_row(it)).collect();
            if rows.is_empty() { empty_view() } else { section("In the bin", vec![div_container("home-list", rows)]) }
        });
        let start =
            if can_create_homes() { section("Start a new home", vec![homes.start_cards()]) } else { empty_view() };
        div_container("stack", vec![active_homes, recovery_section(), start, bin])
    });
}

fn can_create_homes() -> bool {
    use_document().profile.read_value().can_create_homes
}

impl HomesDialog {
    fn new() -> Self {
        let homes = Self { list: RwSignal::new(None), erase_candidate: RwSignal::new(None) };
        spawn_local(homes.refresh_list());
        homes
    }

    /// A card for each way to start a home.
    fn start_cards(self) -> AnyView {
        let templates = RwSignal::new(Vec::<TemplateListing>::new());
        spawn_local(async move {
            match fetch::get_json("/api/templates").await {
                Ok(all) => _ = templates.try_set(all),
                Err(error) => use_ui().show_error(error),
            }
        });
        reactive_view(move || {
            let cards = templates.get().into_iter().map(|template| self.template_button(template));
            // The first card is for importing, which cannot create a home through a link.
            let custom_cards =
                self.custom_start_cards().into_iter().skip(usize::from(!use_document().can_import_homes()));
            div_container("templates", custom_cards.chain(cards).collect())
        })
    }

    async fn refresh_list(self) {
        self.list.try_set(Some(fetch::get_json("/api/homes").await));
    }

    fn send_home_request(self, method: &'static str, id: &str, suffix: &'static str) {
        let (url, id) = (format!("/api/homes/{id}{suffix}"), id.to_owned());
        let guard = PendingActivationGuard::acquire();
        spawn_local(async move {
            // Held until the list is refreshed, which moves the next home's button under the pointer.
            let _guard = guard;
            match fetch::request_text(method, &url, None, None).await {
                Ok(_) if suffix == "/restore" && id == use_document().home_id.get_value() => _ = location().reload(),
                Ok(_) => self.refresh_list().await,
                Err(error) => use_ui().show_error(error),
            }
        });
    }

    /// Creates a home and opens it. The server appends a number to `name` if it is in use.
    fn create_home(self, name: &str, request: CreateHome) {
        let units = request.copy_of.is_none().then(|| use_document().units.get_untracked());
        let request = CreateHome { name: name.into(), units, ..request };
        let guard = PendingActivationGuard::acquire();
        spawn_local(async move {
            match fetch::post_json::<HomeReference>("/api/homes", &request).await {
                Ok(created) => {
                    navigate_to_home(&created.id);
                    set_timeout(move || drop(guard), NAVIGATION_TIMEOUT);
                }
                Err(error) => use_ui().show_error(error),
            }
        });
    }

    fn home_row(self, home: &HomeListing) -> AnyView {
        let HomeListing { id, name, .. } = home.clone();
        let (href, current) = (format!("/h/{id}"), (id == use_document().home_id.get_value()).then_some("page"));
        let link = view! { <a href=href aria-current=current>{icon(Icon::Home)}{home_summary(home)}</a> }.into_any();
        if home.link.is_some() {
            return div_container("home-row", vec![link]);
        }
        let (copy, original) = (
            name.chars().take(MAX_NEW_HOME_NAME_LENGTH - COPY_SUFFIX.len()).collect::<String>() + COPY_SUFFIX,
            id.clone(),
        );
        let duplicate = icon_button(Icon::Copy, &format!("Duplicate {name}"), move || {
            self.create_home(&copy, CreateHome { copy_of: Some(original.clone()), ..Default::default() })
        });
        div_container(
            "home-row",
            vec![
                link,
                if can_create_homes() { duplicate } else { empty_view() },
                icon_button(Icon::Bin, &format!("Move {name} to the bin"), move || {
                    self.send_home_request("DELETE", &id, "")
                }),
            ],
        )
    }

    fn deleted_home_row(self, home: &HomeListing) -> AnyView {
        let (restored, id) = (home.id.clone(), home.id.clone());
        let erase = if self.erase_candidate.get().as_ref() == Some(&id) {
            button("small danger", None, "Erase for good", move || self.send_home_request("POST", &id, "/erase"))
        } else {
            button("small quiet", None, "Erase", move || self.erase_candidate.set(Some(id.clone())))
        };
        let restore = button("small", None, "Restore", move || self.send_home_request("POST", &restored, "/restore"));
        div_container("home-row binned", vec![home_summary(home), restore, erase])
    }

    fn template_button(self, TemplateListing { id, name, description }: TemplateListing) -> AnyView {
        let picture = view! { <img src=format!("/api/templates/{id}/plan.svg") alt="" /> }.into_any();
        template_card(
            picture,
            name.clone(),
            description,
            Box::new(move || self.create_home(&name, CreateHome { template: Some(id.clone()), ..Default::default() })),
        )
    }

    /// The cards for importing a plan and for an empty home.
    fn custom_start_cards(self) -> [AnyView; 2] {
        let import = Box::new(move || use_ui().open_lazy_dialog(LazyDialog::Import(None)));
        let draw = Box::new(move || self.create_home("My home", CreateHome::default()));
        [
            template_card(
                icon(Icon::Upload),
                "Import a floor plan".into(),
                "A picture, a PDF, a drawing or a scan.".into(),
                import,
            ),
            template_card(icon(Icon::Pencil), "Empty home".into(), "Draw the walls yourself.".into(), draw),
        ]
    }
}

fn template_card(picture: AnyView, name: String, description: String, on_click: Box<dyn Fn() + Send>) -> AnyView {
    view! {
        <button type="button" class="template" on:click=move |_| on_click()>
            <span class="picture">{picture}</span><strong>{name}</strong><small>{description}</small>
        </button>
    }
    .into_any()
}

fn home_summary(home: &HomeListing) -> AnyView {
    let summary = format!(
        "{}{} · {} · changed {}",
        match home.link {
            None => "",
            Some(GrantRole::View) => "Shared with you to view · ",
            Some(_) => "Shared with you · ",
        },
        format_count(home.rooms, "room"),
        format_count(home.items, "piece"),
        format_relative_time(home.changed)
    );
    div_container("grow", vec![text_paragraph("strong", &home.name), text_paragraph("muted", summary)])
}
