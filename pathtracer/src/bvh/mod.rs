//! An eight-wide bounding volume hierarchy. One SIMD operation tests a node's eight boxes or a leaf's eight triangles,
//! with the instruction set chosen at run time.

mod build;

use fearless_simd::{Level, Simd, dispatch, f32x8, prelude::*};
use glam::{Mat3A, Vec3, Vec3A};

const WIDTH: usize = 8;
/// Marks a child that indexes `packets`.
const LEAF_FLAG: u32 = 1 << 31;
/// Marks a triangle whose hits go through the caller's filter.
const FILTER_FLAG: u32 = 1 << 31;
/// Over twice the deepest stack of a home of two million triangles. A full stack drops the farthest boxes.
const STACK_SIZE: usize = 64;
/// Widens each triangle in barycentric coordinates, so that no ray passes between two that share an edge.
const EDGE_TOLERANCE: f32 = 2e-5;

#[derive(Clone, Copy)]
#[repr(align(32))]
struct Node {
    /// Minimum and maximum x, then y, then z.
    bounds: [[f32; WIDTH]; 6],
    children: [u32; WIDTH],
}

#[derive(Clone, Copy, Default)]
#[repr(align(32))]
struct TrianglePacket {
    /// The first corner and the two edges from it, by coordinate. An unused lane is degenerate.
    vectors: [[[f32; WIDTH]; 3]; 3],
    ids: [u32; WIDTH],
}

pub struct BvhTriangle {
    pub corners: [Vec3; 3],
    pub id: u32,
    pub needs_filter: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct Hit {
    pub distance: f32,
    pub triangle: u32,
    /// The weights of the second and the third corner.
    pub barycentric: [f32; 2],
}

pub struct Bvh {
    nodes: Vec<Node>,
    packets: Vec<TrianglePacket>,
    /// Into the frame in which walls follow the axes, so that their boxes are thin.
    rotation: Mat3A,
    level: Level,
}

impl Bvh {
    /// The nearest hit within `max_distance`, or with `IS_ANY_HIT` the first one found. `filter` accepts or rejects each
    /// hit on a triangle that has `needs_filter`.
    #[inline]
    pub fn intersect_ray<const IS_ANY_HIT: bool>(
        &self,
        origin: Vec3A,
        direction: Vec3A,
        max_distance: f32,
        filter: &dyn Fn(&Hit) -> bool,
    ) -> Option<Hit> {
        if self.packets.is_empty() {
            return None;
        }
        let ray = [self.rotation * origin, self.rotation * direction];
        dispatch!(self.level, simd => self.traverse_nodes::<_, IS_ANY_HIT>(simd, ray, max_distance, filter))
    }

