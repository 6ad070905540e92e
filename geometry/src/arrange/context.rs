//! The inputs that every step of the search shares, and the spatial queries on them.

use std::{cell::RefCell, collections::BTreeMap, rc::Rc};

use alcove_scene::{Item, Kind, WallKind};
use glam::DVec2;

use super::{
    circulation::CirculationScorer,
    floor::RoomFloor,
    inventory::{Inventory, ItemCandidate},
    partial_layout::PartialLayout,
    rect::OrientedRect,
    specs::ItemSpec,
    zone::Zone,
};
use crate::{
    checks::report::{is_in_view, is_same_decor},
    plan::WallRun,
};

/// The gap for curtains behind an item at a window, and how far to its side a window counts.
const CURTAIN_GAP_MM: f64 = 125.0;
const CURTAIN_OVERHANG_MM: f64 = 150.0;
/// Added to the depth by which a seat is tucked under its table, to keep their outlines apart.
const TUCK_TOLERANCE_MM: f64 = 5.0;
const MAX_HEIGHT_AT_RAILING_MM: f64 = 1200.0;
/// An intermediate pose along a wall keeps at least this fraction of a step from the end poses.
const MIN_END_STEP_FRACTION: f64 = 0.3;
const MAX_STEPS_PER_SIDE: f64 = 20.0;
/// Two walls form a corner if the sine of the angle between them exceeds this.
const CORNER_MIN_SINE: f64 = 0.7;
/// A shorter wall, such as a window's reveal, makes no corner to stand anything in.
const MIN_CORNER_WALL_MM: f64 = 450.0;

pub(super) struct SearchContext<'a> {
    pub floor: RoomFloor<'a>,
    pub circulation: CirculationScorer,
    pub inventory: Inventory<'a>,
    pub zone: &'a Zone<'a>,
    /// What the seats should face. If empty, it is the TV.
    pub focus_targets: Vec<OrientedRect>,
    /// The poses of each dining table in the empty room, by inventory index.
    pub table_poses: RefCell<BTreeMap<usize, Rc<[TablePose]>>>,
    /// The area in m² that each measured table cuts off, by the center and one corner of its seated zone.
    pub cut_off_areas: RefCell<BTreeMap<[[u64; 2]; 2], f64>>,
    /// The fraction of an outdoor room's sun at each grid cell that has been measured.
    pub sun_fractions: RefCell<BTreeMap<[i32; 2], f64>>,
}

/// A pose of a dining table, with its score in points.
#[derive(Clone, Copy)]
pub(super) struct TablePose {
    pub score: f64,
    pub rect: OrientedRect,
    /// Whether the chairs form a circle, as opposed to two rows.
    pub is_circular: bool,
    /// Whether its back is against a wall, so that it has one row of chairs.
    pub is_along_wall: bool,
}

/// A pose with its back to a wall.
#[derive(Clone, Copy)]
pub(super) struct WallPose<'a> {
    pub rect: OrientedRect,
    pub run: &'a WallRun,
    /// The free length of wall in mm to its left and to its right.
    pub slack: [f64; 2],
}

impl WallPose<'_> {
    /// Its distance in mm from the middle of its free span.
    pub fn get_center_offset(&self) -> f64 {
        (self.slack[0] - self.slack[1]).abs() / 2.0
    }

    pub fn get_min_slack(&self) -> f64 {
        self.slack[0].min(self.slack[1])
    }
}

