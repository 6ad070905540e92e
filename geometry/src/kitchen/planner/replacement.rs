//! Replaces a home's kitchen by a candidate, and removes the furniture that conflicts with it.

use alcove_scene::{Home, Id, Item};

use super::{Candidate, KitchenLayout, Planner};
use crate::{
    checks::{self, Severity},
    kitchen::{islands::place_stools, reasons},
    labels::format_definite_name,
    layout::{Layout, PlacedItem},
};

impl Planner<'_> {
    /// `home` with `candidate` in place of the old kitchen, and without the furniture that is in its way.
    pub(super) fn apply_candidate(&self, home: &Home, candidate: &Candidate) -> KitchenLayout {
        let (mut home, mut layout, mut new_ids) = (home.clone(), self.base.clone(), Vec::new());
        self.old_runs.iter().chain(&self.replaced_ids).for_each(|id| _ = home.items.remove(id));
        let mut run_ids = Vec::new();
        for (index, run) in candidate.runs.iter().enumerate() {
            // The old runs' ids are kept, so that a selection or a proposal that names one still finds it.
            let id = self.old_runs.get(index).cloned().unwrap_or_else(|| home.allocate_id("kitchen"));
            home.items.insert(id.clone(), run.clone());
            for stool in self.options.stool.iter().flat_map(|stool| place_stools(run, stool)) {
                new_ids.push(home.add_item(Item { host: Some(id.clone()), ..stool }));
            }
            run_ids.push(id);
        }
        new_ids.extend(run_ids.iter().cloned());
        let stool_count = new_ids.len() - run_ids.len();
        let new_items = new_ids.iter().filter_map(|id| Some((id, home.items.get(id)?)));
        new_items.for_each(|(id, item)| layout.insert_item(id.clone(), item.clone()));
        self.furniture.iter().for_each(|placed| layout.insert_item(placed.id.clone(), placed.item.clone()));
        let (mut removed_names, mut displaced_ids) = (Vec::new(), Vec::new());
        while let Some(placed) = self.find_displaced_item(&layout, &new_ids) {
            let is_dependent = |other: &&PlacedItem| {
                other.id == placed.id
                    || layout.is_attached_to(other, &placed.id)
                    || placed.item.kind.is_table() && checks::is_seat_at_table(other, placed)
            };
            let removed: Vec<&PlacedItem> = self.furniture.iter().filter(is_dependent).collect();
            for other in removed {
                layout.remove_item(&other.id);
                displaced_ids.push(other.id.clone());
                removed_names.extend(home.items.remove(&other.id).map(|item| format_definite_name(&item.name)));
            }
        }
        // A locked item may have stood on a run that is gone.
        for placed in layout.iter_items().filter(|placed| {
            placed.item.host.as_ref().is_some_and(|host| self.old_runs.contains(host) && !run_ids.contains(host))
        }) {
            home.items.get_mut(&placed.id).into_iter().for_each(|item| item.host = None);
        }
        let (reasons, notes) =
            (reasons::list_reasons(self, candidate, stool_count), reasons::list_notes(self, candidate, removed_names));
        KitchenLayout {
            title: reasons::format_title(&candidate.footprint),
            home,
            run_ids,
            reasons,
            notes,
            displaced_ids,
        }
    }

    /// Furniture of `layout` that has an error or a warning with the new items, or that stood on an old run.
    fn find_displaced_item(&self, layout: &Layout, new_ids: &[Id]) -> Option<&PlacedItem> {
        let mut remaining = self.furniture.iter().filter(|placed| layout.get_item(&placed.id).is_some()).peekable();
        remaining.peek()?;
        let mut conflicts = self.list_new_conflicts(layout);
        conflicts.retain(|conflict| {
            conflict.severity > Severity::Hint && conflict.items.iter().any(|id| new_ids.contains(id))
        });
        remaining.find(|placed| {
            let is_on_old_run =
                placed.item.bottom > 0 && placed.item.host.as_ref().is_some_and(|host| self.old_runs.contains(host));
            is_on_old_run || conflicts.iter().any(|conflict| conflict.items.contains(&placed.id))
        })
    }
}
