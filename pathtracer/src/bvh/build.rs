//! Builds a binary tree by the binned surface area heuristic, and collapses it to eight children a node.

use fearless_simd::Level;
use glam::{Mat3A, Vec3A};
use rayon::prelude::*;

use super::{Bvh, BvhTriangle, FILTER_FLAG, LEAF_FLAG, Node, TrianglePacket, WIDTH};

const BIN_COUNT: usize = 12;
/// Below this depth a range is halved, which bounds the recursion on degenerate input.
const MAX_HEURISTIC_DEPTH: u32 = 48;
const MIN_PARALLEL_TRIANGLES: usize = 4096;
/// Covers the rounding error of the slab test.
const BOX_PADDING_M: f32 = 1e-4;
/// The cost of one more box test and stack entry, relative to that of a packet of triangles.
const SPLIT_COST: f32 = 0.35;

#[derive(Clone, Copy)]
struct Aabb {
    min: Vec3A,
    max: Vec3A,
}

impl Aabb {
    const EMPTY: Self = Self { min: Vec3A::INFINITY, max: Vec3A::NEG_INFINITY };

    fn from_point(point: Vec3A) -> Self {
        Self { min: point, max: point }
    }

    fn merge_with(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    fn get_center(self) -> Vec3A {
        self.min.midpoint(self.max)
    }

    fn compute_half_area(self) -> f32 {
        let size = (self.max - self.min).max(Vec3A::ZERO);
        size.x * size.y + size.y * size.z + size.z * size.x
    }
}

/// A triangle's box and its index.
type Primitive = (Aabb, u32);

struct BinaryNode<'a> {
    bounds: Aabb,
    content: NodeContent<'a>,
}

