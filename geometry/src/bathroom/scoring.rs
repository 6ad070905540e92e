//! A fixture's position, and its score in points. 10 points are about 25 cm of new soil pipe.

use alcove_scene::Kind;
use glam::DVec2;

use super::site::{BathroomSite, Drain, WallOption};
use crate::primitives::{
    convex::ConvexPolygon,
    overlap::{OrientedBox, find_penetration},
    polygon::Bounds,
};

/// A soil pipe is thick and needs a fall, so a toilet costs the most to move.
const TOILET_DRAIN_MM_PER_POINT: f64 = 25.0;
const WASTE_DRAIN_MM_PER_POINT: f64 = 80.0;
/// Added to the distance of a drain that serves another kind of fixture.
const OTHER_DRAIN_MM: f64 = 900.0;
const MAX_DRAIN_DISTANCE_MM: f64 = 3000.0;
/// For each end of a bath or a shower that meets a wall. With neither, it stands adrift.
const WALLED_END_BONUS: f64 = 16.0;
const UNWALLED_PENALTY: f64 = 50.0;
/// For a washer or a cabinet in a corner.
const CORNER_BONUS: f64 = 6.0;
/// For a gap that is too narrow to use and hard to clean, between a bath or a shower and a wall or a fixture.
const SLIVER_PENALTY: f64 = 14.0;
pub(super) const MAX_SLIVER_MM: f64 = 450.0;
const SHOWER_OVER_BATH_BONUS: f64 = 10.0;
const SHOWER_AT_WINDOW_PENALTY: f64 = 45.0;
/// A basin under a window has no mirror.
const BASIN_AT_WINDOW_PENALTY: f64 = 25.0;
const CABINET_AT_WINDOW_PENALTY: f64 = 30.0;
/// For a door that sweeps the place where someone sits or stands.
const DOOR_SWEEP_MM_PER_POINT: f64 = 50.0;
const LANDING_INTRUSION_MM_PER_POINT: f64 = 10.0;
const TOILET_FACING_DOOR_PENALTY: f64 = 4.0;
/// For an intrusion into the comfortable clearance at a fixture's side, and in front of it.
const SIDE_INTRUSION_MM_PER_POINT: f64 = 14.0;
const FRONT_INTRUSION_MM_PER_POINT: f64 = 14.0;
/// For a fixture that stands before a bath or a shower, or overlaps its comfortable clearance.
const WASH_FRONT_INTRUSION_MM_PER_POINT: f64 = 70.0;
/// For a washer or a cabinet within this many mm of a level shower.
const SPLASH_REACH_MM: f64 = 700.0;
const SPLASH_PENALTY: f64 = 60.0;
/// Fixtures on one wall share their pipes.
const SHARED_WALL_BONUS: f64 = 7.0;
const TOWEL_DISTANCE_MM_PER_POINT: f64 = 120.0;
/// A point this many mm beyond a fixture's end shows whether a wall is there.
const WALL_PROBE_MM: f64 = 25.0;
/// The length and the ceiling height in mm that a shower over a bath needs.
const BATH_SHOWER_LENGTH_MM: f64 = 800.0;
const BATH_SHOWER_CEILING_MM: f64 = 2050.0;

/// A fixture at one position, with its zones on the plan.
#[derive(Clone, Copy)]
pub(super) struct FixturePose<'a> {
    pub option: &'a WallOption<'a>,
    /// From the start of its run to its center, in mm.
    pub along: f64,
    pub body: OrientedBox,
    side_comfort: OrientedBox,
    front_comfort: OrientedBox,
}

impl<'a> FixturePose<'a> {
    pub fn new(site: &BathroomSite, option: &'a WallOption<'a>, along: f64) -> Self {
        let spec = &option.spec;
        let mut front = spec.get_front_zone(site.profile.bathroom.comfortable.min(1.5 * spec.access_depth));
        if spec.is_for_washing() {
            (front.min.x, front.max.x) = (-spec.get_half_width(), spec.get_half_width());
        }
        Self {
            option,
            along,
            body: option.to_box(spec.get_body(), along),
            side_comfort: option.to_box(spec.get_side_zone([spec.comfortable_side_gap; 2]), along),
            front_comfort: option.to_box(front, along),
        }
    }

    pub fn get_kind(&self) -> Kind {
        self.option.spec.kind
    }

    /// The floor that no other obstacle may take: beside it and in front of it.
    pub fn get_required_zones(&self) -> [OrientedBox; 2] {
        let spec = &self.option.spec;
        [spec.get_side_zone(spec.side_gaps), spec.get_front_zone(spec.access_depth)]
            .map(|zone| self.option.to_box(zone, self.along))
    }

