//! Tools about whole homes.

mod create_home;
mod list_homes;
mod update_home;
