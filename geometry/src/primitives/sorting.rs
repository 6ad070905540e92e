//! A stable sort that exists once in the page's WebAssembly. `sort_by` adds a copy of itself at every call site.

use std::cmp::Ordering;

pub trait CompactSort<T> {
    fn sort_compact_by(&mut self, compare: impl Fn(&T, &T) -> Ordering);

    fn sort_compact_by_key<K: Ord>(&mut self, key: impl Fn(&T) -> K) {
        self.sort_compact_by(|a, b| key(a).cmp(&key(b)));
    }
}

impl<T> CompactSort<T> for [T] {
    fn sort_compact_by(&mut self, compare: impl Fn(&T, &T) -> Ordering) {
        let swaps = compute_swaps(self.len(), &|a, b| compare(&self[a], &self[b]));
        swaps.into_iter().enumerate().for_each(|(index, other)| self.swap(index, other));
    }
}

/// The permutation that sorts, as the index to swap with at each index in turn.
#[inline(never)]
fn compute_swaps(length: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<usize> {
    let mut order: Vec<usize> = (0..length).collect();
    order.sort_by(|a, b| compare(*a, *b));
    for index in 0..length {
        while order[index] < index {
            order[index] = order[order[index]];
        }
    }
    order
}
