//! Changing, splitting and removing walls, and merging and removing rooms.

use alcove_scene::{Home, Id, Mm, Wall, WallKind};
use glam::DVec2;

use super::{
    WallEditError,
    commit::{OpeningCollisionPolicy, commit_draft, move_wall_attachments},
    drawing::WallSpec,
    limits,
    moving::iter_corner_walls,
    planarize::{get_wall_line, split_wall, transfer_wall_attachments},
};
use crate::{Plan, labels::format_definite_name, primitives::polygon::find_closest_on_segment};

/// New properties for some walls. A `None` field is unchanged.
#[derive(Clone, Debug, Default)]
pub struct WallChange {
    pub kind: Option<WallKind>,
    pub thickness: Option<Mm>,
    /// `Some(None)` resets the height to the default.
    pub height: Option<Option<Mm>>,
    /// The room whose size must not change. By default an exterior wall thickens outward, and an interior wall on both
    /// sides.
    pub fixed_room: Option<Id>,
}

pub fn change_walls(home: &mut Home, walls: &[Id], change: &WallChange) -> Result<(), WallEditError> {
    let (plan, mut draft) = (Plan::from_home(home), home.clone());
    for id in walls {
        let (wall, shape) =
            draft.walls.get_mut(id).zip(plan.get_wall(id)).ok_or_else(|| WallEditError::from_missing_record("wall"))?;
        let kind = change.kind.unwrap_or(wall.kind);
        let default_value = if kind == wall.kind { wall.get_thickness() } else { WallSpec::from_kind(kind).thickness };
        let thickness = change.thickness.unwrap_or(default_value).clamp(-1, limits::MAX_THICKNESS_MM + 1);
        if kind == WallKind::Divider && home.openings.values().any(|it| it.wall == *id) {
            return Err(WallEditError::new(
                "A divider cannot hold a door or a window.",
                "Remove those from the wall first.",
            ));
        }
        let kept = |room: &Option<Id>| room.is_some() && (change.fixed_room.is_none() || *room == change.fixed_room);
        let growth = thickness - wall.get_thickness();
        let left = match (kept(&shape.rooms[0]), kept(&shape.rooms[1])) {
            (true, false) => wall.left,
            (false, true) => wall.left + growth,
            _ => wall.left + growth / 2,
        };
        wall.left = left.min(thickness).max(0);
        wall.right = thickness - wall.left;
        wall.height = change.height.unwrap_or(wall.height.filter(|_| kind == wall.kind));
        wall.kind = kind;
    }
    super::invariants::validate_ranges(&draft)
        .map_err(|detail| WallEditError::new(detail, "Give a figure within those limits."))?;
    move_wall_attachments(home, &plan, &mut draft);
    commit_draft(home, draft, OpeningCollisionPolicy::Slide)
}

/// Splits `wall` at the point nearest to `near`, so that each part can move independently.
pub fn cut_wall(home: &mut Home, wall: &Id, near: DVec2) -> Result<(), WallEditError> {
    let line = get_wall_line(home, wall).ok_or_else(|| WallEditError::from_missing_record("wall"))?;
    let at = find_closest_on_segment(line, near);
    if !line.iter().all(|end| end.distance(at) >= 50.0) {
        return Err(WallEditError::new("There is a corner there already.", "Cut the wall further from its ends."));
    }
    let level = home.walls.get(wall).and_then(|wall| home.corners.get(&wall.start)).map(|corner| corner.level.clone());
    let mut draft = home.clone();
    split_wall(&mut draft, wall, &level.unwrap_or_default(), vec![at.into()]);
    commit_draft(home, draft, OpeningCollisionPolicy::Reject)
}

/// Removes `walls` and their openings. The adjacent rooms merge, and furniture stays.
pub fn remove_walls(home: &mut Home, walls: &[Id]) -> Result<(), WallEditError> {
    remove_draft_walls(home, home.clone(), walls)
}

fn remove_draft_walls(home: &mut Home, mut draft: Home, walls: &[Id]) -> Result<(), WallEditError> {
    let removed: Option<Vec<_>> = walls.iter().map(|id| draft.walls.remove(id)).collect();
    for wall in removed.ok_or_else(|| WallEditError::from_missing_record("wall"))? {
        merge_collinear_walls(&mut draft, &wall.start);
        merge_collinear_walls(&mut draft, &wall.end);
    }
    commit_draft(home, draft, OpeningCollisionPolicy::Slide)
}

/// Merges two identical collinear walls if they are the only walls at `corner`.
fn merge_collinear_walls(home: &mut Home, corner: &Id) -> Option<()> {
    let meeting: Vec<_> =
        iter_corner_walls(home, corner).filter_map(|(id, _)| Some((id.clone(), home.walls.get(id)?.clone()))).collect();
    let [one, two] = &meeting[..] else { return None };
    let ((kept, first), (removed_id, second)) = if one.1.end == *corner { (one, two) } else { (two, one) };
    let whole = Wall { end: second.end.clone(), ..first.clone() };
    let (at, line) =
        (home.corners.get(corner)?.at.to_vec2(), [get_wall_line(home, kept)?[0], get_wall_line(home, removed_id)?[1]]);
    let is_same_wall = first.end == second.start && Wall { start: first.start.clone(), ..second.clone() } == whole;
    if is_same_wall && find_closest_on_segment(line, at).distance(at) < 1.5 {
        home.walls.insert(kept.clone(), whole);
        transfer_wall_attachments(home, removed_id, kept);
        home.walls.remove(removed_id);
    }
    Some(())
}

/// Removes every wall between two rooms. The main room, or else the larger, keeps its name.
pub fn merge_rooms(home: &mut Home, one: &Id, two: &Id) -> Result<(), WallEditError> {
    let plan = Plan::from_home(home);
    let between = plan
        .walls
        .iter()
        .filter(|wall| [one, two].iter().all(|room| wall.rooms.iter().flatten().any(|id| id == *room)));
    let walls: Vec<_> = between.map(|wall| wall.id.clone()).collect();
    if walls.is_empty() || one == two {
        return Err(WallEditError::new("Those two rooms have no wall between them.", "Choose a room next to it."));
    }
    remove_walls(home, &walls)
}

/// Removes `room` and the walls that no other room shares. Its shared dividers become solid walls.
pub fn remove_room(home: &mut Home, room: &Id) -> Result<(), WallEditError> {
    let (plan, mut draft) = (Plan::from_home(home), home.clone());
    let record = draft.rooms.remove(room).ok_or_else(|| WallEditError::from_missing_record("room"))?;
    let boundary_walls = plan.walls.iter().filter(|wall| wall.rooms.iter().flatten().any(|id| id == room));
    let (own, shared): (Vec<_>, Vec<_>) =
        boundary_walls.partition(|wall| wall.rooms.iter().flatten().all(|id| id == room));
    if !shared.is_empty() && own.iter().all(|wall| wall.rooms[0] == wall.rooms[1]) {
        let detail = format!("Other rooms lie all round {}.", format_definite_name(&record.name));
        return Err(WallEditError::new(detail, "Merge it with one of them instead."));
    }
    for shape in shared.iter().filter(|wall| wall.kind == WallKind::Divider) {
        let Some(wall) = draft.walls.get_mut(&shape.id) else { continue };
        wall.kind = WallKind::Solid;
        *(if shape.rooms[0].as_ref() == Some(room) { &mut wall.left } else { &mut wall.right }) =
            super::DEFAULT_WALL_THICKNESS_MM;
    }
    remove_draft_walls(home, draft, &own.iter().map(|wall| wall.id.clone()).collect::<Vec<_>>())
}
