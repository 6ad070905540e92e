//! The materials to buy for a room or the home, and what their total leaves out.

use alcove_scene::{
    Home, Id, Money, RateItem, RoomType, Units,
    quantities::{MeasuredSurface, QuantityLine, compute_quantities, format_room_names},
};

use super::{Baseline, measure_surfaces};
use crate::Plan;

/// Selects the surfaces of a [`Takeoff`].
#[derive(Clone, Copy, Default)]
pub struct TakeoffScope<'a> {
    /// `None` for the whole home.
    pub room: Option<&'a str>,
    /// `None` for every material.
    pub material: Option<RateItem>,
    /// `None` selects the changes since the baseline if the room has any, and otherwise every surface.
    pub changes_only: Option<bool>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Takeoff {
    pub lines: Vec<QuantityLine>,
    /// Whether `lines` hold only the surfaces that changed since the baseline.
    pub changes_only: bool,
    has_baseline: bool,
    /// The balconies and terraces whose floors `lines` leave out.
    excluded_rooms: Vec<Id>,
}

/// Whether `room` is outdoors, with a floor that nobody has chosen.
fn has_default_outdoor_floor(home: &Home, room: &Id) -> bool {
    home.rooms.get(room).is_some_and(|it| it.purpose == RoomType::Balcony && it.floor == it.purpose.get_default_floor())
}

impl Takeoff {
    /// The arithmetic is written in `units`.
    pub fn new(home: &Home, plan: &Plan, baseline: Option<&Baseline>, scope: TakeoffScope, units: Units) -> Self {
        let measure = |baseline| {
            let mut surfaces = measure_surfaces(home, plan, baseline);
            surfaces.retain(|surface| scope.room.is_none_or(|room| *surface.room == *room));
            surfaces
        };
        let changes = baseline.filter(|_| scope.changes_only != Some(false)).map(|baseline| measure(Some(baseline)));
        let changes = changes.filter(|surfaces| scope.changes_only == Some(true) || !surfaces.is_empty());
        let changes_only = changes.is_some();
        let mut surfaces = changes.unwrap_or_else(|| measure(None));
        surfaces.retain(|surface| scope.material.is_none_or(|material| surface.spec.material == material));

        let is_excluded = |surface: &mut MeasuredSurface| {
            !changes_only && scope.room.is_none() && has_default_outdoor_floor(home, &surface.room)
        };
        let mut excluded_rooms: Vec<_> = surfaces.extract_if(.., is_excluded).map(|surface| surface.room).collect();
        excluded_rooms.dedup();
        let lines = compute_quantities(&surfaces, &home.settings, units);
        Self { lines, changes_only, has_baseline: baseline.is_some(), excluded_rooms }
    }

    /// One amount for each currency.
    pub fn get_total(&self) -> Vec<Money> {
        Money::sum_by_currency(self.lines.iter().filter_map(|line| line.cost.clone()))
    }

    /// The sentences that say what the total includes and leaves out.
    pub fn describe_scope(&self, home: &Home) -> String {
        let mut text = String::from(match (self.changes_only, self.has_baseline) {
            (true, _) => "Only what changed since the home was marked.",
            (false, true) => "Every surface, changed or not.",
            (false, false) => "Every surface, changed or not: the home is not marked as it stands.",
        });
        text += " Labour, adhesive, grout, underlay and primer are not included.";
        if !self.excluded_rooms.is_empty() {
            text += &format!(" Nor are outdoor floors: {}.", format_room_names(&self.excluded_rooms, home));
        }
        text
    }
}
