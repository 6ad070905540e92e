//! The furniture that a home has under one of its saved layouts.

use alcove_scene::{Home, Id, Item, LayoutVariant, RecordTable};

use super::Plan;

impl Plan {
    /// Whether a layout saved for `room`, or for the whole home if that is `None`, replaces `item`.
    pub fn is_in_variant_scope(&self, room: Option<&Id>, item: &Item) -> bool {
        room.is_none_or(|room| self.find_item_room(item).is_some_and(|shape| shape.id == *room))
    }

    /// A copy of `home` with `variant` applied. A layout of one room leaves the other rooms as they are.
    pub fn apply_variant(&self, home: &Home, variant: &LayoutVariant) -> Home {
        home.with_variant(&LayoutVariant { items: self.merge_variant(home, variant), ..variant.clone() })
    }

    /// The items of `variant`, with the furniture of `home` that is outside its room. An item that has since moved to
    /// another room returns.
    pub fn merge_variant(&self, home: &Home, variant: &LayoutVariant) -> RecordTable<Item> {
        let mut items = variant.items.clone();
        for (id, item) in home.iter_furniture() {
            if !self.is_in_variant_scope(variant.room.as_ref(), item) && !variant.items.contains(id) {
                items.insert(id.clone(), item.clone());
            }
        }
        items
    }
}
