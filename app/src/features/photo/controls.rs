//! The choice of view, light and size, and saving a view.

use alcove_protocol::{
    photos::{PhotoListing, PhotoRequest, TimedViewpoint},
    tools::photo::{CameraAnchor, PhotoQuality, RenderView, SaveView},
};
use alcove_scene::{Kind, RoomType};
use leptos::prelude::*;

use super::session::PhotoSession;
use crate::{
    client::use_client,
    state::{use_document, use_editor},
    viewport::{get_current_camera, use_viewport},
    widgets::{Icon, button, div_container, empty_view, reactive_view, select_field, text_field},
};

/// A choice of view is a `view` parameter, or a room's id after this prefix.
const ROOM_PREFIX: &str = "room:";
const LIGHTS: [(&str, &str); 7] = [
    ("", "As in the 3D view"),
    ("morning", "Morning"),
    ("noon", "Noon"),
    ("afternoon", "Afternoon"),
    ("golden hour", "Golden hour"),
    ("dusk", "Dusk"),
    ("night", "Night"),
];
const SIZES: [(&str, &str); 3] = [("1280", "1280 × 720"), ("1920", "1920 × 1080"), ("3840", "4K, slow")];
/// The `from` choices that are ranks of the room's own viewpoints.
const VIEWPOINT_RANKS: [(&str, &str); 3] = [("", "The best spot"), ("2", "Second best"), ("3", "Third best")];

#[derive(Clone, Copy, Default)]
struct PhotoForm {
    view: RwSignal<String>,
    from: RwSignal<String>,
    toward: RwSignal<String>,
    time: RwSignal<String>,
    width: RwSignal<String>,
}

/// The tab's camera and light. While the plan is shown, only its light and level mean anything.
fn get_camera_or_light() -> TimedViewpoint {
    let view3d = use_viewport().view3d;
    let time = view3d.time.get_untracked();
    let viewpoint = view3d.camera.get_untracked().to_viewpoint(use_editor().level.get_untracked());
    TimedViewpoint { viewpoint, hour: time.hour, day: time.day }
}

fn get_default_view() -> String {
    match (untrack(get_current_camera), use_editor().room.get_untracked()) {
        (Some(_), _) => "current".into(),
        (None, Some(room)) => format!("{ROOM_PREFIX}{room}"),
        (None, None) => "dollhouse".into(),
    }
}

fn create_request(view: &str, input: RenderView) -> PhotoRequest {
    let input = match view.strip_prefix(ROOM_PREFIX) {
        Some(room) => RenderView { room: Some(room.into()), ..input },
        // A room selects the dollhouse's level.
        None if view == "dollhouse" => RenderView {
            view: Some(view.into()),
            room: use_editor().room.get_untracked().map(|room| room.to_string()),
            ..input
        },
        None => RenderView { view: Some(view.into()), ..input },
    };
    PhotoRequest {
        input: RenderView { quality: Some(PhotoQuality::Standard), ..input },
        current: Some(get_camera_or_light()),
    }
}

pub fn create_default_request() -> PhotoRequest {
    create_request(&get_default_view(), RenderView::default())
}

pub fn create_panorama_request(room: &str) -> PhotoRequest {
    create_request(&format!("{ROOM_PREFIX}{room}"), RenderView { panorama: Some(true), ..RenderView::default() })
}

pub fn create_retake_request(photo: &PhotoListing) -> PhotoRequest {
    let input = RenderView {
        width: Some(photo.details.size[0]),
        panorama: Some(photo.details.is_panorama),
        ..RenderView::default()
    };
    PhotoRequest { current: Some(photo.details.camera.clone()), ..create_request("current", input) }
}

impl PhotoForm {
    fn to_request(self) -> PhotoRequest {
        let view = self.view.get_untracked();
        let get_value = |signal: RwSignal<String>| Some(signal.get_untracked()).filter(|value| !value.is_empty());
        let [from, toward] =
            [self.from, self.toward].map(|signal| get_value(signal).filter(|_| view.starts_with(ROOM_PREFIX)));
        let rank = from.clone().filter(|from| from.parse::<u8>().is_ok());
        let input = RenderView {
            from: from.filter(|_| rank.is_none()).map(CameraAnchor::Name),
            toward: toward.map(CameraAnchor::Name),
            view: rank,
            time: get_value(self.time),
            width: self.width.get_untracked().parse().ok(),
            ..RenderView::default()
        };
        create_request(&view, input)
    }
}

