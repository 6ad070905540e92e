//! Plans fitted storage: cupboards from floor to ceiling, in the free spans of a wall or an alcove.

mod cupboard;
mod explain;
mod spans;
mod under_stairs;

use alcove_scene::{Home, Id, Item, Kind, Mm, StorageContents, StorageDoors, WallKind};
use cupboard::CupboardSearch;

use crate::{
    Layout, PlacedItem, Plan,
    fitted::{ConflictBaseline, FittedLayout, displace_furniture, exclude_items, is_displaceable},
    plan::{RoomShape, WallRun},
    primitives::strip::EdgeStrip,
};

pub const MIN_STORAGE_WIDTH_MM: f64 = 400.0;
/// Only this many of the longest runs are tried.
const MAX_RUN_COUNT: usize = 6;
/// Furniture within this many mm of the wall may be in the way of a cupboard and its doors.
const FURNITURE_REACH_MM: f64 = 1250.0;
/// Scores are mm of full-depth cupboard. These are subtracted for each item that is moved, and that is taken out.
const MOVE_PENALTY_MM: f64 = 250.0;
const REMOVAL_PENALTY_MM: f64 = 700.0;
/// Enough storage for one room.
const AMPLE_WIDTH_MM: f64 = 2800.0;

#[derive(Clone, Debug, Default)]
pub struct StorageOptions {
    /// If `None`, the floor in front decides.
    pub doors: Option<StorageDoors>,
    /// Shared among the bays. If empty, the room's purpose decides.
    pub contents: Vec<StorageContents>,
    pub depth: Option<Mm>,
}

struct StoragePlanner<'a> {
    home: &'a Home,
    original: Layout,
    room: &'a RoomShape,
    baseline: ConflictBaseline,
}

/// Whether fitted storage may take the place of `kind`, or move it. A bed, a seat or a table stays where it is.
fn can_make_way(kind: Kind) -> bool {
    use Kind::*;
    matches!(kind, Wardrobe | Chest | Sideboard | Shelf | CoatRack | CoatStand | ShoeRack)
        || matches!(kind, Picture | Mirror | Plant | Rug | FloorLamp | WallLight)
}

impl StoragePlanner<'_> {
    /// The cupboards on `runs` that a new plan replaces.
    fn list_replaced(&self, runs: &[&WallRun]) -> Vec<&PlacedItem> {
        let is_replaced = |PlacedItem { item, .. }: &&PlacedItem| {
            item.kind == Kind::BuiltInWardrobe
                && !item.locked
                && self.room.find_run_behind(item).is_some_and(|run| runs.contains(&run))
        };
        self.original.iter_items_in_room(&self.room.id).filter(is_replaced).collect()
    }

    /// The furniture near `runs` that may make way. Unless `moves_furniture`, that is only what takes no floor.
    fn list_displaceable(&self, runs: &[&WallRun], moves_furniture: bool) -> Vec<&PlacedItem> {
        let is_near = |placed: &PlacedItem, strip: EdgeStrip| {
            placed.parts.iter().any(|part| strip.find_intrusion(part).is_some())
        };
        let is_candidate = |placed: &&PlacedItem| {
            can_make_way(placed.item.kind)
                && (moves_furniture || !placed.is_obstacle())
                && is_displaceable(&self.original, placed)
                && runs.iter().any(|run| is_near(placed, run.to_strip(FURNITURE_REACH_MM)))
        };
        self.original.iter_items_in_room(&self.room.id).filter(is_candidate).collect()
    }

    /// Fills `runs`. Returns the layout with its score, or `None` if no cupboard fits.
    fn fill_runs(
        &self,
        runs: &[&WallRun],
        options: &StorageOptions,
        moves_furniture: bool,
    ) -> Option<(f64, FittedLayout)> {
        let (mut replaced, furniture) = (self.list_replaced(runs), self.list_displaceable(runs, moves_furniture));
        if moves_furniture && !furniture.iter().any(|placed| placed.is_obstacle()) {
            return None;
        }
        let mut layout = exclude_items(&exclude_items(&self.original, &replaced), &furniture);
        let (mut home, mut supplied, mut score) = (self.home.clone(), Vec::<Id>::new(), 0.0);
        for run in runs {
            let search = CupboardSearch { room: self.room, run, options, baseline: &self.baseline };
            while let Some((value, mut item)) = search.find_best_cupboard(&layout) {
                let id = match replaced.pop() {
                    Some(PlacedItem { id, item: previous, .. }) => {
                        (item.colorway, item.placed_by) = (previous.colorway.clone(), previous.placed_by.clone());
                        home.items.insert(id.clone(), item.clone());
                        id.clone()
                    }
                    None => home.add_item(item.clone()),
                };
                layout.insert_item(id.clone(), item);
                supplied.push(id);
                score += value;
            }
        }
        supplied.first()?;
        replaced.iter().for_each(|placed| _ = home.items.remove(&placed.id));
        let displacement =
            displace_furniture(&mut home, &mut layout, &self.original, self.room, &furniture, &self.baseline);
        score -=
            MOVE_PENALTY_MM * displacement.moved_count as f64 + REMOVAL_PENALTY_MM * displacement.removed.len() as f64;
        let mut fitted = FittedLayout { title: String::new(), home, supplied, reasons: Vec::new(), notes: Vec::new() };
        explain::describe_layout(&mut fitted, &layout, self.room, runs, options);
        fitted.notes.extend(displacement.notes);
        Some((score, fitted))
    }
}

