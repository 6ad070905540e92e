//! Chooses the props that stand on an item in photographs and exported models.

use alcove_geometry::plan::stairs::is_spiral;
use alcove_scene::{Design, Item, Kind, Material, ModuleKind, ShapeForm, SurfaceFinish};
use glam::{DVec2, Vec2, Vec3, vec3};

use super::{
    build_ornaments,
    kitchen::fronts::RunShape,
    ornaments::add_book_stack,
    props::{Prop, add_prop},
    stairs::compute_treads,
};
use crate::Mesh;

/// A smaller top gets no props.
const MIN_TOP_SIZE_MM: i32 = 240;
/// A narrower top is full with its ornaments.
const MIN_WIDE_TOP_MM: i32 = 1000;
/// Props on a taller item could reach the ceiling.
const MAX_TOP_HEIGHT_MM: i32 = 1950;

/// Each prop, with its x and z as fractions of the item's half width and half depth.
fn list_props(item: &Item) -> &'static [(Prop, f32, f32)] {
    let (design, is_wide) = (item.get_design(), item.size.width >= MIN_WIDE_TOP_MM);
    match item.kind {
        Kind::DiningTable if is_wide => &[(Prop::Candles, -0.55, 0.05), (Prop::Plates, 0.66, -0.1)],
        Kind::CoffeeTable if is_wide => &[(Prop::Mugs, 0.1, 0.55)],
        Kind::SideTable => &[(Prop::Herbs, 0.0, 0.0)],
        Kind::BedsideTable => &[(Prop::PhotoFrame, 0.4, -0.4)],
        Kind::Table if is_wide => {
            &[(Prop::PhotoFrame, 0.15, -0.2), (Prop::Herbs, 0.6, 0.0), (Prop::Candles, -0.6, 0.0)]
        }
        Kind::Table | Kind::ShoeRack if design != Design::WithBench => &[(Prop::Herbs, 0.55, 0.0)],
        Kind::Desk if is_wide => &[(Prop::Herbs, -0.78, -0.55), (Prop::PhotoFrame, -0.48, -0.6)],
        Kind::Chest if design == Design::Changing => &[(Prop::SoapDispenser, 0.7, -0.3)],
        Kind::Sideboard | Kind::Chest if is_wide => &[(Prop::PhotoFrame, -0.22, -0.3), (Prop::Candles, 0.1, -0.1)],
        Kind::TvBench => &[(Prop::Herbs, 0.7, 0.0), (Prop::Candles, -0.65, 0.0)],
        Kind::Shelf if design != Design::Ladder => &[(Prop::Herbs, 0.55, 0.0), (Prop::PhotoFrame, -0.4, 0.0)],
        Kind::Fireplace if design != Design::Stove => {
            &[(Prop::Candles, -0.65, -0.35), (Prop::PhotoFrame, 0.35, -0.3), (Prop::Herbs, 0.72, -0.3)]
        }
        Kind::Piano if design == Design::Upright => &[(Prop::PhotoFrame, 0.6, -0.4), (Prop::Herbs, -0.7, -0.4)],
        _ => &[],
    }
}

/// Puts a pan on a fitted run's hob, and a prop at the back of each wide stretch of its worktop.
fn add_kitchen_props(mesh: &mut Mesh, item: &Item) {
    const MIN_MODULE_WIDTH_M: f32 = 0.39;
    const BACK_OFFSET_M: f32 = 0.17;
    let shape = RunShape::from_item(item);
    let mut props = match shape.fitting.back_gap {
        Some(_) => &[Prop::Kettle, Prop::ChoppingBoards, Prop::Jars, Prop::Herbs, Prop::UtensilPot][..],
        None => &[Prop::FruitBowl][..],
    }
    .iter()
    .cycle()
    // Runs of one kitchen differ in length, so they start at different props.
    .skip(shape.run.modules.len())
    .take(if shape.fitting.back_gap.is_some() { 3 } else { 1 });
    for (kind, [left, right]) in
        shape.list_modules().into_iter().filter(|(_, [left, right])| right - left >= MIN_MODULE_WIDTH_M)
    {
        let locate = |z: f32| vec3(left.midpoint(right), shape.worktop_height, z);
        match kind {
            ModuleKind::Hob | ModuleKind::Cooker => add_prop(mesh, Prop::Pan, locate(shape.back.midpoint(shape.front))),
            ModuleKind::Drawers | ModuleKind::Doors | ModuleKind::Dishwasher => {
                props.next().into_iter().for_each(|prop| add_prop(mesh, *prop, locate(shape.back + BACK_OFFSET_M)))
            }
            _ => {}
        }
    }
}

