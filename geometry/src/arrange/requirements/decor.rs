//! The window covers, lights, rugs, plants and pictures of a zone.

use std::iter::repeat_n;

use alcove_scene::{Kind::*, RoomType};

use super::ZoneUses;
use crate::{
    arrange::{
        MM2_PER_M2, RoomUse,
        context::SearchContext,
        specs::*,
        steps::PlacementStep::{
            self, Above, Beside, CornerLamp, FloorPlant, FreestandingRug, OnEmptyWall, OnTop, RoomLight, RugUnder,
            WindowCover,
        },
    },
    checks::needs::supply::needs_light,
};

/// A room gets one ceiling light for each of these, of floor and of length.
const M2_PER_LIGHT: f64 = 18.0;
const LENGTH_PER_LIGHT_MM: f64 = 5500.0;
const MAX_LIGHT_COUNT: usize = 4;
const M2_PER_PICTURE: f64 = 25.0;
const MAX_PICTURE_COUNT: usize = 3;
const M2_PER_PLANT: f64 = 14.0;
const MAX_PLANT_COUNT: usize = 2;
const LONG_RUNNER_M2: f64 = 6.0;

pub(super) fn list_decor_steps(context: &SearchContext, uses: &ZoneUses) -> Vec<PlacementStep> {
    let (floor, purpose) = (&context.floor, context.zone.purpose);
    let (has_use, has_bed) = (!uses.uses.is_empty(), context.zone.assignment.has_bed());
    let mut steps = Vec::new();
    let has_curtains = super::count_existing_items(context, Curtain) > 0;
    if has_use || has_curtains {
        let covered = floor.iter_glazing().enumerate().filter(|(_, it)| !it.is_door || has_bed || has_curtains);
        steps.extend(covered.map(|(index, _)| WindowCover(index)));
    }
    steps.extend((purpose != RoomType::Balcony).then_some(PlacementStep::Pendant));
    for (room_index, room) in floor.rooms.iter().enumerate() {
        let room_purpose = floor.layout.get_room_purpose(&room.id);
        if needs_light(room_purpose, room) || room_purpose == RoomType::Stairs {
            let share =
                (room.area / MM2_PER_M2 / M2_PER_LIGHT).max(room.measure_size().max_element() / LENGTH_PER_LIGHT_MM);
            let count = (share.ceil() as usize).clamp(1, MAX_LIGHT_COUNT);
            steps.extend((0..count).map(|index| RoomLight { room_index, index, count }));
        }
    }
    if has_use {
        steps.extend([Sofa, Bed, DiningTable].map(RugUnder));
        steps.extend([Beside(Sofa, FloorLamp), Beside(Sofa, SideTable), CornerLamp]);
    }
    match purpose {
        RoomType::Bathroom => steps.extend([Above(Sink, Mirror), FreestandingRug(BATH_MAT)]),
        RoomType::Balcony if context.is_lawn() => {}
        RoomType::Balcony => steps.extend([FloorPlant { can_be_tall: true }; MAX_PLANT_COUNT]),
        _ if purpose.is_ancillary() && !has_use => {}
        _ => {
            let lamp_hosts = [BedsideTable, BedsideTable, SideTable, SideTable, Desk, Sideboard, Table];
            steps.extend(lamp_hosts.map(|host| OnTop(host, TableLamp)));
            steps.extend([Above(Table, Mirror), Above(ShoeRack, Mirror), Above(Chest, Mirror)]);
            steps.extend([Sofa, Bed, Sideboard].map(|host| Above(host, Picture)));
            if has_use || purpose == RoomType::Hall {
                let count = (usize::from(!has_bed) + (uses.area_m2 / M2_PER_PICTURE) as usize).min(MAX_PICTURE_COUNT);
                steps.extend(repeat_n(OnEmptyWall(Picture), count));
            }
        }
    }
    if uses.has_lounge() {
        steps.push(OnTop(CoffeeTable, Plant));
    }
    if has_use && !context.circulation.lacks_turning_space {
        let count = ((uses.area_m2 / M2_PER_PLANT) as usize).min(if has_bed { 1 } else { MAX_PLANT_COUNT });
        steps.extend(repeat_n(FloorPlant { can_be_tall: true }, count));
    }
    // A loose rug catches a wheelchair's casters.
    if floor.clearances.turning_diameter.is_none() {
        steps.extend(match purpose {
            _ if uses.contains(RoomUse::Child) => Some(FreestandingRug(PLAY_RUG)),
            _ if uses.is_only(RoomUse::Working) => Some(FreestandingRug(OFFICE_RUG)),
            RoomType::Hall if !has_use => {
                Some(FreestandingRug(if uses.area_m2 > LONG_RUNNER_M2 { LONG_RUNNER } else { RUNNER }))
            }
            _ => None,
        });
    }
    steps
}
