//! The 360° tour. A panorama is the six faces of a cube under CSS transforms, so it needs no WebGL.

use alcove_protocol::photos::{PhotoListing, TourLink};
use glam::DVec2;
use leptos::{
    ev::{KeyboardEvent, PointerEvent},
    prelude::*,
    task::spawn_local,
};

use super::session::{format_photo_url, use_photo_session};
use crate::{
    features::fitted::dialog::toggle_chip,
    state::{LazyDialog, use_document, use_ui},
    widgets::{Icon, button, control_group, div_container, empty_state, empty_view, reactive_view, text_span},
};

/// The heading and the elevation in degrees of each face, in the order of the server's picture.
const FACE_DIRECTIONS: [[i32; 2]; 6] = [[0, 0], [90, 0], [180, 0], [270, 0], [0, 90], [0, -90]];
/// The focal length as a fraction of the view's longer side. `photo.css` has the same.
const FOCAL_FRACTION: f64 = 0.5;
const KEY_TURN_DEGREES: f64 = 15.0;
const MAX_PITCH_DEGREES: f64 = 80.0;
const INITIAL_PITCH_DEGREES: f64 = -8.0;

/// Opens the tour of a link that ends in `#tour`.
pub fn open_tour_dialog() {
    spawn_local(async {
        use_photo_session().load_gallery().await;
        open_tour_at(use_document().home.with_untracked(|home| {
            let room = use_document().plan.read_untracked().find_main_room(home, &home.get_ground_level())?.id.clone();
            Some(room.to_string())
        }));
    });
}

/// Starts in `room`, or else at the newest panorama.
pub fn open_tour_at(room: Option<String>) {
    let stops: Vec<_> =
        use_photo_session().gallery.get_untracked().into_iter().filter(|photo| photo.is_tour_stop).collect();
    let first = stops.iter().position(|stop| stop.details.room.as_deref() == room.as_deref()).unwrap_or(0);
    use_ui().open_dialog("360° tour", "tour", move || {
        if stops.is_empty() {
            return empty_state(Icon::Camera, "This home has no tour yet. Its owner can make one under Photo.");
        }
        tour_view(stops.clone(), first)
    });
}

fn tour_view(stops: Vec<PhotoListing>, first: usize) -> AnyView {
    // Yaw and pitch, in degrees.
    let direction = RwSignal::new(DVec2::new(stops[first].details.camera.viewpoint.yaw, INITIAL_PITCH_DEGREES));
    let (stops, current, drag_point) = (StoredValue::new(stops), RwSignal::new(first), StoredValue::new(None::<DVec2>));
    let go_to_stop = move |index: usize| {
        direction.set(DVec2::new(stops.read_value()[index].details.camera.viewpoint.yaw, INITIAL_PITCH_DEGREES));
        current.set(index);
    };
    let turn_view = move |degrees: DVec2| {
        direction.update(|it| {
            *it = DVec2::new(it.x + degrees.x, (it.y + degrees.y).clamp(-MAX_PITCH_DEGREES, MAX_PITCH_DEGREES))
        });
    };
    let get_point = |event: &PointerEvent| DVec2::new(event.client_x().into(), event.client_y().into());
    let drag_view = move |event: PointerEvent| {
        let Some(last) = drag_point.get_value().filter(|_| event.is_primary() && event.buttons() != 0) else { return };
        let size = [window().inner_width(), window().inner_height()]
            .map(|side| side.ok().and_then(|side| side.as_f64()).unwrap_or(1.0));
        turn_view(
            (get_point(&event) - last)
                * DVec2::new(-1.0, 1.0)
                * (1.0 / (FOCAL_FRACTION * size[0].max(size[1]))).to_degrees(),
        );
        drag_point.set_value(Some(get_point(&event)));
    };
    let turn_by_key = move |event: KeyboardEvent| {
        let keys =
            [("ArrowLeft", DVec2::NEG_X), ("ArrowRight", DVec2::X), ("ArrowUp", DVec2::Y), ("ArrowDown", DVec2::NEG_Y)];
        keys.into_iter()
            .filter(|(key, _)| *key == event.key())
            .for_each(|(_, step)| turn_view(step * KEY_TURN_DEGREES));
    };
    let scene =
        reactive_view(move || stops.with_value(|stops| stop_scene(stops, current.get(), direction, go_to_stop)));
    let panorama = view! {
        <div class="tour-view" role="group" tabindex="0" aria-label="Panorama. Drag or use the arrow keys to look around."
            style=move || format!("--yaw:{:.2}deg;--pitch:{:.2}deg", direction.get().x, direction.get().y)
            on:pointerdown=move |event| drag_point.set_value(Some(get_point(&event))) on:pointermove=drag_view
            on:pointerup=move |_| drag_point.set_value(None) on:keydown=turn_by_key>{scene}</div>
    };
    let create_button = |(index, stop): (usize, &PhotoListing)| {
        toggle_chip(&stop.details.name, Signal::derive(move || current.get() == index), move || go_to_stop(index))
    };
    let mut buttons: Vec<_> = stops.read_value().iter().enumerate().map(create_button).collect();
    if !use_document().read_only {
        buttons
            .push(button("small quiet", Some(Icon::Share), "Share", || use_ui().open_lazy_dialog(LazyDialog::Share)));
    }
    let rooms = control_group("tour-rooms", "Rooms", buttons);
    div_container("tour-body", vec![panorama.into_any(), rooms])
}

/// The faces and the doorway buttons of `stops[index]`.
fn stop_scene(
    stops: &[PhotoListing],
    index: usize,
    direction: RwSignal<DVec2>,
    go_to_stop: impl Fn(usize) + Copy + Send + Sync + 'static,
) -> AnyView {
    let stop = &stops[index];
    let (url, center_yaw) = (format_photo_url(&stop.id), stop.details.camera.viewpoint.yaw);
    let create_face = |(face, [heading, elevation]): (usize, [i32; 2])| {
        let heading = center_yaw + f64::from(heading);
        let style = format!(
            "--heading:{heading}deg;--elevation:{elevation}deg;background-image:url({url}/faces);background-position:0 {}%",
            face * 20
        );
        view! { <div class="tour-face" style=style></div> }.into_any()
    };
    let create_link = |(number, link): (usize, &TourLink)| {
        let target = stops.iter().position(|other| other.id == link.photo)?;
        // Links through one doorway are stacked.
        let row = stop.links[..number].iter().filter(|other| (other.yaw - link.yaw).abs() < 12.0).count();
        let style = format!("--heading:{}deg;--elevation:{}deg", link.yaw, -6.0 - 7.0 * row as f64);
        let control = button("small", Some(Icon::Walk), &stops[target].details.name, move || go_to_stop(target));
        // A doorway that Tab reaches may be behind the viewer.
        let yaw = link.yaw;
        let face_doorway = move |event: KeyboardEvent| {
            if event.key() == "Tab" {
                direction.set(DVec2::new(yaw, INITIAL_PITCH_DEGREES));
            }
        };
        Some(view! { <div class="tour-link" style=style on:keyup=face_doorway>{control}</div> }.into_any())
    };
    let mut parts: Vec<_> = FACE_DIRECTIONS.into_iter().enumerate().map(create_face).collect();
    parts.extend(stop.links.iter().enumerate().filter_map(create_link));
    parts.push(if stop.is_outdated { text_span("photo-outdated", "Out of date".into()) } else { empty_view() });
    div_container("tour-scene", parts)
}
