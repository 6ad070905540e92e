//! The state of the Photo dialog. It outlives the dialog, so a long photograph goes on while the person works.

use std::cell::RefCell;

use alcove_protocol::photos::{PhotoEvent, PhotoListing, PhotoRequest};
use leptos::{prelude::*, task::spawn_local};
use serde::Deserialize;
use serde_json::json;
use wasm_bindgen::JsValue;
use web_sys::{AbortController, AbortSignal};

use crate::{
    client::{ToolError, fetch},
    context::use_feature_state,
    state::{LazyDialog, use_document, use_ui},
};

thread_local! {
    static RUNNING: RefCell<Option<AbortController>> = const { RefCell::new(None) };
}

#[derive(Clone, Copy, Default)]
pub struct PhotoSession {
    pub gallery: RwSignal<Vec<PhotoListing>>,
    /// The URL of the picture on show.
    pub picture: RwSignal<Option<String>>,
    /// Whether that picture is complete.
    pub is_finished: RwSignal<bool>,
    /// Its id, if it is in the gallery.
    pub selected: RwSignal<Option<String>>,
    /// What is being taken. `None` while idle.
    pub status: RwSignal<Option<String>>,
    pub progress: RwSignal<f32>,
    pub error: RwSignal<Option<String>>,
}

pub fn use_photo_session() -> PhotoSession {
    use_feature_state(PhotoSession::default)
}

fn format_gallery_url() -> String {
    format!("/h/{}/photos", use_document().home_id.get_value())
}

pub fn format_photo_url(id: &str) -> String {
    format!("{}/{id}", format_gallery_url())
}

impl PhotoSession {
    pub fn refresh_gallery(self) {
        spawn_local(self.load_gallery());
    }

    pub async fn load_gallery(self) {
        match fetch::get_json(&format_gallery_url()).await {
            Ok(listings) => self.gallery.set(listings),
            Err(error) => self.error.set(Some(error.to_string())),
        }
    }

    pub fn show_photo(self, id: String) {
        self.picture.set(Some(format_photo_url(&id)));
        self.selected.set(Some(id));
        self.is_finished.set(true);
        self.error.set(None);
    }

    fn clear_picture(self) {
        self.picture.set(None);
        self.selected.set(None);
        self.is_finished.set(false);
        self.error.set(None);
    }

    pub fn delete_photo(self, url: String) {
        spawn_local(async move {
            match fetch::request_text("DELETE", &url, None, None).await {
                Ok(_) => self.clear_picture(),
                Err(error) => self.error.set(Some(error.to_string())),
            }
            self.load_gallery().await;
        });
    }

    pub fn cancel_photo(self) {
        RUNNING.take().iter().for_each(AbortController::abort);
        self.status.set(None);
    }

    /// Takes each of `requests` in turn, with its status text. It replaces whatever was being taken.
    pub fn take_photos(self, requests: Vec<(PhotoRequest, String)>) {
        let Ok(controller) = AbortController::new() else { return };
        let abort_signal = controller.signal();
        RUNNING.replace(Some(controller)).iter().for_each(AbortController::abort);
        spawn_local(async move {
            for (request, status) in requests {
                self.clear_picture();
                self.progress.set(0.0);
                self.status.set(Some(status));
                let outcome = self.read_photo_stream(&request, &abort_signal).await;
                if let (Err(error), false) = (outcome, abort_signal.aborted()) {
                    self.error.set(Some(error.to_string()));
                    break;
                }
                self.load_gallery().await;
                if abort_signal.aborted() {
                    return;
                }
            }
            self.status.set(None);
            let ui = use_ui();
            if ui.dialog.read_untracked().is_none() {
                let text = self.error.get_untracked().unwrap_or_else(|| "The photograph is ready.".into());
                ui.show_toast_with_action(text, "Show", move || ui.open_lazy_dialog(LazyDialog::Gallery));
            }
        });
    }

    async fn read_photo_stream(self, request: &PhotoRequest, abort_signal: &AbortSignal) -> Result<(), ToolError> {
        let body = JsValue::from(json!(request).to_string());
        let response =
            fetch::send_request("POST", &format_gallery_url(), Some(("application/json", &body)), Some(abort_signal))
                .await?;
        let mut lines = fetch::JsonLineReader::new(&response);
        while let Some(line) = lines.read_line().await? {
            match PhotoEvent::deserialize(&line).map_err(|_| ToolError::from_result(line.clone()))? {
                PhotoEvent::Progress(fraction) => self.progress.set(fraction),
                PhotoEvent::Picture(jpeg) => self.picture.set(Some(format!("data:image/jpeg;base64,{jpeg}"))),
                PhotoEvent::Done(listing) => {
                    listing.into_iter().for_each(|listing| self.show_photo(listing.id));
                    self.is_finished.set(true);
                    return Ok(());
                }
            }
        }
        Err(ToolError::unavailable("The connection broke before the photograph was finished.", "Take it again."))
    }
}
