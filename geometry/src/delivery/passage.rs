//! The easiest orientation in which a load passes one route segment, and its margin there.

use alcove_scene::Mm;

use super::{
    DeliveryBottleneck, DeliveryVerdict,
    item::{CarryOrientation, DeliveryLoad, OrientedLoad},
    search::{PathStep, find_ceiling_collision, find_path},
    segment::RouteSegment,
    standing::measure_clearance,
};
use crate::plan::RoomShape;

/// A margin below this many mm is `DeliveryVerdict::Tight`.
pub(super) const TIGHT_MARGIN: Mm = 50;
/// No margin above this many mm is measured.
const MAX_MARGIN: Mm = 2000;
/// The bisection stops once its interval is within this many mm, or a third of the margin.
const MARGIN_RESOLUTION: Mm = 8;
/// Stall limits of `find_path`, in nodes.
const FULL_STALL_LIMIT: usize = 6000;
pub(super) const QUICK_STALL_LIMIT: usize = 1500;
/// A path with a tilt of at least this many degrees is reported as `CarryOrientation::OnEnd`.
const ON_END_DEGREES: f64 = 70.0;
/// Number of orientations tried with the leaves on, once one has passed with them removed.
const RETRY_COUNT: usize = 2;

/// A load's path along one segment.
#[derive(Clone, Debug)]
pub(super) struct SegmentTraversal {
    /// The load passes if larger by this many mm in every dimension.
    pub margin: Mm,
    pub bottleneck: DeliveryBottleneck,
    /// Whether the search that established `margin` is one that `find_traversal` also runs before it fails.
    pub is_reproducible: bool,
    pub needs_doors_removed: bool,
    pub orientation_index: usize,
    pub oriented: OrientedLoad,
    pub path: Vec<PathStep>,
}

/// Why a load does not pass.
#[derive(Clone, Debug)]
pub(super) struct TraversalFailure {
    pub bottleneck: DeliveryBottleneck,
    /// By how many mm it is too large for a doorway or a ceiling. `None` if the search found no path.
    pub excess: Option<f64>,
}

/// One load on one segment. `destination` is the room in which it must then stand, if the segment is the last.
#[derive(Clone, Copy)]
pub(super) struct TraversalQuery<'a> {
    pub segment: &'a RouteSegment,
    pub destination: Option<&'a RoomShape>,
    pub load: DeliveryLoad,
}

impl SegmentTraversal {
    pub fn get_verdict(&self) -> DeliveryVerdict {
        if self.margin < TIGHT_MARGIN || self.needs_doors_removed || self.oriented.uses_profile() {
            DeliveryVerdict::Tight
        } else {
            DeliveryVerdict::Fits
        }
    }

    pub fn get_orientation(&self) -> CarryOrientation {
        match self.path.iter().map(PathStep::get_tilt_degrees).fold(0.0, f64::max) {
            ON_END_DEGREES.. => CarryOrientation::OnEnd,
            0.0 => self.oriented.orientation,
            _ => CarryOrientation::Tilted,
        }
    }
}

impl TraversalFailure {
    /// The more informative of two blockages: the smaller `excess`. A failed search passed every analytic test.
    pub fn select_min_excess(earlier: Option<Self>, later: Self) -> Self {
        earlier.filter(|earlier| earlier.excess.unwrap_or(0.0) < later.excess.unwrap_or(0.0)).unwrap_or(later)
    }
}

/// The largest margin in `min..=max` for which `passes` holds, given that it is monotonic and holds at `min`.
fn bisect_margin(mut min: Mm, mut max: Mm, passes: impl Fn(Mm) -> bool) -> Mm {
    while min < max {
        let middle = (min + max + 1) / 2;
        (min, max) = if passes(middle) { (middle, max) } else { (min, middle - 1) };
    }
    min
}

