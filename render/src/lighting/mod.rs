//! Indoor lighting. Rooms separated only by a divider form one zone, and each window and lamp lights only its zone.

pub(crate) mod sun;

use alcove_geometry::{
    plan::{OpeningShape, RoomShape},
    primitives::sorting::CompactSort,
};
use alcove_scene::{Id, Item, Kind, OpeningKind, RoomType, WallKind};
use alcove_shapes::{building::triangulate_ring, color::to_linear_rgb, furniture, mesh::plan_to_mesh_position};
use glam::{DVec2, Vec3, Vec3Swizzles};

use crate::{Daylight, Scene};

/// A zone index is stored in one byte, and 0 is outdoors.
const MAX_ZONES: usize = 255;
/// Bounds the cost per pixel. The brightest lights are kept.
const MAX_LIGHTS_PER_ZONE: usize = 10;
const OUTDOOR_TINT: Vec3 = Vec3::new(0.92, 0.86, 0.79);
/// The lumens of a lamp whose color is `LAMP_COLOR`. A brighter lamp is limited, since the view has no exposure control.
const LUMENS_PER_UNIT: f32 = 620.0;
const MAX_LAMP_LUMENS: f32 = 1200.0;
const LAMP_COLOR: Vec3 = Vec3::new(1.0, 0.64, 0.33);

/// A window or a lamp. Lengths are meters.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct LightSource {
    pub position: Vec3,
    pub color: Vec3,
    /// Window: inward direction (x, z), half width and half height. Lamp: upward and downward fractions, then two
    /// zeros.
    pub parameters: [f32; 4],
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct LightZone {
    pub rooms: Vec<Id>,
    /// Indirect light.
    pub ambient: Vec3,
    pub floor: Vec3,
    pub lights: Vec<LightSource>,
}

/// All zones. Index 0 is outdoors.
#[derive(Clone, Debug, PartialEq)]
pub struct LightZones(pub Vec<LightZone>);

impl LightZones {
    pub fn from_scene(scene: &Scene, items: &mut dyn Iterator<Item = &Item>, daylight: &Daylight) -> Self {
        let lamps: Vec<_> = items.filter(|item| item.kind.is_lamp() && daylight.lamps > 0.0).collect();
        // Dimmer than a balcony, so that exterior walls contrast with the page background.
        let ambient = daylight.sky.as_vec3() * OUTDOOR_TINT * 0.74 + LAMP_COLOR * 0.05 * daylight.lamps as f32;
        let outdoors = LightZone { ambient, floor: Vec3::new(0.8, 0.74, 0.64), ..LightZone::default() };
        let indoors =
            group_rooms_into_zones(scene).into_iter().map(|rooms| build_zone(scene, &rooms, &lamps, daylight));
        Self([outdoors].into_iter().chain(indoors).collect())
    }

    /// Packs the zones as `light.glsl` reads them: two texels per zone, then three per light.
    pub fn to_texels(&self) -> Vec<[f32; 4]> {
        let (mut headers, mut lights) = (Vec::new(), Vec::new());
        for zone in &self.0 {
            let first = (self.0.len() * 2 + lights.len()) as f32;
            headers.extend(
                [zone.ambient.extend(zone.lights.len() as f32), zone.floor.extend(first)].map(<[f32; 4]>::from),
            );
            for light in &zone.lights {
                lights.extend([light.position.extend(0.0).into(), light.color.extend(0.0).into(), light.parameters]);
            }
        }
        [headers, lights].concat()
    }

    /// Triangles that cover the level, with vertices as (x, z, zone index). Each half of a wall belongs to the adjacent
    /// room.
    pub fn triangulate_zones(scene: &Scene) -> Vec<[f32; 3]> {
        let zones = group_rooms_into_zones(scene);
        let number =
            |id: &Id| zones.iter().position(|zone| zone.iter().any(|room| room.id == *id)).map_or(0, |at| at + 1);
        let mut corners = Vec::new();
        let mut cover = |outer: &[DVec2], holes: &[Vec<DVec2>], room: Option<&Id>| {
            let zone = room.map_or(0, number) as f32;
            let points =
                triangulate_ring(outer, holes).concat().into_iter().map(|point| plan_to_mesh_position(point, 0.0));
            corners.extend(points.map(|point| [point.x, point.z, zone]));
        };
        for wall in scene.plan.walls.iter().filter(|wall| wall.level == scene.level) {
            let indoors = wall.rooms.iter().flatten().find(|room| is_indoors(scene, room));
            cover(&wall.polygon, &[], indoors.or(wall.rooms.iter().flatten().next()));
            let [left, right] = wall.faces;
            let center = [left[0].midpoint(right[0]), left[1].midpoint(right[1])];
            for (face, room) in wall.faces.iter().zip(&wall.rooms) {
                cover(&[face[0], face[1], center[1], center[0]], &[], room.as_ref());
            }
        }
        for room in zones.iter().flatten() {
            cover(&room.outer, &room.holes, Some(&room.id));
        }
        corners
    }
}

fn is_indoors(scene: &Scene, room: &str) -> bool {
    scene.home.rooms.get(room).is_some_and(|room| room.purpose != RoomType::Balcony)
}

