//! Drawable furniture instances. Meshes are cached per design, and pose changes are animated.

use std::{
    collections::{BTreeMap, HashMap},
    f32::consts::{PI, TAU},
    rc::Rc,
};

use alcove_geometry::{
    layout::kitchen_run::{fit_runs, get_run_id},
    primitives::sorting::CompactSort,
};
use alcove_scene::{Colorway, Id, Item, ItemShape, Kind, Size};
use alcove_shapes::{
    building::cutaway::{CutawayVisibility, find_host_wall, get_item_visibility},
    furniture,
    mesh::plan_to_mesh_position,
};
use glam::{Affine3A, Vec3};

use super::batch::{CUT_ALL, NO_CUT, SlotPose, to_cut_height};
use crate::{DrawGroup, HighlightKind, MeshBatch, Scene, WallCutawayState, lighting::sun::smoothstep};

const MOVE_ANIMATION_SECONDS: f64 = 0.45;
const PULSE_SECONDS: f64 = 1.2;
/// A new item animates down from this height.
const DROP_HEIGHT_M: f32 = 0.35;

/// Builds a loaded model's batch at a size. It is a closure so that the code for models stays out of the first load.
pub type ModelBatchBuilder = Box<dyn Fn(Size) -> MeshBatch>;

/// Built mesh batches and loaded product models.
#[derive(Default)]
pub struct MeshCache {
    batches: HashMap<(Kind, Size, ItemShape, Colorway, bool), Rc<MeshBatch>>,
    pub models: BTreeMap<String, ModelBatchBuilder>,
    /// Total number of meshes built, evicted ones included.
    pub built_count: usize,
}

impl MeshCache {
    /// An item that `is_unoccupied` hosts no other item, and gets ornaments such as books.
    fn get_or_build_batch(&mut self, item: &Item, is_unoccupied: bool) -> Rc<MeshBatch> {
        let mut shape = item.shape.clone();
        shape.model.take_if(|hash| !self.models.contains_key(hash));
        let model = shape.model.as_ref().and_then(|hash| self.models.get(hash));
        let build = || {
            self.built_count += 1;
            if let Some(build_batch) = model {
                return Rc::new(build_batch(item.size));
            }
            let mut mesh = furniture::build_mesh(item);
            if is_unoccupied {
                mesh.append(&furniture::build_ornaments(item), Affine3A::IDENTITY);
            }
            Rc::new(MeshBatch::from_mesh(&mesh))
        };
        self.batches
            .entry((item.kind, item.size, shape, item.colorway.clone(), is_unoccupied))
            .or_insert_with(build)
            .clone()
    }

    /// Evicts unreferenced batches once there are over 100. Fewer are kept for undo and level changes.
    pub fn evict_unused(&mut self) {
        if self.batches.values().filter(|batch| Rc::strong_count(batch) == 1).count() > 100 {
            self.batches.retain(|_, batch| Rc::strong_count(batch) > 1);
        }
    }
}

fn to_meters(size: Size) -> Vec3 {
    Vec3::new(size.width as f32, size.height as f32, size.depth as f32) / 1000.0
}

struct ItemInstance {
    id: Id,
    item: Item,
    batch: Rc<MeshBatch>,
    /// The wall whose cutaway also hides this item.
    wall: Option<Id>,
    from: (Vec3, f32),
    /// Seconds since the animation left `from`.
    move_elapsed: f64,
    tint: Option<HighlightKind>,
    /// Seconds since `tint` last changed.
    tint_elapsed: f64,
}

impl ItemInstance {
    fn interpolate_pose(&self) -> (Vec3, f32) {
        let (at, angle) = get_item_pose(&self.item);
        let remaining = 1.0 - smoothstep(0.0, MOVE_ANIMATION_SECONDS, self.move_elapsed) as f32;
        (at.lerp(self.from.0, remaining), angle + ((self.from.1 - angle + PI).rem_euclid(TAU) - PI) * remaining)
    }
}

fn get_item_pose(item: &Item) -> (Vec3, f32) {
    (plan_to_mesh_position(item.at.to_vec2(), item.bottom.into()), item.angle.to_radians() as f32)
}

/// One layout of furniture, or the ghosts.
#[derive(Default)]
pub struct ItemInstances {
    pub group: DrawGroup,
    instances: Vec<ItemInstance>,
}