enum NodeContent<'a> {
    Leaf(&'a [Primitive]),
    Branch(Box<[BinaryNode<'a>; 2]>),
}

impl Bvh {
    /// `rotation` turns the scene so that most of its walls follow the axes.
    pub fn new(mut triangles: Vec<BvhTriangle>, rotation: Mat3A) -> Self {
        let create_primitive = |(index, triangle): (usize, &mut BvhTriangle)| {
            triangle.corners = triangle.corners.map(|corner| rotation * corner);
            let [a, b, c] = triangle.corners.map(|corner| Aabb::from_point(corner.into()));
            (a.merge_with(b).merge_with(c), index as u32)
        };
        let mut primitives: Vec<Primitive> = triangles.par_iter_mut().enumerate().map(create_primitive).collect();
        let mut bvh = Self { nodes: Vec::new(), packets: Vec::new(), rotation, level: Level::new() };
        if !primitives.is_empty() {
            bvh.add_node(&build_subtree(&mut primitives, 0), &triangles);
        }
        bvh
    }

    /// Adds a node whose children are up to `WIDTH` descendants of `root`, and returns its index.
    fn add_node(&mut self, root: &BinaryNode, triangles: &[BvhTriangle]) -> u32 {
        let mut children = vec![root];
        while children.len() < WIDTH {
            let branches = children.iter().copied().enumerate().filter_map(|(index, child)| match &child.content {
                NodeContent::Branch(pair) => Some((child.bounds.compute_half_area(), index, pair)),
                NodeContent::Leaf(_) => None,
            });
            let Some((_, index, pair)) = branches.max_by(|a, b| a.0.total_cmp(&b.0)) else { break };
            children[index] = &pair[0];
            children.push(&pair[1]);
        }
        let bounds = std::array::from_fn(|row| [if row % 2 == 0 { f32::INFINITY } else { f32::NEG_INFINITY }; WIDTH]);
        let (mut node, index) = (Node { bounds, children: [0; WIDTH] }, self.nodes.len());
        self.nodes.push(node);
        for (lane, child) in children.into_iter().enumerate() {
            for axis in 0..3 {
                node.bounds[axis * 2][lane] = child.bounds.min[axis] - BOX_PADDING_M;
                node.bounds[axis * 2 + 1][lane] = child.bounds.max[axis] + BOX_PADDING_M;
            }
            node.children[lane] = match child.content {
                NodeContent::Leaf(primitives) => self.add_packet(primitives, triangles) | LEAF_FLAG,
                NodeContent::Branch(_) => self.add_node(child, triangles),
            };
        }
        self.nodes[index] = node;
        index as u32
    }

    fn add_packet(&mut self, primitives: &[Primitive], triangles: &[BvhTriangle]) -> u32 {
        let mut packet = TrianglePacket::default();
        for (lane, (_, index)) in primitives.iter().enumerate() {
            let BvhTriangle { corners: [a, b, c], id, needs_filter } = triangles[*index as usize];
            for (rows, vector) in packet.vectors.iter_mut().zip([a, b - a, c - a]) {
                (0..3).for_each(|axis| rows[axis][lane] = vector[axis]);
            }
            packet.ids[lane] = if needs_filter { id | FILTER_FLAG } else { id };
        }
        self.packets.push(packet);
        self.packets.len() as u32 - 1
    }
}

fn build_subtree(primitives: &mut [Primitive], depth: u32) -> BinaryNode<'_> {
    let (bounds, centers) = primitives.iter().fold((Aabb::EMPTY, Aabb::EMPTY), |(bounds, centers), (aabb, _)| {
        (bounds.merge_with(*aabb), centers.merge_with(Aabb::from_point(aabb.get_center())))
    });
    let count = primitives.len();
    let scale = (BIN_COUNT as f32 - 0.01) / (centers.max - centers.min).max(Vec3A::splat(1e-9));
    let find_bins = |aabb: &Aabb| {
        ((aabb.get_center() - centers.min) * scale).to_array().map(|bin| (bin as u8 as usize).min(BIN_COUNT - 1))
    };
    // Small leaves are split only where they are large enough to be hit often.
    let is_final = count <= 2 || (count <= WIDTH && bounds.compute_half_area() < 0.1);
    let split = (!is_final && depth < MAX_HEURISTIC_DEPTH).then(|| find_best_split(primitives, find_bins)).flatten();
    if count <= WIDTH && split.is_none_or(|(cost, ..)| cost > bounds.compute_half_area() * (1.0 - SPLIT_COST)) {
        return BinaryNode { bounds, content: NodeContent::Leaf(primitives) };
    }
    let left_count = split.map_or(count / 2, |(_, axis, last_left_bin)| {
        let mut left_count = 0;
        for index in 0..count {
            if find_bins(&primitives[index].0)[axis] <= last_left_bin {
                primitives.swap(index, left_count);
                left_count += 1;
            }
        }
        left_count
    });
    let (left, right) = primitives.split_at_mut(left_count);
    let children = if count >= MIN_PARALLEL_TRIANGLES {
        rayon::join(|| build_subtree(left, depth + 1), || build_subtree(right, depth + 1)).into()
    } else {
        [build_subtree(left, depth + 1), build_subtree(right, depth + 1)]
    };
    BinaryNode { bounds, content: NodeContent::Branch(Box::new(children)) }
}

/// The cost, the axis and the last bin on the left of the cheapest split that leaves neither side empty.
fn find_best_split(primitives: &[Primitive], find_bins: impl Fn(&Aabb) -> [usize; 3]) -> Option<(f32, usize, usize)> {
    let mut bins = [[(Aabb::EMPTY, 0_usize); BIN_COUNT]; 3];
    for (aabb, _) in primitives {
        for (axis, index) in find_bins(aabb).into_iter().enumerate() {
            let (bounds, count) = &mut bins[axis][index];
            (*bounds, *count) = (bounds.merge_with(*aabb), *count + 1);
        }
    }
    let compute_cost = |(bounds, count): (Aabb, usize)| bounds.compute_half_area() * count.div_ceil(WIDTH) as f32;
    let merge_bins = |a: (Aabb, usize), b: (Aabb, usize)| (a.0.merge_with(b.0), a.1 + b.1);
    let mut best: Option<(f32, usize, usize)> = None;
    for (axis, bins) in bins.iter().enumerate() {
        let mut suffixes = *bins;
        (0..BIN_COUNT - 1).rev().for_each(|index| suffixes[index] = merge_bins(suffixes[index], suffixes[index + 1]));
        let mut prefix = (Aabb::EMPTY, 0);
        for index in 0..BIN_COUNT - 1 {
            prefix = merge_bins(prefix, bins[index]);
            let cost = compute_cost(prefix) + compute_cost(suffixes[index + 1]);
            if prefix.1 > 0 && suffixes[index + 1].1 > 0 && best.is_none_or(|(best_cost, ..)| cost < best_cost) {
                best = Some((cost, axis, index));
            }
        }
    }
    best
}
