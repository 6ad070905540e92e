//! Fixes that move two items, for a conflict that one move does not resolve, or resolves only with a new warning.

use alcove_scene::Id;

use super::{FixSearch, ItemChanges};
use crate::{
    checks::{self, Conflict, ConflictFix, Severity},
    layout::Layout,
};

/// A space with more items gets fixes of one move only, since each further search scores the whole space.
const MAX_ITEM_COUNT: usize = 80;

fn apply_changes(layout: &Layout, changes: &ItemChanges) -> Layout {
    let mut changed = layout.clone();
    changes.iter().for_each(|(id, item)| changed.insert_item(id.clone(), item.clone()));
    changed
}

fn is_changed_by(fix: &ConflictFix, id: &Id) -> bool {
    fix.changes.iter().any(|(changed, _)| changed == id)
}

impl FixSearch<'_> {
    /// The best fix of one move, or one of two moves if that leaves fewer new warnings.
    pub(super) fn find_best_fix(&self) -> Option<ConflictFix> {
        let single = self.find_single_fix();
        if self.conflict.severity == Severity::Hint || self.layout.iter_items().count() > MAX_ITEM_COUNT {
            return single;
        }
        let Some(first) = single else { return self.find_paired_fix() };
        let after = apply_changes(&self.layout, &first.changes);
        let warnings = self.list_new_warnings(&after);
        let chained = warnings.first().and_then(|warning| self.append_fix(&after, warning, &first));
        let is_better = |fix: &ConflictFix| {
            self.list_new_warnings(&apply_changes(&self.layout, &fix.changes)).len() < warnings.len()
        };
        Some(chained.filter(is_better).unwrap_or(first))
    }

    fn list_new_warnings(&self, after: &Layout) -> Vec<Conflict> {
        let before = checks::filter_visible_conflicts(&self.layout, self.get_initial_conflicts().to_vec());
        let mut conflicts = checks::filter_visible_conflicts(after, self.find_conflicts(after, None));
        conflicts.retain(|found| found.severity > Severity::Hint && before.iter().all(|old| old.key != found.key));
        conflicts
    }

    /// `first`, whose result is `after`, and then a fix for `conflict` that moves other items.
    fn append_fix(&self, after: &Layout, conflict: &Conflict, first: &ConflictFix) -> Option<ConflictFix> {
        let mut search = FixSearch::new(after, conflict)?;
        search.movable_items.retain(|placed| !is_changed_by(first, &placed.id));
        let second =
            search.find_single_fix().filter(|it| it.changes.iter().all(|(id, _)| !is_changed_by(first, id)))?;
        let changes = [&first.changes[..], &second.changes].concat();
        self.validate_changes(&changes)?;
        Some(ConflictFix { description: [&*first.description, &second.description].join(" "), changes })
    }

    /// For a conflict that two items cause separately, such as two that each narrow one route: a fix for it without one
    /// of them, and then a fix for what is left.
    fn find_paired_fix(&self) -> Option<ConflictFix> {
        let find_same_conflict = |layout: &Layout| {
            self.find_conflicts(layout, Some(self.conflict.kind)).into_iter().find(|it| it.key == self.conflict.key)
        };
        self.movable_items.iter().find_map(|absent| {
            let is_absent = |placed: &_| self.layout.is_attached_to(placed, &absent.id);
            let without = self.layout.filter_items(|placed| placed.id != absent.id && !is_absent(placed));
            let first = FixSearch::new(&without, &find_same_conflict(&without)?)?.find_single_fix()?;
            let after = apply_changes(&self.layout, &first.changes);
            self.append_fix(&after, &find_same_conflict(&after)?, &first)
        })
    }
}
