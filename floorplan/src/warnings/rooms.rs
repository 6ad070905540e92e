//! A home has a toilet and a kitchen, and its rooms have the sizes, fixtures and windows that their purposes need.

use alcove_geometry::{labels::format_definite_name, plan::RoomShape};
use alcove_protocol::tools::{
    bathroom::PlanBathroom,
    build::UpdateRoom,
    furnish::{PlaceFurniture, RemoveFurniture},
    kitchen::PlanKitchen,
};
use alcove_scene::{Id, Item, Kind, OpeningKind, RoomType};

use super::{
    CheckedHome, OpenWarning, WarningFix,
    corrections::{add_opening_towards, change_purpose, remove_item},
};

/// A plan with fewer rooms may be a part of a home.
const MIN_WHOLE_HOME_ROOM_COUNT: usize = 3;
/// A shallower space, in mm, is a cupboard.
const MIN_ROOM_DEPTH_MM: f64 = 700.0;
const MAX_TOILET_ROOM_AREA_M2: f64 = 3.0;
const MM2_PER_M2: f64 = 1e6;

/// The least and the greatest plausible area in m² of a room of `purpose`.
fn get_area_range(purpose: RoomType) -> [f64; 2] {
    match purpose {
        RoomType::Living | RoomType::LivingDining | RoomType::Studio => [7.0, 150.0],
        RoomType::Bedroom | RoomType::Child | RoomType::Guest => [4.0, 50.0],
        RoomType::Kitchen => [1.5, 60.0],
        RoomType::Dining | RoomType::Office => [2.0, 60.0],
        RoomType::Bathroom => [0.7, 20.0],
        RoomType::Storage | RoomType::Laundry | RoomType::Dressing => [0.0, 25.0],
        RoomType::Shaft => [0.0, 12.0],
        _ => [0.0, f64::INFINITY],
    }
}

fn is_bedroom(purpose: RoomType) -> bool {
    matches!(purpose, RoomType::Bedroom | RoomType::Child | RoomType::Guest)
}

fn is_living_room(purpose: RoomType) -> bool {
    matches!(purpose, RoomType::Living | RoomType::LivingDining | RoomType::Studio)
}

impl<'a> CheckedHome<'a> {
    fn iter_rooms(self, has_purpose: impl Fn(RoomType) -> bool) -> impl Iterator<Item = &'a RoomShape> {
        self.plan.rooms.iter().filter(move |room| has_purpose(self.get_purpose(&room.id)))
    }

    fn iter_fixtures(self, room: &'a RoomShape) -> impl Iterator<Item = (&'a Id, &'a Item)> {
        let is_inside = |item: &Item| item.level == room.level && room.contains(item.at.to_vec2());
        self.home.items.iter().filter(move |(_, item)| item.kind.is_fixture() && is_inside(item))
    }

    fn has_fixture(self, room: &'a RoomShape, kinds: &[Kind]) -> bool {
        self.iter_fixtures(room).any(|(_, item)| kinds.contains(&item.kind))
    }

    fn is_whole_home(self) -> bool {
        self.plan.rooms.len() >= MIN_WHOLE_HOME_ROOM_COUNT
    }
}

fn add_fixture(room: &RoomShape, kind: Kind) -> WarningFix {
    let mut input = PlaceFurniture { kind: Some(kind), ..Default::default() };
    input.position.room = Some(room.id.to_string());
    WarningFix::new(format!("Add a {}", kind.get_label().to_lowercase()), &input)
}

fn plan_bathroom(room: &RoomShape) -> WarningFix {
    WarningFix::new("Fit it out", &PlanBathroom { room: room.id.to_string(), ..Default::default() })
}

fn plan_kitchen(label: &str, room: &RoomShape) -> WarningFix {
    WarningFix::new(label, &PlanKitchen { room: room.id.to_string(), ..Default::default() })
}

