//! Parametric furniture and fixtures. An item's mesh is centered on the y axis, with its underside at y = 0 and its
//! front toward +z.

pub(crate) mod assembly;
mod bathroom;
mod beds;
pub(crate) mod builder;
mod cabinets;
#[cfg(not(target_arch = "wasm32"))]
mod cloth;
mod curtains;
mod designs;
#[cfg(not(target_arch = "wasm32"))]
mod detail;
#[cfg(not(target_arch = "wasm32"))]
mod dressing;
mod fittings;
mod hangings;
pub(crate) mod kitchen;
mod lamps;
pub(crate) mod layout;
mod ornaments;
mod outlined;
pub(crate) mod part;
mod pictures;
mod plants;
#[cfg(not(target_arch = "wasm32"))]
#[rustfmt::skip]
pub mod props;
mod rails;
pub(crate) mod recipes;
mod rugs;
mod seats;
mod shelves;
mod sofas;
pub mod stairs;
pub(crate) mod storage;
mod tables;

use alcove_geometry::primitives::{
    footprint::{compute_local_footprint, get_l_shape},
    polygon::compute_signed_area,
};
use alcove_scene::{Design, Item, ItemShape, Kind, Point, ShapeForm, Size, round_to_mm};
use builder::{ClothSoftener, FurnitureMeshBuilder};
pub use designs::list_forms;
use glam::{Affine3A, Quat, Vec3};
pub use lamps::{Lamp, get_lamp};
#[cfg(not(target_arch = "wasm32"))]
pub use {detail::build_detailed_mesh, dressing::build_props};

use crate::{Mesh, mesh::plan_to_mesh_position};

/// A cupboard whose outline covers this fraction of its bounding box is built as that box.
const MIN_BOX_FRACTION: f64 = 0.91;

/// Depends only on the item's kind, size, shape and colorway, and fills its size.
pub fn build_mesh(item: &Item) -> Mesh {
    build_mesh_with(item, None)
}

fn build_mesh_with(item: &Item, soften_cloth: Option<ClothSoftener>) -> Mesh {
    let mut mesh = Mesh::default();
    match MeshStrategy::from_item(item) {
        MeshStrategy::Limbs(limbs) => {
            limbs.iter().for_each(|limb| mesh.append(&build_mesh_with(limb, soften_cloth), compute_transform(limb)))
        }
        MeshStrategy::Outline => {
            let mut builder = FurnitureMeshBuilder::new(item);
            outlined::build_from_outline(&mut builder, item);
            mesh = builder.mesh;
        }
        MeshStrategy::Design => {
            let buildable = Item { size: clamp_to_min_size(item), ..item.clone() };
            let sides = |size: Size| Vec3::new(size.width as f32, size.height as f32, size.depth as f32).max(Vec3::ONE);
            mesh.append(
                &build_design(&buildable, soften_cloth),
                Affine3A::from_scale(sides(item.size) / sides(buildable.size)),
            );
        }
    }
    mesh
}

/// Boards and legs have fixed thicknesses, so a smaller item is built at a minimum size and scaled down.
fn clamp_to_min_size(item: &Item) -> Size {
    let default_size = item.kind.get_default_size();
    let min_size = match item.kind {
        Kind::Other if item.get_design() != Design::Plain => Size::new(250, 250, 250),
        Kind::Rug | Kind::Column | Kind::Shaft | Kind::Other => Size::new(1, 1, 1),
        // A run's parts are derived from its true size.
        _ if item.shape.kitchen.is_some() => item.size,
        Kind::Tv | Kind::Picture | Kind::Mirror => Size::new(150, 10, 150),
        Kind::Kitchen | Kind::Shelf | Kind::Wardrobe => Size::new(250, 200, 300),
        Kind::Plant | Kind::Sink => Size::new(150, 150, 120),
        Kind::Shower => Size::new(400, 400, 10),
        Kind::BuiltInWardrobe | Kind::BathroomCabinet => Size::new(200, 120, 300),
        Kind::GrabRail => Size::new(80, 50, 80),
        Kind::Stairs => Size::new(300, 250, 150),
        Kind::Bed => Size::new(600, 1000, 450),
        Kind::Chair if recipes::find_recipe(item).is_some() => Size::new(300, 300, 740),
        Kind::Fireplace => Size::new(350, 200, 400),
        Kind::WallLight | Kind::CeilingLight => Size::new(80, 60, 50),
        Kind::Pendant if item.get_design() == Design::Chandelier => Size::new(350, 350, 400),
        Kind::CoatRack => Size::new(150, 40, 40),
        Kind::Blind => Size::new(200, 30, 750),
        _ => Size::new(default_size.width * 2 / 5, default_size.depth * 3 / 5, default_size.height * 3 / 5),
    };
    Size::new(
        item.size.width.max(min_size.width),
        item.size.depth.max(min_size.depth),
        item.size.height.max(min_size.height),
    )
}

