//! Lowers whatever stands between a dollhouse's camera and the home.

use alcove_geometry::{Plan, primitives::polygon::iter_edges, site::SiteFrame};
use alcove_scene::Home;
use glam::{Affine3A, DVec2, DVec3, Vec3};

use crate::{Mesh, mesh::plan_to_mesh_position};

const SAMPLE_SPACING_MM: f64 = 1000.0;
const MAX_SAMPLES_PER_EDGE: f64 = 60.0;
/// A lowered building or hedge keeps this height.
const MIN_HEIGHT_MM: f64 = 400.0;
/// The height that is regained for each unit of distance beside the line of sight, and behind the home.
const LATERAL_RECOVERY: f64 = 4.0;
const REAR_RECOVERY_MM: f64 = 150_000.0;
/// A smaller tree is removed.
const MIN_TREE_SCALE: f64 = 0.3;

/// The extent of something that stands on the ground.
#[derive(Clone, Debug)]
pub struct Silhouette {
    points: Vec<DVec2>,
    pub base: DVec3,
    pub top: f64,
    /// A tree is scaled down about its base. Anything else is cut off.
    pub is_tree: bool,
}

impl Silhouette {
    pub(super) fn new(ring: &[DVec2], base: DVec3, top: f64, is_tree: bool) -> Self {
        let mut points = Vec::new();
        for [from, to] in iter_edges(ring) {
            let count = (from.distance(to) / SAMPLE_SPACING_MM).ceil().clamp(1.0, MAX_SAMPLES_PER_EDGE);
            points.extend((0..count as u32).map(|index| from.lerp(to, f64::from(index) / count)));
        }
        Self { points, base, top, is_tree }
    }

    pub fn get_distance_from(&self, frame: &SiteFrame) -> f64 {
        self.points.iter().map(|point| frame.find_closest_point(*point).distance(*point)).fold(f64::MAX, f64::min)
    }

    /// Lowers `mesh` to `height`, as the 3D view's shader does.
    pub fn lower_mesh(&self, mesh: &mut Mesh, height: f64) {
        if self.is_tree {
            let (base, scale) =
                (plan_to_mesh_position(self.base.truncate(), self.base.z), self.get_scale(height) as f32);
            let whole = std::mem::take(mesh);
            if scale > 0.0 {
                mesh.append(
                    &whole,
                    Affine3A::from_translation(base * (1.0 - scale)) * Affine3A::from_scale(Vec3::splat(scale)),
                );
            }
            return;
        }
        let max_y = height as f32 / 1000.0;
        for vertex in mesh.vertices.iter_mut().filter(|vertex| vertex.position.y > max_y) {
            vertex.position.y = max_y;
            if vertex.normal.y.abs() > 0.1 && self.top - self.base.z > 2500.0 {
                (vertex.normal, vertex.finish) = (Vec3::Y, super::buildings::FLAT_ROOF);
            }
        }
    }

    /// The scale of a tree that may be `height` high.
    pub fn get_scale(&self, height: f64) -> f64 {
        Some(((height - self.base.z) / (self.top - self.base.z)).min(1.0))
            .filter(|scale| *scale >= MIN_TREE_SCALE)
            .unwrap_or(0.0)
    }
}

/// The view of one level of a home.
#[derive(Clone, Copy, Debug)]
pub struct SiteCutaway {
    pub frame: SiteFrame,
    /// The elevation of the level's floor.
    pub floor: f64,
}

impl SiteCutaway {
    pub fn new(home: &Home, plan: &Plan, level: &str) -> Self {
        Self {
            frame: SiteFrame::from_building(plan),
            floor: home.levels.get(level).map_or(0, |it| it.elevation).into(),
        }
    }

    /// The height up to which `silhouette` hides none of the floor from `eye`, which is measured from that floor. It is
    /// continuous in `eye`, so nothing jumps as the camera turns.
    pub fn get_max_height(&self, silhouette: &Silhouette, eye: DVec3) -> f64 {
        let across = (eye.truncate() - self.frame.center).normalize_or(DVec2::Y).perp();
        let half_width =
            self.frame.half_size.dot(DVec2::new(self.frame.axis.dot(across), self.frame.axis.perp_dot(across)).abs());
        let get_limit = |point: &DVec2| {
            let (outward, to_eye) = (point - self.frame.find_closest_point(*point), eye.truncate() - point);
            let gap = (outward.length() - SAMPLE_SPACING_MM / 2.0).max(0.0);
            let normal = outward.try_normalize().unwrap_or((point - self.frame.center).normalize_or_zero());
            let lateral_gap = (point - self.frame.center).dot(across).abs() - half_width - SAMPLE_SPACING_MM / 2.0;
            eye.z * gap / (gap + to_eye.length()).max(1.0)
                + LATERAL_RECOVERY * lateral_gap.max(0.0)
                + REAR_RECOVERY_MM * (-normal.dot(to_eye.normalize_or_zero())).max(0.0)
        };
        let limit = self.floor + silhouette.points.iter().map(get_limit).fold(f64::MAX, f64::min);
        limit.max(silhouette.base.z + MIN_HEIGHT_MM).min(silhouette.top)
    }
}
