//! The parts of a bathroom that a plan does not change, and the positions that they leave for each fixture.

use alcove_scene::{Item, Kind, Mm, OpeningKind, RoomType, WallKind};
use glam::{DVec2, dvec2};

use super::specs::{FixtureSpec, list_specs};
use crate::{
    Layout,
    checks::{self, CheckContext, ClearanceProfile, TurningClearance},
    fitted::list_low_areas,
    layout::{
        HEADROOM_MM,
        spans::{WallSpan, find_free_spans, subtract_spans},
    },
    plan::{RoomShape, WallRun},
    primitives::{
        convex::ConvexPolygon,
        overlap::{OrientedBox, find_penetration},
        polygon::Bounds,
        strip::EdgeStrip,
    },
};

/// Shapes that penetrate by this many mm only touch, so that a fixture can exactly fill a span.
pub(super) const TOUCH_MM: f64 = 0.4;
/// A zone can extend this many mm beyond the end of its run.
const RUN_EXTENSION_MM: f64 = 1500.0;
/// A bath or a shower is made to span a wall up to this many mm longer, with a tiled ledge or a tray cut to size.
const MAX_BATH_LEDGE_MM: f64 = 330.0;
const MAX_SHOWER_WIDTH_MM: f64 = 2000.0;
/// A bath or a shower may pass in front of a step in the wall up to this many mm deep, which is then boxed in.
const MAX_BRIDGED_STEP_MM: f64 = 180.0;
const BRIDGED_STEP_PENALTY: f64 = 12.0;
/// A shower is probed at this height, so that a window above it costs points and does not exclude it.
const SHOWER_PROBE_HEIGHT_MM: Mm = 600;
/// The floor within this many mm of a window is in front of it.
const WINDOW_ZONE_DEPTH_MM: f64 = 200.0;
/// The runs of a larger outline, such as a curved wall, are sampled by length.
const MAX_RUN_COUNT: usize = 12;
/// Turning spaces are sampled on a grid of this many points a side.
const TURNING_GRID_SIZE: u32 = 24;

/// A bit for each of `BathroomSite::turning_centers`.
pub(super) type TurningMask = u128;

/// A fixture size on a run, with the intervals in which its center is clear of everything fixed.
pub(super) struct WallOption<'a> {
    pub spec: FixtureSpec,
    pub run: &'a WallRun,
    /// An index into `BathroomSite::runs`.
    pub run_index: usize,
    pub frame: EdgeStrip,
    pub blocked: Vec<WallSpan>,
}

impl WallOption<'_> {
    /// `zone`, given in the spec's frame, for a fixture centered at `along`.
    pub fn to_box(&self, zone: Bounds, along: f64) -> OrientedBox {
        let center = zone.get_center();
        OrientedBox {
            center: self.frame.to_plan(along + center.x, center.y),
            axis: self.frame.along,
            half_extents: zone.get_size() / 2.0,
        }
    }
}

/// The center positions at which `zone` overlaps an obstacle that covers `from..to` along the run.
pub(super) fn get_blocked_centers(zone: Bounds, from: f64, to: f64) -> WallSpan {
    WallSpan { from: from - zone.max.x + TOUCH_MM, to: to - zone.min.x - TOUCH_MM }
}

/// An existing connection to the waste pipes.
pub(super) struct Drain {
    /// The fixture that it serves, or `Shaft`.
    pub kind: Kind,
    pub at: DVec2,
}

pub(super) struct BathroomSite<'a> {
    /// Only the items that stay.
    pub layout: &'a Layout,
    pub room: &'a RoomShape,
    pub profile: &'static ClearanceProfile,
    pub runs: Vec<&'a WallRun>,
    /// Those of `runs` that continue across a shallow step in their wall, each with its index.
    bridged_runs: Vec<(usize, WallRun)>,
    /// The walls and the items that stay.
    pub obstacles: Vec<ConvexPolygon>,
    /// The floor that doors and the items that stay need.
    reserved_zones: Vec<ConvexPolygon>,
    pub door_swings: Vec<ConvexPolygon>,
    pub doorways: Vec<EdgeStrip>,
    /// The floor in front of the whole width of each doorway.
    pub landings: Vec<ConvexPolygon>,
    pub window_zones: Vec<ConvexPolygon>,
    pub drains: &'a [Drain],
    /// Sampled centers of a wheelchair's turning space that are clear of `obstacles`.
    pub turning_centers: Vec<DVec2>,
}

