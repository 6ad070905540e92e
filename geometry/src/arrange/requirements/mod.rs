//! The steps that furnish a zone, in order of importance: what it was assigned, what suits it, and its decor.

mod decor;
mod optional;

use std::iter::repeat_n;

use alcove_scene::{Design, Kind, Mm, RoomType};

use super::{
    RoomUse,
    context::SearchContext,
    inventory::{InventoryItem, is_large_item},
    specs::*,
    steps::PlacementStep,
};
use crate::{
    checks::needs::{
        beds::{MIN_UPPER_BUNK_AGE, Sleeper},
        supply::{get_closet_width, get_clothes_width},
    },
    layout::attachments::is_tabletop_item,
};

/// Each further use divides a room's area per use by this much more: by 1.4 for two uses, and by 1.8 for three.
const EXTRA_USE_AREA_FRACTION: f64 = 0.4;

const COT_SCORE: f64 = 90.0;
const DINING_TABLE_SCORE: f64 = 115.0;
const DESK_SCORE: f64 = 60.0;
/// A desk in a guest room, which gives way to the double bed.
const SPARE_DESK_SCORE: f64 = 22.0;

/// The area per use above which the bed is a large one.
const LARGE_BED_M2: f64 = 17.0;
/// Two children get bunks in a room with less than this for each.
const MIN_M2_PER_SINGLE_BED: f64 = 5.8;
/// A child up to this age has a junior bed.
const MAX_TODDLER_AGE: u32 = 3;
/// A child up to this age may have one in a shared room, and up to the second in a tight room.
const JUNIOR_BED_AGES: (u32, u32) = (4, 7);
/// The preferred width of wardrobe for one person.
const PREFERRED_CLOTHES_WIDTH_MM: u32 = 1000;
/// The preferred sofa width in mm from each area per use in m².
const SOFA_WIDTHS: [(f64, Mm); 5] = [(32.0, 2800), (24.0, 2450), (17.0, 2200), (12.0, 2050), (0.0, 1700)];
/// The number of diners that a room seats from each area in m²: with other uses, for dining only, and in a kitchen.
const SHARED_ROOM_DINER_COUNTS: [(f64, u32); 3] = [(55.0, 8), (32.0, 6), (18.0, 4)];
const DINING_ROOM_DINER_COUNTS: [(f64, u32); 3] = [(20.0, 8), (11.0, 6), (0.0, 4)];
const KITCHEN_DINER_COUNTS: [(f64, u32); 3] = [(55.0, 8), (24.0, 6), (8.0, 4)];
/// The part of a studio that does not count for its diners.
const SLEEPING_AREA_M2: f64 = 10.0;
const LARGE_OFFICE_M2: f64 = 13.0;
/// The seats that a sofa is counted on for. Any further person gets an armchair.
const SOFA_SEAT_COUNT: u32 = 3;
const MAX_ARMCHAIR_COUNT: u32 = 4;
/// The large and the small existing items that get a step each. A step's cost grows with the items placed before it.
pub(super) const MAX_EXISTING_STEP_COUNT: usize = 12;

#[derive(Default)]
pub(super) struct RoomRequirements {
    /// Searched together, because each constrains the others.
    pub essential: Vec<PlacementStep>,
    /// Applied greedily to each result of that search.
    pub optional: Vec<PlacementStep>,
    /// Applied greedily to the results that are offered.
    pub decor: Vec<PlacementStep>,
}

/// A zone's uses, with the floor that they share.
struct ZoneUses {
    /// Sorted.
    uses: Vec<RoomUse>,
    area_m2: f64,
    area_per_use_m2: f64,
}

