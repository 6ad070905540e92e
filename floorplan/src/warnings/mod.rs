//! The numbered warnings of an imported home, each with its likely correction as tool calls.
//!
//! A home stores which warnings were raised. The text and the correction of each are made from the home as it is now,
//! and a warning ends by itself once its cause is gone.

mod access;
mod assumptions;
mod corrections;
mod fixtures;
mod openings;
mod placement;
mod rooms;

pub(crate) use access::rank_as_passage;
use alcove_geometry::{
    Plan,
    labels::{capitalize_first, format_definite_name},
    plan::{OpeningShape, RoomShape},
};
use alcove_protocol::tools::{ToolCall, ToolInput};
use alcove_scene::{Home, Id, LengthSource, PlanWarning, RoomType, Units};
pub(crate) use assumptions::record_assumptions;
pub use fixtures::{FixturePosition, list_fixture_positions, record_assumed_fixtures};
use glam::DVec2;

/// Bounds the warnings that one home stores.
pub(crate) const MAX_WARNINGS: usize = 100;

/// The edits that most likely correct a warning.
#[derive(Clone, Debug, PartialEq)]
pub struct WarningFix {
    /// The text of its button, such as "Make it a window".
    pub label: String,
    pub calls: Vec<ToolCall>,
}

impl WarningFix {
    fn new(label: impl Into<String>, input: &impl ToolInput) -> Self {
        Self { label: label.into(), calls: vec![ToolCall::new(input)] }
    }
}

/// A warning that is neither dismissed nor corrected.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct OpenWarning {
    pub number: u32,
    pub rule: &'static str,
    pub text: String,
    pub subject: Option<Id>,
    /// A level, and a point on it in mm.
    pub position: Option<(Id, DVec2)>,
    pub fix: Option<WarningFix>,
}

impl OpenWarning {
    fn new(rule: &'static str, text: impl AsRef<str>) -> Self {
        Self { rule, text: capitalize_first(text.as_ref()), ..Self::default() }
    }

    fn with_room(self, room: &RoomShape) -> Self {
        Self { subject: Some(room.id.clone()), position: Some((room.level.clone(), room.center)), ..self }
    }

    fn with_opening(self, opening: &OpeningShape) -> Self {
        Self {
            subject: Some(opening.id.clone()),
            position: Some((opening.level.clone(), opening.get_center())),
            ..self
        }
    }

    fn with_fix(self, fix: impl Into<Option<WarningFix>>) -> Self {
        Self { fix: fix.into(), ..self }
    }

    fn is_stored_as(&self, stored: &PlanWarning) -> bool {
        stored.rule == self.rule && stored.subject == self.subject
    }
}

/// What the checks read.
#[derive(Clone, Copy)]
struct CheckedHome<'a> {
    home: &'a Home,
    plan: &'a Plan,
    units: Units,
}

impl CheckedHome<'_> {
    fn get_purpose(self, room: &str) -> RoomType {
        self.home.rooms.get(room).map(|room| room.purpose).unwrap_or_default()
    }

    fn format_room(self, room: &str) -> String {
        format_definite_name(self.home.rooms.get(room).map_or("room", |room| &room.name))
    }

    fn is_indoors(self, room: Option<&Id>) -> bool {
        room.is_some_and(|room| self.get_purpose(room) != RoomType::Balcony)
    }

    /// Whether `level` was traced, so that what is unusual in it is more likely misread than real.
    fn is_traced(self, level: &str) -> bool {
        self.home.levels.get(level).is_some_and(|level| level.underlay.is_some() || !level.plan_source.is_stated())
    }

    fn has_guessed_scale(self) -> bool {
        self.home.levels.values().any(|level| level.plan_source == LengthSource::Default)
    }

    /// Runs every check of what homes are like, the most consequential first.
    fn run_checks(self) -> Vec<OpenWarning> {
        let checks = [
            openings::check_scale,
            access::check_entrance,
            access::check_reachability,
            rooms::check_bathrooms,
            rooms::check_toilets,
            rooms::check_washing_fixtures,
            rooms::check_kitchen,
            openings::check_openings,
            rooms::check_room_sizes,
            rooms::check_fixtures,
            rooms::check_stairs,
            rooms::check_stairwells,
            rooms::check_daylight,
        ];
        checks.into_iter().flat_map(|check| check(self)).collect()
    }
}

/// Gives `warning` the next number and stores it.
pub(crate) fn store_warning(home: &mut Home, warning: PlanWarning) {
    let stored = &mut home.settings.import_warnings;
    if stored.len() < MAX_WARNINGS {
        let number = stored.iter().map(|warning| warning.number).max().unwrap_or(0).saturating_add(1);
        stored.push(PlanWarning { number, ..warning });
    }
}

/// Runs the checks, and stores each warning that `home` has not had before.
pub fn raise_warnings(home: &mut Home, plan: &Plan) {
    for found in (CheckedHome { home, plan, units: Units::Metric }).run_checks() {
        if !home.settings.import_warnings.iter().any(|stored| found.is_stored_as(stored)) {
            store_warning(home, PlanWarning { rule: found.rule.into(), subject: found.subject, ..Default::default() });
        }
    }
}

/// The stored warnings that still apply, by number, with lengths in `units`.
pub fn list_open_warnings(home: &Home, plan: &Plan, units: Units) -> Vec<OpenWarning> {
    let stored = home.settings.import_warnings.iter().take(MAX_WARNINGS).filter(|warning| !warning.dismissed);
    if stored.clone().next().is_none() {
        return Vec::new();
    }
    let checked = CheckedHome { home, plan, units };
    let found = checked.run_checks();
    let describe = |stored: &PlanWarning| {
        let warning = match stored.rule.as_str() {
            "" => corrections::describe_reader_warning(checked, stored),
            _ => found.iter().find(|it| it.is_stored_as(stored)).cloned(),
        };
        let warning = warning.or_else(|| fixtures::describe_assumed_fixtures(checked, stored));
        let warning = warning.or_else(|| assumptions::describe_assumption(checked, stored))?;
        Some(OpenWarning { number: stored.number, ..warning })
    };
    stored.filter_map(describe).collect()
}
