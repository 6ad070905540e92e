//! Chooses a packing, a way to the front door and a route, and combines their passages into a `DeliveryResult`.

use std::cell::{OnceCell, RefCell};

use alcove_scene::{Mm, normalize_angle, round_to_mm};

use super::{
    AccessResult, BuildingAccess, DeliveryBottleneck, DeliveryError, DeliveryResult, DeliveryVerdict, PathFrame,
    graph::RouteGraph,
    item::{DeliveryItem, DeliveryLoad, PackingMode},
    passage::{SegmentTraversal, TIGHT_MARGIN, TraversalFailure, TraversalQuery},
    search::create_bodies,
    segment::RouteSegment,
    summary::create_summary,
};
use crate::{labels::format_definite_name, plan::RoomShape, primitives::polygon::contains_point};

/// The routes from the street to one room. Build it once to query many items.
pub struct DeliveryPlanner<'a> {
    pub(super) graph: &'a RouteGraph<'a>,
    pub(super) room: &'a RoomShape,
    /// The building's lift and stairs, as far as they are described.
    pub(super) access: Vec<(BuildingAccess, RouteSegment)>,
    pub(super) routes: Vec<PlannedRoute>,
    /// The sizes in mm of the rigid boxes that have passed screening, which every smaller load then passes.
    pub(super) screened_boxes: RefCell<Vec<[f64; 3]>>,
}

pub(super) struct PlannedRoute {
    /// Indices into the graph's links.
    pub links: Vec<usize>,
    segments: OnceCell<Vec<RouteSegment>>,
    /// By link: the segments of the part that screening tests up to that link.
    pub part_segments: Vec<OnceCell<Vec<RouteSegment>>>,
}

/// The passages of one load from the street to the room.
struct DeliveryPlan<'a> {
    load_index: usize,
    packing: PackingMode,
    access: BuildingAccess,
    /// The segments inside the home in order, and then the one outside it.
    passages: Vec<(TraversalQuery<'a>, SegmentTraversal)>,
}

impl RouteGraph<'_> {
    pub fn create_planner(&self, room: &str) -> Result<DeliveryPlanner<'_>, DeliveryError> {
        let room_index = self.plan.find_room_index(room).ok_or(DeliveryError::RoomNotEnclosed)?;
        if !self.plan.openings.iter().any(|opening| opening.entrance && opening.kind.is_passable()) {
            return Err(DeliveryError::NoEntrance);
        }
        let (room, routes) = (&self.plan.rooms[room_index], self.find_routes(room_index));
        if routes.is_empty() {
            return Err(DeliveryError::Unreachable(format_definite_name(self.get_room_name(room))));
        }
        let create_route = |links: Vec<usize>| PlannedRoute {
            segments: OnceCell::new(),
            part_segments: vec![OnceCell::new(); links.len()],
            links,
        };
        let access = &self.home.settings.access;
        let lift = access.lift.iter().map(|lift| (BuildingAccess::Lift, RouteSegment::from_lift(lift)));
        let stairs = access.stairs.iter().map(|stairs| (BuildingAccess::Stairs, RouteSegment::from_stairwell(stairs)));
        Ok(DeliveryPlanner {
            graph: self,
            room,
            access: lift.chain(stairs).collect(),
            routes: routes.into_iter().map(create_route).collect(),
            screened_boxes: RefCell::default(),
        })
    }
}

/// A sofa's feet may not unscrew, so that packing is never better than `DeliveryVerdict::Tight`.
fn get_verdict(packing: PackingMode, passage: &SegmentTraversal) -> DeliveryVerdict {
    passage.get_verdict().max(if packing == PackingMode::FeetOff {
        DeliveryVerdict::Tight
    } else {
        DeliveryVerdict::Fits
    })
}

