//! Updates a layout after an edit. The shapes of unchanged items and the conflicts of unchanged spaces are reused.
//!
//! This relies on one property of every rule in `checks`: its result for a space depends only on the building, the
//! settings, the site, the stairs, the items of that space and their hosts.

use std::sync::{Arc, OnceLock};

use alcove_scene::{Home, Id, Kind, TableName, list_changed_records};

use super::{Layout, collision::Conflict, copy_building};
use crate::Plan;

/// The unfiltered conflicts of one space, once it has been checked. Layouts in which it is unchanged share them.
type SpaceConflicts = Arc<OnceLock<Vec<Conflict>>>;

/// Beyond this many changed items, inserting each into the sorted list costs more than building a new layout.
const MAX_CHANGED_ITEMS: usize = 1000;

/// The home that a layout represents exactly, and the results of its checks.
#[derive(Debug)]
pub(super) struct LayoutSource {
    home: Home,
    /// One entry for each space, followed by one for the items outside all rooms.
    space_conflicts: Vec<SpaceConflicts>,
}

impl Layout {
    /// Equal to `Layout::new(home, plan)`, whatever `previous` is. If `previous` came from this function with the same
    /// `plan` pointer, only the changed items are shaped again, and `checks` runs again only on their spaces.
    pub fn from_previous(previous: Option<&Self>, home: &Home, plan: &Arc<Plan>) -> Self {
        let reusable = previous.filter(|previous| Arc::ptr_eq(&previous.building_index.plan, plan));
        let (mut layout, mut space_conflicts) = reusable
            .and_then(|previous| previous.apply_changes(home))
            .unwrap_or_else(|| (Self::from_shared_plan(home, plan.clone()), Vec::new()));
        space_conflicts.resize_with(layout.spaces().len() + 1, Arc::default);
        layout.source = Some(Arc::new(LayoutSource { home: home.clone(), space_conflicts }));
        layout
    }

    /// The layout of `home`, and the conflicts that are still valid. `None` if it must be built from scratch.
    fn apply_changes(&self, home: &Home) -> Option<(Self, Vec<SpaceConflicts>)> {
        let source = self.source.as_ref()?;
        let changes = list_changed_records(&source.home, home);
        let is_stairs = |home: &Home, id: &Id| home.items.get(id).is_some_and(|item| item.kind == Kind::Stairs);
        let changes_connectivity = |(table, id): &(TableName, Id)| {
            table.is_structure() || *table == TableName::Items && (is_stairs(&source.home, id) || is_stairs(home, id))
        };
        if changes.len() > MAX_CHANGED_ITEMS
            || !source.home.has_same_site(home)
            || changes.iter().any(changes_connectivity)
        {
            return None;
        }

        let mut layout = Self { building: copy_building(home), ..self.clone() };
        let mut space_conflicts = source.space_conflicts.clone();
        let outside_index = self.spaces().len();
        let mut invalidate_item_space = |layout: &Self, id: &Id| {
            if let Some(placed) = layout.get_item(id) {
                space_conflicts[placed.space.unwrap_or(outside_index)] = Arc::default();
            }
        };
        let mut has_new_hosts = false;
        for (_, id) in changes.iter().filter(|(table, _)| *table == TableName::Items) {
            invalidate_item_space(&layout, id);
            let item = home.items.get(id);
            has_new_hosts |= source.home.items.get(id).map(|old| &old.host) != item.map(|new| &new.host);
            match item {
                Some(item) => layout.insert_item(id.clone(), item.clone()),
                None => layout.remove_item(id),
            }
            invalidate_item_space(&layout, id);
        }
        if has_new_hosts {
            // An attachment can be in another space than its host, and a missing host makes it an obstacle.
            for placed in layout.iter_items() {
                let Some(host) = placed.item.host.as_ref().filter(|host| !home.walls.contains(host)) else { continue };
                let get_host_space = |layout: &Self| layout.get_item(host).map(|host| host.space);
                if [self, &layout].map(get_host_space) != [Some(placed.space); 2] {
                    invalidate_item_space(&layout, &placed.id);
                }
            }
        }
        if source.home.settings != home.settings {
            space_conflicts.clear();
        }
        Some((layout, space_conflicts))
    }

    /// The conflicts that `check_space` finds in `space`, from the cache if this layout has one.
    pub(crate) fn get_or_check_space(
        &self,
        space: Option<usize>,
        check_space: impl FnOnce() -> Vec<Conflict>,
    ) -> Vec<Conflict> {
        match &self.source {
            Some(source) => {
                source.space_conflicts[space.unwrap_or(self.spaces().len())].get_or_init(check_space).clone()
            }
            None => check_space(),
        }
    }
}
