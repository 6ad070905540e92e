use alcove_geometry::{
    site::SiteFrame,
    sun::{DaySunlight, FloorMap, MONTH_STUDY_DAYS, SunModel},
};
use alcove_protocol::{
    parse::{format_day_of_year, parse_date_parameter},
    tools::site::{FloorMapRows, GetSunlight, GetSunlightOutput, RoomSunlightRow},
};
use alcove_scene::Home;

use super::{describe_feature, describe_host_building};
use crate::{prelude::*, services::places};

inventory::submit! { ToolDefinition::from_query::<GetSunlight>(ToolGroup::Read) }

const MIN_MAP_CELL_MM: f64 = 300.0;
const MAX_MAP_CELLS_PER_AXIS: u32 = 18;
/// The shortest gaps between further periods are closed, which keeps a row within its budget.
const MAX_LISTED_PERIODS: usize = 8;

fn round_hours(sunlight: &DaySunlight) -> f64 {
    (sunlight.get_hours() * 100.0).round() / 100.0
}

fn format_periods(sunlight: &DaySunlight) -> Vec<String> {
    let mut periods = sunlight.periods.clone();
    while periods.len() > MAX_LISTED_PERIODS
        && let Some(index) = (1..periods.len()).min_by_key(|index| periods[*index][0] - periods[index - 1][1])
    {
        periods[index - 1][1] = periods.remove(index)[1];
    }
    periods
        .iter()
        .map(|[from, to]| format!("{:02}:{:02}-{:02}:{:02}", from / 60, from % 60, to / 60, to % 60))
        .collect()
}

fn describe_floor_map(map: &FloorMap) -> FloorMapRows {
    let to_digit = |hours: &Option<f64>| hours.map_or(' ', |hours| char::from(b'0' + hours.ceil().min(9.0) as u8));
    FloorMapRows {
        origin_cm: map.origin.to_array().map(Centimeters::from_mm),
        cell_cm: map.cell_size.to_array().map(Centimeters::from_mm),
        hours: map.hours.chunks(map.column_count).map(|row| row.iter().map(to_digit).collect()).collect(),
    }
}

/// The time for which any of `rooms` has sun.
fn merge_sunlight(rooms: &[DaySunlight]) -> DaySunlight {
    let mut periods: Vec<_> = rooms.iter().flat_map(|room| room.periods.iter().copied()).collect();
    periods.sort_unstable();
    periods.dedup_by(|next, kept| {
        let overlaps = next[0] <= kept[1];
        kept[1] = if overlaps { kept[1].max(next[1]) } else { kept[1] };
        overlaps
    });
    DaySunlight { periods }
}

/// The home, with the clock of the year in `date` if it has one.
fn apply_year(home: &Home, date: Option<&str>) -> Home {
    let mut home = home.clone();
    let year = date.and_then(|date| date.trim().split('-').next()?.parse().ok()).filter(|year| *year > 12);
    if let Some((location, year)) = home.settings.location.as_mut().zip(year)
        && let Some(offsets) = places::list_utc_offsets(&location.time_zone, year)
    {
        (location.year, location.utc_offsets) = (year, offsets);
    }
    home
}

fn describe_clock(home: &Home, day: u16) -> String {
    home.settings.location.as_ref().map_or("solar".into(), |location| {
        let minutes = location.get_utc_offset_minutes(day);
        let sign = if minutes < 0 { '-' } else { '+' };
        format!("{} (UTC{sign}{:02}:{:02})", location.time_zone, minutes.abs() / 60, minutes.abs() % 60)
    })
}

fn describe_assumptions(home: &Home) -> Option<String> {
    let settings = &home.settings;
    let notes = [
        settings.location.is_none().then(|| format!("No place is set, so the latitude is {}.", settings.latitude)),
        (settings.north == 0.0).then(|| "North is taken as the top of the plan.".into()),
        (!home.has_site()).then(|| "There is no site, so no neighbour or tree casts a shadow.".into()),
    ];
    Some(notes.into_iter().flatten().collect::<Vec<_>>().join(" ")).filter(|note| !note.is_empty())
}

impl QueryTool for GetSunlight {
    fn run(self, cx: &ToolContext) -> Result<GetSunlightOutput> {
        let day = self.date.as_deref().map_or_else(|| Ok(places::get_today().1), parse_date_parameter)?;
        let (home, room) = (apply_year(&cx.home, self.date.as_deref()), cx.find_room_or_all(self.room.as_deref())?);
        let ids: Vec<&str> = room.map_or_else(|| cx.plan.rooms.iter().map(|it| &*it.id).collect(), |it| vec![&*it.id]);
        let model = SunModel::from_home(&home, &cx.plan);
        let rooms = model.study_day(&ids, day);
        let total = merge_sunlight(&rooms);
        let mut output = GetSunlightOutput {
            date: format_day_of_year(day),
            clock: describe_clock(&home, day),
            daytime: format_periods(&model.find_daytime(day)),
            room: room.map(|room| room.id.clone()),
            sun_hours: round_hours(&total),
            periods: format_periods(&total),
            note: describe_assumptions(&home),
            ..Default::default()
        };
        if self.site == Some(true) {
            output.building = Some(describe_host_building(&home));
            let (frame, mut pager) = (SiteFrame::from_building(&cx.plan), Pager::new(&output, self.cursor));
            output.features = pager.take_rows(home.site.iter().map(|(id, it)| describe_feature(&home, &frame, id, it)));
            output.next_page = pager.into_next_page();
        } else if let Some(room) = room {
            output.monthly_sun_hours =
                MONTH_STUDY_DAYS.iter().map(|day| round_hours(&model.study_day(&ids, *day)[0])).collect();
            let map = model.map_floor(&room.id, day, MIN_MAP_CELL_MM, MAX_MAP_CELLS_PER_AXIS);
            output.floor_map = map.as_ref().map(describe_floor_map);
        } else {
            let mut pager = Pager::new(&output, self.cursor);
            output.rooms = pager.take_rows(ids.iter().zip(&rooms).map(|(id, sunlight)| RoomSunlightRow {
                room: (*id).into(),
                sun_hours: round_hours(sunlight),
                periods: format_periods(sunlight),
            }));
            output.next_page = pager.into_next_page();
        }
        Ok(output)
    }
}