impl<'a> SearchContext<'a> {
    pub fn get_item(&self, candidate: &ItemCandidate) -> &'a Item {
        self.inventory.items[candidate.inventory_index].item
    }

    pub fn is_existing(&self, candidate: &ItemCandidate) -> bool {
        self.inventory.items[candidate.inventory_index].is_existing()
    }

    pub fn rank_candidates(&self, layout: &PartialLayout, spec: ItemSpec, max_count: usize) -> Vec<ItemCandidate> {
        self.rank_candidates_where(layout, spec, &|_| true, max_count)
    }

    /// As `rank_candidates`, among the offered items that `accepts`. No decoration of `layout` is offered again.
    pub fn rank_candidates_where(
        &self,
        layout: &PartialLayout,
        spec: ItemSpec,
        accepts: &dyn Fn(&Item) -> bool,
        max_count: usize,
    ) -> Vec<ItemCandidate> {
        let is_repeat = |item: &Item| {
            let existing =
                self.inventory.iter_by_kind(spec.kind).map(|(_, entry)| entry).take_while(|it| it.is_existing());
            let placed = layout.iter_by_kind(spec.kind).map(|(_, placed)| self.get_item(&placed.candidate));
            existing.map(|entry| entry.item).chain(placed).any(|other| is_same_decor(item, other))
        };
        self.inventory.rank_candidates(
            spec,
            &|index| layout.is_used(index),
            &|item| accepts(item) && !is_repeat(item),
            max_count,
        )
    }

    /// The best offered item for `spec`, whatever the room has already.
    pub fn find_new_candidate(&self, spec: ItemSpec) -> Option<ItemCandidate> {
        self.inventory.rank_candidates(spec, &|_| true, &|_| true, 1).pop()
    }

    /// The distance in mm from the axis of `seat` to the nearest focus that it faces.
    pub fn measure_focus_offset(&self, seat: &OrientedRect) -> Option<f64> {
        let faced = self.focus_targets.iter().filter(|it| is_in_view(seat.center, seat.front, it.center, it.front));
        faced.map(|target| seat.to_local(target.center).x.abs()).reduce(f64::min)
    }

    pub fn find_best_candidate(&self, layout: &PartialLayout, spec: ItemSpec) -> Option<ItemCandidate> {
        self.rank_candidates(layout, spec, 1).pop()
    }

    /// Up to `count` items for `spec`: the existing ones, and then copies of one offered item.
    pub fn find_matching_set(&self, layout: &PartialLayout, spec: ItemSpec, count: usize) -> Vec<ItemCandidate> {
        let mut set: Vec<ItemCandidate> = Vec::new();
        for _ in 0..count {
            let is_used =
                |index| layout.is_used(index) || set.iter().any(|candidate| candidate.inventory_index == index);
            let copy = set.last().filter(|last| !self.is_existing(last)).copied();
            set.extend(copy.or_else(|| self.inventory.rank_candidates(spec, &is_used, &|_| true, 1).pop()));
        }
        set
    }

    /// Whether `candidate` may stand on `rect` in `layout`.
    pub fn can_place(&self, layout: &PartialLayout, candidate: &ItemCandidate, rect: &OrientedRect) -> bool {
        let is_see_through = candidate.kind == Kind::Plant || candidate.kind.is_seat() || candidate.kind.is_table();
        candidate.is_fixed()
            || layout.is_available(rect)
                && self.floor.can_place(rect, if is_see_through { 0.0 } else { candidate.total_height })
    }

    /// As `can_place`, ignoring the front `tuck_depth` mm of the seat, which are under its table.
    pub fn can_place_seat(
        &self,
        layout: &PartialLayout,
        seat: &ItemCandidate,
        rect: &OrientedRect,
        tuck_depth: f64,
    ) -> bool {
        let size = seat.size - DVec2::Y * (tuck_depth + TUCK_TOLERANCE_MM);
        self.can_place(layout, seat, &OrientedRect::from_back(rect.get_back_center(), rect.front, size))
    }

    /// The free distance in front of `rect` in `layout`, at most `max_distance`.
    pub fn measure_clearance(&self, layout: &PartialLayout, rect: &OrientedRect, max_distance: f64) -> f64 {
        let edges = layout.contents.iter_obstacles().flat_map(|item| item.rect.get_edges());
        rect.measure_clearance(edges, self.floor.measure_clearance(rect, max_distance))
    }

    /// Whether `rect` is on a line along which people cross the room.
    pub fn is_on_direct_path(&self, rect: &OrientedRect) -> bool {
        self.floor.direct_paths.iter().any(|path| rect.clip_line(path.segment).is_some())
    }

    /// The intervals of `run`, in mm from its start, in which an item of `depth` and `height` could stand.
    pub fn find_free_spans(&self, layout: &PartialLayout, run: &WallRun, depth: f64, height: f64) -> Vec<(f64, f64)> {
        let floor = &self.floor;
        let strip = OrientedRect::from_edge([run.start, run.end], depth).with_offset(0.0, floor.wall_gap);
        let windows = floor.windows.iter().filter(|window| height > window.max_item_height).map(|window| &window.rect);
        let overhangs = floor.overhangs.iter().filter(|(_, bottom)| height > *bottom).map(|(rect, _)| rect);
        let zones = floor.reserved_zones.iter().chain(windows).chain(overhangs).chain(&layout.contents.reserved_zones);
        let obstacles =
            zones.chain(layout.contents.iter_obstacles().map(|item| &item.rect)).filter(|rect| rect.overlaps(&strip));
        let mut occupied: Vec<_> = obstacles.filter_map(|rect| strip.project_ring(&rect.get_corners())).collect();
        occupied.extend(
            floor.edges.iter().filter_map(|edge| strip.clip_line(*edge)).map(|[a, b]| (a.x.min(b.x), a.x.max(b.x))),
        );
        let half_length = strip.half_size.x;
        occupied.push((half_length, half_length));
        occupied.sort_by(|a, b| a.0.total_cmp(&b.0));
        let (mut free_start, mut spans) = (-half_length, Vec::new());
        for (start, end) in occupied {
            if start - free_start > 2.0 * floor.wall_gap {
                spans.push((free_start + half_length + floor.wall_gap, start + half_length - floor.wall_gap));
            }
            free_start = free_start.max(end);
        }
        spans
    }

    /// The poses of `candidate` against a wall: at the ends and the middle of each free span, and every `step` mm
    /// between.
    pub fn find_wall_poses(&self, layout: &PartialLayout, candidate: &ItemCandidate, step: f64) -> Vec<WallPose<'a>> {
        let mut poses = Vec::new();
        for run in &self.floor.walls {
            if let Some(rect) = candidate.fixed_rect {
                return vec![WallPose { rect, run, slack: [0.0; 2] }];
            }
            if run.get_length() < candidate.size.x
                || run.kind == WallKind::Railing && candidate.height > MAX_HEIGHT_AT_RAILING_MM
            {
                continue;
            }
            for (start, end) in self.find_free_spans(layout, run, candidate.size.y, candidate.total_height) {
                let slack = (end - start - candidate.size.x) / 2.0;
                let step_count = (slack / step - MIN_END_STEP_FRACTION).floor().clamp(0.0, MAX_STEPS_PER_SIDE) as i32;
                let offsets = (-step_count..=step_count).map(|index| f64::from(index) * step).chain([-slack, slack]);
                for offset in offsets.filter(|_| slack >= 0.0) {
                    let back_center =
                        run.get_point_at((start + end) / 2.0 + offset) + run.get_inward_normal() * self.floor.wall_gap;
                    let flush = OrientedRect::from_back(back_center, run.get_inward_normal(), candidate.size);
                    let is_at_window = self.floor.is_under_window(&flush.with_padding(CURTAIN_OVERHANG_MM, 0.0));
                    let with_gap = is_at_window.then(|| flush.with_offset(0.0, CURTAIN_GAP_MM));
                    let rect = with_gap.into_iter().chain([flush]).find(|rect| self.can_place(layout, candidate, rect));
                    poses.extend(rect.map(|rect| WallPose { rect, run, slack: [slack + offset, slack - offset] }));
                }
            }
        }
        poses
    }

    /// The room's convex corners, each as its position and the inward normals of its two walls.
    pub fn iter_corners(&self) -> impl Iterator<Item = (DVec2, DVec2, DVec2)> + '_ {
        let is_corner = |(a, b): &(&WallRun, &WallRun)| {
            a.kind != WallKind::Divider
                && b.kind != WallKind::Divider
                && a.get_length().min(b.get_length()) >= MIN_CORNER_WALL_MM
                && a.get_direction().perp_dot(b.get_direction()) > CORNER_MIN_SINE
        };
        self.floor
            .rooms
            .iter()
            .flat_map(|room| room.runs.iter().zip(room.runs.iter().cycle().skip(1)))
            .filter(is_corner)
            .map(|(a, b)| (a.end, a.get_inward_normal(), b.get_inward_normal()))
    }
}