impl ZoneUses {
    /// The assigned uses, and those that the existing items imply.
    fn new(context: &SearchContext) -> Self {
        let (assignment, area_m2) = (&context.zone.assignment, context.floor.get_area_m2());
        let mut uses = assignment.uses.clone();
        let has_existing = |kind| count_existing_items(context, kind) > 0;
        if has_existing(Kind::Bed) && !assignment.has_bed() {
            uses.push(RoomUse::Sleeping);
        }
        if has_existing(Kind::Sofa) && !uses.iter().any(|room_use| room_use.needs_sofa()) {
            uses.push(if has_existing(Kind::TvBench) { RoomUse::Tv } else { RoomUse::Conversation });
        }
        if has_existing(Kind::DiningTable) && !matches!(context.zone.purpose, RoomType::Balcony | RoomType::Kitchen) {
            uses.push(RoomUse::Dining);
        }
        uses.sort_unstable();
        uses.dedup();
        if uses.contains(&RoomUse::Tv) {
            uses.retain(|room_use| *room_use != RoomUse::Conversation);
        }
        let has_extra_bed = !assignment.sleepers.is_empty() && !uses.iter().any(|room_use| room_use.needs_bed());
        let extra_use_count = (uses.len() + usize::from(has_extra_bed)).saturating_sub(1);
        Self { uses, area_m2, area_per_use_m2: area_m2 / (1.0 + EXTRA_USE_AREA_FRACTION * extra_use_count as f64) }
    }

    fn contains(&self, room_use: RoomUse) -> bool {
        self.uses.contains(&room_use)
    }

    fn has_lounge(&self) -> bool {
        self.uses.iter().any(|room_use| room_use.needs_sofa())
    }

    fn is_only(&self, room_use: RoomUse) -> bool {
        self.uses == [room_use]
    }
}

/// The room's existing items, each with its inventory index.
fn iter_existing_items<'a>(context: &'a SearchContext) -> impl Iterator<Item = (usize, &'a InventoryItem<'a>)> {
    context.inventory.items.iter().enumerate().take_while(|(_, entry)| entry.is_existing())
}

fn count_existing_items(context: &SearchContext, kind: Kind) -> usize {
    iter_existing_items(context).filter(|(_, entry)| entry.item.kind == kind).count()
}

/// The value of the first row of `table` whose least area is at most `area_m2`.
fn look_up_by_area<T: Copy>(table: &[(f64, T)], area_m2: f64) -> Option<T> {
    table.iter().find(|(min_area_m2, _)| area_m2 >= *min_area_m2).map(|(_, value)| *value)
}

/// A step for each bed: of the assigned sleepers, or else of the room's use.
fn list_bed_steps(context: &SearchContext, uses: &ZoneUses) -> Vec<PlacementStep> {
    use PlacementStep::{AgainstWall, Bed};
    let assignment = &context.zone.assignment;
    let double = match () {
        () if assignment.is_compact => SMALL_DOUBLE_BED,
        () if uses.area_per_use_m2 > LARGE_BED_M2 => LARGE_DOUBLE_BED,
        () => DOUBLE_BED,
    };
    if assignment.sleepers.is_empty() {
        let get_spec = |room_use: &RoomUse| match room_use {
            RoomUse::Sleeping => Some(double),
            RoomUse::Guests => Some(SMALL_DOUBLE_BED),
            RoomUse::Child => Some(SINGLE_BED),
            _ => None,
        };
        return uses.uses.iter().filter_map(get_spec).map(Bed).collect();
    }
    let is_crowded = assignment.is_compact || uses.area_m2 < MIN_M2_PER_SINGLE_BED * assignment.sleepers.len() as f64;
    let max_junior_age = if assignment.is_compact { JUNIOR_BED_AGES.1 } else { JUNIOR_BED_AGES.0 };
    let is_child = |sleeper: &Sleeper| matches!(sleeper, Sleeper::Child(_)) && !sleeper.needs_cot();
    let (mut pending, mut steps) = (assignment.sleepers.clone(), Vec::new());
    while !pending.is_empty() {
        let sleeper = pending.remove(0);
        let lower_bunk =
            pending.iter().rposition(is_child).filter(|_| is_crowded && context.inventory.has_design(Design::Bunk));
        steps.push(match (sleeper, lower_bunk) {
            (Sleeper::Couple, _) => Bed(double),
            (Sleeper::Adult, _) => Bed(if assignment.sleepers.len() == 1 { SMALL_DOUBLE_BED } else { SINGLE_BED }),
            _ if sleeper.needs_cot() => AgainstWall(COT, COT_SCORE),
            (Sleeper::Child(MIN_UPPER_BUNK_AGE..), Some(index)) => {
                pending.remove(index);
                Bed(BUNK_BED)
            }
            (Sleeper::Child(..=MAX_TODDLER_AGE), _) => Bed(JUNIOR_BED),
            (Sleeper::Child(age), _) if age <= max_junior_age && (is_crowded || assignment.sleepers.len() > 1) => {
                Bed(JUNIOR_BED)
            }
            _ => Bed(SINGLE_BED),
        });
    }
    steps
}

