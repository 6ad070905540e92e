//! A chart of one room's sun across the year: the months run right, and the hours of the day run down.

use std::fmt::Write;

use alcove_geometry::sun::{DaySunlight, SunModel};
use alcove_scene::Id;
use leptos::{ev::MouseEvent, prelude::*};

use crate::viewport::use_viewport;

const DAYS_PER_YEAR: u16 = 365;
/// The days that one column stands for.
const COLUMN_DAYS: u16 = 7;
const MINUTES_PER_DAY: f64 = 1440.0;
const MONTH_INITIALS: &str = "JFMAMJJASOND";
const HOUR_LABELS: [u16; 3] = [6, 12, 18];

fn add_column(path: &mut String, first_day: u16, sunlight: &DaySunlight) {
    for [from, to] in &sunlight.periods {
        _ = write!(path, "M{first_day} {from}h{COLUMN_DAYS}V{to}h-{COLUMN_DAYS}z");
    }
}

fn render_chart_svg(model: &SunModel, room: &str) -> String {
    let (mut daytime, mut sunlight, mut grid) = (String::new(), String::new(), String::new());
    for first_day in (0..DAYS_PER_YEAR).step_by(COLUMN_DAYS.into()) {
        let day = (first_day + COLUMN_DAYS / 2 + 1).min(DAYS_PER_YEAR);
        add_column(&mut daytime, first_day, &model.find_daytime(day));
        add_column(&mut sunlight, first_day, &model.study_day(&[room], day)[0]);
    }
    HOUR_LABELS.iter().for_each(|hour| _ = write!(grid, "M0 {}h{DAYS_PER_YEAR}", hour * 60));
    format!(
        "<svg viewBox=\"0 0 {DAYS_PER_YEAR} {MINUTES_PER_DAY}\" preserveAspectRatio=\"none\"><path class=\"daytime\" d=\"{daytime}\"/>\
         <path class=\"sunlit\" d=\"{sunlight}\"/><path class=\"hours\" d=\"{grid}\"/></svg>"
    )
}

/// A press on it shows that day and hour.
pub(super) fn year_chart(model: Memo<std::sync::Arc<SunModel>>, room: Memo<Option<Id>>) -> AnyView {
    let time = use_viewport().view3d.time;
    let svg = Memo::new(move |_| room.get().map(|room| render_chart_svg(&model.get(), &room)).unwrap_or_default());
    let set_time = move |event: MouseEvent| {
        let bounds = event_target::<web_sys::Element>(&event).get_bounding_client_rect();
        let x = (f64::from(event.client_x()) - bounds.left()) / bounds.width();
        let y = (f64::from(event.client_y()) - bounds.top()) / bounds.height();
        time.update(|time| {
            time.day = ((x * f64::from(DAYS_PER_YEAR)) as u16 + 1).min(DAYS_PER_YEAR);
            time.hour = ((y * 96.0).round() / 4.0).clamp(0.0, 24.0);
        });
    };
    let marker_style = move || {
        let time = time.get();
        format!("left:{:.1}%;top:{:.1}%", f64::from(time.day) / 3.65, time.hour / 0.24)
    };
    let hours: String = HOUR_LABELS.iter().map(|hour| format!("<span>{hour:02}</span>")).collect();
    let months: String = MONTH_INITIALS.chars().map(|initial| format!("<span>{initial}</span>")).collect();
    view! {
        <div class="year-chart" role="img" aria-label="The room's direct sun across the year">
            <div class="hour-labels" inner_html=hours></div>
            <div class="plot" on:click=set_time><div inner_html=move || svg.get()></div><i style=marker_style></i></div>
            <div class="month-labels" inner_html=months></div>
        </div>
    }
    .into_any()
}
