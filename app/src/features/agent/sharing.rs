//! Grants: share links for viewing and editing, and agents' tokens. Also the person's name and recovery link.

use alcove_protocol::messages::GrantRole;
use alcove_protocol::routes::{CreateGrantRequest, CreatedGrant, GrantListing, GrantsResponse, SetNameRequest};
use leptos::{prelude::*, task::spawn_local};

use super::{build_home_url, copyable_text, text_span};
use crate::{
    browser::encode_uri_component,
    client::{ToolError, fetch},
    state::{LazyDialog, use_document, use_ui},
    widgets::{
        Icon, button, div_container, empty_view, format_relative_time, reactive_view, section, text_field,
        text_paragraph,
    },
};

#[derive(Clone, Copy)]
pub(super) struct GrantsState {
    /// `None` while it loads.
    pub listing: RwSignal<Option<GrantsResponse>>,
    /// The grant that was just created. Its secret is shown only once.
    pub created: RwSignal<Option<CreatedGrant>>,
}

impl GrantsState {
    pub fn load() -> Self {
        let grants = Self { listing: RwSignal::default(), created: RwSignal::default() };
        spawn_local(grants.refresh_after(Ok(None)));
        grants
    }

    /// Fetches the list again, and keeps showing `created`.
    pub fn reload(self) {
        spawn_local(async move {
            _ = fetch::get_json(&build_home_url("grants")).await.map(|listed| self.listing.try_set(Some(listed)))
        });
    }

    /// `name`, with a number if a grant has it already.
    pub fn find_unused_name(self, name: &str) -> String {
        let grants = self.listing.get_untracked().map(|listing| listing.grants).unwrap_or_default();
        let mut names = [name.to_owned()].into_iter().chain((2..).map(|number| format!("{name} {number}")));
        names.find(|name| grants.iter().all(|grant| grant.name != *name)).unwrap_or_default()
    }

    fn set_name(self, name: String) {
        spawn_local(async move {
            match fetch::post_json::<serde_json::Value>(&build_home_url("name"), &SetNameRequest { name }).await {
                Ok(_) => self.reload(),
                Err(error) => use_ui().show_error(error),
            }
        });
    }

    pub fn create_grant(self, role: GrantRole, name: String) {
        spawn_local(async move {
            self.refresh_after(
                fetch::post_json(&build_home_url("grants"), &CreateGrantRequest { role, name }).await.map(Some),
            )
            .await;
        });
    }

    fn revoke_grant(self, id: String) {
        spawn_local(async move {
            self.refresh_after(
                fetch::request_text("DELETE", &build_home_url(&format!("grants/{id}")), None, None).await.map(|_| None),
            )
            .await;
        });
    }

    async fn refresh_after(self, made: Result<Option<CreatedGrant>, ToolError>) {
        match (made, fetch::get_json(&build_home_url("grants")).await) {
            (Ok(made), Ok(listed)) => {
                self.created.try_set(made);
                self.listing.try_set(Some(listed));
            }
            (Err(error), _) | (_, Err(error)) => use_ui().show_error(error),
        }
    }
}

/// Lists the agents' tokens if `agents` is set, and otherwise the share links, each with a Revoke button.
pub(super) fn grant_list(grants: GrantsState, agents: bool) -> AnyView {
    reactive_view(move || {
        let listed = grants.listing.get().into_iter().flat_map(|listing| listing.grants);
        let matching = listed.filter(|grant| (grant.role == GrantRole::Agent) == agents);
        let row = |GrantListing { id, role, name, created }| {
            let name = match role {
                GrantRole::View if name.is_empty() => "Link to view".into(),
                GrantRole::Edit if name.is_empty() => "Link to edit".into(),
                GrantRole::View => format!("{name}, to view"),
                GrantRole::Edit => format!("{name}, to edit"),
                GrantRole::Agent => name,
            };
            let revoke = button("small", None, "Revoke", move || grants.revoke_grant(id.clone()));
            div_container(
                "row",
                vec![text_span("grow", name), text_span("muted", format_relative_time(created)), revoke],
            )
        };
        div_container("stack tight", matching.map(row).collect())
    })
}

