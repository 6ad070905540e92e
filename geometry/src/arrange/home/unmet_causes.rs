//! Finds why a need is unmet when the budget is not the cause.

use alcove_scene::{Design, Item, Kind};

use super::HomeSolver;
use crate::{
    Layout,
    arrange::{inventory::to_delivery_item, zone::Zone},
    checks::needs::{
        NeedKind, NeedStatus, assess_needs,
        beds::{Sleeper, is_double_bed},
        is_partial_plan,
    },
};

/// Why a need is unmet. A `noun` names the missing item without an article, such as "double bed".
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum UnmetCause {
    /// A `FurnishOptions::max_cost` that is higher by this much would meet it.
    Budget(i64),
    /// No item that meets it has a position.
    NoPosition,
    NotOnOffer {
        noun: &'static str,
    },
    /// No offered item can be carried to its room. `bottleneck` is what stops the smallest, such as "the front door".
    Undeliverable {
        noun: &'static str,
        bottleneck: String,
    },
    /// Furniture cannot meet it, or it belongs on a level that the plan lacks.
    Building,
}

/// One item that a need requires.
#[derive(Clone, Copy)]
struct RequiredItem {
    noun: &'static str,
    /// If `None`, it is any kind that meets the need.
    kind: Option<Kind>,
}

impl RequiredItem {
    fn accepts_item(self, status: &NeedStatus, item: &Item) -> bool {
        // A child is never given a double bed.
        let suits_sleeper = |sleeper: Sleeper| {
            sleeper.can_sleep_in(item) && !(matches!(sleeper, Sleeper::Child(_)) && is_double_bed(item))
        };
        let is_general_purpose = !item.get_design().is_special_purpose() && !item.is_for_children();
        self.kind.map_or(status.kind.is_met_by(item.kind), |kind| kind == item.kind)
            && item.get_design() != Design::Outdoor
            && (status.kind != NeedKind::DiningSeats || is_general_purpose)
            && status.sleeper.is_none_or(suits_sleeper)
    }
}

/// The items that `status` requires. If `layout` has the table, desk or sofa, the seats that go with it come first.
fn list_required_items(layout: &Layout, status: &NeedStatus) -> Vec<RequiredItem> {
    let chair = Some(RequiredItem { noun: "chair", kind: Some(Kind::Chair) });
    let has_main_item = layout
        .iter_items()
        .any(|placed| status.kind.is_met_by(placed.item.kind) && placed.item.get_design() != Design::Outdoor);
    let (noun, seat) = match status.kind {
        NeedKind::Bed if status.sleeper == Some(Sleeper::Couple) => ("double bed", None),
        NeedKind::Bed if status.sleeper.is_some_and(Sleeper::needs_cot) => ("cot", None),
        NeedKind::Bed => ("single bed", None),
        NeedKind::DiningSeats => ("dining table", chair),
        NeedKind::LivingSeats => {
            ("sofa", has_main_item.then_some(RequiredItem { noun: "armchair", kind: Some(Kind::Armchair) }))
        }
        NeedKind::Light => ("ceiling light", None),
        NeedKind::ClothesStorage => ("wardrobe", None),
        NeedKind::WindowCover => ("curtain or blind", None),
        NeedKind::Desks => ("desk", chair),
        NeedKind::CoatStorage => ("coat rack", None),
        NeedKind::Toilet | NeedKind::Access => return Vec::new(),
    };
    let main = Some(RequiredItem { noun, kind: None });
    if has_main_item { [seat, main] } else { [main, seat] }.into_iter().flatten().collect()
}

/// Whether `zone` was assigned the need of `status`.
fn is_assigned(zone: &Zone, status: &NeedStatus) -> bool {
    let assignment = &zone.assignment;
    match status.kind {
        NeedKind::Bed => {
            assignment.sleepers.iter().chain(&assignment.sofa_sleeper).any(|sleeper| Some(*sleeper) == status.sleeper)
        }
        NeedKind::DiningSeats => assignment.diner_count > 0,
        NeedKind::LivingSeats => assignment.lounge_seat_count > 0,
        NeedKind::ClothesStorage => assignment.get_clothes_width() > 0,
        NeedKind::Desks => assignment.desk_count > 0,
        NeedKind::CoatStorage => assignment.stores_coats,
        NeedKind::Light | NeedKind::WindowCover | NeedKind::Toilet | NeedKind::Access => {
            zone.rooms.iter().any(|room| status.room.as_ref() == Some(&room.id))
        }
    }
}

impl HomeSolver<'_> {
    /// Why `furnished` leaves the needs of `kind` unmet.
    pub(super) fn find_unmet_cause(&self, furnished: &Layout, kind: NeedKind) -> UnmetCause {
        if matches!(kind, NeedKind::Toilet | NeedKind::Access) {
            return UnmetCause::Building;
        }
        let is_partial = is_partial_plan(self.layout);
        let statuses = assess_needs(furnished, &|_| false);
        let unmet = statuses.iter().filter(|status| status.kind == kind && status.missing_amount > 0);
        // In a partial plan, a need that no zone was assigned belongs on the missing level.
        let mut local = unmet.filter(|status| !is_partial || self.zones.iter().any(|zone| is_assigned(zone, status)));
        let cause = local.find_map(|status| {
            list_required_items(furnished, status).into_iter().find_map(|item| self.find_supply_failure(status, item))
        });
        cause.unwrap_or(if is_partial { UnmetCause::Building } else { UnmetCause::NoPosition })
    }

    /// `None` if each zone that was assigned `status` can get `required` from the offer.
    fn find_supply_failure(&self, status: &NeedStatus, required: RequiredItem) -> Option<UnmetCause> {
        let (offer, noun) = (self.options.offer.iter().map(|offered| &offered.item), required.noun);
        let mut items = Vec::from_iter(offer.filter(|item| required.accepts_item(status, item)));
        items.sort_by_key(|item| i64::from(item.size.width) * i64::from(item.size.depth));
        let Some(smallest) = items.first() else { return Some(UnmetCause::NotOnOffer { noun }) };
        self.zones.iter().filter(|zone| is_assigned(zone, status)).find_map(|zone| {
            let planner = self.arranger.route_graph.create_planner(&zone.rooms[0].id).ok()?;
            if items.iter().any(|item| planner.passes_delivery_screening(&to_delivery_item(item))) {
                return None;
            }
            let bottleneck = planner.check_item(&to_delivery_item(smallest)).ok()?.bottleneck.name;
            Some(UnmetCause::Undeliverable { noun, bottleneck })
        })
    }
}
