//! One file for each tool. Handlers in different directories share code only through `services`.

pub(crate) mod arrange;
mod bathroom;
mod build;
mod checks;
pub(crate) mod export;
mod furnish;
mod homes;
pub(crate) mod import;
mod kitchen;
mod photo;
mod read;
mod renovation;
mod shop;
mod site;
mod style;
mod together;
mod view;
