//! Layout checks, one rule per file. The hard constraints are in `layout::collision`.

pub mod alternatives;
mod bed;
mod dining;
mod door_clash;
mod door_landing;
mod door_width;
pub mod fixes;
mod fixture;
mod front;
mod headroom;
pub(crate) mod kitchen;
pub mod needs;
mod radiator;
mod reachability;
pub mod report;
mod route;
mod rug_size;
pub(crate) mod sockets;
mod sofa_table;
mod toilet;
mod turning;
mod tv_distance;
mod tv_glare;
mod wall_mount;
mod window;

use std::collections::BTreeSet;

use alcove_scene::{Id, Item, Kind};
pub(crate) use dining::is_seat_at_table;
use glam::DVec2;
pub use turning::{TurningSpace, find_turning_spaces};
pub(crate) use window::measure_window_occlusion;

pub(crate) use crate::layout::context::CheckContext;
pub use crate::layout::{
    clearances::{ClearanceProfile, ClearanceThresholds, TurningClearance},
    collision::{
        Conflict, ConflictCause, ConflictFix, ConflictKind, ConflictMark, Severity, find_hard_conflicts,
        has_vertical_overlap, is_valid_pose, iter_door_zones,
    },
    spans::covers_window,
};
use crate::{
    layout::{
        Layout, PlacedItem,
        collision::{find_building_collisions, overlap},
    },
    primitives::{
        sorting::CompactSort,
        strip::{EdgeStrip, ItemSide},
    },
};

type ConflictCheckFn = fn(&CheckContext, &mut Vec<Conflict>);

/// The hard constraints, which are tested together.
const HARD_CONFLICT_KINDS: [ConflictKind; 4] =
    [ConflictKind::Overlap, ConflictKind::Outside, ConflictKind::DoorSwing, ConflictKind::Ceiling];

/// The rules other than the hard constraints, each with the kind of conflict that it reports.
const RULES: &[(ConflictKind, ConflictCheckFn)] = &[
    (ConflictKind::Ceiling, headroom::check_headroom),
    (ConflictKind::Unreachable, reachability::check_reachability),
    (ConflictKind::Unsupported, wall_mount::check_wall_mounts),
    (ConflictKind::Clearance, front::check_item_fronts),
    (ConflictKind::Clearance, bed::check_beds),
    (ConflictKind::Clearance, dining::check_tables),
    (ConflictKind::Clearance, fixture::check_fixtures),
    (ConflictKind::Clearance, kitchen::check_kitchen_access),
    (ConflictKind::Kitchen, kitchen::check_cabinets),
    (ConflictKind::Kitchen, kitchen::check_open_fronts),
    (ConflictKind::Kitchen, kitchen::check_workflow),
    (ConflictKind::Clearance, toilet::check_toilets),
    (ConflictKind::DoorLanding, door_landing::check_door_landings),
    (ConflictKind::DoorClash, door_clash::check_door_clashes),
    (ConflictKind::DoorWidth, door_width::check_door_widths),
    (ConflictKind::Route, route::check_routes),
    (ConflictKind::Turning, turning::check_turning_spaces),
    (ConflictKind::Window, window::check_windows),
    (ConflictKind::Radiator, radiator::check_radiators),
    (ConflictKind::SofaTable, sofa_table::check_coffee_tables),
    (ConflictKind::TvDistance, tv_distance::check_tv_distances),
    (ConflictKind::TvGlare, tv_glare::check_tv_glare),
    (ConflictKind::RugSize, rug_size::check_rugs),
    (ConflictKind::Socket, sockets::check_sockets),
];

/// The unfiltered conflicts of the requested kinds in one `space`. `None` selects the items outside all rooms.
pub(crate) fn find_space_conflicts(
    layout: &Layout,
    space: Option<usize>,
    is_requested: impl Fn(ConflictKind) -> bool,
) -> Vec<Conflict> {
    let placed_items = layout.iter_items().filter(|placed| placed.space == space).collect();
    run_space_checks(layout, space, placed_items, &is_requested)
}

/// As `find_space_conflicts`, given the `placed_items` of `space`.
fn run_space_checks<'a>(
    layout: &'a Layout,
    space: Option<usize>,
    placed_items: Vec<&'a PlacedItem>,
    is_requested: &dyn Fn(ConflictKind) -> bool,
) -> Vec<Conflict> {
    let mut conflicts = Vec::new();
    if HARD_CONFLICT_KINDS.into_iter().any(is_requested) {
        for (index, placed) in placed_items.iter().enumerate() {
            let near = placed_items[..index]
                .iter()
                .filter(|other| other.bounds.is_near(&placed.bounds, 0.0) && other.item.level == placed.item.level);
            conflicts.extend(near.filter_map(|other| overlap::check_overlap(layout, placed, other)));
            conflicts.extend(find_building_collisions(layout, placed));
        }
    }
    if let Some(space) = space {
        let context = CheckContext::from_items(layout, space, placed_items);
        RULES.iter().filter(|(kind, _)| is_requested(*kind)).for_each(|(_, rule)| rule(&context, &mut conflicts));
    }
    conflicts
}

