//! Planning a kitchen, and editing a run's modules in the plan, in 3D and in its elevation.

mod editor;
mod elevation;
mod panel;
mod plan_dialog;
mod viewport;

pub use panel::kitchen_section;
pub use plan_dialog::open_plan_dialog;
pub use viewport::kitchen_overlay;
