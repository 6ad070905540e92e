//! Builds the mesh of a recipe.

use alcove_scene::{Material, SurfaceFinish};
use glam::{Affine3A, Vec2, Vec3, Vec3Swizzles, vec2, vec3};

use super::{
    builder::{
        BLACK_GLASS, BRASS, CANE, ClothKind, FurnitureMeshBuilder, GAP_FINISH, IRON, OAK, SHEETS, STEEL,
        add_curved_band,
    },
    part::{FinishRole, Part, PlacedPart, Solid, place_parts},
};
use crate::Mesh;

const FIXED_FINISHES: [SurfaceFinish; 10] = [
    SHEETS,
    STEEL,
    BRASS,
    IRON,
    OAK,
    SurfaceFinish::new(Material::Ceramic, 0xf3f0e8),
    BLACK_GLASS,
    GAP_FINISH,
    CANE,
    SurfaceFinish::new(Material::Wood, 0x8a6f52),
];

/// For each solid from `Solid::Cylinder`: its number of sides, and its profile as percentages of radius and height.
#[rustfmt::skip]
const LATHE_PROFILES: [(usize, &[[u8; 2]]); 10] = [
    (20, &[[0, 0], [100, 0], [100, 0], [100, 100], [100, 100], [0, 100]]),
    (16, &[[0, 0], [38, 4], [71, 15], [92, 31], [100, 50], [92, 69], [71, 85], [38, 96], [0, 100]]),
    (20, &[[100, 0], [92, 38], [71, 71], [38, 92], [0, 100], [0, 96], [68, 68], [97, 0]]),
    (24, &[[100, 0], [100, 100], [100, 100], [98, 100], [98, 100], [98, 0]]),
    (20, &[[100, 0], [58, 100], [58, 100], [55, 100], [55, 100], [97, 0]]),
    (24, &[[0, 0], [30, 3], [62, 18], [92, 38], [100, 50], [92, 62], [62, 82], [30, 97], [0, 100]]),
    (20, &[[0, 0], [76, 0], [76, 0], [94, 45], [100, 97], [96, 100], [92, 95], [72, 8], [0, 8]]),
    (8, &[[100, 0], [0, 100], [0, 98], [98, 0]]),
    (10, &[[0, 0], [80, 0], [80, 0], [70, 45], [66, 78], [46, 91], [22, 95], [20, 100], [0, 99]]),
    (12, &[[0, 0], [96, 0], [100, 4], [100, 56], [78, 67], [38, 76], [36, 100], [36, 100], [0, 100]]),
];

/// The outline of a grand piano's case, from -100 to 100 in x and z, with its keyboard toward +z.
#[rustfmt::skip]
const WING_OUTLINE: [[i8; 2]; 13] = [
    [100, 100], [-100, 100], [-100, -66], [-92, -85], [-72, -97], [-45, -100], [-16, -94], [4, -76], [16, -42],
    [30, -4], [52, 22], [80, 38], [100, 58],
];

/// A narrower coat is seen from its side, on a rail.
const MIN_SLEEVED_WIDTH_M: f32 = 0.14;
/// Angle in radians that a band covers.
const BAND_SWEEP: f32 = 3.1;

pub fn create_wing_outline(center: Vec2, half: Vec2) -> Vec<Vec2> {
    WING_OUTLINE.map(|[x, z]| center + half * vec2(x.into(), z.into()) / 100.0).into()
}

/// Adds a narrow copy of `coat` on each side of it, from its shoulders. `size` is that of the whole coat.
fn add_sleeves(coat: &mut Mesh, size: Vec3) {
    let body = coat.clone();
    for side in [-1.0, 1.0] {
        let down = vec3(-side * size.x * 0.17, size.y * 0.64, 0.0) / size.y;
        let cuff = vec3(side * size.x * 0.36, size.y * 0.27, size.x * 0.16);
        coat.append(
            &body,
            Affine3A::from_cols((Vec3::X * 0.34).into(), down.into(), (Vec3::Z * 0.8).into(), cuff.into()),
        );
    }
}

impl FurnitureMeshBuilder {
    pub fn get_extent(&self) -> Vec3 {
        vec3(self.half_width, self.height, self.half_depth)
    }

    pub fn get_finish(&self, role: FinishRole) -> SurfaceFinish {
        match role {
            FinishRole::Main => self.main,
            FinishRole::Accent => self.accent,
            FinishRole::Strong => self.decor.strong,
            FinishRole::Second => self.decor.second,
            FinishRole::Pale => self.decor.pale,
            fixed => FIXED_FINISHES[fixed as usize - FinishRole::Sheets as usize],
        }
    }

    /// Adds the parts of `recipe`, placed within `extent`.
    pub fn add_recipe(&mut self, recipe: &'static [Part], extent: Vec3) {
        for placed in place_parts(recipe, extent) {
            self.add_part(placed);
        }
        // The end of a slanted rod dips below its end point.
        self.mesh.vertices.iter_mut().for_each(|vertex| vertex.position.y = vertex.position.y.max(0.0));
    }

    fn add_part(&mut self, PlacedPart { part, from, to, lean }: PlacedPart) {
        let (finish, radius) = (self.get_finish(part.finish), f32::from(part.radius_mm) / 1000.0);
        let (min, size) = (from.min(to), (to - from).abs().max(Vec3::splat(0.001)));
        let (mut mesh, center) = (Mesh::default(), from.midpoint(to));
        let mut transform = Affine3A::IDENTITY;
        match part.solid {
            Solid::Board => mesh.add_beveled_box(from, to, radius.max(0.004), finish),
            Solid::Block => mesh.add_cuboid(from, to, finish),
            Solid::Pad => mesh.add_padded_box(from, to, radius, finish),
            Solid::Cushion => mesh.add_cushion(from, to, radius, radius * 0.5, finish),
            Solid::Wing => {
                mesh.add_slab(&create_wing_outline(center.xz(), size.xz() / 2.0), min.y, min.y + size.y, 0.005, finish)
            }
            Solid::Rod => mesh.add_rod(from, to, [radius; 2], finish),
            Solid::Tube => mesh.add_tube(&[from, to], radius, finish),
            Solid::Leg => return self.add_leg(from.xz(), to, radius, finish),
            Solid::Band => {
                return add_curved_band(&mut self.mesh, from, to.xz(), BAND_SWEEP, vec2(radius, to.y), finish);
            }
            lathe => {
                let (sides, profile) = LATHE_PROFILES[lathe as usize - Solid::Cylinder as usize];
                let scale = vec2(size.x / 2.0, size.y) / 100.0;
                let profile: Vec<_> =
                    profile.iter().map(|&[out, up]| (vec2(out.into(), up.into()) * scale).to_array()).collect();
                mesh.add_lathe(Vec3::ZERO, &profile, sides, finish);
                if lathe == Solid::Coat && size.x > MIN_SLEEVED_WIDTH_M {
                    add_sleeves(&mut mesh, size);
                }
                transform.matrix3.z_axis.z = size.z / size.x;
                transform.translation = center.with_y(min.y).into();
            }
        }
        let slope = vec3(lean.x, 0.0, lean.y) / size.y;
        let shear =
            Affine3A::from_cols(Vec3::X.into(), (Vec3::Y + slope).into(), Vec3::Z.into(), (-slope * min.y).into());
        match part.solid {
            Solid::Cushion | Solid::Coat => self.append_cloth(mesh, ClothKind::Cushion, shear * transform),
            _ => self.mesh.append(&mesh, shear * transform),
        }
    }
}
