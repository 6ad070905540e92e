//! Animates the camera between targets, and moves it in first person.

use std::f64::consts::FRAC_PI_2;

use alcove_scene::Id;
use glam::{DVec2, DVec3};

use crate::{Camera, Scene, lighting::sun::smoothstep, walk};

const TRANSITION_SECONDS: f64 = 0.7;
const WALKING_SPEED_MM_PER_S: f64 = 1700.0;
const TURNING_SPEED_RAD_PER_S: f64 = 1.7;

/// What the camera should frame or move to.
#[derive(Clone, Debug, PartialEq)]
pub enum CameraTarget {
    WholeLevel,
    /// An item, room, opening or wall.
    Record(Id),
    WalkTo(DVec2),
}

#[derive(Clone, Debug, Default)]
pub struct CameraController {
    /// Start camera, end camera and elapsed seconds.
    transition: Option<(Camera, Camera, f64)>,
    destination: Option<DVec2>,
    /// The last framed target. It is reframed on resize until the user moves the camera.
    framed: Option<(CameraTarget, Camera)>,
}

impl CameraController {
    /// Starts a transition to `target`, in first person if `walking`.
    pub fn set_target(&mut self, target: CameraTarget, walking: bool, camera: &Camera, scene: &Scene) {
        self.destination = None;
        let goal = match &target {
            CameraTarget::WalkTo(point) => return self.destination = camera.is_walking().then_some(*point),
            _ if walking => compute_walk_camera(&target, camera, scene),
            _ if self.framed.is_none() => compute_orbit_camera(&target, &choose_initial_camera(camera, scene), scene),
            _ => compute_orbit_camera(&target, camera, scene),
        };
        if let Some(goal) = goal {
            self.transition = Some((*camera, goal, 0.0));
            self.framed = (!walking).then_some((target, goal));
        }
    }

    /// Starts a transition to `yaw` and `pitch`, in radians, or redirects the current one. A framed target stays framed.
    pub fn turn_camera(&mut self, [yaw, pitch]: [Option<f64>; 2], camera: &Camera, scene: &Scene) {
        let mut goal = self.transition.as_ref().map_or(*camera, |(_, goal, _)| *goal);
        goal.set_angles(yaw.unwrap_or(goal.yaw), pitch.unwrap_or(goal.pitch));
        if let Some((target, framed)) = &mut self.framed
            && (goal.target, goal.distance) == (framed.target, framed.distance)
        {
            goal = compute_orbit_camera(target, &goal, scene).unwrap_or(goal);
            *framed = goal;
        }
        self.transition = Some((*camera, goal, 0.0));
    }

    /// Whether the camera is in first person, or in transition to it.
    pub fn is_first_person_target(&self, camera: &Camera) -> bool {
        self.transition.as_ref().map_or(camera, |(_, goal, _)| goal).is_walking()
    }

    /// Makes the next `advance` complete the current transition.
    pub fn finish_transition(&mut self) {
        if let Some((_, _, elapsed)) = &mut self.transition {
            *elapsed = TRANSITION_SECONDS;
        }
    }

    /// Advances by `seconds`. `movement` is the input for strafing right, moving forward and turning right, each from
    /// -1 to 1.
    pub fn advance(&mut self, camera: &mut Camera, scene: &Scene, movement: DVec3, seconds: f64) {
        self.reframe_on_resize(camera, scene);
        if let Some((from, goal, elapsed)) = self.transition.take() {
            let from = Camera { size: camera.size, insets: camera.insets, ..from };
            let elapsed = elapsed + seconds;
            if elapsed < TRANSITION_SECONDS {
                *camera = from.interpolate(goal, smoothstep(0.0, TRANSITION_SECONDS, elapsed));
                self.transition = Some((from, goal, elapsed));
            } else {
                *camera = Camera { size: camera.size, insets: camera.insets, ..goal };
            }
        } else if camera.is_walking() {
            self.advance_walk(camera, scene, movement, seconds);
        }
    }

    /// Whether a transition or a walk to a point is in progress.
    pub fn is_moving(&self) -> bool {
        self.transition.is_some() || self.destination.is_some()
    }