/// The first of `results` that fits, or else the one with the largest margin, or else the closest blockage.
fn select_best_result<T>(
    results: impl Iterator<Item = Result<T, TraversalFailure>>,
    get_rating: impl Fn(&T) -> (DeliveryVerdict, Mm),
) -> Option<Result<T, TraversalFailure>> {
    let mut best: Option<Result<T, TraversalFailure>> = None;
    for result in results {
        best = Some(match (best, result) {
            (_, Ok(later)) if get_rating(&later).0 == DeliveryVerdict::Fits => return Some(Ok(later)),
            (Some(Ok(earlier)), Ok(later)) if get_rating(&later).1 <= get_rating(&earlier).1 => Ok(earlier),
            (_, Ok(later)) => Ok(later),
            (Some(Ok(earlier)), Err(_)) => Ok(earlier),
            (earlier, Err(later)) => Err(TraversalFailure::select_min_excess(earlier.and_then(Result::err), later)),
        });
    }
    best
}

impl DeliveryPlan<'_> {
    fn find_min_margin_traversal(&self) -> Option<&SegmentTraversal> {
        self.passages.iter().map(|(_, passage)| passage).min_by_key(|passage| passage.margin)
    }

    /// The worst verdict and the least margin of any passage.
    fn get_worst_verdict_and_margin(&self) -> (DeliveryVerdict, Mm) {
        let verdict = self.passages.iter().map(|(_, passage)| get_verdict(self.packing, passage)).max();
        (verdict.unwrap_or(DeliveryVerdict::Fits), self.find_min_margin_traversal().map_or(0, |passage| passage.margin))
    }

    /// Lowers `margin` until `item`, larger by it, passes a search that its own check would run on every segment.
    ///
    /// The search is incomplete, so a path for a larger load does not prove that it finds one for a smaller load.
    fn verify_margin(&self, item: &DeliveryItem, mut margin: Mm) -> Mm {
        let passes = |margin: Mm| {
            let load = item.with_margin(margin).get_loads()[self.load_index];
            self.passages.iter().all(|(query, passage)| {
                if passage.is_reproducible
                    && passage.margin == margin
                    && query.load.with_margin(margin).size == load.size
                {
                    return true;
                }
                let query = TraversalQuery { load, ..*query };
                let others = query.list_orientations().into_iter().map(|(index, _)| index);
                let others = others.filter(|index| *index != passage.orientation_index);
                [passage.orientation_index].into_iter().chain(others).any(|index| query.is_passable(index))
            })
        };
        while margin > 0 && !passes(margin) {
            margin = margin * 2 / 3;
        }
        margin
    }

    fn create_frames(&self) -> Vec<PathFrame> {
        let mut frames = Vec::new();
        for (TraversalQuery { segment, .. }, passage) in &self.passages {
            let (Some(level), bodies) = (&segment.level, create_bodies(&passage.oriented)) else { continue };
            for step in &passage.path {
                if segment.is_staircase
                    && !segment.areas.iter().any(|area| contains_point(&area.outline, step.pose.center))
                {
                    continue;
                }
                let body = &bodies[step.tilt_index];
                frames.push(PathFrame {
                    level: level.clone(),
                    at: step.pose.center.into(),
                    angle: normalize_angle(step.pose.axis.to_angle().to_degrees()),
                    length: round_to_mm(body.half_size.x * 2.0),
                    width: round_to_mm(body.half_size.y * 2.0),
                    height: round_to_mm(body.height),
                    tilt: step.get_tilt_degrees(),
                });
            }
        }
        frames
    }
}

/// One check of an item. Each load is searched at most once in the lift and once on the building's stairs.
struct DeliveryEvaluator<'a> {
    planner: &'a DeliveryPlanner<'a>,
    loads: Vec<DeliveryLoad>,
    /// By index into `DeliveryPlanner::access`, and then by load.
    access_passages: Vec<Vec<OnceCell<Result<SegmentTraversal, TraversalFailure>>>>,
}

