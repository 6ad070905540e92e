//! The building in a photograph: its meshes, its cutaway and its portals.

use std::collections::BTreeMap;

use alcove_geometry::plan::OpeningShape;
use alcove_scene::{Home, Id, Material, OpeningKind, RoomType, SurfaceFinish, WallKind};
use alcove_shapes::{
    Mesh,
    building::{
        PartRole, build_parts, compute_slab_thickness,
        cutaway::{CUT_HEIGHT_MM, CutawayView, CutawayVisibility, get_part_visibility, is_wall_occluding},
        is_drawn_closed,
    },
    mesh::plan_to_mesh_position,
};
use glam::{Affine3A, DVec2, Vec2, Vec3, Vec3A};

use super::{PhotoScene, Portal, SceneObject, SceneRoom, SceneSource};

const GROUND: SurfaceFinish = SurfaceFinish::new(Material::Paint, 0xe2dcd0);
const GROUND_HALF_SIZE_M: f32 = 400.0;
const DOOR_SEAL: SurfaceFinish = SurfaceFinish::new(Material::Paint, 0x9a6b43);
/// From a wall's outer face to the panel that keeps daylight out of the gaps around a closed door.
const DOOR_SEAL_OFFSET_MM: f64 = 6.0;

pub fn list_lowered_walls<'a>(SceneSource { home, plan, viewpoint, .. }: SceneSource<'a>) -> Vec<&'a Id> {
    let view = CutawayView {
        forward: DVec2::from_angle(viewpoint.yaw.to_radians()).rotate(DVec2::NEG_Y),
        pitch: viewpoint.pitch.to_radians(),
        close_up_target: None,
    };
    let walls = plan.walls.iter().filter(|wall| viewpoint.dollhouse && wall.level == viewpoint.level);
    let lowered = walls.filter(|wall| wall.kind == WallKind::Solid && is_wall_occluding(home, plan, wall, view));
    lowered.map(|wall| &wall.id).collect()
}

/// Clamps or empties `mesh`, whose floor is at `floor_y`, as `visibility` requires.
pub fn apply_visibility(mesh: &mut Mesh, visibility: CutawayVisibility, floor_y: f32) {
    match visibility {
        CutawayVisibility::Hidden => *mesh = Mesh::default(),
        CutawayVisibility::CutAt(height_mm) => {
            let max_y = floor_y + height_mm as f32 / 1000.0;
            mesh.vertices.iter_mut().for_each(|vertex| vertex.position.y = vertex.position.y.min(max_y));
        }
        CutawayVisibility::Full => {}
    }
}

/// Adds one object for each room, wall and opening of `level`.
pub fn add_level(scene: &mut PhotoScene, source: SceneSource, level: &Id, floor_y: f32, lowered_walls: &[&Id]) {
    let SceneSource { home, plan, viewpoint, .. } = source;
    let get_cut_height = |wall: &Id| lowered_walls.contains(&wall).then_some(CUT_HEIGHT_MM);
    let (is_top_level, offset) = (*level == viewpoint.level, Affine3A::from_translation(Vec3::Y * floor_y));
    let mut meshes = BTreeMap::<Id, Mesh>::new();
    for mut part in build_parts(home, plan, level) {
        match part.role {
            PartRole::Ceiling if !is_top_level => remove_roof(&mut part.mesh, -floor_y),
            PartRole::Ceiling if !viewpoint.dollhouse => {}
            _ => apply_visibility(&mut part.mesh, get_part_visibility(&part.role, part.base, &get_cut_height), 0.0),
        }
        meshes.entry(part.owner).or_default().append(&part.mesh, offset);
    }
    for opening in plan.openings.iter().filter(|opening| opening.level == *level && !viewpoint.dollhouse) {
        if let Some(inward) =
            find_inward_normal(home, &opening.rooms, opening.get_normal()).filter(|_| is_opaque(opening))
        {
            meshes.entry(opening.id.clone()).or_default().append(&build_door_seal(opening, inward), offset);
        }
    }
    let objects = meshes.into_iter().filter(|(_, mesh)| !mesh.indices.is_empty());
    scene.objects.extend(objects.map(|(id, mesh)| SceneObject {
        name: id.to_string(),
        mesh: mesh.into(),
        emission: Vec3A::ZERO,
    }));
}

/// Removes the triangles of a ceiling that would show through the floor above it, which is at `upper_floor_y`.
fn remove_roof(mesh: &mut Mesh, upper_floor_y: f32) {
    let is_below = |index: &u32| mesh.vertices[*index as usize].position.y < upper_floor_y - 0.001;
    mesh.indices = mesh.indices.chunks(3).filter(|corners| corners.iter().all(is_below)).flatten().copied().collect();
}

