//! A zone prepared for arranging: its walls, fixed obstacles, reserved zones, windows and doorways.

use alcove_scene::{Id, Item, Kind, RoomType, WallKind};
use glam::DVec2;

use super::{
    MM2_PER_M2,
    clearances::RequiredClearances,
    rect::{OrientedRect, PlanSegment},
    zone::Zone,
};
use crate::{
    Layout,
    layout::window_covering::is_glazed,
    plan::{DoorLeaf, OpeningShape, RoomShape, WallRun},
    primitives::{
        footprint::compute_footprint,
        polygon::{Bounds, compute_signed_area, contains_point, find_closest_on_segment, iter_edges},
    },
    routes::direct_paths::{
        DirectPath, DoorApproach, find_direct_paths, find_entry_axis, find_entry_point, find_serving_point,
        is_inner_divider, list_door_approaches, list_outer_segments,
    },
};

/// Items stand this far from a wall, since real walls are not exactly straight.
const WALL_GAP_MM: f64 = 12.0;
/// No item is placed against a shorter wall.
const MIN_WALL_LENGTH_MM: f64 = 300.0;
/// A part of a room that is this wide is no alcove, however wide the rest is.
const AMPLE_WIDTH_MM: f64 = 3800.0;
/// An item obstructs walking if its top is above the first and its underside below the second.
const MAX_STEP_OVER_MM: f64 = 60.0;
const MIN_OVERHANG_MM: f64 = 500.0;

/// Depth of the zone in front of a window, in which an item may exceed the sill by `MAX_ABOVE_SILL_MM`.
const WINDOW_ZONE_DEPTH_MM: f64 = 310.0;
const MAX_ABOVE_SILL_MM: f64 = 200.0;

const STAIR_CLEARANCE_MM: f64 = 750.0;
const RADIATOR_CLEARANCE_MM: f64 = 160.0;
/// A fixture further than this from the room needs none of its floor.
const MAX_AISLE_MM: f64 = 1500.0;
/// A fixture is in the room if it crosses the boundary by more than this.
const FIXTURE_OVERLAP_MM: f64 = 20.0;
/// A shorter edge of a kitchen run, bathtub or shower is its end, and needs no aisle.
const MAX_FIXTURE_END_MM: f64 = 720.0;
/// The ray that tests for a wall between a fixture and its aisle: its start, and its thickness.
const AISLE_PROBE_OFFSET_MM: f64 = 30.0;
const AISLE_PROBE_THICKNESS_MM: f64 = 4.0;

const LANDING_PADDING_MM: f64 = 30.0;
const SWING_PADDING_MM: f64 = 40.0;
/// Two rectangles, each this fraction of a leaf's length one way and its whole length the other, cover its swing.
const SWING_RECT_FRACTION: f64 = 0.72;
/// The floor left at each end of a kitchen run: for a missing fridge or along a divider, and otherwise.
const APPLIANCE_GAP_MM: f64 = 650.0;
const KITCHEN_END_GAP_MM: f64 = 250.0;
const HEARTH_DEPTH_MM: f64 = 700.0;
const MIN_DIVIDER_LENGTH_MM: f64 = 500.0;
/// A divider shorter than the first is kept clear whole. A longer one gets a crossing as wide as the second.
const MAX_WHOLE_CROSSING_MM: f64 = 1500.0;
const CROSSING_WIDTH_MM: f64 = 1000.0;
/// Added to the storage clearance for the depth of a crossing.
const CROSSING_EXTRA_DEPTH_MM: f64 = 150.0;
/// Offsets of a crossing from the divider's middle, as fractions of the free length, in order of preference.
const CROSSING_OFFSET_FRACTIONS: [f64; 5] = [0.0, 0.25, -0.25, 0.5, -0.5];

pub(super) struct WindowZone<'a> {
    pub id: &'a Id,
    pub room: &'a RoomShape,
    pub rect: OrientedRect,
    /// The height in mm of the tallest item allowed in `rect`.
    pub max_item_height: f64,
    pub is_door: bool,
}

