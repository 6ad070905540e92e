//! Animates the lowering of walls that occlude rooms.

use std::collections::BTreeMap;

use alcove_scene::{Id, WallKind};
use alcove_shapes::building::cutaway::{CUT_HEIGHT_MM, CutawayView, is_wall_occluding};

use crate::{Camera, Scene};

const SPEED_MM_PER_S: f64 = 8000.0;
/// Below this camera distance the view shows one room, and walls beyond the target are not lowered.
const CLOSE_UP_DISTANCE_MM: f64 = 17_000.0;
/// During the transition to first person, walls must reach full height before the camera arrives.
const MIN_CAMERA_DISTANCE_MM: f64 = 1500.0;

#[derive(Debug, Default)]
pub struct WallCutawayState {
    /// Current height of each solid wall, and whether that is its full height.
    heights: BTreeMap<Id, (f64, bool)>,
    is_camera_indoors: bool,
}

impl WallCutawayState {
    /// `None` if `wall` is at full height.
    pub fn get_cut_height(&self, wall: &str) -> Option<f64> {
        self.heights.get(wall).filter(|(_, is_full_height)| !is_full_height).map(|(height, _)| *height)
    }

    pub fn is_camera_indoors(&self) -> bool {
        self.is_camera_indoors
    }

    /// Moves each wall toward its target height for `camera`. Returns whether any wall moved.
    pub fn advance(&mut self, scene: &Scene, camera: &Camera, seconds: f64) -> bool {
        let (before, mut moved) = (std::mem::take(&mut self.heights), false);
        self.is_camera_indoors = camera.distance < MIN_CAMERA_DISTANCE_MM;
        let close_up_target = (camera.distance < CLOSE_UP_DISTANCE_MM).then(|| camera.target.truncate());
        let view = CutawayView { forward: camera.get_plan_forward_vector(), pitch: camera.pitch, close_up_target };
        for wall in scene.plan.walls.iter().filter(|wall| wall.level == scene.level && wall.kind == WallKind::Solid) {
            let full = f64::from(wall.height);
            let is_lowered = !self.is_camera_indoors && is_wall_occluding(&scene.home, &scene.plan, wall, view);
            let goal = if is_lowered { CUT_HEIGHT_MM.min(full) } else { full };
            let previous = before.get(&wall.id).map_or(goal, |(height, _)| *height);
            let height = goal.clamp(previous - SPEED_MM_PER_S * seconds, previous + SPEED_MM_PER_S * seconds);
            moved |= previous != goal;
            self.heights.insert(wall.id.clone(), (height, height >= full));
        }
        moved
    }
}