/// Finds from one to `max_count` ways to fit storage against `runs` of `room`, the best first. If none fits, the one
/// layout changes nothing and says why.
pub fn plan_storage(
    home: &Home,
    plan: &Plan,
    room: &RoomShape,
    runs: &[&WallRun],
    options: &StorageOptions,
    max_count: usize,
) -> Vec<FittedLayout> {
    let original = Layout::new(home, plan).restrict_to_room(room);
    let baseline = ConflictBaseline::new(&original, &room.id, |_| true);
    let planner = StoragePlanner { home, original, room, baseline };
    let mut runs: Vec<&WallRun> = runs.iter().copied().filter(|run| run.kind == WallKind::Solid).collect();
    runs.sort_by_key(|run| -(run.get_length() as i64));
    runs.truncate(MAX_RUN_COUNT);
    let mut groups: Vec<Vec<&WallRun>> = runs.iter().map(|run| vec![*run]).collect();
    // The alcoves on both sides of a chimney breast are fitted as a pair.
    let alcoves = Vec::from_iter(runs.iter().copied().filter(|run| spans::measure_alcove_depth(room, run).is_some()));
    for (index, first) in alcoves.iter().enumerate() {
        let partners = alcoves[index + 1..].iter().filter(|run| run.compass == first.compass);
        groups.extend(partners.map(|second| vec![*first, *second]));
    }
    let mut candidates = Vec::new();
    for (group, moves_furniture) in groups.iter().flat_map(|group| [(group, false), (group, true)]) {
        let filled = planner.fill_runs(group, options, moves_furniture);
        candidates.extend(filled.map(|(score, layout)| (score, layout, group, moves_furniture)));
    }
    // When the wall is left to the planner, the longest is not the best: a bed or a sofa needs it.
    let is_wall_chosen = runs.iter().all(|run| run.compass == runs[0].compass);
    let get_rank =
        |score: f64| if is_wall_chosen { score } else { score.min(AMPLE_WIDTH_MM - (score - AMPLE_WIDTH_MM) / 4.0) };
    candidates.sort_by(|a, b| get_rank(b.0).total_cmp(&get_rank(a.0)));
    let Some((_, _, best_group, moves_furniture)) = candidates.first() else {
        let note = explain::describe_lack_of_room(&planner.original, room, &runs, options);
        return vec![FittedLayout::from_unchanged_home(home, vec![note])];
    };
    // Other doors make up the number.
    let doors = [StorageDoors::Hinged, StorageDoors::Sliding, StorageDoors::None]
        .into_iter()
        .filter(|_| options.doors.is_none());
    let variations = doors.filter_map(|doors| {
        let options = StorageOptions { doors: Some(doors), ..options.clone() };
        let (_, layout) = planner.fill_runs(best_group, &options, *moves_furniture)?;
        let has_doors = layout.iter_supplied_items().all(|item| item.shape.storage.doors == doors);
        has_doors.then_some(layout)
    });
    let mut layouts: Vec<FittedLayout> = Vec::new();
    for layout in candidates.iter().map(|(_, layout, ..)| layout.clone()).chain(variations) {
        let list_cupboards = |layout: &FittedLayout| layout.iter_supplied_items().cloned().collect::<Vec<Item>>();
        if layouts.iter().all(|other| list_cupboards(other) != list_cupboards(&layout)) {
            layouts.push(layout);
        }
        if layouts.len() >= max_count {
            break;
        }
    }
    layouts
}
