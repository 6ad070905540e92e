//! The period of a sale price.

use std::sync::LazyLock;

use regex::Regex;

const MINUTES_PER_DAY: i64 = 1440;
/// From 0000-03-01 to the Unix epoch.
const DAYS_BEFORE_EPOCH: i64 = 719_468;

/// An ISO 8601 date with an optional time and offset, such as `2026-02-24T13:00-0800`.
static TIMESTAMP: LazyLock<Regex> = LazyLock::new(|| {
    let time = r"(?:[T ]([0-9]{2}):([0-9]{2})(?::[0-9.]+)?)?";
    Regex::new(&format!(r"^([0-9]{{4}})-([0-9]{{2}})-([0-9]{{2}}){time}(?:Z|([+-])([0-9]{{2}}):?([0-9]{{2}})?)?$"))
        .expect("the pattern is valid")
});

/// Minutes since the Unix epoch. A date without a time is at `default_minute` of that day, in UTC.
fn parse_timestamp(text: &str, default_minute: i64) -> Option<i64> {
    let captures = TIMESTAMP.captures(text.trim())?;
    let get_number = |index| captures.get(index).and_then(|digits| digits.as_str().parse::<i64>().ok());
    let (year, month, day) = (get_number(1)?, get_number(2)?, get_number(3)?);
    // Counting years from March puts the leap day last.
    let (year, month) = if month <= 2 { (year - 1, month + 9) } else { (year, month - 3) };
    let days = 365 * year + year / 4 - year / 100 + year / 400 + (153 * month + 2) / 5 + day - 1 - DAYS_BEFORE_EPOCH;
    let get_minutes = |hour_index| Some(60 * get_number(hour_index)? + get_number(hour_index + 1).unwrap_or(0));
    let offset_sign = if captures.get(6).is_some_and(|sign| sign.as_str() == "-") { -1 } else { 1 };
    Some(days * MINUTES_PER_DAY + get_minutes(4).unwrap_or(default_minute) - offset_sign * get_minutes(7).unwrap_or(0))
}

/// Whether `period`, two timestamps joined by a slash, contains `now_ms`. False if it cannot be parsed.
pub fn contains_time(period: &str, now_ms: u64) -> bool {
    let bounds = period
        .split_once('/')
        .and_then(|(start, end)| Some(parse_timestamp(start, 0)?..=parse_timestamp(end, MINUTES_PER_DAY - 1)?));
    bounds.is_some_and(|bounds| bounds.contains(&((now_ms / 60_000) as i64)))
}
