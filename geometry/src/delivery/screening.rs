//! A fast pass-or-fail test, for choosing among many items in many rooms.

use alcove_scene::LengthSource;

use super::{
    graph::LinkKind,
    item::{DeliveryItem, DeliveryLoad, PackingMode, sort_dimensions},
    passage::{QUICK_STALL_LIMIT, TraversalQuery},
    planner::{DeliveryPlanner, PlannedRoute},
    segment::RouteSegment,
    standing::measure_clearance,
};
use crate::plan::RoomShape;

/// A load with a plan diagonal below this many mm goes wherever a person walks.
const SHOULDER_WIDTH: f64 = 550.0;
/// A longer route is tested as its first this many links, and then each pair of consecutive links.
///
/// Routes to different rooms share those parts, so the total cost is linear in the number of rooms.
const MAX_PREFIX_LINKS: usize = 4;

/// The clear width in mm that a door read from a picture is allowed, however narrow it was read.
const DOUBTFUL_DOOR_WIDTH: f64 = 900.0;

/// Boxes in mm that hold most furniture: on end, on edge and rolled. One path for a box serves every load inside it.
const ENVELOPES: [[f64; 3]; 4] =
    [[600.0, 600.0, 1850.0], [1900.0, 450.0, 1800.0], [2120.0, 260.0, 1900.0], [2600.0, 260.0, 1100.0]];
/// An envelope is searched along a whole route, so a longer route is not tested with one.
const MAX_ENVELOPE_LINKS: usize = 8;
/// The stall limit of the search for an envelope. It is low, because a failure only means that each load is searched.
const ENVELOPE_STALL_LIMIT: usize = 300;

/// The part of a route that a cached result is about.
#[derive(PartialEq, Eq, Hash)]
enum ScreeningScope {
    /// The building's lift or stairs.
    Access,
    Prefix([usize; MAX_PREFIX_LINKS]),
    LinkPair([usize; 2]),
    /// A whole route, for the bits of `DeliveryLoad::standing_size` and for `DeliveryLoad::is_assembled`.
    Route(Vec<usize>, Option<[u64; 3]>, bool),
    /// A whole route, for one of `ENVELOPES`.
    Envelope(Vec<usize>),
}

#[derive(PartialEq, Eq, Hash)]
pub(super) struct ScreeningKey {
    part: ScreeningScope,
    /// The bits of `DeliveryLoad::size`, and the other fields of `DeliveryLoad` that affect a search.
    load: ([u64; 3], PackingMode, bool, bool),
}

fn can_traverse_segment(segment: &RouteSegment, destination: Option<&RoomShape>, load: DeliveryLoad) -> bool {
    let query = TraversalQuery { segment, destination, load };
    let mut orientations = query.list_orientations();
    let can_stand = || destination.is_none_or(|room| measure_clearance(room, &load, true) >= 0.0);
    let is_hand_held = orientations.iter().any(|(_, oriented)| {
        oriented.length.hypot(oriented.width) < SHOULDER_WIDTH
            && segment.ceiling.fits_under_min_height(oriented.height)
            && query.check_limits(oriented, true).is_ok()
    });
    // The narrowest tilting orientation is the likeliest to pass.
    orientations.sort_by(|(_, a), (_, b)| b.can_tilt.cmp(&a.can_tilt).then(a.width.total_cmp(&b.width)));
    is_hand_held && can_stand()
        || orientations.iter().any(|(index, _)| query.find_any_path(*index, QUICK_STALL_LIMIT).is_ok())
}

fn is_inside_envelope(load: &DeliveryLoad, envelope: [f64; 3]) -> bool {
    sort_dimensions(load.size).into_iter().zip(sort_dimensions(envelope)).all(|(length, max)| length <= max)
}

