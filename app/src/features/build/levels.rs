//! The Build tab's sections for levels, north and a picture to trace.

use alcove_geometry::primitives::polygon::Bounds;
use alcove_protocol::tools::{
    build::{EditLevel, EditLevelOutput, LevelPosition, SetUnderlay},
    homes::UpdateHome,
};
use base64::{Engine, prelude::BASE64_STANDARD};
use glam::DVec2;
use leptos::{prelude::*, task::spawn_local};
use wasm_bindgen_futures::JsFuture;
use web_sys::File;

use super::{BuildTool, derive_measurement, get_level_parameter, select_tool};
use crate::{
    browser::take_selected_file,
    client::use_client,
    state::{use_document, use_editor, use_ui},
    viewport::use_viewport,
    widgets::{
        Icon, button, div_container, empty_view, icon, number_field, parameter_field, reactive_view, section,
        size_parameter_field, text_field, text_paragraph,
    },
};

const MAX_PICTURE_BYTES: f64 = (30 << 20) as f64;

pub fn levels_section() -> AnyView {
    let (document, client) = (use_document(), use_client());
    let shown = Memo::new(move |_| (use_editor().level.get(), document.home.read().levels.len()));
    let fields = reactive_view(move || {
        let (id, count) = shown.get();
        let id = StoredValue::new(id);
        let edit = move |input| client.run_tool(&EditLevel { level: Some(id.get_value().to_string()), ..input });
        let name = Signal::derive(move || {
            document.home.read().levels.get(&id.read_value()).map(|level| level.name.clone()).unwrap_or_default()
        });
        let height = derive_measurement(move |home, _| Some(home.levels.get(&id.read_value())?.height.into()));
        let rename = move |name| edit(EditLevel { name: Some(name), ..Default::default() });
        let set_height = move |size_cm| edit(EditLevel { height_cm: Some(size_cm), ..Default::default() });
        let remove = move || edit(EditLevel { remove: Some(true), ..Default::default() });
        let fields = vec![
            parameter_field("name", text_field("Level", name, rename)),
            size_parameter_field("Ceiling", "height_cm", height, set_height),
        ];
        let remove_button =
            if count > 1 { button("small quiet", Some(Icon::Bin), "Remove this level", remove) } else { empty_view() };
        div_container("stack", vec![div_container("fields two", fields), remove_button])
    });
    let add = |position, label| {
        let input = EditLevel { add: Some(position), copy_walls: Some(true), ..Default::default() };
        let show =
            |output: EditLevelOutput| output.level.into_iter().for_each(|level| use_viewport().show_level(level.id));
        button("small grow", Some(Icon::Plus), label, move || client.run_tool_with_output(&input, show))
    };
    let north = derive_measurement(|home, _| Some(home.settings.north));
    let turn = move |degrees: f64| {
        client.run_tool(&UpdateHome { north: Some(degrees.rem_euclid(360.0)), ..Default::default() })
    };
    let needle = move || format!("rotate:{}deg", north.get());
    let needle = view! { <span class="north-needle" style=needle>{icon(Icon::Send)}</span> }.into_any();
    section(
        "Levels and north",
        vec![
            fields,
            div_container(
                "row",
                vec![add(LevelPosition::Above, "Level above"), add(LevelPosition::Below, "Level below")],
            ),
            div_container("north", vec![number_field("North, clockwise from up", "°", north, turn), needle]),
        ],
    )
}

pub fn tracing_section() -> AnyView {
    let editor = use_editor();
    let has_picture = Memo::new(move |_| {
        use_document().home.read().levels.get(&editor.level.get()).is_some_and(|it| it.underlay.is_some())
    });
    let body = reactive_view(move || {
        if has_picture.get() {
            let remove = move || {
                use_client().run_tool(&SetUnderlay {
                    remove: Some(true),
                    level: get_level_parameter(),
                    ..Default::default()
                })
            };
            let scale = button("small grow", Some(Icon::Ruler), "Set its scale", move || select_tool(BuildTool::Scale));
            return div_container("row", vec![scale, button("small grow", Some(Icon::Bin), "Remove it", remove)]);
        }
        let chosen =
            move |event| take_selected_file(&event).into_iter().for_each(|file| spawn_local(upload_underlay(file)));
        let picker = view! {
            <label class="btn block picker">
                {icon(Icon::Image)}<span>"Choose a picture to trace"</span>
                <input class="sr-only" type="file" accept="image/png,image/jpeg,image/webp" on:change=chosen />
            </label>
        };
        div_container(
            "stack",
            vec![text_paragraph("muted", "Lay a photo or a scan under the plan, and draw over it."), picker.into_any()],
        )
    });
    section("Trace a picture", vec![body])
}

async fn upload_underlay(file: File) {
    let ui = use_ui();
    if file.size() > MAX_PICTURE_BYTES {
        return ui.show_error("That picture is larger than 30 MB. Save it at a lower resolution.");
    }
    let Ok(bytes) = JsFuture::from(file.array_buffer()).await else {
        return ui.show_error("That file could not be read. Choose it again.");
    };
    let picture = BASE64_STANDARD.encode(js_sys::Uint8Array::new(&bytes).to_vec());
    let input = SetUnderlay { picture: Some(picture), level: get_level_parameter(), ..Default::default() };
    use_client().run_tool_then(&input, || {
        select_tool(BuildTool::Scale);
        frame_underlay();
    });
}

pub fn frame_underlay() {
    let (home, level) = (use_document().home.get_untracked(), use_editor().level.get_untracked());
    if let Some(picture) = home.levels.get(&level).and_then(|level| level.underlay.as_ref()) {
        let min = picture.origin.to_vec2();
        use_viewport()
            .plan_camera
            .frame_bounds(Bounds { min, max: min + DVec2::new(picture.width.into(), picture.depth.into()) });
    }
}
