//! The recipe of each design that is described by data. `part` explains the coordinates.

#[rustfmt::skip]
pub mod beds;
#[rustfmt::skip]
mod hall;
#[rustfmt::skip]
mod lamps;
#[rustfmt::skip]
mod others;
#[rustfmt::skip]
mod seats;
#[rustfmt::skip]
pub mod tables;

use alcove_scene::{Design, Item, Kind, Mm, ShapeForm};

use super::part::Part;

/// A lower coat rack's size is that of its rail alone, as a shop states it, so it shows no coats.
const MIN_COAT_DROP_MM: Mm = 400;

/// The recipe of a whole item, if its design has one. A lamp's first part surrounds its bulb.
pub fn find_recipe(item: &Item) -> Option<&'static [Part]> {
    use Design::*;
    Some(match (item.kind, item.get_design()) {
        (Kind::Chair, Carver) => seats::CARVER,
        (Kind::Chair, LadderBack) => seats::LADDER_BACK,
        (Kind::Chair, Cane) => seats::CANTILEVER,
        (Kind::Chair, Shell) => seats::SHELL,
        (Kind::Chair, Outdoor) => seats::FOLDING_CHAIR,
        (_, Swivel) => seats::SWIVEL,
        (_, HighChair) => seats::HIGH_CHAIR,
        (_, LowBack) => seats::LOW_BACK_STOOL,
        (_, Beanbag) => seats::BEANBAG,
        (Kind::Bench, Upholstered) => seats::STORAGE_BENCH,
        (Kind::Bench, Outdoor) => seats::GARDEN_BENCH,
        (_, Plank) => seats::PLANK_BENCH,
        (_, Lounger) => seats::LOUNGER,
        (_, Bunk) => beds::BUNK,
        (_, House) => beds::HOUSE,
        (_, Cradle) => beds::CRADLE,
        (Kind::Mattress, _) => beds::MATTRESS,
        (Kind::SideTable | Kind::CoffeeTable | Kind::DiningTable | Kind::Table, Outdoor)
            if item.shape.form != ShapeForm::Round =>
        {
            tables::SLATTED_TABLE
        }
        (Kind::CoatRack, _) if item.size.height < MIN_COAT_DROP_MM => hall::BARE_HOOKS,
        (_, Hooks) => hall::HOOKS,
        (_, WithShelf) => hall::HOOKS_WITH_SHELF,
        (_, Tree) => hall::COAT_TREE,
        (_, Rail) => hall::CLOTHES_RAIL,
        (Kind::CoatStand, _) => hall::HALL_UNIT,
        (Kind::ShoeRack, OpenFrame) => hall::SHOE_RACK,
        (Kind::ShoeRack, Tilting) => hall::SHOE_CABINET,
        (Kind::ShoeRack, _) => hall::SHOE_BENCH,
        (Kind::FloorLamp, Globe) => lamps::FLOOR_GLOBE,
        (Kind::TableLamp, Drum) => lamps::TABLE_DRUM,
        (_, Task) => lamps::TASK,
        (Kind::Pendant, Drum) => lamps::PENDANT_DRUM,
        (Kind::Pendant, Lantern) => lamps::PENDANT_SAUCER,
        (_, Chandelier) => lamps::CHANDELIER,
        (Kind::CeilingLight, Disc) => lamps::CEILING_DISC,
        (Kind::CeilingLight, Drum) => lamps::CEILING_DRUM,
        (Kind::CeilingLight, Globe) => lamps::CEILING_GLOBE,
        (Kind::CeilingLight, _) => lamps::CEILING_SPOTS,
        (Kind::WallLight, Globe) => lamps::WALL_GLOBE,
        (Kind::WallLight, Cone) => lamps::WALL_CONE,
        (Kind::WallLight, _) => lamps::WALL_DRUM,
        (_, Roller) => others::ROLLER_BLIND,
        (_, Roman) => others::ROMAN_BLIND,
        (_, Venetian) => others::VENETIAN_BLIND,
        (_, Mantel) => others::MANTEL,
        (_, Stove) => others::STOVE,
        (Kind::Fireplace, _) => others::PLAIN_FIREPLACE,
        (_, Grand) => others::GRAND_PIANO,
        (_, Digital) => others::DIGITAL_PIANO,
        (Kind::Piano, _) => others::UPRIGHT_PIANO,
        (_, Basket) => others::BASKET,
        (_, PlayTent) => others::PLAY_TENT,
        (_, Parasol) => others::PARASOL,
        (_, Barbecue) => others::BARBECUE,
        (_, Trolley) => others::TROLLEY,
        _ => return None,
    })
}
