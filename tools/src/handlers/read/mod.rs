//! Tools that describe the home.

mod describe_tool;
mod find_objects;
mod get_history;
mod get_room_details;
mod get_scene_summary;
mod get_selection;
mod measure;