pub fn open_share_dialog() {
    let ui = use_ui();
    let title = if use_document().profile.read_value().is_owner { "Share this home" } else { "Your name" };
    ui.open_dialog(title, "", move || {
        let (grants, recipient) = (GrantsState::load(), RwSignal::new(String::new()));
        let create_link = move |role| grants.create_grant(role, recipient.try_update(std::mem::take).unwrap_or_default());
        let permissions = Memo::new(move |_| grants.listing.read().as_ref().map(|listing| (listing.hosted, listing.owner)));
        let controls = reactive_view(move || match permissions.get() {
            None => text_paragraph("muted", "Loading…"),
            Some((_, false)) => text_paragraph("note", "Only this home's owner can share it. Ask them for a link."),
            Some((false, _)) => div_container(
                "stack tight",
                vec![
                    text_paragraph("", "This studio answers only on this computer. To share it on your network or open it on a phone, stop it, and start it as before with this added:"),
                    copyable_text("the option", "--host 0.0.0.0".into()),
                    text_paragraph("muted", "Then open the link that \"alcove link --operator\" prints, and choose Share again."),
                    button("block", None, "Send a plan or a design board instead", move || ui.open_lazy_dialog(LazyDialog::Export)),
                ],
            ),
            _ => div_container(
                "stack tight",
                vec![
                    text_paragraph("", "Anyone with a link can open this home, with no account, until you revoke it."),
                    view! {
                        <div class="field"><label>
                            <span>"Who is it for?"</span>
                            <input placeholder="Their name" maxlength="40" prop:value=move || recipient.get() on:input=move |event| recipient.set(event_target_value(&event)) />
                        </label></div>
                    }.into_any(),
                    div_container(
                        "row wrap",
                        vec![
                            button("grow", Some(Icon::Eye), "Make a link to view", move || create_link(GrantRole::View)),
                            button("grow", Some(Icon::Pencil), "Make a link to edit", move || create_link(GrantRole::Edit)),
                        ],
                    ),
                ],
            ),
        });
        let own_name = Memo::new(move |_| grants.listing.read().as_ref().and_then(|listing| listing.name.clone()));
        let has_name = Memo::new(move |_| own_name.read().is_some());
        let name_field = reactive_view(move || match has_name.get() {
            true => text_field("Your name, as others see it", Signal::derive(move || own_name.get().unwrap_or_default()), move |name| grants.set_name(name)),
            false => empty_view(),
        });
        let sign_out = reactive_view(move || match grants.listing.read().as_ref().is_some_and(|listing| listing.signed_in) {
            true => view! { <a class="btn small quiet" href="/sign-out">"Sign out of this studio"</a> }.into_any(),
            false => empty_view(),
        });
        div_container("stack", vec![name_field, controls, created_link(grants.created), grant_list(grants, false), sign_out])
    });
}

fn created_link(link: RwSignal<Option<CreatedGrant>>) -> AnyView {
    reactive_view(move || {
        let Some(CreatedGrant { url, qr, .. }) = link.get() else { return empty_view() };
        let picture = format!("data:image/svg+xml,{}", encode_uri_component(&qr));
        let code = view! { <img class="qr" src=picture alt="A QR code of the link" /> }.into_any();
        let note = text_paragraph("muted", "Scan it with a phone, or copy it now: it is shown only once.");
        div_container("stack tight", vec![code, copyable_text("the link", url), note])
    })
}

/// Offers a visitor who owns this home a link that restores their cookie.
pub fn recovery_section() -> AnyView {
    let (profile, link) = (use_document().profile, RwSignal::new(None));
    if !profile.with_value(|profile| profile.is_visitor && profile.is_owner) {
        return empty_view();
    }
    let create_link = move || {
        let guard = crate::widgets::PendingActivationGuard::acquire();
        spawn_local(async move {
            let _guard = guard;
            match fetch::post_json(&build_home_url("recovery-link"), &()).await {
                Ok(created) => {
                    profile.update_value(|profile| profile.has_recovery_link = true);
                    link.try_set(Some(created));
                }
                Err(error) => use_ui().show_error(error),
            }
        });
    };
    let offer = reactive_view(move || {
        let (text, label) = match profile.read_value().has_recovery_link {
            _ if link.read().is_some() => {
                return text_paragraph(
                    "",
                    "Keep this link to yourself, as you would a password. It opens all your homes.",
                );
            }
            true => (
                "You have a recovery link. A new one replaces it, and signs out the browsers that used it.",
                "Make a new recovery link",
            ),
            false => (
                "Only a cookie in this browser opens your homes. A recovery link brings them back if you clear it, and opens them on another device.",
                "Make a recovery link",
            ),
        };
        div_container(
            "stack tight",
            vec![
                text_paragraph("muted", text),
                div_container("row", vec![button("", Some(Icon::Link), label, create_link)]),
            ],
        )
    });
    section("A way back to your homes", vec![offer, created_link(link)])
}