    pub fn locate_drain(&self) -> DVec2 {
        if self.option.spec.is_for_washing() { self.body.center } else { self.option.frame.to_plan(self.along, 0.0) }
    }

    /// Whether there is a wall `gap` mm beyond its left (-1) or right (1) end.
    pub fn has_wall_at(&self, site: &BathroomSite, side: f64, gap: f64) -> bool {
        let offset = side * (self.body.half_extents.x + gap + WALL_PROBE_MM);
        !site.room.contains(self.body.center + self.body.axis * offset)
    }

    /// The number of its ends that have a wall `gap` mm beyond them.
    pub fn count_walled_ends(&self, site: &BathroomSite, gap: f64) -> usize {
        [-1.0, 1.0].into_iter().filter(|side| self.has_wall_at(site, *side, gap)).count()
    }

    /// The end of a bath, -1 or 1, at which a shower and its screen can go.
    pub fn find_shower_end(&self, site: &BathroomSite) -> Option<f64> {
        [-1.0, 1.0].into_iter().find(|&side| {
            let mut area = self.body;
            area.center += area.axis * side * (area.half_extents.x - BATH_SHOWER_LENGTH_MM / 2.0);
            area.half_extents.x = BATH_SHOWER_LENGTH_MM / 2.0;
            self.option.spec.access_side == -side
                && self.has_wall_at(site, side, 0.0)
                && measure_intrusion(&area, &site.window_zones) == 0.0
                && site.room.get_min_ceiling(&list_corners(&area)) >= BATH_SHOWER_CEILING_MM
        })
    }

    /// The distance in mm to the drain that it would use, and whether that served the same kind of fixture.
    pub fn measure_drain_distance(&self, site: &BathroomSite) -> Option<(f64, bool)> {
        let (at, spec) = (self.locate_drain(), &self.option.spec);
        let measure = |drain: &Drain| {
            let is_wash_drain = spec.is_for_washing() && matches!(drain.kind, Kind::Bathtub | Kind::Shower);
            (drain.at.distance(at), drain.kind == spec.kind || is_wash_drain)
        };
        site.drains.iter().map(measure).min_by(|a, b| get_drain_cost(*a).total_cmp(&get_drain_cost(*b)))
    }

    /// The part of its score that depends on no other planned fixture.
    pub fn score_alone(&self, site: &BathroomSite) -> f64 {
        let (spec, kind) = (&self.option.spec, self.get_kind());
        let mut score = spec.score
            - measure_intrusion(&self.side_comfort, &site.obstacles) / SIDE_INTRUSION_MM_PER_POINT
            - measure_intrusion(&self.front_comfort, &site.obstacles) / self.get_front_intrusion_scale();
        if let Some(distance) = self.measure_drain_distance(site).filter(|_| kind.has_bathroom_drain()) {
            let scale = if kind == Kind::Toilet { TOILET_DRAIN_MM_PER_POINT } else { WASTE_DRAIN_MM_PER_POINT };
            score -= get_drain_cost(distance).min(MAX_DRAIN_DISTANCE_MM) / scale;
        }
        if !kind.is_wall_mounted() {
            score -= measure_intrusion(&self.body, &site.landings) / LANDING_INTRUSION_MM_PER_POINT;
        }
        let count_walled_ends = |gap| self.count_walled_ends(site, gap);
        let get_window_penalty =
            |penalty: f64| if measure_intrusion(&self.body, &site.window_zones) > 0.0 { penalty } else { 0.0 };
        if spec.is_for_washing() {
            let walled_count = count_walled_ends(0.0);
            score += if walled_count == 0 { -UNWALLED_PENALTY } else { WALLED_END_BONUS * walled_count as f64 };
            score -= SLIVER_PENALTY * count_walled_ends(MAX_SLIVER_MM).saturating_sub(walled_count) as f64;
        }
        if matches!(kind, Kind::Toilet | Kind::Sink) {
            score -= measure_intrusion(&self.get_required_zones()[1], &site.door_swings) / DOOR_SWEEP_MM_PER_POINT;
        }
        match kind {
            Kind::Bathtub if self.find_shower_end(site).is_some() => score + SHOWER_OVER_BATH_BONUS,
            Kind::Shower => score - get_window_penalty(SHOWER_AT_WINDOW_PENALTY),
            Kind::Sink => score - get_window_penalty(BASIN_AT_WINDOW_PENALTY),
            Kind::Toilet if self.is_facing_door(site) => score - TOILET_FACING_DOOR_PENALTY,
            Kind::Washer | Kind::BathroomCabinet => {
                let window_penalty = if kind == Kind::Washer { 0.0 } else { CABINET_AT_WINDOW_PENALTY };
                score + CORNER_BONUS * count_walled_ends(spec.side_gaps[0]).min(1) as f64
                    - get_window_penalty(window_penalty)
            }
            _ => score,
        }
    }

