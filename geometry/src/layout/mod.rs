//! `Layout`: a plan with its items' shapes, and the spatial queries on it.

pub mod anchor;
pub mod attachments;
pub mod backing;
pub mod clearances;
pub mod collision;
pub mod companions;
pub(crate) mod connectivity;
pub mod containment;
pub(crate) mod context;
mod describe;
mod incremental;
pub mod kitchen_run;
pub mod measure;
mod merging;
pub mod mounting;
pub mod new_walls;
pub mod nudge;
pub mod rescale;
pub mod snap;
pub mod spans;
pub mod sunlight;
pub mod wall_poses;
pub mod window_covering;
pub mod zones;

use std::sync::{Arc, OnceLock};

use self::incremental::LayoutSource;
use alcove_scene::{Home, HomeSettings, Id, Item, Kind, Mm, RecordTable, WallKind};
use glam::DVec2;

use crate::{
    plan::{OpeningShape, Plan, RoomShape, WallRun},
    primitives::{
        convex::{self, ConvexPolygon},
        footprint::compute_footprint,
        polygon::{Bounds, find_closest_on_segment},
        sorting::CompactSort,
        strip::EdgeStrip,
    },
};

/// An item no higher than this, such as a rug, is not an obstacle.
pub const STEP_OVER_HEIGHT_MM: Mm = 50;
/// An item whose bottom is at least this high is not an obstacle to walking.
pub const HEADROOM_MM: Mm = 1900;
const SKIRTING_HEIGHT_MM: Mm = 100;

/// An item with its shape on the plan.
#[derive(Clone, Debug)]
pub struct PlacedItem {
    pub id: Id,
    pub item: Item,
    pub outline: Vec<DVec2>,
    pub parts: Vec<ConvexPolygon>,
    pub bounds: Bounds,
    /// The room that contains its center, or else a room that contains a corner.
    pub room: Option<Id>,
    pub(crate) space: Option<usize>,
    /// Whether its center is outside all rooms.
    pub(crate) is_outside_rooms: bool,
}

impl PlacedItem {
    /// Whether it obstructs walking.
    pub fn is_obstacle(&self) -> bool {
        let item = &self.item;
        let flat = item.kind.is_wall_mounted() && item.kind != Kind::Radiator;
        item.get_top() > STEP_OVER_HEIGHT_MM && item.bottom < HEADROOM_MM && !flat && !item.kind.is_ceiling_mounted()
    }

    pub fn contains(&self, point: DVec2) -> bool {
        self.parts.iter().any(|part| part.contains(point))
    }
}

/// A wall run that bounds furniture. It spans any doorways in it.
#[derive(Debug)]
pub(crate) struct BoundaryFace {
    pub room: Id,
    pub run: WallRun,
    pub segment: ConvexPolygon,
}

/// A maximal set of rooms that are separated only by dividers.
#[derive(Debug, Default)]
pub(crate) struct FloorSpace {
    /// Indices into the plan's rooms and openings.
    pub rooms: Vec<usize>,
    pub openings: Vec<usize>,
    pub faces: Vec<BoundaryFace>,
    /// Computed on first use, since most layouts are asked about one space only.
    nearby_doors: OnceLock<NearbyDoors>,
}

/// The doors that can hit an item that lies within `bounds`, as indices into the plan's openings.
#[derive(Debug)]
struct NearbyDoors {
    bounds: Bounds,
    indices: Vec<usize>,
}

/// How far in mm an item may extend past the bounds of its space and still be tested against the nearby doors only.
const DOOR_SEARCH_MARGIN_MM: f64 = 500.0;

/// The data that does not depend on furniture, shared by all clones of a layout.
#[derive(Debug)]
struct BuildingIndex {
    plan: Arc<Plan>,
    spaces: Vec<FloorSpace>,
    /// The bounds and the space index of each room, parallel to `plan.rooms`.
    room_entries: Vec<(Bounds, usize)>,
    /// Groups of connected rooms with no route from an entrance, for the stairs of the home that it was built from.
    unreachable_groups: Vec<Vec<Id>>,
    /// Cached, since finding the entrance scans every door and each unreachable group names it.
    entrance_name: OnceLock<Option<String>>,
    sunlight: sunlight::SunlightCache,
}

/// A plan with the shape of every item. Clones share their data, so trial changes are cheap.
#[derive(Clone, Debug)]
pub struct Layout {
    building_index: Arc<BuildingIndex>,
    /// The home without its items.
    building: Arc<Home>,
    /// In id order.
    items: Arc<Vec<Arc<PlacedItem>>>,
    /// The stairs among `items`, which every item on an upper level is tested against.
    stairs: Vec<Arc<PlacedItem>>,
    /// Set by `from_previous`, and cleared by a trial change.
    source: Option<Arc<LayoutSource>>,
}