pub(super) struct RoomFloor<'a> {
    /// It holds only the fixed items.
    pub layout: &'a Layout,
    /// The rooms of the zone, and the first of them.
    pub rooms: Vec<&'a RoomShape>,
    pub shape: &'a RoomShape,
    pub clearances: RequiredClearances,
    /// The solid walls and the railings.
    pub walls: Vec<&'a WallRun>,
    /// The room's boundary, and then the outlines of `fixed_items` and of stairwells.
    pub edges: Vec<PlanSegment>,
    boundary_edge_count: usize,
    /// `edges` without those of stairs, which can be walked on.
    pub barriers: Vec<PlanSegment>,
    /// The outlines of holes and obstacles.
    pub islands: Vec<Vec<DVec2>>,
    /// Fixtures and locked items.
    pub fixed_items: Vec<&'a Item>,
    /// Zones in which no item may stand.
    pub reserved_zones: Vec<OrientedRect>,
    pub door_swings: Vec<OrientedRect>,
    /// The floor from which each fixture is used.
    pub fixture_zones: Vec<OrientedRect>,
    /// The floor in front of each doorway, facing into the room.
    pub landings: Vec<OrientedRect>,
    pub windows: Vec<WindowZone<'a>>,
    pub glazed_doors: Vec<WindowZone<'a>>,
    /// What hangs on a wall or from the ceiling, each with the height in mm of its underside.
    pub overhangs: Vec<(OrientedRect, f64)>,
    /// The home's entrances that open into the zone, each with its room.
    pub entrances: Vec<(&'a RoomShape, &'a OpeningShape)>,
    /// The point just inside the doorway by which the zone is normally entered.
    pub entry: Option<DVec2>,
    pub entry_axis: Option<PlanSegment>,
    pub direct_paths: Vec<DirectPath>,
    pub door_approaches: Vec<DoorApproach>,
    pub kitchen_floor: Vec<OrientedRect>,
    /// Each kitchen island or peninsula with a plain back, facing away from its aisle.
    pub island_backs: Vec<OrientedRect>,
    /// The point from which food is carried.
    pub kitchen: Option<DVec2>,
    /// The diameter in mm of the largest circle in the first room, at most `AMPLE_WIDTH_MM`.
    pub max_width: f64,
    /// Unit direction of the longest wall.
    pub axis: DVec2,
    /// Distance in mm between a wall and an item, skirting included.
    pub wall_gap: f64,
}

/// Whether an item between the heights `bottom` and `top` obstructs walking.
pub(super) fn is_obstructing(bottom: f64, top: f64) -> bool {
    top > MAX_STEP_OVER_MM && bottom < MIN_OVERHANG_MM
}

