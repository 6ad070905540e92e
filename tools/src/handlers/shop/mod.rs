//! Tools that find, preview and buy products.

mod add_product;
mod cancel_preview;
mod confirm_preview;
mod correct_product;
mod empty_search;
mod find_real_products;
mod get_cart;
mod get_checkout_link;
mod get_product;
mod preview_in_room;
mod search_catalog;
mod set_appearance;
mod set_budget;
mod swap_products;
mod update_cart;
