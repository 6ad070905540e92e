//! Tools that create or replace a home from a floor plan, and that correct it afterward.

mod get_import_warnings;
mod import_floor_plan;
mod replace_floor_plan;
mod resolve_import_warning;
mod set_scale;
mod source;
