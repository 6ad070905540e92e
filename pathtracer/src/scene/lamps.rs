//! Which lamps are on, and how a lamp's lumens divide between its shade and its bulb.

use std::f32::consts::PI;

use alcove_scene::{Id, Material, RoomType, SurfaceFinish, WallKind};
use alcove_shapes::{Mesh, color::to_linear_rgb, furniture, mesh::plan_to_mesh_position};
use glam::{Vec3, Vec3A};

use super::{
    Bulb, PhotoScene, SceneObject, SceneSource,
    building::{find_inward_normal, is_indoors, is_opaque},
};
use crate::{
    color::{LUMENS_PER_WATT, compute_luminance, convert_kelvin_to_rgb},
    daylight::Daylight,
};

/// The fraction of the light that falls on a white shade and leaves it again, on either side.
const SHADE_EFFICIENCY: f32 = 0.75;
/// A shade that intercepts more of its bulb's light than this is closed.
const CLOSED_SHADE_FRACTION: f32 = 0.985;
const DEFAULT_LIGHT: SurfaceFinish = SurfaceFinish::new(Material::Lampshade, 0xfaf6ee);
const DEFAULT_LIGHT_PROFILE_M: [[f32; 2]; 6] =
    [[0.0, -0.1], [0.07, -0.095], [0.12, -0.08], [0.15, -0.055], [0.16, -0.025], [0.16, -0.002]];
/// Lumens for each square meter of floor, and kelvin, of a default light after dark and by day.
const NIGHT_LIGHT: [f32; 2] = [90.0, 3000.0];
const DAY_LIGHT: [f32; 2] = [450.0, 4500.0];

/// Watts by color channel.
pub fn compute_flux(lumens: f32, kelvin: f32) -> Vec3A {
    convert_kelvin_to_rgb(kelvin) * lumens / LUMENS_PER_WATT
}

/// The rooms of `level` whose lamps are on: all after dark, and by day those that no window or open plan lights.
pub fn list_lit_rooms<'a>(daylight: &Daylight, source: SceneSource<'a>, level: &Id) -> Vec<&'a Id> {
    let SceneSource { home, plan, viewpoint, .. } = source;
    let has_window = |room: &Id| {
        let mut openings = plan.iter_room_openings(room).filter(|opening| !is_opaque(opening));
        !is_indoors(home, room) || openings.any(|it| find_inward_normal(home, &it.rooms, it.get_normal()).is_some())
    };
    let has_daylight = |room: &Id| {
        let open_sides = plan.walls.iter().filter(|wall| wall.kind != WallKind::Solid);
        let mut neighbors =
            open_sides.filter(|wall| wall.rooms.contains(&Some(room.clone()))).flat_map(|wall| &wall.rooms);
        viewpoint.dollhouse || has_window(room) || neighbors.any(|other| other.as_ref().is_none_or(has_window))
    };
    let rooms = plan.rooms.iter().filter(|room| room.level == *level).map(|room| &room.id);
    rooms.filter(|room| daylight.needs_lamps() || !has_daylight(room)).collect()
}

/// Makes the shade of `object` emit what it intercepts of `flux`. Returns the bulb, unless the shade encloses it.
pub fn light_lamp(object: &mut SceneObject, position: Vec3A, radius: f32, flux: Vec3A) -> Option<Bulb> {
    // Solid angles of the triangles that face the bulb, and of those that face away. A shade may have either or both.
    let (mut solid_angles, mut area, mut color) = ([0.0_f32; 2], 0.0, Vec3A::ZERO);
    let triangles =
        object.mesh.parts.iter().filter(|part| part.material.is_none()).flat_map(|part| part.mesh.triangles());
    for corners in triangles.filter(|corners| corners[0].finish.material == Material::Lampshade) {
        let [a, b, c] = corners.map(|corner| Vec3A::from(corner.position) - position);
        let triangle_area = (b - a).cross(c - a).length() / 2.0;
        area += triangle_area;
        color += Vec3A::from(to_linear_rgb(corners[0].finish.color)) * triangle_area;
        // Van Oosterom and Strackee's formula.
        let [a, b, c] = [a, b, c].map(Vec3A::normalize_or_zero);
        let solid_angle = 2.0 * a.dot(b.cross(c)).atan2(1.0 + a.dot(b) + b.dot(c) + c.dot(a));
        solid_angles[usize::from(solid_angle > 0.0)] += solid_angle.abs();
    }
    let intercepted = (solid_angles[0].max(solid_angles[1]) / (4.0 * PI)).min(1.0);
    if area > 0.0 {
        object.emission = flux * (color / area) * SHADE_EFFICIENCY * intercepted / (PI * area);
    }
    (intercepted < CLOSED_SHADE_FRACTION).then_some(Bulb { position, radius, intensity: flux / (4.0 * PI) })
}

/// Gives a flush ceiling light to each of `lit_rooms` that has no lamp, as the 3D view does.
pub fn add_default_lights(scene: &mut PhotoScene, source: SceneSource, floor_y: f32, lit_rooms: &[&Id]) {
    let SceneSource { home, plan, viewpoint, .. } = source;
    let lamps = home.items.values().filter(|item| furniture::get_lamp(item).is_some());
    let rooms_with_lamps: Vec<_> = lamps.filter_map(|item| Some(&plan.find_item_room(item)?.id)).collect();
    let is_occupied = |id: &Id| home.rooms.get(id).is_some_and(|room| room.purpose != RoomType::Shaft);
    let unlit = lit_rooms.iter().filter(|id| is_indoors(home, id) && is_occupied(id) && !rooms_with_lamps.contains(id));
    let [lumens_per_m2, kelvin] = if scene.daylight.needs_lamps() { NIGHT_LIGHT } else { DAY_LIGHT };
    for room in unlit.filter_map(|id| plan.get_room(id)) {
        let top = plan_to_mesh_position(room.center, room.get_ceiling_height(room.center)) + Vec3::Y * floor_y;
        let flux = compute_flux((room.area as f32 / 1e6).clamp(4.0, 30.0) * lumens_per_m2, kelvin);
        if viewpoint.dollhouse {
            let position = (top - Vec3::Y * 0.3).into();
            scene.bulbs.push(Bulb { position, radius: 0.15, intensity: flux / (2.0 * PI) });
            continue;
        }
        let mut mesh = Mesh::default();
        mesh.add_lathe(top, &DEFAULT_LIGHT_PROFILE_M, 24, DEFAULT_LIGHT);
        let areas = mesh.triangles().map(|[a, b, c]| (b.position - a.position).cross(c.position - a.position).length());
        let color = Vec3A::from(to_linear_rgb(DEFAULT_LIGHT.color));
        let emission = flux * color / compute_luminance(color) / (PI * areas.sum::<f32>() / 2.0);
        scene.objects.push(SceneObject { name: "Ceiling light".into(), mesh: mesh.into(), emission });
    }
}
