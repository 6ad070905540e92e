//! The import dialog: takes a floor plan file, and shows progress while the server reads it.

mod draft;
mod overlay;
mod pointer;
mod review;
mod scale;
mod selection;
mod transcode;
mod wall_choice;
mod warnings;

use std::time::Duration;

use alcove_protocol::{review::PlanReview, tools::import::PAGE_COUNT_FIELD};
use leptos::{ev, prelude::*, task::spawn_local};
pub use warnings::warning_marks;
use wasm_bindgen::JsCast;
use web_sys::{AbortController, DataTransfer, File};

use crate::{
    browser::{encode_uri_component, navigate_to_home, take_selected_file},
    client::fetch,
    state::{LazyDialog, use_document, use_ui},
    widgets::{Icon, button, div_container, empty_view, icon, reactive_view, select_field, text_paragraph},
};

const POLL_INTERVAL: Duration = Duration::from_millis(300);
const MAX_PAGE_OPTIONS: usize = 500;

#[derive(Clone, PartialEq)]
enum ImportStep {
    /// Holds the error of the previous file, if it failed.
    ChoosingFile(Option<String>),
    Reading,
    Reviewing(Box<PlanReview>),
}

#[derive(Clone, Copy)]
struct ImportDialog {
    step: RwSignal<ImportStep>,
    /// The reader's current task, and the completed fraction from 0 to 1.
    progress: RwSignal<(String, f64)>,
    /// The number of the page that was read, from 1, and the file's page count.
    pages: RwSignal<(usize, usize)>,
    file: StoredValue<Option<File>, LocalStorage>,
    abort_controller: StoredValue<Option<AbortController>, LocalStorage>,
}

/// Opens the import dialog for a file that is dropped or pasted anywhere on the page.
pub fn file_drop_listener() -> AnyView {
    let handle_transfer = move |event: &web_sys::Event, data: Option<DataTransfer>| {
        // Another panel's field may have handled the event already.
        let file = data.and_then(|data| data.files()?.get(0)).filter(|_| !event.default_prevented());
        if let Some(file) = file {
            event.prevent_default();
            use_ui().open_lazy_dialog(LazyDialog::Import(Some(file)));
        }
    };
    Effect::new(move |_| {
        let has_files = |event: &web_sys::DragEvent| {
            event.data_transfer().is_some_and(|data| data.types().includes(&"Files".into(), 0))
        };
        let listeners = [
            window_event_listener(ev::dragover, move |event| _ = has_files(&event).then(|| event.prevent_default())),
            window_event_listener(ev::drop, move |event| handle_transfer(&event, event.data_transfer())),
            window_event_listener(ev::paste, move |event| {
                handle_transfer(&event, event.unchecked_ref::<web_sys::ClipboardEvent>().clipboard_data())
            }),
        ];
        on_cleanup(move || listeners.into_iter().for_each(WindowListenerHandle::remove));
    });
    empty_view()
}

pub fn open_import_dialog(file: Option<File>) {
    let ui = use_ui();
    if use_document().read_only {
        return ui.show_error("This link is for looking only, so it cannot import a plan.");
    }
    let initial_file = send_wrapper::SendWrapper::new(file);
    ui.open_dialog("Import a floor plan", "wide", move || {
        let dialog = ImportDialog {
            step: RwSignal::new(ImportStep::ChoosingFile(None)),
            progress: RwSignal::default(),
            pages: RwSignal::new((1, 1)),
            file: StoredValue::new_local((*initial_file).clone()),
            abort_controller: StoredValue::new_local(None),
        };
        dialog.upload_and_parse_page(0);
        on_cleanup(move || dialog.cancel_request());
        reactive_view(move || match dialog.step.get() {
            ImportStep::ChoosingFile(error) => dialog.render_file_chooser(error),
            ImportStep::Reading => dialog.render_progress(),
            ImportStep::Reviewing(review) => untrack(|| review::review_form(dialog, *review)),
        })
    });
}

/// The Build tab's sections for a home that was imported.
pub fn imported_plan_sections() -> Vec<AnyView> {
    vec![warnings::warnings_section(), scale::scale_section()]
}

fn get_import_url() -> String {
    format!("/h/{}/import", use_document().home_id.get_value())
}

impl ImportDialog {
    fn cancel_request(self) {
        self.abort_controller.try_with_value(|controller| controller.as_ref().map(AbortController::abort));
    }

