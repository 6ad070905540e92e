//! Saving a home as a layout, and applying a saved layout to a home.

use crate::{BASELINE_ID, Home, LayoutVariant, SavedBuilding};

impl Home {
    pub fn to_variant(&self, name: String, with_building: bool) -> LayoutVariant {
        let Self { levels, corners, walls, rooms, openings, mut items, .. } = self.clone();
        let mut fixtures = items.clone();
        fixtures.retain(|_, item| item.kind.is_fixture());
        items.retain(|_, item| !item.kind.is_fixture());
        let building = with_building.then_some(SavedBuilding { levels, corners, walls, rooms, openings, fixtures });
        LayoutVariant { name, room: None, items, building }
    }

    /// A copy with the furniture of `variant`, and with its building if it has one.
    pub fn with_variant(&self, variant: &LayoutVariant) -> Self {
        let mut home = self.clone();
        if let Some(SavedBuilding { levels, corners, walls, rooms, openings, fixtures }) = variant.building.clone() {
            home = Self { levels, corners, walls, rooms, openings, items: fixtures, ..home };
        }
        home.items.retain(|_, item| item.kind.is_fixture());
        for (id, item) in variant.items.iter().filter(|(_, item)| home.levels.contains(&item.level)) {
            let mut item = item.clone();
            item.host.take_if(|host| {
                !variant.items.contains(host) && !home.items.contains(host) && !home.walls.contains(host)
            });
            home.items.insert(id.clone(), item);
        }
        home
    }

    /// The home as it stood when its baseline was set.
    pub fn to_baseline(&self) -> Option<Self> {
        let baseline = self.variants.get(BASELINE_ID).filter(|variant| variant.building.is_some())?;
        Some(self.with_variant(baseline))
    }
}