impl Layout {
    pub fn new(home: &Home, plan: &Plan) -> Self {
        Self::from_shared_plan(home, Arc::new(plan.clone()))
    }

    fn from_shared_plan(home: &Home, plan: Arc<Plan>) -> Self {
        let (spaces, room_entries) = build_spaces(&plan);
        let building_index = BuildingIndex {
            plan,
            spaces,
            room_entries,
            unreachable_groups: Vec::new(),
            entrance_name: OnceLock::new(),
            sunlight: OnceLock::new(),
        };
        let mut layout = Self {
            building_index: Arc::new(building_index),
            building: copy_building(home),
            items: Arc::default(),
            stairs: Vec::new(),
            source: None,
        };
        layout.set_items(
            home.items.iter().map(|(id, item)| Arc::new(layout.build_placed_item(id.clone(), item.clone()))).collect(),
        );
        let unreachable_groups = connectivity::find_unreachable_groups(&layout);
        if let Some(building_index) = Arc::get_mut(&mut layout.building_index) {
            building_index.unreachable_groups = unreachable_groups;
        }
        layout
    }

    fn set_items(&mut self, items: Vec<Arc<PlacedItem>>) {
        self.stairs = items.iter().filter(|placed| placed.item.kind == Kind::Stairs).cloned().collect();
        (self.items, self.source) = (Arc::new(items), None);
    }

    pub fn plan(&self) -> &Plan {
        &self.building_index.plan
    }

    pub fn settings(&self) -> &HomeSettings {
        &self.building.settings
    }

    /// The home without its items.
    pub fn building(&self) -> &Home {
        &self.building
    }

    pub fn iter_items(&self) -> impl Iterator<Item = &PlacedItem> + Clone {
        self.items.iter().map(|placed| &**placed)
    }

    pub fn iter_items_in_room<'a>(&'a self, room: &'a str) -> impl Iterator<Item = &'a PlacedItem> + Clone {
        self.iter_items().filter(move |placed| placed.room.as_deref() == Some(room))
    }

    pub fn get_item(&self, id: &str) -> Option<&PlacedItem> {
        self.search_item_index(id).ok().map(|index| &*self.items[index])
    }

    /// Computes the shape and room of `item` without inserting it, for a candidate pose.
    pub fn build_placed_item(&self, id: Id, item: Item) -> PlacedItem {
        let outline = compute_footprint(&item);
        let room_at_center = self.find_room_and_space(&item.level, item.at.to_vec2());
        let mut corners = outline.iter().step_by(outline.len().div_ceil(8));
        let room_entry =
            room_at_center.or_else(|| corners.find_map(|corner| self.find_room_and_space(&item.level, *corner)));
        PlacedItem {
            id,
            item,
            parts: convex::decompose_polygon(&outline),
            bounds: Bounds::from_points(outline.iter().copied()),
            outline,
            room: room_entry.map(|(room, _)| room.id.clone()),
            space: room_entry.map(|(_, space)| space),
            is_outside_rooms: room_at_center.is_none(),
        }
    }

    /// Inserts an item, replacing any with the same `id`.
    pub fn insert_item(&mut self, id: Id, item: Item) {
        let placed = Arc::new(self.build_placed_item(id, item));
        let (index, mut has_new_stairs) = (self.search_item_index(&placed.id), placed.item.kind == Kind::Stairs);
        let items = Arc::make_mut(&mut self.items);
        match index {
            Ok(index) => has_new_stairs |= std::mem::replace(&mut items[index], placed).item.kind == Kind::Stairs,
            Err(index) => items.insert(index, placed),
        }
        self.source = None;
        if has_new_stairs {
            self.set_items(self.items.to_vec());
        }
    }

    pub fn remove_item(&mut self, id: &str) {
        if let Ok(index) = self.search_item_index(id) {
            Arc::make_mut(&mut self.items).remove(index);
            self.stairs.retain(|placed| placed.id != id);
            self.source = None;
        }
    }