impl<'a> DeliveryEvaluator<'a> {
    fn find_access_traversal(
        &self,
        access_index: usize,
        load_index: usize,
    ) -> Result<(TraversalQuery<'a>, SegmentTraversal), TraversalFailure> {
        let query = TraversalQuery {
            segment: &self.planner.access[access_index].1,
            destination: None,
            load: self.loads[load_index],
        };
        Ok((query, self.access_passages[access_index][load_index].get_or_init(|| query.find_traversal()).clone()?))
    }

    /// The best result of `evaluate` over the loads' indices. `PackingMode::FeetOff` is tried only if all others fail.
    fn select_load<T>(
        &self,
        evaluate: impl Fn(usize) -> Result<T, TraversalFailure>,
        get_rating: impl Fn(&T) -> (DeliveryVerdict, Mm),
    ) -> Result<T, TraversalFailure> {
        let (fallbacks, preferred): (Vec<_>, Vec<_>) =
            (0..self.loads.len()).partition(|index| self.loads[*index].packing == PackingMode::FeetOff);
        let mut best = select_best_result(preferred.into_iter().map(&evaluate), &get_rating);
        if matches!(best, Some(Err(_))) {
            best = select_best_result(best.into_iter().chain(fallbacks.into_iter().map(&evaluate)), &get_rating);
        }
        best.unwrap_or(Err(TraversalFailure { bottleneck: DeliveryBottleneck::from_name("the way in"), excess: None }))
    }

    fn find_plan(&self, load_index: usize) -> Result<DeliveryPlan<'a>, TraversalFailure> {
        let (planner, load) = (self.planner, self.loads[load_index]);
        let results = (0..planner.access.len())
            .map(|index| Ok((planner.access[index].0, self.find_access_traversal(index, load_index)?)));
        let outside =
            select_best_result(results, |(_, (_, passage))| (passage.get_verdict(), passage.margin)).transpose()?;
        let (access, outside) =
            outside.map_or((BuildingAccess::Unchecked, None), |(access, passage)| (access, Some(passage)));
        // A longer route is searched only if the shorter ones are blocked.
        let mut blockage = None;
        for route in &planner.routes {
            let segments = planner.get_segments(route);
            let queries = segments.iter().enumerate().map(|(index, segment)| TraversalQuery {
                segment,
                destination: (index + 1 == segments.len()).then_some(planner.room),
                load,
            });
            let passages: Result<Vec<_>, TraversalFailure> =
                match queries.clone().find_map(|query| query.find_size_failure()) {
                    Some(blockage) => Err(blockage),
                    None => queries.map(|query| Ok((query, query.find_traversal()?))).collect(),
                };
            match passages {
                Ok(mut passages) => {
                    passages.extend(outside);
                    return Ok(DeliveryPlan { load_index, packing: load.packing, access, passages });
                }
                Err(latest) => blockage = Some(TraversalFailure::select_min_excess(blockage, latest)),
            }
        }
        Err(blockage
            .unwrap_or(TraversalFailure { bottleneck: DeliveryBottleneck::from_name("the way in"), excess: None }))
    }

    /// The result for `access` alone: with the load `preferred_index` if that passes, and otherwise with the best load.
    fn evaluate_access(
        &self,
        item: &DeliveryItem,
        access: BuildingAccess,
        preferred_index: Option<usize>,
    ) -> Option<AccessResult> {
        let access_index = self.planner.access.iter().position(|(other, _)| *other == access)?;
        let evaluate = |load_index: usize| {
            let passages = vec![self.find_access_traversal(access_index, load_index)?];
            Ok(DeliveryPlan { load_index, packing: self.loads[load_index].packing, access, passages })
        };
        let preferred = preferred_index.map(evaluate).filter(Result::is_ok);
        let delivery = build_delivery_result(
            item,
            preferred.unwrap_or_else(|| self.select_load(evaluate, DeliveryPlan::get_worst_verdict_and_margin)),
        );
        let DeliveryResult { verdict, bottleneck, margin, packing, .. } = delivery;
        Some(AccessResult { verdict, bottleneck, margin, packing })
    }
}