    /// The points that it gains or loses beside `other`.
    pub fn score_beside(&self, other: &Self) -> f64 {
        let shares_pipes = self.option.run_index == other.option.run_index
            && self.get_kind().has_bathroom_drain()
            && other.get_kind().has_bathroom_drain();
        let towel_distance = match self.get_kind() == Kind::TowelRail && other.option.spec.is_for_washing() {
            true => self.body.center.distance(other.get_required_zones()[1].center),
            false => 0.0,
        };
        SHARED_WALL_BONUS * f64::from(u8::from(shares_pipes))
            - towel_distance / TOWEL_DISTANCE_MM_PER_POINT
            - if self.has_sliver_beside(other) { 2.0 * SLIVER_PENALTY } else { 0.0 }
            - self.score_intrusion(other)
            - other.score_intrusion(self)
    }

    /// Whether it and `other` are a bath and a shower with a useless gap between them.
    fn has_sliver_beside(&self, other: &Self) -> bool {
        let is_within = |gap: f64| {
            let padded = OrientedBox { half_extents: self.body.half_extents + gap, ..self.body };
            find_penetration(&padded, &other.body, 0.0).is_some()
        };
        self.option.spec.is_for_washing()
            && other.option.spec.is_for_washing()
            && is_within(MAX_SLIVER_MM)
            && !is_within(WALL_PROBE_MM)
    }

    /// The penalty for `other` standing in its comfortable clearances.
    fn score_intrusion(&self, other: &Self) -> f64 {
        if !other.option.spec.is_obstacle() {
            return 0.0;
        }
        // A level shower has no screen.
        let splash_zone = OrientedBox { half_extents: self.body.half_extents + SPLASH_REACH_MM, ..self.body };
        if self.option.spec.is_level_shower()
            && matches!(other.get_kind(), Kind::Washer | Kind::BathroomCabinet)
            && find_penetration(&splash_zone, &other.body, 0.0).is_some()
        {
            return SPLASH_PENALTY;
        }
        let measure = |zone| find_penetration(zone, &other.body, 1.0).map_or(0.0, |penetration| penetration.depth);
        // A basin or a toilet usually stands before one end of a bath, but a washer or a cabinet should not.
        let is_extra = matches!(other.get_kind(), Kind::Washer | Kind::BathroomCabinet);
        let front_scale = if is_extra { FRONT_INTRUSION_MM_PER_POINT } else { self.get_front_intrusion_scale() };
        measure(&self.side_comfort) / SIDE_INTRUSION_MM_PER_POINT + measure(&self.front_comfort) / front_scale
    }

    fn get_front_intrusion_scale(&self) -> f64 {
        if self.option.spec.is_for_washing() { WASH_FRONT_INTRUSION_MM_PER_POINT } else { FRONT_INTRUSION_MM_PER_POINT }
    }

    fn is_facing_door(&self, site: &BathroomSite) -> bool {
        site.doorways.iter().any(|door| {
            door.along.dot(self.body.axis) < -0.9 && (0.0..door.width).contains(&door.to_local(self.body.center).x)
        })
    }
}

fn get_drain_cost((distance, is_own): (f64, bool)) -> f64 {
    if is_own { distance } else { distance + OTHER_DRAIN_MM }
}

/// The deepest penetration in mm of any of `shapes` into `zone`.
fn measure_intrusion(zone: &OrientedBox, shapes: &[ConvexPolygon]) -> f64 {
    let bounds = Bounds::from_points(list_corners(zone));
    let near = shapes.iter().filter(|shape| shape.bounds.is_near(&bounds, -1.0));
    near.filter_map(|shape| find_penetration(zone, shape, 2.0)).fold(0.0, |max, penetration| penetration.depth.max(max))
}

pub(super) fn list_corners(area: &OrientedBox) -> [DVec2; 4] {
    let (across, out) = (area.axis * area.half_extents.x, area.axis.perp() * area.half_extents.y);
    [area.center - across - out, area.center + across - out, area.center + across + out, area.center - across + out]
}
