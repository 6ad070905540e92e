//! The dialog with the steps for each MCP client, and the home's connected agents.

use alcove_protocol::messages::GrantRole;
use alcove_protocol::routes::{ClientSetup, SetupStep, TOKEN_PLACEHOLDER};
use leptos::{prelude::*, task::spawn_local};

use super::{
    copyable_text, prompt_form,
    sharing::{GrantsState, grant_list},
};
use crate::{
    client::fetch,
    state::use_ui,
    widgets::{button, div_container, empty_view, reactive_view, section, text_paragraph},
};

const EXAMPLE_PROMPTS: [&str; 3] = [
    "Put the sofa against the north wall, facing the window.",
    "Find a sofa under 800 that fits there and gets through the hall, and show it to me.",
    "Propose a layout for the bedroom with a desk in it.",
];

pub fn open_connect_dialog() {
    use_ui().open_dialog("Connect an agent", "", move || {
        let (grants, setups, selected) = (GrantsState::load(), RwSignal::new(Vec::<ClientSetup>::new()), RwSignal::new(0));
        spawn_local(async move {
            match fetch::get_json("/api/agent-clients").await {
                Ok(loaded) => _ = setups.try_set(loaded),
                Err(error) => use_ui().show_error(error),
            }
        });
        // An app that has just connected by OAuth is listed when the person returns to this tab.
        let listener = window_event_listener(leptos::ev::focus, move |_| grants.reload());
        on_cleanup(move || listener.remove());
        let choices = reactive_view(move || {
            let choices = setups.get().into_iter().enumerate().map(|(index, setup)| {
                view! {
                    <button type="button" class="chip" aria-pressed=move || (selected.get() == index).to_string()
                        on:click=move |_| selected.set(index)>{setup.name}</button>
                }
                .into_any()
            });
            div_container("client-choices", choices.collect())
        });
        let steps = reactive_view(move || match setups.read().get(selected.get()) {
            Some(setup) => setup_steps(setup, grants),
            None => text_paragraph("muted", "Loading…"),
        });
        let new_token = reactive_view(move || match grants.created.get() {
            Some(grant) => copyable_text("the token", grant.token),
            None => empty_view(),
        });
        let connected = vec![
            text_paragraph("muted", "An app that signs in or has a token reaches only this home, under its own name. A token is shown only once."),
            grant_list(grants, true),
            prompt_form("The agent's name", "Make a token", Box::new(move |name| grants.create_grant(GrantRole::Agent, name))),
            new_token,
        ];
        let children = vec![
            text_paragraph("muted", "A browser with WebMCP needs nothing: its agent has this page's tools already."),
            section("Which app do you use?", vec![choices, steps]),
            section("Connected apps and tokens", connected),
            section("Things to ask", EXAMPLE_PROMPTS.map(|prompt| copyable_text("this request", prompt.into())).into()),
        ];
        div_container("stack", children)
    });
}

/// A step that needs a token shows a button that creates one, and then its code with that token.
fn setup_steps(setup: &ClientSetup, grants: GrantsState) -> AnyView {
    let token = grants.created.get().map(|grant| grant.token);
    let step_view = |SetupStep { text, code }: SetupStep| {
        let code = match (code, &token) {
            (None, _) => empty_view(),
            (Some(code), None) if code.contains(TOKEN_PLACEHOLDER) => {
                let name = setup.name.clone();
                let create_token = move || grants.create_grant(GrantRole::Agent, grants.find_unused_name(&name));
                div_container("copyable", vec![button("primary", None, "Show it with a new token", create_token)])
            }
            (Some(code), token) => copyable_text(
                "the configuration",
                code.replace(TOKEN_PLACEHOLDER, token.as_deref().unwrap_or_default()),
            ),
        };
        view! { <li>{text}{code}</li> }.into_any()
    };
    let steps: Vec<_> = setup.steps.iter().cloned().map(step_view).collect();
    view! { <ol class="setup-steps">{steps}</ol> }.into_any()
}
