//! The Photo dialog: takes a photograph, shows it sharpen, and lists the gallery.

mod controls;
mod gallery;
mod session;
mod tour;

use leptos::prelude::*;
use session::{PhotoSession, format_photo_url, use_photo_session};
pub use tour::open_tour_dialog;

use crate::{
    state::{use_document, use_ui},
    widgets::{Icon, button, div_container, empty_state, empty_view, icon, reactive_view, text_paragraph},
};

/// With `should_start`, it photographs the current view at once, unless a photograph is being taken already.
pub fn open_photo_dialog(should_start: bool) {
    let session = use_photo_session();
    session.refresh_gallery();
    if should_start && session.status.get_untracked().is_none() {
        session.take_photos(vec![(controls::create_default_request(), "Taking the photograph".into())]);
    }
    use_ui().open_dialog("Photo", "photo", move || {
        let parts = vec![
            picture_stage(session),
            status_bar(session),
            controls::photo_controls(session),
            gallery::gallery_section(session),
        ];
        div_container("photo-body", parts)
    });
}

fn picture_stage(session: PhotoSession) -> AnyView {
    let has_picture = Memo::new(move |_| session.picture.read().is_some());
    let content = reactive_view(move || match (has_picture.get(), session.status.read().is_some()) {
        // One element for all previews, so that each stays on screen until the next is decoded.
        (true, _) => view! { <img src=move || session.picture.get() alt="The photograph" /> }.into_any(),
        (false, true) => div_container("spinner", Vec::new()),
        (false, false) => {
            empty_state(Icon::Camera, "Choose a view and take a photograph, or pick one from the gallery.")
        }
    });
    div_container("photo-stage", vec![content])
}

fn status_bar(session: PhotoSession) -> AnyView {
    let content = reactive_view(move || {
        if let Some(status) = session.status.get() {
            let progress = view! { <progress max="1" value=move || session.progress.get().to_string() aria-label="Progress"></progress> };
            let cancel = button("small", None, "Cancel", move || session.cancel_photo());
            return div_container("row", vec![text_paragraph("muted", status), progress.into_any(), cancel]);
        }
        if let Some(error) = session.error.get() {
            return text_paragraph("note error", error);
        }
        if session.is_finished.get() { finished_actions(session) } else { empty_view() }
    });
    view! { <div class="photo-status" role="status">{content}</div> }.into_any()
}

fn finished_actions(session: PhotoSession) -> AnyView {
    let selected =
        session.gallery.read().iter().find(|photo| Some(&photo.id) == session.selected.read().as_ref()).cloned();
    let name = selected.as_ref().map_or("", |photo| &photo.details.name);
    let file_name = format!("{}.jpg", alcove_scene::to_slug(name, "photo"));
    let download = view! {
        <a class="btn small primary" href=session.picture.get() download=file_name>{icon(Icon::Download)}<span>"Download"</span></a>
    };
    let mut parts =
        vec![text_paragraph("muted grow", selected.as_ref().map(gallery::format_caption).unwrap_or_default())];
    if let Some(photo) = selected.filter(|_| !use_document().read_only) {
        let url = format_photo_url(&photo.id);
        let is_confirming = RwSignal::new(false);
        parts.push(reactive_view(move || match (is_confirming.get(), url.clone()) {
            (false, _) => button("small quiet", Some(Icon::Bin), "Delete", move || is_confirming.set(true)),
            (true, url) => button("small danger", None, "Delete for good", move || session.delete_photo(url.clone())),
        }));
        if photo.is_outdated {
            parts.push(button("small", Some(Icon::Redo), "Take again", move || {
                session.take_photos(vec![(controls::create_retake_request(&photo), "Taking it again".into())]);
            }));
        }
    }
    parts.push(download.into_any());
    div_container("row", parts)
}
