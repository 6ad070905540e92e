//! One level as SVG, with the changed items and the conflicts marked.

use std::sync::Arc;

use alcove_geometry::{
    Layout, Plan,
    checks::{Conflict, Severity, find_conflicts, fixes::attach_fixes},
    primitives::footprint::compute_footprint,
};
use alcove_scene::{Home, Id, Item};
use alcove_shapes::plan::{draw_building, draw_level, filter_to_room};
use serde::{Deserialize, Serialize};

const MAX_CONFLICTS: usize = 20;
/// As fractions of the longer side.
const LEVEL_MARGIN: f64 = 0.02;
const ROOM_MARGIN: f64 = 0.06;

#[derive(Serialize, Deserialize)]
pub struct PlanView {
    svg: String,
    view_box: String,
    /// The room that the change or the request is about.
    room: Option<RoomView>,
    /// The id and the name of each level that is not drawn.
    other_levels: Vec<(Id, String)>,
    highlights: Vec<Polygon>,
    /// The errors and warnings of `room`, or else of the home, most severe first.
    conflicts: Vec<ConflictView>,
    /// The number of the home's other errors and warnings.
    other_conflict_count: usize,
}

/// Plan coordinates in mm.
type Polygon = Vec<[f64; 2]>;

#[derive(Serialize, Deserialize)]
struct RoomView {
    id: Id,
    name: String,
    view_box: String,
}

#[derive(Serialize, Deserialize)]
struct ConflictView {
    id: String,
    severity: Severity,
    detail: String,
    fix: Option<String>,
    footprints: Vec<Polygon>,
}

/// The level of an item, a room, a wall or an opening.
fn find_record_level<'a>(home: &'a Home, id: &Id) -> Option<&'a Id> {
    let wall = home.walls.get(home.openings.get(id).map_or(id, |opening| &opening.wall));
    let wall_level = wall.and_then(|wall| home.corners.get(&wall.start)).map(|corner| &corner.level);
    wall_level.or(home.items.get(id).map(|item| &item.level)).or(home.rooms.get(id).map(|room| &room.level))
}

impl PlanView {
    pub fn new(home: &Home, plan: &Arc<Plan>, room_id: Option<&Id>, level_id: Option<&Id>, highlighted: &[Id]) -> Self {
        let items: Vec<&Item> = highlighted.iter().filter_map(|id| home.items.get(id)).collect();
        let mut rooms = items.iter().filter_map(|item| plan.find_item_room(item));
        let common_room = rooms.next().filter(|first| rooms.all(|other| other.id == first.id));
        let level_id = level_id.filter(|id| home.levels.get(id).is_some());
        let room = room_id.and_then(|id| plan.get_room(id)).or(common_room).filter(|_| level_id.is_none());
        let changed_level = highlighted.iter().find_map(|id| find_record_level(home, id));
        let level = level_id.or(room.map(|room| &room.level)).or(changed_level);
        let level = level.cloned().unwrap_or_else(|| home.get_ground_level());
        let list_footprints = |ids: &[Id]| -> Vec<Polygon> {
            let items = ids.iter().filter_map(|id| home.items.get(id)).filter(|item| item.level == level);
            items.map(|item| compute_footprint(item).iter().map(|point| point.round().to_array()).collect()).collect()
        };

        let layout = Layout::new(home, plan);
        let mut conflicts = find_conflicts(&layout);
        conflicts.retain(|conflict| conflict.severity != Severity::Hint);
        let total_count = conflicts.len();
        conflicts.retain(|conflict| room.is_none_or(|room| conflict.room.as_ref() == Some(&room.id)));
        conflicts.truncate(MAX_CONFLICTS);
        attach_fixes(&layout, &mut conflicts);
        let describe_conflict = |Conflict { key, severity, detail, fix, items, .. }| ConflictView {
            id: key,
            severity,
            detail,
            fix: fix.map(|fix| fix.description),
            footprints: list_footprints(&items),
        };

        let other_levels = home.levels.iter().filter(|(id, _)| **id != level);
        let drawing = draw_level(home, plan, &level);
        Self {
            svg: drawing.to_svg(),
            view_box: drawing.format_view_box(LEVEL_MARGIN),
            room: room.map(|room| RoomView {
                id: room.id.clone(),
                name: home.rooms.get(&room.id).map(|room| room.name.clone()).unwrap_or_default(),
                view_box: draw_building(home, &filter_to_room(plan, &room.id), &level).format_view_box(ROOM_MARGIN),
            }),
            other_levels: other_levels.map(|(id, other)| (id.clone(), other.name.clone())).collect(),
            // A change to several rooms, such as furnishing the home, lists only its first few items.
            highlights: if room.is_some() { list_footprints(highlighted) } else { Vec::new() },
            other_conflict_count: total_count - conflicts.len(),
            conflicts: conflicts.into_iter().map(describe_conflict).collect(),
        }
    }
}