impl ItemInstances {
    /// Replaces the instances with `list`. Returns whether any item was added, removed, moved or reshaped.
    pub fn set_items(
        &mut self,
        scene: &Scene,
        list: Vec<(Id, &Item, Option<HighlightKind>)>,
        animate: bool,
        mesh_cache: &mut MeshCache,
    ) -> bool {
        let runs = fit_runs(&Vec::from_iter(list.iter().map(|(id, item, _)| (id, *item))), &scene.plan);
        let find_tint = |id: &Id| list.iter().find(|(other, ..)| *other == get_run_id(id)).and_then(|(.., tint)| *tint);
        let others = list.iter().filter(|(_, item, _)| item.shape.kitchen.is_none()).cloned();
        let mut list: Vec<_> = others.chain(runs.iter().map(|(id, run)| (id.clone(), run, find_tint(id)))).collect();
        list.sort_compact_by(|a, b| a.0.cmp(&b.0));
        let before = std::mem::take(&mut self.instances);
        let host_ids: Vec<_> =
            list.iter().filter(|(_, item, _)| item.bottom > 0).filter_map(|(_, item, _)| item.host.as_ref()).collect();
        let mut moved = false;
        for (id, item, tint) in list {
            let previous = before.binary_search_by(|instance| instance.id.cmp(&id)).ok().map(|index| &before[index]);
            let (at, angle) = get_item_pose(item);
            let (from, move_elapsed) = match previous {
                _ if !animate || scene.is_moved(&get_run_id(&id).into()) => ((at, angle), MOVE_ANIMATION_SECONDS),
                Some(previous) if get_item_pose(&previous.item) == (at, angle) => {
                    (previous.from, previous.move_elapsed)
                }
                Some(previous) => (previous.interpolate_pose(), 0.0),
                None => ((at + Vec3::Y * DROP_HEIGHT_M, angle), 0.0),
            };
            moved |= previous.is_none_or(|previous| get_item_pose(&previous.item) != (at, angle));
            let tint_elapsed = previous
                .filter(|previous| previous.tint == tint)
                .map_or(if animate { 0.0 } else { PULSE_SECONDS }, |previous| previous.tint_elapsed);
            let (batch, wall) = (
                mesh_cache.get_or_build_batch(item, !host_ids.contains(&&id)),
                find_host_wall(&scene.home, &scene.plan, item).cloned(),
            );
            self.instances.push(ItemInstance {
                id,
                item: item.clone(),
                batch,
                wall,
                from,
                move_elapsed,
                tint,
                tint_elapsed,
            });
        }
        let same = before.len() == self.instances.len()
            && before.iter().zip(&self.instances).all(|(previous, now)| Rc::ptr_eq(&previous.batch, &now.batch));
        if !same {
            self.group.batch = MeshBatch::from_batches(self.instances.iter().map(|instance| &*instance.batch));
            self.group.revision += 1;
        }
        moved || !same
    }

    /// Advances animations by `seconds`. Returns whether any was running.
    pub fn advance(&mut self, cutaway: &WallCutawayState, seconds: f64) -> bool {
        let mut is_animating = false;
        self.group.poses.clear();
        for instance in &mut self.instances {
            let pulsing = instance.tint == Some(HighlightKind::Pulse) && instance.tint_elapsed < PULSE_SECONDS;
            is_animating |= pulsing || instance.move_elapsed < MOVE_ANIMATION_SECONDS;
            instance.move_elapsed += seconds;
            instance.tint_elapsed += seconds;
            let pulse_phase = if pulsing { (instance.tint_elapsed / PULSE_SECONDS).min(1.0) as f32 * PI } else { 0.0 };
            let cut = instance.wall.as_ref().and_then(|wall| cutaway.get_cut_height(wall));
            let ((at, angle), kind) = (instance.interpolate_pose(), instance.item.kind);
            self.group.poses.push(SlotPose {
                position: at,
                angle,
                cut_height: match get_item_visibility(&instance.item, cut) {
                    // A selected, dragged or proposed item stays visible.
                    CutawayVisibility::Hidden if instance.tint.is_some() && instance.item.shape.kitchen.is_none() => {
                        NO_CUT
                    }
                    visibility => to_cut_height(visibility, at.y),
                },
                blocks_light: !(kind.is_lamp() || kind.is_wall_mounted() || matches!(kind, Kind::Rug | Kind::Shower)),
                tint: instance.tint.map(|tint| (tint, tint.get_blend_factor() * (1.0 + pulse_phase.sin() * 1.5))),
            });
        }
        is_animating
    }

    pub fn iter_items(&self) -> impl Iterator<Item = &Item> {
        self.instances.iter().map(|instance| &instance.item)
    }

    /// Distance to the nearest item along the ray, and its id.
    pub fn intersect_ray(&self, origin: Vec3, direction: Vec3) -> Option<(f32, &Id)> {
        let visible = self.instances.iter().zip(&self.group.poses).filter(|(_, pose)| pose.cut_height != CUT_ALL);
        let hits = visible.filter_map(|(instance, pose)| {
            let (origin, direction) = pose.to_local_ray(origin, direction);
            let mut half = to_meters(instance.item.size) / 2.0;
            // The tall cabinets of a kitchen run are above its height, which is the worktop's.
            let fitting = instance.item.shape.kitchen.as_ref().and_then(|run| run.fitting.as_ref());
            half.y = fitting.map_or(half.y, |fitting| fitting.cabinet_top as f32 / 2000.0);
            let [a, b] = [-half, half].map(|corner| (corner + Vec3::Y * half.y - origin) / direction);
            let (enters, leaves) = (a.min(b).max_element(), a.max(b).min_element());
            if enters > leaves || leaves < 0.0 {
                return None;
            }
            // Thin geometry is hard to click, so a miss inside the bounding box counts as a hit at the box's far side.
            let slender =
                instance.item.kind.is_lamp() || instance.item.kind.is_seat() || instance.item.kind == Kind::Plant;
            let distance =
                instance.batch.intersect_ray(origin, direction, pose.cut_height).or(slender.then_some(leaves - 0.03))?;
            Some((distance, &instance.id))
        });
        hits.min_by(|a, b| a.0.total_cmp(&b.0))
    }
}
