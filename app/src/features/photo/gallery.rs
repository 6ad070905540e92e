//! The gallery's thumbnails, and the buttons that make and open the tour.

use alcove_protocol::photos::{PhotoListing, PhotoRequest};
use alcove_scene::RoomType;
use leptos::prelude::*;

use super::{
    controls::create_panorama_request,
    session::{PhotoSession, format_photo_url},
    tour::open_tour_at,
};
use crate::{
    state::use_document,
    widgets::{Icon, button, div_container, empty_view, format_count, format_relative_time, reactive_view, text_span},
};

/// A smaller room, such as a cupboard, is left out of a tour.
const MIN_TOUR_AREA_MM2: f64 = 2.5e6;

pub fn format_caption(photo: &PhotoListing) -> String {
    let [width, height] = photo.details.size;
    format!("{} · {width} × {height} · {}", photo.details.name, format_relative_time(photo.created))
}

/// A request for each room that has no panorama, or an outdated one.
fn list_tour_requests(gallery: &[PhotoListing]) -> Vec<(PhotoRequest, String)> {
    let (home, plan) = (use_document().home.get_untracked(), use_document().plan.get_untracked());
    let is_current = |id| {
        gallery.iter().any(|photo| photo.is_tour_stop && !photo.is_outdated && photo.details.room.as_ref() == Some(id))
    };
    let rooms = plan.rooms.iter().filter(|room| room.area >= MIN_TOUR_AREA_MM2 && !is_current(&room.id));
    let rooms = rooms.filter_map(|shape| Some((&shape.id, home.rooms.get(&shape.id)?)));
    let rooms: Vec<_> =
        rooms.filter(|(_, room)| !matches!(room.purpose, RoomType::Shaft | RoomType::Storage)).collect();
    let create_request = |(index, (id, room)): (usize, &(&alcove_scene::Id, &alcove_scene::Room))| {
        (create_panorama_request(id), format!("{}, {} of {}", room.name, index + 1, rooms.len()))
    };
    rooms.iter().enumerate().map(create_request).collect()
}

pub fn gallery_section(session: PhotoSession) -> AnyView {
    reactive_view(move || {
        let gallery = session.gallery.get();
        let (has_tour, requests) = (gallery.iter().any(|photo| photo.is_tour_stop), list_tour_requests(&gallery));
        let mut controls = vec![view! { <h3 class="grow">"Gallery"</h3> }.into_any()];
        if !use_document().read_only && !requests.is_empty() && session.status.read().is_none() {
            let verb = if has_tour { "Update the" } else { "Make a" };
            let label = format!("{verb} 360° tour ({})", format_count(requests.len(), "room"));
            controls.push(button("small", None, &label, move || session.take_photos(requests.clone())));
        }
        if has_tour {
            controls.push(button("small", Some(Icon::Walk), "Open the tour", || open_tour_at(None)));
        }
        let thumbnails = gallery.into_iter().map(|photo| thumbnail_button(session, photo)).collect();
        div_container(
            "stack tight",
            vec![div_container("row photo-gallery-head", controls), div_container("photo-gallery", thumbnails)],
        )
    })
}

fn thumbnail_button(session: PhotoSession, photo: PhotoListing) -> AnyView {
    let PhotoListing { id, details, is_outdated, .. } = photo;
    let (url, own_id) = (format!("{}/thumbnail", format_photo_url(&id)), id.clone());
    let label = if details.is_panorama { format!("{}, 360°", details.name) } else { details.name };
    let mark = if is_outdated { text_span("photo-outdated", "Out of date".into()) } else { empty_view() };
    let is_selected = move || (session.selected.read().as_ref() == Some(&own_id)).to_string();
    view! {
        <button type="button" aria-pressed=is_selected disabled=move || session.status.read().is_some()
            on:click=move |_| session.show_photo(id.clone())>
            <img src=url alt="" loading="lazy" /><span>{label}</span>{mark}
        </button>
    }
    .into_any()
}
