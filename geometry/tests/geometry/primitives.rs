//! The overlap test, distances and clippers, compared with parry2d on seeded random shapes.

use std::f64::consts::TAU;

use alcove_geometry::primitives::{
    clip::{clip_segment, clip_to_half_plane},
    convex::{ConvexPolygon, measure_gap},
    overlap::{ConvexShape, OrientedBox, find_penetration},
    polygon::{Bounds, compute_signed_area},
};
use fastrand::Rng;
use glam::{DVec2, dvec2};
use parry2d_f64::{
    bounding_volume::Aabb,
    math::{Pose, Vector},
    query,
    shape::SharedShape,
};

/// parry2d's algorithms are iterative, so it agrees only to about this many millimeters.
const TOLERANCE_MM: f64 = 1e-2;

fn generate_point(random: &mut Rng) -> DVec2 {
    dvec2(random.f64(), random.f64()) * 2000.0
}

fn generate_box(random: &mut Rng) -> (OrientedBox, Vec<DVec2>) {
    let (center, axis) = (generate_point(random), DVec2::from_angle(random.f64() * TAU));
    let half_extents = generate_point(random) / 3.0 + 10.0;
    let signs = [dvec2(-1.0, -1.0), dvec2(1.0, -1.0), dvec2(1.0, 1.0), dvec2(-1.0, 1.0)];
    (OrientedBox { center, axis, half_extents }, signs.map(|sign| center + axis.rotate(sign * half_extents)).into())
}

/// Three to eight points on an ellipse.
fn generate_polygon(random: &mut Rng) -> ConvexPolygon {
    let (ellipse, count) = (generate_box(random).0, random.u32(3..=8));
    let angles = (0..count).map(|index| (f64::from(index) + random.f64() * 0.8) * TAU / f64::from(count));
    let local_points = angles.map(|angle| DVec2::from_angle(angle) * ellipse.half_extents);
    ConvexPolygon::new(local_points.map(|point| ellipse.center + ellipse.axis.rotate(point)).collect())
}

fn to_parry_vector(point: DVec2) -> Vector {
    Vector::new(point.x, point.y)
}

/// The distance between two shapes according to parry2d. It is negative by the depth if they overlap.
fn measure_with_parry(a: &[DVec2], b: &[DVec2]) -> f64 {
    let [a, b] = [a, b].map(|points| match *points {
        [from, to] => SharedShape::segment(to_parry_vector(from), to_parry_vector(to)),
        _ => SharedShape::convex_hull(&points.iter().copied().map(to_parry_vector).collect::<Vec<_>>()).unwrap(),
    });
    query::contact(&Pose::IDENTITY, &*a, &Pose::IDENTITY, &*b, 1e5).unwrap().unwrap().dist
}

/// Compares the depth with parry2d's, and checks that the translation separates the shapes. Returns 1 if they overlap.
fn assert_penetration(a: (&impl ConvexShape, &[DVec2]), b: (&impl ConvexShape, &[DVec2])) -> usize {
    let (penetration, expected) = (find_penetration(a.0, b.0, 0.0), (-measure_with_parry(a.1, b.1)).max(0.0));
    let depth = penetration.map_or(0.0, |penetration| penetration.depth);
    assert!((depth - expected).abs() < TOLERANCE_MM, "{depth} against {expected} for {:?} and {:?}", a.1, b.1);
    let Some(penetration) = penetration else { return 0 };
    let moved: Vec<_> = a.1.iter().map(|point| *point + penetration.normal * (depth + 1.0)).collect();
    assert!(measure_with_parry(&moved, b.1) > 1.0 - TOLERANCE_MM);
    1
}

#[test]
fn penetration_matches_parry_for_every_pair_of_shape_types() {
    let (mut random, mut overlap_count) = (Rng::with_seed(15), 0);
    for _ in 0..500 {
        let ((box_a, corners_a), (box_b, corners_b)) = (generate_box(&mut random), generate_box(&mut random));
        let (polygon_a, polygon_b) = (generate_polygon(&mut random), generate_polygon(&mut random));
        let segment = [generate_point(&mut random), generate_point(&mut random)];
        let bounds = Bounds::from_points(corners_a.iter().copied());
        let bounds_corners = [bounds.min, bounds.min.with_x(bounds.max.x), bounds.max, bounds.max.with_x(bounds.min.x)];
        overlap_count += assert_penetration((&box_a, &corners_a), (&box_b, &corners_b))
            + assert_penetration((&box_a, &corners_a), (&segment, &segment))
            + assert_penetration((&bounds, &bounds_corners), (&segment, &segment))
            + assert_penetration((&polygon_a, &polygon_a.points), (&polygon_b, &polygon_b.points))
            + assert_penetration((&polygon_a, &polygon_a.points), (&box_b, &corners_b))
            + assert_penetration((&polygon_a, &polygon_a.points), (&ConvexPolygon::new(segment.into()), &segment));
    }
    assert!((500..2500).contains(&overlap_count), "{overlap_count}");
}

#[test]
fn distance_matches_parry() {
    let mut random = Rng::with_seed(16);
    for _ in 0..2000 {
        let (a, b) = (generate_polygon(&mut random), generate_polygon(&mut random));
        let (gap, expected) = (measure_gap(&a, &b), measure_with_parry(&a.points, &b.points).max(0.0));
        assert!((gap.distance - expected).abs() < TOLERANCE_MM, "{gap:?} against {expected}");
        assert!((gap.ends[0].distance(gap.ends[1]) - expected).abs() < TOLERANCE_MM);
    }
}

#[test]
fn segment_clipping_matches_parry() {
    let mut random = Rng::with_seed(17);
    for _ in 0..2000 {
        let [a, b, from, to] = [(); 4].map(|()| generate_point(&mut random));
        let bounds = Bounds::from_points([a, b]);
        let parry_bounds = Aabb::new(to_parry_vector(bounds.min), to_parry_vector(bounds.max));
        let expected = parry_bounds.clip_line_parameters(to_parry_vector(from), to_parry_vector(to - from));
        let expected =
            expected.map_or(0.0, |(entry, exit)| (exit.min(1.0) - entry.max(0.0)).max(0.0) * from.distance(to));
        let length = clip_segment([from, to], bounds).map_or(0.0, |[start, end]| start.distance(end));
        assert!((length - expected).abs() < TOLERANCE_MM, "{length} against {expected}");
    }
}

#[test]
fn opposite_half_planes_partition_a_polygon() {
    let mut random = Rng::with_seed(18);
    for _ in 0..2000 {
        let ring = generate_polygon(&mut random).points;
        // Every other line passes exactly through a vertex.
        let origin = if random.bool() { ring[0] } else { generate_point(&mut random) };
        let normal = DVec2::from_angle(random.f64() * TAU);
        let [front, back] = [normal, -normal].map(|side| clip_to_half_plane(&ring, |point| (point - origin).dot(side)));
        assert!(front.iter().all(|point| (*point - origin).dot(normal) > -1e-6));
        assert!((compute_signed_area(&front) + compute_signed_area(&back) - compute_signed_area(&ring)).abs() < 1e-3);
    }
}
