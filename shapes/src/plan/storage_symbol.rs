//! The plan symbol of a fitted cupboard.

use alcove_scene::{Item, StorageDoors};

use super::{
    ColorRole, LineStyle,
    symbols::{SymbolBuilder, create_rectangle, create_segment},
};
use crate::furniture::{count_parts, storage::list_leaves};

/// The thickness in mm at which a door is drawn.
const DOOR_MM: f64 = 24.0;

/// A bay with a rail shows its hangers, and any other a diagonal.
pub(super) fn draw_fitted_cupboard(symbol: &mut SymbolBuilder, item: &Item) {
    let (x, y, bays, fit_out) = (symbol.half_width, symbol.half_depth, item.list_storage_bays(), &item.shape.storage);
    symbol.add_body(symbol.create_inset_rect(0.0, 0.0), symbol.soft);
    let door = DOOR_MM.min(y / 4.0);
    let face = y - door * if fit_out.doors == StorageDoors::Sliding { 2.0 } else { 1.0 };
    let mut lines = symbol.create_bay_lines(bays.len(), -y, face);
    for bay in &bays {
        if bay.rail_heights.is_empty() {
            lines.push(create_segment([bay.left, -y, bay.right, face]));
            continue;
        }
        lines.push(create_segment([bay.left, -door, bay.right, -door]));
        let count = count_parts(bay.get_width() as f32, 130.0);
        for at in (1..count).map(|index| bay.left + bay.get_width() * index as f64 / count as f64) {
            lines.push(create_segment([at - 15.0, -y * 0.65 - door, at + 15.0, y * 0.65 - door]));
        }
    }
    symbol.add_lines(lines, LineStyle::Hairline);
    for (index, (left, right, hinge_side)) in
        list_leaves(&bays, fit_out.doors, x as f32 / 1000.0).into_iter().enumerate()
    {
        let (left, right) = (f64::from(left) * 1000.0, f64::from(right) * 1000.0);
        let area = match fit_out.doors {
            StorageDoors::None => return,
            StorageDoors::Sliding if index % 2 == 1 => [left, face, right, face + door],
            StorageDoors::Hinged if fit_out.open => {
                let hinge = if hinge_side < 0.0 { left } else { right - door };
                [hinge, y, hinge + door, y + right - left]
            }
            _ => [left, y - door, right, y],
        };
        symbol.add_detail(create_rectangle(area, 0.0), ColorRole::Paper);
    }
}
