//! The search's open set. Each expansion lowers its region's priority, so that no dead end uses the whole budget.

use std::{
    cmp::Reverse,
    collections::{BinaryHeap, binary_heap::PeekMut},
};

use rustc_hash::FxHashMap;

/// A cost in mm in the high half and an index in the low half, so that comparing two takes one instruction.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct HeapEntry(u64);

type MinHeap = BinaryHeap<Reverse<HeapEntry>>;

impl HeapEntry {
    fn new(cost: u32, index: usize) -> Self {
        Self(u64::from(cost) << u32::BITS | index as u64)
    }

    fn get_cost(self) -> u32 {
        (self.0 >> u32::BITS) as u32
    }

    fn get_index(self) -> usize {
        self.0 as u32 as usize
    }
}

/// Cost in mm added to a region for each node popped from it.
const EXPANSION_PENALTY: u32 = 90;

#[derive(Default)]
struct RegionQueue {
    /// `EXPANSION_PENALTY` times the number of nodes popped.
    penalty: u32,
    nodes: MinHeap,
}

#[derive(Default)]
pub(super) struct SearchFrontier {
    region_indices: FxHashMap<u64, usize>,
    regions: Vec<RegionQueue>,
    /// The regions by cost. `pop` skips an entry whose cost is stale.
    queue: MinHeap,
}

impl RegionQueue {
    fn get_cost(&self) -> Option<u32> {
        self.nodes.peek().map(|Reverse(entry)| entry.get_cost().saturating_add(self.penalty))
    }
}

impl SearchFrontier {
    pub fn push(&mut self, region_key: u64, cost: f64, node_index: usize) {
        let index = *self.region_indices.entry(region_key).or_insert(self.regions.len());
        if index == self.regions.len() {
            self.regions.push(RegionQueue::default());
        }
        let region = &mut self.regions[index];
        let previous_cost = region.get_cost();
        region.nodes.push(Reverse(HeapEntry::new(cost as u32, node_index)));
        if let Some(cost) = region.get_cost().filter(|cost| Some(*cost) != previous_cost) {
            self.queue.push(Reverse(HeapEntry::new(cost, index)));
        }
    }

    /// Removes and returns the index of the next node to expand.
    pub fn pop(&mut self) -> Option<usize> {
        loop {
            let mut top = self.queue.peek_mut()?;
            let (cost, index) = (top.0.get_cost(), top.0.get_index());
            let region = &mut self.regions[index];
            if region.get_cost() != Some(cost) {
                PeekMut::pop(top);
                continue;
            }
            let Reverse(node) = region.nodes.pop()?;
            region.penalty += EXPANSION_PENALTY;
            match region.get_cost() {
                Some(cost) => top.0 = HeapEntry::new(cost, index),
                None => drop(PeekMut::pop(top)),
            }
            return Some(node.get_index());
        }
    }
}
