//! One module for each panel, card or dialog. A feature keeps its state with `context::use_feature_state`, and
//! `shell::slots` places it on the page.

pub mod agent;
pub mod arrange;
pub mod build;
pub mod checks;
pub mod delivery;
pub mod export;
pub mod fitted;
pub mod guide;
pub mod homes;
pub mod import;
pub mod inspector;
pub mod kitchen;
pub mod photo;
pub mod renovation;
pub mod settings;
pub mod shop;
pub mod site;
pub mod style;
pub mod tab_memory;
