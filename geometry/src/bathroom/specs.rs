//! The standard sizes of bathroom fixtures, and the floor that each needs. Lengths are mm.

use alcove_scene::{Kind, Mm, Size};
use glam::dvec2;

use crate::{
    layout::clearances::{ClearanceProfile, TOILET_SIDE_CLEARANCE},
    primitives::polygon::Bounds,
};

/// From a toilet's center line to anything beside it, as the NKBA recommends.
const RECOMMENDED_TOILET_OFFSET_MM: f64 = 457.0;
/// Beside a toilet, for a wheelchair to draw up.
pub(super) const TRANSFER_WIDTH_MM: f64 = 760.0;
const MIN_SHOWER_FRONT_MM: f64 = 610.0;
/// The floor in front of a towel rail from which it is reached.
const TOWEL_REACH_MM: f64 = 400.0;
/// Something this shallow beside a fixture, such as a step in the wall, is in nobody's way.
const SIDE_ZONE_START_MM: f64 = 150.0;
/// The way into a bath or a shower starts this far from its end, which allows for a wall that is out of square.
const ACCESS_INSET_MM: f64 = 30.0;
/// In a narrow room, a hand basin may stand beside the knees of someone on the toilet.
const NARROW_TOILET_ACCESS_MM: f64 = 400.0;
/// A wall-hung basin leaves knee space, and has its rim at 850 mm.
const HUNG_BASIN_BOTTOM_MM: Mm = 690;
pub(super) const DOUBLE_BASIN_WIDTH_MM: Mm = 1200;
pub(super) const LEVEL_SHOWER_HEIGHT_MM: Mm = 10;

/// One size of a fixture, with one way of reaching it.
#[derive(Clone, Copy, Debug)]
pub(super) struct FixtureSpec {
    pub kind: Kind,
    pub size: Size,
    pub bottom: Mm,
    /// In points, relative to the other sizes of its kind.
    pub score: f64,
    /// The clear floor that it needs on its left and on its right, and what is comfortable on each side.
    pub side_gaps: [f64; 2],
    pub comfortable_side_gap: f64,
    /// The clear floor that it needs in front.
    pub access_width: f64,
    pub access_depth: f64,
    /// Where along its front that floor is: -1 at the left end, 0 in the middle, 1 at the right end.
    pub access_side: f64,
}

impl FixtureSpec {
    pub fn get_half_width(&self) -> f64 {
        f64::from(self.size.width) / 2.0
    }

    pub fn is_for_washing(&self) -> bool {
        matches!(self.kind, Kind::Bathtub | Kind::Shower)
    }

    pub fn is_level_shower(&self) -> bool {
        self.kind == Kind::Shower && self.size.height == LEVEL_SHOWER_HEIGHT_MM
    }

    /// Whether it takes floor that people and wheelchairs would otherwise use.
    pub fn is_obstacle(&self) -> bool {
        !self.is_level_shower() && !self.kind.is_wall_mounted()
    }

    pub fn has_transfer_space(&self) -> bool {
        self.side_gaps.contains(&TRANSFER_WIDTH_MM)
    }

    /// The ceiling height that it needs over its footprint.
    pub fn get_min_ceiling(&self) -> f64 {
        match self.kind {
            Kind::Shower => 2000.0,
            Kind::Sink => 1500.0,
            Kind::Toilet | Kind::Bathtub => 1200.0,
            _ => f64::from(self.bottom + self.size.height),
        }
    }

    /// Its footprint. In this frame and those below, x runs along the wall from its center, and y away from the wall.
    pub fn get_body(&self) -> Bounds {
        Bounds { min: dvec2(-self.get_half_width(), 0.0), max: dvec2(self.get_half_width(), self.size.depth.into()) }
    }

    pub fn get_side_zone(&self, [left, right]: [f64; 2]) -> Bounds {
        let Bounds { min, max } = self.get_body();
        Bounds { min: dvec2(min.x - left, SIDE_ZONE_START_MM.min(max.y / 2.0)), max: dvec2(max.x + right, max.y) }
    }

    pub fn get_front_zone(&self, depth: f64) -> Bounds {
        let (half, front) = (self.access_width / 2.0, f64::from(self.size.depth));
        let center = self.access_side * (self.get_half_width() - half - ACCESS_INSET_MM);
        Bounds { min: dvec2(center - half, front), max: dvec2(center + half, front + depth) }
    }
}

