//! The record types in a home's tables.
pub(crate) mod appearance;
mod bathroom;
pub(crate) mod building;
pub(crate) mod design;
pub(crate) mod dimension;
pub(crate) mod finishes;
pub(crate) mod household;
pub(crate) mod item;
pub(crate) mod kind;
pub(crate) mod kitchen;
pub(crate) mod provenance;
pub(crate) mod renovation;
pub(crate) mod settings;
pub(crate) mod site;
pub(crate) mod storage;
pub(crate) mod view;