impl<'a> RoomFloor<'a> {
    /// `layout` holds only the fixed items.
    pub fn new(layout: &'a Layout, zone: &Zone<'a>) -> Self {
        let (home, plan, shape) = (layout.building(), layout.plan(), zone.rooms[0]);
        let all_runs = zone.rooms.iter().copied().flat_map(|room| room.runs.iter().map(move |run| (room, run)));
        let runs = Vec::from_iter(all_runs.filter(|(_, run)| !is_inner_divider(run, &zone.rooms)));
        let boundary: Vec<PlanSegment> =
            runs.iter().flat_map(|(_, run)| list_outer_segments(run, &zone.rooms)).collect();
        let walls = runs.iter().map(|(_, run)| *run);
        let zoned_rooms = layout.list_zoned_rooms(shape);
        let kitchen_floor = layout.list_kitchen_floor(&shape.id).into_iter().map(|strip| {
            let back_center = strip.to_plan(strip.width / 2.0, 0.0);
            OrientedRect::from_back(back_center, strip.get_outward_normal(), DVec2::new(strip.width, strip.depth))
        });
        let mut floor = Self {
            layout,
            rooms: zone.rooms.clone(),
            shape,
            clearances: RequiredClearances::new(home.settings.accessibility, zone.assignment.is_compact),
            walls: walls.filter(|run| run.kind != WallKind::Divider && run.get_length() > MIN_WALL_LENGTH_MM).collect(),
            boundary_edge_count: boundary.len(),
            edges: boundary.clone(),
            barriers: boundary,
            islands: zone.rooms.iter().flat_map(|room| room.holes.clone()).collect(),
            fixed_items: Vec::new(),
            reserved_zones: Vec::new(),
            door_swings: Vec::new(),
            fixture_zones: Vec::new(),
            landings: Vec::new(),
            windows: Vec::new(),
            glazed_doors: Vec::new(),
            overhangs: Vec::new(),
            entrances: Vec::new(),
            entry: find_entry_point(layout, &zoned_rooms),
            entry_axis: find_entry_axis(layout, &zoned_rooms),
            direct_paths: find_direct_paths(layout, &zoned_rooms),
            door_approaches: list_door_approaches(layout, &zoned_rooms),
            kitchen_floor: kitchen_floor.collect(),
            island_backs: Vec::new(),
            kitchen: find_serving_point(layout, &zoned_rooms),
            max_width: iter_edges(&shape.outer)
                .map(|edge| 2.0 * find_closest_on_segment(edge, shape.center).distance(shape.center))
                .fold(AMPLE_WIDTH_MM, f64::min),
            axis: shape.get_main_axis(),
            wall_gap: WALL_GAP_MM
                + zone
                    .rooms
                    .iter()
                    .filter_map(|it| home.rooms.get(&it.id))
                    .map(|it| f64::from(it.skirting))
                    .fold(0.0, f64::max),
        };
        layout
            .iter_items_near(&shape.level, Bounds::from_points(floor.iter_corner_points()), MAX_AISLE_MM)
            .filter(|placed| !crate::layout::collision::is_wall_covering(&placed.item))
            .for_each(|placed| floor.add_fixed_item(&placed.item));
        layout
            .iter_stairwells(&shape.level)
            .for_each(|stairs| floor.add_stairwell(OrientedRect::from_item(&stairs.item)));
        for (room, run) in runs {
            for span in &run.openings {
                let Some(opening) = plan.get_opening(&span.id) else { continue };
                floor.add_opening(room, opening, [run.get_point_at(span.from), run.get_point_at(span.to)]);
            }
            if run.kind == WallKind::Divider {
                let segments = list_outer_segments(run, &zone.rooms).into_iter();
                segments
                    .filter(|[start, end]| start.distance(*end) > MIN_DIVIDER_LENGTH_MM)
                    .for_each(|it| floor.add_divider(it));
            }
        }
        for room in &zone.rooms {
            floor
                .door_swings
                .extend(plan.iter_room_openings(&room.id).flat_map(|opening| find_door_swings(room, opening)));
        }
        floor.reserved_zones.extend(floor.door_swings.iter().chain(&floor.landings));
        floor
    }

    pub fn get_boundary(&self) -> &[PlanSegment] {
        &self.edges[..self.boundary_edge_count]
    }