    /// Uploads `file`, if there is one, and reads its page number `page`, or with 0 the page that has the plan.
    fn upload_and_parse_page(self, page: usize) {
        let (Some(file), Ok(controller)) = (self.file.get_value(), AbortController::new()) else { return };
        let (abort_signal, name) = (controller.signal(), encode_uri_component(&file.name()));
        self.abort_controller.set_value(Some(controller));
        self.progress.set(("Sending the file".into(), 0.0));
        self.step.set(ImportStep::Reading);
        let url = format!("{}?page={page}&name={name}", get_import_url());
        spawn_local(async move {
            // A file that this browser cannot convert is sent as it is, and the server says what to do.
            let file = transcode::transcode_to_jpeg(&file).await.unwrap_or(file);
            self.file.try_set_value(Some(file.clone()));
            let response =
                fetch::request_text("POST", &url, Some(("application/octet-stream", &file)), Some(&abort_signal)).await;
            let (step, pages) = match response.and_then(|response| fetch::parse_response::<PlanReview>(&response)) {
                _ if abort_signal.aborted() => (ImportStep::ChoosingFile(None), (1, 1)),
                Ok(review) => (ImportStep::Reviewing(review.clone().into()), (review.page, review.pages)),
                Err(error) => {
                    let page_count = error.get_field(PAGE_COUNT_FIELD).and_then(|count| count.as_u64()).unwrap_or(1);
                    (ImportStep::ChoosingFile(Some(error.to_string())), (page.max(1), page_count as usize))
                }
            };
            self.pages.try_set(pages);
            self.step.try_set(step);
        });
    }

    /// Creates an empty home with `file` as its underlay, and opens it.
    fn start_tracing(self) {
        let Some(file) = self.file.get_value() else { return };
        let url = format!("{}/trace?name={}", get_import_url(), encode_uri_component(&file.name()));
        spawn_local(async move {
            let response = fetch::request_text("POST", &url, Some(("application/octet-stream", &file)), None).await;
            match response.and_then(|response| fetch::parse_response::<String>(&response)) {
                Ok(home_id) => navigate_to_home(&home_id),
                Err(error) => use_ui().show_error(error),
            }
        });
    }

    /// `capture` is the input's attribute of that name, which opens the camera.
    fn render_file_input(
        self,
        class: &'static str,
        icon_kind: Icon,
        label: &'static str,
        capture: Option<&'static str>,
    ) -> AnyView {
        let handle_change = move |event| {
            self.file.set_value(take_selected_file(&event));
            self.upload_and_parse_page(0);
        };
        // iOS disables files whose extension has no registered type, such as `.sh3d`, so the server checks the format.
        let accept = capture.map(|_| "image/jpeg,image/png");
        view! { <label class=class>{icon(icon_kind)}<span>{label}</span><input type="file" accept=accept capture=capture on:change=handle_change /></label> }
            .into_any()
    }

    fn render_file_chooser(self, error: Option<String>) -> AnyView {
        let inputs = vec![
            self.render_file_input("btn primary", Icon::Upload, "Choose a file", None),
            self.render_file_input("btn import-camera", Icon::Image, "Take a photo", Some("environment")),
        ];
        let drop_zone = vec![
            icon(Icon::Plan),
            text_paragraph("import-lead", "Drop or paste your floor plan here"),
            text_paragraph("muted", "A picture, a photo, a PDF, SVG or DXF, a Sweet Home 3D file or a RoomPlan scan."),
            div_container("row", inputs),
        ];
        let is_raster = |file: File| file.type_().starts_with("image/") && !file.type_().contains("svg");
        let trace_button =
            (error.is_some() && use_document().can_import_homes() && self.file.get_value().is_some_and(is_raster))
                .then(|| button("", Some(Icon::Pencil), "Trace this picture by hand", move || self.start_tracing()));
        let alert = error.map(|error| view! { <p class="note error" role="alert">{error}</p> });
        let children = vec![
            alert.into_any(),
            trace_button.into_any(),
            self.render_page_select(),
            div_container("import-zone", drop_zone),
        ];
        div_container("stack", children)
    }

    fn render_page_select(self) -> AnyView {
        let (page, page_count) = self.pages.get_untracked();
        if page_count < 2 {
            return empty_view();
        }
        let options =
            (1..=page_count.min(MAX_PAGE_OPTIONS)).map(|page| (page.to_string(), format!("{page} of {page_count}")));
        select_field("Page", options.collect(), Signal::stored(page.to_string()), move |page| {
            self.upload_and_parse_page(page.parse().unwrap_or(1))
        })
    }

    fn render_progress(self) -> AnyView {
        let url = get_import_url();
        let poll_progress = move || {
            let url = url.clone();
            spawn_local(async move {
                if let Ok(Some(progress)) = fetch::get_json(&url).await {
                    self.progress.try_set(progress);
                }
            });
        };
        let timer = set_interval_with_handle(poll_progress, POLL_INTERVAL).ok();
        on_cleanup(move || timer.into_iter().for_each(|timer| timer.clear()));
        let progress_bar = view! {
            <p class="import-lead" role="status">{move || self.progress.get().0}</p>
            <progress aria-label="Reading the plan" value=move || self.progress.get().1></progress>
        };
        div_container(
            "import-zone",
            vec![progress_bar.into_any(), button("", None, "Cancel", move || self.cancel_request())],
        )
    }
}
