//! Matches the people of a household to beds of their size.

use alcove_scene::{Household, Item, Kind, Mm};

use crate::PlacedItem;

/// A shorter bed is a junior bed.
const MIN_FULL_BED_LENGTH_MM: Mm = 1850;
/// Ages in years. A child below the first needs a cot, and may keep it for that year.
const MIN_BED_AGE: u32 = 2;
const MAX_JUNIOR_BED_AGE: u32 = 7;
pub(crate) const MIN_UPPER_BUNK_AGE: u32 = 6;
/// A stored count above this is clamped, which bounds the work on a damaged document.
const MAX_PERSON_COUNT: u32 = 24;

/// Whoever shares one bed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sleeper {
    Couple,
    Adult,
    /// With its age in years.
    Child(u32),
}

/// A position to sleep in. The order is that of preference, which leaves the larger beds to those who need them.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Berth {
    Cot,
    Junior,
    UpperBunk,
    Single,
    Double,
    SingleSofaBed,
    DoubleSofaBed,
}

impl Sleeper {
    pub fn needs_cot(self) -> bool {
        matches!(self, Self::Child(age) if age < MIN_BED_AGE)
    }

    pub fn count_people(self) -> u32 {
        1 + u32::from(self == Self::Couple)
    }

    pub fn can_sleep_in(self, item: &Item) -> bool {
        list_berths(item).iter().any(|berth| self.can_use(*berth))
    }

    fn can_use(self, berth: Berth) -> bool {
        match (self, berth) {
            (Self::Child(age), Berth::Cot) => age <= MIN_BED_AGE,
            _ if self.needs_cot() => false,
            (Self::Child(age), Berth::Junior) => age <= MAX_JUNIOR_BED_AGE,
            (Self::Child(age), Berth::UpperBunk) => age >= MIN_UPPER_BUNK_AGE,
            (Self::Couple, berth) => matches!(berth, Berth::Double | Berth::DoubleSofaBed),
            (_, berth) => berth >= Berth::Single,
        }
    }
}

/// The couple, the other adults, and the children from the oldest.
pub fn list_sleepers(household: &Household) -> Vec<Sleeper> {
    let adult_count = household.adults.min(MAX_PERSON_COUNT) as usize;
    let mut sleepers = vec![Sleeper::Adult; adult_count];
    if adult_count > 1 {
        sleepers.splice(..2, [Sleeper::Couple]);
    }
    let mut ages = Vec::from_iter(household.child_ages.iter().copied().take(MAX_PERSON_COUNT as usize));
    ages.sort_unstable();
    sleepers.extend(ages.into_iter().rev().map(Sleeper::Child));
    sleepers
}

pub fn is_double_bed(item: &Item) -> bool {
    item.kind == Kind::Bed && !item.is_bunk_bed() && item.count_sleepers() > 1
}

fn list_berths(item: &Item) -> &'static [Berth] {
    match item.kind {
        Kind::Cot => &[Berth::Cot],
        Kind::Sofa if item.count_sleepers() > 1 => &[Berth::DoubleSofaBed],
        Kind::Sofa if item.is_sofa_bed() => &[Berth::SingleSofaBed],
        Kind::Bed if item.is_bunk_bed() => &[Berth::UpperBunk, Berth::Single],
        Kind::Bed if item.size.width.max(item.size.depth) < MIN_FULL_BED_LENGTH_MM => &[Berth::Junior],
        Kind::Bed if is_double_bed(item) => &[Berth::Double],
        Kind::Bed => &[Berth::Single],
        _ => &[],
    }
}

/// The bed among `items` of each of `sleepers`. Of equal beds, the earlier is taken first.
pub(crate) fn match_beds<'a>(sleepers: &[Sleeper], items: &[&'a PlacedItem]) -> Vec<Option<&'a PlacedItem>> {
    let berths = items.iter().flat_map(|placed| list_berths(&placed.item).iter().map(move |berth| (*berth, *placed)));
    let mut free: Vec<_> = berths.collect();
    let take_bed = |sleeper: &Sleeper| {
        let usable = (0..free.len()).filter(|index| sleeper.can_use(free[*index].0));
        let index = usable.min_by_key(|index| free[*index].0)?;
        Some(free.remove(index).1)
    };
    sleepers.iter().map(take_bed).collect()
}
