//! The solids that block the sun.

use alcove_scene::TreeSpecies;
use glam::{DVec2, DVec3};

use crate::{
    primitives::polygon::{Bounds, compute_signed_area, iter_edges},
    site::{Roof, Tree},
};

/// The half-space `normal · point <= offset`.
type Plane = (DVec3, f64);

/// An opening through a wall, as a range along `direction` and a range of heights.
#[derive(Clone, Copy, Debug)]
pub(super) struct WallHole {
    pub direction: DVec2,
    pub bounds: Bounds,
}

#[derive(Clone, Debug)]
enum OccluderShape {
    Convex(Vec<Plane>),
    Ellipsoid { center: DVec3, radii: DVec3 },
}

#[derive(Clone, Debug)]
pub(super) struct Occluder {
    /// Of its bounding cylinder.
    center: DVec2,
    radius: f64,
    bottom: f64,
    top: f64,
    /// Its corners on the plan.
    corners: Vec<DVec2>,
    shape: OccluderShape,
    pub holes: Vec<WallHole>,
    pub is_deciduous: bool,
}

/// The parallel rays toward the sun from every point within `radius` of `origin` on the plan, and above it.
#[derive(Clone, Copy)]
pub(super) struct SunBeam {
    origin: DVec3,
    radius: f64,
    heading: DVec2,
    slope: f64,
}

impl SunBeam {
    pub fn new(origin: DVec3, radius: f64, to_sun: DVec3) -> Self {
        let run = to_sun.truncate().length().max(1e-9);
        Self { origin, radius, heading: to_sun.truncate() / run, slope: to_sun.z / run }
    }
}

/// An occluder that the ray hits. It is moved to the front of `occluders`, since it is likely to block the next ray too.
pub(super) fn find_blocker<'a>(
    occluders: &mut [&'a Occluder],
    origin: DVec3,
    direction: DVec3,
) -> Option<&'a Occluder> {
    let beam = SunBeam::new(origin, 0.0, direction);
    let index =
        occluders.iter().position(|it| it.is_near_beam(&beam) && it.intersect_ray(origin, direction).is_some())?;
    occluders.swap(0, index);
    Some(occluders[0])
}

impl Occluder {
    fn new(ring: &[DVec2], [bottom, top]: [f64; 2], shape: OccluderShape) -> Self {
        let center = Bounds::from_points(ring.iter().copied()).get_center();
        let radius = ring.iter().map(|point| point.distance(center)).fold(0.0, f64::max);
        Self { center, radius, bottom, top, corners: ring.into(), shape, holes: Vec::new(), is_deciduous: false }
    }

    /// A prism on the convex `ring`.
    pub fn from_prism(ring: &[DVec2], [bottom, top]: [f64; 2]) -> Self {
        let winding = compute_signed_area(ring).signum();
        let sides = iter_edges(ring).map(|[from, to]| ((from - to).perp() * winding, from));
        let sides = sides.map(|(normal, point)| (normal.extend(0.0), normal.dot(point)));
        Self::new(
            ring,
            [bottom, top],
            OccluderShape::Convex([(DVec3::Z, top), (DVec3::NEG_Z, -bottom)].into_iter().chain(sides).collect()),
        )
    }

    /// The convex solid that `faces` enclose.
    fn from_faces(faces: &[Vec<DVec3>], top: f64) -> Self {
        let corners = faces.concat();
        let inside = corners.iter().sum::<DVec3>() / corners.len() as f64;
        let planes = faces.iter().map(|face| {
            let normal = (face[1] - face[0]).cross(face[2] - face[0]);
            let normal = normal * normal.dot(face[0] - inside).signum();
            (normal, normal.dot(face[0]))
        });
        let ring: Vec<_> = corners.iter().map(|corner| corner.truncate()).collect();
        let bottom = corners.iter().map(|corner| corner.z).fold(top, f64::min);
        Self::new(&ring, [bottom, top], OccluderShape::Convex(planes.collect()))
    }

    pub fn from_roof(roof: &Roof) -> Self {
        Self::from_faces(&roof.list_faces(), roof.get_top())
    }

