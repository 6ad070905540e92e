//! The chat panel, for browsers with no agent. The model runs on the server; the conversation stays in this tab.

use std::cell::{OnceCell, RefCell};

use alcove_protocol::routes::{AssistantEvent, AssistantStatus};
use leptos::{html::Input, prelude::*, task::spawn_local};
use serde::Deserialize;
use serde_json::{Value, json};
use wasm_bindgen::JsValue;
use web_sys::AbortController;

use super::{build_home_url, code_block};
use crate::{
    client::{ToolError, fetch},
    state::use_document,
    widgets::{
        Icon, button, control_group, div_container, empty_state, empty_view, keyed_list, reactive_view, text_paragraph,
    },
};

const SETUP_COMMANDS: &str = "OPENAI_API_KEY=… alcove --model NAME\n\n# or a model on this computer\nOPENAI_BASE_URL=http://localhost:8080/v1 \\\n  alcove --model NAME";

const MAX_SUGGESTIONS: usize = 3;

/// One entry of the log.
#[derive(Clone)]
enum ChatEntry {
    /// A CSS class and plain text.
    Line(&'static str, String),
    /// The HTML that the server has sanitized, and the plain text that has arrived since.
    Answer {
        html: String,
        pending_text: String,
    },
    Call {
        tool: String,
        refusal: Option<String>,
        picture: Option<String>,
    },
}

/// The conversation. It outlives its panel, so that switching tabs keeps it.
#[derive(Clone, Default)]
struct Conversation {
    /// Each entry has its own signal, so that a streaming answer leaves the links and the selection in others alone.
    entries: ArcRwSignal<Vec<ArcRwSignal<ChatEntry>>>,
    /// The text in the input.
    draft: ArcRwSignal<String>,
    /// The input items that are sent to the model. Only complete turns are appended.
    transcript: ArcRwSignal<Vec<Value>>,
    is_busy: ArcRwSignal<bool>,
    is_interrupted: ArcRwSignal<bool>,
}

thread_local! {
    static CHAT: OnceCell<Conversation> = const { OnceCell::new() };
    static RUNNING: RefCell<Option<AbortController>> = const { RefCell::new(None) };
}

pub fn assistant_panel() -> AnyView {
    let ready = RwSignal::new(None);
    Effect::new(move || {
        spawn_local(async move { _ = ready.try_set(Some(fetch::get_json::<AssistantStatus>("/api/assistant").await)) });
    });
    reactive_view(move || match ready.get() {
        None => text_paragraph("muted", "Loading…"),
        Some(Err(error)) => text_paragraph("note error", error.to_string()),
        Some(Ok(state)) if state.ready => {
            conversation_view(CHAT.with(|chat| chat.get_or_init(Conversation::default).clone()))
        }
        Some(Ok(state)) if !state.allowed => empty_state(
            Icon::Chat,
            "The assistant is only for this studio's operator and the people they allow. You can connect an agent of your own from the home's menu.",
        ),
        Some(Ok(_)) => {
            let advice =
                empty_state(Icon::Chat, "The assistant needs a language model. Everything else works without one.");
            div_container(
                "stack tight",
                vec![
                    advice,
                    text_paragraph("muted", "Start Alcove with one of these:"),
                    code_block(SETUP_COMMANDS.into()),
                ],
            )
        }
    })
}

fn entry_view(entry: ChatEntry) -> AnyView {
    match entry {
        ChatEntry::Line(class, text) => text_paragraph(class, text),
        ChatEntry::Answer { html, pending_text } => {
            view! { <div class="answer"><div inner_html=html></div>{pending_text}</div> }.into_any()
        }
        ChatEntry::Call { tool, refusal: Some(refusal), .. } => {
            text_paragraph("did refused", format!("{}: refused. {refusal}", tool.replace('_', " ")))
        }
        ChatEntry::Call { tool, picture, .. } => {
            let picture =
                picture.map(|url| view! { <img src=url alt="The picture that the assistant took" /> }.into_any());
            div_container(
                "stack tight",
                vec![text_paragraph("did", tool.replace('_', " ")), picture.unwrap_or_else(empty_view)],
            )
        }
    }
}

fn log_view(chat: &Conversation) -> AnyView {
    let [counted, listed, indexed] = [(); 3].map(|()| chat.entries.clone());
    let introduction = reactive_view(move || match counted.read().is_empty() {
        true => empty_state(Icon::Chat, "Ask in your own words. What it reads of this home goes to the model."),
        false => empty_view(),
    });
    let entries = keyed_list(
        move || (0..listed.read().len()).map(|index| index.to_string()).collect(),
        move |key| {
            let entry = key.parse().ok().and_then(|index: usize| indexed.read().get(index).cloned());
            entry.map_or_else(empty_view, |entry| reactive_view(move || entry_view(entry.get())))
        },
    );
    let log = div_container("stack tight", vec![introduction, entries]);
    view! { <div class="chat-log" role="log" aria-label="Conversation" tabindex="0">{log}</div> }.into_any()
}

fn conversation_view(chat: Conversation) -> AnyView {
    let (log, chat) = (log_view(&chat), StoredValue::new(chat));
    let (input, suggestions) = (NodeRef::<Input>::new(), RwSignal::new(Vec::<String>::new()));
    // Each button disappears when it is pressed, and would take the focus with it.
    let focus_input = move || _ = input.get_untracked().map(|input| input.focus());
    Effect::new(move || {
        _ = use_document().revision.get();
        if !chat.get_value().is_busy.get() {
            spawn_local(async move {
                suggestions.try_set(fetch::get_json(&build_home_url("assistant")).await.unwrap_or_default());
            });
        }
    });
    let controls = reactive_view(move || {
        let Conversation { is_busy, is_interrupted, transcript, .. } = chat.get_value();
        if is_busy.get() {
            let stop = button("grow", None, "Stop", move || {
                focus_input();
                RUNNING.take().iter().for_each(AbortController::abort);
            });
            return div_container("row", vec![div_container("spinner", Vec::new()), stop]);
        }
        if is_interrupted.get() {
            return button("small", None, "Carry on", move || {
                focus_input();
                spawn_local(chat.get_value().run_turn());
            });
        }
        let is_new = |text: &String| transcript.read_untracked().iter().all(|item| item["content"] != *text);
        let buttons = suggestions.get().into_iter().filter(is_new).take(MAX_SUGGESTIONS).map(|text| {
            button("small", None, &text.clone(), move || {
                focus_input();
                chat.get_value().send_message(text.clone());
            })
        });
        control_group("chat-suggestions", "Suggestions", buttons.collect())
    });
    let submit = move |event: leptos::ev::SubmitEvent| {
        event.prevent_default();
        let chat = chat.get_value();
        let message = chat.draft.get_untracked().trim().to_owned();
        if !message.is_empty() && !chat.is_busy.get_untracked() {
            focus_input();
            chat.draft.set(String::new());
            chat.send_message(message);
        }
    };
    view! {
        <div class="chat">
            {log}
            {controls}
            <form class="row" on:submit=submit>
                <input class="input" node_ref=input aria-label="Ask the assistant" placeholder="Ask the assistant"
                    prop:value=move || chat.get_value().draft.get()
                    on:input=move |event| chat.get_value().draft.set(event_target_value(&event)) />
                <button class="btn">"Send"</button>
            </form>
        </div>
    }
    .into_any()
}

impl Conversation {
    fn append_entry(&self, entry: ChatEntry) {
        self.entries.update(|entries| entries.push(ArcRwSignal::new(entry)));
    }

