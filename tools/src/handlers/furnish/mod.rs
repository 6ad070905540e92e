//! Tools that add, move and remove furniture.

mod clear_home;
mod clear_room;
mod move_furniture;
mod place_furniture;
mod remove_furniture;
mod resize_furniture;
mod restore_furniture;
mod update_item;
