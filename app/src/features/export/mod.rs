//! The Export dialog, which downloads the home, a level or a room as a file.

use std::sync::Arc;

use alcove_protocol::tools::export::{ExportFormat, GetExportLink, PaperFormat};
use alcove_scene::Units;
use leptos::{prelude::*, task::spawn_local};
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::JsFuture;
use web_sys::{AbortController, Response};

use crate::{
    browser::{self, encode_uri_component},
    client::{fetch::send_request, use_client},
    state::{use_document, use_ui},
    viewport::use_viewport,
    widgets::{
        ClickHandler, Icon, button, control_group, div_container, empty_view, icon, reactive_view, section,
        select_field, text_paragraph,
    },
};

/// Each format with its button's icon, label and description.
const FORMAT_BUTTONS: [(ExportFormat, Icon, &str, &str); 12] = [
    (ExportFormat::Board, Icon::Palette, "Design board", "View, plan, colours and prices"),
    (ExportFormat::Pdf, Icon::Ruler, "Plan to print", "PDF, at a true scale"),
    (ExportFormat::Drawings, Icon::Wall, "Drawings for a builder", "PDF: plans, elevations, schedules"),
    (ExportFormat::Quantities, Icon::Tag, "Quantities", "CSV: paint, floors and tiles"),
    (ExportFormat::Csv, Icon::Cart, "Shopping list", "CSV, for a spreadsheet"),
    (ExportFormat::Png, Icon::Image, "Picture of the plan", "PNG, to send"),
    (ExportFormat::Svg, Icon::Pencil, "Plan to edit", "SVG, for a drawing program"),
    (ExportFormat::Dxf, Icon::Plan, "Plan for CAD", "DXF, in layers"),
    (ExportFormat::Glb, Icon::Cube, "3D model", "GLB, for Blender or a viewer"),
    (ExportFormat::Usdz, Icon::Cube, "Model for iPhone", "USDZ, for augmented reality"),
    (ExportFormat::Alcove, Icon::Home, "Whole home", "A backup that Alcove opens"),
    (ExportFormat::Outline, Icon::Room, "Outline", "The whole home as plain JSON"),
];

/// The first of `FORMAT_BUTTONS` are documents for people, and the rest data for programs.
const DOCUMENT_FORMAT_COUNT: usize = 6;

/// Denominators: 50 means 1:50.
const METRIC_SCALES: &[u32] = &[20, 25, 50, 75, 100, 125, 150, 200, 250, 500];
const IMPERIAL_SCALES: &[u32] = &[24, 32, 48, 64, 96, 128, 192, 384];

