//! The sentences that say which needs are unmet, and what would meet them.

use super::{
    NeedKind, NeedStatus,
    access::{InaccessibleRoom, find_inaccessible_rooms, get_required_width, uses_wheelchair},
    assess_needs,
    beds::Sleeper,
    is_partial_plan,
};
use crate::{Layout, labels::format_definite_name};

/// A longer list of rooms or people ends with a count.
const MAX_NAME_COUNT: usize = 3;
const MAX_NAME_CHARS: usize = 24;

/// All that is lacking of one kind of need.
#[derive(Clone, Debug, PartialEq)]
pub struct UnmetNeed {
    pub kind: NeedKind,
    /// A sentence, such as "No bed for the child of 8."
    pub problem: String,
    /// A sentence that says what would meet it.
    pub remedy: String,
}

impl std::fmt::Display for UnmetNeed {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(formatter, "{} {}", self.problem, self.remedy)
    }
}

fn join_names(names: impl Iterator<Item = String>) -> String {
    let mut names = Vec::from_iter(names.map(|name| name.chars().take(MAX_NAME_CHARS).collect::<String>()));
    if names.len() > MAX_NAME_COUNT {
        let omitted_count = names.len() + 1 - MAX_NAME_COUNT;
        names.truncate(MAX_NAME_COUNT - 1);
        names.push(format!("{omitted_count} more"));
    }
    let last = names.pop().unwrap_or_default();
    if names.is_empty() { last } else { format!("{} and {last}", names.join(", ")) }
}

fn describe_sleeper(sleeper: Sleeper) -> String {
    match sleeper {
        Sleeper::Couple => "the couple".into(),
        Sleeper::Adult => "one adult".into(),
        Sleeper::Child(_) if sleeper.needs_cot() => "the baby".into(),
        Sleeper::Child(age) => format!("the child of {age}"),
    }
}

/// `statuses` are unmet, and of one kind.
fn describe_need(layout: &Layout, statuses: &[&NeedStatus]) -> UnmetNeed {
    let (kind, amount) = (statuses[0].kind, statuses.iter().map(|status| status.missing_amount).sum::<u32>());
    let rooms = statuses.iter().filter_map(|status| status.room.as_ref());
    let rooms = join_names(rooms.map(|room| format_definite_name(layout.get_room_name(room))));
    let people = if amount == 1 { "1 person".to_owned() } else { format!("{amount} people") };
    let (problem, remedy) = match kind {
        NeedKind::Bed => {
            let sleepers = statuses.iter().filter_map(|status| status.sleeper);
            let (bed, remedy) = match statuses[0].sleeper {
                Some(Sleeper::Couple) => ("double bed", "Add a double bed or a sofa bed."),
                Some(sleeper) if sleeper.needs_cot() => ("cot", "Add a cot."),
                Some(Sleeper::Child(_)) => ("bed", "Add a single bed, bunks or a sofa bed."),
                _ => ("bed", "Add a single bed or a sofa bed."),
            };
            let bed = if statuses.len() > 1 { "bed" } else { bed };
            (format!("No {bed} for {}.", join_names(sleepers.map(describe_sleeper))), remedy)
        }
        NeedKind::DiningSeats if statuses[0].suppliers.is_empty() => {
            (format!("No table for {people}."), "Add a dining table with chairs.")
        }
        NeedKind::DiningSeats => (format!("No seat at the table for {people}."), "Add chairs, or a longer table."),
        NeedKind::LivingSeats => (format!("No seat in the living room for {people}."), "Add a sofa or armchairs."),
        NeedKind::Light => (format!("No light in {rooms}."), "Add a ceiling light."),
        NeedKind::ClothesStorage => {
            let width = layout.settings().units.format_length(f64::from(amount));
            (format!("Clothes need {width} more wardrobe."), "Add a wardrobe or a chest of drawers.")
        }
        NeedKind::WindowCover => (format!("Bare windows in {rooms}."), "Add curtains or a blind."),
        NeedKind::Desks => (format!("No desk for {people}."), "Add a desk with a chair."),
        NeedKind::CoatStorage => ("Nothing for coats at the front door.".into(), "Add a coat rack or a cupboard."),
        NeedKind::Toilet | NeedKind::Access => ("No toilet.".into(), "Plan a bathroom."),
    };
    let can_be_on_another_level = matches!(
        kind,
        NeedKind::Bed | NeedKind::DiningSeats | NeedKind::LivingSeats | NeedKind::ClothesStorage | NeedKind::Toilet
    );
    let remedy = match can_be_on_another_level && is_partial_plan(layout) {
        true => "Add the floor that the stairs lead to.",
        false => remedy,
    };
    UnmetNeed { kind, problem, remedy: remedy.into() }
}

/// Why `rooms` cannot be reached, by the example of the first. `None` if there are none.
pub(crate) fn describe_inaccessible_room(layout: &Layout, rooms: &[InaccessibleRoom]) -> Option<UnmetNeed> {
    let names = join_names(rooms.iter().map(|it| format_definite_name(layout.get_room_name(&it.room))));
    let subject = if uses_wheelchair(layout) { "A wheelchair cannot" } else { "Nobody can" };
    let format_length = |length: f64| layout.settings().units.format_length(length.max(0.0).round());
    let remedy = match &rooms.first()?.bottleneck {
        None => "Add a door.".into(),
        Some((obstacle, width)) => format!(
            "Widen the way at {} from {} to {}.",
            layout.describe_record(obstacle),
            format_length(*width),
            format_length(get_required_width(layout))
        ),
    };
    Some(UnmetNeed { kind: NeedKind::Access, problem: format!("{subject} use {names}."), remedy })
}

/// One entry for each kind of need that `statuses` leave unmet.
pub fn describe_unmet_needs(layout: &Layout, statuses: &[NeedStatus]) -> Vec<UnmetNeed> {
    let unmet = Vec::from_iter(statuses.iter().filter(|status| status.missing_amount > 0));
    unmet.chunk_by(|a, b| a.kind == b.kind).map(|statuses| describe_need(layout, statuses)).collect()
}

/// Every kind of need that `layout` leaves unmet.
pub fn find_unmet_needs(layout: &Layout) -> Vec<UnmetNeed> {
    let mut unmet = describe_unmet_needs(layout, &assess_needs(layout, &|_| false));
    unmet.extend(describe_inaccessible_room(layout, &find_inaccessible_rooms(layout)));
    unmet
}