impl TraversalQuery<'_> {
    fn orient_load(&self, index: usize, margin: Mm) -> OrientedLoad {
        self.load.with_margin(margin).get_orientations()[index]
    }

    /// The orientations that are worth a search, each with its index in `DeliveryLoad::get_orientations`.
    pub fn list_orientations(&self) -> Vec<(usize, OrientedLoad)> {
        self.load
            .get_orientations()
            .into_iter()
            .enumerate()
            .filter(|(_, oriented)| self.load.is_search_candidate(oriented))
            .collect()
    }

    /// Tests `oriented` against each gate's width and each height limit, and returns the worst violation.
    pub fn check_limits(&self, oriented: &OrientedLoad, with_leaves: bool) -> Result<(), (f64, &DeliveryBottleneck)> {
        let min_gap = oriented.get_min_gap();
        let widths =
            self.segment.gates.iter().map(|gate| (min_gap - gate.get_clear_width(with_leaves), &gate.bottleneck));
        let limits = self.segment.height_limits.iter().filter(|limit| !(limit.is_rigid_only && self.load.is_flexible));
        let heights = limits.map(|limit| (oriented.height - limit.height, &limit.bottleneck));
        let excesses = widths.chain(heights).map(|(excess, bottleneck)| (excess.round(), bottleneck));
        excesses.filter(|(excess, _)| *excess > 0.0).reduce(|a, b| if b.0 > a.0 { b } else { a }).map_or(Ok(()), Err)
    }

    /// The necessary conditions for the load, larger by `margin`, in orientation `index`.
    fn check_size(&self, index: usize, margin: Mm, with_leaves: bool) -> Result<(), TraversalFailure> {
        let oriented = self.orient_load(index, margin);
        let on_route = self.check_limits(&oriented, with_leaves).err();
        let on_route = on_route
            .map(|(excess, bottleneck)| TraversalFailure { bottleneck: bottleneck.clone(), excess: Some(excess) });
        match (on_route, self.check_destination(&oriented, margin)) {
            (None, in_room) => in_room,
            // The larger excess is the one that a smaller item would have to clear.
            (Some(on_route), Err(in_room)) if in_room.excess > on_route.excess => Err(in_room),
            (Some(on_route), _) => Err(on_route),
        }
    }

    /// Whether the load, larger by `margin`, can be stood up from `oriented` in the destination room.
    fn check_destination(&self, oriented: &OrientedLoad, margin: Mm) -> Result<(), TraversalFailure> {
        let Some((room, area)) = self.destination.zip(self.segment.areas.last()) else { return Ok(()) };
        let (load, is_lying) = (self.load.with_margin(margin), oriented.orientation != CarryOrientation::Upright);
        let clearance = measure_clearance(room, &load, is_lying);
        if clearance >= 0.0 {
            return Ok(());
        }
        let standing_clearance = measure_clearance(room, &load, false);
        let (suffix, clearance) = match standing_clearance {
            ..0.0 => (", where it must stand", standing_clearance),
            _ => (", as it is stood up", clearance),
        };
        let bottleneck = DeliveryBottleneck { name: format!("{}{suffix}", area.ceiling.name), ..area.ceiling.clone() };
        Err(TraversalFailure { bottleneck, excess: Some((-clearance).round().max(1.0)) })
    }

    /// The closest blockage if every orientation fails `check_size`, so that no search is needed.
    pub fn find_size_failure(&self) -> Option<TraversalFailure> {
        let mut blockages =
            self.list_orientations().into_iter().map(|(index, _)| self.check_size(index, 0, false).err());
        blockages
            .try_fold(None, |closest, blockage| Some(Some(TraversalFailure::select_min_excess(closest, blockage?))))?
    }

    /// Searches for a path in orientation `index` with the door leaves removed.
    pub fn find_any_path(&self, index: usize, stall_limit: usize) -> Result<Vec<PathStep>, TraversalFailure> {
        self.check_size(index, 0, false)?;
        let oriented = self.orient_load(index, 0);
        find_path(self.segment, &oriented, false, if oriented.can_tilt { stall_limit } else { stall_limit / 2 })
            .map_err(|position| TraversalFailure {
                bottleneck: self.segment.find_turn_bottleneck(position),
                excess: None,
            })
    }

    /// Whether orientation `index` passes one of the searches that `find_traversal` runs before it fails.
    pub fn is_passable(&self, index: usize) -> bool {
        self.list_orientations().iter().any(|(other, _)| *other == index)
            && self.find_any_path(index, FULL_STALL_LIMIT).is_ok()
    }

    /// Finds the first orientation that passes with `TIGHT_MARGIN` and the leaves on, or else the first that passes.
    pub fn find_traversal(&self) -> Result<SegmentTraversal, TraversalFailure> {
        let orientations = self.list_orientations();
        let mut as_box = orientations.iter().filter(|(_, oriented)| !oriented.uses_profile());
        if let Some(passage) = as_box.find_map(|(index, _)| self.find_traversal_with_door_leaves(*index, TIGHT_MARGIN))
        {
            return Ok(passage);
        }
        let indices: Vec<usize> = orientations.into_iter().map(|(index, _)| index).collect();
        let (has_leaves, mut blockage) = (self.segment.has_door_leaves(), None);
        for (rank, index) in indices.iter().enumerate() {
            match self.find_any_path(*index, FULL_STALL_LIMIT) {
                Ok(path) => {
                    let mut retries = indices[rank..].iter().take(if has_leaves { RETRY_COUNT } else { 0 });
                    let with_leaves = retries.find_map(|index| self.find_traversal_with_door_leaves(*index, 0));
                    return Ok(with_leaves.unwrap_or_else(|| self.maximize_margin(*index, false, 0, path)));
                }
                Err(latest) => blockage = Some(TraversalFailure::select_min_excess(blockage, latest)),
            }
        }
        // This repeats the probes of `maximize_margin`, so that a load larger by its margin is always found a path.
        for index in indices.into_iter().filter(|index| self.check_size(*index, 0, true).is_ok()) {
            let oriented = self.orient_load(index, 0);
            if !oriented.uses_profile()
                && let Ok(path) = find_path(self.segment, &oriented, true, QUICK_STALL_LIMIT)
            {
                return Ok(self.maximize_margin(index, true, 0, path));
            }
        }
        Err(blockage
            .unwrap_or(TraversalFailure { bottleneck: DeliveryBottleneck::from_name("the way in"), excess: None }))
    }

    fn find_traversal_with_door_leaves(&self, index: usize, min_margin: Mm) -> Option<SegmentTraversal> {
        self.check_size(index, min_margin, true).ok()?;
        let oriented = self.orient_load(index, min_margin);
        let stall_limit = if oriented.can_tilt { FULL_STALL_LIMIT } else { QUICK_STALL_LIMIT };
        let path = find_path(self.segment, &oriented, true, stall_limit).ok()?;
        Some(self.maximize_margin(index, true, min_margin, path))
    }

    /// Bisects on the margin, given a `path` that passes with `margin`.
    fn maximize_margin(
        &self,
        index: usize,
        with_leaves: bool,
        mut margin: Mm,
        mut path: Vec<PathStep>,
    ) -> SegmentTraversal {
        let (segment, initial_margin) = (self.segment, margin);
        let max_margin =
            bisect_margin(margin, MAX_MARGIN, |margin| self.check_size(index, margin, with_leaves).is_ok());
        let find_collision =
            |path: &[PathStep], margin| find_ceiling_collision(segment, &self.orient_load(index, margin), path);
        let (mut upper_bound, mut probe, mut blocked_position) = (max_margin, max_margin, None);
        while upper_bound > margin {
            match find_path(segment, &self.orient_load(index, probe), with_leaves, QUICK_STALL_LIMIT) {
                Ok(found) => (margin, path) = (probe, found),
                Err(position) => (upper_bound, blocked_position) = (probe, Some(position)),
            }
            if upper_bound - margin <= MARGIN_RESOLUTION.max(margin / 3) {
                break;
            }
            probe = ((margin + upper_bound) / 2).min(2 * margin + TIGHT_MARGIN / 2);
        }
        // If the ceiling is what stops the last path from growing, the margin can be exact.
        let ceiling_margin = bisect_margin(margin, upper_bound, |margin| find_collision(&path, margin).is_none());
        if margin < ceiling_margin
            && ceiling_margin < upper_bound
            && let Ok(found) =
                find_path(segment, &self.orient_load(index, ceiling_margin), with_leaves, QUICK_STALL_LIMIT)
        {
            (margin, path) = (ceiling_margin, found);
        }
        let bottleneck = match (blocked_position, find_collision(&path, margin + 1)) {
            (Some(_), Some(position)) => segment.find_ceiling_bottleneck(position),
            (Some(position), None) => segment.find_turn_bottleneck(position),
            (None, _) => {
                let blockage = self.check_size(index, margin + 1, with_leaves).err();
                blockage.map_or_else(|| DeliveryBottleneck::from_name("the way in"), |blockage| blockage.bottleneck)
            }
        };
        let is_reproducible = margin > initial_margin && !self.orient_load(index, 0).uses_profile();
        let needs_doors_removed = !with_leaves && segment.has_door_leaves();
        SegmentTraversal {
            margin,
            bottleneck,
            is_reproducible,
            needs_doors_removed,
            orientation_index: index,
            oriented: self.orient_load(index, 0),
            path,
        }
    }
}
