//! The render loop. It draws while anything moves, draws one full-quality frame when nothing does, and then stops.

use std::{cell::RefCell, time::Duration};

use alcove_protocol::messages::ViewKind;
use alcove_render::{
    AdaptiveQuality, Camera, CameraController, CameraTarget, FrameParameters, HighlightKind, RenderModel,
    RenderQuality, Renderer, Scene, SceneChange,
};
use alcove_scene::{Id, to_slug};
use glam::{DVec2, DVec3};
use leptos::prelude::*;
use wasm_bindgen::{JsCast, closure::Closure};
use web_sys::{Blob, HtmlCanvasElement};

use super::View3dState;
use crate::browser::{download_blob, matches_media_query};

/// The time step assumed for the first frame of an animation.
const FIRST_FRAME_SECONDS: f64 = 0.016;
/// Limits the time step after a stall, so that the camera does not jump.
const MAX_FRAME_SECONDS: f64 = 0.4;
/// A time step longer than any animation, which completes them all.
const SKIP_ANIMATION_SECONDS: f64 = 10.0;
/// The idle time before the full-quality frame is drawn.
const IDLE_DELAY: Duration = Duration::from_millis(220);
/// The length of a saved picture's longer side.
const PICTURE_SIZE_PX: f64 = 3000.0;

thread_local! {
    pub static RENDER_LOOP: RefCell<Option<RenderLoop>> = const { RefCell::new(None) };
}

pub struct RenderLoop {
    canvas: HtmlCanvasElement,
    viewer: View3dState,
    scene: Signal<Scene>,
    view: Signal<ViewKind>,
    renderer: Option<Renderer>,
    model: RenderModel,
    camera_controller: CameraController,
    adaptive_quality: AdaptiveQuality,
    /// The frame on the canvas.
    last_frame: Option<FrameParameters>,
    /// The start time in ms of the previous frame, if it was part of an animation.
    last_tick_ms: Option<f64>,
    change: SceneChange,
    frame_requested: bool,
    idle_timer: Option<TimeoutHandle>,
    pub scene_changed: bool,
    /// Whether a pointer is down. At low quality that postpones the slow full-quality frame.
    pub is_pointer_down: bool,
}

pub fn with_render_loop<T>(handler: impl FnOnce(&mut RenderLoop) -> T) -> Option<T> {
    RENDER_LOOP.with(|render_loop| render_loop.try_borrow_mut().ok()?.as_mut().map(handler))
}

pub fn pick_record(camera: &Camera, pixel: DVec2) -> Option<Id> {
    with_render_loop(|render_loop| render_loop.model.pick_record(camera, pixel))?
}

pub fn download_view_image() {
    with_render_loop(RenderLoop::download_view_image);
}

fn get_time_ms() -> f64 {
    window().performance().map_or(0.0, |clock| clock.now())
}

impl RenderLoop {
    pub fn new(canvas: HtmlCanvasElement, viewer: View3dState, scene: Signal<Scene>, view: Signal<ViewKind>) -> Self {
        Self {
            canvas,
            viewer,
            scene,
            view,
            renderer: None,
            model: RenderModel::default(),
            camera_controller: CameraController::default(),
            adaptive_quality: AdaptiveQuality::default(),
            last_frame: None,
            last_tick_ms: None,
            change: SceneChange::None,
            frame_requested: false,
            idle_timer: None,
            scene_changed: true,
            is_pointer_down: false,
        }
    }

    /// Creates or recreates the renderer. If that fails, the page shows the plan.
    pub fn start(&mut self) {
        let renderer = Renderer::new(&self.canvas);
        self.viewer.startup_error.set(renderer.as_ref().err().map(ToString::to_string));
        self.renderer = renderer.ok();
        self.last_frame = None;
        self.request_frame();
    }

    pub fn stop(&mut self) {
        self.renderer = None;
        self.viewer.is_available.set(false);
    }

    pub fn get_scene_signal(&self) -> Signal<Scene> {
        self.scene
    }

    /// Runs `update`, which changes the loaded models or their textures, and redraws.
    pub fn update_models(&mut self, update: impl FnOnce(&mut RenderModel, Option<&mut Renderer>)) {
        update(&mut self.model, self.renderer.as_mut());
        self.change = SceneChange::Shapes;
        self.request_frame();
    }

    /// Requests an animation frame. A hidden tab gets it when it becomes visible.
    pub fn request_frame(&mut self) {
        if self.renderer.is_some() && !std::mem::replace(&mut self.frame_requested, true) {
            request_animation_frame(|| _ = with_render_loop(|render_loop| untrack(|| render_loop.tick())));
        }
    }

