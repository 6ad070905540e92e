//! Rule: a TV does not face a window, and the sun does not shine on its screen.

use alcove_scene::{Kind, OpeningKind};

use super::{CheckContext, Conflict, ConflictKind, ConflictMark, Severity};
use crate::labels::format_definite_name;

/// The cosine of 20°. A window within that angle of the screen's normal is reflected toward the seats.
const MIN_GLARE_COSINE: f64 = 0.94;
/// The mean hours a day of sun on the screen that are reported.
const MIN_GLARE_HOURS: f64 = 0.25;
/// With less sky than this, a window is too dim to be reflected.
const MIN_REFLECTED_SKY_FRACTION: f64 = 0.35;

pub(super) fn check_tv_glare(context: &CheckContext, conflicts: &mut Vec<Conflict>) {
    for tv in context.iter_items().filter(|placed| placed.item.kind == Kind::Tv) {
        let (screen, front) = (tv.item.at.to_vec2(), tv.item.get_front_direction());
        // Without a site or a place, north and the latitude may be mere defaults.
        let home = context.layout.building();
        let room = tv.room.as_ref().filter(|_| home.has_site() || home.settings.location.is_some());
        if room
            .is_some_and(|room| context.layout.measure_sun_exposure(room, screen, front).glare_hours >= MIN_GLARE_HOURS)
        {
            let name = format_definite_name(&tv.item.name);
            let detail = format!("The sun shines on the screen of {name}; a wall that it does not reach is better.");
            conflicts.push(Conflict::from_item(tv, ConflictKind::TvGlare, Severity::Hint, &detail));
            continue;
        }
        let daylight = room.and_then(|room| context.layout.get_room_daylight(room));
        if daylight.is_some_and(|daylight| daylight.sky_fraction < MIN_REFLECTED_SKY_FRACTION) {
            continue;
        }
        let mut windows = context
            .iter_openings()
            .filter(|hole| hole.shape.kind == OpeningKind::Window && tv.room.as_ref() == Some(hole.room));
        let Some(window) = windows.find(|window| {
            window.strip.get_outward_normal().dot(front) < -0.7
                && (window.shape.get_center() - screen).normalize_or_zero().dot(front) > MIN_GLARE_COSINE
        }) else {
            continue;
        };
        let (name, window_name) = (format_definite_name(&tv.item.name), context.layout.describe_opening(window.shape));
        let detail =
            format!("{name} faces {window_name} and will reflect it; a wall at right angles to the window is better.");
        let mut conflict = Conflict::from_item(tv, ConflictKind::TvGlare, Severity::Hint, &detail);
        conflict.items.push(window.shape.id.clone());
        conflicts.push(conflict.with_mark(ConflictMark::Area(vec![
            screen,
            window.shape.ends[0],
            window.shape.ends[1],
        ])));
    }
}