    /// Replaces the current answer with `html`, if given, and appends `text` to it.
    fn update_answer(&self, html: Option<String>, text: &str) {
        let last = self.entries.read_untracked().last().map(|last| (last.clone(), last.get_untracked()));
        match (last, html) {
            (Some((last, ChatEntry::Answer { .. })), Some(html)) => {
                last.set(ChatEntry::Answer { html, pending_text: text.into() });
            }
            (Some((last, ChatEntry::Answer { html, pending_text })), None) => {
                last.set(ChatEntry::Answer { html, pending_text: pending_text + text });
            }
            (_, html) => {
                self.append_entry(ChatEntry::Answer { html: html.unwrap_or_default(), pending_text: text.into() })
            }
        }
    }

    fn send_message(self, message: String) {
        self.transcript.update(|items| items.push(json!({"role": "user", "content": message})));
        self.append_entry(ChatEntry::Line("said", message));
        spawn_local(self.run_turn());
    }

    async fn run_turn(self) {
        let Ok(controller) = AbortController::new() else { return };
        RUNNING.set(Some(controller.clone()));
        self.is_busy.set(true);
        self.is_interrupted.set(false);
        let outcome = self.read_event_stream(&controller).await;
        self.is_interrupted.set(outcome.is_err());
        match outcome {
            Err(_) if controller.signal().aborted() => {
                self.append_entry(ChatEntry::Line("muted", "Stopped. What it did so far is in the activity.".into()))
            }
            Err(error) => self.append_entry(ChatEntry::Line("note error", error.to_string())),
            Ok(()) => {}
        }
        self.is_busy.set(false);
    }

    /// Reads the server's newline-delimited JSON events until `done` or an error.
    async fn read_event_stream(&self, controller: &AbortController) -> Result<(), ToolError> {
        let body = JsValue::from(Value::from(self.transcript.get_untracked()).to_string());
        let response = fetch::send_request(
            "POST",
            &build_home_url("assistant"),
            Some(("application/json", &body)),
            Some(&controller.signal()),
        )
        .await?;
        let mut lines = fetch::JsonLineReader::new(&response);
        while let Some(event) = lines.read_line().await? {
            match AssistantEvent::deserialize(&event).map_err(|_| ToolError::from_result(event.clone()))? {
                AssistantEvent::Text { text } => self.update_answer(None, &text),
                AssistantEvent::Markup { html } => self.update_answer(Some(html), ""),
                AssistantEvent::Tool { tool } => {
                    self.append_entry(ChatEntry::Call { tool, refusal: None, picture: None })
                }
                AssistantEvent::ToolResult { refusal, picture } => {
                    if let Some(last) = self.entries.read_untracked().last()
                        && let ChatEntry::Call { tool, .. } = last.get_untracked()
                    {
                        last.set(ChatEntry::Call { tool, refusal, picture });
                    }
                }
                AssistantEvent::Items { items } => self.transcript.update(|transcript| transcript.extend(items)),
                AssistantEvent::Done => return Ok(()),
            }
        }
        Err(ToolError::unavailable("The connection broke in the middle of the answer.", "Nothing is lost: carry on."))
    }
}
