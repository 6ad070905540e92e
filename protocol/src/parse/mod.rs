//! Resolves names, times and dates as people write them.

mod name;
mod time;

pub use name::{NameCandidate, find_by_name, resolve_name};
pub use time::{
    format_day_of_year, parse_date_parameter, parse_day_of_year, parse_hour, parse_time_parameter, split_day_of_year,
};
