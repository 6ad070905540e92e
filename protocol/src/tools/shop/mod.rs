//! Tools that find, preview and buy products.

mod appearance;
mod cart;
mod preview;
mod product;
mod replacement;
mod search;

pub use appearance::*;
pub use cart::*;
pub use preview::*;
pub use product::*;
pub use replacement::*;
pub use search::*;