impl<'a> BathroomSite<'a> {
    pub fn new(layout: &'a Layout, room: &'a RoomShape, drains: &'a [Drain]) -> Self {
        let context = CheckContext::new(layout, layout.get_space_index(&room.id).unwrap_or_default());
        let profile = context.profile;
        let to_polygon = |strip: EdgeStrip| ConvexPolygon::new(strip.to_ring().into());
        let mut runs: Vec<_> = room.runs.iter().filter(|run| run.kind == WallKind::Solid).collect();
        runs.sort_by_key(|run| -(run.get_length() as i64));
        runs.truncate(MAX_RUN_COUNT);
        let fixed_items = context.iter_items().filter(|placed| context.occupies_floor(placed));
        let walls = context.get_faces().iter().map(|face| &face.segment);
        let obstacles = walls.chain(fixed_items.clone().flat_map(|placed| &placed.parts)).cloned().collect();
        // Only a part of a bath's or a shower's side must stay clear, which the checks verify afterwards.
        let item_zones = fixed_items
            .filter(|placed| !matches!(placed.item.kind, Kind::Bathtub | Kind::Shower))
            .flat_map(|placed| checks::get_clearance_zones(layout, &placed.item));
        let mut reserved_zones: Vec<_> = item_zones.map(ConvexPolygon::new).collect();
        let (mut door_swings, mut doorways, mut landings) = (Vec::new(), Vec::new(), Vec::new());
        for door in context.iter_doorways() {
            let opens_inward = door.shape.leaves.iter().any(|leaf| door.strip.to_local(leaf.open).y > 0.0);
            let depth = if opens_inward { profile.door_pull_side } else { profile.door_push_side }.minimum;
            // The landing may lie anywhere across the doorway, so only its middle is reserved.
            let (middle, half) = (door.strip.width / 2.0, (door.strip.width / 4.0).min(profile.route.minimum / 3.0));
            landings.push(to_polygon(EdgeStrip { depth, ..door.strip }));
            reserved_zones
                .push(to_polygon(EdgeStrip { depth, ..door.strip.slice_width(middle - half, middle + half) }));
            door_swings.extend(door.shape.leaves.iter().map(|leaf| leaf.compute_swept_area()));
            doorways.push(door.strip);
        }
        let windows = context.iter_openings().filter(|opening| opening.shape.kind == OpeningKind::Window);
        let window_zones =
            windows.map(|window| to_polygon(EdgeStrip { depth: WINDOW_ZONE_DEPTH_MM, ..window.strip })).collect();
        let turning_centers = Vec::new();
        let mut site = Self {
            layout,
            room,
            profile,
            bridged_runs: runs
                .iter()
                .enumerate()
                .filter_map(|(index, run)| Some((index, bridge_steps(room, run)?)))
                .collect(),
            runs,
            obstacles,
            reserved_zones,
            door_swings,
            doorways,
            landings,
            window_zones,
            drains,
            turning_centers,
        };
        site.turning_centers = profile.turning.map(|turning| site.sample_turning_centers(turning)).unwrap_or_default();
        site
    }

    fn sample_turning_centers(&self, turning: TurningClearance) -> Vec<DVec2> {
        let (axis, radius) = (self.room.get_main_axis(), turning.size / 2.0);
        let bounds = Bounds::from_points(self.room.outer.iter().map(|at| dvec2(at.dot(axis), at.dot(axis.perp()))));
        let (min, range) = (bounds.min + radius, bounds.get_size() - turning.size);
        if range.min_element() < -TOUCH_MM {
            return Vec::new();
        }
        let is_clear = |center: &DVec2| {
            let square = OrientedBox { center: *center, axis, half_extents: DVec2::splat(radius) };
            let is_outside = |obstacle: &ConvexPolygon| match turning.is_square {
                true => find_penetration(&square, obstacle, TOUCH_MM / 2.0).is_none(),
                false => obstacle.find_closest_point(*center).distance(*center) >= radius - TOUCH_MM / 2.0,
            };
            self.room.contains(*center) && self.obstacles.iter().all(is_outside)
        };
        // The grid is coarsened until its clear points fit in a mask.
        let sample_grid = |size: u32| -> Vec<DVec2> {
            let get_fraction = |index: u32| dvec2((index % size).into(), (index / size).into()) / f64::from(size - 1);
            (0..size * size).map(|index| axis.rotate(min + range * get_fraction(index))).filter(is_clear).collect()
        };
        let mut grids = [TURNING_GRID_SIZE, 16, 11].into_iter().map(sample_grid);
        grids.find(|centers| centers.len() <= TurningMask::BITS as usize).unwrap_or_default()
    }

    pub fn get_full_turning_mask(&self) -> TurningMask {
        (0..self.turning_centers.len()).fold(0, |mask, index| mask | 1 << index)
    }

