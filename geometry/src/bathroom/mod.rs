//! Plans a bathroom: its fixtures stand against the walls, near the existing drains, each with its clearance.
//!
//! `site` finds where each size of fixture can stand, `search` combines those positions, and the checks validate the
//! result. The work is limited by counts and not by a clock, so results repeat.

mod assembly;
mod building_changes;
mod completion;
mod explain;
mod items;
mod requirements;
mod scoring;
mod search;
mod site;
mod specs;

use alcove_scene::{Home, Item, Kind};
pub use completion::complete_bathrooms;
use requirements::BathroomRequirements;
use search::{BathroomSearch, PartialLayout};
use site::{BathroomSite, list_drains};

use crate::{
    Layout, PlacedItem, Plan,
    checks::ClearanceProfile,
    fitted::{FittedLayout, exclude_items, is_displaceable},
    plan::RoomShape,
};

/// The kinds that `plan_bathroom` places.
pub const BATHROOM_KINDS: [Kind; 9] = [
    Kind::Toilet,
    Kind::Sink,
    Kind::Bathtub,
    Kind::Shower,
    Kind::Washer,
    Kind::BathroomCabinet,
    Kind::Mirror,
    Kind::TowelRail,
    Kind::GrabRail,
];

/// Two layouts differ if a main fixture is further than this from its counterpart.
const MIN_DISTINCT_DISTANCE_MM: f64 = 700.0;
/// A layout more than this many points below the best is not offered.
const MAX_SCORE_GAP: f64 = 240.0;

/// Whether a plan replaces or moves `item`, if that is in the room.
fn is_replanned(item: &Item) -> bool {
    BATHROOM_KINDS.contains(&item.kind) && !item.locked && (!item.owned || item.kind == Kind::Mirror)
}

/// A room's items, by what a plan may do with them.
struct RoomInventory<'a> {
    /// The room as it is now.
    original: &'a Layout,
    replanned: Vec<&'a PlacedItem>,
    /// Furniture that stays where it is unless it is in the way.
    furniture: Vec<&'a PlacedItem>,
    /// Everything else.
    fixed: Layout,
}

impl<'a> RoomInventory<'a> {
    fn new(original: &'a Layout, room: &'a RoomShape, is_replanned: fn(&Item) -> bool) -> Self {
        let (replanned, mut furniture): (Vec<_>, Vec<_>) =
            original.iter_items_in_room(&room.id).partition(|placed| is_replanned(&placed.item));
        furniture.retain(|placed| is_displaceable(original, placed));
        let fixed = exclude_items(&exclude_items(original, &replanned), &furniture);
        Self { original, replanned, furniture, fixed }
    }
}

/// Finds from one to `max_count` distinct layouts of `room`, the best first. `requested` lists kinds of
/// `BATHROOM_KINDS`; if it is empty, the room gets what suits it. The home's accessibility profile applies.
pub fn plan_bathroom(
    home: &Home,
    plan: &Plan,
    room: &RoomShape,
    requested: &[Kind],
    max_count: usize,
) -> Vec<FittedLayout> {
    let whole_home = Layout::new(home, plan);
    let is_accessible = ClearanceProfile::from_accessibility(home.settings.accessibility).turning.is_some();
    let requirements = BathroomRequirements::new(&whole_home, room, requested, is_accessible);
    let original = whole_home.restrict_to_room(room);
    let (inventory, drains) = (RoomInventory::new(&original, room, is_replanned), list_drains(&original, room));
    let site = BathroomSite::new(&inventory.fixed, room, &drains);
    let [main_steps, optional_steps] =
        [&requirements.main, &requirements.optional].map(|kinds| requirements.build_steps(&site, kinds));
    let search = BathroomSearch::new(&site);
    let mut selected = search.select_valid_layouts(&search.run_steps(&main_steps), max_count, is_distinct);
    let best = selected.first().cloned().unwrap_or_default();
    let advice = building_changes::suggest_building_change(home, &site, &requirements, &best);

    // Whether the room has one of `kinds`, and the plan should have one but does not.
    let is_lost = |kinds: &[Kind]| {
        inventory.replanned.iter().any(|placed| kinds.contains(&placed.item.kind))
            && kinds.iter().any(|kind| requirements.has_kind(*kind))
            && !kinds.iter().any(|kind| best.has_kind(*kind))
    };
    if is_lost(&[Kind::Toilet]) || best.poses.is_empty() && !requirements.main.is_empty() {
        let notes = [explain::describe_unchanged_room(&site, &requirements)].into_iter().chain(advice);
        return vec![FittedLayout::from_unchanged_home(home, notes.collect())];
    }
    for layout in &mut selected {
        for step in &optional_steps {
            *layout = search.add_fixture(layout, step).unwrap_or_else(|| layout.clone());
        }
    }
    let mut layouts: Vec<FittedLayout> = Vec::new();
    for layout in &selected {
        let mut fitted = assembly::assemble_layout(home, &site, &inventory, &requirements, layout);
        fitted.notes.splice(0..0, advice.clone());
        fitted.title = explain::create_title(layout, |title| layouts.iter().any(|other| other.title == title));
        layouts.push(fitted);
    }
    // Giving up a basin or the only way to wash is the person's decision, so the best layout keeps what is there.
    if is_lost(&[Kind::Sink]) || is_lost(&[Kind::Bathtub, Kind::Shower]) {
        let note = "Nothing is changed: with its clearances, a new plan would lose the basin, or the bath or shower.";
        layouts
            .insert(0, FittedLayout::from_unchanged_home(home, [note.to_owned()].into_iter().chain(advice).collect()));
        layouts.truncate(max_count);
    }
    layouts
}

/// Whether `candidate` is nearly as complete as the first of `selected`, and differs from all of them.
fn is_distinct(selected: &[PartialLayout], candidate: &PartialLayout) -> bool {
    let differs_from = |other: &PartialLayout| {
        candidate.poses.iter().any(|pose| {
            other.poses.iter().all(|counterpart| {
                counterpart.get_kind() != pose.get_kind()
                    || counterpart.body.center.distance(pose.body.center) > MIN_DISTINCT_DISTANCE_MM
            })
        })
    };
    selected.first().is_none_or(|best| candidate.score > best.score - MAX_SCORE_GAP)
        && selected.iter().all(differs_from)
}
