//! What a carried item can hit on one level. Loose furniture is assumed to be moved aside.

use std::collections::BTreeSet;

use alcove_scene::{Home, Id, Item, Kind, OpeningKind, RoomType, WallKind};
use glam::DVec2;

use super::{
    segment::{LineSegment, OverheadEdge},
    wall_index::WallIndex,
};
use crate::{
    Plan,
    plan::{OpeningShape, RoomShape, clear_width::LEAF_THICKNESS_MM},
    primitives::{footprint::compute_footprint, polygon::iter_edges},
};

/// Distance in mm from the wall at which the space for a leaf folded back to 180° is tested.
const FOLDED_LEAF_OFFSET: f64 = 140.0;

#[derive(Default)]
pub(super) struct LevelObstacles {
    /// The outlines of the fixtures. Their edges are in `walls` too.
    pub fixtures: Vec<Vec<DVec2>>,
    pub walls: Vec<LineSegment>,
    pub leaves: Vec<LineSegment>,
    pub overheads: Vec<OverheadEdge>,
}

/// The balcony or common stairs from which the entrance `opening` is entered, if the plan shows one.
pub(super) fn find_entrance_approach_room<'a>(home: &Home, opening: &'a OpeningShape) -> Option<&'a Id> {
    let is_outdoors =
        |id: &&Id| home.rooms.get(id).is_some_and(|room| matches!(room.purpose, RoomType::Balcony | RoomType::Stairs));
    opening
        .rooms
        .iter()
        .flatten()
        .find(is_outdoors)
        .filter(|_| opening.entrance && opening.rooms.iter().all(Option::is_some))
}

impl LevelObstacles {
    pub fn from_level(home: &Home, plan: &Plan, level: &Id) -> Self {
        let is_obstacle = |item: &&Item| {
            item.kind.is_fixture()
                && !matches!(item.kind, Kind::Stairs | Kind::Socket | Kind::Switch)
                && item.level == *level
        };
        let mut obstacles = Self {
            fixtures: home.items.values().filter(is_obstacle).map(compute_footprint).collect(),
            ..Self::default()
        };
        let porches: BTreeSet<_> =
            plan.openings.iter().filter_map(|opening| find_entrance_approach_room(home, opening)).collect();
        for room in plan.rooms.iter().filter(|room| room.level == *level && !porches.contains(&room.id)) {
            obstacles.add_room(plan, room);
        }
        obstacles.walls.extend(obstacles.fixtures.iter().flat_map(|outline| iter_edges(outline)));
        let wall_index = WallIndex::new(obstacles.walls.clone());
        for opening in plan.openings.iter().filter(|opening| opening.level == *level && opening.kind.is_passable()) {
            obstacles.add_doorway(opening, &wall_index);
        }
        obstacles
    }

    /// Adds the wall faces of `room` without its doorways, and the edge of its ceiling along each divider.
    fn add_room(&mut self, plan: &Plan, room: &RoomShape) {
        for run in &room.runs {
            if run.kind == WallKind::Divider {
                self.overheads.push(OverheadEdge { line: [run.start, run.end], height: room.ceiling.into() });
                continue;
            }
            let is_doorway = |id: &Id| plan.get_opening(id).is_some_and(|opening| opening.kind.is_passable());
            let mut gaps: Vec<_> =
                run.openings.iter().filter(|gap| is_doorway(&gap.id)).map(|gap| (gap.from, gap.to)).collect();
            gaps.sort_by(|a, b| a.0.total_cmp(&b.0));
            let mut start = 0.0;
            for (end, next_start) in gaps.into_iter().chain([(run.get_length(), 0.0)]) {
                self.walls.extend((end > start + 1.0).then(|| [run.get_point_at(start), run.get_point_at(end)]));
                start = next_start;
            }
        }
    }

    /// Adds the frame, lintel and open leaves of `opening`.
    fn add_doorway(&mut self, opening: &OpeningShape, wall_index: &WallIndex) {
        let half_depth = opening.get_normal() * opening.thickness / 2.0;
        let create_jamb = |end: DVec2| [end - half_depth, end + half_depth];
        self.walls.extend(opening.get_clear_span(false).map(create_jamb));
        let height = opening.get_clear_height();
        let lintels =
            [half_depth, -half_depth].map(|offset| OverheadEdge { line: opening.ends.map(|end| end + offset), height });
        self.overheads.extend(lintels);
        if opening.kind == OpeningKind::SlidingDoor {
            let (half_thickness, [panel_end, _]) =
                (opening.get_normal() * LEAF_THICKNESS_MM, opening.get_clear_span(true));
            self.leaves.push([panel_end - half_thickness, panel_end + half_thickness]);
            self.leaves
                .extend([half_thickness, -half_thickness].map(|offset| [opening.ends[0] + offset, panel_end + offset]));
        }
        for leaf in &opening.leaves {
            let (closed, open) = (leaf.closed - leaf.hinge, leaf.open - leaf.hinge);
            let folded_start = leaf.hinge + open.normalize_or_zero() * FOLDED_LEAF_OFFSET;
            let can_fold_back = !wall_index.has_crossing([folded_start, folded_start - closed]);
            let tip = leaf.hinge + if can_fold_back { open.normalize_or_zero() * LEAF_THICKNESS_MM } else { open };
            let offset = closed.normalize_or_zero() * LEAF_THICKNESS_MM;
            self.leaves.extend([
                [leaf.hinge, leaf.hinge + offset],
                [leaf.hinge + offset, tip + offset],
                [tip + offset, tip],
            ]);
        }
    }
}