pub(super) fn check_bathrooms(checked: CheckedHome) -> Vec<OpenWarning> {
    let bathrooms: Vec<&RoomShape> = checked.iter_rooms(|purpose| purpose == RoomType::Bathroom).collect();
    let bare = bathrooms.iter().filter(|room| !checked.has_fixture(room, &[Kind::Toilet, Kind::Bathtub, Kind::Shower]));
    let describe = |rule, problem: &str, room: &RoomShape, fix: WarningFix| {
        let text = format!("No {problem} was found in {}.", checked.format_room(&room.id));
        OpenWarning::new(rule, text).with_room(room).with_fix(fix)
    };
    let warnings: Vec<_> =
        bare.map(|room| describe("empty_bathroom", "toilet, bath or shower", room, plan_bathroom(room))).collect();
    if !warnings.is_empty() || !checked.is_whole_home() || checked.home.items.values().any(|it| it.kind == Kind::Toilet)
    {
        return warnings;
    }
    if let Some(largest) = bathrooms.iter().max_by(|a, b| a.area.total_cmp(&b.area)) {
        return vec![describe("no_toilet", "toilet", largest, add_fixture(largest, Kind::Toilet))];
    }
    const TYPICAL_BATHROOM_AREA_M2: f64 = 4.0;
    let get_error = |room: &&RoomShape| (room.area / MM2_PER_M2 / TYPICAL_BATHROOM_AREA_M2).ln().abs();
    let candidates = checked.iter_rooms(|purpose| matches!(purpose, RoomType::Unknown | RoomType::Storage));
    let fix = candidates.filter(|room| get_error(room) < 1.0).min_by(|a, b| get_error(a).total_cmp(&get_error(b)));
    let fix = fix.map(|room| WarningFix {
        label: format!("Make {} the bathroom", checked.format_room(&room.id)),
        ..change_purpose(&room.id, RoomType::Bathroom)
    });
    vec![OpenWarning::new("no_bathroom", "No bathroom or toilet was found.").with_fix(fix)]
}

/// A bathroom with a bath or a shower has a toilet, unless the toilet has its own room.
pub(super) fn check_toilets(checked: CheckedHome) -> Vec<OpenWarning> {
    let list_bathrooms = || checked.iter_rooms(|purpose| purpose == RoomType::Bathroom);
    let has_bath = |room| checked.has_fixture(room, &[Kind::Bathtub, Kind::Shower]);
    let has_toilet = |room| checked.has_fixture(room, &[Kind::Toilet]);
    // `check_bathrooms` reports a home that has no toilet at all.
    if !list_bathrooms().any(has_toilet) || list_bathrooms().any(|room| has_toilet(room) && !has_bath(room)) {
        return Vec::new();
    }
    let describe = |room: &RoomShape| {
        let text = format!("No toilet was found in {}.", checked.format_room(&room.id));
        OpenWarning::new("no_toilet", text).with_room(room).with_fix(add_fixture(room, Kind::Toilet))
    };
    list_bathrooms()
        .filter(|room| checked.is_traced(&room.level) && has_bath(room) && !has_toilet(room))
        .map(describe)
        .collect()
}

/// A bathroom with a bath or a shower has a basin, and one that is too large for a toilet alone has a bath or a shower.
pub(super) fn check_washing_fixtures(checked: CheckedHome) -> Vec<OpenWarning> {
    let check_room = |room: &RoomShape| {
        let has_bath = checked.has_fixture(room, &[Kind::Bathtub, Kind::Shower]);
        // A small shower tray looks like a second basin.
        let is_large = room.area / MM2_PER_M2 > MAX_TOILET_ROOM_AREA_M2
            || checked.iter_fixtures(room).filter(|(_, item)| item.kind == Kind::Sink).count() > 1;
        let (rule, missing, kind) = if has_bath && !checked.has_fixture(room, &[Kind::Sink]) {
            ("no_basin", "basin", Kind::Sink)
        } else if !has_bath && is_large && checked.has_fixture(room, &[Kind::Toilet]) {
            ("no_shower", "bath or shower", Kind::Shower)
        } else {
            return None;
        };
        let text = format!("No {missing} was found in {}.", checked.format_room(&room.id));
        Some(OpenWarning::new(rule, text).with_room(room).with_fix(add_fixture(room, kind)))
    };
    let bathrooms = checked.iter_rooms(|purpose| purpose == RoomType::Bathroom);
    bathrooms.filter(|room| checked.is_traced(&room.level)).filter_map(check_room).collect()
}

