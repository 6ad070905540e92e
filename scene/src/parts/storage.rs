//! The parts of fitted storage. The guide prices are Alcove's own estimates for made-to-measure board.

use glam::dvec2;

use super::PartsList;
use crate::{Item, STORAGE_BOARD_MM, StorageDoors, Units};

/// In euros for each m² of front: of a carcass 1 m deep, of hinged doors, and of sliding doors with their track.
const CARCASS_PRICE: f64 = 130.0;
const HINGED_DOOR_PRICE: f64 = 85.0;
const SLIDING_DOOR_PRICE: f64 = 130.0;

impl PartsList {
    /// The parts of `cupboards`, with their total length of rail and of shelves. Sizes are written in `units`.
    pub fn from_storage(cupboards: &[&Item], units: Units) -> Self {
        let (mut list, mut shelf_length) = (Self::default(), 0.0);
        let format_length = |length: f64| units.format_length((length / 10.0).round() * 10.0);
        for item in cupboards {
            let half_depth = f64::from(item.size.depth) / 2.0;
            for bay in item.list_storage_bays() {
                let [left, right] = [bay.left, bay.right].map(|x| item.get_height_at(dvec2(x, half_depth)));
                let is_cut =
                    left.min(right).min(item.get_height_at(dvec2(bay.left, -half_depth))) < item.size.height.into();
                // A cut part is priced as the rectangle that it is cut from.
                let area_m2 = bay.get_width() * left.max(right) / 1e6;
                let get_price = |price_per_m2: f64| ((price_per_m2 * area_m2) as u32).max(1).next_multiple_of(5);
                let name = if is_cut { "Sloped carcass" } else { "Carcass" };
                let format_size = |width: f64| {
                    format!("{} × {}", format_length(width).trim_end_matches(" cm"), format_length(left.max(right)))
                };
                let carcass_price = get_price(CARCASS_PRICE * (0.4 + 2.0 * half_depth / 1000.0) / 1.4);
                list.add_part(format!("{name}, {}", format_size(bay.get_width())), 1, carcass_price);
                let leaf_count = bay.count_leaves();
                match item.shape.storage.doors {
                    StorageDoors::Hinged => {
                        let name = format!("Hinged door, {}", format_size(bay.get_width() / f64::from(leaf_count)));
                        list.add_part(name, leaf_count, get_price(HINGED_DOOR_PRICE / f64::from(leaf_count)));
                    }
                    StorageDoors::Sliding => {
                        let name = format!("Sliding door, {}", format_size(bay.get_width()));
                        list.add_part(name, 1, get_price(SLIDING_DOOR_PRICE));
                    }
                    StorageDoors::None => {}
                }
                list.add_part("Rail", bay.rail_heights.len() as u32, 15);
                list.add_part("Shelf", bay.shelf_heights.len() as u32, 20);
                list.add_part("Drawer", bay.drawer_count.unsigned_abs(), 45);
                shelf_length += (bay.get_width() - f64::from(STORAGE_BOARD_MM)) * bay.shelf_heights.len() as f64;
            }
        }
        let rail_length: f64 = cupboards.iter().map(|item| f64::from(item.get_hanging_length())).sum();
        let (rails, shelves) = (format_length(rail_length), format_length(shelf_length));
        list.figures
            .extend((!cupboards.is_empty()).then(|| format!("{rails} of hanging rail, and {shelves} of shelves")));
        list
    }
}