/// The steps for the wardrobe width that fitted storage and closets do not supply.
fn list_clothes_steps(context: &SearchContext, uses: &ZoneUses) -> Vec<PlacementStep> {
    let (assignment, floor) = (&context.zone.assignment, &context.floor);
    let required_width = assignment.get_clothes_width().max(uses.uses.iter().any(|it| it.needs_bed()).into());
    let fitted_width = get_closet_width(floor.layout, floor.shape)
        + floor
            .fixed_items
            .iter()
            .filter(|item| item.kind.is_fixture())
            .map(|item| get_clothes_width(item))
            .sum::<u32>();
    if required_width <= fitted_width {
        return Vec::new();
    }
    let person_count = match assignment.sleepers.iter().map(|sleeper| sleeper.count_people()).sum() {
        0 => 1 + u32::from(uses.is_only(RoomUse::Sleeping)),
        count => count,
    };
    let preferred = (person_count * PREFERRED_CLOTHES_WIDTH_MM).saturating_sub(fitted_width);
    let preferred = if uses.uses.len() > 1 { preferred * 2 / 3 } else { preferred };
    let required_width = required_width - fitted_width;
    let step = PlacementStep::ClothesStorage { required_width, preferred_width: preferred.max(required_width) };
    // The second step adds nothing if the first supplied enough.
    vec![step; 2]
}

impl RoomRequirements {
    pub fn new(context: &SearchContext) -> Self {
        use PlacementStep::Existing;
        let uses = ZoneUses::new(context);
        let is_on_floor = |entry: &InventoryItem| {
            !entry.is_fixed && entry.item.bottom == 0 && entry.item.kind != Kind::Rug && !is_tabletop_item(entry.item)
        };
        let (mut large, mut small): (Vec<_>, Vec<_>) =
            iter_existing_items(context).filter(|(_, it)| is_on_floor(it)).partition(|(_, it)| is_large_item(it.item));

        let mut essential = list_essential_steps(context, &uses);
        // What is owned and has no step of its own chooses its wall directly after the bed or the sofa.
        let has_step = |kind| essential.iter().any(|step| step.can_place_kind(kind));
        large.sort_by_key(|(_, entry)| !entry.item.owned);
        let (owned, others): (Vec<_>, Vec<_>) =
            large.iter().take(MAX_EXISTING_STEP_COUNT).partition(|(_, it)| it.item.owned && !has_step(it.item.kind));
        let anchor_count = essential
            .iter()
            .take_while(|it| matches!(it, PlacementStep::Bed(_) | PlacementStep::Lounge { .. }))
            .count();
        essential.splice(anchor_count..anchor_count, owned.iter().map(|(index, _)| Existing(*index)));
        essential.extend(others.iter().map(|(index, _)| Existing(*index)));
        // A fixed desk still needs its chair. Fixed items come first, to reserve the floor that they need.
        let iter_fixed =
            |kind| iter_existing_items(context).filter(move |(_, entry)| entry.is_fixed && entry.item.kind == kind);
        essential.extend(iter_fixed(Kind::Desk).map(|(index, _)| Existing(index)));
        essential.sort_by_key(|step| match step {
            Existing(index) => !context.inventory.items[*index].is_fixed,
            step => step.get_essential_spec().is_none_or(|spec| iter_fixed(spec.kind).next().is_none()),
        });
        if uses.has_lounge() {
            let extra_count = context.zone.assignment.lounge_seat_count.saturating_sub(SOFA_SEAT_COUNT);
            // Outside a large room, an armchair that nobody needs must not decide where the sofa and the table go.
            let is_large = uses.area_per_use_m2 > optional::SECOND_GROUP_M2;
            let min_count = u32::from(is_large || count_existing_items(context, Kind::Armchair) > 0);
            let count = extra_count.clamp(min_count, MAX_ARMCHAIR_COUNT);
            essential.extend(repeat_n(PlacementStep::Armchair, count as usize));
        }

        let mut decor = decor::list_decor_steps(context, &uses);
        // Chairs come last, since the steps of tables and desks use most of them.
        small.sort_by_key(|(_, entry)| (entry.item.kind == Kind::Chair, -entry.item.size.width));
        decor.extend(small.iter().take(MAX_EXISTING_STEP_COUNT).map(|(index, _)| Existing(*index)));
        let mut optional = optional::list_optional_steps(context, &uses);
        let has_armchair_step = essential.iter().any(|step| matches!(step, PlacementStep::Armchair));
        if uses.has_lounge() && !has_armchair_step {
            optional.insert(0, PlacementStep::Armchair);
        }
        Self { essential, optional, decor }
    }
}