/// Sorts and deduplicates conflicts. Drops dismissed ones, and the warnings and hints of any item that has an error.
fn filter_visible_conflicts(layout: &Layout, mut conflicts: Vec<Conflict>) -> Vec<Conflict> {
    let errors =
        conflicts.iter().filter(|conflict| conflict.severity == Severity::Error).flat_map(|error| &error.items);
    let misplaced: BTreeSet<Id> =
        errors.filter(|id| layout.get_item(id).is_some_and(|p| !p.item.kind.is_fixture())).cloned().collect();
    conflicts.retain(|conflict| {
        let is_secondary =
            conflict.kind != ConflictKind::Turning && conflict.items.iter().any(|id| misplaced.contains(id));
        conflict.severity == Severity::Error || !is_secondary && !is_dismissed(layout, conflict)
    });
    conflicts.sort_compact_by(|a, b| (a.cause, b.severity, a.kind, &a.key).cmp(&(b.cause, a.severity, b.kind, &b.key)));
    conflicts.dedup_by(|a, b| a.key == b.key);
    conflicts
}

pub fn is_dismissed(layout: &Layout, conflict: &Conflict) -> bool {
    let mut dismissals = layout.building().dismissed.values();
    conflict.severity < Severity::Error
        && dismissals
            .any(|dismissal| dismissal.conflict == conflict.key && dismissal.cause == conflict.compute_fingerprint())
}

fn find_unfiltered_conflicts(layout: &Layout) -> Vec<Conflict> {
    let spaces = (0..layout.spaces().len()).map(Some).chain([None]);
    let mut conflicts = Vec::new();
    for (space, items) in spaces.zip(layout.group_items_by_space()) {
        conflicts.extend(layout.get_or_check_space(space, || run_space_checks(layout, space, items, &|_| true)));
    }
    conflicts
}

/// All conflicts that are not dismissed, sorted by cause (furniture first) and then by descending severity.
pub fn find_conflicts(layout: &Layout) -> Vec<Conflict> {
    filter_visible_conflicts(layout, find_unfiltered_conflicts(layout))
}

/// The conflicts that involve `room`, filtered and sorted as by `find_conflicts`.
pub fn find_room_conflicts(layout: &Layout, room: &str) -> Vec<Conflict> {
    find_shared_conflicts(layout, &[room])
}

/// As `find_room_conflicts`, for several `rooms` of one open plan.
pub(crate) fn find_shared_conflicts(layout: &Layout, rooms: &[&str]) -> Vec<Conflict> {
    let Some(space) = rooms.first().and_then(|room| layout.get_space_index(room)) else { return Vec::new() };
    let unfiltered = layout.get_or_check_space(Some(space), || find_space_conflicts(layout, Some(space), |_| true));
    let mut conflicts = filter_visible_conflicts(layout, unfiltered);
    conflicts.retain(|conflict| rooms.iter().any(|room| conflict.involves_room(layout, room)));
    conflicts
}

/// The warnings that involve one item of `layout`, for display during a drag.
pub fn find_item_warnings(layout: &Layout, placed: &PlacedItem) -> Vec<Conflict> {
    use ConflictKind::*;
    // A kitchen's own rules are the costliest, and name only fixtures and what stands against them.
    let is_at_fixture =
        layout.iter_items().any(|other| other.item.kind.is_fixture() && other.bounds.is_near(&placed.bounds, 0.0));
    let mut conflicts = find_space_conflicts(layout, placed.space, |kind| {
        matches!(kind, Clearance | DoorLanding | Route | Turning | Window | Radiator)
            || kind == Kitchen && is_at_fixture
    });
    conflicts.retain(|conflict| conflict.severity == Severity::Warning && conflict.items.contains(&placed.id));
    filter_visible_conflicts(layout, conflicts)
}

/// The dismissed conflicts whose fingerprints are unchanged.
pub fn find_dismissed_conflicts(layout: &Layout) -> Vec<Conflict> {
    let mut conflicts =
        if layout.building().dismissed.is_empty() { Vec::new() } else { find_unfiltered_conflicts(layout) };
    conflicts.retain(|conflict| is_dismissed(layout, conflict));
    conflicts.sort_compact_by(|a, b| a.key.cmp(&b.key));
    conflicts.dedup_by(|a, b| a.key == b.key);
    conflicts
}

/// The polygons around `item` that must be clear for it to be used.
pub fn get_clearance_zones(layout: &Layout, item: &Item) -> Vec<Vec<DVec2>> {
    let profile = ClearanceProfile::from_accessibility(layout.settings().accessibility);
    let strips = match item.kind {
        Kind::Bed => bed::get_side_strips(item, profile.bed[0].minimum).into(),
        Kind::DiningTable => {
            ItemSide::ALL.map(|item_side| EdgeStrip::from_item_side(item, item_side, profile.seat.minimum)).into()
        }
        kind => {
            let clearance = front::get_front_clearance(item, profile)
                .map(|(clearance, ..)| clearance)
                .or_else(|| profile.get_fixture_clearance(kind));
            Vec::from_iter(clearance.map(|clearance| front::get_front_strip(item, clearance.minimum)))
        }
    };
    strips.iter().map(|strip| strip.to_ring().into()).collect()
}
