//! The furniture and fixtures in a photograph.

use alcove_scene::{Id, Item};
use alcove_shapes::{
    building::cutaway::{CUT_HEIGHT_MM, find_host_wall, get_item_visibility},
    furniture,
    textured::TexturedMesh,
};
use glam::{Affine3A, Vec3, Vec3A};
use rayon::prelude::*;

use super::{PhotoScene, SceneObject, SceneSource, building::apply_visibility, lamps};

/// Bounds the memory of a scene. Items are added from the nearest, so only distant ones are left out.
const MAX_TRIANGLES: usize = 900_000;
/// Once a scene has this many triangles, its remaining items get the meshes of the 3D view.
const MAX_DETAILED_TRIANGLES: usize = 350_000;
/// Beyond this distance, the items of other rooms get the meshes of the 3D view.
const MAX_DETAIL_DISTANCE_MM: f64 = 4500.0;
const ITEMS_PER_BATCH: usize = 12;

pub fn add_items(
    scene: &mut PhotoScene,
    source: SceneSource,
    (level, floor_y): (&Id, f32),
    lowered_walls: &[&Id],
    lit_rooms: &[&Id],
) {
    let SceneSource { home, plan, viewpoint, .. } = source;
    let find_room = |item: &Item| plan.find_item_room(item).map(|room| &room.id);
    let camera_room = plan.find_room_at(&viewpoint.level, viewpoint.at.to_vec2()).map(|room| &room.id);
    let measure_distance = |item: &Item| item.at.to_vec2().distance(viewpoint.at.to_vec2());
    let is_near = |item: &Item| find_room(item) == camera_room || measure_distance(item) < MAX_DETAIL_DISTANCE_MM;
    let mut items: Vec<_> = home.items.iter().filter(|(_, item)| item.level == *level).collect();
    items.sort_by_cached_key(|(_, item)| (find_room(item) != camera_room, measure_distance(item) as u64));

    let mut triangle_count: usize = scene.objects.iter().map(|object| object.mesh.count_triangles()).sum();
    for batch in items.chunks(ITEMS_PER_BATCH) {
        let allows_detail = source.is_detailed && triangle_count < MAX_DETAILED_TRIANGLES;
        let build_mesh = |(id, item): &(&Id, &Item)| {
            let transform = Affine3A::from_translation(Vec3::Y * floor_y) * furniture::compute_transform(item);
            let is_detailed = allows_detail && (viewpoint.dollhouse || is_near(item));
            (build_item_mesh(source, id, item, is_detailed).apply_transform(transform), transform)
        };
        let meshes: Vec<_> = batch.par_iter().map(build_mesh).collect();
        for ((_, item), (mut mesh, transform)) in batch.iter().zip(meshes) {
            if triangle_count + mesh.count_triangles() > MAX_TRIANGLES {
                return;
            }
            triangle_count += mesh.count_triangles();
            let is_on_lowered_wall = !lowered_walls.is_empty()
                && find_host_wall(home, plan, item).is_some_and(|wall| lowered_walls.contains(&wall));
            let visibility = get_item_visibility(item, is_on_lowered_wall.then_some(CUT_HEIGHT_MM));
            mesh.parts.iter_mut().for_each(|part| apply_visibility(&mut part.mesh, visibility, floor_y));
            let mut object = SceneObject { name: item.name.clone(), mesh, emission: Vec3A::ZERO };
            let is_on = find_room(item).map_or(scene.daylight.needs_lamps(), |room| lit_rooms.contains(&room));
            if let Some(lamp) = furniture::get_lamp(item).filter(|_| is_on) {
                let position = transform.transform_point3(lamp.position).into();
                let flux = lamps::compute_flux(lamp.lumens, lamp.kelvin);
                scene.bulbs.extend(lamps::light_lamp(&mut object, position, lamp.radius_m, flux));
            }
            scene.objects.push(object);
        }
    }
}

fn build_item_mesh(source: SceneSource, id: &Id, item: &Item, is_detailed: bool) -> TexturedMesh {
    source.models.build_item_model(item).unwrap_or_else(|| {
        let is_unoccupied = source.home.items.values().all(|other| other.host.as_ref() != Some(id));
        if is_detailed {
            return furniture::build_detailed_mesh(item, is_unoccupied).into();
        }
        let mut mesh = furniture::build_mesh(item);
        if is_unoccupied {
            mesh.append(&furniture::build_ornaments(item), Affine3A::IDENTITY);
        }
        mesh.into()
    })
}
