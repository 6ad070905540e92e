//! Joins the layouts of single spaces into one of the whole home.

use super::Layout;

impl Layout {
    /// A copy in which each of `parts`, a space index with a layout derived from this one, replaces the items of that
    /// space. The shapes of the items are shared, not computed again.
    pub(crate) fn with_spaces<'a>(&self, parts: impl Iterator<Item = (usize, &'a Layout)>) -> Self {
        let (mut items, mut is_replaced) = (Vec::new(), vec![false; self.spaces().len()]);
        for (space, part) in parts {
            is_replaced[space] = true;
            items.extend(part.items.iter().filter(|placed| placed.space == Some(space)).cloned());
        }
        items.extend(self.items.iter().filter(|placed| placed.space.is_none_or(|it| !is_replaced[it])).cloned());
        items.sort_by(|a, b| a.id.cmp(&b.id));
        let mut merged = self.clone();
        merged.set_items(items);
        merged
    }
}
