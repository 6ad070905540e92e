//! The parts of a bathroom's fixtures. The guide prices are Alcove's own estimates for plain, mid-range goods.

use super::PartsList;
use crate::{Design, Item, Kind, Mm, Units};

/// A bath is made in lengths of whole steps, up to the maximum. A ledge fills the rest of its wall.
const BATH_LENGTH_STEP_MM: Mm = 100;
const MAX_BATH_LENGTH_MM: Mm = 1800;
/// A smaller gap at a bath's end is closed by the wall tiles.
const MIN_LEDGE_MM: Mm = 20;
const MIN_DOUBLE_BASIN_WIDTH_MM: Mm = 1150;

impl PartsList {
    /// Adds the parts of `item`, if it is of a kind that a bathroom has. Sizes are written in `units`.
    pub fn add_bathroom_item(&mut self, item: &Item, units: Units) {
        let (width, design) = (item.size.width, item.get_design());
        let with_width = |name: &str, width: Mm| format!("{name}, {}", units.format_length(width));
        // A price in euros with a part that grows by the meter of width.
        let scale_price =
            |base: u32, per_meter: u32| (base + per_meter * width.unsigned_abs() / 1000).next_multiple_of(10);
        match item.kind {
            Kind::Toilet => self.add_part("Toilet", 1, 320),
            Kind::Sink => {
                let (name, price) = if item.bottom > 0 { ("Wall basin", 150) } else { ("Basin unit", 550) };
                self.add_part(with_width(name, width), 1, scale_price(60, price));
                self.add_part("Basin tap", 1 + u32::from(width > MIN_DOUBLE_BASIN_WIDTH_MM), 90);
            }
            Kind::Bathtub => {
                let length = (width / BATH_LENGTH_STEP_MM * BATH_LENGTH_STEP_MM).min(MAX_BATH_LENGTH_MM);
                self.add_part(with_width("Bath", length), 1, 450);
                self.add_part(with_width("Tiled ledge", width - length), u32::from(width - length >= MIN_LEDGE_MM), 60);
                self.add_part("Bath tap", 1, 140);
                self.add_part(
                    "Shower and screen",
                    u32::from(matches!(design, Design::ShowerLeft | Design::ShowerRight)),
                    300,
                );
            }
            Kind::Shower => {
                let (floor, enclosure, price) = match design {
                    Design::LevelAccess => ("Level shower floor", "Folding seat", 150),
                    Design::WalkInLeft | Design::WalkInRight => ("Shower tray", "Shower screen", 280),
                    _ => ("Shower tray", "Shower enclosure", 450),
                };
                self.add_part(with_width(floor, width), 1, scale_price(80, 180));
                self.add_part(enclosure, 1, price);
                self.add_part("Shower mixer", 1, 220);
            }
            Kind::Washer => self.add_part("Washing machine", 1, 480),
            Kind::BathroomCabinet if item.bottom > 0 => self.add_part("Wall cabinet", 1, 110),
            Kind::BathroomCabinet => self.add_part("Tall cabinet", 1, 220),
            Kind::Mirror => self.add_part("Mirror", 1, scale_price(30, 80)),
            Kind::TowelRail => self.add_part("Towel rail", 1, 160),
            Kind::GrabRail if item.is_drop_down_rail() => self.add_part("Drop-down rail", 1, 140),
            Kind::GrabRail => self.add_part("Grab rail", 1, 40),
            _ => {}
        }
    }
}
