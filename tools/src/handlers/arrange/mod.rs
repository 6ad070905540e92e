//! Handlers of the tools that arrange rooms, furnish homes and check delivery.

mod arrange_room;
mod check_delivery;
mod furnish_home;
mod layouts;
mod offer;
mod preview_layouts;
mod set_access;
mod set_household;