    /// A copy with only the items that affect the space of `room`: its own, the stairs below it, and nearby fixtures
    /// and locked items.
    pub fn restrict_to_room(&self, room: &RoomShape) -> Self {
        let (space, below) = (self.get_space_index(&room.id), self.building().find_level_below(&room.level));
        let rooms = space.iter().flat_map(|space| &self.spaces()[*space].rooms);
        let bounds = Bounds::from_points(rooms.flat_map(|index| self.plan().rooms[*index].outer.iter().copied()));
        let is_built_in = |item: &Item| match item.level == room.level {
            true => item.kind.is_fixture() || item.locked,
            false => item.kind == Kind::Stairs && Some(&item.level) == below,
        };
        self.filter_items(|placed| {
            placed.space == space || placed.bounds.is_near(&bounds, 1000.0) && is_built_in(&placed.item)
        })
    }

    pub fn filter_items(&self, predicate: impl Fn(&PlacedItem) -> bool) -> Self {
        let mut filtered = self.clone();
        filtered.set_items(self.items.iter().filter(|placed| predicate(placed)).cloned().collect());
        filtered
    }

    /// The items of each space, followed by those outside all rooms.
    pub(crate) fn group_items_by_space(&self) -> Vec<Vec<&PlacedItem>> {
        let outside_index = self.spaces().len();
        let mut groups = vec![Vec::new(); outside_index + 1];
        self.iter_items().for_each(|placed| groups[placed.space.unwrap_or(outside_index)].push(placed));
        groups
    }

    /// A superset of the doors whose leaves can reach `placed`, in id order.
    pub(crate) fn iter_doors_near<'a>(
        &'a self,
        placed: &PlacedItem,
    ) -> impl Iterator<Item = &'a OpeningShape> + use<'a> {
        let (plan, openings) = (self.plan(), &self.plan().openings[..]);
        let nearby = placed.space.map(|space| {
            let space = &self.spaces()[space];
            space.nearby_doors.get_or_init(|| find_nearby_doors(plan, &space.rooms))
        });
        let covers_item = |nearby: &&NearbyDoors| {
            nearby.bounds.min.cmple(placed.bounds.min).all() && placed.bounds.max.cmple(nearby.bounds.max).all()
        };
        let (indices, fallback) = match nearby.filter(covers_item) {
            Some(nearby) => (&nearby.indices[..], &[][..]),
            None => (&[][..], openings),
        };
        indices.iter().map(move |index| &openings[*index]).chain(fallback)
    }

    /// The items on `level` whose bounds are within `reach` mm of `bounds`.
    pub fn iter_items_near<'a>(
        &'a self,
        level: &'a str,
        bounds: Bounds,
        reach: f64,
    ) -> impl Iterator<Item = &'a PlacedItem> + Clone {
        self.iter_items().filter(move |placed| placed.bounds.is_near(&bounds, reach) && placed.item.level == level)
    }

    /// The stairs that come up through a level's floor.
    pub fn iter_stairwells<'a>(&'a self, level: &str) -> impl Iterator<Item = &'a PlacedItem> + use<'a> {
        let below = if self.stairs.is_empty() { None } else { self.building().find_level_below(level) };
        self.stairs.iter().map(|placed| &**placed).filter(move |placed| Some(&placed.item.level) == below)
    }

    /// Whether an item is attached to `host_id`, directly or transitively.
    pub fn is_attached_to(&self, placed: &PlacedItem, host_id: &str) -> bool {
        // The depth limit terminates a cycle of hosts in a damaged file.
        let hosts = std::iter::successors(placed.item.host.as_ref(), |host| self.get_item(host)?.item.host.as_ref());
        hosts.take(8).any(|host| host.compare_to(host_id).is_eq())
    }

    /// The distance in mm that the skirting of `room` keeps between `item` and the walls.
    pub fn get_skirting_depth(&self, room: &str, item: &Item) -> f64 {
        if item.bottom >= SKIRTING_HEIGHT_MM || item.kind.is_fixture() || item.kind.is_wall_mounted() {
            return 0.0;
        }
        self.building().rooms.get(room).map_or(0.0, |room| room.skirting.into())
    }

    /// The wall of `run` that is nearest to `point`.
    pub fn find_wall_at(&self, run: &WallRun, point: DVec2) -> Option<Id> {
        let distance = |id: &Id| {
            self.plan()
                .get_wall(id)
                .map_or(f64::INFINITY, |wall| find_closest_on_segment(wall.line, point).distance(point))
        };
        run.walls.iter().min_by(|a, b| distance(a).total_cmp(&distance(b))).cloned()
    }

    pub fn get_room_name<'a>(&'a self, room: &str) -> &'a str {
        self.building().rooms.get(room).map_or("Room", |room| &room.name)
    }

    pub(crate) fn get_entrance_name(&self) -> Option<&str> {
        let describe_entrance = || connectivity::find_entrances(self).first().map(|door| self.describe_opening(door));
        self.building_index.entrance_name.get_or_init(describe_entrance).as_deref()
    }

    pub fn unreachable_groups(&self) -> &[Vec<Id>] {
        &self.building_index.unreachable_groups
    }

    pub(crate) fn spaces(&self) -> &[FloorSpace] {
        &self.building_index.spaces
    }

    pub(crate) fn get_space_index(&self, room: &str) -> Option<usize> {
        Some(self.building_index.room_entries[self.plan().find_room_index(room)?].1)
    }

    pub(crate) fn get_faces(&self, space: Option<usize>) -> &[BoundaryFace] {
        space.map_or(&[], |space| &self.building_index.spaces[space].faces)
    }

    /// The room that contains `point`, and its space index.
    pub(crate) fn find_room_and_space(&self, level: &str, point: DVec2) -> Option<(&RoomShape, usize)> {
        let point_bounds = Bounds { min: point, max: point };
        let mut room_entries = self.plan().rooms.iter().zip(&self.building_index.room_entries);
        // The offset point handles a position exactly on a divider, which is in neither room.
        let contains_point = |room: &RoomShape| room.contains(point) || room.contains(point + DVec2::new(0.013, 0.007));
        let found = room_entries.find(|(room, (bounds, _))| {
            bounds.is_near(&point_bounds, 0.1) && room.level == level && contains_point(room)
        });
        found.map(|(room, (_, space))| (room, *space))
    }

    fn search_item_index(&self, id: &str) -> Result<usize, usize> {
        self.items.binary_search_by(|placed| placed.id.compare_to(id))
    }
}

