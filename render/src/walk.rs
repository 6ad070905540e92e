//! First-person movement with wall collisions, and viewpoint selection.

use alcove_geometry::{
    plan::RoomShape,
    primitives::{
        footprint::compute_footprint,
        polygon::{Bounds, contains_point, find_closest_on_segment, iter_edges},
    },
};
use alcove_scene::{Item, Kind, OpeningKind, WallKind};
use alcove_shapes::building::{is_drawn_closed, split_wall_into_solids};
use glam::DVec2;

use crate::Scene;

/// Minimum distance from the eye to a barrier.
pub const BODY_RADIUS_MM: f64 = 190.0;
/// Well under `BODY_RADIUS_MM`, to prevent tunneling through an edge.
const MAX_SUBSTEP_MM: f64 = 60.0;

/// Applies `displacement` to `from`, sliding along barriers. Returns the end position.
pub fn move_with_collisions(scene: &Scene, from: DVec2, displacement: DVec2) -> DVec2 {
    let extent = Bounds::from_points([from, from + displacement]);
    let mut barriers = collect_barriers(scene);
    barriers.retain(|edge| Bounds::from_points(*edge).is_near(&extent, displacement.length() + 2.0 * BODY_RADIUS_MM));
    let count = (displacement.length() / MAX_SUBSTEP_MM).ceil().min(1000.0);
    let (mut at, substep) = (from, (displacement / count).clamp_length_max(MAX_SUBSTEP_MM));
    for _ in 0..count as u32 {
        let mut next = at + substep;
        for edge in barriers.iter().chain(&barriers) {
            let nearest = find_closest_on_segment(*edge, next);
            if nearest.distance(next) < BODY_RADIUS_MM {
                next = nearest + (next - nearest).normalize_or_zero() * BODY_RADIUS_MM;
            }
        }
        // In a gap narrower than the body the corrections cancel, so the substep is rejected.
        if measure_clearance(&barriers, next) >= measure_clearance(&barriers, at).min(BODY_RADIUS_MM) - 1.0 {
            at = next;
        }
    }
    at
}

fn measure_clearance(barriers: &[[DVec2; 2]], at: DVec2) -> f64 {
    barriers.iter().map(|edge| find_closest_on_segment(*edge, at).distance(at)).fold(f64::INFINITY, f64::min)
}

/// Low furniture does not collide, because a person fits through gaps that a circle does not.
fn is_eye_level_obstacle(item: &Item) -> bool {
    item.bottom < 1500
        && item.get_top() > 1400
        && !item.kind.is_wall_mounted()
        && !item.kind.is_lamp()
        && item.kind != Kind::Plant
}

fn collect_barriers(scene: &Scene) -> Vec<[DVec2; 2]> {
    let mut barriers = Vec::new();
    for wall in scene.plan.walls.iter().filter(|wall| wall.level == scene.level) {
        if wall.kind == WallKind::Divider && wall.rooms.iter().any(Option::is_none) {
            barriers.push(wall.line);
        }
        for solid in
            split_wall_into_solids(&scene.plan, wall).iter().filter(|solid| solid.bottom < 1500.0 && solid.top > 350.0)
        {
            barriers.extend(iter_edges(&solid.ring));
        }
    }
    let openings = scene.plan.openings.iter().filter(|opening| opening.level == scene.level);
    barriers.extend(
        openings
            .filter(|opening| opening.kind == OpeningKind::Window || is_drawn_closed(opening))
            .map(|opening| opening.ends),
    );
    for (_, item) in scene.iter_visible_items().filter(|(_, item)| is_eye_level_obstacle(item)) {
        barriers.extend(iter_edges(&compute_footprint(item)));
    }
    barriers
}

/// Unobstructed position in `room` and a direction that shows the room, or `subject` if given.
pub fn find_viewpoint(scene: &Scene, room: &RoomShape, subject: Option<DVec2>) -> (DVec2, DVec2) {
    let mut obstacles = collect_barriers(scene);
    let standing: Vec<_> =
        scene.iter_visible_items().filter(|(_, item)| item.get_top() > 300 && item.bottom < 1500).collect();
    let outlines: Vec<_> = standing.iter().map(|(_, item)| compute_footprint(item)).collect();
    obstacles.extend(outlines.iter().flat_map(|ring| iter_edges(ring)));
    let leaves = scene.plan.iter_room_openings(&room.id).flat_map(|opening| &opening.leaves);
    obstacles.extend(leaves.map(|leaf| [leaf.hinge, leaf.open]));
    let windows = scene.plan.iter_room_openings(&room.id).filter(|opening| opening.kind == OpeningKind::Window);
    let windows: Vec<_> = windows.map(|window| window.get_center()).collect();

    // Prefers viewpoints in front of the sofa or the bed.
    let own = standing.iter().map(|(_, item)| *item).filter(|item| room.contains(item.at.to_vec2()));
    let focus_item = match subject {
        Some(subject) => {
            own.min_by(|a, b| a.at.to_vec2().distance(subject).total_cmp(&b.at.to_vec2().distance(subject)))
        }
        None => own.filter(|item| matches!(item.kind, Kind::Sofa | Kind::Bed)).max_by_key(|item| item.size.width),
    };
    let center = focus_item.map(|item| item.at.to_vec2().midpoint(room.center)).filter(|center| room.contains(*center));
    let (bounds, look_at) =
        (Bounds::from_points(room.outer.iter().copied()), subject.or(center).unwrap_or(room.center));
    let score = |at: DVec2| {
        let towards = (look_at - at).normalize_or_zero();
        let daylight = windows.iter().map(|window| (*window - at).normalize_or_zero().dot(towards)).fold(0.0, f64::max);
        let extent = at.distance(look_at).min(if subject.is_some() { 2600.0 } else { 4000.0 });
        let face = focus_item
            .map_or(0.0, |item| item.get_front_direction().dot((at - item.at.to_vec2()).normalize_or_zero()).min(0.6));
        extent + daylight * 900.0 + face * 1500.0 + measure_clearance(&obstacles, at).min(550.0) * 6.0
    };
    let grid = (0..196).map(|cell| (DVec2::new((cell % 14).into(), (cell / 14).into()) + 0.5) / 14.0);
    let has_line_of_sight =
        |at: &DVec2| (0..10).all(|fraction| room.contains(at.lerp(look_at, f64::from(fraction) / 10.0)));
    let free = |at: &DVec2| !outlines.iter().any(|ring| contains_point(ring, *at));
    let candidates =
        grid.map(|fraction| bounds.min + bounds.get_size() * fraction).filter(has_line_of_sight).filter(free);
    let at = candidates.map(|at| (score(at), at)).max_by(|a, b| a.0.total_cmp(&b.0)).map_or(room.center, |(_, at)| at);
    (at, (look_at - at).normalize_or(DVec2::NEG_Y))
}
