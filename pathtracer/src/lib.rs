//! Photographs of a home, by path tracing on the CPU.
//!
//! [`viewpoints`] chooses a camera, [`PhotoScene`] collects the meshes and lights, and [`Renderer`] traces them. Each
//! camera ray samples the sun, one window or lamp, one patch of sunlight and one diffuse bounce, which ends in a cache of
//! multi-bounce light. Pixels near edges take more samples. A wavelet filter then removes the noise from the light, and
//! leaves the textures untouched.
//!
//! ```
//! use alcove_geometry::Plan;
//! use alcove_pathtracer::{Camera, PhotoScene, Projection, RenderSettings, Renderer, SceneSource, viewpoints};
//! use alcove_scene::{Home, Item, Kind};
//!
//! let mut home = Home::new("Showroom");
//! home.add_item(Item::new(Kind::Sofa, "ground".into()));
//! let plan = Plan::from_home(&home);
//! let viewpoint = viewpoints::find_dollhouse_viewpoint(&home, &plan, &"ground".into(), 1.5);
//! let (models, time) = Default::default();
//! let source = SceneSource { home: &home, plan: &plan, models: &models, viewpoint: &viewpoint, time, is_detailed: false };
//! let (camera, is_cancelled) = (Camera::new(&viewpoint, Projection::Perspective), false.into());
//! let renderer = Renderer::new(&PhotoScene::from_source(source), camera, RenderSettings::new([48, 32], 4), &is_cancelled);
//! assert_eq!(renderer.render_picture(None).unwrap().dimensions(), (48, 32));
//! ```

mod adaptive;
mod backdrop;
mod bsdf;
mod bvh;
mod cache;
mod camera;
mod color;
mod daylight;
mod denoise;
mod error;
mod exposure;
mod film;
mod lights;
mod material;
mod pixel;
mod pool;
mod renderer;
mod sample_pattern;
mod sampler;
mod scene;
mod surfaces;
mod transport;
pub mod viewpoints;

pub use camera::{Camera, Projection};
pub use color::{LUMENS_PER_WATT, convert_kelvin_to_rgb};
pub use daylight::{Daylight, SUN_ANGULAR_RADIUS};
pub use error::Cancelled;
pub use exposure::Exposure;
pub use pool::run_at_low_priority;
pub use renderer::{DEFAULT_SAMPLE_COUNT, DRAFT_SAMPLE_COUNT, ProgressListener, RenderSettings, Renderer};
pub use scene::{Bulb, LIT_SHADE_REFLECTANCE, PhotoScene, Portal, SceneObject, SceneRoom, SceneSource};