    /// The turning spaces of `mask` that are clear of `body`.
    pub fn filter_turning_mask(&self, mask: TurningMask, body: &OrientedBox) -> TurningMask {
        let Some(turning) = self.profile.turning.filter(|_| mask != 0) else { return 0 };
        let (axis, radius) = (self.room.get_main_axis(), turning.size / 2.0);
        let is_clear = |center: DVec2| {
            if turning.is_square {
                let square = OrientedBox { center, axis, half_extents: DVec2::splat(radius) };
                return find_penetration(&square, body, 0.0).is_none();
            }
            let offset = center - body.center;
            let outside = dvec2(offset.dot(body.axis), offset.perp_dot(body.axis)).abs() - body.half_extents;
            outside.max(DVec2::ZERO).length_squared() >= (radius + 1.0).powi(2)
        };
        let centers = self.turning_centers.iter().enumerate().filter(|(index, _)| mask >> index & 1 == 1);
        centers.filter(|(_, center)| is_clear(**center)).fold(0, |kept, (index, _)| kept | 1 << index)
    }

    /// Every size of `kind` on every run where it has a position. `fixed_size` replaces the standard sizes.
    pub fn list_wall_options(&self, kind: Kind, existing: Option<&Item>) -> Vec<WallOption<'_>> {
        let mut specs = list_specs(kind, self.profile, self.room.area / 1e6);
        if let Some(item) = existing {
            specs.iter_mut().for_each(|spec| (spec.size, spec.access_width) = (item.size, item.size.width.into()));
        }
        let mut options = Vec::new();
        let bridged = self.bridged_runs.iter().filter(|_| matches!(kind, Kind::Bathtub | Kind::Shower));
        let runs = self.runs.iter().copied().enumerate().chain(bridged.map(|(index, run)| (*index, run)));
        for (run_index, run) in runs {
            // Sizes that differ only in width or access share their spans.
            let mut span_cache: Vec<((Mm, Mm, Mm), Vec<WallSpan>)> = Vec::new();
            for spec in specs.iter().filter(|spec| f64::from(spec.size.width) <= run.get_length() + TOUCH_MM) {
                let key = (spec.size.depth, spec.size.height, spec.bottom);
                let index = span_cache.iter().position(|(other, _)| *other == key).unwrap_or(span_cache.len());
                if index == span_cache.len() {
                    span_cache.push((key, self.find_body_spans(run, spec)));
                }
                let spans = &span_cache[index].1;
                let filling = spans.iter().filter_map(|span| stretch_to_span(spec, span.get_length()));
                let fitted =
                    filling.chain([*spec]).filter_map(|spec| self.build_wall_option(spec, (run_index, run), spans));
                options.extend(fitted);
            }
        }
        options
    }

    fn find_body_spans(&self, run: &WallRun, spec: &FixtureSpec) -> Vec<WallSpan> {
        let mut probe = Item { size: spec.size, bottom: spec.bottom, ..Item::new(spec.kind, self.room.level.clone()) };
        if spec.kind == Kind::Shower {
            probe.size.height = SHOWER_PROBE_HEIGHT_MM;
        }
        let is_too_low = f64::from(self.room.ceiling) < spec.get_min_ceiling();
        if is_too_low { Vec::new() } else { find_free_spans(self.layout, self.room, run, &probe, "") }
    }

    fn build_wall_option<'r>(
        &self,
        mut spec: FixtureSpec,
        (run_index, run): (usize, &'r WallRun),
        spans: &[WallSpan],
    ) -> Option<WallOption<'r>> {
        let body = spec.get_body();
        spec.score -= if std::ptr::eq(run, self.runs[run_index]) { 0.0 } else { BRIDGED_STEP_PENALTY };
        if spans.iter().all(|span| span.get_length() < body.get_size().x - 2.0 * TOUCH_MM) {
            return None;
        }
        let (frame, length) = (run.to_strip(0.0), run.get_length());
        let edges = [-RUN_EXTENSION_MM].into_iter().chain(spans.iter().flat_map(|span| [span.from, span.to]));
        let edges: Vec<f64> = edges.chain([length + RUN_EXTENSION_MM]).collect();
        let mut blocked: Vec<_> = edges.chunks(2).map(|gap| get_blocked_centers(body, gap[0], gap[1])).collect();
        let mut block_zone = |zone: Bounds, shapes: &[ConvexPolygon]| {
            // The strip's edge counts contact as an intrusion, so it starts just inside the zone.
            let (near, far) = (zone.min.y + 3.0, zone.max.y - TOUCH_MM);
            let origin = frame.to_plan(-RUN_EXTENSION_MM, near);
            let strip = EdgeStrip { origin, width: length + 2.0 * RUN_EXTENSION_MM, depth: far - near, ..frame };
            let hits = shapes.iter().filter_map(|shape| strip.find_intrusion(shape));
            blocked.extend(
                hits.map(|hit| get_blocked_centers(zone, hit.from - RUN_EXTENSION_MM, hit.to - RUN_EXTENSION_MM)),
            );
        };
        if spec.side_gaps != [0.0; 2] {
            block_zone(spec.get_side_zone(spec.side_gaps), &self.obstacles);
        }
        block_zone(spec.get_front_zone(spec.access_depth), &self.obstacles);
        block_zone(body, if spec.is_obstacle() { &self.reserved_zones } else { &self.door_swings });
        block_zone(body, &list_low_areas(self.room, spec.get_min_ceiling()));
        // A person stands in the middle of the floor in front.
        let standing_point = spec.get_front_zone(spec.access_depth).get_center();
        block_zone(
            Bounds { min: standing_point - 10.0, max: standing_point + 10.0 },
            &list_low_areas(self.room, HEADROOM_MM.into()),
        );
        let is_placeable = !subtract_spans(length, blocked.clone()).is_empty();
        is_placeable.then_some(WallOption { spec, run, run_index, frame, blocked })
    }
}