    fn reframe_on_resize(&mut self, camera: &mut Camera, scene: &Scene) {
        let Some((target, framed)) = &mut self.framed else { return };
        let untouched =
            self.transition.is_some() || (camera.target, camera.distance) == (framed.target, framed.distance);
        if untouched && (camera.size, camera.insets) != (framed.size, framed.insets) {
            let side = if self.transition.is_some() {
                Camera { size: camera.size, insets: camera.insets, ..*framed }
            } else {
                *camera
            };
            *framed = compute_orbit_camera(target, &side, scene).unwrap_or(side);
            *self.transition.as_mut().map_or(camera, |(_, goal, _)| goal) = *framed;
        }
    }

    fn advance_walk(&mut self, camera: &mut Camera, scene: &Scene, movement: DVec3, seconds: f64) {
        let (from, max_step) = (camera.target.truncate(), WALKING_SPEED_MM_PER_S * seconds);
        self.destination.take_if(|_| movement != DVec3::ZERO);
        let requested = match self.destination {
            Some(point) => (point - from).clamp_length_max(max_step * 1.6),
            None => {
                (camera.get_plan_right_vector() * movement.x + camera.get_plan_forward_vector() * movement.y)
                    .clamp_length_max(1.0)
                    * max_step
            }
        };
        camera.yaw += movement.z * TURNING_SPEED_RAD_PER_S * seconds;
        let at = if requested == DVec2::ZERO { from } else { walk::move_with_collisions(scene, from, requested) };
        camera.target = at.extend(camera.target.z);
        self.destination.take_if(|point| point.distance(from) - point.distance(at) <= max_step * 0.25);
    }
}

/// Corner view aligned with the building's walls: steeper in a portrait viewport, and rotated 90° if that frames it
/// much closer.
fn choose_initial_camera(camera: &Camera, scene: &Scene) -> Camera {
    let (default_camera, visible_size) = (Camera::default(), camera.crop_to_visible_rect().size);
    let pitch = default_camera.pitch + 0.2 * (1.0 - smoothstep(0.6, 1.15, visible_size.x / visible_size.y));
    let [front, end] = [0.0, FRAC_PI_2].map(|turn| {
        let camera = Camera {
            yaw: default_camera.yaw + scene.compute_wall_rotation() + turn,
            pitch,
            size: camera.size,
            insets: camera.insets,
            ..default_camera
        };
        camera.fit_to_points(&scene.collect_level_points(), 1.0)
    });
    if end.distance < front.distance * 0.8 { end } else { front }
}

fn compute_orbit_camera(target: &CameraTarget, camera: &Camera, scene: &Scene) -> Option<Camera> {
    let mut camera = *camera;
    // A wall-mounted item is visible only from the front.
    if let CameraTarget::Record(id) = target
        && let Some(item) = scene.home.items.get(id)
        && item.kind.is_wall_mounted()
        && camera.get_plan_forward_vector().dot(item.get_front_direction()) > -0.3
    {
        camera.yaw = item.angle.to_radians() + Camera::default().yaw;
    }
    Some(match target {
        CameraTarget::Record(id) => camera
            .fit_to_points(&scene.collect_record_points(id)?, if scene.home.rooms.contains(id) { 0.9 } else { 0.42 }),
        CameraTarget::WholeLevel | CameraTarget::WalkTo(_) => camera.fit_to_points(&scene.collect_level_points(), 0.98),
    })
}

fn compute_walk_camera(target: &CameraTarget, camera: &Camera, scene: &Scene) -> Option<Camera> {
    let (visible_size, subject) = match target {
        CameraTarget::Record(id) if scene.home.rooms.contains(id) => (scene.plan.get_room(id), None),
        CameraTarget::Record(id) => {
            let points = scene.collect_record_points(id)?;
            let center = (points.iter().sum::<DVec3>() / points.len() as f64).truncate();
            let beside = scene
                .plan
                .get_opening(id)
                .map(|opening| &opening.rooms)
                .or(scene.plan.get_wall(id).map(|wall| &wall.rooms));
            let beside = beside.and_then(|rooms| scene.plan.get_room(rooms.iter().flatten().next()?));
            (beside.or(scene.plan.find_room_at(&scene.level, center)), Some(center))
        }
        CameraTarget::WholeLevel | CameraTarget::WalkTo(_) => {
            (scene.plan.find_main_room(&scene.home, &scene.level), None)
        }
    };
    let outside = (subject.unwrap_or_default() + DVec2::new(0.0, 3000.0), DVec2::NEG_Y);
    let (at, facing) = visible_size.map_or(outside, |visible_size| walk::find_viewpoint(scene, visible_size, subject));
    Some(camera.to_first_person(at, facing))
}
