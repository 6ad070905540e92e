//! What a renovation needs measured: surfaces, the works since the baseline, and positions for sockets and switches.

pub mod electrical;
mod fitted_units;
mod fittings;
mod horizontal_surfaces;
mod island_sockets;
pub mod structure;
mod takeoff;
mod wall_groups;
mod wall_surfaces;
mod woodwork;
mod works;

use alcove_scene::{
    Home, PriceTotal, Room, RoomType, Units,
    quantities::{MaterialSpec, MeasuredSurface, RenovationEstimate},
};
use fitted_units::{FittedUnit, list_fitted_units};
use structure::BuildingDifference;
pub use takeoff::{Takeoff, TakeoffScope};
pub use wall_groups::group_wall_runs;
pub use wall_surfaces::list_top_profile;

use crate::{Plan, plan::RoomShape};

/// The home as it stood before the works.
pub struct Baseline {
    pub home: Home,
    pub plan: Plan,
}

impl Baseline {
    /// `None` if `home` has no baseline.
    pub fn from_home(home: &Home) -> Option<Self> {
        home.to_baseline().map(|home| Self { plan: Plan::from_home(&home), home })
    }

    /// What `home` takes away from the baseline, and what it adds.
    pub fn compare_with<'a>(&'a self, home: &'a Home, plan: &'a Plan) -> [BuildingDifference<'a>; 2] {
        let (old, new) = ((&self.home, &self.plan), (home, plan));
        [BuildingDifference::new(old, new), BuildingDifference::new(new, old)]
    }
}

/// The surfaces of every room, in the plan's order. With a `baseline`, only the parts whose finish differs from it.
pub fn measure_surfaces(home: &Home, plan: &Plan, baseline: Option<&Baseline>) -> Vec<MeasuredSurface> {
    let (all_units, mut surfaces) = (list_fitted_units(home, plan), Vec::new());
    let worktops = horizontal_surfaces::list_new_worktops(home, plan, baseline);
    for room in &plan.rooms {
        let Some(record) = home.rooms.get(&room.id).filter(|it| it.purpose != RoomType::Shaft) else { continue };
        let units: Vec<_> = all_units.iter().filter(|unit| unit.is_near(room)).collect();
        let context = SurfaceContext { home, plan, room, record, units: &units, baseline };
        if record.purpose != RoomType::Balcony {
            wall_surfaces::measure_walls(&context, &mut surfaces);
            wall_surfaces::measure_columns(&context, &mut surfaces);
            surfaces.push(horizontal_surfaces::measure_ceiling(&context));
        }
        surfaces.push(horizontal_surfaces::measure_floor(&context));
        let new_skirting = wall_surfaces::measure_skirting(&context, &|_| true);
        let woodwork = woodwork::measure_woodwork(&context, new_skirting.get_net());
        surfaces.push(new_skirting);
        surfaces.extend(woodwork);
        surfaces.extend(horizontal_surfaces::measure_worktops(&context, &worktops));
    }
    surfaces.retain(|surface| surface.get_net() > 0.0);
    surfaces
}

/// The works, materials and fittings that turn `baseline` into `home`. The arithmetic is written in `units`.
pub fn estimate_renovation(home: &Home, plan: &Plan, baseline: &Baseline, units: Units) -> RenovationEstimate {
    let surfaces = measure_surfaces(home, plan, Some(baseline));
    let differences = baseline.compare_with(home, plan);
    let works = works::list_works(home, plan, baseline, &differences, &surfaces, units);
    let fittings = fittings::list_fittings(plan, baseline, &differences[1], units);
    RenovationEstimate::new(works, &surfaces, fittings, &home.settings, units)
}

/// What the works since the baseline take from the budget. Tasks without a rate are unpriced.
pub fn compute_renovation_cost(home: &Home, plan: &Plan) -> PriceTotal {
    let estimate = Baseline::from_home(home).map(|baseline| estimate_renovation(home, plan, &baseline, Units::Metric));
    estimate.unwrap_or_default().to_price_total()
}

/// The inputs for measuring one room.
struct SurfaceContext<'a> {
    home: &'a Home,
    plan: &'a Plan,
    room: &'a RoomShape,
    record: &'a Room,
    units: &'a [&'a FittedUnit],
    baseline: Option<&'a Baseline>,
}

impl SurfaceContext<'_> {
    fn create_surface(&self, spec: MaterialSpec) -> MeasuredSurface {
        MeasuredSurface { room: self.room.id.clone(), spec, gross: 0.0, openings: 0.0, fitted: 0.0, papered_width: 0.0 }
    }

    /// The baseline's rooms that may overlap this one, with their records.
    fn iter_baseline_rooms(&self) -> impl Iterator<Item = (&RoomShape, &Room)> {
        self.baseline.into_iter().flat_map(|Baseline { home, plan }| {
            let is_near =
                |old: &&RoomShape| old.level == self.room.level && old.bounds().is_near(&self.room.bounds(), 0.0);
            plan.rooms.iter().filter(is_near).filter_map(|old| Some((old, home.rooms.get(&old.id)?)))
        })
    }
}