fn group_rooms_into_zones(scene: &Scene) -> Vec<Vec<&RoomShape>> {
    let rooms = scene.plan.rooms.iter().filter(|room| room.level == scene.level);
    let mut zones: Vec<_> = rooms.map(|room| vec![room]).collect();
    for wall in scene.plan.walls.iter().filter(|wall| wall.kind != WallKind::Solid) {
        let [Some(left), Some(right)] = &wall.rooms else { continue };
        let zone_of = |id: &Id| zones.iter().position(|zone| zone.iter().any(|room| room.id == *id));
        if let (Some(a), Some(b)) = (zone_of(left), zone_of(right))
            && a != b
            && is_indoors(scene, left) == is_indoors(scene, right)
        {
            let joined = zones.remove(a.max(b));
            zones[a.min(b)].extend(joined);
        }
    }
    zones.truncate(MAX_ZONES);
    zones
}

fn build_zone(scene: &Scene, rooms: &[&RoomShape], lamps: &[&Item], daylight: &Daylight) -> LightZone {
    let ids: Vec<_> = rooms.iter().map(|room| room.id.clone()).collect();
    let area = rooms.iter().map(|room| room.area as f32 / 1e6).sum::<f32>().max(1.0);
    let floor = ids
        .first()
        .and_then(|id| scene.home.rooms.get(id))
        .map_or(Vec3::ONE, |room| to_linear_rgb(room.floor.color).into());
    let (sky, lamp_level) = (daylight.sky.as_vec3(), daylight.lamps as f32);
    let indoors = ids.iter().all(|id| is_indoors(scene, id));

    let own = lamps.iter().filter(|lamp| rooms.iter().any(|room| room.contains(lamp.at.to_vec2())));
    let mut lights: Vec<_> = own.filter_map(|item| create_lamp_light(item, lamp_level)).collect();
    let unlit = rooms
        .iter()
        .filter(|room| lamp_level > 0.0 && indoors && !lamps.iter().any(|lamp| room.contains(lamp.at.to_vec2())));
    lights.extend(unlit.map(|room| create_ceiling_light(room, lamp_level)));
    let lamplight = lights.iter().map(|light| light.color.x).sum::<f32>() / (area + 6.0);
    let mut ambient = LAMP_COLOR.lerp(Vec3::ONE, 0.2) * (0.16 * lamp_level + lamplight.min(0.25) * 0.9);

    if indoors {
        let windows: Vec<_> =
            scene.plan.openings.iter().filter_map(|opening| create_window_light(scene, opening, &ids)).collect();
        let glass = |light: &LightSource| 4.0 * light.parameters[2] * light.parameters[3];
        let to_sun = daylight.direction.as_vec3().xy();
        let sunlit: f32 = windows
            .iter()
            .map(|light| glass(light) * (-to_sun.dot([light.parameters[0], light.parameters[1]].into())).max(0.0))
            .sum();
        // Imitates per-room exposure: brightness is sublinear in glazing area.
        let glazing = windows.iter().map(glass).sum::<f32>() / area;
        ambient += sky * Vec3::new(1.04, 0.975, 0.89) * (0.9 - glazing.min(0.12) * 2.2);
        ambient += daylight.sun.as_vec3() * floor.lerp(Vec3::ONE, 0.4) * (sunlit / area).min(0.2) * 0.16;
        lights.extend(windows.into_iter().map(|light| LightSource { color: sky * 1.0 / (glazing + 0.1), ..light }));
    } else {
        ambient += sky * OUTDOOR_TINT + LAMP_COLOR * 0.06 * lamp_level;
    }
    lights.sort_compact_by(|a, b| b.color.x.total_cmp(&a.color.x));
    lights.truncate(MAX_LIGHTS_PER_ZONE);
    LightZone { rooms: ids, ambient, floor, lights }
}

/// Area light for an exterior opening of `rooms`. The caller sets its color.
fn create_window_light(scene: &Scene, opening: &OpeningShape, rooms: &[Id]) -> Option<LightSource> {
    let side = opening.rooms.iter().position(|room| room.as_ref().is_some_and(|room| rooms.contains(room)))?;
    let beyond = opening.rooms[1 - side].as_ref();
    let clear = opening.kind == OpeningKind::Window || (beyond.is_some() && !opening.entrance);
    let inward = opening.get_normal() * if side == 1 { 1.0 } else { -1.0 };
    let height = f64::from(opening.top - opening.sill);
    (clear && !beyond.is_some_and(|room| is_indoors(scene, room))).then(|| LightSource {
        position: plan_to_mesh_position(opening.get_center(), f64::from(opening.sill) + height / 2.0),
        color: Vec3::ONE,
        parameters: [inward.x, inward.y, opening.get_width() / 2000.0, height / 2000.0].map(|value| value as f32),
    })
}

fn create_lamp_light(item: &Item, lamp_level: f32) -> Option<LightSource> {
    let (up, down) = match item.kind {
        Kind::CeilingLight => (0.0, 1.0),
        Kind::Pendant => (0.2, 1.4),
        Kind::FloorLamp => (1.0, 0.9),
        _ => (0.9, 0.6),
    };
    let lamp = furniture::get_lamp(item)?;
    let power = lamp.lumens.min(MAX_LAMP_LUMENS) / LUMENS_PER_UNIT;
    let at = furniture::compute_transform(item).transform_point3(lamp.position);
    Some(LightSource { position: at, color: LAMP_COLOR * power * lamp_level, parameters: [up, down, 0.0, 0.0] })
}

/// Fallback light for a room without a lamp.
fn create_ceiling_light(room: &RoomShape, lamp_level: f32) -> LightSource {
    let power = (room.area as f32 / 11e6).clamp(0.4, 1.6);
    let at = plan_to_mesh_position(room.center, f64::from(room.ceiling) - 400.0);
    LightSource {
        position: at,
        color: LAMP_COLOR.lerp(Vec3::ONE, 0.15) * power * lamp_level,
        parameters: [0.0, 1.0, 0.0, 0.0],
    }
}