pub(super) fn check_kitchen(checked: CheckedHome) -> Vec<OpenWarning> {
    let is_kitchen_fixture = |item: &Item| matches!(item.kind, Kind::Kitchen | Kind::Cooker | Kind::KitchenSink);
    if checked.home.items.values().any(is_kitchen_fixture) {
        return Vec::new();
    }
    let by_area = |a: &&RoomShape, b: &&RoomShape| a.area.total_cmp(&b.area);
    if let Some(room) = checked.iter_rooms(|purpose| purpose == RoomType::Kitchen).max_by(by_area) {
        let text = format!("No kitchen units were found in {}.", checked.format_room(&room.id));
        let fix = plan_kitchen("Add kitchen units", room);
        return vec![OpenWarning::new("empty_kitchen", text).with_room(room).with_fix(fix)];
    }
    let fix = checked.iter_rooms(is_living_room).max_by(by_area);
    let fix = fix.map(|room| plan_kitchen(&format!("Add one to {}", checked.format_room(&room.id)), room));
    checked
        .is_whole_home()
        .then(|| OpenWarning::new("no_kitchen", "No kitchen was found.").with_fix(fix))
        .into_iter()
        .collect()
}

pub(super) fn check_room_sizes(checked: CheckedHome) -> Vec<OpenWarning> {
    if super::openings::find_implausible_door_width(checked).is_some() {
        return Vec::new();
    }
    let check = |room: &RoomShape| {
        let (purpose, name) = (checked.get_purpose(&room.id), checked.format_room(&room.id));
        let ([min_area, max_area], area) = (get_area_range(purpose), checked.units.format_area(room.area));
        let label = purpose.get_label().to_lowercase();
        let is_entered = !matches!(purpose, RoomType::Storage | RoomType::Shaft | RoomType::Balcony | RoomType::Stairs);
        let (text, likely_purpose) = match room.area / MM2_PER_M2 {
            _ if checked.has_fixture(room, &[Kind::Toilet, Kind::Shower])
                && purpose == RoomType::Bathroom
                && room.area / MM2_PER_M2 < max_area =>
            {
                return None;
            }
            _ if is_entered && room.measure_size().min_element() < MIN_ROOM_DEPTH_MM => {
                (format!("{name} is too narrow to be a room."), Some(RoomType::Storage))
            }
            area_m2 if area_m2 < min_area => {
                (format!("{name} measures {area}, which is small for a {label}."), Some(RoomType::Storage))
            }
            area_m2 if area_m2 > max_area => (
                format!("{name} measures {area}, which is large for a {label}. A wall or a divider may be missing."),
                None,
            ),
            _ => return None,
        };
        let fix = likely_purpose.map(|purpose| change_purpose(&room.id, purpose));
        Some(OpenWarning::new("room_size", text).with_room(room).with_fix(fix))
    };
    checked.plan.rooms.iter().filter(|room| checked.is_traced(&room.level)).filter_map(check).collect()
}

