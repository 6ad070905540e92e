//! Which fixtures a bathroom gets, and the points that each is worth.

use alcove_scene::{Item, Kind, ModuleKind, RoomType};

use super::{search::SearchStep, site::BathroomSite, specs::count_basins};
use crate::{Layout, plan::RoomShape};

const TOILET_SCORE: f64 = 1400.0;
const BASIN_SCORE: f64 = 800.0;
const WASH_SCORE: f64 = 500.0;
/// For the bath or the shower that the room has now, so that it changes only for a clearly better plan.
const SAME_WASH_BONUS: f64 = 60.0;
/// For the home's only bath.
const ONLY_BATH_BONUS: f64 = 20.0;
/// For a shower as well as a bath, and for another fixture that was requested or that the room has now.
const SECOND_WASH_SCORE: f64 = 70.0;
const REQUESTED_SCORE: f64 = 200.0;
/// An optional fixture is added only if the clearance and the pipes that it costs are worth fewer points than this.
const OPTIONAL_WASHER_SCORE: f64 = 24.0;
/// It is negative so that a tall cabinet needs a corner.
const OPTIONAL_CABINET_SCORE: f64 = -2.0;
const TOWEL_RAIL_SCORE: f64 = 60.0;
/// A smaller room gets a bath and a shower, or a washer, only on request.
const MIN_TWO_WASH_AREA_MM2: f64 = 6.5e6;
const MIN_WASHER_AREA_MM2: f64 = 3.5e6;

/// The fixtures to place.
#[derive(Clone, Default)]
pub(super) struct BathroomRequirements {
    /// The kinds that the beam search places, in order, each with its points.
    pub main: Vec<(Kind, f64)>,
    pub second_wash_score: Option<f64>,
    /// Whether the room has two basins or a double one now, so that the plan should have as many.
    pub keeps_second_basin: bool,
    /// The kinds that are added afterwards where there is room.
    pub optional: Vec<(Kind, f64)>,
    pub has_mirror: bool,
    pub has_grab_rails: bool,
    /// Whether the caller listed the fixtures, so that each one left out needs a reason.
    pub is_explicit: bool,
    /// The room's own washer, which is moved and not replaced.
    pub washer: Option<Item>,
}