impl WallRun {
    /// The strip of floor along the run, `depth` mm deep.
    pub fn to_strip(&self, depth: f64) -> EdgeStrip {
        EdgeStrip { origin: self.start, along: self.get_direction(), width: self.get_length(), depth }
    }

    /// Whether it is a divider with another room beyond it.
    pub fn is_open(&self) -> bool {
        self.kind == WallKind::Divider && !self.neighbors.is_empty()
    }
}

fn copy_building(home: &Home) -> Arc<Home> {
    Arc::new(Home { items: RecordTable::default(), ..home.clone() })
}

fn find_nearby_doors(plan: &Plan, room_indices: &[usize]) -> NearbyDoors {
    let floor = Bounds::from_points(room_indices.iter().flat_map(|index| plan.rooms[*index].outer.iter().copied()));
    let bounds = Bounds { min: floor.min - DOOR_SEARCH_MARGIN_MM, max: floor.max + DOOR_SEARCH_MARGIN_MM };
    let level = &plan.rooms[room_indices[0]].level;
    let is_nearby = |door: &OpeningShape| collision::can_door_reach(door, &bounds) && door.level == *level;
    NearbyDoors {
        bounds,
        indices: (0..plan.openings.len()).filter(|index| is_nearby(&plan.openings[*index])).collect(),
    }
}

fn build_spaces(plan: &Plan) -> (Vec<FloorSpace>, Vec<(Bounds, usize)>) {
    let mut space_indices = vec![None; plan.rooms.len()];
    let mut spaces = Vec::new();
    for first in 0..plan.rooms.len() {
        let (mut space, mut pending) = (FloorSpace::default(), vec![first]);
        while let Some(index) = pending.pop() {
            if space_indices[index].is_some() {
                continue;
            }
            space_indices[index] = Some(spaces.len());
            space.rooms.push(index);
            let room = &plan.rooms[index];
            for run in &room.runs {
                if run.is_open() {
                    pending.extend(run.neighbors.iter().filter_map(|id| plan.find_room_index(id)));
                } else {
                    let line = ConvexPolygon::new(vec![run.start, run.end]);
                    space.faces.push(BoundaryFace { room: room.id.clone(), run: run.clone(), segment: line });
                }
            }
        }
        if !space.rooms.is_empty() {
            let ids = space.faces.iter().flat_map(|face| &face.run.openings).map(|opening| &opening.id);
            space.openings = ids.filter_map(|id| plan.find_opening_index(id)).collect();
            space.openings.sort_compact_by(Ord::cmp);
            space.openings.dedup();
            spaces.push(space);
        }
    }
    let room_entry = |(room, space): (&RoomShape, Option<usize>)| (room.bounds(), space.unwrap_or(0));
    (spaces, plan.rooms.iter().zip(space_indices).map(room_entry).collect())
}