pub(super) fn check_fixtures(checked: CheckedHome) -> Vec<OpenWarning> {
    let mut warnings = Vec::new();
    for room in checked.plan.rooms.iter().filter(|room| checked.is_traced(&room.level)) {
        let purpose = checked.get_purpose(&room.id);
        let is_unusual = |kind| match kind {
            Kind::Kitchen | Kind::Cooker | Kind::Hob => {
                is_bedroom(purpose) || matches!(purpose, RoomType::Bathroom | RoomType::Dressing)
            }
            Kind::Toilet => !matches!(purpose, RoomType::Bathroom | RoomType::Laundry | RoomType::Unknown),
            Kind::Bathtub | Kind::Shower => !matches!(purpose, RoomType::Bathroom | RoomType::Unknown),
            _ => false,
        };
        let second_shower = checked.iter_fixtures(room).filter(|(_, item)| item.kind == Kind::Shower).nth(1);
        let unusual = checked.iter_fixtures(room).filter(|(_, item)| is_unusual(item.kind));
        for (id, item) in unusual.chain(second_shower.filter(|_| !is_unusual(Kind::Shower))) {
            let (name, room_name) = (format_definite_name(&item.name), checked.format_room(&room.id));
            warnings.push(OpenWarning {
                subject: Some(id.clone()),
                position: Some((room.level.clone(), item.at.to_vec2())),
                fix: Some(remove_item(id)),
                ..OpenWarning::new("unusual_fixture", format!("{name} in {room_name} may be a misreading."))
            });
        }
    }
    warnings
}

/// Tiles and shelves look like stairs, so stairs that lead to no storey are in doubt.
pub(super) fn check_stairs(checked: CheckedHome) -> Vec<OpenWarning> {
    let check_room = |room: &RoomShape| {
        let flights = checked.iter_fixtures(room).filter(|(_, item)| item.kind == Kind::Stairs);
        let items = Vec::from_iter(flights.map(|(id, _)| id.to_string()));
        let name = checked.format_room(&room.id);
        let text = format!("The stairs in {name} lead to a storey that is not on this plan, or are a misreading.");
        (!items.is_empty()).then(|| {
            let fix = WarningFix::new("Remove them", &RemoveFurniture { items });
            OpenWarning::new("stairs_to_nowhere", text).with_room(room).with_fix(fix)
        })
    };
    let rooms = checked.iter_rooms(|purpose| purpose != RoomType::Stairs && checked.home.levels.len() == 1);
    rooms.filter(|room| checked.is_traced(&room.level)).filter_map(check_room).collect()
}

/// A plan of one storey has no stairwell of its own, so one that it draws is the building's.
pub(super) fn check_stairwells(checked: CheckedHome) -> Vec<OpenWarning> {
    let describe = |room: &RoomShape| {
        let text = format!("{} may be shared with the neighbours.", checked.format_room(&room.id));
        let input = UpdateRoom { room: room.id.to_string(), remove: Some(true), ..Default::default() };
        OpenWarning::new("shared_stairwell", text).with_room(room).with_fix(WarningFix::new("Remove the room", &input))
    };
    let rooms = checked.iter_rooms(|purpose| purpose == RoomType::Stairs && checked.home.levels.len() == 1);
    rooms.filter(|room| checked.is_traced(&room.level)).map(describe).collect()
}

pub(super) fn check_daylight(checked: CheckedHome) -> Vec<OpenWarning> {
    let has_daylight = |room: &str| {
        let mut openings = checked.plan.iter_room_openings(room);
        openings.any(|it| !it.entrance && it.rooms.iter().any(|side| !checked.is_indoors(side.as_ref())))
    };
    let is_dark = |room: &&RoomShape| {
        let mut open_neighbors = room.runs.iter().filter(|run| run.is_open()).flat_map(|run| &run.neighbors);
        checked.is_traced(&room.level) && !has_daylight(&room.id) && !open_neighbors.any(|id| has_daylight(id))
    };
    let describe = |room: &RoomShape| {
        let input = add_opening_towards(checked, room, OpeningKind::Window, |beyond| !checked.is_indoors(beyond));
        OpenWarning::new("no_window", format!("No window was found in {}.", checked.format_room(&room.id)))
            .with_room(room)
            .with_fix(input.map(|input| WarningFix::new("Add a window", &input)))
    };
    checked.iter_rooms(|purpose| is_bedroom(purpose) || is_living_room(purpose)).filter(is_dark).map(describe).collect()
}