/// The label and the abort controller of the download in progress.
type ActiveDownload = RwSignal<Option<(&'static str, AbortController)>, LocalStorage>;

pub fn open_export_dialog() {
    use_ui().open_dialog("Export", "export", export_dialog);
}

fn export_dialog() -> AnyView {
    let (document, viewport) = (use_document(), use_viewport());
    let home = document.home.get_untracked();
    let is_metric = home.settings.units == Units::Metric;
    let [scope, scale, paper] =
        ["", "", if is_metric { "a4" } else { "letter" }].map(|value| RwSignal::new(value.to_owned()));
    let active_download = ActiveDownload::new_local(None);

    let mut scopes = vec![(String::new(), "The whole home".to_owned())];
    let levels = home.levels.iter().filter(|_| home.levels.len() > 1).map(|(id, level)| ("level", id, &level.name));
    let rooms = home.rooms.iter().map(|(id, room)| ("room", id, &room.name));
    scopes.extend(levels.chain(rooms).map(|(key, id, name)| (format!("{key}={id}"), name.clone())));
    let mut scales = vec![(String::new(), "Largest that fits".to_owned())];
    let denominators = if is_metric { METRIC_SCALES } else { IMPERIAL_SCALES };
    scales.extend(denominators.iter().map(|denominator| (denominator.to_string(), format!("1:{denominator}"))));
    let papers = PaperFormat::ALL.map(|paper| (paper.as_str().to_ascii_lowercase(), paper.as_str().to_owned())).into();
    let print_fields = vec![
        select_field("Paper for the PDF", papers, paper.into(), move |value| paper.set(value)),
        select_field("Scale", scales, scale.into(), move |value| scale.set(value)),
    ];
    let build_request = move |format| GetExportLink {
        format,
        room: scope.get().strip_prefix("room=").map(Into::into),
        level: scope.get().strip_prefix("level=").map(Into::into),
        scale: scale.get().parse().ok(),
        paper: paper.get().parse().ok(),
    };

    let mut buttons = Vec::from(FORMAT_BUTTONS.map(|(format, icon_kind, label, description)| {
        let on_click =
            move || start_download(active_download, label, format_export_url(untrack(|| build_request(format))));
        export_button(icon_kind, label, description, Arc::new(on_click))
    }));
    let data_buttons = buttons.split_off(DOCUMENT_FORMAT_COUNT);
    if !viewport.is_plan_shown.get_untracked() {
        let save_view = Arc::new(move || viewport.view3d.download_view_image());
        buttons.insert(1, export_button(Icon::Eye, "Picture of this view", "A large PNG", save_view));
    }
    let sections = vec![
        select_field("What", scopes, scope.into(), move |value| scope.set(value)),
        div_container("fields two", print_fields),
        print_summary_view(move || build_request(ExportFormat::Pdf)),
        section("To print and send", vec![control_group("export-choices", "Documents", buttons)]),
        section("For other programs", vec![control_group("export-choices compact", "Data files", data_buttons)]),
        download_status_view(active_download),
    ];
    div_container("export-body", sections)
}

/// The download URL on this page's origin.
fn format_export_url(GetExportLink { format, room, level, scale, paper }: GetExportLink) -> String {
    let (scale, paper) = (scale.map(|scale| scale.to_string()), paper.map(|paper| paper.as_str().to_ascii_lowercase()));
    let parameters = [("room", room), ("level", level), ("scale", scale), ("paper", paper)];
    let pairs: Vec<_> = parameters
        .into_iter()
        .filter_map(|(key, value)| Some(format!("{key}={}", encode_uri_component(&value?))))
        .collect();
    format!("/h/{}/export/{}?{}", use_document().home_id.get_value(), format.as_str(), pairs.join("&"))
}

/// The scale and paper that the PDF will have with the current parameters, or why it does not fit.
fn print_summary_view(build_request: impl Fn() -> GetExportLink + 'static) -> AnyView {
    let (summary, latest_request_id) = (RwSignal::new(Ok(String::new())), StoredValue::new(0));
    Effect::new(move || {
        let input = build_request();
        let (pending, request_id) = (untrack(|| use_client().call_tool(&input)), latest_request_id.get_value() + 1);
        latest_request_id.set_value(request_id);
        spawn_local(async move {
            let result = pending.await.map_err(|error| error.detail).map(|link| match (link.scale, link.paper) {
                (Some(scale), Some(paper)) => format!("The plan prints at 1:{scale} on {}.", paper.as_str()),
                _ => String::new(),
            });
            if latest_request_id.try_get_value() == Some(request_id) {
                summary.set(result);
            }
        });
    });
    let message = reactive_view(move || match summary.get() {
        Ok(settings) => text_paragraph("muted", settings),
        Err(error) => text_paragraph("note error", error),
    });
    view! { <div class="export-scale" role="status">{message}</div> }.into_any()
}

fn export_button(icon_kind: Icon, label: &'static str, description: &'static str, on_click: ClickHandler) -> AnyView {
    view! { <button type="button" on:click=move |_| on_click()>{icon(icon_kind)}<strong>{label}</strong><small>{description}</small></button> }.into_any()
}

fn download_status_view(active_download: ActiveDownload) -> AnyView {
    let status = reactive_view(move || {
        let Some(label) = active_download.with(|download| download.as_ref().map(|(label, _)| *label)) else {
            return empty_view();
        };
        let message = text_paragraph("muted grow", format!("Making the {}…", label.to_lowercase()));
        let cancel_button = button("small quiet", None, "Cancel", move || cancel_download(active_download));
        div_container("row", vec![div_container("spinner", Vec::new()), message, cancel_button])
    });
    view! { <div class="export-progress" role="status">{status}</div> }.into_any()
}

fn cancel_download(active_download: ActiveDownload) {
    if let Some((_, controller)) = active_download.try_update(Option::take).flatten() {
        controller.abort();
    }
}

/// Fetches `url` before saving it, so that an error response is shown as a message and is never saved as the file.
fn start_download(active_download: ActiveDownload, label: &'static str, url: String) {
    let Ok(controller) = AbortController::new() else { return };
    let abort_signal = controller.signal();
    cancel_download(active_download);
    active_download.set(Some((label, controller)));
    spawn_local(async move {
        let outcome = match send_request("GET", &url, None, Some(&abort_signal)).await {
            Ok(response) => {
                save_response(&response).await.map_err(|_| "The download was cut short. Try again.".to_owned())
            }
            Err(error) => Err(error.to_string()),
        };
        if !abort_signal.aborted() {
            active_download.try_set(None);
            outcome.unwrap_or_else(|error| use_ui().show_error(error));
        }
    });
}

/// Saves the body under the quoted file name in its `Content-Disposition` header.
async fn save_response(response: &Response) -> Result<(), JsValue> {
    let disposition = response.headers().get("content-disposition")?.unwrap_or_default();
    let content = JsFuture::from(response.blob()?).await?.unchecked_into();
    browser::download_blob(&content, disposition.split('"').nth(1).unwrap_or_default())
}
