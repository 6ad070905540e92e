//! The sun study: each room's direct sun on a date, its year, and its map on the floor.

use std::sync::Arc;

use alcove_geometry::sun::{DaySunlight, FloorMap, SunModel};
use alcove_protocol::{
    messages::{EditorMode, ViewKind},
    parse::{format_day_of_year, parse_day_of_year},
};
use alcove_scene::Id;
use glam::DVec2;
use leptos::prelude::*;

use super::{location::location_fields, open_site_tab, use_is_study_open, year_chart::year_chart};
use crate::{
    context::use_feature_state,
    state::{use_document, use_editor, use_ui},
    viewport::{OverlayMark, marks_layer, use_viewport},
    widgets::*,
};

const MIN_MAP_CELL_MM: f64 = 150.0;
const MAX_MAP_CELLS_PER_AXIS: u32 = 32;
/// Each shade of the map: the hours that it starts above, its class, its label, and the class's color for the 3D view.
const MAP_SHADES: [(f64, &str, &str, u32); 4] = [
    (0.0, "sun-map shade-1", "up to 1", 0xfbe39a),
    (1.0, "sun-map shade-2", "2", 0xf9c74f),
    (2.0, "sun-map shade-3", "4", 0xf59e2e),
    (4.0, "sun-map shade-4", "more", 0xe86a1c),
];
const MAP_ALPHA: u32 = 0xb4;
const SHORTCUT_DAYS: [(u16, &str); 3] = [(80, "Mar"), (172, "Jun"), (355, "Dec")];

#[derive(Clone, Copy)]
struct StudyState {
    model: Memo<Arc<SunModel>>,
    day: Memo<u16>,
    /// Those of the level shown.
    rooms: Memo<Vec<Id>>,
    shows_map: RwSignal<bool>,
}

fn use_study_state() -> StudyState {
    use_feature_state(|| {
        let document = use_document();
        // Ignores edits that only change items, which are the most frequent.
        let source = Memo::new_with_compare(
            move |_| (document.home.get(), document.plan.get()),
            |before, now| before.zip(now).is_none_or(|(a, b)| !Arc::ptr_eq(&a.1, &b.1) || !a.0.has_same_site(&b.0)),
        );
        let list_rooms = move |_: Option<&_>| {
            let (plan, level) = (document.plan.get(), use_editor().level.get());
            plan.rooms.iter().filter(|room| room.level == level).map(|room| room.id.clone()).collect()
        };
        StudyState {
            model: Memo::new_with_compare(
                move |_| source.with(|(home, plan)| Arc::new(SunModel::from_home(home, plan))),
                |_, _| true,
            ),
            day: Memo::new(|_| use_viewport().view3d.time.get().day),
            rooms: Memo::new(list_rooms),
            shows_map: RwSignal::new(true),
        }
    })
}

pub fn open_sun_study() {
    use_is_study_open().set(true);
    if use_editor().mode.get_untracked() == EditorMode::Shop {
        use_editor().set_mode(EditorMode::Furnish);
    }
    use_editor().select(Vec::new());
    use_ui().panels.show_tab("Details");
}

/// A rectangle for each run of cells in one row that have the same shade, with its index in `MAP_SHADES`.
fn add_map_rectangles(map: &FloorMap, rectangles: &mut Vec<([DVec2; 4], usize)>) {
    let find_shade =
        |hours: &Option<f64>| MAP_SHADES.iter().rposition(|shade| hours.is_some_and(|hours| hours > shade.0));
    let mut index = 0;
    for run in map.hours.chunks(map.column_count).flat_map(|row| row.chunk_by(|a, b| find_shade(a) == find_shade(b))) {
        if let Some(shade) = find_shade(&run[0]) {
            let (min, size) =
                (map.get_cell_center(index) - map.cell_size / 2.0, map.cell_size * DVec2::new(run.len() as f64, 1.0));
            let ring = [DVec2::ZERO, DVec2::X, DVec2::ONE, DVec2::Y].map(|corner| min + corner * size);
            rectangles.push((ring, shade));
        }
        index += run.len();
    }
}

fn list_map_rectangles() -> Vec<([DVec2; 4], usize)> {
    let mut rectangles = Vec::new();
    if use_is_study_open().get() && use_study_state().shows_map.get() && use_editor().view.get() != ViewKind::Walk {
        let state = use_study_state();
        let (model, day) = (state.model.get(), state.day.get());
        for room in state.rooms.get() {
            model
                .map_floor(&room, day, MIN_MAP_CELL_MM, MAX_MAP_CELLS_PER_AXIS)
                .iter()
                .for_each(|map| add_map_rectangles(map, &mut rectangles));
        }
    }
    rectangles
}

/// The map is marks on the plan. The 3D view draws it itself, so that furniture and walls hide it.
pub(super) fn floor_map_layer() -> AnyView {
    let (viewport, rectangles) = (use_viewport(), Memo::new(|_| list_map_rectangles()));
    Effect::new(move |had_quads: Option<bool>| {
        let to_quad =
            |(ring, shade): &([DVec2; 4], usize)| (*ring, (MAP_SHADES[*shade].3 << 8 | MAP_ALPHA).to_be_bytes());
        let quads = Vec::from_iter(rectangles.read().iter().map(to_quad));
        if viewport.view3d.is_available.get() && (had_quads == Some(true) || !quads.is_empty()) {
            viewport.view3d.set_floor_map(&quads);
        }
        !quads.is_empty()
    });
    marks_layer(move || {
        let to_mark = |(ring, shade): &([DVec2; 4], usize)| OverlayMark::from_polygon(*ring, MAP_SHADES[*shade].1);
        if viewport.is_plan_shown.get() { rectangles.read().iter().map(to_mark).collect() } else { Vec::new() }
    })
}

