//! Disjoint sets, as a list of each node's parent.

/// The root of the set that holds `node`. It halves the path on the way.
pub fn find_root(parents: &mut [usize], mut node: usize) -> usize {
    while parents[node] != node {
        parents[node] = parents[parents[node]];
        node = parents[node];
    }
    node
}
