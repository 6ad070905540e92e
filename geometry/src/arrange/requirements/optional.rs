//! The furniture that a zone gets if there is floor to spare.

use std::iter::repeat_n;

use alcove_scene::{Kind, RoomType};

use super::{ZoneUses, count_existing_items};
use crate::{
    arrange::{
        RoomUse,
        context::SearchContext,
        specs::*,
        steps::{
            ESSENTIAL_SCORE,
            PlacementStep::{self, *},
        },
    },
    checks::needs::beds::Sleeper,
};

// The base score of each item against a wall.
const CHEST_SCORE: f64 = 12.0;
const BEDROOM_DESK_SCORE: f64 = 14.0;
const CHILD_DESK_SCORE: f64 = 24.0;
const SHELF_SCORE: f64 = 16.0;
const SIDEBOARD_SCORE: f64 = 14.0;
const CONSOLE_SCORE: f64 = 11.0;
const HALL_ITEM_SCORE: f64 = 15.0;
const BALCONY_BENCH_SCORE: f64 = 14.0;
const STORAGE_SCORE: f64 = 22.0;
/// A table in a kitchen or on a balcony, whose absence needs no note.
const OPTIONAL_TABLE_SCORE: f64 = ESSENTIAL_SCORE - 1.0;

// The area per use in m² above which an item is added.
const BEDROOM_CHEST_M2: f64 = 11.0;
const READING_CORNER_M2: f64 = 14.0;
const BEDROOM_DESK_M2: f64 = 19.0;
const LIVING_SIDEBOARD_M2: f64 = 16.0;
const SECOND_ARMCHAIR_M2: f64 = 22.0;
pub(super) const SECOND_GROUP_M2: f64 = 27.0;
const LIVING_CONSOLE_M2: f64 = 30.0;

// The room area in m² above which an item is added.
const KITCHEN_TABLE_M2: f64 = 8.5;
/// In a smaller kitchen or balcony, the table is a bistro table.
const FULL_OPTIONAL_TABLE_M2: f64 = 11.0;
const HALL_ITEM_M2: [f64; 3] = [3.0, 6.0, 11.0];
const BALCONY_BENCH_M2: f64 = 7.0;
const BALCONY_ARMCHAIRS_M2: f64 = 15.0;
const M2_PER_STORAGE_ITEM: f64 = 3.0;
const MAX_STORAGE_ITEM_COUNT: usize = 3;

/// A child does homework from this age.
const MIN_DESK_AGE: u32 = 6;
const MAX_POUF_COUNT: u32 = 3;

