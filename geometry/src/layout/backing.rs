//! The kinds of item that must stand against a wall.

use alcove_scene::Kind;

/// Whether this `kind` needs a wall behind it, for stability or to hide its back.
pub fn requires_wall_behind(kind: Kind) -> bool {
    matches!(kind, Kind::Wardrobe | Kind::Chest | Kind::Sideboard | Kind::Shelf | Kind::TvBench | Kind::Bed)
        || matches!(kind, Kind::ShoeRack | Kind::Fireplace)
}
