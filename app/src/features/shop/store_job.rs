//! Runs one catalog request at a time, such as a sync or an import, and shows its progress.

use std::time::Duration;

use alcove_protocol::catalog_jobs::{CatalogJobOutput, CatalogRequest, SyncProgress};
use leptos::{prelude::*, task::spawn_local};
use wasm_bindgen::{JsCast, JsValue};
use web_sys::{AbortController, File};

use super::notify_catalog_changed;
use crate::{
    browser::encode_uri_component,
    client::fetch,
    widgets::{button, div_container, empty_view, reactive_view, text_paragraph},
};

const POLL_INTERVAL: Duration = Duration::from_millis(400);

#[derive(Clone, Copy)]
pub struct CatalogJobRunner {
    /// `Some` while a request is running.
    progress: RwSignal<Option<SyncProgress>>,
    /// The summary or the error of the last request.
    outcome: RwSignal<Option<Result<String, String>>>,
    /// The file whose import failed for lack of a currency.
    pub pending_file: RwSignal<Option<File>, LocalStorage>,
    abort_controller: StoredValue<Option<AbortController>, LocalStorage>,
}

impl CatalogJobRunner {
    pub fn new() -> Self {
        Self {
            progress: RwSignal::new(None),
            outcome: RwSignal::new(None),
            pending_file: RwSignal::new_local(None),
            abort_controller: StoredValue::new_local(None),
        }
    }

    pub fn send_request(self, request: &CatalogRequest) {
        self.start_job("stores?", "application/json", serde_json::json!(request).to_string().into());
    }

    /// An empty `catalog_name` or `currency` is taken from the file.
    pub fn import_file(self, file: File, catalog_name: &str, currency: &str) {
        let file_name = file.name();
        let stem = file_name.rsplit_once('.').map_or(file_name.as_str(), |(stem, _)| stem);
        let [stem, name, currency] = [stem, catalog_name, currency].map(encode_uri_component);
        self.start_job(&format!("import?file={stem}&name={name}&currency={currency}&"), "text/csv", file.into());
    }

    /// Does nothing while another job is running. `path` ends with `?` or `&`.
    fn start_job(self, path: &str, media_type: &'static str, body: JsValue) {
        let Some(controller) = AbortController::new().ok().filter(|_| self.progress.get_untracked().is_none()) else {
            return;
        };
        let (job_query, abort_signal) = (format!("job={}", js_sys::Date::now() as u64), controller.signal());
        let url = format!("/api/shop/{path}{job_query}");
        self.abort_controller.set_value(Some(controller));
        self.outcome.set(None);
        self.pending_file.set(None);
        self.progress.set(Some(SyncProgress::default()));
        let poll_progress = move || {
            let url = format!("/api/shop/progress?{job_query}");
            spawn_local(async move {
                if let Ok(report) = fetch::get_json::<SyncProgress>(&url).await {
                    self.progress.try_update(|progress| *progress = progress.and(Some(report)));
                }
            });
        };
        let timer = set_interval_with_handle(poll_progress, POLL_INTERVAL);
        spawn_local(async move {
            let response = fetch::request_text("POST", &url, Some((media_type, &body)), Some(&abort_signal)).await;
            timer.into_iter().for_each(|timer| timer.clear());
            let outcome = match response.and_then(|response| fetch::parse_response::<CatalogJobOutput>(&response)) {
                Ok(output) => Ok(output.summary),
                Err(_) if abort_signal.aborted() => {
                    Ok("Stopped. A store that was only partly read is not kept.".into())
                }
                Err(error) => {
                    if error.parameter.as_deref() == Some("currency") {
                        self.pending_file.try_set(body.dyn_into().ok());
                    }
                    Err(error.to_string())
                }
            };
            self.progress.try_set(None);
            self.outcome.try_set(Some(outcome));
            notify_catalog_changed();
        });
    }
}

pub fn job_status_view(runner: CatalogJobRunner) -> AnyView {
    let is_running = Memo::new(move |_| runner.progress.get().is_some());
    let status = reactive_view(move || match runner.outcome.get() {
        _ if is_running.get() => {
            let label = reactive_view(move || {
                text_paragraph("grow", format_progress(runner.progress.get().unwrap_or_default()))
            });
            let cancel_button = button("small", None, "Cancel", move || {
                runner.abort_controller.with_value(|controller| controller.iter().for_each(AbortController::abort))
            });
            div_container("note row", vec![div_container("spinner", Vec::new()), label, cancel_button])
        }
        Some(Ok(summary)) => text_paragraph("note good", summary),
        Some(Err(error)) => text_paragraph("note error", error),
        None => empty_view(),
    });
    view! { <div role="status" class="store-status">{status}</div> }.into_any()
}

fn format_progress(SyncProgress { product_count, wait_seconds }: SyncProgress) -> String {
    match wait_seconds {
        0 => format!("Reading products… {product_count}"),
        _ => format!("Read {product_count}. Waiting {wait_seconds} s, as the store asks…"),
    }
}
