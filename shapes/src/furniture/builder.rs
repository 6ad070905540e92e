//! Furniture mesh builder, and the parts that many kinds share.

use alcove_scene::{Design, Item, Material, ShapeForm, SurfaceFinish};
use glam::{Affine3A, Vec2, Vec3, vec2, vec3};

use crate::{
    Mesh,
    mesh::{create_ellipse, create_rounded_rectangle},
    palette::decor::Decor,
    resolve_colorway,
};

pub const BRASS: SurfaceFinish = SurfaceFinish::new(Material::Metal, 0xc9a560);
pub const STEEL: SurfaceFinish = SurfaceFinish::new(Material::Metal, 0xc2c4c5);
pub const OAK: SurfaceFinish = SurfaceFinish::new(Material::Wood, 0xc6a073);
pub const SHEETS: SurfaceFinish = SurfaceFinish::new(Material::Linen, 0xf3efe7);
pub const BLACK_GLASS: SurfaceFinish = SurfaceFinish::new(Material::Ceramic, 0x1b1c1f);
pub const IRON: SurfaceFinish = SurfaceFinish::new(Material::Paint, 0x2f2d2b);
pub const CANE: SurfaceFinish = SurfaceFinish::new(Material::Cane, 0xd8bd8c);
/// What shows in the gaps round doors and drawers.
pub const GAP_FINISH: SurfaceFinish = SurfaceFinish::new(Material::Paint, 0x2b2520);

/// The four corners of a rectangle, as signs of x and z.
pub const CORNERS: [(f32, f32); 4] = [(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0)];

/// How a piece of cloth hangs, which decides how it creases.
#[derive(Clone, Copy, PartialEq)]
pub enum ClothKind {
    Cushion,
    Pillow,
    Bedding,
    Curtain,
}

/// Subdivides and creases a piece of cloth.
pub type ClothSoftener = fn(&mut Mesh, ClothKind);

pub struct FurnitureMeshBuilder {
    pub mesh: Mesh,
    pub half_width: f32,
    pub half_depth: f32,
    pub height: f32,
    pub main: SurfaceFinish,
    pub accent: SurfaceFinish,
    pub design: Design,
    pub decor: Decor,
    pub is_round: bool,
    /// Present only for a close-up mesh. As a pointer it keeps that code out of the page.
    pub soften_cloth: Option<ClothSoftener>,
}

impl FurnitureMeshBuilder {
    pub fn new(item: &Item) -> Self {
        let colorway = resolve_colorway(item);
        Self {
            mesh: Mesh::default(),
            half_width: item.size.width as f32 / 2000.0,
            half_depth: item.size.depth as f32 / 2000.0,
            height: item.size.height as f32 / 1000.0,
            main: colorway.main,
            accent: colorway.accent,
            design: item.get_design(),
            decor: Decor::new(item.shape.decor, colorway.main),
            is_round: item.shape.form == ShapeForm::Round,
            soften_cloth: None,
        }
    }

    /// Whether the mesh is for a close-up. It is constant in the page, which so omits whatever it guards.
    #[inline(always)]
    pub fn is_detailed(&self) -> bool {
        cfg!(not(target_arch = "wasm32")) && self.soften_cloth.is_some()
    }

    pub fn append_cloth(&mut self, mut cloth: Mesh, kind: ClothKind, transform: Affine3A) {
        if let Some(soften_cloth) = self.soften_cloth {
            soften_cloth(&mut cloth, kind);
        }
        self.mesh.append(&cloth, transform);
    }

    /// Footprint ring: an ellipse if `is_round`, otherwise a rectangle with corner `radius`.
    pub fn create_outline(&self, radius: f32) -> Vec<Vec2> {
        let half = vec2(self.half_width, self.half_depth);
        let steps = if radius > 0.1 { 8 } else { 3 };
        if self.is_round {
            create_ellipse(Vec2::ZERO, half, 40)
        } else {
            create_rounded_rectangle(Vec2::ZERO, half, radius, steps)
        }
    }

    /// A bevelled board between two opposite corners.
    pub fn add_board(&mut self, from: [f32; 3], to: [f32; 3], finish: SurfaceFinish) {
        self.mesh.add_beveled_box(from.into(), to.into(), 0.004, finish);
    }