fn list_essential_steps(context: &SearchContext, uses: &ZoneUses) -> Vec<PlacementStep> {
    use PlacementStep::{AgainstWall, Bed, CoatStorage, Dining, Lounge};
    let assignment = &context.zone.assignment;
    let mut steps = list_bed_steps(context, uses);
    let bed_count = steps.iter().filter(|step| matches!(step, Bed(_))).count();
    steps.extend((bed_count..count_existing_items(context, Kind::Bed)).map(|_| Bed(SINGLE_BED)));
    if uses.has_lounge() {
        let sofa = SOFA.with_width(look_up_by_area(&SOFA_WIDTHS, uses.area_per_use_m2).unwrap_or(SOFA.size.width));
        let needs_sofa_bed = assignment.sofa_sleeper.is_some() && context.inventory.has_design(Design::SofaBed);
        steps.push(Lounge {
            sofa: if needs_sofa_bed { sofa.with_design(Design::SofaBed) } else { sofa },
            has_tv: uses.contains(RoomUse::Tv),
        });
    }
    if uses.contains(RoomUse::Dining) {
        let table = match uses.is_only(RoomUse::Dining) {
            true if context.zone.purpose == RoomType::Kitchen => &KITCHEN_DINER_COUNTS,
            true => &DINING_ROOM_DINER_COUNTS,
            false => &SHARED_ROOM_DINER_COUNTS,
        };
        let area_m2 = uses.area_m2 - if assignment.has_bed() { SLEEPING_AREA_M2 } else { 0.0 };
        let seat_count = look_up_by_area(table, area_m2).unwrap_or(2).max(assignment.diner_count);
        steps.push(Dining(get_table_spec(seat_count), DINING_TABLE_SCORE));
    } else if count_existing_items(context, Kind::DiningTable) > 0 {
        // The table of a kitchen or a balcony moves with its chairs.
        steps.push(Dining(BISTRO_TABLE, DINING_TABLE_SCORE));
    }
    steps.extend(list_clothes_steps(context, uses));
    let desk = match uses.is_only(RoomUse::Working) && assignment.desk_count < 2 {
        true if uses.area_m2 > LARGE_OFFICE_M2 => LONG_DESK,
        true => DESK,
        false => SMALL_DESK,
    };
    let is_spare_desk = assignment.desk_count == 0 && uses.contains(RoomUse::Guests);
    let desk_count = assignment.desk_count.max(uses.contains(RoomUse::Working).into());
    steps.extend(repeat_n(
        AgainstWall(desk, if is_spare_desk { SPARE_DESK_SCORE } else { DESK_SCORE }),
        desk_count as usize,
    ));
    steps.extend(assignment.stores_coats.then_some(CoatStorage));
    steps
}
