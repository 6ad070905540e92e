//! The 3D view: camera, light and materials.
//!
//! A [`RenderModel`] turns a [`Scene`] into draw batches, and needs no browser. Only `Renderer` uses WebGL.
//!
//! ```
//! use glam::DVec2;
//!
//! let camera = alcove_render::Camera::default();
//! let point = DVec2::new(1200.0, 800.0);
//! let pixel = camera.to_screen(point, 0.0).unwrap();
//! assert!(camera.to_plan(pixel, 0.0).unwrap().distance(point) < 0.01);
//! ```

mod adaptive_quality;
mod camera;
mod camera_controller;
#[cfg(target_arch = "wasm32")]
mod gl;
mod lighting;
pub mod materials;
mod model;
mod scene;
pub mod walk;

pub use adaptive_quality::{AdaptiveQuality, RenderQuality};
pub use camera::Camera;
pub use camera_controller::{CameraController, CameraTarget};
#[cfg(target_arch = "wasm32")]
pub use gl::{FrameParameters, MAX_MODEL_TEXTURES, MODEL_TEXTURE_SIZE_PX, Renderer};
pub use lighting::{
    LightZones,
    sun::{Daylight, SolarTime},
};
pub use model::{
    RenderModel, SceneChange,
    batch::{DrawGroup, MeshBatch},
    cutaway::WallCutawayState,
    items::ModelBatchBuilder,
    site::SiteModel,
    textured::create_model_builder,
};
pub use scene::{HighlightKind, PreviewItem, Scene};