fn to_options(pairs: &[(&str, &str)]) -> Vec<(String, String)> {
    pairs.iter().map(|(value, text)| ((*value).into(), (*text).into())).collect()
}

fn list_view_options() -> Vec<(String, String)> {
    let (home, plan) = (use_document().home.get(), use_document().plan.get());
    let mut options = to_options(
        &[("current", "This view"), ("dollhouse", "The whole floor")]
            [usize::from(untrack(get_current_camera).is_none())..],
    );
    options.extend(home.views.iter().map(|(id, view)| (id.to_string(), view.name.clone())));
    let rooms = home.rooms.iter().filter(|(id, room)| room.purpose != RoomType::Shaft && plan.get_room(id).is_some());
    options.extend(rooms.map(|(id, room)| (format!("{ROOM_PREFIX}{id}"), room.name.clone())));
    options
}

/// The items, doors and windows of `room`.
fn list_anchor_options(room: &str) -> Vec<(String, String)> {
    let (layout, plan) = (use_document().layout.read_untracked(), use_document().plan.get_untracked());
    let items =
        layout.iter_items_in_room(room).filter(|it| !matches!(it.item.kind, Kind::Socket | Kind::Curtain | Kind::Rug));
    let openings = plan.iter_room_openings(room).map(|opening| {
        let side = plan
            .get_room(room)
            .and_then(|room| room.find_opening_run(&opening.id))
            .map_or("", |(run, _)| run.compass.as_str());
        (opening.id.to_string(), format!("The {side} {}", opening.kind.get_label()))
    });
    openings.chain(items.map(|placed| (placed.id.to_string(), placed.item.name.clone()))).collect()
}

pub fn photo_controls(session: PhotoSession) -> AnyView {
    let form = PhotoForm::default();
    form.view.set(get_default_view());
    form.width.set(SIZES[0].0.into());
    let create_field = |label, options, value: RwSignal<String>| {
        select_field(label, options, value.into(), move |chosen| value.set(chosen))
    };
    let choose_view = move |view| {
        [form.from, form.toward].iter().for_each(|signal| signal.set(String::new()));
        form.view.set(view);
    };
    let view_options = Memo::new(|_| list_view_options());
    let anchor_fields = reactive_view(move || {
        let Some(anchors) = form.view.read().strip_prefix(ROOM_PREFIX).map(list_anchor_options) else {
            return empty_view();
        };
        let from = create_field("From", [to_options(&VIEWPOINT_RANKS), anchors.clone()].concat(), form.from);
        div_container(
            "photo-anchors",
            vec![from, create_field("Toward", [to_options(&[("", "The room")]), anchors].concat(), form.toward)],
        )
    });
    let take = move || session.take_photos(vec![(form.to_request(), "Taking the photograph".into())]);
    let fields = vec![
        reactive_view(move || select_field("View", view_options.get(), form.view.into(), choose_view)),
        anchor_fields,
        create_field("Light", to_options(&LIGHTS), form.time),
        create_field("Size", to_options(&SIZES), form.width),
        button("", Some(Icon::Camera), "Take photo", take),
    ];
    let saving = if use_document().read_only { empty_view() } else { save_view_control(form) };
    div_container("stack tight", vec![div_container("photo-fields", fields), saving])
}

fn save_view_control(form: PhotoForm) -> AnyView {
    let is_naming = RwSignal::new(false);
    let save_view = move |name: String| {
        let RenderView { room, from, toward, view, .. } = form.to_request().input;
        use_client().run_tool_with_output(&SaveView { name, room, from, toward, view, remove: None }, move |output| {
            is_naming.try_set(false);
            form.view.try_set(output.view.to_string());
        });
    };
    let control = reactive_view(move || {
        let view = form.view.get();
        if use_document().home.read().views.contains(&view) {
            let removal = SaveView { name: view, remove: Some(true), ..SaveView::default() };
            let remove_view =
                move || use_client().run_tool_then(&removal, move || _ = form.view.try_set(get_default_view()));
            button("small quiet", Some(Icon::Bin), "Remove this saved view", remove_view)
        } else if is_naming.get() {
            text_field("Name of the view", Signal::stored(String::new()), save_view)
        } else {
            button("small quiet", Some(Icon::Plus), "Save this view", move || is_naming.set(true))
        }
    });
    div_container("photo-saving", vec![control])
}
