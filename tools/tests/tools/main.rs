//! Tests of the tools crate.

mod access;
mod arranging;
mod budgets;
mod building;
mod cart;
mod checking;
mod cost_agreement;
mod dispatch;
mod embedded_files;
mod furnishing;
mod fuzzing;
mod history;
mod import;
mod input;
mod limits;
mod mock_store;
mod outputs;
mod overwriting;
mod proposals;
mod reference;
mod shopping;
mod side_effects;
mod storing;
mod style;
mod support;
mod view;
