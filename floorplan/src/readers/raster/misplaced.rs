//! Removes the fixtures that contradict their room's purpose, such as a worktop in a bedroom.

use alcove_geometry::primitives::lines::intersect_segments;
use alcove_scene::{Kind, RoomType};
use glam::DVec2;

use super::{
    fixture_rules::list_fixture_rooms,
    residuals::{create_omission_warning, is_plausible_in},
};
use crate::{
    outline::{Outline, OutlineFixture, OutlineRoom, get_stated_purpose, parse_purpose},
    readers::{ImportWarning, rings},
};

/// A worktop within this distance of one in a kitchen, with only a divider between them, belongs to that kitchen.
const MAX_ISLAND_DISTANCE_M: f64 = 3.2;
/// A smaller fixture is removed without a warning.
const MIN_WARNED_AREA_M2: f64 = 0.3;

fn find_center(fixture: &OutlineFixture) -> DVec2 {
    rings::find_point_in_ring(&fixture.polygon)
}

/// Beside a named kitchen, what looks like a worktop in an unnamed room is shelving.
fn clear_unnamed_kitchens(plan: &mut Outline) {
    let is_named_kitchen = |room: &OutlineRoom| {
        room.name.iter().flat_map(|name| name.split('/')).any(|name| parse_purpose(name) == Some(RoomType::Kitchen))
    };
    if plan.rooms.iter().any(is_named_kitchen) {
        for room in plan.rooms.iter_mut().filter(|room| room.name.is_none()) {
            room.kind.take_if(|kind| kind == "kitchen");
        }
    }
}

/// Returns a warning for the largest fixture that each room lost, which offers what it more likely is.
pub fn remove_misplaced_fixtures(plan: &mut Outline, cm_per_unit: f64) -> Vec<ImportWarning> {
    use RoomType::*;
    clear_unnamed_kitchens(plan);
    let (rooms, units_per_meter) = (list_fixture_rooms(plan), 100.0 / cm_per_unit);
    let purposes = Vec::from_iter(rooms.iter().map(|room| room.map(|room| get_stated_purpose(&plan.rooms[room]))));
    for (fixture, purpose) in plan.fixtures.iter_mut().zip(&purposes) {
        match (fixture.kind.as_str(), purpose) {
            ("kitchen_sink", Some(Bathroom | Laundry | Storage | Garage)) => fixture.kind = "sink".to_owned(),
            ("sink", Some(Kitchen)) => fixture.kind = "kitchen_sink".to_owned(),
            _ => {}
        }
    }
    let has_appliance = |room: Option<usize>| {
        let mut fixtures = plan.fixtures.iter().zip(&rooms);
        fixtures.any(|(fixture, own)| *own == room && matches!(fixture.kind.as_str(), "hob" | "kitchen_sink"))
    };
    let has_kitchen_room = plan.rooms.iter().any(|room| get_stated_purpose(room) == Kitchen)
        || plan.fixtures.iter().any(|fixture| fixture.kind == "hob");
    let is_beside_kitchen = |fixture: &OutlineFixture| {
        plan.fixtures.iter().zip(&purposes).any(|(other, purpose)| {
            let link = [fixture, other].map(find_center);
            *purpose == Some(Kitchen)
                && link[0].distance(link[1]) < MAX_ISLAND_DISTANCE_M * units_per_meter
                && plan.open_boundaries.iter().any(|it| intersect_segments(link, it.segment.map(DVec2::from)).is_some())
        })
    };
    let is_plausible = |index: usize| {
        let (fixture, Some(purpose)) = (&plan.fixtures[index], purposes[index]) else { return false };
        let Some(kind) = Kind::from_name(&fixture.kind) else { return true };
        match kind {
            Kind::Kitchen | Kind::KitchenSink | Kind::Hob | Kind::Fridge if purpose != Kitchen => {
                let is_allowed = is_plausible_in(kind, purpose);
                (is_allowed || purpose == Hall) && has_appliance(rooms[index])
                    || is_allowed && (!has_kitchen_room || is_beside_kitchen(fixture))
            }
            // A room with real ones would be a bathroom by now.
            Kind::Toilet | Kind::Bathtub | Kind::Shower if purpose == Unknown => false,
            _ => is_plausible_in(kind, purpose),
        }
    };
    let (kept, mut removed): (Vec<usize>, Vec<usize>) = (0..plan.fixtures.len()).partition(|it| is_plausible(*it));
    let compute_area_m2 = |index: usize| rings::compute_area(&plan.fixtures[index].polygon) / units_per_meter.powi(2);
    removed.retain(|index| {
        compute_area_m2(*index) > MIN_WARNED_AREA_M2
            && !matches!(purposes[*index], None | Some(Balcony | Shaft | Storage | Dressing | Garage | Laundry))
    });
    removed.sort_by(|a, b| rooms[*a].cmp(&rooms[*b]).then(compute_area_m2(*b).total_cmp(&compute_area_m2(*a))));
    removed.dedup_by_key(|index| rooms[*index]);
    let create_warning = |index: usize| {
        let fixture = &plan.fixtures[index];
        let kind = Kind::from_name(&fixture.kind).filter(|kind| *kind != Kind::Kitchen);
        create_omission_warning(kind.unwrap_or(Kind::BuiltInWardrobe), find_center(fixture))
    };
    let warnings = removed.into_iter().map(create_warning).collect();
    plan.fixtures = kept.into_iter().map(|index| plan.fixtures[index].clone()).collect();
    warnings
}
