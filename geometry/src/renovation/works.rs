//! The list of tasks that turn the baseline into the home.

use alcove_scene::{
    Home, Id, Item, OpeningKind, RateItem, Units, WallKind,
    quantities::{MeasuredSurface, SurfaceKind, WorkItem},
};

use super::{
    Baseline,
    structure::{BuildingDifference, WallSection, is_same_hole, is_wired},
};
use crate::{Plan, labels::format_definite_name, plan::OpeningShape};

/// A smaller area in m² is a rounding sliver.
const MIN_AREA_M2: f64 = 0.01;

#[derive(Default)]
struct WorkList(Vec<WorkItem>);

impl WorkList {
    /// Adds `amount` to the task with the same description and room, or appends one.
    fn add_task(&mut self, item: RateItem, room: Option<&Id>, description: String, amount: f64, needs_engineer: bool) {
        match self.0.iter_mut().find(|task| task.description == description && task.room.as_ref() == room) {
            Some(task) => {
                task.amount += amount;
                task.needs_engineer |= needs_engineer;
            }
            None => self.0.push(WorkItem { item, room: room.cloned(), description, amount, needs_engineer }),
        }
    }
}

/// Such as "between the kitchen and the hall".
fn describe_location(home: &Home, rooms: &[Option<Id>; 2]) -> String {
    let mut names: Vec<_> = rooms.iter().flatten().filter_map(|id| home.rooms.get(id)).map(|room| &room.name).collect();
    names.sort();
    match names[..] {
        [first, second] if first != second => {
            format!(" between {} and {}", format_definite_name(first), format_definite_name(second))
        }
        [name, ..] => format!(" in {}", format_definite_name(name)),
        [] => String::new(),
    }
}

fn describe_wall(home: &Home, section: &WallSection, units: Units) -> String {
    let noun = if section.wall.kind == WallKind::Railing { "railing" } else { "wall" };
    let thickness = units.format_length(section.wall.measure_thickness());
    format!("{thickness} {noun}{}", describe_location(home, &section.wall.rooms))
}

/// A generated name, such as "Kitchen island", is a common noun.
fn describe_fixture(item: &Item) -> String {
    format_definite_name(&item.name).replace("the Kitchen ", "the kitchen ")
}

fn describe_opening(home: &Home, opening: &OpeningShape, units: Units) -> String {
    let width = units.format_length(opening.get_width());
    format!("{width} {}{}", opening.kind.get_label(), describe_location(home, &opening.rooms))
}

/// The tasks in the order of work. `surfaces` are those that change.
pub(super) fn list_works(
    home: &Home,
    plan: &Plan,
    baseline: &Baseline,
    [removed, added]: &[BuildingDifference; 2],
    surfaces: &[MeasuredSurface],
    units: Units,
) -> Vec<WorkItem> {
    let mut list = WorkList::default();
    let find_room = |item: &Item| plan.find_item_room(item).map(|room| &room.id);

    for (_, item) in removed.fixtures.iter().filter(|(_, item)| item.kind.is_fixture()) {
        let description = format!("Take out {}", describe_fixture(item));
        list.add_task(RateItem::RemoveFixture, find_room(item), description, 1.0, false);
    }
    for section in &removed.walls {
        let description = format!("Take down the {}", describe_wall(&baseline.home, section, units));
        list.add_task(RateItem::DemolishWall, None, description, section.area / 1e6, section.wall.may_bear_load());
    }
    for (opening, _) in removed.openings.iter().filter(|(_, has_wall)| *has_wall) {
        let overlaps = |other: &OpeningShape| {
            other.level == opening.level && other.get_center().distance(opening.get_center()) < other.get_width() / 2.0
        };
        if !plan.openings.iter().any(overlaps) {
            let description = format!("Close the {}", describe_opening(&baseline.home, opening, units));
            list.add_task(RateItem::CloseOpening, None, description, 1.0, false);
        }
    }
    for section in &added.walls {
        let description = format!("Build the {}", describe_wall(home, section, units));
        list.add_task(RateItem::BuildWall, None, description, section.area / 1e6, false);
    }
    for (opening, had_wall) in &added.openings {
        let description = describe_opening(home, opening, units);
        if *had_wall && !baseline.plan.openings.iter().any(|old| is_same_hole(opening, old)) {
            let needs_engineer = plan.get_wall(&opening.wall).is_some_and(|wall| wall.may_bear_load());
            list.add_task(
                RateItem::CutOpening,
                None,
                format!("Cut the wall for the {description}"),
                1.0,
                needs_engineer,
            );
        }
        match opening.kind {
            OpeningKind::Opening => {}
            OpeningKind::Window => {
                list.add_task(RateItem::FitWindow, None, format!("Fit the {description}"), 1.0, false)
            }
            _ => list.add_task(RateItem::FitDoor, None, format!("Fit the {description}"), 1.0, false),
        }
    }
    for (_, item) in &added.fixtures {
        let (rate_item, description) = match is_wired(item.kind) {
            true => (RateItem::ElectricalPoint, "Wire sockets, switches and lights".into()),
            false => (RateItem::FitFixture, format!("Fit {}", describe_fixture(item))),
        };
        list.add_task(rate_item, find_room(item), description, 1.0, false);
    }
    for surface in surfaces {
        let (item, description) = match (surface.spec.material, surface.spec.surface) {
            (RateItem::Paint, SurfaceKind::Ceiling) => (RateItem::Decorating, "Paint the ceiling"),
            (RateItem::Paint, SurfaceKind::Woodwork) => (RateItem::Decorating, "Paint the woodwork"),
            (RateItem::Paint, _) => (RateItem::Decorating, "Paint the walls"),
            (RateItem::Wallpaper, _) => (RateItem::Decorating, "Hang the wallpaper"),
            (RateItem::Panelling, _) => (RateItem::Decorating, "Fit the panelling"),
            (RateItem::Tiles, SurfaceKind::Floor) => (RateItem::Tiling, "Tile the floor"),
            (RateItem::Tiles, _) => (RateItem::Tiling, "Tile the walls"),
            (RateItem::Flooring, _) => (RateItem::LayFloor, "Lay the floor"),
            _ => continue,
        };
        list.add_task(item, Some(&surface.room), description.into(), surface.get_net() / 1e6, false);
    }
    list.0.retain(|task| task.amount >= MIN_AREA_M2);
    list.0.iter_mut().for_each(|task| task.amount = (task.amount * 100.0).round() / 100.0);
    list.0
}