    /// A crown in leaf is opaque. Trunks and bare branches are ignored.
    pub fn from_tree(tree: &Tree) -> Self {
        let ring = tree.to_outline();
        if tree.species == TreeSpecies::Pine {
            let to_face = |edge: [DVec2; 2]| {
                vec![edge[0].extend(tree.crown_bottom), edge[1].extend(tree.crown_bottom), tree.base.with_z(tree.top)]
            };
            let underside = ring.iter().map(|point| point.extend(tree.crown_bottom)).collect();
            return Self::from_faces(&iter_edges(&ring).map(to_face).chain([underside]).collect::<Vec<_>>(), tree.top);
        }
        let shape = OccluderShape::Ellipsoid { center: tree.get_crown_center(), radii: tree.get_crown_radii() };
        Self { is_deciduous: tree.species.is_deciduous(), ..Self::new(&ring, [tree.crown_bottom, tree.top], shape) }
    }

    /// False only if no ray of `beam` can hit it.
    #[inline]
    pub fn is_near_beam(&self, beam: &SunBeam) -> bool {
        let (offset, reach) = (self.center - beam.origin.truncate(), self.radius + beam.radius);
        let along = offset.dot(beam.heading);
        offset.perp_dot(beam.heading).abs() <= reach
            && along >= -reach
            && beam.origin.z + (along - reach).max(0.0) * beam.slope <= self.top
    }

    pub fn spans_height(&self, height: f64) -> bool {
        (self.bottom..=self.top).contains(&height)
    }

    /// False only if all of it is below `point`, or behind the vertical plane through `point` that faces along `normal`.
    pub fn extends_beyond(&self, point: DVec3, normal: DVec2) -> bool {
        let get_distance = |corner: &DVec2| (corner - point.truncate()).dot(normal);
        self.top >= point.z
            && match self.shape {
                OccluderShape::Convex(_) => self.corners.iter().any(|corner| get_distance(corner) >= 0.0),
                OccluderShape::Ellipsoid { .. } => get_distance(&self.center) >= -self.radius,
            }
    }

    /// Whether one hole, at any height, is wide enough for the segment between `ends`.
    pub fn has_hole_across(&self, ends: [DVec2; 2]) -> bool {
        self.holes.iter().any(|hole| {
            ends.iter().all(|end| (hole.bounds.min.x..=hole.bounds.max.x).contains(&end.dot(hole.direction)))
        })
    }

    /// The distances along the ray at which it enters and leaves, whatever the holes. For an ellipsoid, both are that
    /// of its deepest point.
    #[inline]
    pub fn clip_ray(&self, origin: DVec3, direction: DVec3) -> Option<[f64; 2]> {
        let planes = match &self.shape {
            OccluderShape::Convex(planes) => planes,
            OccluderShape::Ellipsoid { center, radii } => {
                let (origin, direction) = ((origin - center) / radii, direction / radii);
                let nearest = (-origin.dot(direction) / direction.length_squared()).max(0.0);
                return ((origin + direction * nearest).length_squared() < 1.0).then_some([nearest; 2]);
            }
        };
        let (mut entry, mut exit) = (0.0_f64, f64::MAX);
        for (normal, offset) in planes {
            let (rate, gap) = (normal.dot(direction), offset - normal.dot(origin));
            if rate > 0.0 {
                exit = exit.min(gap / rate);
            } else if rate < 0.0 {
                entry = entry.max(gap / rate);
            } else if gap < 0.0 {
                return None;
            }
            if entry > exit {
                return None;
            }
        }
        Some([entry, exit])
    }

    /// The distance along the ray to it.
    pub fn intersect_ray(&self, origin: DVec3, direction: DVec3) -> Option<f64> {
        let [entry, exit] = self.clip_ray(origin, direction)?;
        let passes_through = |hole: &WallHole| {
            [entry, exit].into_iter().all(|distance| {
                let point = origin + direction * distance;
                let local = DVec2::new(point.truncate().dot(hole.direction), point.z);
                local.cmpge(hole.bounds.min).all() && local.cmple(hole.bounds.max).all()
            })
        };
        (!self.holes.iter().any(passes_through)).then_some(entry)
    }
}