/// Adds a baluster on each tread of a spiral stair, and a handrail over them, as far as they are below the next floor.
fn add_spiral_balustrade(mesh: &mut Mesh, item: &Item) {
    const RAIL_HEIGHT_M: f32 = 0.9;
    const EDGE_OFFSET_M: f32 = 0.04;
    let (treads, height) = (compute_treads(item), item.size.height as f32 / 1000.0);
    let radius = item.size.width.min(item.size.depth) as f32 / 2000.0 - EDGE_OFFSET_M;
    let mut rail = Vec::new();
    for (index, tread) in treads.iter().enumerate() {
        let at = tread.iter().sum::<DVec2>().normalize_or_zero().as_vec2() * radius;
        let foot = vec3(at.x, height * (index + 1) as f32 / treads.len() as f32, at.y);
        let head = foot.with_y((foot.y + RAIL_HEIGHT_M).min(height));
        if head.y > foot.y + EDGE_OFFSET_M {
            mesh.add_tube(&[foot, head], 0.008, item.colorway.accent);
        }
        rail.extend((head.y < height).then_some(head));
    }
    if rail.len() > 1 {
        mesh.add_tube(&rail, 0.02, item.colorway.main);
    }
}

/// Puts soap beside a basin's tap, and bottles on a bath's rim with a towel over its front.
fn add_bathroom_props(mesh: &mut Mesh, item: &Item, extent: Vec3) {
    const CORNER_OFFSET_M: f32 = 0.06;
    const TOWEL: SurfaceFinish = SurfaceFinish::new(Material::Wool, 0xb9a58c);
    const TOWEL_WIDTH_M: f32 = 0.36;
    /// The towel's section from inside the bath, as its offsets from the front of the rim: z, then y.
    const TOWEL_SECTION_M: [[f32; 2]; 7] = [
        [-0.115, -0.13],
        [-0.09, -0.02],
        [-0.07, 0.012],
        [-0.01, 0.014],
        [0.013, -0.01],
        [0.016, -0.15],
        [0.012, -0.32],
    ];
    let corner = vec3(extent.x - CORNER_OFFSET_M, extent.y, CORNER_OFFSET_M - extent.z);
    add_prop(mesh, Prop::SoapDispenser, corner);
    if item.kind != Kind::Bathtub || extent.x < 2.0 * TOWEL_WIDTH_M.min(extent.z) {
        return;
    }
    // The end without a shower screen.
    let side = if item.get_design() == Design::ShowerLeft { 1.0 } else { -1.0 };
    let last_row = TOWEL_SECTION_M.len() - 1;
    let locate_point = |u: f32, v: f32| {
        let row = ((v * last_row as f32).max(0.0) as usize).min(last_row - 1);
        let offset =
            Vec2::from(TOWEL_SECTION_M[row]).lerp(TOWEL_SECTION_M[row + 1].into(), v * last_row as f32 - row as f32);
        let fold = 0.03 * offset.y * (u * 14.0).sin();
        let x = side * extent.x * 0.3 + (u - 0.5) * TOWEL_WIDTH_M;
        vec3(x, (extent.y + offset.y).max(0.02), extent.z + offset.x + fold)
    };
    mesh.add_two_sided_surface([12, last_row], &locate_point, TOWEL);
}

/// What stands on an item that hosts nothing, in the item's local frame.
pub fn build_props(item: &Item) -> Mesh {
    let mut mesh = build_ornaments(item);
    let extent = vec3(item.size.width as f32 / 2.0, item.size.height as f32, item.size.depth as f32 / 2.0) / 1000.0;
    let has_plain_top = item.shape.outline.is_empty()
        && matches!(item.shape.form, ShapeForm::Straight | ShapeForm::Round)
        && item.size.width.min(item.size.depth) >= MIN_TOP_SIZE_MM
        && item.get_top() <= MAX_TOP_HEIGHT_MM;
    if item.kind == Kind::Kitchen && has_plain_top {
        add_kitchen_props(&mut mesh, item);
    } else if matches!(item.kind, Kind::Sink | Kind::Bathtub) && has_plain_top {
        add_bathroom_props(&mut mesh, item, extent);
    } else if item.kind == Kind::Stairs && is_spiral(item) {
        add_spiral_balustrade(&mut mesh, item);
    } else if has_plain_top {
        // Odd arrangements are mirror images, as the ornaments are.
        let arrangement = crate::palette::decor::Decor::new(item.shape.decor, item.colorway.main).arrangement;
        let side = if arrangement.is_multiple_of(2) { 1.0 } else { -1.0 };
        for &(prop, x, z) in list_props(item) {
            add_prop(&mut mesh, prop, extent * vec3(x * side, 1.0, z));
        }
        if item.kind == Kind::BedsideTable {
            add_book_stack(&mut mesh, extent * vec3(-0.35 * side, 1.0, 0.25), vec3(0.13, 0.05, 0.18), arrangement);
        }
    }
    mesh.subdivide(f32::MAX, 1);
    mesh
}
