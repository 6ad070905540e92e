//! Proposes where the runs of a kitchen stand against the walls.

use glam::DVec2;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{islands::Island, wall_spans::FreeWall};
use crate::primitives::{lines::intersect_lines, strip::EdgeStrip};

/// The lengths in mm to which a run along a longer wall is cut: on its own, and as a long and a short leg.
const SINGLE_RUN_LENGTHS_MM: [f64; 2] = [4300.0, 3100.0];
const LONG_LEG_MM: f64 = 3700.0;
const SHORT_LEG_MM: f64 = 2500.0;
/// A run is not cut if that would leave less than this much of its wall.
const MIN_LEFTOVER_MM: f64 = 700.0;
/// The least of a leg, beyond the corner, that is worth building.
const MIN_LEG_MM: f64 = 650.0;
const MIN_GALLEY_RUN_MM: f64 = 1150.0;
const MAX_GALLEY_AISLE_MM: f64 = 2400.0;
const MAX_U_BASE_MM: f64 = 4600.0;
/// The turns, in degrees, at which two walls form a corner, and the tolerance of a right angle.
const CORNER_TURN_DEGREES: std::ops::RangeInclusive<f64> = 20.0..=125.0;
const RIGHT_ANGLE_TOLERANCE_DEGREES: f64 = 2.0;
/// A duct of up to this size in mm may stand in a corner, inside the worktop.
const MAX_CORNER_DUCT_MM: f64 = 450.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[schemars(inline)]
pub enum KitchenShape {
    #[serde(alias = "straight", alias = "single_wall")]
    OneWall,
    Galley,
    #[serde(alias = "l_shape", alias = "l_shaped")]
    L,
    #[serde(alias = "u_shape", alias = "u_shaped")]
    U,
    #[serde(alias = "peninsula")]
    Island,
}

impl KitchenShape {
    pub fn get_label(self) -> &'static str {
        ["one wall", "a galley", "an L", "a U", "an island"][self as usize]
    }
}

#[derive(Clone, Debug)]
pub(super) struct Footprint {
    /// The shape of the runs along the walls, which is never `Island`.
    pub shape: KitchenShape,
    pub walls: Vec<FreeWall>,
    pub island: Option<Island>,
    /// The length in mm that corners hide.
    pub blind_length: f64,
}

impl Footprint {
    fn new(shape: KitchenShape, walls: Vec<FreeWall>, blind_length: f64) -> Self {
        Self { shape, walls, island: None, blind_length }
    }

    pub fn iter_strips(&self) -> impl Iterator<Item = EdgeStrip> + Clone + '_ {
        self.walls.iter().map(|wall| wall.strip).chain(self.island.map(|island| island.strip))
    }

    /// The length in mm of the fronts.
    pub fn measure_length(&self) -> f64 {
        self.iter_strips().map(|strip| strip.width).sum::<f64>() - self.blind_length
    }

    /// The shape by which layouts are told apart.
    pub fn get_category(&self) -> KitchenShape {
        if self.island.is_some() { KitchenShape::Island } else { self.shape }
    }
}

impl FreeWall {
    fn slice(self, from: f64, to: f64) -> Self {
        Self { strip: self.strip.slice_width(from, to), ..self }
    }

    /// At most about `length` of it, centered on the offset `center` as far as its ends allow.
    fn cut_to_length(self, length: f64, center: f64) -> Self {
        let spare = self.strip.width - length;
        if spare < MIN_LEFTOVER_MM {
            return self;
        }
        let from = match (center - length / 2.0).clamp(0.0, spare) {
            from if from < MIN_LEFTOVER_MM => 0.0,
            from if spare - from < MIN_LEFTOVER_MM => spare,
            from => from,
        };
        self.slice(from, from + length)
    }
}

/// Where the right end of one wall meets the left end of the next.
#[derive(Clone, Copy)]
struct WallCorner {
    /// How much each wall gives up so that their fronts meet.
    trims: [f64; 2],
    /// Whether one of the runs can continue into the corner.
    is_square: bool,
}

fn find_corner(left: &EdgeStrip, right: &EdgeStrip) -> Option<WallCorner> {
    let turn = Some(left.along.angle_to(right.along).to_degrees()).filter(|turn| CORNER_TURN_DEGREES.contains(turn))?;
    let corner = intersect_lines(left.origin, left.along, right.origin, right.along)?;
    let gaps = [left.to_local(corner).x - left.width, -right.to_local(corner).x];
    let setback = left.depth * (turn / 2.0).to_radians().tan();
    let is_square = (turn - 90.0).abs() <= RIGHT_ANGLE_TOLERANCE_DEGREES;
    let max_gap = if is_square { MAX_CORNER_DUCT_MM } else { setback + 1.0 };
    gaps.iter()
        .all(|gap| (-1.0..=max_gap).contains(gap))
        .then(|| WallCorner { trims: gaps.map(|gap| (setback - gap).max(0.0)), is_square })
}

impl WallCorner {
    /// The length that the run at `side` loses. Only the `is_main` run of a square corner keeps it, as a blind part.
    fn get_trim(&self, side: usize, is_main: bool) -> f64 {
        if self.is_square && is_main { 0.0 } else { self.trims[side].ceil() }
    }
}