impl BathroomRequirements {
    /// `requested` is empty for the default fixtures. `layout` is the whole home as it is now.
    pub fn new(layout: &Layout, room: &RoomShape, requested: &[Kind], is_accessible: bool) -> Self {
        let find_in_room = |kind: Kind| layout.iter_items_in_room(&room.id).find(|placed| placed.item.kind == kind);
        let has_kind = |kind: Kind| find_in_room(kind).is_some();
        let is_kept = |kind: Kind| {
            let mut items = layout.iter_items_in_room(&room.id).map(|placed| &placed.item);
            items.any(|item| item.kind == kind && !super::is_replanned(item))
        };
        let is_elsewhere = |kind: Kind| {
            let mut items = layout.iter_items().filter(|placed| placed.room.as_ref() != Some(&room.id));
            items.any(|placed| placed.item.kind == kind || kind == Kind::Washer && has_washer_module(&placed.item))
        };
        let is_explicit = !requested.is_empty();
        // A list that names neither, for a bathroom that has neither, chooses only among the other fixtures.
        let implies_toilet_and_basin = layout.get_room_purpose(&room.id) == RoomType::Bathroom
            && [Kind::Toilet, Kind::Sink].into_iter().all(|kind| !has_kind(kind) && !requested.contains(&kind));
        let has_kept_wash = is_kept(Kind::Bathtub) || is_kept(Kind::Shower);
        let is_included = |kind: Kind| match kind {
            _ if is_kept(kind) && kind != Kind::GrabRail => false,
            _ if requested.contains(&kind) => true,
            Kind::GrabRail => is_accessible,
            Kind::Toilet | Kind::Sink => !is_explicit || has_kind(kind) || implies_toilet_and_basin,
            _ if is_explicit => false,
            Kind::Bathtub => !is_accessible && !has_kept_wash,
            Kind::Shower => !has_kept_wash || has_kind(kind),
            Kind::Washer => has_kind(kind) || !is_elsewhere(kind) && room.area >= MIN_WASHER_AREA_MM2,
            _ => true,
        };
        let get_wash_score = |kind: Kind| {
            let is_only_bath = kind == Kind::Bathtub && !is_elsewhere(kind);
            WASH_SCORE
                + if has_kind(kind) { SAME_WASH_BONUS } else { 0.0 }
                + if is_only_bath { ONLY_BATH_BONUS } else { 0.0 }
        };
        let mut main = vec![
            (Kind::Bathtub, get_wash_score(Kind::Bathtub)),
            (Kind::Shower, get_wash_score(Kind::Shower)),
            (Kind::Toilet, TOILET_SCORE),
            (Kind::Sink, BASIN_SCORE),
        ];
        let mut optional = Vec::new();
        match is_explicit || has_kind(Kind::Washer) {
            true => main.push((Kind::Washer, REQUESTED_SCORE)),
            false => optional.push((Kind::Washer, OPTIONAL_WASHER_SCORE)),
        }
        optional.push((Kind::TowelRail, if is_explicit { REQUESTED_SCORE } else { TOWEL_RAIL_SCORE }));
        optional.push((Kind::BathroomCabinet, if is_explicit { REQUESTED_SCORE } else { OPTIONAL_CABINET_SCORE }));
        main.retain(|(kind, _)| is_included(*kind));
        optional.retain(|(kind, _)| is_included(*kind));
        let second_wash_score = match () {
            () if is_explicit || has_kind(Kind::Bathtub) && has_kind(Kind::Shower) => Some(REQUESTED_SCORE),
            () => (room.area >= MIN_TWO_WASH_AREA_MM2 && !has_kind(Kind::Shower)).then_some(SECOND_WASH_SCORE),
        };
        let basins = layout.iter_items_in_room(&room.id).filter(|it| it.item.kind == Kind::Sink);
        let keeps_second_basin =
            is_included(Kind::Sink) && basins.map(|it| count_basins(it.item.size.width)).sum::<usize>() > 1;
        main.extend(keeps_second_basin.then_some((Kind::Sink, 0.0)));
        Self {
            main,
            keeps_second_basin,
            second_wash_score,
            optional,
            has_mirror: is_included(Kind::Mirror),
            has_grab_rails: is_included(Kind::GrabRail),
            is_explicit,
            washer: find_in_room(Kind::Washer).map(|placed| placed.item.clone()),
        }
    }

    /// Only `kinds`, which are among the bath, the shower, the toilet and the basin. At most one of the first two is placed.
    pub fn from_essentials(kinds: &[Kind]) -> Self {
        let scores = [
            (Kind::Bathtub, WASH_SCORE),
            (Kind::Shower, WASH_SCORE),
            (Kind::Toilet, TOILET_SCORE),
            (Kind::Sink, BASIN_SCORE),
        ];
        Self { main: scores.into_iter().filter(|(kind, _)| kinds.contains(kind)).collect(), ..Self::default() }
    }

    pub fn has_kind(&self, kind: Kind) -> bool {
        self.main.iter().chain(&self.optional).any(|(other, _)| *other == kind)
    }

    pub fn build_steps<'a>(&self, site: &'a BathroomSite<'a>, kinds: &[(Kind, f64)]) -> Vec<SearchStep<'a>> {
        let build_step = |&(kind, score): &(Kind, f64)| SearchStep {
            kind,
            options: site.list_wall_options(kind, self.washer.as_ref().filter(|_| kind == Kind::Washer)),
            score,
            second_wash_score: self.second_wash_score,
            second_basin_score: if self.keeps_second_basin { REQUESTED_SCORE } else { 0.0 },
        };
        kinds.iter().map(build_step).collect()
    }
}

fn has_washer_module(item: &Item) -> bool {
    item.shape.kitchen.iter().flat_map(|run| &run.modules).any(|module| module.kind == ModuleKind::Washer)
}