fn format_duration(sunlight: &DaySunlight) -> String {
    match (sunlight.get_hours() * 60.0).round() as u32 {
        0 => "No sun".into(),
        minutes @ 1..60 => format!("{minutes} min"),
        minutes => format!("{} h {:02}", minutes / 60, minutes % 60),
    }
}

fn format_periods(sunlight: &DaySunlight) -> String {
    let format_period =
        |[from, to]: &[u16; 2]| format!("{:02}:{:02}–{:02}:{:02}", from / 60, from % 60, to / 60, to % 60);
    sunlight.periods.iter().map(format_period).collect::<Vec<_>>().join(", ")
}

fn date_fields(day: Memo<u16>) -> AnyView {
    let set_day = |day| use_viewport().view3d.time.update(|time| time.day = day);
    let year = js_sys::Date::new_0().get_full_year();
    let change = move |event| parse_day_of_year(&event_target_value(&event)).into_iter().for_each(set_day);
    let date = view! {
        <div class="field">
            <label>
                <span>"Date"</span>
                <input type="date" prop:value=move || format!("{year}-{}", format_day_of_year(day.get())) on:change=change />
            </label>
        </div>
    };
    let selected =
        Signal::derive(move || SHORTCUT_DAYS.iter().position(|(it, _)| *it == day.get()).unwrap_or(usize::MAX));
    let options = SHORTCUT_DAYS.map(|(_, label)| (None, label.into())).into();
    let shortcuts =
        segmented_control("Equinox or solstice", options, selected, move |index| set_day(SHORTCUT_DAYS[index].0));
    div_container("sun-date", vec![date.into_any(), shortcuts])
}

/// `span` is the minutes that its bar covers.
fn room_row(id: Id, sunlight: &DaySunlight, span: [u16; 2]) -> AnyView {
    let name = use_document().home.read().rooms.get(&id).map(|room| room.name.clone()).unwrap_or_default();
    let to_percent = |minutes: u16| f64::from(minutes) * 100.0 / f64::from(span[1] - span[0]);
    let render_period = |[from, to]: &[u16; 2]| {
        format!(
            "<i style=\"left:{:.1}%;width:{:.1}%\"></i>",
            to_percent(from.saturating_sub(span[0])),
            to_percent(to - from)
        )
    };
    let (bar, id) = (sunlight.periods.iter().map(render_period).collect::<String>(), StoredValue::new(id));
    let is_pressed = move || (use_editor().room.get() == id.try_get_value()).to_string();
    // Selecting a room in Build mode would replace this panel with its details, so only the current room is kept.
    let select = move |_| {
        use_editor().select(vec![id.get_value()]);
        _ = use_editor().room.get_untracked();
        use_editor().select(Vec::new());
    };
    let (periods, duration) = (format_periods(sunlight), format_duration(sunlight));
    view! {
        <button type="button" class="list-row sun-room" aria-pressed=is_pressed title=periods on:click=select>
            <span>{name}</span><div class="sun-bar" inner_html=bar></div><small>{duration}</small>
        </button>
    }
    .into_any()
}

pub fn sun_study() -> AnyView {
    let (state, room) = (use_study_state(), use_editor().room);
    let sunlight = Memo::new(move |_| {
        let rooms = state.rooms.get();
        let days = state.model.get().study_day(&rooms.iter().map(Id::as_str).collect::<Vec<_>>(), state.day.get());
        rooms.into_iter().zip(days).collect::<Vec<_>>()
    });
    let rows = reactive_view(move || {
        let daytime = state.model.get().find_daytime(state.day.get());
        let Some((first, last)) = daytime.periods.first().zip(daytime.periods.last()) else {
            return text_paragraph("note", "The sun does not rise on this day.");
        };
        let rows = sunlight.get().into_iter().map(|(id, sunlight)| room_row(id, &sunlight, [first[0], last[1]]));
        let caption = text_paragraph("small muted", format!("The sun is up {}.", format_periods(&daytime)));
        div_container("sun-rooms", rows.chain([caption]).collect())
    });
    let summary = reactive_view(move || {
        let (home, days, room) = (use_document().home.get(), sunlight.get(), room.get());
        let Some((id, day)) = days.iter().find(|(id, _)| Some(id) == room.as_ref()) else { return empty_view() };
        let name = home.rooms.get(id).map_or("", |room| &room.name);
        let periods = if day.periods.is_empty() { "no direct sun".into() } else { format_periods(day) };
        text_paragraph("strong sun-summary", format!("{name}: {periods}"))
    });
    let legend = MAP_SHADES.map(|(_, class, label, _)| text_span(class, label.into()));
    let has_site = Memo::new(|_| use_document().home.read().has_site());
    let site_advice = reactive_view(move || match has_site.get() || use_document().read_only {
        true => empty_view(),
        false => button("small block", None, "Add neighbours and trees", open_site_tab),
    });
    let parts = vec![
        date_fields(state.day),
        rows,
        summary,
        year_chart(state.model, room),
        switch("Hours of sun on the floor", state.shows_map.into(), move |is_on| state.shows_map.set(is_on)),
        div_container("sun-legend", legend.into()),
        location_fields("study-places"),
        site_advice,
        button("small quiet", None, "Close the study", || use_is_study_open().set(false)),
    ];
    div_container("stack sun-study", parts)
}