fn list_corner_footprints(walls: &[FreeWall], aisle: f64, footprints: &mut Vec<Footprint>) {
    // A leg of about `length`, measured from the corner at its right or left end.
    let cut_left_leg = |wall: FreeWall, trim: f64, length: f64| {
        wall.slice(0.0, wall.strip.width - trim).cut_to_length(length - trim, f64::MAX)
    };
    let cut_right_leg =
        |wall: FreeWall, trim: f64, length: f64| wall.slice(trim, wall.strip.width).cut_to_length(length - trim, 0.0);
    for &left in walls {
        for (&middle, first) in walls.iter().filter_map(|wall| Some((wall, find_corner(&left.strip, &wall.strip)?))) {
            if left.strip.width - first.trims[0] < MIN_LEG_MM || middle.strip.width - first.trims[1] < MIN_LEG_MM {
                continue;
            }
            for lengths in [[LONG_LEG_MM, SHORT_LEG_MM], [SHORT_LEG_MM, LONG_LEG_MM]] {
                let is_left_main = left.strip.width.min(lengths[0]) >= middle.strip.width.min(lengths[1]);
                let trims = [first.get_trim(0, is_left_main), first.get_trim(1, !is_left_main)];
                let legs = vec![cut_left_leg(left, trims[0], lengths[0]), cut_right_leg(middle, trims[1], lengths[1])];
                footprints.push(Footprint::new(
                    KitchenShape::L,
                    legs,
                    first.trims[0] + first.trims[1] - trims[0] - trims[1],
                ));
            }
            for (&right, second) in
                walls.iter().filter_map(|wall| Some((wall, find_corner(&middle.strip, &wall.strip)?)))
            {
                let inner_length = middle.strip.width - first.trims[1] - second.trims[0];
                if right.strip.width - second.trims[1] < MIN_LEG_MM
                    || inner_length < aisle
                    || middle.strip.width > MAX_U_BASE_MM
                {
                    continue;
                }
                let base = middle.slice(first.get_trim(1, true), middle.strip.width - second.get_trim(0, true));
                let left_leg = cut_left_leg(left, first.get_trim(0, false), SHORT_LEG_MM);
                let right_leg = cut_right_leg(right, second.get_trim(1, false), SHORT_LEG_MM);
                footprints.push(Footprint::new(
                    KitchenShape::U,
                    vec![left_leg, base, right_leg],
                    base.strip.width - inner_length,
                ));
            }
        }
    }
}

/// A run along `other` that faces `main` across an aisle of at least `aisle` mm.
fn find_facing_run(main: &FreeWall, other: &FreeWall, aisle: f64) -> Option<FreeWall> {
    let center = other.strip.to_local(main.strip.to_plan(main.strip.width / 2.0, main.strip.depth));
    let run = other.cut_to_length(main.strip.width.min(LONG_LEG_MM), center.x);
    let [end, start] =
        [0.0, run.strip.width].map(|along| main.strip.to_local(run.strip.to_plan(along, run.strip.depth)));
    let shared_length = end.x.min(main.strip.width) - start.x.max(0.0);
    let has_aisle =
        [start, end].iter().all(|front| (aisle..=MAX_GALLEY_AISLE_MM).contains(&(front.y - main.strip.depth)));
    let is_long_enough = shared_length >= MIN_LEG_MM
        && run.strip.width >= MIN_GALLEY_RUN_MM
        && run.strip.width <= main.strip.width + MIN_LEFTOVER_MM;
    (main.strip.along.dot(other.strip.along) < -0.97 && has_aisle && is_long_enough).then_some(run)
}

/// Every footprint along `walls`, without islands. A single run is also tried centered on `sink`.
pub(super) fn list_wall_footprints(walls: &[FreeWall], aisle: f64, sink: Option<DVec2>) -> Vec<Footprint> {
    let mut footprints = Vec::new();
    for wall in walls {
        let centers = [0.0, f64::MAX].into_iter().chain(sink.map(|sink| wall.strip.to_local(sink).x));
        for run in centers.flat_map(|center| SINGLE_RUN_LENGTHS_MM.map(|length| wall.cut_to_length(length, center))) {
            footprints.push(Footprint::new(KitchenShape::OneWall, vec![run], 0.0));
            let facing_runs = walls.iter().filter_map(|other| find_facing_run(&run, other, aisle));
            footprints.extend(facing_runs.map(|facing| Footprint::new(KitchenShape::Galley, vec![run, facing], 0.0)));
        }
    }
    list_corner_footprints(walls, aisle, &mut footprints);
    let mut distinct: Vec<Footprint> = Vec::new();
    for footprint in footprints {
        if distinct.iter().all(|other| !is_similar(other, &footprint, 1.0)) {
            distinct.push(footprint);
        }
    }
    distinct
}

/// Whether each run of `a` has one in `b` whose ends are within `tolerance` mm of its own.
pub(super) fn is_similar(a: &Footprint, b: &Footprint, tolerance: f64) -> bool {
    let is_near = |a: &EdgeStrip, b: &EdgeStrip| {
        a.origin.distance(b.origin) <= tolerance
            && a.to_plan(a.width, 0.0).distance(b.to_plan(b.width, 0.0)) <= tolerance
    };
    a.iter_strips().count() == b.iter_strips().count()
        && a.iter_strips().all(|strip| b.iter_strips().any(|other| is_near(&strip, &other)))
}