fn build_door_seal(opening: &OpeningShape, inward: DVec2) -> Mesh {
    let [start, end] = opening.ends.map(|end| end - inward * (opening.thickness / 2.0 + DOOR_SEAL_OFFSET_MM));
    let (bottom, top) = (f64::from(opening.sill) - 20.0, f64::from(opening.top));
    let corners = [(start, bottom), (end, bottom), (end, top), (start, top)];
    let mut mesh = Mesh::default();
    mesh.add_face(&corners.map(|(point, height)| plan_to_mesh_position(point, height)), DOOR_SEAL);
    // Closes the slot between the panel and the edge of the floor.
    let inner = [end, start].map(|point| point + inward * 2.0 * DOOR_SEAL_OFFSET_MM);
    mesh.add_face(&[start, end, inner[0], inner[1]].map(|point| plan_to_mesh_position(point, bottom)), DOOR_SEAL);
    mesh
}

pub fn is_indoors(home: &Home, room: &Id) -> bool {
    home.rooms.get(room).is_some_and(|room| room.purpose != RoomType::Balcony)
}

pub fn is_opaque(opening: &OpeningShape) -> bool {
    matches!(opening.kind, OpeningKind::Door | OpeningKind::DoubleDoor) && is_drawn_closed(opening)
}

/// For a boundary with `rooms` on its left and right, of which exactly one is indoors, the unit vector toward that one.
pub fn find_inward_normal(home: &Home, rooms: &[Option<Id>; 2], rightward: DVec2) -> Option<DVec2> {
    let [left, right] = rooms.each_ref().map(|room| room.as_ref().is_some_and(|room| is_indoors(home, room)));
    (left != right).then_some(if right { rightward } else { -rightward })
}

pub fn add_rooms_and_portals(scene: &mut PhotoScene, source: SceneSource, level: &Id, floor_y: f32) {
    let SceneSource { home, plan, viewpoint, .. } = source;
    scene.rooms.extend(plan.rooms.iter().filter(|room| room.level == *level).map(|room| SceneRoom {
        shape: room.clone(),
        floor_y,
        is_enclosed: !viewpoint.dollhouse && is_indoors(home, &room.id),
    }));
    if viewpoint.dollhouse {
        return;
    }
    let mut add_portal = |[start, end]: [DVec2; 2], [bottom, top]: [f64; 2], inward: DVec2| {
        let center = plan_to_mesh_position(start.midpoint(end), bottom.midpoint(top)) + Vec3::Y * floor_y;
        scene.portals.push(Portal {
            center: center.into(),
            inward: Vec3A::new(inward.x as f32, 0.0, inward.y as f32),
            half_size: Vec2::new(start.distance(end) as f32, (top - bottom) as f32) / 2000.0,
        });
    };
    for opening in plan.openings.iter().filter(|opening| opening.level == *level && !is_opaque(opening)) {
        if let Some(inward) = find_inward_normal(home, &opening.rooms, opening.get_normal()) {
            let line = opening.ends.map(|end| end - inward * opening.thickness / 2.0);
            add_portal(line, [opening.sill.into(), opening.top.into()], inward);
        }
    }
    let level_height = home.levels.get(level).map_or(0, |level| level.height);
    for wall in plan.walls.iter().filter(|wall| wall.level == *level && wall.kind != WallKind::Solid) {
        let Some(rightward) = (wall.line[1] - wall.line[0]).perp().try_normalize() else { continue };
        if let Some(inward) = find_inward_normal(home, &wall.rooms, rightward) {
            add_portal(wall.line, [0.0, level_height.into()], inward);
        }
    }
}

/// Adds the plane on which a dollhouse stands.
pub fn add_ground(scene: &mut PhotoScene, source: SceneSource, lowest_level: &Id, floor_y: f32) {
    let center =
        plan_to_mesh_position(source.viewpoint.at.to_vec2(), -compute_slab_thickness(source.home, lowest_level));
    let corners = [(-1.0, -1.0), (-1.0, 1.0), (1.0, 1.0), (1.0, -1.0)];
    let mut mesh = Mesh::default();
    mesh.add_face(
        &corners.map(|(x, z)| center + Vec3::new(x, 0.0, z) * GROUND_HALF_SIZE_M + Vec3::Y * floor_y),
        GROUND,
    );
    scene.objects.push(SceneObject { name: "Ground".into(), mesh: mesh.into(), emission: Vec3A::ZERO });
}