    pub fn iter_corner_points(&self) -> impl Iterator<Item = DVec2> + '_ {
        self.rooms.iter().flat_map(|room| room.outer.iter().copied())
    }

    pub fn contains(&self, point: DVec2) -> bool {
        self.find_room_at(point).is_some()
    }

    fn add_fixed_item(&mut self, item: &'a Item) {
        let (rect, mut outline) = (OrientedRect::from_item(item), compute_footprint(item));
        let is_in_room = self.contains(rect.center)
            || rect.with_padding(-FIXTURE_OVERLAP_MM, -FIXTURE_OVERLAP_MM).intersects_any(self.get_boundary());
        if compute_signed_area(&outline) > 0.0 {
            outline.reverse();
        }
        let is_in_kitchen = matches!(item.kind, Kind::Kitchen | Kind::Cooker | Kind::Fridge | Kind::TallCabinet);
        let depth = if is_in_kitchen { self.clearances.kitchen } else { self.clearances.bathroom };
        // The front of a run of modules is known, and its back is used only from stools.
        let has_plain_back = item.shape.kitchen.as_ref().is_some_and(|run| run.overhang == 0);
        let mut zones: Vec<OrientedRect> = match item.kind {
            Kind::Kitchen if has_plain_back => vec![rect.get_front_zone(depth)],
            Kind::Kitchen | Kind::Bathtub | Kind::Shower => {
                let is_long = |edge: &PlanSegment| {
                    edge[0].distance(edge[1]) > MAX_FIXTURE_END_MM || f64::from(item.size.width) <= MAX_FIXTURE_END_MM
                };
                iter_edges(&outline).filter(is_long).map(|edge| OrientedRect::from_edge(edge, depth)).collect()
            }
            Kind::Cooker | Kind::Fridge | Kind::TallCabinet | Kind::Washer | Kind::Sink | Kind::Toilet => {
                vec![rect.get_front_zone(depth)]
            }
            Kind::Fireplace => vec![rect.get_front_zone(HEARTH_DEPTH_MM)],
            Kind::Wardrobe
            | Kind::BuiltInWardrobe
            | Kind::BathroomCabinet
            | Kind::Chest
            | Kind::Sideboard
            | Kind::Shelf
            | Kind::Piano => {
                vec![rect.get_front_zone(self.clearances.storage)]
            }
            _ => Vec::new(),
        };
        // A kitchen beyond a divider still needs its aisle in this room.
        zones.retain(|zone| {
            let start = zone.get_back_center() + zone.front * AISLE_PROBE_OFFSET_MM;
            let probe = OrientedRect::from_edge([start, zone.center], AISLE_PROBE_THICKNESS_MM);
            !self.walls.iter().any(|run| probe.intersects_any(&[[run.start, run.end]]))
                && (self.contains(start) || !is_in_room && self.contains(zone.get_point(0.0, zone.half_size.y)))
        });
        self.reserved_zones.extend(&zones);
        self.fixture_zones.extend(zones);
        if !is_in_room {
            return;
        }
        self.fixed_items.push(item);
        if has_plain_back && self.rooms.iter().all(|room| room.find_run_behind(item).is_none()) {
            self.island_backs.push(rect.reverse_front());
        }
        if item.kind == Kind::Kitchen {
            let is_spacious = self.rooms.len() > 1 || !self.has_fridge();
            self.reserved_zones
                .push(rect.with_padding(if is_spacious { APPLIANCE_GAP_MM } else { KITCHEN_END_GAP_MM }, 0.0));
        }
        if item.kind == Kind::Stairs {
            self.reserved_zones.push(rect.with_padding(STAIR_CLEARANCE_MM, STAIR_CLEARANCE_MM));
            self.edges.extend(iter_edges(&outline));
        } else if item.kind != Kind::Socket && is_obstructing(item.bottom.into(), item.get_top().into()) {
            self.reserved_zones
                .extend((item.kind == Kind::Radiator).then(|| rect.get_front_zone(RADIATOR_CLEARANCE_MM)));
            self.edges.extend(iter_edges(&outline));
            self.barriers.extend(iter_edges(&outline));
            self.islands.push(outline);
        } else if f64::from(item.bottom) >= MIN_OVERHANG_MM {
            self.overhangs.push((rect, item.bottom.into()));
        }
    }

    /// Whether the kitchen has a fridge, as an item or as a module of a run.
    fn has_fridge(&self) -> bool {
        self.layout.iter_items().any(|placed| {
            let modules = placed.item.shape.kitchen.iter().flat_map(|run| &run.modules);
            placed.item.kind == Kind::Fridge || modules.into_iter().any(|it| it.kind.to_fixture_kind() == Kind::Fridge)
        })
    }

    /// Adds the hole over a flight from the level below, which arrives at the back of `stairwell`.
    fn add_stairwell(&mut self, stairwell: OrientedRect) {
        let landing = stairwell.reverse_front().get_front_zone(self.clearances.landing);
        self.reserved_zones.extend([stairwell, landing]);
        self.edges.extend(stairwell.get_edges());
        self.barriers.extend(stairwell.get_edges());
        self.islands.push(stairwell.get_corners().into());
        self.landings.extend(self.contains(landing.center).then_some(landing));
    }

    fn add_opening(&mut self, room: &'a RoomShape, opening: &'a OpeningShape, ends: PlanSegment) {
        let window = WindowZone {
            id: &opening.id,
            room,
            rect: OrientedRect::from_edge(ends, WINDOW_ZONE_DEPTH_MM),
            max_item_height: f64::from(opening.sill) + MAX_ABOVE_SILL_MM,
            is_door: opening.kind.is_passable(),
        };
        if !window.is_door {
            return self.windows.push(window);
        }
        self.glazed_doors.extend(is_glazed(self.layout, room, &opening.id).then_some(window));
        self.entrances.extend(opening.entrance.then_some((room, opening)));
        self.landings
            .push(OrientedRect::from_edge(ends, self.clearances.landing).with_padding(LANDING_PADDING_MM, 0.0));
    }

    /// Both rooms reserve the same part of a divider, so it can be crossed whatever each one's layout is.
    fn add_divider(&mut self, ends: PlanSegment) {
        let length = ends[0].distance(ends[1]);
        let whole = OrientedRect::from_edge(ends, self.clearances.storage + CROSSING_EXTRA_DEPTH_MM);
        let width = if length < MAX_WHOLE_CROSSING_MM { length } else { CROSSING_WIDTH_MM };
        let centered = OrientedRect { half_size: DVec2::new(width / 2.0, whole.half_size.y), ..whole };
        let crossings =
            CROSSING_OFFSET_FRACTIONS.map(|fraction| centered.with_offset(fraction * (length - width), 0.0));
        let is_free = |crossing: &OrientedRect| {
            self.fixed_items.iter().all(|item| !OrientedRect::from_item(item).overlaps(crossing))
        };
        let landing = crossings.into_iter().find(is_free).unwrap_or(whole);
        self.landings.push(landing);
    }

    /// The area of the zone, without the kitchen of an open plan.
    pub fn get_area_m2(&self) -> f64 {
        let others = self.rooms[1..].iter().filter(|room| self.layout.get_room_purpose(&room.id) != RoomType::Kitchen);
        (self.shape.area + others.map(|room| room.area).sum::<f64>()) / MM2_PER_M2
    }

    /// Whether `rect` is inside the room and clear of its fixed obstacles.
    pub fn is_free(&self, rect: &OrientedRect) -> bool {
        !rect.intersects_any(&self.edges)
            && self.rooms.iter().any(|room| contains_point(&room.outer, rect.center))
            && !self.islands.iter().any(|island| contains_point(island, rect.center))
    }

    /// Whether an item `height` mm high may stand on `rect` in the empty room.
    pub fn can_place(&self, rect: &OrientedRect, height: f64) -> bool {
        let is_under_ceiling = |room: &&RoomShape| {
            let is_low = height > f64::from(room.ceiling)
                || !room.slopes.is_empty() && height > room.get_min_ceiling(&rect.get_corners());
            !is_low || self.rooms.len() > 1 && !room.contains(rect.center)
        };
        self.rooms.iter().all(is_under_ceiling)
            && !self.overhangs.iter().any(|(zone, bottom)| height > *bottom && zone.overlaps(rect))
            && !self.reserved_zones.iter().any(|zone| zone.overlaps(rect))
            && !self.windows.iter().any(|window| height > window.max_item_height && window.rect.overlaps(rect))
            && self.is_free(rect)
    }

    /// The free distance in front of `rect` in the empty room, at most `max_distance`.
    pub fn measure_clearance(&self, rect: &OrientedRect, max_distance: f64) -> f64 {
        rect.measure_clearance(self.edges.iter().copied(), max_distance)
    }
}

/// Padded rectangles that cover what the leaves of `opening` sweep in `room`.
fn find_door_swings(room: &RoomShape, opening: &OpeningShape) -> Vec<OrientedRect> {
    let get_rects = |leaf: &DoorLeaf| {
        let (closed, front) = (leaf.closed - leaf.hinge, (leaf.open - leaf.hinge).normalize_or(DVec2::Y));
        [DVec2::new(1.0, SWING_RECT_FRACTION), DVec2::new(SWING_RECT_FRACTION, 1.0)].map(|fractions| {
            OrientedRect::from_back(leaf.hinge + closed * fractions.x / 2.0, front, fractions * closed.length())
                .with_padding(SWING_PADDING_MM, SWING_PADDING_MM)
        })
    };
    let opens_into_room =
        |[swing, _]: &[OrientedRect; 2]| room.contains(swing.get_point(0.0, -swing.half_size.y / 3.0));
    opening.leaves.iter().map(get_rects).filter(opens_into_room).flatten().collect()
}