/// The sizes of `kind` for a room of `area_m2`.
pub(super) fn list_specs(kind: Kind, profile: &ClearanceProfile, area_m2: f64) -> Vec<FixtureSpec> {
    let is_accessible = profile.turning.is_some();
    let create_spec = |(width, depth, height, score): (Mm, Mm, Mm, f64)| FixtureSpec {
        kind,
        size: Size::new(width, depth, height),
        bottom: 0,
        score,
        side_gaps: [0.0; 2],
        comfortable_side_gap: 0.0,
        access_width: if is_accessible { TRANSFER_WIDTH_MM } else { 600.0 },
        access_depth: profile.bathroom.minimum,
        access_side: 0.0,
    };
    let with_access_sides = |specs: Vec<FixtureSpec>, sides: &[f64]| -> Vec<FixtureSpec> {
        specs.iter().flat_map(|spec| sides.iter().map(|&access_side| FixtureSpec { access_side, ..*spec })).collect()
    };
    match kind {
        Kind::Bathtub => {
            let sizes = [(1800, 800, 570, 3.0), (1700, 750, 570, 0.0), (1700, 700, 570, -6.0)];
            let short_sizes = [(1600, 700, 570, -16.0), (1500, 700, 570, -30.0), (1400, 700, 570, -50.0)];
            with_access_sides(sizes.into_iter().chain(short_sizes).map(create_spec).collect(), &[-1.0, 0.0, 1.0])
        }
        Kind::Shower if is_accessible => {
            let sizes = [(1200, 1200, 0.0), (1200, 900, -15.0), (900, 1200, -18.0), (900, 900, -40.0)];
            let specs = sizes.map(|(width, depth, score)| create_spec((width, depth, LEVEL_SHOWER_HEIGHT_MM, score)));
            with_access_sides(specs.into(), &[-1.0, 1.0])
        }
        Kind::Shower => {
            let sizes = [(1200, 900, 0.0), (1200, 800, -5.0), (900, 900, -12.0), (800, 800, -28.0), (765, 765, -45.0)];
            let specs = sizes.map(|(width, depth, score)| FixtureSpec {
                access_depth: MIN_SHOWER_FRONT_MM,
                ..create_spec((width, depth, 2000, score))
            });
            with_access_sides(specs.into(), &[-1.0, 1.0])
        }
        Kind::Toilet => {
            let create_toilet = |depth: Mm, score: f64| {
                let spec = create_spec((380, depth, 780, score));
                FixtureSpec {
                    side_gaps: [TOILET_SIDE_CLEARANCE.comfortable - spec.get_half_width(); 2],
                    comfortable_side_gap: RECOMMENDED_TOILET_OFFSET_MM - spec.get_half_width(),
                    ..spec
                }
            };
            let (standard, compact) = (create_toilet(620, 0.0), create_toilet(490, -16.0));
            if !is_accessible {
                let narrow = FixtureSpec { access_width: NARROW_TOILET_ACCESS_MM, score: -70.0, ..compact };
                return vec![standard, compact, narrow];
            }
            let (long, gap) = (create_toilet(700, 120.0), standard.comfortable_side_gap);
            let [left, right] =
                [[TRANSFER_WIDTH_MM, gap], [gap, TRANSFER_WIDTH_MM]].map(|side_gaps| FixtureSpec { side_gaps, ..long });
            vec![left, right, standard, compact]
        }
        Kind::Sink => {
            let create_basin = |(width, depth, score): (Mm, Mm, f64)| {
                let bottom = if is_accessible || width < 550 { HUNG_BASIN_BOTTOM_MM } else { 0 };
                let spec = create_spec((width, depth, 850 - bottom, score));
                let access_width = if is_accessible { spec.access_width } else { f64::from(width.max(500)) };
                // Elbows need the same width at any basin.
                let comfortable_side_gap = (400.0 - spec.get_half_width()).max(50.0);
                FixtureSpec { bottom, access_width, side_gaps: [20.0; 2], comfortable_side_gap, ..spec }
            };
            let sizes: &[_] = match area_m2 {
                _ if is_accessible => &[(600, 500, 0.0), (500, 400, -20.0), (400, 300, -60.0)],
                ..2.5 => &[(500, 400, 0.0), (450, 320, -8.0), (400, 250, -18.0), (360, 200, -30.0)],
                ..6.0 => &[(800, 460, 6.0), (600, 460, 0.0), (500, 380, -22.0), (400, 250, -60.0)],
                _ => &[(DOUBLE_BASIN_WIDTH_MM, 480, 14.0), (800, 460, 6.0), (600, 460, -4.0), (450, 320, -45.0)],
            };
            sizes.iter().copied().map(create_basin).collect()
        }
        Kind::Washer => vec![FixtureSpec { side_gaps: [20.0; 2], ..create_spec((600, 600, 850, 0.0)) }],
        Kind::BathroomCabinet => vec![FixtureSpec { access_width: 400.0, ..create_spec((400, 320, 1800, 0.0)) }],
        _ => [(500, 90, 1000, 0.0), (400, 90, 800, -4.0), (300, 90, 1000, -8.0)]
            .map(|size| FixtureSpec {
                bottom: 600,
                side_gaps: [40.0; 2],
                comfortable_side_gap: 100.0,
                access_width: 300.0,
                access_depth: TOWEL_REACH_MM,
                ..create_spec(size)
            })
            .into(),
    }
}

/// How many people can wash at a basin of `width` mm.
pub(super) fn count_basins(width: Mm) -> usize {
    1 + usize::from(width >= DOUBLE_BASIN_WIDTH_MM)
}
