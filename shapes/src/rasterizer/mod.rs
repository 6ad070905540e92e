//! Software rasterizer for catalog thumbnails and the design board.

mod band;
mod camera;
mod ground;
mod light;
mod raster;
mod surface;

use alcove_geometry::primitives::footprint::get_l_shape;
use alcove_scene::{Item, Kind};
use band::RasterScene;
use glam::{Vec3, vec3};
use rayon::prelude::*;

use crate::{Mesh, furniture};

const SAMPLES_PER_AXIS: usize = 2;

/// sRGB pixels with straight alpha, in row-major order. The background is transparent except for the shadow.
#[derive(Clone, Debug, PartialEq)]
pub struct RasterImage {
    pub width: u32,
    pub height: u32,
    pub rgba: Vec<u8>,
}

/// Camera direction. The camera always frames the whole mesh.
#[derive(Clone, Copy, Debug)]
pub struct ViewAngle {
    /// From the front (+z) toward the right (+x).
    pub yaw_degrees: f32,
    /// Above the horizon.
    pub pitch_degrees: f32,
    pub has_ground_shadow: bool,
}

impl ViewAngle {
    /// Unit vector from the mesh to the eye.
    pub fn compute_direction_to_eye(self) -> Vec3 {
        let (yaw_degrees, pitch_degrees) = (self.yaw_degrees.to_radians(), self.pitch_degrees.to_radians());
        vec3(yaw_degrees.sin() * pitch_degrees.cos(), pitch_degrees.sin(), yaw_degrees.cos() * pitch_degrees.cos())
    }
}

/// Renders a square thumbnail of `item`, `pixels` wide.
pub fn render_item(item: &Item, pixels: u32) -> RasterImage {
    render_mesh(&furniture::build_mesh(item), choose_item_view(item), pixels, pixels)
}

/// The angle that shows `item` best.
pub fn choose_item_view(item: &Item) -> ViewAngle {
    let hung = item.kind.is_wall_mounted() || item.kind.is_ceiling_mounted();
    let (yaw_degrees, pitch_degrees) = match item.kind {
        Kind::Rug => (20.0, 50.0),
        Kind::CeilingLight => (18.0, -14.0),
        _ if hung => (18.0, 6.0),
        Kind::Bed | Kind::Bathtub | Kind::Sink | Kind::Kitchen => (32.0, 27.0),
        _ if get_l_shape(item).is_some_and(|limbs| limbs.side > 0.0) => (-28.0, 24.0),
        _ if get_l_shape(item).is_some() => (28.0, 24.0),
        _ => (30.0, 18.0),
    };
    ViewAngle { yaw_degrees, pitch_degrees, has_ground_shadow: !hung }
}

pub fn render_mesh(mesh: &Mesh, view: ViewAngle, width: u32, height: u32) -> RasterImage {
    let (columns, rows) = (width as usize, height as usize);
    if mesh.indices.is_empty() {
        return RasterImage { width, height, rgba: vec![0; columns * rows * 4] };
    }
    let scene = RasterScene::new(mesh, view, columns, rows);
    let bands: Vec<_> = (0..scene.band_count()).into_par_iter().map(|band| scene.render_band(band)).collect();
    RasterImage { width, height, rgba: bands.concat() }
}
