//! Tools that change what a page shows, and leave the home alone.

mod focus_object;
mod set_mode;
mod set_time_of_day;
mod set_view;