    #[inline(always)]
    fn traverse_nodes<S: Simd, const IS_ANY_HIT: bool>(
        &self,
        simd: S,
        [origin, direction]: [Vec3A; 2],
        mut max_distance: f32,
        filter: &dyn Fn(&Hit) -> bool,
    ) -> Option<Hit> {
        let inverse = Vec3A::ONE.copysign(direction) / direction.abs().max(Vec3A::splat(1e-12));
        let signs = inverse.is_negative_bitmask() as usize;
        let near_rows = [signs & 1, 2 + (signs >> 1 & 1), 4 + (signs >> 2 & 1)];
        let (scale, offset) = (splat_vector(simd, inverse), splat_vector(simd, -origin * inverse));
        let (origin, direction) = (splat_vector(simd, origin), splat_vector(simd, direction));

        // An entry holds the distance to a box above its child, so that entries sort by distance.
        let (mut stack, mut stack_size) = ([0_u64; STACK_SIZE], 0);
        let (mut current, mut nearest) = (0, None);
        loop {
            if current & LEAF_FLAG == 0 {
                let node = &self.nodes[current as usize];
                let (mut near, mut far) = (f32x8::splat(simd, 0.0), f32x8::splat(simd, max_distance));
                for axis in 0..3 {
                    let [entry, exit] = [&node.bounds[near_rows[axis]], &node.bounds[near_rows[axis] ^ 1]];
                    near = near.max(f32x8::load_array_ref(simd, entry).mul_add(scale[axis], offset[axis]));
                    far = far.min(f32x8::load_array_ref(simd, exit).mul_add(scale[axis], offset[axis]));
                }
                let mut lanes = near.simd_le(far).to_bitmask();
                if lanes != 0 {
                    let distances = near.to_array();
                    let mut lane = lanes.trailing_zeros() as usize % WIDTH;
                    let mut first = u64::from(distances[lane].to_bits()) << 32 | u64::from(node.children[lane]);
                    let base = stack_size;
                    lanes &= lanes - 1;
                    while lanes != 0 && stack_size < STACK_SIZE {
                        lane = lanes.trailing_zeros() as usize % WIDTH;
                        lanes &= lanes - 1;
                        let entry = u64::from(distances[lane].to_bits()) << 32 | u64::from(node.children[lane]);
                        let mut farther = entry.max(first);
                        first = entry.min(first);
                        if !IS_ANY_HIT {
                            for other in &mut stack[base..stack_size] {
                                (*other, farther) = (farther.max(*other), farther.min(*other));
                            }
                        }
                        stack[stack_size] = farther;
                        stack_size += 1;
                    }
                    current = first as u32;
                    continue;
                }
            } else {
                let packet = &self.packets[(current & !LEAF_FLAG) as usize];
                let (mut lanes, [distances, u, v]) = packet.intersect_ray(simd, origin, direction, max_distance);
                while lanes != 0 {
                    let lane = lanes.trailing_zeros() as usize % WIDTH;
                    lanes &= lanes - 1;
                    let (id, barycentric) = (packet.ids[lane], [u[lane], v[lane]]);
                    let hit = Hit { distance: distances[lane], triangle: id & !FILTER_FLAG, barycentric };
                    if hit.distance <= max_distance && (id & FILTER_FLAG == 0 || filter(&hit)) {
                        if IS_ANY_HIT {
                            return Some(hit);
                        }
                        (max_distance, nearest) = (hit.distance, Some(hit));
                    }
                }
            }
            loop {
                if stack_size == 0 {
                    return nearest;
                }
                stack_size -= 1;
                let entry = stack[stack_size % STACK_SIZE];
                if IS_ANY_HIT || f32::from_bits((entry >> 32) as u32) <= max_distance {
                    current = entry as u32;
                    break;
                }
            }
        }
    }
}

type WideVector<S> = [f32x8<S>; 3];

impl TrianglePacket {
    /// The Möller-Trumbore test. Returns a bit for each triangle hit, with the distances and barycentric coordinates.
    #[inline(always)]
    fn intersect_ray<S: Simd>(
        &self,
        simd: S,
        origin: WideVector<S>,
        direction: WideVector<S>,
        max_distance: f32,
    ) -> (u64, WideVector<S>) {
        let corner = load_vector(simd, &self.vectors[0]);
        let (first_edge, second_edge) = (load_vector(simd, &self.vectors[1]), load_vector(simd, &self.vectors[2]));
        let offset = [origin[0] - corner[0], origin[1] - corner[1], origin[2] - corner[2]];
        let (across, along) = (compute_cross(direction, second_edge), compute_cross(offset, first_edge));
        let inverse = f32x8::splat(simd, 1.0) / compute_dot(first_edge, across);
        let (u, v) = (compute_dot(offset, across) * inverse, compute_dot(direction, along) * inverse);
        let distance = compute_dot(second_edge, along) * inverse;
        let is_inside = u.simd_ge(-EDGE_TOLERANCE) & v.simd_ge(-EDGE_TOLERANCE) & (u + v).simd_le(1.0 + EDGE_TOLERANCE);
        ((is_inside & distance.simd_gt(0.0) & distance.simd_lt(max_distance)).to_bitmask(), [distance, u, v])
    }
}

#[inline(always)]
fn splat_vector<S: Simd>(simd: S, vector: Vec3A) -> WideVector<S> {
    [f32x8::splat(simd, vector.x), f32x8::splat(simd, vector.y), f32x8::splat(simd, vector.z)]
}

#[inline(always)]
fn load_vector<S: Simd>(simd: S, [x, y, z]: &[[f32; WIDTH]; 3]) -> WideVector<S> {
    [f32x8::load_array_ref(simd, x), f32x8::load_array_ref(simd, y), f32x8::load_array_ref(simd, z)]
}

#[inline(always)]
fn compute_dot<S: Simd>(a: WideVector<S>, b: WideVector<S>) -> f32x8<S> {
    a[0].mul_add(b[0], a[1].mul_add(b[1], a[2] * b[2]))
}

#[inline(always)]
fn compute_cross<S: Simd>(a: WideVector<S>, b: WideVector<S>) -> WideVector<S> {
    [a[1].mul_sub(b[2], a[2] * b[1]), a[2].mul_sub(b[0], a[0] * b[2]), a[0].mul_sub(b[1], a[1] * b[0])]
}
