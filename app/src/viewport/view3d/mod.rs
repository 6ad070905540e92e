//! The 3D view: its canvas, camera and controls. Pointer input is handled in `gestures`.

mod controls;
#[cfg(target_arch = "wasm32")]
mod event_listeners;
#[cfg(target_arch = "wasm32")]
mod model_loader;
#[cfg(target_arch = "wasm32")]
mod render_loop;

use alcove_protocol::messages::ViewKind;
use alcove_render::{Camera, CameraTarget, Scene, SolarTime};
use alcove_scene::Id;
pub use controls::TimeOfDay;
use glam::{DVec2, DVec3};
use leptos::{html::Canvas, prelude::*};

/// The distance walked for a zoom factor of e.
const WALK_MM_PER_ZOOM_EXPONENT: f64 = 4000.0;

/// The page's handle on the 3D view. Pixels are CSS pixels from the canvas's top left corner.
#[derive(Clone, Copy)]
pub struct View3dState {
    pub camera: RwSignal<Camera>,
    pub time: RwSignal<SolarTime>,
    /// Whether WebGL has drawn a frame and its context is not lost.
    pub is_available: RwSignal<bool>,
    /// Why WebGL could not start.
    pub startup_error: RwSignal<Option<String>>,
    camera_target: RwSignal<Option<CameraTarget>>,
    /// The yaw and the pitch, in radians, that the next frame turns to.
    requested_angles: RwSignal<Option<[Option<f64>; 2]>>,
    /// The walking input: x is rightward, y is forward and z is a right turn.
    walk_input: RwSignal<DVec3>,
    /// The fraction of the width that shows the first of two compared layouts.
    split_fraction: RwSignal<f64>,
}

impl View3dState {
    pub fn new() -> Self {
        Self {
            camera: RwSignal::default(),
            time: RwSignal::default(),
            is_available: RwSignal::new(false),
            startup_error: RwSignal::new(None),
            camera_target: RwSignal::new(Some(CameraTarget::WholeLevel)),
            requested_angles: RwSignal::default(),
            walk_input: RwSignal::default(),
            split_fraction: RwSignal::new(0.5),
        }
    }

    pub fn orbit(&self, pixels: DVec2) {
        self.camera.update(|camera| camera.orbit(pixels));
    }

    pub fn pan(&self, pixels: DVec2) {
        self.camera.update(|camera| camera.pan(pixels));
    }

    /// Zooms in by `factor`. While walking it moves forward instead.
    pub fn zoom(&self, factor: f64, pixel: DVec2) {
        let camera = self.camera.get_untracked();
        if camera.is_walking() {
            self.walk_to(
                camera.target.truncate() + camera.get_plan_forward_vector() * factor.ln() * WALK_MM_PER_ZOOM_EXPONENT,
            );
        } else {
            self.camera.update(|camera| camera.zoom(factor, pixel));
        }
    }

    /// Frames the current level.
    pub fn frame_level(&self) {
        self.camera_target.set(Some(CameraTarget::WholeLevel));
    }

    /// Frames an item, room, opening or wall.
    pub fn focus_record(&self, id: &Id) {
        self.camera_target.set(Some(CameraTarget::Record(id.clone())));
    }

    /// Turns the camera to a yaw and a pitch, in degrees.
    pub fn turn_camera(&self, angles: [Option<f64>; 2]) {
        self.requested_angles.set(Some(angles.map(|angle| angle.map(f64::to_radians))));
    }

    pub fn walk_to(&self, point: DVec2) {
        self.camera_target.set(point.is_finite().then_some(CameraTarget::WalkTo(point)));
    }

    /// The pixels that panels cover at the top, right, bottom and left.
    pub fn set_insets(&self, insets: [f64; 4]) {
        self.camera.update(|camera| camera.insets = insets);
    }

    /// The id of the item at `pixel`, or else of the opening, wall or room.
    pub fn pick_record(&self, pixel: DVec2) -> Option<Id> {
        render_loop::pick_record(&self.camera.get_untracked(), pixel)
    }

    /// Starts loading each stored model when its item first comes into view.
    pub fn start_model_loader(self) {
        #[cfg(target_arch = "wasm32")]
        model_loader::start_model_loader(self);
    }

    /// Makes the renderer draw sites. After a lost context, call it again.
    pub fn enable_site(self) {
        #[cfg(target_arch = "wasm32")]
        render_loop::with_render_loop(|render_loop| {
            render_loop.update_models(|_, renderer| {
                if let Some(Err(cause)) = renderer.map(alcove_render::Renderer::enable_site) {
                    crate::state::use_ui().show_error(format!("The surroundings cannot be drawn: {cause}"));
                }
            })
        });
    }

    /// Tints `quads` of the floor, each with its RGBA color, in place of the previous ones.
    #[cfg(target_arch = "wasm32")]
    pub fn set_floor_map(self, quads: &[([DVec2; 4], [u8; 4])]) {
        render_loop::with_render_loop(|render_loop| {
            render_loop.update_models(|_, renderer| {
                if let Some(Err(cause)) = renderer.map(|renderer| renderer.set_floor_map(quads)) {
                    crate::state::use_ui().show_error(format!("The hours of sun cannot be drawn: {cause}"));
                }
            })
        });
    }

    #[cfg(not(target_arch = "wasm32"))]
    pub fn set_floor_map(self, _: &[([DVec2; 4], [u8; 4])]) {}

    /// Downloads the current view as a large PNG.
    pub fn download_view_image(&self) {
        render_loop::download_view_image();
    }
}

/// The server renders only the canvas element, so these do nothing.
#[cfg(not(target_arch = "wasm32"))]
mod render_loop {
    pub fn pick_record(_: &alcove_render::Camera, _: glam::DVec2) -> Option<alcove_scene::Id> {
        None
    }

    pub fn download_view_image() {}
}

/// Fills its positioned parent. It draws no frames while the plan is shown.
#[component]
pub fn View3d(viewer: View3dState, scene: Signal<Scene>, view: Signal<ViewKind>) -> impl IntoView {
    let canvas = NodeRef::<Canvas>::new();
    #[cfg(target_arch = "wasm32")]
    canvas.on_load(move |canvas| untrack(|| event_listeners::start_render_loop(canvas, viewer, scene, view)));

    let shown = Memo::new(move |_| viewer.is_available.get() && view.get() != ViewKind::Plan);
    let comparing = Memo::new(move |_| shown.get() && scene.read().compare.is_some());
    let walking = Memo::new(move |_| shown.get() && view.get() == ViewKind::Walk);
    view! {
        <canvas class="view3d" class:shown=shown node_ref=canvas role="img" aria-label="The home in 3D"></canvas>
        {move || comparing.get().then(|| controls::comparison_slider(viewer))}
        {move || walking.get().then(|| controls::walk_direction_buttons(viewer))}
    }
}
