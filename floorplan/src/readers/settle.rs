//! Removes the false conflicts of furniture that another program placed. That program draws each piece's true shape,
//! and Alcove checks its bounding box, so leaves overlap and a television lies inside its stand.

use alcove_geometry::{
    Layout, Plan,
    layout::{
        attachments::move_attachments,
        collision::{ConflictKind, Severity, find_hard_conflicts},
        nudge::{find_nearest_pose, list_directions},
    },
    primitives::{footprint::compute_footprint, polygon::contains_point},
};
use alcove_scene::{Home, Id, Item, Kind, Mm};

/// A piece moves this many mm before anything else is tried, and at most the second distance.
const SMALL_MOVE_MM: f64 = 60.0;
const MAX_MOVE_MM: f64 = 400.0;
/// A piece whose underside is within this many mm of another's top stands on it.
const RESTING_TOLERANCE_MM: Mm = 30;
/// A lower surface inside a piece's box is a shelf of it, and not its top.
const MIN_SURFACE_HEIGHT_MM: Mm = 300;
/// Bounds the work, since each change indexes the home again.
const MAX_ADJUSTED_COUNT: usize = 300;
const MAX_STACKED_COUNT: usize = 1000;

#[derive(Default)]
pub struct SettledCounts {
    pub adjusted: usize,
    pub removed: usize,
}

fn get_area(item: &Item) -> i64 {
    i64::from(item.size.width) * i64::from(item.size.depth)
}

/// Makes each raised piece stand on the larger piece under it. A stand whose box includes what it carries is cut down.
fn assign_hosts(home: &mut Home) {
    let raised = home.iter_furniture().filter(|(_, item)| item.bottom > 0 && !item.kind.is_wall_mounted());
    for (id, item) in raised.take(MAX_STACKED_COUNT).map(|(id, item)| (id.clone(), item.clone())).collect::<Vec<_>>() {
        let is_under = |host: &Item| {
            let is_cut = matches!(host.kind, Kind::TvBench | Kind::Desk | Kind::Sideboard)
                && item.bottom > MIN_SURFACE_HEIGHT_MM;
            let reaches_top = item.bottom >= host.get_top() - RESTING_TOLERANCE_MM || is_cut;
            host.level == item.level
                && host.bottom < item.bottom
                && item.bottom <= host.get_top() + RESTING_TOLERANCE_MM
                && reaches_top
                && get_area(host) > get_area(&item)
                && contains_point(&compute_footprint(host), item.at.to_vec2())
        };
        let Some(host_id) = home.items.iter().find(|(_, host)| is_under(host)).map(|(id, _)| id.clone()) else {
            continue;
        };
        let Some(host) = home.items.get_mut(&host_id) else { continue };
        if item.bottom < host.get_top() - RESTING_TOLERANCE_MM {
            host.size.height = item.bottom - host.bottom;
        }
        let bottom = host.get_top();
        home.items.insert(id, Item { bottom, host: Some(host_id), ..item });
    }
}

/// The number of errors of `item` that its box may cause, and the number of doors that it blocks.
fn count_errors(layout: &Layout, id: &Id, item: &Item) -> (usize, usize) {
    let conflicts = find_hard_conflicts(layout, &layout.build_placed_item(id.clone(), item.clone()));
    let errors = conflicts.iter().filter(|conflict| conflict.severity == Severity::Error);
    let door_count = errors.clone().filter(|conflict| conflict.kind == ConflictKind::DoorSwing).count();
    (errors.count() - door_count, door_count)
}

/// The least changed version of `item` without errors.
fn find_settled_item(layout: &Layout, id: &Id, item: &Item, max_door_count: usize) -> Option<Item> {
    let is_valid =
        |item: &Item| matches!(count_errors(layout, id, item), (0, door_count) if door_count <= max_door_count);
    let mut item = item.clone();
    let ceiling = layout.plan().find_item_room(&item).map(|room| room.get_min_ceiling(&compute_footprint(&item)) as Mm);
    let excess = ceiling.map_or(0, |ceiling| item.get_top() - ceiling);
    if (1..MAX_MOVE_MM as Mm).contains(&excess) {
        let lowered = if item.host.is_none() { excess.min(item.bottom) } else { 0 };
        (item.bottom, item.size.height) = (item.bottom - lowered, (item.size.height - excess + lowered).max(1));
    }
    let directions = list_directions(&item, 8);
    // Leaves, shades and loose shapes fill little of their boxes.
    let is_sparse = item.kind.is_lamp() || matches!(item.kind, Kind::Plant | Kind::Other | Kind::Curtain | Kind::Rug);
    let fractions: &[f64] = if is_sparse && item.shape.outline.is_empty() { &[1.0, 0.8, 0.6, 0.4] } else { &[1.0] };
    let shrunk = fractions.iter().find_map(|fraction| {
        let mut item = item.clone();
        [item.size.width, item.size.depth] =
            [item.size.width, item.size.depth].map(|it| (f64::from(it) * fraction).ceil() as Mm);
        find_nearest_pose(&item, &directions, SMALL_MOVE_MM, is_valid)
    });
    shrunk.or_else(|| find_nearest_pose(&item, &directions, MAX_MOVE_MM, is_valid))
}

/// Moves or trims the smaller piece of each conflict. An ornament that fits nowhere near is removed, and a piece of
/// furniture keeps its error.
pub fn settle_furniture(home: &mut Home, plan: &Plan) -> SettledCounts {
    assign_hosts(home);
    let mut ids: Vec<(i64, Id)> = home.iter_furniture().map(|(id, item)| (get_area(item), id.clone())).collect();
    ids.sort();
    let (mut layout, mut counts, mut attempt_count) = (Layout::new(home, plan), SettledCounts::default(), 0);
    for (_, id) in ids {
        let Some(item) = home.items.get(&id).cloned().filter(|_| attempt_count < MAX_ADJUSTED_COUNT) else { continue };
        let (1.., door_count) = count_errors(&layout, &id, &item) else { continue };
        attempt_count += 1;
        let is_ornament = item.kind.is_lamp() || matches!(item.kind, Kind::Other | Kind::Plant | Kind::Picture);
        match find_settled_item(&layout, &id, &item, door_count) {
            Some(settled) => {
                move_attachments(&layout, &id, &settled).into_iter().for_each(|(id, item)| home.items.insert(id, item));
                home.items.insert(id, settled);
                counts.adjusted += 1;
            }
            None if is_ornament && home.items.values().all(|other| other.host.as_ref() != Some(&id)) => {
                home.items.remove(&id);
                counts.removed += 1;
            }
            None => continue,
        }
        layout = Layout::new(home, plan);
    }
    counts
}