/// A `DeliveryResult` without `lift`, `stairs` and `summary`.
fn build_delivery_result(item: &DeliveryItem, result: Result<DeliveryPlan, TraversalFailure>) -> DeliveryResult {
    let mut delivery = DeliveryResult {
        verdict: DeliveryVerdict::NoRoute,
        bottleneck: DeliveryBottleneck::from_name("the way in"),
        margin: None,
        packing: PackingMode::Whole,
        orientation: None,
        needs_doors_removed: false,
        needs_low_arms: false,
        access: BuildingAccess::Unchecked,
        lift: None,
        stairs: None,
        unmeasured: Vec::new(),
        summary: String::new(),
        path: Vec::new(),
    };
    match result {
        Ok(plan) => {
            let (verdict, margin) = plan.get_worst_verdict_and_margin();
            let margin = plan.verify_margin(item, margin);
            if let Some(passage) = plan.find_min_margin_traversal() {
                (delivery.bottleneck, delivery.orientation) =
                    (passage.bottleneck.clone(), Some(passage.get_orientation()));
            }
            delivery.verdict = if margin < TIGHT_MARGIN { DeliveryVerdict::Tight } else { verdict };
            delivery.needs_low_arms = plan.passages.iter().any(|(_, passage)| passage.oriented.uses_profile());
            delivery.needs_doors_removed = plan.passages.iter().any(|(_, passage)| passage.needs_doors_removed);
            DeliveryResult {
                margin: Some(margin.into()),
                packing: plan.packing,
                access: plan.access,
                path: plan.create_frames(),
                ..delivery
            }
        }
        Err(TraversalFailure { bottleneck, excess }) => {
            DeliveryResult { bottleneck, margin: excess.map(|excess| -excess), ..delivery }
        }
    }
}

impl DeliveryPlanner<'_> {
    pub(super) fn get_segments<'r>(&self, route: &'r PlannedRoute) -> &'r [RouteSegment] {
        route.segments.get_or_init(|| self.graph.create_segments(&route.links))
    }

    pub fn check_item(&self, item: &DeliveryItem) -> Result<DeliveryResult, DeliveryError> {
        let loads = item.get_loads();
        if loads.is_empty() {
            return Err(DeliveryError::UnknownSize(item.get_unknown_dimensions()));
        }
        let access_passages = vec![vec![OnceCell::new(); loads.len()]; self.access.len()];
        let check = DeliveryEvaluator { planner: self, loads, access_passages };
        let result = check.select_load(|index| check.find_plan(index), DeliveryPlan::get_worst_verdict_and_margin);
        let load_index = result.as_ref().ok().map(|plan| plan.load_index);
        let mut delivery = build_delivery_result(item, result);
        [delivery.lift, delivery.stairs] = [BuildingAccess::Lift, BuildingAccess::Stairs]
            .map(|access| check.evaluate_access(item, access, load_index));
        if delivery.verdict == DeliveryVerdict::NoRoute && !self.access.is_empty() {
            let results =
                [(BuildingAccess::Lift, &delivery.lift), (BuildingAccess::Stairs, &delivery.stairs)].into_iter();
            let usable = results.filter_map(|(access, result)| Some((result.as_ref()?.verdict, access)));
            let best =
                usable.filter(|(verdict, _)| *verdict != DeliveryVerdict::NoRoute).min_by_key(|(verdict, _)| *verdict);
            delivery.access = best.map_or(BuildingAccess::Blocked, |(_, access)| access);
        }
        let room_name = format_definite_name(self.graph.get_room_name(self.room));
        delivery.summary = create_summary(&delivery, item, &room_name, self.graph.home.settings.units);
        Ok(delivery)
    }
}
