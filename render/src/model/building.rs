//! Drawable building: the current level and the levels below it.

use alcove_scene::{Id, Item, Kind};
use alcove_shapes::{
    building::{
        self, PartRole,
        cutaway::{CutawayVisibility, get_part_visibility},
    },
    furniture,
};
use glam::{Affine3A, Vec3};

use super::batch::{CUT_ALL, SlotPose, to_cut_height};
use crate::{DrawGroup, MeshBatch, Scene, WallCutawayState};

#[derive(Debug)]
struct BuildingInstance {
    /// `None` below the current level.
    owner: Option<Id>,
    role: PartRole,
    base: f64,
    y_offset: f32,
    batch: MeshBatch,
}

#[derive(Debug, Default)]
pub struct BuildingModel {
    pub group: DrawGroup,
    /// The height of the ground, in metres.
    pub ground: f32,
    /// Minimum and maximum corners of the bounding box.
    pub bounds: [Vec3; 2],
    parts: Vec<BuildingInstance>,
}

impl BuildingModel {
    /// Whether two scenes have the same building.
    pub fn has_same_building(a: &Scene, b: &Scene) -> bool {
        fn list_stairs(scene: &Scene) -> impl Iterator<Item = &Item> {
            scene.home.items.values().filter(|item| item.kind == Kind::Stairs)
        }
        let same_plan = std::sync::Arc::ptr_eq(&a.plan, &b.plan) || a.plan == b.plan;
        same_plan
            && (&a.level, &a.home.rooms, &a.home.levels) == (&b.level, &b.home.rooms, &b.home.levels)
            && a.home.walls.values().zip(b.home.walls.values()).all(|(a, b)| a.finishes == b.finishes)
            && list_stairs(a).eq(list_stairs(b))
    }

    pub fn rebuild(&mut self, scene: &Scene) {
        self.parts.clear();
        self.bounds = [Vec3::INFINITY, Vec3::NEG_INFINITY];
        let (mut level, mut y_offset) = (Some(&scene.level), 0.0);
        while let Some(id) = level {
            let shown = *id == scene.level;
            let mut parts = building::build_parts(&scene.home, &scene.plan, id);
            if !shown {
                parts.retain(|part| !matches!(part.role, PartRole::End { .. }));
                parts
                    .iter_mut()
                    .filter(|part| part.role != PartRole::Ceiling)
                    .for_each(|part| part.role = PartRole::Always);
                parts.extend(build_lower_stairs(scene, id));
            }
            for part in parts {
                let [low, high] = part.mesh.compute_bounds().map(|corner| corner + Vec3::Y * y_offset);
                self.bounds = [self.bounds[0].min(low), self.bounds[1].max(high)];
                let (owner, batch) = (shown.then_some(part.owner), MeshBatch::from_mesh(&part.mesh));
                self.parts.push(BuildingInstance { owner, role: part.role, base: part.base, y_offset, batch });
            }
            self.ground = y_offset - building::compute_slab_thickness(&scene.home, id) as f32 / 1000.0;
            level = scene.home.find_level_below(id);
            y_offset = self.ground
                - level.and_then(|id| scene.home.levels.get(id)).map_or(0, |level| level.height) as f32 / 1000.0;
        }
        if !self.bounds[0].is_finite() {
            self.bounds = [Vec3::ZERO, Vec3::new(8.0, 2.5, 6.0)];
        }
        self.group.batch = MeshBatch::from_batches(self.parts.iter().map(|part| &part.batch));
        self.group.revision += 1;
    }

    pub fn update_poses(&mut self, scene: &Scene, cutaway: &WallCutawayState, indoors: bool) {
        let pose = |part: &BuildingInstance| {
            let visibility = match part.role {
                PartRole::Ceiling if indoors && part.owner.is_some() => CutawayVisibility::Full,
                _ => get_part_visibility(&part.role, part.base, &|wall| cutaway.get_cut_height(wall)),
            };
            let cut = to_cut_height(visibility, 0.0);
            let tint = part.owner.as_ref().and_then(|owner| scene.get_tint(owner));
            let blocks = matches!(part.role, PartRole::Masonry(_)) && part.base == 0.0;
            SlotPose {
                position: Vec3::Y * part.y_offset,
                cut_height: cut,
                blocks_light: blocks,
                tint: tint.map(|tint| (tint, tint.get_blend_factor() * 0.6)),
                ..SlotPose::IDENTITY
            }
        };
        self.group.poses = self.parts.iter().map(pose).collect();
    }

    /// Distance to the nearest room, wall or opening along the ray, and its id.
    pub fn intersect_ray(&self, origin: Vec3, direction: Vec3) -> Option<(f32, &Id)> {
        let visible = self.parts.iter().zip(&self.group.poses).filter(|(_, pose)| pose.cut_height != CUT_ALL);
        let hits = visible.filter_map(|(part, pose)| {
            Some((part.batch.intersect_ray(origin, direction, pose.cut_height)?, part.owner.as_ref()?))
        });
        hits.min_by(|a, b| a.0.total_cmp(&b.0))
    }
}

/// The stairs of a lower level, which show through the floor above.
fn build_lower_stairs(scene: &Scene, level: &Id) -> Vec<building::BuildingPart> {
    let stairs = scene.home.items.iter().filter(|(_, item)| item.kind == Kind::Stairs && item.level == *level);
    let part = |(id, item): (&Id, &Item)| {
        let mut mesh = alcove_shapes::Mesh::default();
        mesh.append(
            &furniture::build_mesh(item),
            Affine3A::from_translation(Vec3::Y * -0.002) * furniture::compute_transform(item),
        );
        building::BuildingPart { owner: id.clone(), role: PartRole::Always, base: 0.0, mesh }
    };
    stairs.map(part).collect()
}