fn build_design(item: &Item, soften_cloth: Option<ClothSoftener>) -> Mesh {
    let mut builder = FurnitureMeshBuilder { soften_cloth, ..FurnitureMeshBuilder::new(item) };
    if let Some(recipe) = recipes::find_recipe(item) {
        builder.add_recipe(recipe, builder.get_extent());
        builder.scale_to_fit();
        return builder.mesh;
    }
    let target = &mut builder;
    match item.kind {
        Kind::Sofa => sofas::build_sofa(target, item),
        Kind::Armchair => sofas::build_armchair(target, item),
        Kind::Chair => seats::build_chair(target),
        Kind::Stool => seats::build_stool(target),
        Kind::Bench => seats::build_bench(target),
        Kind::Pouf => seats::build_pouf(target),
        Kind::Bed => beds::build_bed(target),
        Kind::Cot => beds::build_crib(target),
        Kind::SideTable | Kind::CoffeeTable | Kind::DiningTable | Kind::Table => tables::build_table(target, item),
        Kind::Desk => tables::build_desk(target),
        Kind::BedsideTable | Kind::Wardrobe | Kind::Chest | Kind::Sideboard | Kind::TvBench => {
            cabinets::build_cabinet(target, item.kind)
        }
        Kind::Shelf => shelves::build_shelf(target),
        Kind::Tv => hangings::build_television(target),
        Kind::FloorLamp | Kind::TableLamp | Kind::Pendant => lamps::build_lamp(target, item.kind),
        Kind::Plant => plants::build_plant(target),
        Kind::Picture => pictures::build_picture(target),
        Kind::Mirror => hangings::build_mirror(target),
        Kind::Curtain => curtains::build_curtain(target),
        Kind::Kitchen | Kind::KitchenSink | Kind::Hob | Kind::Oven | Kind::Dishwasher | Kind::TallCabinet => {
            kitchen::build_run(target, item)
        }
        Kind::Extractor | Kind::WallCabinet => kitchen::build_wall_units(target, item),
        Kind::Cooker => kitchen::build_cooker(target),
        Kind::Fridge => kitchen::build_fridge(target),
        Kind::Washer => kitchen::build_washer(target),
        Kind::Sink => bathroom::build_basin(target),
        Kind::Toilet => bathroom::build_toilet(target),
        Kind::Bathtub => bathroom::build_bathtub(target, item.get_design()),
        Kind::Shower => bathroom::build_shower(target, item.get_design()),
        Kind::BathroomCabinet => bathroom::build_cabinet(target),
        Kind::BuiltInWardrobe => storage::build_fitted_cupboard(target, item),
        Kind::TowelRail => rails::build_towel_rail(target),
        Kind::GrabRail => rails::build_grab_rail(target, item),
        Kind::Radiator => fittings::build_radiator(target),
        Kind::Socket => fittings::build_socket(target),
        Kind::Switch => fittings::build_switch(target),
        Kind::Stairs => stairs::build_stairs(target, item),
        // Every design of these has a recipe.
        Kind::CeilingLight | Kind::WallLight | Kind::Blind | Kind::CoatRack | Kind::CoatStand | Kind::ShoeRack => {}
        Kind::Fireplace | Kind::Piano | Kind::Mattress => {}
        Kind::Rug | Kind::Column | Kind::Shaft | Kind::Other => outlined::build_from_outline(target, item),
    }
    builder.mesh
}

