//! Times of day and dates.

use crate::error::{Result, ToolError};

const DAYS_PER_MONTH: [u16; 12] = [31, 29, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31];
const NAMED_HOURS: [(&str, f64); 9] = [
    ("dawn", 6.3),
    ("morning", 9.0),
    ("noon", 12.0),
    ("midday", 12.0),
    ("afternoon", 15.0),
    ("dusk", 18.0),
    ("evening", 19.0),
    ("night", 22.0),
    ("midnight", 0.0),
];

/// Parses `17:30`, `5 pm` or a name such as `dusk`, to hours from 0 to 24.
pub fn parse_hour(time: &str) -> Option<f64> {
    let time = time.trim().to_lowercase().replace(".m.", "m");
    if let Some((_, hour)) = NAMED_HOURS.iter().find(|(name, _)| *name == time) {
        return Some(*hour);
    }
    let meridiem =
        [("am", 0), ("pm", 12)].into_iter().find_map(|(suffix, start)| Some((time.strip_suffix(suffix)?, start)));
    let clock = meridiem.map_or(time.as_str(), |(clock, _)| clock).trim();
    // One digit after a decimal point is tenths of an hour, and two digits are minutes.
    let (hours, minutes) = match clock.split_once([':', '.']) {
        Some((hours, tenths)) if tenths.len() == 1 && !clock.contains(':') => (hours, tenths.parse::<u8>().ok()? * 6),
        Some((hours, minutes)) => (hours, minutes.parse().ok()?),
        None => (clock, 0),
    };
    let hours: u8 = hours.parse().ok()?;
    let hours = match meridiem {
        Some((_, start)) => (1..=12).contains(&hours).then_some(hours % 12 + start)?,
        None => hours,
    };
    Some(f64::from(hours) + f64::from(minutes) / 60.0).filter(|hour| minutes < 60 && *hour <= 24.0)
}

/// Parses `12-21` or `2027-06-21`, to a day from 1 to 365. 29 February counts as 1 March.
pub fn parse_day_of_year(date: &str) -> Option<u16> {
    let numbers: Vec<u16> = date.trim().split('-').map(|part| part.parse().ok()).collect::<Option<_>>()?;
    let ([1000..=9999, month, day] | [month, day]) = numbers[..] else { return None };
    let earlier_months = DAYS_PER_MONTH.get(..usize::from(month.checked_sub(1)?))?;
    let exists = (1..=*DAYS_PER_MONTH.get(earlier_months.len())?).contains(&day);
    exists.then(|| earlier_months.iter().sum::<u16>() + day - u16::from(month > 2))
}

/// The month and the day of the month, both from 1, of a `day` from 1 to 365.
pub fn split_day_of_year(day: u16) -> (usize, u16) {
    let mut remaining = day;
    for (month, count) in (1..).zip(DAYS_PER_MONTH) {
        let count = count - u16::from(month == 2);
        if remaining <= count {
            return (month, remaining);
        }
        remaining -= count;
    }
    (12, 31)
}

/// As `MM-DD`.
pub fn format_day_of_year(day: u16) -> String {
    let (month, day) = split_day_of_year(day);
    format!("{month:02}-{day:02}")
}

/// As [`parse_hour`], for a parameter called `time`.
pub fn parse_time_parameter(time: &str) -> Result<f64> {
    let suggestion = "Write one like 17:30, 5 pm, morning or evening.";
    parse_hour(time).ok_or_else(|| ToolError::invalid_parameter("time", "be a time of day", time, suggestion))
}

/// As [`parse_day_of_year`], for a parameter called `date`.
pub fn parse_date_parameter(date: &str) -> Result<u16> {
    let suggestion = "Write one like 12-21 or 2027-06-21.";
    parse_day_of_year(date)
        .ok_or_else(|| ToolError::invalid_parameter("date", "be a month and a day", date, suggestion))
}
