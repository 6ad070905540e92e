//! Builds the model that shows a user's own picture in a frame, on a rug or on a wall.

use alcove_scene::{Item, Kind, Material, SurfaceFinish};
use alcove_shapes::{
    Mesh, Vertex,
    textured::{TexturedMaterial, TexturedMesh, TexturedPart},
};
use glam::{Vec2, Vec3};
use image::{RgbaImage, imageops};

use super::photo::{compute_mean_color, decode_image, encode_texture, flatten_on_white, shrink_to_fit};
use crate::error::{ErrorCause, ShopError};

const TEXTURE_SIZE_PX: u32 = 2048;
const FRAME_WIDTH_M: f32 = 0.02;
/// A thinner picture is printed on the wall, and has no frame.
const MIN_FRAME_DEPTH_M: f32 = 0.008;
/// How far forward in its frame the picture lies, as a fraction of the depth.
const PICTURE_DEPTH_FRACTION: f32 = 0.6;

/// A decoded picture, upright and opaque.
pub struct OwnPicture(RgbaImage);

impl OwnPicture {
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, ShopError> {
        let image = decode_image(bytes).filter(|image| image.width() > 0 && image.height() > 0).ok_or_else(|| {
            let detail =
                "`file` is not a GLB model or a picture that Alcove can read, or is damaged or over 40 megapixels.";
            ShopError::from_invalid_input(detail, "Use a GLB, PNG, JPEG or WebP.").with_cause(ErrorCause::DamagedFile)
        })?;
        Ok(Self(flatten_on_white(&shrink_to_fit(&image.into_rgba8(), TEXTURE_SIZE_PX))))
    }

    /// Width divided by height.
    pub fn get_aspect_ratio(&self) -> f32 {
        self.0.width() as f32 / self.0.height() as f32
    }

    /// The model of `item` with the picture cropped to fill it. `outline` is a rug's footprint in its local frame, in meters.
    pub fn build_model(&self, item: &Item, outline: &[Vec2]) -> TexturedMesh {
        let size = Vec3::new(item.size.width as f32, item.size.height as f32, item.size.depth as f32) / 1000.0;
        if item.kind == Kind::Rug {
            self.build_rug(size, outline)
        } else {
            self.build_frame(size, item.colorway.accent)
        }
    }

    /// A part with no triangles yet, whose texture is the middle of `image` at `aspect_ratio`, and its vertices' finish.
    fn create_part(image: &RgbaImage, aspect_ratio: f32, roughness: f32) -> (TexturedPart, SurfaceFinish) {
        let (width, height) = image.dimensions();
        let cropped_width = ((height as f32 * aspect_ratio) as u32).clamp(1, width);
        let cropped_height = ((width as f32 / aspect_ratio) as u32).clamp(1, height);
        let (left, top) = ((width - cropped_width) / 2, (height - cropped_height) / 2);
        let cropped = imageops::crop_imm(image, left, top, cropped_width, cropped_height).to_image();
        let material = TexturedMaterial {
            base_color: encode_texture(&cropped, false),
            normal: None,
            metallic_roughness: None,
            roughness,
            metallic: 0.0,
            is_double_sided: false,
        };
        let finish = SurfaceFinish { material: Material::Plaster, color: compute_mean_color(&cropped) };
        (TexturedPart { mesh: Mesh::default(), material: Some(material) }, finish)
    }

    fn build_rug(&self, size: Vec3, outline: &[Vec2]) -> TexturedMesh {
        let is_turned = (self.get_aspect_ratio() > 1.0) != (size.x > size.z) && size.x != size.z;
        let turned = is_turned.then(|| imageops::rotate90(&self.0));
        let (mut part, finish) = Self::create_part(turned.as_ref().unwrap_or(&self.0), size.x / size.z, 1.0);
        let to_uv = |position: Vec3| Vec2::new(position.x / size.x, position.z / size.z) + 0.5;
        let lift = |point: Vec2, height: f32| Vec3::new(point.x, height, point.y);
        for (from, to) in outline.iter().copied().zip(outline.iter().copied().cycle().skip(1)) {
            let top = [Vec2::ZERO, from, to].map(|point| lift(point, size.y));
            add_polygon(&mut part.mesh, &top, Vec3::Y, finish, &to_uv);
            let across = (to - from).perp().normalize_or_zero();
            let outward = lift(across * across.dot(from).signum(), 0.0);
            add_polygon(&mut part.mesh, &[lift(from, 0.0), lift(to, 0.0), top[2], top[1]], outward, finish, &to_uv);
        }
        TexturedMesh { parts: vec![part] }
    }

    fn build_frame(&self, size: Vec3, frame_finish: SurfaceFinish) -> TexturedMesh {
        let has_frame = size.z >= MIN_FRAME_DEPTH_M;
        let border = if has_frame { FRAME_WIDTH_M.min(size.x.min(size.y) / 8.0) } else { 0.0 };
        let list_corners = |inset: f32, depth_fraction: f32| {
            let (x, z) = (size.x / 2.0 - inset, size.z * (depth_fraction - 0.5));
            [(-x, inset), (x, inset), (x, size.y - inset), (-x, size.y - inset)].map(|(x, y)| Vec3::new(x, y, z))
        };
        let opening = size.truncate() - 2.0 * border;
        let (mut picture, finish) = Self::create_part(&self.0, opening.x / opening.y, 0.7);
        let to_uv = |position: Vec3| Vec2::new(position.x, size.y / 2.0 - position.y) / opening + 0.5;
        let face = list_corners(border, if has_frame { PICTURE_DEPTH_FRACTION } else { 1.0 });
        add_polygon(&mut picture.mesh, &face, Vec3::Z, finish, &to_uv);

        let (mut frame, along_grain) = (Mesh::default(), |position: Vec3| position.truncate());
        let [back, front, inner] = [list_corners(0.0, 0.0), list_corners(0.0, 1.0), list_corners(border, 1.0)];
        add_polygon(&mut frame, &back, Vec3::NEG_Z, frame_finish, &along_grain);
        for (from, outward) in
            [Vec3::NEG_Y, Vec3::X, Vec3::Y, Vec3::NEG_X].into_iter().enumerate().filter(|_| has_frame)
        {
            let to = (from + 1) % 4;
            for (first, second, normal) in [(back, front, outward), (front, inner, Vec3::Z), (inner, face, -outward)] {
                add_polygon(
                    &mut frame,
                    &[first[from], first[to], second[to], second[from]],
                    normal,
                    frame_finish,
                    &along_grain,
                );
            }
        }
        TexturedMesh { parts: vec![picture, TexturedPart { mesh: frame, material: None }] }
    }
}

/// Adds the convex polygon `corners`, facing along `normal`.
fn add_polygon(mesh: &mut Mesh, corners: &[Vec3], normal: Vec3, finish: SurfaceFinish, to_uv: &dyn Fn(Vec3) -> Vec2) {
    let first = mesh.vertices.len() as u32;
    mesh.vertices.extend(corners.iter().map(|position| Vertex {
        position: *position,
        normal,
        uv: to_uv(*position),
        finish,
    }));
    let is_reversed = (corners[1] - corners[0]).cross(corners[2] - corners[0]).dot(normal) < 0.0;
    for index in first + 2..first + corners.len() as u32 {
        mesh.indices.extend(if is_reversed { [first, index, index - 1] } else { [first, index - 1, index] });
    }
}