/// Books, a vase or a bowl to show on an item that hosts nothing, in the item's local frame.
pub fn build_ornaments(item: &Item) -> Mesh {
    let mut builder = FurnitureMeshBuilder::new(item);
    if matches!(MeshStrategy::from_item(item), MeshStrategy::Design) {
        ornaments::add_ornaments(&mut builder, item.kind);
    }
    builder.mesh
}

/// Transform from the item's local frame to its level, whose floor is at y = 0.
pub fn compute_transform(item: &Item) -> Affine3A {
    let turn = Quat::from_rotation_y(-item.angle.to_radians() as f32);
    Affine3A::from_rotation_translation(turn, plan_to_mesh_position(item.at.to_vec2(), item.bottom.into()))
}

/// Bulb position in the lamp's local frame. `None` if `item` is not a lamp.
pub fn locate_bulb(item: &Item) -> Option<Vec3> {
    get_lamp(item).map(|lamp| lamp.position)
}

/// Number of parts of about `target_length` in `length`, clamped to 1..=48.
pub(crate) fn count_parts(length: f32, target_length: f32) -> usize {
    ((length / target_length).round() as usize).clamp(1, 48)
}

/// How an item's mesh is fitted to its footprint.
pub(crate) enum MeshStrategy {
    /// The kind's design supports the footprint.
    Design,
    /// Two straight items that form an L, in the item's local frame.
    Limbs(Box<[Item; 2]>),
    /// An extrusion of the footprint.
    Outline,
}

impl MeshStrategy {
    pub(crate) fn from_item(item: &Item) -> Self {
        use Kind::*;
        // An imported cupboard is rarely an exact rectangle, and still needs its doors.
        let is_boxlike = || {
            let box_area = f64::from(item.size.width) * f64::from(item.size.depth);
            compute_signed_area(&compute_local_footprint(item)).abs() > MIN_BOX_FRACTION * box_area
        };
        if item.shape.outline.len() >= 3 && item.kind == BuiltInWardrobe && is_boxlike() {
            return Self::Design;
        }
        if item.shape.outline.len() >= 3 {
            return Self::Outline;
        }
        let Some(limbs) = get_l_shape(item) else {
            let can_be_round = matches!(item.kind, Stool | Pouf | Rug | Plant | Mirror | Column | Other)
                || matches!(item.kind, SideTable | CoffeeTable | DiningTable | Table)
                || matches!(item.kind, Chair | Armchair | Picture | Toilet | Socket | CoatStand)
                || item.kind.is_lamp();
            return if item.shape.form == ShapeForm::Straight || can_be_round { Self::Design } else { Self::Outline };
        };
        match item.kind {
            Sofa => Self::Design,
            Kitchen | Desk | Bench | Wardrobe | BuiltInWardrobe | Sideboard | Shelf | TvBench | Chest => {
                let Size { width, depth, height } = item.size;
                let (back, limb) = (round_to_mm(limbs.back_depth), round_to_mm(limbs.return_width));
                let shape = ItemShape { style: item.shape.style, decor: item.shape.decor, ..ItemShape::default() };
                let part = |at, angle, size| Item { at, angle, size, bottom: 0, shape: shape.clone(), ..item.clone() };
                let long = part(Point(0, (back - depth) / 2), 0.0, Size::new(width, back, height));
                let at = Point(limbs.side as i32 * (width - limb) / 2, back / 2);
                let short = part(at, limbs.side * 90.0, Size::new(depth - back, limb, height));
                Self::Limbs(Box::new([long, short]))
            }
            _ => Self::Outline,
        }
    }
}