pub(super) fn list_optional_steps(context: &SearchContext, uses: &ZoneUses) -> Vec<PlacementStep> {
    let (assignment, mut steps) = (&context.zone.assignment, Vec::new());
    // Each adds a seat only while the household has too few.
    steps.extend(repeat_n(ExtraSeat, assignment.lounge_seat_count.min(MAX_POUF_COUNT) as usize));
    // Where a wheelchair cannot turn even in the empty room, nothing takes floor that it does not have to.
    if context.circulation.lacks_turning_space {
        return steps;
    }
    let add_if_larger = |min_area_m2: f64, step: PlacementStep| (uses.area_per_use_m2 > min_area_m2).then_some(step);
    if uses.has_lounge() {
        steps.extend(add_if_larger(if uses.contains(RoomUse::Tv) { SECOND_ARMCHAIR_M2 } else { 0.0 }, Armchair));
        steps.extend(add_if_larger(SECOND_GROUP_M2, SeatingPair));
    }
    if !uses.uses.is_empty() {
        steps.extend(context.floor.iter_bay_windows().map(|_| BaySeat));
    }
    if uses.contains(RoomUse::Dining) {
        steps.push(AgainstWall(SIDEBOARD, SIDEBOARD_SCORE));
    }
    if uses.has_lounge() {
        steps.push(AgainstWall(BOOKCASE, SHELF_SCORE));
        let sideboard = add_if_larger(LIVING_SIDEBOARD_M2, AgainstWall(SIDEBOARD, SIDEBOARD_SCORE));
        steps.extend(sideboard.filter(|_| !uses.contains(RoomUse::Dining)));
        steps.extend(add_if_larger(LIVING_CONSOLE_M2, AgainstWall(CONSOLE, CONSOLE_SCORE)));
    } else if uses.contains(RoomUse::Child) {
        let is_at_school = |sleeper: &&Sleeper| matches!(sleeper, Sleeper::Child(MIN_DESK_AGE..));
        let desk_count =
            assignment.sleepers.iter().filter(is_at_school).count().max(assignment.sleepers.is_empty().into());
        steps.extend(repeat_n(
            AgainstWall(SMALL_DESK, CHILD_DESK_SCORE),
            desk_count.saturating_sub(assignment.desk_count as usize),
        ));
        if assignment.sleepers.iter().any(|sleeper| sleeper.needs_cot()) {
            steps.extend([AgainstWall(CHANGING_TABLE, SHELF_SCORE), ReadingCorner]);
        } else {
            steps.extend(add_if_larger(READING_CORNER_M2, ReadingCorner));
        }
        steps.push(AgainstWall(LOW_SHELF, SHELF_SCORE));
    } else if uses.contains(RoomUse::Sleeping) || uses.contains(RoomUse::Guests) {
        steps.extend(add_if_larger(BEDROOM_CHEST_M2, AgainstWall(CHEST, CHEST_SCORE)));
        steps.extend(add_if_larger(READING_CORNER_M2, ReadingCorner));
        let desk = add_if_larger(BEDROOM_DESK_M2, AgainstWall(SMALL_DESK, BEDROOM_DESK_SCORE));
        steps.extend(desk.filter(|_| assignment.desk_count == 0 && !uses.contains(RoomUse::Working)));
    } else if uses.is_only(RoomUse::Working) {
        steps.extend([AgainstWall(BOOKCASE, SHELF_SCORE), ReadingCorner, AgainstWall(SIDEBOARD, CONSOLE_SCORE)]);
    } else if uses.uses.is_empty() {
        steps.extend(list_purpose_steps(context, uses.area_m2));
    }
    // The existing items have steps of their own. An existing armchair outside a lounge takes a corner.
    let has_armchairs = count_existing_items(context, Kind::Armchair) > 0;
    steps.retain(|step| match step {
        AgainstWall(spec, _) | AgainstWallIfEmpty(spec, _) | Dining(spec, _) => {
            count_existing_items(context, spec.kind) == 0
        }
        _ => true,
    });
    if has_armchairs && !uses.has_lounge() && !steps.iter().any(|step| matches!(step, ReadingCorner | SeatingPair)) {
        steps.push(ReadingCorner);
    }
    steps
}

/// The steps of a room that has no use.
fn list_purpose_steps(context: &SearchContext, area_m2: f64) -> Vec<PlacementStep> {
    let table =
        Dining(if area_m2 > FULL_OPTIONAL_TABLE_M2 { get_table_spec(4) } else { BISTRO_TABLE }, OPTIONAL_TABLE_SCORE);
    let storage_count = (1 + (area_m2 / M2_PER_STORAGE_ITEM) as usize).min(MAX_STORAGE_ITEM_COUNT);
    let is_open_plan = context.floor.shape.runs.iter().any(|run| run.is_open());
    match context.zone.purpose {
        RoomType::Kitchen if area_m2 > KITCHEN_TABLE_M2 && !is_open_plan => vec![table],
        RoomType::Hall => {
            let specs =
                if context.zone.assignment.stores_coats { &[SHOE_RACK, CONSOLE, BENCH][..] } else { &[CONSOLE] };
            let fitting = specs.iter().zip(HALL_ITEM_M2).filter(|(_, min_area_m2)| area_m2 > *min_area_m2);
            fitting.map(|(spec, _)| AgainstWall(*spec, HALL_ITEM_SCORE)).collect()
        }
        RoomType::Balcony if context.is_lawn() => Vec::new(),
        RoomType::Balcony if area_m2 > BALCONY_ARMCHAIRS_M2 => vec![table, SeatingPair],
        RoomType::Balcony if area_m2 > BALCONY_BENCH_M2 => vec![table, AgainstWall(BENCH, BALCONY_BENCH_SCORE)],
        RoomType::Balcony => vec![table, AgainstWallIfEmpty(BENCH, BALCONY_BENCH_SCORE)],
        RoomType::Dressing => vec![AgainstWall(WARDROBE, STORAGE_SCORE); storage_count],
        purpose if purpose.is_ancillary() => vec![AgainstWall(STORAGE_SHELF, STORAGE_SCORE); storage_count],
        _ => Vec::new(),
    }
}
