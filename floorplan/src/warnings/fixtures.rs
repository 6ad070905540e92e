//! The appliances and sanitary fixtures that an import or its furnishing added, because the plan shows none.

use alcove_geometry::{Plan, kitchen::list_placed_modules};
use alcove_protocol::tools::{furnish::RemoveFurniture, kitchen::PlanKitchen};
use alcove_scene::{Home, Id, Item, Kind, PlanWarning};
use glam::DVec2;

use super::{CheckedHome, OpenWarning, WarningFix, store_warning};

const APPLIANCES_RULE: &str = "assumed_appliances";
const SANITARY_RULE: &str = "assumed_fixture";
const APPLIANCE_KINDS: [Kind; 3] = [Kind::KitchenSink, Kind::Hob, Kind::Fridge];
const SANITARY_KINDS: [Kind; 4] = [Kind::Toilet, Kind::Sink, Kind::Bathtub, Kind::Shower];
/// A drawn appliance becomes a module within this distance, in mm.
const MAX_MODULE_SHIFT_MM: f64 = 1200.0;
/// An assumed fixture that is further than this from its warning, in mm, has been moved by the user.
const MAX_UNMOVED_DISTANCE_MM: f64 = 150.0;

/// A fixture, or one module of a kitchen run.
pub struct FixturePosition {
    pub kind: Kind,
    pub level: Id,
    /// In mm.
    pub center: DVec2,
}

fn list_item_positions(item: &Item) -> Vec<FixturePosition> {
    let create_position = |kind, center| FixturePosition { kind, level: item.level.clone(), center };
    match &list_placed_modules(item)[..] {
        [] => vec![create_position(item.kind, item.at.to_vec2())],
        modules => Vec::from_iter(modules.iter().map(|module| {
            let center = module.strip.to_plan(module.strip.width / 2.0, module.strip.depth / 2.0);
            create_position(module.kind.to_fixture_kind(), center)
        })),
    }
}

pub fn list_fixture_positions(home: &Home) -> Vec<FixturePosition> {
    home.items.values().flat_map(list_item_positions).collect()
}

/// Stores a warning for each room of `home` that has an appliance or a sanitary fixture which is not in `known`.
pub fn record_assumed_fixtures(home: &mut Home, plan: &Plan, known: &[FixturePosition]) {
    let is_known = |position: &FixturePosition| {
        let is_same_kind = |kind: Kind| {
            kind == position.kind
                || [(Kind::Sink, Kind::KitchenSink), (Kind::Cooker, Kind::Hob)].contains(&(kind, position.kind))
        };
        let max_distance =
            if APPLIANCE_KINDS.contains(&position.kind) { MAX_MODULE_SHIFT_MM } else { MAX_UNMOVED_DISTANCE_MM };
        let mut candidates = known.iter().filter(|other| other.level == position.level && is_same_kind(other.kind));
        candidates.any(|other| other.center.distance(position.center) < max_distance)
    };
    let mut added = list_fixture_positions(home);
    added.retain(|position| !is_known(position));
    for room in &plan.rooms {
        for (rule, kinds) in [(APPLIANCES_RULE, &APPLIANCE_KINDS[..]), (SANITARY_RULE, &SANITARY_KINDS)] {
            let find_added = |kind: &Kind| {
                added.iter().find(|it| it.kind == *kind && it.level == room.level && room.contains(it.center))
            };
            let positions: Vec<&FixturePosition> = kinds.iter().filter_map(find_added).collect();
            let Some(first) = positions.first() else { continue };
            let labels = Vec::from_iter(positions.iter().map(|it| it.kind.get_label().to_lowercase()));
            let warning = PlanWarning {
                rule: rule.into(),
                message: labels.join(" or "),
                subject: Some(room.id.clone()),
                at: Some(first.center.into()),
                ..Default::default()
            };
            store_warning(home, warning);
        }
    }
}

/// `None` if `stored` has another rule, or once its first fixture has been moved or removed.
pub(super) fn describe_assumed_fixtures(checked: CheckedHome, stored: &PlanWarning) -> Option<OpenWarning> {
    let rule = [APPLIANCES_RULE, SANITARY_RULE].into_iter().find(|rule| *rule == stored.rule)?;
    let (room, at) = (checked.plan.get_room(stored.subject.as_ref()?)?, stored.at?.to_vec2());
    let is_assumed = |position: &FixturePosition| {
        position.level == room.level
            && position.center.distance(at) < MAX_UNMOVED_DISTANCE_MM
            && APPLIANCE_KINDS.iter().chain(&SANITARY_KINDS).any(|kind| *kind == position.kind)
    };
    let (id, item) = checked.home.items.iter().find(|(_, item)| list_item_positions(item).iter().any(is_assumed))?;
    let fix = if rule == APPLIANCES_RULE {
        WarningFix::new("Plan the kitchen afresh", &PlanKitchen { room: room.id.to_string(), ..Default::default() })
    } else {
        let label = format!("Remove the {}", item.kind.get_label().to_lowercase());
        WarningFix::new(label, &RemoveFurniture { items: vec![id.to_string()] })
    };
    let (name, pronoun) =
        (checked.format_room(&room.id), if stored.message.contains(" or ") { "one of each" } else { "one" });
    let text = format!("No {} was seen in {name}, so {pronoun} is assumed.", stored.message);
    Some(OpenWarning {
        subject: Some(id.clone()),
        position: Some((room.level.clone(), at)),
        ..OpenWarning::new(rule, text).with_fix(fix)
    })
}