    /// A leg that tapers to a foot on the floor, however it leans.
    pub fn add_leg(&mut self, foot: Vec2, top: Vec3, radius: f32, finish: SurfaceFinish) {
        let mut leg = Mesh::default();
        let sides = if radius > 0.03 { 12 } else { 8 };
        let profile = [[radius * 0.58, 0.0], [radius, top.y], [radius, top.y], [0.0, top.y]];
        leg.add_lathe(Vec3::ZERO, &profile, sides, finish);
        let (foot, lean) = (vec3(foot.x, 0.0, foot.y), vec3(top.x - foot.x, top.y, top.z - foot.y) / top.y.max(1e-4));
        self.mesh.append(&leg, Affine3A::from_cols(Vec3::X.into(), lean.into(), Vec3::Z.into(), foot.into()));
    }

    /// Four legs whose feet stand at the corners of `feet`, and whose tops are `splay` further in.
    pub fn add_legs(&mut self, feet: Vec2, splay: f32, height: f32, radius: f32, finish: SurfaceFinish) {
        for sign in CORNERS.map(Vec2::from) {
            let top = (feet - splay) * sign;
            self.add_leg(feet * sign, vec3(top.x, height, top.y), radius, finish);
        }
    }

    /// Scales `part` about the y axis and upward to fill the item's bounding box, and appends it.
    pub fn append_scaled_to_fit(&mut self, mut part: Mesh) {
        let [min, max] = part.compute_bounds();
        let reach = vec3(self.half_width, self.height, self.half_depth);
        let (below, above) = (reach / (-min).max(Vec3::splat(1e-4)), reach / max.max(Vec3::splat(1e-4)));
        part.deform(&|point| point * Vec3::select(point.cmplt(Vec3::ZERO), below.with_y(1.0), above));
        self.mesh.append(&part, Affine3A::IDENTITY);
    }

    /// Scales the mesh built so far to fill the item's bounding box.
    pub fn scale_to_fit(&mut self) {
        let built = std::mem::take(&mut self.mesh);
        self.append_scaled_to_fit(built);
    }
}

/// Deterministic hash of `seed` to the range 0..1.
pub fn hash_to_unit_interval(seed: usize) -> f32 {
    let mixed = (seed as u32).wrapping_add(7).wrapping_mul(0x9e37_79b1);
    ((mixed ^ mixed >> 15).wrapping_mul(0x85eb_ca6b) >> 16) as f32 / 65536.0
}

/// A plump pillow that stands about the origin and faces +z.
pub fn build_pillow(half: Vec3, finish: SurfaceFinish) -> Mesh {
    let mut mesh = Mesh::default();
    for side in [1.0, -1.0] {
        let point = |u: f32, v: f32| {
            let [a, b] = [u, v].map(|fraction| -(fraction * std::f32::consts::PI).cos());
            let (slack_a, slack_b) = (1.0 - a * a, 1.0 - b * b);
            let fullness = (slack_a * slack_b).max(0.0).sqrt();
            half * vec3(side * a * (1.0 - 0.07 * slack_b), b * (1.0 - 0.07 * slack_a), side * fullness)
        };
        mesh.add_surface([6, 6], &point, finish);
    }
    mesh
}

/// A padded or bent band with rounded ends, which curves round the back of a seat from its left to its right.
///
/// It follows `sweep` radians of an ellipse of `radii` about `center`. `half` is half its thickness and its height.
pub fn add_curved_band(mesh: &mut Mesh, center: Vec3, radii: Vec2, sweep: f32, half: Vec2, finish: SurfaceFinish) {
    const SEGMENT_COUNT: usize = 18;
    let soften = |value: f32| value.signum() * value.abs().powf(0.55);
    let point = |u: f32, v: f32| {
        // The last two segments at each end close the band.
        let from_end = u.min(1.0 - u) * SEGMENT_COUNT as f32 / 2.0;
        let closing = (from_end.min(1.0) * std::f32::consts::FRAC_PI_2).sin_cos();
        let along = ((u - 0.5) * SEGMENT_COUNT as f32 / (SEGMENT_COUNT - 4) as f32).clamp(-0.5, 0.5);
        let (sin, cos) = (along * sweep).sin_cos();
        let (out, ahead) = (vec3(sin, 0.0, -cos), vec3(cos, 0.0, sin) * along.signum());
        let (up, outwards) = (-v * std::f32::consts::TAU).sin_cos();
        let spine = center + out * vec3(radii.x, 0.0, radii.y) + ahead * half.x * closing.1;
        let height = half.y - half.x.min(half.y) * (1.0 - closing.0);
        spine + out * half.x * soften(outwards) * closing.0 + Vec3::Y * height * soften(up)
    };
    mesh.add_surface([SEGMENT_COUNT, 12], &point, finish);
}

/// Whether `finish` has too little contrast against white linen.
pub fn has_low_contrast_with_white(finish: SurfaceFinish) -> bool {
    finish.color.to_rgb().iter().all(|channel| *channel > 170)
}
