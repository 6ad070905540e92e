//! What a home looks like: meshes for furniture and the building, plan drawings, materials, palettes and a software
//! rasterizer. Meshes are in meters with y up, and drawings are in plan millimeters.
//!
//! ```
//! use alcove_scene::{Item, Kind, Size};
//!
//! let sofa = Item { size: Size::new(2400, 950, 820), ..Item::new(Kind::Sofa, "ground".into()) };
//! let [min, max] = alcove_shapes::furniture::build_mesh(&sofa).compute_bounds();
//! assert!((max.x - min.x - 2.4).abs() < 0.005);
//! ```

pub mod building;
pub mod color;
pub mod furniture;
pub mod materials;
pub mod mesh;
pub mod palette;
pub mod plan;
#[cfg(not(target_arch = "wasm32"))]
pub mod rasterizer;
pub mod site;
pub mod textured;

pub use mesh::{Mesh, Vertex};
pub use palette::{colorways::list_colorways, resolve_colorway};
