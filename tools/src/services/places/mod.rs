//! Cities and time zones. Both are built in, so nothing here uses the network or the host's settings.

mod cities;
mod time_zones;

use alcove_protocol::{Result, ToolError};
use alcove_scene::{HomeSettings, Location};
pub use cities::list_city_suggestions;
pub(crate) use time_zones::{get_today, list_utc_offsets};

/// Updates the location in `settings`. `place` is a city, coordinates, or `none` for solar time.
pub(crate) fn update_location(
    settings: &mut HomeSettings,
    place: Option<&str>,
    [latitude, longitude]: [Option<f64>; 2],
    time_zone: Option<&str>,
) -> Result<()> {
    if place.is_some_and(|place| ["", "none", "solar"].contains(&place.trim().to_lowercase().as_str())) {
        (settings.location, settings.latitude) = (None, latitude.unwrap_or(settings.latitude));
        return Ok(());
    }
    let coordinates = place.map(cities::parse_coordinates).transpose()?.flatten();
    let city = place.filter(|_| coordinates.is_none()).map(cities::find_city).transpose()?;
    let named = coordinates.or(city.map(|city| [city.latitude, city.longitude]));
    let previous = settings.location.take();
    let old_position = (settings.latitude, previous.as_ref().map(|location| location.longitude));
    settings.latitude = latitude.or(named.map(|it| it[0])).unwrap_or(old_position.0);
    let Some(longitude) = longitude.or(named.map(|it| it[1])).or(old_position.1) else {
        let suggestion = "Add `place`, or `latitude` and `longitude`.";
        let error = ToolError::invalid("`time_zone` needs a position.", suggestion).with_parameter("time_zone");
        return if time_zone.is_some() { Err(error) } else { Ok(()) };
    };
    let unmoved = previous.filter(|_| place.is_none() && old_position == (settings.latitude, Some(longitude)));
    let (name, default_zone) = match (city, unmoved) {
        (Some(city), _) => (city.format_label(), city.time_zone.into()),
        (None, Some(previous)) if time_zone.is_none() => {
            settings.location = Some(previous);
            return Ok(());
        }
        (None, Some(previous)) => (previous.name, previous.time_zone),
        (None, None) => (String::new(), time_zones::find_time_zone_at(settings.latitude, longitude).to_owned()),
    };
    let time_zone = time_zones::find_time_zone_name(time_zone.unwrap_or(&default_zone))?;
    let year = get_today().0;
    let utc_offsets = list_utc_offsets(time_zone, year).unwrap_or_default();
    settings.location = Some(Location { name, longitude, time_zone: time_zone.into(), year, utc_offsets });
    Ok(())
}
