//! The forms that each kind comes in.

use alcove_scene::{Kind, ShapeForm};

/// The forms, beside the straight one, that suit a kind.
pub fn list_forms(kind: Kind) -> &'static [ShapeForm] {
    use Kind::*;
    use ShapeForm::*;
    match kind {
        Sofa => &[ChaiseLeft, ChaiseRight, CornerLeft, CornerRight],
        Desk | Wardrobe | Bench => &[CornerLeft, CornerRight],
        SideTable | CoffeeTable | DiningTable | Table | Rug | Mirror | Column | Other => &[Round],
        _ => &[],
    }
}