    fn tick(&mut self) {
        self.frame_requested = false;
        let (started, last_tick_ms) = (get_time_ms(), self.last_tick_ms.take());
        let size = DVec2::new(self.canvas.client_width().into(), self.canvas.client_height().into());
        if self.view.get() == ViewKind::Plan || size.min_element() < 1.0 {
            return;
        }
        let prefers_reduced_motion = matches_media_query("(prefers-reduced-motion: reduce)");
        let seconds =
            last_tick_ms.map_or(FIRST_FRAME_SECONDS, |last| ((started - last) / 1000.0).min(MAX_FRAME_SECONDS));
        self.sync_scene(!prefers_reduced_motion);
        let camera = self.update_camera(size, seconds, prefers_reduced_motion || self.last_frame.is_none());
        let is_animating = self.model.advance(
            &camera,
            if prefers_reduced_motion || self.last_frame.is_none() { SKIP_ANIMATION_SECONDS } else { seconds },
        );

        let (change, full) = (std::mem::take(&mut self.change), self.build_frame(RenderQuality::Full));
        let same = |last_frame: FrameParameters| {
            FrameParameters { quality: full.quality, scale: full.scale, ..last_frame } == full
        };
        if self.last_frame.is_none() {
            self.draw_frame(full);
            self.viewer.is_available.set(true);
        } else if is_animating || change == SceneChange::Shapes || !self.last_frame.is_some_and(same) {
            if let Some(last) = last_tick_ms {
                self.adaptive_quality.record_frame_time(started - last);
            }
            self.draw_frame(self.build_frame(self.adaptive_quality.quality));
            self.last_tick_ms = Some(started);
            self.request_frame();
        } else if change == SceneChange::Tints && self.adaptive_quality.quality != RenderQuality::Low {
            self.draw_frame(full);
        } else if change == SceneChange::Tints || self.last_frame != Some(full) {
            self.last_frame = self.last_frame.map(|last_frame| FrameParameters { scale: 0.0, ..last_frame });
            self.schedule_full_quality_frame();
        }
        if self.camera_controller.is_moving() || self.viewer.walk_input.get() != DVec3::ZERO {
            self.request_frame();
        }
    }

    fn sync_scene(&mut self, animate: bool) {
        if !std::mem::take(&mut self.scene_changed) {
            return;
        }
        let mut scene = self.scene.get();
        if self.adaptive_quality.quality == RenderQuality::Low {
            scene.highlights.retain(|(_, tint)| *tint != HighlightKind::Hover);
        }
        self.change = self.change.max(self.model.set_scene(scene, animate));
    }

    fn update_camera(&mut self, size: DVec2, seconds: f64, skip_animation: bool) -> Camera {
        let (viewer, walking) = (self.viewer, self.view.get() == ViewKind::Walk);
        let mut camera = Camera { size, ..viewer.camera.get() };
        if let Some(scene) = self.model.scene() {
            let switched = walking != self.camera_controller.is_first_person_target(&camera);
            if let Some(camera_target) =
                viewer.camera_target.write_untracked().take().or(switched.then_some(CameraTarget::WholeLevel))
            {
                self.camera_controller.set_target(camera_target, walking, &camera, scene);
            }
            if let Some(angles) = viewer.requested_angles.write_untracked().take() {
                self.camera_controller.turn_camera(angles, &camera, scene);
            }
            if skip_animation {
                self.camera_controller.finish_transition();
            }
            self.camera_controller.advance(&mut camera, scene, viewer.walk_input.get(), seconds);
        }
        if camera != viewer.camera.get() {
            viewer.camera.set(camera);
        }
        camera
    }

    fn build_frame(&self, quality: RenderQuality) -> FrameParameters {
        let View3dState { camera, time, split_fraction: split, .. } = self.viewer;
        let scale = quality.compute_pixel_scale(camera.get_untracked().size, window().device_pixel_ratio());
        FrameParameters {
            camera: camera.get_untracked(),
            time: time.get_untracked(),
            split: split.get_untracked(),
            quality,
            scale,
        }
    }

    fn draw_frame(&mut self, frame: FrameParameters) {
        let Some(renderer) = &mut self.renderer else { return };
        renderer.draw(&self.model, &frame);
        self.last_frame = Some(frame);
        self.set_idle_state(frame.quality == RenderQuality::Full);
    }

    /// Cancels the idle timer, and sets `data-settled` to whether the canvas holds a full-quality frame.
    fn set_idle_state(&mut self, settled: bool) {
        if let Some(timer) = self.idle_timer.take() {
            timer.clear();
        }
        _ = self.canvas.toggle_attribute_with_force("data-settled", settled);
    }

    fn schedule_full_quality_frame(&mut self) {
        self.set_idle_state(false);
        let settle = |render_loop: &mut Self| {
            let free = !render_loop.is_pointer_down || render_loop.adaptive_quality.quality != RenderQuality::Low;
            if free && !render_loop.frame_requested && render_loop.view.get_untracked() != ViewKind::Plan {
                render_loop.draw_frame(render_loop.build_frame(RenderQuality::Full));
            }
        };
        self.idle_timer = set_timeout_with_handle(move || _ = with_render_loop(settle), IDLE_DELAY).ok();
    }

    /// Draws `scene` at full quality at once. It stays on the canvas until the next frame.
    fn draw_still_frame(&mut self, scene: Scene, camera: Camera, scale: f64) {
        self.model.set_scene(scene, false);
        self.model.advance(&camera, SKIP_ANIMATION_SECONDS);
        self.draw_frame(FrameParameters { camera, scale, ..self.build_frame(RenderQuality::Full) });
        self.scene_changed = true;
        self.request_frame();
    }

    fn download_view_image(&mut self) {
        let Some(scene) = self.model.scene().cloned() else { return };
        let (name, camera) =
            (to_slug(&scene.home.settings.name, "home"), self.viewer.camera.get_untracked().crop_to_visible_rect());
        self.draw_still_frame(
            Scene { highlights: Vec::new(), ..scene },
            camera,
            PICTURE_SIZE_PX / camera.size.max_element(),
        );
        let save =
            move |picture: Option<Blob>| _ = picture.map(|picture| download_blob(&picture, &format!("{name}.png")));
        _ = self.canvas.to_blob(Closure::once_into_js(save).unchecked_ref());
    }
}
