//! Times the overlap test and the distance query beside parry2d's, on furniture-sized rectangles.
//!
//!     cargo run --release -p alcove-geometry --example bench_primitives

use std::{f64::consts::TAU, hint::black_box, time::Instant};

use alcove_geometry::primitives::{
    convex::{ConvexPolygon, measure_gap, measure_penetration},
    overlap::{OrientedBox, find_penetration},
};
use glam::{DVec2, dvec2};
use parry2d_f64::{
    math::{Pose, Vector},
    query,
    shape::Cuboid,
};

const SHAPE_COUNT: usize = 400;
const RUN_COUNT: usize = 15;

/// Prints the fastest run's time per call of `run_query`, over all pairs of shapes.
fn benchmark_query<T>(name: &str, run_query: impl Fn(usize, usize) -> T) {
    let time_run = |_| {
        let start = Instant::now();
        for a in 0..SHAPE_COUNT {
            (0..a).for_each(|b| drop(black_box(run_query(black_box(a), b))));
        }
        start.elapsed()
    };
    let fastest = (0..RUN_COUNT).map(time_run).min().unwrap_or_default();
    println!("{name:<36}{:>8.1} ns", fastest.as_secs_f64() * 2e9 / (SHAPE_COUNT * (SHAPE_COUNT - 1)) as f64);
}

fn main() {
    let mut random = fastrand::Rng::with_seed(1);
    let (mut boxes, mut polygons, mut poses, mut cuboids) = (Vec::new(), Vec::new(), Vec::new(), Vec::new());
    for _ in 0..SHAPE_COUNT {
        let (center, angle) = (dvec2(random.f64(), random.f64()) * 4000.0, random.f64() * TAU);
        let (axis, half_extents) = (DVec2::from_angle(angle), dvec2(random.f64(), random.f64()) * 800.0 + 200.0);
        let signs = [dvec2(-1.0, -1.0), dvec2(1.0, -1.0), dvec2(1.0, 1.0), dvec2(-1.0, 1.0)];
        boxes.push(OrientedBox { center, axis, half_extents });
        polygons.push(ConvexPolygon::new(signs.map(|sign| center + axis.rotate(sign * half_extents)).into()));
        poses.push(Pose::new(Vector::new(center.x, center.y), angle));
        cuboids.push(Cuboid::new(Vector::new(half_extents.x, half_extents.y)));
    }
    benchmark_query("overlap of boxes", |a, b| find_penetration(&boxes[a], &boxes[b], 0.0).is_some());
    benchmark_query("  parry2d", |a, b| query::intersection_test(&poses[a], &cuboids[a], &poses[b], &cuboids[b]));
    benchmark_query("penetration of polygons", |a, b| measure_penetration(&polygons[a], &polygons[b]));
    benchmark_query("  parry2d, after the same box test", |a, b| {
        let is_near = polygons[a].bounds.is_near(&polygons[b].bounds, 0.0);
        is_near.then(|| query::contact(&poses[a], &cuboids[a], &poses[b], &cuboids[b], 0.0))
    });
    benchmark_query("closest points of polygons", |a, b| measure_gap(&polygons[a], &polygons[b]));
    benchmark_query("  parry2d", |a, b| {
        query::closest_points(&poses[a], &cuboids[a], &poses[b], &cuboids[b], f64::MAX)
    });
}