/// `run`, extended in front of the solid walls that are set back from it by a shallow step. `None` if there are none.
fn bridge_steps(room: &RoomShape, run: &WallRun) -> Option<WallRun> {
    let (frame, length) = (run.to_strip(0.0), run.get_length());
    let (mut from, mut to) = (0.0, length);
    for other in room.runs.iter().filter(|other| other.kind == WallKind::Solid && other.openings.is_empty()) {
        let [start, end] = [other.start, other.end].map(|point| frame.to_local(point));
        if start.x < end.x && [start.y, end.y].iter().all(|offset| (-MAX_BRIDGED_STEP_MM..=1.0).contains(offset)) {
            from = if end.x.abs() < MAX_BRIDGED_STEP_MM { start.x.min(from) } else { from };
            to = if (start.x - length).abs() < MAX_BRIDGED_STEP_MM { end.x.max(to) } else { to };
        }
    }
    let mut bridged = WallRun { start: run.get_point_at(from), end: run.get_point_at(to), ..run.clone() };
    bridged
        .openings
        .iter_mut()
        .for_each(|opening| (opening.from, opening.to) = (opening.from - from, opening.to - from));
    (to - from > length + 1.0).then_some(bridged)
}

/// A bath or a shower like `spec` that is as long as a span of `length` mm, if that is a little longer.
fn stretch_to_span(spec: &FixtureSpec, length: f64) -> Option<FixtureSpec> {
    let width = f64::from(spec.size.width);
    let max_width = match spec.kind {
        Kind::Bathtub if spec.size.width >= 1700 => width + MAX_BATH_LEDGE_MM,
        Kind::Bathtub => width + 100.0,
        Kind::Shower if spec.size.width >= 1200 => MAX_SHOWER_WIDTH_MM,
        Kind::Shower => width + 300.0,
        _ => return None,
    };
    let mut stretched = *spec;
    stretched.size.width = length.floor() as Mm;
    (length >= width + 1.0 && length <= max_width).then_some(stretched)
}

/// The drains of the fixtures in `room`. If it has none, the shafts in and beside it stand in for them.
pub(super) fn list_drains(layout: &Layout, room: &RoomShape) -> Vec<Drain> {
    let items = layout.iter_items_in_room(&room.id).map(|placed| &placed.item);
    let drained = items.clone().filter(|item| item.kind.has_bathroom_drain());
    let drains: Vec<_> = drained.map(|item| Drain { kind: item.kind, at: locate_drain(item) }).collect();
    if !drains.is_empty() {
        return drains;
    }
    let is_shaft = |id: &_| layout.building().rooms.get(id).is_some_and(|room| room.purpose == RoomType::Shaft);
    let shaft_runs = room.runs.iter().filter(|run| run.neighbors.iter().any(|id| is_shaft(id.as_str())));
    let shafts = items.filter(|item| item.kind == Kind::Shaft).map(|item| item.at.to_vec2());
    let positions = shafts.chain(shaft_runs.map(|run| run.start.midpoint(run.end)));
    positions.map(|at| Drain { kind: Kind::Shaft, at }).collect()
}

/// A plan does not show pipes, so the drain is assumed under a bath's or a shower's center, and behind anything else.
pub(super) fn locate_drain(item: &Item) -> DVec2 {
    let is_central = matches!(item.kind, Kind::Bathtub | Kind::Shower);
    item.to_plan(dvec2(0.0, if is_central { 0.0 } else { -f64::from(item.size.depth) / 2.0 }))
}