impl DeliveryPlanner<'_> {
    /// Whether a short search finds a path for `item`. It measures no margin, and is false for an unknown size.
    pub fn passes_delivery_screening(&self, item: &DeliveryItem) -> bool {
        let mut loads = item.get_loads();
        loads.sort_by(|a, b| a.size.iter().product::<f64>().total_cmp(&b.size.iter().product()));
        let is_inside_screened_box = |load: &DeliveryLoad| {
            self.screened_boxes.borrow().iter().any(|size| is_inside_envelope(load, *size))
                && measure_clearance(self.room, load, true) >= 0.0
        };
        if loads.iter().any(is_inside_screened_box) {
            return true;
        }
        let passing = loads.into_iter().find(|&load| {
            let passes_access = || self.access.iter().any(|(_, segment)| can_traverse_segment(segment, None, load));
            (self.access.is_empty() || self.get_cached_result(ScreeningScope::Access, load, passes_access))
                && self.routes.iter().any(|route| self.can_traverse_route(route, load))
        });
        let rigid_box = passing.filter(|load| !load.is_seat && !load.is_flexible);
        self.screened_boxes.borrow_mut().extend(rigid_box.map(|load| load.size));
        passing.is_some()
    }

    fn get_cached_result(&self, part: ScreeningScope, load: DeliveryLoad, compute: impl FnOnce() -> bool) -> bool {
        let load = (load.size.map(f64::to_bits), load.packing, load.is_seat, load.is_flexible);
        self.graph.screening_results.get_or_compute(ScreeningKey { part, load }, compute)
    }

    /// `None` unless a door of `links` was read from a picture. Such a route may be misread anywhere, so it is not
    /// searched: `load` only has to be narrower than each door can be, and to stand in the room.
    fn screen_doubtful_route(&self, links: &[usize], load: DeliveryLoad) -> Option<bool> {
        let gates = links.iter().filter_map(|index| match &self.graph.links[*index].kind {
            LinkKind::Doorway { gate, .. } => {
                let door = self.graph.home.openings.get(gate.bottleneck.id.as_ref()?)?;
                Some((gate.get_clear_width(false), door.width_source == LengthSource::Picture))
            }
            _ => None,
        });
        gates.clone().find(|(_, is_doubtful)| *is_doubtful)?;
        let widths = gates.map(|(width, is_doubtful)| if is_doubtful { width.max(DOUBTFUL_DOOR_WIDTH) } else { width });
        let min_width = widths.fold(f64::INFINITY, f64::min);
        let passes_doors = load.get_orientations().iter().any(|oriented| oriented.get_min_gap() <= min_width);
        Some(passes_doors && measure_clearance(self.room, &load, false) >= 0.0)
    }

    /// Whether a box of the size `envelope` passes `route` without being tilted.
    fn can_carry_envelope(&self, route: &PlannedRoute, envelope: [f64; 3]) -> bool {
        let load = DeliveryLoad {
            packing: PackingMode::Whole,
            size: envelope,
            is_seat: false,
            is_flexible: false,
            standing_size: None,
            is_assembled: false,
        };
        let passes = |segment| {
            TraversalQuery { segment, destination: None, load }.find_any_path(0, ENVELOPE_STALL_LIMIT).is_ok()
        };
        self.get_cached_result(ScreeningScope::Envelope(route.links.clone()), load, || {
            self.get_segments(route).iter().all(passes)
        })
    }

    fn can_traverse_route(&self, route: &PlannedRoute, load: DeliveryLoad) -> bool {
        let standing_size = load.standing_size.map(|size| size.map(f64::to_bits));
        self.get_cached_result(
            ScreeningScope::Route(route.links.clone(), standing_size, load.is_assembled),
            load,
            || {
                let mut envelopes = ENVELOPES.into_iter().filter(|envelope| is_inside_envelope(&load, *envelope));
                self.screen_doubtful_route(&route.links, load).unwrap_or_else(|| {
                    route.links.len() <= MAX_ENVELOPE_LINKS
                        && measure_clearance(self.room, &load, true) >= 0.0
                        && envelopes.any(|envelope| self.can_carry_envelope(route, envelope))
                        || self.search_route(route, load)
                })
            },
        )
    }

    fn search_route(&self, route: &PlannedRoute, load: DeliveryLoad) -> bool {
        let links = &route.links;
        let passes_all = |segments: &[RouteSegment], destination: Option<&RoomShape>| {
            let get_destination = |index: usize| destination.filter(|_| index + 1 == segments.len());
            segments
                .iter()
                .enumerate()
                .all(|(index, segment)| can_traverse_segment(segment, get_destination(index), load))
        };
        let Some(prefix) = links.first_chunk().filter(|_| links.len() > MAX_PREFIX_LINKS) else {
            return passes_all(self.get_segments(route), Some(self.room));
        };
        // Part `index` ends with link `index`.
        let passes_part = |index: usize, start: usize, destination| {
            passes_all(
                route.part_segments[index].get_or_init(|| self.graph.create_segments(&links[start..=index])),
                destination,
            )
        };
        let last = links.len() - 1;
        self.get_cached_result(ScreeningScope::Prefix(*prefix), load, || passes_part(MAX_PREFIX_LINKS - 1, 0, None))
            && (MAX_PREFIX_LINKS..=last).all(|index| {
                let part = ScreeningScope::LinkPair([links[index - 1], links[index]]);
                self.get_cached_result(part, load, || passes_part(index, index - 1, None))
            })
            // Only a load that cannot be tipped upright must arrive in a particular orientation.
            && (measure_clearance(self.room, &load, true) >= 0.0 || passes_part(last, last - 1, Some(self.room)))
    }
}
