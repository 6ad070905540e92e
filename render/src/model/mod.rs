//! Drawable state, updated incrementally from each new `Scene`.

pub(crate) mod batch;
pub(crate) mod building;
pub(crate) mod cutaway;
pub(crate) mod items;
pub(crate) mod site;
pub(crate) mod textured;

use alcove_scene::Id;
use alcove_shapes::mesh::plan_to_mesh_position;
use building::BuildingModel;
use glam::{DVec2, Vec3};
use items::{ItemInstances, MeshCache, ModelBatchBuilder};

use crate::{Camera, Daylight, DrawGroup, LightZones, Scene, WallCutawayState};

/// Difference between consecutive scenes, in increasing order of redraw cost.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum SceneChange {
    #[default]
    None,
    Tints,
    Shapes,
}

/// What one side of the slider shows.
#[derive(Default)]
struct SideModel {
    scene: Option<Scene>,
    building: BuildingModel,
    cutaway: WallCutawayState,
    items: ItemInstances,
}

#[derive(Default)]
pub struct RenderModel {
    scene: Option<Scene>,
    /// The home and an empty side, or the two homes being compared.
    sides: [SideModel; 2],
    ghosts: ItemInstances,
    mesh_cache: MeshCache,
    /// Incremented whenever a shadow caster changes.
    shadow_revision: u64,
}

impl RenderModel {
    /// Replaces the scene. With `animate`, moved items animate to their new poses.
    pub fn set_scene(&mut self, scene: Scene, animate: bool) -> SceneChange {
        let before = self.scene.take();
        let animate = animate
            && before.as_ref().is_some_and(|before| before.level == scene.level && before.compare == scene.compare);
        let mut moved = before.as_ref().is_some_and(|before| !before.home.has_same_site(&scene.home));
        for (index, side) in self.sides.iter_mut().enumerate() {
            let shown = scene.to_side(index);
            if let Some(shown) = &shown
                && !side.scene.as_ref().is_some_and(|before| BuildingModel::has_same_building(before, shown))
            {
                side.building.rebuild(shown);
                moved = true;
            }
            let items = shown
                .iter()
                .flat_map(|it| it.iter_visible_items().map(|(id, item)| (id.clone(), item, it.get_tint(id))));
            moved |=
                side.items.set_items(shown.as_ref().unwrap_or(&scene), items.collect(), animate, &mut self.mesh_cache);
            side.scene = shown;
        }
        self.shadow_revision += u64::from(moved);
        let ghosts = scene.ghosts.iter().filter(|ghost| ghost.item.level == scene.level).enumerate();
        let ghosts = ghosts.map(|(index, ghost)| (index.to_string().into(), &ghost.item, Some(ghost.tint))).collect();
        moved |= self.ghosts.set_items(&scene, ghosts, false, &mut self.mesh_cache);
        self.mesh_cache.evict_unused();

        let change = match before {
            Some(before)
                if !moved && before.dark == scene.dark && before.compare.is_some() == scene.compare.is_some() =>
            {
                if (&before.highlights, &before.ghosts) == (&scene.highlights, &scene.ghosts) {
                    SceneChange::None
                } else {
                    SceneChange::Tints
                }
            }
            _ => SceneChange::Shapes,
        };
        self.scene = Some(scene);
        change
    }

    /// Advances animations by `seconds`. Returns whether any was running.
    pub fn advance(&mut self, camera: &Camera, seconds: f64) -> bool {
        let mut is_animating = false;
        for SideModel { scene, building, cutaway, items } in &mut self.sides {
            let Some(scene) = scene else { continue };
            is_animating |= cutaway.advance(scene, camera, seconds);
            building.update_poses(scene, cutaway, camera.distance < 600.0);
            let is_moving = items.advance(cutaway, seconds);
            self.shadow_revision += u64::from(is_moving);
            is_animating |= is_moving;
        }
        self.ghosts.advance(&self.sides[0].cutaway, seconds);
        is_animating
    }

    /// The nearest item, opening, wall or room under `pixel`.
    pub fn pick_record(&self, camera: &Camera, pixel: DVec2) -> Option<Id> {
        let (eye, ray) = (camera.compute_eye_position(), camera.cast_ray(pixel));
        let (origin, direction) =
            (plan_to_mesh_position(eye.truncate(), eye.z), plan_to_mesh_position(ray.truncate(), ray.z) * 1000.0);
        let SideModel { items, building, .. } = &self.sides[0];
        let hits = [items.intersect_ray(origin, direction), building.intersect_ray(origin, direction)];
        hits.into_iter()
            .flatten()
            .min_by(|a, b| a.0.total_cmp(&b.0))
            .map(|(_, id)| alcove_geometry::layout::kitchen_run::get_run_id(id).into())
    }

    /// Registers a loaded product model, which replaces the parametric placeholder.
    pub fn add_model(&mut self, file: String, build_batch: ModelBatchBuilder) {
        self.mesh_cache.models.insert(file, build_batch);
        if let Some(scene) = self.scene.clone() {
            self.set_scene(scene, true);
        }
    }

    pub fn scene(&self) -> Option<&Scene> {
        self.scene.as_ref()
    }

    pub fn get_side_scene(&self, side: usize) -> Option<&Scene> {
        self.sides[side].scene.as_ref()
    }

    pub fn get_building_group(&self, side: usize) -> &DrawGroup {
        &self.sides[side].building.group
    }

    /// The furniture on the left (0) or the right (1) of the slider. Without a slider it is all on the left.
    pub fn get_furniture_group(&self, side: usize) -> &DrawGroup {
        &self.sides[side].items.group
    }

    pub fn ghosts(&self) -> &DrawGroup {
        &self.ghosts.group
    }

    pub fn compute_lights(&self, side: usize, daylight: &Daylight) -> Option<LightZones> {
        Some(LightZones::from_scene(self.get_side_scene(side)?, &mut self.sides[side].items.iter_items(), daylight))
    }

    /// Bounding box of the building and the ground height, in meters.
    pub fn get_bounds_and_ground(&self, side: usize) -> ([Vec3; 2], f32) {
        (self.sides[side].building.bounds, self.sides[side].building.ground)
    }

    pub fn shadow_revision(&self) -> u64 {
        self.shadow_revision
    }

    /// Number of furniture meshes built so far.
    pub fn get_built_mesh_count(&self) -> usize {
        self.mesh_cache.built_count
    }
}
